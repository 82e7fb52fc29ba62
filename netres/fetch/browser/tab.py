"""Shows one page in a tab until its scripts are done.

The tab's clock is virtual: it stands still while a request is under way, and otherwise jumps to
the next timer. So a wait for a host's turn trips no timeout of the page's, and timers cost no time.
"""

import asyncio
from base64 import b64decode, b64encode
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from netres.fetch.browser.chromium import BrowserGone, Session
from netres.fetch.resources import Ask, Reply
from netres.html.page import Page
from netres.links.suffixes import type_by_suffix
from netres.model.outcomes import DOCUMENT_TYPES
from netres.model.urls import Url, parse
from netres.policies.logins.cookie_jar import Cookie

CONTEXT = {
    "service_workers": "block",
    "accept_downloads": False,
    "reduced_motion": "reduce",
    "viewport": {"width": 1280, "height": 2400},  # tall, for what loads once it is in view
}
_FIRST_MS, _FURTHER_MS = 5000, 1000  # of the tab's clock
_MOST_CHANGES = 3  # a page with a ticker never stops changing
# Workers, IndexedDB and WebAssembly take real time, so a page that is still empty gets some.
_MOST_PAUSES, _PAUSE_SECONDS = 12, 0.2
_MOST_SHELL_TAGS = 10_000
_MOST_LINKS = 500
_FONTS_AND_SOUNDS = (
    "woff",
    "woff2",
    "ttf",
    "otf",
    "eot",
    "mp3",
    "m4a",
    "ogg",
    "wav",
    "m4s",
    "m3u8",
)
# Frames are drawn in real time, so what waits for one would wait past the snapshot.
# A closed shadow tree would hide its text from the snapshot.
_PRELUDE = """
window.requestAnimationFrame = (callback) => setTimeout(() => callback(performance.now()), 16);
window.cancelAnimationFrame = clearTimeout.bind(window);
window.open = () => null;
{
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (how) {
    return attach.call(this, { ...how, mode: "open" });
  };
}
delete window.RTCPeerConnection;
delete window.webkitRTCPeerConnection;
"""
# A script may wait for its style sheet to load, but no text depends on what it says.
_NO_STYLE = Reply(200, [("Content-Type", "text/css"), ("Access-Control-Allow-Origin", "*")], b"")
_STAY = Reply(204, [], b"")


class Snapshot(NamedTuple):
    html: str | None  # None: it is over the limit
    href: str  # where its router ended
    prose: str  # the start of its text, less links and menus
    is_parsed: bool  # no script holds up the rest of the document
    is_shell: bool
    leaves_for: Url | None  # where a script tried to go


