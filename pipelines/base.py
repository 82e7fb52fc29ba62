"""What the four pipelines share."""

from typing import Any, NoReturn, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from netres.crawl.visit import Visit
from netres.crawl.worker import Worker
from netres.engine.scheduler import scheduler_of, worker_of
from netres.errors import NetresError
from netres.items import FileInfo
from netres.outcomes import Outcome
from netres.web.urls import Url, parse


class Pipeline:
    """Acts on FileInfo items. Any other item passes on to the user's pipelines and feeds."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def worker(self) -> Worker:
        return worker_of(self._crawler)

    async def process_item(self, item: Any) -> Any:
        if isinstance(item, FileInfo):
            await self.process(item, self.visit_of(item))
        return item

    async def process(self, item: FileInfo, visit: Visit) -> None:
        raise NotImplementedError

    def visit_of(self, item: object) -> Visit:
        visit = scheduler_of(self._crawler).visits.get(id(item))
        if visit is None:
            self.stop(
                NetresError(
                    "an item came from no response: yield it from a callback, and have your "
                    "pipelines change it in place"
                )
            )
        return visit

    def stop(self, error: NetresError) -> NoReturn:
        """End the crawl. The item's URL stays queued for the next run."""
        self.worker.fail(error)
        raise DropItem(str(error))


def url_of(item: FileInfo, visit: Visit) -> Url:
    url = visit.result.url if item.url == visit.result.url.href else parse(item.url)
    if url is None or len(url.href) > visit.config.max_url_bytes:
        raise ValueError(f"an item's url must be a valid http(s) URL, not {item.url[:200]!r}")
    return url


def drop(item: FileInfo, visit: Visit, outcome: Outcome, detail: str) -> NoReturn:
    visit.leave_out(url_of(item, visit), outcome, detail)
    raise DropItem(f"{outcome}: {detail}")
