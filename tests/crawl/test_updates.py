"""Running a finished crawl again."""

from netres.demo.documents import make_pdf
from tests.support.web import Reply

DAY = 86_400


def qapage(title, solved):
    answer = ', "acceptedAnswer": {"@type": "Answer", "text": "Like so."}' if solved else ""
    question = f'{{"@type": "Question", "name": "{title}", "text": "How?"{answer}}}'
    data = f'{{"@context": "https://schema.org", "@type": "QAPage", "mainEntity": {question}}}'
    return f'<title>{title}</title><script type="application/ld+json">{data}</script>{title}'


def again(netres, site, spider, **options):
    site.log.clear()
    return netres.crawl(spider, **options)


def test_a_second_run_reads_the_seed_and_what_is_due_and_all_of_it_when_asked(netres, site):
    site.page("/", "home", ["/a", "/b"], etag=True)
    site.page("/a", "alpha", etag=True)
    site.page("/b", "beta", etag=True)
    assert "not due" not in netres.crawl("webpage", seeds=site.url("/")).text
    rows = netres.sql("SELECT id, path, revision FROM fileinfo ORDER BY id")

    said = again(netres, site, "webpage").text
    assert "2 stored page(s) were not due, and so not asked: -a refresh=all" in said
    assert site.fetched() == {"/": 1}
    netres.sql("UPDATE visited SET due_at = 1 WHERE url = ?", site.url("/a"))
    again(netres, site, "webpage", refresh="none")
    assert not site.log
    assert "1 stored page(s) were not due" in again(netres, site, "webpage").text
    assert site.fetched() == {"/": 1, "/a": 1}

    assert "not due" not in again(netres, site, "webpage", refresh="all").text
    assert site.fetched() == {"/": 1, "/a": 1, "/b": 1}
    assert {(entry.status, entry.body_bytes) for entry in site.log} == {(304, 0)}
    assert netres.sql("SELECT id, path, revision FROM fileinfo ORDER BY id") == rows
    assert netres.outcome(site.url("/b")) == "stored"


def test_changed_gone_and_failing_pages(netres, site):
    paths = ["/changed", "/same", "/gone", "/failing", "/back"]
    site.page("/", "home", paths)
    for path in paths:
        site.page(path, f"the first words of {path[1:]}")
    netres.crawl("webpage", seeds=site.url("/"))
    before = {path: netres.item(site.url(path)) for path in paths}

    site.page("/changed", "other words")
    site.add("/gone", "no more", status=410)
    site.remove("/back")
    site.add("/failing", "oops", status=500)
    netres.crawl("webpage", refresh="all", RETRY_TIMES=0)
    after = {path: netres.item(site.url(path)) for path in paths}
    assert [row["id"] for row in after.values()] == [row["id"] for row in before.values()]
    assert b"other words" in netres.content(site.url("/changed"))
    assert netres.sql("SELECT path FROM versions") == [(before["/changed"]["path"],)]
    assert after["/same"]["path"] == before["/same"]["path"]
    assert after["/same"]["revision"] == before["/same"]["revision"]
    assert after["/gone"]["gone_at"] and after["/gone"]["path"] == before["/gone"]["path"]
    assert netres.outcome(site.url("/gone")) == "gone"
    assert after["/failing"] == before["/failing"]
    assert netres.outcome(site.url("/failing")) == "stored"
    waits = dict(netres.sql("SELECT url, due_at - checked_at FROM visited"))
    assert round(waits[site.url("/changed")]) == DAY / 2
    assert round(waits[site.url("/same")]) == DAY * 2

    site.page("/back", "the first words of back")
    site.add("/gone", "oops", status=500)
    netres.crawl("webpage", refresh="all", RETRY_TIMES=0)
    assert netres.outcome(site.url("/gone")) == "gone"
    assert netres.item(site.url("/back"))["gone_at"] is None
    netres.verify()


def test_new_lectures_new_questions_and_newly_solved_ones_are_found(netres, site):
    site.page("/", "home", ["/course", "/list"], etag=True)
    site.page("/course", "lectures", ["/one.pdf"], etag=True)
    site.add("/one.pdf", make_pdf("One", "first lecture"), content_type="application/pdf")
    site.page("/list", "questions", ["/q/1"], etag=True)
    site.add("/q/1", qapage("Why is it slow", solved=False), etag=True)
    for spider in ("pdf", "quiz"):
        netres.crawl(spider, seeds=site.url("/"))
    assert netres.stored() == {site.url("/one.pdf")}

    site.page("/course", "lectures", ["/one.pdf", "/two.pdf"], etag=True)
    site.add("/two.pdf", make_pdf("Two", "second lecture"), content_type="application/pdf")
    site.page("/list", "questions", ["/q/1", "/q/2"], etag=True)
    site.add("/q/1", qapage("Why is it slow", solved=True), etag=True)
    site.add("/q/2", qapage("Where is the log", solved=True), etag=True)
    for spider in ("quiz", "pdf"):
        again(netres, site, spider, seeds=site.url("/"))
    assert "/one.pdf" not in site.fetched()
    assert netres.stored() == {site.url(path) for path in ("/one.pdf", "/two.pdf", "/q/1", "/q/2")}


