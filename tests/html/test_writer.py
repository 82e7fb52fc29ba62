"""The one writer of articles and posts."""

import random

import pytest
import turbohtml
from markdown_it import MarkdownIt

from netres.extract.article import read_article
from netres.extract.qa.body import from_html
from netres.html.dom import parse_body
from netres.html.writer import write
from netres.model.urls import parse

BASE = parse("http://a.test/notes/")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("H<sub>2</sub>O on the 1<sup>st</sup>", "H2O on the 1st"),
        ("x<sub>1</sub> log<sub>2</sub>n x<sub>max</sub>", "x_1 log_(2)n x_(max)"),
        ("x<sup>2</sup>y, x<sup>2 </sup>y, 10<sup>-3</sup>", "x^(2)y, x^2 y, 10^(-3)"),
        ("x<sub>i</sub><sup>2</sup> 2<sup>2<sup>n</sup></sup>", "x_i^2 2^(2^n)"),
        ("in 2020.<sup>1</sup> <sup>small print</sup>", "in 2020.^1 small print"),
        ("<sup>1</sup>\u2044<sub>4</sub> cup", "1\u20444 cup"),
        ("共享<i style='opacity:0'>x</i>地址<i style='left: -9999px'>y</i>", "共享地址"),
        ("a <span style='opacity: 0; transform: scale(2)'>big</span> day", "a big day"),
        ("a <span style='opacity:0.6; margin-left:-1000px'>dim</span> day", "a dim day"),
        ("so <script type='math/tex'>a+b</script>", "so $a+b$"),
        (
            "<math><semantics><mi>x</mi><annotation encoding=application/x-tex>x^2</annotation>"
            "</semantics></math><span class=katex-html>x2</span>",
            "$x^2$",
        ),
    ],
)
def test_articles_and_posts_spell_alike(markup, text):
    assert (read_article(markup).text, from_html(markup).text) == (text, text)


@pytest.mark.parametrize(
    ("markup", "text", "markdown"),
    [
        ("<h2>1. A <i>b</i></h2>c<br>d", "1. A b\nc\nd", "## 1. A *b*\n\nc  \nd"),
        (
            "<ol start=9><li>a<ul><li>b</ul><li><p>c<pre>d\n e</pre></ol>",
            "a\nb\nc\nd\n e",
            "9. a\n   - b\n\n10. c\n\n    ```\n    d\n     e\n    ```",
        ),
        ("<blockquote>a<p>b</blockquote>c", "a\nb\nc", "> a\n>\n> b\n\nc"),
        ("<b>注</b><b>意：</b>正文", "注意：正文", "**注意**：正文"),
        ("<p>\u3000\u3000a&nbsp; b<p>&nbsp;", "a b", "a b"),
        ("<u>4</u>. a<p>3<!-- -->) b<p>3<u>.5</u>", "4. a\n3) b\n3.5", "4\\. a\n\n3\\) b\n\n3.5"),
        ("Look!<a href=x>here</a>", "Look!here", "Look! [here](http://a.test/notes/x)"),
        (
            "<div class=highlight-c><div><pre>2<sup>n</sup></pre></div></div>",
            "2^n",
            "```c\n2^n\n```",
        ),
        (
            "<table><caption>T<tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td><td>d<p>e"
            "<tr><td>f</table>",
            "T\na\t\tb\nc\t\td e\n\tf",
            "T\n\n| a |  | b |\n| --- | --- | --- |\n| c |  | d e |\n|  | f |",
        ),
    ],
)
def test_structure(markup, text, markdown):
    assert write(parse_body(markup), BASE, structure=True) == (text, markdown)


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ("<tr><td style='display: none'>id<td>2<td>Bio", ["P Mon", "2 Bio"]),
        ("<tr><td rowspan=2>1<td>Art<tr><td hidden>1<td>Bio", ["P Mon", "1 Art", " Bio"]),
        ("<td hidden>Room<tr><td>1<td>Art<td hidden>B2", ["P Mon Room", "1 Art B2"]),
        ("<tr><td rowspan=0>1<td>Art<tr><td>Bio<tr><td>Law", ["P Mon", "1 Art", " Bio", " Law"]),
        ("<tr><td rowspan=2px>1<td>Art<tr><td>Bio", ["P Mon", "1 Art", " Bio"]),
        ("<tr><td rowspan=9>1<td>Art<tbody><tr><td>2<td>Bio", ["P Mon", "1 Art", "2 Bio"]),
    ],
)
def test_a_cell_is_in_the_column_where_a_browser_shows_it(rows, lines):
    text = read_article(f"<table><tr><th>P<th>Mon{rows}</table>").text
    assert text.replace("\t", " ").splitlines() == lines


