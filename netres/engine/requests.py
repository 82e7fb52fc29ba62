"""Turns a leased row into a Scrapy request, and a spider's request into a link."""

import json
import logging
from collections.abc import Iterator
from typing import Any

from scrapy import Request, Spider
from scrapy.http import Response

from netres.catalog.records import Json, Link
from netres.crawl.visit import Visit
from netres.engine.internals import is_crawlspider_errback
from netres.errors import NetresError
from netres.frontier.base import MAX_PRIORITY
from netres.items import FileInfo
from netres.rules.judge import Role
from netres.terminal import plain
from netres.web.urls import parse

logger = logging.getLogger("netres")

VISIT = "netres_visit"

NO_ERRBACK = "leave it out, since netres retries failures and `netres why URL` explains each"

_REMEDIES = {
    "headers": "set them in DEFAULT_REQUEST_HEADERS or in a downloader middleware",
    "cookies": "leave them out",
    "errback": NO_ERRBACK,
}
_REMEDY = (
    "yield GET requests with only a spider's method as callback, a priority, "
    "and JSON in meta or cb_kwargs"
)
_MOST_JSON = 64 << 10
_VERBATIM = "verbatim_url"  # or Scrapy would escape the URL again
# Set on a request while it is fetched, and so copied by `meta=response.meta`.
_OWN_META = (VISIT, _VERBATIM, "depth", "download_latency", "_scheme_proxy", "_auth_proxy")


def visit_of(request: Request | Response) -> Visit:
    visit: Visit = request.meta[VISIT]
    return visit


def to_request(visit: Visit, spider: Spider) -> Request:
    data = visit.task.data
    if visit.for_robots:
        return Request(f"{visit.url.origin}/robots.txt", meta={VISIT: visit}, dont_filter=True)
    callback = getattr(spider, data["callback"]) if "callback" in data else None
    return Request(
        visit.url.href,
        _file_item if data.get("file") else callback,
        priority=visit.task.priority,
        meta={**data.get("meta", {}), VISIT: visit, "depth": visit.task.depth, _VERBATIM: True},
        cb_kwargs=data.get("kwargs"),
        dont_filter=True,
    )


def to_link(request: Request, spider: Spider, role: Role, depth: int) -> Link | None:
    """A queued request is a GET with a named callback, a priority, a depth and a little JSON.

    None for a URL that is not http(s): like any bad link, it costs only itself.
    """
    url = parse(request.url)
    if url is None:
        logger.warning("Not following %s: only http(s) is fetched", plain(request.url[:200]))
        return None
    if request.method != "GET" or request.body:
        raise _refusal(request, f"is a {request.method} or has a body")
    for name, remedy in _REMEDIES.items():
        if getattr(request, name) and not (name == "errback" and is_crawlspider_errback(request)):
            raise _refusal(request, f"has its own {name}", remedy)
    data: Json = {
        "meta": {key: value for key, value in request.meta.items() if key not in _OWN_META},
        "kwargs": request.cb_kwargs,
    }
    if "_scheme_proxy" in request.meta:
        data["meta"].pop("proxy", None)
    if request.callback:
        data["callback"] = getattr(request.callback, "__name__", "")
        if getattr(spider, data["callback"], None) != request.callback:
            raise _refusal(request, "has a callback that is not a method of the spider")
    try:
        size = len(json.dumps(data))
    except (TypeError, ValueError):
        raise _refusal(request, "has meta or cb_kwargs that are not JSON") from None
    if size > _MOST_JSON:
        raise _refusal(request, f"has over {_MOST_JSON:,} bytes of meta and cb_kwargs")
    priority = max(-MAX_PRIORITY, min(request.priority, MAX_PRIORITY))
    return Link(url, role, depth, priority, data={k: v for k, v in data.items() if v})


def _file_item(response: Response, **_: Any) -> Iterator[FileInfo]:
    """The callback of an item's `file_urls`."""
    yield FileInfo(visit_of(response).result.url.href)


def _refusal(request: Request, fault: str, remedy: str = _REMEDY) -> NetresError:
    return NetresError(f"cannot queue the request for {request.url[:200]}, which {fault}: {remedy}")
