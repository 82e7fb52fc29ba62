"""A stand-in for the Wayback Machine, with the statuses and headers of its recorded replies."""

import gzip
import hashlib
import re
from datetime import UTC, datetime
from email.utils import format_datetime
from typing import NamedTuple
from urllib.parse import parse_qs, quote, unquote, urlsplit

from tests.support.wire import HTML, Reply

_REFUSAL = "org.archive.wayback.exception.AdministrativeAccessControlException: Blocked Site Error"


class Capture(NamedTuple):
    urlkey: str
    timestamp: str
    original: str
    body: bytes
    status: int
    label: str
    headers: dict

    @property
    def line(self):
        digest, mimetype = hashlib.sha1(self.body).hexdigest(), self.label.partition(";")[0]
        return f"{' '.join(self[:3])} {mimetype} {self.status} {digest} -\n"


def urlkey(url):
    parts = urlsplit(url if "//" in url else f"//{url}")
    host = ",".join(reversed(parts.hostname.removeprefix("www.").split(".")))
    return f"{host}){parts.path.rstrip('/') or '/'}{'?' * bool(parts.query)}{parts.query}".lower()


class Wayback:
    """`site` is a tests.support.web.Site. `page_rows` caps a page of a list."""

    def __init__(self, site, page_rows=1000):
        self.site, self.page_rows = site, page_rows
        self.captures = []
        self.excluded = set()  # URL keys
        self.instead = {}  # replies to give first, by a part of the target
        site.fallback = self._answer

    def add(self, url, year, body, status=200, label=HTML, **headers):
        body = body.encode() if isinstance(body, str) else body
        self.captures.append(
            Capture(urlkey(url), f"{year}0102030405", url, body, status, label, headers)
        )

    def address(self, year, url):
        return self.site.url(f"/web/{year}0102030405id_/{url}")

    def _answer(self, request):
        for part, replies in self.instead.items():
            if part in request.target and replies:
                return replies.pop(0)
        if request.path == "/cdx/search/cdx":
            return self._cdx({k: v[0] for k, v in parse_qs(urlsplit(request.target).query).items()})
        return self._replay(*re.fullmatch(r"/web/(\d{14})id_/(.+)", request.target).groups())

    def _cdx(self, query):
        key, exact = urlkey(query["url"]), "matchType" not in query
        if key in self.excluded:
            return Reply(_REFUSAL, 403, content_type="text/plain")
        after = unquote(query.get("resumeKey", ""))
        rows = [
            one
            for one in sorted(self.captures, key=lambda one: one[:2])
            if (one.urlkey == key if exact else one.urlkey.startswith(key))
            and re.fullmatch(query["filter"].removeprefix("statuscode:"), str(one.status))
            and " ".join(one[:2]) > after
        ]
        page = rows if exact else rows[: self.page_rows]
        text = "".join(one.line for one in page)
        if len(page) < len(rows):
            text += f"\n{quote(' '.join(page[-1][:2]))}\n"
        return Reply(gzip.compress(text.encode()), 200, {"Content-Encoding": "gzip"}, "text/plain")

    def _replay(self, timestamp, url):
        if urlkey(url) in self.excluded:
            return Reply("<html><p>Sorry. This URL has been excluded from the Wayback Machine.")
        own = [one for one in self.captures if one.urlkey == urlkey(url)]
        if not own:
            return Reply("<html><p>The Wayback Machine has not archived that URL.", 404)
        one = min(own, key=lambda one: abs(int(one.timestamp) - int(timestamp)))
        if one.timestamp != timestamp:
            return Reply(b"", 302, {"Location": f"/web/{one.timestamp}id_/{one.original}"})
        taken = datetime.strptime(timestamp, "%Y%m%d%H%M%S").replace(tzinfo=UTC)
        headers = {"Memento-Datetime": format_datetime(taken, True), "Content-Encoding": "gzip"}
        for name, value in one.headers.items():
            if name == "Location":
                headers[name] = self.site.url(f"/web/{timestamp}id_/{value}")
            else:
                headers[f"x-archive-orig-{name.replace('_', '-')}"] = value
        return Reply(gzip.compress(one.body), one.status, headers, one.label)
