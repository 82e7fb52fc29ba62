"""The records of a WARC or an ARC file, each with the place where it can be read again.

warcio's reader takes a cut record for a whole one, and refuses a file that was gzipped in one go.
"""

import base64
import hashlib
import re
import zlib
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, suppress
from typing import BinaryIO, NamedTuple
from zipfile import BadZipFile

from netres.sources.warc.packing import CORRUPT, GZIP, Packing

ARC_HEAD = b"filedesc://"
VERSION = re.compile(rb"WARC/\d\.\d+\r?\n")

_PIECE = 1 << 16
_MOST_HEADER_BYTES = 1 << 18
_MOST_STARTS = 3  # of a header's lines that end as a record begins; a URL may do so by chance
# An ARC record's header is one line: its URL, an address, its date, more, and its length.
_ARC_LINE = re.compile(
    rb"([a-z]{2,9}:[^\n]{1,4000}?) \S{1,45} (\d{8})(\d{4}|\d{6}) [^\n]{1,999} (\d+)\r?\n"
)
_LONGEST_ARC_LINE = 5100
_BLANKS = re.compile(rb"[\r\n]*")
_CUT = "it ends in the middle of a record"

Fields = list[tuple[bytes, bytes]]
Opener = Callable[[int], AbstractContextManager[BinaryIO]]  # opens a file at an offset


class Damage(Exception):
    """The file is cut or corrupt here."""


class Place(NamedTuple):
    offset: int  # in the file: of a record, or of the gzip member or zstd frame that holds it
    skip: int = 0  # unpacked bytes from there

    def __str__(self) -> str:
        return f"byte {self.offset + self.skip:,}{' once unpacked' * bool(self.skip)}"


class WarcFile(NamedTuple):
    name: str
    size: int
    open: Opener
    packing: Packing | None
    is_arc: bool = False  # the format that came before WARC
    is_export: bool = False  # netres wrote it
    salvaged: bool = False  # its records lie among other bytes, which are no further damage
    is_deflated: bool = False  # by a zip, so that to open it at an offset unpacks all before


class WarcRecord:
    """One record of a WARC. Its block is readable until the next record is taken."""

    def __init__(self, stream: "_Stream", is_arc: bool) -> None:
        self.place, self._stream = stream.place, stream
        lines = _arc_fields(stream) if is_arc else _warc_fields(stream)
        self.fields = {name.lower().decode("latin-1"): value for name, value in lines or ()}
        length = self.get("content-length")
        if lines is None or not (length.isascii() and length.isdecimal() and len(length) < 19):
            raise Damage("a record's header is cut or corrupt")
        self.left = int(length)
        # Gzip has a checksum of its own.
        algorithm, _, self._expected = self.get("warc-block-digest").upper().partition(":")
        is_known = algorithm in ("SHA1", "SHA256") and stream.packing != GZIP
        self._digest = hashlib.new(algorithm.lower()) if is_known else None
        if self.get("warc-type") == "revisit" and self._matches_digest():
            self._digest = None  # wget gives a revisit the digest of no bytes, whatever it holds
        self._finished = False

    def get(self, name: str) -> str:
        return self.fields.get(name, b"").decode(errors="replace")

    def read(self, size: int = _PIECE, line: bool = False) -> bytes:
        """Reads from the block, and returns no bytes at its end."""
        data = self._stream.read(min(size, self.left), line)
        if self.left and not data:
            raise Damage(_CUT)
        self.left -= len(data)
        if self._digest:
            self._digest.update(data)
        return data

    def finish(self) -> None:
        """Raises Damage unless the record is whole. Only then can what was read be trusted."""
        if self._finished:
            return
        while self.read():
            pass
        # Writers of ARC differ on whether the first record's length counts its blank line.
        is_arc_head = self.fields.get("warc-target-uri", b"").startswith(ARC_HEAD)
        if not (self._stream.end_record() or is_arc_head):
            raise Damage("a record is not as long as its header says")
        if self._digest and not self._matches_digest():
            raise Damage("a record does not match its digest")
        self._finished = True

    def _matches_digest(self) -> bool:
        digest = self._digest.digest() if self._digest else b""
        spellings = (digest.hex().encode(), base64.b32encode(digest), base64.b64encode(digest))
        return self._expected.rstrip("=") in [s.decode().upper().rstrip("=") for s in spellings]


def first_bytes(file: WarcFile) -> bytes | None:
    """Returns a file's first bytes, unpacked, or None if it is damaged there."""
    with suppress(Damage, OSError), file.open(0) as raw:
        stream = _Stream(raw, Place(0), file.packing)
        return stream.peek() if stream.find_record() else b""
    return None


def _warc_fields(stream: "_Stream") -> Fields | None:
    if not VERSION.fullmatch(stream.read(16, line=True)):
        raise Damage("no WARC record begins there")
    return read_fields(lambda size: stream.read(size, line=True))


def _arc_fields(stream: "_Stream") -> Fields:
    """Reads an ARC record's header as that of the WARC record which would hold the same."""
    if not (found := _ARC_LINE.fullmatch(stream.read(_LONGEST_ARC_LINE, line=True))):
        raise Damage("no ARC record begins there")
    url, day, time, length = found.groups()
    return [
        *((b"WARC-Type", b"response"), (b"WARC-Target-URI", url)),
        *((b"WARC-Date", b"%bT%b" % (day, time)), (b"Content-Length", length)),
    ]


