"""The scheduler of `netres import`. It has no request to give: its feeder goes to the spider."""

import asyncio
import sys
import time
from contextlib import suppress

from scrapy import Spider
from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from netres.catalog import Catalog, crawls, imports, workers
from netres.crawl.arguments import PARENT
from netres.crawl.repair import needs_sweep, sweep
from netres.crawl.worker import Worker
from netres.engine import signals
from netres.engine.import_processes import Child, Orders, Parent, count_processes, given_settings
from netres.engine.import_rounds import Rounds
from netres.engine.progress import Progress
from netres.engine.scheduler import Scheduler
from netres.errors import NetresError
from netres.messages import edited, say
from netres.policies.order import failure_by_policies
from netres.query.summary import by_type, summary
from netres.sources.copies import ReadProgress
from netres.sources.folders.leftovers import name_leftovers
from netres.sources.folders.moves import follow_moves
from netres.sources.inputs import INPUTS, Inputs
from netres.sources.layout import Layout, lay_out
from netres.sources.worker import ImportWorker
from netres.terminal import plain

_ENDINGS = {"finished": "finished", "limit": "stopped at its limit; the same command takes more"}


class ImportScheduler(Scheduler):
    worker_class = ImportWorker

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        arguments = crawler.spider.arguments  # type: ignore[union-attr]
        self._inputs: Inputs = arguments[INPUTS]
        self._parent: Parent | None = arguments.get(PARENT)
        self._progress: ImportProgress = (
            ChildProgress(crawler.settings, self._parent)
            if self._parent
            else ImportProgress(crawler.settings)
        )
        self._children: list[Child] = []
        self._rounds: Rounds | None = None
        self._importing: asyncio.Task[None] | None = None
        crawler.signals.connect(self._begin, scrapy_signals.spider_opened)
        crawler.signals.connect(self._stop, signals.closing)

    def _begin(self, spider: Spider) -> None:
        """Starts the import. The pipelines are not open any earlier."""
        if isinstance(worker := self.worker, ImportWorker):
            self._importing = asyncio.create_task(worker.run.guarded(self._import(worker)))

    async def _import(self, worker: ImportWorker) -> None:
        inputs, warn = self._inputs, self._progress.warn
        if parent := self._parent:
            parent.on_stop(worker.stop)
            layout, command = parent.orders.layout, parent.orders.command
        else:
            for dump in inputs.dumps:
                if dump.users is None:
                    warn(f"No Users file goes with {dump.posts}, so most authors will have no name")
            await worker.patiently(imports.drop_open_rows, worker.parts.joined.crawl.id)
            layout, command = await asyncio.to_thread(lay_out, inputs, worker.config), worker.token
            if not worker.is_stopping:
                self._start_children(worker, layout, command)
        rounds = Rounds(self._crawler, worker, inputs, layout, command)
        self._progress.rounds = self._rounds = rounds
        await rounds.run()

    def _start_children(self, worker: ImportWorker, layout: Layout, command: str) -> None:
        settings, options, warn = self._crawler.settings, worker.options, self._progress.warn
        count, why_one = count_processes(settings, worker.config, layout.size, options.limit)
        if why_one:
            warn(f"The import runs in one process, since {why_one}")
        orders = Orders(given_settings(settings), options.name, self._inputs, layout, command)
        for _ in range(min(count, sum(layout.counts)) - 1):
            self._children.append(Child(orders, warn))

    def _stop(self) -> None:
        if isinstance(self.worker, ImportWorker):
            self.worker.told_to_stop = True
            self.worker.leases.changed.set()
        if self._rounds:
            self._rounds.reading.stopping = True

    async def _close(self, reason: str) -> None:
        if self._importing:
            self._stop()
            await asyncio.gather(self._importing, *(child.stop() for child in self._children))
        await super()._close(reason)


