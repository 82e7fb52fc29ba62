"""The collection's own row."""

from typing import NamedTuple

from netres.catalog.base import Catalog


class Collection(NamedTuple):
    id: str  # also written in the file store, to pair the two
    store: str | None  # where the first worker put the files
    moved_to: str | None  # the catalog that `netres move` copied it to


def read_collection(catalog: Catalog) -> Collection:
    return Collection(*catalog.rows("SELECT id, store, moved_to FROM collection")[0])


def set_store(catalog: Catalog, location: str) -> None:
    catalog.rows("UPDATE collection SET store = ?", [location])
