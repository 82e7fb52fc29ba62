"""The scratch SQLite files of an import. They hold nothing that its input cannot give again."""

import fcntl
import json
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from netres.catalog.base import Row
from netres.errors import StoreError

_DUMP = """
PRAGMA page_size = 16384; PRAGMA synchronous = NORMAL;
PRAGMA journal_mode = DELETE; PRAGMA cache_size = -24000;
CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY, json TEXT);
CREATE TABLE IF NOT EXISTS questions (id INTEGER PRIMARY KEY, solved, title, tags);
CREATE TABLE IF NOT EXISTS posts (id INTEGER PRIMARY KEY, question INTEGER, owner INTEGER, row);
CREATE INDEX IF NOT EXISTS posts_of ON posts (question);
CREATE TABLE IF NOT EXISTS users (id INTEGER PRIMARY KEY, name);
"""
_WARC = """
CREATE TABLE captures (key, taken, digest, name, file, start, skip);
CREATE TABLE revisits (url, key, taken, digest, name, head);
CREATE TABLE repeats (file, start, skip, url, taken, head);
"""
_NEWEST_FIRST = "taken DESC, file, start, skip"

Place = tuple[int, int, int]  # a file's number, and a netres.sources.warc.records.Place


class StagedQuestion(NamedTuple):
    id: int
    solved: bool
    title: str
    tags: str


@contextmanager
def staging_turn(path: Path, gives_up: Callable[[], bool]) -> Iterator[bool]:
    """Waits until no other process is staging into this file. Gives False if it gave up."""
    with _refusing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = path.with_suffix(".lock").open("a")
    with lock:
        while not gives_up():
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(0.1)
            else:
                yield True
                return
        yield False


class StagedDump:
    """A dump's posts by question. Open it and write to it only in a `staging_turn`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with _refusing(path):
            self._db = sqlite3.connect(path, check_same_thread=False)
            self._db.executescript(_DUMP)

    def state(self) -> Any:
        rows = self._rows("SELECT json FROM state")
        return json.loads(rows[0][0]) if rows else None

    def save(self, state: object) -> None:
        """Commits it with all that was added since the last call."""
        with _refusing(self._path), self._db:
            self._db.execute("REPLACE INTO state VALUES (1, ?)", [json.dumps(state)])

    def add_posts(self, questions: Sequence[Row], posts: Sequence[Row]) -> None:
        """The answers of a question that is known to be unsolved are not kept."""
        with _refusing(self._path):
            self._db.executemany("INSERT OR IGNORE INTO questions VALUES (?, ?, ?, ?)", questions)
            self._db.executemany(
                "INSERT OR IGNORE INTO posts SELECT ?1, ?2, ?3, ?4 "
                "WHERE NOT EXISTS (SELECT 1 FROM questions WHERE id = ?2 AND NOT solved)",
                posts,
            )

    def add_users(self, users: Sequence[Row]) -> None:
        with _refusing(self._path):
            self._db.executemany("INSERT OR IGNORE INTO users VALUES (?, ?)", users)

    def count(self) -> int:
        return int(self._rows("SELECT count(*) FROM questions")[0][0])

    def questions(self) -> Iterator[StagedQuestion]:
        with _refusing(self._path):
            rows = self._db.execute("SELECT * FROM questions ORDER BY id")
            yield from map(StagedQuestion._make, rows)

    def size(self, question: int) -> int:
        """Returns the bytes of a question's posts."""
        sql = "SELECT coalesce(sum(length(row)), 0) FROM posts WHERE question = ?"
        return int(self._rows(sql, question)[0][0])

    def posts(self, question: int) -> list[Row]:
        """Returns a question's row, then its answers from the oldest, with their owners' names."""
        return self._rows(
            "SELECT row, name FROM posts p LEFT JOIN users u ON u.id = p.owner "
            "WHERE question = ? ORDER BY p.id <> question, p.id",
            question,
        )

    def title(self, question: int) -> str | None:
        rows = self._rows("SELECT title FROM questions WHERE id = ?", question)
        return rows[0][0] if rows else None

    def some_rows(self, most: int) -> Iterator[bytes]:
        return (row for (row,) in self._db.execute("SELECT row FROM posts LIMIT ?", [most]))

    def close(self) -> None:
        self._db.close()

    def _rows(self, sql: str, *parameters: object) -> list[Row]:
        with _refusing(self._path):
            return self._db.execute(sql, parameters).fetchall()


class WarcIndex:
    """Where each whole capture lies, in a temporary file that has no name."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript(_WARC)
        self._indexed: set[str] = set()

    def add(self, captures: Sequence[Row]) -> None:
        """Each is a URL's key in hex, a date, a digest, a record's name and then its Place."""
        with _refusing("in the temporary folder"):
            self._db.executemany("INSERT INTO captures VALUES (?,?,?,?,?,?,?)", captures)

    def add_revisit(
        self, url: str, key: str, taken: float, digest: str, name: str, head: bytes
    ) -> None:
        """`digest` and `name` are the payload's digest and the record's id that it refers to."""
        self._run("INSERT INTO revisits VALUES (?,?,?,?,?,?)", url, key, taken, digest, name, head)

    def has_revisits(self) -> bool:
        return self._run("SELECT 1 FROM revisits").fetchone() is not None

    def take_revisits(self) -> Iterator[tuple[str, float, bytes, Place | None]]:
        """Yields each revisit's URL, date and head, and the place of the capture that it repeats.

        They come in the order of those places.
        """
        for url, key, taken, digest, name, head in self._run("SELECT * FROM revisits"):
            place = self._first("name", "name = ? AND name <> ''", name)
            if place is None and digest:
                place = self._first("digest", "digest = ?", digest)
            elif place is None:  # the server said "not modified"
                place = self._first("key", "key = ? AND taken <= ?", key, taken)
            row = *(place or [None] * 3), url, taken, head
            self._run("INSERT INTO repeats VALUES (?,?,?,?,?,?)", *row)
        sql = "SELECT * FROM repeats ORDER BY file, start, skip, taken DESC"
        for file, start, skip, url, taken, head in self._run(sql):
            yield url, taken, head, None if file is None else (file, start, skip)
        self._run("DELETE FROM revisits")
        self._run("DELETE FROM repeats")

    def newest(self, key: str) -> Place | None:
        return self._first("key", "key = ?", key)

    def _first(self, column: str, which: str, *values: object) -> Place | None:
        """Finds the newest capture that fits, whatever the order in which they were added."""
        if column not in self._indexed:
            self._run(f"CREATE INDEX by_{column} ON captures ({column}, {_NEWEST_FIRST})")
            self._indexed.add(column)
        sql = f"SELECT file, start, skip FROM captures WHERE {which} ORDER BY {_NEWEST_FIRST}"
        found: Place | None = self._run(f"{sql} LIMIT 1", *values).fetchone()
        return found

    def close(self) -> None:
        self._db.close()

    def _run(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        with _refusing("in the temporary folder"):
            return self._db.execute(sql, parameters)


@contextmanager
def _refusing(place: object) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.DatabaseError) as error:
        raise StoreError(
            f"cannot use the import's scratch file {place} ({error}): "
            "free some space, or delete that file"
        ) from None
