"""Puts a formula of several storeys, such as a matrix, into its line.

TeX draws such a formula where it stands: the line up to it, each storey, and the rest of the line.
"""

import re
from dataclasses import replace

from netres.extract.documents.pdf.glyphs import LEFT, Span
from netres.extract.documents.pdf.scripts import as_script, spelled

Row = list[Span]  # what is drawn from left to right on one baseline

_HIGHEST = 3.5  # in ems, above or under the baseline
_WIDEST_GAP = 1.3  # in ems
_MOST_ROWS = 80
_PROSE = re.compile(r"(?:[^\W\d_]{3,} ){3}|[\u3400-\u9fff]{8}")


def with_stacks(rows: list[Row]) -> list[Row]:
    """Takes a page's rows in the order of drawing."""
    out, start = [], 0
    while start < len(rows):
        count, base = _extent(rows[start : start + _MOST_ROWS])
        out.append(_joined(rows[start : start + count], base) if base else rows[start])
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
    left, em, count = reach, base.size, 1
    sides = set[bool]()  # whether each storey is above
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
        if sides and is_level and row[0].x0 > reach - em:
            count = index
        reach = max(reach, row[-1].x1)
    return count, base if count > 1 else None


def _joined(rows: list[Row], base: Span) -> Row:
    line = list(rows[0])
    for stack in _stacks(rows[1:]):
        large = [row for row in stack if _base(row).size > 0.85 * base.size]
        if len(large) > 1:
            text = "; ".join(spelled(row).strip() for row in stack)
            x0, x1 = min(row[0].x0 for row in stack), max(row[-1].x1 for row in stack)
            before = _text(sorted((span for span in line if span.x0 < x0), key=LEFT))
            text = text if before.rstrip().endswith(("(", "[", "{")) else f" [{text}]"
            line.append(Span(text, x0, x1, base.y, base.size, False, False))
            continue
        line += _moved(large[0], base.y) if large else []
        if limits := [row for row in reversed(stack) if row not in large]:
            # The limits follow their sign, as its index and its exponent.
            middle = (limits[0][0].x0 + limits[0][-1].x1) / 2
            sign = max((span for span in line if span.x0 < middle), key=LEFT, default=base)
            line += [
                as_script(row, replace(base, x1=sign.x1), _base(row).y < base.y) for row in limits
            ]
    return line


def _stacks(rows: list[Row]) -> list[list[Row]]:
    """Groups the rows that stand over one another: from left to right, each from the top down."""
    groups: list[list[Row]] = []
    right = 0.0
    for row in sorted(rows, key=lambda row: row[0].x0):
        if not groups or row[0].x0 > right - 0.2 * row[0].size:
            groups.append([])
        groups[-1].append(row)
        right = max(right, row[-1].x1)
    stacks: list[list[Row]] = []
    for group in groups:
        stack: list[Row] = []
        for row in sorted(group, key=lambda row: _base(row).y):
            if stack and _is_level(_base(row), _base(stack[-1])):
                row = sorted(stack.pop() + row, key=LEFT)
            stack.append(row)
        # Some programs draw a matrix column by column.
        last = stacks[-1] if stacks else []
        is_column = len({round(_base(row).size) for row in last + stack}) == 1  # no sign and limit
        is_near = is_column and last and stack[0][0].x0 - last[0][-1].x1 < 2.5 * stack[0][0].size
        if (
            is_near
            and len(last) == len(stack) > 1
            and all(map(_is_level, map(_base, last), map(_base, stack)))
        ):
            for left, row in zip(last, stack, strict=True):
                left += [replace(row[0], text=f" {row[0].text.lstrip()}"), *row[1:]]
        else:
            stacks.append(stack)
    return stacks


def _moved(row: Row, y: float) -> Row:
    shift = y - _base(row).y
    return [replace(span, y=span.y + shift) for span in row]


def _text(row: Row) -> str:
    return "".join(span.text for span in row)


def _base(row: Row) -> Span:
    return max(row, key=lambda span: round(span.size))


def _is_level(span: Span, base: Span) -> bool:
    return abs(span.y - base.y) < 0.3 * base.size
