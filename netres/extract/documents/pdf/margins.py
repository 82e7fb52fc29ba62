"""Finds running heads and page numbers: lines at a page's top or bottom that other pages repeat.

An answer, a total or a slide's title may stand there too. So a line is left out only if it is
steady: the same from page to page, but for numbers that count the pages.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from netres.extract.documents.pdf.lines import Line

_MARGIN = 0.16  # of the page's height
_FOOT = 0.88  # what is lower than this is seldom the body
_SAME_PLACE = 5  # points
_STEADY = 0.8  # of the steps from one page to the next
_WIDESPREAD = 0.4  # of the pages. Left and right pages may have a head each
_SHORTEST_TITLE = 6  # bytes of UTF-8, without numbers. "Page of" has as many
_ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = re.compile(
    rf"[-–—·\[( ]*(?:page |p\. ?)?(?:\d{{1,3}}|{_ROMAN})(?: ?(?:/|of) ?\d+)?[-–—·\]) ]*"
    r"|(?:[第共] ?\d+ ?[页頁][ ,，/（()）]*){1,2}",
    re.IGNORECASE,
)
_NAMES_PAGE = re.compile(
    r"\d ?[页頁]|\b(?:page|slide) \d|(?:\d ?/|[-–—|·•]) ?\d+[ -]*$|^\d+ ?[-–—|·•]", re.IGNORECASE
)
_PAGE_OF_PAGES = re.compile(  # only a head says this
    r"[页頁]\W{0,3}[第共] ?\d+ ?[页頁]|\bpage \d+ of \d", re.IGNORECASE
)
_VALUE = re.compile(r"\d{1,9}|(?<![A-Za-z])[A-Z](?![A-Za-z])")  # as in "Answer: 7" or "Answer: B"
_PASSING = re.compile(rf"{_VALUE.pattern}|\b{_ROMAN}\b|\s")
_DIGITS = re.compile(r"\d{1,4}")
_SIGNS = re.compile(r"[\W_]+")

_Page = tuple[Sequence[Line], float]  # its lines and its height


class _Head(NamedTuple):
    """A line in a margin, or one of its pieces, such as the half that names the chapter."""

    page: int
    line: Line
    text: str
    words: str  # without its values
    values: tuple[str, ...]  # with the page number that stands beside it
    may_count: bool  # it looks as if it has the page's number, unlike "Question 2"


def running_lines(pages: Sequence[_Page], body_size: float) -> set[Line]:
    """Returns the lines to leave out."""
    margins = [(n, _apart(lines, h, y)) for n, (lines, h) in enumerate(pages) for y in (0, h)]
    heads = [
        one
        for page, margin in margins
        for line in margin
        for one in _heads(page, line, body_size, line.y > _FOOT * pages[page][1])
    ]
    running = _page_numbers(margins)
    frames, body = _frames(pages, heads), _Body(pages, {one.line for one in heads})
    for place in _places(heads):
        running |= _running_at(place, frames, body)
    # Once a line of the body has come, all that lies further in is the body too.
    for _, margin in margins:
        if first := next((line for line in margin if line not in running), None):
            inner = margin[margin.index(first) :]
            running -= {line for line in inner if abs(line.y - first.y) > line.size}
    return running if _has_title(pages, running) else running - _title_lines(heads, pages, body)


def _has_title(pages: Sequence[_Page], running: set[Line]) -> bool:
    """Says whether the first page has larger type than any other has."""
    sizes = [
        max((one.size for one in lines if one not in running), default=0) for lines, _ in pages
    ]
    return sizes[0] > 1.05 * max(sizes[1:], default=0)


def _title_lines(heads: Sequence[_Head], pages: Sequence[_Page], body: "_Body") -> set[Line]:
    """A problem sheet may have its name only in its head, which then stays on the first page."""
    return {
        one.line
        for one in heads
        if one.page == 0 and one.line.y < pages[0][1] / 2
        if len(_SIGNS.sub("", one.words).encode()) > _SHORTEST_TITLE and not body.has(one)
    }


class _Body:
    def __init__(self, pages: Sequence[_Page], in_margins: set[Line]) -> None:
        self._heights = sorted(line.y for lines, _ in pages for line in lines)
        texts = (line.text for lines, _ in pages for line in lines if line not in in_margins)
        self._text = _SIGNS.sub("", "".join(texts)).lower()

    def lines_at(self, y: float) -> int:
        return bisect(self._heights, y + _SAME_PLACE) - bisect(self._heights, y - 1)

    def has(self, head: _Head) -> bool:
        """A chapter's head repeats its heading."""
        return len(head.text) > 1 and _SIGNS.sub("", head.text).lower() in self._text


