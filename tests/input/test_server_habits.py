"""What ordinary servers do that once cost pages, or kept a crawl from ending."""

import time
from itertools import count

import pytest

from netres.links.link_rules import repeats_itself
from netres.model.urls import parse
from netres.policies.traps.soft404 import made_up, place_of
from tests.support.pdfs import pdf
from tests.support.scenes import words
from tests.support.web import Reply, html_page

NOTICE = html_page("您的访问过于频繁，请稍后再试", title="提示")


@pytest.mark.parametrize("switch", ["/lang/en", "/switch?lang=en"])
def test_a_language_link_does_not_switch_the_other_pages(local, site, switch):
    sessions, english = count(), set()

    def page(request):
        session = request.headers["Cookie"] or f"id={next(sessions)}"
        headers = {"Set-Cookie": f"{session}; Path=/"}
        if request.target == switch:
            english.add(session)
            return Reply(status=302, headers=headers | {"Location": "/welcome"})
        n = int(request.query.get("n", 0))
        text = "Not translated" if session in english else f"中文 {words(n)}"
        return Reply(html_page(text, [switch, f"/?n={min(n + 1, 5)}"]), headers=headers)

    site.fallback = page
    local.crawl("webpage", seeds=site.url())
    assert "中文".encode() in local.content(site.url("/?n=5"))
    assert b"Not translated" in local.content(site.url("/welcome"))


@pytest.mark.parametrize("links", [["/doc?id=1&lang=en"], ["/a?lang=en", "/b?lang=en"]])
def test_a_link_that_only_carries_a_language_keeps_the_session(local, site, links):
    site.add("/", html_page("Home", [*links, "/x", "/y"]), headers={"Set-Cookie": "id=1"})
    site.fallback = lambda one: Reply(html_page(one.target), 200 if one.headers["Cookie"] else 403)
    local.crawl("webpage", seeds=site.url())
    assert local.stored() >= set(map(site.url, links))


@pytest.mark.parametrize(
    ("links", "label", "in_session"),
    [
        (["/set?lang=en&from=top", "/set?lang=en&from=foot"], "Go", False),
        (["/set?lang=en&t=17"], "English", True),
        (["/set?lang=en&from=top", "/news?id=77&lang=en"], "Go", True),
        ([f"/set?lang={one}" for one in ("en", "de", "fr", "ja")], "Go", True),
        (["/english"], "Go", True),
        (["/downloads/?lang=en", "/news/lockdown-2020?lang=en"], "Go", True),
        (["/get?type=pdf&lang=en"], "Go", False),
        (["/forbidden?lang=en"], "Go", False),
    ],
)
def test_no_link_with_a_language_switches_the_others(local, site, links, label, in_session):
    sessions, english = count(), set()

    def page(request):
        cookies = request.headers["Cookie"] or f"id={next(sessions)}"
        session = cookies.partition(";")[0]
        if "lang" in request.query:
            english.add(session)
            cookie = session if in_session else "lang=en-US"
            onward = ["/about?lang=en", "/help?lang=en"]
            status = 403 if request.path == "/forbidden" else 200
            return Reply(html_page(request.target, onward), status, {"Set-Cookie": cookie})
        if (session in english) if in_session else "lang=en" in cookies:
            return Reply(html_page("Not translated"))
        n = int(request.query.get("n", 0))
        switches = "".join(f"<a href='{one}'>{label}</a>" for one in links)
        body = html_page(f"第 {n} 篇 {words(n)}", [f"/?n={min(n + 1, 6)}", "/x", "/y"]) + switches
        return Reply(body, headers={"Set-Cookie": session})

    site.fallback = page
    site.redirect("/english", "/set?lang=en")
    local.crawl("webpage", seeds=site.url())
    assert "第 6 篇".encode() in local.content(site.url("/?n=6"))


@pytest.mark.parametrize("seed", ["/", "/?lang=zh"])
def test_a_sites_own_language_keeps_the_session(local, site, seed):
    def page(request):
        if not request.headers["Cookie"]:
            return Reply(status=302, headers={"Location": "/"})
        return Reply(html_page(request.target, ["/deep?lang=zh"]))

    links = [f"/{name}?lang=zh" for name in "abc"]
    site.add(seed, html_page("Home", links), headers={"Set-Cookie": "id=1"})
    site.fallback = page
    local.crawl("webpage", seeds=site.url(seed))
    assert local.stored() >= set(map(site.url, [*links, "/deep?lang=zh"]))


def test_a_site_that_must_be_entered_by_a_language_is_entered(local, site):
    site.page("/", "Choose", ["/enter?lang=en", "/enter?lang=fr"])
    site.route("/enter", lambda _: Reply("", 302, {"Location": "/in", "Set-Cookie": "l=1"}))
    site.fallback = lambda one: Reply(
        html_page(one.path, ["/a"]), 200 if one.headers["Cookie"] else 403
    )
    local.crawl("webpage", seeds=site.url())
    assert site.url("/a") in local.stored()


