"""Finds what stands in a page's text and is no part of it: hidden words and line numbers."""

import re
from collections.abc import Iterator
from itertools import islice

from turbohtml import Element, Node, Text

from netres.html.repair import BLOCKS, UNSEEN

# Discuz! scatters junk through its posts, in a class that its style sheet hides.
MAY_BE_HIDDEN = (
    "[hidden], font.jammer, "
    "[style]:not(:empty):is([style*=none i], [style*=hidden i], [style*='size:0' i], "
    "[style*='size: 0' i], [style*=opacity], [style*='-999'], [style*='-1000'])"
)
NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
HIDING_STYLE = re.compile(rf"{NOT_DISPLAYED.pattern}|visibility\s*:\s*hidden", re.IGNORECASE)
_NO_SIZE = re.compile(r"font-size\s*:\s*0(?:p[xt]|r?em)?\s*(?:[;!]|$)", re.IGNORECASE)
_OUT_OF_SIGHT = re.compile(
    r"(?<![\w-])(?:opacity\s*:\s*0(?:\.0*)?\s*(?:[;!]|$)|(?:left|top|text-indent)\s*:\s*-(?:999|1000))"
)
_FADES_IN = re.compile("transform|transition|animation|will-change")
_MAX_JUNK_CHARS = 100  # more is the rest of a paragraph, behind its "read more"
_REACH = 8  # nodes to each side, and levels up, in which a line's other words are looked for
_GUTTER = re.compile(
    r"line-?_?n(?:o|um)|gutter|numbering|blob-num|-nums\b|\blnt?\b|user-select: ?none", re.I
)
_NUMBERS = re.compile(r"\s*(?:\d++[.:|]?\s*)+")
_STARTS_WITH_NUMBER = re.compile(r"\s*(\d{1,6})(?!\d)")
# Highlighters mark a number that is part of the code with one of these classes.
_LITERAL = re.compile(r"num|literal|lit\b|constant|\b(?:m[a-z]?|dv|nu0)\b")


def is_hidden_in_a_line(element: Element) -> bool:
    """A hidden block may be a tab or a whole article, so only what shares a line is left out."""
    if (
        not (len(element) and _is_hidden(element))
        or not 0 < len(element.text.strip()) <= _MAX_JUNK_CHARS
    ):
        return False
    if element.select_one("math"):  # it is the source of the picture beside it
        return False
    if _is_last_alternative(element):
        return False
    sides = (_has_words_beside(element, side) for side in ("previous_siblings", "next_siblings"))
    return all(sides) if element.tag in BLOCKS else any(sides)


def _is_last_alternative(element: Element) -> bool:
    """A script may show one of several words, as "Command" or "Ctrl". The default comes last."""
    parent = element.parent
    if element.next_sibling is not None or type(parent) is not Element or parent.tag in BLOCKS:
        return False
    return len(parent) > 1 and all(type(one) is Element and "hidden" in one.attrs for one in parent)


def _is_hidden(element: Element) -> bool:
    style = element.attr("style") or ""
    if HIDING_STYLE.search(style) or "hidden" in element.attrs or element.has_class("jammer"):
        return True
    if _OUT_OF_SIGHT.search(style):
        return not _FADES_IN.search(style)
    # A size of 0 also closes the gaps between children that have a size of their own.
    return bool(_NO_SIZE.search(style)) and next(element.iter_elements(), None) is None


def _has_words_beside(element: Element, side: str) -> bool:
    for _ in range(_REACH):
        for node in islice(getattr(element, side), _REACH):
            if type(node) is Text:
                if node.data.strip():
                    return True
            elif type(node) is Element and node.tag not in UNSEEN:
                if node.tag in BLOCKS and node.tag != "br":
                    return False
                if node.text.strip() and not _is_hidden(node):
                    return True
        parent = element.parent
        if type(parent) is not Element or parent.tag in BLOCKS or _is_hidden(parent):
            break
        element = parent
    return False


def line_numbers(code: Element) -> Iterator[Node]:
    """Yields the nodes with which a highlighter numbers the lines of a <pre>."""
    if code.matches("pre pre pre"):  # left open. Reading each would take quadratic time
        return
    if _STARTS_WITH_NUMBER.match(text := code.text) or code.select_one("ul"):
        numbers = [one for one in code.iter_elements() if _NUMBERS.fullmatch(one.text)]
        yield from [one for one in numbers if _is_named_a_gutter(one)] or _counting(text, numbers)


def is_gutter(cell: Element) -> bool:
    """Says whether a cell has only the numbers of the code in the next, or room for them."""
    if not (_is_named_a_gutter(cell) or cell.select_one("pre")):
        return False
    after = next((node for node in cell.next_siblings if type(node) is Element), None)
    holds_code = after and ("code" in (after.attr("class") or "") or after.select_one("pre"))
    return bool(holds_code and (_NUMBERS.fullmatch(text := cell.text) or not text.strip()))


def _is_named_a_gutter(element: Element) -> bool:
    return bool(_GUTTER.search(f"{element.attr('class')} {element.attr('style')}"))


def _counting(text: str, numbers: list[Element]) -> list[Element]:
    """With no telling name, they are known by one at the start of every line, counting up."""
    count = text.strip("\n").count("\n") + 1
    starts = [one for one in numbers if not _LITERAL.search(one.attr("class") or "")]
    starts = [one for one in starts if _starts_a_line(one) and one.text.strip().isdecimal()]
    values = [int(one.text.strip()[:9]) for one in starts]
    return (
        starts if count > 2 and values and values == [*range(values[0], values[0] + count)] else []
    )


def _starts_a_line(element: Element) -> bool:
    before = element.previous_sibling
    return before is None or before.text.rstrip(" ")[-1:] in ("\n", "")
