"""Tells a link that switches a site's language from one that only carries a language along.

A site remembers a click on "English", and would give all later pages in that language. So a switch
is fetched with cookies of its own. A carrier needs the site's session, and may set no language.
"""

import re
from collections import Counter
from urllib.parse import parse_qsl

from propcache import cached_property

from netres.html.page import Page
from netres.links.suffixes import type_in_url
from netres.model.task_data import Slot, TaskData
from netres.model.tasks import Task
from netres.model.urls import Url

SWITCHES_TO: Slot[str] = Slot("language", "")
CARRIES: Slot[str] = Slot("carried_language", "")
# ?lang=en, &request_locale=zh_CN and /setlang/en
_LANGUAGE = re.compile(r"(?:lang|language|locale)[=/]([a-z]{2}|english)(?![a-z])")


class Languages:
    """Judges the links of one page."""

    def __init__(self, task: Task, page: Page) -> None:
        self._task, self._page = task, page

    def marked(self, data: TaskData, link: Url, anchor: str) -> TaskData:
        """Returns a link's data, with the language that it switches to or carries."""
        language = _language_in(link)
        if not language or self._is_entrance:
            return data
        slot = SWITCHES_TO if self._switches(link, anchor.lower(), language) else CARRIES
        return slot.set(data, language)

    def _switches(self, link: Url, anchor: str, language: str) -> bool:
        if language == SWITCHES_TO.of(self._task.data):
            return True  # the page has that language's session
        if language == _language_in(self._page.url) or type_in_url(link):
            return False
        is_named = anchor.isalpha() and anchor.startswith(language[:2])  # EN, English, Deutsch
        return is_named or (self._named[language] <= 1 and not _names_an_item(link, self._page.url))

    @cached_property
    def _named(self) -> Counter[str]:
        """Counts the page's links within its site by their language, which may be ""."""
        here = self._page.url
        links = (one for one in self._page.links if one.host == here.host and one != here)
        return Counter(map(_language_in, links))

    @cached_property
    def _is_entrance(self) -> bool:
        """A front page that offers little but languages lets in only those who have chosen one."""
        return self._task.depth == 0 and 2 * self._named[""] < self._named.total()


def sets_language(set_cookie: str, language: str) -> bool:
    """Says whether the cookie's value is that language, as in lang=en-US."""
    value = set_cookie.partition(";")[0].partition("=")[2].strip(' "').lower()
    return bool(language and re.fullmatch(rf"{language[:2]}(?:glish|[-_][a-z]{{2,4}})?", value))


def _language_in(url: Url) -> str:
    href = url.href.lower()
    found = _LANGUAGE.search(href) if "lang" in href or "locale" in href else None
    return found[1] if found else ""


def _names_an_item(link: Url, page: Url) -> bool:
    """A switch has no number but its page's, and perhaps the way back to that."""
    own = {value for _, value in parse_qsl(page.query)}
    values = [v for n, v in parse_qsl(link.query) if not _LANGUAGE.search(f"{n}={v}".lower())]
    others = [one for one in values if one not in own and "/" not in one]
    others += [link.path] * (link.path != page.path)
    return any(map(str.isdigit, "".join(others)))
