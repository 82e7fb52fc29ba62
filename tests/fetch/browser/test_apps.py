"""Real docsify and Vue sites are collected whole, a row for each route, by one polite visitor."""

import pytest

from netres.demo.documents import make_pdf
from netres.html.page import read_page
from netres.model.urls import parse
from tests.faults.scenarios import check_gaps
from tests.support import apps
from tests.support.scenes import scene

pytestmark = apps.needs_browser

GAP = 0.1
PAGES = {
    "README": "# 操作系统\n\nThe course's home. ![logo](logo.png)",
    "lab1": "# Lab one\n\n## 启动\n\nBoot the kernel. [Handout](/lab1.pdf ':ignore')",
    "guide/实验": "# 实验指导\n\n先安装工具链。",
}


def text_of(web, name, path):
    return read_page(web.content(name, path), parse(web[name].url(path))).text


@pytest.fixture(scope="module")
def web(request):
    with scene(request, "cluster") as made:
        site = made["docsify"]
        seed = apps.docsify(site, PAGES, ["lab1", "guide/实验", "unwritten"])
        site.add("/lab1.pdf", make_pdf("Handout", "Booting"), content_type="application/pdf")
        seeds = [
            seed,
            apps.vue(made["hash"], {"sorting": "Merge two sorted halves."}, "Hash"),
            apps.vue(made["history"], {"graphs": "Visit each vertex once."}, ""),
        ]
        options = {"types": "webpage,pdf", "render": "auto", "DOWNLOAD_DELAY": GAP}
        made.netres.crawl("site", seeds=seeds, **options)
        made.netres.verify()
        yield made


def test_each_docsify_route_is_a_row_and_no_heading_is(web):
    guide = "/#/guide/%E5%AE%9E%E9%AA%8C"
    assert web.stored("docsify") == {"/", "/#/lab1", guide, "/lab1.pdf"}
    assert "The course's home." in text_of(web, "docsify", "/")
    assert "先安装工具链。" in text_of(web, "docsify", guide)
    rows = web.netres.sql("SELECT pagetype, rendered FROM fileinfo")
    assert set(rows) == {("webpage", 1), ("pdf", 0)}


def test_a_route_with_no_text_behind_it_is_an_error_and_not_a_page(web):
    missing = web["docsify"].url("/unwritten.md")
    expected = "http_error", f"it needs {missing}: status 404 Not Found"
    assert web.why("docsify", "/#/unwritten") == expected


def test_the_site_sees_one_polite_visitor(web):
    site = web["docsify"]
    check_gaps(site, GAP)
    fetched = site.fetched()
    assert fetched["/docsify.min.js"] == fetched["/_sidebar.md"] == 1
    assert not {"/logo.png", "/theme.css", "/favicon.ico"} & set(fetched)
    assert {one.headers["User-Agent"] for one in site.log} == {"netres/1.0"}
    assert not any("#" in one.headers.get("Referer", "") for one in site.log)


def test_vues_router_is_followed_in_both_of_its_modes(web):
    assert web.stored("hash") == {"/", "/#/lessons/sorting"}
    assert web.stored("history") == {"/", "/lessons/graphs", "/old"}  # its router knows the last
    assert text_of(web, "hash", "/#/lessons/sorting").endswith("Merge two sorted halves.")
    assert text_of(web, "history", "/lessons/graphs") == "Course graphs Visit each vertex once."
    assert web.outcome("hash", "/#/old") == "redirected"
