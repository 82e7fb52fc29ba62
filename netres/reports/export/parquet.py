"""Parquet, with typed columns and a question's answers nested."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any, BinaryIO

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from netres.reports.export.records import Record
from netres.reports.items import Item

# A row group is held in memory until it is written.
_GROUP_ROWS = 10_000
_GROUP_CHARS = 8_000_000

_TEXT, _NUMBER, _FLAG = pa.string(), pa.int64(), pa.bool_()
_POST = {"text": _TEXT, "votes": _NUMBER} | dict.fromkeys(
    ("author", "author_url", "license", "published"), _TEXT
)
_ANSWER = pa.struct({**_POST, "accepted": _FLAG, "url": _TEXT})
_QUESTION = pa.struct(
    {
        "title": _TEXT,
        **_POST,
        "tags": pa.list_(_TEXT),
        "solved": _FLAG,
        "answers": pa.list_(_ANSWER),
    }
)
_TIMES = ("last_modified", "fetched_at", "gone_at", "archived_at")
_SCHEMA = pa.schema(
    {field.name: _TEXT for field in fields(Item)}
    | dict.fromkeys(("id", "size", "duplicate_of", "revision"), _NUMBER)
    | dict.fromkeys(_TIMES, pa.timestamp("us", "UTC"))
    | {"question": _QUESTION, "keywords": pa.list_(_TEXT), "pagerank": pa.float64()}
    | {"rendered": _FLAG, "gone": _FLAG, "text": _TEXT}
)


def write(records: Iterable[Record], out: BinaryIO) -> None:
    with ParquetWriter(out, _SCHEMA, compression="zstd") as writer:
        rows: list[dict[str, Any]] = []
        chars = 0
        for record in records:
            item = record.item
            rows.append(record.to_json() | {name: getattr(item, name) for name in _TIMES})
            chars += len(record.text or "") + len(item.question.full_text if item.question else "")
            if len(rows) == _GROUP_ROWS or chars >= _GROUP_CHARS:
                writer.write_table(pa.Table.from_pylist(rows, _SCHEMA))
                rows, chars = [], 0
        if rows:
            writer.write_table(pa.Table.from_pylist(rows, _SCHEMA))
