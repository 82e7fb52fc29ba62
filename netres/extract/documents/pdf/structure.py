"""A PDF's blocks: its headings, paragraphs, lists, tables and code, page by page."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

from netres.extract.documents import TEXT_CHARACTERS, Reading
from netres.extract.documents.blocks import (
    Block,
    Code,
    Content,
    Heading,
    ListItem,
    Page,
    Paragraph,
    Table,
)
from netres.extract.documents.pdf.drawing import read_drawing
from netres.extract.documents.pdf.file import Pdf
from netres.extract.documents.pdf.glyphs import read_glyphs
from netres.extract.documents.pdf.headings import heading, slide_title, with_headings, with_levels
from netres.extract.documents.pdf.hyphens import joined, unbroken
from netres.extract.documents.pdf.legibility import judged
from netres.extract.documents.pdf.lines import Line, read_lines, with_fractions
from netres.extract.documents.pdf.margins import running_lines
from netres.extract.documents.pdf.order import Flow, in_columns, in_order
from netres.extract.documents.pdf.paragraphs import (
    FIELD,
    LABEL,
    Passage,
    Setting,
    first_half,
    passages,
)
from netres.extract.documents.pdf.tables import LEADER, Grid, aligned_tables, ruled_tables

_SLIDE_CHARACTERS = 900
_SLIDE_TYPE = 0.021  # of the page's height. An exam on A3 lies on its side too, but in small type


@dataclass(slots=True)
class _Sheet:
    """A page, while its blocks are being found."""

    page: Page
    width: float = 0
    height: float = 0
    lines: list[Line] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    turned: list[str] = field(default_factory=list)
    stamps: list[str] = field(default_factory=list)
    parts: list[Flow | Grid] = field(default_factory=list)


def read_structure(path: Path) -> tuple[Reading, Content]:
    """Returns what the file states about itself, and its blocks. A garbled page has none."""
    sheets, length = [], 0
    with Pdf(path, as_shown=True) as pdf:
        for sheet, characters in pdf.map(_read_page):
            sheets.append(sheet)
            if (length := length + characters) >= TEXT_CHARACTERS:
                break
    is_cut = length >= TEXT_CHARACTERS and sheets[-1].page.number < pdf.stated.pages
    return pdf.stated, Content(unbroken(_blocks(sheets)), cut=is_cut)


def _read_page(number: int, page: Any) -> tuple[_Sheet, int]:
    letters = page.get_textpage()
    text = letters.get_text_range()
    if (start := judged(number, page, letters, text)).garbled:
        return _Sheet(start), 0
    glyphs = read_glyphs(page, letters, read_drawing(page).rules if text else [])
    ruled, spans = ruled_tables(glyphs.spans, glyphs.rules)
    lines = in_columns(read_lines(with_fractions(spans, glyphs.rules)))
    aligned, lines = aligned_tables(lines, glyphs.rules)
    turned = glyphs.turned, glyphs.stamps
    sheet = _Sheet(start, glyphs.width, glyphs.height, lines, ruled + aligned, *turned)
    return sheet, len(text)


def _blocks(sheets: list[_Sheet]) -> list[Block]:
    body = _body_size(sheets)
    running = running_lines([(sheet.lines, sheet.height) for sheet in sheets], body)
    _drop_watermarks(sheets)
    for sheet in sheets:
        sheet.lines = [line for line in sheet.lines if line not in running]
        sheet.parts = in_order(sheet.lines, sheet.grids)
    setting = Setting(part for sheet in sheets for part in sheet.parts if isinstance(part, list))
    lengths = [sum(len(line.text) for line in sheet.lines) for sheet in sheets]
    is_deck = sheets[0].width > sheets[0].height and median(lengths) < _SLIDE_CHARACTERS
    is_deck &= body > _SLIDE_TYPE * sheets[0].height or median(lengths) < _SLIDE_CHARACTERS / 3
    blocks: list[Block] = []
    indents: list[float] = []  # of the open lists' labels
    for item in _items(sheets, setting, body, is_deck):
        block = _block(item, indents) if isinstance(item, Passage) else item
        if isinstance(block, Heading):
            indents.clear()
        above = blocks[-1] if blocks else None
        # On a slide, what is indented under an item is a further line of it.
        if is_deck and indents and isinstance(block, Paragraph) and isinstance(above, ListItem):
            blocks[-1] = replace(above, text=f"{above.text}\n{block.text}")
        else:
            blocks.append(block)
    return blocks if is_deck else with_levels(blocks)


def _drop_watermarks(sheets: Sequence[_Sheet]) -> None:
    """What is turned on most pages is one. In small type it may head a column, and stays once."""
    counts = Counter(text for sheet in sheets for text in {*sheet.turned, *sheet.stamps})
    usual = {text for text, count in counts.items() if count > max(1, len(sheets) / 2)}
    seen: set[str] = set()
    for sheet in sheets:
        kept = []
        for text in sheet.turned:
            if text not in usual or text not in seen:
                kept.append(text)
            seen.add(text)
        sheet.turned = kept + [text for text in sheet.stamps if text not in usual]


def _body_size(sheets: Sequence[_Sheet]) -> float:
    sizes: Counter[float] = Counter()
    for line in (line for sheet in sheets for line in sheet.lines):
        sizes[round(line.size, 1)] += len(line.text) // (10 if line.mono else 1)
    # Much may be in small print, such as references. The body is the largest of the common sizes.
    return max((s for s, n in sizes.items() if 1.5 * n >= max(sizes.values())), default=10.0)


def _items(
    sheets: Sequence[_Sheet], setting: Setting, body: float, is_deck: bool
) -> list[Block | Passage]:
    """A paragraph that runs over to the next page stays whole, before that page's start."""
    items: list[Block | Passage] = []
    for sheet in sheets:
        items.append(sheet.page)
        parts = sheet.parts
        if is_deck and (title := slide_title(sheet.lines, sheet.height, sheet.page.number)):
            items.append(heading(title, 1 if sheet is sheets[0] else 2))
            parts = in_order([line for line in sheet.lines if line not in title], sheet.grids)
        for part in parts:
            if isinstance(part, Grid):
                items.append(Table([list(map(_cell, row)) for row in part.rows]))
                continue
            found = list(passages(part, setting, sheet.width))
            if is_deck:
                items += found
                continue
            for one in with_headings(found, body):
                if isinstance(one, Passage) and (half := first_half(items, one, one is found[0])):
                    half.lines += one.lines
                    half.is_open = one.is_open
                else:
                    items.append(one)
        items += map(Paragraph, sheet.turned)
    return items


