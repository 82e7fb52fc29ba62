"""`netres import`, as a user runs it."""

import gzip
import hashlib
import json
import shutil
import subprocess
from contextlib import closing
from urllib.parse import unquote

import brotli
import pytest
from backports import zstd

from netres.catalog.base import NoCollection
from netres.demo.documents import make_pdf, make_png
from tests.support import zips
from tests.support.crawls import Netres
from tests.support.qa_forums import Question2Answer
from tests.support.sources import USERS, answer, exchange, question, record, reply, table, zipped
from tests.support.web import html_page

SITE, FORUM = "http://a.test", "http://forum.test"
PDF = make_pdf("Lecture", "Indexes make a database quick")
ROWS = (
    "SELECT url, pagetype, sha256, title, CAST(question AS TEXT), flag FROM fileinfo ORDER BY url"
)


def dump(folder, numbers, **fields):
    (folder := folder / "superuser.com").mkdir(parents=True, exist_ok=True)
    rows = [question(n, n + 10_000, **fields) for n in numbers]
    rows += [answer(n + 10_000, n) for n in numbers]
    (folder / "Posts.xml").write_bytes(table("posts", rows))
    (folder / "Users.xml").write_bytes(USERS)
    return folder


def asked(n):
    return f"https://superuser.com/questions/{n}/question-{n}"


def page(path, text, *headers, year=2020, status=200):
    body = html_page(text, ["/linked"], title=text)
    return record(SITE + path, reply(body, *headers, status=status), year=year)


def forum_page(target):
    return record(FORUM + target, reply(Question2Answer("/{}").answer("", target)[2]))


def test_a_mixed_import_its_repeat_and_the_round_trip_of_an_export(netres, tmp_path):
    packed = html_page("Packed twice").encode()
    records = [
        *(page("/a", f"Version {year}", year=year) for year in (2018, 2021, 2019)),
        page("/a", "Gone", year=2022, status=404),
        page("/gate", "", "Location: /login", status=302),
        page("/gate", "Past the gate"),
        page("/missing", "No", status=404),
        page("/huge", "word " * 5000),
        record(f"{SITE}/br", reply(brotli.compress(packed), "Content-Encoding: br")),
        record(
            f"{SITE}/bomb", reply(gzip.compress(packed + b" " * 10**6), "Content-Encoding: gzip")
        ),
        record(f"{SITE}/cut", reply(gzip.compress(packed)[:-9], "Content-Encoding: gzip")),
        record(f"{SITE}/get?id=1", reply(PDF), WARC_Payload_Digest="sha1:PDF"),
        record(f"{SITE}/copy.pdf", reply(""), "revisit", WARC_Payload_Digest="sha1:PDF"),
        record(f"{SITE}/logo.png", reply(make_png(), label="image/png")),
        *map(forum_page, ["/3/why?start=10", "/3/why", "/6/why", "/4/why"]),
    ]
    (warc := tmp_path / "crawl.dat").write_bytes(zipped(records))
    command = "import", warc, dump(tmp_path, [1, 2]), "-s", "NETRES_MAX_PAGE_BYTES=20000"
    netres.run(*command, "-O", "items.jsonl")
    stored = {SITE + path for path in ("/a", "/gate", "/br", "/get?id=1", "/copy.pdf")}
    questions = {asked(1), asked(2), f"{FORUM}/3/why", f"{FORUM}/6/why"}
    assert netres.stored("quiz") == questions
    assert netres.stored() == stored | questions | {f"{FORUM}/3/why?start=10"}
    assert netres.stored() == {json.loads(x)["url"] for x in (netres.folder / "items.jsonl").open()}
    assert netres.item(f"{SITE}/a")["title"] == "Version 2021"
    assert (
        netres.sql("SELECT archived_at FROM fileinfo WHERE url = ?", f"{SITE}/a")[0][0].year == 2021
    )
    assert (netres.content(f"{SITE}/br"), netres.content(f"{SITE}/copy.pdf")) == (packed, PDF)
    for number, count in [(3, 13), (6, 10)]:  # the second page of 6 is not in the file
        assert len(json.loads(netres.item(f"{FORUM}/{number}/why")["question"])["answers"]) == count
    outcomes = {"/missing": "http_error", "/huge": "too_large", "/bomb": "too_large"}
    outcomes |= {"/cut": "failed", "/logo.png": "wrong_type", "/linked": "unknown", "/a": "stored"}
    assert {path: netres.outcome(SITE + path) for path in outcomes} == outcomes
    assert "lack its further page" in netres.why(f"{FORUM}/4/why")["detail"]
    assert netres.sql("SELECT url FROM visited WHERE outcome = 'queued' OR due_at > -1") == []

    before = netres.sql("SELECT * FROM fileinfo ORDER BY id")
    assert "Stored by this worker: nothing" in netres.run(*command).out
    assert netres.sql("SELECT * FROM fileinfo ORDER BY id") == before
    netres.verify()
    assert [*netres.files.glob(".spool/*"), *netres.files.parent.glob(".import/*")] == []

    if netres.config.redis_url:
        return
    netres.run("export", "--format", "warc", "-o", tmp_path / "export.warc.gz")
    with closing(Netres(tmp_path / "other")) as other:
        other.run("import", tmp_path / "export.warc.gz")
        mine, theirs = (
            sorted((*row[:4], json.loads(row[4] or "null"), row[5]) for row in one.sql(ROWS))
            for one in (netres, other)
        )
    assert mine == theirs


