"""A Scrapy user's own handlers, middlewares and pipelines, as docs/scrapy.md describes."""

import gzip
import itertools
import json

import pytest

from netres.demo.documents import make_pdf
from tests.input.test_network import RESOLVER
from tests.support.scenes import scene, words
from tests.support.web import Reply, html_page

COMPONENTS = """
import dataclasses

from scrapy import Request
from scrapy.exceptions import DropItem, IgnoreRequest
from scrapy.http import HtmlResponse

from netres.demo.documents import make_pdf
from netres.seen.dupefilter import BloomDupeFilter


class Downloader:
    def process_request(self, request):
        if request.url.endswith("/renamed"):
            return request.replace(url=request.url.replace("/renamed", "/new-name"))
        if request.url.endswith("/ignored"):
            raise IgnoreRequest("not today")
        if request.url.endswith("/cached"):
            return HtmlResponse(request.url, body=b"From the cache <a href='/behind-cache'>x</a>")

    def process_response(self, request, response):
        if request.url.endswith("/changed"):
            return response.replace(body=response.text.replace("before", "after"))
        if request.url.endswith("/changed.pdf") and response.body.startswith(b"%PDF"):
            return response.replace(body=make_pdf("After", "after"))
        if request.url.endswith("/fresh"):
            return Request(response.urljoin("/made-anew"))
        if request.url.endswith("/endless"):
            return request.copy()
        if b"token please" in response.body:
            return request.replace(headers={"X-Token": "7"})
        return response


class Spider:
    def process_spider_input(self, response):
        if response.url.endswith("/gbk"):
            print("heading", type(response) is HtmlResponse, response.css("h1::text").get())


class Before:
    def process_item(self, item):
        if "before" in item.url:
            raise DropItem("too early")
        return dataclasses.replace(item, title=item.title.upper())


class After:
    def process_item(self, item):
        if "after-files" in item.url:
            raise DropItem("too late")
        return item


class Last:
    def process_item(self, item):
        if "after-all" in item.url:
            raise DropItem("much too late")
        return item


class Dupes(BloomDupeFilter):
    def request_seen(self, request):
        return "sorted" in request.url
"""
PIPELINES = {
    "pipelines.download.DownloadPipeline": 100,
    "pipelines.keyword.KeywordPipeline": 200,
    "mine.Before": 250,
    "pipelines.files.FilesPipeline": 300,
    "mine.After": 350,
    "pipelines.database.DatabasePipeline": 400,
    "mine.Last": 500,
}
DROPS = {"/before": "too early", "/after-files": "too late", "/after-all": "much too late"}
STOCK_HANDLERS = [
    "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler",
    "scrapy.core.downloader.handlers._aiohttp.AiohttpDownloadHandler",
]


def options(**settings):
    pairs = ((k, v if isinstance(v, str | int) else json.dumps(v)) for k, v in settings.items())
    return [word for name, value in pairs for word in ("-s", f"{name}={value}")]


def guarded(request):
    return Reply(html_page("Let in" if request.headers["X-Token"] == "7" else "token please"))


@pytest.fixture(scope="module", params=["local", "cluster"])
def own(request):
    with scene(request, request.param) as made:
        site = made["site"]
        paths = ["/renamed", "/ignored", "/cached", "/changed", "/changed.pdf", "/fresh", "/gbk"]
        site.page("/", "Home", [*paths, *DROPS, "/guarded", "/endless", "/sorted", "/before.pdf"])
        plain = "/new-name", "/behind-cache", "/fresh", "/made-anew", "/endless", "/sorted"
        for number, path in enumerate(plain, 1000):  # a page that only names itself is redundant
            site.page(path, f"Notes on {words(number)}", title=path)
        site.page("/changed", "Text before", ["/link-before"])
        site.page("/link-after", "Reached by the changed link")
        site.add("/changed.pdf", make_pdf("Before", "before"))
        site.add("/before.pdf", make_pdf("Dropped", "dropped"))
        site.add("/gbk", "<h1>学习資料".encode("gbk"), content_type="text/html; charset=gb2312")
        site.route("/guarded", guarded)
        for number, path in enumerate(DROPS):
            site.page(path, f"Dropped {path}", [site.page(f"/behind/{number}", f"Behind {path}")])
        (made.netres.folder / "mine.py").write_text(COMPONENTS)
        given = options(
            DOWNLOADER_MIDDLEWARES={"mine.Downloader": 543},
            SPIDER_MIDDLEWARES={"mine.Spider": 543},
            ITEM_PIPELINES=PIPELINES,
            DUPEFILTER_CLASS="mine.Dupes",
            REDIRECT_MAX_TIMES=3,
        )
        made.ran = made.netres.crawl("combined", *given, seeds=site.url())
        yield made


def test_a_changed_response_gives_the_links_the_text_and_the_file(own):
    assert b"Text after" in own.content("site", "/changed")
    assert own.outcome("site", "/link-after") == "stored"
    assert own.outcome("site", "/link-before") == "unknown"
    assert own.item("site", "/changed.pdf")["title"] == "AFTER"


