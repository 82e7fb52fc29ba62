"""Endless sites, recognised by comparing a page with the one that linked to it."""

import re
from collections.abc import Iterable
from hashlib import sha256
from urllib.parse import unquote

from netres.rules.suffixes import type_by_suffix
from netres.web.urls import Url

SHAPE_LENGTH = 12

_DIGITS = b"0123456789"
_NO_DIGITS = str.maketrans("", "", _DIGITS.decode())
_MOST_REPEATS = 8
# /2031/05/, ?date=2031-05-01 or ?month=5&year=2031
_DATED = re.compile(r"[=/]\d{4}[-/]\d\d?\b|[?&](?:y|yr|year)=\d{4}\b")
_DAY = re.compile(r"\d{4}[-/]\d\d?[-/]\d|[?&](?:d|day)=")
_NOT_FOUND = re.compile(
    r"(?:error|错误)\W*404|404\W*(?:error|错误)|(?:not|n't) (?:be )?(?:found|find|exist)"
    r"|no such|不存在|找不到|[未没]有?找到",
    re.IGNORECASE,
)
_CALENDAR_BYTES = 4000  # of text: a longer page is not worth a search for months
_DATE_NAMES = re.compile(
    rb"\b(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    rb"|Sep(?:t|tember)?|Oct(?:ober)?|(?:Nov|Dec)(?:ember)?"
    rb"|(?:Mon|Tue|Tues|Wed|Wednes|Thu|Thurs|Fri|Sat|Satur|Sun)(?:day)?)\b"
)


def digest(data: bytes) -> bytes:
    return sha256(data).digest()[:16]


def repeats_itself(url: Url) -> bool:
    """/help/help/help/... beyond what any real site has."""
    return url.path.count("/") > _MOST_REPEATS and _tail_repeats(url) >= _MOST_REPEATS


def without_own_path(text: str, url: Url) -> str:
    """A not-found page often quotes the path that was asked for."""
    if "%" in url.path:
        text = text.replace(unquote(url.path), "")
    return text.replace(url.path, "") if len(url.path) > 1 else text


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
    if len(text) < _CALENDAR_BYTES and _DATED.search(url.href):
        text = _DATE_NAMES.sub(b"", text)
    return digest(text.translate(None, _DIGITS + b"- ")).hex()[:SHAPE_LENGTH]


def links_shape(url: Url, links: Iterable[Url]) -> str:
    """Of the links that are not more of the same. A real list has new ones on every page."""
    own = pattern(url)
    others = (link for link in links if pattern(link) != own and not _is_about(link, url))
    if _DATED.search(url.href) and not _DAY.search(url.href):  # a month links to its empty days
        others = (link for link in others if type_by_suffix(link) or not _DATED.search(link.href))
    return digest(b"".join(link.key for link in others)).hex()[:SHAPE_LENGTH]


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
