"""Drops an item whose text does not match the crawl's keywords. Its links are still followed."""

from functools import cached_property

from netres.crawl.visit import Visit
from netres.items import FileInfo
from netres.outcomes import MEDIA_TYPES, Outcome
from netres.web.keywords import KeywordFilter
from pipelines.base import Pipeline, drop


class KeywordPipeline(Pipeline):
    async def process(self, item: FileInfo, visit: Visit) -> None:
        # An image or a video has no text but its name and the words that link to it.
        text = item.title if item.pagetype in MEDIA_TYPES else item.text or ""
        match = self._filter.judge(text)
        if not match.kept:
            detail = f"{match.detail} (the file is {item.flag})" if item.flag else match.detail
            drop(item, visit, Outcome.KEYWORD_MISS, detail)
        item.keywords = list(match.keywords)

    @cached_property
    def _filter(self) -> KeywordFilter:
        rules = self.worker.parts.judge.rules
        return KeywordFilter(rules.keywords, rules.exclude, rules.min_hits)
