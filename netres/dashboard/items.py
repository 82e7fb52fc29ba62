"""The routes that read what was collected. Starlette runs each in a thread."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from netres.catalog import Catalog
from netres.config import Config
from netres.crawl.stores import store_for_reading
from netres.dashboard.connections import Connections
from netres.dashboard.messages import Refusal, number, reply, text
from netres.dashboard.upkeep import Upkeep
from netres.errors import NetresError
from netres.reports.extracted import with_extract
from netres.reports.items import Item, get_item, list_items
from netres.reports.ranking import ranks_are_stale, top
from netres.reports.search import pending, search
from netres.reports.selection import Selection

_MOST_TEXT = 100_000
_CHUNK = 1 << 18
_MISSING = "the item's file is missing: run `netres verify --repair`"
_LISTED = ("id", "url", "host", "pagetype", "title", "size", "fetched_at", "gone")


@dataclass(frozen=True, slots=True)
class Items:
    config: Config
    connections: Connections
    upkeep: Upkeep

    def browse(self, request: Request) -> Response:
        most = number(request, "limit", 50, least=1, most=200)
        before = number(request, "before", 0) or None
        with self.connections.lend() as catalog:
            items = list_items(catalog, _filters(request), before, most + 1)
        rows = [{name: row[name] for name in _LISTED} for row in map(Item.to_json, items[:most])]
        return reply({"items": rows, "next": rows[-1]["id"] if items[most:] else None})

    def search(self, request: Request) -> Response:
        most = number(request, "limit", 20, least=1, most=100)
        offset = number(request, "offset", 0, most=100_000)
        with self.connections.lend() as catalog:
            unindexed = pending(catalog)
            found = search(catalog, text(request, "q"), _filters(request), most, offset)
        after = offset + most if offset + most < found.total else None
        return reply(
            {"results": found.results, "total": found.total, "next": after, "pending": unindexed}
        )

    def top(self, request: Request) -> Response:
        most = number(request, "limit", 10, least=1, most=1000)
        with self.connections.lend() as catalog:
            stale, pages = ranks_are_stale(catalog), top(catalog, most, refresh=False)
        return reply({"pages": pages, "stale": stale, "error": self.upkeep.troubles.get("rank")})

    def item(self, request: Request) -> Response:
        with self.connections.lend() as catalog:
            item = _item(catalog, request)
            try:
                store = store_for_reading(self.config, catalog)
                item, extract = with_extract(catalog, store, item, self.config)
                whole, error = extract.text, None
            except FileNotFoundError:  # the row is still worth showing
                whole, error = "", _MISSING
            except NetresError as trouble:
                whole, error = "", str(trouble)
        shown = {"text": whole[:_MOST_TEXT], "text_cut": len(whole) > _MOST_TEXT, "error": error}
        return reply(item.to_json() | shown)

    def file(self, request: Request) -> Response:
        """Always a download of no type: a stored page must never run in this origin."""
        with self.connections.lend() as catalog:
            item, store = _item(catalog, request), store_for_reading(self.config, catalog)
        try:
            file = store.open(item.path)
        except FileNotFoundError:
            raise Refusal(404, _MISSING) from None
        name = quote(item.path.rpartition("/")[2], safe="")
        headers = {
            "Content-Disposition": f"attachment; filename*=UTF-8''{name}",
            "Content-Security-Policy": "sandbox; default-src 'none'; frame-ancestors 'none'",
        }
        return StreamingResponse(_chunks(file), 200, headers, "application/octet-stream")


def _filters(request: Request) -> Selection:
    return Selection(text(request, "type"), text(request, "host"))


def _item(catalog: Catalog, request: Request) -> Item:
    id_ = number(request, "id", 0)
    item = get_item(catalog, id_)
    if item is None:
        raise Refusal(404, f"there is no item {id_}: search for it, or ask why about its URL")
    return item


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while chunk := file.read(_CHUNK):
            yield chunk
