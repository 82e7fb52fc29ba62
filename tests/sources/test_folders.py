"""`netres import FOLDER`."""

import json
import lzma
import os
from contextlib import closing

import pytest

from netres.demo.documents import make_docx, make_pdf, make_png
from netres.errors import NetresError
from netres.model.urls import parse, parse_stored, resolve
from netres.sources.folders.files import shown
from netres.sources.inputs import identify
from tests.support import zips
from tests.support.crawls import Netres
from tests.support.sources import (
    USERS,
    answer,
    arc_records,
    question,
    record,
    reply,
    seven_zip,
    table,
    zipped,
    zstd_frames,
)
from tests.support.web import html_page

BASE = "http://cs.test/db/"
GBK = os.fsdecode("习题".encode("gbk"))
LONG_AGO = (1e9, 1e9)


def pdf(text):
    return make_pdf(text, f"The notes on {text}")


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def test_a_folder_its_leftovers_and_its_changes(netres, tmp_path):
    good = {
        "第一章/讲义/a #1 100%.pdf": pdf("joins"),
        f"{GBK}/no-suffix": make_docx("Exercises", "Normalise this table"),
        "index.html": html_page("The course", ["第一章/", "/top", "http://a.test/"]),
        "old/all.zip": zips.zipped({"in/b.pdf": pdf("locks"), "run.sh": b"#!/bin/sh\n" * 9}),
        "web/1.warc.zst": zstd_frames([record("http://a.test/zst", reply(html_page("Zstd")))]),
        "web/2.arc": b"".join(arc_records({"http://a.test/arc": reply(html_page("Arc"))})),
    }
    other = {
        "README.md": "<h1>Not a page</h1>",
        "logo.png": make_png(),
        "lfs.pdf": "version https://git-lfs.github.com/spec/v1\n",
        "login.pdf": html_page("Log in first"),
        "empty.doc": "",
        "Users.xml": USERS,
    }
    bad = {
        "web/3.warc.gz": html_page("Too many requests"),
        "web/4.wet": record("http://a.test/text", b"Words", "conversion"),
        "cut.zip": good["old/all.zip"][:300],
        "part.rar": b"Rar!\x1a\x07\x00" + b"x" * 99,
    }
    folder = fill(tmp_path / "course", good | other | bad | {".git/c.pdf": pdf("hidden")})
    fill(tmp_path / "outside", {"d.pdf": pdf("private")})
    links = {"out": tmp_path / "outside", "out.pdf": tmp_path / "outside/d.pdf", "loop": folder}
    links["git"] = folder / ".git"
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.pdf")

    ran = netres.run("import", folder, ok=False)
    root = folder.as_uri()
    first = f"{root}/%E7%AC%AC%E4%B8%80%E7%AB%A0/%E8%AE%B2%E4%B9%89/a%20%231%20100%25.pdf"
    member = f"{root}/old/all.zip!/in/b.pdf"
    contexts = {
        first: "course > 第一章 > 讲义",
        f"{root}/%CF%B0%CC%E2/no-suffix": "course > 习题",
        f"{root}/index.html": "course",
        member: "course > old",
        **dict.fromkeys(["http://a.test/zst", "http://a.test/arc"]),
    }
    records = [json.loads(line) for line in netres.run("export", "--markdown").out.splitlines()]
    assert {one["url"]: one["context"] for one in records} == contexts
    assert all(one["text"] for one in records)
    passed_over, _, unreadable = ran.out.partition("Not read:")[2].partition("Could not be read:")
    for name in (*other, *links, ".git", "pipe.pdf", "old/all.zip!/run.sh"):
        assert f" {folder / name}\n" in passed_over
    assert f"it is hidden\n{'':15}{folder / '.git'}\n{'':15}{folder / 'git'}\n" in passed_over
    assert [name for name in bad if str(folder / name) not in unreadable] == []
    assert "git lfs pull" in netres.why(f"{root}/lfs.pdf")["detail"]

    # A file that is replaced counts as changed, even if the new one calls itself older.
    fill(folder, {"第一章/讲义/a #1 100%.pdf": pdf("sorts"), "new.pdf": pdf("logs")})
    fill(folder, {"index.html": html_page("The course, rewritten")})
    os.utime(folder / "第一章/讲义/a #1 100%.pdf", LONG_AGO)
    for name in bad:
        (folder / name).unlink()
    read_at = dict(netres.sql("SELECT url, checked_at FROM visited"))
    assert "README.md" in netres.run("import", folder).out
    read = {
        url
        for url, at in netres.sql("SELECT url, checked_at FROM visited")
        if at != read_at.get(url)
    }
    assert read == {first, f"{root}/new.pdf", f"{root}/index.html"}
    assert netres.content(first) == pdf("sorts")
    assert b"rewritten" in netres.content(f"{root}/index.html")
    netres.verify()

    if not netres.config.redis_url:
        netres.run("export", "--format", "warc", "-o", export := tmp_path / "export.warc.gz")
        with closing(Netres(tmp_path / "other")) as second:
            second.run("import", export)
            assert second.stored() == netres.stored()
        netres.run("remove", f"{root}/old", "--yes")
        assert netres.stored() == contexts.keys() - {member} | {f"{root}/new.pdf"}


