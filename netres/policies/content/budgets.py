"""Spends requests by what they bring.

Most links are simply fetched. A link to a tool, or one that only combines values that other URLs
have had, gets a closed row instead. Its template may have so many of those rows released as
samples, and what a sample brings raises that number.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from netres.catalog.base import Catalog
from netres.catalog.kept_out import release, release_spread
from netres.frontier.base import MAX_PRIORITY, Entry
from netres.messages import say
from netres.model.outcomes import ClosedBy, Outcome
from netres.model.task_data import Slot, TaskData
from netres.model.tasks import Link, PageResult
from netres.model.urls import parse
from netres.policies.base import Context
from netres.policies.content.calendars import is_dated
from netres.policies.content.doubts import (
    Doubt,
    doubts_in,
    is_id,
    is_of_a_tool,
    is_ordinary,
    is_view,
    mark_of,
)
from netres.policies.content.options import option_links
from netres.policies.content.templates import (
    SPECIAL,
    Address,
    address_of,
)

# Of a sample: its budget's name, and the tool that it is or "".
SAMPLE: Slot[list[Any] | None] = Slot("shape", None)

FIRST_OF_A_TOOL, FIRST_OF_OTHERS = 2, 4  # requests that a template starts with
FOR_NEW_LINKS = 3  # or 1 for a tool, whose links mostly lead to more of it
MOST_FOR_A_FIND = 32  # so a template goes on if about one page in 30 has new prose
MOST_FOR_A_TOOLS_FIND = 2
SPOT_CHECKS_FROM = 16  # URLs met; one more sample each time that their number grows fourfold
_SETBACK = 50  # of priority: once the pages are known, a sample's links are seldom new
_KEPT_SAMPLES = 4


class Standing(NamedTuple):
    met: int
    released: int
    barren: int
    finds: int
    samples: list[str]


class Yield(NamedTuple):
    """What one reply has brought."""

    is_find: bool  # new prose, or a wanted file
    nofollow: Collection[bytes] = ()
    is_held: bool = False  # kept items have all its content
    pays_its_way: bool = False  # it is no find, but has a line that is worth its request
    data: Collection[str] = ()  # its table rows, pictures or words. They earn once for each site
    needs_new_data: bool = False  # to be a find


def budget_of(data: TaskData) -> str:
    """Returns the name of the budget that a URL is a sample of, or ""."""
    sample = SAMPLE.of(data)
    return sample[0] if sample else ""


def tool_sampled(data: TaskData) -> str:
    """Returns the tool that a URL is a sample of, or ""."""
    sample = SAMPLE.of(data)
    return sample[1] if sample else ""


def standing(catalog: Catalog, crawl_id: int, budget: str) -> Standing | None:
    row = catalog.one(
        "SELECT met, released, barren, finds, samples FROM shapes WHERE crawl_id = ? AND shape = ?",
        [crawl_id, budget],
    )
    return Standing(row[0], row[1], row[2], row[3], json.loads(row[4])) if row else None


class Budgets:
    """One commit's part. All of it runs under the lock."""

    def __init__(self, context: Context) -> None:
        self._catalog, self._crawl_id = context.catalog, context.crawl.id
        self._file_types = context.link_rules.file_types
        self._has_depth = context.requeue.shorter_path
        self._met = Counter[str]()
        self._first: dict[str, int] = {}
        self._credit = Counter[str]()

    def screen(
        self, results: Sequence[PageResult], yields: Mapping[int, Yield]
    ) -> list[PageResult]:
        """Holds back links, and credits the templates. `yields` are by task."""
        doubts = {
            one.task.id: self._doubts(one, yields[one.task.id])
            for one in results
            if one.task.id in yields
        }
        asked = [
            one
            for one in results
            if one.task.id in yields and (doubts[one.task.id] or _is_on_trial(one))
        ]
        rows = self._rows({link.url.key for one in asked for link in _onward(one)})
        marks = [mark for each in doubts.values() for one in each.values() for mark in one.values]
        marks += [mark for one in asked for mark in _data_marks(one, yields[one.task.id])]
        fresh = self._note_values(marks)
        screened = {
            one.task.id: self._screened(one, yields[one.task.id], doubts[one.task.id], rows, fresh)
            for one in asked
        }
        return [screened.get(one.task.id, one) for one in results]

    def release(self) -> list[Entry]:
        """Runs once the links have their rows. Returns the samples that are now due."""
        catalog, crawl_id, entries = self._catalog, self._crawl_id, []
        for name, total, released, allowed in catalog.batch(
            "INSERT INTO shapes VALUES {each} ON CONFLICT (crawl_id, shape) DO UPDATE "
            "SET met = shapes.met + excluded.met RETURNING shape, met, released, allowed",
            [
                (
                    crawl_id,
                    name,
                    self._met[name],
                    0,
                    self._first.get(name, FIRST_OF_OTHERS),
                    0,
                    0,
                    "[]",
                )
                for name in sorted({*self._met, *self._credit})
            ],
        ):
            closed_by, credit = ClosedBy.SHAPE.of(name), self._credit[name]
            room = allowed + credit - released
            if is_of_a_tool(name):
                new = release(catalog, crawl_id, closed_by, room) if room > 0 else []
            else:  # the first choices of a form may all be empty
                new = release_spread(catalog, crawl_id, closed_by, room, released)
            # The newest rows too, in case that the first pages are unlike the later ones.
            checks = _spot_checks(total) - _spot_checks(total - self._met[name])
            checked = release(catalog, crawl_id, closed_by, checks, newest=True) if checks else []
            if credit or new or checked:
                catalog.rows(
                    "UPDATE shapes SET released = released + ?, allowed = allowed + ? "
                    "WHERE crawl_id = ? AND shape = ?",
                    [len(new) + len(checked), credit + len(checked), crawl_id, name],
                )
            entries += new + checked
        return entries

    def _doubts(self, result: PageResult, brought: Yield) -> dict[bytes, Doubt]:
        options = option_links(result, brought.is_held, self._rows)
        on_a_tool = bool(tool_sampled(result.task.data))
        return doubts_in(result, options, brought.nofollow, on_a_tool, self._file_types)

    def _screened(
        self,
        result: PageResult,
        brought: Yield,
        doubts: Mapping[bytes, Doubt],
        rows: dict[bytes, tuple[bool, int]],
        fresh: set[int],
    ) -> PageResult:
        on = address_of(result.url)
        firsts = {}  # for each link, its values that no URL has had before
        for key, one in doubts.items():
            firsts[key] = [value for mark, value in one.values.items() if mark in fresh]
            fresh.difference_update(one.values)
        sample = SAMPLE.of(result.task.data)
        leads_on = any(
            link.url.key not in rows
            and not (sample and _is_of_revision(address_of(link.url), on))
            and not _carries_options(address_of(link.url), on)
            and (link.url.key not in doubts or any(map(is_id, firsts[link.url.key])))
            for link in _onward(result)
        )
        data = _data_marks(result, brought)
        has_new_data = not fresh.isdisjoint(data)
        if brought.needs_new_data:
            brought = brought._replace(is_find=has_new_data)
        self._note(result, brought, leads_on or has_new_data)
        fresh.difference_update(data)
        # The views of an item exist once for each item, and so are fetched in full.
        is_item = (brought.is_find or leads_on) and not (sample and sample[1])
        is_item = is_item or (on.is_plain and not sample)
        is_empty_day = brought.is_held and is_dated(result.url)
        is_item = is_item and not is_empty_day
        # An item brings no new prose if it is short, or if a list has quoted it.
        has_tabs = not (sample or brought.is_held or on.hashes)
        links = []
        for link in result.links:
            key, doubt = link.url.key, doubts.get(link.url.key)
            is_waiting, depth = rows.get(key, (False, None))
            if doubt is None or not is_ordinary(link) or (key in rows and not is_waiting):
                links.append(link)
            elif firsts[key] or (
                (is_item or (has_tabs and doubt.address.is_tab_of(on))) and is_view(link, doubt, on)
            ):
                links.append(link)
                rows[key] = False, link.depth
            elif depth is None or (self._has_depth and link.depth < depth):
                links.append(self._held(link, doubt, is_new=depth is None))
                rows[key] = True, link.depth
        return result._replace(links=links)

    def _held(self, link: Link, doubt: Doubt, is_new: bool) -> Link:
        name = doubt.budget
        self._met[name] += is_new
        self._first[name] = FIRST_OF_A_TOOL if doubt.tool else FIRST_OF_OTHERS
        return link._replace(
            priority=max(link.priority - _SETBACK, -MAX_PRIORITY),
            data=SAMPLE.set(link.data, [name, doubt.tool]),
            outcome=Outcome.REDUNDANT,
            detail=_why_not_requested(doubt.tool),
            closed_by=ClosedBy.SHAPE.of(name),
        )

    def _note(self, result: PageResult, brought: Yield, leads_on: bool) -> None:
        """A page also `leads_on` if it has a new table row or picture."""
        task = result.task
        is_find = brought.is_find and not task.previous
        # A list whose links all have hashes earns by what they turn out to bring.
        if (is_find or leads_on) and (parent := _multiplying_parent(result)):
            is_its_own = is_find and _is_of_revision(address_of(result.url), parent)
            self._credit[parent.template] += FOR_NEW_LINKS if is_its_own else 1
        sample = SAMPLE.of(task.data)
        if not sample or result.outcome is Outcome.QUEUED or (task.previous and not leads_on):
            return
        if (target := result.decision.target) and SAMPLE.of(target.data):
            return  # that will tell
        name, tool = sample[:2]
        if (before := standing(self._catalog, self._crawl_id, name)) is None:
            return
        is_find = is_find and tool != SPECIAL  # each of those has words of its own
        # A failure says nothing of the template, and a tool's redirect leads to a login form.
        is_untold = not tool and result.outcome in (Outcome.FAILED, Outcome.BLOCKED)
        leads_on = leads_on and not (tool and result.decision.target)
        is_listing = bool(tool and task.data.redirects.hops)  # only links show that it is one
        is_even = is_untold or (brought.pays_its_way and tool != SPECIAL and not is_listing)
        credit = (1 if tool else FOR_NEW_LINKS) if leads_on else int(is_even)
        if is_find:  # the first may only be the words that all of its pages have
            most = MOST_FOR_A_TOOLS_FIND if tool else MOST_FOR_A_FIND
            credit = max(credit, min(1 << min(before.finds + (not tool), 8), most))
        self._credit[name] += credit
        samples = json.dumps([*before.samples, result.url.href][:_KEPT_SAMPLES])
        self._catalog.rows(
            "UPDATE shapes SET barren = barren + ?, finds = finds + ?, samples = ? "
            "WHERE crawl_id = ? AND shape = ?",
            [int(not credit), int(is_find), samples, self._crawl_id, name],
        )

    def _rows(self, keys: Collection[bytes]) -> dict[bytes, tuple[bool, int]]:
        """Returns, for each known URL, whether it waits for a budget, and its depth."""
        rows = self._catalog.among(
            "SELECT key, role = 'rejected', depth FROM visited WHERE key IN ({each}) "
            "AND crawl_id + 0 = ? AND (role <> 'rejected' OR outcome = 'redundant')",
            list(keys),
            [self._crawl_id],
        )
        return {key: (bool(is_waiting), depth) for key, is_waiting, depth in rows}

    def _note_values(self, marks: Iterable[int]) -> set[int]:
        """Returns those that the crawl meets for the first time."""
        rows = self._catalog.batch(
            "INSERT INTO url_values VALUES {each} ON CONFLICT DO NOTHING RETURNING mark",
            [(self._crawl_id, mark) for mark in sorted(set(marks))],
        )
        return {mark for (mark,) in rows}