def test_an_older_copy_never_replaces_a_newer_and_damage_exits_non_zero(netres, site, tmp_path):
    live = site.page("/", "Live today")
    netres.crawl("webpage", seeds=live)
    old = dump(tmp_path / "old", [1, 2, 3], Body="Old beer", LastActivityDate="2021-01-01")
    new = dump(tmp_path / "new", [1], Body="New beer", LastActivityDate="2022-01-01")
    last = dump(tmp_path / "last", [2], Body="Last beer", LastActivityDate="2023-01-01")
    whole = [record(live, reply(html_page("Old beer"))), page("/beer", "Beer"), page("/tea", "Tea")]
    (warc := tmp_path / "cut.warc.gz").write_bytes(zipped([*whole, page("/cut", "Beer")])[:-40])
    ran = netres.run("import", new, old, last, warc, "-a", "keywords=beer", ok=False)
    assert f"cut.warc.gz, at byte {len(zipped(whole)):,}: it ends" in ran.refusal()
    assert netres.stored() == {live, f"{SITE}/beer", asked(1), asked(2), asked(3)}
    assert b"Live today" in netres.content(live) and netres.outcome(f"{SITE}/tea") == "keyword_miss"
    # Another crawl knows nothing of what this one took, so the rows alone must keep it out.
    netres.run("import", old, "-a", "crawl=again")
    texts = [json.loads(netres.item(asked(n))["question"])["text"] for n in (1, 2, 3)]
    assert texts == ["New beer", "Last beer", "Old beer"]
    netres.run("import", warc, ok=False)  # the keywords are not inherited
    assert netres.outcome(f"{SITE}/tea") == "stored"
    netres.verify()