def test_the_downloads_that_people_have(netres, tmp_path):
    def wacz(name):
        capture = record(f"http://a.test/{name}", reply(html_page(name)))
        return zips.zipped({"datapackage.json": b"{}", "archive/a.warc.gz": zipped([capture])})

    no_bytes = "sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ"  # wget gives a revisit this block digest
    same = {"WARC_Payload_Digest": "sha1:A"}
    records = [
        record("http://a.test/first", reply(html_page("Twice")), **same),
        record("http://a.test/again", reply(""), "revisit", WARC_Block_Digest=no_bytes, **same),
        record("http://a.test/cut", reply(html_page("Long").ljust(1 << 20)), year=2016),
    ]
    several = {"datapackage.json": b"{}", "1.wacz": wacz("one"), "2.wacz": wacz("two")}
    files = {"a.warc": b"".join(records), "all.wacz": zips.zipped(several)}
    folder = fill(tmp_path / "downloads", files)
    posts = [question(1, 2), answer(2, 1), question(3, 4), answer(4, 3, OwnerUserId=-2)]
    inner = seven_zip(tmp_path / "in", {"Posts.xml": table("posts", posts), "Users.xml": USERS})
    seven_zip(folder / "dump.7z", {"writers.stackexchange.com.7z": inner.read_bytes()})
    assert "Not read" not in netres.run("import", folder).out
    pages = {f"http://a.test/{name}" for name in ("first", "again", "one", "two")}
    assert netres.stored() == pages | {"https://writing.stackexchange.com/questions/1/question-1"}
    assert netres.outcome("http://a.test/cut") == "failed"


def test_a_base_and_a_folder_that_holds_the_collection(netres, site):
    live = site.add("/db/a.pdf", pdf("today"))
    netres.crawl("pdf", seeds=live)
    folder = fill(netres.folder, {"a.pdf": pdf("an old mirror"), "week (1)/b.pdf": pdf("trees")})
    os.utime(folder / "a.pdf", LONG_AGO)
    ran = netres.run("import", folder, "-a", f"base={site.url('/db')}")
    assert netres.stored() == {live, site.url("/db/week%20(1)/b.pdf")}
    assert netres.content(live) == pdf("today") and "a netres collection" in ran.out


def test_a_mirror_and_what_a_browser_saved(netres, tmp_path):
    saved = b"From: <Saved by Blink>\nMIME-Version: 1.0\nContent-Type: text/html\n"
    saved += (
        b"Content-Transfer-Encoding: quoted-printable\n\n<meta charset=3Dgbk><title>=BF=CE=B3=CC"
    )
    files = {
        "view.php?id=2&k=a%2Fb": html_page("Two"),
        "view.php?id=3.html": html_page("Three"),
        "old.asp?id=4": "<title>Four</title><p>It has no doctype.",
        "log.php?id=5": "only words",
        "Why?.pdf": pdf("reasons"),
        "saved.mhtml": saved + b"</title><p>Words.",
        "cut.html.part": html_page("Cut"),
    }
    ran = netres.run("import", fill(tmp_path / "db", files), "-a", f"base={BASE}")
    names = "view.php?id=2&k=a%2Fb", "view.php?id=3", "old.asp?id=4", "Why%3F.pdf", "saved.mhtml"
    assert netres.stored() == {BASE + name for name in names}
    assert netres.item(f"{BASE}saved.mhtml")["title"] == "课程"
    assert "log.php?id=5" in ran.out and "has not finished" in ran.out


@pytest.mark.parametrize("pack", ["site.zip", "site.7z"])
def test_the_pages_in_a_pack_are_imported(netres, tmp_path, pack):
    members = {
        "docs/一.html": '<meta charset="gbk"><title>关系代数</title><p>选择与投影。'.encode("gbk"),
        "long.html": html_page("Long").ljust(9000).encode(),
        "App.vue": b"<div>No page, though it begins with a tag</div>",
        "stub.html": b'<meta http-equiv=refresh content="0;url=b.pdf">Moved',
        "b.pdf": pdf("locks"),
        "c.pdf": html_page("Log in first").encode(),
    }
    if pack.endswith("7z"):
        seven_zip(tmp_path / pack, members)
    else:
        fill(tmp_path, {pack: zips.zipped(members)})
    arguments = "import", tmp_path / pack, "-a", f"base={BASE}", "-s", "NETRES_MAX_PAGE_BYTES=8000"
    said = netres.run(*arguments).out
    page = f"{BASE}{pack}!/docs/%E4%B8%80.html"
    assert netres.stored() == {page, f"{BASE}{pack}!/b.pdf"}
    assert (netres.item(page)["pagetype"], netres.item(page)["title"]) == ("webpage", "关系代数")
    assert netres.content(page) == members["docs/一.html"]
    assert "the page is over 8,000 bytes" in said


