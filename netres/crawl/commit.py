"""Commits many results in one transaction: rows, outcomes, out-links and new URLs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from netres.catalog import Catalog, fileinfo, workers
from netres.catalog.crawls import Pulse, read_pulse
from netres.catalog.fileinfo import FileInfoWriter
from netres.catalog.hosts import note_hosts
from netres.catalog.links import Found, Merit, add_links, add_seeds
from netres.catalog.records import Link, Record, Result, Task
from netres.config import Config
from netres.crawl.closing import ERRORS, Closing, close
from netres.crawl.cycles import follow_in_place, leads_back, retry_past_gates
from netres.crawl.soft404 import catch_soft_404s
from netres.frontier.base import Entry
from netres.outcomes import READ, Outcome
from netres.rules.judge import Role
from netres.rules.scope import Seed
from netres.web.filenames import unique_part
from netres.web.urls import Url

_CLOSE = """
UPDATE visited SET
    outcome = v.column2, detail = v.column3, role = v.column4, host = v.column5,
    priority = v.column6, data = v.column7, attempts = v.column8, not_before = v.column9,
    previous = v.column10, memory = v.column11, target = CAST(v.column12 AS {blob}),
    checked_at = v.column13, due_at = CAST(v.column14 AS DOUBLE PRECISION),
    generation = generation + 1
