"""Crawls of sites whose links are in script files."""

import threading
from itertools import pairwise

import pytest

from netres.demo.documents import make_pdf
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
    labs = {
        site.add(f"/lab.jsp?id={n}", including(f"/js/top.js?v={n}", text=words(n)))
        for n in range(12)
    }

    netres.crawl("combined", seeds=seed)
    assert netres.stored() == {seed, pdf, *labs}
    assert netres.item(pdf)["anchor"] == "第一章"
    scripts = {path: count for path, count in site.fetched().items() if "/js/" in path}
    assert scripts == {"/js/top.js": 1, "/js/common.js": 1, "/js/v2/common.js": 1}


def test_only_the_sites_own_allowed_files_are_asked_for_and_in_turn(local, site):
    site.add("/robots.txt", "User-agent: *\nDisallow: /private/", content_type="text/plain")
    with Site() as other:
        left = ["/private/a.js", "/denied.js", "/lib.min.js", "/count.php?id=1", other.url("/a.js")]
        seed = site.add("/", including(*left, "/gone.js", "/a.js"))
        site.add("/a.js", menu("/one.html"), content_type=JS)
        one = site.page("/one.html", words(1))
        ran = local.crawl("webpage", seeds=seed, deny="denied", DOWNLOAD_DELAY="0.2")
        assert not other.log
    assert local.stored() == {seed, one} and "may lack" not in ran.text
    assert not set(left) & set(site.fetched()) and site.fetched()["/gone.js"] == 1
    assert min(b.arrived - a.arrived for a, b in pairwise(site.log)) > 0.15


def test_no_file_is_asked_for_where_no_link_is_followed(local, site):
    local.crawl("webpage", seeds=site.add("/", including("/a.js")), depth=0)
    assert "/a.js" not in site.fetched()


def test_a_file_for_each_page_is_given_up_if_none_leads_anywhere(local, site):
    pages = [
        site.add(f"/{n}.html", including(f"/hits/{n}.js", f"/files/{n}.js", text=words(n)))
        for n in range(30)
    ]
    for n in range(30):
        site.add(f"/hits/{n}.js", f"document.write({n})", content_type=JS)
        site.add(f"/files/{n}.js", menu(f"/more/{n}.html"), content_type=JS)
        pages.append(site.page(f"/more/{n}.html", words(100 + n)))
    seed = site.page("/", "Home", pages[:30])
    local.crawl("webpage", seeds=seed, CONCURRENT_REQUESTS="1", DOWNLOAD_DELAY="0.02")
    assert local.stored() == {seed, *pages}
    assert sum("/hits/" in path for path in site.fetched()) < 15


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


def test_an_update_finds_a_new_link_in_the_file_of_an_unchanged_page(local, site):
    news = site.add("/news.html", including("/news.js"), etag=True)
    seed = site.page("/", "Home", [news], etag=True)
    one, two = (site.page(f"/{n}.html", words(n)) for n in (1, 2))
    site.add("/news.js", menu(one), content_type=JS)
    local.crawl("webpage", seeds=seed)
    site.add("/news.js", menu(one, two), content_type=JS)
    local.crawl("webpage", seeds=seed)
    assert local.stored() == {seed, news, one, two}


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
