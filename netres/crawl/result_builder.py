"""Puts together the PageResult of one task, from the values that its steps gave."""

from collections.abc import Iterable

from netres.messages import say
from netres.model.outcomes import DOCUMENT_TYPES, MEANINGS, MEDIA_TYPES, Outcome
from netres.model.tasks import (
    Decision,
    Finding,
    LastFetch,
    LeftOut,
    Link,
    PageResult,
    Record,
    Task,
)
from netres.model.urls import Url


class ResultBuilder:
    def __init__(self, task: Task) -> None:
        self.has_passed = False  # some item came through all the pipelines
        self.other_drop: Decision | None = None  # of an item that is no FileInfo
        self.links: list[Link] = []
        self._task = task
        self._decision = Decision()
        self._own_drop: Decision | None = None  # of an item under the page's own URL
        self._last_fetch: LastFetch | None = None
        self._out_links: bytes | None = None
        self._rows: dict[object, Record] = {}  # by the item's origin
        self._paths: list[str] = []
        self._findings: list[object] = []
        self._left_out: list[LeftOut] = []

    def take(self, output: object) -> bool:
        """Takes what a spider says about its own task. Returns False for anything else."""
        match output:
            case LastFetch():
                self.add_facts(output)
            case Decision():
                self.decide(output)
            case LeftOut():
                self.leave_out(output)
            case Finding():
                self.add_findings([output.value])
            case Url():
                self.add_out_links([output])
            case _:
                return False
        return True

    def add_findings(self, findings: Iterable[object | None]) -> None:
        self._findings += [one for one in findings if one is not None]

    def decide(self, decision: Decision) -> None:
        self._decision = decision

    def add_facts(self, facts: LastFetch) -> None:
        self._last_fetch = self._last_fetch.with_facts_of(facts) if self._last_fetch else facts

    def read_in_full_next_time(self, is_due: bool) -> None:
        """Has the page asked for with no validators. With `is_due`, the next update asks."""
        facts = self._last_fetch or LastFetch()
        self._last_fetch = facts._replace(etag="", modified="", listing=facts.listing or is_due)

    def add_links(self, links: Iterable[Link]) -> None:
        self.links += links

    def set_out_links(self, urls: Iterable[Url]) -> None:
        self._out_links = b"".join([url.key[:8] for url in urls])

    def add_out_links(self, urls: Iterable[Url]) -> None:
        self._out_links = b"".join([self._out_links or b"", *(url.key[:8] for url in urls)])

    def add_file(self, path: str) -> None:
        self._paths.append(path)

    def add_row(self, origin: object, record: Record) -> None:
        self._rows[origin] = record
        if record.pagetype in (*DOCUMENT_TYPES, *MEDIA_TYPES):
            self.add_out_links(())  # a document is ranked too
            if record.url.key == self._task.page_url.key:
                self.add_facts(LastFetch(checksum=record.sha256[:16]))

    def drop_row(self, origin: object) -> None:
        self._rows.pop(origin, None)

    def drop_item(self, origin: object, url: Url, decision: Decision) -> None:
        self.drop_row(origin)
        if decision.outcome in (None, Outcome.QUEUED, Outcome.FAILED):  # it is to be fetched again
            self._decision = decision
        elif decision.outcome:
            self.leave_out(LeftOut(url, decision.outcome, decision.detail))

    def leave_out(self, item: LeftOut) -> None:
        if item.url.key == self._task.page_url.key:
            self._own_drop = Decision(item.outcome, item.detail)
        else:
            self._left_out.append(item)

    def build(self, abandoned: bool = False) -> PageResult:
        """Returns the result. If `abandoned`, the worker has failed, and the row stays open."""
        if abandoned and self._last_fetch is not None:
            return PageResult(self._task, unused_paths=self._paths)
        records, decision = list(self._rows.values()), self._decision
        if decision.outcome is None and self._last_fetch is not None:
            outcome, detail = self._by_its_items(records)[:2]
            decision = decision._replace(outcome=outcome, detail=detail)
        elif self._task.data.guessed and not self._task.previous:
            decision = _unless_bad_guess(decision)
        used = {record.path for record in records}
        return PageResult(
            self._task,
            decision,
            self._last_fetch,
            self.links,
            self._out_links,
            records,
            self._left_out,
            [path for path in self._paths if path not in used],
            self._findings,
        )

    def _by_its_items(self, records: list[Record]) -> Decision:
        if any(record.url.key == self._task.page_url.key for record in records):
            return Decision(Outcome.STORED)
        other_drop = None if self.has_passed else self.other_drop
        return self._own_drop or other_drop or Decision(Outcome.FOLLOWED)


def _unless_bad_guess(decision: Decision) -> Decision:
    """An error status for a URL that netres made up is no fault of the site's."""
    is_refusal = decision.outcome is Outcome.BLOCKED and decision.detail.startswith("status 403")
    if decision.outcome is Outcome.HTTP_ERROR or is_refusal:
        return Decision(
            Outcome.BAD_GUESS,
            say(
                "bad_guess",
                "{meaning} ({detail})",
                meaning=MEANINGS[Outcome.BAD_GUESS],
                detail=decision.detail,
            ),
        )
    return decision
