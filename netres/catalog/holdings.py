"""Which kept items hold the text of a page that was left out, or that became a duplicate.

No page stays out on the word of an item that has changed or gone: `FileInfoWriter` sees to that.
"""

from collections.abc import Sequence

from netres.catalog.base import Catalog
from netres.catalog.crawls import REOPEN
from netres.frontier.base import Entry

_DUPLICATES = "holdings h JOIN fileinfo f ON f.key = h.key AND f.duplicate_of IS NOT NULL"


def add(catalog: Catalog, crawl_id: int, pairs: Sequence[tuple[bytes, int]]) -> None:
    """Each pair is a page's key and the id of an item that holds some of its text."""
    catalog.batch(
        "INSERT INTO holdings VALUES {each} ON CONFLICT DO NOTHING",
        [(holder, key, crawl_id) for key, holder in pairs],
    )


def add_duplicate(catalog: Catalog, crawl_id: int, item_id: int, holders: Sequence[int]) -> None:
    """The item's own duplicates, and all that it held, now rest on its holders."""
    sql = "SELECT key FROM fileinfo WHERE id = ? OR duplicate_of = ?"
    keys = [key for (key,) in catalog.rows(sql, [item_id, item_id])]
    add(catalog, crawl_id, [(key, holder) for key in keys for holder in holders])
    pass_on(catalog, item_id, holders)


def pass_on(catalog: Catalog, item_id: int, holders: Sequence[int]) -> None:
    catalog.among(
        "INSERT INTO holdings SELECT f.id, h.key, h.crawl_id FROM holdings h, fileinfo f "
        "WHERE h.holder = ? AND f.id IN ({each}) ON CONFLICT DO NOTHING",
        holders,
        [item_id],
    )


def drop(catalog: Catalog, crawl_id: int, keys: Sequence[bytes]) -> None:
    """These pages were left out, and have been read again."""
    catalog.among("DELETE FROM holdings WHERE key IN ({each}) AND crawl_id = ?", keys, [crawl_id])


def reopen(catalog: Catalog, crawl_id: int, holders: Sequence[int]) -> list[Entry]:
    """Queues the crawl's pages that were left out on the word of these items."""
    rows = catalog.among(
        f"UPDATE visited SET {REOPEN}, memory = NULL WHERE key IN "
        "(SELECT key FROM holdings WHERE holder IN ({each})) AND crawl_id + 0 = ? "
        "AND outcome = 'redundant' AND role <> 'rejected' RETURNING id, host, priority",
        holders,
        [crawl_id],
    )
    return [Entry(*row) for row in rows]


def release(catalog: Catalog, item_id: int, key: bytes) -> list[bytes]:
    """An item no longer has its text. Returns the keys of the duplicates that rested on it.

    The pages that were left out are due in the next pass of their crawls.
    """
    catalog.rows("DELETE FROM holdings WHERE key = ?", [key])
    held = "SELECT key FROM holdings WHERE holder = ?"
    if not catalog.rows(f"{held} LIMIT 1", [item_id]):
        return []
    catalog.rows(
        f"UPDATE visited SET due_at = 0, memory = NULL WHERE key IN ({held}) "
        "AND outcome = 'redundant' AND role <> 'rejected'",
        [item_id],
    )
    return _free(catalog, "h.holder = ?", item_id)


def release_crawl(catalog: Catalog, crawl_id: int) -> list[bytes]:
    """Returns the keys of the duplicates that this crawl made, which are so no longer."""
    return _free(catalog, "h.crawl_id = ?", crawl_id)


def outdone(catalog: Catalog, key: bytes) -> list[tuple[str, str]]:
    """Returns the URL of each of a page's holders that is now a duplicate, and its original's."""
    rows = catalog.rows(
        "SELECT DISTINCT f.url, o.url FROM holdings h JOIN fileinfo f ON f.id = h.holder "
        "JOIN fileinfo o ON o.id = f.duplicate_of WHERE h.key = ?",
        [key],
    )
    return [(holder, original) for holder, original in rows]


def count_duplicates(catalog: Catalog, crawl_id: int) -> int:
    sql = f"SELECT count(DISTINCT h.key) FROM {_DUPLICATES} WHERE h.crawl_id = ?"
    return int(catalog.value(sql, [crawl_id]))


def _free(catalog: Catalog, which: str, value: int) -> list[bytes]:
    sql = f"SELECT DISTINCT f.id, f.key FROM {_DUPLICATES} WHERE {which} ORDER BY f.id"
    keys = [key for _, key in catalog.rows(sql, [value])]
    catalog.among("DELETE FROM holdings WHERE key IN ({each})", keys)
    catalog.among("UPDATE read_pages SET review_at = 0 WHERE key IN ({each})", keys)
    catalog.among(
        "UPDATE visited SET detail = NULL WHERE key IN ({each}) AND outcome = 'stored' "
        "AND detail LIKE '%all its text is held by%'",
        keys,
    )
    return keys
