"""Writes `fileinfo`: one row a URL, which keeps its first id."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, NamedTuple, Protocol

from netres.catalog import holdings, rights, versions
from netres.catalog.base import Catalog
from netres.catalog.crawls import Crawl
from netres.catalog.texts import save_texts
from netres.catalog.versions import Version
from netres.extract.documents.document import UNREAD, UNREADABLE
from netres.model.fields import COLUMNS, FROM_FILE
from netres.model.outcomes import HTML_TYPES
from netres.model.tasks import Record
from netres.model.urls import Url

# A row keeps the URL that it was first stored under.
_FROM_RECORD = [name for name in COLUMNS if name in Record._fields and name != "url"]
_BY_ID = ("fileinfo", "document_texts", "extracts", "extract_marks", "page_lines")
_MANY_HEIRS = 50
_to_json = json.JSONEncoder(ensure_ascii=False).encode


class Linked(Protocol):
    """The link that led to an item."""

    @property
    def referrer(self) -> str | None: ...

    @property
    def anchor(self) -> str: ...


def _is_unusable(flag: str | None, size: int) -> bool:
    """Says whether any readable copy of its URL is better, however old."""
    return flag in UNREADABLE or size == 0


class Existing(NamedTuple):
    id: int
    key: bytes
    pagetype: str
    sha256: str
    path: str
    content_key: bytes
    question: str | None
    keywords: str | None
    duplicate_of: int | None
    gone_at: datetime | None
    damaged: int
    context: str | None
    fetched_at: datetime
    archived_at: datetime | None
    flag: str | None
    size: int
    encoding: str | None
    sent_rights: str | None

    def is_newer_than(self, record: Record) -> bool:
        """An archive's copy never replaces a later one, unless that one is damaged or unusable.

        Nor does it bring back a row that has gone since the copy was taken.
        """
        if self.gone_at and record.archived_at and record.archived_at <= self.gone_at:
            return not self.damaged
        if (self.archived_at, self.sha256) == (record.archived_at, record.sha256):
            return False  # the same copy, read with its further pages or under other keywords
        if _is_unusable(self.flag, self.size) and not _is_unusable(record.flag, record.size):
            return False
        taken = self.archived_at or self.fetched_at
        return bool(record.archived_at and record.archived_at <= taken and not self.damaged)

    def keeps_its_file(self, record: Record) -> bool:
        if self.is_newer_than(record) or (self.pagetype, record.pagetype) == ("quiz", "webpage"):
            return True
        if self.flag in UNREAD and record.flag != self.flag:
            return False  # read at last: the same bytes, but a new title, text and duplicates
        if self.damaged or self.pagetype != record.pagetype or record.is_rewritten:
            return False
        # A page's markup may hold a token or an advert, so only its text counts.
        is_page = self.pagetype in HTML_TYPES
        return self.sha256 == record.sha256 or (is_page and self.content_key == record.content_key)


def find(catalog: Catalog, keys: Sequence[bytes]) -> dict[bytes, Existing]:
    sql = f"SELECT {', '.join(Existing._fields)} FROM fileinfo WHERE key IN ({{each}})"
    return {row[1]: Existing(*row) for row in catalog.among(sql, keys)}


@contextmanager
def writing(catalog: Catalog, now: float, crawl: Crawl | None = None) -> Iterator["FileInfoWriter"]:
    """Use it inside a transaction. If `crawl` is in an update, what changes is noted for it."""
    first = catalog.value("SELECT revision FROM collection")
    writer = FileInfoWriter(catalog, first, datetime.fromtimestamp(now, UTC))
    yield writer
    writer.replace_gone_firsts()
    versions.add(catalog, writer.replaced, now)
    if crawl and crawl.passes > 1:
        catalog.batch(
            "INSERT INTO changes VALUES {each} ON CONFLICT (crawl_id, pass, item_id) DO UPDATE "
            "SET kind = excluded.kind "
            # A new question that gets its further answers in the same pass is still new.
            "WHERE excluded.kind <> 'changed'",
            [
                (crawl.id, id_, crawl.passes, kind, crawl.opened_at)
                for id_, kind in writer.changes.items()
            ],
        )
    if writer.revision != first:
        catalog.rows("UPDATE collection SET revision = ?", [writer.revision])


def take_revisions(catalog: Catalog, count: int) -> range:
    """Reserves revision numbers, inside a transaction that has no FileInfoWriter."""
    if not count:
        return range(0)
    last = catalog.value(
        "UPDATE collection SET revision = revision + ? RETURNING revision", [count]
    )
    return range(last - count + 1, last + 1)


class FileInfoWriter:
    def __init__(self, catalog: Catalog, revision: int, now: datetime) -> None:
        self.revision = revision
        self.unused_paths: list[str] = []  # to delete once the transaction has committed
        self.replaced: list[Version] = []
        self.changes: dict[int, str] = {}  # by id: "new", "changed" or "gone"
        self._catalog = catalog
        self._now = now
        self._regrouped: list[int] = []  # rows that have gone, come back or become duplicates

    def find(self, keys: Sequence[bytes]) -> dict[bytes, Existing]:
        return find(self._catalog, keys)

    def insert(self, new: Sequence[tuple[Record, Linked]]) -> None:
        """Adds rows for URLs that have none. No URL may come twice."""
        if not new:
            return
        rows: list[dict[str, Any]] = [
            {"url": record.url.href, "key": record.url.key, "host": record.url.host}
            | {"referrer": task.referrer, "anchor": task.anchor or None}
            | self._columns(record)
            | {"revision": self._next_revision()}
            for record, task in new
        ]
        firsts = self._firsts([record for record, _ in new])
        # A duplicate of a row in this batch waits until that row has its id.
        later, ready = [], []
        claimed: set[bytes | str] = set()
        for row in rows:
            row["duplicate_of"] = firsts.get(row["sha256"]) or firsts.get(row["content_key"])
            marks = {row["sha256"], row["content_key"]}
            if row["duplicate_of"] is None and marks & claimed:
                later.append(row)
            elif row["duplicate_of"] is None:
                claimed |= marks
            ready.append(tuple(row.values()))
        ids: dict[bytes, int] = dict(
            self._catalog.insert("fileinfo", ", ".join(rows[0]), ready, "RETURNING key, id")
        )
        for row in later:
            first = next(
                ids[one["key"]]
                for one in rows
                if one["duplicate_of"] is None
                and (one["sha256"] == row["sha256"] or one["content_key"] == row["content_key"])
            )
            row["duplicate_of"] = first
            self._set(ids[row["key"]], {"duplicate_of": first})
        self._regrouped += [row["duplicate_of"] for row in rows if row["duplicate_of"]]
        self.changes |= dict.fromkeys(ids.values(), "new")
        save_texts(self._catalog, {ids[r.url.key]: r.text for r, _ in new if r.text})

    def update(self, old: Existing, record: Record) -> None:
        if old.keeps_its_file(record):
            self.unused_paths.append(record.path)
            if record.gone_at:
                if record.gone_at >= (old.archived_at or old.fetched_at):
                    self.mark_gone(old, record.gone_at)
            elif not old.is_newer_than(record):
                self._refresh(old, record)
            return
        if old.damaged:
            self.unused_paths.append(old.path)
        else:
            self.replaced.append(Version(old.id, old.path, old.size, old.sha256, old.fetched_at))
        if old.gone_at or old.sha256 != record.sha256 or old.content_key != record.content_key:
            self.changes.setdefault(old.id, "new" if old.gone_at else "changed")
        changes = self._columns(record) | dict.fromkeys(FROM_FILE) | {"damaged": 0}
        changes["context"] = record.context or old.context
        if record.sent_rights is None:
            del changes["sent_rights"]
        if record.content_key != old.content_key:
            self._release(old)
            self._hand_over(old.id)
            firsts = {k: id_ for k, id_ in self._firsts([record]).items() if id_ != old.id}
            changes["duplicate_of"] = firsts.get(record.sha256) or firsts.get(record.content_key)
        self._revise(old.id, changes)
        self._regrouped.append(old.id)
        self._catalog.rows("DELETE FROM document_texts WHERE id = ?", [old.id])
        save_texts(self._catalog, {old.id: record.text} if record.text else {})

    def update_late(self, old: Existing, record: Record, fetched_at: datetime) -> None:
        """Updates a row with a reply that has waited. If the row is newer, it becomes a version."""
        if old.fetched_at <= fetched_at or record.archived_at:
            now, self._now = self._now, fetched_at
            self.update(old, record)
            self._now = now
        else:
            self.replaced.append(
                Version(old.id, record.path, record.size, record.sha256, fetched_at)
            )

    def confirm(self, rows: Sequence[Existing]) -> None:
        """Notes that the server has called these items unchanged."""
        self._catalog.among(
            "UPDATE fileinfo SET fetched_at = ? WHERE id IN ({each})",
            [row.id for row in rows],
            [self._now],
        )
        for row in rows:
            if row.gone_at:
                self._revise(row.id, {"gone_at": None})
                self.changes[row.id] = "new"
                self._regrouped.append(row.id)

    def mark_duplicate(self, copy: Existing, original: Existing) -> None:
        """Makes `copy` and its own duplicates into duplicates of the original.

        If the copy was its content's first row, the original takes that place.
        """
        first = original.duplicate_of or original.id
        if first == copy.id:
            first = original.id
            self._revise(first, {"duplicate_of": None})
        if copy.duplicate_of != first:
            sql = "SELECT id FROM fileinfo WHERE duplicate_of = ?"
            for id_ in [copy.id, *(row[0] for row in self._catalog.rows(sql, [copy.id]))]:
                self._revise(id_, {"duplicate_of": first})

    def set_apart(self, row: Existing) -> None:
        """It has another page's text but not its content, so only equal bytes make it a copy."""
        first = self._firsts([row]).get(row.sha256)
        if row.duplicate_of and first != row.duplicate_of:
            self._revise(row.id, {"duplicate_of": first})

    def move(self, row: Existing, url: Url) -> None:
        """Gives a row another URL, which must have none."""
        self._revise(row.id, {"url": url.href, "key": url.key, "host": url.host})

    def mark_gone(self, row: Existing, when: datetime | None = None) -> None:
        if row.gone_at is None:
            self._release(row)
            self._revise(row.id, {"gone_at": when or self._now})
            self.changes[row.id] = "gone"
            self._regrouped.append(row.id)

    def restore(self, keys: Sequence[bytes]) -> None:
        """These rows were duplicates of pages that held their text. Now only a copy is one."""
        for row in sorted(self.find(keys).values()):
            firsts = self._firsts([row])
            first = firsts.get(row.sha256) or firsts.get(row.content_key)
            self._revise(row.id, {"duplicate_of": first})
            self._regrouped.append(row.id)

    def delete(self, row: Existing) -> None:
        self._release(row)
        self._hand_over(row.id)
        self._catalog.rows(
            "INSERT INTO deletions SELECT id, url, host, pagetype, fetched_at, ?, ? "
            "FROM fileinfo WHERE id = ?",
            [self._now, self._next_revision(), row.id],
        )
        self._catalog.rows(
            "UPDATE extract_marks SET compared = 1 "
            "WHERE id IN (SELECT id FROM fileinfo WHERE near_duplicate_of = ?)",
            [row.id],
        )
        for table in _BY_ID:
            self._catalog.rows(f"DELETE FROM {table} WHERE id = ?", [row.id])
        earlier = [one.path for one in versions.of_item(self._catalog, row.id)]
        self.unused_paths += [row.path, *versions.remove(self._catalog, earlier)]

    def replace_gone_firsts(self) -> None:
        """A content's first row is one that is not gone, if it has any.

        Otherwise a page that has moved would be lost to whoever leaves out both kinds of row.
        """
        gone = self._catalog.among(
            "SELECT DISTINCT f.id FROM fileinfo r JOIN fileinfo f "
            "ON f.id = coalesce(r.duplicate_of, r.id) "
            "WHERE r.id IN ({each}) AND f.gone_at IS NOT NULL",
            self._regrouped,
        )
        for id_ in sorted({row[0] for row in gone}):
            sql = "SELECT 1 FROM fileinfo WHERE duplicate_of = ? AND gone_at IS NULL LIMIT 1"
            if self._catalog.rows(sql, [id_]):
                self._revise(id_, {"duplicate_of": self._hand_over(id_)})

    def _refresh(self, old: Existing, record: Record) -> None:
        """Keeps the row's file, and updates what was read from it, such as keywords or answers."""
        changes: dict[str, Any] = {}
        if old.pagetype == record.pagetype:
            before, now = json.loads(old.question or "null"), record.question
            if before != now:
                changes["question"] = _json(now)
            if record.keywords and json.loads(old.keywords or "[]") != [*record.keywords]:
                changes["keywords"] = _json(record.keywords)
            # Like `fetched_at`, these say how the same bytes were last seen: no new revision.
            if old.archived_at or record.archived_at:
                copy = {"archived_at": record.archived_at, "archive_url": record.archive_url}
                self._set(old.id, copy)
            if record.context and not old.context:
                self._set(old.id, {"context": record.context, "extracted": 0})
        if record.sent_rights is not None:
            rights.set_sent(self._catalog, old.id, old.sent_rights, record.sent_rights)
        if changes:
            self._revise(old.id, changes)
        self.confirm([old])

    def _release(self, row: Existing) -> None:
        self.restore(holdings.release(self._catalog, row.id, row.key))

    def _hand_over(self, id_: int) -> int | None:
        """Returns the duplicate that takes the row's place: the oldest, of those not gone first.

        Of very many it is the newest. An update meets them oldest first, and if each changed in
        turn, each would hand all the others on again.
        """
        rows = self._catalog.rows(
            "SELECT id, gone_at IS NULL FROM fileinfo WHERE duplicate_of = ? ORDER BY id", [id_]
        )
        rows = rows[::-1] if len(rows) > _MANY_HEIRS else rows
        heirs = [heir for heir, is_alive in sorted(rows, key=lambda row: not row[1])]
        for heir in heirs:
            self._revise(heir, {"duplicate_of": None if heir == heirs[0] else heirs[0]})
        return heirs[0] if heirs else None

    def _firsts(self, records: Sequence[Record | Existing]) -> dict[bytes | str, int]:
        """Returns the id of the first row with each of these contents, by text and by bytes."""
        firsts: dict[bytes | str, int] = {}
        for column in ("content_key", "sha256"):
            firsts.update(
                self._catalog.among(
                    f"SELECT {column}, id FROM fileinfo "
                    f"WHERE duplicate_of IS NULL AND {column} IN ({{each}})",
                    [getattr(record, column) for record in records],
                )
            )
        return firsts

    def _columns(self, record: Record) -> dict[str, Any]:
        values = {name: _to_sql(getattr(record, name)) for name in _FROM_RECORD}
        values["sent_rights"] = rights.dump_sent(record.sent_rights or {})
        return values | {"fetched_at": self._now, "content_key": record.content_key}

    def _revise(self, id_: int, changes: dict[str, Any]) -> None:
        self._set(id_, changes | {"revision": self._next_revision()})

    def _set(self, id_: int, changes: dict[str, Any]) -> None:
        assignments = ", ".join(f"{column} = ?" for column in changes)
        self._catalog.rows(
            f"UPDATE fileinfo SET {assignments} WHERE id = ?", [*changes.values(), id_]
        )

    def _next_revision(self) -> int:
        self.revision += 1
        return self.revision


def _to_sql(value: object) -> object:
    if isinstance(value, dict | list | tuple):
        return _json(value)
    return int(value) if isinstance(value, bool) else value


def _json(value: object) -> str | None:
    return _to_json(value) if value else None
