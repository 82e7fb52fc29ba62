"""Exports of a part: workbooks, folders of files, streams, and cursors that pass over clocks."""

import csv
import io
import subprocess
import sys

import openpyxl
import pytest

from netres.query.export import FORMATS, ExportOptions, write_export
from netres.query.export.outputs import output
from netres.query.search import update_index
from tests.query.test_export import SITE, fill, lines, run
from tests.support.collections import Builder
from tests.support.collections import builder as builder


@pytest.fixture
def local(tmp_path):
    with Builder(tmp_path / "home") as made:
        yield made


def test_a_workbooks_text_stays_text(local, tmp_path):
    titles = ["=1+1", "007", "2025-03-01", "#N/A", "课程"]
    for n, title in enumerate(titles):
        local.add(f"{SITE}/{n}", "a\x01b" + "长" * 40_000 * (n == 4), title, "pdf")
    assert run(local, tmp_path / "q.XLSX") == 0
    with (tmp_path / "q.XLSX").open("rb") as file:
        header, *rows = openpyxl.load_workbook(file).active.rows
    rows = [{name.value: cell for name, cell in zip(header, row, strict=True)} for row in rows]
    assert [(r["title"].value, r["title"].data_type) for r in rows] == [(t, "s") for t in titles]
    assert (rows[0]["id"].value, rows[0]["text"].value) == (1, "a b")
    assert (len(rows[4]["text"].value), rows[4]["truncated"].value) == (32_767, "text")


def test_files_are_copied_under_readable_names_with_a_manifest(local, tmp_path):
    def handed_over():
        options = "--with-files", folder, "--cursor", tmp_path / "cursor"
        assert run(local, tmp_path / "out", *options) == 0
        with (folder / "manifest.csv").open(encoding="utf-8-sig", newline="") as file:
            return {int(row["id"]): row["file"] for row in csv.DictReader(file)}

    folder, names = (
        tmp_path / "files",
        ["第一章 绪论.pdf", "20240301153000123.pdf", "../../x:*.pdf"],
    )
    for n, name in enumerate(names):
        local.add(f"{SITE}/{n}", f"text {n}", "Title", "pdf", original_name=name)
    first = handed_over()
    stems = ["第一章 绪论-1", "Title-2", "x-3"]
    assert list(first.values()) == [f"pdf/site.example/{stem}.pdf" for stem in stems]
    assert [record["file"] for record in lines(tmp_path / "out")] == list(first.values())
    assert (folder / first[2]).read_bytes() == b"%PDF text 1"
    local.add(f"{SITE}/page", "words", "长" * 300)
    second = handed_over()
    assert second.items() > first.items() and (folder / second[4]).is_file()
    local.add(f"{SITE}/page", "other words", "Renamed")
    assert handed_over()[4].endswith("Renamed-4.html") and not (folder / second[4]).exists()

    (folder / "manifest.csv").write_text("someone's own")
    assert run(local, tmp_path / "out", "--with-files", folder) == 1
    assert (folder / "manifest.csv").read_text() == "someone's own"


def test_the_output_and_the_cursor_may_be_in_the_new_folder(local, tmp_path):
    local.add(f"{SITE}/page", "words", "Title")
    folder = tmp_path / "new"
    options = "--with-files", folder, "--cursor", folder / "cursor"
    assert run(local, folder / "items.jsonl", *options) == 0
    (record,) = lines(folder / "items.jsonl")
    assert (folder / record["file"]).is_file()


def test_a_cursor_passes_over_a_clock_or_a_token_but_never_a_change(builder, tmp_path):
    def crawl(n, text):
        form = f"<form><input type=hidden name=csrf value=t{n}></form>"
        page = f"<article><p>{text}</article>{form}<footer>Server time 10:0{n}:00</footer>"
        builder.add(f"{SITE}/page", body=page.encode())

    def news(cursor="cursor"):
        assert run(builder, tmp_path / "out", "--cursor", tmp_path / cursor) == 0
        return [record["text"] for record in lines(tmp_path / "out")]

    crawl(1, "Room 101")
    assert news() == news("slow") == ["Room 101"]
    crawl(2, "Room 101")
    assert news() == []
    crawl(3, "Room 102")
    assert news() == ["Room 102"]
    crawl(4, "Room 102")
    assert (news(), news("slow"), news("new")) == ([], ["Room 102"], ["Room 102"])


KILLED = """
import os, sys
from netres.cli.main import main
if sys.argv.pop(1) == "named":
    del os.O_TMPFILE  # as on macOS, or on a network disk
os.fsync = lambda _: os._exit(9)
main(sys.argv[1:])
"""


@pytest.mark.parametrize("drafts", ["nameless", "named"])
def test_a_killed_export_leaves_no_draft_behind(local, tmp_path, monkeypatch, drafts):
    if drafts == "nameless" and sys.platform != "linux":
        pytest.skip("only Linux has files with no name")
    local.add(f"{SITE}/a.pdf", "one", "Title", "pdf")
    folder = tmp_path / "exports"
    folder.mkdir()
    options = "--with-files", folder / "files"
    command = [sys.executable, "-c", KILLED, drafts, "export", "-o", folder / "first", *options]
    assert subprocess.run([*command, *local.options], check=False).returncode == 9
    left = [path.suffix for path in folder.rglob("*") if path.is_file()]
    assert left == [".part"] * 3 * (drafts == "named")
    monkeypatch.delattr("os.O_TMPFILE", raising=False)
    with output(folder / "of another export") as other:
        other.write(b"still at work")
        assert run(local, folder / "second", *options) == 0
    names = sorted(path.name for path in folder.rglob("*") if path.is_file())
    assert names == ["README.md", "Title-1.pdf", "manifest.csv", "of another export", "second"]


def test_a_search_streams_in_every_format_to_a_file_that_cannot_seek(local):
    class Pipe(io.RawIOBase):
        size = 0

        def writable(self):
            return True

        def write(self, data):
            self.size += len(data)
            return len(data)

    fill(local)
    update_index(local.catalog, local.store)
    for format in FORMATS:
        pipe, options = Pipe(), ExportOptions(format, query="索引", markdown=True)
        assert write_export(local.catalog, local.store, options, pipe) == 2
        assert pipe.size > 1000 and not pipe.closed
