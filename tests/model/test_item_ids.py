"""A long `sid` is a session's, unless the links around it show that it names an item."""

from hashlib import md5
from itertools import count
from secrets import token_hex

import pytest

from netres.demo.documents import make_pdf
from netres.model.item_ids import as_item, told_apart
from netres.model.urls import parse
from tests.support.web import Reply, html_page

IDS = [md5(bytes([n])).hexdigest() for n in range(12)]


def urls(*targets):
    return [parse(f"http://a.test/{one}") for one in targets]


def items(links, on=None):
    return ["hidden-" in url.href for url in told_apart(links, on)]


@pytest.mark.parametrize("many", [2, 5])
@pytest.mark.parametrize("form", ["t.jsp?sid={}", "t.do?kind=2&sessionId={}&lang=zh"])
def test_several_values_for_one_url_are_items_that_are_sent_as_written(form, many):
    links = urls(*(form.format(one) for one in IDS[:many]))
    found = told_apart(links)
    assert len({url.key for url in found}) == many
    assert [url.sent for url in found] == [url.sent for url in links]
    assert [parse(url.href).key for url in found] == [url.key for url in found]
    assert not any(one in url.href for url in found for one in IDS)


def test_a_forums_session_stays_one_beside_links_that_its_posts_quote():
    own = urls(*(f"{one}?sid={IDS[0]}" for one in ("index.php", "faq.php", "search.php")))
    assert items([*own, *urls(f"index.php?sid={IDS[1]}")]) == [False] * 4
    quoted = urls(*(f"index.php?sid={one}" for one in IDS[1:3]))
    assert items([*own, *quoted]) == [False] * 5


def test_an_item_hands_its_id_on_and_a_session_does_not():
    [page] = urls(f"t.jsp?sid={IDS[0]}")
    links = urls(f"cv.jsp?sid={IDS[0]}", f"t.jsp?sid={IDS[1]}", f"faq.jsp?sid={IDS[2]}")
    assert items(links, as_item(page)) == [True] * 3
    assert items(links, page) == [False] * 3


def test_an_item_may_list_further_items():
    [page] = urls(f"dept.jsp?sid={IDS[0]}")
    staff = urls(*(f"t.jsp?sid={one}" for one in IDS[1:4]))
    assert items(staff, as_item(page)) == [True] * 3
    assert items(staff, page) == [True] * 3  # the only link to a list shows nothing of its id
    assert items(staff[:2], as_item(page)) == [True] * 2  # as two attachments do
    assert items(staff[:2], page) == [False] * 2


def test_items_are_told_beside_a_menu_whose_links_share_an_id():
    menu = urls(*(f"column.jsp?n={n}&sid={IDS[0]}" for n in range(8)))
    staff = urls(*(f"t.jsp?sid={one}" for one in IDS[1:4]))
    assert items([*menu, *staff]) == [False] * 8 + [True] * 3


@pytest.mark.parametrize("minted", ["for each reply", "for each link"])
def test_a_forum_that_takes_no_cookies_ends_though_it_counts_its_views(local, site, minted):
    views = count()

    def page(request):
        session = token_hex(16)
        targets = ["/index.php?", "/index.php?", *(f"/topic.php?t={n}&" for n in range(5))]
        links = [f"{one}sid={session if 'reply' in minted else token_hex(16)}" for one in targets]
        links += [f"/index.php?sid={one}" for one in IDS[:2] if "reply" in minted]  # in a post
        return Reply(html_page(f"{request.query.get('t')} has {next(views)} views", links))

    site.route("/index.php", page)
    site.route("/topic.php", page)
    local.crawl("webpage", seeds=site.url("/index.php"), limit=100)
    assert len(local.stored()) == (6 if "reply" in minted else 8)  # two are the front page


def test_an_item_is_forgotten_and_removed_by_its_real_url(local, site):
    site.route("/t.jsp", lambda request: Reply(html_page(f"Room {request.query['sid'][:5]}")))
    hrefs = [site.url(f"/t.jsp?sid={one}") for one in IDS[:5]]
    local.crawl("webpage", seeds=[one.replace("//", "//me:pw@") for one in hrefs[:4]])
    local.run("forget", hrefs[0], "--delete")
    for href in (hrefs[1], hrefs[4]):  # the last was never met
        local.run("remove", href, "--yes")
    assert local.stored() == {as_item(parse(one)).href for one in hrefs[2:4]}


def test_items_are_all_collected_however_they_are_found(netres, site):
    def teacher(request):
        sid = request.query["sid"]
        return Reply(html_page(f"Room {IDS.index(sid)}", [(f"/cv?sid={sid}", "Papers")]))

    def moved(request):
        return Reply("", 302, {"Location": f"/cv.pdf?sid={request.query['sid']}"})

    def paper(request):
        name = f"Paper {IDS.index(request.query['sid'])}"
        return Reply(make_pdf(name, name), content_type="application/pdf")

    paths = [f"/t.jsp?sid={one}" for one in IDS]
    clicks = "".join(f"<li onclick=\"window.open('{one}')\">Teacher" for one in paths[3:6])
    listed = "".join(f"<url><loc>{site.url(one)}</loc></url>" for one in paths[6:9])
    site.add("/", html_page("Staff", [(one, "Teacher") for one in paths[:3]]) + clicks)
    site.add("/robots.txt", f"Sitemap: {site.url('/map.xml')}")
    site.add("/map.xml", f"<urlset>{listed}</urlset>", content_type="application/xml")
    for path, handler in {"/t.jsp": teacher, "/cv": moved, "/cv.pdf": paper}.items():
        site.route(path, handler)
    netres.crawl("combined", seeds=[site.url(one) for one in ("/", *paths[9:])])
    assert len(netres.stored()) == 1 + 2 * len(IDS)
    answer = netres.why(site.url(paths[1]))
    assert answer["url"] == as_item(parse(site.url(paths[1]))).href
    assert answer["outcome"] == "stored"
    site.route("/t.jsp", lambda request: Reply(html_page(f"Hall {request.query['sid'][:5]}")))
    netres.crawl("combined", refresh="all")
    assert IDS[1][:5].encode() in netres.content(answer["url"])
