"""What many of a host's pages share leaves their records, once and for good."""

import json
from dataclasses import replace

import pytest

from netres.catalog.extracts import save_extracts
from netres.extract.article import read_article
from netres.extract.work.extractor import VERSION
from netres.extract.work.pool import Pool
from netres.extract.work.run import extract, unextracted
from netres.extract.work.templates import shared_lines
from netres.query.export import ExportOptions, export
from tests.support.articles import PARAGRAPHS, PROSE, templated
from tests.support.collections import builder as builder

NOTICE = f"<h3>Before you enrol</h3>{PROSE}"
REMINDER = "Remember that the laboratory is closed on Friday, and that reports are due before then."


def own(n):
    return (
        f"Week {n} takes up chapter {n + 3} of the book, with exercises for the tutorial after it."
    )


def page(n, after=NOTICE, heading=None, title=None):
    heading = heading or f"<h1>第{n}讲</h1>"
    return templated(f"{heading}<p>{own(n)}</p>{after}", title=title or "示例大学")


def add(builder, numbers, host="site.example", **parts):
    return [builder.add(f"http://{host}/{n}", body=page(n, **parts).encode()) for n in numbers]


def records(builder, **settings):
    extract(
        builder.catalog, builder.store, replace(builder.config, extract_processes=1, **settings)
    )
    assert unextracted(builder.catalog) == 0
    sql = "SELECT f.id, text, markdown FROM fileinfo f JOIN item_texts t ON t.id = f.id ORDER BY 1"
    return {id_: f"{text}\n{markdown}" for id_, text, markdown in builder.catalog.rows(sql)}


def with_the_site(pages):
    template = shared_lines([read_article(html).lines for html in pages], 8)
    return [read_article(html, template=template) for html in pages]


def test_a_notice_on_every_page_leaves_them_and_a_reminder_on_a_few_stays(builder):
    few = add(builder, range(4), after=f"<p>{REMINDER}</p>{NOTICE}")
    rest = add(builder, range(4, 15))
    (alone,) = add(builder, [1], host="other.example")
    its_own = builder.add("http://site.example/notice", body=templated(NOTICE).encode())
    found = records(builder)
    assert [id_ for id_, text in found.items() if PARAGRAPHS[0] in text] == [alone, its_own]
    assert all(
        own(n) in found[id_] and "enrol" not in found[id_] for n, id_ in enumerate(few + rest)
    )
    assert [id_ for id_, text in found.items() if REMINDER in text] == few

    assert all(PARAGRAPHS[0] in text for text in records(builder, template_pages=0).values())
    assert records(builder) == found


def test_a_cursor_gets_a_page_again_only_when_its_template_is_first_known(builder, tmp_path):
    def handed_over():
        output = tmp_path / "out"
        output.unlink(missing_ok=True)
        export(builder.catalog, builder.store, ExportOptions(), output, tmp_path / "cursor")
        return sorted(json.loads(line)["id"] for line in output.read_text().splitlines())

    first = add(builder, range(5))
    assert handed_over() == first
    second = add(builder, range(5, 10))
    assert handed_over() == first + second
    third = add(builder, range(10, 13))
    assert handed_over() == third
    # The notice is now on a small share of the site, and stays template.
    fourth = add(builder, range(13, 60), after="")
    assert handed_over() == fourth
    assert handed_over() == []
    assert not any(PARAGRAPHS[0] in text for text in records(builder).values())


def test_a_page_that_was_read_while_the_template_was_found_is_read_again(builder):
    add(builder, range(9))
    (late,) = add(builder, [9])
    with Pool(builder.store, builder.config) as pool:
        (future,) = pool.submit(builder.catalog, [late])
        derived = future.result()[0].derived
    records(builder)
    sql = "UPDATE fileinfo SET extracted = 0 WHERE id = ? RETURNING revision"
    derived = derived._replace(revision=builder.catalog.value(sql, [late]))
    with builder.catalog.transaction():
        assert save_extracts(builder.catalog, [derived], VERSION)
    assert PARAGRAPHS[0] in derived.extract.text and PARAGRAPHS[0] not in records(builder)[late]


