"""An Excel workbook. Text stays text: no cell is a formula, or a number that was not one."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from netres.reports.export.cells import fitted_row
from netres.reports.export.records import Record

_SHEET_ROWS = 1_048_575  # Excel's limit, less the header
# Excel reads _x0041_ as "A", unless its first underscore is itself written that way.
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


def write(records: Iterable[Record], out: BinaryIO, columns: Sequence[str]) -> None:
    book = Workbook(write_only=True)  # which keeps the rows in a temporary file
    sheet = _new_sheet(book, columns)
    try:
        for number, record in enumerate(records):
            if number and number % _SHEET_ROWS == 0:
                sheet = _new_sheet(book, columns)
            row = fitted_row(record.to_json(), columns, lambda text: _ESCAPE.sub("_x005F_", text))
            sheet.append([_cell(sheet, value) for value in row])
    except BaseException:
        for unfinished in book.worksheets:  # or each complains when it is collected
            unfinished.close()
        raise
    book.save(out)


def _new_sheet(book: Workbook, columns: Sequence[str]) -> Any:
    sheet = book.create_sheet("items")
    sheet.freeze_panes = "A2"
    sheet.append([*columns, "truncated"])
    return sheet


def _cell(sheet: Any, value: object) -> object:
    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, value)
    cell.data_type = "s"
    cell.number_format = "@"  # so that it stays text when someone edits it
    return cell
