"""Parquet, with typed columns and a question's answers nested."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, BinaryIO

from arro3.core import DataType, Field, Schema
from arro3.io import read_json, write_parquet

from netres.extract.qa.question import Question
from netres.model.fields import FIELDS, Signals
from netres.query.export.records import ExportRecord

# A row group is held in memory, compressed, until it is written. A batch is held as it is.
_GROUP_ROWS = 1000
_BATCH_ROWS = 25


def _list(element: DataType) -> DataType:
    return DataType.list(Field("element", element))


def _struct(types: dict[str, DataType]) -> DataType:
    return DataType.struct([Field(name, type_) for name, type_ in types.items()])


_TEXT, _NUMBER, _FLAG = DataType.string(), DataType.int64(), DataType.bool()
_POST = {"text": _TEXT, "votes": _NUMBER} | dict.fromkeys(
    ("author", "author_url", "license", "published"), _TEXT
)
_ANSWERS = _list(_struct({**_POST, "accepted": _FLAG, "url": _TEXT}))
_TYPES: dict[Any, DataType] = {
    str: _TEXT,
    int: _NUMBER,
    bool: _FLAG,
    float: DataType.float64(),
    datetime: DataType.timestamp("us", tz="UTC"),
    tuple[str, ...]: _list(_TEXT),
    Signals: _list(_TEXT),
    dict[str, int]: _struct(
        dict.fromkeys(
            ("scanned_pages", "garbled_pages", "unread_formulas", "cut", "unread_characters"),
            _NUMBER,
        )
    ),
    Question: _struct(
        {"title": _TEXT, **_POST, "tags": _list(_TEXT), "solved": _FLAG, "answers": _ANSWERS}
    ),
}


def write(records: Iterable[ExportRecord], out: BinaryIO, columns: Sequence[str]) -> None:
    schema = Schema([Field(name, _TYPES[FIELDS[name].type]) for name in columns])
    relay: Any = _Relay((json.dumps(record.to_json()).encode() for record in records), out)
    try:
        batches = read_json(relay, schema, batch_size=_BATCH_ROWS)
        write_parquet(batches, relay, compression="zstd(1)", max_row_group_size=_GROUP_ROWS)
    except BaseException as error:
        # Ctrl-C during arro3's own work is raised as it calls back, before the relay can keep it.
        interrupt = KeyboardInterrupt() if "KeyboardInterrupt" in str(error) else None
        raise relay.error or interrupt or error from None
    if relay.error:
        raise relay.error


class _Relay:
    """The file from which arro3 reads JSON objects, and to which it writes Parquet.

    arro3 panics on an error such as a full disk. So the relay keeps the error, reads as ended, and
    writes no more: without its footer, nobody takes the output for a whole one.
    """

    def __init__(self, lines: Iterator[bytes], out: BinaryIO) -> None:
        self._lines, self._line, self._out = lines, io.BytesIO(), out
        self.error: BaseException | None = None

    def read(self, size: int) -> bytes:
        if not (data := self._line.read(size)):
            self._line = io.BytesIO(self._call(next, self._lines, b""))
            data = self._line.read(size)
        return data

    def write(self, data: bytes) -> int:
        self._call(self._out.write, data)
        return len(data)

    def flush(self) -> None:
        """The output's owner flushes it."""

    def seek(self, *_: int) -> int:
        raise io.UnsupportedOperation  # arro3 asks for this method, and never calls it

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return b"" if self.error else function(*arguments)
        except BaseException as error:
            self.error = error
            return b""
