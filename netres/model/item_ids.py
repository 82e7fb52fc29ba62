"""Tells a `sid` that names an item from one that names a session.

By itself, ?sid=<32 hex digits> is taken for a session and left out of the URL. But a page hands out
one session id. If it links to one URL with several values, each value is an item's id.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

from netres.model.url_secrets import minted_ids, with_minted_ids_hidden
from netres.model.urls import Url, parse

MaybeUrl = TypeVar("MaybeUrl", Url, Url | None)


def as_item(url: Url) -> Url:
    """Returns the URL with a digest in the place of its id, so that it has a key of its own.

    The id itself stays a secret, in case that it is a session's after all.
    """
    named = parse(with_minted_ids_hidden(url.secret)) if url.secret else None
    return named._replace(secret=url.secret) if named else url


def told_apart(urls: Sequence[MaybeUrl], on: Url | None = None) -> Sequence[MaybeUrl]:
    """Takes the links of one page or list, and makes an item of each whose id shows itself one.

    If the page `on` is such an item, so are the links with its id, and those to its siblings.
    """
    items: set[Url] = _items_in(urls, on)
    return [as_item(url) if url and url in items else url for url in urls] if items else urls


def _items_in(urls: Sequence[Url | None], on: Url | None) -> set[Url]:
    ids = {url: one for url in urls if url and url.secret and (one := minted_ids(url.secret))}
    return {*_among_others(ids), *(_like(on, ids) if on else ())} if ids else set()


def _among_others(ids: Mapping[Url, tuple[str, ...]]) -> list[Url]:
    # A forum puts its session on most links, and a post may quote a link with someone else's.
    commonest, count = Counter(ids.values()).most_common(1)[0]
    ids = {url: one for url, one in ids.items() if one != commonest or 2 * count <= len(ids)}
    values = Counter(key for key, _ in {(url.key, one) for url, one in ids.items()})
    return [url for url in ids if values[url.key] > 1]


def _like(page: Url, ids: Mapping[Url, tuple[str, ...]]) -> list[Url]:
    bare = parse(page.secret)
    if bare is None or bare.key == page.key:  # it is no item
        return []
    own = minted_ids(page.secret)
    return [url for url, one in ids.items() if one == own or url.key == bare.key]
