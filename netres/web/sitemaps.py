"""Sitemaps and sitemap indexes (sitemaps.org): XML or text, gzipped or not."""

import re
import zlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from html import unescape

from netres.web.encodings import decode
from netres.web.urls import Url, parse, resolve

__all__ = ["Entry", "Sitemap", "read_sitemap"]

_MAX_BYTES = 50 * 1024 * 1024  # the protocol's limit, after decompression
_HEAD_BYTES = 4096

# Read with patterns, not an XML parser: real sitemaps are often ill-formed (a bare "&", a cut
# end), one slip must not cost the rest, and so no declared entity is ever expanded.
_ROOT = re.compile(
    r"(?:[^<]++|<\?[^>]*+>|<!--(?>.*?-->)|<!(?!--|DOCTYPE\s+html)[^<>]*+>?)*+"
    r"<([\w-]+:|)(urlset|sitemapindex)[\s>/]",
    re.DOTALL | re.IGNORECASE,
)
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_YEAR_OR_MONTH = re.compile(r"(\d{4})(-\d\d)?")


@dataclass(frozen=True, slots=True)
class Entry:
    url: Url
    modified: datetime | None  # in UTC


@dataclass(frozen=True, slots=True)
class Sitemap:
    is_index: bool  # its entries are other sitemaps
    entries: list[Entry]


def read_sitemap(body: bytes, url: Url) -> Sitemap | None:
    """The sitemap in `body`, or None if it is something else: its first 4 kB decide."""
    head = _inflate(body, _HEAD_BYTES)
    plain = head.replace(b"\0", b"")  # UTF-16
    if b"urlset" in plain or b"sitemapindex" in plain:
        root = _ROOT.match(decode(head)[0])
        if root is not None:
            text = decode(_inflate(body, _MAX_BYTES))[0]
            return Sitemap(root[2].lower() == "sitemapindex", _xml_entries(text, root[1], url))
    # Any list of URLs looks like a text sitemap, so the name must say that it is one.
    if "sitemap" in (url.path + url.query).lower():
        first = decode(head)[0].lstrip()
        if first[:8].lower().startswith(("http://", "https://")):
            lines = decode(_inflate(body, _MAX_BYTES))[0].splitlines()
            return Sitemap(False, [Entry(found, None) for found in map(parse, lines) if found])
    return None


def _inflate(body: bytes, limit: int) -> bytes:
    """The first `limit` bytes of the content. A damaged gzip stream gives what it can."""
    if not body.startswith(b"\x1f\x8b"):
        return body[:limit]
    stream = zlib.decompressobj(wbits=31)
    content = bytearray()
    with suppress(zlib.error):
        for start in range(0, len(body), _HEAD_BYTES):
            content += stream.decompress(body[start : start + _HEAD_BYTES], limit - len(content))
            if stream.eof or len(content) >= limit:
                break
    return bytes(content)


def _xml_entries(text: str, prefix: str, base: Url) -> list[Entry]:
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
            # Not html.unescape on the whole value, which would read "&copy=1" as "©=1".
            value = literal or _REFERENCE.sub(lambda found: unescape(found[0]), escaped or "")
            if field.lower() in records[-1]:
                records.append({})
            records[-1][field.lower()] = value.strip()
        elif records[-1] and not token[0].startswith("<!"):
            records.append({})
    return [
        Entry(url, _moment(record.get("lastmod", "")))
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
        return None
