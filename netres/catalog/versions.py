"""The earlier files of items that have changed. Every change is made inside a transaction."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from netres.catalog.base import Catalog

# SQLite keeps `fetched_at` in whole seconds.
_NEWEST_FIRST = "fetched_at DESC, replaced_at DESC, path DESC"


class Version(NamedTuple):
    id: int  # of its item
    path: str
    size: int
    sha256: str
    fetched_at: datetime

    def to_json(self) -> dict[str, object]:
        return self._asdict() | {"fetched_at": self.fetched_at.isoformat()}


def add(catalog: Catalog, versions: Sequence[Version], now: float) -> None:
    catalog.batch(
        f"INSERT INTO earlier_files ({', '.join(Version._fields)}, replaced_at) VALUES {{each}}",
        [(*one, now) for one in versions],
    )
    _count(catalog, len(versions), sum(one.size for one in versions))


def remove(catalog: Catalog, paths: Sequence[str]) -> dict[str, int]:
    """Returns the size of each that was there. The caller deletes the files after its commit."""
    sql = "DELETE FROM earlier_files WHERE path IN ({each}) RETURNING path, size"
    sizes: dict[str, int] = dict(catalog.among(sql, paths))
    _count(catalog, -len(sizes), -sum(sizes.values()))
    return sizes


def of_item(catalog: Catalog, id_: int) -> list[Version]:
    """Returns an item's earlier files, the newest first."""
    columns = ", ".join(Version._fields)
    sql = f"SELECT {columns} FROM earlier_files WHERE id = ? ORDER BY {_NEWEST_FIRST}"
    return [Version(*row) for row in catalog.rows(sql, [id_])]


def prunable(catalog: Catalog, keep: int, replaced_before: float) -> list[str]:
    """Returns the paths of the versions that are old enough, less each item's `keep` newest."""
    rows = catalog.rows(
        "SELECT path FROM (SELECT path, replaced_at, row_number() OVER "
        f"(PARTITION BY id ORDER BY {_NEWEST_FIRST}) AS place FROM earlier_files) AS v "
        "WHERE place > ? AND replaced_at <= ?",
        [keep, replaced_before],
    )
    return [path for (path,) in rows]


def room_taken(catalog: Catalog) -> dict[str, int]:
    files, size = catalog.rows("SELECT versions, version_bytes FROM collection")[0]
    return {"files": files, "bytes": size}


def _count(catalog: Catalog, files: int, size: int) -> None:
    if files:
        sql = "UPDATE collection SET versions = versions + ?, version_bytes = version_bytes + ?"
        catalog.rows(sql, [files, size])
