"""Finds the kept pages that may hold a text.

`read_pages` has a row for each page that was read and not left out, and `marks` leads from a
sentence to the first pages that had it. Both only name candidates: whether a page is kept, and
what it says, comes from `fileinfo` and its file.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from xxhash import xxh32_intdigest

from netres.catalog.base import Catalog, Row
from netres.catalog.crawls import stored_url
from netres.model.urls import Url

_MOST_LATEST = 12
_MOST_ALIKE = 2  # on either side of a URL's length, and as many of the shortest and the latest

_COLUMNS = "f.id, f.content_key, f.url, f.path, f.encoding, f.anchor"
_IS_KEPT = (
    "f.duplicate_of IS NULL AND f.gone_at IS NULL AND f.damaged = 0 "
    "AND f.pagetype IN ('webpage', 'quiz')"
)


class PageFile(NamedTuple):
    url: Url
    path: str
    encoding: str | None
    anchor: str | None


class Item(NamedTuple):
    """A `fileinfo` row, as it was when a page was compared with it."""

    id: int
    content_key: bytes


class Kept(NamedTuple):
    item: Item
    file: PageFile


class Entry(NamedTuple):
    url: Url
    template: str
    has_prose: bool  # of its own
    content_key: bytes | None  # None: the page gave no item
    review_at: float | None
    marks: Sequence[int]  # by which later pages find it, as `of_host` gives them


def of_host(host: str, marks: Iterable[int]) -> list[int]:
    """Returns the marks as the table has them. Those of one host lie together there."""
    salt = xxh32_intdigest(host.encode()) >> 1 << 32
    return [salt | mark for mark in marks]


def owners(catalog: Catalog, marks: Collection[int]) -> defaultdict[int, list[bytes]]:
    """Returns the keys of the pages that each mark leads to."""
    found = defaultdict(list)
    for mark, key in catalog.among(
        "SELECT s.mark, m.key FROM marks s JOIN read_pages m ON m.id = s.page "
        "WHERE s.mark IN ({each})",
        list(marks),
    ):
        found[mark].append(key)
    return found


def last_page(catalog: Catalog) -> int:
    return int(catalog.value("SELECT coalesce(max(id), 0) FROM read_pages"))


def kept_pages(catalog: Catalog, keys: Collection[bytes]) -> dict[bytes, Kept]:
    """A duplicate's key gives its original. An item that is about to be replaced is not kept."""
    rows = catalog.among(
        f"SELECT d.key, {_COLUMNS} FROM fileinfo d "
        "JOIN fileinfo f ON f.id = coalesce(d.duplicate_of, d.id) AND f.host = d.host "
        f"LEFT JOIN read_pages m ON m.key = f.key WHERE d.key IN ({{each}}) AND {_IS_KEPT} "
        "AND (m.id IS NULL OR m.content_key = f.content_key)",
        list(keys),
    )
    return {row[0]: _kept(row[1:]) for row in rows}


def holders(catalog: Catalog, keys: Collection[bytes]) -> list[bytes]:
    """Returns the keys of the items that hold the text of those pages that were left out."""
    sql = "SELECT f.key FROM holdings h JOIN fileinfo f ON f.id = h.holder WHERE h.key IN ({each})"
    return [key for (key,) in catalog.among(sql, list(keys))]


def originals(catalog: Catalog, keys: Collection[bytes]) -> dict[bytes, PageFile]:
    """Returns the original of each page that has exactly its text, but other bytes."""
    rows = catalog.among(
        f"SELECT d.key, {_COLUMNS} FROM fileinfo d JOIN fileinfo f ON f.id = d.duplicate_of "
        "WHERE d.key IN ({each}) AND d.pagetype = 'webpage' AND f.pagetype = d.pagetype "
        "AND f.content_key = d.content_key AND f.sha256 <> d.sha256 AND f.host = d.host",
        list(keys),
    )
    return {row[0]: _kept(row[1:]).file for row in rows}


