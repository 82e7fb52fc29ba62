"""Looks again at stored pages whose text may since have found a better owner.

A list is read before the articles that it quotes, so it is stored. Once they have come it becomes
a duplicate. Nothing is deleted, and netres.catalog.holdings undoes it if an article goes.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from netres.catalog import fileinfo, holdings
from netres.catalog.base import Catalog
from netres.catalog.crawls import stored_url
from netres.catalog.fileinfo import FileInfoWriter
from netres.messages import joined, say, to_columns
from netres.model.task_data import TaskData
from netres.model.tasks import LastFetch, Role
from netres.model.urls import Url, parse
from netres.policies.base import ReadFile, Settled
from netres.policies.content import index
from netres.policies.content.budgets import budget_of, tool_sampled
from netres.policies.content.comparing import (
    Case,
    Evidence,
    compare,
    differs_in_detail,
    page_in,
)
from netres.policies.content.index import Item, PageFile
from netres.policies.content.templates import address_of
from netres.policies.traps.soft404 import says_not_found

WAIT_SECONDS = 60.0  # before a page is looked at again, unless its host is done sooner
_WHEN_THE_HOST_IS_DONE = 1e18
_BATCH = 40

_HOST_IS_DONE = (
    "NOT EXISTS (SELECT 1 FROM tallies t WHERE t.crawl_id = m.crawl_id "
    "AND t.outcome = 'queued' AND t.host = m.host AND t.n > 0)"
)
_DUE = f"""
SELECT m.id, {_HOST_IS_DONE}, f.content_key,
    f.pagetype = 'webpage' AND f.duplicate_of IS NULL AND f.gone_at IS NULL,
    v.role, v.data, f.referrer, f.url, f.path, f.encoding, f.anchor
