"""Holds the private names of Scrapy that netres relies on, so that an upgrade fails here."""

import asyncio
import inspect
from unittest.mock import Mock

from scrapy.commands import BaseRunSpiderCommand
from scrapy.core import engine
from scrapy.core.downloader import Downloader
from scrapy.spiders import CrawlSpider
from scrapy.utils.reactor import CallLaterOnce

from netres.engine import internals


def test_the_downloader_still_hands_requests_to_the_method_that_we_replace():
    assert inspect.iscoroutinefunction(Downloader._enqueue_request)
    assert "self._enqueue_request" in inspect.getsource(Downloader.fetch)


def test_the_engine_still_has_the_slot_that_we_hook():
    async def new_slot():
        return engine._Slot(True, CallLaterOnce(print), scheduler=None)

    slot = asyncio.run(new_slot())
    assert callable(slot.nextcall.schedule) and inspect.iscoroutinefunction(slot.close)
    source = inspect.getsource(engine.ExecutionEngine)
    assert "self._slot.remove_request(request)" in source and "self._slot.close()" in source


def test_an_engine_that_is_still_opening_is_not_woken():
    for running in (False, True):
        woken = Mock(running=running)
        internals.wake(woken)
        assert woken._slot.nextcall.schedule.called == running
    assert "self.running = True" in inspect.getsource(engine.ExecutionEngine.start_async)


def test_commands_still_create_their_crawler():
    assert list(inspect.signature(BaseRunSpiderCommand._create_crawler).parameters)[1:] == [
        "spidercls"
    ]


def test_a_crawlspiders_errback_is_still_recognised():
    class Link:
        url, text = "http://127.0.0.1/", ""

    assert internals.is_crawlspider_errback(CrawlSpider("mine")._build_request(0, Link()))
