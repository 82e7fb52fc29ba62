"""Endless sites, recognised by comparing a page with the one that linked to it."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from xxhash import xxh3_128_digest

from netres.links.suffixes import type_by_suffix
from netres.links.url_dates import date_of
from netres.model.url_secrets import without_secrets
from netres.model.urls import Url
from netres.policies.traps.calendars import without_names

SHAPE_LENGTH = 12

_DIGITS = b"0123456789"
_DIGIT = re.compile("[0-9]")
_NO_DIGITS = str.maketrans("", "", _DIGITS.decode())
_CALENDAR_BYTES = 12_000  # of text: a longer page is not worth a search for months


def digest(data: bytes) -> bytes:
    """Hashes quickly and not securely: a site gains nothing if two of its pages collide."""
    return xxh3_128_digest(data)


def without_own_path(text: str, url: Url) -> str:
    """A not-found page often quotes the path that was asked for."""
    text = without_secrets(text) if url.secret else text
    if "%" in url.path:
        text = text.replace(unquote(url.path), "")
    return text.replace(url.path, "") if len(url.path) > 1 else text


def is_numbered(url: Url) -> bool:
    """Whether the URL has a digit. Only then can it be one of an endless series."""
    return bool(_DIGIT.search(url.path + url.query + url.route))


def pattern(url: Url) -> str:
    """Removes a URL's numbers, so /stats?year=2031 gives /stats?year=."""
    return url.href.translate(_NO_DIGITS).replace("-", "")


def text_shape(text: bytes, url: Url) -> str:
    """Fingerprints a text without its numbers. A page for a date loses months and weekdays too."""
    if len(text) < _CALENDAR_BYTES and (b"25 26 27 28" in text or date_of(url)):
        text = without_names(text.decode()).encode().replace(b"s", b"")  # 1 event, 2 events
        # A month says "No events" 28 to 31 times.
        text = b" ".join(dict.fromkeys(text.translate(None, _DIGITS + b"-,.").split()))
    return digest(text.translate(None, _DIGITS + b"-,. ")).hex()[:SHAPE_LENGTH]


def links_shape(url: Url, links: Iterable[Url]) -> str:
    """Fingerprints a page's links, less those that only carry its series on.

    A real list has new ones on every page.
    """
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
