"""Reads the HTTP reply in a WARC record, and tells whether the record holds all of it."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import quote_from_bytes

from netres.codings import CutBody
from netres.crawl.decisions import describe
from netres.messages import say
from netres.model.outcomes import Outcome
from netres.model.tasks import Decision, Link
from netres.model.urls import Url, resolve
from netres.sources.warc.records import Fields, WarcRecord, read_fields

Head = tuple[int | None, Fields]  # a reply's status and headers

_STATUS = re.compile(rb"HTTP/[\d.]+ +(\d{3})\b")
_CHUNK = re.compile(rb"([0-9A-Fa-f]{1,15})[ \t]*(?:;.*)?\r?\n")
_RANGE = re.compile(rb"bytes 0-(\d{1,18})/(\d{1,18})")
_ASCII = bytes(range(0x20, 0x7F))
_LONGEST_LINE = 8192
_OF_THE_BODY = (b"content-encoding", b"content-length", b"transfer-encoding")
# Until August 2019 Common Crawl cut a body at this size, and did not always say so.
_COMMON_CRAWL_CUT, _CUTS_MARKED_SINCE = 1 << 20, datetime(2019, 8, 15, tzinfo=UTC)


def read_head(record: WarcRecord) -> Head:
    """Returns the HTTP status and headers. A resource has only its type."""
    if record.get("warc-type").lower() == "resource":
        label = record.fields.get("content-type", b"")
        return 200, [(b"Content-Type", label), (b"Content-Length", b"%d" % record.left)]
    while found := _STATUS.match(record.read(_LONGEST_LINE, line=True)):
        headers = read_fields(lambda size: record.read(size, line=True))
        if headers is None and record.left:
            break
        if int(found[1]) >= 200:  # "100 Continue" comes before the real reply
            return int(found[1]), headers or []
    return None, []


def renewed(original: Fields, status: int | None, own: Fields) -> Fields:
    """Returns a revisit's headers, with those of the original that say how its body is stored.

    A 304 only names what has changed, and some archivers keep no header of a revisit.
    """
    own = [field for field in own if field[0].lower() not in _OF_THE_BODY]
    names = {name.lower() for name, _ in own}
    earlier = [field for field in original if field[0].lower() not in names]
    if status == 200 and own:
        earlier = [one for one in earlier if one[0].lower() in (*_OF_THE_BODY, b"content-type")]
    return earlier + own


def unless_whole(
    record: WarcRecord, url: Url, status: int | None, headers: Fields, was_cut: bool
) -> Decision | None:
    if status is None:
        return Decision(Outcome.FAILED, say("no_http_reply", "its record holds no HTTP reply"))
    if 300 <= status < 400 and (location := _header(headers, b"location")):
        target = resolve(ascii_url(location), url)
        if target:
            return Decision(
                Outcome.REDIRECTED, say("leads_to", "to {url}", url=target), target=Link(target)
            )
    if not 200 <= status < 300:
        return Decision(Outcome.HTTP_ERROR, describe(status))
    part = _RANGE.match(_header(headers, b"content-range"))
    length = _header(headers, b"content-length")
    is_short = length.isdigit() and len(length) < 19 and int(length) > record.left
    if (
        was_cut
        or record.get("warc-truncated")
        or record.get("warc-segment-number")
        or (status == 206 and not (part and int(part[1]) + 1 == int(part[2])))
        or (is_short and not _header(headers, b"transfer-encoding"))
    ):
        return Decision(
            Outcome.FAILED, say("partial_capture", "the archive holds only a part of it")
        )
    return None


def is_cut_unmarked(size: int, taken: datetime, headers: Fields, by_common_crawl: bool) -> bool:
    """Common Crawl stores a body decoded, with its own length, and renames the site's headers."""
    renamed = {name.lower(): value for name, value in headers if name.lower()[:10] == b"x-crawler-"}
    stated = renamed.get(b"x-crawler-content-length", b"")
    if stated.isdigit() and len(stated) < 19 and b"x-crawler-content-encoding" not in renamed:
        return int(stated) > size
    is_vouched_for = _header(headers, b"content-length") and not (renamed or by_common_crawl)
    return size == _COMMON_CRAWL_CUT and taken < _CUTS_MARKED_SINCE and not is_vouched_for


def body_of(record: WarcRecord, headers: Fields) -> Iterator[bytes]:
    """Yields the body without its chunks' frames.

    Some archivers remove those, and leave the header.
    """
    if b"chunked" in _header(headers, b"transfer-encoding").lower():
        line = record.read(_LONGEST_LINE, line=True)
        if _CHUNK.fullmatch(line):
            yield from _chunks(record, line)
            return
        yield line
    yield from iter(record.read, b"")


def _chunks(record: WarcRecord, line: bytes) -> Iterator[bytes]:
    while found := _CHUNK.fullmatch(line):
        left = int(found[1], 16)
        if not left:
            return
        while left and (piece := record.read(min(left, 1 << 16))):
            left -= len(piece)
            yield piece
        record.read(2, line=True)
        line = record.read(_LONGEST_LINE, line=True)
    raise CutBody(say("last_chunk_missing", "its last chunk is missing"))


def _header(headers: Fields, name: bytes) -> bytes:
    return next((value for key, value in headers if key.lower() == name), b"")


def ascii_url(href: bytes) -> str:
    """Raw bytes in a URL were sent as they are, whatever their encoding."""
    return quote_from_bytes(href, _ASCII)
