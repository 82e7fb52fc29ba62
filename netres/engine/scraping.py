"""Takes a page to the pipelines with fewer of the tasks, queues and generators that Scrapy makes.

Those let a page's items pass side by side, which CONCURRENT_ITEMS=1 rules out, and let a spider
middleware handle another's exceptions, which none of netres' own does.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from functools import partial
from inspect import isawaitable
from typing import Any

from pydispatch.dispatcher import getAllReceivers, liveReceivers
from pydispatch.robustapply import robustApply
from scrapy import Request
from scrapy.core.scraper import Scraper
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.signalmanager import SignalManager
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.spider import iterate_spider_output
from twisted.python.failure import Failure

from netres.engine.internals import OneTaskEach, Scrape, replace_scrape
from netres.engine.requests import task_of
from netres.settings import DOWNLOADER

logger = logging.getLogger("netres")

_MOST_PAUSED_BYTES = 1 << 20  # of markup, whose trees take about fifteen times as much


class InStep:
    """Lets the pages that came together take each step of their reading together.

    Parsing a page pushes all other code out of the processor's caches. So a few pages are parsed
    in a row, and then the next step's code is loaded once for all of them.
    """

    def __init__(self) -> None:
        self._paused_bytes = 0

    async def pause(self, response: Response) -> None:
        """Waits for one round of the event loop, unless too many trees are waiting already."""
        size = len(response.body)
        if self._paused_bytes + size <= _MOST_PAUSED_BYTES:
            self._paused_bytes += size
            try:
                await asyncio.sleep(0)
            finally:
                self._paused_bytes -= size


def take_short_way(crawler: Crawler) -> None:
    """Replaces those of Scrapy's steps that no component or setting of the user's needs."""
    engine, scraper = crawler.engine, crawler.engine.scraper
    if scraper.concurrent_items != 1:
        return
    _take_items_in_turn(scraper)
    modules = (type(one).__module__ for one in scraper.spidermw.middlewares)
    if all(name.startswith("netres.middlewares.") for name in modules):
        replace_scrape(scraper, partial(_scrape_directly, scraper))
    if crawler.settings["DOWNLOADER"] == DOWNLOADER:  # a subclass may have a fetch() of its own
        OneTaskEach(engine, engine.downloader.fetch_async).install()  # type: ignore[attr-defined]


def _take_items_in_turn(scraper: Scraper) -> None:
    in_parallel = scraper.handle_spider_output_async

    async def handle(result: Any, request: Request, response: Any) -> None:
        if isinstance(result, AsyncIterator):
            await _in_turn(scraper, result, request, response)
        else:  # an errback's
            await in_parallel(result, request, response)

    scraper.handle_spider_output_async = handle  # type: ignore[method-assign]
    scraper.signals = _SignalsInTurn(scraper.signals.sender)


async def _scrape_directly(
    scraper: Scraper, as_usual: Scrape, response: Response | Failure, request: Request
) -> None:
    """Scrapy would pass each of the spider's outputs through ten generators, where three do."""
    asked = response.request if isinstance(response, Response) else None
    if isinstance(response, Failure) or not asked or asked.callback or task_of(asked).for_robots:
        await as_usual(response, request)
        return
    methods, spider = scraper.spidermw.methods, scraper.crawler.spider
    assert spider
    try:
        for take_input in filter(None, methods["process_spider_input"]):
            take_input(response)
        parsed = spider.parse(response, **asked.cb_kwargs)
        outputs = as_async_generator(await ensure_awaitable(iterate_spider_output(parsed)))
    except Exception:
        scraper.handle_spider_error(Failure(), request, response)  # type: ignore[no-untyped-call]
        return
    for take_outputs in filter(None, methods["process_spider_output"]):
        outputs = take_outputs(response, outputs)
    await asyncio.sleep(0)  # no page is parsed until all that came with it are this far
    await _in_turn(scraper, outputs, request, response)


async def _in_turn(
    scraper: Scraper, outputs: AsyncIterator[Any], request: Request, response: Response
) -> None:
    """The callback runs one item ahead, so a page's tree is freed before its file is written."""
    item = None
    try:
        async for output in outputs:
            if isinstance(output, Request):
                scraper.crawler.engine.crawl(output)
            elif output is not None:
                if item is not None:
                    await scraper.start_itemproc_async(item, response=response)
                item = output
    except Exception:
        scraper.handle_spider_error(Failure(), request, response)  # type: ignore[no-untyped-call]
    if item is not None:
        # The other pages that have come are parsed first: code runs faster while it is cached.
        await asyncio.sleep(0)
        await scraper.start_itemproc_async(item, response=response)


class _SignalsInTurn(SignalManager):
    async def send_catch_log_async(self, signal: Any, **arguments: Any) -> list[tuple[Any, Any]]:
        results = []
        for receiver in list(liveReceivers(getAllReceivers(self.sender, signal))):
            try:
                result = robustApply(receiver, signal=signal, sender=self.sender, **arguments)
                result = await ensure_awaitable(result) if isawaitable(result) else result
            except Exception as error:
                logger.exception("Error caught on signal handler: %s", receiver)
                result = error
            results.append((receiver, result))
        return results
