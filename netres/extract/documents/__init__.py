"""One reader a document format. Each returns what the file says, as a `Reading`."""

from dataclasses import dataclass

from netres.extract.documents.blocks import Page

TEXT_CHARACTERS = 2_000_000  # about 1,000 pages; a reader may stop once it has this much
MARKUP_BYTES = 128 << 20  # the most markup that a reader holds in memory


@dataclass(frozen=True, slots=True)
class Reading:
    """Raw values: `document` cleans them and drops what a template filled in."""

    text: str = ""
    title: str = ""
    author: str = ""
    created: str = ""  # ISO 8601, if it is valid
    pages: int = 0  # 0: unknown
    has_pictures: bool = False  # of an office file
    judged: tuple[Page, ...] = ()  # a PDF's pages
    legible: str | None = None  # the text without what is garbled, if anything is


class Locked(Exception):
    """The document needs a password."""


class TooLarge(Exception):
    """The document's markup is over MARKUP_BYTES."""
