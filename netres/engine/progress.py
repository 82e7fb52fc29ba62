"""What a crawl says: where it is at its start, how it goes, and what came of it."""

import asyncio
import logging
import sys
import time
from collections import deque
from contextlib import suppress
from typing import TextIO

from scrapy.settings import BaseSettings

from netres.catalog import Catalog, crawls, workers
from netres.catalog.locks import Locked
from netres.crawl.admin import RETRIED
from netres.crawl.joining import RulesLeftOut
from netres.crawl.repair import needs_sweep, sweep
from netres.crawl.worker import Worker
from netres.engine.invocation import ways_on
from netres.errors import NetresError
from netres.fetch import descriptors
from netres.model.url_secrets import without_secrets
from netres.query.status import outcomes
from netres.query.summary import by_type, summary
from netres.query.verdict import Verdict, verdict
from netres.terminal import plain, print_code

_LIVE_SECONDS, _LINE_SECONDS = 0.5, 10.0
_RATE_SECONDS = 10.0
_MANY_SEEDS = 100_000
_ENDINGS = {
    "finished": "finished",
    "unsuccessful": "failed",
    "paused": "can go no further today; the same command resumes it",
    "retried": "has asked for its retried URLs; the same command goes on with the rest",
    "limit": "stopped at its limit; the same command collects more",
}
_INTERRUPTED = "stopped; the same command resumes it"


