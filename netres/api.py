"""A collection as Python objects, for the programs that read it."""

import os
from collections.abc import Iterator
from datetime import datetime
from typing import BinaryIO, Self

from netres.catalog import open_catalog
from netres.config import Config
from netres.crawl.stores import store_for_reading
from netres.reports.items import Item, Selection, get_item, select_items, walk_items
from netres.reports.main_text import main_text
from netres.web.urls import parse


def open_collection(
    home: str | os.PathLike[str] | None = None,
    database_url: str | None = None,
    files_store: str | os.PathLike[str] | None = None,
) -> "Collection":
    """What is not given is read from NETRES_HOME, NETRES_DATABASE_URL and FILES_STORE.

    Raises NetresError if there is no collection there.
    """
    settings = {
        "NETRES_HOME": home and os.fspath(home),
        "NETRES_DATABASE_URL": database_url,
        "FILES_STORE": files_store and os.fspath(files_store),
        "REDIS_URL": "",  # a reader needs none
    }
    return Collection(Config.read(settings))


class Collection:
    """Safe to read while a crawl runs. For one thread at a time."""

    def __init__(self, config: Config) -> None:
        self._catalog = open_catalog(config)
        try:
            self._store = store_for_reading(config, self._catalog)
        except BaseException:
            self.close()
            raise

    def items(
        self,
        type: str | None = None,
        host: str | None = None,
        *,
        since: datetime | None = None,
        until: datetime | None = None,
        duplicates: bool = True,
        gone: bool = True,
    ) -> Iterator[Item]:
        """In the order of id. `since` <= fetched_at < `until`; a time with no zone is in UTC."""
        return walk_items(
            self._catalog, Selection(type, host, since, until, duplicates, gone), "id"
        )

    def get(self, url_or_id: str | int) -> Item | None:
        """The item with that id, or under any spelling of that URL."""
        if not isinstance(url_or_id, str):
            return get_item(self._catalog, int(url_or_id))  # numpy's, from a data frame, too
        url = parse(url_or_id)
        return next(iter(select_items(self._catalog, "key = ?", [url.key])), None) if url else None

    def open(self, item: Item) -> BinaryIO:
        """Its file. Raises FileNotFoundError if a crawl has replaced it since: `get` it again."""
        return self._store.open(item.path)

    def text(self, item: Item) -> str:
        """Its text without menus, as an export has it. For a page it can raise as `open` does."""
        return main_text(self._catalog, self._store, item)

    def close(self) -> None:
        self._catalog.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
