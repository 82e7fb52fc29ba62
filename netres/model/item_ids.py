"""Tells a `sid` that names an item from one that names a session.

By itself, ?sid=<32 hex digits> is taken for a session and left out of the URL. But a page hands out
one session id. If it links to one URL with several values, each value is an item's id.
"""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from netres.model.url_secrets import minted_ids, with_minted_ids_hidden
from netres.model.urls import Url, parse

MaybeUrl = TypeVar("MaybeUrl", Url, Url | None)
Ids = dict[Url, tuple[str, ...]]

_LEAST_IN_DOUBT = 3  # values for one URL, on a page that may have a session


def as_item(url: Url) -> Url:
    """Returns the URL with a digest in the place of its id, so that it has a key of its own.

    The id itself stays a secret, in case that it is a session's after all.
    """
    named = parse(with_minted_ids_hidden(url.secret)) if url.secret else None
    return named._replace(secret=url.secret) if named else url


def told_apart(urls: Sequence[MaybeUrl], on: Url | None = None) -> Sequence[MaybeUrl]:
    """Takes the links of one page or list, and makes an item of each whose id shows itself one.

    If the page `on` is such an item, so are its links with an id, as a rule.
    """
    items: set[Url] = _items_in(urls, on)
    return [as_item(url) if url and url in items else url for url in urls] if items else urls


class FirstIds:
    """Tells items apart among URLs that come one at a time, as the captures in a file do."""

    def __init__(self) -> None:
        self._by_key: dict[bytes, tuple[str, ...]] = {}
        self._places = Counter[tuple[str, ...]]()  # how many URLs had each as their first

    def told_apart(self, url: Url) -> Url:
        """A URL's first id is left out, and any other names an item. Copies show by content.

        But if several URLs had that first id, it was a session, and so are the later ones.
        """
        if not (ids := minted_ids(url.secret) if url.secret else ()):
            return url
        self._places[ids] += url.key not in self._by_key
        first = self._by_key.setdefault(url.key, ids)
        return url if first == ids or self._places[first] >= _LEAST_IN_DOUBT else as_item(url)


def _items_in(urls: Sequence[Url | None], on: Url | None) -> set[Url]:
    ids = {url: one for url in urls if url and url.secret and (one := minted_ids(url.secret))}
    if not ids:
        return set()
    own = minted_ids(on.secret) if on else ()
    others = {url: one for url, one in ids.items() if one != own}
    # A forum puts its session on most links, and a post may quote links with other people's.
    uses = Counter(others.values())
    session = next((one for one, n in uses.items() if n > 1 and 2 * n > len(others)), None)
    others = {url: one for url, one in others.items() if one != session}
    if not (on and own and on == as_item(on)):
        return _with_values(others, _LEAST_IN_DOUBT if own or session else 2)
    handed_on = {url for url, one in ids.items() if one == own}
    if not _is_minted_for_each(others, sum(url.host == on.host for url in urls if url)):
        return handed_on | others.keys()  # this site names its items so
    # Such a site's links to the page itself would lead on for ever.
    elsewhere = {url: one for url, one in others.items() if url.path != on.path}
    return handed_on | _with_values(elsewhere, _LEAST_IN_DOUBT)


def _with_values(ids: Ids, least: int) -> set[Url]:
    """Returns the links whose URL has at least so many values."""
    values = Counter(key for key, _ in {(url.key, one) for url, one in ids.items()})
    return {url for url in ids if values[url.key] >= least}


def _is_minted_for_each(ids: Ids, links: int) -> bool:
    """A few sites give every link a new session, whatever it leads to."""
    places = {url.key for url in ids}
    return len(places) >= _LEAST_IN_DOUBT and len(set(ids.values())) > links / 2
