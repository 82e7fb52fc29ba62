"""Crawls of what plain links do not reach: scripts, menus, forms, feeds, sitemaps and zips."""

import gzip
import json

import pytest

from netres.demo.documents import make_docx, make_pdf, make_pptx
from tests.support.scenes import words
from tests.support.zips import locked, rar, zipped

HOME = """<meta charset=gbk><title>编译原理</title>
<noscript><iframe src="/count"/></noscript><p>课程主页 <a href=news/index.html>通知</a>
<table><tr onclick="location.href='week1.htm'"><td>第一周</table>
<a href="javascript:window.open('/files/week1.pdf')">讲义</a>
<a href=# onclick="show(7)">实验</a> <b onclick="window.open('gone.htm')">旧版</b>
<select onchange="location=this.value"><option value="">年份<option value="2023.htm">2023</select>
<form action=list><select name=k><option>课件<option>习题</select><input type=submit></form>
<form action=search><input name=q><input type=submit></form>
<form action=enrol method=post><input type=hidden name=c value=1><input type=submit></form>
<div data-pdf="/a.pdf"></div>
<script>
function show(id) { window.open('lab.jsp?id=' + id) }
document.write('<a href="list_2.htm">下一页</a>');
showVsbpdfIframe("/__local/7/A1/plan.pdf", "100%", "800");
</script>"""
CHOICES = ["/cn/list?k=%BF%CE%BC%FE", "/cn/list?k=%CF%B0%CC%E2"]


def add_pdf(site, path):
    return site.add(path, make_pdf(path, path), content_type="application/pdf")


def test_every_idiom_is_followed_and_wrong_guesses_cost_nothing(netres, site):
    seed = site.add("/", '<script>window.location.href = "/cn/index.htm"</script>')
    pages = {site.add("/cn/index.htm", HOME.encode("gbk"), content_type="text/html")}
    named = ["week1.htm", "2023.htm", "list_2.htm", "lab.jsp?id=7"]
    pages |= {site.page(path, path) for path in [*CHOICES, *(f"/cn/{name}" for name in named)]}
    documents = {add_pdf(site, p) for p in ("/files/week1.pdf", "/a.pdf", "/__local/7/A1/plan.pdf")}
    for number in range(12):
        documents.add(add_pdf(site, f"/cn/news/{number}.pdf"))
        pager = f'<script>createPageHTML(12, {number}, "index", "html")</script>'
        name = f"index_{number}" if number else "index"
        pages.add(site.add(f"/cn/news/{name}.html", f"<a href={number}.pdf>通知</a>{pager}"))
    site.add("/count", "", content_type="text/plain")
    dead = "".join(f"<b onclick=\"open('dead{number}.htm')\">x</b>" for number in range(80))
    site.add("/cn/week1.htm", f"第一周 {dead}")

    ran = netres.crawl("combined", seeds=seed)
    assert (netres.stored("webpage"), netres.stored("pdf")) == (pages, documents)
    assert netres.item(site.url("/cn/week1.htm"))["anchor"] == "第一周"
    assert netres.item(site.url("/cn/2023.htm"))["anchor"] == "2023"
    assert netres.outcome(site.url("/cn/gone.htm")) == "bad_guess"
    assert "http_error" not in ran.text
    assert {request.method for request in site.log} == {"GET"}
    assert not [path for path in site.fetched() if "search" in path or "enrol" in path]
    assert "/cn/news/index_12.html" not in site.fetched()


@pytest.mark.parametrize("kind", ["text/xml", "text/html"])
def test_a_list_that_goes_on_in_records_of_xml_gives_its_pages(local, site, kind):
    def records(n):
        more = f'<a href="/dataproxy.jsp?page={n + 1}"></a>'
        link = f'<li><a href="{site.page(f"/art/{n}.html", words(n))}">通知</a>'
        return (
            f"<datastore><nextgroup><![CDATA[{more}]]></nextgroup>"
            f"<recordset><record><![CDATA[{link}]]></record></recordset></datastore>"
        )

    seed = site.add("/", f'<p>通知公告<script type="text/xml">{records(1)}</script>')
    for n in (2, 3):
        site.add(f"/dataproxy.jsp?page={n}", f"\r\n{records(n)}", content_type=kind)
    past_the_end = "<datastore><![CDATA[<a href='?page=5'></a>]]></datastore>"
    site.add("/dataproxy.jsp?page=4", past_the_end, content_type=kind)
    local.crawl("webpage", seeds=seed)
    assert "/dataproxy.jsp?page=5" not in site.fetched()
    assert local.stored() == {seed, *(site.url(f"/art/{n}.html") for n in (1, 2, 3))}