def test_a_response_in_the_place_of_a_download_is_read(own):
    assert {"/cached", "/behind-cache"} <= own.stored("site")
    assert "/cached" not in own["site"].fetched()


def test_another_request_is_sent_in_the_place_of_the_first(own):
    assert own.outcome("site", "/renamed") == own.outcome("site", "/fresh") == "redirected"
    assert {"/new-name", "/made-anew"} <= own.stored("site")
    assert "/renamed" not in own["site"].fetched()
    assert b"Let in" in own.content("site", "/guarded")


def test_a_request_that_is_returned_for_ever_fails(own):
    assert own.outcome("site", "/endless") == "failed"
    assert own["site"].fetched()["/endless"] == 4


def test_an_ignored_request_is_dropped_with_its_reason(own):
    assert own.why("site", "/ignored") == ("dropped", "not today")


def test_a_spider_middleware_gets_an_html_response(own):
    assert "heading True 学习資料" in own.ran.out


@pytest.mark.parametrize("path", DROPS)
def test_a_dropped_item_leaves_no_row_and_no_file_and_its_links_are_followed(own, path):
    assert own.why("site", path) == ("dropped", DROPS[path])
    assert path not in own.stored("site") and own.outcome("site", "/before.pdf") == "dropped"
    assert f"/behind/{list(DROPS).index(path)}" in own.stored("site")
    assert len([*own.netres.files.glob("[!.]*/**/*.*ml")]) == len(own.netres.stored("webpage"))
    own.netres.verify()


def test_a_pipeline_may_return_a_copy(own):
    assert own.item("site", "/new-name")["title"] == "/NEW-NAME"


def test_what_a_dupefilter_of_ones_own_has_seen_is_dropped(own):
    assert own.outcome("site", "/sorted") == "dropped" and "/sorted" not in own["site"].fetched()


@pytest.mark.parametrize("handler", STOCK_HANDLERS)
def test_another_handler_keeps_the_promises(local, new_site, handler):
    site, inner = new_site(), new_site(host="127.0.0.1")
    hidden = f"http://wiki.example:{inner.port}/a.pdf"
    site.redirect("/robots.txt", "/rules.txt")
    site.add("/rules.txt", "User-agent: *\nDisallow: /barred", content_type="text/plain")
    site.page("/", "Home", ["/old", "/gate", "/a.pdf", "/packed", "/barred", "/missing", hidden])
    site.redirect("/old", site.page("/new", "New"))
    welcome = Reply(status=302, headers={"Location": "/gate", "Set-Cookie": "in=1"})
    site.route("/gate", lambda r: Reply(html_page("In")) if r.headers["Cookie"] else welcome)
    site.add("/a.pdf", make_pdf("A", "words"), content_type="application/octet-stream")
    site.add("/packed", gzip.compress(b"<p>Packed"), headers={"Content-Encoding": "gzip"})
    (local.folder / "resolving.py").write_text(RESOLVER)
    given = options(DOWNLOAD_HANDLERS={"http": handler, "https": handler}, DOWNLOAD_DELAY="0.2")
    local.run("crawl", "combined", "-a", f"seeds={site.url()}", *given, module="resolving")

    assert local.stored() == set(map(site.url, ["/", "/new", "/gate", "/a.pdf", "/packed"]))
    assert local.content(site.url("/packed")) == b"<p>Packed"
    outcomes = [local.outcome(url) for url in (site.url("/barred"), site.url("/missing"), hidden)]
    assert outcomes == ["robots", "http_error", "private_address"] and inner.log == []
    assert min(b.arrived - a.arrived for a, b in itertools.pairwise(site.log)) > 0.19
    local.verify()


def test_without_the_lru_and_the_dupefilter_the_rows_are_the_same(local, site):
    paths = ["/", *(f"/{name}" for name in "abcdefgh")]
    urls = {site.page(path, f"Notes on {words(n)}", paths) for n, path in enumerate(paths, 1000)}
    given = options(
        SPIDER_MIDDLEWARES={"netres.middlewares.lru.LruFilterMiddleware": None},
        DUPEFILTER_CLASS="scrapy.dupefilters.BaseDupeFilter",
        LOG_LEVEL="INFO",
    )
    ran = local.crawl("webpage", *given, seeds=site.url())
    assert local.stored() == urls and set(site.fetched().values()) == {1}
    assert "netres/outcome/stored" in ran.err and "netres/lru" not in ran.err


@pytest.mark.parametrize(
    ("setting", "value", "said"),
    [
        ("ITEM_PIPELINES", {"pipelines.database.DatabasePipeline": 400}, "FilesPipeline"),
        ("SPIDER_MIDDLEWARES", {"netres.middlewares.commit.CommitMiddleware": None}, "saved"),
        (
            "DOWNLOADER_MIDDLEWARES",
            {"netres.middlewares.politeness.PolitenessMiddleware": None},
            "gap",
        ),
    ],
)
def test_a_crawl_without_a_component_that_it_needs_is_refused(local, site, setting, value, said):
    ran = local.crawl("webpage", *options(**{setting: value}), seeds=site.page("/"), ok=False)
    assert said in ran.refusal() and site.log == []