def _page_numbers(margins: Sequence[tuple[int, list[Line]]]) -> set[Line]:
    """A bare number may be a result, unless it is its page's, or is in step with other pages'."""
    outermost = [
        (page, line)
        for page, margin in margins
        for line in margin
        if abs(line.y - margin[0].y) < line.size
    ]
    numbers = {(page, int(n)) for page, line in outermost for n in _DIGITS.findall(line.text)}
    offsets, pages = Counter(number - page for page, number in numbers), len(margins) // 2
    in_step = {1} | {one for one, count in offsets.items() if count >= min(4, max(2, pages // 2))}
    return {
        line
        for page, line in outermost
        if _PAGE_NUMBER.fullmatch(line.text)
        if not line.text.isdecimal() or int(line.text) - page in in_step
    }


def _heads(page: int, line: Line, body_size: float, is_foot: bool) -> Iterator[_Head]:
    # Slides repeat their titles, but in large type.
    if line.size >= 1.15 * body_size and not _PAGE_NUMBER.fullmatch(line.text):
        return
    numbers = [piece.text for piece in line.pieces if _PAGE_NUMBER.fullmatch(piece.text)]
    is_small = line.size < 0.95 * body_size
    may_count = bool(numbers or is_foot or is_small or _NAMES_PAGE.search(line.text))
    is_paging = _PAGE_OF_PAGES.search(line.text)
    for text in [piece.text for piece in line.pieces if piece.text not in numbers] or [""]:
        values = () if is_paging else tuple(_VALUE.findall(" ".join([text, *numbers])))
        yield _Head(page, line, text, _PASSING.sub("", text), values, may_count)


def _frames(pages: Sequence[_Page], heads: Sequence[_Head]) -> list[int]:
    """Numbers the pages from 1. The steps of a slide, each adding to the last, share a number."""
    counting = {one.line for one in heads if one.may_count and _DIGITS.search(one.line.text)}
    texts = [{line.text for line in lines if line not in counting} for lines, _ in pages]
    return list(accumulate((not last < this for last, this in pairwise(texts)), initial=1))


def _places(heads: Sequence[_Head]) -> list[list[_Head]]:
    places: list[list[_Head]] = []
    for one in sorted(heads, key=lambda one: (round(one.line.size), one.line.y)):
        if not places or abs(one.line.y - places[-1][0].line.y) > _SAME_PLACE:
            places.append([])
        places[-1].append(one)
    return places


def _running_at(place: list[_Head], frames: Sequence[int], body: _Body) -> set[Line]:
    """Returns the lines whose every piece is a steady head, or repeats a heading of the body."""
    taken = sorted({one.page for one in place})
    steady, widespread, explained = set[_Head](), set[_Head](), set[_Head]()
    for heads in _series(place):
        count, total = len({frames[one.page] for one in heads}), frames[-1]
        is_paging = count > 1 and _PAGE_OF_PAGES.search(heads[0].line.text)
        if is_paging or (count >= min(3, max(2, total // 2)) and _is_steady(heads, taken)):
            steady.update(heads)
            if is_paging or count >= _WIDESPREAD * total:
                widespread.update(heads)
            explained.update(heads if heads[0] in widespread else heads[1:])  # one copy stays
    lines = {one.line for one in steady}
    # Where the body also reaches, a repeated line is such as "Note" at the top of a page.
    if 3 * len(lines) < body.lines_at(place[0].line.y):
        return set()
    # Where most pages have a running head, the head of a chapter of one page is one too.
    if len(lines) >= max(3, len(taken) / 2, len(frames) / 4):
        lines = {one.line for one in place}
    doubted = [one for one in place if one.line in lines and one not in explained]
    lines -= {one.line for one in doubted if not body.has(one)}
    return lines | {one.line for one in widespread if _has_long_halves(one.line)}


def _series(place: list[_Head]) -> list[list[_Head]]:
    """Groups the heads by their words, each group in the order of its pages."""
    groups = defaultdict[str, list[_Head]](list)
    for one in sorted(place, key=lambda one: one.page):
        groups[one.words].append(one)
    return [*groups.values()]


def _has_long_halves(line: Line) -> bool:
    """One half of a head may name the book, and the other a section, in words of its own."""
    return sum(len(piece.text) > 8 for piece in line.pieces) == 2


def _is_steady(heads: list[_Head], taken: list[int]) -> bool:
    """`taken` are the pages with any line in their place. None may come between two of them, unless
    left and right pages take turns.
    """
    steps = [(one, next_) for one, next_ in pairwise(heads) if _follows(one, next_)]
    in_a_row = sum(bisect(taken, next_.page - 1) <= bisect(taken, one.page) for one, next_ in steps)
    in_turns = sum(next_.page - one.page == 2 for one, next_ in steps)
    return max(in_a_row, in_turns) >= _STEADY * (len(heads) - 1)


def _follows(one: _Head, next_: _Head) -> bool:
    """A sheet may hold two pages, and a file several papers that each start at 1."""
    if one.page == next_.page or (one.may_count and "1" in next_.values):
        return True
    most = 2 * (next_.page - one.page) if one.may_count else 0
    pairs = zip(one.values, next_.values, strict=False)
    return all(0 <= int(b) - int(a) <= most if (a + b).isdecimal() else a == b for a, b in pairs)


def _apart(lines: Sequence[Line], height: float, edge: float) -> list[Line]:
    """The lines in one margin that a gap parts from the rest, from the edge inwards."""
    ranked, taken = sorted(lines, key=lambda line: abs(line.y - edge)), 0
    for count, line in enumerate(ranked[:6], 1):
        if abs(line.y - edge) > _MARGIN * height:
            break
        gap = abs(ranked[count].y - line.y) if count < len(ranked) else height
        is_number = _PAGE_NUMBER.fullmatch(line.text) and gap > line.size
        taken = count if gap > 1.7 * line.size or is_number else taken
    return ranked[:taken]