def test_a_choice_of_languages_gives_the_crawl_the_first(local, site):
    def enter(request):
        language = request.query["lang"]
        time.sleep(0.2 * (language == "en"))  # so that it is the last to set its cookie
        links = ["/news"] * (language == "en")
        return Reply(html_page(language, links), headers={"Set-Cookie": f"lang={language}"})

    site.page("/", "Choose", ["/enter?lang=zh", "/enter?lang=en"])
    site.route("/enter", enter)
    site.route("/news", lambda one: Reply(html_page(f"News for {one.headers['Cookie']}")))
    local.crawl("webpage", seeds=site.url())
    assert b"News for lang=zh" in local.content(site.url("/news"))


@pytest.mark.parametrize("way", ["in place", "by a redirect", "at a redirect's end"])
def test_a_notice_of_too_many_requests_rests_the_host_and_costs_no_page(local, site, way):
    asked, paths = [], [f"/{name}" for name in "abcdef"]

    def page(request):
        if way == "at a redirect's end" and request.path in paths:
            return Reply(status=302, headers={"Location": f"/pages{request.path}"})
        asked.append(time.monotonic())
        if len(asked) < 3 or asked[-1] - asked[2] > 0.8:
            return Reply(html_page(f"{request.path} {words(ord(request.path[-1]))}"))
        is_moved = way == "by a redirect"
        return Reply(status=302, headers={"Location": "/busy"}) if is_moved else Reply(NOTICE)

    site.page("/", "Home", paths)
    site.add("/busy", NOTICE)
    site.fallback = page
    local.crawl("webpage", seeds=site.url())
    assert sorted(one[-1] for one in local.stored()) == list("/abcdef")
    assert len(asked) <= 12


@pytest.mark.parametrize("redirects", [False, True])
def test_a_notice_of_too_many_requests_is_no_page_and_retry_asks_again(local, site, redirects):
    site.page("/", "Home", ["/a"])
    site.add("/busy" if redirects else "/a", NOTICE)
    if redirects:
        site.redirect("/a", "/busy")
    local.crawl("webpage", seeds=site.url(), RETRY_TIMES=0)
    assert local.stored() == {site.url()} and local.outcome(site.url("/a")) == "blocked"
    site.page("/a", "An article on why 访问过于频繁 appears", ["/", "/a", "/#top"])
    local.run("retry")
    local.crawl("webpage", RETRY_TIMES=0)
    assert site.url("/a") in local.stored()


def test_urls_that_always_give_the_notice_do_not_stand_for_their_host(local, site):
    searches, pages = ([f"/{name}?id={n}" for n in range(8)] for name in ("search", "news"))
    site.page("/", "Home", [*searches, *pages])
    site.route("/search", lambda _: Reply(NOTICE))
    site.route("/news", lambda one: Reply(html_page(words(int(one.query["id"])))))
    local.crawl("webpage", seeds=site.url(), RETRY_TIMES=0, NETRES_PATIENCE_SECONDS=5)
    assert local.stored() == set(map(site.url, ["/", *pages]))
    assert local.outcome(site.url(searches[-1])) == "blocked"


def test_a_host_that_gives_only_the_notice_is_not_asked_for_every_url(local, site):
    asked, pages = [], [f"/news?id={n}" for n in range(200)]
    site.page("/", "Home", pages)
    site.route("/news", lambda one: asked.append(one) or Reply(NOTICE))
    local.crawl("webpage", seeds=site.url(), RETRY_TIMES=0)
    assert len(asked) < 100 and local.outcome(site.url(pages[-1])) == "blocked"


def test_a_file_that_has_moved_for_good_is_fetched_once_for_all_its_aliases(local, site):
    site.page("/", "Home", [f"/old?id={n}" for n in range(4)])
    site.route("/old", lambda _: Reply(status=301, headers={"Location": "/handbook"}))
    site.add("/handbook", pdf(words(1)), content_type="application/pdf")
    local.crawl("combined", seeds=site.url())
    assert local.stored("pdf") == {site.url("/handbook")}


@pytest.mark.parametrize("status", [200, 403])
def test_a_refusal_of_a_new_session_is_not_stored_for_the_file(local, site, status):
    def send(request):
        if "member" not in (request.headers["Cookie"] or ""):
            return Reply(html_page("Members only"), status)
        return Reply(pdf(words(1)), content_type="application/pdf")

    links = [f"/down?id={n}" for n in range(3)]
    site.add("/", html_page("Home", links), headers={"Set-Cookie": "member=1"})
    site.route("/down", lambda _: Reply(status=302, headers={"Location": "/send"}))
    site.route("/send", send)
    local.crawl("combined", seeds=site.url())
    assert local.stored() == {site.url(), site.url("/send")}
    assert {local.outcome(site.url(one)) for one in links} == {"blocked"}