def _cell(lines: Sequence[str]) -> str:
    """Each field of a form, such as 课程名称：, keeps its own line."""
    starts = [n for n, line in enumerate(lines) if not n or FIELD.match(line)]
    return "\n".join(joined(lines[start:end]) for start, end in pairwise([*starts, len(lines)]))


def _block(passage: Passage, indents: list[float]) -> Block:
    first = passage.lines[0]
    if passage.is_code:
        return Code(_listing(passage.lines))
    text = LEADER.sub(" … ", joined([line.text for line in passage.lines]))
    label = LABEL.match(text)
    while indents and indents[-1] > first.x0 - 0.6 * first.size:
        indents.pop()
    if not label:
        return Paragraph(text, first.size)
    depth = len(indents) if indents and first.x0 - indents[-1] < 8 * first.size else 0
    indents[depth:] = [first.x0]
    return ListItem(text[label.end() :], label["label"] or "", depth, first.size)


def _listing(lines: Sequence[Line]) -> str:
    """Gives code its indentation and its blank lines back."""
    left, rows = min(line.x0 for line in lines), []
    plain = [piece for line in lines for piece in line.pieces if piece.text.isascii()]
    width = median([(piece.x1 - piece.x0) / max(len(piece.text), 1) for piece in plain] or [6.0])
    steps = [below.y - line.y for line, below in pairwise(lines)]
    for line, step in zip(lines, [0.0, *steps], strict=True):
        row = "\n" * (step > 1.6 * min(steps, default=0))
        rows.append(row + " " * min(round((line.x0 - left) / max(width, 1)), 80) + line.text)
    return "\n".join(rows)
