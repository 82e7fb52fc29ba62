"""How the download handler connects: checked addresses, proxies and TLS."""

import os
import socket
import ssl
from collections.abc import Callable, Mapping
from functools import cached_property
from types import SimpleNamespace

import aiohttp
from aiohttp.abc import ResolveResult
from yarl import URL

from netres.config import Config
from netres.crawl.fetch_errors import Cause, FetchError
from netres.rules.addresses import is_private

_CONNECT_SECONDS = 20.0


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


class Connections:
    def __init__(self, config: Config, may_be_private: Callable[[str], bool], verify: bool) -> None:
        self._may_be_private = may_be_private
        self._verify = verify
        self._insecure = set(config.insecure_hosts.lower().replace(",", " ").split())
        self._sessions: dict[tuple[bool, bool], aiohttp.ClientSession] = {}

    def get(
        self,
        href: str,
        headers: Mapping[str, str],
        proxy: str | None,
        on_sent: Callable[[], object] | None,
    ) -> "aiohttp.client._RequestContextManager":
        if proxy and proxy.lower().startswith("socks"):
            detail = "a SOCKS proxy is not supported (set http_proxy and https_proxy to http://...)"
            raise FetchError(Cause.UNREACHABLE, detail)
        url, headers = URL(href, encoded=True), dict(headers)
        tls: ssl.SSLContext | bool = False
        proxy_headers = None
        # A plain request may still cross TLS, to an https:// proxy.
        peer = URL(proxy) if proxy and url.scheme == "http" else url
        if peer.scheme == "https" and self._verify and peer.raw_host not in self._insecure:
            tls = self._trust
        if url.scheme == "https" and (login := headers.pop("Proxy-Authorization", None)):
            proxy_headers = {"Proxy-Authorization": login}  # it must not reach the site
        return self._session(proxied=bool(proxy), watched=bool(on_sent)).get(
            url,
            headers=headers,
            allow_redirects=False,
            ssl=tls,
            proxy=proxy,
            proxy_headers=proxy_headers,
            trace_request_ctx=on_sent,
        )

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    def _session(self, proxied: bool, watched: bool) -> aiohttp.ClientSession:
        """Watching for the moment of sending has a cost, so only some sessions do it."""
        if (proxied, watched) not in self._sessions:
            trace = aiohttp.TraceConfig()
            trace.on_request_headers_sent.append(_tell_sent)
            # The user named the proxy, and only it can resolve the names behind it.
            resolver = _PublicResolver((lambda _: True) if proxied else self._may_be_private)
            self._sessions[proxied, watched] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, resolver=resolver, ttl_dns_cache=300),
                cookie_jar=aiohttp.DummyCookieJar(),
                auto_decompress=False,
                skip_auto_headers=["Accept-Encoding"],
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


def explain(error: Exception) -> FetchError:
    """Why no response began. aiohttp's own words may hold the URL's secrets or the proxy's."""
    if isinstance(error, TimeoutError):
        return FetchError(Cause.TIMEOUT, "no reply in time")
    if isinstance(error, aiohttp.ClientSSLError):
        cause = getattr(error, "certificate_error", None)
        if reason := getattr(cause, "verify_message", None):
            detail = f"bad certificate, {reason} (NETRES_INSECURE_HOSTS={error.host} accepts it)"
            return FetchError(Cause.CERTIFICATE, detail)
        return FetchError(Cause.UNREACHABLE, "the TLS handshake failed")
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return FetchError(Cause.UNREACHABLE, f"the proxy answered status {error.status}")
    if isinstance(error, aiohttp.ClientConnectorError):
        if isinstance(error.os_error, _PrivateAnswer):
            return FetchError(Cause.PRIVATE)
        whom = "the proxy" if isinstance(error, aiohttp.ClientProxyConnectionError) else error.host
        if isinstance(error, aiohttp.ClientConnectorDNSError):
            return FetchError(Cause.UNREACHABLE, f"cannot find the address of {whom}")
        reason = os.strerror(error.errno) if error.errno else "failed"
        return FetchError(Cause.UNREACHABLE, f"cannot connect to {whom}: {reason.lower()}")
    if isinstance(error, aiohttp.ClientResponseError | ValueError):
        return FetchError(Cause.CUT, "the request or its reply is not valid HTTP")
    return FetchError(Cause.CUT, "the server closed the connection with no reply")


async def _tell_sent(_: object, context: SimpleNamespace, __: object) -> None:
    context.trace_request_ctx()
