"""The form in which every format's reader gives a document to extraction: a list of blocks.

A block's text is plain and unescaped, and a newline in it is a line break that the author made.
A formula stands in it as TeX between `$` signs, with no space just inside them, or else as
UNREAD_FORMULA. Exponents and indices are spelled as on a page: 2^12, x_i, e^(x+1).
Struck text stands between ~~ signs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

UNREAD_FORMULA = "[formula]"
READ_FORMULA = r"\$[^$\n]+\$"  # a pattern


@dataclass(frozen=True, slots=True)
class Page:
    """The start of a page or a slide. A format that does not lay pages out has none."""

    number: int  # from 1
    scanned: bool = False  # it is a picture, with at most a stamp, a number or a header typed on it
    garbled: bool = False  # its fonts do not say which characters they draw


@dataclass(frozen=True, slots=True)
class Heading:
    text: str  # with its number, if it shows one. A slide's title is a heading
    level: int = 1
    size: float = 0  # of its type, in points, or 0 if unknown. The headline is found by it


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    size: float = 0


@dataclass(frozen=True, slots=True)
class ListItem:
    text: str
    label: str = ""  # as the page shows it: "1.", "A.", "（三）". A bullet has none
    depth: int = 0
    size: float = 0


@dataclass(frozen=True, slots=True)
class Table:
    rows: Sequence[Sequence[str]]  # a place that a merged cell covers is ""


@dataclass(frozen=True, slots=True)
class Code:
    text: str  # its lines, with their indentation


@dataclass(frozen=True, slots=True)
class Notes:
    text: str  # what the speaker wrote under a slide


Block = Page | Heading | Paragraph | ListItem | Table | Code | Notes


@dataclass(frozen=True, slots=True)
class Content:
    """A document in reading order, without its running heads and page numbers."""

    blocks: Sequence[Block] = ()
    unread_formulas: int = 0
    cut: bool = False  # the reader stopped at a limit, such as TEXT_CHARACTERS
    unmarked_scans: int = 0  # pictures that fill a page, in a file whose pages are not known
