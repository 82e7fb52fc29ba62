import io
import json
import random
import struct
import zipfile

import pytest

from netres.demo.documents import make_docx, make_pdf, make_png, make_pptx
from netres.store import filetypes as types
from netres.store.containers import OLE_MAGIC
from netres.store.filetypes import guess_kind, identify, is_cut, is_whole, looks_like_page

PDF, DOCX = make_pdf("Graphs", "Trees"), make_docx("Graphs", "Trees")
WORDML = b'<?xml version="1.0"?><w:wordDocument xmlns:w="w"><w:t>a</w:t></w:wordDocument>'
MHTML = (
    b'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n--b\r\n'
    b'Content-Type: text/html\r\n\r\n<html xmlns:w="urn:schemas-microsoft-com:office:word">'
    b"\r\n--b--\r\n"
)
MP4 = b"\0\0\0\x10ftypisom\0\0\0\0" + struct.pack(">I4s", 108, b"mdat") + bytes(100)
SAMPLES = {
    "pdf": (PDF, "application/pdf"),
    "pdf after a warning": (b"<br /><b>Notice</b>: x\n" + PDF, "application/pdf"),
    "docx": (DOCX, types.DOCX.media_type),
    "pptx": (make_pptx("Graphs", "Trees"), types.PPTX.media_type),
    "rtf": (rb"{\rtf1{\b bold}\{ and then some more words\\}", "application/rtf"),
    "wordml": (WORDML, "application/vnd.ms-wordml"),
    "mhtml": (MHTML, "multipart/related"),
    "png": (make_png(), "image/png"),
    "mp4": (MP4, "video/mp4"),
}


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize(
    ("head", "label", "expected"),
    [
        (b"\xef\xbb\xbf\n<!-- x --><HTML>", "application/pdf", True),
        (b'<?xml version="1.0"?>\n<!DOCTYPE html PUBLIC "x"><html>', "text/xml", True),
        ("<html>课件".encode("utf-16"), "", True),
        ("<html>课件".encode("utf-16-be"), "", True),
        (b"<title>a\0\0\0\0b</title>", "", True),
        (b"<p>Files start with %PDF-1.4 and go on", "", True),
        (b"just words", "Text/HTML; charset=gbk", True),
        (b"BMW and GIF are words", "text/html", True),
        (b"just words", "text/plain", False),
        (b'<?xml version="1.0"?><rss>', "text/html", False),
        (b'<svg xmlns="x">', "text/html", False),
        (random.Random(1).randbytes(2048), "text/html", False),
    ],
    ids=range(12),
)
def test_bytes_outrank_the_label(head, label, expected):
    assert looks_like_page(head, label) is expected


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_is_known_by_its_bytes_and_half_of_it_is_not_whole(name):
    data, media_type = SAMPLES[name]
    filetype = identify(io.BytesIO(data), "download.php")
    assert filetype.media_type == media_type
    assert filetype.pagetype in guess_kind(data[:2048])
    assert not looks_like_page(data[:2048], "text/html")
    assert is_whole(io.BytesIO(data + b"\r\n<p>Page made in 3 ms</p>"), filetype)
    assert not is_whole(io.BytesIO(data[: len(data) * 2 // 3]), filetype)


@pytest.mark.parametrize(
    "data",
    [
        b"<html><title>Please log in</title>",
        b"",
        zipped({"xl/workbook.xml": "x"}),
        zipped({"notes.docx": DOCX}),
    ],
    ids=["login", "empty", "xlsx", "zip of documents"],
)
def test_a_false_document_is_neither_typed_nor_retried(data):
    assert identify(io.BytesIO(data), "a.doc") is None
    assert not is_cut(io.BytesIO(data))


def test_an_unwanted_download_can_stop_early_but_not_on_too_few_bytes():
    assert guess_kind(b"Rar!\x1a\x07" + bytes(100)) == {"rar"}
    assert guess_kind(PDF) == {"pdf"}
    assert "pdf" in guess_kind(b"%P")


def test_an_inner_end_marker_does_not_make_a_cut_file_whole():
    outer = zipped({"word/embeddings/a.docx": DOCX, "word/document.xml": "x" * 999})
    assert is_cut(io.BytesIO(outer[:-500]))
    assert identify(io.BytesIO(outer[:-500])) is None
    assert is_cut(io.BytesIO(PDF + b"9 0 obj\n<< /Length 900 >>\nstream\nabc"))
    assert is_cut(io.BytesIO(OLE_MAGIC + bytes(100)))


def test_real_documents_are_typed_and_their_cuts_are_noticed(shared_data):
    folder = shared_data / "documents"
    for row in map(json.loads, (folder / "index.jsonl").read_text().splitlines()):
        data = (folder / row["file"]).read_bytes()
        filetype = identify(io.BytesIO(data), "a.doc")
        assert (filetype and filetype.media_type) == (None if row["negative"] else row["mime"])
        assert not is_cut(io.BytesIO(data + b"<p>junk</p>" * 9000)), row["file"]
        for tenths in range(1, 10):
            assert is_cut(io.BytesIO(data[: len(data) * tenths // 10])), row["file"]


def test_an_encrypted_package_is_typed_by_its_name(shared_data):
    with (shared_data / "documents/files/testWORD_protected_passtika.docx").open("rb") as file:
        found = [identify(file, name) for name in ("a.DOCX", "a.pptx", "a.xlsx")]
    assert found == [types.DOCX, types.PPTX, None]


def test_damaged_tables_never_crash_the_check(shared_data):
    dice = random.Random(3)
    for original in ((shared_data / "documents/files/testPPT.ppt").read_bytes(), DOCX):
        outcomes = set()
        for _ in range(500):
            data = bytearray(original)
            for _ in range(8):
                data[dice.choice((dice.randrange(8, 80), -dice.randrange(1, 1500)))] ^= 0x55
            outcomes.add((identify(io.BytesIO(data)), is_cut(io.BytesIO(data))))
        assert (None, True) in outcomes


def test_a_patch_that_adds_a_pdf_is_none():
    patch = b"diff --git a/a.pdf b/a.pdf\n+%PDF-1.4\n+12 0 obj\n+<< >>\n+endobj\n+%%EOF\n"
    assert types.identify(io.BytesIO(patch)) is None
