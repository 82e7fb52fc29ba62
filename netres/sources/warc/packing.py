"""The two ways in which a web archive is compressed: as gzip members, or as zstd frames."""

import io
from functools import lru_cache
from typing import Any, BinaryIO, NamedTuple, cast

from backports import zstd
from zlib_ng import zlib_ng  # twice as fast as zlib

CORRUPT = (cast(type[Exception], zlib_ng.error), zstd.ZstdError)  # its stubs call it an instance

# A .warc.zst may begin with a skippable frame that holds the dictionary of all its other frames.
_DICTIONARY_FRAME = b"\x5d\x2a\x4d\x18"
_MOST_DICTIONARY_BYTES = 32 << 20


class Packing(NamedTuple):
    name: str
    magic: bytes  # how each member or frame begins
    dictionary: bytes = b""

    def cause_of(self, error: Exception) -> str:
        """Says why one of CORRUPT was raised."""
        if "too much memory" in str(error):
            return "its zstd window is over 128 MB, so unpack it with `zstd -d --long=31`"
        return f"its {self.name} data is corrupt"

    def decompressor(self) -> Any:
        """Returns one for a single member or frame, with zlib's interface."""
        return zlib_ng.decompressobj(31) if self == GZIP else _Zstd(self.dictionary)


GZIP, ZSTD = Packing("gzip", b"\x1f\x8b\x08"), Packing("zstd", b"\x28\xb5\x2f\xfd")
# There are 16 kinds of skippable frame, and pzstd writes one before each of the others.
ZSTD_STARTS = (ZSTD.magic, *(bytes([kind]) + _DICTIONARY_FRAME[1:] for kind in range(0x50, 0x60)))


def read_packing(file: BinaryIO) -> Packing | None:
    """Tells from its start how a file is compressed. Raises one of CORRUPT, or EOFError."""
    head = file.read(8)
    if head.startswith(GZIP.magic):
        return GZIP
    if not head.startswith(_DICTIONARY_FRAME):
        return ZSTD if head.startswith(ZSTD_STARTS) else None
    dictionary = file.read(min(int.from_bytes(head[4:], "little"), _MOST_DICTIONARY_BYTES))
    if dictionary.startswith(ZSTD.magic):
        dictionary = zstd.ZstdFile(io.BytesIO(dictionary)).read(_MOST_DICTIONARY_BYTES)
    packing = ZSTD._replace(dictionary=dictionary)
    packing.decompressor()  # it fails on a corrupt dictionary
    return packing


class _Zstd:
    """zstd keeps the input that it has not used yet, where zlib hands it back."""

    def __init__(self, dictionary: bytes) -> None:
        self._frame = zstd.ZstdDecompressor(_loaded(dictionary) if dictionary else None)
        self.unused_data = self.unconsumed_tail = b""
        self.eof = False

    def decompress(self, data: bytes, max_length: int) -> bytes:
        taken, self.unconsumed_tail = (data, b"") if self._frame.needs_input else (b"", data)
        piece = self._frame.decompress(taken, max_length)
        if self._frame.eof:
            self.eof, self.unused_data = True, self._frame.unused_data + self.unconsumed_tail
        return piece


@lru_cache(maxsize=4)
def _loaded(dictionary: bytes) -> zstd.ZstdDict:
    try:
        return zstd.ZstdDict(dictionary)
    except ValueError as error:
        raise zstd.ZstdError(str(error)) from None
