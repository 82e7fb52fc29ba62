"""Lists a pack and copies its members out. All that libarchive reads is read in a child process."""

import locale
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from netres.errors import StoreError
from netres.html.encodings import guess_text
from netres.links.suffixes import type_by_name
from netres.messages import say
from netres.model.outcomes import Outcome
from netres.store import archives
from netres.store.containers import rar_checksums, rar_is_locked
from netres.store.filetypes import guess_kind, is_saved_page
from netres.store.signatures import HEAD_BYTES

LOCKED = say("pack_locked", "it is a locked pack: its files need a password")
LOCKED_MEMBER = say("member_locked", "it is locked in its pack, by a password")
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError),
    OSError,  # libarchive's errors, and a seek to a false offset
)

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # bits of a zip member's flags
_BLOCK_BYTES = 1 << 18
_MOST_OPENINGS = 10  # each damaged member may end libarchive's reading
Problem = tuple[Outcome, str]
_DAMAGED: Problem = Outcome.FAILED, say("member_damaged", "it is damaged in its pack")


class Entry(NamedTuple):
    name: str
    size: int
    is_locked: bool
    place: int  # its number among the pack's files, or its offset in a zip


class Copy(NamedTuple):
    """A member to be copied out, if its first bytes are those of a wanted file."""

    entry: Entry
    target: Path
    refusal: Problem | None  # what keeps it out even so


def zip_entries(members: Sequence[zipfile.ZipInfo]) -> list[Entry]:
    names: list[str | bytes] = []
    for member in members:
        name = member.orig_filename
        # zipfile has decoded an unlabelled name as code page 437.
        names.append(name if member.flag_bits & _UTF8_NAME else name.encode("cp437"))
    return [
        Entry(name, member.file_size, bool(member.flag_bits & _ENCRYPTED), member.header_offset)
        for name, member in zip(_decoded(names), members, strict=True)
    ]


def archive_entries(path: Path, most_files: int, most_bytes: int) -> list[Entry] | Problem:
    """Lists any pack but a zip. It stops once past a limit, since listing may have to unpack."""
    for name in ("en_US.UTF-8", "C.UTF-8"):  # libarchive drops a name that the locale cannot spell
        with suppress(locale.Error):
            locale.setlocale(locale.LC_CTYPE, name)
    with path.open("rb") as file:
        if rar_is_locked(file):
            return Outcome.WRONG_TYPE, LOCKED
    found: list[Entry] = []
    try:
        for place, member in enumerate(archives.members(path)):
            found.append(Entry(member.name, member.size, member.is_locked, place))
            most_bytes -= member.size
            if len(found) > most_files or most_bytes < 0:
                break
    except OSError as error:
        if _is_about_a_password(error) or (found and found[-1].is_locked):
            return Outcome.WRONG_TYPE, LOCKED
        if (problem := problem_of(error)) != _DAMAGED:
            return Outcome.WRONG_TYPE, problem[1]
        return Outcome.WRONG_TYPE, say(
            "pack_damaged", "it is damaged, or one part of several ({error})", error=error
        )
    # A name that is not Unicode came as bytes, which `Member` has escaped.
    names = [os.fsencode(e.name) if re.search("[\udc80-\udcff]", e.name) else e.name for e in found]
    return [entry._replace(name=name) for entry, name in zip(found, _decoded(names), strict=True)]


def copy_from_archive(
    path: Path, copies: Sequence[Copy], types: Collection[str], is_zip: bool
) -> list[Problem | None]:
    """Returns what kept each member from being copied, if anything did."""
    if is_zip:
        return [_copy_from_zip(path, copy, types) for copy in copies]
    done: dict[int, Problem | None] = {}
    waiting = {copy.entry.place: copy for copy in copies}
    failure = _DAMAGED
    with path.open("rb") as file:  # libarchive checks no member that such a rar holds uncompressed
        checksums = rar_checksums(file)
    for _ in range(_MOST_OPENINGS):
        copy = None
        try:
            for place, member in enumerate(archives.members(path) if waiting else ()):
                if copy := waiting.pop(place, None):
                    done[place] = copy_out(member.read, copy, types)
                    if checksums and not done[place] and _checksum(copy.target) not in checksums:
                        done[place] = _DAMAGED
                    copy = None
                if not waiting:
                    break
        except OSError as error:
            failure = problem_of(error)
            if copy:
                done[copy.entry.place] = failure
                continue
        break
    return [done.get(copy.entry.place, failure) for copy in copies]


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _copy_from_zip(path: Path, copy: Copy, types: Collection[str]) -> Problem | None:
    try:
        for member in archives.members(path, copy.entry.place):
            member.expect(copy.entry.size)
            return copy_out(member.read, copy, types)
        raise OSError("it is missing")
    except OSError as error:
        return problem_of(error)


def copy_out(read: Callable[[int], bytes], copy: Copy, types: Collection[str]) -> Problem | None:
    """Raises StoreError if the disk fails, and lets the errors of `read` out."""
    blocks = iter(partial(read, _BLOCK_BYTES), b"")
    block = next(blocks, b"")
    head = block[:HEAD_BYTES]
    kinds = {"webpage"} if is_page(copy.entry.name, head) else guess_kind(head)
    if not head or kinds.isdisjoint(types):
        return Outcome.WRONG_TYPE, say("member_unwanted", "it is no wanted type of file")
    if copy.refusal:
        return copy.refusal
    mode = "wb"
    while block:
        write(copy.target, block, mode)
        block, mode = next(blocks, b""), "ab"
    return None


def is_page(name: str, head: bytes) -> bool:
    """HTML under a document's name is Word's, or what a failed download has left."""
    return is_saved_page(name, head) and not type_by_name(name)


def write(path: Path, data: bytes, mode: str = "wb") -> None:
    try:
        with path.open(mode) as file:
            file.write(data)
    except OSError as error:
        raise StoreError(
            say(
                "cannot_unpack",
                "cannot unpack into {folder} ({cause}): free some space, then run the same command "
                "again",
                folder=path.parent,
                cause=error.strerror,
            )
        ) from None


def problem_of(error: Exception) -> Problem:
    if _is_about_a_password(error):
        return Outcome.WRONG_TYPE, LOCKED_MEMBER
    if re.search("unsupported|not supported|unavailable", str(error), re.IGNORECASE):
        return Outcome.FAILED, say(
            "packing_unknown", "libarchive cannot read how it is packed ({error})", error=error
        )
    return _DAMAGED


def _is_about_a_password(error: Exception) -> bool:
    return re.search("encrypt|passphrase", str(error), re.IGNORECASE) is not None


def _decoded(names: Sequence[str | bytes]) -> list[str]:
    """Windows writes names in its own code page, unlabelled. Together they show which it is."""
    decoded, legacy = [], {}
    for number, name in enumerate(names):
        if isinstance(name, bytes):
            raw = name.partition(b"\0")[0].replace(b"\n", b" ")
            name = raw.decode(errors="replace")
            if not raw.isascii() and ("\ufffd" in name or guess_text(raw) != name):
                legacy[number] = raw
        decoded.append(name.partition("\0")[0].replace("\n", " "))
    guessed = guess_text(b"\n".join(legacy.values())).split("\n")
    for number, name in zip(legacy, guessed, strict=False):
        decoded[number] = name
    return decoded
