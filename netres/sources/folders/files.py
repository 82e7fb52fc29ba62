"""A folder's files as copies: each has a URL, and is read only once it is known to have changed."""

import hashlib
import os
import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import format_datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple
from urllib.parse import quote, unquote, unquote_to_bytes

from netres.config import Config
from netres.html.encodings import guess_text
from netres.html.mhtml import page_in_mhtml
from netres.messages import say
from netres.model.outcomes import Outcome
from netres.model.tasks import Decision, Task
from netres.model.urls import parse_stored
from netres.sources.copies import ArchivedCopy, ReadProgress
from netres.sources.folders.walk import PassOver, files_in
from netres.sources.warc.captures import Respond
from netres.store.filetypes import guess_kind, identify, is_saved_page
from netres.store.signatures import HEAD_BYTES, signature

LOCAL_BASE = "file:///"
OTHER_FILE = say("no_document", "it is no document, page or pack")

_SAFE = "/!$&'()*+,:=@[]"  # a browser leaves these as they are, so a crawl would give the same URL
# wget names a file by its URL, as in "view.php?id=1". With -E it adds ".html", which
# after anything but a number may as well be part of the query.
_MIRRORED_QUERY = re.compile(rb"([^?]*)\?([\w.%-]+=[^/]*?)(?:(?<=\d)\.html)?")
_UNFINISHED = (".part", ".partial", ".crdownload")
# Bytes that are no UTF-8, or two letters in a row: GBK may be valid UTF-8 by accident.
_MAY_BE_GBK = re.compile("[\udc80-\udcff]|[\x80-\u07ff]{2}")
_LFS_POINTER = b"version https://git-lfs."
_PIECE = 1 << 20

FilePlace = tuple[tuple[str, ...], str]  # the subfolders that a file lies in, and its name


class Folder(NamedTuple):
    """A folder that an import names, or a single document. All share their last three fields."""

    path: Path  # absolute
    top: Path  # the folder that `base` stands for
    base: str  # ends with a slash
    others: frozenset[Path]  # its dumps and web archives, which have readers of their own

    def href(self, path: Path) -> str:
        name = os.fsencode(path.relative_to(self.top))
        if self.base != LOCAL_BASE and (found := _MIRRORED_QUERY.fullmatch(name)):
            return f"{self.base}{quote(found[1], _SAFE)}?{quote(found[2], _SAFE + '%?;')}"
        return self.base + quote(name, _SAFE)

    def files(self, config: Config, pass_over: PassOver = lambda *_: None) -> Iterator[Path]:
        """Yields the files in the order of their `place`."""
        if not self.path.is_dir():
            return iter([self.path])
        found = files_in(self.path, pass_over, config.folder.resolve())
        return (path for path in found if path not in self.others)

    def place(self, path: Path) -> FilePlace:
        return path.relative_to(self.path).parent.parts, path.name

    def path_of(self, href: str) -> Path | None:
        """Returns the path that a URL under `base` stands for."""
        if not href.startswith(self.base):
            return None
        name, mark, query = href.removeprefix(self.base).partition("?")
        start = os.fsdecode(unquote_to_bytes(name))
        ends = (one + added for one in (query, unquote(query)) for added in ("", ".html"))
        paths = (self.top / f"{start}?{end}" for end in ends)
        return next(filter(os.path.isfile, paths), None) if mark else self.top / start


class LocalFile(NamedTuple):
    """The content of a copy that has not been read yet."""

    path: Path
    context: str


def read_folder(
    folder: Folder, config: Config, reading: ReadProgress, starts: Sequence[FilePlace] = ()
) -> Iterator[ArchivedCopy]:
    """Yields a copy for each file, dated by the last change of its inode.

    Unlike the time of modification, that differs whenever the file has been replaced. `starts` has
    the first file of each further part, so a file that comes or goes moves no other's part.
    """
    walked, share, parts = ReadProgress(), reading.share, len(starts) + 1

    def pass_over(path: Path, reason: str | OSError) -> None:
        if isinstance(reason, OSError):
            walked.fault(f"{shown(path)}: {reason.strerror}")
        else:
            walked.note(shown(path), reason)

    reading.begin(shown(folder.path), sum(1 for _ in folder.files(config)))
    above = folder.path.parent if folder.path.is_dir() else folder.path.parent.parent
    for path in folder.files(config, pass_over):
        reading.done += 1
        if not share.has(bisect(starts, folder.place(path)), parts):
            if share.is_over:
                return
            continue
        try:
            status = path.stat()
        except OSError as error:
            reading.fault(f"{shown(path)}: {error.strerror}")
            continue
        url = parse_stored(folder.href(path))
        assert url, "a valid base has gained only an escaped path"
        context = " > ".join(map(shown, path.parent.relative_to(above).parts))
        changed = datetime.fromtimestamp(status.st_ctime, UTC)
        yield ArchivedCopy(url, changed, LocalFile(path, context), min(status.st_size, _PIECE))
    if share.has(parts, parts):  # only the worker with the last part is sure to walk it all
        reading.add_troubles(walked.troubles())


