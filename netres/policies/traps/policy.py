"""Keeps a host's not-found page from being stored more than once. See `soft404`.

The first copy of any page is stored. A later one is a suspect: its row is closed while a probe
waits for the host's turn, and the probe's commit queues it again. No stored row is ever removed.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar

from netres.catalog.base import Catalog
from netres.catalog.crawls import Crawl, stored_url
from netres.catalog.kept_out import release
from netres.catalog.links import Found, RequeuePolicy, add_links
from netres.frontier.base import MAX_PRIORITY, Entry
from netres.links.places import Place
from netres.messages import say
from netres.model.outcomes import READ, ClosedBy, Outcome
from netres.model.task_data import NO_DATA
from netres.model.tasks import Decision, Link, PageResult, Role
from netres.model.urls import Url
from netres.policies.base import Context, Policy, Start, Transaction
from netres.policies.traps.patterns import digest
from netres.policies.traps.soft404 import (
    PROBE,
    Lookalike,
    Reply,
    is_alias,
    is_same_page,
    made_up,
    place_of,
)

_WAITING = "it repeats another page, and waits until the host has been asked for a made-up URL"
_RETRY = "`netres retry --outcome trap`"
_MOST_PLACES = 20  # of one origin, whose not-found pages a suspect is compared with


class Traps(Policy):
    tables = ("first_copies", "probes")
    remedies: ClassVar[Mapping[ClosedBy, str]] = {
        ClosedBy.SOFT_404: f"a host's not-found page (soft 404); {_RETRY} asks again",
        ClosedBy.PROBE: "possible soft 404s, until the crawl has asked their host",
        ClosedBy.CALENDAR: "a calendar's end; to go on, raise NETRES_MAX_LOOKALIKES",
        ClosedBy.SESSION_ID: f"a page under a new session id; {_RETRY} takes them",
        ClosedBy.REPEATING_PATH: f"a path that repeats itself; {_RETRY} takes them",
    }

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.entries: list[Entry] = []  # rows that the frontier must now have

    def screen(self, results: list[PageResult], transaction: Transaction) -> list[PageResult]:
        results = self._check(self._take_probes(results))
        transaction.entries += self.entries
        return results

    @staticmethod
    def on_remove(catalog: Catalog, place: Place) -> None:
        for table in Traps.tables:
            rows = catalog.rows(f"SELECT DISTINCT url FROM {table} WHERE url LIKE ?", [place.like])
            urls = [url for (url,) in rows if place.covers(url)]
            catalog.among(f"DELETE FROM {table} WHERE url IN ({{each}})", urls)

    @staticmethod
    def on_join(catalog: Catalog, crawl: Crawl, start: Start) -> None:
        if "max_lookalikes" in start.raised_limits:
            release(catalog, crawl.id, ClosedBy.CALENDAR)

    @staticmethod
    def on_new_pass(catalog: Catalog, crawl: Crawl, has_new_rules: bool) -> None:
        _forget_probes(catalog, crawl)

    @staticmethod
    def on_retry(catalog: Catalog, crawl: Crawl, outcomes: Collection[str]) -> None:
        """Evidence decides what is a soft 404, so the host is asked afresh."""
        if Outcome.TRAP in outcomes:
            _forget_probes(catalog, crawl)

    def _take_probes(self, results: Sequence[PageResult]) -> list[PageResult]:
        """Returns the other results. A probe that failed shows no not-found page."""
        others = []
        for result in results:
            task, place = result.task, PROBE.of(result.task.data)
            if not place or result.outcome is Outcome.QUEUED:
                others.append(result)
            else:
                page = result.found(Lookalike)
                words = page.reply().words if page else None
                self.catalog.rows(
                    "UPDATE probes SET answered = 1, words = ? "
                    "WHERE crawl_id = ? AND origin = ? AND place = ? AND url = ?",
                    [words, self.crawl_id, task.url.origin, place, task.url.href],
                )
                self.catalog.rows("DELETE FROM visited WHERE id = ?", [task.id])
                waiting = ClosedBy.PROBE.of(task.url.origin + place)
                self.entries += release(self.catalog, self.crawl_id, waiting)
        return others

    def _check(self, results: Sequence[PageResult]) -> list[PageResult]:
        pages = [page for one in results if one.outcome in READ and (page := one.found(Lookalike))]
        firsts = self._first_copies(pages)
        checked = []
        for result in results:
            page = result.found(Lookalike)
            first = firsts.get(page.mark) if page else None
            is_suspect = page and _is_suspect(result, page, first)
            if page and is_suspect and (decision := self._decide(result, page, first)):
                result = result.instead(decision).without_finding(Lookalike)
            checked.append(result)
        return checked

    def _first_copies(self, pages: Sequence[Lookalike]) -> dict[bytes, Reply]:
        """Returns the first page that had each mark, unless that is the only page with it."""
        new = {page.mark: page for page in reversed(pages)}
        won = self.catalog.batch(
            "INSERT INTO first_copies VALUES {each} ON CONFLICT DO NOTHING RETURNING url",
            [
                (self.crawl_id, mark, page.url.href, page.reply().words if page.is_loose else None)
                for mark, page in new.items()
            ],
        )
        hrefs = {row[0] for row in won}
        rows = self.catalog.among(
            "SELECT mark, url, words FROM first_copies WHERE crawl_id = ? AND mark IN ({each})",
            list({page.mark for page in pages if page.url.href not in hrefs}),
            [self.crawl_id],
        )
        return {mark: Reply(url, words or "") for mark, url, words in rows}

    def _decide(self, result: PageResult, page: Lookalike, first: Reply | None) -> Decision | None:
        """Decides on a suspect. Returns None if it is a real page."""
        url, place, suspect = page.url, place_of(page.url), page.reply()
        here = self.catalog.rows(
            "SELECT url, words, answered FROM probes "
            "WHERE crawl_id = ? AND origin = ? AND place = ? ORDER BY url",
            [self.crawl_id, url.origin, place],
        )
        served = [Reply(href, words) for href, words, _ in here if words is not None]
        for probes in [served] if served else [] if here else self._served_elsewhere(url):
            if not is_same_page(suspect, probes):
                continue
            detail = say(
                "soft_404",
                "the host gives this same page for the made-up {url}",
                url=probes[0].href,
            )
            if result.task.previous is Outcome.STORED:
                return Decision(Outcome.HTTP_ERROR, detail, missing=True)
            # With numbers left out of the mark, the first copy may have been another page.
            is_other = page.is_loose and not (first and is_same_page(first, probes))
            is_other |= page.is_misplaced and (first is None or first.href == url.href)
            if is_other and self._is_first(url, probes):
                return None
            return Decision(Outcome.TRAP, detail, closed_by=ClosedBy.SOFT_404)
        if all(answered for *_, answered in here):
            needs_second = len(here) == len(served) == 1 and is_same_page(suspect, served) is None
            if here and not needs_second:
                return None
            self._ask(url, place)
        return Decision(Outcome.TRAP, _WAITING, closed_by=ClosedBy.PROBE.of(url.origin + place))

    def _served_elsewhere(self, url: Url) -> list[list[Reply]]:
        """Most hosts have one not-found page, so one that is known spares further probes."""
        by_place: dict[str, list[Reply]] = {}
        for place, href, words in self.catalog.rows(
            "SELECT place, url, words FROM probes WHERE crawl_id = ? AND origin = ? "
            "AND words IS NOT NULL ORDER BY place, url LIMIT ?",
            [self.crawl_id, url.origin, _MOST_PLACES],
        ):
            by_place.setdefault(place, []).append(Reply(href, words))
        return list(by_place.values())

    def _is_first(self, url: Url, probes: Sequence[Reply]) -> bool:
        """Whether this is the first URL whose page matches these probes."""
        mark = digest(f"probe {url.origin}{place_of(stored_url(probes[0].href))}".encode())
        first = self.catalog.value(
            "INSERT INTO first_copies VALUES (?, ?, ?, NULL) ON CONFLICT (crawl_id, mark) "
            "DO UPDATE SET url = first_copies.url RETURNING url",
            [self.crawl_id, mark, url.href],
        )
        return bool(first == url.href)

    def _ask(self, beside: Url, place: str) -> None:
        url = made_up(beside)
        self.catalog.rows(
            "INSERT INTO probes (crawl_id, origin, place, url) VALUES (?, ?, ?, ?)",
            [self.crawl_id, url.origin, place, url.href],
        )
        link = Link(url, Role.STEP, priority=MAX_PRIORITY, data=PROBE.set(NO_DATA, place))
        self.entries += add_links(self.catalog, self.crawl_id, [Found(link, None)], RequeuePolicy())


def _forget_probes(catalog: Catalog, crawl: Crawl) -> None:
    catalog.rows("DELETE FROM probes WHERE crawl_id = ? AND answered = 1", [crawl.id])


def _is_suspect(result: PageResult, page: Lookalike, first: Reply | None) -> bool:
    """Often the not-found page is the home page or a seed, and those stay what they are."""
    task, url = result.task, page.url
    if task.role is Role.SEED or url.href == f"{url.origin}/":
        return False
    checksum = result.last_fetch and result.last_fetch.checksum
    if task.previous in READ and task.last_fetch.checksum in ("", checksum):
        return False  # an earlier pass took it, and it is not known to have changed
    if task.previous is Outcome.STORED and page.is_loose and not task.data.at:
        return True  # not even a first copy may replace a stored page
    if page.is_misplaced and task.previous not in READ:
        return True
    other = first and stored_url(first.href)
    return bool(other and url.key != other.key and (page.is_loose or not is_alias(url, other)))
