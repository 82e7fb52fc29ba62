"""Tells the pages of one thread by their URLs."""

import re
from typing import NamedTuple

from netres.extract.qa.lists import links_in
from netres.html.page import Page
from netres.model.urls import Url

_POSITION = re.compile(
    r"[?&;/_-](?:page|pn|pg)[=/_-]?(?P<page>\d{1,4})(?!\d)|/p(?P<short>\d{1,3})$"
    r"|(?:[?&](?:start|offset)=|(?P<topic>[?&;]topic=\d+)\.)(?P<offset>\d{1,6})"
    r"|(?P<thread>/thread-\d+)-(?P<middle>\d{1,4})-\d+",
    re.I,
)
# A number that may be a page's, as in /t/19/2/, 19_2.html or ?p=2. It may as well be a thread's.
_LAST_NUMBER = re.compile(r"(?:[/_-]|[?&]\w+=)(\d{1,3})(?=/?$|\.\w+$)")
_TITLED_PAGE = re.compile(r"(?:\bpage:? |第 ?)(\d+)", re.I)
_SESSION = re.compile(r"\b(?:s|sid|phpsessid)=[0-9a-f]{16,}", re.I)


class _Place(NamedTuple):
    thread: tuple[str, ...]  # the words that all of a thread's URLs share
    at: int = 0  # the page's position, from 0
    is_stated: bool = False


def following(page: Page) -> Url | None:
    """Returns the thread's nearest later page. A "next" link may lead to another thread."""
    places = _own_places(page)
    return next((url for at, url in _pager(page, places) if at > places[0].at), None)


def first(page: Page) -> Url | None:
    """Returns the thread's first page, from a later one or from a link to one post."""
    own, *named = places = _own_places(page)
    is_permalink = not own.is_stated and any(own.thread != other.thread for other in named)
    is_later = any(place.at for place in places)
    if not (is_later or is_permalink):
        return None
    thread = places[-1].thread
    for url in page.links if is_later else ():
        if url.authority == page.url.authority and not (place := _place(url)).is_stated:
            is_same_path = url.path == page.url.path
            if place.thread == thread or (is_same_path and _is_of(thread, place.thread, 0)):
                return url
    return next((url for at, url in _pager(page, places) if at == 0), None)


def position(page: Page) -> int:
    """Counts from 0. A link to one post may show a later page, which its canonical link admits."""
    return max(place.at for place in _own_places(page))


def _own_places(page: Page) -> list[_Place]:
    """Returns the place of the page's URL, and then that of its canonical link."""
    named = links_in(page.document, ["link[rel=canonical]"], page)
    return [_own_place(page, url) for url in (page.url, *named)]


def _own_place(page: Page, url: Url) -> _Place:
    """/t/19/2/ is a second page if its title says so, or if a pager leads to /t/19/ or /t/19/3/."""
    place = _place(url)
    if place.is_stated or not (numbered := _numbered_place(url)):
        return place
    firsts = [one for one in page.links if _place(one).thread == numbered.thread]
    if any(page.anchor(one) == "1" for one in firsts):
        return numbered
    if not _follows_a_threads_name(url):
        return place
    back = links_in(page.document, ["[rel~=prev]", "[rel~=first]"], page)
    is_titled = str(numbered.at + 1) in _TITLED_PAGE.findall(page.title)
    is_paged = any(one in back for one in firsts)
    return numbered if is_titled or is_paged or _numbers_another(page, numbered) else place


def _numbers_another(page: Page, own: _Place) -> bool:
    """Says whether a link to another page of this thread is labelled with that page's number."""
    for url in page.links:
        other = _numbered_place(url)
        is_beside = other and other.thread == own.thread and other.at != own.at
        if other and is_beside and page.anchor(url) == str(other.at + 1):
            return True
    return False


def _pager(page: Page, own: list[_Place]) -> list[tuple[int, Url]]:
    """Returns the links that name a page of this thread, in order, the plainest first."""
    threads = [place.thread for place in own]
    onward = links_in(page.document, ["[rel~=next]"], page)
    found = []
    for url in page.links:
        if url.authority != page.url.authority:
            continue
        place = _place(url)
        if place.is_stated:
            if any(_is_of(place.thread, one, len(_words(url.path))) for one in threads):
                found.append((place.at, len(place.thread), url))
        elif (numbered := _numbered_place(url)) and numbered.thread in threads:
            is_next = url in onward and _follows_a_threads_name(url)
            is_paging = is_next or page.anchor(url) == str(numbered.at + 1)
            found += [(numbered.at, 0, url)] * is_paging
    return [(at, url) for at, _, url in sorted(found, key=lambda one: one[:2])]


def _is_of(paged: tuple[str, ...], plain: tuple[str, ...], in_path: int) -> bool:
    """Says whether two URLs' words are of one thread. `in_path` of them come before the query.

    A pager may spell out a default, such as sort=votes. With a number, as in authorid=7, it
    shows only some of the posts.
    """
    added = {*paged} - {*plain}
    is_within = paged[:in_path] == plain[:in_path] and {*plain} <= {*paged}
    return paged == plain or (is_within and all(word.isalpha() for word in added))


def _place(url: Url) -> _Place:
    target = _target(url)
    found = [*_POSITION.finditer(target)]
    if not found:
        return _Place(_words(target))
    last = found[-1]
    rest = f"{target[: last.start()]}{last['topic'] or last['thread'] or ''} {target[last.end() :]}"
    number = last["page"] or last["short"] or last["middle"]
    at = int(number) - 1 if number else int(last["offset"])
    return _Place(_words(rest), max(at, 0), is_stated=True)


def _numbered_place(url: Url) -> _Place | None:
    """Returns the place that a URL has if its last number counts pages."""
    if not (found := _LAST_NUMBER.search(target := _target(url))):
        return None
    rest = f"{target[: found.start()]} {target[found.end() :]}"
    return _Place(_words(rest), max(int(found[1]) - 1, 0), is_stated=True)


def _follows_a_threads_name(url: Url) -> bool:
    """The number of /t/19/2 does. That of /questions/57 or /why-2 is likelier part of the name."""
    found = _LAST_NUMBER.search(target := _target(url))
    before = target[: found.start()] if found else ""
    if found and found[0][0] in "-_":
        return before[-1:].isdigit()
    return re.search(r"[\d-]", before) is not None


def _target(url: Url) -> str:
    return _SESSION.sub("", url.href.removeprefix(url.origin))


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text))
