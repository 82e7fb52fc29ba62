"""The structure of PDFs against the HTML of the same books: python -m benchmarks.pdf_structure ROOT

ROOT is where Debian's packages of BOOKS are installed (/), or unpacked with `dpkg -x`. To measure
pdf-inspector and liteparse too, give --peers a Python that has them.
"""

import argparse
import gzip
import json
import re
import subprocess
import tempfile
import time
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import pypdfium2
from markdown_it import MarkdownIt

from netres.extract.documents.pdf.structure import read_structure
from netres.extract.documents.writer import write
from netres.html.dom import parse_html

# Each package's PDF and pages, under usr/share. Most rules were worked out on the first four.
BOOKS = {
    "maint-guide": ("doc/maint-guide/*.pdf", "doc/maint-guide/html/*.html"),
    "maint-guide-zh-cn": ("doc/maint-guide-zh-cn/*.pdf", "doc/maint-guide-zh-cn/html/*.html"),
    "debian-reference-en": ("debian-reference/*.en.pdf", "debian-reference/*.en.html"),
    "debian-reference-zh-cn": ("debian-reference/*.zh-cn.pdf", "debian-reference/*.zh-cn.html"),
    "developers-reference": ("developers-reference/*.pdf", "developers-reference/*ence.html"),
    "debian-faq": ("doc/debian/FAQ/*.en.pdf.gz", "doc/debian/FAQ/*.en.html"),
}
PEERS = {
    "pdf-inspector": "import pdf_inspector; read = lambda p: pdf_inspector.process_pdf(p).markdown",
    "liteparse": "from liteparse import LiteParse; read = lambda p: LiteParse(ocr_enabled=False, "
    "output_format='markdown', quiet=True, num_workers=1).parse(p).text",
}
TIMED = """
import json, sys, time
began = time.process_time()
print(json.dumps([read(sys.argv[1]), time.process_time() - began]))
"""
WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
NUMBER = re.compile(
    r"^\s*(?:(?:chapter|appendix|第|附录)\s*\w+\s*章?\.?|(?:\d+|[A-Z]\b)[.\d]*\s)", re.I
)
NAVIGATION = ".navheader, .navfooter, .toc, .related, .sphinxsidebar, .footer, .headerlink, head"
LONG_PARAGRAPH = 30  # words, where a Chinese character is one
FEWEST_ROWS = 100


class Structure(NamedTuple):
    headings: Counter[str]
    paragraphs: Counter[str]
    rows: Counter[tuple[str, ...]]
    words: Counter[str]


def words(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFKC", text).lower())


def letters(text: str) -> str:
    return "".join(words(text))


def structure(pages: Iterable[str], is_answer: bool = False) -> Structure:
    """A paragraph of the answer counts if it is long and has no link, which a PDF spells out."""
    found = Structure(Counter(), Counter(), Counter(), Counter())
    for page in pages:
        root = parse_html(page).document
        for node in root.select(NAVIGATION):
            node.extract()
        for heading in root.select("h1, h2, h3, h4, h5, h6"):
            found.headings[letters(NUMBER.sub("", heading.text))] += 1
        for node in root.select("p" if is_answer else "p, li"):
            own = "".join(one.text for one in node if getattr(one, "tag", "") not in ("ul", "ol"))
            if not is_answer or (len(words(own)) >= LONG_PARAGRAPH and not node.select("a[href]")):
                found.paragraphs[letters(own)] += 1
        for row in root.select("tr"):
            cells = tuple(filter(None, (letters(cell.text) for cell in row.select("td, th"))))
            found.rows.update([cells] * (len(cells) > 1))
        found.words.update(words(root.text))
    return found


def scores(markdown: str, answer: Structure, plain: Counter[str]) -> list[float | None]:
    """The words that count are those that both the HTML and PDFium's plain text have."""
    found = structure([MarkdownIt("commonmark").enable("table").render(markdown)])
    right = (found.headings & answer.headings).total()
    wanted = answer.words & plain
    return [
        2 * right / (found.headings.total() + answer.headings.total()),
        (found.paragraphs & answer.paragraphs).total() / answer.paragraphs.total(),
        (found.rows & answer.rows).total() / answer.rows.total()
        if answer.rows.total() >= FEWEST_ROWS
        else None,
        (found.words & wanted).total() / wanted.total(),
    ]


def read(reader: str, pdf: Path, python: str) -> tuple[str, float]:
    """Returns the Markdown, and the seconds of CPU that it took."""
    if reader in PEERS:
        output = subprocess.check_output([python, "-c", PEERS[reader] + TIMED, pdf])
        markdown, seconds = json.loads(output.splitlines()[-1])
        return markdown, seconds
    began = time.process_time()
    return write(read_structure(pdf)[1].blocks).markdown, time.process_time() - began


def show(book: str, reader: str, figures: Iterable[float | None]) -> None:
    shown = (
        "" if figure is None else f"{figure:.{digits}f}"
        for figure, digits in zip(figures, (3, 3, 3, 4, 1), strict=True)
    )
    print(f"{book:24}{reader:15}" + "".join(f"{one:>12}" for one in shown), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--book", action="append", choices=BOOKS)
    args = parser.parse_args()
    results: dict[str, list[list[float | None]]] = {
        reader: [] for reader in ("netres", *(PEERS if args.peers else ()))
    }
    print(" " * 39 + "    headings  paragraphs        rows       words   ms a page")
    for book in args.book or BOOKS:
        source, pages = (sorted((args.root / "usr/share").glob(glob)) for glob in BOOKS[book])
        if not source:
            parser.error(f"{args.root} lacks the package {book}")
        answer = structure((page.read_text("utf-8") for page in pages), is_answer=True)
        with tempfile.TemporaryDirectory() as folder:
            data, pdf = source[0].read_bytes(), Path(folder, "book.pdf")
            pdf.write_bytes(gzip.decompress(data) if source[0].suffix == ".gz" else data)
            texts = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)]
            plain = Counter(words("\n".join(texts).replace("\ufffe", "")))
            for reader, rows in results.items():
                markdown, seconds = read(reader, pdf, args.peers)
                rows.append([*scores(markdown, answer, plain), 1000 * seconds / len(texts)])
                show(book, reader, rows[-1])
    for reader, rows in results.items():
        columns = ([one for one in column if one is not None] for column in zip(*rows, strict=True))
        show("mean", reader, (mean(column) if column else None for column in columns))


if __name__ == "__main__":
    main()
