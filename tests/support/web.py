"""Web sites for crawl tests, each on a loopback address of its own, and a proxy stand-in."""

import contextlib
import hashlib
import itertools
import mimetypes
import socket
import socketserver
import threading
import time
from collections import Counter
from dataclasses import replace
from email.utils import formatdate
from html import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tests.support.wire import HTML, Reply, Request, ca_file, read_request, tls_context, to_bytes

__all__ = ["Reply", "Request", "Site", "StandIn", "ca_file", "html_page", "unplugged"]

NOT_FOUND = Reply("<title>Not found</title>", 404)
_addresses = itertools.cycle([f"127.0.0.{last}" for last in range(2, 255)])
# Each version of a page is a second newer than the last, however fast a test changes it.
_versions = itertools.count(1_700_000_000)


def html_page(text="", links=(), title=""):
    """`links` holds hrefs, or (href, anchor text) pairs."""
    pairs = [(link, "link") if isinstance(link, str) else link for link in links]
    anchors = " ".join(f'<a href="{escape(href)}">{escape(label)}</a>' for href, label in pairs)
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{escape(title)}</title></head>'
        f"<body><p>{escape(text)}</p> {anchors}</body></html>"
    )


class _Listener(socketserver.ThreadingTCPServer):
    request_queue_size = 1024
    daemon_threads = True
    allow_reuse_address = True


class Site:
    """Serves from the moment it is made until `close()`.

    A handler takes a Request and returns a Reply, or sends raw bytes with `request.write` and
    returns None, which closes the connection. An exception in a handler is raised by `close()`.
    """

    def __init__(self, *, tls=False, host=None, port=0):
        self.host = host or next(_addresses)
        self.log = []
        self.fallback = lambda request: NOT_FOUND
        self.closed = threading.Event()  # for handlers that stall: `site.closed.wait(60)`
        self._routes = {}
        self._connections = set()
        self._errors = []
        self._tls = tls_context(self.host) if tls else None
        self._lock = threading.Lock()
        self.port = self._listen(port)
        self.origin = f"{'https' if tls else 'http'}://{self.host}:{self.port}"

    @property
    def env(self):
        """The variables that a client needs to reach this site."""
        return {"SSL_CERT_FILE": ca_file()} if self._tls else {}

    def url(self, path="/"):
        return self.origin + path

    def route(self, path, handler):
        """A path with a query matches that target alone; one without matches any query."""
        self._routes[path] = handler
        return self.url(path)

    def remove(self, path):
        del self._routes[path]

    def add(self, path, body, status=200, headers=None, content_type=HTML, *, etag=False):
        reply = Reply(body, status, headers, content_type)
        if not etag:
            return self.route(path, lambda request: reply)
        modified = next(_versions)
        return self.route(path, lambda request: _conditional(request, reply, modified))

    def page(self, path, text="", links=(), title="", *, etag=False):
        return self.add(path, html_page(text, links, title), etag=etag)

    def redirect(self, path, location, status=302):
        return self.add(path, b"", status, {"Location": location})

    def folder(self, path):
        """Serve a directory's files (index.html for a folder) wherever no route matches."""
        self.fallback = lambda request: _from_folder(Path(path), request)

    def fetched(self):
        return Counter(entry.target for entry in list(self.log) if entry.target != "/robots.txt")

    def close(self):
        if self.closed.is_set():
            return
        self.closed.set()
        self._stop_listening()
        self._break_connections()
        if self._errors:
            raise self._errors[0]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def _listen(self, port):
        self._listener = _Listener((self.host, port), lambda sock, *_: self._accept(sock))
        threading.Thread(target=self._listener.serve_forever, args=(0.02,), daemon=True).start()
        return self._listener.server_address[1]

    def _stop_listening(self):
        self._listener.shutdown()
        self._listener.server_close()

    def _break_connections(self):
        for connection in list(self._connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self, connection):
        # TLS takes the socket over, so close() needs a handle of its own.
        with connection.dup() as handle:
            self._connections.add(handle)
            try:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._converse(connection, self._tls)
            except OSError:
                pass  # the client has gone
            except Exception as error:
                self._errors.append(error)
            finally:
                self._connections.discard(handle)

    def _converse(self, connection, tls):
        if tls:
            connection = tls.wrap_socket(connection, server_side=True)
        with connection, connection.makefile("rb") as stream:
            while (request := read_request(stream, connection)) and not self.closed.is_set():
                if not self._answer(request):
                    break

    def _answer(self, request):
        """Whether the connection stays open."""
        self.log.append(request)
        try:
            reply = self._handler(request)(request)
            if reply is None:
                return False
            bodiless = request.method == "HEAD" or reply.status == 304
            # Noted before the write, so that a client holding its reply finds the entry complete.
            request.ended = time.monotonic()
            request.write(reply.head() + (b"" if bodiless else to_bytes(reply.body)))
        finally:
            request.ended = request.ended or time.monotonic()
        return request.headers.get("Connection", "").lower() != "close"

    def _handler(self, request):
        for key in (request.target, unquote(request.target), request.path, unquote(request.path)):
            if key in self._routes:
                return self._routes[key]
        return self.fallback


