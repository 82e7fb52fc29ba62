"""CSV for a spreadsheet: UTF-8 with a BOM, no cell a formula, none too long for Excel."""

import codecs
import csv
import json
import re
from collections.abc import Iterable
from dataclasses import fields
from typing import Any, BinaryIO

from netres.reports.export.records import Record
from netres.reports.items import Item

_COLUMNS = (*(field.name for field in fields(Item)), "gone", "text")
_CELL_UNITS = 32_767  # of UTF-16
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"[\t\n]|[\s\ufeff\u200b]*[=+\-@＝＋－＠]")


def write(records: Iterable[Record], out: BinaryIO) -> None:
    writer = csv.writer(codecs.getwriter("utf-8-sig")(out), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*_COLUMNS, "truncated"])
    for record in records:
        data = record.to_json()
        cells = {name: _cell(data[name]) for name in _COLUMNS}
        fitted = {name: _fit(cell) for name, cell in cells.items()}
        cut = [name for name in _COLUMNS if fitted[name] != cells[name]]
        writer.writerow([*fitted.values(), " ".join(cut)])


def _cell(value: Any) -> Any:
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    value = _CONTROL.sub(" ", value.replace("\r\n", "\n"))
    return f"'{value}" if _FORMULA.match(value) else value


def _fit(cell: Any) -> Any:
    if not isinstance(cell, str) or len(cell) <= _CELL_UNITS // 2:
        return cell
    return cell[:_CELL_UNITS].encode("utf-16-le")[: 2 * _CELL_UNITS].decode("utf-16-le", "ignore")
