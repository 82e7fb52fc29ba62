"""Scope, suffixes and traps, as LinkRules applies them."""

import pytest

from netres.html.page import read_page
from netres.links.link_rules import LinkRules
from netres.links.scope import Scope, Seed
from netres.links.suffixes import NON_PAGES, promises
from netres.model.rules import Rules
from netres.model.tasks import Role
from netres.model.urls import parse
from netres.policies.traps import patterns, soft404
from netres.policies.traps.calendars import pages_between


def scope_of(seed, reach="host", kind="given"):
    scope = Scope()
    scope.add(Seed.of(parse(seed), reach, kind))
    return scope


@pytest.mark.parametrize(
    ("reach", "seed", "inside", "outside"),
    [
        ("host", "http://www.a.edu/x", "https://a.edu/y", "http://cs.a.edu/"),
        ("host", "http://a.edu/", "http://a.edu:80/y", "http://a.edu:8080/"),
        ("prefix", "http://a.edu/cs1", "http://a.edu/cs1/a", "http://a.edu/cs10/"),
        ("prefix", "http://a.edu/cs1/index.html", "http://a.edu/cs1", "http://a.edu/"),
        ("prefix", "http://a.edu/v3.11", "http://a.edu/v3.11/a", "http://a.edu/v3.12/"),
        ("prefix", "http://a.edu/~me/", "http://a.edu/%7Eme/a", "http://a.edu/~me/../you/"),
        ("domain", "http://cs.pku.edu.cn/", "http://lib.pku.edu.cn/", "http://thu.edu.cn/"),
        ("domain", "http://a.github.io/", "http://x.a.github.io/", "http://b.github.io/"),
        ("domain", "http://127.0.0.2/", "http://127.0.0.2:81/", "http://127.1.0.2/"),
    ],
)
def test_a_scope_reaches_this_far_and_no_further(reach, seed, inside, outside):
    scope = scope_of(seed, reach)
    assert parse(inside) in scope and parse(outside) not in scope


def test_a_host_that_a_seed_redirects_to_is_in_scope_but_not_named():
    scope = scope_of("http://localhost/", kind="redirect")
    assert parse("http://localhost/a") in scope and not scope.names("localhost")


def test_a_login_is_for_its_seeds_origin_and_never_falls_back_to_http():
    seed = Seed.of(parse("https://me:p%40ss@a.edu/x?to=a@b"), "host")
    assert (seed.url.href, seed.login) == ("https://a.edu/x?to=a@b", "me:p%40ss")
    others = ["https://a.edu/y", "http://a.edu/", "https://a.edu:8443/", "https://b.edu/"]
    logins = [scope_of("https://me:p%40ss@a.edu/x").login(parse(url)) for url in others]
    assert logins == ["me:p%40ss", None, None, None]


@pytest.mark.parametrize(
    ("url", "role", "depth", "outcome"),
    [
        ("http://a.edu/notes", Role.LINK, 2, None),
        ("http://a.edu/notes", Role.LINK, 3, "too_deep"),
        ("http://b.edu/a.pdf", Role.LINK, 1, "out_of_scope"),
        ("http://b.edu/a.pdf", Role.LEAF, 1, None),
        ("http://a.edu/a.ZIP?v=1", Role.LINK, 1, "skipped_suffix"),
        ("http://a.edu/a.zip", Role.SEED, 0, None),
        ("http://a.edu/a.pdf.gz", Role.LINK, 1, None),
        ("http://a.edu" + "/help" * 9 + "/", Role.LINK, 1, "trap"),
        ("http://a.edu" + "/img" * 9 + "/a.pdf", Role.LINK, 1, None),
        ("http://a.edu" + "/1" * 9 + "/", Role.LINK, 1, None),
        ("http://a.edu/" + "x" * 2100, Role.SEED, 0, "too_large"),
        ("http://a.edu/wiki/Node.js", Role.LINK, 1, None),
        ("http://a.edu/lib/node.min.js", Role.LINK, 1, "skipped_suffix"),
        ("http://localhost/a.pdf", Role.LEAF, 1, "private_address"),
        ("http://127.0.0.9/sitemap.xml", Role.FREE, 1, "private_address"),
    ],
)
def test_each_verdict_has_its_name(url, role, depth, outcome):
    judge = LinkRules(
        Rules(("pdf",), skip=NON_PAGES, depth=2), scope_of("http://a.edu/"), False, 2083
    )
    verdict = judge.check(parse(url), role, depth)
    assert (verdict and verdict.outcome) == outcome