class Progress:
    def __init__(self, settings: BaseSettings) -> None:
        feeds_stdout = any(str(uri).startswith("stdout:") for uri in settings.getdict("FEEDS"))
        self._out = sys.stderr if feeds_stdout else sys.stdout
        self._log_file = bool(settings["LOG_FILE"])
        self._live = sys.stderr.isatty()
        self._began = time.monotonic()
        self._marks = deque([(self._began, 0)])
        self._task: asyncio.Task[None] | None = None
        for handler in logging.root.handlers:
            handler.addFilter(_hide_secrets)

    def announce_seeds(self, count: int) -> None:
        if count >= _MANY_SEEDS:
            self._say(f"Adding {count:,} seeds to the catalog, which takes a while", sys.stderr)

    def start(self, worker: Worker) -> None:
        parts, joined = worker.parts, worker.parts.joined
        rules = joined.crawl.rules.differences(worker.options.spec.rules)
        name = " ".join([joined.crawl.name, *rules])
        self._say(f"{joined.verb} the crawl {name}", sys.stderr)
        self._say(f"  catalog  {parts.catalog.location}", sys.stderr)
        self._say(f"  files    {parts.store.location}", sys.stderr)
        if worker.config.concurrency > (most := descriptors.most_requests()):
            self.warn(
                f"CONCURRENT_REQUESTS is lowered to {most:,}, as only {descriptors.limit():,} "
                "files may be open: raise that with `ulimit -n`"
            )
        self._task = asyncio.create_task(self._show(worker))

    async def finish(self, worker: Worker) -> NetresError | None:
        """Leave the crawl and sum it up. Returns why it did not do its job, if it did not."""
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        failure = worker.run.failure
        if worker.run.outages.cause and not worker.run.ended:
            self.warn(f"Stopped while waiting, with nothing lost: {worker.run.outages.cause}")
        try:
            lines, cause = await worker.with_catalog(self._conclude, worker)
            for line in lines:
                self._say(line, self._out)
            failure = failure or (NetresError(cause) if cause else None)
        except Locked:
            pass  # it was told to stop, and has said what it waited for
        except NetresError as error:
            failure = failure or (None if worker.run.ended else error)
        finally:
            await asyncio.to_thread(worker.parts.closer.close)
        return failure

    def warn(self, line: str) -> None:
        self._say(line, sys.stderr)

    def report(self, failure: NetresError) -> None:
        print_code(failure)
        self._say(f"netres: {descriptors.explained(failure)}", sys.stderr)
        for line in ways_on(failure) if isinstance(failure, RulesLeftOut) else ():
            self._say(line, sys.stderr)

    def _conclude(self, catalog: Catalog, worker: Worker) -> tuple[list[str], str | None]:
        """Returns the summary's lines, and the cause of the run's failure if it failed."""
        parts, ending = worker.parts, worker.run.ended
        crawl, found = parts.joined.crawl, Verdict()
        worker.settle()
        workers.leave(catalog, parts.committer.token, parts.committer.no_orphans)
        if worker.run.failure:
            found = Verdict(str(worker.run.failure))
        elif ending == "finished":
            if needs_sweep(catalog):
                sweep(catalog, parts.store)
            found = verdict(catalog, crawl, worker.options.seeds)
            if "queued" in outcomes(catalog, crawl.id):
                ending = "retried" if worker.run.crawl_state.only_retried else "paused"
            elif found.failure:
                ending = "unsuccessful"
        crawls.set_failure(catalog, crawl.id, found.failure)
        crawls.note_not_due(catalog, crawl)
        if len(worker.options.seeds) == 1 and (found.failure or "").startswith("no seed"):
            return [], found.failure  # its one line says it all
        seconds = time.monotonic() - self._began
        headline = (
            f"After {seconds:,.0f} s the crawl {crawl.name} {_ENDINGS.get(ending, _INTERRUPTED)}."
        )
        return [headline, *summary(catalog, crawl, worker.run.stored), *found.notes], found.failure

    async def _show(self, worker: Worker) -> None:
        if not self._live:
            said = ""
            while True:
                await asyncio.sleep(_LINE_SECONDS)
                line = await self._line(worker)
                if line != said:
                    self._say(said := line, sys.stderr)
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        with Live(console=Console(stderr=True), transient=True, auto_refresh=False) as live:
            # Live moves sys.stderr above its line; the log's handlers hold the old one.
            for handler in logging.root.handlers:
                if isinstance(handler, logging.StreamHandler) and handler.stream is sys.__stderr__:
                    handler.setStream(_CurrentStderr())
            while True:
                live.update(Text(await self._line(worker)), refresh=True)
                await asyncio.sleep(_LIVE_SECONDS)

    async def _line(self, worker: Worker) -> str:
        if worker.run.outages.cause:
            return plain(f"waiting: {worker.run.outages.cause}")
        tally: dict[str, int] = {}
        with suppress(NetresError):
            tally = await worker.with_catalog(outcomes, worker.parts.joined.crawl.id)
        errors = sum(tally.get(name, 0) for name in RETRIED)
        state = "paused | " if worker.run.crawl_state.state == "paused" else ""
        delay, host = worker.parts.dispatcher.slowest
        asked = f" | {plain(host)} asks for {delay:g} s between requests"
        return (
            f"{state}stored {by_type(worker.run.stored)} | queued {tally.get('queued', 0):,} | "
            f"{self._rate(worker.run.outcomes.total()):,.1f} URLs/s | errors {errors:,}"
            f"{asked * (delay > worker.config.delay)}"
        )

    def _rate(self, done: int) -> float:
        now = time.monotonic()
        self._marks.append((now, done))
        while len(self._marks) > 2 and now - self._marks[0][0] > _RATE_SECONDS:
            self._marks.popleft()
        since, then = self._marks[0]
        return (done - then) / max(now - since, 1e-3)

    def _say(self, text: str, stream: TextIO) -> None:
        line = plain(text).encode(stream.encoding or "utf-8", "backslashreplace")
        with suppress(OSError):  # a closed pipe is no reason to stop a crawl
            print(line.decode(stream.encoding or "utf-8"), file=stream, flush=True)
        if self._log_file:  # as under scrapyd, where nobody sees the terminal
            record = {"name": "netres", "msg": plain(text), "levelno": logging.WARNING}
            logging.root.handle(logging.makeLogRecord(record | {"levelname": "INFO"}))


def _hide_secrets(record: logging.LogRecord) -> bool:
    """Takes secrets out of a log record.

    A request's URL holds none, but an item's text, a user's own lines or an exception may.
    """
    with suppress(TypeError, ValueError, KeyError):  # the handler reports a malformed record
        if (clean := without_secrets(text := record.getMessage())) != text:
            record.msg, record.args = clean, ()
    if record.exc_info and not record.exc_text:
        record.exc_text = without_secrets(logging.Formatter().formatException(record.exc_info))
    return True


class _CurrentStderr:
    def write(self, text: str) -> int:
        return sys.stderr.write(text)

    def flush(self) -> None:
        sys.stderr.flush()
