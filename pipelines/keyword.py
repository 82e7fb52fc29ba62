"""Drops an item whose text does not match the crawl's keywords. Its links are still followed."""

import asyncio
from functools import cached_property

from netres.catalog.records import Decision
from netres.engine.requests import Origin
from netres.items import FileInfo
from netres.outcomes import MEDIA_TYPES, Outcome
from netres.web.keywords import PIECE_CHARS, KeywordFilter
from pipelines.base import LeaveOut, Pipeline


class KeywordPipeline(Pipeline):
    async def process(self, item: FileInfo, origin: Origin) -> None:
        if item.flag == "scanned" and self.worker.config.keep_scans:
            return  # its words are unknown until `netres extract --ocr` has read it
        # An image or a video has no text but its name and the words that link to it.
        text = item.title if item.pagetype in MEDIA_TYPES else item.text or ""
        judge = self._filter.judge
        match = await asyncio.to_thread(judge, text) if len(text) > PIECE_CHARS else judge(text)
        if not match.kept:
            detail = f"{match.detail} (the file is {item.flag})" if item.flag else match.detail
            raise LeaveOut(Decision(Outcome.KEYWORD_MISS, detail))
        item.keywords = list(match.keywords)

    @cached_property
    def _filter(self) -> KeywordFilter:
        rules = self.worker.parts.link_rules.rules
        return KeywordFilter(rules.keywords, rules.exclude, rules.min_hits)
