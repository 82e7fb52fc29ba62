"""The `visited` rows of an import, by which it knows the copies that it has taken already.

A row's `lastmod` is the date of the last copy that was read for it. Its role is `derived`, so
nothing ever asks for its URL. While a worker reads a copy, the row's `detail` names that worker,
and other copies of the URL wait. So they are judged one after another, as by a single worker.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple, TypeVar

from netres.catalog import workers
from netres.catalog.base import Catalog
from netres.catalog.queue import read_tasks
from netres.extract.documents.document import UNREADABLE
from netres.messages import to_columns
from netres.model.outcomes import READ, ClosedBy, Outcome
from netres.model.task_data import TaskData
from netres.model.tasks import Decision, Lease, Task
from netres.model.urls import Url

T = TypeVar("T")

_LONGEST_KEPT = 8000
# All that a row's data may keep from one import to the next: `netres retry` has overruled a guess.
_OVERRULED = TaskData(overruled=True).dump()
_HELD_BY = "being read by the worker "


class Opened(NamedTuple):
    tasks: dict[bytes, Task]  # by key, for the copies that are to be read
    busy: set[bytes]  # the keys of those that must wait for another worker's copy


class _Known(NamedTuple):
    """A URL's row, and its item if it has one."""

    outcome: str
    last: float | None  # the date of the last copy that was read
    forgotten: bool  # it is unread under the present rules
    closed_by: str | None
    pagetype: str | None
    flag: str | None
    size: int | None


def open_rows(
    catalog: Catalog,
    crawl_id: int,
    token: str,
    copies: Sequence[tuple[Url, datetime]],
    left_out: Sequence[tuple[Url, Decision]],
    files: Container[bytes] = (),
    documents: Container[bytes] = (),
) -> Opened:
    """Decides which of these copies, of distinct URLs, the worker is to read.

    `files` has the keys of a folder's files. Any other date shows that such a file has changed.
    `documents` has those of the captures that are documents.
    """
    with catalog.transaction():
        found = catalog.among(
            "SELECT v.key, v.crawl_id, v.detail, v.data, v.outcome, v.lastmod, v.memory IS NULL, "
            "v.closed_by, f.pagetype, f.flag, f.size FROM visited v "
            "LEFT JOIN fileinfo f ON f.key = v.key WHERE v.key IN ({each})",
            [url.key for url, _ in copies],
        )
        known = {row[0]: _Known(*row[4:]) for row in found if row[1] == crawl_id}
        still_open = [row for row in found if row[1] == crawl_id and row[4] == Outcome.QUEUED]
        busy = _held_by_others(catalog, token, {row[0]: row[2] for row in still_open})
        # A question that awaits its further pages gives way to no older copy.
        begun = {row[0]: row[5] or 0 for row in still_open if TaskData.load(row[3]).state}
        new = [
            (
                *(crawl_id, url.key, url.href, url.host[:255], "queued", "derived"),
                *(taken.timestamp(), _HELD_BY + token),
            )
            for url, taken in copies
            if url.key not in busy
            and (url.key not in begun or taken.timestamp() >= begun[url.key])
            and (
                url.key not in known
                or _is_news(
                    taken.timestamp(), url.key in files, url.key in documents, known[url.key]
                )
            )
        ]
        _leave_out(catalog, crawl_id, left_out)
        rows = catalog.batch(
            "INSERT INTO visited (crawl_id, key, url, host, outcome, role, lastmod, detail) "
            "VALUES {each} ON CONFLICT (key, crawl_id) DO UPDATE "
            "SET outcome = 'queued', role = 'derived', lastmod = excluded.lastmod, "
            "detail = excluded.detail, generation = visited.generation + 1, closed_by = NULL, "
            "data = CASE WHEN visited.data = ? THEN visited.data END RETURNING id, host",
            new,
            [_OVERRULED],
        )
        return Opened({task.url.key: task for task in _tasks(catalog, crawl_id, rows)}, busy)


def take_up(
    catalog: Catalog, crawl_id: int, token: str, ids: Sequence[int]
) -> list[tuple[Task, datetime]]:
    """Returns those of these questions that still await a further page, each with the date of its
    first. One that another worker holds is that worker's to finish.
    """
    with catalog.transaction():
        rows = catalog.among(
            "SELECT id, host, detail, data, lastmod FROM visited "
            "WHERE id IN ({each}) AND outcome = 'queued'",
            ids,
        )
        busy = _held_by_others(catalog, token, {row[0]: row[2] for row in rows})
        rows = [row for row in rows if row[0] not in busy and TaskData.load(row[3]).state]
        dates = {row[0]: datetime.fromtimestamp(row[4], UTC) for row in rows}
        sql = "UPDATE visited SET detail = ? WHERE id IN ({each})"
        catalog.among(sql, list(dates), [_HELD_BY + token])
        tasks = _tasks(catalog, crawl_id, [row[:2] for row in rows])
    return [(task, dates[task.id]) for task in tasks]