def test_a_name_with_tar_in_it_is_no_failed_download(tmp_path):
    files = {"gnu.tar.html": html_page("The manual"), "code.tar.md5": "d41d8cd98f  code.tar"}
    inputs = identify([str(fill(tmp_path / "db", files))])
    assert inputs.has_documents and not inputs.faults


def test_a_pack_is_no_fault_where_only_pages_are_wanted(local, tmp_path):
    files = {"a.html": html_page("A"), "all.zip": zips.zipped({"b.pdf": pdf("locks")})}
    local.run("import", fill(tmp_path / "db", files), "-a", "types=webpage")
    assert len(local.stored()) == 1


def test_under_a_base_only_a_files_own_change_outdoes_a_newer_copy(netres, tmp_path):
    def take(mirror, text, time):
        files = {"a.pdf": pdf(text), "p.zip": zips.zipped({"b.pdf": pdf(f"{text}, packed")})}
        folder = fill(tmp_path / mirror / "site", files)
        for name in files:
            os.utime(folder / name, (time, time))
        netres.run("import", folder, "-a", f"base={BASE}")
        return [netres.content(BASE + name) for name in ("a.pdf", "p.zip!/b.pdf")]

    assert take("2024", "first", 1.7e9) == [pdf("first"), pdf("first, packed")]
    assert take("2024", "restored", 1.5e9) == (kept := [pdf("restored"), pdf("restored, packed")])
    assert take("2001", "old", 1e9) == kept
    assert take("2001", "old", 1e9) == kept


def test_a_locked_warc_in_a_zip_is_named_and_stops_nothing(netres, tmp_path):
    packed = bytearray(zips.zipped({"a.warc.gz": zipped([record("http://a.test/", reply("A"))])}))
    packed[6] |= 1
    packed[packed.rindex(b"PK\1\2") + 8] |= 1
    folder = fill(tmp_path / "notes", {"a.pdf": pdf("a"), "z.zip": bytes(packed)})
    assert "a.warc.gz" in (said := netres.run("import", folder, ok=False).refusal())
    assert "locked" in said and netres.stored() == {(folder / "a.pdf").as_uri()}


@pytest.mark.parametrize("name", ["学习", "目录", "专业", "图片"])
def test_a_name_in_gbk_is_decoded_though_it_is_valid_utf8(name):
    assert shown(os.fsdecode(f"{name}/a.pdf".encode("gbk"))) == f"{name}/a.pdf"


@pytest.mark.parametrize("name", ["Лекции", "Übung", "Σημειώσεις", "α и β", "ϵ-net", "讲义"])
def test_a_name_in_utf8_stays(name):
    assert shown(name) == name


def test_one_emptied_file_does_not_fail_the_next_import(netres, tmp_path):
    folder = fill(tmp_path / "notes", {"a.pdf": pdf("a"), "b.pdf": pdf("b")})
    netres.run("import", folder)
    ran = netres.run("import", fill(folder, {"b.pdf": b""}))
    assert "kept as it was" in ran.out and netres.content((folder / "b.pdf").as_uri()) == pdf("b")


def test_a_file_that_has_moved_is_the_item_under_its_new_path(netres, tmp_path):
    files = {"a.pdf": pdf("a"), "b.pdf": pdf("b"), "p.zip": zips.zipped({"c.pdf": pdf("c")})}
    folder = fill(tmp_path / "notes", files)
    netres.run("import", folder)
    fill(folder, {f"新/{name}": content for name, content in files.items()})
    (folder / "a.pdf").unlink()
    (folder / "p.zip").unlink()
    netres.run("import", folder)
    items = {url for (url,) in netres.sql("SELECT url FROM fileinfo WHERE duplicate_of IS NULL")}
    new = (folder / "新").as_uri()
    assert items == {f"{new}/a.pdf", (folder / "b.pdf").as_uri(), f"{new}/p.zip!/c.pdf"}
    assert len(netres.stored()) == 6


@pytest.mark.parametrize(
    ("content", "is_fault"),
    [
        ('<?xml version="1.0"?>\n<rss><channel/></rss>', False),
        ('<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>', True),
        (html_page("Too many requests"), True),
        ("", True),
    ],
)
def test_a_posts_xml_is_a_fault_only_if_it_may_be_a_failed_download(tmp_path, content, is_fault):
    fill(tmp_path, {"a.pdf": pdf("a"), "blog/posts.xml": content})
    assert bool(identify([str(tmp_path)]).faults) == is_fault


