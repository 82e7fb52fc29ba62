"""Keeps a reply that is worse than the stored copy from taking its place.

A reply that is plainly worse is refused in its commit. Any other changed page waits in `pending`,
and netres.policies.updates.settling takes it unless the host gives it for many URLs.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from netres.catalog import fileinfo
from netres.catalog.base import Catalog
from netres.catalog.crawls import Crawl
from netres.catalog.fileinfo import Existing
from netres.catalog.row_update import ERRORS
from netres.items import FileInfo
from netres.messages import say
from netres.model.outcomes import READ, ClosedBy, Outcome, kept_as_it_was
from netres.model.tasks import Decision, LeftOut, PageResult, Role
from netres.model.urls import Url
from netres.policies.base import Context, Policy, ReadFile, Settled, Transaction, Visit
from netres.policies.traps.soft404 import Lookalike, is_alias
from netres.policies.updates import pending, settling
from netres.policies.updates.asking import ask_what_may_have_moved, ask_witnesses
from netres.policies.updates.comparing import (
    Change,
    ItemText,
    PageText,
    compare,
    copy_in,
    is_rewritten,
    own_record,
    reply_text,
    says,
)
from netres.policies.updates.likeness import Copy, Likeness, likeness_of, plainly_worse
from netres.policies.updates.pending import SAME_AS_OTHERS, Linked, Pending, State

_GAVE_NO_ITEM = (Outcome.KEYWORD_MISS, Outcome.WRONG_TYPE, Outcome.FOLLOWED)


class Updates(Policy):
    tables = ("pending",)
    remedies: ClassVar[Mapping[ClosedBy, str]] = {
        ClosedBy.WORSE: "a reply that is worse than the stored copy; `netres accept` takes them"
    }

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._stored: dict[bytes, Existing] = {}
        self._changes: dict[int, Change] = {}  # by task
        self._pending: list[Pending] = []
        self._refused: dict[bytes, str] = {}
        self._rewritten: set[str] = set()  # the paths of records

    @staticmethod
    def examine_page(visit: Visit) -> PageText:
        return PageText(visit.page.title, visit.page.text)

    @staticmethod
    def examine_item(item: FileInfo) -> ItemText:
        title = item.title if item.pagetype == "webpage" else ""
        return ItemText(item.pagetype, title, item.text or "", item.flag)

    def prepare(self, results: Sequence[PageResult], read_file: ReadFile) -> None:
        keys = [one.task.url.key for one in results]
        keys += [record.url.key for one in results for record in one.records]
        self._stored = fileinfo.find(self.catalog, list(set(keys)))
        is_update = self.context.crawl.passes > 1
        if not (self._stored or is_update):
            return
        for result in results:
            old = self._stored.get(result.task.url.key)
            if old and self._may_differ(result, old):
                change = compare(self.catalog, result, old, read_file)
                self._changes |= {result.task.id: change} if change else {}
            elif old and (record := own_record(result)) and is_rewritten(old, record, read_file):
                self._rewritten.add(record.path)
        if is_update:
            self._note_other_pages(results)

    def screen(self, results: list[PageResult], transaction: Transaction) -> list[PageResult]:
        if not (self._stored or self._changes):
            return results
        self._stored = transaction.items.find(list(self._stored))
        closing = [one.task.url.key for one in results if _is_answered(one)]
        accepted = pending.take_accepted(self.catalog, self.crawl_id, closing)
        # Seeds come first, since they show whether the whole site is away.
        screened = {
            one.task.id: self._screened(one, one.task.url.key in accepted, transaction)
            for one in sorted(results, key=lambda one: one.task.role is not Role.SEED)
        }
        return [screened[one.task.id] for one in results]

    def follow_up(self, results: list[PageResult], transaction: Transaction) -> None:
        catalog, crawl = self.catalog, self.context.crawl
        for result in results:
            change = self._changes.get(result.task.id)
            if change and change.likeness.is_doubtful and not change.worse:
                transaction.entries += ask_witnesses(catalog, crawl, result.url.host, change.linked)
        if crawl.passes > 1 and not crawl.rules.archive:
            new = [id_ for id_, kind in transaction.items.changes.items() if kind == "new"]
            moved = {
                one.url.host
                for one in results
                if one.task.role is Role.SEED and one.task.previous and _has_moved(one)
            }
            transaction.entries += ask_what_may_have_moved(catalog, crawl, new, moved)
        pending.add(self.catalog, self.crawl_id, self._pending, transaction.now)
        for key, why in self._refused.items():
            pending.refuse(self.catalog, self.crawl_id, key, self._stored.get(key), why)

    def settle(self, read_file: ReadFile, is_last: bool) -> Iterator[Settled]:
        wait = 0.0 if is_last else settling.WAIT_SECONDS
        return settling.settle(self.catalog, self.context.crawl, wait)

    @staticmethod
    def is_unsettled(catalog: Catalog, crawl: Crawl) -> bool:
        return pending.is_waiting(catalog, crawl.id)

    @staticmethod
    def on_new_pass(catalog: Catalog, crawl: Crawl, has_new_rules: bool) -> None:
        pending.forget_evidence(catalog, crawl.id)

    @staticmethod
    def on_reset(catalog: Catalog, crawl: Crawl) -> None:
        pending.keep_as_versions(catalog, crawl.id)

    @staticmethod
    def on_delete(catalog: Catalog, key: bytes) -> list[str]:
        return pending.discard(catalog, key)

    @staticmethod
    def explain(catalog: Catalog, crawl: Crawl, closed_by: str) -> str | None:
        remedy = say(
            "accept_takes_it", "The next pass asks again, and `netres accept` takes it as it is"
        )
        return remedy if closed_by == ClosedBy.WORSE else None

    @staticmethod
    def failure(catalog: Catalog, crawl: Crawl) -> str | None:
        this_run = (
            "FROM visited WHERE crawl_id = ? AND role <> 'rejected' AND outcome <> 'robots' "
            "AND checked_at >= (SELECT run_began_at FROM crawls WHERE id = ?)"
        )
        values = [crawl.id, crawl.id, ClosedBy.WORSE.value]
        sql = f"SELECT count(*), min(url) {this_run} AND closed_by = ?"
        worse, example = catalog.rows(sql, values)[0]
        fetched = worse and catalog.value(f"SELECT count(*) {this_run}", values[:2])
        if worse and crawl.spider == "import":  # it reads only what has changed
            sql = "SELECT count(*) FROM visited WHERE crawl_id = ? AND outcome = 'stored'"
            fetched = max(fetched, catalog.value(sql, [crawl.id]))
        if 2 * worse <= fetched:
            return None
        return say(
            "most_replies_worse",
            "most replies were worse than the stored copies, which are kept ({worse:,} of "
            "{fetched:,}; see `netres why {example}`): run the same command once their source is "
            "mended, or first `netres accept` to take them as they are",
            worse=worse,
            fetched=fetched,
            example=example,
        )

    def _may_differ(self, result: PageResult, old: Existing) -> bool:
        if record := own_record(result):
            # A question was recognised as one, so it is no notice.
            is_question = record.pagetype == old.pagetype == "quiz"
            is_demoted = record.pagetype != old.pagetype and self._is_wanted(old)
            changed = is_demoted or not old.keeps_its_file(record)
            return changed and not (is_question or old.is_newer_than(record))
        # Your own spider may choose to yield no item for a page.
        is_choice = result.outcome is Outcome.FOLLOWED and old.pagetype == "webpage"
        return (
            result.task.previous is Outcome.STORED
            and result.outcome in _GAVE_NO_ITEM
            and not (result.records or result.decision.unchanged or is_choice)
            and self._is_wanted(old)
        )

    def _is_wanted(self, old: Existing) -> bool:
        return old.pagetype in self.context.crawl.rules.types

    def _note_other_pages(self, results: Sequence[PageResult]) -> None:
        """A notice may stand at a seed that is not stored, and at new URLs that it links to."""
        doubted = {one.url.host for one in results if self._is_doubted(one)}
        hosts = {one.url.host for one in results if says(one) and not one.task.previous} - doubted
        doubted |= {h for h in hosts if pending.has_doubts(self.catalog, self.crawl_id, h)}
        for result in results:
            task = result.task
            is_seed = task.role is Role.SEED
            is_new = not (task.previous or is_seed) and task.url.host in doubted
            if says(result) and task.url.key not in self._stored and (is_seed or is_new):
                new = copy_in(result)
                likeness = likeness_of(task.url, Copy("webpage"), new)
                is_bare = is_seed and not new.links
                likeness = likeness._replace(before="", is_seed=is_seed, is_doubtful=is_bare)
                if is_new or is_bare:
                    self._changes[task.id] = Change(likeness)

    def _is_doubted(self, result: PageResult) -> bool:
        change = self._changes.get(result.task.id)
        return bool(change and (change.worse or change.likeness.is_doubtful))

    def _screened(
        self, result: PageResult, is_accepted: bool, transaction: Transaction
    ) -> PageResult:
        task = result.task
        old, change = self._stored.get(task.url.key), self._changes.get(task.id)
        if old and not old.gone_at and _has_moved(result):
            self._pending.append(Pending(old.key, task.url.host, State.WAITING))
        elif old and (elsewhere := _detour(result)):
            if is_accepted:  # as a move
                self._pending.append(Pending(old.key, task.url.host, State.WAITING))
                return result
            if (page := result.found(Lookalike)) and page.is_loose:
                detail = say(
                    "redirects_to_not_found",
                    "it redirects to a not-found page, {url}",
                    url=elsewhere,
                )
                return _instead(result, Decision(Outcome.HTTP_ERROR, detail, missing=True))
            if not _is_same_item(result, old, elsewhere):
                refused = self._refuse(
                    result,
                    say("redirects_for_now", "it redirects for now to {url}", url=elsewhere),
                    change,
                )
                return refused._replace(links=result.links)
            result = _at_its_own_url(result)
        if change and not is_accepted:
            result = self._judged(result, change, transaction)
        elif old and (
            (change and result.outcome in _GAVE_NO_ITEM)
            or _is_withdrawn(result, self.context.crawl)
        ):
            transaction.items.mark_gone(old)
        if self._rewritten:
            records = [r._replace(is_rewritten=r.path in self._rewritten) for r in result.records]
            result = result._replace(records=tuple(records))
        return self._without_worse_members(result)

    def _judged(self, result: PageResult, change: Change, transaction: Transaction) -> PageResult:
        task, record = result.task, own_record(result)
        reply = Pending(task.url.key, task.url.host, State.WAITING, change.likeness)
        if result.decision.missing:  # the host gives this page for a made-up URL too
            others = (one.likeness for one in self._alike(task.url.host, change.likeness))
            if any(one and one.is_seed and one.is_doubtful for one in others):
                return self._refuse(result, SAME_AS_OTHERS, change)
            self._pending.append(reply._replace(state=State.MISSING))
        elif result.outcome not in (Outcome.STORED, *_GAVE_NO_ITEM):
            pass
        elif change.worse:
            return self._refuse(result, change.worse, change)
        elif record is None:
            self._pending.append(reply)
        elif (
            reply.key in self._stored or self._alike(task.url.host, change.likeness)
        ) and transaction.take_room():
            linked = Linked(task.referrer, task.anchor)
            self._pending.append(reply._replace(record=record, linked=linked))
            return result._replace(records=[one for one in result.records if one is not record])
        return result

    def _alike(self, host: str, likeness: Likeness) -> list[Pending]:
        return pending.alike(self.catalog, self.crawl_id, host, likeness.wording) + [
            one
            for one in self._pending
            if one.host == host and one.likeness and one.likeness.wording == likeness.wording
        ]

    def _refuse(self, result: PageResult, why: str, change: Change | None) -> PageResult:
        url = result.task.url
        self._refused[url.key] = why
        if change and reply_text(result):
            self._pending.append(Pending(url.key, url.host, State.REFUSED, change.likeness))
        return _instead(result, Decision(Outcome.FAILED, why))

    def _without_worse_members(self, result: PageResult) -> PageResult:
        """A zip may now hold a broken copy of a document."""
        for record in result.records if result.decision.unpacked else ():
            old = self._stored.get(record.url.key)
            new = Copy(record.pagetype, flag=record.flag)
            if old and (why := plainly_worse(Copy(old.pagetype, flag=old.flag), new)):
                kept = LeftOut(record.url, Outcome.STORED, kept_as_it_was(why))
                result = result.without(record)._replace(left_out=[*result.left_out, kept])
        return result


def _is_answered(result: PageResult) -> bool:
    return result.outcome not in (Outcome.QUEUED, Outcome.REDIRECTED, *ERRORS)


def _is_withdrawn(result: PageResult, crawl: Crawl) -> bool:
    """Whether a question's answer is no longer accepted. An archive's copy may be from before."""
    is_live = not (crawl.rules.archive or crawl.spider == "import")
    return is_live and result.outcome is Outcome.UNSOLVED and result.task.previous is Outcome.STORED


def _has_moved(result: PageResult) -> bool:
    target = result.decision.target
    return bool(target and not target.data.redirects.temporary)


def _detour(result: PageResult) -> Url | None:
    """Returns where a stored URL's temporary redirect has ended, if that is another URL."""
    task = result.task
    if not (task.data.at and task.data.redirects.temporary and task.previous is Outcome.STORED):
        return None
    is_over = result.outcome is not Outcome.QUEUED and result.outcome not in ERRORS
    return result.url if is_over and result.url.key != task.url.key else None


def _is_same_item(result: PageResult, old: Existing, elsewhere: Url) -> bool:
    """Many sites send every visitor to https or to a mirror with a temporary redirect."""
    record, url = own_record(result), result.task.url
    is_same_place = is_alias(url, elsewhere) and url.query == elsewhere.query
    return result.outcome in READ and bool(
        is_same_place or (record and record.content_key == old.content_key)
    )


def _at_its_own_url(result: PageResult) -> PageResult:
    url, own = result.task.url, own_record(result)
    records = [one._replace(url=url) if one is own else one for one in result.records]
    return result._replace(task=result.task._replace(fetch_url=url), records=records)


def _instead(result: PageResult, decision: Decision) -> PageResult:
    return _at_its_own_url(result).instead(decision)
