"""Takes in a reply's body: a page into memory, a file onto the disk, and neither past its limit."""

import hashlib
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from netres.config import Config
from netres.crawl.troubles import FetchError, Trouble
from netres.crawl.visit import Reply
from netres.errors import StoreError
from netres.web.filetypes import guess_kind, looks_like_page

_HEAD = 2048


@dataclass(frozen=True, slots=True)
class Appetite:
    """What to do with a body, once its first bytes tell what it is."""

    config: Config
    file_types: Collection[str] = ()  # these go to a spool file
    spool_path: Callable[[], Path] | None = None
    takes_anything: bool = False  # else, besides pages, only text that may be a sitemap or JSON
    cut_at: int | None = None  # keep only this much, as for robots.txt or an error page


class Enough(Exception):
    """The rest of the body is of no interest."""


class Body:
    def __init__(self, reply: Reply, appetite: Appetite, declared_size: int | None) -> None:
        self._reply = reply
        self._appetite = appetite
        self._declared_size = declared_size or 0
        self._pieces: list[bytes] = []
        self._limit: int | None = None  # known once the head has been seen
        self._file: BinaryIO | None = None
        self._digest = hashlib.sha256()

    def take(self, pieces: Iterable[bytes]) -> None:
        reply, cut_at = self._reply, self._appetite.cut_at
        for piece in pieces:
            reply.size += len(piece)
            self._pieces.append(piece)
            if cut_at is not None:
                if reply.size >= cut_at:
                    raise Enough
            elif self._limit is not None or reply.size >= _HEAD:
                self._place()

    def finish(self) -> None:
        if self._appetite.cut_at is None:
            self._place(last=True)
        self._reply.body = b"".join(self._pieces)

    def discard(self) -> None:
        if self._file and self._reply.spool:
            self._reply.spool.unlink(missing_ok=True)
            self._file.close()

    def _place(self, last: bool = False) -> None:
        reply = self._reply
        try:
            if self._limit is None:
                self._limit = self._choose(b"".join(self._pieces)[:_HEAD])
            if max(reply.size, self._declared_size) > self._limit:
                kind = "document" if self._file else "page"
                raise FetchError(Trouble.TOO_LARGE, f"the {kind} is over {self._limit:,} bytes")
            if self._file:
                for piece in self._pieces:
                    self._digest.update(piece)
                    while piece:  # the file has no buffer, so a write may be partial
                        piece = piece[self._file.write(piece) :]
                self._pieces.clear()
                if last:
                    self._file.close()
                    reply.sha256 = self._digest.hexdigest()
        except OSError as error:
            raise StoreError(
                f"cannot write the download {reply.spool} ({error.strerror}): "
                "free some space, then run the same command again"
            ) from None

    def _choose(self, head: bytes) -> int:
        reply, appetite = self._reply, self._appetite
        reply.is_page = looks_like_page(head, reply.content_type)
        if reply.is_page:
            return appetite.config.max_page_bytes
        kinds = guess_kind(head)
        if appetite.spool_path and not kinds.isdisjoint(appetite.file_types):
            reply.spool = appetite.spool_path()
            self._file = reply.spool.open("xb", buffering=0)
            return appetite.config.max_document_bytes
        text = head.lstrip(b"\xef\xbb\xbf \t\r\n")
        if appetite.takes_anything or (not kinds and text.startswith((b"<", b"{", b"http"))):
            return appetite.config.max_page_bytes
        label = " or ".join(sorted(kinds)) or reply.content_type.partition(";")[0] or "unknown"
        raise FetchError(Trouble.UNWANTED, f"its type is {label}" if head else "it is empty")
