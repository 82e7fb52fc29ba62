"""robots.txt: fetched by one worker, kept in the catalog, and cached by all."""

import time
from collections import OrderedDict
from typing import NamedTuple

from netres.catalog import Catalog, hosts
from netres.config import Config
from netres.crawl.replies import describe
from netres.crawl.troubles import Trouble
from netres.crawl.visit import Visit
from netres.rules.judge import Role
from netres.web.robots import Robots, read_robots

_CACHED = 5000
# Seconds of trying an origin that takes no connection: a mistyped seed should fail at once.
_SEED_PATIENCE, _LINK_PATIENCE = 2.0, 15.0


class Awaited(NamedTuple):
    """An origin whose robots.txt is not known yet."""

    fetch: bool = False  # this worker is to fetch it, now
    retry_in: float = 0.0  # 0: someone is fetching it
    given_up: str = ""  # why, if its URLs must fail


class RobotsBook:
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

    def record(self, visit: Visit) -> float | None:
        """Keep what the visit's fetch gave. Returns the Crawl-delay, if known and bearable."""
        origin, reply, patience = visit.url.origin, visit.reply, self._config.patience
        self._fetching.discard(origin)
        if reply and reply.status < 500 and reply.status != 429:
            hosts.save_robots(self._catalog, origin, reply.status, reply.body)
            delay = read_robots(reply.status, reply.body, self._agent).delay
            return delay if delay <= self._config.longest_wait else None
        if reply:
            detail = describe(reply.status)
            patience = max(patience, 5 * reply.retry_after)
            hosts.fail_robots(self._catalog, origin, f"robots.txt answers {detail}", patience)
        elif (error := visit.error) and error.trouble not in (Trouble.ABORTED, Trouble.PRIVATE):
            if error.trouble is Trouble.CERTIFICATE:
                patience = 0
            elif error.trouble is Trouble.UNREACHABLE:
                is_seed = visit.task.role is Role.SEED
                patience = min(patience, _SEED_PATIENCE if is_seed else _LINK_PATIENCE)
            hosts.fail_robots(self._catalog, origin, error.detail, patience)
        else:
            hosts.release_robots(self._catalog, origin)
        return None

    def forget(self) -> None:
        self._cache.clear()
