"""Parquet, with typed columns and a question's answers nested."""

from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from netres.reports.export.records import Record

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
_NUMBERS = ("id", "size", "duplicate_of", "revision", "pages", "ocr_pages", "near_duplicate_of")
_TYPES = (
    dict.fromkeys(_NUMBERS, _NUMBER)
    | dict.fromkeys(_TIMES, pa.timestamp("us", "UTC"))
    | {"question": _QUESTION, "keywords": pa.list_(_TEXT), "pagerank": pa.float64()}
    | dict.fromkeys(("gone", "rendered"), _FLAG)
)


def write(records: Iterable[Record], out: BinaryIO, columns: Sequence[str]) -> None:
    schema = pa.schema({name: _TYPES.get(name, _TEXT) for name in columns})
    with ParquetWriter(out, schema, compression="zstd") as writer:
        rows: list[dict[str, Any]] = []
        chars = 0
        for record in records:
            item = record.item
            rows.append(record.to_json() | {name: getattr(item, name) for name in _TIMES})
            chars += sum(len(text or "") for text in record.extras.values())
            chars += len(item.question.full_text if item.question else "")
            if len(rows) == _GROUP_ROWS or chars >= _GROUP_CHARS:
                writer.write_table(pa.Table.from_pylist(rows, schema))
                rows, chars = [], 0
        if rows:
            writer.write_table(pa.Table.from_pylist(rows, schema))
