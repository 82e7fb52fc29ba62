"""Knows a notice of too many requests that does not come with status 429."""

from collections import Counter

from scrapy.http import Response

from netres.engine.responses import is_page, page_of, url_header
from netres.html.gates.challenges import RATE_LIMIT
from netres.model.tasks import Task
from netres.model.urls import resolve
from netres.policies.content.templates import address_of

TOO_FAST = "too_fast"  # the flag of such a response
RESTS_HOST = "rests_host"  # a further flag, unless the notice seems to be for a few URLs alone
IS_BAN = "is_ban"  # or this one, once the notice has outlasted every rest
_MOST_RESTS, _MOST_RESTS_IF_NEW = 6, 3  # for one template in a row. Each doubles, from a second
_MOST_NOTICES = 30  # for one template in a row
_MOST_TEMPLATES = 20_000
_LONGEST_NOTICE = 20_000  # bytes, with its styles
_MOST_ADDRESSES = 1000


class RateNotices:
    """A site gives the notice in place of a page, or redirects to a page that is the notice."""

    def __init__(self) -> None:
        self._first_sent_by: dict[bytes, str] = {}  # by the key of the notice's URL
        self._answered: set[str] = set()  # the templates that have given anything else
        self._noticed = Counter[str]()  # how often each has given the notice since

    def flags_for(self, task: Task, response: Response) -> list[str]:
        """A site's search, for one, may give the notice to everyone while its articles answer."""
        if len(self._answered) + len(self._noticed) > _MOST_TEMPLATES:
            self._answered, self._noticed = set(), Counter()
        template = address_of(task.url).template
        if not self._is_one(task, response):
            if response.status == 200:
                self._answered.add(template)
                self._noticed.pop(template, 0)
            return []
        self._noticed[template] += 1
        if self._noticed[template] > _MOST_NOTICES:
            return [TOO_FAST, IS_BAN]
        most = _MOST_RESTS if template in self._answered else _MOST_RESTS_IF_NEW
        return [TOO_FAST, RESTS_HOST] if self._noticed[template] <= most else [TOO_FAST]

    def _is_one(self, task: Task, response: Response) -> bool:
        here, redirects = task.fetch_url, task.data.redirects
        if response.status != 200:
            return bool(self._first_sent_by) and self._leads_to_one(task, response)
        if not _says_too_fast(task, response):
            self._first_sent_by.pop(here.key, None)
            return False
        if redirects.temporary and len(self._first_sent_by) < _MOST_ADDRESSES:
            self._first_sent_by.setdefault(here.key, redirects.via[-1])
        return True

    def _leads_to_one(self, task: Task, response: Response) -> bool:
        """The first URL that led there looks again: its target may be a page that was held back."""
        location, here = url_header(response, b"Location"), task.fetch_url
        target = resolve(location, here) if location else None
        return bool(target and self._first_sent_by.get(target.key, here.href) != here.href)


def _says_too_fast(task: Task, response: Response) -> bool:
    body = response.body
    if len(body) > _LONGEST_NOTICE or body.count(b"<a ") > 2:  # so few pages are parsed twice
        return False
    return is_page(response) and page_of(response, task.fetch_url).challenge == RATE_LIMIT