def alike(catalog: Catalog, template: str, url: Url) -> list[Kept]:
    """Returns some kept pages of a template. URLs of one length are often of one kind, too.

    So are those that were read in a row, such as a calendar's days that have entries.
    """
    longer, shorter = _of_template(">= ?", "ASC"), _of_template("< ?", "DESC")
    own_id = f"coalesce((SELECT id FROM read_pages WHERE key = ?), {2**62})"
    earlier = _of_template(f"= ? AND m.id < {own_id}", "DESC")
    sql = " UNION ALL ".join([longer, longer, shorter, earlier])
    number, length = _number(template), len(url.href)
    return [_kept(row) for row in catalog.rows(sql, [number, 0, *[number, length] * 3, url.key])]


def latest(catalog: Catalog, template: str) -> list[Kept]:
    """Returns more kept pages of a template: of those with the longest URLs, the newest."""
    sql = _of_template(">= 0", "DESC", _MOST_LATEST)
    return [_kept(row) for row in catalog.rows(sql, [_number(template)])]


def _of_template(length: str, order: str, most: int = _MOST_ALIKE) -> str:
    return (
        f"SELECT * FROM (SELECT {_COLUMNS} FROM read_pages m JOIN fileinfo f ON f.key = m.key "
        f"AND f.content_key = m.content_key WHERE {_IS_KEPT} AND m.template = ? "
        f"AND m.content_key IS NOT NULL AND m.length {length} "
        f"ORDER BY m.length {order}, m.id {order} LIMIT {most}) AS one"
    )


def kept_items(catalog: Catalog, keys: Iterable[bytes]) -> dict[bytes, Item]:
    """An exact copy of another item counts, but not a page whose text others have taken."""
    rows = catalog.among(
        "SELECT key, id, content_key FROM fileinfo f WHERE key IN ({each}) AND gone_at IS NULL "
        "AND (duplicate_of IS NULL OR NOT EXISTS (SELECT 1 FROM holdings h WHERE h.key = f.key))",
        list(keys),
    )
    return {key: Item(*item) for key, *item in rows}


def save(catalog: Catalog, crawl_id: int, entries: Sequence[Entry]) -> None:
    by_key = {one.url.key: one for one in entries}
    ids = catalog.insert(
        "read_pages",
        "key, host, template, length, has_prose, content_key, crawl_id, review_at",
        [
            (
                *(key, one.url.host, _number(one.template), len(one.url.href)),
                *(int(one.has_prose), one.content_key, crawl_id, one.review_at),
            )
            for key, one in by_key.items()
        ],
        "ON CONFLICT (key) DO UPDATE SET crawl_id = excluded.crawl_id, "
        "has_prose = excluded.has_prose, content_key = excluded.content_key, "
        "review_at = excluded.review_at RETURNING id, key",
    )
    marks = sorted((mark, id_) for id_, key in ids for mark in by_key[key].marks)
    catalog.insert("marks", "mark, page", marks, "ON CONFLICT DO NOTHING")


def changed(catalog: Catalog, entries: Sequence[Entry]) -> list[bytes]:
    """Returns the keys of the items whose text is not what it was. Call it before `save`."""
    now = {one.url.key: one.content_key for one in entries if one.content_key}
    rows = catalog.among("SELECT key, content_key FROM read_pages WHERE key IN ({each})", list(now))
    return [key for key, before in rows if before != now[key]]


def doubt(catalog: Catalog, keys: Collection[bytes], review_at: float) -> None:
    catalog.among(
        "UPDATE read_pages SET review_at = ? WHERE key IN ({each}) AND review_at IS NULL",
        list(keys),
        [review_at],
    )


def retire(catalog: Catalog, keys: Sequence[bytes]) -> None:
    """These items are on their way out, so no page may be left out on their word."""
    catalog.among("UPDATE read_pages SET content_key = NULL WHERE key IN ({each})", keys)


def forget(catalog: Catalog, key: bytes) -> None:
    catalog.rows("DELETE FROM read_pages WHERE key = ?", [key])


def forget_marks(catalog: Catalog, crawl_id: int) -> None:
    sql = "DELETE FROM marks WHERE page IN (SELECT id FROM read_pages WHERE crawl_id = ?)"
    catalog.rows(sql, [crawl_id])


def _number(template: str) -> int:
    return xxh32_intdigest(template.encode(errors="ignore"))


def _kept(row: Row) -> Kept:
    id_, content_key, href, *file = row
    return Kept(Item(id_, content_key), PageFile(stored_url(href), *file))
