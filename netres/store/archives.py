"""Streams the members of a 7z, a rar, a tar or a zip, through libarchive."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from netres.errors import NetresError
from netres.messages import say


class Member:
    """A file in an archive, which is readable until the next member is taken.

    Damage raises an OSError.
    """

    def __init__(self, entry: Any, is_locked: bool) -> None:
        self.name = os.fsdecode(entry.pathname or "")
        self.size: int = entry.size or 0
        self.is_locked = is_locked
        self._entry, self._left = entry, self.size
        self._blocks: Iterator[bytes] | None = None

    def read(self, size: int) -> bytes:
        """Every call must ask for the same size."""
        with _library():
            self._blocks = self._blocks or self._entry.get_blocks(size)
            block = next(self._blocks, b"")
        # libarchive-c takes a failed checksum for a warning, and gives a block of another size.
        if len(block) != min(size, self._left):
            raise OSError("it does not match its checksum")
        self._left -= len(block)
        return block

    def expect(self, size: int) -> None:
        """A zip may state a member's size only in its directory."""
        self.size = self._left = size


class _Unseekable(io.BufferedReader):
    def seekable(self) -> bool:
        return False


def members(path: Path, start: int | None = None) -> Iterator[Member]:
    """A member that is not read costs nothing, unless a later one shares its solid block.

    With `start`, a zip is read on from the member at that offset, without its directory.
    """
    with _library() as lib, _Unseekable(io.FileIO(path)) as file:
        os.lseek(file.fileno(), start or 0, os.SEEK_SET)
        is_locked = lib.ffi.libarchive.archive_entry_is_encrypted
        is_locked.argtypes = [lib.ffi.c_archive_entry_p]
        reader = lib.fd_reader(file.fileno()) if start is None else lib.stream_reader(file, "zip")
        with reader as archive:
            for entry in archive:
                if entry.isfile:
                    yield Member(entry, bool(is_locked(entry._entry_p)))


@contextmanager
def _library() -> Iterator[Any]:
    try:
        import libarchive
    except (ImportError, OSError, AttributeError, TypeError):  # ctypes fails in all these ways
        raise NetresError(
            say(
                "no_libarchive",
                "reading a 7z or a rar needs libarchive: install it (Debian: "
                "libarchive13), or unpack the file yourself",
            )
        ) from None
    try:
        yield libarchive
    except libarchive.ArchiveError as error:
        raise OSError(str(error.msg or "its packed data is corrupt")) from None
