"""All that extraction reads in a document: its text, its Markdown, its fields, and what it lacks.

This runs native parsers on untrusted files: call it in a child.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from netres.extract.documents import Reading
from netres.extract.documents.blocks import (
    READ_FORMULA,
    UNREAD_FORMULA,
    Block,
    Content,
    Heading,
    Page,
    Paragraph,
)
from netres.extract.documents.document import (
    NOT_CONTENT,
    content_text,
    failure,
    flag_of,
    read_plain,
)
from netres.extract.documents.front import read_front
from netres.extract.documents.ocr import count_pictures, read_scans
from netres.extract.documents.structure import plain_content, read_content
from netres.extract.documents.writer import write
from netres.extract.language import language_of
from netres.store.filetypes import FileType

_FORMULA = re.compile(f"{READ_FORMULA}|{re.escape(UNREAD_FORMULA)}")


@dataclass(frozen=True, slots=True)
class DocumentRecord:
    text: str = ""
    markdown: str = ""
    flag: str | None = None
    problems: dict[str, int] | None = None
    headline: str | None = None
    author: str | None = None
    published: str | None = None
    language: str | None = None
    pages: int | None = None  # or slides
    # What OCR has read: a text for each scanned or garbled page from the first on.
    scans: list[str] | None = None


def read_record(
    path: Path,
    filetype: FileType,
    name: str = "",
    scans: Sequence[str] | None = None,
    ocr_pages: int = 0,
) -> DocumentRecord:
    """`scans` is what OCR read before, and it now goes on until it has read `ocr_pages` pages.

    A file that cannot be read is flagged. Only a failure of OCR is raised.
    """
    try:
        stated, content = _read(path, filetype)
    except ImportError:
        raise
    except Exception as error:
        return DocumentRecord(flag=failure(error))
    pages = [block for block in content.blocks if isinstance(block, Page)]
    judged = pages or [Page(number + 1, scanned=True) for number in range(content.unmarked_scans)]
    wanted = [page.number for page in judged if page.scanned or page.garbled]
    if ocr_pages and wanted:
        done = len(scans or ())
        scans = [*(scans or ()), *read_scans(path, filetype, wanted, range(done, ocr_pages))]
    read = dict(zip(wanted, scans or (), strict=False))
    blocks = list(_with_scans(content.blocks, read, keeps_typed=filetype.pagetype != "pdf"))
    if not pages:
        blocks += map(Paragraph, content_text("\n".join(read.values())).splitlines())
    text, markdown = write(blocks)
    unread = [page for page in judged if page.number not in read]
    problems = {
        "scanned_pages": sum(page.scanned for page in unread),
        "garbled_pages": sum(page.garbled for page in unread),
        "unread_formulas": content.unread_formulas,
        "unread_characters": text.count("\ufffd"),
        "cut": int(content.cut or 0 < len(read) < len(wanted)),
    }
    return DocumentRecord(
        text,
        markdown if text else "",
        None if any(read.values()) else flag_of(pages, bool(text)),
        {problem: count for problem, count in problems.items() if count} or None,
        *read_front(blocks, stated, text, name),
        language_of(_FORMULA.sub(" ", text)),
        max(stated.pages, len(pages)) or None,
        None if scans is None else list(scans),
    )


def _read(path: Path, filetype: FileType) -> tuple[Reading, Content]:
    if filetype.pagetype == "pdf":
        from netres.extract.documents.pdf.structure import read_structure

        try:
            return read_structure(path)
        except (ArithmeticError, LookupError, ValueError):  # a page whose geometry is absurd
            stated = read_plain(path, filetype)
            return stated, plain_content(content_text(stated.legible or stated.text))
    stated = read_plain(path, filetype)
    text = content_text(stated.text)
    content = read_content(path, filetype, text, stated.pages)
    has_scans = any(isinstance(block, Page) and block.scanned for block in content.blocks)
    # In a file that has nothing else, even a small picture is worth reading.
    if stated.has_pictures and not (text or has_scans or write(content.blocks).text):
        numbers = range(1, max(count_pictures(path, filetype), 1) + 1)
        content = replace(content, blocks=[Page(number, scanned=True) for number in numbers])
    return stated, content


def _with_scans(
    blocks: Sequence[Block], read: Mapping[int, str], keeps_typed: bool
) -> Iterator[Block]:
    """OCR sees a PDF's whole page, and so also what is typed on it."""
    is_replaced = False
    for block in blocks:
        if isinstance(block, Page):
            scan = content_text(read.get(block.number, ""))
            is_replaced = bool(scan) and not keeps_typed
            yield block
            yield from map(Paragraph, scan.splitlines())
        elif not is_replaced:
            if isinstance(block, Paragraph | Heading):
                block = replace(block, text=NOT_CONTENT.sub("", block.text))
            yield block
