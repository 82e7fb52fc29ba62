"""Notices that a fetched page is part of a trap, by comparing it with pages read before."""

from netres.catalog.records import Decision, LastFetch, Task
from netres.outcomes import MEDIA_TYPES, READ, Outcome
from netres.rules import traps
from netres.rules.calendars import pages_between
from netres.rules.link_rules import Role
from netres.rules.sessions import session_mark
from netres.web.page import Page
from netres.web.urls import Url, parse

_MOST_MARKS = 50_000
_LEAST_JUMPS = 4  # however far its links jump, a calendar is followed this many times


class TrapWatch:
    """One worker's. What it forgets costs a repeat of a page, and never a page."""

    def __init__(self, file_types: frozenset[str], max_lookalikes: int) -> None:
        self._wants_media = not file_types.isdisjoint(MEDIA_TYPES)
        self._max_lookalikes = max_lookalikes
        self._firsts: dict[bytes, bytes] = {}  # the key of the first URL that had each mark

    def check(self, task: Task, page: Page) -> tuple[LastFetch, Decision | None]:
        """What the page's links will be compared to, and a decision if it is a trap."""
        before, url, decision = task.referrer_fetch, page.url, None
        text = traps.without_own_path(page.text, url) or page.html
        data = text.encode()
        likeness = checksum = traps.digest(data).hex()
        if missing := traps.says_not_found(page):
            data = traps.without_particulars(text, url).encode()
            likeness = traps.MISSING + traps.digest(data).hex()
        shape, streak = traps.text_shape(data, url), 0
        alike = task.referrer and before.shape.startswith(shape)
        referrer = parse(task.referrer) if task.referrer and alike else None
        if referrer and traps.pattern(referrer) == traps.pattern(url):
            media = page.media() if self._wants_media else []
            shape += traps.links_shape(url, [*page.links, *media])
            if shape == before.shape:
                streak = before.streak + _jump(referrer, page, self._max_lookalikes)
        facts = LastFetch(checksum=checksum[:16], likeness=likeness, shape=shape, streak=streak)
        deeper = referrer and referrer.path.count("/") < url.path.count("/")
        same = likeness == before.likeness
        if (missing and self._repeats(task, url, f"{url.origin} {likeness}".encode())) or (
            deeper and traps.is_soft_404(url, page.text, page.links, same)
        ):
            decision = Decision(Outcome.TRAP, soft_404=True)
        elif streak >= self._max_lookalikes:
            decision = Decision(
                Outcome.TRAP, f"the last {streak} pages on its path differ only in numbers"
            )
        elif url.query or task.role is Role.SEED:
            mark = session_mark(page, likeness, is_seed=task.role is Role.SEED)
            if mark and self._repeats(task, url, mark):
                decision = Decision(Outcome.TRAP, "it was read already, under another session id")
        return facts, decision

    def _repeats(self, task: Task, url: Url, mark: bytes) -> bool:
        """Did another URL have this mark first? A seed, or a page of an earlier pass, stays."""
        if len(self._firsts) >= _MOST_MARKS:
            self._firsts.clear()
        first = self._firsts.setdefault(mark, url.key)
        stays = task.role is Role.SEED or task.previous in READ
        return first != url.key and not stays


def _jump(referrer: Url, page: Page, most: int) -> int:
    own = traps.pattern(page.url)
    neighbours = (link for link in page.links if traps.pattern(link) == own)
    return min(pages_between(referrer, page.url, neighbours), max(1, most // _LEAST_JUMPS))
