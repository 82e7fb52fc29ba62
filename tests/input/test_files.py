"""Documents as servers really send them, and replies that would cost too much."""

import gzip
import io
import itertools
import zipfile

import pytest

from netres.demo.documents import make_docx, make_pdf, make_pptx
from tests.support.scenes import scene
from tests.support.web import Reply, html_page

PDF = make_pdf("Lecture", "Sorting and searching. " * 200)
SLIDES = make_pptx("第一章", "绪论")
RTF = b"{\\rtf1\\ansi A plain handout}"
PAGE = html_page("Compressed " * 100).encode()
BINARY = "application/octet-stream"
GZIP = {"Content-Encoding": "gzip"}
NAME = "第一章.ppt"
ESCAPED = "%E7%AC%AC%E4%B8%80%E7%AB%A0.ppt"
DISPOSITIONS = {
    "/name/gbk": f'attachment; filename="{NAME}"'.encode("gbk"),
    "/name/utf8": f"attachment; filename={NAME}".encode(),
    "/name/escaped": f'attachment; filename="{ESCAPED}"',
    "/name/starred": f"attachment; filename=x.ppt; filename*=UTF-8''{ESCAPED}",
    "/name/climbing": f'attachment; filename="../../../../{NAME}"'.encode(),
}
# Path: what is sent, its headers, and what must be stored.
PACKED = {
    "/trailing": (gzip.compress(PAGE) + b"\r\n<!-- cached -->", GZIP, PAGE),
    "/none": (PAGE, {"Content-Encoding": "none"}, PAGE),
    "/mislabelled": (PAGE, GZIP, PAGE),
    "/twice": (gzip.compress(gzip.compress(PAGE)), GZIP, PAGE),
    "/packed.doc": (gzip.compress(RTF), GZIP, RTF),
    "/unlabelled.doc": (gzip.compress(RTF), {}, RTF),
    "/handout.doc.gz": (gzip.compress(RTF), {}, RTF),
}
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in parts.items():
            with archive.open(name, "w") as part:
                for piece in pieces:
                    part.write(piece)
    return buffer.getvalue()


def zip_bomb():
    with zipfile.ZipFile(io.BytesIO(make_docx("Bomb", "Bomb"))) as archive:
        parts = {name: [archive.read(name)] for name in archive.namelist()}
    parts["word/document.xml"] += [b" " * (1 << 20)] * 300
    return zipped(parts)