def read_file(task: Task, path: Path, respond: Respond, config: Config) -> ArchivedCopy:
    """Returns the file as a response, or the Decision that leaves it out."""
    url, now = task.url, datetime.now(UTC)
    try:
        with path.open("rb") as file:
            status, head = os.fstat(file.fileno()), file.read(HEAD_BYTES)
            if reason := why_no_document(path, head):
                return ArchivedCopy(url, now, Decision(Outcome.WRONG_TYPE, reason))
            if status.st_size > (most := max(config.max_document_bytes, config.max_page_bytes)):
                detail = say("file_over", "the file is over {most:,} bytes", most=most)
                return ArchivedCopy(url, now, Decision(Outcome.TOO_LARGE, detail))
            modified = datetime.fromtimestamp(min(max(status.st_mtime, 0), now.timestamp()), UTC)
            label, size, pieces = _content(file, path, head)
            headers = [
                (b"Content-Type", label),
                (b"Content-Length", b"%d" % (size or status.st_size)),
                (b"Last-Modified", format_datetime(modified, usegmt=True).encode()),
            ]
            # Under its own URL a file is the truth of today. Under a site's it may be an old
            # mirror, so it is as old as it says, until it is seen to change in its place.
            taken = now if url.is_local else modified
            if not url.is_local:
                place, content = _tag(path)
                headers.append((b"ETag", f"{place}-{content}".encode()))
                last_place, _, last_content = task.last_fetch.etag.partition("-")
                if place == last_place and content != last_content:
                    taken = datetime.fromtimestamp(status.st_ctime, UTC)
            return respond(url, taken.replace(microsecond=0), headers, pieces)
    except OSError as error:
        return ArchivedCopy(url, now, Decision(Outcome.FAILED, str(error.strerror)))


def _content(file: BinaryIO, path: Path, head: bytes) -> tuple[bytes, int, Iterable[bytes]]:
    """Returns a file's Content-Type, the size of what is taken if that is a part, and its bytes."""
    if path.suffix.lower() in (".mht", ".mhtml") and not identify(file, path.name):
        with suppress(ValueError):  # it is no Word file, so a browser has saved it
            page, label = page_in_mhtml(file.read())
            return label.encode(errors="replace"), len(page), [page]
    file.seek(0)
    return b"text/html" * _is_page(path, head), 0, iter(partial(file.read, _PIECE), b"")


def why_no_document(path: Path, head: bytes) -> str | None:
    """Returns None if a file that begins so may be a document, a page, a pack or a medium."""
    if not head:
        return say("empty_file", "it is empty")
    if head.startswith(_LFS_POINTER):
        return say("lfs_pointer", "it is a pointer of Git LFS: `git lfs pull` fetches the file")
    if path.suffix in _UNFINISHED and _is_page(path, head):  # a cut document gets a flag instead
        return say("page_unfinished", "it is a page whose download has not finished")
    if _is_page(path, head) or (signature(head) not in ("", "other") and guess_kind(head)):
        return None
    return OTHER_FILE


def shown(name: Path | str) -> str:
    """Returns a name as text. A zip from a Chinese Windows often leaves names in GBK."""
    parts = os.fsdecode(name).split("/")
    return "/".join(
        guess_text(os.fsencode(one)) if _MAY_BE_GBK.search(one) else one for one in parts
    )


def _is_page(path: Path, head: bytes) -> bool:
    is_mirrored = _MIRRORED_QUERY.fullmatch(os.fsencode(path.name))
    return is_saved_page(path.name, head) or bool(is_mirrored and signature(head) == "html")


def _tag(path: Path) -> tuple[str, str]:
    """Returns marks of a file's path and of its bytes. They are remembered as its ETag."""
    with path.open("rb") as file:
        content = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16], content
