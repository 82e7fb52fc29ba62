"""Runs a plan: decides when each source's worker starts, waits and ends.

Each crawl still decides what to fetch next, and netres.policies.goals how much is stored.
"""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path

from netres.catalog import Catalog, crawls, plan, workers
from netres.config import Config
from netres.crawl.stores import store_for_writing
from netres.errors import NetresError, Unavailable
from netres.frontier.served import SharedHosts
from netres.plan.judging import Judge
from netres.plan.processes import Process, SourceProcess
from netres.plan.reading import IMPORT, Plan, Source

_LOOK_SECONDS = 0.2
_PUT_OFF_SECONDS = 30.0
_ANY = 2**53  # the room of a type that has no goal
_MOST_DEATHS = 5  # enough for a crawl to single out a page that kills its workers


@dataclass(slots=True)
class _Run:
    """What one source has done in this run."""

    source: Source
    worker: Process | None = None
    rounds: int = 0
    deaths: int = 0
    is_cut: bool = False  # its last worker ended before the source was done
    failure: str | None = None
    put_off_at: float = -inf


class Collector:
    def __init__(
        self, what: Plan, catalog: Catalog, settings: Mapping[str, str], tell: Callable[[str], None]
    ) -> None:
        """`tell` takes a line of news."""
        self.stopping = threading.Event()
        self.is_replaced = False  # by the plan of another `netres collect`
        self._plan, self._catalog, self._settings, self._tell = what, catalog, settings, tell
        self._config = Config.read(settings)
        self.logs = self._config.folder / "logs"
        self._runs = [_Run(source) for source in what.sources]
        self._judge = Judge(catalog, settings, self.logs / "+extract.log")
        self._hosts = SharedHosts()

    def run(self, on_look: Callable[[], None]) -> None:
        """Returns once no source can add or refresh anything, or `stopping` is set."""
        self._begin()
        try:
            while not self.stopping.is_set():
                with suppress(Unavailable):  # the workers wait for the catalog too, and say so
                    if not self._look():
                        break
                    on_look()
                self.stopping.wait(_LOOK_SECONDS)
            for process in self._processes():
                process.stop()
            while not all(process.has_ended() for process in self._processes()):
                time.sleep(_LOOK_SECONDS / 4)
            with self._catalog.transaction():  # a plan that has ended has no time left
                plan.drop_paces(self._catalog)
        finally:
            for process in self._processes():
                process.kill()

    def failures(self) -> dict[str, str]:
        found = {run.source.name: run.failure for run in self._runs}
        found["the extraction"] = self._judge.failure
        return {name: failure for name, failure in found.items() if failure}

    def _begin(self) -> None:
        catalog, what = self._catalog, self._plan
        for source in what.sources:
            crawl = crawls.find_crawl(catalog, source.name)
            if crawl and crawl.spider not in ("", source.spider):
                raise NetresError(
                    f"{what.path}, source {source.name}: the crawl of that name belongs to the "
                    f"{crawl.spider} spider: rename the source, or run `netres reset {crawl.name}`"
                )
        store_for_writing(self._config, catalog)
        with catalog.transaction():
            workers.end_the_dead(catalog, everyone=not self._config.redis_url)
            spiders = {source.name: source.spider for source in what.sources}
            plan.save_plan(catalog, str(what.path), what.goals, spiders)
        for log in (*map(self._log, what.sources), self.logs / "+extract.log"):
            with suppress(OSError):
                log.unlink()

    def _log(self, source: Source) -> Path:
        return self.logs / f"{source.name}.log"

    def _processes(self) -> list[Process]:
        found = [*(run.worker for run in self._runs), self._judge.extraction]
        return [process for process in found if process]

    def _look(self) -> bool:
        """Does what is due now. Returns whether there is more to come."""
        names = [source.name for source in self._plan.sources]
        if not plan.is_saved(self._catalog, self._plan.goals, names):
            self.is_replaced = True
            return False
        for run in self._runs:
            if run.worker and run.worker.has_ended():
                self._ended(run, run.worker)
        goals = self._judge.look(is_idle=not any(run.worker for run in self._runs))
        ids = {crawl.name: crawl.id for crawl in crawls.all_crawls(self._catalog) if crawl.spider}
        met = plan.met_types(goals)
        for run in self._runs:
            crawl_id, types = ids.get(run.source.name), run.source.types
            is_met = met.issuperset(types)
            rooms = {one: goals[one].room if one in goals else _ANY for one in types}
            wanted = {pagetype: room for pagetype, room in rooms.items() if room}
            if run.worker:
                if crawl_id:
                    self._steer(run, run.worker, crawl_id, is_met, bool(wanted))
            elif sum(bool(one.worker) for one in self._runs) < self._config.plan_workers:
                self._start_if_due(run, crawl_id, is_met, wanted)
        return bool(self._processes())

    def _steer(
        self, run: _Run, worker: Process, crawl_id: int, is_met: bool, has_room: bool
    ) -> None:
        """Holds a source while its goals only seem to be met, and winds it up once they are."""
        catalog = self._catalog
        if is_met and run.source.spider == IMPORT:
            worker.stop()
        elif is_met and time.monotonic() - run.put_off_at > _PUT_OFF_SECONDS:
            self._put_off(run, crawl_id)
        elif not is_met:
            run.put_off_at = -inf
        old, new = ("held", "running") if is_met or has_room else ("running", "held")
        if not worker.was_stopped and crawls.read_state(catalog, crawl_id).state == old:
            with catalog.transaction():
                crawls.set_state(catalog, crawl_id, new, only_from=old)

    def _put_off(self, run: _Run, crawl_id: int) -> None:
        """Leaves the crawl only what it must refresh, so that it finishes in the usual way."""
        with self._catalog.transaction():
            plan.put_off(self._catalog, crawl_id)
        run.put_off_at = time.monotonic()

    def _start_if_due(
        self, run: _Run, crawl_id: int | None, is_met: bool, wanted: Mapping[str, int]
    ) -> None:
        source, is_fresh = run.source, not run.rounds or run.is_cut
        if is_met and is_fresh and crawl_id and source.spider != IMPORT:
            self._put_off(run, crawl_id)
        elif not (wanted and (is_fresh or (crawl_id and self._top_up(run, crawl_id, wanted)))):
            return
        if run.rounds and crawl_id:  # it goes on with the same pass, and the same limit
            left = crawls.read_state(self._catalog, crawl_id).limit_left
            if left == 0:
                return
            more = {"refresh": "none", "limit": str(left or "")}
            source = replace(source, arguments={**source.arguments, **more})
        else:
            self._tell(f"{source.name}: started")
        run.worker = SourceProcess(source, self._settings, self._log(source), self._hosts)
        run.rounds += 1

    def _top_up(self, run: _Run, crawl_id: int, wanted: Mapping[str, int]) -> bool:
        """Takes up what the source has put off, and returns whether there was any."""
        catalog = self._catalog
        if not plan.has_put_off(catalog, crawl_id, wanted):
            return False
        state = crawls.read_state(catalog, crawl_id)
        if state.state == "stopped" or state.limit_left == 0:
            return False
        # Each of these URLs costs a second request, so only some more than seem needed are taken.
        spare = _ANY if run.source.spider == IMPORT else 2**run.rounds
        with catalog.transaction():
            plan.take_up(catalog, crawl_id, {t: min(n * spare, _ANY) for t, n in wanted.items()})
        return True

    def _ended(self, run: _Run, worker: Process) -> None:
        name, deaths = run.source.name, run.deaths + worker.was_killed
        starts_again = worker.was_killed and deaths < _MOST_DEATHS
        failure = None if starts_again else worker.failure()
        if failure:
            with self._catalog.transaction():
                plan.set_failure(self._catalog, name, failure)
            self._tell(f"{name} failed: {failure}")
        elif starts_again:
            self._tell(f"{name}: its worker was killed, and another takes over")
        run.worker, run.deaths, run.failure = None, deaths, run.failure or failure
        run.is_cut = starts_again or worker.was_stopped
