"""The contract of a catalog connection.

Both databases take the same SQL, with `?` for a parameter. Values come back as the same Python
types: bytes for a blob, an aware datetime for a timestamp, and a string for JSON.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Literal, Self

from netres.catalog.locks import wait_out
from netres.errors import NetresError
from netres.messages import say

Row = tuple[Any, ...]

_MOST_PARAMETERS = 30_000  # SQLite takes 32,766 in one statement


class NoCollection(NetresError):
    def __init__(self, location: str) -> None:
        super().__init__(
            say(
                "no_collection",
                "there is no collection in {location}: run a crawl first, or set NETRES_HOME or "
                "NETRES_DATABASE_URL to where it is",
                location=location,
            )
        )


class Catalog(ABC):
    """A connection to the catalog. Its calls block, and one thread may use it at a time.

    A server out of reach is Unavailable, and the next call connects again. A full disk is a
    StoreError. Another program's lock is waited for, and then Locked; inside a transaction it is
    Locked after one try, since the whole transaction must be made again.
    """

    dialect: Literal["sqlite", "postgres"]
    location: str  # for display; holds no password
    NOW: str  # SQL for Unix time by the database's clock, which all workers share
    lock_patience: float  # seconds to go on trying while a lock is in the way
    waits_quietly = False
    _in_transaction = False

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        """Runs one statement. Outside a transaction it commits at once."""
        patience = 0 if self._in_transaction else self.lock_patience
        return wait_out(lambda: self._execute(sql, parameters), patience, self.waits_quietly)

    @abstractmethod
    def _execute(self, sql: str, parameters: Sequence[Any]) -> list[Row]: ...

    @abstractmethod
    def script(self, sql: str) -> None:
        """Runs several statements that have no parameters."""

    @abstractmethod
    def has_table(self, name: str) -> bool: ...

    @abstractmethod
    def exclusive(self, shared: bool) -> AbstractContextManager[None]:
        """Hold the collection for a crawl, or refuse. Only workers on a Redis can share it."""

    @abstractmethod
    def limit_stalls(self, seconds: float) -> None:
        """If this process stalls so long inside a transaction, the others stop waiting for it."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _begin(self) -> None: ...

    @abstractmethod
    def _end(self, commit: bool) -> None: ...

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Makes its statements all or nothing. The whole collection has one transaction at a time.

        So writers cannot deadlock, a `limit` is exact, and revisions commit in order.
        """
        try:
            self._begin()
            self._in_transaction = True
            yield
            self._end(commit=True)
        except BaseException:
            self._end(commit=False)
            raise
        finally:
            self._in_transaction = False

    @contextmanager
    def small_statements(self) -> Iterator[None]:
        """Promises that no statement inside sorts or changes a great many rows.

        SQLite may then keep its scratch data in memory. Enter it outside a transaction.
        """
        yield

    def now(self) -> float:
        return float(self.value(f"SELECT {self.NOW}"))

    def one(self, sql: str, parameters: Sequence[Any] = ()) -> Row | None:
        found = self.rows(sql, parameters)
        return found[0] if found else None

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        row = self.one(sql, parameters)
        return row[0] if row else None

    def among(self, sql: str, values: Sequence[Any], parameters: Sequence[Any] = ()) -> list[Row]:
        """Runs a statement that has `IN ({each})`, in as many parts as it takes."""
        return self._expand(sql, "?", 1, values, parameters)

    def batch(self, sql: str, rows: Sequence[Row], parameters: Sequence[Any] = ()) -> list[Row]:
        """Runs a statement that has `VALUES {each}`, in as many parts as it takes."""
        if not rows:
            return []
        width = len(rows[0])
        flat = [value for row in rows for value in row]
        return self._expand(sql, f"({','.join('?' * width)})", width, flat, parameters)

    @abstractmethod
    def insert(self, table: str, columns: str, rows: Sequence[Row], clauses: str) -> list[Row]:
        """Inserts many rows in their order. `clauses` may hold ON CONFLICT and RETURNING."""

    def _expand(
        self, sql: str, unit: str, width: int, flat: Sequence[Any], parameters: Sequence[Any]
    ) -> list[Row]:
        head, _, tail = sql.partition("{each}")
        before, step = head.count("?"), _MOST_PARAMETERS // width * width
        found: list[Row] = []
        for start in range(0, len(flat), step):
            part = flat[start : start + step]
            found += self.rows(
                head + ",".join([unit] * (len(part) // width)) + tail,
                [*parameters[:before], *part, *parameters[before:]],
            )
        return found

    def _taken(self) -> NetresError:
        return NetresError(
            say(
                "collection_taken",
                "another crawl is running in {location}: wait for it, use another collection, or "
                "give every worker NETRES_DATABASE_URL and the same REDIS_URL",
                location=self.location,
            )
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
