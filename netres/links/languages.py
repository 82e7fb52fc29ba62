"""Keeps a URL that names a language from switching the rest of the crawl to it.

A site remembers a click on "English", and would give all later pages in that language. So each
language has cookies of its own. Only the site's own language may set the crawl's.
"""

import re
from collections import Counter

from propcache import cached_property

from netres.html.page import Page
from netres.links.href_shapes import names_download
from netres.links.suffixes import type_in_url
from netres.model.task_data import Slot
from netres.model.tasks import Link, Role, Task

NEEDS_SESSION: Slot[bool] = Slot("needs_session", False)  # it is sent the crawl's cookies too
_IS_SITES_OWN: Slot[bool] = Slot("sites_language", False)
# ?lang=en, &request_locale=zh_CN and /setlang/en
_LANGUAGE = re.compile(r"(?:lang|language|locale)[=/]([a-z]{2}|english)(?![a-z])")


def own_language(task: Task) -> str:
    """Returns the language whose cookies the task is fetched with, or "" for the crawl's."""
    if task.role is Role.SEED or _IS_SITES_OWN.of(task.data):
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
        url, here = link.url, self._page.url
        if language == _language_in(here.href) or self._is_own(language):
            return link._replace(data=_IS_SITES_OWN.set(link.data, True))
        # A switch leads back to its own page, whatever that is called.
        if url.path != here.path and (type_in_url(url) or names_download(url.href)):
            return link._replace(data=NEEDS_SESSION.set(link.data, True))
        return link

    def _is_own(self, language: str) -> bool:
        """Most of a front page's links carry it, or it is the first of a page's only choices."""
        if self._task.depth:
            return False
        named = self._named
        offered = [one for one, _ in named.most_common() if one]
        if named[""] <= 1 and len(offered) > 1:
            return language == offered[0]
        return named[language] > max(2, named.total() / 2)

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