def read_fields(read_line: Callable[[int], bytes]) -> Fields | None:
    """Reads the header lines up to the blank one. Returns None if that never comes."""
    fields: Fields = []
    left = _MOST_HEADER_BYTES
    starts = 0
    while left and (line := read_line(left)).endswith(b"\n"):
        left -= len(line)
        # Past cut headers the next record is sought from each, so none may read all the others.
        starts += VERSION.search(line[-16:]) is not None
        if starts > _MOST_STARTS:
            return None
        if line in (b"\r\n", b"\n"):
            return fields
        if line[0] in b" \t" and fields:
            fields[-1] = fields[-1][0], b" ".join((fields[-1][1], line.strip())).strip()
        else:
            name, _, value = line.partition(b":")
            fields.append((name.strip(), value.strip()))
    return None


class Records:
    """One pass over a file. After a Damage, `recover` moves on to the next record."""

    def __init__(self, file: WarcFile, start: Place = Place(0)) -> None:  # noqa: B008
        self.place = start  # of the record being read
        self.offset = start.offset  # how far the file has been read
        self._file = file

    def __iter__(self) -> Generator[WarcRecord, None, None]:
        try:
            with self._file.open(self.place.offset) as raw:
                stream = _Stream(raw, self.place, self._file.packing)
                while True:
                    self.place = stream.place
                    if not stream.find_record():
                        return
                    self.place, self.offset = stream.place, stream.offset
                    record = WarcRecord(stream, self._file.is_arc)
                    yield record
                    record.finish()
        except (OSError, BadZipFile) as error:
            raise Damage(str(error)) from None

    def recover(self) -> bool:
        """Skips past damage. Returns False if nothing further looks like the start of a record."""
        if packing := self._file.packing:
            start = re.compile(re.escape(packing.magic))
        else:
            start = re.compile(rb"(?<=\n)" + _ARC_LINE.pattern) if self._file.is_arc else VERSION
        offset, tail = self.place.offset + 1, b""
        with suppress(OSError, EOFError, BadZipFile, zlib.error), self._file.open(offset) as raw:
            while piece := raw.read(_PIECE):
                if found := start.search(tail + piece):
                    self.place = Place(offset - len(tail) + found.start())
                    return True
                offset, tail = offset + len(piece), piece[-_LONGEST_ARC_LINE:]
        return False


class _Stream:
    """The file's bytes, unpacked. The buffer never spans two members or frames."""

    def __init__(self, raw: BinaryIO, start: Place, packing: Packing | None) -> None:
        self.packing = packing
        self.offset = self._member = start.offset
        self._raw = raw
        self._codec = (packing or GZIP).decompressor()
        self._packed = self._buffer = b""
        self._at = self._before = 0  # in the buffer; the member's bytes before the buffer
        skip = start.skip
        while skip and (data := self.read(min(skip, _PIECE))):
            skip -= len(data)

    @property
    def place(self) -> Place:
        if not self.packing:
            return Place(self._member + self._before + self._at)
        if self._codec.eof and self._at == len(self._buffer):
            return Place(self.offset - len(self._packed))
        return Place(self._member, self._before + self._at)

    def read(self, size: int, line: bool = False) -> bytes:
        """Returns less than `size` only at the file's end or, with `line`, at a line's."""
        parts = []
        while size and (self._fill() or self._next_member()):
            end = self._at + size
            found = self._buffer.find(b"\n", self._at, end) + 1 if line else 0
            parts.append(part := self._buffer[self._at : found or end])
            self._at += len(part)
            size = 0 if found else size - len(part)
        return b"".join(parts)

    def peek(self) -> bytes:
        return self._buffer[self._at : self._at + 4096]

    def end_record(self) -> bool:
        """Passes the blank lines after a block, and the checksum of a member that ends there."""
        before = self._before + self._at
        while self._fill():
            self._at = _BLANKS.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer):
                return self._before + self._at > before or self._buffer[self._at] == ord("W")
        return True

    def find_record(self) -> bool:
        """Moves to the next record. Returns False at the file's end."""
        while True:
            self.end_record()
            if self._at < len(self._buffer):
                return True
            if not self._next_member():
                return False

    def _fill(self) -> bool:
        """Reads more into the buffer. Returns False at the end of a member, or of a plain file."""
        while self._at == len(self._buffer):
            self._before, self._at, self._buffer = self._before + self._at, 0, b""
            if not self.packing:
                self._buffer = self._more()
                return bool(self._buffer)
            if self._codec.eof:
                return False
            packed = self._packed or self._more()
            try:
                self._buffer = self._codec.decompress(packed, _PIECE)
            except CORRUPT as error:
                raise Damage(self.packing.cause_of(error)) from None
            self._packed = self._codec.unused_data or self._codec.unconsumed_tail
            if not (packed or self._buffer or self._codec.eof):
                raise Damage(_CUT)
        return True

    def _next_member(self) -> bool:
        self._packed = self._packed or self._more()
        if not self._packed:
            return False
        self._member, self._before = self.offset - len(self._packed), 0
        self._codec = (self.packing or GZIP).decompressor()
        return True

    def _more(self) -> bytes:
        try:
            data = self._raw.read(_PIECE)
        except (OSError, EOFError, BadZipFile, zlib.error) as error:
            raise Damage(str(error) or _CUT) from None
        self.offset += len(data)
        return data
