"""Finds the URL that a person means.

They may have pasted it out of a sentence, left out its scheme or its `www.`, or given another of a
question's many URLs.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from netres.catalog import Catalog
from netres.config import Config
from netres.crawl.stores import store_for_reading
from netres.errors import NetresError
from netres.extract.qa.stackexchange_sites import todays_host
from netres.html.encodings import decode
from netres.links.scope import without_www
from netres.lists import read_item_url
from netres.model.item_ids import as_item
from netres.model.url_secrets import MASK
from netres.model.urls import Url, parse

if TYPE_CHECKING:
    from netres.extract.qa.profile import Profile

_HAS_SCHEME = re.compile(r"(?:https?|file):", re.IGNORECASE)
_CLOSERS = dict(zip(")]}>）］】》〉」』〕", "([{<（［【《〈「『〔", strict=True))
_QUOTES = "\"'`“”‘’„«»‹›＂＇"
_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
_STOPS = ".,;:!?*…。，、；：！？．｡"
# What stands before a URL: a Markdown link's label, some words, or quotes and brackets.
_BEFORE = re.compile(
    r"(?:.*?\]\(|[^/]*?(?<![a-z0-9+.:=-]))(?=(?:https?|file)://)"
    rf"|[\s*{_INVISIBLE}{_QUOTES}{re.escape(''.join(_CLOSERS.values()))}]*?(?=\[[0-9a-f]*:|[\w/])",
    re.IGNORECASE,
)
# Chinese goes on after a URL with no space. In /课件，第二章.pdf the comma is the URL's own.
_WORDS_AFTER = re.compile(r'(?:[。，；！？"”>」』]|[.,;!)\]]\s)[^/.]{0,200}+\.?\Z')
_MOST_MARKS = 20


def meant_url(catalog: Catalog, text: str) -> Url:
    """A whole URL that the catalog knows is never taken for another, even if it ends in a stop."""
    *longer, shortest = _readings(text)
    meant = _known_as(catalog, shortest) or read_item_url(shortest)
    for reading in longer:
        with suppress(NetresError):  # example.edu" is no URL while it has its quote
            if url := _known_as(catalog, reading):
                return meant if url.key == meant.key else url
    return meant


def as_recorded(catalog: Catalog, url: Url) -> Url:
    """Keeps a long `sid` in a URL, as its digest, if crawls have found it to name items there."""
    item = as_item(url)
    if item.key == url.key:
        return url
    sql = "SELECT 1 FROM visited WHERE url LIKE ? LIMIT 1"
    return item if catalog.rows(sql, [item.href.partition(MASK)[0] + f"{MASK}%"]) else url


def similar_url(catalog: Catalog, url: Url) -> Url | None:
    """Returns a known URL that differs in its scheme or its last slash. It may be another page."""
    path = url.path.removesuffix("/") if url.path.endswith("/") else f"{url.path}/"
    slashed = parse(url.origin + path + f"?{url.query}" * bool(url.query)) or url
    near = [one for base in (url, slashed) for one in _spellings(base, ("https", "http"))]
    return _known(catalog, [one for one in near if one.key != url.key])


def same_question(catalog: Catalog, config: Config, url: Url) -> Url | None:
    """Returns the other URL under which this URL's question is stored, or else was met."""
    from netres.profiles import load_profiles  # slow to import, and a crawl loads this module

    asked, url = url, parse(url.href.replace(url.host, todays_host(url.host), 1)) or url
    profiles = load_profiles("spiders.profiles", config.profiles.split(","))
    own = profiles.by_host(url.authority) or profiles.by_host(url.host)
    for profile in [own] if own else profiles.all:
        for stored, path, content_type in _stored_as(catalog, profile, url):
            # On any other host, /2020/05/news only looks like a question's URL.
            if own or _has_marks(catalog, config, profile, path, content_type):
                return stored
    canonical = own.canonical(url) if own else profiles.canonical(url)
    return _known(catalog, [canonical]) if canonical.key != asked.key else None


def _stored_as(catalog: Catalog, profile: "Profile", url: Url) -> Iterator[tuple[Url, str, str]]:
    """Yields the URL, path and type of each item that is this question by the profile's rules."""
    if not (identity := profile.identity(url)):
        return
    host, (_, number) = without_www(url.host), identity
    rows = catalog.rows(
        "SELECT url, path, content_type FROM fileinfo WHERE host IN (?, ?) AND url LIKE ? "
        "AND pagetype = 'quiz' ORDER BY gone_at IS NOT NULL, id",
        [host, f"www.{host}", f"%{number}%"],
    )
    whole = re.compile(rf"(?<!\d){re.escape(number)}(?!\d)")  # far quicker than parsing each URL
    for href, path, content_type in rows:
        if whole.search(href) and (stored := parse(href)) and profile.identity(stored) == identity:
            yield stored, path, content_type


def _has_marks(
    catalog: Catalog, config: Config, profile: "Profile", path: str, content_type: str
) -> bool:
    try:
        with store_for_reading(config, catalog).open(path) as file:
            html = decode(file.read(), content_type)[0]
    except (FileNotFoundError, NetresError):
        return False
    return any(mark in html for mark in profile.marks)


def _readings(text: str) -> list[str]:
    """Returns where a pasted URL may end: first with all that follows it, and last with nothing."""
    text = text.strip()
    text = text[before.end() :] if (before := _BEFORE.match(text)) else text
    readings = _shortened(text)
    if after := _WORDS_AFTER.search(text):
        readings += _shortened(text[: after.start() + 1])
    return sorted(set(readings), key=len, reverse=True)


def _shortened(text: str) -> list[str]:
    readings = [text]
    while len(text) > 1 and _ends_in_a_mark(text) and len(readings) < _MOST_MARKS:
        readings.append(text := text[:-1])
    return readings


def _ends_in_a_mark(text: str) -> bool:
    """A bracket that has its pair is the URL's own, as in /wiki/Heap_(data_structure)."""
    if (last := text[-1]) in _CLOSERS:
        return text.count(last) > text.count(_CLOSERS[last])
    return last in _STOPS + _QUOTES + _INVISIBLE or last.isspace()


def _known_as(catalog: Catalog, text: str) -> Url | None:
    url = as_recorded(catalog, read_item_url(text))
    if not _HAS_SCHEME.match(text):
        return _known(catalog, _spellings(url, ("https", "http")))
    scheme = url.href.partition(":")[0]
    return _known(catalog, [url]) or _known(catalog, _spellings(url, (scheme,)))


def _spellings(url: Url, schemes: tuple[str, ...]) -> list[Url]:
    rest = url.href.partition("://")[2]
    other = rest.removeprefix("www.") if rest.startswith("www.") else f"www.{rest}"
    found = (parse(f"{scheme}://{one}") for one in (rest, other) for scheme in schemes)
    return [url, *filter(None, found)]


def _known(catalog: Catalog, urls: list[Url]) -> Url | None:
    """Returns the first that has an item, or else the first that a crawl has met."""
    for table in ("fileinfo", "visited"):
        sql = f"SELECT key FROM {table} WHERE key IN ({{each}})"
        keys = {key for (key,) in catalog.among(sql, [url.key for url in urls])}
        if found := next((url for url in urls if url.key in keys), None):
            return found
    return None
