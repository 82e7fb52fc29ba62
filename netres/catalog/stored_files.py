"""What `fileinfo` says of the files, for checking them."""

from collections.abc import Iterator
from typing import NamedTuple

from netres.catalog.base import Catalog

_BATCH = 2000


class StoredFile(NamedTuple):
    id: int
    url: str
    path: str
    size: int
    sha256: str


def in_batches(catalog: Catalog) -> Iterator[list[StoredFile]]:
    sql = "SELECT id, url, path, size, sha256 FROM fileinfo WHERE id > ? ORDER BY id LIMIT ?"
    last = 0
    while rows := catalog.rows(sql, [last, _BATCH]):
        yield [StoredFile(*row) for row in rows]
        last = rows[-1][0]


def is_current(catalog: Catalog, id_: int, path: str) -> bool:
    return bool(catalog.rows("SELECT 1 FROM fileinfo WHERE id = ? AND path = ?", [id_, path]))


def mark_damaged(catalog: Catalog, id_: int, path: str) -> bytes | None:
    """Returns the row's key, or None if it has another file by now."""
    sql = "UPDATE fileinfo SET damaged = 1 WHERE id = ? AND path = ? RETURNING key"
    key: bytes | None = catalog.value(sql, [id_, path])
    return key