def test_posts_older_packs_and_gone_rows(netres, site, tmp_path):
    def capture(year, *names):
        pack = zips.zipped({f"{name}.pdf": make_pdf(name, f"{name} of {year}") for name in names})
        return record(f"{SITE}/all.zip", reply(pack, label="application/zip"), year=year)

    def rows(one=netres):
        return sorted(one.sql("SELECT url, sha256, gone_at, revision FROM fileinfo"))

    votes = exchange(f"{SITE}/poll", "GET", reply(html_page("The poll")), year=2019)
    votes += exchange(f"{SITE}/poll", "POST", reply(html_page("Thanks")), "reply first", "request")
    (first := tmp_path / "1.warc").write_bytes(b"".join([*votes, capture(2018, "both", "old")]))
    (last := tmp_path / "2.warc").write_bytes(capture(2021, "both", "new"))
    (between := tmp_path / "3.warc").write_bytes(capture(2019, "brief"))
    netres.run("import", first, last, "-a", "unpack=zip")
    before = rows()
    assert [(url.rpartition("/")[2], gone and gone.year) for url, _, gone, _ in before] == [
        *(("both.pdf", None), ("new.pdf", None), ("old.pdf", 2021), ("poll", None))
    ]
    assert b"The poll" in netres.content(f"{SITE}/poll")
    # Other rules have every copy read again.
    netres.run("import", between, first, "-a", "unpack=zip", "-a", "exclude=none")
    assert rows() == before
    netres.verify()

    netres.run("export", "--format", "warc", "-o", export := tmp_path / "export.warc.gz")
    with closing(Netres(tmp_path / "other")) as other:
        other.run("import", export)
        assert [row[:3] for row in rows(other)] == [row[:3] for row in before]
        assert other.outcome(f"{SITE}/all.zip!/old.pdf") == "gone"
    netres.run("import", export, "-a", "crawl=again")
    assert rows() == before


def test_a_guess_is_undone_by_retry_and_none_is_made_of_a_url(local, tmp_path):
    visit = "?visit={}a81f3c9e07b54d26a81f3c9e07b54d2".format
    bodies = {f"/p{visit(n)}": html_page("One page", [f"/p{visit(n + 2)}"]) for n in range(2)}
    records = [record(SITE + path, reply(body)) for path, body in bodies.items()]
    (warc := tmp_path / "a.warc").write_bytes(b"".join([*records, page("/a/b" * 6 + "/", "Deep")]))
    assert "a new session id" in local.run("import", warc).out and len(local.stored()) == 2
    local.run("retry", "--outcome", "trap")
    local.run("import", warc)
    assert len(local.stored()) == 3


def test_an_import_says_nothing_of_pagers_since_it_turns_none(local, tmp_path):
    pager = """<p>News<a href="javascript:__doPostBack('list','Page$2')">下一页</a>"""
    (warc := tmp_path / "a.warc").write_bytes(record(f"{SITE}/news", reply(pager)))
    assert "pager" not in local.run("import", warc).out and local.stored() == {f"{SITE}/news"}


def test_a_refusal_leaves_nothing_behind(local, tmp_path):
    (tmp_path / "page.warc").write_text("<html>Log in first</html>")
    assert (
        "page.warc is no Stack" in local.run("import", tmp_path / "page.warc", ok=False).refusal()
    )
    with pytest.raises(NoCollection):
        local.stored()


def test_files_of_wget_common_crawl_and_webrecorder(local, site, tmp_path, shared_data):
    if not shutil.which("wget"):
        pytest.skip("wget is not installed")
    urls = {site.page("/", "Home", ["/a.pdf"]), site.add("/a.pdf", PDF)}
    wget = ["wget", "-qr", "--no-proxy", "--warc-file=mirror", "--warc-cdx", site.url()]
    subprocess.run(wget, cwd=tmp_path, check=True)
    again = ["--warc-file=again", "--warc-dedup=mirror.cdx", "--no-warc-compression"]
    subprocess.run([*wget[:3], *again, site.url()], cwd=tmp_path, check=True)
    assert b"WARC-Type: revisit" in (tmp_path / "again.warc").read_bytes()
    local.run(
        "import",
        tmp_path / "again.warc",
        tmp_path / "mirror.warc.gz",
        shared_data / "sources" / "warc",
    )
    hashes = dict(local.sql("SELECT url, substr(sha256, 1, 12) FROM fileinfo"))
    assert hashes.pop("https://an.wikipedia.org/wiki/Escopete") == "44cc04811a9e"
    assert hashes.pop("http://www.example.com/") == "ea8fac7c65fb"
    assert hashes.keys() == urls
    assert hashes[site.url("/a.pdf")] == hashlib.sha256(PDF).hexdigest()[:12]


