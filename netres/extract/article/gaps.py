"""Finds the blocks that the model has left out of a text.

The model doubts what is short, repeated or styled apart, as code, formulas, hints and tables are.
They hardly move its score, but a lesson or a manual without them is wrong.
"""

import re
from collections.abc import Iterator

import numpy as np

from netres.extract.article.features import is_within
from netres.extract.article.layout import Layout
from netres.extract.article.names import AROUND, GROUPS
from netres.extract.article.outline import PROSE_WORDS, Mask, Outline, times_found
from netres.extract.article.wording import Floats

_HOLDS_THE_TEXT = 0.9  # of the kept words
_NEARLY_ALL = 0.7  # of a section's words, less its links and insets
_LEAST_CHANCE = 0.15
_LEAD_WORDS = 4
_DATED_OR_SIGNED = re.compile(r"\d|^by ", re.IGNORECASE)
_FOOTNOTES = ":is(.footnote, .footnotes, [role=doc-footnote], [role=doc-endnotes])"
# What a site puts into a text.
_INSETS = AROUND | sum(GROUPS[name] for name in ("comment", "form", "header", "hidden"))
_LABELS = ("div", "button")  # a few words in one are like "In [1]:" or "Copy"
# Perhaps with its number. Stack Exchange puts a hidden $\begingroup$ before each post.
_FORMULA = re.compile(r"(?:\(.{1,8}\) ?)?\$(?!\\\w+group\$)[^$]+\$.{0,10}")


def gaps(outline: Outline, chances: Floats, kept: Mask, tables: set[int]) -> list[int]:
    """Returns the blocks to add."""
    is_possible = chances > _LEAST_CHANCE
    is_gap, is_amid = _candidates(outline, kept, is_possible)
    return [
        *_lead(outline, kept, is_possible),
        *_passages(outline, kept, is_possible, is_gap, is_amid),
        *_cells(outline, kept | (is_gap & (is_amid | is_possible)), tables),
        *_footnotes(outline.layout, int(kept.argmax())),
    ]


def _candidates(outline: Outline, kept: Mask, is_possible: Mask) -> tuple[Mask, Mask]:
    """Returns the blocks that are left out though they are no link and no inset, and the blocks of
    the section that holds the text. That counts only if nearly all of it is kept.
    """
    chosen = outline.totals(outline.words * kept)
    body = _body(outline, chosen)
    is_inset = (outline.groups & _INSETS > 0) & (2 * chosen < outline.size)
    is_inset[: body + 1] = False
    is_left_out, is_in_inset = ~kept & (outline.marked[0] < 0.5), is_within(outline, is_inset)
    blocks, is_amid = slice(outline.start[body], outline.end[body]), np.zeros_like(kept)
    left_out = outline.words[blocks] @ (is_left_out & ~is_in_inset)[blocks]
    is_amid[blocks] = chosen[body] >= _NEARLY_ALL * (chosen[body] + left_out)
    # A section's id may only repeat its heading, as "for-update-share" does.
    is_in_inset &= ~(is_possible & is_amid & (_kept_of_style(outline, kept, is_amid) > _NEARLY_ALL))
    is_left_out[: kept.argmax()] = False  # the heading and the byline
    return is_left_out & ~is_in_inset, is_amid


def _body(outline: Outline, chosen: Floats) -> int:
    """Finds the section that holds the text. A short chapter may follow a long one."""
    holders = (chosen >= _HOLDS_THE_TEXT * chosen[0]) & (outline.end - outline.start > 1)
    body = max(holders.nonzero()[0], default=0)
    is_twin = (outline.parent == outline.parent[body]) & (outline.look == outline.look[body])
    is_chapter = outline.layout.tags[outline.section.searchsorted(body)] == "section"
    return int(outline.parent[body] if is_chapter and is_twin[body + 1 :].any() else body)


def _kept_of_style(outline: Outline, kept: Mask, is_amid: Mask) -> Floats:
    """Gives each block the share that is kept of the words in its style."""
    words = outline.words * is_amid
    chosen, whole = np.bincount(outline.path, words * kept), np.bincount(outline.path, words)
    shares: Floats = (chosen / np.maximum(whole, 1))[outline.path]
    return shares


def _lead(outline: Outline, kept: Mask, is_possible: Mask) -> Iterator[int]:
    """Finds a summary between the heading and the text, as in "git-push - Update remote refs"."""
    layout, first = outline.layout, int(kept.argmax())
    for at in range(max(1, first - 2), first):
        is_headed = any(layout.tag_of(above) in ("h1", "h2") for above in range(at)[-2:])
        is_plain = layout.tag_of(at) == "p" and outline.marked[0, at] < 0.5
        is_phrase = outline.words[at] >= _LEAD_WORDS and not _DATED_OR_SIGNED.search(
            layout.texts[at]
        )
        if is_possible[at] and is_headed and is_plain and is_phrase:
            is_named = outline.groups & (GROUPS["byline"] | AROUND) > 0
            yield from [] if is_within(outline, is_named)[at] else [at]


def _passages(
    outline: Outline, kept: Mask, is_possible: Mask, is_gap: Mask, is_amid: Mask
) -> Iterator[int]:
    """Only code and formulas may stand after the text."""
    layout, is_alike = outline.layout, _kept_of_style(outline, kept, is_amid) > 0.5
    is_likely = is_possible & ~_is_byline(outline, kept)
    for at in (is_gap & (is_amid | is_possible)).nonzero()[0].tolist():
        tag = layout.tag_of(at)
        is_text = (is_alike[at] and tag != "div") or (is_likely[at] and _is_no_label(outline, at))
        if tag == "pre" or _FORMULA.fullmatch(layout.texts[at]) or (is_amid[at] and is_text):
            yield at


def _cells(outline: Outline, is_text: Mask, tables: set[int]) -> Iterator[int]:
    """A table with holes misleads, so one that is mostly text is added whole."""
    layout = outline.layout
    for table in layout.boxes_of("table"):
        cells = slice(layout.starts[table], layout.ends[table])
        words = outline.words[cells]
        if 2 * words @ is_text[cells] <= words.sum():
            continue
        if table in tables or layout.elements[table].select_one(":scope > thead"):
            yield from range(cells.start, cells.stop)


def _footnotes(layout: Layout, first: int) -> Iterator[int]:
    if notes := set(layout.elements[0].select(f"{_FOOTNOTES} :is(p, li), p.footnote, li.footnote")):
        yield from (at for at in range(first, len(layout.texts)) if layout.element_of(at) in notes)


def _is_byline(outline: Outline, kept: Mask) -> Mask:
    """Finds the lines by each post of a thread. A lone class="info" may be a lesson's note."""
    is_named = (outline.groups & GROUPS["byline"] > 0) & (outline.totals(kept * 1.0) == 0)
    return is_within(outline, is_named & (times_found(outline.look) > 2))


def _is_no_label(outline: Outline, block: int) -> bool:
    """Says that it is no repeated quotation or teaser, and no label such as "Posts: 7".

    A manual may give one warning in two or three places.
    """
    if outline.words[block] >= PROSE_WORDS:
        return bool(outline.copies[0, block] <= (3 if outline.layout.tag_of(block) == "p" else 1))
    return outline.echoes[block] == 1 and outline.layout.tag_of(block) not in _LABELS
