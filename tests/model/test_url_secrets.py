"""A URL's own text holds no password and no session id, and its request still does."""

import pytest

from netres.links.robots import read_robots, storable_robots
from netres.model.url_secrets import without_secrets, without_secrets_of
from netres.model.urls import parse, resolve

HEX, WORD = "0a1b2c3d4e5f60718293a4b5c6d7e8f9", "lit3py55t21z5v55vlm25s55"
SITE = "http://a.edu"


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        ("http://me:p%40ss&(x)@a.edu/x", "/x"),
        ("http://token123@a.edu/x?to=a@b.org", "/x?to=a@b.org"),
        (f"/a.jsp;JSESSIONID={HEX}.node1!-77?id=1", "/a.jsp?id=1"),
        (f"/a.do?id=1;jsessionid={HEX}", "/a.do?id=1"),
        (f"/a?PHPSESSID={WORD}", "/a"),
        (f"/a?PHPSESSID={WORD}&id=1", "/a?id=1"),
        (f"/a?id=1&sid={HEX}&b=2", "/a?id=1&b=2"),
        ("/a.cfm?CFID=123&CFTOKEN=456&id=1", "/a.cfm?id=1"),
        (f"/(S({WORD}))/a.aspx", "/a.aspx"),
        (f"/app/(X(1)S({WORD}))/a.aspx", "/app/a.aspx"),
        (f"/login?next=%2Fa%3Bjsessionid%3D{HEX}%3Fid%3D1", "/login?next=%2Fa%3Fid%3D1"),
        ("/go?to=http://me:pw@b.edu/", "/go?to=http://b.edu/"),
        ("/go?to=%2Fa%3FPHPSESSID%3Dab12&b=1", "/go?to=%2Fa&b=1"),
        ("/go?to=http%3A%2F%2Fme%3Apw%40b.edu", "/go?to=http%3A%2F%2Fb.edu"),
    ],
)
def test_it_is_the_same_page_without_its_secret(written, clean):
    url = resolve(written, parse(SITE))
    assert url.sent.endswith(written)
    assert url._replace(secret="") == parse(SITE + clean)


@pytest.mark.parametrize("name", ["session", "sessionid", "user_sess", "access_token", "sesskey"])
def test_an_id_that_may_be_real_is_hidden_and_still_tells_pages_apart(name):
    one, two = (parse(f"{SITE}/a?{name}={WORD}{n}&id=1") for n in (1, 2))
    assert WORD not in one.href and f"?{name}=hidden-" in one.href and WORD in one.sent
    assert one.key != two.key and parse(one.href) == one._replace(secret="")


@pytest.mark.parametrize(
    "path",
    [
        *("/story?sid=12", "/talks?session=2025-2026-spring-keynote", "/a?session_id=7"),
        *("/@me/posts", "/go?site=http://b.edu&mail=me@b.edu", f"/get?file={HEX}"),
        *("/wiki/Mercury_(S(1))/", "/questions/7/jsessionid-in-url", "/s?q=PHPSESSID"),
    ],
)
def test_other_urls_stay_as_they_are(path):
    url = parse(SITE + path)
    assert (url.href, url.secret) == (SITE + path, "")


def test_a_relative_link_inherits_what_a_browser_would_send():
    base = parse(f"http://me:pw@a.edu/(S({WORD}))/a.aspx")
    link = resolve("b.aspx", base)
    assert (link.href, link.sent) == (f"{SITE}/b.aspx", f"http://me:pw@a.edu/(S({WORD}))/b.aspx")


def test_a_message_loses_its_secrets():
    text = f"to <GET ftp://me:密码@b.edu/> (from {SITE}/a;jsessionid={HEX})，http://a.edu，me@a.edu"
    assert without_secrets(text) == f"to <GET ftp://b.edu/> (from {SITE}/a)，http://a.edu，me@a.edu"


def test_a_text_keeps_an_example_that_is_no_link():
    html = f'<a href="http://me:pw@b.edu/x">…</a> <a href="a;jsessionid={HEX}?a=1&amp;b=2">…</a>'
    text = (
        f"See http://me:pw@b.edu/x, {SITE}/a;jsessionid={HEX}?a=1&b=2. Try http://user:pass@host/"
    )
    clean = f"See http://b.edu/x, {SITE}/a?a=1&b=2. Try http://user:pass@host/"
    assert without_secrets_of(html, text) == clean


def test_a_rule_against_session_ids_is_stored_and_obeyed():
    rules = b"User-agent: *\r\nDisallow: /*;jsessionid=\r\n"
    body = storable_robots(rules + b"Sitemap: http://me:pw@a.edu/map.xml")
    assert body == rules + b"Sitemap: http://a.edu/map.xml"
    robots = read_robots(200, body, "netres")
    assert robots.allows(parse(f"{SITE}/a"))
    assert not robots.allows(parse(f"{SITE}/a;jsessionid={HEX}"))
