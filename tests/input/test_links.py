"""Encodings, links and redirects as sites really have them, through one crawl in each mode."""

import gzip
import random
import secrets
import string

import pytest

from netres.demo.documents import make_pdf
from tests.support.scenes import scene
from tests.support.web import Reply, html_page

RARE = "镕铸 學習資料"
PROSE = "这是一门关于数据结构与算法的课程，我们在这里提供讲义和习题，欢迎同学们下载学习。"
TRADITIONAL = "這是一門關於資料結構與演算法的課程，我們在這裡提供講義和習題，歡迎同學們下載學習。"
ENCODED = {
    "/narrow": (RARE, "<meta charset=gb2312>", "gbk", ""),
    "/narrow-header": (RARE, "", "gbk", "; charset=gb2312"),
    "/bare-gbk": (PROSE, "", "gbk", ""),
    "/bare-big5": (TRADITIONAL, "", "big5", "; charset=none"),
    "/utf8-as-gb2312": (PROSE, "<meta charset=gb2312>", "utf-8", ""),
    "/bom": (RARE, "", "utf-8-sig", "; charset=gbk"),
    "/bom16": (RARE, "", "utf-16", "; charset=utf-8"),
}
AS_WRITTEN = ["/s?w=%BF%CE", "/bbs.php?/thread/12/", "/view?print", "/tag/a%252Fb", "/a:b?z=1&a="]
GBK_LINK = "/%E8%AF%BE%E4%BB%B6/list.asp?k=%BF%CE%BC%FE"
PAPERS = [f"/paper/{n}" for n in range(12)]
LONG = "/" + "".join(random.Random(1).choices(string.ascii_letters, k=3500))


def encodings(site):
    for path, (text, meta, codec, label) in ENCODED.items():
        body = f"<html><head>{meta}<title>{text}</title></head><p>{text}".encode(codec)
        site.add(path, body, content_type=f"text/html{label}")
    link = '<meta charset=gbk><a href="/课件/list.asp?k=课件">课件</a>'
    site.add("/gbk-link", link.encode("gbk"), content_type="text/html")
    site.add("/nul", '<title>a\0b&#0;c</title><p>x\0y<a href="/after-nul" title="\0">\0</a>')
    site.add("/nul.pdf", make_pdf("N\0L", "before\0after"))
    for path in (*AS_WRITTEN, GBK_LINK, "/after-nul"):
        site.page(path, "Reached")
    site.page("/", links=[*ENCODED, *AS_WRITTEN, "/gbk-link", "/nul", "/nul.pdf", LONG])


def spellings(site):
    site.page("/a/p?x=1&y=2", "One page")
    ways = ["/a/p?x=1&y=2", "/a/p?x=1&y=2#top", "/a/./b/../p?y=2&x=1", "/a/%70?x=1&y=2&utm_id=9"]
    site.page("/other", links=[*ways[::-1], site.url("/a/p?y=2&x=1").replace("http", "HTTP")])
    site.page("/", links=[*ways, "/other"])


def hrefs(site):
    site.add(
        "/",
        '<!-- <base href="/wrong/"> --><base href="sub/"><a href=" \n one\t">1</a>'
        '<a href="http://[your site">?</a><a href="javascript:go()">?</a><a href=two>2</a>'
        '<a href="/frames"></a><a href="/empty"></a><a href="/article"></a><a href="/self"></a>'
        '<a href="/header"></a><a href="/gate"></a>',
    )
    site.add("/frames", '<frameset><frame src="/left"><frame src="/right"></frameset>')
    site.add("/left", '<frameset><frame src="/inner"></frameset>')
    site.add(
        "/right",
        '<iframe src="/inline"></iframe><map><area href="/area"></map>'
        '<embed src="/embed.pdf"><object data="/object.pdf"></object>',
    )
    site.add("/empty", '<meta http-equiv="Refresh" content="0; URL=\'/moved\'">')
    detour = '<noscript><meta http-equiv="refresh" content="0;url=/nojs"></noscript>'
    site.add("/article", f"{detour}<p>{PROSE * 5}")
    live = '<meta http-equiv="refresh" content="30"><p>Live scores'
    site.add("/self", live, headers={"Set-Cookie": "seen=1"})
    site.add("/header", "<p>Moved", headers={"Refresh": "0; url=/by-header"})
    wait = Reply('<meta http-equiv="refresh" content="0">', headers={"Set-Cookie": "in=1"})
    site.route(
        "/gate", lambda ask: Reply("<p>Inside") if "in=1" in ask.headers.get("Cookie", "") else wait
    )
    site.page("/by-header", "Reached")
    for path in ("/sub/one", "/sub/two", "/inner", "/inline", "/area", "/moved", "/nojs"):
        site.page(path, "Reached")
    for path in ("/embed.pdf", "/object.pdf"):
        site.add(path, make_pdf(path, path))


