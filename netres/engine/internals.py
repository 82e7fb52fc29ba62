"""Every private name of Scrapy that netres uses. Every crawl in the tests depends on each."""

from collections.abc import Awaitable, Callable
from functools import partial

from scrapy import Request
from scrapy.commands import BaseRunSpiderCommand
from scrapy.core.downloader.handlers import DownloadHandlers
from scrapy.core.engine import ExecutionEngine
from scrapy.core.scraper import Scraper
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spiders import Spider
from twisted.python.failure import Failure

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
