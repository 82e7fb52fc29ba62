"""Finds the WARC and ARC files in a download: the file itself, or the members of a zip."""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from netres.sources.warc.packing import CORRUPT, GZIP, ZSTD, ZSTD_STARTS, read_packing
from netres.sources.warc.records import ARC_HEAD, VERSION, Opener, WarcFile, first_bytes

ARCHIVE_ENDING = r"\.(?:w?arc(?:\.(?:gz|zstd?|xz|bz2))?|wacz)"
PLAIN_STARTS = (b"WARC/", ARC_HEAD)
ZIP_ERRORS = (zipfile.BadZipFile, NotImplementedError, RuntimeError, EOFError, zlib.error)

_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_STARTS = (*PLAIN_STARTS, GZIP.magic, *ZSTD_STARTS)
_PACKINGS = {"warc": None, "arc": None, "gz": GZIP, "zst": ZSTD, "zstd": ZSTD}  # by last suffix


def is_named_as_archive(path: str) -> bool:
    """Says whether a file calls itself a web archive. A hidden one, such as ._a.warc, does not."""
    return bool(re.fullmatch(f"[^.].*{ARCHIVE_ENDING}", path.rpartition("/")[2], re.IGNORECASE))


def warc_at(path: Path) -> WarcFile | None:
    return _as_warc(str(path), path.stat().st_size, partial(_open_file, path))


def warcs_in_zip(path: Path) -> list[WarcFile]:
    """Reads a WACZ, or a zip of several. Raises one of ZIP_ERRORS if it is damaged."""
    return list(_members(str(path), partial(_open_file, path), may_nest=True))


def salvaged(path: Path) -> list[WarcFile]:
    """A WACZ stores its WARC files as they are, so their records can be found in a cut one."""
    size, opener = path.stat().st_size, partial(_open_file, path)
    return [WarcFile(str(path), size, opener, one, salvaged=True) for one in (GZIP, None)]


def _as_warc(name: str, size: int, opener: Opener) -> WarcFile | None:
    try:
        with opener(0) as raw:
            file = WarcFile(name, size, opener, read_packing(raw))
    except (*CORRUPT, EOFError):  # the reading names the damage
        return WarcFile(name, size, opener, ZSTD)
    head = first_bytes(file)
    if head is None:  # the reading names the damage, and goes past it
        return file
    if head.startswith(ARC_HEAD):
        return file._replace(is_arc=True)
    if VERSION.match(head):
        return file._replace(is_export=b"\r\nsoftware: netres\r\n" in head)
    return None


def _members(name: str, opener: Opener, may_nest: bool) -> Iterator[WarcFile]:
    with opener(0) as raw, zipfile.ZipFile(raw) as archive:
        for info in archive.infolist():
            own_name, own_opener = f"{name}, {info.filename}", partial(_open_member, opener, info)
            named = is_named_as_archive(info.filename)
            suffix = info.filename.rpartition(".")[2].lower()
            if info.flag_bits & 1 or info.compress_type not in _METHODS:
                if named:
                    yield WarcFile(own_name, info.file_size, _refuse, None)
                continue
            is_deflated = info.compress_type != zipfile.ZIP_STORED
            if suffix == "wacz" and named and may_nest:
                for one in _members(own_name, own_opener, may_nest=False):
                    yield one._replace(is_deflated=one.is_deflated or is_deflated)
                continue
            with archive.open(info) as member:  # opening it afresh would list the zip again
                head = member.read(16)
            if head.lstrip(b"\r\n").startswith(_STARTS) and (
                file := _as_warc(own_name, info.file_size, own_opener)
            ):
                yield file._replace(is_deflated=is_deflated)
            elif named and suffix in _PACKINGS:  # the reading names the damage, and goes past it
                file = WarcFile(own_name, info.file_size, own_opener, _PACKINGS[suffix])
                yield file._replace(is_deflated=is_deflated)
            elif named:
                yield WarcFile(own_name, info.file_size, _refuse, None)


def _refuse(offset: int) -> NoReturn:
    raise OSError("it is locked, or packed in a way that netres cannot read: unpack the zip")


class _Part:
    """A run of a file's bytes, as a file of its own."""

    def __init__(self, file: BinaryIO, start: int, size: int) -> None:
        self._file, self._start, self._size = file, start, size

    def read(self, size: int = -1) -> bytes:
        left = max(self._size - self.tell(), 0)
        return self._file.read(left if size < 0 else min(size, left))

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = (0, self.tell(), self._size)[whence]
        return self._file.seek(self._start + max(origin + offset, 0)) - self._start

    def tell(self) -> int:
        return self._file.tell() - self._start

    def seekable(self) -> bool:
        return True


@contextmanager
def _open_file(path: Path, offset: int) -> Iterator[BinaryIO]:
    with path.open("rb") as file:
        file.seek(offset)
        yield file


@contextmanager
def _open_member(opener: Opener, info: zipfile.ZipInfo, offset: int) -> Iterator[Any]:
    with opener(0) as raw:
        if info.compress_type != zipfile.ZIP_STORED:
            with zipfile.ZipFile(raw) as archive, archive.open(info) as member:
                member.seek(offset)
                yield member
            return
        # zipfile would read all that comes before the offset. A member's header is 30 bytes, and
        # ends with the lengths of the two fields that follow it.
        raw.seek(info.header_offset + 26)
        start = info.header_offset + 30 + sum(struct.unpack("<HH", raw.read(4)))
        part = _Part(raw, start, info.file_size)
        part.seek(offset)
        yield part