def gate(site, path, to, cookie, sets=True):
    def answer(request):
        if cookie in request.headers.get("Cookie", ""):
            return Reply(html_page(f"Behind the gate of {cookie}"))
        headers = {"Location": to} | ({"Set-Cookie": cookie} if sets else {})
        return Reply(status=302, headers=headers)

    site.route(path, answer)


def redirects(site):
    gate(site, "/paper", "/paper", "a=1")
    for name, cookie in (("b", "b=1"), ("c", "c=1"), ("d", "d=1")):
        gate(site, f"/paper-{name}", f"/login-{name}", cookie, sets=False)
        site.add(f"/login-{name}", "", 302, {"Location": f"/paper-{name}", "Set-Cookie": cookie})
    site.redirect("/loop", "/loop")
    site.redirect("/ping", "/pong")
    site.redirect("/pong", "/ping")
    site.add("/tick", '<meta http-equiv=refresh content="0;url=/tock">')
    site.add("/tock", '<meta http-equiv=refresh content="0;url=/tick">')
    site.redirect("/old", "/final", 301)
    site.redirect("/older", "old#part", 308)
    site.redirect("/raw", "/课件".encode("gbk"))
    site.page("/%BF%CE%BC%FE", "Reached by raw bytes")
    site.page("/final", "The end")
    for name, hops in (("twenty", 20), ("more", 21)):
        for hop in range(hops):
            site.redirect(f"/{name}/{hop}", f"/{name}/{hop + 1}")
        site.page(f"/{name}/{hops}", f"After {name}")
    gates = ["/paper", "/paper-b", "/login-b", "/login-c", "/paper-c", "/paper-d"]
    loops = ["/loop", "/ping", "/pong", "/tick"]
    site.page(
        "/", links=[*gates, *loops, "/old", "/older", "/final", "/raw", "/twenty/0", "/more/0"]
    )


def shared_gate(site):
    """All the papers have been sent to /login by the time that it answers."""
    for path in PAPERS:
        gate(site, path, "/login", "in=1", sets=False)
    site.add("/login", "", 302, {"Location": PAPERS[0], "Set-Cookie": "in=1"})
    for here, there in (("/ping", "/pong"), ("/pong", "/ping")):
        site.add(here, "", 302, {"Location": there, "Set-Cookie": "round=1"})
    site.page("/", links=[*PAPERS, "/ping", "/pong"])


def sessions(site):
    files = [f"/get?file={digit * 32}" for digit in "ab"]

    def answer(request):
        token = secrets.token_hex(16)
        if request.path == "/minted":
            return Reply(status=302, headers={"Location": f"/minted;jsessionid={token}"})
        links = [f"/a;jsessionid={token}", f"/b?id=1&sid={token}", f"/b?id=2&sid={token}"]
        return Reply(html_page("A forum", [*links, *files, "/minted"]))

    site.fallback = answer


def robots(made):
    rules = b"User-agent: *\nDisallow: /closed\n"
    tries = iter([Reply(status=503)])
    made["bom"].add("/robots.txt", b"\xef\xbb\xbf" + rules)
    made["comment"].add("/robots.txt", "# 禁止抓取\n".encode("gbk") + rules)
    made["teapot"].add("/robots.txt", rules, 418, content_type="text/plain")
    made["packed"].add("/robots.txt", gzip.compress(rules), headers={"Content-Encoding": "gzip"})
    made["moved"].redirect("/robots.txt", "/rules.txt")
    made["moved"].add("/rules.txt", rules)
    made["busy"].route("/robots.txt", lambda request: next(tries, Reply(rules)))
    for name in ("bom", "comment", "teapot", "packed", "moved", "busy", "absent"):
        made[name].page("/", name, ["/open", "/closed"])
        made[name].page("/open", "Open")
        made[name].page("/closed", "Closed")


@pytest.fixture(scope="module", params=["local", "cluster"])
def web(request):
    with scene(request, request.param) as made:
        for build in (encodings, spellings, hrefs, redirects, shared_gate, sessions):
            build(made[build.__name__])
        robots(made)
        gate(made["gated seed"], "/", "/", "s=1")
        made["moved seed"].redirect("/", "/again")
        made["moved seed"].redirect("/again", made["redirects"].url("/final"))
        seeds = [site.url("/") for site in made.sites.values()]
        made.ran = made.netres.crawl("combined", seeds=seeds)
        made.netres.verify()
        yield made


def test_every_character_survives_a_narrow_wrong_or_missing_label(web):
    titles = {path: web.item("encodings", path)["title"] for path in ENCODED}
    assert titles == {path: case[0] for path, case in ENCODED.items()}


