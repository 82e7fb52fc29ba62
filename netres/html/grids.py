"""Places a table's cells in their columns, as a browser does."""

import re
from collections.abc import Iterator

from turbohtml import Element

from netres.html.unseen import NOT_DISPLAYED

__all__ = ["CELLS", "grid", "is_grid", "number_in"]

CELLS = ("td", "th")
_MAX_COLUMNS = 100  # a merged cell reaches no further
_ALL_ROWS = 1 << 30
_NUMBER = re.compile(r"\s*\+?([0-9]{1,8})(?![0-9])")
_MAY_TAKE_NO_ROOM = ":is(td, th):is([hidden], [style*=none i])"


def is_grid(table: Element) -> bool:
    """A table of one column or one row, or with code or a table in it, only lays out its cells."""
    if next(table.iter_elements(("table", "pre", "blockquote")), None):
        return False
    return 1 < len(table.select("tr")) < len(table.select("td, th"))


def grid(table: Element) -> Iterator[list[Element | None]]:
    """Yields each row's cells in their columns. None is a place that a merged cell covers."""
    covered: dict[int, int] = {}  # for a column, the first row in which it is free again
    group, skipped = None, _stray_cells(table)
    for index, row in enumerate(table.iter_elements("tr")):
        if row.parent != group:  # no cell reaches out of its <thead> or <tbody>
            group, covered = row.parent, {}
        cells: list[Element | None] = []
        for cell in row.iter_elements(CELLS):
            if cell in skipped:
                continue
            while covered.get(len(cells), 0) > index:
                cells.append(None)
            if cell.matches("[colspan], [rowspan]"):
                end = min(len(cells) + (number_in(cell, "colspan") or 1), _MAX_COLUMNS)
                free = index + (number_in(cell, "rowspan") or _ALL_ROWS)
                covered.update(dict.fromkeys(range(len(cells), end), free))
            cells.append(cell)
        yield cells


def number_in(node: Element, attribute: str) -> int:
    """Returns the number that an attribute starts with, or else 1."""
    return int(found[1]) if (found := _NUMBER.match(node.attr(attribute) or "")) else 1


def _stray_cells(table: Element) -> set[Element]:
    """Returns the hidden cells, which would push the others out of their columns.

    A whole hidden column pushes none, and may be shown on a wider screen, so it stays.
    """
    hidden = {
        cell
        for cell in table.select(_MAY_TAKE_NO_ROOM)
        if "hidden" in cell.attrs or NOT_DISPLAYED.search(cell.attr("style") or "")
    }
    rows = table.iter_elements("tr") if hidden else ()
    patterns = {tuple(cell in hidden for cell in row.iter_elements(CELLS)) for row in rows}
    return hidden if len(patterns) > 1 else set()
