"""The main content of a plain page, such as a teacher writes by hand.

The model learned from large sites' templates, where most of a page is not content. A plain page is
all content, but for a menu or a footer that is easy to tell.
"""

import re

from netres.extract.article.gaps import footnotes
from netres.extract.article.layout import LINK, Layout
from netres.extract.article.names import AROUND, GROUPS, names_of

_MAX_BLOCKS = 150
_MAX_CLASSES = 8
_MAX_LINK_CHARS = 16  # on average, in a menu
_AROUND = AROUND | GROUPS["noscript"]
_INSIDE = GROUPS["main"] | GROUPS["article"]
_COPYRIGHT = re.compile(r"©|copyright|all rights reserved|版权所有", re.IGNORECASE)
# The links between the pages of a book, as LaTeX2HTML and TeX4ht write them.
_TURNING = re.compile(
    r"(?:Next|Up): .*\b(?:Up|Previous): |\[(?:next|prev|tail|front|up)\]", re.DOTALL
)
_HEADINGS = ("h1", "h2", "h3")


def is_plain(layout: Layout) -> bool:
    if len(layout.texts) > _MAX_BLOCKS:
        return False
    classes = set()
    for element in layout.elements:
        classes.add(element.attr("class"))
        if len(classes) > _MAX_CLASSES:
            return False
    return True


def plain_content(layout: Layout) -> list[bool]:
    """Says for each block whether it is kept. A page with nothing but a menu keeps the menu."""
    texts, groups = layout.texts, _groups(layout)
    tags = [layout.tags[box] for box in layout.boxes]
    kept = [not groups[box] & _AROUND for box in layout.boxes]
    for at, box in enumerate(layout.boxes):
        is_banner = groups[box] & (GROUPS["header"] | _INSIDE) == GROUPS["header"]
        kept[at] &= not _turns_pages(layout, at)
        if is_banner and (tags[at] != "h1" or "h1" in tags[at + 1 :]):
            kept[at] = False
    own = [
        at
        for at, text in enumerate(texts)
        if kept[at] and (tags[at] in _HEADINGS or not _is_menu(layout, at)) and not _is_notice(text)
    ]
    if not own:
        return kept if any(kept) else [True] * len(texts)
    # Links below the text may be what the page is for, unless they are a row of short ones.
    for at in range(own[-1] + 1, len(texts)):
        kept[at] &= not _is_notice(texts[at]) and len(_links(layout, at)) < 3
    for at in footnotes(layout, own[0]):
        kept[at] = not _is_notice(texts[at])
    return [False] * own[0] + kept[own[0] :]


def _groups(layout: Layout) -> list[int]:
    """Returns, for each box, the groups of its own names and of those around it."""
    groups: list[int] = names_of(layout).groups.tolist()
    for at, element in enumerate(layout.elements):
        if next(element.iter_elements(("main", "h1")), None):  # "page with-sidebar"
            groups[at] &= ~_AROUND
        groups[at] |= groups[layout.parents[at]]
    return groups


def _links(layout: Layout, block: int) -> list[int]:
    pieces = zip(layout.sizes[layout.pieces_of(block)], layout.marks_of(block), strict=True)
    return [size for size, marks in pieces if marks & LINK]


def _is_menu(layout: Layout, block: int) -> bool:
    links = _links(layout, block)
    between = sum(layout.sizes[layout.pieces_of(block)]) - sum(links)  # such as " | "
    return bool(links) and between <= 2 * len(links) and sum(links) <= _MAX_LINK_CHARS * len(links)


def _turns_pages(layout: Layout, block: int) -> bool:
    if not _TURNING.match(layout.texts[block]):
        return False
    links = _links(layout, block)
    between = sum(layout.sizes[layout.pieces_of(block)]) - sum(links)  # such as "Previous:"
    return len(links) > 1 and between <= 8 * len(links)


def _is_notice(text: str) -> bool:
    return len(text) < 120 and bool(_COPYRIGHT.search(text))