def test_downloads_that_redirect_to_one_url_and_differ_by_session(netres, site):
    sessions, chosen = count(), {}
    files = {f"/down?id={n}": pdf(words(n)) for n in range(6)}

    def reply(request):
        session = request.headers["Cookie"] or f"id={next(sessions)}"
        headers = {"Set-Cookie": f"{session}; Path=/"}
        if request.target == "/send":
            body = files.get(chosen.get(session))
            return Reply(body or "", 200 if body else 404, {"Content-Type": "application/pdf"})
        if request.target in files:
            chosen[session] = request.target
            return Reply(status=302, headers=headers | {"Location": "/send"})
        return Reply(html_page("Handouts", list(files)), headers=headers)

    site.fallback = reply
    for _ in range(2):
        netres.crawl("combined", seeds=site.url(), refresh="all")
        assert {path: netres.content(site.url(path)) for path in files} == files
        files["/down?id=2"] = pdf(words(20))


@pytest.mark.parametrize("stamp", ["t={}", "t=0.{}", "rnd=77{}", "r=0.{}"])
def test_links_with_a_number_against_caching_end(local, site, stamp):
    now, views = count(int(time.time() * 1000)), count()

    def page(request):
        links = [f"/a?{stamp.format(next(now))}", f"/b?time={next(now)}"]
        return Reply(html_page(f"Page {request.path}, seen {next(views)} times", links))

    site.fallback = page
    local.crawl("webpage", seeds=site.url(), limit=50)
    assert sorted(parse(one).path for one in local.stored()) == ["/", "/a", "/b"]


def test_pages_of_one_text_keep_their_files_under_an_id_named_like_a_random_number(local, site):
    site.page("/", "Reports", [f"/view?r=10000{n}" for n in range(3)])
    site.route("/view", lambda one: Reply(html_page("Ready", [f"/get?r=6{one.query['r']}"])))
    site.route("/get", lambda one: Reply(pdf(one.query["r"]), content_type="application/pdf"))
    local.crawl("combined", seeds=site.url())
    assert len(local.stored("pdf")) == 3


def test_records_that_differ_only_in_numbers_are_kept_under_a_name_like_a_random_ones(local, site):
    def scores(request):
        n = int(request.query["r"])
        return Reply(html_page(f"Scores: {n % 97}, {n % 89}", [f"/s?r={min(n + 1, 202405)}"]))

    site.page("/", "Home", ["/s?r=202401"])
    site.route("/s", scores)
    local.crawl("webpage", seeds=site.url())
    assert len(local.stored()) == 6


def test_two_pages_that_hand_each_other_a_new_token_end(local, site):
    tokens, other = count(), {"/a": "/b", "/b": "/a", "/": "/a"}
    site.fallback = lambda one: Reply(
        html_page(f"Page {one.path}", [f"{other.get(one.path)}?k={next(tokens)}f3Kq9xTz71LmWp"])
    )
    local.crawl("webpage", seeds=site.url(), limit=50, redundant="keep")
    assert len(local.stored()) == 3


def test_a_new_token_that_comes_back_by_a_redirect_ends(local, site):
    tokens = count()
    site.route("/book", lambda one: Reply("", 301, {"Location": f"/book/?k={one.query['k']}"}))
    site.fallback = lambda one: Reply(
        html_page(f"Page {one.path}", [f"/book?k={next(tokens)}f3Kq9xTz71LmWp"])
    )
    local.crawl("webpage", seeds=site.url(), limit=50, redundant="keep")
    assert len(local.stored()) == 2


def test_pages_with_only_a_button_keep_the_files_that_its_token_names(local, site):
    def down(request):
        token = request.query["k"]
        if "a" in request.query:
            return Reply(pdf(token), content_type="application/pdf")
        return Reply(html_page("Ready", [f"/down?a=get&k={token[::-1]}"]))

    site.page("/", "Handouts", [f"/down?k={n}f3Kq9xTz71LmWp" for n in range(3)])
    site.route("/down", down)
    local.crawl("combined", seeds=site.url())
    assert len(local.stored("pdf")) == 3


@pytest.mark.parametrize("name", ["", "a.html"])
def test_one_page_for_any_path_ends_though_it_counts_its_views(local, site, name):
    views, links = count(), [f"{folder}/{name}" for folder in ("help", "about", "news")]
    site.fallback = lambda _: Reply(html_page(f"Welcome, visitor {next(views)}", links))
    local.crawl("webpage", seeds=site.url(), limit=50)
    assert len(local.stored()) <= 4  # at most one copy for each folder that is probed


def test_folders_that_repeat_in_any_order_are_a_trap():
    assert repeats_itself(parse("http://a.test/help/news/news/help/help/news/help/news/news/a.htm"))
    for real in ("/src/main/java/org/app/src/main/java/org/app/a.html", "/a/b/a/a/b/a/b/b/a/b/"):
        assert not repeats_itself(parse(f"http://a.test{real}"))


def test_a_path_of_filters_is_no_trap():
    filters = "".join(f"/{name}/all" for name in words(1).split()[:8])
    assert not repeats_itself(parse(f"http://a.test/courses{filters}/page/1"))


def test_a_probe_for_a_program_does_not_answer_for_its_folder():
    program, page = (parse(f"http://a.test/news/a.{one}") for one in ("php", "html"))
    assert place_of(made_up(program)) == place_of(program) != place_of(page)
