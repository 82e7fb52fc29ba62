import io
import zipfile
import zlib
from xml.etree import ElementTree

import office_oxide
import pypdfium2
import pytest

from netres.demo.documents import make_docx, make_pdf, make_png, make_pptx

TITLE = "第一章 Trees (1) & <graphs>"
LINES = ["二叉树的遍历，學習資料。", r"A back\slash, (brackets) & <tags>"]


def test_pdf_keeps_chinese_and_its_own_delimiters():
    pdf = pypdfium2.PdfDocument(make_pdf(TITLE, "\n".join(LINES)))
    assert pdf.get_metadata_dict()["Title"] == TITLE
    assert pdf[0].get_textpage().get_text_bounded().splitlines() == [TITLE, *LINES]


def test_long_text_does_not_run_off_the_page():
    words = [f"word{n}" for n in range(2000)]
    pdf = pypdfium2.PdfDocument(make_pdf("", " ".join(words)))
    assert len(pdf) > 1
    assert [w for page in pdf for w in page.get_textpage().get_text_bounded().split()] == words


@pytest.mark.parametrize(("make", "name"), [(make_docx, "a.docx"), (make_pptx, "a.pptx")])
def test_office_files_are_read_back_and_refer_to_no_missing_part(make, name, tmp_path):
    data = make(TITLE, "\n".join(LINES) + "\0")
    (tmp_path / name).write_bytes(data)
    text = office_oxide.extract_text(str(tmp_path / name))
    assert all(line in text for line in [TITLE, *LINES])
    archive = zipfile.ZipFile(io.BytesIO(data))
    for part in archive.namelist():
        for element in ElementTree.fromstring(archive.read(part)):
            target = element.get("Target") or element.get("PartName") or part
            assert target.lstrip("/") in archive.namelist()


def test_png_holds_its_pixels():
    data = make_png(2, 3, (1, 2, 3))
    assert data[16:24] == bytes([0, 0, 0, 2, 0, 0, 0, 3])
    assert zlib.decompress(data[41:-16]) == bytes([0, 1, 2, 3, 1, 2, 3]) * 3
