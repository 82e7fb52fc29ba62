"""The workers of a collection.

Ending a worker fences it: it can commit no file that it has written. So a file that has no row,
and whose name bears an ended worker's token, is an orphan for good.
"""

import json
import os
import secrets
import socket
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from netres.catalog.base import Catalog
from netres.frontier.base import HostState

TOKEN_LENGTH = 6
_LONGEST_STALL = 3600


class WorkerRow(NamedTuple):
    token: str
    crawl_id: int
    machine: str
    pid: int
    started_at: float
    alive_until: float
    fetched: int
    stored: int
    waiting: str | None


def register(catalog: Catalog, crawl_id: int, seconds: float) -> str:
    """A token that no worker of this collection has had."""
    now = catalog.now()
    while True:
        token = catalog.value(
            "INSERT INTO workers (token, crawl_id, machine, pid, started_at, alive_until) "
            "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING token",
            [
                secrets.token_hex(TOKEN_LENGTH // 2),
                crawl_id,
                _machine(),
                os.getpid(),
                now,
                now + seconds,
            ],
        )
        if token:
            return str(token)


def heartbeat(catalog: Catalog, token: str, until: float, fetched: int, stored: int) -> bool:
    """False if the worker has been ended."""
    return bool(
        catalog.rows(
            "UPDATE workers SET alive_until = ?, fetched = fetched + ?, stored = stored + ? "
            "WHERE token = ? AND ended = 0 RETURNING 1",
            [until, fetched, stored, token],
        )
    )


def set_waiting(catalog: Catalog, token: str, cause: str) -> None:
    """What the worker is waiting for; "" once it goes on."""
    catalog.rows("UPDATE workers SET waiting = ? WHERE token = ?", [cause or None, token])


def tell_troubles(catalog: Catalog, token: str, hosts: Sequence[HostState]) -> None:
    """Each `resting` is here the Unix time at which the rest ends."""
    catalog.rows("UPDATE workers SET troubles = ? WHERE token = ?", [json.dumps(hosts), token])


def told_troubles(catalog: Catalog) -> list[HostState]:
    """Those of the living workers, with `resting` in seconds from now."""
    sql = "SELECT troubles FROM workers WHERE troubles IS NOT NULL AND token IN ({each})"
    rows, now = catalog.among(sql, [row.token for row in living(catalog)]), catalog.now()
    hosts = (HostState(*host) for (text,) in rows for host in json.loads(text))
    return [host._replace(resting=max(0.0, host.resting - now)) for host in hosts]


def leave(catalog: Catalog, token: str, no_orphans: bool) -> None:
    """`no_orphans`, the `tidy` column, says that every file of the worker has its row."""
    sql = "UPDATE workers SET ended = 1, tidy = ? WHERE token = ?"
    catalog.rows(sql, [int(no_orphans), token])


def all_tokens(catalog: Catalog) -> set[str]:
    return {token for (token,) in catalog.rows("SELECT token FROM workers")}


def unswept(catalog: Catalog) -> set[str]:
    """The workers that may have left a file with no row."""
    return {token for (token,) in catalog.rows("SELECT token FROM workers WHERE tidy = 0")}


def mark_swept(catalog: Catalog, tokens: Sequence[str]) -> None:
    catalog.among("UPDATE workers SET tidy = 1 WHERE token IN ({each})", tokens)


def unended(catalog: Catalog) -> list[WorkerRow]:
    columns = ", ".join(WorkerRow._fields)
    rows = catalog.rows(f"SELECT {columns} FROM workers WHERE ended = 0 ORDER BY started_at")
    return [WorkerRow(*row) for row in rows]


def living(catalog: Catalog) -> list[WorkerRow]:
    now = catalog.now()
    return [row for row in unended(catalog) if row.alive_until > now and not _is_gone(row)]


def living_in(catalog: Catalog, crawl_id: int) -> set[str]:
    """The tokens of one crawl's living workers."""
    return {row.token for row in living(catalog) if row.crawl_id == crawl_id}


def may_be_running(catalog: Catalog) -> list[str]:
    """The tokens of the living, and of those that were taken for dead and may only be stalled."""
    rows = catalog.rows(
        f"SELECT {', '.join(WorkerRow._fields)} FROM workers WHERE alive_until > {catalog.NOW} - ?",
        [_LONGEST_STALL],
    )
    return [row[0] for row in rows if not _is_gone(WorkerRow(*row))]


def end_the_dead(catalog: Catalog, everyone: bool = False) -> list[str]:
    """Inside a transaction. Taking a live worker for dead costs it only its uncommitted pages."""
    alive = set() if everyone else {row.token for row in living(catalog)}
    dead = [row.token for row in unended(catalog) if row.token not in alive]
    catalog.among("UPDATE workers SET ended = 1 WHERE token IN ({each})", dead)
    return dead


def _is_gone(row: WorkerRow) -> bool:
    """A process on this machine need not be waited for."""
    if row.machine != _machine():
        return False
    try:
        os.kill(row.pid, 0)
    except ProcessLookupError:
        return True
    except PermissionError:
        pass
    return False


@cache
def _machine() -> str:
    """The host name, and after a slash what sets containers' process ids apart."""
    with suppress(OSError):
        return f"{socket.gethostname()}/{Path('/proc/self/ns/pid').stat().st_ino}"
    return socket.gethostname()
