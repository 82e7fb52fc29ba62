"""A document that gave the crawl no text is not lost for that."""

import io
import json
import zipfile

import pytest

from netres.demo.documents import make_docx, make_pdf, make_png
from netres.extract.processes import Processes, Unreadable
from netres.extract.work.pool import Pool
from tests.support.collections import Builder
from tests.support.pdfs import PICTURE, pdf, text

# Enough words to take any machine over a millisecond.
TEXT = "Shortest paths in a graph.\n" * 3000


def test_retry_reads_it_again_whether_it_was_stored_or_missed_the_keywords(netres, site):
    crawls = {"plain": {}, "picky": {"keywords": "graph"}}
    urls = {name: site.url(f"/{name}.docx") for name in crawls}
    limits = {"NETRES_EXTRACT_SECONDS": 0.001, "NETRES_KEEP_SCANS": 0}
    for name, rules in crawls.items():
        site.add(f"/{name}.docx", make_docx(name, TEXT), etag=True)
        rules |= {"seeds": urls[name], "crawl": name}
        assert "netres retry" in netres.crawl("doc", **limits, **rules).text
    unread = netres.item(urls["plain"])
    assert (unread["flag"], netres.outcome(urls["picky"])) == ("timeout", "keyword_miss")

    netres.run("retry")
    for rules in crawls.values():
        assert "netres retry" not in netres.crawl("doc", **rules).text
    assert netres.sql("SELECT id, title, flag FROM fileinfo ORDER BY id") == [
        (unread["id"], "plain", None),
        (netres.item(urls["picky"])["id"], "picky", None),
    ]
    assert netres.item(urls["plain"])["revision"] > unread["revision"]  # so cursors hear of it
    records = map(json.loads, netres.run("export").out.splitlines())
    assert [TEXT.strip() in record["text"] for record in records] == [True, True]
    netres.verify()


def test_a_scan_that_missed_the_keywords_is_counted_and_can_be_kept(local, site):
    file = io.BytesIO(make_docx("", ""))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("word/media/image1.png", make_png())
    site.add("/scan.docx", file.getvalue(), etag=True)
    site.add("/other.docx", make_docx("Poems", "Odes"))
    site.page("/", links=["/scan.docx", "/other.docx"])
    rules = {"seeds": site.url(), "keywords": "graph"}
    assert (
        "1 scan(s)" in local.crawl("doc", NETRES_KEEP_SCANS=0, **rules).text and not local.stored()
    )
    assert local.run("retry", "--scans").out.startswith("1 queued")
    local.crawl("doc", **rules)
    assert local.sql("SELECT url, flag FROM fileinfo") == [(site.url("/scan.docx"), "scanned")]


def test_what_could_not_be_read_has_not_missed_the_keywords(netres, site):
    files = {
        "scan": pdf(PICTURE + text(300, 810, "1")),
        "garbled": pdf(text(72, 100, "graph " + "ÍÆâÆÆÍÆ " * 9)),
        "partly": pdf(
            *[text(72, 100, "Odes and poems")] * 2, text(72, 100, "graph " + "ÍÆâÆÆ" * 9)
        ),
        "excluded": pdf(text(72, 100, "A draft"), PICTURE, PICTURE),
        "covered": pdf(text(72, 100, "A graph"), PICTURE, PICTURE),
        "broken": b"%PDF-1.4\nnothing\n%%EOF",
    }
    for name, data in files.items():
        site.add(f"/{name}.pdf", data)
    site.page("/", links=[f"/{name}.pdf" for name in files])
    netres.crawl("pdf", seeds=site.url(), keywords="graph", exclude="draft")
    rows = netres.sql("SELECT original_name, flag, keywords IS NULL FROM fileinfo")
    assert sorted(rows) == [
        ("broken.pdf", "broken", True),
        ("covered.pdf", "scanned", False),
        ("garbled.pdf", "garbled", True),
        ("scan.pdf", "scanned", True),
    ]
    records = map(json.loads, netres.run("export").out.splitlines())
    assert {r["original_name"]: (r["text"], r["problems"]) for r in records} == {
        "broken.pdf": ("", None),
        "covered.pdf": ("A graph", {"scanned_pages": 2}),
        "garbled.pdf": ("", {"garbled_pages": 1}),
        "scan.pdf": ("", {"scanned_pages": 1}),
    }
    sql = "SELECT CAST(problems AS TEXT) FROM fileinfo WHERE original_name = 'covered.pdf'"
    assert json.loads(netres.sql(sql)[0][0]) == {"scanned_pages": 2}
    assert netres.json("extract")["scans_unread"] == 3


def test_a_failure_of_ocr_leaves_the_record_whole_and_the_scan_due(tmp_path, monkeypatch):
    def call(self, function, job):
        if job.ocr_pages:
            raise Unreadable("timeout")
        return function(job)

    monkeypatch.setattr(Processes, "call", call)
    body = pdf(text(72, 100, "Graphs", 20) + text(72, 200, "A path is a walk."), PICTURE)
    with Builder(tmp_path) as builder, Pool(builder.store, builder.config, ocr=True) as pool:
        builder.add("http://site.example/notes.pdf", pagetype="pdf", body=body)
        (future,) = pool.submit(builder.catalog, [1])
        found = future.result()[0].derived.extract
    assert (found.problem, found.fields["problems"]) == ("timeout", {"scanned_pages": 1})
    assert "# Graphs" in found.markdown


def test_ocr_gives_a_scan_its_text_for_search_and_for_a_cursor(local):
    pytest.importorskip("rapidocr", reason="the extra netres[ocr] is not installed")
    import pypdfium2

    def news():
        lines = local.run("export", "--cursor", "cursor").out.splitlines()
        return [(r["text"], r["flag"], r["ocr_pages"]) for r in map(json.loads, lines)]

    page = pypdfium2.PdfDocument(make_pdf("Graphs", "Shortest paths"))[0]
    file = io.BytesIO()
    page.render(3, crop=(40, 740, 300, 20)).to_pil().save(file, "PDF")
    with Builder(local.config.home) as builder:
        builder.add("http://site.example/scan.pdf", pagetype="pdf", body=file.getvalue())
    assert news() == [("", "scanned", None)]
    assert local.json("extract", "--ocr")["scans_read"] == 1
    assert news() == [("Graphs\nShortest paths", None, 1)]
    with Builder(local.config.home) as builder, builder.catalog.transaction():
        builder.catalog.rows("UPDATE extracts SET version = 0")
    assert local.json("extract")["extracted"] == 1 and news() == []  # OCR's text has stayed
    assert [found["headline"] for found in local.json("search", "shortest")] == ["Graphs"]