FROM (VALUES {{each}}) AS v WHERE id = v.column1
"""


@dataclass(slots=True)
class Committed:
    pulse: Pulse
    token: str  # the worker's; a new one if it had been taken for dead
    entries: list[Entry] = field(default_factory=list)  # rows that the frontier must now have
    links: list[Link] = field(default_factory=list)  # these have their rows
    unused_paths: list[str] = field(default_factory=list)
    stored: list[str] = field(default_factory=list)  # the type of each item collected
    outcomes: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Commit:
    """One worker's way to write a crawl's results."""

    catalog: Catalog
    crawl_id: int
    merit: Merit
    config: Config

    def apply(
        self,
        token: str,
        results: Sequence[Result],
        seen: Collection[bytes] = (),
        doubtful: bool = False,
    ) -> Committed:
        """`seen` are keys whose rows exist. `doubtful`: an earlier try may have committed.

        The results are left as they are, so that a failed try can be made again.
        """
        catalog = self.catalog
        with catalog.transaction():
            now = catalog.now()
            done = Committed(read_pulse(catalog, self.crawl_id), token)
            if not workers.heartbeat(catalog, token, now + self.config.lease_seconds, 0, 0):
                done.token = workers.register(catalog, self.crawl_id, self.config.lease_seconds)
            current = self._still_open(results, done, now, doubtful)
            with fileinfo.writing(catalog, now) as writer:
                current = catch_soft_404s(catalog, self.crawl_id, writer, current)
                current = self._write_items(writer, current, done)
            done.unused_paths += writer.unused_paths
            self._close_rows(current, done, now)
            self._add_links(current, seen, done)
            self._write_graph(current)
            notes = [(r.url.host, r.note) for r in current if r.note]
            answered = {r.url.host for r in current if r.outcome in READ}
            note_hosts(catalog, self.crawl_id, notes, answered, now)
            self._count(done, now)
        return done

    def _still_open(
        self, results: Sequence[Result], done: Committed, now: float, doubtful: bool
    ) -> list[Result]:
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
            if row:
                done.entries.append(Entry(result.task.id, row[1], row[2], max(0.0, row[3] - now)))
            if not doubtful:  # or its files may have their rows; a sweep will tell
                done.unused_paths += [record.path for record in result.records]
        return current

    def _write_items(
        self, writer: FileInfoWriter, results: list[Result], done: Committed
    ) -> list[Result]:
        keys = [record.url.key for result in results for record in result.records]
        keys += [r.task.url.key for r in results if r.missing or r.unchanged or _erred_again(r)]
        existing = writer.find(keys)
        room = done.pulse.limit_left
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
                result = Result(task, result.url, Outcome.QUEUED, records=taken)
            elif own and result.missing:
                writer.mark_gone(own)
                result = replace(result, outcome=Outcome.GONE)
            elif own and own.gone_at and _erred_again(result):
                detail = f"kept as it was; the last look: {result.detail}"
                result = replace(result, outcome=Outcome.GONE, detail=detail, attempts=1)
            elif own and result.unchanged and task.previous is Outcome.STORED:
                confirmed.append(own)
            settled.append(result)
        writer.insert(list(new.values()))
        writer.confirm(confirmed)
        return settled

    def _close_rows(self, results: list[Result], done: Committed, now: float) -> None:
        closings: list[Closing] = []
        redirects: list[Result] = []
        others: dict[bytes, tuple[Url, Outcome, str, Task]] = {}
        for result in results:
            task = result.task
            own = (task.url.key, result.url.key)
            for record in result.records:
                if record.url.key not in own:
                    others[record.url.key] = record.url, Outcome.STORED, "", task
            others.update({left[0].key: (*left, task) for left in result.left_out})
            if result.outcome is Outcome.REDIRECTED:
                redirects.append(result)
            elif result.url.key != task.url.key and result.outcome in READ:
                # A cycle that was followed in place ended at another of its URLs.
                others[result.url.key] = result.url, result.outcome, result.detail, task
                result = Result(
                    task, task.url, Outcome.REDIRECTED, f"to {result.url}", target=result.url
                )
            closings.append(close(result, now, self.config.refresh_seconds))
        self._write_closings(closings, done, now)
        turned_away = retry_past_gates(self.catalog, self.crawl_id, redirects)
        done.entries += turned_away.values()
        for result in redirects:
            if result.task.id in turned_away:
                continue
            if leads_back(self.catalog, self.crawl_id, result, self.config.max_redirects):
                again = close(follow_in_place(result), now, self.config.refresh_seconds)
                self._write_closings([again], done, now)
        self.catalog.batch(
            "INSERT INTO visited (crawl_id, key, url, host, outcome, detail, role, parent_id, "
            "depth) VALUES {each} ON CONFLICT (key, crawl_id) DO UPDATE "
            "SET outcome = excluded.outcome, detail = excluded.detail, target = NULL "
            "WHERE visited.outcome NOT IN ('queued', 'imported')",
            [
                (self.crawl_id, key, url.href, url.host, outcome.value, detail or None)  # noqa: RUF005
                + (Role.DERIVED.value, task.id, task.depth)
                for key, (url, outcome, detail, task) in others.items()
            ],
        )
        done.outcomes += [closing.outcome for closing in closings]

    def _write_closings(self, closings: list[Closing], done: Committed, now: float) -> None:
        blob = "BLOB" if self.catalog.dialect == "sqlite" else "BYTEA"
        self.catalog.batch(_CLOSE.format(blob=blob), closings)
        done.entries += [
            Entry(one.id, one.host, one.priority, max(0.0, one.not_before - now))
            for one in closings
            if one.outcome == Outcome.QUEUED
        ]

    def _add_links(self, results: list[Result], seen: Collection[bytes], done: Committed) -> None:
        found = []
        for result in results:
            for link in result.links:
                done.links.append(link)
                if link.role is Role.SEED and link.outcome is Outcome.QUEUED:
                    done.entries += self._add_seed_redirect(result.task, link)
                elif link.url.key not in seen or self.merit.may_count(link):
                    found.append(Found(link, result.task.id))
        done.entries += add_links(self.catalog, self.crawl_id, found, self.merit)

    def _add_seed_redirect(self, task: Task, link: Link) -> list[Entry]:
        """Where a seed redirects to is in scope too, with the same reach."""
        scope = self.catalog.value(
            "SELECT scope FROM seeds WHERE crawl_id = ? AND key = ?", [self.crawl_id, task.url.key]
        )
        seed = Seed(link.url, scope or "host", "redirect")
        return add_seeds(self.catalog, self.crawl_id, [seed], [Found(link, task.id)], self.merit)

    def _write_graph(self, results: list[Result]) -> None:
        nodes: dict[bytes, tuple[bytes, str, int, bytes]] = {}
        for result in results:
            url = result.url
            if result.outcome is Outcome.REDIRECTED and result.target:
                nodes.setdefault(url.key, (url.key, url.href, 1, result.target.key[:8]))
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
        if done.pulse.limit_left is not None and done.stored:
            left = done.pulse.limit_left - len(done.stored)
            self.catalog.rows(
                "UPDATE crawls SET limit_left = ? WHERE id = ?", [left, self.crawl_id]
            )
            done.pulse = done.pulse._replace(limit_left=left)


def _erred_again(result: Result) -> bool:
    """An error on a later look at a URL that could not be read the last time either."""
    task = result.task
    return result.outcome in ERRORS and bool(task.memory.interval) and not task.previous
