"""Lends catalog connections to the dashboard's threads, each to one thread at a time."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from netres.catalog import Catalog, open_catalog
from netres.catalog.base import NoCollection
from netres.config import Config
from netres.errors import NetresError, Unavailable

_MOST_IDLE = 4


class Connections:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._idle: deque[Catalog] = deque()

    @contextmanager
    def lend(self) -> Iterator[Catalog]:
        """Blocks. Raises NoCollection or Unavailable, and never creates a collection."""
        catalog, keep = self._take(), False
        try:
            yield catalog
            # SQLite opens cheaply, and a kept connection would outlive a deleted collection.
            keep = catalog.dialect == "postgres" and len(self._idle) < _MOST_IDLE
        finally:
            if keep:
                self._idle.append(catalog)
            else:
                catalog.close()

    def _take(self) -> Catalog:
        while self._idle:
            try:
                catalog = self._idle.pop()
                catalog.now()  # the server may have restarted since
            except (IndexError, Unavailable):
                continue
            return catalog
        try:
            return open_catalog(self._config)
        except NoCollection:
            raise
        except NetresError as error:  # whatever it is, the request is not at fault
            raise Unavailable(str(error)) from None
