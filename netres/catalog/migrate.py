"""Brings a catalog to this version's format.

`migrations/NNNN_name.sql` runs on both databases, and `NNNN_name.sqlite.sql` or
`NNNN_name.postgres.sql` on one. A released migration is never edited.
"""

import uuid
from functools import cache
from importlib.resources import files
from string import Template

from netres.catalog.base import Catalog, NoCollection
from netres.errors import NetresError

_TYPES = {
    "sqlite": {"id": "INTEGER PRIMARY KEY AUTOINCREMENT", "blob": "BLOB", "json": "TEXT"},
    "postgres": {"id": "BIGSERIAL PRIMARY KEY", "blob": "BYTEA", "json": "JSONB"},
}


def migrate(catalog: Catalog, create: bool) -> None:
    steps = _migrations(catalog.dialect)
    version = _version(catalog)
    if version == max(steps):
        return
    if version == 0 and not create:
        raise NoCollection(catalog.location)
    with catalog.transaction():
        version = _version(catalog)  # another worker may have been first
        if version > max(steps):
            raise NetresError(
                f"{catalog.location} has format {version} and this netres knows {max(steps)}: "
                "upgrade netres"
            )
        if version == 0 and catalog.has_table("fileinfo"):
            raise NetresError(
                f"{catalog.location} has a fileinfo table that netres did not make: "
                "rename it, or use an empty database"
            )
        for number in sorted(steps):
            if number > version:
                catalog.script(steps[number])
        if version == 0:
            catalog.rows("INSERT INTO collection (id, format) VALUES (?, 0)", [uuid.uuid4().hex])
        catalog.rows("UPDATE collection SET format = ?", [max(steps)])


def _version(catalog: Catalog) -> int:
    if not catalog.has_table("collection"):
        return 0
    return int(catalog.value("SELECT format FROM collection"))


@cache
def _migrations(dialect: str) -> dict[int, str]:
    steps = {}
    for file in (files("netres.catalog") / "migrations").iterdir():
        name, *kind = file.name.split(".")
        if kind == ["sql"]:
            steps[int(name[:4])] = Template(file.read_text("utf-8")).substitute(_TYPES[dialect])
        elif kind == [dialect, "sql"]:
            steps[int(name[:4])] = file.read_text("utf-8")
    return steps
