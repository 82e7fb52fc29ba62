import io
import random
import zipfile

import pytest

from netres.cli.main import main
from netres.demo.documents import make_docx
from netres.extract.work.run import extract, extract_items
from tests.support.collections import FETCHED
from tests.support.collections import builder as builder

MATH = "http://schemas.openxmlformats.org/officeDocument/2006/math"
ENGLISH = [f"word{n} " for n in range(3000)]
CHINESE = [chr(0x4E00 + n) for n in range(3000)]


def prose(seed, words=ENGLISH):
    return random.Random(seed).choices(words, k=300)


def edited(words, at=50):
    return [*words[:at], "changed ", *words[at + 3 :], "reposted"]


def add(builder, name, words):
    return builder.add(f"http://site.example/{name}", "".join(words))


def links(builder):
    extract(builder.catalog, builder.store, builder.config)
    sql = "SELECT id, near_duplicate_of FROM fileinfo WHERE near_duplicate_of IS NOT NULL"
    return dict(builder.catalog.rows(sql))


@pytest.mark.parametrize("words", [ENGLISH, CHINESE], ids=["english", "chinese"])
def test_edited_copies_point_to_the_oldest_and_other_texts_to_nothing(builder, words):
    first, other = prose(1, words), prose(2, words)
    half = first[:150] + prose(3, words)[:150]
    for n, text in enumerate([first, other, edited(first), half, edited(first, 200), "Hi", "Hi"]):
        add(builder, n, text)
    extract_items(builder.catalog, builder.store, builder.config, [3, 5])  # the copies come first
    assert links(builder) == {3: 1, 5: 1}


def test_a_first_that_changes_goes_or_is_deleted_hands_its_place_on(builder):
    for n in range(5):
        add(builder, n, edited(prose(1), 40 * n))
    assert links(builder) == {2: 1, 3: 1, 4: 1, 5: 1}
    before = builder.catalog.value("SELECT revision FROM collection")
    add(builder, 0, prose(2))
    assert links(builder) == {3: 2, 4: 2, 5: 2}
    assert builder.catalog.value("SELECT min(revision) FROM fileinfo") > before  # cursors hear it
    builder.change(2, gone_at=FETCHED)
    assert links(builder) == {4: 3, 5: 3}
    assert main(["forget", "http://site.example/2", "--delete", *builder.options]) == 0
    assert links(builder) == {5: 4}


def test_the_fuller_document_is_the_original_and_a_shared_template_makes_no_copy(builder):
    def add_document(name, words):
        body = make_docx("Exam", "".join(words))
        builder.add(f"http://site.example/{name}.docx", pagetype="doc", body=body)

    template, questions = prose(1), prose(2)
    add_document("a", template + questions[:45])
    add_document("b", template + questions[45:90])
    add_document("a-again", edited(template) + questions[:40])
    assert links(builder) == {3: 1}
    add_document("a-with-answers", template + questions[:45] + prose(3)[:40])
    assert links(builder) == {1: 4, 3: 4}


def test_sheets_of_one_series_are_no_copies_unless_only_their_titles_differ(builder):
    policy = prose(1)
    for week, exercise in enumerate([prose(2)[:12], prose(3)[:12], prose(2)[:12]], 1):
        body = make_docx(f"Homework {week}", "".join(policy + exercise))
        builder.add(f"http://site.example/{week}.docx", pagetype="doc", body=body)
    assert links(builder) == {3: 1}


@pytest.mark.parametrize(
    ("host", "title", "due", "is_copy"),
    [
        ("site.example", "Lab 1", "April 3", True),
        ("site.example", "Lab 2", "April 3", True),  # only its title differs
        ("site.example", "Lab 2", "May 3", False),
        ("site.example", "The lab on hashing", "May 3", False),
        ("site.example", "Lab 1", "April 10", False),
        ("site.example", "Lab 1b", "May 3", False),
        ("site.example", "[Repost] Lab 1", "May 3", True),
        ("other.example", "Lab 1", "April 10", True),
        ("other.example", "A fine lab", "May 3", True),
        ("other.example", "Lab 2", "May 3", False),
    ],
)
def test_a_notice_with_facts_of_its_own_is_no_copy(builder, host, title, due, is_copy):
    rules = "".join(prose(1))
    builder.add("http://site.example/1", f"It is due on April 3. {rules}", "Lab 1")
    builder.add(f"http://{host}/2", f"It is due on {due}. {rules}", title)
    assert links(builder) == ({2: 1} if is_copy else {})


def test_a_counter_and_a_word_before_the_title_make_no_other_notice(builder):
    title, rules = "关于开展教学检查的通知", "".join(prose(1, CHINESE))
    builder.add("http://site.example/1", f"{rules}。已有317人阅读。", title)
    builder.add("http://site.example/2", f"{rules}。已有318人阅读。", f"转发{title}")
    assert links(builder) == {2: 1}


def test_exams_that_differ_only_in_their_formulas_are_no_copies(builder):
    files = [("a", "x", ""), ("b", "y", ""), ("b-saved-again", "y", " "), ("b-copy", "y", "")]
    for name, variable, space in files:
        formula = f'<m:oMath xmlns:m="{MATH}"><m:r><m:t>{variable}+1</m:t></m:r></m:oMath>'
        body = with_markup(make_docx("Exam", "".join(prose(1))), f"{space}<w:p>{formula}</w:p>")
        builder.add(f"http://site.example/{name}.docx", pagetype="doc", body=body)
    for id_ in (2, 3, 4):
        builder.change(id_, duplicate_of=1)  # as a crawl leaves them
    assert links(builder) == {3: 2, 4: 2}
    assert builder.catalog.rows("SELECT id, duplicate_of FROM fileinfo WHERE duplicate_of > 0") == [
        (4, 2)
    ]
    assert builder.catalog.rows("SELECT id FROM usable ORDER BY id") == [(1,), (2,)]


def with_markup(docx, markup):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(docx)) as source, zipfile.ZipFile(out, "w") as target:
        for name in source.namelist():
            target.writestr(
                zipfile.ZipInfo(name),
                source.read(name).replace(b"</w:body>", f"{markup}</w:body>".encode()),
            )
    return out.getvalue()
