"""The routes that give an item's file: as a download, as an inert page, or as pictures of a PDF."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath
from typing import BinaryIO

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from netres.catalog import versions
from netres.config import Config
from netres.crawl.stores import store_for_reading
from netres.dashboard.connections import Connections
from netres.dashboard.items import MISSING, item_of
from netres.dashboard.replies import Refusal, as_download, number, text
from netres.extract.documents.pdf.picture import page_as_png
from netres.extract.processes import Processes, Unreadable
from netres.html.encodings import decode
from netres.links.suffixes import PROGRAM
from netres.messages import say
from netres.model.fields import Item
from netres.model.outcomes import HTML_TYPES
from netres.store import FileStore
from netres.store.filenames import base_name

_CHUNK = 1 << 18
_PICTURES_AT_ONCE = 2
_NAME_CHARACTERS = 100
_SCRIPT_NAME = re.compile(f"{PROGRAM}$", re.IGNORECASE)

# The page gets an origin of its own, runs no script, and may load nothing.
_SANDBOX = {
    "Content-Security-Policy": (
        "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    ),
    "X-DNS-Prefetch-Control": "off",
}
# No policy stops a browser from connecting early to a host that one of these tags names. Of two
# attributes with one name the first counts, and <basefont> is an element that does nothing.
_DISARMED = {
    r"<(?:link|meta|base)(?=[\s/>])": "<basefont",
    r"<iframe(?=[\s/>])": '<iframe srcdoc=""',
    r"<frame(?=[\s/>])": '<frame src="about:blank"',
    r'<(a|area)(?=[\s/])(?! href="#| (?:name|id)="[^"<>]*" ?/?>)': r'<\1 href="#:"',
}
# Some pages hide themselves until their scripts have run, and an icon with no size fills the frame.
_LEGIBLE = (
    "<style>html, body { display: block !important; visibility: visible !important; "
    "opacity: 1 !important } :where(svg:not([width])) { width: 1em; height: 1em }</style>"
)
_SELF_CLOSED = re.compile(r"<(script|title|textarea|style|iframe|a)\b([^<>]*)/>")


class Files:
    def __init__(self, config: Config, connections: Connections) -> None:
        self._config, self._connections = config, connections
        self._drawing = threading.Semaphore(_PICTURES_AT_ONCE)

    def download(self, request: Request) -> Response:
        """Sends the file with no type, since a stored page must never run in this origin."""
        with self._stored(request) as (item, store):
            file = store.open(item.path)
        if request.method == "HEAD":
            file.close()
        chunks = () if request.method == "HEAD" else _chunks(file)
        return StreamingResponse(chunks, 200, as_download(_name(item)), "application/octet-stream")

    def source(self, request: Request) -> Response:
        with self._stored(request, HTML_TYPES) as (item, store), store.open(item.path) as file:
            html, _ = decode(file.read(), f"text/html; charset={item.encoding or ''}")
        if item.content_type == "application/xhtml+xml":
            html = _SELF_CLOSED.sub(r"<\1\2></\1>", html)
        for tag, disarmed in _DISARMED.items():
            html = re.sub(tag, disarmed, html, flags=re.IGNORECASE | re.ASCII)
        return Response((html + _LEGIBLE).encode(errors="replace"), 200, _SANDBOX, "text/html")

    def page(self, request: Request) -> Response:
        page = number(request, "page", 1, least=1, most=2**31 - 1)
        caps = self._config.extract_seconds, self._config.extract_memory_mb
        processes = Processes(page_as_png.__module__, *caps)
        with (
            self._stored(request, ("pdf",)) as (item, store),
            self._drawing,
            store.local_copy(item.path) as path,
        ):
            try:
                png = processes.call(page_as_png, path.absolute(), page)
            except Unreadable:
                cause = say(
                    "page_not_drawn", "page {page} cannot be drawn: download the file", page=page
                )
                raise Refusal(404, cause) from None
        return Response(png, media_type="image/png")

    @contextmanager
    def _stored(
        self, request: Request, types: tuple[str, ...] = ()
    ) -> Iterator[tuple[Item, FileStore]]:
        """Gives the item, with the path of the `version` if one is asked for."""
        with self._connections.lend() as catalog:
            item, store = item_of(catalog, request), store_for_reading(self._config, catalog)
            if wanted := text(request, "version"):
                paths = {one.sha256: one.path for one in versions.of_item(catalog, item.id)}
                if wanted not in paths:
                    raise Refusal(
                        404,
                        say(
                            "no_such_version",
                            "the item has no such version: it may have been pruned",
                        ),
                    )
                item = replace(item, path=paths[wanted])
        if types and item.pagetype not in types:
            raise Refusal(
                404,
                say(
                    "no_preview",
                    "a {type} item is not shown this way: download its file",
                    type=item.pagetype,
                ),
            )
        try:
            yield item, store
        except FileNotFoundError:
            raise Refusal(404, MISSING) from None


def _name(item: Item) -> str:
    """Returns the site's own name for the file, or else its title, with the suffix of its type."""
    stored, own = PurePosixPath(item.path), item.original_name or ""
    if own.lower().endswith(stored.suffix):
        return own
    if not own or item.pagetype in HTML_TYPES or _SCRIPT_NAME.search(own):
        title = re.sub(r"[/\\]", " ", item.headline or item.title)
        own = base_name(title[:_NAME_CHARACTERS]) or stored.stem
    return own + stored.suffix


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while chunk := file.read(_CHUNK):
            yield chunk
