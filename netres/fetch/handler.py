"""The download handler: one HTTP request that cannot run away with time, memory or the network."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress
from functools import partial

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from netres.codings import ACCEPT_ENCODING, CutBody
from netres.engine import signals
from netres.engine.requests import TASK, retries_for, task_of
from netres.engine.scheduler import worker_of
from netres.fetch.bodies import BodyPolicy, Enough
from netres.fetch.connections import Connections, explain
from netres.fetch.download import Download
from netres.fetch.errors import Cause, FetchError
from netres.fetch.wire import take_unread
from netres.messages import say
from netres.model.tasks import Task

_SLOW_START_SECONDS = 20.0  # before NETRES_MIN_BYTES_PER_SECOND applies
_PAGE_TIMEOUTS = 3  # a whole page may take this many times DOWNLOAD_TIMEOUT
_ABORT_SECONDS = 2.0
_CUT = say("reply_cut", "the reply was cut short")


class _Broken(FetchError):
    """The connection broke or stalled within a body, and a `Range` request may get the rest."""

    def __init__(self, cause: Cause, detail: str, download: Download) -> None:
        super().__init__(cause, detail)
        self.download = download


class Handler(BaseDownloadHandler):
    lazy = True
    checks_addresses = True  # as it connects, so the politeness middleware need not
    renders = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        worker, settings = worker_of(crawler), crawler.settings
        self._worker, self._config = worker, worker.config
        self._connections = Connections(
            worker.config,
            worker.parts.link_rules.may_be_private,
            verify=settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"),
        )
        compress = settings.getbool("COMPRESSION_ENABLED")
        self._headers = {"Accept-Encoding": ACCEPT_ENCODING} if compress else {}
        self._renderer = None
        if worker.parts.link_rules.rules.render != "never":
            from netres.fetch.browser.renderer import Renderer  # few crawls need it

            self._renderer = Renderer(crawler)
        self._deadlines: set[asyncio.Timeout] = set()
        self._abort_at: float | None = None
        crawler.signals.connect(self._abort_soon, signals.closing)

    async def download_request(self, request: Request) -> Response:
        try:
            response = await self._fetch(request)
        except _Broken as broken:
            response = await self._resume(request, broken)
        if self._renderer is None:
            return response
        async with self._until_stopped():
            return await self._renderer.render(request, response)

    async def close(self) -> None:
        if self._renderer:
            await self._renderer.close()
        await self._connections.close()

    async def _fetch(self, request: Request, begun: Download | None = None) -> Response:
        """Fetches the request, which asks for the rest of `begun` if that is given."""
        timeout = float(request.meta.get("download_timeout", self._config.timeout))
        clock = asyncio.get_running_loop().time
        deadline, download, began = asyncio.timeout(None), None, clock()
        is_kept = False
        try:
            async with deadline:
                self._deadlines.add(deadline)
                self._allow(deadline, began + timeout)
                async with await self._send(request) as reply:
                    request.meta["download_latency"] = clock() - began
                    if begun and begun.goes_on_in(reply):
                        download = begun
                    elif begun and reply.status != 200:
                        raise FetchError(Cause.CUT, _CUT)
                    else:  # a file that has changed starts again
                        download = Download(BodyPolicy.of(request, self.crawler), reply)
                    try:
                        await self._read(reply, download, deadline, timeout)
                    except (CutBody, aiohttp.ClientError):
                        if 200 <= reply.status < 300:  # of any other, the head is enough
                            raise
                    return download.body.response(request.url)
        except (OSError, aiohttp.ClientError, CutBody, ValueError) as error:
            if isinstance(error, TimeoutError) and self._abort_at:
                raise FetchError(Cause.ABORTED) from None
            if download is None:
                raise explain(error) from None
            cause, detail = Cause.CUT, _CUT
            if isinstance(error, TimeoutError):
                cause, detail = (
                    Cause.TOO_SLOW,
                    say("reply_too_slow", "the reply came too slowly, or never ended"),
                )
                is_kept = bool(download.body.path and download.made_headway)
            else:
                is_kept = not isinstance(error, CutBody)
            raise (
                _Broken(cause, detail, download) if is_kept else FetchError(cause, detail)
            ) from None
        finally:
            self._deadlines.discard(deadline)
            if download and not is_kept:
                download.body.close()

    async def _resume(self, request: Request, broken: _Broken) -> Response:
        """Asks for the rest of a broken download.

        Each request waits for its host's turn. Only those that bring little count as tries.
        """
        task, tries = task_of(request), retries_for(request.meta, self._config)
        if task.for_robots or request.method != "GET" or b"Range" in request.headers:
            tries = 0
        while True:
            download = broken.download
            try:
                asking = download.range_headers() if tries > 0 else None
                turn = await self._next_turn(task) if asking else None
                if not (asking and turn):
                    raise FetchError(broken.cause, broken.detail)
                again = request.replace(meta=request.meta | {TASK: turn})
                for name in ("If-None-Match", "If-Modified-Since"):
                    again.headers.pop(name, None)
                again.headers.update(asking)
                self._worker.leases.sending(turn)
                try:
                    return await self._fetch(again, download)
                except _Broken as error:
                    broken = error
                    tries -= not (error.download is download and download.made_headway)
                finally:
                    self._worker.leases.end_turn(turn)
            except BaseException:
                download.body.close()
                raise
            if broken.download is not download:
                download.body.close()

    async def _next_turn(self, task: Task) -> Task | None:
        async with self._until_stopped():
            return await self._worker.leases.borrow_turn(
                task, task.fetch_url, 0, self._config.timeout
            )

    @asynccontextmanager
    async def _until_stopped(self) -> AsyncIterator[None]:
        """Wraps a wait that only the worker's stopping cuts short."""
        deadline = asyncio.timeout_at(self._abort_at)
        try:
            async with deadline:
                self._deadlines.add(deadline)
                yield
        except TimeoutError:
            raise FetchError(Cause.ABORTED) from None
        finally:
            self._deadlines.discard(deadline)

    def _send(self, request: Request) -> Awaitable[aiohttp.ClientResponse]:
        headers = self._headers | {
            name.decode(): b",".join(values).decode("latin-1")
            for name, values in request.headers.items()
            if values
        }
        on_sent = None
        if task_of(request).lease.delay:  # with no gap to keep, the moment does not matter
            send = self.crawler.signals.send_catch_log
            on_sent = partial(send, signals.request_sent, request=request)
        method, proxy = request.method, request.meta.get("proxy")
        return self._connections.send(method, request.url, headers, request.body, proxy, on_sent)

    async def _read(
        self,
        reply: aiohttp.ClientResponse,
        download: Download,
        deadline: asyncio.Timeout,
        timeout: float,
    ) -> None:
        least_rate, clock = self._config.min_bytes_per_second, asyncio.get_running_loop().time
        body, content = download.body, reply.content
        began, before, grace = clock(), download.received, min(_SLOW_START_SECONDS, timeout)
        with suppress(Enough):
            while not content.at_eof():
                if not content.is_eof():
                    # A silence may last the timeout, but on average the bytes must keep coming.
                    until = clock() + timeout
                    if least_rate:
                        earned = (download.received - before) / least_rate
                        until = min(until, began + grace + earned)
                    if not body.path:
                        until = min(until, began + _PAGE_TIMEOUTS * timeout)
                    self._allow(deadline, until)
                try:
                    chunk = await content.readany()
                except aiohttp.ClientError:
                    if not (chunk := take_unread(reply)):
                        raise
                for count, piece in enumerate(download.decode(chunk), 1):
                    body.take((piece,))
                    if count % 16 == 0:  # a decompression bomb must not hold the event loop
                        await asyncio.sleep(0)
            if before and download.received != download.length:
                raise aiohttp.ClientPayloadError("the server gives only so much at a time")
            body.take(download.decoder.finish())

    def _allow(self, deadline: asyncio.Timeout, until: float) -> None:
        if not deadline.expired():
            deadline.reschedule(min(until, self._abort_at or until))

    def _abort_soon(self) -> None:
        """The worker is stopping. What does not arrive in a moment is fetched by the next."""
        if self._abort_at is None:
            self._abort_at = asyncio.get_running_loop().time() + _ABORT_SECONDS
            for deadline in self._deadlines:
                self._allow(deadline, self._abort_at)
