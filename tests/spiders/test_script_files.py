"""Crawls of sites whose links are in script files."""

import json
import threading
from itertools import pairwise

import pytest

from netres.demo.documents import make_pdf
from tests.support.apps import needs_browser
from tests.support.crawls import wait_until
from tests.support.scenes import words
from tests.support.web import Reply, Site

JS = "application/javascript"


def including(*sources, text="Welcome"):
    return "".join(f'<script src="{one}"></script>' for one in sources) + f"<p>{text}"


def menu(*paths):
    return "".join(f"document.write('<a href=\"{path}\">Chapter</a>');\n" for path in paths)


@pytest.mark.parametrize("padding", [0, 500_000])
def test_menus_and_functions_in_files_lead_to_the_whole_site(netres, site, padding):
    rows = "".join(f"<li onclick='show({n})'>实验{n}" for n in range(12))
    home = including("/js/top.js", "/js/common.js", text=f"课程主页{rows}<!--{' ' * padding}-->")
    seed = site.add("/", home.encode("gbk"), content_type="text/html; charset=gbk")
    top = "document.write('<a href=\"/f/1.pdf\">第一章</a>');"
    site.add("/js/top.js", top.encode("gbk"), content_type=JS)
    site.redirect("/js/common.js", "/js/v2/common.js", 301)
    site.add("/js/v2/common.js", "function show(n) { open('/lab.jsp?id=' + n) }", content_type=JS)
    pdf = site.add("/f/1.pdf", make_pdf("One", "One"), content_type="application/pdf")
    labs = {site.add(f"/lab.jsp?id={n}", including("/js/top.js", text=words(n))) for n in range(12)}

    netres.crawl("combined", seeds=seed)
    assert netres.stored() == {seed, pdf, *labs}
    assert netres.item(pdf)["anchor"] == "第一章"
    scripts = {path: count for path, count in site.fetched().items() if "/js/" in path}
    assert scripts == {"/js/top.js": 1, "/js/common.js": 1, "/js/v2/common.js": 1}


def test_only_the_sites_own_allowed_files_are_asked_for_and_in_turn(local, site):
    site.add("/robots.txt", "User-agent: *\nDisallow: /private/", content_type="text/plain")
    with Site() as other:
        left = [
            "/private/a.js",
            "/denied.js",
            "/count.php?id=1",
            "/hits/7",
            "/logout",
            other.url("/a.js"),
        ]
        seed = site.add("/", including(*left, "/gone.js", "/a.js"))
        site.add("/a.js", menu("/one.html"), content_type=JS)
        one = site.page("/one.html", words(1))
        ran = local.crawl("webpage", seeds=seed, deny="denied", DOWNLOAD_DELAY="0.2")
        assert not other.log
    assert local.stored() == {seed, one} and "may lack" not in ran.text
    assert "bars a script file" in local.why(seed)["detail"]
    assert not set(left) & set(site.fetched()) and site.fetched()["/gone.js"] == 1
    assert min(b.arrived - a.arrived for a, b in pairwise(site.log)) > 0.15


@pytest.mark.parametrize("source", ["/site.min.js", "/menu.mjs", "/menu.asp", "/bundle/menu"])
def test_a_files_name_does_not_decide_whether_it_is_read(local, site, source):
    site.add(source, menu("/one.html"))
    libraries = [site.add(f"/{one}{two}.min.js", "") for one in "ghijkl" for two in "ghijklm"]
    seed = site.add("/", including(*([] if "min" in source else libraries), source))
    one = site.page("/one.html", words(1))
    local.crawl("webpage", seeds=seed)
    assert local.stored() == {seed, one}


def test_a_program_with_arguments_is_named_and_read_once_it_is_called_harmless(local, site):
    site.add("/menu.asp?class=1", menu("/one.html"))
    seed, one = site.add("/", including("/menu.asp?class=1")), site.page("/one.html", words(1))
    local.crawl("webpage", seeds=seed)
    assert local.stored() == {seed} and "was not read" in local.why(seed)["detail"]
    local.crawl("webpage", seeds=seed, refresh="all", NETRES_HARMLESS_URLS="menu")
    assert local.stored() == {seed, one} and "was not read" not in (local.why(seed)["detail"] or "")


def test_the_focused_spider_takes_a_page_whose_only_links_are_in_a_file(local, site):
    site.add("/a.js", menu("/one.html"), content_type=JS)
    seed, one = (
        site.add("/", including("/a.js", text="Algebra")),
        site.page("/one.html", "Algebra I"),
    )
    local.crawl("focused", seeds=seed, keywords="algebra")
    assert local.stored() == {seed, one}


@needs_browser
def test_a_rendered_pages_handlers_are_read_with_its_files(local, site):
    site.add("/a.js", "function show(n) { open('/' + n + '.html') }", content_type=JS)
    seed = site.add("/", including("/a.js", text="<b onclick='show(1)'>The first lab</b>"))
    one = site.page("/1.html", "Boot the kernel.")
    local.crawl("webpage", seeds=seed, render="always")
    assert local.stored() == {seed, one}


def test_a_file_past_the_limit_is_named_for_its_page(local, site):
    site.add("/a.js", menu("/one.html") * 30_000, content_type=JS)
    local.crawl("webpage", seeds=(seed := site.add("/", including("/a.js"))))
    assert "may have more links" in local.why(seed)["detail"]


