"""From WARC and WACZ files to their captures, with no collection."""

import base64
import gzip
import hashlib
import random
import zipfile
from contextlib import closing
from datetime import UTC, datetime

import pytest
from backports import zstd

from netres.codings import CutBody
from netres.model.tasks import Decision
from netres.sources.copies import ArchivedCopy, ReadProgress
from netres.sources.inputs import identify
from netres.sources.warc.captures import Captures
from tests.support.sources import arc_records, exchange, record, reply, zipped, zstd_frames

CHUNKED = "Transfer-Encoding: Chunked"
RECORDS = [
    record("", b"software: wget\r\n", "warcinfo"),
    record("http://a.test/early", reply(""), "revisit", WARC_Payload_Digest="sha1:A"),
    record("<http://a.test/wget>", reply("one"), WARC_Payload_Digest="sha1:A"),
    record("http://a.test/wget", b"GET /wget HTTP/1.1\r\n\r\n", "request"),
    record("dns:a.test", b"127.0.0.1"),
    record("http://u:secret@a.test/resource", b"two", "resource", WARC_Record_ID="<two>"),
    record("http://a.test/chunks", reply("2\r\nth\r\n3;x\r\nree\r\n0\r\n\r\n", CHUNKED)),
    record("http://a.test/unchunked", b"HTTP/1.1 100 Continue\r\n\r\n" + reply("four", CHUNKED)),
    record("http://a.test/课", b"HTTP/2 200\nX: a\n b\n\nfive"),
    record("http://a.test/by-id", b"", "revisit", WARC_Refers_To="<two>", WARC_Truncated="length"),
    record("http://a.test/orphan", reply(""), "revisit", WARC_Payload_Digest="sha1:B"),
    record("http://a.test/moved", reply("", "Location: /wget", status=301)),
    record("http://a.test/missing", reply("No", status=404)),
    record("http://a.test/truncated", reply("par"), WARC_Truncated="length"),
    record("http://a.test/short", reply("par", "Content-Length: 9")),
    record("http://a.test/range", reply("par", "Content-Range: bytes 0-2/9", status=206)),
    record("http://a.test/cut-chunks", reply("9\r\npar", CHUNKED)),
]
EXPECTED = {
    **{"/early": b"one", "/wget": b"one", "/resource": b"two", "/by-id": b"two"},
    **{"/chunks": b"three", "/unchunked": b"four", "/%E8%AF%BE": b"five"},
    **{"/moved": "redirected", "/missing": "http_error"},
    **dict.fromkeys(["/orphan", "/truncated", "/short", "/range", "/cut-chunks"], "failed"),
}


def respond(url, taken, headers, pieces):
    try:
        return ArchivedCopy(url, taken, b"".join(pieces))
    except CutBody:
        return ArchivedCopy(url, taken, Decision("failed"))


def read(path, content=None):
    if content is not None:
        path.write_bytes(content)
    inputs, reading = identify([str(path)]), ReadProgress()
    captures = Captures(inputs.warcs, respond, reading, 1000)
    copies = [copy for number in range(len(inputs.warcs)) for copy in captures.read(number)]
    captures.learn_places(captures.take_places())
    copies += captures.revisits()
    captures.close()
    assert not any("secret" in copy.url.href for copy in copies)
    found = {one.url.path: getattr(one.content, "outcome", one.content) for one in copies}
    return found, inputs.faults + reading.faults


def test_pages_that_a_long_sid_names_are_each_a_capture(tmp_path):
    urls = [f"http://a.test/t.jsp?sid={digit * 32}" for digit in "abc"]
    path = tmp_path / "a.warc"
    path.write_bytes(b"".join(record(url, reply(url[-1])) for url in [*urls, urls[0]]))
    with closing(Captures(identify([str(path)]).warcs, respond, ReadProgress(), 1000)) as captures:
        by_key = {one.url.key: one.content for one in captures.read(0)}
    assert list(by_key.values()) == [b"a", b"b", b"c"]


def test_a_forum_that_was_captured_in_two_sessions_has_each_page_once(tmp_path):
    urls = [f"http://a.test/t.php?t={n}&sid={digit * 32}" for digit in "ab" for n in range(3)]
    path = tmp_path / "a.warc"
    path.write_bytes(b"".join(record(url, reply(url[-1])) for url in urls))
    with closing(Captures(identify([str(path)]).warcs, respond, ReadProgress(), 1000)) as captures:
        assert len({one.url.key for one in captures.read(0)}) == 3


