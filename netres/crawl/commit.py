"""Commits many results in one transaction: rows, outcomes, out-links and new URLs."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from netres.catalog import fileinfo, workers
from netres.catalog.crawls import CrawlState, read_state
from netres.catalog.fileinfo import Existing
from netres.catalog.hosts import note_hosts
from netres.catalog.links import Found, add_links, write_graph
from netres.catalog.row_update import ERRORS, row_update, write_derived_rows, write_updates
from netres.frontier.base import Entry
from netres.messages import say
from netres.model.outcomes import READ, Outcome, kept_as_it_was
from netres.model.tasks import Decision, LeftOut, Link, PageResult, Record, Task
from netres.policies.base import Context, Policy, ReadFile, Transaction, Unprepared
from netres.policies.order import policies_of
from netres.store.filenames import unique_part


@dataclass(slots=True)
class Committed:
    crawl_state: CrawlState
    token: str  # the worker's; a new one if it had been taken for dead
    entries: list[Entry] = field(default_factory=list)  # rows that the frontier must now have
    links: list[Link] = field(default_factory=list)  # these have their rows
    unused_paths: list[str] = field(default_factory=list)
    stored: list[str] = field(default_factory=list)  # the type of each item collected
    outcomes: list[str] = field(default_factory=list)


class Commit:
    """Writes one worker's results to the catalog, and runs the policies around that."""

    def __init__(self, context: Context, read_file: ReadFile) -> None:
        self.context = context
        self.catalog = context.catalog
        self.crawl_id = context.crawl.id
        self.read_file = read_file

    def apply(
        self,
        token: str,
        results: Sequence[PageResult],
        seen: Collection[bytes] = (),
        maybe_committed: bool = False,
    ) -> Committed:
        """Commits the results. `seen` are the keys of links whose rows are known to exist.

        `maybe_committed`: the connection broke during an earlier try, which may have succeeded.
        """
        catalog, lease_seconds = self.catalog, self.context.config.lease_seconds
        while True:
            policies = [policy(self.context) for policy in policies_of(self.context.crawl)]
            for policy in policies:
                policy.prepare(results, self.read_file)
            with suppress(Unprepared):
                with catalog.small_statements(), catalog.transaction():
                    now = catalog.now()
                    done = Committed(read_state(catalog, self.crawl_id), token)
                    if not workers.heartbeat(catalog, token, now + lease_seconds, 0, 0):
                        done.token = workers.register(catalog, self.crawl_id, lease_seconds)
                    current = self._still_open(results, done, now, maybe_committed)
                    transaction = self._write(current, policies, seen, done, now)
                for step in transaction.afterwards:
                    step()
                return done

    def _write(
        self,
        results: list[PageResult],
        policies: list[Policy],
        seen: Collection[bytes],
        done: Committed,
        now: float,
    ) -> Transaction:
        with fileinfo.writing(self.catalog, now, self.context.crawl) as items:
            room = done.crawl_state.limit_left
            transaction = Transaction(now, items, room, done.entries, done.links)
            for policy in policies:
                results = policy.screen(results, transaction)
            done.unused_paths += [path for result in results for path in result.unused_paths]
            results = self._write_items(results, transaction, done)
            self._close_rows(results, done, now)
            self._add_links(results, seen, done)
            write_graph(self.catalog, results)
            notes = [(r.url.host, r.decision.note) for r in results if r.decision.note]
            answered = {r.url.host for r in results if r.outcome in READ}
            note_hosts(self.catalog, self.crawl_id, notes, answered, now)
            for policy in reversed(policies):
                policy.follow_up(results, transaction)
        done.unused_paths += items.unused_paths
        self._count(done, transaction)
        return transaction

    def _still_open(
        self, results: Sequence[PageResult], done: Committed, now: float, maybe_committed: bool
    ) -> list[PageResult]:
        """Returns the results whose row is open under the lease, and whose files are ours."""
        rows = self.catalog.among(
            "SELECT id, outcome, generation, host, priority, not_before FROM visited "
            "WHERE id IN ({each})",
            [result.task.id for result in results],
        )
        open_rows = {row[0]: row[2:] for row in rows if row[1] == Outcome.QUEUED}
        current = []
        for result in results:
            row = open_rows.get(result.task.id)
            ours = all((unique_part(r.path) or "").startswith(done.token) for r in result.records)
            if row and row[0] == result.task.generation and ours and result.outcome:
                current.append(result)
                continue
            done.unused_paths += result.unused_paths
            if row:
                done.entries.append(Entry(result.task.id, row[1], row[2], max(0.0, row[3] - now)))
            if not maybe_committed:  # or its files may have their rows; a sweep will tell
                done.unused_paths += [record.path for record in result.records]
        return current

    def _write_items(
        self, results: list[PageResult], transaction: Transaction, done: Committed
    ) -> list[PageResult]:
        writer = transaction.items
        keys = [record.url.key for result in results for record in result.records]
        keys += [
            one.task.url.key
            for one in results
            if one.decision.missing or one.decision.unchanged or _erred_again(one)
        ]
        existing = writer.find(keys)
        new: dict[bytes, tuple[Record, Task]] = {}
        written: set[bytes] = set()
        confirmed, settled = [], []
        for result in results:
            task, taken = result.task, []
            for record in result.records:
                key = record.url.key
                old = existing.get(key)
                counts = old is None or not old.keeps_its_file(record)
                if key == task.url.key and task.previous is not Outcome.STORED:
                    counts = True  # another crawl had it first, but it is new to this one
                if key in written or (counts and not transaction.take_room()):
                    writer.unused_paths.append(record.path)
                    taken += [record] * (key in written)
                    continue
                written.add(key)
                taken.append(record)
                done.stored += [record.pagetype] * counts
                if old:
                    writer.update(old, record)
                else:
                    new[key] = record, task
            own = existing.get(task.url.key)
            if len(taken) < len(result.records):  # past the limit: the next run takes the rest
                result = PageResult(task, Decision(Outcome.QUEUED), records=taken)
            elif own and result.decision.missing:
                writer.mark_gone(own)
                result = result.decided(Outcome.GONE, result.decision.detail)
            elif _stays_gone(result, own):
                result = result.decided(
                    Outcome.GONE, say("gone_since_copy", "it has gone since this copy was taken")
                )
            elif own and own.gone_at and _erred_again(result):
                detail = kept_as_it_was(result.decision.detail)
                gone = result.decision._replace(outcome=Outcome.GONE, detail=detail, attempts=1)
                result = result._replace(decision=gone)
            elif own and result.decision.unchanged and task.previous is Outcome.STORED:
                confirmed.append(own)
            settled.append(result)
        writer.insert(list(new.values()))
        writer.confirm(confirmed)
        return settled

    def _close_rows(self, results: list[PageResult], done: Committed, now: float) -> None:
        updates = []
        others: dict[bytes, tuple[LeftOut, Task]] = {}  # rows for URLs that had no task
        for result in results:
            task, url = result.task, result.url
            for record in result.records:
                if record.url.key not in (task.url.key, url.key):
                    others[record.url.key] = LeftOut(record.url, Outcome.STORED, ""), task
            others.update({left.url.key: (left, task) for left in result.left_out})
            if url.key != task.url.key and result.outcome and result.outcome in READ:
                # Redirects that were followed in place ended at another URL.
                others[url.key] = LeftOut(url, result.outcome, result.decision.detail), task
                moved = Decision(
                    Outcome.REDIRECTED, say("leads_to", "to {url}", url=url), target=Link(url)
                )
                result = PageResult(task, moved)
            updates.append(row_update(result, now, self.context.config.refresh_seconds))
        done.entries += write_updates(self.catalog, updates, now)
        write_derived_rows(self.catalog, self.crawl_id, others.values())
        done.outcomes += [update.outcome for update in updates]

    def _add_links(
        self, results: list[PageResult], seen: Collection[bytes], done: Committed
    ) -> None:
        found, requeue = [], self.context.requeue
        for result in results:
            target = result.decision.target
            for link in [target] if target else result.links:
                done.links.append(link)
                if link.url.key not in seen or requeue.may_requeue(link):
                    found.append(Found(link, result.task.id))
        done.entries += add_links(self.catalog, self.crawl_id, found, requeue)

    def _count(self, done: Committed, transaction: Transaction) -> None:
        until, left = transaction.now + self.context.config.lease_seconds, transaction.room
        workers.heartbeat(self.catalog, done.token, until, len(done.outcomes), len(done.stored))
        if left != done.crawl_state.limit_left:
            self.catalog.rows(
                "UPDATE crawls SET limit_left = ? WHERE id = ?", [left, self.crawl_id]
            )
            done.crawl_state = done.crawl_state._replace(limit_left=left)


def _stays_gone(result: PageResult, old: Existing | None) -> bool:
    """Whether this is an archive's copy of a page that is known to have gone since."""
    record = next((one for one in result.records if one.url.key == result.task.url.key), None)
    if record is None or old is None:
        return bool(record and record.gone_at)
    if old.gone_at:
        return bool(record.gone_at) or old.is_newer_than(record)
    return bool(record.gone_at and record.gone_at >= (old.archived_at or old.fetched_at))


def _erred_again(result: PageResult) -> bool:
    """Whether this is an error on a URL that could not be read the last time either."""
    task = result.task
    return result.outcome in ERRORS and bool(task.last_fetch.interval) and not task.previous
