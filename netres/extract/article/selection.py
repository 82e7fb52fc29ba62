"""Chooses the blocks that make a page's main content."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice

import numpy as np

from netres.extract.article.declared import Declared
from netres.extract.article.features import is_within
from netres.extract.article.gaps import gaps
from netres.extract.article.layout import FILE, FILE_SUFFIXES, LINK, Layout
from netres.extract.article.model import score_blocks
from netres.extract.article.names import AROUND, GROUPS
from netres.extract.article.outline import PROSE_WORDS, Mask, Outline, count_words, outline_of
from netres.extract.article.plain import is_plain, plain_content
from netres.extract.article.wording import Floats
from netres.html.dom import text_of
from netres.html.grids import CELLS

# The model takes about 8 kB a block. A longer page is a book or a listing, and is kept whole.
_MAX_BLOCKS = 20_000
_DOUBT = 0.9  # raises small chances a little: losing content is worse than keeping a stray line
_UNLIKELY = 1 / 3
_SHORT_TEXT_WORDS = 500
_NOTICE_CHARS = 500
_LEAST_DOUBTFUL = 0.1
_MAX_DOUBTFUL = 20
_MAX_DOCUMENT_GAP = 12  # blocks from the text to an attachment, or from one to the next
_MIN_ROW_LINKS = 6
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_HIDDEN = GROUPS["hidden"] | GROUPS["unshown"]
_LABEL = re.compile(r"\(?\w{1,3}[.)]")  # of a list's item
_SIGNS = re.compile(r"[\W_]+")
_SHORTEST_COPY, _MOST_HIDDEN = 40, 200  # bytes of letters, and blocks
_MAX_CELL_BLOCKS = 4
_NOT_IN_DATA = ("table", "pre", "h1", "h2", "blockquote")


@dataclass(frozen=True, slots=True)
class Selection:
    kept: list[bool]  # for each block
    start: int  # the block at which the running text begins
    end: int  # the block after the last that is kept
    tables: set[int]  # the boxes of the tables that hold data, and do not lay out the page
    doubtful: Sequence[int] = ()  # the paragraphs that only just missed a place in a short text


def select(layout: Layout, declared: Declared) -> Selection:
    count, tables = len(layout.texts), data_tables(layout)
    if not 0 < count <= _MAX_BLOCKS:
        return Selection([True] * count, 0, count, tables)
    if is_plain(layout):
        return selection_of(layout, plain_content(layout), tables)
    outline = outline_of(layout, declared.title, declared.description)
    chances = score_blocks(outline)
    kept = choose(outline, chances, tables)
    selection = selection_of(layout, kept.tolist(), tables)
    if outline.words @ kept > _SHORT_TEXT_WORDS:
        return selection
    is_prose = (outline.words >= PROSE_WORDS) & (outline.marked[0] < 0.5)
    doubtful = np.flatnonzero(~kept & is_prose & (chances > _LEAST_DOUBTFUL))
    return replace(selection, doubtful=doubtful[:_MAX_DOUBTFUL].tolist())


def selection_of(layout: Layout, kept: list[bool], tables: set[int]) -> Selection:
    places = list(compress(range(len(kept)), kept)) or [0]
    prose = (
        at
        for at in places[:20]
        if count_words(layout.texts[at]) >= PROSE_WORDS and layout.tag_of(at) not in _HEADINGS
    )
    return Selection(kept, next(prose, places[0]), places[-1] + 1, tables)


def choose(outline: Outline, chances: Floats, tables: set[int]) -> Mask:
    chances = np.where(_is_further_reading(outline, chances), 0, chances)
    chances[asking_for_scripts(outline.layout)] = 0
    kept = _likeliest(chances**_DOUBT, outline.words)
    kept[gaps(outline, chances, kept, tables)] = True
    _add_documents(outline, kept)
    _complete(outline, kept)
    _drop_hidden_copies(outline, kept)
    return kept


def asking_for_scripts(layout: Layout) -> list[int]:
    """Finds a short <noscript> about JavaScript. A long one is the page's own text."""
    named = (
        at for at, text in enumerate(layout.texts) if "avaScript" in text or "avascript" in text
    )
    holders = (
        (at, layout.element_of(at).closest("noscript")) for at in islice(named, _MOST_HIDDEN)
    )
    return [at for at, holder in holders if holder and len(text_of(holder)) < _NOTICE_CHARS]


def _drop_hidden_copies(outline: Outline, kept: Mask) -> None:
    """A page may hold its text once more, as the source for an editor or for small screens."""
    is_hidden = kept & (outline.groups[outline.around[0]] & _HIDDEN > 0)
    if is_hidden.any():
        texts = outline.layout.texts
        shown = _SIGNS.sub("", "".join(compress(texts, (kept & ~is_hidden).tolist())))
        for at in is_hidden.nonzero()[0][:_MOST_HIDDEN].tolist():
            letters = _SIGNS.sub("", texts[at])
            kept[at] = len(letters.encode()) < _SHORTEST_COPY or letters not in shown


