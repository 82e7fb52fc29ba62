"""Endless sites, recognised by comparing a page with the one that linked to it."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from ahocorasick_rs import BytesAhoCorasick
from xxhash import xxh3_128_digest

from netres.rules.calendars import date_of, without_names
from netres.rules.suffixes import type_by_suffix
from netres.web.page import Page
from netres.web.urls import Url

SHAPE_LENGTH = 12
MISSING = "missing-"  # starts the likeness of a page that says it was not found

_DIGITS = b"0123456789"
_NO_DIGITS = str.maketrans("", "", _DIGITS.decode())
_MOST_REPEATS = 8
_NOT_FOUND = re.compile(
    r"(?:error|错误)\W*404|404\W*(?:error|错误)|(?:not|n't) (?:be )?(?:found|find|exist)"
    r"|no such|\boops\b|不存在|找不到|[未没]有?找到",
    re.IGNORECASE,
)
# Among a site's menus, only words that can mean nothing else count.
_NO_SUCH_PAGE_WORDS = (
    "page not found|page can't be found|page cannot be found|page could not be found|404 not found"
    "|page does not exist|page doesn't exist|page you requested|page you are looking for"
    "|page you're looking for|页面不存在|网页不存在|页面未找到|页面没有找到|找不到页面"
    "|頁面不存在|找不到網頁"
)
_NO_SUCH_PAGE = BytesAhoCorasick(_NO_SUCH_PAGE_WORDS.encode().split(b"|"))
_NOTICE_CHARS = 150  # a page with so little text has no menus
_ERROR_PAGE_CHARS = 4000
_CALENDAR_BYTES = 12_000  # of text: a longer page is not worth a search for months
_ASCII_WORD = re.compile(r"[!-~]+")
_PARTICULAR = re.compile(r"[\d/]")


def digest(data: bytes) -> bytes:
    """For comparing pages of one site, which gains nothing by forging a collision."""
    return xxh3_128_digest(data)


def repeats_itself(url: Url) -> bool:
    """/help/help/help/... beyond what any real site has."""
    return url.path.count("/") > _MOST_REPEATS and _tail_repeats(url) >= _MOST_REPEATS


def without_own_path(text: str, url: Url) -> str:
    """A not-found page often quotes the path that was asked for."""
    if "%" in url.path:
        text = text.replace(unquote(url.path), "")
    return text.replace(url.path, "") if len(url.path) > 1 else text


def says_not_found(page: Page) -> bool:
    """An article may say so too, so this counts only once another URL gives the same page."""
    text = page.text
    if len(text) > _ERROR_PAGE_CHARS:
        return False
    heading = text if len(text) < _NOTICE_CHARS else page.title
    if not (
        heading.startswith("404 ")
        or _NOT_FOUND.search(heading)
        or _NO_SUCH_PAGE.find_matches_as_indexes(text.encode().lower())
    ):
        return False
    # A deleted item, or an empty page of a list, may still lead on to the next one.
    own = pattern(page.url)
    return not any(link.key != page.url.key and pattern(link) == own for link in page.links)


def without_particulars(text: str, url: Url) -> str:
    """A not-found page's text, less what it says of this request: its URL, time and id."""
    name = unquote(url.path.rstrip("/").rpartition("/")[2])

    def kept(word: re.Match[str]) -> str:
        quoted = word[0].strip("\"'.,:()[]") == name or word[0].startswith("?")
        return "" if quoted or _PARTICULAR.search(word[0]) else word[0]

    return " ".join(["missing:", *_ASCII_WORD.sub(kept, text).split()])


def folder(href: str) -> str:
    """What a relative link on this page starts from."""
    return href.partition("?")[0].rpartition("/")[0] + "/"


def is_soft_404(url: Url, text: str, links: Iterable[Url], is_same: bool) -> bool:
    """Did a relative link lead from /help/ to /help/help/, and to the same page again?

    The page is its referrer but for its own path (`is_same`), or but for that and its numbers.
    """
    repeats = _tail_repeats(url)
    if repeats < 2:
        return False
    if _NOT_FOUND.search(text):
        return True
    # The listings of a real /img/img/img/ are alike too. One way down costs one request to try.
    own = folder(url.href)
    ways_down = sum(link.href.startswith(own) and link.path != url.path for link in links)
    return is_same and (repeats > 2 or (ways_down > 1 and without_own_path(text, url) == text))


def pattern(url: Url) -> str:
    """/stats?year=2031 gives /stats?year=."""
    return url.href.translate(_NO_DIGITS).replace("-", "")


def text_shape(text: bytes, url: Url) -> str:
    """The same for texts that differ only in numbers or, on a page for a date, in its names."""
    if len(text) < _CALENDAR_BYTES and date_of(url):
        text = without_names(text.decode()).encode().replace(b"s", b"")  # 1 event, 2 events
    return digest(text.translate(None, _DIGITS + b"-,. ")).hex()[:SHAPE_LENGTH]


def links_shape(url: Url, links: Iterable[Url]) -> str:
    """Of the links that are not more of the same. A real list has new ones on every page."""
    own = pattern(url)
    others = (link for link in links if pattern(link) != own and not _is_about(link, url))
    if date := date_of(url):
        others = (link for link in others if not _is_another_view(link, url, date.unit))
    return digest(b"".join(link.key for link in others)).hex()[:SHAPE_LENGTH]


def _is_another_view(link: Url, url: Url, unit: str) -> bool:
    """A month links to its empty days, and a day to its month. A day's paper is content."""
    date = date_of(link)
    if date is None or type_by_suffix(link):
        return False
    return unit != "day" or date.unit != "day" or link.path == url.path


def _is_about(link: Url, url: Url) -> bool:
    """/stats?year=7&print=1 and /login?next=/stats?year=7 are only about /stats?year=7."""
    if not link.query:
        return False
    target = unquote(url.href.removeprefix(url.origin))
    return link.href.startswith((f"{url.href}?", f"{url.href}&")) or any(
        unquote(pair).endswith((f"={target}", f"={url.origin}{target}"))
        for pair in link.query.split("&")
    )


def _tail_repeats(url: Url) -> int:
    """How many times the same folders end the path. Numbered folders are real: /2020/01/01/."""
    folders = url.path.split("/")[1:-1]
    most = 1
    for size in range(1, min(4, len(folders) // 2) + 1):
        tail, times = folders[-size:], 1
        if "".join(tail).isdigit():
            continue
        while folders[-size * (times + 1) : -size * times] == tail:
            times += 1
        most = max(most, times)
    return most
