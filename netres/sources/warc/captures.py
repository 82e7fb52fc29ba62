"""The captures in WARC files: for each URL a response, or the reason why there is none."""

import json
import marshal
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count

from netres.catalog.base import Row
from netres.catalog.staging import WarcIndex
from netres.messages import say
from netres.model.item_ids import FirstIds
from netres.model.outcomes import Outcome
from netres.model.tasks import Decision
from netres.model.url_secrets import without_secrets
from netres.model.urls import Url, parse, parse_stored
from netres.sources.copies import ArchivedCopy, ReadProgress
from netres.sources.warc.methods import Mark, Requests
from netres.sources.warc.records import (
    Damage,
    Fields,
    Place,
    Records,
    WarcFile,
    WarcRecord,
)
from netres.sources.warc.replies import (
    Head,
    ascii_url,
    body_of,
    is_cut_unmarked,
    read_head,
    renewed,
    unless_whole,
)
from netres.sources.warc.rereading import Rereader

# Makes a URL's copy from its date, its headers and its body as sent, or says why it is left out.
Respond = Callable[[Url, datetime, Fields, Iterable[bytes]], ArchivedCopy]

_UNDATED = datetime.fromtimestamp(1, UTC)  # older than any other copy
_NO_ORIGINAL = say(
    "revisit_without_capture",
    "it repeats an earlier capture that these files lack: import both files together",
)
_NO_PAGES = (
    "holds no pages, only their text or their metadata, as a WET or a WAT file does: "
    "download the WARC file that it was made from"
)
_REPLIES = ("response", "resource", "revisit")
_UNPACKED_PER_BYTE = 8  # at most, as a rule. It places a record in a file that is one gzip member
_MOST_HELD, _MOST_HELD_BYTES = 8, 8 << 20
_COMMON_CRAWL = re.compile(rb"CC-MAIN|CC-NEWS|common ?crawl", re.IGNORECASE)


@dataclass(slots=True)
class _Capture:
    """A reply that is held back, since its request or its exported row may follow it."""

    mark: Mark
    copy: ArchivedCopy  # a revisit's has no content
    digest: str
    is_ours: bool = True  # another worker's is held only for the request that it names
    place: Place | None = None  # of a whole reply
    repeats: str = ""  # the name of the record that a revisit refers to
    head: Head = (None, [])  # a revisit's own


class Captures:
    """Reads the captures in web archives. Its calls block, and it is not thread-safe."""

    def __init__(
        self, files: Sequence[WarcFile], respond: Respond, reading: ReadProgress, max_row_bytes: int
    ) -> None:
        self._files, self._respond, self._reading = files, respond, reading
        self._max_row_bytes = max_row_bytes
        self._index, self._rereader = WarcIndex(), Rereader()
        self._found: list[Row] = []

    def read(self, number: int) -> Iterator[ArchivedCopy]:
        """Yields one file's copies, but for its revisits."""
        file = self._files[number]
        self._reading.begin(file.name, file.size)
        for capture in _FileReading(file, self._respond, self._reading, self._max_row_bytes):
            mark, copy, digest = capture.mark, capture.copy, capture.digest
            key, seconds = mark.key.hex(), mark.taken.timestamp()
            if capture.place:
                self._found.append((key, seconds, digest, mark.name, number, *capture.place))
            if copy.content is None:
                head = marshal.dumps(capture.head)
                self._index.add_revisit(copy.url.href, key, seconds, digest, capture.repeats, head)
            else:
                yield copy

    def take_places(self, least: int = 0) -> list[Row]:
        """Hands over where the captures lie that were read, if there are that many."""
        if len(self._found) < least:
            return []
        found, self._found = self._found, []
        return found

    def learn_places(self, places: Sequence[Row]) -> None:
        """Takes what any worker's `take_places` gave. The methods below need those of all files."""
        self._index.add(places)

    def has_revisits(self) -> bool:
        return self._index.has_revisits()

    def revisits(self) -> Iterator[ArchivedCopy]:
        for href, seconds, head, original in self._index.take_revisits():
            if url := parse(href):
                taken = datetime.fromtimestamp(seconds, UTC)
                copy = original and self._read_again(url, taken, original, marshal.loads(head))
                if not copy:
                    self._reading.note(url.href, _NO_ORIGINAL)
                yield copy or ArchivedCopy(url, taken, Decision(Outcome.FAILED, _NO_ORIGINAL))

    def newest(self, url: Url, taken: datetime) -> ArchivedCopy | None:
        """Returns a URL's newest capture, such as a question's further page."""
        found = self._index.newest(url.key.hex())
        return self._read_again(url, taken, found) if found else None

    def in_order(self, keys: Mapping[int, bytes]) -> list[int]:
        """Sorts ids by where their URL's newest capture lies, which is the cheapest order."""
        return sorted(keys, key=lambda id_: self._index.newest(keys[id_].hex()) or ())

    def close(self) -> None:
        self._index.close()
        self._rereader.close()

    def _read_again(
        self, url: Url, taken: datetime, where: Sequence[int], revisit: Head = (None, [])
    ) -> ArchivedCopy | None:
        number, *place = where
        with suppress(Damage):  # the file has changed since its first reading
            record = self._rereader.record_at(self._files[number], Place(*place))
            headers = read_head(record)[1]
            return self._respond(url, taken, renewed(headers, *revisit), body_of(record, headers))
        return None


