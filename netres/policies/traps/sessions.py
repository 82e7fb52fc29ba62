"""Session ids that the URL alone does not give away. model/url_secrets.py has the others."""

import re
import time
from collections.abc import Container, Sequence
from typing import NamedTuple

from netres.html.page import Page
from netres.model.urls import Url, parse
from netres.policies.traps.patterns import digest, text_shape

_PAIR = re.compile(r"(?<![^&])([^&=]+)=([\w%.:-]{6,})(?![^&])")
_SESSION_NAME = re.compile(r"s|\w?sid|\w*sess\w*", re.IGNORECASE)
_RANDOM = re.compile(r"(?=.*\d)(?=.*[a-z]).{12}", re.IGNORECASE)
_CACHE_BUSTER = re.compile(r"0\.\d{6,}|(\d{10})(?:\d{3}|\.\d+)?", re.ASCII)
_RANDOM_NAME = re.compile(r"_|r|rnd|rand(?:om)?|nocache", re.IGNORECASE)
_DAY_SECONDS, _JUST_NOW_SECONDS = 86_400, 300


class SessionMark(NamedTuple):
    digest: bytes
    is_sure: bool  # a page that repeats it is a copy


def session_mark(
    page: Page, likeness: str, is_seed: bool, via: Sequence[str], leads: dict[str, str]
) -> SessionMark | None:
    """Fingerprints a page without its session id. Returns None if there is no sign of one.

    The ids may be real, as in /get?file=<hex>, so all else must agree: text, links and images.
    `via` are the URLs that redirected here. `leads` remembers them, and the pages that have a
    single link with an id, with where each leads.
    """
    own = dict(_PAIR.findall(page.url.query))
    if not is_seed and not any(_may_be_minted(*pair) for pair in own.items()):
        return None
    pairs = [
        pair for url in page.links if url.host == page.url.host for pair in _PAIR.findall(url.query)
    ]
    # A seed has no id yet. Any other page hands out a new one in the place of its own.
    minted = {
        name
        for name, value in pairs
        if _may_be_minted(name, value) and (is_seed or own.get(name, value) != value)
    }
    minted.update(name for name, value in pairs if _defeats_caches(name, value))
    stamps = {name for name, value in pairs if _CACHE_BUSTER.fullmatch(value)}
    tokens = minted.intersection(own) - stamps
    is_sure = all(_is_handed_out(one, page, via, leads) for one in tokens)
    minted.update(filter(_SESSION_NAME.fullmatch, own))
    if not minted:
        return None
    if (names := minted.intersection(own)) and all(_is_renewed(name, pairs) for name in names):
        likeness = text_shape(page.text.encode(), page.url)  # a counter may differ too
    # A link that repeats the page's own id may need it: /file?sid=1 from /about?sid=1.
    repeated = set(page.url.query.split("&"))
    parts = [_without(minted, page.url), *(_without(minted, url, repeated) for url in page.links)]
    return SessionMark(
        digest(" ".join([likeness, *parts, *map(str, page.media())]).encode()), is_sure
    )


def _may_be_minted(name: str, value: str) -> bool:
    return bool(
        _SESSION_NAME.fullmatch(name) or _RANDOM.match(value) or _defeats_caches(name, value)
    )


def _is_handed_out(name: str, page: Page, via: Sequence[str], leads: dict[str, str]) -> bool:
    """A session stands in links to several places, or in single links that go round in a circle.

    Any other token in a single link names what it leads to, as on a download's page.
    """
    places = {_without({name}, url) for url in page.links if f"&{name}=" in f"&{url.query}"}
    if len(places) != 1 or _SESSION_NAME.fullmatch(name):
        return True
    here = place = _without({name}, page.url)
    leads.update((_without({name}, url), here) for url in map(parse, via) if url)
    leads[here] = places.pop()
    passed = set()
    while place in leads and place not in passed:
        passed.add(place)
        place = leads[place]
    return place == here


def _is_renewed(name: str, pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether the page's links have just been given this number against caching.

    A time that names a page, as in hourly readings, also stands in links to earlier ones.
    """
    values = [value for other, value in pairs if other == name]
    name = "" if name == "r" else name  # that may be a record, so its value must look the part
    return bool(values) and all(_defeats_caches(name, one, _JUST_NOW_SECONDS) for one in values)


def _defeats_caches(name: str, value: str, within: float = _DAY_SECONDS) -> bool:
    """It is a random number, or the time in seconds or milliseconds. An id may be as long."""
    if _RANDOM_NAME.fullmatch(name):
        return value.isdigit() or value.startswith("0.")
    if not (found := _CACHE_BUSTER.fullmatch(value)):
        return False
    return not found[1] or abs(int(found[1]) - time.time()) < within


def _without(names: set[str], url: Url, but: Container[str] = ()) -> str:
    pairs = filter(None, url.query.split("&"))
    kept = [pair for pair in pairs if pair in but or pair.partition("=")[0] not in names]
    return f"{url.origin}{url.path}?{'&'.join(kept)}"
