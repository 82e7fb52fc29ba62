"""netres' own way to the pipelines (CONCURRENT_ITEMS=1) does what Scrapy's does (2 or more)."""

import asyncio

import pytest
from scrapy.http import Response

from netres.engine.scraping import InStep

SPIDER = """
import asyncio

from scrapy import signals
from twisted.internet.task import deferLater

from netres.items import FileInfo
from spiders import webpage


class Mine(webpage.WebpageSpider):
    name = "mine"

    @classmethod
    def from_crawler(cls, crawler, **arguments):
        spider = super().from_crawler(crawler, **arguments)
        for handler in (spider.raises, spider.awaits, spider.defers):
            crawler.signals.connect(handler, signals.item_scraped)
        crawler.signals.connect(spider.received, signals.response_received)
        return spider

    def read(self, page, response):
        yield from super().read(page, response)
        if page.url.path == "/many":
            for n in range(5):
                yield FileInfo(f"{page.url}/{n}", body=b"<p>Part %d" % n)
        if page.url.path == "/raises":
            raise KeyError("in the callback")

    def parse(self, response):
        if response.url.endswith("/raises-at-once"):
            raise KeyError("before any output")
        return super().parse(response)

    def received(self, response, request, spider):
        print("received", request.url)

    def raises(self, item):
        if item.url.endswith("/many/2"):
            raise KeyError("in a handler")

    async def awaits(self, item):
        await asyncio.sleep(0.01)
        print("awaited", item.url)

    def defers(self, item):
        from twisted.internet import reactor

        return deferLater(reactor, 0.01, print, "deferred", item.url)
"""


@pytest.mark.parametrize("at_once", [1, 2])
def test_every_item_passes_and_every_handler_is_waited_for(local, site, at_once):
    links = ["/many", "/raises", "/raises-at-once", "/missing"]
    pages = [site.page("/", "Home", links), site.page("/many", "Many")]
    unread = site.page("/raises-at-once", "Raises at once")
    raises = site.page("/raises", "Raises")
    (local.folder / "mine.py").write_text(SPIDER)
    words = ("-s", f"CONCURRENT_ITEMS={at_once}", "--logfile", "log")
    ran = local.crawl("mine.py", *words, seeds=site.url())

    items = {*pages, raises, *(site.url(f"/many/{n}") for n in range(5))}
    assert local.stored() == items
    for how in ("awaited", "deferred"):
        assert {line.split()[1] for line in ran.out.splitlines() if line.startswith(how)} == items
    assert all(f"received {url}\n" in ran.out for url in (*pages, raises, unread))
    assert local.outcome(raises) == local.outcome(unread) == "failed"
    assert local.outcome(site.url("/missing")) == "http_error"
    log = (local.folder / "log").read_text()
    assert "in the callback" in log and "in a handler" in log and "before any output" in log
    local.verify()


def test_pages_wait_for_each_other_only_while_their_trees_are_small():
    in_step, steps = InStep(), []

    async def read(name, size):
        steps.append(name.upper())
        await in_step.pause(Response("http://127.0.0.1/", body=bytes(size)))
        steps.append(name)

    async def two_rounds():
        for _ in range(2):
            await asyncio.gather(read("a", 400_000), read("b", 400_000), read("c", 400_000))

    asyncio.run(two_rounds())
    assert "".join(steps) == "ABCcab" * 2