def wacz(path, records, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        archive.writestr("datapackage.json", "{}")
        archive.writestr("indexes/index.cdx.gz", gzip.compress(b"test,a)/ 2020"))
        archive.writestr("archive/a.warc", zipped(records[:4]))
        archive.writestr("archive/b.warc.gz", b"".join(records[4:]))
    return path


def test_every_form_gives_the_same(tmp_path):
    path, plain = tmp_path / "file", b"".join(RECORDS)
    for content in (plain, zipped(RECORDS), gzip.compress(plain)):
        assert read(path, content) == (EXPECTED, [])
    for compression in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        assert read(wacz(path, RECORDS, compression)) == (EXPECTED, [])
        with zipfile.ZipFile(tmp_path / "several", "w", compression) as several:
            several.write(wacz(path, RECORDS[:5]), "one.wacz")
            several.write(wacz(path, RECORDS[5:], zipfile.ZIP_DEFLATED), "two.wacz")
            several.writestr("datapackage.json", '{"profile": "multi-wacz-package"}')
        assert read(tmp_path / "several") == (EXPECTED, [])
    for dictionary in (None, "plain", "packed"):
        assert read(path, zstd_frames(RECORDS, dictionary)) == (EXPECTED, [])
    assert read(path, zstd.compress(plain)) == (EXPECTED, [])
    large = {f"/{n}": random.Random(n).randbytes(9).hex().encode() * 30_000 for n in range(3)}
    records = [record(f"http://a.test{name}", reply(body)) for name, body in large.items()]
    assert read(path, zstd_frames(records)) == (large, [])


@pytest.mark.parametrize("version", [1, 2])
def test_arc(tmp_path, version):
    replies = {"dns:a.test": b"10.0.0.1", "http://a.test/a b": reply("one\n")}
    replies |= {"http://a.test/no": reply("", status=404), "http://a.test/c": reply("two")}
    records, path = arc_records(replies, version), tmp_path / "file"
    expected = {"/a%20b": b"one\n", "/no": "http_error", "/c": b"two"}
    for content in (b"".join(records), zipped(records)):
        assert read(path, content) == (expected, [])
    del expected["/no"]
    found, (fault,) = read(path, b"".join(records).replace(b"no 10.0.0.1 1999", b"no \0"))
    assert found == expected and "no ARC record begins there" in fault


def test_an_arc_date_may_lack_its_seconds_and_captures_of_ftp_are_counted(tmp_path):
    replies = {"http://a.test/a": reply("one"), "ftp://me:secret@a.test/b.pdf": b"two"}
    (path := tmp_path / "old.arc").write_bytes(
        b"".join(arc_records(replies)).replace(b"19990203040506", b"199902030405")
    )
    reading = ReadProgress()
    with closing(Captures(identify([str(path)]).warcs, respond, reading, 1000)) as captures:
        assert [one.taken for one in captures.read(0)] == [datetime(1999, 2, 3, 4, 5, tzinfo=UTC)]
    assert [one.names for one in reading.unread.values()] == [["ftp://a.test/b.pdf"]]


@pytest.mark.parametrize("order", ["request first", "reply first"])
@pytest.mark.parametrize("link", ["request", "reply", None])
def test_only_replies_to_get_count(tmp_path, order, link):
    asked = [("/a", "POST"), ("/a", "GET"), ("/b", "POST"), ("/c", "GET"), ("/c", "HEAD")]
    pairs = [exchange(f"http://a.test{p}", m, reply(m), order, link) for p, m in asked]
    records = [one for pair in pairs for one in pair]
    if link:  # downloads that ran side by side
        records = [pair[side] for side in (0, 1) for pair in pairs]
    (path := tmp_path / "file").write_bytes(b"".join(records))
    copies = list(Captures(identify([str(path)]).warcs, respond, ReadProgress(), 1000).read(0))
    assert [getattr(one.content, "outcome", one.content) for one in copies] == [
        b"GET" if method == "GET" else "wrong_type" for _, method in asked
    ]


def test_common_crawls_unmarked_cuts(tmp_path):
    body, length = b"x" * (1 << 20), f"Content-Length: {1 << 20}"
    cases = {
        "/bare": (2016, [], "failed"),
        "/renamed": (2018, [length, "X-Crawler-Transfer-Encoding: chunked"], "failed"),
        "/longer": (2020, [length, "X-Crawler-Content-Length: 2000000"], "failed"),
        "/as-stated": (2018, [length, f"X-Crawler-{length}"], body),
        "/by-another": (2018, [length], body),
        "/later": (2020, [length, "X-Crawler-Transfer-Encoding: chunked"], body),
    }
    records = [
        record(f"http://a.test{path}", reply(body, *headers), year=year)
        for path, (year, headers, _) in cases.items()
    ]
    expected = {path: case[2] for path, case in cases.items()}
    assert read(tmp_path / "file", b"".join(records)) == (expected, [])
    about = record("", b"isPartOf: CC-MAIN-2018-17\r\n", "warcinfo")
    assert read(tmp_path / "file", about + records[4])[0] == {"/by-another": "failed"}


def pages(count):
    bodies = {f"/{n}": random.Random(n).randbytes(60).hex().encode() for n in range(count)}
    records = []
    for path, body in bodies.items():
        digest = base64.b32encode(hashlib.sha1(reply(body)).digest()).decode()
        records.append(
            record(f"http://a.test{path}", reply(body), WARC_Block_Digest=f"sha1:{digest}")
        )
    return bodies, records


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zstd.compress])
def test_a_cut_anywhere_keeps_the_whole_records_and_names_the_place(tmp_path, pack):
    bodies, records = pages(3)
    parts = [pack(one) for one in records]
    start, whole = len(parts[0]) + len(parts[1]), b"".join(parts)
    for end in range(start + 1, len(whole) - 4 * (pack is bytes), 3):
        found, (fault,) = read(tmp_path / "file", whole[:end])
        assert found == {path: bodies[path] for path in ("/0", "/1")}
        assert fault.startswith(f"{tmp_path / 'file'}, at byte {start:,}: ")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_corruption_costs_its_record_alone(tmp_path, pack):
    bodies, records = pages(3)
    first, middle, last = (pack(one) for one in records)
    del bodies["/1"]
    for at in (0, len(middle) - 60, len(middle) - 6):
        spoilt = middle[:at] + bytes([middle[at] ^ 0x55]) + middle[at + 1 :]
        found, (fault,) = read(tmp_path / "file", first + spoilt + last)
        assert found == bodies and f"at byte {len(first):,}: " in fault


def test_a_cut_wacz_gives_the_records_that_it_has(tmp_path):
    bodies, records = pages(7)
    whole = wacz(tmp_path / "file", records).read_bytes()
    found, (fault,) = read(tmp_path / "file", whole[: whole.index(bodies.pop("/6")) + 9])
    assert found == bodies and "list of members" in fault
