"""Finds the blocks that the model has left out of a text.

The model doubts what is short, repeated or styled apart, as code, formulas, hints and tables are.
They hardly move its score, but a lesson or a manual without them is wrong.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from netres.extract.article.features import is_within
from netres.extract.article.layout import Layout
from netres.extract.article.names import AROUND, GROUPS
from netres.extract.article.outline import PROSE_WORDS, Mask, Outline, times_found
from netres.extract.article.wording import Floats

_HOLDS_THE_TEXT = 0.9  # of the kept words
_NEARLY_ALL = 0.7  # of a section's words, less its links and insets
_LEAST_CHANCE = 0.15
_FAINT_CHANCE, _FAIR_CHANCE = 0.05, 0.25
_CODE = ("pre", "code", "tt", "var", "kbd", "samp")
_POSTS = GROUPS["post"] | GROUPS["comment"]
_MOST_POSTS = 3  # sections of those names, or bylines, on a page that is no thread
_NUMBERED_CAPTION = re.compile(r"(?:Figure|Fig\.|Table|Listing|[图圖表])\s?\d[\d.-]*[:：.\s]\s*\S")
_CAPTION_REACH = 4  # blocks after the text
_LEAST_BETWEEN_POSTS = 3  # blocks
_FOOTNOTES = ":is(.footnote, .footnotes, #footnotes, [role=doc-footnote], [role=doc-endnotes])"
# What a site puts into a text.
_INSETS = AROUND | sum(GROUPS[name] for name in ("comment", "form", "header", "hidden"))
_LABELS = ("div", "button")  # a few words in one are like "In [1]:" or "Copy"
_TITLES = ("h2", "h3", "h4", "h5")
_CAPTION_WORDS, _SIGN_OF_CODE = 3, re.compile(r"[(=;]|::")
# Perhaps with its number. Stack Exchange puts a hidden $\begingroup$ before each post.
_FORMULA = re.compile(r"(?:\(.{1,8}\) ?)?\$(?!\\\w+group\$)[^$]+\$.{0,10}")


def gaps(outline: Outline, chances: Floats, kept: Mask, tables: set[int]) -> list[int]:
    """Returns the blocks to add."""
    is_possible, is_byline = chances > _LEAST_CHANCE, _is_byline(outline, kept)
    chosen = outline.totals(outline.words * kept)
    holders = (chosen >= _HOLDS_THE_TEXT * chosen[0]) & (outline.end - outline.start > 1)
    body = max(holders.nonzero()[0], default=0)
    is_named = (outline.groups & _INSETS > 0) & (2 * chosen < outline.size)
    is_named[: body + 1] = False
    is_inset, is_unlinked = is_within(outline, is_named), outline.marked[0] < 0.5
    is_gap = ~kept & is_unlinked & ~is_inset
    is_amid = _is_amid(outline, body, chosen[body], is_gap)
    is_gap[: kept.argmax()] = False  # the heading and the byline
    found = [
        *_passages(outline, kept, is_possible, is_byline, is_gap, is_amid),
        *_holes(outline, chances, kept, is_unlinked),
        *_posts(outline, chances, kept, is_unlinked),
        *_captions(outline, kept, is_unlinked),
        *footnotes(outline.layout, int(kept.argmax())),
    ]
    is_text = kept | (is_gap & (is_amid | is_possible))
    is_text[found] = True
    found += _cells(outline, is_text, tables)
    if (start := _start_of_manual(outline, kept, holders, is_byline)) is not None:
        is_unlinked[:start] = False
        between = _all_between(chances, kept, is_unlinked & ~is_byline, is_inset)
        found += [at for at in between if not _is_furniture(outline, at)]
    return found


def _holes(outline: Outline, chances: Floats, kept: Mask, is_unlinked: Mask) -> Iterator[int]:
    """Finds a list or a table that stands between two kept paragraphs of one text."""
    layout, places, found = outline.layout, kept.nonzero()[0], list[int]()
    for at in (np.diff(places) > 1).nonzero()[0].tolist():
        before, after = places[at : at + 2].tolist()
        hole, (one, other) = slice(before + 1, after), outline.box[[before, after]].tolist()
        if layout.tags[one] != "p" or layout.parents[one] != layout.parents[other]:
            continue
        is_likely = is_unlinked[hole].all() and chances[hole].mean() > _LEAST_CHANCE
        if is_likely and _is_listed(layout, before + 1, layout.parents[one]):
            found += range(before + 1, after)
    if found:
        is_unshown = is_within(outline, outline.groups & GROUPS["unshown"] > 0)
        yield from (block for block in found if not is_unshown[block])


def _is_listed(layout: Layout, block: int, within: int) -> bool:
    box = layout.boxes[block]
    if layout.tags[box] in ("li", "dt"):
        return True
    while box > within and layout.tags[box] != "table":
        box = layout.parents[box]
    return box > within


def _posts(outline: Outline, chances: Floats, kept: Mask, is_unlinked: Mask) -> list[int]:
    """Finds the rest of a thread's posts: a reply of a few words is styled as the others are."""
    layout, chosen = outline.layout, np.bincount(outline.path, outline.words * kept)
    if 2 * chosen.max() < chosen.sum() or not (outline.groups & _POSTS).any():
        return []
    is_alike = outline.path == chosen.argmax()
    boxes = outline.box[is_alike].tolist()
    posts = sorted({layout.parents[box] if layout.tags[box] == "p" else box for box in boxes})
    # Who wrote each, and when, stands between them. An article's sections have at most a heading.
    between = (layout.starts[after] - layout.ends[before] for before, after in pairwise(posts))
    if min(between, default=0) < _LEAST_BETWEEN_POSTS:
        return []
    is_quoted = is_within(outline, outline.groups & GROUPS["quote"] > 0)
    is_wanted = (
        is_unlinked & (chances > np.where(is_alike, _FAINT_CHANCE, _LEAST_CHANCE)) & ~is_quoted
    )
    blocks = (at for post in posts for at in range(layout.starts[post], layout.ends[post]))
    return [at for at in blocks if is_wanted[at]]


