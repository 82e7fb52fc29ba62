"""Pages on a topic, the most promising link first."""

from collections.abc import Iterator
from dataclasses import replace

from netres.config import Config
from netres.crawl.arguments import Brief
from netres.crawl.sifter import Links
from netres.crawl.visit import Visit
from netres.web.page import Page
from spiders.base import Collector, Output, page_item


class FocusedSpider(Collector):
    name = "focused"
    types = ("webpage",)

    def brief(self, config: Config) -> Brief:
        return replace(super().brief(config), best_first=True)

    def read(self, page: Page, visit: Visit) -> Iterator[Output]:
        yield page_item(page)
        yield Links(page.links, page)
