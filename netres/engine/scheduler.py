"""Opens the crawl, and serves the engine a request for each task that the worker has leased."""

import asyncio
from functools import lru_cache
from typing import Any, Self

from scrapy import Request, Spider
from scrapy import signals as scrapy_signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from netres.config import Config, read_number
from netres.crawl.arguments import read_options
from netres.crawl.parts import open_parts
from netres.crawl.worker import Worker
from netres.engine import internals, signals
from netres.engine.invocation import shadowed_egg
from netres.engine.progress import Progress
from netres.engine.requests import to_link, to_request
from netres.engine.scraping import take_short_way
from netres.engine.scrapy_settings import ignored_settings
from netres.engine.setup import read_setup
from netres.engine.spider import NetresSpider, describe
from netres.errors import NetresError
from netres.fetch.proxies import use_proxies
from netres.messages import say
from netres.model.outcomes import Outcome
from netres.model.tasks import PageResult, Role


class Scheduler(BaseScheduler):
    worker_class: type[Worker] = Worker

    def __init__(self, crawler: Crawler) -> None:
        self.worker: Worker | None = None
        self._failure: NetresError | None = None  # why the command must exit non-zero
        self._crawler = crawler
        self._progress = Progress(crawler.settings)
        crawler.signals.connect(self._spider_idle, scrapy_signals.spider_idle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> Deferred[None]:
        return deferred_from_coro(self._open(spider))

    def close(self, reason: str) -> Deferred[None]:
        return deferred_from_coro(self._close(reason))

    def has_pending_requests(self) -> bool:
        return self.worker is not None and not self.worker.run.ended

    def enqueue_request(self, request: Request) -> bool:
        """Takes the requests that pass no spider middleware, such as engine.crawl()'s.

        It never raises.
        """
        if self.worker is None:
            return False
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
        while self.worker and (task := self.worker.leases.next_task()):
            spider, scope = self._crawler.spider, self.worker.parts.link_rules.scope
            try:
                assert spider
                return to_request(task, spider, scope, errback=self._request_failed)
            except (ValueError, AttributeError) as error:  # a callback that has been renamed
                detail = say("cannot_request", "cannot be requested: {error}", error=error)
                self.worker.finish(PageResult(task).decided(Outcome.FAILED, detail))
        return None

    async def _open(self, spider: Spider) -> None:
        crawler = self._crawler
        for line in filter(None, [shadowed_egg(), *ignored_settings(crawler.settings)]):
            self._progress.warn(line)
        try:
            config = Config.read(crawler.settings)
            use_proxies(crawler)
            depth_limit = int(read_number("DEPTH_LIMIT", str(crawler.settings["DEPTH_LIMIT"])))
            options = await asyncio.to_thread(
                lambda: read_options(*describe(spider, config), depth_limit, config.max_seeds)
            )
            self._progress.announce_seeds(len(options.seeds))
            setup = read_setup(crawler.settings, config, spider)
            parts = await asyncio.to_thread(open_parts, options, config, setup)
        except NetresError as error:
            self._failure = error
            return
        if isinstance(spider, NetresSpider):
            spider.config, spider.link_rules = config, parts.link_rules
            take_short_way(crawler)
        self.worker = self.worker_class(options, config, parts, self._wake)
        internals.on_closing(crawler.engine, self._announce_closing)
        self._progress.start(self.worker)

    async def _close(self, reason: str) -> None:
        if worker := self.worker:
            if reason == "memusage_exceeded":
                remedy = "raise it, or run the same command again to resume"
                worker.run.failure = NetresError(f"the worker outgrew MEMUSAGE_LIMIT_MB: {remedy}")
            await worker.run.guarded(self._finish(worker))  # Scrapy would only log a fault
            self._failure = self._failure or worker.run.failure
            self._count(worker)
        if self._failure:
            self._crawler.stats.set_value("netres/failure", str(self._failure))
            self._progress.report(self._failure)

    async def _finish(self, worker: Worker) -> None:
        await worker.close()
        self._failure = await self._progress.finish(worker)

    def _wake(self) -> None:
        if self.worker and self.worker.run.ended:
            self._announce_closing()
        internals.wake(self._crawler.engine)

    def _announce_closing(self) -> None:
        self._crawler.signals.send_catch_log(signals.closing)

    def _request_failed(self, failure: Failure) -> None:
        request, error = failure.request, failure.value  # type: ignore[attr-defined]
        self._crawler.signals.send_catch_log(signals.request_failed, request=request, error=error)

    def _spider_idle(self) -> None:
        if not self.has_pending_requests():
            raise CloseSpider(self.worker.run.ended if self.worker else "failed")

    def _count(self, worker: Worker) -> None:
        numbers: dict[str, Any] = {
            **{f"outcome/{name}": n for name, n in worker.run.outcomes.items()},
            **{f"stored/{name}": n for name, n in worker.run.stored.items()},
        }
        if seen := worker.run.seen_links:
            numbers |= {"lru/hits": seen.lru.hits, "lru/misses": seen.lru.misses}
        if bloom := worker.parts.committer.dupefilter:
            numbers |= {"bloom/maybes": bloom.maybes, "bloom/false_maybes": bloom.false_maybes}
        for name, number in numbers.items():
            self._crawler.stats.set_value(f"netres/{name}", number)


def scheduler_of(crawler: Crawler) -> Scheduler:
    scheduler = crawler.engine.scheduler
    if not isinstance(scheduler, Scheduler):
        raise NetresError("netres' components need its scheduler: import all of netres.settings")
    return scheduler


@lru_cache(maxsize=1)  # every middleware asks for it, for every request
def worker_of(crawler: Crawler) -> Worker:
    """Returns the worker. Call it only once there is a task, since there may be none before."""
    worker = scheduler_of(crawler).worker
    assert worker
    return worker
