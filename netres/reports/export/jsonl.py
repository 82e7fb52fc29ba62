"""JSON Lines in UTF-8."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from netres.reports.export.records import Record

# JSON allows these bare, but a terminal obeys them or a reader takes them for a line's end.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def write(records: Iterable[Record], out: BinaryIO, columns: Sequence[str]) -> None:
    for record in records:
        out.write(line(record))


def line(record: Record) -> bytes:
    text = json.dumps(record.to_json(), ensure_ascii=False)
    return _UNSAFE.sub(lambda char: f"\\u{ord(char[0]):04x}", text).encode() + b"\n"
