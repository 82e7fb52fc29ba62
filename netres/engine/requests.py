"""Turns a task into a Scrapy request, and a request that a user's code made into a link."""

import json
import logging
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Self
from urllib.parse import unquote_to_bytes

from scrapy import Request, Spider
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from twisted.python.failure import Failure

from netres.config import Config
from netres.crawl.decisions import redirect
from netres.engine.internals import is_crawlspider_errback
from netres.errors import NetresError
from netres.frontier.base import MAX_PRIORITY, RETRIED_PRIORITY
from netres.items import FileInfo
from netres.links.link_rules import LinkRules
from netres.links.scope import Scope
from netres.messages import say
from netres.model.outcomes import Outcome
from netres.model.task_data import Callback, TaskData
from netres.model.tasks import Decision, Link, Role, Task
from netres.model.url_secrets import without_secrets
from netres.model.urls import Url, parse
from netres.policies.redirects.cycles import DETOUR
from netres.policies.traps.soft404 import PROBE
from netres.terminal import plain

logger = logging.getLogger("netres")

TASK = "netres_task"  # the key in a request's meta
UNLINKED = "netres_unlinked"  # the files that a page's scripts asked for, and what else they name
IN_TURN = "netres_in_turn"  # marks a further request that netres makes within its task's turn

NO_ERRBACK = "leave it out, since netres retries failures and `netres why URL` explains each"
IGNORED_META = {
    "download_slot": "hosts are paced by name; see DOWNLOAD_SLOTS",
    "dont_obey_robotstxt": "set ROBOTSTXT_OBEY=0",
    "bindaddress": "use one of Scrapy's own download handlers",
    "referrer_policy": "the Referer is what a browser would send",
}

_REMEDIES = {
    "headers": "set them in DEFAULT_REQUEST_HEADERS or in a downloader middleware",
    "cookies": "leave them out",
}
_REMEDY = (
    "yield GET requests with only a spider's method as callback, a priority, "
    "and JSON in meta or cb_kwargs"
)
_MOST_JSON = 64 << 10
# Set on a request while it is fetched, and so copied by `meta=response.meta`.
_OWN_META = (
    *(TASK, UNLINKED, "verbatim_url", "depth", "depth_reset", "download_latency", "redirect_times"),
    *("redirect_urls", "_scheme_proxy", "_auth_proxy"),
)
# Each fetch sets these anew, and some hold secrets that must stay out of the catalog.
_OWN_HEADERS = (b"Cookie", b"Proxy-Authorization", b"If-None-Match", b"If-Modified-Since")


class Decided(IgnoreRequest):
    """Ends a request's way before its callback, with what becomes of its row."""

    def __init__(self, decision: Decision, finding: object = None) -> None:
        super().__init__(decision.detail)
        self.decision = decision
        self.finding = finding  # for the policies


@dataclass(frozen=True, slots=True, eq=False)
class Origin:
    """Where one item came from. A copy of the item has the same one."""

    task: Task
    response: Response

    def __deepcopy__(self, _: object) -> Self:
        return self


def task_of(carrier: Request | Response) -> Task:
    task: Task = carrier.meta[TASK]
    return task


def retries_for(meta: Mapping[str, Any], config: Config) -> int:
    if meta.get("dont_retry") or not config.retry_enabled:
        return 0
    own = meta.get("max_retry_times")
    return config.retries if own is None else int(own)


def to_request(
    task: Task, spider: Spider, scope: Scope, errback: Callable[[Failure], None]
) -> Request:
    url, data = task.fetch_url, task.data
    # Without "verbatim_url" Scrapy would escape the URL again.
    meta: dict[str, Any] = {TASK: task, "depth": task.depth, "verbatim_url": True}
    headers = login_header(url, scope)
    if task.for_robots:
        href = f"{url.origin}/robots.txt"
        return Request(href, headers=headers, meta=meta, dont_filter=True, errback=errback)
    if referrer := referer_for(linking_page(task), url):
        headers["Referer"] = referrer
    if task.previous and not data.at:
        if task.last_fetch.etag:
            headers["If-None-Match"] = task.last_fetch.etag
        if task.last_fetch.modified:
            headers["If-Modified-Since"] = task.last_fetch.modified
    if data.redirects.via:
        meta |= {"redirect_times": data.redirects.hops, "redirect_urls": [*data.redirects.via]}
    if PROBE.of(data):
        meta["dont_retry"] = True
    if task.attempts:
        meta["retry_times"] = task.attempts
    own = data.callback
    if data.resend:
        own = Callback(*data.resend["callback"])
        headers |= data.resend["headers"]
    return Request(
        url.href,
        _file_item if data.file else getattr(spider, own.callback) if own.callback else None,
        headers=headers,
        priority=task.priority,
        meta=(own.meta or {}) | meta,
        cb_kwargs=own.kwargs,
        dont_filter=True,
        errback=errback,
    )


