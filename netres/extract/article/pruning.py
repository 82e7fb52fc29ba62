"""Cuts a page's tree down to its main content, for the writer."""

import re
from bisect import bisect_left
from itertools import accumulate, count, islice

from turbohtml import Element

from netres.extract.article.layout import SKIPPED, Layout
from netres.html.grids import CELLS
from netres.html.notation import FORMULA
from netres.html.repair import BLOCKS

_ROWS = ("thead", "tbody", "tfoot", "tr")
_TABLE_PARTS = frozenset(("table", "caption", *_ROWS, *CELLS))
_STAYING = BLOCKS - _TABLE_PARTS - {"button"}  # any other box becomes a <div>
# Code that was pasted from an editor has a <div> for each line, inside one with this style.
_KEEPS_LINES = re.compile(r"white-space: *pre *(?:;|$)")
_MARKED = frozenset(
    ["ul", "ol", "li", "blockquote", "pre", "p", "h1", "h2", "h3", "h4", "h5", "h6"]
)
# The writer would hide the first two, which were chosen. The others would only cost it time.
_UNWRAPPED = f"button, noscript, font, span:not(.{FORMULA})"
_UNWANTED = ", ".join(SKIPPED | {"img", "pre button"})


def prune(layout: Layout, kept: list[bool], tables: set[int]) -> Element:
    """Returns an element with only the `kept` blocks in it. The layout is of no use afterwards.

    `tables` are the boxes of the tables that hold data. Any other table becomes plain blocks.
    """
    kept_before = list(accumulate(kept, initial=0))
    is_gone = [False] * len(layout.tags)
    is_data = [False] * len(layout.tags)
    root = _holder(layout, kept, tables)
    first, last = layout.starts[root], layout.ends[root]
    boxes = zip(count(), layout.elements, layout.tags, layout.parents, layout.starts, layout.ends)
    within = islice(boxes, root, bisect_left(layout.starts, last))
    for at, element, tag, parent, start, end in within:
        if is_gone[parent]:
            is_gone[at] = True
            continue
        if tag in _TABLE_PARTS:
            is_data[at] = at in tables if tag == "table" else is_data[parent]
        if is_data[at] and tag in _ROWS:  # a merged cell may reach over a row that is left out
            pass
        elif kept_before[end] == kept_before[start]:
            is_gone[at] = True
            _empty(element)
        elif tag == "div":
            if end - start > 1 and _keeps_lines(element):
                element.tag = "pre"
        elif tag not in _STAYING and not is_data[at]:
            element.tag = "div"
    for block in range(first, last):
        if not kept[block] and not is_gone[layout.boxes[block]]:
            for node in layout.nodes_of(block):
                node.extract()
    for block, element in layout.unread:
        if first <= block <= last:
            _empty(element)
    holder = layout.elements[root].remove(_UNWANTED).strip_tags(_UNWRAPPED)
    holder.normalize()  # words that only a span had parted are then written in one step
    return holder


def _holder(layout: Layout, kept: list[bool], tables: set[int]) -> int:
    """Returns the innermost box that has all the kept blocks, and lies within nothing marked."""
    around = [layout.boxes[kept.index(True)]]
    while around[-1]:
        around.append(layout.parents[around[-1]])
    holder, end = 0, len(kept) - kept[::-1].index(True)
    for at in reversed(around):
        element, tag = layout.elements[at], layout.tags[at]
        if layout.ends[at] < end or tag in _MARKED or at in tables or _keeps_lines(element):
            break
        holder = at
    return holder


def _keeps_lines(element: Element) -> bool:
    return bool((style := element.attr("style")) and _KEEPS_LINES.search(style))


def _empty(element: Element) -> None:
    """The element stays, to part the text on its two sides, or to keep its place in a row."""
    element.clear()
    if element.tag not in ("div", *CELLS):
        element.tag = "div"
