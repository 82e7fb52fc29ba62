"""Puts a formula of several storeys, such as a matrix or a sum with limits, into its line.

TeX draws such a formula where it stands: the line up to it, each storey, and the rest of the line.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter

from netres.extract.documents.pdf.glyphs import Span

Row = list[Span]  # what is drawn from left to right on one baseline

_LEFT = attrgetter("x0")
_HIGHEST = 3.5  # in ems, above or under the baseline
_WIDEST_GAP = 1.3  # in ems
_MOST_ROWS = 80
_PROSE = re.compile(r"(?:[^\W\d_]{3,} ){3}|[\u3400-\u9fff]{8}")
_OPERATORS = "∑∏∫∬∭∮⋃⋂√"
# These hang from their tops, off the baseline. The lower pieces of a tall bracket have no text.
_LARGE_SIGNS = re.compile(rf"[\0- ()\[\]{{}}|⌊⌋⌈⌉⟨⟩{_OPERATORS}\ufe00-\ufe0f]*")


def with_stacks(rows: list[Row], spelled: Callable[[Sequence[Span]], str]) -> list[Row]:
    """Takes a page's rows in the order of drawing. `spelled` gives the text of one storey."""
    out, start = [], 0
    while start < len(rows):
        count, base = _extent(rows[start : start + _MOST_ROWS])
        out.append(_joined(rows[start : start + count], base, spelled) if base else rows[start])
        start += count
    return out


def _extent(rows: list[Row]) -> tuple[int, Span | None]:
    """Returns how many of the rows make one line, and a span on its baseline if that is over one.

    A formula reaches both over and under the line, or ends with a bracket, or the line goes on
    after it. An indented next line does none of these.
    """
    first, *rest = rows
    reach, em = first[-1].x1, first[-1].size
    if not rest or rest[0][0].x0 < reach - 2 * em:  # the next line, as nearly always
        return 1, None
    base = _base(first)
    if first[0].text.strip()[:1] in tuple(_OPERATORS) and _is_sign(first[:1]):
        bases = (_base(row) for row in rest[:3] if not _is_sign(row))
        base = next((one for one in bases if one.size > 0.85 * first[0].size), base)
    left, em, count = reach, base.size, 1
    sides = set() if _is_level(_base(first), base) else {True}  # whether each storey is above
    for index, row in enumerate(rest, 2):
        main = _base(row)
        overlap = (2 if main.size < 0.85 * em else 0.5) * em  # a limit is wider than its sign
        is_near = abs(main.y - base.y) < _HIGHEST * em and main.size < 1.5 * em
        if not is_near or not left - overlap < row[0].x0 < reach + _WIDEST_GAP * em:
            break
        if not (is_level := _is_level(main, base)):
            if main.mono or _PROSE.search(_text(row)):
                break
            if sides == {True} and main.y > base.y and row[0].x0 > left:
                count = index
            sides.add(main.y < base.y)
        if sides and (is_level or _is_sign(row)) and row[0].x0 > reach - em:
            count = index
        reach = max(reach, row[-1].x1)
    return count, base if count > 1 else None


def _joined(rows: list[Row], base: Span, spelled: Callable[[Sequence[Span]], str]) -> Row:
    line, storeys = [], []
    for row in rows:
        if row is rows[0] and _is_level(_base(row), base):
            line += row
            continue
        # A sign's top may be level with its upper limit, or with a matrix's first row.
        is_hanging = not _is_level(row[0], base) and _is_sign(row[:1])
        count = len(row) if _is_sign(row) else int(is_hanging and _hangs(row))
        line += [replace(span, y=base.y, size=base.size) for span in row[:count]]
        storeys += [row[count:]] if row[count:] else []
    for stack in _stacks(storeys):
        large = [row for row in stack if _base(row).size > 0.85 * base.size]
        if len(large) > 1:
            text = "; ".join(spelled(row).strip() for row in stack)
            x0, x1 = min(row[0].x0 for row in stack), max(row[-1].x1 for row in stack)
            before = _text(sorted((span for span in line if span.x0 < x0), key=_LEFT))
            text = text if before.rstrip().endswith(("(", "[", "{")) else f" [{text}]"
            line.append(Span(text, x0, x1, base.y, base.size, False, False))
            continue
        line += _moved(large[0], base.y) if large else []
        if limits := [row for row in reversed(stack) if row not in large]:
            # The limits follow their sign, as its index and its exponent.
            middle = (limits[0][0].x0 + limits[0][-1].x1) / 2
            sign = max((span for span in line if span.x0 < middle), key=_LEFT, default=base)
            line += [_limit(row, sign.x1 - 1, base, spelled(row)) for row in limits]
    return line


def _limit(row: Row, x: float, base: Span, text: str) -> Span:
    y = base.y + (0.2 if _base(row).y > base.y else -0.4) * base.size
    return Span(text, x, max(x, row[-1].x1), y, 0.7 * base.size, False, False)


def _stacks(rows: list[Row]) -> list[list[Row]]:
    """Groups the rows that stand over one another: from left to right, each from the top down."""
    groups: list[list[Row]] = []
    right = 0.0
    for row in sorted(rows, key=lambda row: row[0].x0):
        if not groups or row[0].x0 > right - 0.2 * row[0].size:
            groups.append([])
        groups[-1].append(row)
        right = max(right, row[-1].x1)
    stacks = []
    for group in groups:
        stack: list[Row] = []
        for row in sorted(group, key=lambda row: _base(row).y):
            if stack and _is_level(_base(row), _base(stack[-1])):
                row = sorted(stack.pop() + row, key=_LEFT)
            stack.append(row)
        stacks.append(stack)
    return stacks


def _hangs(row: Row) -> bool:
    """Whether the sign that begins a row is no part of it, unlike the bracket of (a+b)."""
    sign = row[0].text.strip()
    return sign in _OPERATORS or not _is_level(row[0], _base(row[1:]))


def _moved(row: Row, y: float) -> Row:
    shift = y - _base(row).y
    return [replace(span, y=span.y + shift) for span in row]


def _text(row: Row) -> str:
    return "".join(span.text for span in row)


def _is_sign(row: Row) -> bool:
    return bool(_LARGE_SIGNS.fullmatch(_text(row)))


def _base(row: Row) -> Span:
    return max(row, key=lambda span: (not _is_sign([span]), round(span.size)))


def _is_level(span: Span, base: Span) -> bool:
    return abs(span.y - base.y) < 0.3 * base.size
