"""Tests the network by connecting to hosts that have answered before. It sends no request."""

import asyncio
import errno
import socket
import ssl
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple
from urllib.parse import urlsplit

from netres.links.addresses import is_private

_CONNECT_SECONDS = 3.0


class KnownHost(NamedTuple):
    """One that has answered in this run."""

    origin: str
    proxy: str | None = None


class Reach(Enum):
    UNKNOWN = auto()  # no host to try, or a proxy that is up but may itself have no way out
    HANDSHAKE = auto()  # TLS was spoken, so the host itself was reached
    CONNECTED = auto()  # but a VPN or a gateway may take connections for any address
    NO_HOST = auto()  # none of them took the connection
    NO_ROUTE = auto()  # the way out is gone: the route, the name server or the proxy


async def probe(hosts: Sequence[KnownHost], may_be_private: Callable[[str], bool]) -> Reach:
    """Tries them in turn, until one can be reached."""
    reach = Reach.UNKNOWN
    for origin, proxy in hosts:
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                if not proxy:
                    return await _connect(origin, may_be_private)
                await _connect(proxy, lambda _: True)  # never past the proxy that the user set
                return Reach.UNKNOWN
        except OSError as error:
            if proxy:
                return Reach.NO_ROUTE
            no_route = error.errno in (errno.ENETUNREACH, errno.ENETDOWN)
            is_ours = no_route or isinstance(error, socket.gaierror)
            reach = Reach.NO_ROUTE if is_ours and reach is not Reach.NO_HOST else Reach.NO_HOST
    return reach


async def addresses_of(name: str, port: int = 0) -> list[str]:
    """Looks the name up as the download handler does. Raises OSError if that fails."""
    import aiohttp  # slow to import, and `netres import` never needs it

    answers = await aiohttp.ThreadedResolver().resolve(name, port, socket.AF_UNSPEC)
    return [answer["host"] for answer in answers]


async def _connect(url: str, may_be_private: Callable[[str], bool]) -> Reach:
    parts = urlsplit(url if "://" in url else f"http://{url}")
    name, is_tls = parts.hostname or "", parts.scheme == "https"
    port = parts.port or (443 if is_tls else 80)
    addresses = await addresses_of(name, port)
    addresses = [one for one in addresses if may_be_private(name) or not is_private(one)]
    for left, address in enumerate(addresses, 1 - len(addresses)):
        try:
            transport, _ = await asyncio.get_running_loop().create_connection(
                asyncio.Protocol,
                address,
                port,
                ssl=_any_certificate() if is_tls else None,
                server_hostname=name if is_tls else None,
            )
        except ssl.SSLError:  # an old server's refusal of the handshake came over the network too
            return Reach.CONNECTED
        except OSError:
            if not left:
                raise
        else:
            transport.abort()
            return Reach.HANDSHAKE if is_tls else Reach.CONNECTED
    return Reach.UNKNOWN


def _any_certificate() -> ssl.SSLContext:
    """Returns a context that checks no certificate.

    Nothing is sent or read, so who answers does not matter.
    """
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context