def let_go(catalog: Catalog, crawl_id: int, token: str) -> None:
    """Frees the rows of a worker that holds no task. A commit may have refused their results."""
    catalog.rows(
        "UPDATE visited SET detail = NULL WHERE crawl_id = ? AND outcome = 'queued' AND detail = ?",
        [crawl_id, _HELD_BY + token],
    )


def without_items(catalog: Catalog, crawl_id: int) -> Iterator[tuple[str, str, str]]:
    """Yields the URL, outcome and detail of each copy that gave no item, but for those that the
    user's words and patterns left out.
    """
    last = 0
    while rows := catalog.rows(
        "SELECT id, url, outcome, coalesce(detail, '') FROM visited "
        "WHERE id > ? AND crawl_id + 0 = ? AND (attempts > 0 OR outcome NOT IN "
        "('stored', 'followed', 'queued', 'gone', 'imported', 'keyword_miss', 'denied')) "
        "ORDER BY id LIMIT 1000",
        [last, crawl_id],
    ):
        yield from ((url, outcome, detail) for _, url, outcome, detail in rows)
        last = rows[-1][0]


def drop_open_rows(catalog: Catalog, crawl_id: int) -> None:
    """Deletes the rows that an earlier import left open. It meets their copies again."""
    with catalog.transaction():
        if sum(row.crawl_id == crawl_id for row in workers.unended(catalog)) == 1:
            catalog.rows(
                "DELETE FROM visited WHERE crawl_id = ? AND outcome = 'queued' "
                "AND coalesce(data, '') <> ?",
                [crawl_id, _OVERRULED],
            )


def _held_by_others(catalog: Catalog, token: str, details: Mapping[T, str | None]) -> set[T]:
    """Returns the open rows whose detail names another worker that lives."""
    if not details:
        return set()
    workers.end_the_dead(catalog)  # so that the parts of one that only stalls are read again
    others = {_HELD_BY + row.token for row in workers.unended(catalog) if row.token != token}
    return {row for row, detail in details.items() if detail in others}


def _is_news(taken: float, is_file: bool, is_document: bool, known: _Known) -> bool:
    """Whether a copy is worth reading."""
    outcome, last = known.outcome, known.last
    if outcome == Outcome.IMPORTED:
        return False
    # An older capture may be the document, where the newest is broken or is a page in its place.
    lacks_document = known.flag in UNREADABLE if known.pagetype else outcome == Outcome.WRONG_TYPE
    is_poor = (is_document and lacks_document) or known.size == 0
    if (is_file or is_poor or known.closed_by == ClosedBy.WORSE) and taken != last:
        return True
    # After a captcha, or a copy past a limit, any other copy is worth a try.
    return known.forgotten or last is None or taken > last or outcome not in (*READ, Outcome.GONE)


def _leave_out(catalog: Catalog, crawl_id: int, left_out: Sequence[tuple[Url, Decision]]) -> None:
    """Gives rows to copies that are not read. The row of a copy that was read stays as it is."""
    rows = {
        url.key: (
            *(crawl_id, url.key, url.href[:_LONGEST_KEPT], url.host[:255], str(decision.outcome)),
            *to_columns(decision.detail),
            *("derived", decision.target and decision.target.url.key),
        )
        for url, decision in left_out
    }
    catalog.batch(
        "INSERT INTO visited (crawl_id, key, url, host, outcome, detail, said, role, target) "
        "VALUES {each} ON CONFLICT (key, crawl_id) DO UPDATE "
        "SET outcome = excluded.outcome, detail = excluded.detail, said = excluded.said, "
        "target = excluded.target "
        "WHERE visited.outcome NOT IN ('queued', 'imported', 'stored') AND visited.memory IS NULL "
        "AND coalesce(visited.detail, '') <> excluded.detail",
        list(rows.values()),
    )


def _tasks(catalog: Catalog, crawl_id: int, rows: Sequence[tuple[int, str]]) -> list[Task]:
    leases = [Lease(id_, host, 0.0, 0.0, False, 0) for id_, host in rows]
    return list(read_tasks(catalog, crawl_id, leases)[0].values())