def _onward(result: PageResult) -> list[Link]:
    target = result.decision.target
    return [target] if target else [link for link in result.links if is_ordinary(link)]


def _is_on_trial(result: PageResult) -> bool:
    """Says whether what it brings counts for a template: its own, or its referrer's."""
    return bool(SAMPLE.of(result.task.data) or _multiplying_parent(result))


def _multiplying_parent(result: PageResult) -> Address | None:
    referrer = result.task.referrer or ""
    url = parse(referrer) if re.search(r"[&;]|[\da-f]{8}", referrer) else None
    if url is None or (parent := address_of(url)).is_plain:
        return None
    return parent if parent.template != address_of(result.url).template else None


def _data_marks(result: PageResult, brought: Yield) -> set[int]:
    if not (brought.data and _is_on_trial(result)):
        return set()
    return {mark_of(f"{result.url.authority} | {one}") for one in brought.data}


def _carries_options(link: Address, on: Address) -> bool:
    return bool(link.parameters) and set(on.parameters).issuperset(link.parameters)


def _is_of_revision(link: Address, on: Address) -> bool:
    """Each view of a revision offers it for download. That link earns only by what it gives."""
    return bool(link.hashes) and link.hashes <= on.hashes


def _spot_checks(met: int) -> int:
    return ((met // SPOT_CHECKS_FROM).bit_length() + 1) // 2


def _why_not_requested(tool: str) -> str:
    if tool:
        return say("unasked_tool", "not requested: it looks like a site's {tool} page", tool=tool)
    return say("unasked_variant", "not requested: it looks like one of many variants of a page")
