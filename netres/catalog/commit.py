"""Commits many results in one transaction: rows, outcomes, out-links and new URLs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from netres.catalog import changes, fileinfo, workers
from netres.catalog.base import Catalog
from netres.catalog.copies import Copies, ReadFile
from netres.catalog.crawls import CrawlState, read_state
from netres.catalog.exploring import Exploring
from netres.catalog.fileinfo import FileInfoWriter
from netres.catalog.host_limit import apply_host_limit
from netres.catalog.hosts import note_hosts
from netres.catalog.links import Found, RequeuePolicy, add_links, add_seeds
from netres.catalog.login_walls import block_redirects_to_logins
from netres.catalog.packs import retire_members
from netres.catalog.records import Decision, LeftOut, Link, PageResult, Record, Task
from netres.catalog.redirects import follow_in_place, leads_back, retry_past_gates
from netres.catalog.redundancy import RedundancyCheck
from netres.catalog.row_update import ERRORS, RowUpdate, row_update
from netres.catalog.shapes import release_samples
from netres.catalog.soft404 import Soft404Check
from netres.config import Config
from netres.frontier.base import Entry
from netres.outcomes import READ, Outcome
from netres.rules.link_rules import LinkRules, Role
from netres.rules.scope import Seed
from netres.web.filenames import unique_part

_CLOSE = """
UPDATE visited SET
    outcome = v.column2, detail = v.column3, role = v.column4, host = v.column5,
    priority = v.column6, data = v.column7, attempts = v.column8, not_before = v.column9,
    previous = v.column10, memory = v.column11, target = CAST(v.column12 AS {blob}),
    checked_at = v.column13, due_at = CAST(v.column14 AS DOUBLE PRECISION),
    closed_by = v.column15, generation = generation + 1
