"""One HTTP request, made with aiohttp, that cannot run away with time, memory or the network."""

import asyncio
import os
import socket
import ssl
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from urllib.parse import quote_from_bytes

import aiohttp
from aiohttp.abc import ResolveResult
from yarl import URL

from netres.config import Config
from netres.crawl.troubles import FetchError, Trouble
from netres.crawl.visit import Reply
from netres.engine.bodies import Appetite, Body, Enough
from netres.rules.addresses import is_private
from netres.web.codings import ACCEPT_ENCODING, CutBody, Decoder
from netres.web.dates import retry_after

RawHeaders = tuple[tuple[bytes, bytes], ...]

_CONNECT_SECONDS = 20.0
_DRIP_GRACE_SECONDS = 20.0
_PAGE_TIMEOUTS = 3  # a whole page may take this many times DOWNLOAD_TIMEOUT
_ABORT_SECONDS = 2.0
_ERROR_PAGE_BYTES = 256 << 10
_ASCII = bytes(range(0x20, 0x7F))


@dataclass(frozen=True, slots=True)
class Fetch:
    href: str
    headers: Mapping[str, str]
    appetite: Appetite
    proxy: str | None = None
    on_sent: Callable[[], None] | None = None  # watching for that moment has a cost


class _PrivateAnswer(OSError):
    pass


class _PublicResolver(aiohttp.ThreadedResolver):
    """Connections use the very addresses that were checked, so a name cannot change between."""

    def __init__(self, may_be_private: Callable[[str], bool]) -> None:
        super().__init__()
        self._may_be_private = may_be_private

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        answers = await super().resolve(host, port, family)
        if self._may_be_private(host):
            return answers
        if public := [answer for answer in answers if not is_private(answer["host"])]:
            return public
        raise _PrivateAnswer


