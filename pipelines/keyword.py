"""Drops an item whose text does not match the crawl's keywords. Its links are still followed."""

import asyncio
from functools import cached_property, partial

from netres.engine.large_pages import off_loop
from netres.engine.requests import Origin
from netres.extract.documents.document import UNKNOWN_WORDS
from netres.html.encodings import decode
from netres.html.keywords import PIECE_CHARS, KeywordFilter
from netres.items import FileInfo
from netres.messages import say
from netres.model.outcomes import DOCUMENT_TYPES, MEDIA_TYPES, Outcome
from netres.model.tasks import Decision
from pipelines.base import LeaveOut, Pipeline


class KeywordPipeline(Pipeline):
    async def process(self, item: FileInfo, origin: Origin) -> None:
        # An image or a video has no text but its name and the words that link to it.
        text = item.title if item.pagetype in MEDIA_TYPES else item.text or ""
        text = text if item.legible is None else item.legible
        if item.pagetype == "webpage" and self._wants_content and isinstance(item.body, bytes):
            text = await off_loop(origin.response, partial(_content, item.body, item.encoding))
        judge = self._filter.judge
        match = await asyncio.to_thread(judge, text) if len(text) > PIECE_CHARS else judge(text)
        if not match.kept:
            is_unread = item.pagetype in DOCUMENT_TYPES and item.flag in UNKNOWN_WORDS
            if is_unread and self.worker.config.keep_scans and not match.is_excluded:
                return  # what could not be read has not missed the keywords
            detail = (
                say(
                    "miss_with_flag",
                    "{detail} (the file is {flag})",
                    detail=match.detail,
                    flag=item.flag,
                )
                if item.flag
                else match.detail
            )
            raise LeaveOut(Decision(Outcome.KEYWORD_MISS, detail))
        item.keywords = list(match.keywords)

    @cached_property
    def _wants_content(self) -> bool:
        rules = self.worker.parts.link_rules.rules
        return rules.match == "content" and bool(rules.keywords or rules.exclude)

    @cached_property
    def _filter(self) -> KeywordFilter:
        rules = self.worker.parts.link_rules.rules
        return KeywordFilter(rules.keywords, rules.exclude, rules.min_hits)


def _content(body: bytes, encoding: str | None) -> str:
    from netres.extract.article import main_text  # it loads a model, which most crawls never need

    html, _ = decode(body, f"text/html; charset={encoding or ''}")
    return " ".join(main_text(html if isinstance(html, str) else html.decode()).split())
