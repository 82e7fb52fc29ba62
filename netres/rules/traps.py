"""Endless sites, recognised by comparing a page with the one that linked to it."""

from collections.abc import Iterable
from hashlib import blake2b
from urllib.parse import unquote

from netres.web.urls import Url

_DIGITS = b"0123456789"
_NO_DIGITS = str.maketrans("", "", _DIGITS.decode())
_MOST_REPEATS = 8


def digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=16).digest()


def repeats_itself(url: Url) -> bool:
    """/help/help/help/... beyond what any real site has."""
    return url.path.count("/") > _MOST_REPEATS and _tail_repeats(url) >= _MOST_REPEATS


def without_own_path(text: str, url: Url) -> str:
    """A not-found page often quotes the path that was asked for."""
    return text.replace(unquote(url.path), "") if len(url.path) > 1 else text


def could_be_soft_404(url: Url, quotes_its_path: bool) -> bool:
    """For a page just like its referrer: did a relative link lead from /help/ to /help/help/?"""
    return _tail_repeats(url) >= (3 if quotes_its_path else 2)


def pattern(url: Url) -> str:
    """/stats?year=2031 gives /stats?year=."""
    return url.href.translate(_NO_DIGITS).replace("-", "")


def text_shape(text: bytes) -> str:
    return digest(text.translate(None, _DIGITS + b"-")).hex()[:12]


def links_shape(url: Url, links: Iterable[Url]) -> str:
    """Of the links that are not more of the same. A real list has new ones on every page."""
    own = pattern(url)
    return digest(b"".join(link.key for link in links if pattern(link) != own)).hex()[:12]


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
