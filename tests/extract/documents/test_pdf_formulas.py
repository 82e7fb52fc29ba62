"""Formulas in PDFs that TeX has made, in three kinds of fonts."""

import re
from pathlib import Path

import pytest

from netres.extract.documents.document import read_document
from netres.extract.documents.pdf.tex_fonts import signs_of
from netres.extract.documents.record import read_record
from netres.store.filetypes import PDF
from tests.support.pdfs import pdf, rule, text

FILES = sorted((Path(__file__).parent / "tex").glob("*.pdf"))
FORMULAS = [
    "⌊ℓ⌋+⟨u,v⟩⩽f′(x)∉S",
    "2^(2^n)+a_(n_k)^2+e^(−(x^2)/2)",
    "√(a/b)+√[3](x+1)+1/(√(2π))",
    "∑_(k=0)^∞(x^k)/n+⋃_iA_i",
    "∫_(−∞)^(+∞)f=[x/2]_0^1",
    "lim_(n→∞)(1+1/n)^n=(a+b)^2",
    "∑_(n=0)^∞∑_(k=0)^n(n;k)2^k+8^(2/3)",
    "(∑_(i=1)^nx_i)/n",
    "A=(12;34)+x\u0302+a\u20d7",
]
SENTENCE = "We first define the efficient flow of “offline” inputs on pages 3–5."


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_formula_reads_alike_in_its_line_and_displayed(path):
    found = read_record(path, PDF, path.name, None, 0)
    formulas = re.findall(r"Begin(.*?)end\.", "".join(found.text.split()))
    assert formulas == [one for one in FORMULAS for _ in range(2)]
    assert found.text.startswith(SENTENCE)
    assert found.problems is None


def test_keywords_meet_the_words_whose_ligatures_have_no_unicode():
    document = read_document(FILES[0], PDF)
    assert "first define the efficient flow" in document.legible
    assert "rst de" in document.text  # as content keys have it


@pytest.mark.parametrize(
    ("font", "codes", "expected"),
    [
        ("CMSY7", "0bck", "′⌊⌋∥"),
        ("LMMathExtension10-Regular", "\0X[(", "(∑⋃{"),
        ("txsyc", ",<", "≠∉"),
        ("", "the \x0crst e\x0bort", "the ﬁrst eﬀort"),
        ("", "x\x0by\x14", "x\ufffdy\ufffd"),  # bitmaps that draw no words
        ("stmary10", "\x0e", "\ufffd"),
    ],
)
def test_a_code_is_read_by_its_font_or_is_marked_as_unread(font, codes, expected):
    assert signs_of(font, codes) == expected


def test_a_long_arrow_over_letters_is_a_vector_and_one_between_them_is_not(tmp_path):
    arrow = text(72, 192, "A", font="U") + text(78.6, 192, "B", font="U")
    page = arrow + text(72, 200, "AB = 2") + text(72, 240, "B", font="U") + text(72, 252, "C")
    (path := tmp_path / "a.pdf").write_bytes(pdf(page, mapped="−→"))
    words = read_record(path, PDF, "a.pdf", None, 0).text.split()
    assert words == ["(AB)\u20d7", "=", "2", "→", "C"]


def test_an_underscore_that_is_a_rule_is_no_root_of_the_next_line(tmp_path):
    page = text(72, 200, "error") + rule(93.2, 200, 98.8, 200) + text(99, 200, "desc")
    (path := tmp_path / "a.pdf").write_bytes(pdf(page + text(72, 212, "Fund a call")))
    assert read_record(path, PDF, "a.pdf", None, 0).text.split() == [
        "error_desc",
        "Fund",
        "a",
        "call",
    ]
