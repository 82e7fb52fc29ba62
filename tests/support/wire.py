"""HTTP/1.1 as the test sites speak it, and the throwaway certificate authority."""

import atexit
import functools
import ssl
import tempfile
import time
from dataclasses import dataclass, field
from http import HTTPStatus
from http.client import HTTPMessage, parse_headers
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

HTML = "text/html; charset=utf-8"
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def to_bytes(value):
    return value if isinstance(value, bytes) else str(value).encode()


@dataclass(frozen=True)
class Reply:
    """`headers` is a dict or a list of pairs; a value may be bytes. `content_type=None`: none."""

    body: bytes | str = b""
    status: int = 200
    headers: Any = None
    content_type: str | None = HTML

    def head(self):
        pairs = self.headers or ()
        pairs = list(pairs.items() if isinstance(pairs, dict) else pairs)
        given = {name.lower() for name, _ in pairs}
        if self.content_type and "content-type" not in given:
            pairs.append(("Content-Type", self.content_type))
        if self.status != 304 and not given & {"content-length", "transfer-encoding"}:
            pairs.append(("Content-Length", len(to_bytes(self.body))))
        lines = [f"HTTP/1.1 {self.status} {_PHRASES.get(self.status, 'Status')}".encode()]
        lines += [to_bytes(name) + b": " + to_bytes(value) for name, value in pairs]
        return b"\r\n".join(lines) + b"\r\n\r\n"


@dataclass
class Request:
    """What a handler gets, and the entry that stays in the site's log."""

    method: str
    target: str  # path and query, as sent
    headers: HTTPMessage
    socket: Any = field(repr=False)
    arrived: float  # time.monotonic()
    ended: float | None = None  # None while it is being answered
    status: int | None = None
    body_bytes: int = 0  # of the reply
    scheme: str = "http"

    @property
    def host(self):
        return self.headers.get("Host", "")

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def query(self):
        return dict(parse_qsl(self.target.partition("?")[2], keep_blank_values=True))

    def write(self, data):
        """Send raw bytes, status line included. Raises OSError once the client has gone."""
        body = data
        if self.status is None and data.startswith(b"HTTP/"):
            self.status = int(data[9:12])
            body = data.partition(b"\r\n\r\n")[2]
        self.body_bytes += len(body)
        self.socket.sendall(data)


def read_request(stream, connection):
    """The next request on a connection, or None at its end."""
    line = stream.readline(1 << 17)
    arrived = time.monotonic()
    method, _, rest = line.decode("latin-1").partition(" ")
    target, _, version = rest.rpartition(" ")
    if not version.startswith("HTTP/"):
        return None
    headers = parse_headers(stream)
    stream.read(int(headers.get("Content-Length", 0)))
    scheme = "https" if isinstance(connection, ssl.SSLSocket) else "http"
    return Request(method, target, headers, connection, arrived, scheme=scheme)


@functools.cache
def _authority():
    import trustme

    return trustme.CA()


@functools.cache
def ca_file():
    """The certificate that a client must trust, for SSL_CERT_FILE."""
    with tempfile.NamedTemporaryFile(prefix="netres-ca-", suffix=".pem", delete=False) as file:
        file.write(_authority().cert_pem.bytes())
    atexit.register(Path(file.name).unlink, missing_ok=True)
    return file.name


@functools.cache
def tls_context(host):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    _authority().issue_cert(host).configure_cert(context)
    return context