def test_not_found_pages_that_differ_only_in_their_own_url_are_duplicates(netres, tmp_path):
    missing = ["/old/alpha", "/old/beta", "/show?id=7", "/%E8%AF%BE%E7%A8%8B"]
    texts = {path: f"The page {unquote(path)} was not found." for path in missing}
    texts |= {f"/bug/{n}": f"File not found in /bug/{n}, at line {n * 11}." for n in (1, 2)}
    texts |= {path: f"You are at {path} now." for path in ("/here", "/there")}
    records = [record(SITE + path, reply(html_page(text))) for path, text in texts.items()]
    (warc := tmp_path / "crawl.warc.gz").write_bytes(zipped(records))
    netres.run("import", warc)
    assert len(netres.stored()) == len(texts)
    items = {url for (url,) in netres.sql("SELECT url FROM fileinfo WHERE duplicate_of IS NULL")}
    own_text = {SITE + path for path in texts if path not in missing}
    assert own_text <= items
    assert len(items - own_text) == 1


def whole(body):
    """With its length declared, a cut document is what the site had."""
    return reply(body, f"Content-Length: {len(body)}")


def test_an_older_capture_takes_the_place_of_a_newer_one_that_is_of_no_use(netres, tmp_path):
    poor = {"/cut.pdf": PDF[:300], "/empty": b"", "/wall.pdf": html_page("Members only")}
    good = {"/cut.pdf": PDF, "/empty": html_page("Notes").encode(), "/wall.pdf": PDF + b"\n"}
    for year, bodies in ((2023, poor), (2021, good)):
        records = (record(SITE + path, whole(body), year=year) for path, body in bodies.items())
        (path := tmp_path / f"{year}.warc").write_bytes(b"".join(records))
        netres.run("import", path)
    assert {path: netres.content(SITE + path) for path in good} == good


def test_a_capture_from_the_future_keeps_no_other_out(netres, tmp_path):
    (path := tmp_path / "a.warc").write_bytes(
        page("/", "Bad clock", year=2999) + page("/", "Right")
    )
    netres.run("import", path)
    assert b"Right" in netres.content(f"{SITE}/")


@pytest.mark.parametrize("status", [200, 304])
def test_a_revisit_has_its_own_headers_and_the_originals_body(netres, tmp_path, status):
    body = gzip.compress(html_page("Notes").encode())
    same = {"WARC_Payload_Digest": "sha1:A"}
    first = record(f"{SITE}/", reply(body, "Content-Encoding: gzip"), **same)
    again = reply("", "X-Robots-Tag: noai", status=status)
    (path := tmp_path / "a.warc").write_bytes(
        first + record(f"{SITE}/", again, "revisit", 2024, **same)
    )
    netres.run("import", path)
    assert b"Notes" in netres.content(f"{SITE}/")
    netres.run("extract")
    assert json.loads(netres.sql("SELECT opt_out FROM fileinfo")[0][0]) == ["noai"]


def test_zstd_with_skippable_frames_is_read_and_a_long_window_is_named(local, tmp_path):
    skippable = b"\x50\x2a\x4d\x18\x04\0\0\0size"
    (path := tmp_path / "a.warc.zst").write_bytes(skippable + zstd.compress(page("/", "Notes")))
    local.run("import", path)
    assert local.stored() == {f"{SITE}/"}
    long = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 30})
    path.write_bytes(long.compress(page("/b", "More")) + long.flush())
    assert "--long=31" in local.run("import", path, ok=False).refusal()


def test_the_newest_readable_capture_wins_whatever_was_imported_before(netres, tmp_path):
    def take(ok=True, **bodies):
        records = (
            record(f"{SITE}/a.pdf", whole(one), year=int(y[1:])) for y, one in bodies.items()
        )
        (path := tmp_path / f"{min(bodies)}.warc").write_bytes(b"".join(records))
        netres.run("import", path, ok=ok)
        return netres.content(f"{SITE}/a.pdf")

    assert take(y2023=PDF[:300], y2018=html_page("Coming soon")) == PDF[:300]
    assert take(y2019=PDF) == PDF
    assert take(ok=False, y2023=PDF[:300]) == PDF
    assert take(y2021=(newer := make_pdf("Lecture", "Joins"))) == newer
