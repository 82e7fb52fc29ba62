"""A worker's dealings with the frontier: leases, checked against the catalog, and reconciling."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from netres.catalog import Catalog, queue
from netres.catalog.crawls import Pulse, load_seeds, read_pulse, stored_url
from netres.catalog.records import Task
from netres.config import Config
from netres.crawl.admission import NotNow, admit
from netres.crawl.joining import Joined
from netres.crawl.robots import RobotsBook
from netres.crawl.visit import Visit
from netres.errors import Unavailable
from netres.frontier.base import MAX_PRIORITY, Entry, Exchange, Frontier, Grant, Lease, Turn
from netres.rules.judge import Judge

_MOST_ADDED = 5000
_PULSE_SECONDS = 0.5
_RECONCILE_SECONDS = 600.0
_RECONCILE_IDLE_SECONDS = 30.0
# A best-first crawl leases only among this many of its best URLs.
BEST_FIRST_WINDOW = 8


@dataclass(slots=True)
class Outbox:
    """What has happened since the last step."""

    turns: list[Turn] = field(default_factory=list)
    released: list[int] = field(default_factory=list)
    added: list[Entry] = field(default_factory=list)
    robots: list[Visit] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.turns or self.released or self.added or self.robots)


@dataclass(slots=True)
class Dispatch:
    visits: list[Visit] = field(default_factory=list)
    wake_in: float | None = None
    drain: bool = False
    finished: bool = False


class Dispatcher:
    """Blocking, and for one thread.

    After an outage nothing is replayed: joining again declares the leases, and reconciling
    restores the queue from the catalog.
    """

    def __init__(
        self,
        catalog: Catalog,
        frontier: Frontier,
        joined: Joined,
        judge: Judge,
        config: Config,
        agent: str,
    ) -> None:
        self.token = joined.token
        self.pulse = Pulse("running", -1, -1, None)
        self._catalog = catalog
        self._frontier = frontier
        self._crawl_id = joined.crawl.id
        self._best_first = joined.merit.higher_priority
        self._judge = judge
        self._config = config
        self._book = RobotsBook(catalog, config, agent)
        self._own = Outbox()
        self._joined = False
        self._reconciling = False
        self._cursor: Entry | None = None
        self._set_aside: set[str] = set()
        self._reconciled_at = self._pulsed_at = 0.0
        self._take(read_pulse(catalog, self._crawl_id))
        frontier.expire(joined.dead)

    def step(
        self, said: Outbox, want: int, held: Sequence[Lease], fetching: Sequence[int]
    ) -> Dispatch:
        """`held` and `fetching` are the worker's leases and open turns, once `said` is applied."""
        try:
            return self._step(said, want, held, fetching)
        except Unavailable:
            self._joined = False
            self._own = Outbox()
            raise

    def leave(self, said: Outbox) -> None:
        """The last turns must be told, or the next run would not keep the gap after them."""
        self._frontier.exchange(Exchange(said.turns, said.released, said.added[:_MOST_ADDED]))
        self._frontier.leave()

    def _step(
        self, said: Outbox, want: int, held: Sequence[Lease], fetching: Sequence[int]
    ) -> Dispatch:
        own = self._own
        own.turns += said.turns
        own.released += said.released
        own.added += said.added
        if not self._joined:
            # What is about to be reported stays ours until then, so that its turn still counts.
            ending = [Lease(t.id, t.host, 0, 0, False, 0) for t in own.turns]
            leases = {lease.id: lease for lease in (*ending, *held)}
            self._frontier.join(list(leases.values()), [*fetching, *(t.id for t in own.turns)])
            self._joined = True
            self._start_reconciling()
        try:
            floor = self._ask_catalog(said, want)
        except Unavailable:
            self._exchange(0)  # the leases are renewed all the same
            raise
        grant = self._exchange(want if self.pulse.state == "running" else 0, floor)
        if grant.lost:
            self._joined = False
            return Dispatch(wake_in=0.0)
        dispatch = Dispatch(self._check(grant.leases), grant.wake_in, grant.drain)
        if not (held or grant.leases or self._own or self._reconciling):
            dispatch.finished = self._is_finished(grant)
        if self._own or self._reconciling:
            dispatch.wake_in = 0.0
        return dispatch

    def _ask_catalog(self, said: Outbox, want: int) -> int:
        """All that the exchange needs from the catalog. Returns the least priority to lease."""
        self._record_robots(said)
        now = time.monotonic()
        if now - self._pulsed_at > _PULSE_SECONDS:
            self._take(read_pulse(self._catalog, self._crawl_id))
        if not self._reconciling and now - self._reconciled_at > _RECONCILE_SECONDS:
            self._start_reconciling()
        if self._reconciling and len(self._own.added) < _MOST_ADDED:
            self._reconcile_some()
        if not (self._best_first and want):
            return -MAX_PRIORITY
        troubled = [host.host for host in self._frontier.troubled_hosts() if host.failures]
        but = [*troubled, *self._set_aside]
        return queue.nth_priority(self._catalog, self._crawl_id, BEST_FIRST_WINDOW, but)

    def _exchange(self, want: int, floor: int = -MAX_PRIORITY) -> Grant:
        own = self._own
        self._own = Outbox(added=own.added[_MOST_ADDED:])
        added = own.added[:_MOST_ADDED]
        return self._frontier.exchange(Exchange(own.turns, own.released, added, want, floor))

    def _check(self, leases: Sequence[Lease]) -> list[Visit]:
        if not leases:
            return []
        tasks, pulse = queue.read_tasks(self._catalog, self._crawl_id, [one.id for one in leases])
        if pulse:
            self._take(pulse)
        visits = []
        for lease in leases:
            task = tasks.get(lease.id)
            if task is None:  # closed since it was queued
                self._own.released.append(lease.id)
                continue
            verdict = admit(lease, task, self._judge, self._book, self._config, self.token)
            if isinstance(verdict, NotNow):
                turn = Turn(lease.id, lease.host, "unused", verdict.host_rest, verdict.crawl_delay)
                self._give_back(task, turn, verdict.wait)
            else:
                visits.append(verdict)
        return visits

    def _give_back(self, task: Task, turn: Turn, wait: float | None) -> None:
        self._own.turns.append(turn)
        self._own.released.append(task.id)
        if wait is None:
            self._set_aside.add(turn.host)
        else:
            host = stored_url(task.data["at"]).host if "at" in task.data else task.url.host
            self._own.added.append(Entry(task.id, host, task.priority, wait))

    def _record_robots(self, said: Outbox) -> None:
        trouble = None
        for visit in said.robots:
            delay = None
            try:
                delay = self._book.record(visit)
            except Unavailable as away:  # the others must still be told that they have ended
                trouble = away
            if visit.result.outcome is None:
                rest = min(visit.reply.retry_after, self._config.longest_wait) if visit.reply else 0
                turn = Turn(visit.lease.id, visit.lease.host, "ok", rest, delay)
                self._give_back(visit.task, turn, 0.0)
        if trouble:
            raise trouble

    def _take(self, pulse: Pulse) -> None:
        if pulse.seeds != self.pulse.seeds:
            for seed in load_seeds(self._catalog, self._crawl_id, after=self.pulse.seeds):
                self._judge.scope.add(seed)
        if pulse.epoch != self.pulse.epoch:
            self._book.forget()
            self._start_reconciling()
        self.pulse, self._pulsed_at = pulse, time.monotonic()

    def _start_reconciling(self) -> None:
        self._reconciling, self._cursor = True, None

    def _reconcile_some(self) -> None:
        """Queue the next part of the catalog's open rows. Adding is idempotent."""
        if self._cursor is None:
            self._read_set_aside()
        entries = queue.open_entries(self._catalog, self._crawl_id, self._cursor, _MOST_ADDED)
        self._own.added += [entry for entry in entries if entry.host not in self._set_aside]
        self._reconciling = len(entries) == _MOST_ADDED
        self._cursor = entries[-1] if entries else None
        self._reconciled_at = time.monotonic()

    def _is_finished(self, grant: Grant) -> bool:
        """The catalog has the last word: an empty frontier may only have lost its rows."""
        if not queue.has_open_rows(self._catalog, self._crawl_id, self._read_set_aside()):
            return True
        # A host that is set aside may keep its rows in the frontier, which is then never empty.
        every = 0.2 if grant.empty else _RECONCILE_IDLE_SECONDS if self._set_aside else None
        if every and time.monotonic() - self._reconciled_at > every:
            self._start_reconciling()
        return False

    def _read_set_aside(self) -> set[str]:
        longest = self._config.longest_wait
        self._set_aside = queue.set_aside_hosts(self._catalog, self._crawl_id, longest)
        return self._set_aside
