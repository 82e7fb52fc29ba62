"""One worker of a crawl: keeps leases coming, and commits what becomes of them.

The event loop holds all of the worker's state. Two threads do the blocking: one has the
dispatcher, the other the committer, so that a long commit never delays a lease's renewal.
"""

import asyncio
import itertools
import logging
import time
from collections import Counter, deque
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from netres.catalog.records import Link
from netres.config import Config
from netres.crawl.arguments import Order
from netres.crawl.committer import Chores
from netres.crawl.dispatcher import Dispatch, Outbox
from netres.crawl.outages import Outages
from netres.crawl.parts import Parts
from netres.crawl.sifter import Sifter
from netres.crawl.slots import Slots
from netres.crawl.visit import Visit
from netres.errors import NetresError, Unavailable
from netres.frontier.base import Turn
from netres.outcomes import Outcome

logger = logging.getLogger("netres")
T = TypeVar("T")

_BATCH = 40
_BATCH_SECONDS = 0.1
_CHORE_SECONDS = 0.25
_HITS_SECONDS = 10.0
_RETRY_SECONDS = 0.5


class Worker:
    def __init__(
        self, order: Order, config: Config, parts: Parts, wake: Callable[[], None]
    ) -> None:
        """`wake` is called when there are visits to take, or the worker has ended."""
        self.order = order
        self.config = config
        self.parts = parts
        self.sifter = Sifter(parts.judge, parts.joined.merit, config)
        self.outages = Outages()
        self.starting = order.brief.own_start  # the spider's start() may have more seeds
        self.ended = ""  # why: finished, limit, stopped or failed
        self.failure: NetresError | None = None
        self.outcomes = Counter[str]()
        self.stored = Counter[str]()
        self.pulse = parts.dispatcher.pulse
        self._wake = wake
        self._held: dict[int, Visit] = {}
        self._slots = Slots(config)
        self._ready = deque[Visit]()
        self._finished: list[Visit] = []
        self._loose: list[Link] = []
        self._outbox = Outbox()
        self._resting: dict[str, float] = {}
        self._draining = self._closing = self._crashed = False
        self._renewed_at = time.monotonic()
        self._serial = itertools.count()
        self._to_lease, self._to_commit = _Alarm(), _Alarm()
        self._lease_thread = ThreadPoolExecutor(1, "netres-lease")
        self._commit_thread = ThreadPoolExecutor(1, "netres-commit")
        self._leasing = asyncio.create_task(self._guarded(self._lease_loop()))
        self._committing = asyncio.create_task(self._guarded(self._commit_loop()))
        self._watching = asyncio.create_task(
            self.outages.watch("leases", lambda: self._renewed_at, parts.catalog.location)
        )

    def next_visit(self) -> Visit | None:
        now = time.monotonic()
        while self._ready and not self.failure:
            visit = self._ready.popleft()
            stalled = now - self._renewed_at > self.config.lease_seconds
            if not stalled and self._resting.get(visit.lease.host, 0) <= now:
                return visit
            # Its turn may have passed on, or its host has since asked for a rest.
            self.finish(visit)
        return None

    def sent(self, visit: Visit) -> None:
        visit.was_sent = True
        if visit.lease.delay and visit.has_turn and not visit.for_robots:
            self._outbox.turns.append(Turn(visit.lease.id, visit.lease.host, "sent"))
            self._to_lease.ring()

    def end_turn(self, visit: Visit) -> None:
        if not visit.has_turn:
            return
        visit.has_turn = False
        lease = visit.lease
        slow = self._slots.free(lease, visit.was_sent)
        turn = Turn(
            lease.id, lease.host, "ok" if visit.was_sent else "unused", visit.host_rest, slow=slow
        )
        if visit.host_failed:
            turn = turn._replace(event="failed")
        elif visit.result.note and visit.result.note.verdict:
            turn = turn._replace(event="ok")  # given up: the next run starts with a clean slate
        if visit.host_rest:
            now = time.monotonic()
            self._resting = {host: until for host, until in self._resting.items() if until > now}
            self._resting[lease.host] = now + visit.host_rest - 0.02
        self._outbox.turns.append(turn)
        self._to_lease.ring()

    def finish(self, visit: Visit) -> None:
        """The request and its items are done with. An unsettled visit goes back to the queue."""
        if visit.reply and visit.reply.spool:
            visit.reply.spool.unlink(missing_ok=True)
        if visit.for_robots:
            visit.was_slow = self._slots.free(visit.lease, visit.was_sent)
            self._outbox.robots.append(visit)
            self._to_lease.ring()
            if visit.result.outcome is None:
                del self._held[visit.lease.id]
                return
        else:
            visit.reply = None
        self.end_turn(visit)
        self._finished.append(visit)
        if len(self._finished) in (1, _BATCH) or self._is_batch_due():
            self._to_commit.ring()

    def add_link(self, link: Link) -> None:
        """A link that no page led to."""
        self._loose.append(link)
        self._to_commit.ring()

    def unique(self) -> str:
        """For a file's name: never used before in this collection."""
        return f"{self.parts.committer.token}{next(self._serial):06x}"

    def spool_path(self) -> Path:
        return self.parts.spool / self.unique()

    def fail(self, error: NetresError) -> None:
        self.failure = self.failure or error
        self._end("failed")

    async def with_catalog(self, function: Callable[..., T], *arguments: Any) -> T:
        """Run `function(catalog, ...)` between two commits."""
        return await _run(self._commit_thread, function, self.parts.catalog, *arguments)

    async def close(self) -> None:
        """Commit what is finished, and hand the rest back. Waits for no server that is away."""
        self._closing = True
        self._to_commit.ring()
        await self._committing
        self._to_lease.ring()
        await self._leasing
        self._watching.cancel()
        with suppress(NetresError):
            await _run(self._lease_thread, self.parts.dispatcher.leave, self._outbox, self._crashed)
        if any(visit.result.records for visit in self._held.values()):
            self.parts.committer.tidy = False
        self._lease_thread.shutdown()

    def _end(self, reason: str) -> None:
        self.ended = self.ended or reason
        self._wake()

    async def _guarded(self, loop: Coroutine[Any, Any, None]) -> None:
        try:
            await loop
        except NetresError as error:
            self.fail(error)
        except Exception as error:
            self._crashed = True
            logger.exception("The worker met a fault in netres itself")
            self.fail(NetresError(f"internal error ({type(error).__name__}): see the log above"))

    async def _lease_loop(self) -> None:
        dispatcher = self.parts.dispatcher
        poll = min(0.05 if self.config.redis_url else 0.5, self.config.lease_seconds / 4)
        while not (self._closing and self._committing.done()):
            said, self._outbox = self._outbox, Outbox()
            held = [visit.lease for visit in self._held.values()]
            settled = not (self.starting or self._loose)
            (want, want_slow), asked_at = self._room(), time.monotonic()
            dispatcher.token = self.parts.committer.token
            try:
                dispatch = await _run(
                    self._lease_thread,
                    dispatcher.step,
                    said,
                    want,
                    held,
                    self._slots.ids,
                    want_slow,
                )
            except Unavailable as error:
                self.outages.began("leases", error)
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            self.outages.ended("leases")
            self._renewed_at = asked_at
            self._take(dispatch, settled)
            wait = poll if want and not dispatch.finished else 0.25
            await self._to_lease.wait(
                min(wait, wait if dispatch.wake_in is None else dispatch.wake_in)
            )

    def _room(self) -> tuple[int, int]:
        self._draining &= bool(self._held)
        backed_up = self.outages.any("commits") or self.outages.any("files")
        if self.ended or self._closing or self._draining or backed_up:
            return 0, 0
        # Going best first, misses are no reason to hurry: each page may change what is best.
        read = 0 if self.parts.joined.merit.higher_priority else self.outcomes.total()
        return self._slots.room(len(self._held), self.pulse.limit_left, read, self.stored.total())

    def _take(self, dispatch: Dispatch, settled: bool) -> None:
        self._draining |= dispatch.drain
        pulse = self.parts.dispatcher.pulse
        if pulse.epoch != self.pulse.epoch:
            self.sifter.clear()
        self._set_pulse(pulse.state, pulse.epoch, pulse.limit_left)
        for visit in dispatch.visits:
            self._held[visit.lease.id] = visit
            self._slots.take(visit.lease)
            if visit.result.outcome or self.ended:
                self.finish(visit)
            else:
                self._ready.append(visit)
        if dispatch.finished and settled and not (self.order.wait or self._loose or self._outbox):
            self._end("finished")
        elif self._ready:
            self._wake()

    def _set_pulse(self, state: str, epoch: int, left: int | None) -> None:
        # The two threads' readings cross, and within a run the limit only falls.
        known = [number for number in (left, self.pulse.limit_left) if number is not None]
        self.pulse = self.pulse._replace(
            state=state, epoch=epoch, limit_left=min(known, default=None)
        )
        if self.pulse.limit_left == 0:
            self._end("limit")
        elif state == "stopped":
            self._end("stopped")

    def _is_batch_due(self) -> bool:
        """Waiting for a fuller batch is worth it only while other pages are on their way."""
        count = len(self._finished)
        return count >= min(_BATCH, len(self._held)) or self.parts.joined.merit.higher_priority

    async def _commit_loop(self) -> None:
        chores_at = hits_at = 0.0
        while True:
            closing = self._closing
            if self._finished and not (closing or self._is_batch_due()):
                await self._to_commit.wait(_BATCH_SECONDS)
            try:
                if self._finished:
                    await self._commit(list(self._finished))
                now = time.monotonic()
                if closing or self._loose or now - chores_at >= _CHORE_SECONDS:
                    with_hits = closing or now - hits_at > _HITS_SECONDS
                    await self._do_chores(with_hits)
                    chores_at, hits_at = now, now if with_hits else hits_at
            except Unavailable as error:
                if closing:
                    return
                self.outages.began("commits", error)
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            self._outbox.doubtful |= self.outages.any("commits")
            self.outages.ended("commits")
            if closing and not self._finished:
                return
            if not self._finished:
                await self._to_commit.wait(_CHORE_SECONDS)

    async def _commit(self, batch: list[Visit]) -> None:
        epoch = self.pulse.epoch
        results = [visit.result for visit in batch]
        done = await _run(self._commit_thread, self.parts.committer.write, results)
        del self._finished[: len(batch)]
        # A `forget` during the commit may have removed a row that the sieve had just confirmed.
        if epoch == done.pulse.epoch == self.pulse.epoch:
            self.sifter.learn(done.links)
        self.outcomes.update(one for one in done.outcomes if one != Outcome.QUEUED)
        self.stored.update(done.stored)
        for visit in batch:
            del self._held[visit.lease.id]
            self._outbox.released.append(visit.lease.id)
        self._outbox.added += done.entries
        self._set_pulse(self.pulse.state, self.pulse.epoch, done.pulse.limit_left)
        self._to_lease.ring()

    async def _do_chores(self, with_hits: bool) -> None:
        epoch, loose = self.pulse.epoch, list(self._loose)
        hits = self.sifter.take_hits() if with_hits else {}
        chores = Chores(hits, self.sifter.take_new_hosts(), loose)
        done = await _run(self._commit_thread, self.parts.committer.do, chores)
        del self._loose[: len(loose)]
        if epoch == self.pulse.epoch:
            self.sifter.load(done.most_hit)
        if done.entries:
            self._outbox.added += done.entries
            self._to_lease.ring()


class _Alarm:
    """An event that one waiter waits for, with a time limit, and that resets itself."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def ring(self) -> None:
        self._event.set()

    async def wait(self, seconds: float) -> None:
        if not self._event.is_set() and seconds > 0:
            timer = asyncio.get_running_loop().call_later(max(seconds, 0.001), self._event.set)
            await self._event.wait()
            timer.cancel()
        self._event.clear()


def _run(
    thread: ThreadPoolExecutor, function: Callable[..., T], *arguments: Any
) -> "asyncio.Future[T]":
    return asyncio.get_running_loop().run_in_executor(thread, function, *arguments)
