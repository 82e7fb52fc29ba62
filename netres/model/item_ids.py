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

_LEAST_ON_AN_ITEM = 3  # values for one URL, on a page that is itself such an item


def as_item(url: Url) -> Url:
    """Returns the URL with a digest in the place of its id, so that it has a key of its own.

    The id itself stays a secret, in case that it is a session's after all.
    """
    named = parse(with_minted_ids_hidden(url.secret)) if url.secret else None
    return named._replace(secret=url.secret) if named else url


def told_apart(urls: Sequence[MaybeUrl], on: Url | None = None) -> Sequence[MaybeUrl]:
    """Takes the links of one page or list, and makes an item of each whose id shows itself one.

    If the page `on` is such an item, so are the links with its id.
    """
    items: set[Url] = _items_in(urls, on)
    return [as_item(url) if url and url in items else url for url in urls] if items else urls


def _items_in(urls: Sequence[Url | None], on: Url | None) -> set[Url]:
    ids = {url: one for url in urls if url and url.secret and (one := minted_ids(url.secret))}
    if not ids:
        return set()
    own = minted_ids(on.secret) if on else ()
    if on and own and on != as_item(on):  # it came with a session, so that is what its site means
        return set()
    others = {url: one for url, one in ids.items() if one != own}
    # A forum puts its session on most links, and a post may quote links with other people's.
    if not others or 2 * max(Counter(others.values()).values()) > len(others):
        return ids.keys() - others.keys()
    # If a site gave each link a new session, two links to its front page would lead on for ever.
    least = _LEAST_ON_AN_ITEM if own else 2
    values = Counter(key for key, _ in {(url.key, one) for url, one in others.items()})
    return {url for url, one in ids.items() if one == own or values[url.key] >= least}