def cut(site, path, head, times=1):
    tries = itertools.count()
    half = head + b"\r\n" + PDF[: len(PDF) // 2]
    site.route(path, lambda request: request.write(half) if next(tries) < times else Reply(PDF))


def stream(site, path, first, piece, pause=0):
    def answer(request):
        request.write(HEAD + b"\r\n" + first)
        while not site.closed.wait(pause):
            request.write(piece)

    site.route(path, answer)


def documents(site):
    site.add("/download.php?id=7", PDF, content_type=BINARY)
    site.add("/as-html", PDF)
    site.add("/F.PDF", PDF, content_type=None)
    site.redirect("/go", "/blob/17")
    site.add("/blob/17", PDF, content_type="text/plain")
    site.add("/slides.pdf", SLIDES, content_type="application/pdf")
    site.add("/login.pdf", html_page("Please log in"), content_type="application/pdf")
    site.page("/missing.ppt", "404: not found")
    site.add("/sheet.doc", zipped({"xl/workbook.xml": [b"<workbook/>"]}))
    site.add("/nothing.pdf", b"", content_type="application/pdf")
    site.add("/words.doc", b"File not found.", content_type="application/msword")
    for path, disposition in DISPOSITIONS.items():
        site.add(path, SLIDES, headers={"Content-Disposition": disposition}, content_type=BINARY)
    for path, (body, headers, _) in PACKED.items():
        site.add(path, body, headers=headers)
    cut(site, "/cut/declared.pdf", HEAD + b"Content-Length: %d\r\n" % len(PDF))
    cut(site, "/cut/undeclared.pdf", HEAD)
    cut(site, "/cut/understated.pdf", HEAD + b"Content-Length: %d\r\n" % (len(PDF) // 2))
    cut(site, "/cut/always.pdf", HEAD, times=99)
    site.add("/cut/partial.pdf", PDF[: len(PDF) // 2], status=206)
    site.add("/half.pdf", PDF[: len(PDF) // 2])
    site.add("/garbled.pdf", b"%PDF-1.4\n" + b"nonsense " * 500 + b"\n%%EOF\n")
    site.add("/blank.pdf", make_pdf("", ""))
    site.add("/bomb.docx", zip_bomb())


def limits(site):
    for path, first in (("/bomb", b"<html>"), ("/bomb.pdf", b"%PDF-1.4\n")):
        bomb = gzip.compress(first + b" " * (1 << 20)) + gzip.compress(b" " * (8 << 20)) * 1000
        site.add(path, bomb, headers=GZIP)
    stream(site, "/endless", b"<html>", b"<p>more" * 10_000)
    stream(site, "/endless.pdf", b"%PDF-1.4\n", b"more" * 10_000)
    site.route("/huge.pdf", lambda r: r.write(HEAD + b"Content-Length: 9999999999\r\n\r\n" + PDF))
    site.page("/links", links=[f"/n/{n}" for n in range(50_001)])


def with_index(site, build):
    build(site)
    return site.page("/", links=list(site._routes))


@pytest.fixture(scope="module")
def web(request):
    with scene(request) as made:
        seeds = [with_index(made[build.__name__], build) for build in (documents, limits)]
        settings = {"RETRY_TIMES": 1, "NETRES_MAX_DOCUMENT_BYTES": 20 << 20}
        made.netres.crawl("combined", seeds=seeds, **settings)
        made.netres.verify()
        yield made


@pytest.mark.parametrize("path", ["/download.php?id=7", "/as-html", "/F.PDF", "/blob/17"])
def test_a_hidden_pdf_is_known_by_its_bytes(web, path):
    item = web.item("documents", path)
    assert (item["pagetype"], item["title"], item["flag"]) == ("pdf", "Lecture", None)
    assert item["path"].endswith(".pdf") and web.content("documents", path) == PDF


def test_a_document_under_another_types_name_gets_its_own_type(web):
    assert web.item("documents", "/slides.pdf")["path"].endswith(".pptx")


def test_a_false_document_is_not_stored(web):
    paths = ["/login.pdf", "/missing.ppt", "/sheet.doc", "/nothing.pdf", "/words.doc"]
    assert [web.outcome("documents", path) for path in paths] == ["wrong_type"] * len(paths)


@pytest.mark.parametrize("path", DISPOSITIONS)
def test_a_files_name_is_recorded_however_it_is_sent(web, path):
    item = web.item("documents", path)
    assert item["original_name"] == NAME
    assert (web.netres.files / item["path"]).resolve().is_relative_to(web.netres.files.resolve())


@pytest.mark.parametrize("path", PACKED)
def test_a_compressed_body_is_stored_whole_and_plain(web, path):
    assert web.content("documents", path) == PACKED[path][2]


@pytest.mark.parametrize("name", ["declared", "undeclared", "understated"])
def test_a_cut_file_is_fetched_again(web, name):
    assert web.content("documents", f"/cut/{name}.pdf") == PDF


def test_a_file_that_is_always_cut_is_never_stored(web):
    assert web.outcome("documents", "/cut/always.pdf") == "failed"
    assert web.outcome("documents", "/cut/partial.pdf") == "failed"


def test_a_file_that_cannot_be_read_is_stored_and_flagged(web):
    flags = {"/half.pdf": "broken", "/garbled.pdf": "broken", "/blank.pdf": "empty"}
    flags["/bomb.docx"] = "too_large"
    assert {path: web.item("documents", path)["flag"] for path in flags} == flags


@pytest.mark.parametrize("path", ["/bomb", "/bomb.pdf", "/endless", "/endless.pdf", "/huge.pdf"])
def test_a_reply_past_its_limit_is_refused_at_the_first_try(web, path):
    assert web.outcome("limits", path) == "too_large" and web["limits"].fetched()[path] == 1
    assert not list((web.netres.files / ".spool").iterdir())


def test_a_page_of_too_many_links_queues_none(web):
    assert web.why("limits", "/links") == ("too_large", "it has over 50,000 links")
    assert web.outcome("limits", "/n/0") == "unknown"


def test_a_dripping_reply_and_a_slow_extraction_are_given_up(local, site):
    stream(site, "/drip", b"<html>", b".", pause=0.2)
    stream(site, "/drip.pdf", PDF[:2500], b".", pause=0.2)
    site.add("/slow.pdf", make_pdf("Long", "Many words here. " * 30_000))
    seed = site.page("/", links=["/drip", "/drip.pdf", "/slow.pdf"])
    settings = {"DOWNLOAD_TIMEOUT": 5, "RETRY_TIMES": 0, "NETRES_EXTRACT_SECONDS": 0.001}
    local.crawl("combined", seeds=seed, **settings)
    for path in ("/drip", "/drip.pdf"):
        answer = local.why(site.url(path))
        assert answer["outcome"] == "failed" and "too slowly" in answer["detail"]
    assert local.item(site.url("/slow.pdf"))["flag"] == "timeout"


def test_files_from_notepad_and_excel_give_the_same_crawl(local, new_site, tmp_path):
    one, two = new_site(), new_site()
    wanted = {one.page("/", "关于线程", ["/b"]), two.page("/", "排序算法"), two.page("/c", "heap")}
    one.page("/b", "别的")
    lines = ["网址", one.origin.removeprefix("http://"), "", two.url("/"), two.url("/c"), ""]
    (tmp_path / "seeds.txt").write_bytes("\r\n".join(lines).encode("utf-16"))
    (tmp_path / "words.txt").write_bytes("线程，排序、Heap\r\n\r\n".encode("gbk"))
    local.crawl("webpage", seeds=tmp_path / "seeds.txt", keywords=tmp_path / "words.txt")
    assert local.stored() == wanted and local.outcome(one.url("/b")) == "keyword_miss"
    (tmp_path / "seeds.txt").write_text(f"{one.origin}\nnot a url\n")
    assert "line 2" in local.crawl("webpage", seeds=tmp_path / "seeds.txt", ok=False).refusal()
