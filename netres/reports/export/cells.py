"""A record as a spreadsheet's row."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

_CELL_UNITS = 32_767  # of UTF-16: Excel's limit
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def fitted_row(
    data: Mapping[str, Any], columns: Sequence[str], escape: Callable[[str], str]
) -> list[Any]:
    """A cell for each column, and a last one that names those that were cut."""
    cells = {name: _cell(data[name], escape) for name in columns}
    fitted = {name: _fit(cell) for name, cell in cells.items()}
    return [*fitted.values(), " ".join(name for name in columns if fitted[name] != cells[name])]


def _cell(value: Any, escape: Callable[[str], str]) -> Any:
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    return escape(_CONTROL.sub(" ", value.replace("\r\n", "\n")))


def _fit(cell: Any) -> Any:
    if not isinstance(cell, str) or len(cell) <= _CELL_UNITS // 2:
        return cell
    return cell[:_CELL_UNITS].encode("utf-16-le")[: 2 * _CELL_UNITS].decode("utf-16-le", "ignore")
