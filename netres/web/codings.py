"""Undoes Content-Encoding as a body streams in, a bounded piece at a time."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import brotli
from backports import zstd

ACCEPT_ENCODING = "gzip, deflate, br, zstd"

_PIECE = 1 << 16
_MOST_CODINGS = 4
_MOST_WASTE = 4 << 20
_GZIP = b"\x1f\x8b\x08"
_ZSTD = b"\x28\xb5\x2f\xfd"
_ZSTD_SKIPPABLE = re.compile(rb"[\x50-\x5f]\x2a\x4d\x18")
_PLAIN = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[!?a-zA-Z]|%PDF-|\{)|PK\x03\x04|\xd0\xcf\x11\xe0")
_ERRORS = (zlib.error, brotli.error, zstd.ZstdError)


class CutBody(Exception):
    """The compressed stream is incomplete or corrupt."""


class _Zlib:
    def __init__(self, wbits: int) -> None:
        self._stream = zlib.decompressobj(wbits)
        self.rest: bytes | None = None  # what followed the stream, once it has ended

    def feed(self, data: bytes) -> Iterator[bytes]:
        while not self._stream.eof:
            piece = self._stream.decompress(data, _PIECE)
            data = self._stream.unconsumed_tail
            if piece:
                yield piece
            elif not data and not self._stream.eof:
                return
        self.rest = self._stream.unused_data


class _Zstd:
    def __init__(self) -> None:
        # RFC 9659 allows a window of 8 MB; a larger one is only a way to take our memory.
        options: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 23}
        self._stream = zstd.ZstdDecompressor(options=options)
        self.rest: bytes | None = None

    def feed(self, data: bytes) -> Iterator[bytes]:
        while not self._stream.eof:
            if piece := self._stream.decompress(data, _PIECE):
                yield piece
            data = b""
            if self._stream.needs_input and not self._stream.eof:
                return
        self.rest = self._stream.unused_data


class _Brotli:
    def __init__(self) -> None:
        self._stream: Any = brotli.Decompressor()
        self.rest: bytes | None = None

    def feed(self, data: bytes) -> Iterator[bytes]:
        while not self._stream.is_finished():
            piece = self._stream.process(data, output_buffer_limit=_PIECE)
            data = b""
            if piece:
                yield piece
            elif self._stream.can_accept_more_data() and not self._stream.is_finished():
                return
        self.rest = b""


_Codec = _Zlib | _Zstd | _Brotli


def _gzip(head: bytes) -> _Codec | None:
    return _Zlib(31) if head.startswith(_GZIP) else None


def _zstd(head: bytes) -> _Codec | None:
    return _Zstd() if head.startswith(_ZSTD) or _ZSTD_SKIPPABLE.match(head) else None


def _deflate(head: bytes) -> _Codec | None:
    wrapped = head[0] & 0x8F == 8 and int.from_bytes(head[:2]) % 31 == 0
    return _unless_plain(lambda: _Zlib(15 if wrapped else -15), head)


def _brotli(head: bytes) -> _Codec | None:
    return _unless_plain(_Brotli, head)


def _unless_plain(make: Callable[[], _Codec], head: bytes) -> _Codec | None:
    """These codings have no magic number: a false label shows only when decoding fails."""
    if head.startswith(_GZIP):
        return None
    if _PLAIN.match(head):
        try:
            if not next(make().feed(head), b""):
                return None
        except _ERRORS:
            return None
    return make()


# For each label: what picks the codec from the first bytes, and how many bytes that takes.
_CODINGS = {
    "gzip": (_gzip, 3),
    "x-gzip": (_gzip, 3),
    "zstd": (_zstd, 4),
    "deflate": (_deflate, 1024),
    "br": (_brotli, 1024),
}


class _Layer:
    """One coding. If the bytes turn out not to be in it, they pass through."""

    def __init__(self, coding: str) -> None:
        self._choose, self._needs = _CODINGS[coding]
        self._has_members = self._choose in (_gzip, _zstd)
        self._held = b""
        self._codec: _Codec | None = None
        self._started = self._ended = self.passes = False
        self._waste = 0

    def run(self, pieces: Iterable[bytes], last: bool) -> Iterator[bytes]:
        for piece in pieces:
            if self.passes:
                yield piece
                continue
            for at in range(0, len(piece), _PIECE):
                yield from self._feed(piece[at : at + _PIECE], self._needs)
        if last:
            if not self._ended and self._held in (_GZIP[:2], _ZSTD[:2], _ZSTD[:3]):
                raise CutBody("the compressed body ends early")
            yield from self._feed(b"", 1)
            if self._codec is not None:
                raise CutBody("the compressed body ends early")

    def _feed(self, data: bytes, needs: int) -> Iterator[bytes]:
        # A bomb whose inner layer yields nothing would never reach the caller's size limit.
        self._waste += len(data)
        if self._waste > _MOST_WASTE and not self.passes:
            raise CutBody("the compressed body is mostly padding")
        data, self._held = self._held + data, b""
        while data and not self._ended:
            if self.passes:
                yield data
                return
            if self._codec is None:
                if len(data) < needs:
                    self._held = data
                    return
                self._codec = self._choose(data)
                if self._codec is None:
                    self.passes, self._ended = not self._started, self._started
                    continue
                self._started = True
            for piece in self._codec.feed(data):
                self._waste -= 2 * len(piece)
                yield piece
            if self._codec.rest is None:
                return
            data, self._codec, self._ended = self._codec.rest, None, not self._has_members


class Decoder:
    """Decodes one body. Exhaust each iterator before the next call, or give the body up.

    Unknown labels count as identity. Gzip is also undone where no label names it, up to twice.
    """

    def __init__(self, content_encoding: str) -> None:
        labels = [label.strip() for label in content_encoding.lower().split(",")]
        self._codings = [label for label in reversed(labels) if label in _CODINGS]
        self._layers: list[_Layer] | None = None

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        """The decoded pieces, each about 64 kB at most, or the chunk itself if it is plain."""
        if not chunk:
            return iter(())
        if self._layers is None:
            if len(self._codings) > _MOST_CODINGS:
                raise CutBody(f"the body is compressed {len(self._codings)} times over")
            plain = not self._codings and chunk[0] != _GZIP[0]
            self._layers = [] if plain else [_Layer(c) for c in (*self._codings, "gzip", "gzip")]
        return self._run((chunk,), last=False) if self._layers else iter((chunk,))

    def finish(self) -> Iterator[bytes]:
        """The last pieces. Raises CutBody if the stream has not ended."""
        return self._run((), last=True) if self._layers else iter(())

    def _run(self, pieces: Iterable[bytes], last: bool) -> Iterator[bytes]:
        for layer in self._layers or ():
            if not layer.passes:
                pieces = layer.run(pieces, last)
        try:
            yield from pieces
        except _ERRORS as error:
            raise CutBody(f"the compressed body is corrupt: {error}") from None
