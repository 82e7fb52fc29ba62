"""Pages on a topic, the most promising link first."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from scrapy.http import Response

from netres.catalog.records import Link
from netres.config import Config
from netres.crawl.arguments import Brief
from netres.crawl.sifter import Links
from netres.crawl.visit import Visit
from netres.engine.requests import visit_of
from netres.web.page import Page
from netres.web.topic import SEARCH, Topic
from netres.web.urls import Url
from spiders.base import Collector, Output, page_item


class FocusedSpider(Collector):
    name = "focused"
    types = ("webpage",)
    _topic: Topic

    def brief(self, config: Config) -> Brief:
        return replace(super().brief(config), best_first=True)

    def parse(self, response: Response, **_: Any) -> Iterator[Output]:
        # A worker that joins a crawl learns its keywords from the catalog.
        if not hasattr(self, "_topic"):
            rules = visit_of(response).judge.rules
            self._topic = Topic(rules.keywords, rules.exclude, rules.min_hits)
        return super().parse(response)

    def read(self, page: Page, visit: Visit) -> Iterator[Output]:
        yield page_item(page)
        scent = self._topic.read(page, visit.task.data.get("patience", SEARCH))
        data = {"patience": scent.patience}
        yield Links(page.links, page, lambda url, _: self._topic.rank(url, scent), data)
        for url, priority in self._topic.kin(scent):
            yield Link(url, priority=priority, only_raises=True)

    def rank_unseen(self, url: Url) -> int:
        return self._topic.rank_alone(url)
