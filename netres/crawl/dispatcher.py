"""A worker's dealings with the frontier: leases, checked against the catalog, and reconciling."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from netres.catalog import Catalog, hosts, queue, workers
from netres.catalog.crawls import Pulse, load_seeds, read_pulse, stored_url
from netres.catalog.records import Task
from netres.config import Config
from netres.crawl.admission import NotNow, admit
from netres.crawl.joining import Joined
from netres.crawl.robots import RobotsBook
from netres.crawl.visit import Visit
from netres.crawl.window import Window
from netres.errors import Unavailable
from netres.frontier.base import (
    MAX_PRIORITY,
    Entry,
    Exchange,
    Frontier,
    Grant,
    HostState,
    Lease,
    Turn,
)
from netres.rules.judge import Judge

_MOST_ADDED = 5000
_PULSE_SECONDS = 0.5
_RECONCILE_SECONDS = 600.0
_RECONCILE_IDLE_SECONDS = 30.0


@dataclass(slots=True)
class Outbox:
    """What has happened since the last step."""

    turns: list[Turn] = field(default_factory=list)
    released: list[int] = field(default_factory=list)
    added: list[Entry] = field(default_factory=list)
    robots: list[Visit] = field(default_factory=list)
    doubtful: bool = False  # a commit's answer was lost, and with it the rows that it won

    def __bool__(self) -> bool:
        return bool(self.turns or self.released or self.added or self.robots or self.doubtful)


@dataclass(slots=True)
class Dispatch:
    visits: list[Visit] = field(default_factory=list)
    wake_in: float | None = None
    drain: bool = False
    finished: bool = False


class Dispatcher:
    """Blocking, and for one thread.

    What the frontier has not confirmed is said again after an outage, but for the queue itself:
    joining again declares the leases, and reconciling restores the queue from the catalog.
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
        self.token = self._frontier_name = joined.token
        self.pulse = Pulse("running", -1, -1, None)
        self._catalog = catalog
        self._frontier = frontier
        self._crawl_id = joined.crawl.id
        best_first = joined.merit.higher_priority
        self._window = Window(catalog, self._crawl_id, config) if best_first else None
        self._judge = judge
        self._config = config
        self._book = RobotsBook(catalog, config, agent)
        self._own = Outbox()
        self._joined = False
        self._reconciling = False
        self._cursor: Entry | None = None
        self._set_aside: set[str] = set()
        self._reconciled_at = self._pulsed_at = 0.0
        self._told: list[HostState] = []
        self._take(read_pulse(catalog, self._crawl_id))
        frontier.expire(joined.dead)

    def step(
        self,
        said: Outbox,
        want: int,
        held: Sequence[Lease],
        fetching: Sequence[int],
        want_slow: int | None = None,
    ) -> Dispatch:
        """`held` and `fetching` are the worker's leases and open turns, once `said` is applied."""
        self._hear(said)
        try:
            return self._step(want, want_slow, held, fetching)
        except Unavailable:
            self._joined = False
            self._own.added.clear()
            raise

    def leave(self, said: Outbox, crashed: bool = False) -> None:
        """The last turns must be told, or the next run would not keep the gap after them.

        A crash counts against the leases as a kill does, since one of their pages may be its cause.
        """
        self._hear(said)
        with suppress(Unavailable):
            self._record_robots()
        if not self._joined:
            self._join((), ())
        while not self._exchange(0).lost and self._own.added:
            pass
        if crashed:
            self._frontier.expire([self._frontier_name])
        else:
            self._frontier.leave()

    def _hear(self, said: Outbox) -> None:
        own = self._own
        own.turns += said.turns
        own.released += said.released
        own.added += said.added
        own.robots += said.robots
        if said.doubtful:
            self._start_reconciling()

    def _join(self, held: Sequence[Lease], fetching: Sequence[int]) -> None:
        # What is about to be reported stays ours until then, so that its turn still counts.
        turns = self._own.turns
        ending = [Lease(turn.id, turn.host, 0, 0, False, 0) for turn in turns]
        leases = {lease.id: lease for lease in (*ending, *held)}
        self._frontier.join(list(leases.values()), [*fetching, *(turn.id for turn in turns)])
        self._joined = True
        self._start_reconciling()

    def _step(
        self, want: int, want_slow: int | None, held: Sequence[Lease], fetching: Sequence[int]
    ) -> Dispatch:
        if not self._joined:
            self._join(held, fetching)
        if self._window:
            self._window.watch(held, fetching)
        try:
            floor = self._ask_catalog(want)
        except Unavailable:
            self._exchange(0)  # the leases are renewed all the same
            raise
        want = want if self.pulse.state == "running" else 0
        grant = self._exchange(want, floor, len(fetching), want_slow)
        if grant.lost:
            self._joined = False
            return Dispatch(wake_in=0.0)
        if grant.reaped:
            self._start_reconciling()
        dispatch = Dispatch(self._check(grant.leases, held), grant.wake_in, grant.drain)
        if not (held or grant.leases or self._own or self._reconciling):
            dispatch.finished = self._is_finished(grant)
        if self._own or self._reconciling:
            dispatch.wake_in = 0.0
        return dispatch

    def _ask_catalog(self, want: int) -> int:
        """All that the exchange needs from the catalog. Returns the least priority to lease."""
        self._record_robots()
        now = time.monotonic()
        if now - self._pulsed_at > _PULSE_SECONDS:
            self._take(read_pulse(self._catalog, self._crawl_id))
            if not self._config.redis_url:
                self._tell_troubles()
        if not self._reconciling and now - self._reconciled_at > _RECONCILE_SECONDS:
            self._joined = False  # also sheds leases that a Redis restored from an old copy recalls
            self._start_reconciling()
        if self._reconciling and len(self._own.added) < _MOST_ADDED:
            self._reconcile_some()
        if not (self._window and want):
            return -MAX_PRIORITY
        limited = self.pulse.limit_left is not None
        return self._window.floor(self._frontier.troubled_hosts(), self._set_aside, limited)

    def _tell_troubles(self) -> None:
        now, troubled = time.time(), self._frontier.troubled_hosts()
        states = [h._replace(resting=h.resting and round(now + h.resting)) for h in troubled]
        if states != self._told:
            workers.tell_troubles(self._catalog, self.token, states)
            self._told = states

    def _exchange(
        self, want: int, floor: int = -MAX_PRIORITY, fetching: int = 0, want_slow: int | None = None
    ) -> Grant:
        own = self._own
        added = own.added[:_MOST_ADDED]
        exchange = Exchange(own.turns, own.released, added, want, floor, fetching, want_slow)
        grant = self._frontier.exchange(exchange)
        if not grant.lost:
            self._own = Outbox(added=own.added[_MOST_ADDED:], robots=own.robots)
        return grant

    def _check(self, leases: Sequence[Lease], held: Sequence[Lease]) -> list[Visit]:
        if not leases:
            return []
        tasks, pulse = queue.read_tasks(self._catalog, self._crawl_id, [one.id for one in leases])
        if pulse:
            self._take(pulse)
        visits, in_hand = [], {lease.id for lease in held}
        for lease in leases:
            if lease.id in in_hand:  # taken back while this worker stalled, and leased to it again
                self._own.turns.append(Turn(lease.id, lease.host, "unused"))
                continue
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
            if self._window and wait:
                self._window.pass_over(host, wait)

    def _record_robots(self) -> None:
        """Each is kept until the catalog has it: every worker is waiting for that origin."""
        while self._own.robots:
            visit = self._own.robots[0]
            delay = self._book.record(visit)
            del self._own.robots[0]
            if visit.result.outcome is None:
                rest = min(visit.reply.retry_after, self._config.longest_wait) if visit.reply else 0
                turn = Turn(visit.lease.id, visit.lease.host, "ok", rest, delay, visit.was_slow)
                self._give_back(visit.task, turn, 0.0)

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
            if self._set_aside:
                hosts.adopt_rests(self._catalog, self._crawl_id)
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
