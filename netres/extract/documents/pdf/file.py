"""Opens a PDF and reads its plain text, in memory that does not grow with the file."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar

import pypdfium2
from pypdfium2 import raw

from netres.extract.documents import TEXT_CHARACTERS, Locked, Reading
from netres.extract.documents.blocks import Page
from netres.extract.documents.pdf.legibility import judged
from netres.extract.documents.pdf.tex_fonts import with_ligatures

_HELD_BYTES = 12 << 20
_T = TypeVar("_T")
_DATE = re.compile(r"(?:D:)?(\d{8})(?:(\d{6})(Z|[+-]\d\d'?\d\d)?)?")


class _MeteredFile(io.FileIO):
    """Counts what PDFium reads, which it keeps until the document is closed."""

    taken = 0

    def readinto(self, buffer: Any) -> int:
        self.taken += len(buffer)
        if len(buffer) > 2 * _HELD_BYTES:
            # Only a picture or a film is one stream of this size. Left unread, it takes no memory.
            return len(buffer)
        return super().readinto(buffer) or 0


class Pdf:
    """An open PDF. With `as_shown`, its pages also have what was typed into forms and over them."""

    def __init__(self, path: Path, as_shown: bool = False) -> None:
        self._path, self._as_shown = path, as_shown

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._file = stack.enter_context(_MeteredFile(self._path))
            self._open()
            stack.callback(lambda: self._document.close())
            self.stated = _properties(self._document)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def map(self, read: Callable[[int, Any], _T]) -> Iterator[_T]:
        """Calls `read` with each page's number and the page. A damaged page costs only itself."""
        is_empty = True
        for index in range(self.stated.pages):
            if self._file.taken > _HELD_BYTES:
                self._document.close()
                self._open()
            with suppress(pypdfium2.PdfiumError), closing(self._page(index)) as page:
                yield read(index + 1, page)
                is_empty = False
        if is_empty:
            raise ValueError("no page can be read")

    def _open(self) -> None:
        is_large = self._path.stat().st_size > _HELD_BYTES
        try:
            self._document = pypdfium2.PdfDocument(self._file if is_large else self._path)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise Locked from None
            raise
        if self._as_shown and self._document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
            self._document.init_forms()  # which draws the values that the file only states
        self._file.taken = 0

    def _page(self, index: int) -> Any:
        page = self._document[index]
        if self._as_shown and _is_typed_on(page):
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)  # in memory only
            page.close()
            return self._document[index]
        return page


def read_pdf(path: Path) -> Reading:
    """The text is PDFium's own, in the order of drawing. Content keys are made of it."""
    texts, legible, pages, length = [], [], [], 0
    with Pdf(path) as pdf:
        for page, text in pdf.map(_plain_text):
            pages.append(page)
            texts.append(text)
            legible.append("" if page.garbled else with_ligatures(text))
            if (length := length + len(text)) >= TEXT_CHARACTERS:
                break
    readable = "\n".join(legible) if legible != texts else None
    return replace(pdf.stated, text="\n".join(texts), legible=readable, judged=tuple(pages))


def _plain_text(number: int, page: Any) -> tuple[Page, str]:
    letters = page.get_textpage()
    text = letters.get_text_range()
    return judged(number, page, letters, text), text


def _is_typed_on(page: Any) -> bool:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP):
            return True
    return False


def _properties(document: Any) -> Reading:
    def value(name: str) -> str:
        try:
            return str(document.get_metadata_value(name))
        except UnicodeError:
            return ""

    created = ""
    if date := _DATE.match(value("CreationDate")):
        day, time, zone = date.groups("")
        created = f"{day}T{time}{zone}".replace("'", "").rstrip("T")
    return Reading("", value("Title"), value("Author"), created, len(document))
