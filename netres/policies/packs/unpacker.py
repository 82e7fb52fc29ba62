"""Takes the wanted files out of a zip, a rar, a 7z or a tar.

A member's name goes into its URL, never into a path. Python's zipfile lists a zip and inflates its
members, so an ordinary zip needs no libarchive.
"""

import io
import re
import zipfile
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar
from urllib.parse import quote

from netres.config import Config
from netres.errors import NetresError, StoreError
from netres.extract.processes import Processes, Unreadable
from netres.messages import say
from netres.model.outcomes import Outcome
from netres.model.urls import Url, parse_stored
from netres.policies.packs import reading
from netres.policies.packs.reading import DAMAGE, LOCKED, LOCKED_MEMBER, Copy, Entry, Problem
from netres.store.containers import read_at, zip_directory, zip_names
from netres.store.filenames import base_name
from netres.store.filetypes import PACKS, guess_kind, identify
from netres.store.signatures import HEAD_BYTES, signature

T = TypeVar("T")

UNPACKED = say("pack_read", "it is a pack, read for its files")

_ENTRY_BYTES = 1024  # more than a real directory spends on a member
_SLOW_BYTES = 100 << 20  # for so many bytes, libarchive has NETRES_EXTRACT_SECONDS more
_JUNK = re.compile(r"(?:^|/)(?:__MACOSX/|\._[^/]*$|(?:\.DS_Store|Thumbs\.db|desktop\.ini)$)", re.I)
_DEFEATS = {
    "timeout": say("unpack_timeout", "unpacking took too long (NETRES_EXTRACT_SECONDS)"),
    "too_large": say("unpack_memory", "unpacking took too much memory (NETRES_EXTRACT_MEMORY_MB)"),
    "broken": say("unpack_crash", "libarchive crashed on the pack"),
}


class Member(NamedTuple):
    url: Url
    name: str
    path: Path  # of its unpacked copy


class Refused(NamedTuple):
    """A member, or a whole pack, that is not unpacked."""

    url: Url
    outcome: Outcome
    detail: str


class _Refusal(Exception):
    """A whole pack is not unpacked. The arguments are the outcome and its detail."""


def pack_kind(file: BinaryIO) -> str | None:
    """Returns one of PACKS. A cut zip is no pack, nor is a document or workbook built as one."""
    kind = next(iter(guess_kind(read_at(file, 0, HEAD_BYTES)) & PACKS), None)
    if kind != "zip":
        return kind
    names = zip_names(file)
    is_pack = names is not None and b"[content_types].xml" not in names and not identify(file)
    return kind if is_pack else None


def member_url(pack: Url, name: str) -> Url:
    """Returns `<pack url>!/<member>`, escaped as a browser would escape it."""
    href = pack.href
    # A last parameter that keys ignore, such as utm_source, would hide the name from the key.
    while _url(f"{href}!/a").key == _url(f"{href}!/b").key:
        href = href[: max(href.rfind("&"), href.rfind("?"))]
    special = r"[\0-\x20%?#&]" if "?" in href else r"[\0-\x20%?#]"
    return _url(f"{href}!/{re.sub(special, lambda found: quote(found[0]), name)}")


