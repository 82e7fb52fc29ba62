"""The catalog in one SQLite file."""

import fcntl
import re
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from netres.catalog import locks
from netres.catalog.base import Catalog, NoCollection, Row
from netres.errors import NetresError, StoreError
from netres.messages import say

_OLDEST = (3, 35)  # RETURNING
_ROWS_AT_ONCE = 64
# SQLite's own wait sleeps longer and longer, so a writer that has waited loses to each newcomer.
_POLL_SECONDS = 0.01

sqlite3.register_adapter(datetime, lambda when: when.astimezone(UTC).isoformat(" ", "seconds"))
# With no adapter, sqlite3 searches for one at every NULL, which takes twice as long.
sqlite3.register_adapter(type(None), lambda nothing: nothing)
sqlite3.register_converter("TIMESTAMPTZ", lambda text: datetime.fromisoformat(text.decode()))


def _matches(text: str | None, pattern: str) -> bool:
    """Stands in for `textregexeq`, the function behind PostgreSQL's operator `~`."""
    return text is not None and re.search(pattern, text) is not None


class SqliteCatalog(Catalog):
    dialect = "sqlite"
    NOW = "((julianday('now') - 2440587.5) * 86400)"
    lock_patience = 30.0

    def __init__(self, path: Path, create: bool) -> None:
        self.location = str(path)
        self._path = path
        if sqlite3.sqlite_version_info < _OLDEST:
            raise NetresError(
                f"SQLite {sqlite3.sqlite_version} is too old: use a Python with 3.35 or later, "
                "or set NETRES_DATABASE_URL"
            )
        try:
            if create:
                path.parent.mkdir(parents=True, exist_ok=True)
            elif not path.is_file():
                raise NoCollection(str(path.parent))
            self._connection = sqlite3.connect(
                path,
                timeout=_POLL_SECONDS,
                isolation_level=None,
                detect_types=sqlite3.PARSE_DECLTYPES,
                check_same_thread=False,
            )
        except (OSError, sqlite3.Error) as error:
            raise self._refusal(error) from None
        self._connection.create_function("textregexeq", 2, _matches, deterministic=True)
        # FULL: an old file is deleted after the commit that replaced it, so that commit must last.
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "cache_size = -32000"):
            self.rows(f"PRAGMA {pragma}")
        # Or a text that was replaced would stay in the free pages, and outlast `netres remove`.
        self.rows("PRAGMA secure_delete = ON")

    def _execute(self, sql: str, parameters: Sequence[Any]) -> list[Row]:
        """Waits on while others keep committing, as an import's processes do: no one is stuck."""
        version, deadline = None, None
        while True:
            try:
                return self._try(sql, parameters)
            except locks.Locked:
                time.sleep(_POLL_SECONDS / 10)  # some locks make SQLite give up at once
                latest = version
                with suppress(locks.Locked):
                    latest = self._try("PRAGMA data_version", ())
                if deadline is None or (latest != version and not locks.stop_waiting.is_set()):
                    version, deadline = latest, time.monotonic() + locks.TRY_SECONDS
                elif time.monotonic() > deadline:
                    raise

    def _try(self, sql: str, parameters: Sequence[Any]) -> list[Row]:
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
            if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise locks.Locked(
                    say(
                        "catalog_locked",
                        "{location} is locked by a program that is writing to it: "
                        "let it finish, or close it",
                        location=self.location,
                    )
                ) from None
            if code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT):
                raise
            raise self._refusal(error) from None

    def insert(self, table: str, columns: str, rows: Sequence[Row], clauses: str) -> list[Row]:
        """Inserts in parts of one size, so that one prepared statement serves nearly all."""
        sql, found = f"INSERT INTO {table} ({columns}) VALUES {{each}} {clauses}", []
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            found += self.batch(sql, rows[start : start + _ROWS_AT_ONCE])
        return found

    @contextmanager
    def small_statements(self) -> Iterator[None]:
        """Otherwise each insert of many rows writes its means of undoing to a temporary file."""
        self.rows("PRAGMA temp_store = MEMORY")
        try:
            yield
        finally:
            self.rows("PRAGMA temp_store = DEFAULT")

    def script(self, sql: str) -> None:
        # executescript() would commit the open transaction.
        statement = ""
        for line in sql.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                self.rows(statement)
                statement = ""

    def has_table(self, name: str) -> bool:
        return bool(self.rows("SELECT 1 FROM sqlite_master WHERE name = ?", [name]))

    @contextmanager
    def exclusive(self, shared: bool) -> Iterator[None]:
        try:
            file = self._path.with_suffix(".lock").open("a")
        except OSError as error:
            raise self._refusal(error) from None
        with file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise self._taken() from None
            yield

    def limit_stalls(self, seconds: float) -> None:
        """Does nothing, since a SQLite catalog has no other worker to hold up."""

    def close(self) -> None:
        self._connection.close()

    def _begin(self) -> None:
        self.rows("BEGIN IMMEDIATE")

    def _end(self, commit: bool) -> None:
        if commit:
            self.rows("COMMIT")
        else:
            with suppress(sqlite3.Error):  # a full disk has rolled back already
                self._connection.rollback()

    def _refusal(self, error: Exception) -> StoreError:
        cause = error.strerror if isinstance(error, OSError) else error
        return StoreError(
            say(
                "catalog_unusable",
                "cannot use the catalog {location} ({cause}): "
                "check its folder's free space and permissions, or set NETRES_HOME to another",
                location=self.location,
                cause=cause,
            )
        )
