"""Queues stored pages before they are due, when another reply suggests that they have changed."""

from collections.abc import Collection, Sequence

from netres.catalog.base import Catalog
from netres.catalog.crawls import REOPEN, Crawl
from netres.frontier.base import Entry
from netres.policies.updates import pending
from netres.policies.updates.likeness import MANY

_ORIGINALS = (
    "key IN (SELECT o.key FROM fileinfo n JOIN fileinfo o ON o.id = n.duplicate_of "
    "WHERE n.id IN ({each}))"
)


def ask_witnesses(
    catalog: Catalog, crawl: Crawl, host: str, linked: Sequence[bytes]
) -> list[Entry]:
    """If little else is due, a few pages that the old copy led to are asked as well."""
    if crawl.rules.archive or pending.has_doubts(catalog, crawl.id, host, least=MANY):
        return []
    return _ask_now(catalog, crawl, "key IN ({each})", linked, most=MANY)


def ask_what_may_have_moved(
    catalog: Catalog, crawl: Crawl, new_ids: Sequence[int], moved_hosts: Collection[str]
) -> list[Entry]:
    """Queues the pages that new items are copies of, and all pages of a host whose seed has moved.

    A page that has moved is met at its new URL long before its old one is due.
    """
    originals = _ask_now(catalog, crawl, _ORIGINALS, new_ids)
    return originals + _ask_now(catalog, crawl, "host IN ({each})", list(moved_hosts))


def _ask_now(
    catalog: Catalog, crawl: Crawl, which: str, values: Sequence[object], most: int = 2**62
) -> list[Entry]:
    """Queues stored pages that this pass has not asked for."""
    rows = catalog.among(
        f"UPDATE visited SET {REOPEN} WHERE id IN (SELECT id FROM visited WHERE {which} "
        "AND crawl_id + 0 = ? AND outcome = 'stored' AND role <> 'derived' "
        "AND checked_at < ? ORDER BY id LIMIT ?) RETURNING id, host, priority",
        values,
        [crawl.id, crawl.opened_at, most],
    )
    return [Entry(*row) for row in rows]
