"""robots.txt: fetched by one worker, kept in the catalog, and cached by all."""

import time
from collections import OrderedDict
from typing import NamedTuple

from netres.catalog import Catalog, hosts
from netres.catalog.records import Task
from netres.config import Config
from netres.crawl.decisions import describe
from netres.crawl.fetch_errors import Cause, FetchError
from netres.rules.link_rules import Role
from netres.web.robots import Robots, read_robots

_CACHED = 5000
# Seconds of trying an origin that takes no connection: a mistyped seed should fail at once.
_SEED_PATIENCE, _LINK_PATIENCE = 2.0, 15.0


class Awaited(NamedTuple):
    """An origin whose robots.txt is not known yet."""

    fetch: bool = False  # this worker is to fetch it, now
    retry_in: float = 0.0  # 0: someone is fetching it
    given_up: str = ""  # why, if its URLs must fail


class RobotsFetch(NamedTuple):
    """What asking for a task's robots.txt gave. With no status and no error, nothing was asked."""

    task: Task
    status: int = 0
    body: bytes = b""
    retry_after: float = 0.0
    error: FetchError | None = None


class RobotsCache:
    """Blocking, and for one thread."""

    def __init__(self, catalog: Catalog, config: Config, agent: str) -> None:
        self._catalog = catalog
        self._config = config
        self._agent = agent
        self._cache = OrderedDict[str, tuple[Robots, float]]()
        self._fetching: set[str] = set()

    def look_up(self, origin: str, token: str) -> Robots | Awaited:
        cached = self._cache.get(origin)
        if cached and cached[1] > time.monotonic():
            self._cache.move_to_end(origin)
            return cached[0]
        if origin in self._fetching:
            return Awaited()
        row = hosts.read_robots_row(self._catalog, origin)
        # While a fresh copy cannot be had, the old one holds (RFC 9309).
        if row and row.status is not None and max(row.fresh_for, row.retry_in) > 0:
            robots = read_robots(row.status, row.body or b"", self._agent)
            self._cache[origin] = robots, time.monotonic() + max(row.fresh_for, row.retry_in)
            if len(self._cache) > _CACHED:
                self._cache.popitem(last=False)
            return robots
        if row and row.retry_in > 0:
            return Awaited(
                retry_in=row.retry_in, given_up=row.trouble or "" if row.given_up else ""
            )
        if hosts.claim_robots(self._catalog, origin, token):
            self._fetching.add(origin)
            return Awaited(fetch=True)
        return Awaited()

    def record(self, fetch: RobotsFetch) -> float | None:
        """Keep what the fetch gave. Returns the Crawl-delay, if it is known and bearable."""
        origin, status, patience = fetch.task.fetch_url.origin, fetch.status, self._config.patience
        self._fetching.discard(origin)
        if 0 < status < 500 and status != 429:
            hosts.save_robots(self._catalog, origin, status, fetch.body)
            delay = read_robots(status, fetch.body, self._agent).delay
            return delay if delay <= self._config.longest_wait else None
        if status:
            detail = f"robots.txt answers {describe(status)}"
            hosts.fail_robots(self._catalog, origin, detail, max(patience, 5 * fetch.retry_after))
        elif (error := fetch.error) and error.cause not in (Cause.ABORTED, Cause.PRIVATE):
            if error.cause is Cause.CERTIFICATE:
                patience = 0
            elif error.cause is Cause.UNREACHABLE:
                is_seed = fetch.task.role is Role.SEED
                patience = min(patience, _SEED_PATIENCE if is_seed else _LINK_PATIENCE)
            hosts.fail_robots(self._catalog, origin, error.detail, patience)
        else:
            hosts.release_robots(self._catalog, origin)
        return None

    def forget(self) -> None:
        self._cache.clear()