class StandIn(Site):
    """A proxy that answers for every host itself, over http and https, and forwards nothing.

    `handler(host, target)` returns (status, headers, body), a Reply, or None for a 404.
    """

    def __init__(self, handler):
        super().__init__(host="127.0.0.1")

        def answer(request):
            result = handler(request.host, request.target) or NOT_FOUND
            if isinstance(result, Reply):
                return result
            status, headers, body = result
            return Reply(body, status, headers)

        self.fallback = answer

    @property
    def env(self):
        return {"http_proxy": self.origin, "https_proxy": self.origin, "SSL_CERT_FILE": ca_file()}

    def fetched(self):
        """As for a site, but by whole URL."""
        entries = [entry for entry in list(self.log) if entry.target != "/robots.txt"]
        return Counter(f"{entry.scheme}://{entry.host}{entry.target}" for entry in entries)

    def _answer(self, request):
        if request.method == "CONNECT":
            with self._lock:  # two first requests at once must not make two authorities
                tls = tls_context(urlsplit(f"//{request.target}").hostname)
            request.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            self._converse(request.socket, tls)
            return False
        if not request.target.startswith("/"):
            request.target = "/" + request.target.partition("://")[2].partition("/")[2]
        return super()._answer(request)


def _conditional(request, reply, modified):
    tag = f'"{hashlib.sha256(to_bytes(reply.body)).hexdigest()[:16]}"'
    headers = {"ETag": tag, "Last-Modified": formatdate(modified, usegmt=True)}
    headers.update(reply.headers or {})
    if "If-None-Match" in request.headers:
        unchanged = request.headers["If-None-Match"] == headers["ETag"]
    else:
        unchanged = request.headers["If-Modified-Since"] == headers["Last-Modified"]
    return replace(reply, headers=headers, status=304 if unchanged else reply.status)


def _from_folder(root, request):
    relative = Path(unquote(request.path).lstrip("/"))
    file = root / relative
    try:
        if ".." in relative.parts:
            return NOT_FOUND
        if file.is_dir():
            if not request.path.endswith("/"):
                return Reply(status=301, headers={"Location": request.path + "/"})
            file /= "index.html"
        body = file.read_bytes()
    except (OSError, ValueError):
        return NOT_FOUND
    kind, packed = mimetypes.guess_type(file.name)
    kind = kind if kind and not packed else "application/octet-stream"
    return _conditional(request, Reply(body, content_type=kind), file.stat().st_mtime)


@contextlib.contextmanager
def unplugged(sites):
    """All of them are out of reach at once: none still listens when the first connection breaks."""
    for site in sites:
        site._stop_listening()
    for site in sites:
        site._break_connections()
    yield
    for site in sites:
        site._listen(site.port)
