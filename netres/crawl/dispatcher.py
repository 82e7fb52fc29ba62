"""A worker's dealings with the frontier: leases, checked against the catalog, and reconciling."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from netres.catalog import Catalog, hosts, queue, workers
from netres.catalog.crawls import CrawlState, read_state
from netres.config import Config
from netres.crawl.admission import NotNow, admit
from netres.crawl.joining import Joined
from netres.crawl.priority_floor import PriorityFloor
from netres.crawl.robots import RobotsCache, RobotsFetch
from netres.crawl.steering import catch_up
from netres.errors import Unavailable
from netres.frontier.base import (
    MAX_PRIORITY,
    RETRIED_PRIORITY,
    Borrow,
    Entry,
    Exchange,
    Frontier,
    Grant,
    HostState,
    Lent,
    Turn,
)
from netres.links.link_rules import LinkRules
from netres.model.tasks import Lease, PageResult, Task
from netres.policies.logins.sealing import opened_task

_MOST_ADDED = 5000
_STATE_SECONDS = 0.5
_RECONCILE_SECONDS = 600.0
_RECONCILE_IDLE_SECONDS = 30.0
_LEAST_IDLE_SECONDS, _ROWS_A_SECOND = 2.0, 1000


@dataclass(slots=True)
class Outbox:
    """What has happened since the last step."""

    turns: list[Turn] = field(default_factory=list)
    released: list[int] = field(default_factory=list)
    added: list[Entry] = field(default_factory=list)
    # Each with the turn that ends once the catalog has it; None if its task has a result.
    robots: list[tuple[RobotsFetch, Turn | None]] = field(default_factory=list)
    maybe_committed: bool = False  # a commit's answer was lost, and with it the rows that it won
    borrow: Sequence[Borrow] = ()  # all that still wait

    def __bool__(self) -> bool:
        return bool(
            self.turns or self.released or self.added or self.robots or self.maybe_committed
        )


@dataclass(slots=True)
class Dispatch:
    tasks: list[Task] = field(default_factory=list)  # to fetch
    results: list[PageResult] = field(default_factory=list)  # of leases that need no request
    wake_in: float | None = None
    drain: bool = False
    finished: bool = False
    lent: Sequence[Lent] = ()


class Dispatcher:
    """Exchanges a worker's news for new leases. Its calls block, and all come from one thread.

    What the frontier has not confirmed is said again after an outage, but for the queue itself:
    joining again declares the leases, and reconciling restores the queue from the catalog.
    """

    def __init__(
        self,
        catalog: Catalog,
        frontier: Frontier,
        joined: Joined,
        link_rules: LinkRules,
        config: Config,
        agent: str,
    ) -> None:
        self.token = self._frontier_name = joined.token
        self.crawl_state = CrawlState("running", -1, -1, None)
        self.slowest = 0.0, ""  # the longest Crawl-delay that this worker has read, and its host
        self.catalog = catalog
        self._frontier = frontier
        self._crawl_id = joined.crawl.id
        best_first = joined.requeue.higher_priority
        self._floor = PriorityFloor(catalog, self._crawl_id, config) if best_first else None
        self._link_rules = link_rules
        self._config = config
        self._crawl, self._vault = joined.crawl, joined.vault
        self._robots = RobotsCache(catalog, self._crawl_id, config, agent)
        self._own = Outbox()
        self._joined = False
        self._reconciling = False
        self._frontier_is_full = False
        self._cursor: Entry | None = None
        self._open_rows = 0
        self._set_aside: set[str] = set()
        self._reconciled_at = self._state_read_at = 0.0
        self._told: list[HostState] = []
        self._take(read_state(catalog, self._crawl_id))
        frontier.expire(joined.dead)
        if config.redis_url:
            catalog.lock_patience = 0  # between two tries it must renew the leases
        else:
            catalog.waits_quietly = True  # in SQLite it waits for its own worker's commits

    @property
    def robots(self) -> RobotsCache:
        return self._robots

    @property
    def _least_priority(self) -> int:
        return RETRIED_PRIORITY if self.crawl_state.only_retried else -MAX_PRIORITY

    def step(
        self,
        said: Outbox,
        want: int,
        held: Sequence[Lease],
        fetching: Sequence[int],
        want_slow: int | None = None,
    ) -> Dispatch:
        """Makes one exchange. `held` and `fetching` are the leases and turns left after `said`."""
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
        own.borrow = said.borrow
        if said.maybe_committed:
            self._start_reconciling()

    def _join(self, held: Sequence[Lease], fetching: Sequence[int]) -> None:
        # What is about to be reported stays ours until then, so that its turn still counts.
        turns = self._own.turns
        ending = [Lease(turn.id, turn.host, 0, 0, False, 0) for turn in turns if turn.id >= 0]
        leases = {lease.id: lease for lease in (*ending, *held)}
        self._frontier.join(list(leases.values()), [*fetching, *(turn.id for turn in turns)])
        self._joined = True
        self._start_reconciling()

    def _step(
        self, want: int, want_slow: int | None, held: Sequence[Lease], fetching: Sequence[int]
    ) -> Dispatch:
        if not self._joined:
            self._join(held, fetching)
        if self._floor:
            self._floor.watch(held, fetching)
        try:
            floor = self._ask_catalog(want)
        except Unavailable:
            self._exchange(0)  # the leases are renewed all the same
            raise
        want = want if self.crawl_state.state == "running" else 0
        grant = self._exchange(want, floor, len(fetching), want_slow)
        if grant.lost:
            self._joined = False
            return Dispatch(wake_in=0.0)
        self._frontier_is_full = grant.full
        if grant.reaped:
            self._start_reconciling()
        dispatch = Dispatch(*self._admit(grant.leases, held), grant.wake_in, grant.drain)
        dispatch.lent = grant.lent
        if not (held or grant.leases or self._own or self._reconciling):
            dispatch.finished = self._is_finished(grant)
        elif grant.leases and not (held or dispatch.tasks or dispatch.results):
            # Rows that were closed all at once, as at a plan's goal, are not leased one by one.
            dispatch.finished = not queue.has_open_rows(self.catalog, self._crawl_id)
        if self._own or (self._reconciling and not grant.full):
            dispatch.wake_in = 0.0
        return dispatch

    def _ask_catalog(self, want: int) -> int:
        """Reads what the exchange needs from the catalog. Returns the least priority to lease."""
        self._record_robots()
        now = time.monotonic()
        if now - self._state_read_at > _STATE_SECONDS:
            self._take(read_state(self.catalog, self._crawl_id))
            if not self._config.redis_url:
                self._tell_troubles()
        if not self._reconciling and now - self._reconciled_at > _RECONCILE_SECONDS:
            self._joined = False  # also sheds leases that a Redis restored from an old copy recalls
            self._start_reconciling()
        if self._reconciling and not self._frontier_is_full and len(self._own.added) < _MOST_ADDED:
            self._reconcile_some()
        if self.crawl_state.only_retried or not (self._floor and want):
            return self._least_priority
        limited = self.crawl_state.limit_left is not None
        return self._floor.floor(self._frontier.troubled_hosts(), self._set_aside, limited)

    def _tell_troubles(self) -> None:
        now, troubled = time.time(), self._frontier.troubled_hosts()
        states = [h._replace(resting=h.resting and round(now + h.resting)) for h in troubled]
        if states != self._told:
            workers.tell_troubles(self.catalog, self.token, states)
            self._told = states

    def _exchange(
        self, want: int, floor: int = -MAX_PRIORITY, fetching: int = 0, want_slow: int | None = None
    ) -> Grant:
        own = self._own
        added = own.added[:_MOST_ADDED]
        exchange = Exchange(
            own.turns, own.released, added, want, floor, fetching, want_slow, own.borrow
        )
        grant = self._frontier.exchange(exchange)
        if not grant.lost:
            self._own = Outbox(added=own.added[_MOST_ADDED:], robots=own.robots)
        return grant

    def _admit(
        self, leases: Sequence[Lease], held: Sequence[Lease]
    ) -> tuple[list[Task], list[PageResult]]:
        """Checks each lease against the catalog, the rules and robots.txt."""
        tasks, state = queue.read_tasks(self.catalog, self._crawl_id, leases)
        if state:
            self._take(state)
        ready: list[Task] = []
        results, in_hand = [], {lease.id for lease in held}
        for lease in leases:
            if lease.id in in_hand:  # taken back while this worker stalled, and leased to it again
                self._own.turns.append(Turn(lease.id, lease.host, "unused"))
                continue
            task = tasks.get(lease.id)
            if task is None:  # closed since it was queued
                self._own.released.append(lease.id)
                continue
            task = opened_task(self._vault, task)
            try:
                verdict = admit(task, self._link_rules, self._robots, self._config, self.token)
            except Unavailable:  # these leases go back, so nobody is fetching their robots.txt
                for unsent in (one for one in ready if one.for_robots):
                    self._robots.abandon(unsent.fetch_url.origin)
                raise
            if isinstance(verdict, NotNow):
                turn = Turn(lease.id, lease.host, "unused", verdict.host_rest, verdict.crawl_delay)
                self._give_back(task, turn, verdict.wait)
            elif isinstance(verdict, Task):
                ready.append(verdict)
            else:
                results.append(verdict)
        return ready, results

    def _give_back(self, task: Task, turn: Turn, wait: float | None) -> None:
        self._own.turns.append(turn)
        self._own.released.append(task.id)
        if wait is None:
            self._set_aside.add(turn.host)
        else:
            host = task.fetch_url.host
            self._own.added.append(Entry(task.id, host, task.priority, wait))
            if self._floor and wait:
                self._floor.pass_over(host, wait)

    def _record_robots(self) -> None:
        """Saves each fetched robots.txt, and keeps it until that works: all workers wait for it."""
        while self._own.robots:
            fetch, turn = self._own.robots[0]
            delay = self._robots.record(fetch)
            del self._own.robots[0]
            self.slowest = max(self.slowest, (delay or 0.0, fetch.task.fetch_url.host))
            if turn:
                self._give_back(fetch.task, turn._replace(crawl_delay=delay), 0.0)

    def _take(self, crawl_state: CrawlState) -> None:
        if crawl_state.seeds != self.crawl_state.seeds:
            version = self.crawl_state.seeds
            catch_up(self.catalog, self._crawl, self._link_rules, self._config, version)
        if crawl_state.epoch != self.crawl_state.epoch:
            self._robots.forget()
            self._start_reconciling()
        self.crawl_state, self._state_read_at = crawl_state, time.monotonic()

    def _start_reconciling(self) -> None:
        self._reconciling, self._cursor = True, None

    def _reconcile_some(self) -> None:
        """Queues the next part of the catalog's open rows. Adding is idempotent."""
        if self._cursor is None:
            self._read_set_aside()
            self._open_rows = 0
        entries = queue.open_entries(
            self.catalog, self._crawl_id, self._cursor, _MOST_ADDED, self._least_priority
        )
        self._open_rows += len(entries)
        self._own.added += [entry for entry in entries if entry.host not in self._set_aside]
        self._reconciling = len(entries) == _MOST_ADDED
        self._cursor = entries[-1] if entries else None
        self._reconciled_at = time.monotonic()

    def _is_finished(self, grant: Grant) -> bool:
        """The catalog has the last word: an empty frontier may only have lost its rows."""
        has_rows = queue.has_retried_rows if self.crawl_state.only_retried else queue.has_open_rows
        if not has_rows(self.catalog, self._crawl_id, self._read_set_aside()):
            if self._set_aside:
                hosts.adopt_rests(self.catalog, self._crawl_id)
            return True
        # A host that is set aside may keep its rows in the frontier, which is then never empty.
        every = 0.2 if grant.empty else _RECONCILE_IDLE_SECONDS if self._set_aside else None
        since = time.monotonic() - self._reconciled_at
        if every and since > every:
            self._start_reconciling()
        # Redis may have lost a key, and no answer of its own would tell. So an idle worker joins
        # again, which mends the leases, and reconciles as often as it can at little cost.
        if self._config.redis_url and since > max(
            _LEAST_IDLE_SECONDS, self._open_rows / _ROWS_A_SECOND
        ):
            self._joined = False
        return False

    def _read_set_aside(self) -> set[str]:
        longest = self._config.longest_wait
        self._set_aside = queue.set_aside_hosts(self.catalog, self._crawl_id, longest)
        return self._set_aside
