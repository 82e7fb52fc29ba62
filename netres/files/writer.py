"""Writes files from the event loop, through threads."""

import asyncio
from pathlib import Path

from netres.files.base import FileStore
from netres.files.disk import DiskStore


class Writer:
    """Pages for a disk go in batches: a thread for each would cost more than writing it."""

    def __init__(self, store: FileStore) -> None:
        self._store = store
        self._waiting: dict[str, bytes] = {}
        self._next: asyncio.Task[None] | None = None  # the batch that `_waiting` will be
        self._disk = asyncio.Lock()

    async def put(self, path: str, source: bytes | Path) -> None:
        """As FileStore.put. A batch fails as a whole."""
        if isinstance(source, Path) or not isinstance(self._store, DiskStore):
            await asyncio.to_thread(self._store.put, path, source)
            return
        self._waiting[path] = source
        self._next = self._next or asyncio.create_task(self._write(self._store))
        await self._next

    async def _write(self, store: DiskStore) -> None:
        async with self._disk:
            batch, self._waiting, self._next = self._waiting, {}, None
            await asyncio.to_thread(store.put_many, batch)