def test_feeds_and_text_sitemaps_give_their_pages(netres, site):
    plain, quoted, later, entry, listed = (site.page(f"/p/{name}", name) for name in "abcde")
    slides = add_pdf(site, "/files/slides.pdf")
    rss = (
        '<?xml version="1.0"?><rss version="2.0"><channel><atom:link rel="next" href="?page=2"/>'
        f'<item><link>{plain}</link><enclosure url="{slides}"/></item>'
        f"<item><link><![CDATA[{quoted}]]></link></item></channel></rss>"
    )
    more = f"<rss><channel><item><link>{later}</link></item></channel></rss>"
    atom = f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="{entry}"/></entry></feed>'
    site.add("/blog/feed/?page=2", more, content_type="application/rss+xml")
    site.add(
        "/urls.txt.gz", gzip.compress(f"{listed}\r\n".encode()), content_type="application/gzip"
    )
    site.add("/robots.txt", f"Sitemap: {site.origin}/urls.txt.gz")
    seeds = [
        site.add("/blog/feed/", rss, content_type="application/rss+xml"),
        site.add("/atom", atom, content_type="text/html"),
        site.page("/", "No link at all"),
    ]
    netres.crawl("combined", seeds=seeds)
    assert netres.stored() == {seeds[2], plain, quoted, later, entry, listed, slides}


def test_documents_in_zips_are_rows_that_are_repaired_and_updated(netres, site):
    members = {
        "课件/第一章.pdf": make_pdf("One", "lexing"),
        "__MACOSX/课件/._第一章.pdf": make_pdf("Junk", "junk"),
        "../../notes.docx": make_docx("Notes", "notes"),
        "deck.pptx": make_pptx("Deck", "deck"),
        "readme.txt": b"read me",
    }

    def add_zip(path, body):
        return site.add(path, body, content_type="application/zip", etag=True)

    pack = add_zip("/all.zip", zipped(members, "gbk"))
    shut = add_zip("/shut.zip", locked(zipped({"a.pdf": members["deck.pptx"]}), 1))
    many = add_zip("/many.zip", zipped({f"{n}.pdf": b"%PDF-" for n in range(11)}))
    options = {"unpack": "zip", "NETRES_MAX_ZIP_MEMBERS": 10}
    other = site.add("/more.rar", rar({"b.pdf": make_pdf("Two", "parsing")}))
    seed = site.page("/", "Home", [pack, shut, many, other])
    chapter = f"{pack}!/%E8%AF%BE%E4%BB%B6/%E7%AC%AC%E4%B8%80%E7%AB%A0.pdf"
    notes, deck = f"{pack}!/notes.docx", f"{pack}!/deck.pptx"

    netres.crawl("combined", seeds=seed, **options)
    assert netres.stored() == {seed, chapter, notes, deck, f"{other}!/b.pdf"}
    assert netres.item(chapter)["original_name"] == "第一章.pdf"
    assert "password" in json.dumps(netres.why(shut)) and netres.outcome(many) == "too_large"

    (netres.files / netres.item(notes)["path"]).unlink()
    netres.run("verify", "--repair", ok=False)
    netres.crawl("combined", **options)
    assert netres.content(notes) == members["../../notes.docx"]

    revised = make_pdf("One", "lexing, revised")
    add_zip("/all.zip", zipped({"课件/第一章.pdf": revised, "notes.docx": netres.content(notes)}))
    netres.crawl("combined", refresh="all", **options)
    assert netres.content(chapter) == revised
    assert [bool(netres.item(url)["gone_at"]) for url in (notes, deck)] == [False, True]
    netres.verify()


OWN_SPEC = """
from dataclasses import replace

from spiders import webpage


class Mine(webpage.WebpageSpider):
    name = "mine"
    types = ("pdf",)

    def spec(self, config):
        spec = super().spec(config)
        return replace(spec, {change})
"""


@pytest.mark.parametrize(
    ("change", "options"),
    [("refuses=()", {"unpack": "zip"}), ("rules=replace(spec.rules, unpack='zip')", {})],
)
def test_a_spider_unpacks_if_its_own_spec_allows_it(local, site, change, options):
    body = zipped({"a.pdf": make_pdf("One", "lexing")})
    pack = site.add("/all.zip", body, content_type="application/zip")
    (local.folder / "mine.py").write_text(OWN_SPEC.format(change=change))
    local.crawl("mine.py", seeds=pack, **options)
    assert local.stored() == {f"{pack}!/a.pdf"}


def test_why_says_that_guesses_were_cut_beside_what_else_a_page_lacks(local, site):
    deep = "<script>" + "(" * 40 + "open('a.htm')</script>"
    pager = "<a href=\"javascript:__doPostBack('grid','Page$2')\">2</a>"
    seed = site.add("/", f"<p>Notices <a href=plain>Plain</a> {pager}{deep}")
    plain = site.page("/plain", "Plain")
    local.crawl("webpage", seeds=seed)
    why = local.run("why", seed).out
    assert "cut at a limit" in why and "a pager that posts a form" in why
    assert local.sql("SELECT detail FROM visited WHERE url = ?", plain) == [(None,)]