class Unpacker:
    """Unpacks one download. The packs inside it are unpacked too, and count toward its limits."""

    def __init__(self, types: Collection[str], config: Config, new_path: Callable[[], Path]):
        self._types, self._config, self._new_path = types, config, new_path
        self._members_left = config.max_zip_members
        self._bytes_left = config.max_unpacked_bytes
        self._uses: Counter[bytes] = Counter()  # of each key
        self._inner: deque[Member] = deque()

    def unpack(self, file: BinaryIO, url: Url) -> Iterator[Member | Refused]:
        """Yields each member or its refusal. A zip that is refused whole gives one refusal."""
        yield from self._members(file, url)
        while self._inner:
            inner = self._inner.popleft()
            with inner.path.open("rb") as copy:
                yield Refused(inner.url, Outcome.FOLLOWED, UNPACKED)
                yield from self._members(copy, inner.url)

    def _members(self, file: BinaryIO, url: Url) -> Iterator[Member | Refused]:
        try:
            if signature(read_at(file, 0, HEAD_BYTES)) == "zip":
                yield from self._zip_members(file, url)
            else:
                yield from self._archive_members(self._on_disk(file), url)
        except _Refusal as refusal:
            yield Refused(url, *refusal.args)

    def _zip_members(self, file: BinaryIO, url: Url) -> Iterator[Member | Refused]:
        _, length = zip_directory(file) or (0, 0)
        if length > max(_ENTRY_BYTES * self._members_left, 1 << 20):  # too long even to list
            raise self._too_many()
        try:
            archive = zipfile.ZipFile(file)
        except DAMAGE:
            raise _Refusal(Outcome.WRONG_TYPE, say("zip_damaged", "it is a damaged zip")) from None
        infos = {info.header_offset: info for info in archive.infolist()}
        others = []
        for member, copy in self._admit(reading.zip_entries(archive.infolist()), url):
            info = infos[copy.entry.place]
            if copy.entry.is_locked:
                yield Refused(member.url, Outcome.WRONG_TYPE, LOCKED_MEMBER)
            elif info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                try:
                    with archive.open(info) as source:  # it gives no more than the stated size
                        problem = reading.copy_out(source.read, copy, self._types)
                except DAMAGE as error:
                    problem = reading.problem_of(error)
                yield from self._result(member, problem)
            else:  # zipfile puts no bound on what one read of the other methods gives
                others.append((member, copy))
        if others:
            yield from self._copied_in_child(self._on_disk(file), others, is_zip=True)

    def _archive_members(self, path: Path, url: Url) -> Iterator[Member | Refused]:
        limits = self._members_left, self._bytes_left
        # Listing a solid rar unpacks it, and documents seldom pack to less than a tenth.
        size = min(self._bytes_left, 10 * path.stat().st_size)
        entries = self._in_child(size, reading.archive_entries, path, *limits)
        if isinstance(entries, tuple):
            raise _Refusal(*entries)
        self._check_limits(entries)  # junk counts too, since the list ends at a limit
        admitted = self._admit(entries, url)
        for member, copy in admitted:
            if copy.entry.is_locked:
                yield Refused(member.url, Outcome.WRONG_TYPE, LOCKED_MEMBER)
        readable = [(member, copy) for member, copy in admitted if not copy.entry.is_locked]
        yield from self._copied_in_child(path, readable, is_zip=False)

    def _admit(self, entries: list[Entry], pack: Url) -> list[tuple[Member, Copy]]:
        """Counts a pack's files towards the limits, and gives each its URL."""
        named = (entry._replace(name=_relative(entry.name)) for entry in entries)
        files = [entry for entry in named if entry.name and not _JUNK.search(entry.name)]
        self._check_limits(files)
        size = sum(entry.size for entry in files)
        if size and all(entry.is_locked for entry in files if entry.size):
            raise _Refusal(Outcome.WRONG_TYPE, LOCKED)
        self._members_left -= len(files)
        self._bytes_left -= size
        admitted = []
        for entry in files:
            url, path = self._unused_url(pack, entry.name), self._new_path().absolute()
            copy = Copy(entry, path, self._too_large(url, entry))
            admitted.append((Member(url, base_name(entry.name), path), copy))
        return admitted

    def _check_limits(self, entries: list[Entry]) -> None:
        if len(entries) > self._members_left:
            raise self._too_many()
        if sum(entry.size for entry in entries) > self._bytes_left:
            limit = say(
                "unpacked_bytes",
                "{most:,} bytes (NETRES_MAX_UNPACKED_BYTES)",
                most=self._config.max_unpacked_bytes,
            )
            raise _Refusal(
                Outcome.TOO_LARGE, say("unpacks_to_over", "it unpacks to over {limit}", limit=limit)
            )

    def _too_many(self) -> _Refusal:
        limit = say(
            "pack_members",
            "{most:,} files (NETRES_MAX_ZIP_MEMBERS)",
            most=self._config.max_zip_members,
        )
        return _Refusal(Outcome.TOO_LARGE, say("pack_has_over", "it has over {limit}", limit=limit))

    def _too_large(self, url: Url, entry: Entry) -> Problem | None:
        config = self._config
        if len(url.href) > config.max_url_bytes:
            return Outcome.TOO_LARGE, say(
                "url_too_long", "the URL is over {most:,} bytes", most=config.max_url_bytes
            )
        if entry.size > config.max_document_bytes:
            return Outcome.TOO_LARGE, say(
                "member_too_large",
                "the document is over {most:,} bytes",
                most=config.max_document_bytes,
            )
        return None

    def _copied_in_child(
        self, path: Path, wanted: list[tuple[Member, Copy]], is_zip: bool
    ) -> Iterator[Member | Refused]:
        copies = [copy for _, copy in wanted]
        size, job = sum(copy.entry.size for copy in copies), (path, copies, self._types, is_zip)
        problems: list[Problem | None]
        try:
            problems = self._in_child(size, reading.copy_from_archive, *job)
        except _Refusal as refusal:
            problems = [(refusal.args[0], refusal.args[1])] * len(copies)
        for (member, _), problem in zip(wanted, problems, strict=True):
            yield from self._result(member, problem)

    def _in_child(self, size: int, function: Callable[..., T], *arguments: Any) -> T:
        """libarchive is native code, so a pack must not be able to crash or hang the crawl."""
        seconds = self._config.extract_seconds * (1 + size / _SLOW_BYTES)
        try:
            children = Processes(reading.__name__, seconds, self._config.extract_memory_mb)
            return children.call(function, *arguments)
        except StoreError:
            raise
        except NetresError as error:
            raise _Refusal(Outcome.FAILED, str(error)) from None
        except Unreadable as error:
            raise _Refusal(Outcome.FAILED, _DEFEATS[error.problem]) from None

    def _result(self, member: Member, problem: Problem | None) -> Iterator[Member | Refused]:
        """A pack in the pack gives nothing yet: it waits its turn."""
        if problem:
            yield Refused(member.url, *problem)
            return
        with member.path.open("rb") as copy:
            is_pack = pack_kind(copy)
        if is_pack:
            self._inner.append(member)
        else:
            yield member

    def _on_disk(self, file: BinaryIO) -> Path:
        if not isinstance(file, io.BytesIO):
            return Path(file.name).absolute()
        reading.write(path := self._new_path().absolute(), file.getvalue())
        return path

    def _unused_url(self, pack: Url, name: str) -> Url:
        """A pack may hold one name twice. The second becomes `a~2.pdf`."""
        stem, suffix = re.split(r"(?=(?:\.\w+)?\Z)", name, maxsplit=1)
        url = member_url(pack, name)
        while self._uses[url.key]:
            self._uses[url.key] += 1
            stem += f"~{self._uses[url.key]}"
            url = member_url(pack, stem + suffix)
        self._uses[url.key] = 1
        return url


def _relative(name: str) -> str:
    """Returns a member's name without a drive, a root or a `..`. A folder gives ""."""
    parts = re.sub(r"^[A-Za-z]:", "", name).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", "..")) if parts[-1] else ""


def _url(href: str) -> Url:
    url = parse_stored(href)
    assert url, "only the end of a valid URL was changed"
    return url
