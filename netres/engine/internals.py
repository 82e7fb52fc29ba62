"""Every private name of Scrapy that netres uses. Every crawl in the tests depends on each."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from scrapy import Request, signals
from scrapy.commands import BaseRunSpiderCommand
from scrapy.core.downloader.handlers import DownloadHandlers
from scrapy.core.engine import ExecutionEngine
from scrapy.core.scraper import Scraper
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spiders import Spider
from scrapy.utils.log import logformatter_adapter
from twisted.python.failure import Failure

logger = logging.getLogger("scrapy.core.engine")  # users choose Scrapy's lines by this name

# Takes what a download gave through the spider and the pipelines.
Scrape = Callable[[Response | Failure, Request], Awaitable[None]]


def wake(engine: ExecutionEngine) -> None:
    """Makes the engine ask for a request now.

    After an empty next_request() it would sleep for 5 s.

    The first leases may come while it is still opening. It then asks by itself, once it runs.
    """
    if engine.running and engine._slot:
        engine._slot.nextcall.schedule()


def on_request_done(engine: ExecutionEngine, callback: Callable[[Request], None]) -> None:
    """Call back once for each request, after its items have left the pipelines."""
    assert engine._slot
    remove = engine._slot.remove_request

    def remove_request(request: Request) -> None:
        try:
            callback(request)
        finally:
            remove(request)

    engine._slot.remove_request = remove_request  # type: ignore[method-assign]


def on_closing(engine: ExecutionEngine, callback: Callable[[], None]) -> None:
    """Call back before the engine starts to wait for the requests under way."""
    assert engine._slot
    close = engine._slot.close

    async def closing() -> None:
        callback()
        await close()

    engine._slot.close = closing  # type: ignore[method-assign]


def replace_scrape(
    scraper: Scraper, own: Callable[[Scrape, Response | Failure, Request], Awaitable[None]]
) -> None:
    """`own` is also given Scrapy's way, for the cases that it leaves to that."""
    scraper._scrape = partial(own, scraper._scrape)  # type: ignore[method-assign, assignment]


class OneTaskEach:
    """Takes each request from the scheduler to the end of its items in a single task.

    Scrapy's engine takes the same steps with two tasks and a chain of Deferreds between them.
    """

    def __init__(
        self, engine: ExecutionEngine, fetch: Callable[[Request], Awaitable[Response]]
    ) -> None:
        assert engine._slot
        self._engine, self._slot, self._fetch = engine, engine._slot, fetch
        self._tasks: dict[Request, asyncio.Task[None]] = {}  # the event loop does not keep them

    def install(self) -> None:
        self._engine._start_scheduled_request = self._start  # type: ignore[method-assign]

    def _start(self) -> bool:
        request = self._slot.scheduler.next_request()
        if request is None:
            self._engine.signals.send_catch_log(signals.scheduler_empty)
            return False
        self._slot.add_request(request)
        self._engine.downloader.active.add(request)
        self._tasks[request] = asyncio.create_task(self._serve(request))
        return True

    async def _serve(self, request: Request) -> None:
        scraper, result = self._engine.scraper, await self._download(request)
        assert scraper.slot
        # The scraper counts what it holds, so that the engine can wait for it.
        scraper.slot.add_response_request(result, request)
        scraper.slot.next_response_request_deferred()
        await asyncio.sleep(0)  # the other downloads that have ended are taken in first
        try:
            await scraper._scrape(result, request)
        except Exception:
            logger.exception("Could not scrape %s", request)
        scraper.slot.finish_response(result, request)
        scraper._check_if_closing()
        del self._tasks[request]
        self._slot.remove_request(request)
        self._slot.nextcall.schedule()

    async def _download(self, request: Request) -> Response | Failure:
        engine, spider = self._engine, self._engine.spider
        assert spider
        try:
            response = await self._fetch(request)
            request = response.request = response.request or request
            if line := engine.logformatter.crawled(request, response, spider):
                logger.log(*logformatter_adapter(line), extra={"spider": spider})
        except (Exception, asyncio.CancelledError):
            return Failure()  # type: ignore[no-untyped-call]
        engine.signals.send_catch_log(
            signals.response_received, response=response, request=request, spider=spider
        )
        return response


def download(handlers: DownloadHandlers, request: Request) -> Awaitable[Response]:
    """Downloads the request.

    Scrapy would parse the whole URL, and cache the parts, only to choose the handler.
    """
    scheme = request.url.partition(":")[0]
    if scheme in handlers._handlers and scheme not in handlers._old_style_handlers:
        return handlers._handlers[scheme].download_request(request)
    return handlers.download_request_async(request)


def create_crawler(command: BaseRunSpiderCommand, spider: type[Spider]) -> Crawler:
    return command._create_crawler(spider)


def is_crawlspider_errback(request: Request) -> bool:
    """Says whether its errback is the one that CrawlSpider gives every request, which does
    nothing unless a rule names an errback.
    """
    return getattr(request.errback, "__name__", "") == "_errback"
