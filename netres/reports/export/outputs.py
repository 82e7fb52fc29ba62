"""Files that appear whole or not at all."""

import os
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from netres.errors import StoreError


@contextmanager
def output(target: Path | None) -> Iterator[BinaryIO]:
    """Leaving without an error means that all is written, and on the disk if it is a file."""
    try:
        if target is None:
            yield sys.stdout.buffer
            _sync(sys.stdout.buffer)
        elif target.exists() and not target.is_file():  # a pipe or a device is not ours to replace
            with target.open("wb") as file:
                yield file
        else:
            with _replacing(target.resolve()) as file:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise unwritable(target or "the output", error) from None


def unwritable(target: object, error: OSError) -> StoreError:
    return StoreError(
        f"cannot write {target} ({error.strerror or error}): "
        "name a file in a folder that exists, has room and may be written"
    )


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            _sync(file)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # some network disks cannot sync a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _sync(file: BinaryIO) -> None:
    file.flush()
    if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        os.fsync(file.fileno())
