"""`pdf`, `doc` and `ppt` with no arguments, against stand-ins under the universities' own names."""

import json
import re
from urllib.parse import urlsplit

import pytest

from netres.demo.documents import make_docx, make_pdf, make_pptx
from tests.support.web import Reply, StandIn, html_page

PROJECT = {"SCRAPY_SETTINGS_MODULE": "netres.settings"}
MIT = "https://ocw.mit.edu/courses/6-006-algorithms"
MOVED = "https://ocw.mit.edu/courses/18-06-algebra"
LEARN = "https://learn.mit.edu/courses/o/18-06-algebra"
ARCHIVE = "https://web.stanford.edu/class/archive/cs/cs107/cs107.1262"
REGAN = "https://cse.buffalo.edu/~regan/cse396"
STEVKO = "https://cse.buffalo.edu/~stevko/courses/cse486/spring20"
SLIDES = "https://docs.google.com/presentation/d/1AbC_d-E"
MAKERS = {"pdf": make_pdf, "doc": make_docx, "ppt": make_pptx}
FILES = {
    "pdf": {
        f"{MIT}/9f1c_lec1.pdf",
        f"{LEARN}/77ab_lec2.pdf",
        f"{ARCHIVE}/lectures/1/slides.pdf",
        "https://see.stanford.edu/materials/icsppcs107/01-Intro.pdf",
        "https://raw.githubusercontent.com/cs229/notes/main/week%201.pdf",
        "https://www.dropbox.com/s/k3y/lecture2.pdf?dl=1",
        f"{SLIDES}/export/pdf",
        "https://cs61a.org/assets/slides/01.pdf",
        "https://cs61c.org/lib/reader.pdf",
        "https://www.cse.buffalo.edu/~regan/cse396/notes/week:1.pdf",
    },
    "doc": {f"{REGAN}/syllabus.doc", "https://cs61a.org/hw/hw01.docx"},
    "ppt": {f"{STEVKO}/lectures/01-intro.pptx", f"{SLIDES}/export/pptx"},
}
BARRED = [
    "https://cs61a.org/hw/solutions/hw01.pdf",
    "https://raw.githubusercontent.com/secret/notes/main/exam.pdf",
    "https://drive.usercontent.google.com/download?id=1xY&export=download&confirm=t",
]


def page(*links):
    return Reply(html_page("A course", links))


def moved(location):
    return Reply(status=302, headers={"Location": location})


def sitemap(root, entry, *urls):
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    return Reply(f"<{root}>{entries}</{root}>", content_type="text/xml")


PAGES = {
    "https://ocw.mit.edu/sitemap.xml": sitemap(
        "sitemapindex", "sitemap", f"{MIT}/sitemap.xml", f"{MOVED}/sitemap.xml"
    ),
    f"{MOVED}/sitemap.xml": moved(f"{LEARN}/sitemap.xml"),
    f"{LEARN}/sitemap.xml": sitemap("urlset", "url", f"{MOVED}/notes/", f"{LEARN}/exams/"),
    f"{MOVED}/notes/": moved(f"{LEARN}/notes/"),
    f"{LEARN}/notes/": page("../resources/lec2/", "https://learn.mit.edu/search"),
    f"{LEARN}/exams/": page(),
    f"{LEARN}/resources/lec2/": page("../../77ab_lec2.pdf"),
    f"{MIT}/sitemap.xml": sitemap("urlset", "url", f"{MIT}/pages/lecture-notes/"),
    f"{MIT}/pages/lecture-notes/": page((f"{MIT}/resources/lec1/", "Lecture 1 (PDF)")),
    f"{MIT}/resources/lec1/": Reply('<a class="download-file" href="../../9f1c_lec1.pdf">Get</a>'),
    "https://cs229.stanford.edu/": page(
        "https://github.com/cs229/notes/blob/main/week%201.pdf",
        "https://github.com/cs229/notes/blob/main/train.py",
        "https://github.com/secret/notes/blob/main/exam.pdf",
        "https://www.dropbox.com/s/k3y/lecture2.pdf?dl=0",
        "https://drive.google.com/file/d/1xY/view?usp=sharing",
        "https://www.stanford.edu/",
    ),
    "https://drive.usercontent.google.com/robots.txt": Reply("User-agent: *\nDisallow: /"),
    "https://raw.githubusercontent.com/robots.txt": Reply("User-agent: *\nDisallow: /secret/"),
    "https://see.stanford.edu/Course/CS107": page("/materials/icsppcs107/01-Intro.pdf", "/Faq"),
    "https://web.stanford.edu/class/cs107/": moved(f"{ARCHIVE}/"),
    f"{ARCHIVE}/": page("calendar", "/class/cs999/"),
    f"{ARCHIVE}/calendar": page("lectures/1/slides.pdf"),
    "https://cs61a.org/robots.txt": Reply("User-agent: *\nDisallow: /hw/solutions/"),
    "https://cs61a.org/": page(
        "assets/slides/01.pdf",
        "hw/hw01.docx",
        "hw/solutions/hw01.pdf",
        "https://inst.eecs.berkeley.edu/~cs61a/exam.pdf",
    ),
    "https://inst.eecs.berkeley.edu/~cs61a/exam.pdf": moved("https://auth.berkeley.edu/cas/login"),
    "https://auth.berkeley.edu/cas/login": page("/cas/help"),
    "https://cs61c.org/": page("lib/", f"{SLIDES}/edit?usp=sharing#slide=id.p"),
    "https://cs61c.org/lib/": page("?C=N;O=D", "?C=M;O=A", "reader.pdf", "/"),
    REGAN: moved(f"{REGAN}/"),
    f"{REGAN}/": page("syllabus.doc", "//www.cse.buffalo.edu/~regan/cse396/notes/", "/~regan/"),
    "https://www.cse.buffalo.edu/~regan/cse396/notes/": page("./week:1.pdf"),
    f"{STEVKO}/index.html": Reply('<frameset><frame src="schedule.html"></frameset>'),
    f"{STEVKO}/schedule.html": page("lectures/01-intro.pptx"),
}