@pytest.mark.parametrize(
    "rows",
    [
        "<tr><td class=gutter><div>1</div><div>2</div><td class=code>\n <div><code>def</code> f():"
        "</div>\n <div><code>&nbsp;&nbsp;</code>pass</div>",
        "<tr>\n <td class=blob-num></td>\n <td class=blob-code><b>def</b> f():</td>\n</tr>\n"
        "<tr>\n <td class=blob-num></td>\n <td class=blob-code>  pass</td>\n</tr>",
    ],
)
def test_numbered_lines_in_a_table_are_code(rows):
    markup, code = f"<table>{rows}</table>", "def f():\n  pass"
    assert read_article(markup).text == code
    assert read_article(markup).markdown == from_html(markup).text == f"```\n{code}\n```"


def test_a_table_of_course_codes_is_no_code():
    rows = "<tr><td class=numbering>1<td class=code>CS101<td>Sorting" * 2
    assert "CS101\tSorting" in read_article(f"<table>{rows}</table>").text


def test_words_never_turn_into_markup():
    pieces = [*"*_`[]()<>#-+=|~\\!&;. ", "1", "a", "amp", "script", "<br>", "<span>", "</span>"]
    render, chance = MarkdownIt("commonmark").enable(["table", "strikethrough"]), random.Random(1)
    for _ in range(1000):
        chosen = chance.choices(pieces, k=8)
        markup = "".join(turbohtml.escape(one) if len(one) == 1 else one for one in chosen)
        text, markdown = write(parse_body(markup), BASE, structure=True)
        shown = parse_body(render.render(markdown))
        assert {node.tag for node in shown.iter_elements()} <= {"p", "br"}, markup
        assert shown.text.split() == text.split(), markup


def test_writing_changes_no_node():
    body = parse_body("<p>2<sup>n</sup><math alttext=x></math><pre><a href=x>y</a></pre>")
    before = body.html
    assert write(body, BASE).markdown and write(body.find("pre"), BASE).markdown
    assert body.html == before


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<ol start=3><li>a_b<ul><li>c</ul><li>d</ol>", "3. a_b\n   - c\n4. d"),
        ("<blockquote><p>said<p>so</blockquote>No.", "> said\n>\n> so\n\nNo."),
        ("see <a href=http://b.test/a_b>http://b.test/a_b</a>", "see http://b.test/a_b"),
        ("see<a href=http://b.test/x></a>", "see http://b.test/x"),
        ("<iframe src=http://b.test/video></iframe>", "http://b.test/video"),
    ],
)
def test_a_post_keeps_its_lists_quotations_and_bare_links(markup, text):
    assert from_html(markup, BASE).text == text


def test_a_link_preview_keeps_its_link_though_its_caption_is_dropped():
    body = parse_body(
        "<aside><div><img src=a.png><a href=/t/7>Chains</a> <a href=/c/1>News</a></div>"
        "<blockquote>We will…</blockquote></aside>"
    )
    written = write(body, BASE, drop={body.find("div")})
    assert written.markdown == "[Chains](http://a.test/t/7)\n\n> We will…"
