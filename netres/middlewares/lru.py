"""The host-clustered LRU filter, as a spider middleware.

It takes a spider's links and requests out of its output. Those that neither the filter nor the
rules stop travel with the page to its commit, where the Bloom dupefilter and the catalog decide.
"""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from netres.catalog.records import Link
from netres.crawl.sifter import Links
from netres.crawl.visit import Visit
from netres.engine.requests import to_link, visit_of
from netres.engine.scheduler import scheduler_of, worker_of
from netres.engine.spider import NetresSpider
from netres.errors import NetresError
from netres.rules.judge import Role


class LruFilterMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        worker = scheduler_of(self._crawler).worker
        if worker is None:
            return
        async for output in start:
            if not isinstance(output, Request):
                yield output
            elif link := self._link(output, Role.SEED, 0):
                worker.add_link(link)
        worker.starting = False

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        visit, sifter = visit_of(response), worker_of(self._crawler).sifter
        if not isinstance(self._crawler.spider, NetresSpider):
            visit.result.out_links = b""  # a node of the link graph, even if it leads nowhere
        async for output in result:
            if isinstance(output, Links):
                sifter.sift(visit, output)
            elif isinstance(output, Link):
                sifter.offer(visit, output)
            elif isinstance(output, Request):
                self._follow(visit, output)
            elif output is not None:
                visit.items.append(output)
                scheduler_of(self._crawler).visits[id(output)] = visit
                yield output

    def _follow(self, visit: Visit, request: Request) -> None:
        role = Role.FREE if request.dont_filter else Role.LINK
        if link := self._link(request, role, visit.task.depth + 1):
            visit.add_out_link(link.url)
            worker_of(self._crawler).sifter.offer(visit, link)

    def _link(self, request: Request, role: Role, depth: int) -> Link | None:
        """A request that cannot be queued stops the crawl. Its page stays open for the next run."""
        try:
            assert self._crawler.spider
            return to_link(request, self._crawler.spider, role, depth)
        except NetresError as error:
            worker_of(self._crawler).fail(error)
            return None