@pytest.mark.parametrize(
    ("path", "text", "kinds"),
    [
        ("/F.PDF", "", "pdf"),
        ("/a.pptx", "PDF", "ppt"),
        ("/get.php?file=week1.docx", "", "doc"),
        ("/pdf/1706.03762", "", "pdf"),
        ("/get?id=1", "第一章课件", "pdf doc ppt"),
        ("/get?id=1", "[Word]", "doc"),
        ("/doc/intro", "A word on pdfium", ""),
        ("/slides.html", "Slides", ""),
    ],
)
def test_a_link_promises_a_document_by_its_url_or_its_text(path, text, kinds):
    url = parse(f"http://a.edu{path}")
    assert [k for k in ("pdf", "doc", "ppt") if promises(url, text, {k})] == kinds.split()


def test_only_a_page_for_a_date_is_alike_whatever_its_month():
    def alike(href):
        texts = (b"Friday 3 May 2031", b"Monday 30 June 2031")
        return len({patterns.text_shape(text, parse(href)) for text in texts}) == 1

    assert alike("http://a.edu/cal/2031/05/") and alike("http://a.edu/cal?m=5&year=2031")
    assert not alike("http://a.edu/post/2031")


def test_links_about_a_page_itself_are_not_new_content():
    def shape(year, link):
        url = parse(f"http://a.edu/stats?year={year}")
        return patterns.links_shape(url, [parse(f"http://a.edu{link.format(year)}")])

    for link in ("/stats?year={}&print=1", "/login?next=%2Fstats%3Fyear%3D{}", "/stats?year=1{}"):
        assert shape(7, link) == shape(8, link)
    assert shape(7, "/report/{}.pdf") != shape(8, "/report/{}.pdf")


def test_a_months_days_are_not_new_content_but_its_files_are():
    def differs(link):
        months = [f"http://a.edu/cal/2031/0{n}/" for n in (5, 6)]
        return len({patterns.links_shape(parse(m), [parse(m + link)]) for m in months}) == 2

    assert differs("minutes.pdf") and not differs("01/")


@pytest.mark.parametrize(
    ("form", "referrer", "own", "neighbour", "pages"),
    [
        ("/s?year={}", 7, 2, 1, 5),
        ("/s?y={}", "2030&m=12", "2031&m=12", "2032&m=1", 12),
        ("/cal/2031/{}/index.html", "05", "07", "08", 2),
        ("/c?date=203105{}", "01", "08", "09", 7),
        ("/c?date=203105{}", "01", "08", "15", 1),
        ("/view.php?time={}", 1_700_000_000, 1_700_604_800, 1_700_691_200, 7),
        ("/2031/{}/post", "01", "08", "09", 1),
        ("/map?x=1&y={}", 2, 90, 91, 1),
        ("/item?id=203105{}", "01", "08", "09", 1),
    ],
)
def test_a_jump_in_a_calendar_counts_the_pages_it_skips(form, referrer, own, neighbour, pages):
    start, here, near = (parse(f"http://a.edu{form.format(n)}") for n in (referrer, own, neighbour))
    assert pages_between(start, here, [near, here]) == pages


def test_rules_survive_the_catalog_and_name_their_differences():
    rules = Rules(("pdf", "doc"), keywords=("线程",), depth=0)
    assert Rules.load(rules.dump()) == rules
    assert rules.differences(Rules(("doc", "pdf"))) == ["keywords=线程", "depth=0"]


@pytest.mark.parametrize(
    ("words", "says"),
    [("Page Not Found", True), ("页面不存在", True), ("a key is not found", False)],
)
def test_among_menus_only_plain_words_say_not_found(words, says):
    body = f"<title>Example</title>{'Menu ' * 100}{words}".encode()
    assert soft404.says_not_found(read_page(body, parse("http://a.edu/x"))) is says
