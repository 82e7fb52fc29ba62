"""Chooses the blocks that make a page's main content."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from netres.web.article.declared import Declared
from netres.web.article.layout import Layout
from netres.web.article.model import score_blocks
from netres.web.article.outline import outline_of
from netres.web.article.wording import Floats

Mask = NDArray[np.bool_]

# The model takes about 8 kB a block. A longer page is a book or a listing, and is kept whole.
_MAX_BLOCKS = 20_000
_PROSE_WORDS = 10
_MAX_CELL_BLOCKS = 4
_NOT_IN_DATA = ("table", "pre", "h1", "h2", "blockquote")


@dataclass(frozen=True, slots=True)
class Selection:
    kept: list[bool]  # for each block
    start: int  # the block at which the running text begins
    end: int  # the block after the last that is kept
    tables: set[int]  # the boxes of the tables that hold data, and do not lay out the page


def select(layout: Layout, declared: Declared) -> Selection:
    count, tables = len(layout.blocks), _data_tables(layout)
    if not 0 < count <= _MAX_BLOCKS:
        return Selection([True] * count, 0, count, tables)
    outline = outline_of(layout)
    words = outline.words
    kept = likeliest(score_blocks(outline, declared.title, declared.description), words)
    _complete(layout, kept, words, tables)
    places = np.flatnonzero(kept)
    prose = (
        at
        for at in places[:20].tolist()
        if words[at] >= _PROSE_WORDS and _tag(layout, at)[0] != "h"
    )
    return Selection(kept.tolist(), next(prose, int(places[0])), int(places[-1]) + 1, tables)


def likeliest(chances: Floats, words: Floats) -> Mask:
    """The blocks, from the likeliest down, that together have the best expected F1."""
    order = np.argsort(-chances, kind="stable")
    right = np.cumsum((chances * words)[order])
    last = order[np.argmax(right / (np.cumsum(words[order]) + right[-1]))]
    kept: Mask = chances >= chances[last]
    return kept


def _complete(layout: Layout, kept: Mask, words: Floats, tables: set[int]) -> None:
    """A list or a table with holes misleads, and so does a section without its heading or code."""
    for at, (_, tag, _, start) in enumerate(layout.boxes):
        end = layout.ends[at]
        is_list = tag in ("ul", "ol") and all(
            _tag(layout, block) == "li" for block in range(start, end)
        )
        if is_list or at in tables:
            kept[start:end] |= 2 * words[start:end][kept[start:end]].sum() > words[start:end].sum()
    for at in (np.flatnonzero(kept[1:] & ~kept[:-1])).tolist():
        tag = _tag(layout, at)
        if tag == "pre" or (tag in ("h2", "h3", "h4") and kept[:at].any()):
            kept[at] = True


def _tag(layout: Layout, block: int) -> str:
    return layout.boxes[layout.blocks[block].box].tag


def _data_tables(layout: Layout) -> set[int]:
    """Those with rows of several cells, none of which holds a whole part of a page."""
    found = set()
    boxes, ends = layout.boxes, layout.ends
    for table in (at for at, box in enumerate(boxes) if box.tag == "table"):
        rows = cells = 0
        for at in range(table + 1, len(boxes)):
            _, tag, _, start = boxes[at]
            if start >= ends[table]:
                break
            is_cell = tag in ("td", "th")
            if tag in _NOT_IN_DATA or (is_cell and ends[at] - start > _MAX_CELL_BLOCKS + 2 * rows):
                rows = 0
                break
            rows += tag == "tr"
            cells += is_cell
        if 1 < rows < cells:
            found.add(table)
    return found
