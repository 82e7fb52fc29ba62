"""A Scrapy user's own spider, as docs/own-spider.md describes."""

import json
import re
import sys

import pytest
from scrapy import Spider
from scrapy.settings import Settings
from scrapy.spiders import CrawlSpider, Rule

from netres.config import Config
from netres.demo.documents import make_pdf, make_pptx
from netres.engine.commands.runspider import spider_in_file
from netres.engine.setup import read_setup
from netres.engine.spider import describe
from netres.errors import NetresError
from netres.settings import ITEM_PIPELINES
from tests.support.process import ROOT


def write_spider(netres, source):
    (netres.folder / "mine.py").write_text(source)
    return "mine.py"


def test_the_documented_spider_gets_the_frontier_and_the_pipelines(netres, site):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/own-spider.md").read_text(), re.S)[1]
    site.add("/", '<a class="talk" href="/t/1">Graphs</a><a rel="next" href="/more">next</a>')
    site.add("/more", '<a class="talk" href="/t/1">again</a><a class="talk" href="/old">排序</a>')
    site.redirect("/old", "/t/2")
    site.add("/t/1", 'On graphs <a class="slides" href="../get?id=1">slides</a>')
    site.add("/t/2", 'On sorting <a class="slides" href="/s.pptx">x</a><a class="slides" href="/">')
    site.add("/get", make_pdf("Graphs", "nodes"), content_type="application/octet-stream")
    site.add("/s.pptx", make_pptx("Sorting", "merge"), content_type="application/zip")

    netres.crawl(write_spider(netres, example), index=site.url("/"))
    assert set(netres.sql("SELECT url, pagetype, title FROM fileinfo")) == {
        (site.url("/t/1"), "webpage", "Graphs"),
        (site.url("/t/2"), "webpage", "排序"),
        (site.url("/get?id=1"), "pdf", "Graphs"),
        (site.url("/s.pptx"), "ppt", "Sorting"),
    }
    assert set(site.fetched().values()) == {1}
    assert {url for (url,) in netres.sql("SELECT url FROM links")} >= netres.stored()
    rank = {row["url"]: row["pagerank"] for row in netres.json("top")}
    assert rank[site.url("/get?id=1")] > rank[site.url("/more")]  # file_urls are links too
    netres.verify()


def test_a_fault_while_a_finished_run_sums_up_is_a_failure(local, site):
    source = f"""
from netres.crawl.worker import Worker
from scrapy import Spider

Worker.settle = lambda _: 1 / 0

class Mine(Spider):
    name = "mine"
    start_urls = ["{site.url("/")}"]

    def parse(self, response):
        return []
"""
    site.page("/", "Home")
    ran = local.crawl(write_spider(local, source), ok=False)
    assert ran.code == 1 and "netres: internal error (ZeroDivisionError)" in ran.err


def test_a_crawlspider_with_plain_items_and_a_callback_that_raises(local, site, new_site):
    source = f"""
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule
from netres.items import FileInfo

class Mine(CrawlSpider):
    name = "mine"
    start_urls = ["{site.url("/")}"]
    allowed_domains = ["{site.host}"]
    rules = [Rule(LinkExtractor(deny_extensions=[]), "page", follow=True)]

    def page(self, response):
        if "bug" in response.url:
            raise KeyError("price")
        yield FileInfo(response.url) if "pdf" in response.url else dict(seen=response.url)
"""
    other = new_site()
    site.page("/", "home", ["/a", "/bug", "/x.pdf", other.url("/")])
    site.page("/a", "a")
    site.page("/bug", "b")
    site.add("/x.pdf", make_pdf("X", "words"), content_type="application/pdf")
    ran = local.crawl(write_spider(local, source), "-O", "out.jsonl", ok=False)
    assert ran.code == 0 and "KeyError" in ran.err
    assert {"seen": site.url("/a")} in map(json.loads, (local.folder / "out.jsonl").open())
    assert local.stored("pdf") == local.stored() == {site.url("/x.pdf")}
    assert (local.outcome(site.url("/bug")), local.outcome(other.url("/"))) == (
        "failed",
        "out_of_scope",
    )


def test_a_request_that_cannot_be_queued_stops_the_crawl_and_loses_nothing(local, site):
    source = f"""
import scrapy

class Mine(scrapy.Spider):
    name = "mine"
    start_urls = ["{site.url("/")}"]

    def parse(self, response):
        yield scrapy.Request(response.urljoin("/form"), method="POST")
"""
    site.page("/", "home")
    assert "is a POST" in local.crawl(write_spider(local, source), ok=False).refusal()
    assert local.outcome(site.url("/")) == "queued"


class Outdated(Spider):
    def start_requests(self):
        yield from ()


class WithErrback(CrawlSpider):
    rules = (Rule(errback="failed"),)

    def failed(self, failure):
        pass


@pytest.mark.parametrize(("kind", "said"), [(Outdated, "async def"), (WithErrback, "errback")])
def test_code_that_would_never_be_called_is_refused(kind, said):
    with pytest.raises(NetresError, match=said):
        describe(kind("mine"), Config())


def test_own_pipelines_must_not_replace_those_that_store():
    settings = Settings()
    settings.setmodule("netres.settings")
    settings["ITEM_PIPELINES"] = {**ITEM_PIPELINES, Outdated: 500}
    read_setup(settings, Config(), Spider("mine"))
    settings["ITEM_PIPELINES"] = {Outdated: 300}
    with pytest.raises(NetresError, match="nothing would be stored"):
        read_setup(settings, Config(), Spider("mine"))


@pytest.mark.parametrize("name", ["site.py", "spiders.py", "talks.v2.py"])
def test_a_spiders_file_may_have_any_name(tmp_path, monkeypatch, name):
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / name).write_text("import scrapy\nclass Mine(scrapy.Spider): name = 'mine'")
    spider = spider_in_file([str(tmp_path / name)])
    assert spider.name == "mine" and spider.__module__ not in ("site", "spiders")
    del sys.modules[spider.__module__]