FROM (VALUES {{each}}) AS v WHERE id = v.column1
"""


@dataclass(slots=True)
class Committed:
    crawl_state: CrawlState
    token: str  # the worker's; a new one if it had been taken for dead
    entries: list[Entry] = field(default_factory=list)  # rows that the frontier must now have
    links: list[Link] = field(default_factory=list)  # these have their rows
    unused_paths: list[str] = field(default_factory=list)
    stored: list[str] = field(default_factory=list)  # the type of each item collected
    outcomes: list[str] = field(default_factory=list)
    full_hosts: set[str] = field(default_factory=set)  # by host_limit


@dataclass(frozen=True, slots=True)
class Commit:
    """One worker's way to write a crawl's results."""

    catalog: Catalog
    crawl_id: int
    requeue: RequeuePolicy
    config: Config
    link_rules: LinkRules
    read_file: ReadFile

    def apply(
        self,
        token: str,
        results: Sequence[PageResult],
        seen: Collection[bytes] = (),
        maybe_committed: bool = False,
    ) -> Committed:
        """`seen` are keys whose rows exist.

        `maybe_committed`: the connection broke during an earlier try, which may have succeeded.
        """
        catalog = self.catalog
        with catalog.transaction():
            now = catalog.now()
            done = Committed(read_state(catalog, self.crawl_id), token)
            if not workers.heartbeat(catalog, token, now + self.config.lease_seconds, 0, 0):
                done.token = workers.register(catalog, self.crawl_id, self.config.lease_seconds)
            current = self._still_open(results, done, now, maybe_committed)
            exploring = Exploring.of(catalog, self.crawl_id, self.link_rules, self.config)
            current = exploring.screen(current) if exploring else current
            copies = Copies(catalog, self.crawl_id, self.read_file)
            redundancy = RedundancyCheck(catalog, self.crawl_id)
            current = self._screen(current, copies, redundancy, done)
            noting = changes.noting(catalog, self.crawl_id, current)
            with noting, fileinfo.writing(catalog, now) as writer:
                current = self._write_items(writer, current, done)
                copies.mark(writer)
                retire_members(catalog, writer, current)
            done.unused_paths += writer.unused_paths
            self._close_rows(current, done, now)
            block_redirects_to_logins(catalog, self.crawl_id, current)
            self._add_links(current, seen, done)
            done.entries += release_samples(catalog, self.crawl_id, done.links, redundancy.sampled)
            self._write_graph(current)
            notes = [(r.url.host, r.decision.note) for r in current if r.decision.note]
            answered = {r.url.host for r in current if r.outcome in READ}
            note_hosts(catalog, self.crawl_id, notes, answered, now)
            done.entries += exploring.advance() if exploring else ()
            self._count(done, now)
        return done

    def _still_open(
        self, results: Sequence[PageResult], done: Committed, now: float, maybe_committed: bool
    ) -> list[PageResult]:
        """Those whose row is open under the lease's generation, and whose files are ours."""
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

    def _screen(
        self,
        results: list[PageResult],
        copies: Copies,
        redundancy: RedundancyCheck,
        done: Committed,
    ) -> list[PageResult]:
        """Leaves out the items that only a comparison with the crawl's other pages can rule out."""
        soft_404s = Soft404Check(self.catalog, self.crawl_id)
        results = soft_404s.check(soft_404s.take_probes(results))
        done.entries += soft_404s.entries
        if self.link_rules.rules.redundant == "skip":
            copies.find(results)
            results = redundancy.check(results, copies.originals)
        if limit := self.link_rules.rules.host_limit:
            results, done.full_hosts = apply_host_limit(self.catalog, self.crawl_id, limit, results)
        done.unused_paths += [path for result in results for path in result.unused_paths]
        return results

    def _write_items(
        self, writer: FileInfoWriter, results: list[PageResult], done: Committed
    ) -> list[PageResult]:
        keys = [record.url.key for result in results for record in result.records]
        keys += [
            one.task.url.key
            for one in results
            if one.decision.missing or one.decision.unchanged or _erred_again(one)
        ]
        existing = writer.find(keys)
        room = done.crawl_state.limit_left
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
                if key in written or (counts and room is not None and len(done.stored) >= room):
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
            elif own and own.gone_at and _erred_again(result):
                detail = f"kept as it was; the last look: {result.decision.detail}"
                gone = result.decision._replace(outcome=Outcome.GONE, detail=detail, attempts=1)
                result = result._replace(decision=gone)
            elif own and result.decision.unchanged and task.previous is Outcome.STORED:
                confirmed.append(own)
            settled.append(result)
        writer.insert(list(new.values()))
        writer.confirm(confirmed)
        return settled

    def _close_rows(self, results: list[PageResult], done: Committed, now: float) -> None:
        updates: list[RowUpdate] = []
        redirects: list[PageResult] = []
        others: dict[bytes, tuple[LeftOut, Task]] = {}  # rows for URLs that had no task
        for result in results:
            task, url = result.task, result.url
            for record in result.records:
                if record.url.key not in (task.url.key, url.key):
                    others[record.url.key] = LeftOut(record.url, Outcome.STORED, ""), task
            others.update({left.url.key: (left, task) for left in result.left_out})
            if result.decision.target:
                redirects.append(result)
            elif url.key != task.url.key and result.outcome and result.outcome in READ:
                # A cycle that was followed in place ended at another of its URLs.
                others[url.key] = LeftOut(url, result.outcome, result.decision.detail), task
                moved = Decision(Outcome.REDIRECTED, f"to {url}", target=Link(url))
                result = PageResult(task, moved)
            updates.append(row_update(result, now, self.config.refresh_seconds))
        self._update_rows(updates, done, now)
        self._reopen_cycles(redirects, done, now)
        self.catalog.batch(
            "INSERT INTO visited (crawl_id, key, url, host, outcome, detail, role, parent_id, "
            "depth) VALUES {each} ON CONFLICT (key, crawl_id) DO UPDATE "
            "SET outcome = excluded.outcome, detail = excluded.detail, target = NULL, "
            "parent_id = CASE visited.role WHEN 'derived' THEN excluded.parent_id "
            "ELSE visited.parent_id END "
            "WHERE visited.outcome NOT IN ('queued', 'imported')",
            [
                (self.crawl_id, key, url.href, url.host, outcome.value, detail or None)  # noqa: RUF005
                + (Role.DERIVED.value, task.id, task.depth)
                for key, ((url, outcome, detail), task) in others.items()
            ],
        )
        done.outcomes += [update.outcome for update in updates]

    def _reopen_cycles(self, redirects: list[PageResult], done: Committed, now: float) -> None:
        catalog, config = self.catalog, self.config
        past_gates = retry_past_gates(catalog, self.crawl_id, redirects)
        done.entries += past_gates.values()
        for result in redirects:
            task, target = result.task, result.decision.target
            if task.id in past_gates or target is None:
                continue
            if leads_back(
                catalog, self.crawl_id, task.url.key, target.url.key, config.max_redirects
            ):
                again = row_update(follow_in_place(result, target), now, config.refresh_seconds)
                self._update_rows([again], done, now)

    def _update_rows(self, updates: list[RowUpdate], done: Committed, now: float) -> None:
        blob = "BLOB" if self.catalog.dialect == "sqlite" else "BYTEA"
        self.catalog.batch(_CLOSE.format(blob=blob), updates)
        done.entries += [
            Entry(one.id, one.host, one.priority, max(0.0, one.not_before - now))
            for one in updates
            if one.outcome == Outcome.QUEUED
        ]

    def _add_links(
        self, results: list[PageResult], seen: Collection[bytes], done: Committed
    ) -> None:
        found = []
        for result in results:
            target = result.decision.target
            for link in [target] if target else result.links:
                done.links.append(link)
                if link.role is Role.SEED and link.outcome is Outcome.QUEUED:
                    done.entries += self._add_seed_redirect(result.task, link)
                elif link.url.key not in seen or self.requeue.may_requeue(link):
                    found.append(Found(link, result.task.id))
        done.entries += add_links(self.catalog, self.crawl_id, found, self.requeue)

    def _add_seed_redirect(self, task: Task, link: Link) -> list[Entry]:
        """Where a seed redirects to is in scope too, with the same reach."""
        scope = self.catalog.value(
            "SELECT scope FROM seeds WHERE crawl_id = ? AND key = ?", [self.crawl_id, task.url.key]
        )
        seed = Seed(link.url, scope or "host", "redirect")
        return add_seeds(self.catalog, self.crawl_id, [seed], [Found(link, task.id)], self.requeue)

    def _write_graph(self, results: list[PageResult]) -> None:
        nodes: dict[bytes, tuple[bytes, str, int, bytes]] = {}
        for result in results:
            url = result.url
            if target := result.decision.target:
                nodes.setdefault(url.key, (url.key, url.href, 1, target.url.key[:8]))
            elif result.out_links is not None and result.outcome in READ:
                nodes[url.key] = (url.key, url.href, 0, result.out_links)
        self.catalog.batch(
            "INSERT INTO links VALUES {each} ON CONFLICT (key) DO UPDATE "
            "SET redirect = excluded.redirect, targets = excluded.targets",
            list(nodes.values()),
        )
        gone = [result.url.key for result in results if result.outcome is Outcome.GONE]
        self.catalog.among("DELETE FROM links WHERE key IN ({each})", gone)
        if nodes or gone:
            self.catalog.rows("UPDATE collection SET graph = graph + 1")

    def _count(self, done: Committed, now: float) -> None:
        until = now + self.config.lease_seconds
        workers.heartbeat(self.catalog, done.token, until, len(done.outcomes), len(done.stored))
        if done.crawl_state.limit_left is not None and done.stored:
            left = done.crawl_state.limit_left - len(done.stored)
            self.catalog.rows(
                "UPDATE crawls SET limit_left = ? WHERE id = ?", [left, self.crawl_id]
            )
            done.crawl_state = done.crawl_state._replace(limit_left=left)


def _erred_again(result: PageResult) -> bool:
    """An error on a later look at a URL that could not be read the last time either."""
    task = result.task
    return result.outcome in ERRORS and bool(task.last_fetch.interval) and not task.previous
