"""Extracts what is new or changed. Any number of processes and machines may do so at once."""

import secrets
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue

from netres.catalog import Catalog
from netres.catalog.extract_queue import Queue, load_sources, may_write, renew_leases
from netres.catalog.extracts import save_extracts
from netres.config import Config
from netres.errors import NetresError
from netres.extract.work.extractor import VERSION
from netres.extract.work.near_duplicates import compare_some, link_near_duplicates
from netres.extract.work.pool import Pool, Result
from netres.extract.work.templates import judge_hosts
from netres.extract.work.upgrade import upgrade_items
from netres.store import FileStore

Progress = Callable[[int], None]

# A lease only spares double work, which would be harmless, so it can be short.
_LEASE_SECONDS = 6.0
_SAVE_SECONDS = 1.0
_POLL_SECONDS = 0.1
_BATCH_A_PROCESS = 32
_LARGEST_BATCH = 256
_EXAMPLES = 5


@dataclass(slots=True)
class Summary:
    extracted: int = 0
    failed: int = 0  # of those: not read in full
    missing: int = 0  # items whose file is missing or damaged; they stay due
    examples: list[tuple[str, str]] = field(default_factory=list)  # URL and trouble

    def note(self, url: str, trouble: str) -> None:
        self.examples += [(url, trouble)][: _EXAMPLES - len(self.examples)]


def unextracted(catalog: Catalog, ocr_pages: int = 0) -> int:
    """Count the items that await extraction, or with `ocr_pages` those that await OCR."""
    return Queue(catalog, VERSION, ocr_pages).count()


def extract(
    catalog: Catalog,
    store: FileStore,
    config: Config,
    progress: Progress | None = None,
    scans: bool = False,
) -> Summary:
    """Extract all that is due now, or with `scans` run OCR, and wait for other processes' shares.

    A reader that may not write does nothing here, and derives each item as it needs it.
    """
    summary, queue = Summary(), Queue(catalog, VERSION, config.ocr_max_pages if scans else 0)
    if not may_write(catalog):
        return summary
    upgrade_items(catalog, store, config)
    with Pool(store, config, scans) as pool:
        batch = 1 if scans else min(_BATCH_A_PROCESS * pool.size, _LARGEST_BATCH)
        least = config.template_pages
        _Sweep(catalog, queue, pool, summary, progress, batch, least).finish()
        # The pages that were read before their host's template was known are read once more.
        judge_hosts(catalog, least, is_last=True)
        again = Queue(catalog, VERSION, only_outdated=True)
        if not scans:
            _Sweep(catalog, again, pool, Summary(), None, batch, least).finish()
    link_near_duplicates(catalog)
    return summary


def extract_items(
    catalog: Catalog, store: FileStore, config: Config, ids: Sequence[int]
) -> list[Result]:
    """Extract these items now, whoever holds their leases, and save them if we may write."""
    upgrade_items(catalog, store, config, ids)
    with Pool(store, config) as pool:
        results = [result for future in pool.submit(catalog, ids) for result in future.result()]
    whole = [result.derived for result in results if not result.missing]
    if whole and may_write(catalog):
        with catalog.transaction():
            save_extracts(catalog, whole, VERSION)
        compare_some(catalog)
    return results


class _Sweep:
    """Walks the queue in the order of id, with the next batch leased while one is being read."""

    def __init__(
        self,
        catalog: Catalog,
        queue: Queue,
        pool: Pool,
        summary: Summary,
        progress: Progress | None,
        batch: int,
        template_pages: int,
    ) -> None:
        self._template_pages = template_pages
        self.owner = secrets.token_hex(8)
        self._catalog, self._queue, self._pool = catalog, queue, pool
        self._summary, self._progress, self._batch = summary, progress, batch
        self._finished = SimpleQueue[Future[list[Result]]]()
        self._passed: set[int] = set()  # tried in this run, and still due

    def finish(self) -> None:
        try:
            while self.run():
                time.sleep(_POLL_SECONDS)
        except BaseException:
            with suppress(NetresError), self._catalog.transaction():  # the next run need not wait
                renew_leases(self._catalog, self.owner, -1.0, [])
            raise

    def run(self) -> bool:
        """Go through the queue once. Returns True if it left items to others, who may yet die."""
        after, running, left, more = 0, 0, False, True
        while more or running:
            while more and running < max(self._batch + 1, self._pool.size):
                ids = self._queue.peek(after, self._batch)
                more, after = bool(ids), max(ids, default=after)
                wanted = [id_ for id_ in ids if id_ not in self._passed]
                mine = self._queue.lease(wanted, self.owner, _LEASE_SECONDS) if wanted else []
                left |= mine != wanted
                for future, count in self._pool.submit(self._catalog, mine).items():
                    future.add_done_callback(self._finished.put)
                    running += count
            if running:
                results = self._collect(min(running, self._batch))
                running -= len(results)
                self._save(results)
        return left

    def _collect(self, most: int) -> list[Result]:
        results: list[Result] = []
        deadline = time.monotonic() + _SAVE_SECONDS
        with suppress(Empty):
            while len(results) < most:
                wait = max(0.0, deadline - time.monotonic())
                results += self._finished.get(timeout=wait).result()
        return results

    def _save(self, results: list[Result]) -> None:
        catalog, summary = self._catalog, self._summary
        with catalog.transaction():
            whole = [result.derived for result in results if not result.missing]
            saved = {one.id for one in save_extracts(catalog, whole, VERSION)}
            renew_leases(catalog, self.owner, _LEASE_SECONDS, [r.derived.id for r in results])
        judge_hosts(catalog, self._template_pages, is_last=False)
        for derived, url, missing in results:
            if missing:
                self._passed.add(derived.id)
                # A crawl may have just replaced the file, and nothing brings a gone one back.
                now = load_sources(catalog, [derived.id])
                if now and now[0].revision == derived.revision and not now[0].gone_at:
                    summary.missing += 1
                    summary.note(url, "missing")
            elif problem := derived.extract.problem:
                self._passed.add(derived.id)
                summary.failed += 1
                summary.note(url, problem)
        summary.extracted += len(saved)
        if self._progress:
            self._progress(len(results))