def test_a_question_is_gone_while_no_answer_is_accepted(netres, site):
    for solved in (True, False, True):
        site.add("/q", qapage("Why is it slow", solved))
        netres.crawl("quiz", seeds=site.url("/q"), refresh="all", ok=None)
        assert netres.sql("SELECT id, gone_at IS NULL FROM fileinfo") == [(1, solved)]


def test_a_corrected_author_is_taken(local, site):
    for name in ("张三", "李四"):
        site.add("/", f'<meta charset=utf-8><meta name=author content="{name}"><p>The same words.')
        local.crawl("webpage", seeds=site.url("/"))
        assert name.encode() in local.content(site.url("/"))


def test_a_sitemaps_lastmod_makes_a_page_due(netres, site):
    def sitemap(**dates):
        urls = "".join(
            f"<url><loc>{site.url('/' + name)}</loc><lastmod>{date}</lastmod></url>"
            for name, date in dates.items()
        )
        site.add("/map.xml", f"<urlset>{urls}</urlset>", content_type="application/xml")

    site.add("/robots.txt", f"Sitemap: {site.url('/map.xml')}", content_type="text/plain")
    site.page("/", "home", ["/a"])
    site.page("/a", "alpha")
    site.page("/b", "beta")
    sitemap(a="2020-01-01", b="2020-01-01")
    netres.crawl("webpage", seeds=site.url("/"))
    assert site.fetched() == {"/": 1, "/map.xml": 1, "/a": 1, "/b": 1}
    sitemap(a="2020-01-01", b="2020-02-01")
    again(netres, site, "webpage")
    assert site.fetched() == {"/": 1, "/map.xml": 1, "/b": 1}


def test_other_rules_read_everything_in_full_unless_the_crawl_is_unfinished(netres, site):
    site.page("/", "home", ["/cats", "/dogs", "/birds"], etag=True)
    for name in ("cats", "dogs", "birds"):
        site.page(f"/{name}", f"all about {name[:-1]} care", etag=True)
    netres.crawl("webpage", seeds=site.url("/"), keywords="cat")
    assert netres.stored() == {site.url("/cats")}
    again(netres, site, "webpage", keywords="dog,bird", limit=1)
    assert all("If-None-Match" not in entry.headers for entry in site.log)
    assert len(netres.stored()) == 2

    refusal = netres.crawl("webpage", keywords="fish", ok=False).refusal()
    assert "keywords=dog,bird" in refusal and "netres reset webpage" in refusal
    netres.crawl("webpage")
    assert netres.stored() == {site.url(f"/{name}") for name in ("cats", "dogs", "birds")}


def test_duplicates_point_to_the_first_and_follow_it_when_it_changes(netres, site):
    site.page("/", "home", ["/first"])
    site.add("/first", '<p>Same words</p><a href="/bytes"></a><a href="/text"></a>')
    site.add("/bytes", '<p>Same words</p><a href="/bytes"></a><a href="/text"></a>')
    site.add("/text", '<div> Same <b>words</b></div><a href="/x.pdf"></a><a href="/y.pdf"></a>')
    for name in "xy":  # no text, and different bytes
        site.add(f"/{name}.pdf", make_pdf(name, ""), content_type="application/pdf")
    netres.crawl("combined", seeds=site.url("/"))

    def pointers():
        rows = netres.sql("SELECT id, url, duplicate_of FROM fileinfo")
        paths = {id_: url.removeprefix(site.origin) for id_, url, _ in rows}
        return {paths[id_]: paths[first] for id_, _, first in rows if first}

    assert len(netres.stored()) == 6
    assert pointers() == {"/bytes": "/first", "/text": "/first"}
    site.add("/first", "<p>New words</p>")
    netres.crawl("combined", refresh="all")
    assert pointers() in ({"/text": "/bytes"}, {"/bytes": "/text"})


def test_two_crawls_share_one_row_and_a_plain_page_never_overwrites_a_question(netres, site):
    site.route("/q", lambda _: Reply(qapage("Why", solved=True) + f"<!-- {len(site.log)} -->"))
    netres.crawl("webpage", seeds=site.url("/q?a=1&b=2"))
    (first,) = netres.sql("SELECT id, pagetype FROM fileinfo")
    netres.crawl("quiz", seeds=site.url("/q?b=2&a=1&utm_source=x"))
    netres.crawl("webpage")
    assert first[1] == "webpage"
    assert netres.sql("SELECT id, pagetype FROM fileinfo") == [(first[0], "quiz")]
    assert {k: n for k, n in netres.json("status")["counts"].items() if n} == {"quiz": 1}
    netres.verify()
