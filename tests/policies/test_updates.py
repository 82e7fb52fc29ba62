"""An update never costs the only copy."""

import itertools
import json

import pytest

from netres.catalog import fileinfo
from netres.demo.documents import make_pdf
from netres.model.tasks import Record
from netres.model.urls import parse
from netres.policies.updates.likeness import Copy, are_many, likeness_of, owns_its_text
from netres.policies.updates.pending import Linked
from tests.support import sources
from tests.support.collections import builder as builder
from tests.support.wayback import Wayback
from tests.support.web import Reply, html_page

TOPICS = ["joins", "indexes", "locks", "logs", "views", "cursors"]
PDF = "application/pdf"
ROWS = "SELECT id, url, path, pagetype, revision, gone_at, duplicate_of FROM fileinfo ORDER BY id"
SHELL = '<title>{}</title><div id="app"></div><script src="/app.js"></script>'


def lecture(topic):
    return f"This week's lecture is about {topic}, and the exercises practise {topic} in depth."


def course(site, folder="/"):
    paths = [f"{folder}{topic}" for topic in TOPICS]
    site.page(folder, "The course's home page, with every lecture", [*paths, f"{folder}a.pdf"])
    for topic, path in zip(TOPICS, paths, strict=True):
        site.page(path, lecture(topic), [folder], title=topic)
    site.add(f"{folder}a.pdf", make_pdf("A", lecture("papers")), content_type=PDF)
    return [folder, *paths, f"{folder}a.pdf"]


def living(netres):
    rows = netres.sql("SELECT url, duplicate_of FROM fileinfo WHERE gone_at IS NULL")
    assert [url for url, first in rows if first] == []
    return {url for url, _ in rows}


def test_a_site_that_answers_every_url_with_a_notice_replaces_nothing(netres, site):
    paths = course(site)
    netres.crawl("combined", seeds=site.url("/"))
    rows, ids = netres.sql(ROWS), itertools.count(70_000)
    notices = [
        lambda request: Reply(
            html_page(f"Wartungsarbeiten. Anfrage {next(ids)} um 10:{next(ids)}")
        ),
        lambda request: Reply(html_page("このドメインは販売中です " * 40, ["/buy", "/offer"])),
        lambda request: Reply(html_page(f"Warning: no such file {request.path} in the server")),
        lambda request: Reply(""),
    ]
    for number, notice in enumerate(notices):
        site.fallback = notice
        for path in paths:
            site.route(path, notice)
        # The first time only the seed is due, and the other pages are asked as witnesses.
        ran = netres.crawl("combined", refresh="all" if number else "due", ok=False)
        assert "worse than the stored copies" in ran.refusal()
        assert netres.sql(ROWS) == rows, number
        answer = netres.why(site.url("/joins"))
        assert answer["outcome"] == "stored" and "kept as it was" in answer["detail"]
    netres.verify()

    site.fallback = lambda request: Reply("", 404)
    course(site)
    site.page("/joins", "Rewritten", title="joins")
    netres.crawl("combined")  # all that was refused is due
    assert b"Rewritten" in netres.content(site.url("/joins"))
    assert "kept" not in netres.why(site.url("/logs"))["detail"]
    assert netres.stored() == set(map(site.url, paths))
    assert netres.sql("SELECT count(*) FROM versions") == [(1,)]


def test_a_notice_that_misses_the_keywords_is_told_too(local, site):
    paths = course(site)
    local.crawl("webpage", seeds=site.url("/"), keywords="lecture")
    for path in paths:
        site.page(path, "系统维护中，请稍后再访问", paths)
    assert "worse" in local.crawl("webpage", refresh="all", ok=False).refusal()
    assert local.outcome(site.url("/logs")) == "stored"


def test_an_item_that_loses_its_keyword_is_gone_until_it_has_it_again(netres, site):
    def is_gone_after(words, **rules):
        url = site.page("/", f"{words} {lecture('joins')}")
        netres.crawl("webpage", seeds=url, **rules)
        return netres.item(url)["gone_at"] is not None

    assert not is_gone_after("The Database lab is on Monday.", keywords="DataBase")
    assert is_gone_after("The lab is cancelled.", keywords="DataBase")
    assert is_gone_after("The lab is cancelled.", keywords="DataBase")
    assert not is_gone_after("The database lab is on Friday.", keywords="DataBase")
    assert not is_gone_after("The database lab is on Sunday.", keywords="giraffe")