def _is_amid(outline: Outline, body: int, kept_words: float, is_gap: Mask) -> Mask:
    """Finds the blocks of the section that holds the text, if nearly all of that is kept."""
    blocks, is_amid = slice(outline.start[body], outline.end[body]), np.zeros_like(is_gap)
    left_out = outline.words[blocks] @ is_gap[blocks]
    is_amid[blocks] = kept_words >= _NEARLY_ALL * (kept_words + left_out)
    return is_amid


def _start_of_manual(outline: Outline, kept: Mask, holders: Mask, is_byline: Mask) -> int | None:
    """Returns the first block that may be text, if the page is a manual's or a lesson's.

    Such a page is no thread. It has code, or else the names of a book's chapters and of no shop.
    """
    layout, first, groups = outline.layout, int(kept.argmax()), outline.groups
    if max(np.count_nonzero(groups & _POSTS), np.count_nonzero(is_byline)) > _MOST_POSTS:
        return None
    if next(layout.elements[0].iter_elements(_CODE), None) is not None:  # a synopsis may come first
        heads = (layout.starts[box] for box in layout.boxes_of("h1"))
        return max((at + 1 for at in heads if at < first), default=0)
    is_chapter = (groups[holders] & GROUPS["document"]).any()
    return first if is_chapter and not (groups & (_POSTS | GROUPS["product"])).any() else None


def _all_between(chances: Floats, kept: Mask, is_own: Mask, is_inset: Mask) -> list[int]:
    """In a manual the model doubts whole entries, and is still sure of the menus around them."""
    is_added = is_own & (chances > np.where(is_inset, _FAIR_CHANCE, _FAINT_CHANCE))
    start, end = (kept | (is_added & (chances > _LEAST_CHANCE))).nonzero()[0][[0, -1]]
    return [at for at in is_added.nonzero()[0].tolist() if start <= at <= end]


def _is_furniture(outline: Outline, block: int) -> bool:
    """Says that it is a label such as "Run this code", or a teaser under another page's title."""
    layout, above = outline.layout, max(block - 1, 0)
    if (
        layout.tag_of(above) in _TITLES
        and outline.marked[0, above] - outline.marked[1, above] > 0.9
    ):
        return True
    is_short = outline.words[block] <= _CAPTION_WORDS and layout.tag_of(block) in _LABELS
    return bool(is_short) and not _SIGN_OF_CODE.search(layout.texts[block])


def _is_styled_as_kept(outline: Outline, kept: Mask, is_amid: Mask) -> Mask:
    """Finds the blocks in a style that is mostly kept, such as a sentence that a manual repeats."""
    words = outline.words * is_amid
    chosen, whole = np.bincount(outline.path, words * kept), np.bincount(outline.path, words)
    is_alike: Mask = (2 * chosen > whole)[outline.path]
    return is_alike


def _passages(
    outline: Outline, kept: Mask, is_possible: Mask, is_byline: Mask, is_gap: Mask, is_amid: Mask
) -> Iterator[int]:
    """Only code and formulas may stand after the text."""
    layout, is_alike = outline.layout, _is_styled_as_kept(outline, kept, is_amid)
    is_likely = is_possible & ~is_byline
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


def _captions(outline: Outline, kept: Mask, is_unlinked: Mask) -> list[int]:
    """The text refers to a figure or a table that has a number, as it does to no photograph."""
    places = kept.nonzero()[0]
    start, end, texts = places[0], places[-1] + _CAPTION_REACH, outline.layout.texts
    others = (~kept & is_unlinked)[start:end].nonzero()[0] + start
    return [at for at in others.tolist() if _NUMBERED_CAPTION.match(texts[at])]


def footnotes(layout: Layout, first: int) -> Iterator[int]:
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
