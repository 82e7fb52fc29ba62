"""Each item is extracted once, whoever asks, and again only when it must be."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import netres
from netres.catalog.extract_queue import Queue
from netres.demo.documents import make_pdf, make_pptx
from netres.extract.qa.question import Answer, Question
from netres.extract.work import pool, run
from netres.extract.work.extractor import VERSION
from netres.extract.work.run import extract, unextracted
from netres.model.urls import parse
from netres.query.items import get_item
from tests.support.collections import builder as builder

SITE = "http://site.example"
PROSE = "A balanced tree keeps its height low, so that every search takes only a few steps. " * 4


@pytest.fixture
def read(monkeypatch):
    """The URLs whose files have been read."""
    urls, original = [], pool.Processes.call

    def noting(self, function, jobs, *more):
        if function is not pool.link_context:
            urls.extend(job.source.url for job in (jobs if type(jobs) is list else [jobs]))
        return original(self, function, jobs, *more)

    monkeypatch.setattr(pool.Processes, "call", noting)
    return urls


def extracted(builder, progress=None, **settings):
    config = replace(builder.config, **{"extract_processes": 1} | settings)
    return extract(builder.catalog, builder.store, config, progress)


def texts(builder):
    return dict(builder.catalog.rows("SELECT id, text FROM item_texts"))


def test_each_kind_of_item_gets_its_fields_in_sql(builder):
    page = f"<title>Trees | Site</title><nav>Menu</nav><article><h1>Trees</h1><p>{PROSE}</article>"
    builder.add(f"{SITE}/page", body=page.encode())
    answer = Answer("用索引，查询就不必读完整张表。", accepted=True)
    question = Question("为什么查询很慢？", answers=(answer,), author="li", published="2020-05-01")
    builder.add(f"{SITE}/q", pagetype="quiz", question=question)
    builder.add(f"{SITE}/a.pdf", pagetype="pdf", body=make_pdf("Heaps", PROSE), context="Week 2")
    builder.add(
        f"{SITE}/b.pptx", pagetype="ppt", body=make_pptx("", ""), anchor="第三讲 图.pptx905 kB"
    )
    builder.add(f"{SITE}/c.pptx", pagetype="ppt", body=make_pptx("", ""), anchor="Download (2 MB)")
    assert (extracted(builder).extracted, unextracted(builder.catalog)) == (5, 0)
    sql = "SELECT headline, author, language, pages, context FROM fileinfo ORDER BY id"
    assert builder.catalog.rows(sql) == [
        ("Trees", None, "en", None, None),
        ("为什么查询很慢？", "li", "zh", None, None),
        ("Heaps", None, "en", 1, "Week 2"),
        ("第三讲 图", None, None, 1, None),
        (None, None, None, 1, None),
    ]
    assert [get_item(builder.catalog, id_).published for id_ in (1, 2)] == [None, "2020-05-01"]
    assert PROSE.strip() in texts(builder)[1] and "Menu" not in texts(builder)[1]
    markdown = builder.catalog.value("SELECT markdown FROM item_texts WHERE id = 2")
    assert markdown == f"# {question.title}\n\n## Accepted answer\n\n{answer.text}"


def test_a_context_is_found_in_the_stored_page_even_behind_a_redirect(builder):
    rows = "<tr><td>Week 1<td><a href=a.pdf>notes</a><tr><td>Week 2<td><a href=get?2>notes</a>"
    builder.add(f"{SITE}/", body=f"<title>Algorithms</title><table>{rows}</table>".encode())
    for url, parent, target in [(f"{SITE}/", None, None), (f"{SITE}/get?2", 1, b"b.pdf")]:
        builder.catalog.rows(
            "INSERT INTO visited (crawl_id, key, url, host, outcome, role, parent_id, target) "
            "VALUES (1, ?, ?, '', '', '', ?, ?)",
            [parse(url).key, url, parent, target],
        )
    for name, referrer in {"a": "", "b": "get?2", "unlinked": "", "orphan": "not-kept"}.items():
        builder.add(f"{SITE}/{name}.pdf", pagetype="pdf", referrer=f"{SITE}/{referrer}")
    extracted(builder)
    first, second, unlinked, orphan = (get_item(builder.catalog, n).context for n in range(2, 6))
    assert (first, second) == ("Algorithms > Week 1 notes", "Algorithms > Week 2 notes")
    assert (unlinked, orphan) == ("Algorithms", None)


def test_only_a_changed_file_or_a_newer_extractor_reads_again(builder, read):
    ids = [builder.add(f"{SITE}/{name}", name) for name in ("kept", "changed", "gone")]
    with netres.open_collection(builder.config.home, builder.config.database_url) as collection:
        assert [collection.text(item) for item in collection.items()] == ["kept", "changed", "gone"]
    builder.add(f"{SITE}/changed", "anew")
    builder.change(ids[2], keywords='["gone"]')
    assert ids[1] not in texts(builder)
    extracted(builder)
    assert read[3:] == [f"{SITE}/changed"] and texts(builder)[ids[1]] == "anew"

    revisions = [get_item(builder.catalog, id_).revision for id_ in ids]
    builder.catalog.rows("UPDATE extracts SET version = version - 1")
    builder.catalog.rows("UPDATE extracts SET text = 'worse' WHERE id = ?", ids[:1])
    assert extracted(builder).extracted == len(read[4:]) == 3
    assert texts(builder)[ids[0]] == "kept"
    risen = [get_item(builder.catalog, i).revision > r for i, r in zip(ids, revisions, strict=True)]
    assert risen == [True, False, False]  # a cursor gets only the record that is different


def test_it_resumes_and_two_at_once_share_the_work(builder, read, monkeypatch):
    monkeypatch.setattr(run, "_BATCH_A_PROCESS", 2)
    for n in range(30):
        builder.add(f"{SITE}/{n}", f"text {n}")

    def interrupt(count):
        if count:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        extracted(builder, interrupt)
    left = unextracted(builder.catalog)
    assert 0 < left < 30
    read.clear()
    monkeypatch.setattr(run, "_LEASE_SECONDS", 600)
    with builder.another() as other, ThreadPoolExecutor() as threads:
        assert sum(done.extracted for done in threads.map(extracted, (builder, other))) == left
    assert len(read) == left and texts(builder) == {n + 1: f"text {n}" for n in range(30)}


def test_the_share_of_a_machine_that_died_is_taken_over(builder):
    ids = [builder.add(f"{SITE}/{n}", "text") for n in range(3)]
    assert Queue(builder.catalog, VERSION).lease(ids[:2], "dead", 0.3) == ids[:2]
    assert extracted(builder).extracted == 3


def test_a_file_replaced_while_it_is_read_never_gets_the_old_record(builder, monkeypatch):
    id_, original = builder.add(f"{SITE}/page", "old"), pool.Pool._read

    def overtaken(self, job, before):
        found = original(self, job, before)
        with builder.another() as crawl:
            crawl.add(f"{SITE}/page", "new")
        return found

    with monkeypatch.context() as patch:
        patch.setattr(pool.Pool, "_read", overtaken)
        assert extracted(builder).extracted == 0
    assert extracted(builder).extracted == 1 and texts(builder) == {id_: "new"}


def test_a_missing_or_slow_file_costs_only_its_own_record(builder):
    ids = [builder.add(f"{SITE}/{name}.pdf", name, pagetype="pdf") for name in ("lost", "slow")]
    builder.store.delete(get_item(builder.catalog, ids[0]).path)
    summary = extracted(builder, extract_seconds=1e-6)
    assert (summary.missing, summary.failed, unextracted(builder.catalog)) == (1, 1, 1)
    assert [trouble for _, trouble in summary.examples] == ["missing", "timeout"]
    assert texts(builder) == {ids[1]: "slow"}  # as the crawl read it


def test_a_bad_page_costs_the_others_of_its_group_nothing(builder):
    ids = [builder.add(f"{SITE}/{n}", f"Page {n}") for n in range(8)]
    builder.store.delete(get_item(builder.catalog, ids[2]).path)
    with builder.store.local_copy(get_item(builder.catalog, ids[5]).path) as file:
        file.write_bytes(b"<p>Damaged")
    summary = extracted(builder, extract_processes=1)
    assert (summary.extracted, summary.missing, summary.failed) == (6, 2, 0)
    assert texts(builder) == {ids[n]: f"Page {n}" for n in (0, 1, 3, 4, 6, 7)}


def test_a_reader_that_may_not_write_still_gets_every_record(builder):
    builder.add(f"{SITE}/page", body=f"<h1>Trees</h1><p>{PROSE}".encode())
    read_only = {
        "sqlite": "PRAGMA query_only = ON",
        "postgres": "SET default_transaction_read_only = on",
    }
    with netres.open_collection(builder.config.home, builder.config.database_url) as collection:
        collection._catalog.rows(read_only[builder.catalog.dialect])
        (item,) = collection.items()
        assert item.headline == "Trees" and PROSE.strip() in collection.text(item)
    assert texts(builder) == {}