FROM read_pages m JOIN fileinfo f ON f.key = m.key AND f.content_key = m.content_key
JOIN visited v ON v.key = m.key AND v.crawl_id = m.crawl_id
WHERE m.crawl_id = ? AND m.review_at IS NOT NULL AND m.id < ?
AND (m.review_at <= ? OR {_HOST_IS_DONE}) ORDER BY m.id DESC LIMIT {_BATCH}
"""


class _Due(NamedTuple):
    """A stored page whose review is due."""

    id: int  # in `read_pages`
    is_host_done: bool
    content_key: bytes
    is_kept: bool  # it is a web page, and neither a duplicate nor gone
    role: str
    data: TaskData
    referrer: Url | None
    file: PageFile


def may_be_left_out(role: str, data: TaskData) -> bool:
    """A seed is always kept, and so is a page that the user or their spider has asked for."""
    return role == Role.LINK and not (data.overruled or data.requested)


def still_kept(catalog: Catalog, holders: Mapping[bytes, Item]) -> bool:
    """Under the lock: another worker may have changed one of them since they were read."""
    return index.kept_items(catalog, holders) == holders


def reason_for(case: Case) -> str:
    assert case.verdict
    holders = [one.url.href for one in case.verdict.holders]
    others = len(case.holders) - bool(holders)
    rest = say("other_holders", "{count} other kept item(s)", count=others) if others else None
    named = joined(
        [*holders[:1], rest], lambda one, two: say("one_and", "{one} and {two}", one=one, two=two)
    )
    if case.verdict.is_list:
        kind = say("held_list", "a list, read for its links")
    else:
        kind = say("held_page", "nothing new")
    return say("held_by", "it is {kind}: all its text is held by {named}", kind=kind, named=named)


def review(
    catalog: Catalog, crawl_id: int, read_file: ReadFile, is_last: bool, may_demote: bool
) -> Iterator[Settled]:
    """Makes one transaction for each part that it yields.

    Without `may_demote` it only finds the pages that have another's text and are no copies.
    """
    last = 2**62  # the newest come first, so that of two equal pages the older is kept
    while pages := _due(catalog, crawl_id, last, catalog.now() + WAIT_SECONDS * is_last):
        last = pages[-1].id
        cases = [(page, case) for page in pages if may_demote and (case := _case(page, read_file))]
        compare(catalog, [case for _, case in cases], read_file, in_full=True)
        apart = _only_seeming_copies(catalog, pages, read_file)
        with catalog.transaction(), fileinfo.writing(catalog, catalog.now()) as items:
            for copy in sorted(items.find(list(apart)).values()):
                if copy.path == apart[copy.key]:
                    items.set_apart(copy)
            again = set()
            for page, case in cases:
                if case.is_held and not still_kept(catalog, case.holders):
                    again.add(page.id)  # it is compared again, with what is kept now
                    last = max(last, page.id + 1)
                elif case.is_held:
                    _demote(catalog, crawl_id, items, case, page.content_key)
            later = {page.id for page, case in cases if case.is_doubtful and not page.is_host_done}
            sql = "UPDATE read_pages SET review_at = ? WHERE id IN ({each})"
            catalog.among(sql, list(later - again), [_WHEN_THE_HOST_IS_DONE])
            catalog.among(sql, list({page.id for page in pages} - later - again), [None])
        yield Settled([], [])


def _due(catalog: Catalog, crawl_id: int, before_id: int, until: float) -> list[_Due]:
    rows = catalog.rows(_DUE, [crawl_id, before_id, until])
    return [
        _Due(
            id_,
            bool(is_host_done),
            content_key,
            bool(is_kept),
            role,
            TaskData.load(data),
            parse(referrer or ""),
            PageFile(stored_url(href), *file),
        )
        for id_, is_host_done, content_key, is_kept, role, data, referrer, href, *file in rows
    ]


def _only_seeming_copies(
    catalog: Catalog, pages: Sequence[_Due], read_file: ReadFile
) -> dict[bytes, str]:
    """Returns the file's path, by key, of each page that has a sibling's text but is no copy."""
    files = [one.file for one in pages if not (one.is_kept or tool_sampled(one.data))]
    firsts = index.originals(catalog, [one.url.key for one in files])
    return {
        one.url.key: one.path
        for one in files
        if (first := firsts.get(one.url.key))
        and address_of(one.url).is_sibling_of(address_of(first.url))
        and differs_in_detail(one, first, read_file)
        and not says_not_found(page_in(one, read_file))  # those differ in the URL that they quote
    }


def _case(page: _Due, read_file: ReadFile) -> Case | None:
    if not (page.is_kept and may_be_left_out(page.role, page.data)):
        return None
    evidence = Evidence.of(page_in(page.file, read_file))
    return Case(page.file.url, evidence, page.referrer, page.file, budget_of(page.data))


def _demote(
    catalog: Catalog, crawl_id: int, items: FileInfoWriter, case: Case, content_key: bytes
) -> None:
    assert case.verdict
    key, first = case.url.key, next(iter(case.holders))
    rows = items.find([key, first])
    if key not in rows or rows[key].content_key != content_key or rows[key].duplicate_of:
        return
    if rows[first].duplicate_of == rows[key].id:  # it only links to a copy of itself
        return
    holders = [one.id for one in case.holders.values()]
    holdings.add_duplicate(catalog, crawl_id, rows[key].id, holders)
    items.mark_duplicate(rows[key], rows[first])
    this_row = "WHERE key = ? AND crawl_id = ? AND outcome = 'stored'"
    memory = catalog.value(f"SELECT memory FROM visited {this_row}", [key, crawl_id])
    fetched = LastFetch.load(memory)
    detail = to_columns(joined([fetched.remark, reason_for(case)]))
    catalog.rows(f"UPDATE visited SET detail = ?, said = ? {this_row}", [*detail, key, crawl_id])
    if case.verdict.is_list:  # every pass reads it, for what is new in it
        sql = f"UPDATE visited SET due_at = 0, memory = ? {this_row}"
        catalog.rows(sql, [fetched._replace(listing=True).dump(), key, crawl_id])
