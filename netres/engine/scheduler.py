"""Serves the engine from a worker's leases, and tells the worker when each is done with."""

import asyncio
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from netres.config import Config
from netres.crawl.arguments import read_order
from netres.crawl.parts import open_parts
from netres.crawl.visit import Visit
from netres.crawl.worker import Worker
from netres.engine import internals
from netres.engine.progress import Progress
from netres.engine.requests import VISIT, to_link, to_request
from netres.engine.setup import read_setup
from netres.engine.spider import describe
from netres.errors import NetresError
from netres.outcomes import Outcome
from netres.rules.judge import Role

# Sent when the engine starts to close, so that downloads need not be waited for.
closing = object()


class Scheduler(BaseScheduler):
    def __init__(self, crawler: Crawler) -> None:
        self.worker: Worker | None = None
        self._failure: NetresError | None = None  # why the command must exit non-zero
        self.visits: dict[int, Visit] = {}  # by id() of each item in the pipelines
        self._crawler = crawler
        self._progress = Progress(crawler.settings)
        crawler.signals.connect(self._spider_idle, signals.spider_idle)
        crawler.signals.connect(self._code_failed, signals.spider_error)
        crawler.signals.connect(self._code_failed, signals.item_error)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> Deferred[None]:
        return deferred_from_coro(self._open(spider))

    def close(self, reason: str) -> Deferred[None]:
        return deferred_from_coro(self._close())

    def has_pending_requests(self) -> bool:
        return self.worker is not None and not self.worker.ended

    def enqueue_request(self, request: Request) -> bool:
        """For requests that pass no spider middleware, such as engine.crawl()'s. Never raises."""
        if self.worker is None:
            return False
        if visit := request.meta.get(VISIT):  # a downloader middleware asks for another try
            visit.retry("a downloader middleware asked for it again")
            return True
        try:
            assert self._crawler.spider
            link = to_link(request, self._crawler.spider, Role.FREE, 0)
        except NetresError as error:
            self.worker.fail(error)
            return False
        if link:
            self.worker.add_link(link)
        return link is not None

    def next_request(self) -> Request | None:
        while self.worker and (visit := self.worker.next_visit()):
            try:
                assert self._crawler.spider
                return to_request(visit, self._crawler.spider)
            except (ValueError, AttributeError) as error:  # a callback that has been renamed
                visit.settle(Outcome.FAILED, f"cannot be requested: {error}")
                self.worker.finish(visit)
        return None

    async def _open(self, spider: Spider) -> None:
        crawler = self._crawler
        try:
            config = Config.read(crawler.settings)
            order = await asyncio.to_thread(lambda: read_order(*describe(spider, config)))
            setup = read_setup(crawler.settings, config, spider)
            parts = await asyncio.to_thread(open_parts, order, config, setup)
        except NetresError as error:
            self._failure = error
            return
        self.worker = Worker(order, config, parts, self._wake)
        internals.on_request_done(crawler.engine, self._request_done)
        internals.on_closing(crawler.engine, self._announce_closing)
        self._progress.start(self.worker)

    async def _close(self) -> None:
        if worker := self.worker:
            await worker.close()
            self._failure = await self._progress.finish(worker)
            self._count(worker)
        if self._failure:
            self._crawler.stats.set_value("netres/failure", str(self._failure))
            self._progress.report(self._failure)

    def _wake(self) -> None:
        if self.worker and self.worker.ended:
            self._announce_closing()
        internals.wake(self._crawler.engine)

    def _announce_closing(self) -> None:
        self._crawler.signals.send_catch_log(closing)

    def _request_done(self, request: Request) -> None:
        visit: Visit | None = request.meta.pop(VISIT, None)
        if visit is None or self.worker is None:
            return
        for item in visit.items:
            self.visits.pop(id(item), None)
        visit.items.clear()
        result = visit.result
        # Unless a failed store kept its item from getting a row, what was read has been used.
        if result.outcome is None and result.memory and not self.worker.failure:
            own = any(record.url.key == result.url.key for record in result.records)
            visit.settle(Outcome.STORED if own else Outcome.FOLLOWED)
        self.worker.finish(visit)

    def _code_failed(self, failure: Failure, response: Response | Failure | None) -> None:
        """A callback or a pipeline raised. Scrapy has logged it; the URL must not pass for done."""
        request = getattr(response, "request", None)
        if request and (visit := request.meta.get(VISIT)):
            visit.settle(Outcome.FAILED, f"{type(failure.value).__name__}: {failure.value}")
        elif self.worker and response is None:
            self.worker.fail(NetresError(f"the spider's start() raised {failure.value!r}: mend it"))

    def _spider_idle(self) -> None:
        if not self.has_pending_requests():
            raise CloseSpider(self.worker.ended if self.worker else "failed")

    def _count(self, worker: Worker) -> None:
        lru, sieve = worker.sifter.lru, worker.parts.committer.sieve
        numbers: dict[str, Any] = {
            "lru/hits": lru.hits,
            "lru/misses": lru.misses,
            "bloom/maybes": sieve.maybes,
            "bloom/false_maybes": sieve.false_maybes,
            **{f"outcome/{name}": n for name, n in worker.outcomes.items()},
            **{f"stored/{name}": n for name, n in worker.stored.items()},
        }
        for name, number in numbers.items():
            self._crawler.stats.set_value(f"netres/{name}", number)


def scheduler_of(crawler: Crawler) -> Scheduler:
    scheduler = crawler.engine.scheduler
    if not isinstance(scheduler, Scheduler):
        raise NetresError("netres' components need its scheduler: import all of netres.settings")
    return scheduler


def worker_of(crawler: Crawler) -> Worker:
    """For code that runs only once there is a visit, and so a worker."""
    worker = scheduler_of(crawler).worker
    assert worker
    return worker