def to_link(request: Request, spider: Spider, role: Role, depth: int) -> Link | None:
    """Makes a link of a request.

    It must be a GET, and keeps only its named callback, its priority, its depth and a little
    JSON.

    None for a URL that is not http(s): like any bad link, it costs only itself.
    """
    url = parse(request.url)
    if url is None:
        logger.warning("Not following %s: only http(s) is fetched", plain(_shown(request)))
        return None
    for name, remedy in _REMEDIES.items():
        if getattr(request, name) and request.method == "GET":
            raise _refusal(request, f"has its own {name}", remedy)
    if request.errback and not is_crawlspider_errback(request):
        raise _refusal(request, "has its own errback", NO_ERRBACK)
    callback = _callback(request, spider, but=(*_OWN_META, "retry_times"))
    priority = max(-MAX_PRIORITY, min(request.priority, RETRIED_PRIORITY - 1))
    depth = 0 if request.meta.get("depth_reset") else depth
    return Link(url, role, depth, priority, data=TaskData(callback=callback))


def send_instead(
    task: Task, request: Request, spider: Spider, rules: LinkRules, most_hops: int
) -> Decision:
    """Decides what becomes of a request that a downloader middleware returned in the place of the
    task's own.

    It goes through the frontier as a redirect does, so it waits for its host's turn.
    """
    url = task.fetch_url if request.url == task.fetch_url.href else parse(request.url)
    if url is None:
        detail = say(
            "middleware_not_http",
            "a downloader middleware asked for {url}, which is not http(s)",
            url=_shown(request),
        )
        return Decision(Outcome.FAILED, detail)
    if request.callback is _file_item:
        request = request.replace(callback=None)
    headers = {
        name.decode(): b",".join(values).decode("latin-1")
        for name, values in request.headers.items()
        if name not in _OWN_HEADERS and values
    }
    if headers.get("Authorization") == login_header(task.fetch_url, rules.scope).get(
        "Authorization"
    ):
        headers.pop("Authorization", None)
    resend = {"callback": _callback(request, spider, but=_OWN_META), "headers": headers}
    cookies = request.cookies if isinstance(request.cookies, dict) else {}
    lines = [f"{name}={value}" for name, value in cookies.items()]  # type: ignore[str-bytes-safe]
    if url.key == task.fetch_url.key:  # the same row goes back to the queue
        task = task._replace(data=task.data._replace(at=url.href))
    elif request.dont_filter and task.role is Role.LINK:
        task = task._replace(role=Role.FREE)
    decision = redirect(task._replace(fetch_url=url), url, rules, most_hops, lines, permanent=True)
    if target := decision.target:
        return decision._replace(target=target._replace(data=target.data._replace(resend=resend)))
    return decision._replace(data=decision.data and decision.data._replace(resend=resend))


def linking_page(task: Task) -> str | None:
    """Returns the page to send as the Referer.

    As in a browser, it stays the same through redirects, but not through a refresh.
    """
    redirect, page = DETOUR.of(task.data) or (None, None)
    return page or None if redirect == task.referrer else task.referrer


def login_header(url: Url, scope: Scope) -> dict[str, str]:
    """Returns the header that sends the `user:password@` of a seed on this origin."""
    login = scope.login(url)
    if not login or url.login:  # the URL's own comes first
        return {}
    pair = unquote_to_bytes(login if ":" in login else f"{login}:")
    return {"Authorization": f"Basic {b64encode(pair).decode()}"}


def _callback(request: Request, spider: Spider, but: tuple[str, ...]) -> Callback:
    if request.method != "GET" or request.body:
        raise _refusal(request, f"is a {request.method} or has a body")
    meta = {key: value for key, value in request.meta.items() if key not in but}
    if "_scheme_proxy" in request.meta:
        meta.pop("proxy", None)
    for key in IGNORED_META.keys() & meta.keys():
        _warn_once(f"The meta key {key} has no effect in netres: {IGNORED_META[key]}")
    name = getattr(request.callback, "__name__", "")
    if request.callback and getattr(spider, name, None) != request.callback:
        raise _refusal(request, "has a callback that is not a method of the spider")
    callback = Callback(name, meta or None, request.cb_kwargs or None)
    try:
        size = len(json.dumps(callback))
    except (TypeError, ValueError):
        raise _refusal(request, "has meta or cb_kwargs that are not JSON") from None
    if size > _MOST_JSON:
        raise _refusal(request, f"has over {_MOST_JSON:,} bytes of meta and cb_kwargs")
    return callback


def referer_for(href: str | None, url: Url) -> str | None:
    """Returns the Referer as a browser sends it: in full within an origin, and never from https
    to http.
    """
    if href is None or href.startswith(f"{url.origin}/"):
        return href and href.partition("#")[0]
    source = parse(href)
    if source is None or (source.origin.startswith("https:") and url.origin.startswith("http:")):
        return None
    return f"{source.origin}/"


def _file_item(response: Response, **_: Any) -> Iterator[FileInfo]:
    """This is the callback of an item's `file_urls`."""
    yield FileInfo(task_of(response).page_url.href)


def _shown(request: Request) -> str:
    return without_secrets(request.url)[:200]


def _refusal(request: Request, fault: str, remedy: str = _REMEDY) -> NetresError:
    return NetresError(f"cannot queue the request for {_shown(request)}, which {fault}: {remedy}")


@cache
def _warn_once(message: str) -> None:
    logger.warning("%s", message)
