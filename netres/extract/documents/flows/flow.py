"""Collects a document's runs of text into paragraphs, tables and pages, alike for all formats."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import NamedTuple

from netres.extract.documents import TEXT_CHARACTERS
from netres.extract.documents.blocks import UNREAD_FORMULA, Notes
from netres.extract.documents.flows.fields import Field
from netres.extract.documents.formulas.eq import eq_tex
from netres.html.fonts import as_drawn, is_fixed_width
from netres.html.marks import struck
from netres.html.notation import shift_signs
from netres.html.tex import UnreadFormula

_HEADING_STYLE = re.compile(r"(?:heading|标题|標題) ?([1-9])|title|标题", re.IGNORECASE)
_CODE_STYLE = re.compile(r"\bcode\b|sourcecode|verbatim|listing|代码", re.IGNORECASE)
_BLANK = "____"
_LONGEST_SHIFTED = 40  # longer raised text is small print
_SCAN_POINTS = 300 * 450  # a picture of over a quarter of an A4 sheet may be a scanned page
_FULL_WIDTH, _FULL_HEIGHT = 400, 560  # an A4 sheet that is scaled to fit within wide margins


class Style(NamedTuple):
    font: str = ""
    size: float = 0  # in points
    bold: bool = False
    shift: int = 0  # 1 is raised, and -1 lowered
    hidden: bool = False
    symbol_font: str = ""
    underlined: bool = False
    struck: bool = False
    position: int = 0  # above the baseline, or under it, in text that is not marked as shifted


class Role(NamedTuple):
    """What the file says that a paragraph is."""

    level: int = 0  # of a heading
    label: str | None = None  # of a list's item, and '' for a bullet
    depth: int = 0
    is_code: bool = False
    left: float = 0  # the indent of all its lines, in points
    first: float = 0  # how much further in its first line starts


_UNSTYLED = Style()  # of formulas and the like, which say nothing of a paragraph's look
_PLAIN = Role()


class Line(NamedTuple):
    """A paragraph, with the look of most of its characters."""

    text: str
    role: Role = Role()
    size: float = 0
    bold: bool = False
    fixed_width: bool = False


class Grid(NamedTuple):
    rows: list[list[list["Item"]]]


class Break(NamedTuple):
    """The start of a page or a slide."""


class Picture(NamedTuple):
    """One that is large enough to be a scanned page."""


Item = Line | Grid | Break | Picture | Notes
Row = list[tuple[float, list[Item]]]  # each cell's left edge, and what it holds


class Full(Exception):
    """The flow holds TEXT_CHARACTERS."""


@dataclass(slots=True)
class _Story:
    """The body, or a cell, a text box or a note."""

    items: list[Item] = field(default_factory=list)
    runs: list[tuple[str, Style]] = field(default_factory=list)  # of the open paragraph
    anchored: list[Item] = field(default_factory=list)  # what follows that paragraph
    met: list[str] = field(default_factory=list)  # that paragraph's text as the file has it
    fields: list[Field] = field(default_factory=list)


class Flow:
    def __init__(self) -> None:
        self.unread_formulas = 0
        self.full_pictures = 0  # those that fill a page
        self.records_pages = False  # whether the file says where its editor began each page
        self.met: list[str] = []  # all text as the file has it, shown or not
        self._stories = [_Story()]
        self._room = TEXT_CHARACTERS
        self._page_is_empty = True

    def text(self, text: str, style: Style = _UNSTYLED) -> None:
        # A field's code is kept out of its paragraph, as it is in the plain text.
        story = self._stories[-1]
        (self.met if story.fields and story.fields[-1].in_code else story.met).append(text)
        self.spend(len(text))
        if text and not style.hidden:
            self._add(as_drawn(text, style.font, style.symbol_font), style)

    def formula(self, read: Callable[[], str] | None) -> None:
        """`read` returns TeX. None stands for a formula in a form that has no reader."""
        try:
            written = read() if read else None
        except UnreadFormula:
            written = None
        self.spend(len(written or UNREAD_FORMULA))
        if written is None:
            self.unread_formulas += 1
            self._add(UNREAD_FORMULA, _UNSTYLED)
        elif written := re.sub(r"^(?:\\ )+", "", written).rstrip("\\ "):
            runs = self._stories[-1].runs
            self._add(" " * bool(runs and runs[-1][0].endswith("$")) + f"${written}$", _UNSTYLED)

    def begin_field(self) -> Field:
        self._stories[-1].fields.append(opened := Field())
        return opened

    @property
    def field(self) -> Field:
        """The innermost open field, or a blank one."""
        return (self._stories[-1].fields or [Field()])[-1]

    def end_field(self) -> None:
        if not (fields := self._stories[-1].fields):
            return
        ended = fields.pop()
        if not ended.has_result:
            if (words := ended.words()) is None:
                self.formula(partial(eq_tex, ended.arguments))
            elif words:
                self._add(words, _UNSTYLED)

    def end_paragraph(self, role: Role = _PLAIN) -> None:
        story = self._stories[-1]
        self.spend(1)
        for unclosed in story.fields:  # so that a damaged one cannot swallow what follows
            unclosed.in_code = False
        if story.runs or role.label:
            story.items.append(_line(story.runs, role))
        story.items += story.anchored
        self.met += story.met
        story.runs, story.anchored, story.met = [], [], []

    @property
    def is_between_paragraphs(self) -> bool:
        return not any(text.strip() for text, _ in reversed(self._stories[-1].runs))

    def add(self, *items: Item) -> None:
        """Adds items at once, or after the open paragraph, so that it stays whole."""
        story = self._stories[-1]
        self.spend(len(items))
        if story.anchored or not self.is_between_paragraphs:
            story.anchored += items
        else:
            story.items += items

    def text_box(self, items: list[Item]) -> None:
        """A box that repeats the one before it, at the same paragraph, is its shadow."""
        anchored = self._stories[-1].anchored
        self.spend(len(items))
        if not (words_of(items)[3:] and words_of(anchored[-len(items) :]) == words_of(items)):
            anchored += items

    def new_page(self, *, unless_new: bool = False) -> None:
        if not (unless_new and self._page_is_empty):
            self.add(Break())
        self._page_is_empty = True

    def picture(self, width: float, height: float) -> None:
        """The sizes are in points."""
        self._page_is_empty = False
        if width * height >= _SCAN_POINTS:
            self.add(Picture())
        shorter, longer = sorted((width, height))
        self.full_pictures += shorter >= _FULL_WIDTH and longer >= _FULL_HEIGHT

    def table(self, rows: Sequence[Row], slack: float = 0) -> None:
        """Cells whose left edges are within `slack` of each other stand in one column."""
        columns: dict[float, int] = {}
        count, start = 0, float("-inf")
        for left in sorted({left for row in rows for left, _ in row}):
            if left - start > slack:
                count, start = count + 1, left
            columns[left] = count - 1
        self.spend(count * len(rows))
        grid = Grid([[[] for _ in range(count)] for _ in rows])
        for cells, row in zip(grid.rows, rows, strict=True):
            for left, items in row:
                cells[columns[left]] += items
        self.add(grid)

    @contextmanager
    def apart(self) -> Iterator[list[Item]]:
        """Gathers what is met meanwhile in a list of its own, as for a cell or a text box."""
        self._stories.append(story := _Story())
        yield story.items
        self.end_paragraph()
        self._stories.pop()

    def spend(self, characters: int) -> None:
        self._room -= characters
        if self._room < 0:
            raise Full

    def items(self) -> list[Item]:
        """Returns all that was met. A reader that was stopped leaves stories open."""
        return [
            item
            for story in self._stories
            for item in (*story.items, _line(story.runs, Role()), *story.anchored)
        ]

    def _add(self, text: str, style: Style) -> None:
        story = self._stories[-1]
        if story.fields and (coding := [one for one in story.fields[-9:] if one.in_code]):
            coding[-1].add_code(text, style.shift)
            return
        if story.fields:
            story.fields[-1].has_result = True
        story.runs.append((text, style))
        self._page_is_empty &= text.isspace()


def named_role(style: str) -> Role:
    """Returns what a paragraph is, by the name of its style."""
    if found := _HEADING_STYLE.fullmatch(style.strip()):
        return Role(level=int(found[1] or 1))
    return Role(is_code=_CODE_STYLE.search(style) is not None)


def lines_of(items: Sequence[Item]) -> Iterator[Line]:
    for item in items:
        if isinstance(item, Line):
            yield item
        elif isinstance(item, Grid):
            yield from lines_of([one for row in item.rows for cell in row for one in cell])


def words_of(items: Sequence[Item]) -> str:
    lines = (f"{line.role.label or ''} {line.text}".strip() for line in lines_of(items))
    return "\n".join(filter(None, lines))


def _with_blanks(runs: list[tuple[str, Style]]) -> Iterator[tuple[str, Style]]:
    """Underlined space is a blank to be filled in, which would otherwise shrink to nothing."""
    for is_underlined, group in groupby(runs, lambda run: run[1].underlined):
        stretch = list(group)
        text = "".join(text for text, _ in stretch) if is_underlined else ""
        yield from [(_BLANK, _UNSTYLED)] if text.isspace() and text not in " \n" else stretch


def _with_strikes(runs: Iterable[tuple[str, Style]]) -> Iterator[tuple[str, Style]]:
    """Marks what is struck out, which would otherwise read as valid."""
    for is_struck, group in groupby(runs, lambda run: run[1].struck):
        stretch = list(group)
        text = "".join(text for text, _ in stretch) if is_struck else ""
        if words := text.strip():
            stretch = [(text.replace(words, struck(words), 1), stretch[0][1])]
        yield from stretch


def _shift(style: Style, largest: float) -> int:
    """Smaller type off the baseline is an exponent or an index. At full size it is only nudged."""
    if style.shift or style.size >= 0.9 * largest:
        return style.shift
    return (style.position > 0) - (style.position < 0)


def _line(runs: list[tuple[str, Style]], role: Role) -> Line:
    runs = list(_with_strikes(_with_blanks(runs)))
    largest = max((style.size for _, style in runs), default=0)
    groups = [
        (shift, "".join(text for text, _ in group))
        for shift, group in groupby(runs, lambda run: _shift(run[1], largest))
    ]
    texts = [text for _, text in groups]
    for at, (shift, text) in enumerate(groups):
        if shift and 0 < len(inner := text.strip()) <= _LONGEST_SHIFTED:
            before = groups[at - 1][1] if at else ""
            after = text[len(text.rstrip()) :] or "".join(
                t for s, t in groups[at + 1 : at + 2] if not s
            )
            opening, closing = shift_signs(before, inner, after, shift > 0)
            texts[at] = text.replace(inner, opening + inner + closing, 1)
    sizes: dict[float, int] = {}
    bold = fixed = 0
    for text, style in runs:
        weight = 0 if style is _UNSTYLED else len(text.strip())
        sizes[style.size] = sizes.get(style.size, 0) + weight
        bold += weight * style.bold
        fixed += weight * is_fixed_width(style.font)
    most = 0.8 * sum(sizes.values())
    size = max(sizes, key=sizes.__getitem__, default=0)
    return Line("".join(texts), role, size, bold > most, fixed > most)
