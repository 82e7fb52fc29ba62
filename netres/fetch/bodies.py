"""Takes in a response's body: a page into memory, a file onto the disk, neither past its limit."""

import hashlib
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Headers, HtmlResponse, Response
from scrapy.responsetypes import responsetypes

from netres.engine.requests import task_of
from netres.engine.responses import HEAD_BYTES, FileResponse
from netres.engine.scheduler import worker_of
from netres.engine.spider import NetresSpider
from netres.errors import StoreError
from netres.fetch.errors import MORE_FILES, OUT_OF_FILES, Cause, FetchError
from netres.html.encodings import decode
from netres.links.sitemaps import sitemap_format
from netres.messages import say
from netres.rights.sites import MOST_BYTES, is_site_file
from netres.store.filetypes import guess_kind, looks_like_page

DECODED = "decoded"  # the flag of a response whose body has been through here
FOR_PAGE = "netres_for_page"  # in the meta of a request for a page's scripts or data
ANY_TEXT = "netres_any_text"  # in the meta of a request whose reply netres itself reads

_ANY_TEXT_BYTES = 32 << 20
_ROBOTS_BYTES = 512 << 10
_ERROR_PAGE_BYTES = 256 << 10


class BodyPolicy(NamedTuple):
    """What to do with a body, once its first bytes tell what it is."""

    max_page_bytes: int
    max_document_bytes: int
    max_sitemap_bytes: int
    spool_path: Callable[[], Path]
    file_types: Collection[str] = ()  # these go to a spool file
    takes_anything: bool = False  # else, besides pages, only text that may be a sitemap or JSON
    cut_at: int | None = None  # keep only this much
    for_user_code: bool = False  # a user's callback or middleware may read the body

    @classmethod
    def of(cls, request: Request, crawler: Crawler) -> "BodyPolicy":
        worker, task = worker_of(crawler), task_of(request)
        config, settings = worker.config, crawler.settings
        most = int(request.meta.get("download_maxsize", config.max_bytes)) or 1 << 62
        policy = cls(
            min(config.max_page_bytes, most),
            min(config.max_document_bytes, most),
            min(config.max_sitemap_bytes, most),
            partial(worker.spool_path, task),
        )
        if request.meta.get(ANY_TEXT):
            return policy._replace(takes_anything=True, max_page_bytes=_ANY_TEXT_BYTES)
        if task.for_robots:
            return policy._replace(cut_at=_ROBOTS_BYTES)
        if is_site_file(task):
            return policy._replace(takes_anything=True, max_page_bytes=MOST_BYTES)
        if FOR_PAGE in request.meta:
            return policy._replace(takes_anything=True)
        if not (isinstance(crawler.spider, NetresSpider) or task.data.file):
            return policy._replace(takes_anything=True, for_user_code=True)
        has_own = bool(settings["DOWNLOADER_MIDDLEWARES"] or settings["SPIDER_MIDDLEWARES"])
        return policy._replace(file_types=worker.parts.link_rules.file_types, for_user_code=has_own)


class Enough(Exception):
    """The rest of the body is of no interest."""


class Body:
    """Takes the decompressed pieces of one body, and makes its response."""

    def __init__(self, policy: BodyPolicy, status: int, headers: Headers, length: int = 0) -> None:
        """`length` is the declared one, by which a body may be refused before it has come."""
        self.path: Path | None = None
        self._policy, self._status, self._headers, self._length = policy, status, headers, length
        self._label = (headers.get(b"Content-Type") or b"").decode("latin-1")
        self._cut_at = policy.cut_at or (None if 200 <= status < 300 else _ERROR_PAGE_BYTES)
        self._pieces: list[bytes] = []
        self._size = 0
        self._limit: int | None = None  # known once the head has been seen
        self._is_page = False
        self._file: BinaryIO | None = None
        self._digest = hashlib.sha256()

    def take(self, pieces: Iterable[bytes]) -> None:
        for piece in pieces:
            self._size += len(piece)
            self._pieces.append(piece)
            if self._cut_at is not None:
                if self._size >= self._cut_at:
                    raise Enough
            elif self._limit is not None or self._size >= HEAD_BYTES:
                self._place()

    def close(self) -> None:
        if self._file:
            self._file.close()

    def response(self, url: str) -> Response:
        policy, headers = self._policy, self._headers
        if self._cut_at is None:
            self._place()
        self.close()
        headers.pop(b"Content-Encoding", None)
        body = b"".join(self._pieces)
        kind: type[Response] = Response
        more: dict[str, Any] = {}
        if self.path and policy.for_user_code and self._size <= policy.max_page_bytes:
            body = self.path.read_bytes()
        elif self.path:
            kind, more = FileResponse, {"path": self.path, "sha256": self._digest.hexdigest()}
        elif self._is_page or looks_like_page(body[:HEAD_BYTES], self._label):
            # netres' own spiders decode the page themselves, and need not pay for it twice.
            encoding = decode(body, self._label)[1] if policy.for_user_code else None
            kind, more = HtmlResponse, {"encoding": encoding}
        else:
            kind = responsetypes.from_args(headers=headers, url=url, body=body)
        response = kind(url, self._status, body=body, flags=[DECODED], **more)
        response.headers = headers
        return response

    def _place(self) -> None:
        try:
            if self._limit is None:
                self._limit = self._choose(b"".join(self._pieces)[:HEAD_BYTES])
            if max(self._size, self._length) > self._limit:
                kind = "document" if self._file else "page"
                raise FetchError(
                    Cause.TOO_LARGE,
                    say(
                        "body_too_large",
                        "the {kind} is over {most:,} bytes",
                        kind=kind,
                        most=self._limit,
                    ),
                )
            if self._file:
                for piece in self._pieces:
                    self._digest.update(piece)
                    while piece:  # the file has no buffer, so a write may be partial
                        piece = piece[self._file.write(piece) :]
                self._pieces.clear()
        except OSError as error:
            more_space = say(
                "free_space_and_rerun", "free some space, then run the same command again"
            )
            remedy = MORE_FILES if error.errno in OUT_OF_FILES else more_space
            raise StoreError(
                say(
                    "cannot_write_download",
                    "cannot write the download {path} ({cause}): {remedy}",
                    path=self.path,
                    cause=error.strerror,
                    remedy=remedy,
                )
            ) from None

    def _choose(self, head: bytes) -> int:
        """Returns the limit for this kind of body."""
        policy = self._policy
        if sitemap_format(head):
            return policy.max_sitemap_bytes
        self._is_page = looks_like_page(head, self._label)
        if self._is_page:
            return policy.max_page_bytes
        kinds = guess_kind(head)
        if not kinds.isdisjoint(policy.file_types):
            self.path = policy.spool_path()
            self._file = self.path.open("xb", buffering=0)
            return policy.max_document_bytes
        text = head.lstrip(b"\xef\xbb\xbf \t\r\n")
        if policy.takes_anything or (not kinds and text.startswith((b"<", b"{"))):
            return policy.max_page_bytes
        label = " or ".join(sorted(kinds)) or self._label.partition(";")[0][:200] or "unknown"
        raise FetchError(
            Cause.UNWANTED,
            say("its_type", "its type is {kind}", kind=label)
            if head
            else say("empty_body", "it is empty"),
        )
