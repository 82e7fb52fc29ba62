"""CSV for a spreadsheet: UTF-8 with a BOM, no cell a formula, none too long for Excel."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, BinaryIO

from netres.reports.export.cells import fitted_row
from netres.reports.export.records import Record

_FORMULA = re.compile(r"[\t\n]|[\s\ufeff\u200b]*[=+\-@＝＋－＠]")


def write(records: Iterable[Record], out: BinaryIO, columns: Sequence[str]) -> None:
    write_row = row_writer(out, columns)
    for record in records:
        write_row(record.to_json())


def row_writer(out: BinaryIO, columns: Sequence[str]) -> Callable[[Mapping[str, Any]], None]:
    """Writes the header at once."""
    writer = csv.writer(codecs.getwriter("utf-8-sig")(out), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*columns, "truncated"])

    def write_row(data: Mapping[str, Any]) -> None:
        row = fitted_row(data, columns, lambda text: f"'{text}" if _FORMULA.match(text) else text)
        writer.writerow([str(cell).lower() if isinstance(cell, bool) else cell for cell in row])

    return write_row