def test_no_file_is_asked_for_where_no_link_is_followed(local, site):
    local.crawl("webpage", seeds=site.add("/", including("/a.js")), depth=0)
    assert "/a.js" not in site.fetched()


def test_a_file_for_each_page_is_given_up_if_none_leads_anywhere(local, site):
    pages = [
        site.add(f"/{n}.html", including(f"/hits/{n}.js", f"/files/{n}.js", text=words(n)))
        for n in range(40)
    ]
    for n in range(40):
        site.add(f"/hits/{n}.js", f"document.write({n})", content_type=JS)
        site.add(f"/files/{n}.js", menu(f"/more/{n}.html"), content_type=JS)
        pages.append(site.page(f"/more/{n}.html", words(100 + n)))
    seed = site.page("/", "Home", pages[:40])
    local.crawl("webpage", seeds=seed, CONCURRENT_REQUESTS="1", DOWNLOAD_DELAY="0.02")
    assert local.stored() == {seed, *pages}
    unread = [n for n in range(40) if f"/hits/{n}.js" not in site.fetched()]
    assert unread and "may have more links" in local.why(pages[unread[0]])["detail"]


def test_a_query_names_a_file_unless_it_is_against_caching(local, site):
    site.route("/list.js", lambda request: Reply(menu(f"/{request.query['c']}.html"), 200, {}, JS))
    site.add("/top.js", "document.write('<script src=/menu.js><\\/script>')", content_type=JS)
    site.add("/menu.js", menu("/10.html"), content_type=JS)
    pages = {
        site.add(
            f"/{n}.html", including(f"/list.js?c={n + 1}", f"/top.js?t=170000000{n}", text=words(n))
        )
        for n in range(8)
    }
    pages |= {site.page(f"/{n}.html", words(n)) for n in (8, 10)}
    local.crawl("webpage", seeds=site.url("/0.html"), scope="host")
    assert local.stored() == pages
    assert sum("/top.js" in path for path in site.fetched()) == 2


def test_a_files_relative_menu_ends_on_a_site_that_answers_every_path(local, site):
    site.add("/top.js", menu("about/index.html", "news/index.html"), content_type=JS)
    site.fallback = lambda request: Reply(including("/top.js"))
    local.crawl("webpage", seeds=site.url("/"), limit=200)
    assert len(site.log) < 30


@pytest.mark.parametrize(("status", "requests"), [(500, 6), (503, 2)])
def test_a_host_whose_files_fail_is_soon_left_alone(local, site, status, requests):
    sources = [site.add(f"/{one}.js", "", status=status) for one in "abcdefgh"]
    one = site.page("/one.html", words(1))
    seed = site.add("/", including(*sources, text=f"<a href={one}>One</a>"))
    local.crawl("webpage", seeds=seed)
    assert local.stored() == {seed, one}
    assert sum(count for path, count in site.fetched().items() if path[-2:] == "js") == requests


def test_a_file_that_fails_is_reported_and_asked_for_again(local, site):
    seed = site.add("/", including("/a.js"), etag=True)
    site.add("/a.js", "", status=500)
    one = site.page("/one.html", words(1))
    ran = local.crawl("webpage", seeds=seed)
    assert "1 page(s) may lack links, as a script file failed" in ran.text
    assert "failed to send a script file" in local.why(seed)["detail"]
    assert site.fetched()["/a.js"] == 2

    site.add("/a.js", menu("/one.html"), content_type=JS)
    ran = local.crawl("webpage", seeds=seed)
    assert local.stored() == {seed, one} and "may lack" not in ran.text


@pytest.mark.parametrize(("before", "refresh"), [(1, "due"), (0, "all")])
def test_an_update_finds_a_new_link_in_the_file_of_an_unchanged_page(local, site, before, refresh):
    news = site.add("/news.html", including("/news.js"), etag=True)
    seed = site.page("/", "Home", [news], etag=True)
    one, two = (site.page(f"/{n}.html", words(n)) for n in (1, 2))
    site.add("/news.js", menu(one) * before, content_type=JS)
    local.crawl("webpage", seeds=seed)
    site.add("/news.js", menu(one, two), content_type=JS)
    local.crawl("webpage", seeds=seed, refresh=refresh)
    assert local.stored() == {seed, news, one, two}


class OnlyPages:
    def process_response(self, request, response):
        assert not request.url.endswith(".js")
        return response


def test_a_middleware_that_fails_on_a_file_does_not_cost_the_page(local, site):
    seed = site.add("/", including("/a.js"))
    setting = json.dumps({f"{__name__}.OnlyPages": 100})
    ran = local.crawl("webpage", "-s", f"DOWNLOADER_MIDDLEWARES={setting}", seeds=seed, ok=False)
    assert local.stored() == {seed} and "1 page(s) may lack links" in ran.text


def test_a_stop_while_a_file_is_awaited_loses_no_link(netres, site):
    seed, may_answer = site.add("/", including("/a.js"), etag=True), threading.Event()

    def stall(request):
        may_answer.wait(60)
        return Reply(menu("/one.html"), content_type=JS)

    site.route("/a.js", stall)
    one = site.page("/one.html", words(1))
    running = netres.start("webpage", seeds=seed)
    wait_until(lambda: "/a.js" in site.fetched())
    running.signal(2)
    assert "Traceback" not in running.wait(ok=False).text
    may_answer.set()
    netres.crawl("webpage", seeds=seed)
    assert netres.stored() == {seed, one}
    netres.verify()