@pytest.mark.parametrize(
    ("heading", "title", "headline"),
    [
        ('<h1>第{}讲 <a href="/w">improve</a></h1>', "示例大学", "第{}讲"),
        ("<h1>Trees, part {} | Example Press</h1>", "Example", "Trees, part {}"),
        ("<h1>Part {} | <i>Example Press</i></h1>", "Part {} | Example Press", "Part {}"),
        ("<h1>Example Press | Part {} of trees</h1>", "Example", "Part {} of trees"),
        (
            "<h1>Year {} at Example | Example</h1>",
            "Year {} at Example | Example",
            "Year {} at Example",
        ),
        ("<h1>Home - School news</h1>", "Prize number {} - School news", "Prize number {}"),
        ("<h1>School news</h1><h2>Prize number {}</h2>", "School news", "Prize number {}"),
        ("<h1>School news</h1>", "Prize number {} | School news", "Prize number {}"),
        ("<h1>第<b>{}</b>讲 排序</h1>", "示例大学", "第{}讲 排序"),
        ("<h1>Weekly notes</h1>", "Weekly notes", "Weekly notes"),
    ],
)
def test_a_headline_is_the_pages_own(heading, title, headline):
    pages = [page(n, "", heading.format(n), title.format(n)) for n in range(10)]
    found = with_the_site(pages)
    assert [one.headline for one in found] == [headline.format(n) for n in range(10)]
    for words in ("improve", "Example Press", "School news", "|"):
        assert words not in found[0].text + found[0].markdown
    assert own(0) in found[0].text


def test_what_gives_a_page_its_meaning_is_no_template():
    def manual(n):
        code = "<pre>import trees  # every example of this manual begins with the same line</pre>"
        table = f"<table><tr><th>name<th>type<tr><td>size{n}<td>int</table>"
        steps = f"<ol><li>{REMINDER}<li>Do exercise {n}.</ol>"
        ending = f"<h2>Returns</h2><p>{own(n + 50)}</p><p>Answer: {'AB'[n % 2]}</p>"
        return page(n, f"{code}<h2>Parameters</h2>{table}{steps}{ending}")

    pages = [manual(n) for n in range(20)]
    assert with_the_site(pages) == [read_article(html) for html in pages]


def test_one_article_at_many_urls_is_no_template():
    versions = [page(n, PROSE, "<h1>Balancing trees</h1>") for n in range(10)]
    others = [page(n, "") for n in range(10, 25)]
    assert all(PARAGRAPHS[0] in one.text for one in with_the_site(versions + others)[:10])


def test_a_notice_leaves_a_text_whose_paragraphs_are_only_line_breaks():
    def text(n):
        return "<br>".join([f"<b>Note:</b> {own(n)}", *PARAGRAPHS, own(n + 50)])

    found = with_the_site([templated(f"<h1>第{n}讲</h1><div>{text(n)}</div>") for n in range(10)])
    assert found[3].text.splitlines()[-2:] == [f"Note: {own(3)}", own(53)]


def test_a_short_text_takes_the_place_of_the_notice_that_outweighed_it():
    boxes = '<h1>第{}讲</h1><div class="content">{}</div><div class="box info"><p>{}</p></div>'
    pages = [templated(boxes.format(n, PROSE * 2, own(n))) for n in range(10)]
    assert own(3) not in read_article(pages[3]).text
    text = with_the_site(pages)[3].text
    assert own(3) in text and PARAGRAPHS[0] not in text


def test_pages_that_share_only_their_headings_are_read_once(builder, monkeypatch):
    for n in range(10):
        add(builder, [n], after=f"<h2>Examples</h2><p>{own(n + 50)}</p>")
    asked, submit = [], Pool.submit
    monkeypatch.setattr(Pool, "submit", lambda *given: asked.extend(given[2]) or submit(*given))
    records(builder)
    assert len(asked) == 10 and builder.catalog.value("SELECT length(lines) FROM templates") == 8