def test_pages_with_one_text_and_other_pictures_are_no_copies(netres, tmp_path):
    pages = {f"{n}.html": f"<!-- {n} --><h1>Slide</h1><img src={n // 2}.png>" for n in range(3)}
    netres.run("import", fill(tmp_path / "slides", pages))
    copies = netres.sql("SELECT url FROM fileinfo WHERE duplicate_of IS NOT NULL")
    assert copies == [((tmp_path / "slides/1.html").as_uri(),)]


def test_a_pages_links_are_in_its_markdown_with_no_base(local, tmp_path):
    body = "<p>Read <a href=a.pdf>the notes</a> and <a href=http://a.test/x>this</a> before class."
    local.run("import", fill(tmp_path / "notes", {"index.html": body}))
    local.run("export", "--markdown", "-o", out := tmp_path / "out.jsonl")
    markdown = json.loads(out.read_text())["markdown"]
    assert f"({tmp_path.as_uri()}/notes/a.pdf)" in markdown and "(http://a.test/x)" in markdown


def test_archives_that_cannot_be_read_where_they_lie_are_named_and_stop_nothing(netres, tmp_path):
    warcs = [
        zipped([record(f"http://a.test/{n}", reply(html_page(f"Page {n}")))]) for n in range(4)
    ]
    posts = table("posts", [question(1, 2), answer(2, 1)])
    files = {
        "a.pdf": pdf("a"),
        "lab/Posts.xml": posts,
        "bad.wacz": zips.zipped(
            {"1.warc.gz": bytes(16) + warcs[0] + warcs[1], "2.warc.gz": warcs[2]}
        ),
        "xz.zip": zips.zipped({"d.warc.xz": lzma.compress(b"WARC/1.0")}),
        "data.zip": zips.zipped(
            {"datapackage.json": b"{}", "c.warc.gz": warcs[3], "r.pdf": pdf("r")}
        ),
    }
    folder = fill(tmp_path / "notes", files)
    seven_zip(folder / "crawl.7z", dict.fromkeys(["in.warc.gz", "OLD.ARC.GZ"], warcs[0]))
    seven_zip(folder / "two.7z", {"superuser.com/Posts.xml": posts, "meta/Posts.xml": posts})
    faults = netres.run("import", folder, ok=False).out.partition("Could not be read:")[2]
    for named in ("lab/Posts.xml", "1.warc.gz", "crawl.7z!/in.warc.gz", "two.7z"):
        assert named in faults
    assert "OLD.ARC.GZ" in faults and "d.warc.xz" in faults
    assert "c.warc.gz" not in faults
    documents = {f"{folder.as_uri()}/{one}" for one in ("a.pdf", "data.zip!/r.pdf")}
    assert netres.stored() == documents | {f"http://a.test/{n}" for n in range(4)}


def test_what_is_named_gets_its_url(tmp_path):
    fill(tmp_path, {"x/a.pdf": pdf("a"), "y/z/a.pdf": pdf("b"), "none/a.txt": "Words"})
    names = [str(tmp_path / name) for name in ("x/a.pdf", "y", "y/z", "y/../y")]
    folders = identify(names, base=BASE.replace("//", "//me:secret@")).folders
    assert [one.href(one.path) for one in folders] == [f"{BASE}x/a.pdf", f"{BASE}y"]
    for base in ("cs.test/db", f"{BASE}?path=", "file:///tmp/"):
        with pytest.raises(NetresError, match="-a base cannot be"):
            identify(names, base=base)
    with pytest.raises(NetresError, match="none holds no Stack"):
        identify([str(tmp_path / "none")])


def test_a_pack_is_not_taken_for_a_dump_or_a_web_archive_alone(tmp_path):
    seven_zip(tmp_path / "lab.7z", {"conf/users.xml": USERS, "lab.pdf": pdf("a")})
    sample = record("http://a.test/", reply("A page"))
    fill(tmp_path, {"lab.zip": zips.zipped({"sample.warc": sample, "lab.pdf": pdf("b")})})
    (tmp_path / "linked.warc").symlink_to("/elsewhere/a.warc")
    inputs = identify([str(tmp_path)])
    assert (inputs.dumps, len(inputs.warcs), inputs.folders[0].others) == ([], 1, set())
    assert ["linked.warc: it is a link" in fault for fault in inputs.faults] == [True]


def test_nothing_from_the_web_names_a_local_file():
    local = parse_stored("file:///course/a.html")
    assert resolve("../b c.pdf", local) == parse_stored("file:///b%20c.pdf")
    assert parse(local.href) is resolve(local.href, parse(BASE)) is None
    assert resolve(" FILE:/etc/passwd", parse(BASE)) is parse_stored("file://host/a") is None
