"""The download handler: one HTTP request that cannot run away with time, memory or the network."""

import asyncio
from collections.abc import Awaitable
from contextlib import closing, suppress
from functools import partial

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from netres.crawl.fetch_errors import Cause, FetchError
from netres.engine import signals
from netres.engine.bodies import Body, BodyPolicy, Enough
from netres.engine.connections import Connections, explain
from netres.engine.requests import task_of
from netres.engine.scheduler import worker_of
from netres.web.codings import ACCEPT_ENCODING, CutBody, Decoder

_SLOW_START_SECONDS = 20.0  # before NETRES_MIN_BYTES_PER_SECOND applies
_PAGE_TIMEOUTS = 3  # a whole page may take this many times DOWNLOAD_TIMEOUT
_ABORT_SECONDS = 2.0


class Handler(BaseDownloadHandler):
    lazy = True
    checks_addresses = True  # as it connects, so the politeness middleware need not

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        worker, settings = worker_of(crawler), crawler.settings
        self._config = worker.config
        self._connections = Connections(
            worker.config,
            worker.parts.link_rules.may_be_private,
            verify=settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"),
        )
        compress = settings.getbool("COMPRESSION_ENABLED")
        self._headers = {"Accept-Encoding": ACCEPT_ENCODING} if compress else {}
        self._deadlines: set[asyncio.Timeout] = set()
        self._abort_at: float | None = None
        crawler.signals.connect(self._abort_soon, signals.closing)

    async def download_request(self, request: Request) -> Response:
        timeout = float(request.meta.get("download_timeout", self._config.timeout))
        clock = asyncio.get_running_loop().time
        deadline, body, began = asyncio.timeout(None), None, clock()
        try:
            async with deadline:
                self._deadlines.add(deadline)
                self._allow(deadline, began + timeout)
                async with await self._send(request) as reply:
                    request.meta["download_latency"] = clock() - began
                    policy, headers = (
                        BodyPolicy.of(request, self.crawler),
                        Headers(reply.raw_headers),
                    )
                    body = Body(policy, reply.status, headers, reply.content_length or 0)
                    with closing(body):
                        try:
                            await self._read(reply, body, deadline, timeout)
                        except (CutBody, aiohttp.ClientError):
                            if 200 <= reply.status < 300:  # of any other, the head is enough
                                raise
                        return body.response(request.url)
        except (OSError, aiohttp.ClientError, CutBody, ValueError) as error:
            if isinstance(error, TimeoutError) and self._abort_at:
                raise FetchError(Cause.ABORTED) from None
            if body is None:
                raise explain(error) from None
            if isinstance(error, TimeoutError):
                detail = "the reply came too slowly, or never ended"
                raise FetchError(Cause.TOO_SLOW, detail) from None
            raise FetchError(Cause.CUT, "the reply was cut short") from None
        finally:
            self._deadlines.discard(deadline)

    async def close(self) -> None:
        await self._connections.close()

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
        self, reply: aiohttp.ClientResponse, body: Body, deadline: asyncio.Timeout, timeout: float
    ) -> None:
        least_rate, clock = self._config.min_bytes_per_second, asyncio.get_running_loop().time
        decoder = Decoder(reply.headers.get("Content-Encoding", ""))
        began, received, grace = clock(), 0, min(_SLOW_START_SECONDS, timeout)
        with suppress(Enough):
            while not reply.content.at_eof():
                if not reply.content.is_eof():
                    # A silence may last the timeout, but on average the bytes must keep coming.
                    until = clock() + timeout
                    if least_rate:
                        until = min(until, began + grace + received / least_rate)
                    if not body.path:
                        until = min(until, began + _PAGE_TIMEOUTS * timeout)
                    self._allow(deadline, until)
                chunk = await reply.content.readany()
                received += len(chunk)
                for count, piece in enumerate(decoder.feed(chunk), 1):
                    body.take((piece,))
                    if count % 16 == 0:  # a decompression bomb must not hold the event loop
                        await asyncio.sleep(0)
            body.take(decoder.finish())

    def _allow(self, deadline: asyncio.Timeout, until: float) -> None:
        if not deadline.expired():
            deadline.reschedule(min(until, self._abort_at or until))

    def _abort_soon(self) -> None:
        """The worker is stopping. What does not arrive in a moment is fetched by the next."""
        if self._abort_at is None:
            self._abort_at = asyncio.get_running_loop().time() + _ABORT_SECONDS
            for deadline in self._deadlines:
                self._allow(deadline, self._abort_at)