def test_a_plain_update_asks_for_a_stored_list_and_for_what_has_just_gone(local, site):
    paths = [f"/notice{n}" for n in range(4)]
    for path in paths:
        site.page(path, lecture(path[1:]))
    site.page("/", "home", ["/notices"])
    site.page("/notices", "All the notices of this term, the oldest first", paths[:3])
    local.crawl("webpage", seeds=site.url("/"))
    site.add(paths[0], "Not found", status=404)
    local.crawl("webpage", refresh="all")
    assert local.outcome(site.url(paths[0])) == "gone"

    site.page(paths[0], lecture(paths[0][1:]))
    site.page("/notices", "All the notices of this term, the oldest first", paths)
    local.crawl("webpage")
    assert [local.outcome(site.url(path)) for path in paths] == ["stored"] * 4


def test_each_worse_reply_is_refused_until_it_is_accepted(netres, site):
    paths = course(site)
    whole = make_pdf("B", lecture("halves"))
    fillers = [f"/more{n}" for n in range(8)]
    site.page("/", "home", [*paths, "/b.pdf", *fillers])
    site.add("/b.pdf", whole, content_type=PDF)
    for path in fillers:
        site.page(path, f"A page that stays, {path[1:]}")
    netres.crawl("combined", seeds=site.url("/"))
    rows = netres.sql(ROWS)

    site.page("/a.pdf", "Session expired")
    site.add("/b.pdf", whole[: len(whole) // 2], content_type=PDF)
    site.add("/joins", SHELL.format("joins"))
    site.add("/indexes", b"", 204)
    site.add("/locks", html_page(lecture("locks"), ["/"], "locks")[:120])
    site.page("/logs", "", title="logs")
    ran = netres.crawl("combined", refresh="all", RETRY_TIMES=1)
    assert "6  a reply that is worse than the stored copy; `netres accept`" in ran.text
    assert netres.sql(ROWS) == rows
    reasons = {"/a.pdf": "no pdf", "/b.pdf": "broken", "/joins": "shell", "/locks": "cut short"}
    for path, reason in (reasons | {"/indexes": "empty", "/logs": "empty"}).items():
        assert reason in netres.why(site.url(path))["detail"]

    assert "held back" in netres.run("accept", site.url("/views"), ok=False).refusal()
    netres.run("accept", site.url("/logs"), site.url("/a.pdf"))
    netres.crawl("combined")
    assert b"lecture" not in netres.content(site.url("/logs"))
    assert b"lecture" in netres.content(site.url("/indexes"))
    assert site.url("/a.pdf") not in living(netres)  # a page in a document's place is no item
    netres.verify()


def test_rewritten_pages_are_taken_and_keep_their_earlier_files(netres, site):
    course(site)
    netres.crawl("combined", seeds=site.url("/"))
    first = {topic: netres.item(site.url(f"/{topic}")) for topic in TOPICS}
    site.add("/logs", html_page(lecture("logs"), ["/"], "logs").replace("<p>", '<p id="x7">'))
    for edition in ("second", "third"):
        for topic in ("joins", "indexes", "locks"):
            site.page(f"/{topic}", f"The {edition} edition, on {topic}", title=topic)
        netres.crawl("combined", refresh="all")
        assert edition.encode() in netres.content(site.url("/joins"))
    after = netres.item(site.url("/logs"))
    assert (after["path"], after["revision"]) == (first["logs"]["path"], first["logs"]["revision"])

    earlier = netres.why(site.url("/joins"))["versions"]
    assert len(earlier) == 2 and earlier[1]["path"] == first["joins"]["path"]
    assert earlier[1]["path"] in netres.run("why", site.url("/joins")).out
    ((count, size),) = netres.sql("SELECT count(*), sum(size) FROM versions")
    assert netres.json("status")["versions"] == {"files": 6, "bytes": size} and count == 6
    netres.run("verify", "--repair")
    assert b"exercises" in (netres.files / first["joins"]["path"]).read_bytes()

    assert netres.json("prune", "--older-than", "1d")["files"] == 0
    assert netres.json("prune", "--keep", "1")["files"] == 3
    assert not (netres.files / first["joins"]["path"]).exists()
    assert (netres.files / earlier[0]["path"]).exists()
    netres.run("forget", site.url("/joins"), "--delete")
    assert "2 earlier version(s)" in netres.run("status").out
    netres.verify()


def test_a_deleted_page_that_gives_the_hosts_not_found_page_is_gone(local, site):
    course(site)
    local.crawl("webpage", seeds=site.url("/"))
    site.fallback = lambda request: Reply(html_page("Page not found"))
    site.remove("/joins")
    local.crawl("webpage", refresh="all")
    assert local.item(site.url("/joins"))["gone_at"]
    assert b"exercises" in local.content(site.url("/joins"))


def test_an_import_takes_no_newer_capture_that_is_worse(netres, tmp_path):
    def warc(year, text):
        path = tmp_path / f"{year}.warc"
        pages = {f"http://db.test/{one}": sources.reply(html_page(text(one))) for one in TOPICS}
        path.write_bytes(b"".join(sources.record(*page, year=year) for page in pages.items()))
        return path

    netres.run("import", warc(2010, lecture))
    rows, parked = netres.sql(ROWS), warc(2015, lambda _: "Ce site est en maintenance")
    assert "worse" in netres.run("import", parked, ok=False).refusal()
    assert netres.sql(ROWS) == rows
    netres.run("import", warc(2012, lambda topic: f"More on {topic}"))
    assert b"More on logs" in netres.content("http://db.test/logs")
    assert netres.sql("SELECT count(*) FROM versions") == [(len(TOPICS),)]
    netres.verify()


def test_a_page_whose_article_is_in_its_json_is_refreshed_when_that_changes(local, site):
    def publish(topic, token):
        data = json.dumps({"token": token, "title": "Lecture", "content": lecture(topic) * 4})
        site.add("/", f"{html_page('A blurb', title='Lecture')}<script>{data}</script>")

    publish("joins", 1)
    local.crawl("webpage", seeds=site.url("/"))
    rows = local.sql(ROWS)
    publish("joins", 2)
    local.crawl("webpage", refresh="all")
    assert local.sql(ROWS) == rows
    publish("locks", 3)
    local.crawl("webpage", refresh="all")
    assert b"locks" in local.content(site.url("/"))
    assert len(local.why(site.url("/"))["versions"]) == 1


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="/timetable-{}.png">',
        '<iframe src="/plan/{}"></iframe>',
        '<a href="/{}.pdf">课表</a>',
    ],
)
def test_a_page_is_refreshed_when_only_its_picture_or_attachment_is_another(local, site, markup):
    def publish(term, visit):
        noise = (
            f'<a href="/rules.pdf?t={visit}">规定</a>'
            f'<img src="/captcha.jsp?r={visit}"><img src="http://ads.test/{visit}.gif">'
            f'<a href="/"><img src="/{visit}.jpg"></a><footer><img src="/{visit}.png"></footer>'
        )
        site.add(
            "/notice", f"<title>课表</title><p>本学期课表如下。</p>{markup.format(term)}{noise}"
        )

    publish("spring", 1)
    local.crawl("webpage", seeds=site.url("/notice"), depth=0, offsite="none")
    rows = local.sql(ROWS)
    publish("spring", 2)
    local.crawl("webpage", refresh="all")
    assert local.sql(ROWS) == rows
    publish("autumn", 3)
    local.crawl("webpage", refresh="all")
    assert b"autumn" in local.content(site.url("/notice"))
    assert len(local.why(site.url("/notice"))["versions"]) == 1


