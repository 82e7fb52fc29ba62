"""The host-clustered LRU filter, as a spider middleware: it drops links that are surely known.

Without it a crawl gives the same rows, since the Bloom dupefilter and the catalog decide.
"""

from collections.abc import AsyncIterator, Iterator
from functools import cached_property
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from netres.crawl.link_filter import Links
from netres.crawl.seen_links import SeenLinks
from netres.engine.requests import task_of
from netres.engine.scheduler import worker_of
from netres.model.outcomes import Outcome
from netres.model.tasks import Task
from netres.model.urls import parse


class LruFilterMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        task = task_of(response)
        async for output in result:
            if isinstance(output, Links):
                for new in self._unseen(task, output):
                    yield new
            elif isinstance(output, Request) and output.method == "GET":
                url = parse(output.url)
                depth = 0 if output.meta.get("depth_reset") else task.depth + 1
                # A bare URL is only an edge of the link graph.
                yield output if url is None or self._seen.is_new(url, depth) else url
            else:
                yield output

    @cached_property
    def _seen(self) -> SeenLinks:
        """Makes the filter. The worker adds to it what each commit has written."""
        worker = worker_of(self._crawler)
        worker.run.seen_links = SeenLinks(worker.parts.joined.requeue, worker.config)
        return worker.run.seen_links

    def _unseen(self, task: Task, links: Links) -> Iterator[object]:
        is_new, depth, worker = self._seen.is_new, task.depth + 1, worker_of(self._crawler)
        if not worker.parts.joined.requeue.higher_priority:
            yield links._replace(urls=self._seen.new_among(links.urls, depth))
            return
        # Going best first, a known URL is news at a higher priority, so each is ranked first.
        yield links._replace(urls=())
        for link in worker.run.link_filter.check_batch(task, links):
            if link.outcome is not Outcome.QUEUED or is_new(link.url, depth, link.priority):
                yield link
