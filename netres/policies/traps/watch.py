"""Notices that a fetched page is part of a trap, by comparing it with pages read before."""

from netres.html.page import Page
from netres.messages import say
from netres.model.outcomes import MEDIA_TYPES, READ, ClosedBy, Outcome
from netres.model.tasks import Decision, LastFetch, Role, Task
from netres.model.urls import Url, parse
from netres.policies.traps import calendars, patterns
from netres.policies.traps.sessions import session_mark

_MOST_MARKS = 50_000
_LEAST_JUMPS = 4  # however far its links jump, a calendar is followed this many times


class TrapWatch:
    """Remembers one worker's pages. What it forgets costs a repeat, and never a page."""

    def __init__(self, file_types: frozenset[str], max_lookalikes: int) -> None:
        self._wants_media = not file_types.isdisjoint(MEDIA_TYPES)
        self._max_lookalikes = max_lookalikes
        self._firsts: dict[bytes, bytes] = {}  # the key of the first URL that had each mark
        self._leads: dict[str, str] = {}  # see `session_mark`

    def check(self, task: Task, page: Page) -> LastFetch | Decision:
        """Returns a decision for a trap, or else the facts to compare the next page with."""
        text = (patterns.without_own_path(page.text, page.url) or page.html).encode()
        likeness = patterns.digest(text).hex()
        facts = LastFetch(checksum=likeness[:16])
        if patterns.is_numbered(page.url):
            facts = facts._replace(shape=patterns.text_shape(text, page.url))
        if task.data.overruled:
            return facts
        facts = self._with_streak(task, page, facts) if facts.shape else facts
        if facts.streak >= self._max_lookalikes:
            detail = say(
                "calendar_end",
                "it ends a long run of pages that differ only in dates or in a number or two",
            )
            return Decision(Outcome.TRAP, detail, closed_by=ClosedBy.CALENDAR)
        if page.url.query or task.role is Role.SEED:
            if len(self._leads) >= _MOST_MARKS:
                self._leads.clear()
            is_seed, via = task.role is Role.SEED, task.data.redirects.via
            mark = session_mark(page, likeness, is_seed, via, self._leads)
            if mark and self._repeats(task, page.url, mark.digest) and mark.is_sure:
                detail = say("other_session", "it was read already, under another session id")
                return Decision(Outcome.TRAP, detail, closed_by=ClosedBy.SESSION_ID)
        return facts

    def _with_streak(self, task: Task, page: Page, facts: LastFetch) -> LastFetch:
        """A streak is a chain of pages with one URL pattern, one wording and the same links."""
        before, url = task.referrer_fetch, page.url
        alike = task.referrer and before.shape.startswith(facts.shape)
        referrer = parse(task.referrer) if task.referrer and alike else None
        if not referrer or patterns.pattern(referrer) != patterns.pattern(url):
            return facts
        media = page.media() if self._wants_media else []
        shape = facts.shape + patterns.links_shape(url, [*page.links, *media])
        numbers = calendars.read_numbers(page.text, url)
        facts = facts._replace(shape=shape, numbers=numbers.sketch)
        if shape != before.shape:
            return facts
        weight = calendars.emptiness(numbers, before.numbers, url)
        if weight == 1:
            weight = _jump(referrer, page, self._max_lookalikes)
        return facts._replace(streak=round(before.streak + weight, 3) if weight else 0)

    def _repeats(self, task: Task, url: Url, mark: bytes) -> bool:
        """Whether another URL had this mark first. Seeds and pages read before are no repeats."""
        if len(self._firsts) >= _MOST_MARKS:
            self._firsts.clear()
        first = self._firsts.setdefault(mark, url.key)
        stays = task.role is Role.SEED or task.previous in READ
        return first != url.key and not stays


def _jump(referrer: Url, page: Page, most: int) -> int:
    own = patterns.pattern(page.url)
    neighbours = (link for link in page.links if patterns.pattern(link) == own)
    pages = calendars.pages_between(referrer, page.url, neighbours)
    return min(pages, max(1, most // _LEAST_JUMPS))
