"""What lists a site's pages: sitemaps and their indexes (XML or text, maybe gzipped), and feeds."""

import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from netres.html.encodings import decode
from netres.links.feeds import feed_links, xml_text
from netres.model.header_times import http_date
from netres.model.item_ids import told_apart
from netres.model.urls import Url, parse, resolve
from netres.store.signatures import signature

__all__ = ["Sitemap", "SitemapEntry", "read_sitemap", "sitemap_format"]

_MAX_BYTES = 50 * 1024 * 1024  # the protocol's limit, after decompression
_HEAD_BYTES = 4096

# Read with patterns, not an XML parser: real sitemaps are often ill-formed (a bare "&", a cut
# end), one slip must not cost the rest, and so no declared entity is ever expanded.
_ROOT = re.compile(
    r"(?:[^<]++|<\?[^>]*+>|<!--(?>.*?-->)|<!(?!--|DOCTYPE\s+html)[^<>]*+>?)*+"
    r"<([\w-]+:|)(urlset|sitemapindex|rss(?=[^>]*>\s*<)|feed|RDF)[\s>/]",
    re.DOTALL | re.IGNORECASE,
)
_ROOT_NAMES = (b"urlset", b"sitemapindex", b"<rss", b"<feed", b":feed", b":RDF")
_URL_LIST = re.compile(
    rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff|\s|#.*)*+https?://[^<\r\n]++(?!<)", re.IGNORECASE
)
_YEAR_OR_MONTH = re.compile(r"(\d{4})(-\d\d)?")


@dataclass(frozen=True, slots=True)
class SitemapEntry:
    url: Url
    modified: datetime | None  # in UTC
    title: str = ""  # in a feed


@dataclass(frozen=True, slots=True)
class Sitemap:
    is_index: bool  # its entries are other sitemaps
    entries: list[SitemapEntry]
    is_feed: bool = False
    more: tuple[Url, ...] = ()  # a feed's further pages


def sitemap_format(head: bytes) -> str:
    """Tells by a body's first bytes: "xml" is a sitemap or a feed, "text" a list of URLs, and ""
    neither.
    """
    if (kind := signature(head)) == "html":
        return ""
    plain = head[:_HEAD_BYTES].replace(b"\0", b"")  # UTF-16
    if _URL_LIST.match(plain):
        return "text"
    # An image may open with RDF metadata, and a zip with a feed that it holds.
    named = any(map(plain.__contains__, _ROOT_NAMES)) and kind in ("", "other")
    return "xml" if named and _root(head) else ""


def read_sitemap(body: bytes, url: Url, expected: bool = False) -> Sitemap | None:
    """Returns the sitemap or feed in `body`, or None if it is something else: its first 4 kB
    decide.

    Any list of URLs looks like a text sitemap, so one must be `expected`, or have that name.
    """
    head = _inflate(body, _HEAD_BYTES)[:_HEAD_BYTES]
    found = sitemap_format(head)
    if found == "text" and (expected or "sitemap" in (url.path + url.query).lower()):
        lines = decode(_inflate(body, _MAX_BYTES))[0].splitlines()
        urls = told_apart([one.without_route for one in map(parse, lines) if one])
        return Sitemap(False, [SitemapEntry(one, None) for one in urls])
    if found != "xml" or not (root := _root(head)):
        return None
    text, encoding = decode(_inflate(body, _MAX_BYTES))
    if (name := root[2].lower()) in ("urlset", "sitemapindex"):
        return Sitemap(name == "sitemapindex", _told_apart(_xml_entries(text, root[1], url)))
    links = list(feed_links(text, url, encoding))
    entries = [
        SitemapEntry(one.url, _moment(one.date), one.title) for one in links if not one.is_feed
    ]
    more = tuple(one.url for one in links if one.is_feed)
    return Sitemap(False, _told_apart(entries), is_feed=True, more=more)


def _told_apart(entries: list[SitemapEntry]) -> list[SitemapEntry]:
    named = zip(entries, told_apart([one.url for one in entries]), strict=True)
    return [one if url is one.url else replace(one, url=url) for one, url in named]


def _root(head: bytes) -> re.Match[str] | None:
    return _ROOT.match(decode(head[:_HEAD_BYTES])[0])


def _inflate(body: bytes, limit: int) -> bytes:
    """Gzip is undone up to `limit` bytes, and a damaged stream gives what it can."""
    if not body.startswith(b"\x1f\x8b"):
        return body
    stream = zlib.decompressobj(wbits=31)
    content = bytearray()
    with suppress(zlib.error):
        for start in range(0, len(body), _HEAD_BYTES):
            content += stream.decompress(body[start : start + _HEAD_BYTES], limit - len(content))
            if stream.eof or len(content) >= limit:
                break
    return bytes(content)


def _xml_entries(text: str, prefix: str, base: Url) -> list[SitemapEntry]:
    # With the root's prefix only: <image:loc> is not the page.
    tokens = re.finditer(
        rf"<!--.*?(?:-->|\Z)|</{prefix}(?:url|sitemap)\s*>"
        rf"|<{prefix}(loc|lastmod)(?:\s[^<>]*+)?>\s*+"
        rf"(?:<!\[CDATA\[([^<>]*)\]\]>|([^<]*+)(?=<))",
        text,
        re.DOTALL | re.IGNORECASE,
    )
    records: list[dict[str, str]] = [{}]
    for token in tokens:
        field, literal, escaped = token.groups()
        if field:
            value = literal or xml_text(escaped or "")
            if field.lower() in records[-1]:
                records.append({})
            records[-1][field.lower()] = value.strip()
        elif records[-1] and not token[0].startswith("<!"):
            records.append({})
    return [
        SitemapEntry(url, _moment(record.get("lastmod", "")))
        for record in records
        if record.get("loc") and (url := resolve(record["loc"], base))
    ]


def _moment(text: str) -> datetime | None:
    if short := _YEAR_OR_MONTH.fullmatch(text):
        text = f"{short[1]}{short[2] or '-01'}-01"
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return http_date(text) if text else None  # as RSS writes it