def test_the_wayback_machines_newer_capture_does_not_replace_a_better_one(local, site):
    archive, home = Wayback(site), "http://db.test/"
    urls = [home + topic for topic in TOPICS]
    archive.add(home, 2005, html_page("Home", urls))
    for url, topic in zip(urls, TOPICS, strict=True):
        archive.add(url, 2005, html_page(lecture(topic)))
    local.crawl("site", seeds=home, archive="wayback", NETRES_WAYBACK_URL=site.origin)
    rows = local.sql(ROWS)
    for number, url in enumerate(urls):
        archive.add(url, 2015, html_page(f"Сайт временно недоступен, код {number}x"))
    local.crawl("site", NETRES_WAYBACK_URL=site.origin, ok=False)
    assert local.sql(ROWS) == rows and "same reply" in local.why(urls[0])["detail"]


def test_after_a_move_the_new_url_is_the_one_living_row(netres, site, new_site):
    paths = course(site)
    netres.crawl("combined", seeds=site.url("/"))

    site.redirect("/joins", "/week1", 301)
    site.page("/week1", "Joins, rewritten at their new address")
    site.redirect("/a.pdf", "/missing", 302)
    site.redirect("/locks", "/sorry", 302)
    site.page("/sorry", "Page not found")
    site.redirect("/logs", "/missing", 301)
    netres.crawl("combined", refresh="all")
    left = {"/", "/week1", "/indexes", "/views", "/cursors"}
    assert living(netres) == set(map(site.url, left))
    assert [netres.outcome(site.url(p)) for p in ("/a.pdf", "/locks", "/logs")] == ["gone"] * 3

    secure = new_site(tls=True)
    course(secure)
    for path in [*paths, "/week1"]:
        site.redirect(path, secure.url(path), 301)
    netres.crawl("combined", NETRES_ALLOW_PRIVATE=1, **secure.env)  # only the seed is due
    assert living(netres) == set(map(secure.url, paths))
    netres.verify()


