"""The rows of `fileinfo` as values, and their text."""

import heapq
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any

from netres.catalog import Catalog
from netres.catalog.texts import load_texts
from netres.errors import NetresError
from netres.files import FileStore
from netres.outcomes import PAGE_TYPES
from netres.web.page import Page, read_page
from netres.web.qa.question import Question
from netres.web.urls import parse

_BATCH = 200
_LARGEST_ID = 2**63 - 1


@dataclass(frozen=True, slots=True)
class Item:
    """One row of `fileinfo`. Times are in UTC."""

    id: int
    url: str
    host: str
    pagetype: str
    title: str
    content_type: str
    size: int
    sha256: str
    path: str
    last_modified: datetime | None
    fetched_at: datetime
    referrer: str | None
    anchor: str | None
    original_name: str | None
    encoding: str | None
    question: Question | None
    keywords: tuple[str, ...]
    flag: str | None
    duplicate_of: int | None
    gone_at: datetime | None
    pagerank: float | None
    revision: int
    rendered: bool = False
    archived_at: datetime | None = None
    archive_url: str | None = None

    @property
    def gone(self) -> bool:
        return self.gone_at is not None

    def to_json(self) -> dict[str, Any]:
        data = {name: getattr(self, name) for name in _COLUMNS}
        data |= {name: v.isoformat() for name, v in data.items() if isinstance(v, datetime)}
        question = self.question.to_json() if self.question else None
        return data | {"question": question, "keywords": [*self.keywords], "gone": self.gone}


_COLUMNS = tuple(field.name for field in fields(Item))
# The deleted rows, in the shape of `fileinfo`: gone, with an empty path.
_DELETED = """(
    SELECT *, '' AS title, '' AS content_type, 0 AS size, '' AS sha256, '' AS path,
        NULL AS last_modified, NULL AS referrer, NULL AS anchor, NULL AS original_name,
        NULL AS encoding, NULL AS question, NULL AS keywords, NULL AS flag,
        NULL AS duplicate_of, NULL AS pagerank, 0 AS rendered, NULL AS archived_at,
        NULL AS archive_url
    FROM deletions
) AS deleted"""


@dataclass(frozen=True, slots=True)
class Selection:
    """Which items. A time with no zone is in UTC."""

    pagetype: str | None = None
    host: str | None = None
    since: datetime | None = None  # fetched then or later
    until: datetime | None = None  # fetched before then
    duplicates: bool = True
    gone: bool = True

    def __post_init__(self) -> None:
        if self.pagetype and self.pagetype not in PAGE_TYPES:
            raise NetresError(
                f"there is no type {self.pagetype!r}: give one of {', '.join(PAGE_TYPES)}"
            )
        if self.host:
            object.__setattr__(self, "host", _host_name(self.host))
        for name in ("since", "until"):
            if time := getattr(self, name):
                if not isinstance(time, datetime):
                    raise NetresError(f"{name} cannot be {time!r}: give a datetime")
                aware = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
                object.__setattr__(self, name, aware)

    def sql(self) -> tuple[str, list[Any]]:
        tests = {
            "pagetype = ?": self.pagetype,
            "host = ?": self.host,
            "fetched_at >= ?": self.since,
            "fetched_at < ?": self.until,
        }
        given = {test: value for test, value in tests.items() if value}
        clauses = [
            *given,
            "1 = 1" if self.duplicates else "duplicate_of IS NULL",
            "1 = 1" if self.gone else "gone_at IS NULL",
        ]
        return " AND ".join(clauses), list(given.values())


def select_items(
    catalog: Catalog, clauses: str, parameters: Sequence[Any], table: str = "fileinfo"
) -> list[Item]:
    """`clauses` is the SQL that follows WHERE."""
    sql = f"SELECT {', '.join(_COLUMNS)} FROM {table} WHERE {clauses}"
    return [_item(row) for row in catalog.rows(sql, parameters)]


def get_item(catalog: Catalog, id: int) -> Item | None:
    found = select_items(catalog, "id = ?", [id]) if 0 < id <= _LARGEST_ID else []
    return found[0] if found else None


def list_items(
    catalog: Catalog,
    pagetype: str | None = None,
    host: str | None = None,
    before_id: int | None = None,
    limit: int = 50,
) -> list[Item]:
    """Newest first."""
    where, parameters = Selection(pagetype, host).sql()
    before = _LARGEST_ID if before_id is None else max(0, min(before_id, _LARGEST_ID))
    clauses = f"{where} AND id < ? ORDER BY id DESC LIMIT ?"
    return select_items(catalog, clauses, [*parameters, before, max(0, min(limit, _LARGEST_ID))])


def walk_items(
    catalog: Catalog,
    selection: Selection,
    column: str,
    after: int = 0,
    upto: int = _LARGEST_ID,
    table: str = "fileinfo",
) -> Iterator[Item]:
    """In the order of `id` or `revision`, in flat memory and with no transaction held open."""
    where, parameters = selection.sql()
    clauses = f"{where} AND {column} > ? AND {column} <= ? ORDER BY {column} LIMIT {_BATCH}"
    while batch := select_items(catalog, clauses, [*parameters, after, upto], table):
        yield from batch
        after = getattr(batch[-1], column)


def walk_changes(catalog: Catalog, selection: Selection, after: int, upto: int) -> Iterator[Item]:
    """The rows changed or deleted between two revisions, in order. From 0, only those there now."""
    walks = (
        walk_items(catalog, selection, "revision", after, upto, table)
        for table in (("fileinfo", _DELETED) if after else ("fileinfo",))
    )
    return heapq.merge(*walks, key=lambda item: item.revision)


def item_text(catalog: Catalog, store: FileStore, item: Item) -> str:
    """All of an item's text; '' if it has none, or if its file is no longer there."""
    if item.question:
        return item.question.full_text
    if item.pagetype not in ("webpage", "quiz"):
        return load_texts(catalog, [item.id]).get(item.id, "")
    try:
        return item_page(store, item).text
    except FileNotFoundError:
        return ""


def item_page(store: FileStore, item: Item) -> Page:
    """A stored page, decoded as the crawl decoded it. Raises FileNotFoundError."""
    with store.open(item.path) as file:
        body = file.read()
    url = parse(item.url)
    assert url is not None
    if item.encoding in (None, "utf-8"):
        return read_page(body, url, f"text/html; charset={item.encoding}")
    source = body.decode(item.encoding, "replace").removeprefix("\ufeff").replace("\0", "")
    return Page(source.encode(errors="replace"), url, item.encoding)


def _item(row: Sequence[Any]) -> Item:
    values = dict(zip(_COLUMNS, row, strict=True))
    question = json.loads(values["question"] or "null")
    values["question"] = Question.from_json(question) if question else None
    values["keywords"] = tuple(json.loads(values["keywords"] or "null") or ())
    values["rendered"] = bool(values["rendered"])
    return Item(**values)


def _host_name(text: str) -> str:
    """A host as the catalog spells it, from any spelling of it or from a URL."""
    text = text.strip()
    url = parse(text if "://" in text else f"http://{text}") or parse(f"http://[{text}]")
    if url is None:
        raise NetresError(f"{text!r} is not a host name: give one such as ocw.mit.edu")
    return url.host