def test_urls_are_sent_as_written_and_a_query_in_its_pages_encoding(web):
    assert {*AS_WRITTEN, GBK_LINK} <= set(web["encodings"].fetched()) & web.stored("encodings")


def test_a_nul_costs_nothing_but_itself(web):
    assert {"/nul", "/nul.pdf", "/after-nul"} <= web.stored("encodings")
    assert web.item("encodings", "/nul")["title"].replace("\ufffd", "") == "abc"


def test_an_overlong_url_is_not_requested(web):
    assert web.outcome("encodings", LONG) == "too_large" and LONG not in web["encodings"].fetched()


def test_a_page_of_many_spellings_is_fetched_once(web):
    assert web["spellings"].fetched() == {"/": 1, "/other": 1, "/a/p?x=1&y=2": 1}


def test_typed_hrefs_frames_embeds_and_refreshes_are_followed_as_a_browser_does(web):
    framed = {"/frames", "/left", "/right", "/inner", "/inline", "/area"}
    refreshed = {"/moved", "/article", "/nojs", "/self", "/by-header", "/gate"}
    plain = {"/", "/sub/one", "/sub/two", "/embed.pdf", "/object.pdf"}
    assert web.stored("hrefs") == framed | refreshed | plain
    assert {web.outcome("hrefs", path) for path in ("/empty", "/header")} == {"redirected"}
    assert web["hrefs"].fetched()["/gate"] == 2


def test_each_page_behind_a_cookie_gate_or_redirects_is_stored_once(web):
    papers = {"/paper", "/paper-b", "/paper-c", "/paper-d"}
    assert web.stored("redirects") == {"/", "/final", "/twenty/20", "/%BF%CE%BC%FE", *papers}
    assert {web.outcome("redirects", path) for path in papers} == {"stored"}
    assert web.outcome("redirects", "/old") == "redirected"
    assert web["redirects"].fetched()["/final"] == 1
    assert web.stored("gated seed") == {"/"}


def test_one_gate_before_many_pages_costs_none_of_them(web):
    assert web.stored("shared_gate") == {"/", *PAPERS}
    assert max(web["shared_gate"].fetched()[path] for path in (*PAPERS, "/login")) == 2
    assert "more than 20 redirects" in web.why("shared_gate", "/ping")[1]


@pytest.mark.parametrize("path", ["/loop", "/ping", "/pong", "/tick", "/more/0"])
def test_endless_redirects_are_a_recorded_failure(web, path):
    outcome, detail = web.why("redirects", path)
    assert "failed" in f"{outcome} {detail}" and "more than 20 redirects" in detail
    assert web["redirects"].fetched()[path] <= 22


def test_minted_session_ids_make_no_new_pages(web):
    pages = sorted(path.split(";")[0].split("&sid")[0] for path in web.stored("sessions"))
    files = [f"/get?file={digit * 32}" for digit in "ab"]
    assert pages == ["/", "/a", "/b?id=1", "/b?id=2", *files, "/minted"]


@pytest.mark.parametrize("name", ["bom", "comment", "teapot", "packed", "moved", "busy"])
def test_robots_txt_is_obeyed_however_it_is_served(web, name):
    assert web.stored(name) == {"/", "/open"} and "/closed" not in web[name].fetched()
    assert web.outcome(name, "/closed") == "robots"


def test_no_robots_txt_allows_all(web):
    assert web.stored("absent") == {"/", "/open", "/closed"}


def test_a_redirect_of_robots_txt_is_no_login(local, site):
    site.redirect("/robots.txt", "/robots.txt/")
    site.add("/", "<p onclick=\"location.href='/week1'\">Week 1</p><a href=/login>Log in</a>")
    site.page("/week1", "Sorting")
    site.add("/login", "<form method=post><input name=u><input type=password></form>")
    ran = local.crawl("combined", seeds=site.url())
    assert local.stored() == {site.url(), site.url("/week1")}
    assert "ask for a login" not in ran.text  # nor is the site's own sign-in link a wall
    assert "render=always" not in ran.text


def test_a_wall_counts_though_its_folder_is_named_like_a_login(local, site):
    site.add("/cas/1.html", "<form method=post><input name=u><input type=password></form>")
    ran = local.crawl("combined", seeds=site.page("/", "Papers", ["/cas/1.html"]))
    assert "1 URL(s) ask for a login" in ran.text


def test_the_summary_says_that_a_seed_led_nowhere(local, site):
    site.add(
        "/", "<h1>Manual</h1><p>Made by Doxygen.<div id=nav></div><script src=menu.js></script>"
    )
    assert "-a render=always" in local.crawl("combined", seeds=site.url()).text
