"""Keeps a URL that names a language from switching the rest of the crawl to it.

A site remembers a click on "English", and would give all later pages in that language. So each
language has cookies of its own, unless the URL is known to need the crawl's session.
"""

import re
from collections import Counter

from propcache import cached_property

from netres.html.page import Page
from netres.links.suffixes import DOWNLOAD, type_in_url
from netres.model.task_data import Slot
from netres.model.tasks import Link, Role, Task

NEEDS_SESSION: Slot[bool] = Slot("needs_session", False)
# ?lang=en, &request_locale=zh_CN and /setlang/en
_LANGUAGE = re.compile(r"(?:lang|language|locale)[=/]([a-z]{2}|english)(?![a-z])")


def own_language(task: Task) -> str:
    """Returns the language whose cookies the task is fetched with, or "" for the crawl's."""
    if task.role is Role.SEED or NEEDS_SESSION.of(task.data):
        return ""
    return _language_in(" ".join([*task.data.redirects.via, task.fetch_url.href]))


class Languages:
    """Judges the links of one page."""

    def __init__(self, task: Task, page: Page) -> None:
        self._task, self._page = task, page

    def marked(self, link: Link) -> Link:
        language = _language_in(link.url.href)
        if not language or own_language(self._task):
            return link
        is_download = type_in_url(link.url) or DOWNLOAD.search(link.url.path.lower())
        if is_download or language == _language_in(self._page.url.href) or self._is_own(language):
            return link._replace(data=NEEDS_SESSION.set(link.data, True))
        return link

    def _is_own(self, language: str) -> bool:
        """Most of a front page's links carry the site's language, or it only offers a choice."""
        if self._task.depth:
            return False
        named = self._named
        is_entrance = named[""] <= 1 and len(named.keys() - {""}) > 1
        return is_entrance or named[language] > max(2, named.total() / 2)

    @cached_property
    def _named(self) -> Counter[str]:
        """Counts the page's links within its site by their language, which may be ""."""
        here = self._page.url
        links = (one for one in self._page.links if one.host == here.host and one != here)
        return Counter(_language_in(one.href) for one in links)


def _language_in(href: str) -> str:
    href = href.lower()
    found = _LANGUAGE.search(href) if "lang" in href or "locale" in href else None
    return found[1] if found else ""
