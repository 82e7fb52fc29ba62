"""PDF text through PDFium, in memory that does not grow with the file."""

import io
from pathlib import Path
from typing import Any

import pypdfium2

from netres.web.readers import TEXT_CHARACTERS, Locked

_HELD_BYTES = 12 << 20


class _MeteredFile(io.FileIO):
    """Counts what PDFium reads, which it keeps until the document is closed."""

    taken = 0

    def readinto(self, buffer: Any) -> int:
        self.taken += len(buffer)
        if len(buffer) > 2 * _HELD_BYTES:
            # Only a picture or a film is one stream of this size. Left unread, it takes no memory.
            return len(buffer)
        return super().readinto(buffer) or 0


def read_pdf(path: Path) -> tuple[str, str]:
    with _MeteredFile(path) as file:
        source = file if path.stat().st_size > _HELD_BYTES else path
        document = _open(source)
        try:
            title = _title(document)
            pages: list[str] = []
            length = file.taken = 0
            for number in range(len(document)):
                if file.taken > _HELD_BYTES:
                    document.close()
                    document = _open(source)
                    file.taken = 0
                if (text := _page_text(document, number)) is not None:
                    pages.append(text)
                    length += len(text)
                if length >= TEXT_CHARACTERS:
                    break
        finally:
            document.close()
    if not pages:
        raise ValueError("no page can be read")
    return title, "\n".join(pages)


def _open(source: Path | _MeteredFile) -> Any:
    try:
        return pypdfium2.PdfDocument(source)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Locked from None
        raise


def _title(document: Any) -> str:
    try:
        return str(document.get_metadata_value("Title"))
    except UnicodeError:
        return ""


def _page_text(document: Any, number: int) -> str | None:
    """None for a damaged page, which costs only itself."""
    try:
        page = document[number]
        try:
            return str(page.get_textpage().get_text_range())
        finally:
            page.close()
    except pypdfium2.PdfiumError:
        return None