def test_a_site_that_sends_every_url_to_one_page_elsewhere_is_not_gone(local, site, new_site):
    paths, parking = course(site), new_site()
    local.crawl("combined", seeds=site.url("/"), NETRES_ALLOW_PRIVATE=1)
    for path in paths:
        site.redirect(path, parking.page("/", "Dominio en venta"), 301)
    assert "worse" in local.crawl("combined", NETRES_ALLOW_PRIVATE=1, ok=False).refusal()
    assert living(local) >= set(map(site.url, paths))

    course(site)
    local.crawl("combined", NETRES_ALLOW_PRIVATE=1)
    assert local.sql("SELECT kind FROM seeds") == [("given",)]


@pytest.mark.parametrize("spider", ["site", "pdf"])
def test_a_temporary_redirect_changes_neither_rows_nor_scope(netres, site, spider):
    folder = "/courses/db/"
    site.page("/maintenance.html", "Back soon", ["/other.html", "/other.pdf"])
    site.page("/other.html", "Another department")
    options = {"seeds": site.url(folder), "scope": "prefix", "offsite": "none"}
    course(site, folder)
    netres.crawl(spider, **options)
    rows = netres.sql(ROWS)
    site.redirect(folder, "/maintenance.html", 302)
    for _ in range(2):
        netres.crawl(spider, ok=False)
    course(site, folder)
    site.redirect(f"{folder}joins", f"{folder}joins/", 302)
    site.page(f"{folder}joins/", lecture("joins"), [folder], title="joins")
    netres.crawl(spider, refresh="all")
    assert netres.sql(ROWS) == rows or spider == "pdf"
    assert netres.stored("pdf") == {site.url(f"{folder}a.pdf")}
    assert not {"/other.html", "/other.pdf"} & site.fetched().keys()


def replies(old, new):
    pages = [(parse(f"http://a.test/p{n}"), old(n), new(n)) for n in range(1, 6)]
    return [likeness_of(url, Copy("webpage", a), Copy("webpage", b)) for url, a, b in pages]


@pytest.mark.parametrize(
    ("old", "new", "is_notice"),
    [
        (lambda n: f"Page {n}", lambda n: "Back in 5 minutes", True),
        (lambda n: TOPICS[n], lambda n: f"Error at 10:0{n}:07, ray {n}f3a9", True),
        (lambda n: TOPICS[n], lambda n: f"/p{n} ist nicht erreichbar", True),
        (lambda n: TOPICS[n], lambda n: f"第{n}讲的新内容", False),
        (lambda n: f"Notes at /p{n}", lambda n: f"New notes at /p{n}", False),
        (lambda n: f"It is {20 + n} degrees", lambda n: "It is 30 degrees", False),
        (lambda n: "Coming soon", lambda n: "Cancelled", False),
    ],
)
def test_what_counts_as_many_urls_that_now_say_the_same(old, new, is_notice):
    found = replies(old, new)
    assert (len({one.wording for one in found}) == 1 and are_many(found)) is is_notice
    assert not are_many(found[:2])


def test_an_edited_home_page_owns_the_text_that_deleted_pages_now_show():
    home = "Welcome to the department of databases, where we teach and study"
    first, *others = replies(lambda n: home if n == 1 else TOPICS[n], lambda n: f"{home} daily")
    assert owns_its_text(first, others) and not owns_its_text(others[0], [first, *others[1:]])


def test_duplicates_that_each_gain_their_own_text_cost_a_few_writes_each(builder):
    catalog, count = builder.catalog, 300
    same = [
        Record(parse(f"http://a.test/{n}"), "webpage", "", "", 1, "same", f"{n}", b"same")
        for n in range(count)
    ]
    with catalog.transaction(), fileinfo.writing(catalog, 1.0) as writer:
        writer.insert([(record, Linked(None, "")) for record in same])
        for record in same:
            own = record._replace(sha256=record.path, content_key=record.url.key)
            writer.update(writer.find([record.url.key])[record.url.key], own)
    assert catalog.value("SELECT count(duplicate_of) FROM fileinfo") == 0
    assert catalog.value("SELECT revision FROM collection") < 4 * count


@pytest.mark.parametrize("redundant", ["skip", "keep"])
def test_pages_that_differ_only_in_a_picture_stay_items_when_their_menu_changes(
    netres, site, redundant
):
    for menu in ("Labs", "Labs and exams"):
        for n in range(2):
            site.add(f"/photo/{n}.html", f"<nav>{menu}</nav><h1>Photo</h1><img src=/{n}.png>")
        seed = site.page("/", "Home", ["/photo/0.html", "/photo/1.html"])
        netres.crawl("webpage", seeds=seed, refresh="all", redundant=redundant)
        assert menu.encode() + b"<" in netres.content(site.url("/photo/1.html"))
        assert netres.sql("SELECT url FROM fileinfo WHERE duplicate_of IS NOT NULL") == []