class Tab:
    def __init__(
        self, session: Session, document: Reply, get: Callable[[Ask], Awaitable[Reply | None]]
    ) -> None:
        """`get` answers the page's requests; None fails one."""
        self.files: list[Url] = []  # that its scripts asked for, as a viewer of PDFs does
        self.routes: list[Url] = []  # that its router knows
        self._session, self._get = session, get
        self._document: Reply | None = document
        self._frame = ""
        self._leaves_for: Url | None = None
        self._answering: set[asyncio.Task[None]] = set()
        self._asked = 0
        self._time_is_up = asyncio.Event()
        self._failure: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        session.on("Fetch.requestPaused", self._on_request)
        session.on("Emulation.virtualTimeBudgetExpired", lambda _: self._time_is_up.set())

    async def show(self, url: Url, cookies: Sequence[Cookie], most_chars: int) -> Snapshot:
        """`cookies` are those that its scripts may read."""
        showing = asyncio.create_task(self._show(url, cookies, most_chars))
        watching = asyncio.create_task(self._session.until_gone())
        ends: list[asyncio.Future[Any]] = [showing, watching, self._failure]
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            snapshot: Snapshot = next(end for end in reversed(ends) if end.done()).result()
            return snapshot
        finally:
            tasks = [*ends, *self._answering]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def snapshot(self, url: Url, most_chars: int) -> Snapshot:
        # In a world of its own, the script sees the DOM as it is, whatever the page has patched.
        world = await self._session.send("Page.createIsolatedWorld", frameId=self._frame)
        answer = await self._session.send(
            "Runtime.evaluate",
            expression=f"({_script('snapshot.js')})({most_chars})",
            contextId=world["executionContextId"],
            returnByValue=True,
        )
        if "exceptionDetails" in answer:
            raise BrowserGone
        shown = answer["result"]["value"]
        html = shown["html"] or ""
        is_shell = html.count("<") < _MOST_SHELL_TAGS and Page(html, url, "utf-8").is_shell
        return Snapshot(**shown, is_shell=is_shell, leaves_for=self._leaves_for)

    async def _show(self, url: Url, cookies: Sequence[Cookie], most_chars: int) -> Snapshot:
        send = self._session.send
        self._frame = (await send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        await send("Fetch.enable")
        await send("Page.enable")
        await send("Page.addScriptToEvaluateOnNewDocument", source=_PRELUDE)
        for one in cookies:
            with suppress(BrowserGone):  # a value that Chromium will not take
                fields = {"name": one.name, "value": one.value, "path": one.path}
                await send("Network.setCookie", url=url.origin, secure=one.secure, **fields)
        await send("Emulation.setVirtualTimePolicy", policy="pause")
        await send("Page.navigate", url=url.href)
        await self._run_clock(_FIRST_MS)
        snapshot, changes, pauses = await self.snapshot(url, most_chars), 0, 0
        while snapshot.html and changes < _MOST_CHANGES and pauses < _MOST_PAUSES:
            before = snapshot, self._asked
            if is_empty := snapshot.is_shell and not snapshot.leaves_for:
                await asyncio.sleep(_PAUSE_SECONDS)
            await self._run_clock(_FURTHER_MS)
            snapshot = await self.snapshot(url, most_chars)
            if is_empty:
                pauses += 1
            elif (snapshot, self._asked) == before:
                break
            else:
                changes += 1
        self.routes = await self._read_routes()
        return snapshot

    async def _read_routes(self) -> list[Url]:
        """The router is in the page's own world, so the answer may be anything."""
        expression = f"({_script('routes.js')})()"
        with suppress(BrowserGone):
            answer = await self._session.send(
                "Runtime.evaluate", expression=expression, returnByValue=True
            )
            if isinstance(hrefs := answer["result"].get("value"), list):
                return [url for href in hrefs[:_MOST_LINKS] if (url := parse(str(href)))]
        return []

    async def _run_clock(self, milliseconds: int) -> None:
        self._time_is_up.clear()
        await self._session.send(
            "Emulation.setVirtualTimePolicy",
            policy="pauseIfNetworkFetchesPending",
            budget=milliseconds,
            maxVirtualTimeTaskStarvationCount=200,
        )
        await self._time_is_up.wait()
        while self._answering:
            await asyncio.wait(self._answering)

    def _on_request(self, event: dict[str, Any]) -> None:
        if not self._failure.done():
            task = asyncio.create_task(self._answer(event))
            self._answering.add(task)
            task.add_done_callback(self._answered)

    def _answered(self, task: "asyncio.Task[None]") -> None:
        self._answering.discard(task)
        if not task.cancelled() and (error := task.exception()) and not self._failure.done():
            self._failure.set_exception(error)

    async def _answer(self, event: dict[str, Any]) -> None:
        reply, send = await self._reply_to(event), self._session.send
        with suppress(BrowserGone):  # the page may have given the request up
            if reply is None:
                await send("Fetch.failRequest", requestId=event["requestId"], errorReason="Aborted")
                return
            await send(
                "Fetch.fulfillRequest",
                requestId=event["requestId"],
                responseCode=reply.status,
                responsePhrase="-",  # Chromium refuses a status that it has no phrase for
                responseHeaders=[{"name": name, "value": value} for name, value in reply.headers],
                body=b64encode(reply.body).decode(),
            )

    async def _reply_to(self, event: dict[str, Any]) -> Reply | None:
        request, kind = event["request"], event["resourceType"]
        url = parse(request["url"] + request.get("urlFragment", ""))
        if kind == "Document":  # a frame's is a link, which the crawl follows in its own time
            if event["frameId"] != self._frame:
                return _STAY
            if document := self._document:
                self._document = None
                return document
            if request["method"] == "GET":
                self._leaves_for = self._leaves_for or url
            return _STAY
        if kind == "Stylesheet":
            return _NO_STYLE
        if url is None or not _is_script_or_data(kind, url, request):
            is_get = request["method"] == "GET" and len(self.files) < _MOST_LINKS
            if url and is_get and type_by_suffix(url) in DOCUMENT_TYPES:
                self.files.append(url.without_route)
            return None
        self._asked += 1
        body = b"".join(
            b64decode(one.get("bytes", "")) for one in request.get("postDataEntries", ())
        )
        is_script = kind == "Script" or url.suffix in ("js", "mjs")
        return await self._get(
            Ask(url.without_route, request["method"], request["headers"], body, is_script)
        )


def _is_script_or_data(kind: str, url: Url, request: dict[str, Any]) -> bool:
    headers = request["headers"]
    is_endless = headers.get("Accept") == "text/event-stream" or "transport=polling" in url.query
    if is_endless or "prefetch" in headers.get("Sec-Purpose", ""):
        return False
    if kind in ("XHR", "Fetch", "Preflight"):
        return not (type_by_suffix(url) or url.suffix in _FONTS_AND_SOUNDS)
    return kind == "Script" or (kind == "Other" and url.suffix in ("js", "mjs"))


@cache
def _script(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
