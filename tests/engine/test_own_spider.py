"""A Scrapy user's own spider, as docs/own-spider.md describes."""

import json
import re

from netres.demo.documents import make_pdf, make_pptx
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
    netres.verify()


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
