"""Leaves out a page whose content kept items hold, and holds back the links that may multiply."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from netres.catalog import fileinfo, holdings
from netres.catalog.base import Catalog
from netres.catalog.crawls import Crawl, stored_url
from netres.catalog.fileinfo import FileInfoWriter
from netres.items import FileInfo
from netres.links.places import Place
from netres.messages import say
from netres.model.outcomes import DOCUMENT_TYPES, HTML_TYPES, READ, ClosedBy, Outcome
from netres.model.tasks import Decision, PageResult, Record
from netres.model.urls import parse
from netres.policies.base import Context, Policy, ReadFile, Settled, Start, Transaction, Visit
from netres.policies.content import index
from netres.policies.content.budgets import SAMPLE, Budgets, Yield, budget_of, standing
from netres.policies.content.calendars import Wording
from netres.policies.content.comparing import LEAST_SHARED, Case, Evidence, compare
from netres.policies.content.index import PageFile
from netres.policies.content.marks import OPENING
from netres.policies.content.reading import Kind
from netres.policies.content.review import (
    WAIT_SECONDS,
    may_be_left_out,
    reason_for,
    review,
    still_kept,
)
from netres.policies.content.templates import address_of, is_static

LEAST_FIND_WORDS = 5
_TOOLS_SHARE = 4  # a tool's page is a find only if one in so many of its sentences is new
_MOST_NEW_MARKS = OPENING // 2  # that a page adds: a copy of it then has half its opening known
_MOST_OWNERS = 4  # that one mark leads to


class Content(Policy):
    tables = ("shapes", "url_values", "read_pages", "holdings")
    remedies: ClassVar[Mapping[ClosedBy, str]] = {
        ClosedBy.NO_CONTENT: "read, and kept items hold their text; -a redundant=keep takes them",
        ClosedBy.SHAPE: "not requested, as their like gave nothing; -a redundant=keep takes them",
    }

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        # An import takes all that its files hold, since nothing could fetch a page again.
        self._is_on = context.crawl.rules.redundant == "skip" and context.crawl.spider != "import"
        self._budgets = Budgets(context)
        self._cases: dict[int, Case] = {}  # by task, as are the records
        self._records: dict[int, Record] = {}
        self._left_out: set[int] = set()
        self._last_page = 0  # that the index had when the cases were compared
        self._sampled: set[int] = set()  # the marks of the samples' prose
        self._lines: set[str] = set()  # that this commit's pages have of their own

    @staticmethod
    def examine_page(visit: Visit) -> Evidence | None:
        evidence = Evidence.of(visit.page)
        # Only a link that may lead to one of the site's tools is asked whether it is nofollow.
        queued = (one.url for one in visit.links if one.outcome is Outcome.QUEUED)
        if any(one.authority == visit.page.url.authority and not is_static(one) for one in queued):
            return evidence._replace(nofollow=visit.page.nofollow)
        return evidence

    @staticmethod
    def examine_item(item: FileInfo) -> Wording | None:
        return Wording.of(item.url, item.text or "") if item.pagetype in DOCUMENT_TYPES else None

    def prepare(self, results: Sequence[PageResult], read_file: ReadFile) -> None:
        for result in results:
            task, evidence = result.task, result.found(Evidence)
            if evidence is None or task.data.state is not None:
                continue
            if not self._is_on:  # its opening is still marked, for the crawls that do compare
                evidence = evidence._replace(blocks=None)
            record, file = _own_record(result), None
            if record:
                self._records[task.id] = record
            if record and self._may_judge(result, record):
                file = PageFile(result.url, record.path, record.encoding, task.anchor)
            referrer = parse(task.referrer or "")
            self._cases[task.id] = Case(result.url, evidence, referrer, file, budget_of(task.data))
        self._last_page = index.last_page(self.catalog) if self._cases else 0
        compare(self.catalog, list(self._cases.values()), read_file)

    def screen(self, results: list[PageResult], transaction: Transaction) -> list[PageResult]:
        if not self._is_on:
            return results
        yields = {one.task.id: brought for one in results if (brought := self._yield(one))}
        results = self._budgets.screen(results, yields)
        return [self._screened(one, transaction.items) for one in results]

    def follow_up(self, results: list[PageResult], transaction: Transaction) -> None:
        read = [one for one in results if one.task.id in self._cases and one.outcome in READ]
        again = [one.url.key for one in read if one.task.previous is Outcome.REDUNDANT]
        holdings.drop(self.catalog, self.crawl_id, again)
        left_out = [self._cases[one.task.id] for one in read if one.task.id in self._left_out]
        pairs = [(one.url.key, item.id) for one in left_out for item in one.holders.values()]
        holdings.add(self.catalog, self.crawl_id, pairs)
        self._save([one for one in read if one.task.id not in self._left_out], transaction)
        self._recall(results, transaction)
        if self._is_on:
            self._prefer_plainer(read, transaction)
            transaction.entries += self._budgets.release()

    def settle(self, read_file: ReadFile, is_last: bool) -> Iterator[Settled]:
        return review(self.catalog, self.crawl_id, read_file, is_last, self._is_on)

    @staticmethod
    def on_join(catalog: Catalog, crawl: Crawl, start: Start) -> None:
        if crawl.rules.redundant == "keep":
            _restore_duplicates(catalog, crawl)

    @staticmethod
    def on_reset(catalog: Catalog, crawl: Crawl) -> None:
        """Once the crawl's evidence is gone, nothing could undo its verdicts."""
        _restore_duplicates(catalog, crawl)
        index.forget_marks(catalog, crawl.id)

    @staticmethod
    def on_delete(catalog: Catalog, key: bytes) -> list[str]:
        index.forget(catalog, key)
        return []

    @staticmethod
    def on_remove(catalog: Catalog, place: Place) -> None:
        """A budget names its first samples, which may be among the removed URLs."""
        catalog.rows("UPDATE shapes SET samples = '[]' WHERE samples LIKE ?", [f"%{place.like}%"])

    @staticmethod
    def explain(catalog: Catalog, crawl: Crawl, closed_by: str) -> str | None:
        reason, _, name = closed_by.partition(":")
        if reason != ClosedBy.SHAPE:
            return None
        found = standing(catalog, crawl.id, name)
        if not (found and found.samples):
            return say(
                "awaits_samples",
                "It waits for the first samples of its template, {name}",
                name=name,
            )
        return say(
            "samples_gave",
            "Of its template, {name}, {asked:,} were requested, such as {example}: {barren:,} "
            "gave no new prose and no new link, and {finds:,} had new prose or a file. "
            "-a redundant=keep takes it",
            name=name,
            asked=found.released,
            example=found.samples[-1],
            barren=found.barren,
            finds=found.finds,
        )

    @staticmethod
    def summary(catalog: Catalog, crawl: Crawl) -> list[str]:
        if not (count := holdings.count_duplicates(catalog, crawl.id)):
            return []
        return [
            f"{count:,} stored page(s) are duplicates, as better pages hold all their text: "
            "-a redundant=keep undoes that."
        ]

    def _may_judge(self, result: PageResult, record: Record) -> bool:
        task = result.task
        is_page = record.pagetype == "webpage" and result.outcome is Outcome.STORED
        return self._is_on and is_page and may_be_left_out(task.role, task.data)

    def _yield(self, result: PageResult) -> Yield | None:
        case, sample = self._cases.get(result.task.id), SAMPLE.of(result.task.data)
        if case is None:
            if wording := result.found(Wording):
                return Yield(True, data=[wording.mark], needs_new_data=True)
            is_file = any(one.pagetype not in HTML_TYPES for one in result.records)
            is_file = is_file or result.decision.unpacked or result.outcome is Outcome.KEYWORD_MISS
            return Yield(is_file and not self._is_copy(result)) if is_file or sample else None
        # An old revision has a sentence or two of its own, beside all that it repeats.
        is_tool, prose = bool(sample and sample[1]), len(case.prose)
        is_find = case.new_prose > 0 and (not is_tool or _TOOLS_SHARE * case.new_prose >= prose)
        pays = False
        if verdict := case.news or case.verdict:
            # A tool that exists once for each item cannot multiply, so its numbers count too.
            is_dated_prose = any(one.kind is Kind.PROSE for one in verdict.own)
            is_per_item = is_tool and len(address_of(case.url).parameters) <= 2
            pays = verdict.has_new_line or (is_per_item and is_dated_prose)
            lines = {one.text for one in verdict.own if one.kind in (Kind.PROSE, Kind.LINE)}
            pays = pays and not (result.task.data.guessed or lines <= self._lines)
            self._lines |= lines
            is_wary = is_tool or result.task.data.guessed
            is_find = verdict.new_words >= LEAST_FIND_WORDS and (is_find or not (is_wary and prose))
        if sample:  # the samples of one commit could not be compared with each other
            is_find = is_find and not (case.prose and self._sampled.issuperset(case.prose))
            self._sampled.update(case.prose)
        data = verdict.data if verdict and not is_tool else ()
        return Yield(is_find, case.evidence.nofollow, case.is_held, pays, data)

    def _is_copy(self, result: PageResult) -> bool:
        """Says whether a sample, or a page that is held, only repeats an item exactly."""
        record = _own_record(result)
        if record is None or not (SAMPLE.of(result.task.data) or result.task.id in self._cases):
            return False
        sql = "SELECT 1 FROM fileinfo WHERE content_key = ? AND duplicate_of IS NULL AND key <> ?"
        return bool(self.catalog.rows(sql, [record.content_key, record.url.key]))

    def _screened(self, result: PageResult, items: FileInfoWriter) -> PageResult:
        case, record = self._cases.get(result.task.id), _own_record(result)
        if case is None or result.last_fetch is None:
            return result
        if address_of(result.url).is_list or (
            case.is_held and case.verdict and case.verdict.is_list
        ):
            result = result._replace(last_fetch=result.last_fetch._replace(listing=True))
        if not (case.is_held and record and result.outcome is Outcome.STORED):
            return result
        if case.verdict and case.verdict.adds_lines:  # later views may show that those lines vary
            return result
        # A copy that says so, or is exact, is stored as a duplicate: the page may have moved.
        names_another = case.original and case.original.key in case.holders
        if not case.budget and (names_another or self._is_copy(result)):
            return result
        if items.find([record.url.key]) or not still_kept(self.catalog, case.holders):
            return result
        self._left_out.add(result.task.id)
        decision = Decision(Outcome.REDUNDANT, reason_for(case), closed_by=ClosedBy.NO_CONTENT)
        return result.without(record)._replace(decision=decision)

    def _save(self, results: list[PageResult], transaction: Transaction) -> None:
        """Notes each page's marks, and which pages to review because they share its sentences."""
        review_at = transaction.now + WAIT_SECONDS
        entries, doubted = [], set[bytes]()
        claimed = defaultdict[int, list[bytes]](list)  # since the cases were compared
        if results and index.last_page(self.catalog) != self._last_page:  # by another worker
            cases = (self._cases[one.task.id] for one in results)
            new = {mark for one in cases for mark, keys in one.opening.items() if not keys}
            claimed = index.owners(self.catalog, new)
        for result in results:
            case, record = self._cases[result.task.id], self._records.get(result.task.id)
            owners = {mark: keys + claimed.get(mark, []) for mark, keys in case.opening.items()}
            marks = [mark for mark, keys in owners.items() if not keys][:_MOST_NEW_MARKS]
            if record:
                marks += [mark for mark, keys in owners.items() if 0 < len(keys) < _MOST_OWNERS]
                doubted.update(_outdone(case, owners))
            for mark in marks:
                claimed[mark].append(case.url.key)
            has_twin = any(len(keys) > len(case.opening[mark]) for mark, keys in owners.items())
            has_twin = has_twin and 2 * sum(map(bool, owners.values())) >= len(owners)
            is_due = case.file and (case.is_doubtful or case.verdict or has_twin)
            entries.append(
                index.Entry(
                    *(case.url, case.template, case.new_prose > 0),
                    *(record and record.content_key, review_at if is_due else None, marks),
                )
            )
        # A copy may yet differ in a detail, and a page that has changed may prove to be a copy.
        again = {one.url.key for one in results if one.task.previous is Outcome.STORED}
        copies = index.changed(self.catalog, [one for one in entries if one.url.key in again])
        index.save(self.catalog, self.crawl_id, entries)
        if transaction.items.changes:
            copies += index.originals(self.catalog, [one.url.key for one in entries])
        index.doubt(self.catalog, {*copies, *(doubted if self._is_on else ())}, review_at)

    def _recall(self, results: list[PageResult], transaction: Transaction) -> None:
        """Queues what was left out on the word of an item that has changed, moved or gone."""
        again = [one for one in results if one.task.previous is Outcome.STORED]
        rows = transaction.items.find([one.task.url.key for one in again])
        lost, moved = [], []
        for result in again:
            row, record = rows.get(result.task.url.key), self._records.get(result.task.id)
            has_moved = result.outcome is Outcome.REDIRECTED
            is_changed = record and row and record.content_key != row.content_key
            if row and (row.gone_at or has_moved or (is_changed and result.outcome in READ)):
                lost.append(row.id)
                moved += [row.key] * has_moved
        index.retire(self.catalog, moved)
        transaction.entries += holdings.reopen(self.catalog, self.crawl_id, lost)

    def _prefer_plainer(self, results: list[PageResult], transaction: Transaction) -> None:
        """Of two exact copies, /notes comes before /notes?do=print, whichever was read first."""
        items = transaction.items
        new = [id_ for id_, kind in items.changes.items() if kind == "new"] if results else []
        for copy, first in self.catalog.among(
            "SELECT n.url, o.url FROM fileinfo n JOIN fileinfo o ON o.id = n.duplicate_of "
            "WHERE n.id IN ({each}) AND n.pagetype = 'webpage' AND o.host = n.host "
            "AND o.pagetype = n.pagetype ORDER BY n.id",
            new,
        ):
            urls = stored_url(copy), stored_url(first)
            ours, theirs = (address_of(url).rank[::2] for url in urls)
            if ours < theirs:
                rows = items.find([url.key for url in urls])
                better, worse = (rows[url.key] for url in urls)
                if better.duplicate_of == worse.id:
                    holdings.pass_on(self.catalog, worse.id, [better.id])
                    items.mark_duplicate(worse, better)


def _restore_duplicates(catalog: Catalog, crawl: Crawl) -> None:
    with fileinfo.writing(catalog, catalog.now()) as items:
        items.restore(holdings.release_crawl(catalog, crawl.id))


def _outdone(case: Case, owners: Mapping[int, list[bytes]]) -> list[bytes]:
    """Returns the earlier pages that may only have quoted or copied this one.

    A sentence that many pages have is the site's template. One that a single page shares may be
    chance, unless that page led here.
    """
    rare = [keys for keys in owners.values() if len(keys) < _MOST_OWNERS]
    shared = Counter(key for keys in rare for key in keys)
    is_most = 2 * sum(map(bool, owners.values())) >= len(owners)
    referrer = case.referrer and case.referrer.key
    least = 2 if is_most else LEAST_SHARED
    return [key for key, n in shared.items() if key == referrer or n >= least]


def _own_record(result: PageResult) -> Record | None:
    return next((one for one in result.records if one.url.key == result.url.key), None)
