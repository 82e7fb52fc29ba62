"""Finds the links that only set an option of the whole site, such as ?per_page=60 or ?skin=dark.

One parameter looks like an item's id, but an option multiplies: a site carries it to all its pages,
and each of those offers its other values.
"""

from collections.abc import Callable, Collection, Container

from netres.model.tasks import PageResult
from netres.model.urls import parse
from netres.policies.content.calendars import is_dated
from netres.policies.content.templates import address_of

LEAST_CARRIED = 3


def option_links(
    result: PageResult, is_held: bool, known: Callable[[Collection[bytes]], Container[bytes]]
) -> set[bytes]:
    """Returns the keys of the links that carry the page's option on, or give it another value.

    Its one parameter is an option if it has brought nothing, and is on links to several URLs that
    also exist without it. `known` says which URLs the crawl has met.
    """
    page = result.url
    if not (page.query and (is_held or _repeats_its_referrer(result))):
        return set()
    if len(address_of(page).parameters) != 1 or is_dated(page):
        return set()
    name = page.query.partition("=")[0] + "="
    links = [one.url for one in result.links if one.url.query.startswith(name)]
    carried = [one for one in links if one.query == page.query and one.path != page.path]
    if len(carried) < LEAST_CARRIED:
        return set()
    bare = {one.key: url.key for one in carried if (url := parse(one.origin + one.path))}
    met = known(list(bare.values()))
    options = {key for key, without in bare.items() if without in met}
    if len(options) < LEAST_CARRIED:
        return set()
    others = (one for one in links if one.path == page.path)
    return options | {one.key for one in others if len(address_of(one).parameters) == 1}


def _repeats_its_referrer(result: PageResult) -> bool:
    checksum = result.last_fetch and result.last_fetch.checksum
    return bool(checksum) and checksum == result.task.referrer_fetch.checksum
