"""`netres inspect`, on the outside test data and on files of its own."""

import json
from collections import Counter

import pytest

from netres.cli.main import main
from netres.demo.documents import make_pdf
from netres.model.urls import parse
from tests.support.qa_themes import shown_answers

TYPES = {"docx": "doc", "rtf": "doc", "wordml": "doc", "pptx": "ppt", "xls": None}


@pytest.fixture
def inspect(capsys):
    def run(path, *words):
        assert main(["inspect", str(path), *words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def index(folder, kind=None):
    rows = map(json.loads, (folder / "index.jsonl").read_text().splitlines())
    rows = [row for row in rows if row.get("kind") == kind]
    assert rows
    return rows


def holds(text, phrase):
    return "".join(phrase.split()) in "".join(text.split())


@pytest.mark.parametrize("with_url", [True, False])
def test_the_saved_questions(inspect, shared_data, with_url):
    for row in index(shared_data / "sites", "question"):
        found = inspect(shared_data / "sites" / row["path"], *["--url", row["url"]] * with_url)
        question, expected = found["question"], row["expected"]
        if expected["title"] is None:
            assert (
                question is None and found["blocked"] and found["title"] == expected["html_title"]
            )
            continue
        read = found["title"], question["solved"], len(question["answers"])
        assert read == (expected["title"], expected["solved"], shown_answers(expected)), row["path"]
        accepted = "".join(answer["text"] for answer in question["answers"] if answer["accepted"])
        assert holds(accepted, expected["accepted_phrase"] or ""), row["path"]


def test_the_saved_course_pages(inspect, shared_data):
    for row in index(shared_data / "sites", "course"):
        found = inspect(shared_data / "sites" / row["path"], "--url", row["url"])
        counts = Counter(parse(link).suffix.removesuffix("x") for link in found["links"])
        for kind in ("pdf", "doc", "ppt"):
            assert counts[kind] == row["expected"][kind], row["path"]
        for frame in row["expected"].get("frames", ()):
            assert any(link.endswith(frame) for link in found["links"]), row["path"]
        assert (found["pagetype"], found["question"]) == ("webpage", None)


def test_the_encoded_pages(inspect, shared_data):
    for row in index(shared_data / "pages"):
        assert holds(inspect(shared_data / "pages" / row["file"])["text"], row["phrase"]), row[
            "file"
        ]


def test_the_documents(inspect, shared_data):
    for row in index(shared_data / "documents"):
        found = inspect(shared_data / "documents" / row["file"])
        assert found["pagetype"] == TYPES.get(row["type"], row["type"]), row["file"]
        assert (found.get("flag") == "locked") == bool(row["password"]), row["file"]
        assert row["negative"] or holds(found["text"], row["phrase"] or ""), row["file"]


def test_locked_and_scanned_documents_are_stored_and_flagged_by_a_crawl(local, site, shared_data):
    rows = index(shared_data / "documents")
    site.folder(shared_data / "documents")
    local.crawl("combined", seeds=site.page("/", links=[row["file"] for row in rows]))
    for row in rows:
        url = site.url(f"/{row['file']}")
        if row["negative"]:
            assert local.outcome(url) == "skipped_suffix"
            continue
        item = local.item(url)
        assert (item["pagetype"], item["sha256"]) == (
            TYPES.get(row["type"], row["type"]),
            row["sha256"],
        )
        assert (item["flag"] == "locked") == bool(row["password"]), row["file"]
    assert local.item(site.url("/files/testOCR.pdf"))["flag"] == "scanned"


def test_a_file_is_read_by_its_bytes_and_not_its_name(inspect, tmp_path):
    (tmp_path / "a.html").write_bytes(make_pdf("Heaps", "On heaps"))
    (tmp_path / "a.pdf").write_bytes(
        '<html><title>登录页面</title><a href="b">请先登录</a>'.encode("gbk")
    )
    assert inspect(tmp_path / "a.html")["pagetype"] == "pdf"
    words = ("--url", "example.org/x/a.pdf", "--content-type", "text/html; charset=gbk")
    found = inspect(tmp_path / "a.pdf", *words)
    assert (found["title"], found["links"]) == ("登录页面", ["https://example.org/x/b"])


def test_a_missing_file_is_one_line(tmp_path, capsys):
    assert main(["inspect", str(tmp_path / "none.html")]) != 0
    assert capsys.readouterr().err.count("\n") == 1