class _FileReading:
    """One pass over one file, which yields the captures in this worker's share."""

    def __init__(
        self, file: WarcFile, respond: Respond, reading: ReadProgress, max_row_bytes: int
    ) -> None:
        self._file, self._respond, self._reading = file, respond, reading
        self._max_row_bytes = max_row_bytes
        self._held: deque[_Capture] = deque()
        self._requests, self._first_ids = Requests(), FirstIds()
        self._kinds: set[str] = set()  # of the records that have a page's URL
        self._by_common_crawl = False
        self._furthest = 0

    def __iter__(self) -> Iterator[_Capture]:
        file, reading, held = self._file, self._reading, self._held
        records, recovering, is_damaged = Records(file), False, False
        positions = count()
        while True:
            try:
                for record in records:
                    reading.done = records.offset
                    self._read_record(next(positions), record)
                    record.finish()
                    recovering = False
                    while len(held) > _MOST_HELD or (
                        len(held) > 1 and sum(one.copy.size for one in held) > _MOST_HELD_BYTES
                    ):
                        yield from self._release()
                    is_over = reading.share.is_over and not any(one.is_ours for one in held)
                    if reading.stopping or is_over:
                        return
                break
            except Damage as damage:
                if self._is_ours(records.place) and not (recovering or file.salvaged):
                    reading.fault(f"{file.name}, at {records.place}: {damage}")
                recovering = is_damaged = True
                if not records.recover():
                    break
        while held:
            yield from self._release()
        is_empty = self._kinds.isdisjoint(_REPLIES) and not (is_damaged or file.salvaged)
        if is_empty and reading.share.has(1, 1):
            if self._kinds & {"conversion", "metadata"}:
                reading.fault(f"{file.name} {_NO_PAGES}")
            else:
                reading.note(file.name, "it holds no capture of a page")

    def _is_ours(self, place: Place) -> bool:
        """The answer rests on the file's bytes alone, so all workers draw the same lines."""
        self._furthest = max(self._furthest, place.offset + place.skip // _UNPACKED_PER_BYTE)
        return self._reading.share.has(self._furthest, self._file.size)

    def _read_record(self, position: int, record: WarcRecord) -> None:
        kind, is_ours = record.get("warc-type").lower(), self._is_ours(record.place)
        if kind == "warcinfo":
            self._by_common_crawl = bool(_COMMON_CRAWL.search(record.read()))
        elif kind == "metadata" and self._held and self._held[-1].is_ours:
            self._read_row(self._held[-1], record)
        target = ascii_url(record.fields.get("warc-target-uri", b"").strip(b"<>"))
        url = parse_stored(target) if self._file.is_export else parse(target)
        if url is None:
            if is_ours and kind in _REPLIES and target.lower().startswith("ftp:"):
                self._reading.note(without_secrets(target), "it is a capture of FTP")
            return
        url = self._first_ids.told_apart(url)
        self._kinds.add(kind)
        taken = read_date(record.get("warc-date"))
        # A date in the future is corrupt, and would keep every later capture out.
        is_dated = taken and taken < datetime.now(UTC) + timedelta(days=1)
        mark = Mark.of(record, position, url.key, taken if taken and is_dated else _UNDATED)
        if kind == "request":
            self._requests.add(mark, record)
        elif kind in _REPLIES:
            if is_ours:
                capture = self._read_reply(kind, url, mark, record)
            else:
                capture = _Capture(mark, ArchivedCopy(url, mark.taken, None), "", is_ours=False)
            record.finish()
            self._held.append(capture)

    def _read_reply(self, kind: str, url: Url, mark: Mark, record: WarcRecord) -> _Capture:
        taken, digest = mark.taken, record.get("warc-payload-digest")
        status, headers = read_head(record)
        if kind == "revisit" and status in (None, 200, 304):
            repeats = record.get("warc-refers-to")
            return _Capture(
                mark,
                ArchivedCopy(url, taken, None),
                digest,
                repeats=repeats,
                head=(status, headers),
            )
        was_cut = kind == "response" and is_cut_unmarked(
            record.left, taken, headers, self._by_common_crawl
        )
        if decision := unless_whole(record, url, status, headers, was_cut):
            return _Capture(mark, ArchivedCopy(url, taken, decision), digest)
        copy = self._respond(url, taken, headers, body_of(record, headers))
        return _Capture(mark, copy, digest, place=record.place)

    def _read_row(self, capture: _Capture, record: WarcRecord) -> None:
        """Gives a copy the row that `record` holds, if this is netres' own export."""
        is_json = record.get("content-type") == "application/json"
        if is_json and record.get("warc-refers-to") == capture.mark.name:
            with suppress(ValueError, RecursionError):
                row = json.loads(record.read(self._max_row_bytes))
                record.finish()
                if isinstance(row, dict) and {"pagetype", "sha256", "revision"} <= row.keys():
                    taken = read_date(row.get("archived_at")) or capture.copy.taken
                    gone_at = read_date(row.get("gone_at"))
                    capture.copy = capture.copy._replace(row=row, taken=taken, gone_at=gone_at)

    def _release(self) -> Iterator[_Capture]:
        """Only a reply to GET is what a URL holds. A revisit may repeat any reply's body."""
        capture = self._held.popleft()
        mark, copy = capture.mark, capture.copy
        method = self._requests.method_of(mark, {one.mark.partner for one in self._held} - {""})
        if method != "GET":
            detail = say(
                "capture_not_get",
                "its capture is of a reply to {method}, and only those to GET count",
                method=method,
            )
            capture.copy = ArchivedCopy(copy.url, copy.taken, Decision(Outcome.WRONG_TYPE, detail))
            capture.mark = mark._replace(key=b"")
        if capture.is_ours:
            yield capture


def read_date(text: object) -> datetime | None:
    """Reads an ISO 8601 time, to the second as the catalog keeps it. With no zone it is in UTC."""
    try:
        time = datetime.fromisoformat(str(text)).replace(microsecond=0)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