def universities(host, target):
    url = f"https://{host}{target}"
    for kind, urls in FILES.items():
        if url in urls:
            return Reply(MAKERS[kind]("Handout", url), content_type="application/octet-stream")
    return PAGES.get(url)


@pytest.mark.parametrize("spider", FILES)
def test_a_course_spider_needs_no_argument(local, spider):
    with StandIn(universities) as proxy:
        ran = local.run("crawl", spider, module="scrapy", **proxy.env, **PROJECT)
    assert local.stored() == local.stored(spider) == FILES[spider]
    local.verify()
    fetched = proxy.fetched()
    assert set(fetched.values()) == {1}
    seeds = re.compile(r"https://(web.stanford.edu/class/cs[12]\w+/|see.stanford.edu/Course/\w+)")
    strays = {url for url in fetched if not seeds.fullmatch(url)} - {*PAGES, *FILES[spider]}
    assert strays == set()
    failed = ran.out.partition("Built-in sites that failed")[2]
    assert (f"ocw.mit.edu: its pages led to no {spider} item" in failed) == (spider != "pdf")
    if spider == "pdf":  # cs229.stanford.edu has its files on other hosts, and is no failure
        assert not failed and f"{LEARN}/exams/" in fetched
        assert [local.outcome(url) for url in BARRED] == ["robots"] * 3
    assert "1 Google Drive file(s) not fetched: Drive's robots.txt bars" in ran.out


def test_course_material_goes_first(local, site):
    plain = [(f"/staff/{n}", "Someone") for n in range(8)]
    material = [("/a", "课件"), ("/b", "Lecture 3"), ("/handouts/c", "here"), ("/d", "资料下载")]
    site.fallback = lambda request: page()
    seed = site.page("/", links=[*plain, *material])
    local.crawl("pdf", seeds=seed, CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert list(site.fetched())[1:5] == [href for href, _ in material]


def test_every_document_that_the_saved_course_pages_link_is_collected(local, shared_data):
    rows = map(json.loads, (shared_data / "sites/index.jsonl").read_text().splitlines())
    saved = {row["url"]: row for row in rows if row["kind"] == "course"}

    def answer(host, target):
        url = f"https://{host}{target}"
        if url in saved:
            return Reply((shared_data / "sites" / saved[url]["path"]).read_bytes())
        if kind := re.search(r"\.(pdf|ppt)x?$", urlsplit(url).path):
            return None if host == "github.com" else Reply(MAKERS[kind[1]]("Handout", url))
        return None

    with StandIn(answer) as proxy:
        local.crawl("site", seeds=list(saved), types="pdf,ppt", depth=1, **proxy.env)
    for kind in ("pdf", "ppt"):
        assert len(local.stored(kind)) == sum(row["expected"][kind] for row in saved.values())
    assert not [url for url in proxy.fetched() if "?C=" in url or "//github.com" in url]


def test_a_crawl_whose_only_built_in_site_yields_nothing_fails(local):
    with StandIn(universities) as proxy:
        ran = local.crawl("doc", sites="mit", ok=False, **proxy.env)
    assert "no built-in site yielded anything (ocw.mit.edu:" in ran.refusal()