class ImportProgress(Progress):
    rounds: Rounds | None = None

    def start(self, worker: Worker) -> None:
        parts, crawl = worker.parts, worker.parts.joined.crawl
        name = " ".join([crawl.name, *crawl.rules.differences(worker.options.spec.rules)])
        self._say(f"Importing into the crawl {name}", sys.stderr)
        self._say(f"  catalog  {parts.catalog.location}", sys.stderr)
        self._say(f"  files    {parts.store.location}", sys.stderr)
        self._task = asyncio.create_task(self._show(worker))

    def _conclude(self, catalog: Catalog, worker: Worker) -> tuple[list[str], str | None]:
        parts, rounds = worker.parts, self.rounds
        worker.settle()
        stored, known, reading = rounds.totals(catalog) if rounds else ({}, 0, ReadProgress())
        self._leave(catalog, worker)
        if worker.run.ended == "finished" and needs_sweep(catalog):
            sweep(catalog, parts.store)
        ending = _ENDINGS.get(worker.run.ended, "stopped; the same command resumes it")
        lines = [f"After {time.monotonic() - self._began:,.0f} s the import {ending}."]
        if known:
            lines.append(f"Imported before, or older than what was: {known:,} copies")
        if rounds and worker.run.ended == "finished":
            follow_moves(catalog, rounds.inputs.folders)
            name_leftovers(catalog, parts.joined.crawl, rounds.inputs, reading)
        lines += [*summary(catalog, parts.joined.crawl, stored), *_not_read(reading)]
        failure = str(worker.run.failure or "") or None
        if reading.faults:
            if more := reading.fault_count - 1:
                lines += ["Could not be read:", *(f"  {fault}" for fault in reading.faults)]
            others = say("and_more", " (and {more:,} more)", more=more) if more else ""
            remedy = say(
                "mend_the_input",
                "all that could be read is kept; mend it or download it again for the rest",
            )
            failure = failure or say(
                "import_fault",
                "{fault}{others}: {remedy}",
                fault=reading.faults[0],
                others=others,
                remedy=remedy,
            )
        if worker.run.ended == "finished":
            failure = failure or failure_by_policies(catalog, parts.joined.crawl)
        crawls.set_failure(catalog, parts.joined.crawl.id, failure and edited(failure, plain))
        return lines, failure

    def _leave(self, catalog: Catalog, worker: Worker) -> None:
        committer = worker.parts.committer
        workers.leave(catalog, committer.token, committer.no_orphans)
        if self.rounds:
            self.rounds.leave(catalog)

    async def _line(self, worker: Worker) -> str:
        if worker.run.outages.cause or not self.rounds:
            return await super()._line(worker)
        with suppress(NetresError):
            await self.rounds.ask_others()
        reading, (stored, read) = self.rounds.reading, self.rounds.counts()
        state = "paused | " if worker.run.crawl_state.state == "paused" else ""
        return plain(
            f"{state}{reading.step} {reading.done / max(reading.total, reading.done, 1):.0%} | "
            f"stored {by_type(stored)} | {self._rate(read):,.0f} URLs/s"
        )


class ChildProgress(ImportProgress):
    """A child says nothing, and leaves to its parent what is decided at the end."""

    def __init__(self, settings: BaseSettings, parent: Parent) -> None:
        super().__init__(settings)
        self._parent = parent

    def start(self, worker: Worker) -> None:
        pass

    def warn(self, line: str) -> None:
        pass

    def report(self, failure: NetresError) -> None:
        self._parent.tell_failure(str(failure))

    def _conclude(self, catalog: Catalog, worker: Worker) -> tuple[list[str], str | None]:
        self._leave(catalog, worker)
        return [], None


def _not_read(reading: ReadProgress) -> list[str]:
    lines = ["Not read:"] if reading.unread else []
    for reason, unread in sorted(reading.unread.items(), key=lambda pair: pair[1].count):
        more = unread.count - len(unread.names)
        lines.append(f"  {unread.count:>9,}  {reason}")
        lines += [f"{'':<15}{name}" for name in unread.names]
        lines += [f"{'':<15}and {more:,} more"] if more else []
    return lines