def _is_further_reading(outline: Outline, chances: Floats) -> Mask:
    """Finds the lists of related pages beside an article.

    Each teaser has only a small chance, but together they would outweigh a text of a few lines.
    """
    words, linked, size = outline.words, outline.marked[0], outline.size
    links, likely = outline.totals(np.array([words * linked, words * chances]))
    is_list = (outline.groups & GROUPS["related"] > 0) & (2 * links > size)
    is_list &= likely < _UNLIKELY * size
    nothing = np.zeros(len(words), bool)
    if not np.count_nonzero(is_list):
        return nothing
    is_listed = is_within(outline, is_list)
    is_article = (outline.groups & GROUPS["article"] > 0) & (outline.totals(is_listed * 1.0) == 0)
    is_text = (chances > _UNLIKELY) & (words >= PROSE_WORDS) & (linked < 0.5)
    return is_listed if (is_text & is_within(outline, is_article)).any() else nothing


def _likeliest(chances: Floats, words: Floats) -> Mask:
    """Keeps blocks, from the likeliest down, until the expected F1 is at its best."""
    order = (-chances).argsort(kind="stable")
    right = (chances * words)[order].cumsum()
    last = order[(right / (words[order].cumsum() + right[-1])).argmax()]
    kept: Mask = chances >= chances[last]
    return kept


def _add_documents(outline: Outline, kept: Mask) -> None:
    """A notice's attachments and a course's handouts are content, though they are only links."""
    layout, (first, last) = outline.layout, kept.nonzero()[0][[0, -1]].tolist()
    is_around = None
    for at in (first + (~kept & (outline.marked[0] > 0))[first:].nonzero()[0]).tolist():
        if at > last + _MAX_DOCUMENT_GAP:
            break
        text, marks = layout.texts[at], layout.marks_of(at)
        if text.endswith(FILE_SUFFIXES) or (max(marks) >= FILE and not _is_row_of_links(marks)):
            if is_around is None:
                is_small = outline.size < outline.words.sum() / 2
                is_around = is_within(outline, is_small & (outline.groups & AROUND > 0))
            if not is_around[at]:
                kept[at], last = True, max(at, last)


def _is_row_of_links(marks: list[int]) -> bool:
    """A footer may have one document among its links, such as the site's terms of use."""
    links, files = (sum(bool(mark & bit) for mark in marks) for bit in (LINK, FILE))
    return files == 1 and links == len(marks) >= _MIN_ROW_LINKS


def _complete(outline: Outline, kept: Mask) -> None:
    """A list with holes misleads, and so does a text without its heading or term."""
    layout, boxes = outline.layout, outline.layout.boxes_of("ul", "ol")
    chosen, whole = outline.totals(outline.words * kept), outline.size
    is_mostly_kept = ((whole < 2 * chosen) & (chosen < whole)).take(outline.section.take(boxes))
    for at in compress(boxes, is_mostly_kept.tolist()):
        if is_simple_list(layout, at):
            kept[layout.starts[at] : layout.ends[at]] = True
    for at in (kept[1:] & ~kept[:-1]).nonzero()[0].tolist():
        tag = layout.tag_of(at)
        is_label = (
            tag == "li"
            and layout.ends[layout.boxes[at]] > at + 1
            and _LABEL.fullmatch(layout.texts[at])
        )
        if is_label or tag == "pre" or (tag in ("h2", "h3", "h4", "dt") and kept[:at].any()):
            kept[at] = True


def is_simple_list(layout: Layout, box: int) -> bool:
    """Says whether a list has only words in its items. Forums lay out whole posts as items."""
    return all(layout.tag_of(at) == "li" for at in range(layout.starts[box], layout.ends[box]))


def data_tables(layout: Layout) -> set[int]:
    """Finds the tables of data: they have several columns, and no cell is part of a layout."""
    found = set()
    tags, starts, ends = layout.tags, layout.starts, layout.ends
    for table in layout.boxes_of("table"):
        rows = cells = 0
        for at in range(table + 1, len(tags)):
            tag, start = tags[at], starts[at]
            if start >= ends[table]:
                break
            is_cell = tag in CELLS
            if tag in _NOT_IN_DATA or (is_cell and ends[at] - start > _MAX_CELL_BLOCKS + 2 * rows):
                rows = 0
                break
            rows += tag == "tr"
            cells += is_cell
        if 1 < rows < cells:
            found.add(table)
    return found
