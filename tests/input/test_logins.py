"""A wiki behind a login, collected with the cookies that its user exported."""

import pytest

from netres.catalog import open_catalog
from netres.crawl import admin
from netres.demo.documents import make_pdf
from tests.support.scenes import scene
from tests.support.web import Reply, html_page

FORM = """<title>Sign in</title><form method="post"><input name="user">
<input type="password" name="password"><button>Sign in</button></form>"""
OLD, NEW, ROTATED = "q8/Zk+3w==old", "q8/Zk+3w==new", "minted-on-the-way"
ACTIONS = [("/logout", "x"), ("/bye", "退出登录"), ("/pages/7/delete", "x")]
# Each has its own way to turn a visitor away.
GUARDED = ("/form", "/forbidden", "/sent", "/barred", "/central", "/denied", "/notes.pdf")


def save_cookies(netres, site, session):
    path = netres.folder / "cookies.txt"
    line = f"#HttpOnly_{site.host}\tFALSE\t/\tFALSE\t0\tsession\t{session}"
    path.write_bytes(f"# Netscape HTTP Cookie File\r\n\r\n{line}\r\n".encode())
    return {"NETRES_COOKIES_FILE": path}


class Wiki:
    """A session is good for the paths that `sessions` gives it."""

    def __init__(self, site, other):
        self.sessions = {}
        self._site = site
        site.add("/robots.txt", "User-agent: *\nDisallow: /account/")
        site.add("/login", FORM)
        refusals = {
            "/forbidden": Reply(FORM, 403),
            "/sent": Reply(status=302, headers={"Location": "/login?next=/sent"}),
            "/barred": Reply(status=302, headers={"Location": "/account/signin"}),
            "/central": Reply(status=302, headers={"Location": other.add("/cas/login", FORM)}),
            "/denied": Reply(status=302, headers={"Location": other.url("/sso/start")}),
        }
        links = [*GUARDED, *ACTIONS, "/moved", "/leave", other.url("/public.pdf")]
        pages = {path: Reply(html_page(f"The page at {path}")) for path in GUARDED}
        pages["/"] = Reply(html_page("The wiki", links))
        pages["/notes.pdf"] = Reply(make_pdf("Notes", "Private"), content_type="application/pdf")
        for path, page in pages.items():
            self._guard(path, page, refusals.get(path, Reply(FORM)))
        site.add("/moved", "", 302, {"Location": "/", "Set-Cookie": f"token={ROTATED}"})
        site.redirect("/leave", "/signout.php")
        other.add("/public.pdf", make_pdf("Public", "Open"), content_type="application/pdf")

    def _guard(self, path, page, refusal):
        def answer(request):
            sent = dict(
                pair.partition("=")[::2] for pair in request.headers.get("Cookie", "").split("; ")
            )
            return page if path in self.sessions.get(sent.get("session"), ()) else refusal

        self._site.route(path, answer)


@pytest.fixture(scope="module", params=["local", "cluster"])
def web(request):
    """The first session runs out after the seed, and the second after the crawl."""
    with scene(request, request.param) as made:
        netres, site = made.netres, made["wiki"]
        wiki = Wiki(site, made["other"])
        options = {"seeds": site.url(), "types": "webpage,pdf", "deny": "/sso/"}
        options |= {"LOG_LEVEL": "DEBUG", "NETRES_ALLOW_PRIVATE": 1}
        wiki.sessions = {OLD: ["/"]}
        made.first = netres.crawl("site", **options, **save_cookies(netres, site, OLD))
        made.turned_away = {path: made.why("wiki", path) for path in GUARDED}
        made.stored_at_first = made.stored("wiki")
        wiki.sessions = {NEW: ["/", *GUARDED]}
        retry(netres)
        made.second = netres.crawl("site", **options, **save_cookies(netres, site, NEW))
        wiki.sessions = {}
        cookies = save_cookies(netres, site, NEW)
        made.update = netres.crawl("site", refresh="all", ok=False, **options, **cookies)
        yield made


def retry(netres):
    with open_catalog(netres.config) as catalog:
        admin.retry(catalog, None)


@pytest.mark.parametrize("path", GUARDED)
def test_a_login_in_place_of_a_page_is_blocked_and_not_stored(web, path):
    outcome, detail = web.turned_away[path]
    assert outcome == "blocked" and "NETRES_COOKIES_FILE" in detail
    assert web.stored_at_first == {"/"} and "NETRES_COOKIES_FILE" in web.first.out


def test_retry_with_a_new_session_collects_the_rest_and_its_end_loses_nothing(web):
    assert web.stored("wiki") == {"/", *GUARDED}
    assert f"{len(GUARDED)} URL(s) ask for a login" in web.first.out
    assert "ask for a login" not in web.second.out
    assert web.netres.sql("SELECT url FROM fileinfo WHERE gone_at IS NOT NULL") == []
    assert b"The page at /form" in web.content("wiki", "/form")


def test_a_crawl_whose_seeds_all_ask_for_a_login_fails_and_names_the_setting(web):
    assert "NETRES_COOKIES_FILE" in web.update.refusal()


def test_no_link_that_signs_out_or_changes_something_is_followed(web):
    for path in [*dict(ACTIONS), "/signout.php"]:
        assert web.outcome("wiki", path) == "denied" and path not in web["wiki"].fetched()


def test_a_cookie_goes_to_its_own_host_and_nowhere_else(web):
    assert web.stored("other") == {"/public.pdf"}
    assert not any(one.headers["Cookie"] for one in web["other"].log)
    tables = ("visited", "fileinfo", "crawls", "robots", "workers")
    written = [repr(web.netres.sql(f"SELECT * FROM {table}")) for table in tables]
    written += [web.first.text, web.second.text, web.update.text]
    assert not any(secret in text for secret in ("Zk+3w", ROTATED) for text in written)


def test_a_bad_file_is_refused_before_any_request(local, site):
    ran = local.crawl("webpage", seeds=site.url(), NETRES_COOKIES_FILE="nowhere.txt", ok=False)
    assert "cannot read NETRES_COOKIES_FILE nowhere.txt" in ran.refusal() and site.log == []
