"""Finds the blocks that the model has left out of a text.

The model doubts what is short, repeated or styled apart, as code, formulas, hints and tables are.
They hardly move its score, but a lesson or a manual without them is wrong.
"""

import re
from collections.abc import Iterator

import numpy as np

from netres.extract.article.features import is_within
from netres.extract.article.names import AROUND, GROUPS
from netres.extract.article.outline import PROSE_WORDS, Mask, Outline, times_found
from netres.extract.article.wording import Floats

_HOLDS_THE_TEXT = 0.9  # of the kept words
_NEARLY_ALL = 0.7  # of a section's words, less its links and insets
_LEAST_CHANCE = 0.15
# What a site puts into a text.
_INSETS = AROUND | sum(GROUPS[name] for name in ("comment", "form", "header", "hidden"))
_LABELS = ("div", "button")  # a few words in one are like "In [1]:" or "Copy"
# Perhaps with its number. Stack Exchange puts a hidden $\begingroup$ before each post.
_FORMULA = re.compile(r"(?:\(.{1,8}\) ?)?\$(?!\\\w+group\$)[^$]+\$.{0,10}")


def gaps(outline: Outline, chances: Floats, kept: Mask, tables: set[int]) -> Iterator[int]:
    """Yields the blocks to add. Only code and formulas may stand after the text."""
    layout, is_possible = outline.layout, chances > _LEAST_CHANCE
    is_gap, is_amid = _candidates(outline, kept)
    is_alike = _is_styled_as_kept(outline, kept, is_amid)
    is_likely = is_possible & ~_is_byline(outline, kept)
    for at in (is_gap & (is_amid | is_possible)).nonzero()[0].tolist():
        tag = layout.tag_of(at)
        is_text = (is_alike[at] and tag != "div") or (is_likely[at] and _is_no_label(outline, at))
        if tag == "pre" or _FORMULA.fullmatch(layout.texts[at]) or (is_amid[at] and is_text):
            yield at
    for table in layout.boxes_of("table"):
        cells = slice(layout.starts[table], layout.ends[table])
        if not is_amid[cells].all():
            continue
        words = outline.words[cells]
        is_data = table in tables or layout.elements[table].select_one(":scope > thead")
        if is_data and 2 * words @ (is_gap | kept)[cells] > words.sum():
            yield from range(cells.start, cells.stop)


def _candidates(outline: Outline, kept: Mask) -> tuple[Mask, Mask]:
    """Returns the blocks that are left out though they are no link and no inset, and the blocks of
    the section that holds the text. That counts only if nearly all of it is kept.
    """
    chosen = outline.totals(outline.words * kept)
    holders = (chosen >= _HOLDS_THE_TEXT * chosen[0]) & (outline.end - outline.start > 1)
    body = max(holders.nonzero()[0], default=0)
    is_inset = (outline.groups & _INSETS > 0) & (2 * chosen < outline.size)
    is_inset[: body + 1] = False
    is_gap = ~kept & (outline.marked[0] < 0.5) & ~is_within(outline, is_inset)
    blocks, is_amid = slice(outline.start[body], outline.end[body]), np.zeros_like(kept)
    left_out = outline.words[blocks] @ is_gap[blocks]
    is_amid[blocks] = chosen[body] >= _NEARLY_ALL * (chosen[body] + left_out)
    is_gap[: kept.argmax()] = False  # the heading and the byline
    return is_gap, is_amid


def _is_styled_as_kept(outline: Outline, kept: Mask, is_amid: Mask) -> Mask:
    """Finds the blocks in a style that is mostly kept, such as a sentence that a manual repeats."""
    words = outline.words * is_amid
    chosen, whole = np.bincount(outline.path, words * kept), np.bincount(outline.path, words)
    is_alike: Mask = (2 * chosen > whole)[outline.path]
    return is_alike


def _is_byline(outline: Outline, kept: Mask) -> Mask:
    """Finds the lines by each post of a thread. A lone class="info" may be a lesson's note."""
    is_named = (outline.groups & GROUPS["byline"] > 0) & (outline.totals(kept * 1.0) == 0)
    return is_within(outline, is_named & (times_found(outline.look) > 2))


def _is_no_label(outline: Outline, block: int) -> bool:
    """Says that it is no repeated quotation or teaser, and no label such as "Posts: 7"."""
    if outline.words[block] >= PROSE_WORDS:
        return bool(outline.copies[0, block] == 1)
    return outline.echoes[block] == 1 and outline.layout.tag_of(block) not in _LABELS