class Client:
    def __init__(
        self, config: Config, may_be_private: Callable[[str], bool], verify: bool, cookies: bool
    ) -> None:
        self._config = config
        self._may_be_private = may_be_private
        self._verify = verify
        self._insecure = set(config.insecure_hosts.lower().replace(",", " ").split())
        self._jar = aiohttp.CookieJar(unsafe=True) if cookies else aiohttp.DummyCookieJar()
        self._sessions: dict[tuple[bool, bool], aiohttp.ClientSession] = {}
        self._deadlines: set[asyncio.Timeout] = set()
        self._abort_at: float | None = None

    def add_cookies(self, cookies: Iterable[list[str]]) -> None:
        for href, line in cookies:
            self._jar.update_cookies_from_headers([line], URL(href, encoded=True))

    async def fetch(self, fetch: Fetch) -> tuple[Reply, RawHeaders]:
        if fetch.proxy and fetch.proxy.lower().startswith("socks"):
            detail = "a SOCKS proxy is not supported (set http_proxy and https_proxy to http://...)"
            raise FetchError(Trouble.UNREACHABLE, detail)
        deadline, body = asyncio.timeout(None), None
        try:
            async with deadline:
                self._deadlines.add(deadline)
                self._allow(deadline, asyncio.get_running_loop().time() + self._config.timeout)
                async with self._request(fetch) as response:
                    reply, appetite = _read_head(response), fetch.appetite
                    if not 200 <= reply.status < 300 and appetite.cut_at is None:
                        appetite = Appetite(self._config, cut_at=_ERROR_PAGE_BYTES)
                    coding = response.headers.get("Content-Encoding", "")
                    body = Body(reply, appetite, response.content_length)
                    try:
                        await self._read(response, reply, Decoder(coding), body, deadline)
                    except (CutBody, aiohttp.ClientError):
                        if 200 <= reply.status < 300:  # of any other reply, the head is enough
                            raise
                    body.finish()
                    return reply, response.raw_headers
        except BaseException as error:
            if body:
                body.discard()
            if isinstance(error, OSError | aiohttp.ClientError | CutBody | ValueError):
                raise self._explained(error, began=body is not None) from None
            raise
        finally:
            self._deadlines.discard(deadline)

    def abort_soon(self) -> None:
        """The worker is stopping. What does not arrive in a moment is fetched by the next."""
        if self._abort_at is None:
            self._abort_at = asyncio.get_running_loop().time() + _ABORT_SECONDS
            for deadline in self._deadlines:
                self._allow(deadline, self._abort_at)

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    def _request(self, fetch: Fetch) -> "aiohttp.client._RequestContextManager":
        url, headers = URL(fetch.href, encoded=True), dict(fetch.headers)
        headers["Accept-Encoding"] = ACCEPT_ENCODING
        tls: ssl.SSLContext | bool = False
        proxy_headers = None
        # A plain request may still cross TLS, to an https:// proxy.
        peer = URL(fetch.proxy) if fetch.proxy and url.scheme == "http" else url
        if peer.scheme == "https" and self._verify and peer.raw_host not in self._insecure:
            tls = self._trust
        if url.scheme == "https" and (login := headers.pop("Proxy-Authorization", None)):
            proxy_headers = {"Proxy-Authorization": login}  # it must not reach the site
        return self._session(proxied=bool(fetch.proxy), watched=bool(fetch.on_sent)).get(
            url,
            headers=headers,
            allow_redirects=False,
            ssl=tls,
            proxy=fetch.proxy,
            proxy_headers=proxy_headers,
            trace_request_ctx=fetch.on_sent,
        )

    async def _read(
        self,
        response: aiohttp.ClientResponse,
        reply: Reply,
        decoder: Decoder,
        body: Body,
        deadline: asyncio.Timeout,
    ) -> None:
        config, clock = self._config, asyncio.get_running_loop().time
        began, received, grace = clock(), 0, min(_DRIP_GRACE_SECONDS, config.timeout)
        with suppress(Enough):
            while not response.content.at_eof():
                if not response.content.is_eof():
                    # A silence may last the timeout, but on average the bytes must keep coming.
                    until = clock() + config.timeout
                    if config.min_bytes_per_second:
                        earned = received / config.min_bytes_per_second
                        until = min(until, began + grace + earned)
                    if not reply.spool:
                        until = min(until, began + _PAGE_TIMEOUTS * config.timeout)
                    self._allow(deadline, until)
                chunk = await response.content.readany()
                received += len(chunk)
                for count, piece in enumerate(decoder.feed(chunk), 1):
                    body.take((piece,))
                    if count % 16 == 0:  # a bomb must not hold the event loop
                        await asyncio.sleep(0)
            body.take(decoder.finish())

    def _allow(self, deadline: asyncio.Timeout, until: float) -> None:
        if not deadline.expired():
            deadline.reschedule(min(until, self._abort_at or until))

    def _session(self, proxied: bool, watched: bool) -> aiohttp.ClientSession:
        if (proxied, watched) not in self._sessions:
            trace = aiohttp.TraceConfig()
            trace.on_request_headers_sent.append(_tell_sent)
            # The user named the proxy, and only it can resolve the names behind it.
            resolver = _PublicResolver((lambda _: True) if proxied else self._may_be_private)
            self._sessions[proxied, watched] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, resolver=resolver, ttl_dns_cache=300),
                cookie_jar=self._jar,
                auto_decompress=False,
                timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),
                trace_configs=[trace] if watched else [],
                max_line_size=1 << 16,
                max_field_size=1 << 16,
            )
        return self._sessions[proxied, watched]

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        if not os.environ.get("SSL_CERT_FILE"):  # some Pythons come with no roots of their own
            import certifi

            context.load_verify_locations(certifi.where())
        return context

    def _explained(self, error: Exception, began: bool) -> FetchError:
        """aiohttp's own words may hold the URL's secrets or the proxy's, so they are not used."""
        if isinstance(error, TimeoutError):
            if self._abort_at:
                return FetchError(Trouble.ABORTED)
            if began:
                return FetchError(Trouble.DRIP, "the reply came too slowly, or never ended")
            return FetchError(Trouble.TIMEOUT, "no reply in time")
        if began:
            return FetchError(Trouble.CUT, "the reply was cut short")
        if isinstance(error, aiohttp.ClientSSLError):
            cause = getattr(error, "certificate_error", None)
            if reason := getattr(cause, "verify_message", None):
                detail = (
                    f"bad certificate, {reason} (NETRES_INSECURE_HOSTS={error.host} accepts it)"
                )
                return FetchError(Trouble.CERTIFICATE, detail)
            return FetchError(Trouble.UNREACHABLE, "the TLS handshake failed")
        if isinstance(error, aiohttp.ClientHttpProxyError):
            return FetchError(Trouble.UNREACHABLE, f"the proxy answered status {error.status}")
        if isinstance(error, aiohttp.ClientConnectorError):
            if isinstance(error.os_error, _PrivateAnswer):
                return FetchError(Trouble.PRIVATE)
            whom = (
                "the proxy" if isinstance(error, aiohttp.ClientProxyConnectionError) else error.host
            )
            if isinstance(error, aiohttp.ClientConnectorDNSError):
                return FetchError(Trouble.UNREACHABLE, f"cannot find the address of {whom}")
            reason = os.strerror(error.errno) if error.errno else "failed"
            return FetchError(Trouble.UNREACHABLE, f"cannot connect to {whom}: {reason.lower()}")
        if isinstance(error, aiohttp.ClientResponseError | ValueError):
            return FetchError(Trouble.CUT, "the request or its reply is not valid HTTP")
        return FetchError(Trouble.CUT, "the server closed the connection with no reply")


async def _tell_sent(_: object, context: SimpleNamespace, __: object) -> None:
    context.trace_request_ctx()


def _read_head(response: aiohttp.ClientResponse) -> Reply:
    headers = response.headers
    reply = Reply(
        response.status,
        content_type=_ascii(headers.get("Content-Type", ""))[:200],
        etag=_ascii(headers.get("ETag", ""))[:500],
        modified=_ascii(headers.get("Last-Modified", ""))[:100],
        challenge=headers.get("cf-mitigated") == "challenge",
        framed="Content-Length" in headers or "Transfer-Encoding" in headers,
        disposition=_raw(headers.get("Content-Disposition", "")),
    )
    if reply.status >= 300:
        # Raw bytes in a Location are sent on as they came, whatever their encoding.
        reply.location = quote_from_bytes(_raw(headers.get("Location", "")), _ASCII)
        reply.retry_after = retry_after(headers.get("Retry-After", ""), headers.get("Date", ""))
    elif "Refresh" in headers:
        reply.refresh = quote_from_bytes(_raw(headers["Refresh"]), _ASCII)
    if "Set-Cookie" in headers:
        reply.cookies = [_ascii(line)[:4096] for line in headers.getall("Set-Cookie")]
    return reply


def _raw(value: str) -> bytes:
    return value.encode("utf-8", "surrogateescape")


def _ascii(value: str) -> str:
    if value.isascii() and value.isprintable():
        return value
    return "".join(char for char in value if " " <= char <= "~")
