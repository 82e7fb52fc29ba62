"""Markup whose words alone would say something else than the page does."""

import json

import pytest

from netres.extract.article import main_text, read_article
from netres.extract.qa.body import from_html
from tests.support.articles import PARAGRAPHS, PROSE, templated

FRACTION = "<mfrac><msup><mi>x</mi><mn>2</mn></msup><mn>4</mn></mfrac>"
NUMBERED = "<span{0}>9</span>if a:\n<span{0}>10</span>  b(1)\n<span{0}>11</span>c"
CODE = "if a:\n  b(1)\nc"


def article_of(markup):
    first, *rest = (f"<p>{one}</p>" for one in PARAGRAPHS)
    return read_article(templated(f"<h1>Balancing trees</h1>{first}{markup}{''.join(rest)}"))


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ('地址<span style="display:none">7 k#</span>空间', "地址空间"),
        ('<u>地址</u><i><span style="VISIBILITY: hidden">7</span></i><br>空间', "地址\n空间"),
        (
            'ad<span style="font-size:0px">x</span>dr<b hidden>y</b>e<font class=jammer>z</font>ss',
            "address",
        ),
        (
            "Hold <span><span hidden>Cmd</span><span hidden>Ctrl</span></span> down",
            "Hold Ctrl down",
        ),
        ('<div>one <div style="display: none">junk</div>two</div>', "one two"),
        ('one <span style="font-size:0.9em;border:none">two</span>', "one two"),
        (f'One. <span style="display:none">{PARAGRAPHS[1]}</span>', f"One. {PARAGRAPHS[1]}"),
        (f"is <math>{FRACTION}</math> here", r"is $\frac{x^2}{4}$ here"),
        ("is <m:math><m:msqrt><m:mi>x</m:mi></m:msqrt></m:math> here", r"is $\sqrt{x}$ here"),
        ("is <math><apply><plus/><ci>x</ci></apply></math> here", "is [formula] here"),
        ("is <mjx-container><svg><path/></svg></mjx-container> here", "is [formula] here"),
        (
            f"is <mjx-container><svg/><math>{FRACTION}</math></mjx-container>.",
            r"is $\frac{x^2}{4}$.",
        ),
        ('is <img class="latex" src="a.png" alt="\\(a_1*b_1\\)"> here', "is $a_1*b_1$ here"),
        ('is <img class="math" src="a.png"> here', "is [formula] here"),
        ('is <span data-tex="a^2"><svg/></span> here', "is $a^2$ here"),
        ('is <span class="katex"><span class="katex-html">x+1</span></span>.', "is x+1."),
        (
            'is <span class="MathJax"><nobr>x2</nobr></span><script type="math/tex">x^2</script>.',
            "is $x^2$.",
        ),
        (
            'is <span style="display:none"><math alttext="n!"><mi>n</mi></math></span>'
            '<img class="mwe-math-fallback-image-inline" src="n.svg" alt="n!">.',
            "is $n!$.",
        ),
    ],
)
def test_a_sentence_reads_as_it_is_shown(markup, words):
    article = read_article(markup)
    assert article.text == article.markdown.replace("  \n", "\n") == words
    assert from_html(markup).text == words


def test_a_formula_makes_no_tag_and_no_link():
    markup = '<script type="math/tex">a<img src=x>[b](c)</script>'
    assert read_article(f"so {markup}").markdown == "so $a< img src=x>[b] (c)$"


def test_an_article_that_is_hidden_as_a_whole_keeps_its_text():
    page = templated(f'<h1>Balancing trees</h1><div style="visibility:hidden">{PROSE}</div>')
    assert read_article(page).text.endswith("\n".join(PARAGRAPHS))


@pytest.mark.parametrize(
    ("markup", "code"),
    [
        (f"<pre><span></span>{NUMBERED.format(' class=linenos')}</pre>", CODE),
        (f"<pre><code>{NUMBERED.format(' class=x1')}</code></pre>", CODE),
        (f"<pre>{CODE}<ul class=pre-numbering><li>1<li>2<li>3</ul></pre>", CODE),
        (f"<table><tr><td><pre>1\n2\n3</pre><td><pre>{CODE}</pre></table>", CODE),
        (
            "<pre><table><tr><td class=hljs-ln-numbers>1<td class=hljs-ln-code>a"
            "<tr><td class=hljs-ln-numbers>2<td class=hljs-ln-code> b</table></pre>",
            "a\n b",
        ),
        (f"<pre>{NUMBERED.format(' class=hljs-number')}</pre>", "9if a:\n10  b(1)\n11c"),
        ("<pre>1 one\n2 two\n3 three</pre>", "1 one\n2 two\n3 three"),
    ],
)
def test_code_has_no_line_numbers(markup, code):
    assert f"{PARAGRAPHS[0]}\n{code}\n{PARAGRAPHS[1]}" in article_of(markup).text
    assert from_html(markup).text == f"```\n{code}\n```"


def test_each_cell_stays_in_its_column():
    table = (
        "<table><tr><th>节次<th>周一<th>周二<th>周三<tr><td>一<td rowspan=2>体育<td colspan=2>英语"
        "<tr><td>二<td>&nbsp;<td>数据结构<tr><td>三<td><td><td>物理</table>"
    )
    assert "一\t体育\t英语\n二\t\t\t数据结构\n三\t\t\t物理" in article_of(table).text
    assert from_html(table).text.endswith("| 二 |  |  | 数据结构 |\n| 三 |  |  | 物理 |")


def script(data, before="", kind=""):
    code = json.dumps(data).replace("</", "<\\/")
    return f"<script{kind}>{before}{code}</script>"


def blurb(data):
    body = "<h1>Balancing trees</h1><p>Our newsletter comes out every month.</p>"
    return f"<title>Balancing trees | Example Press</title>{body}{data}"


OWN = {"title": "Balancing trees"}
OTHER = {"title": "Hash tables", "content": PROSE.replace("tree", "table") * 2}
RUNS = [{"type": "p", "children": [{"text": one[:9]}, {"text": one[9:]}]} for one in PARAGRAPHS]
JSON_LD = script({"articleBody": "\n".join(PARAGRAPHS)}, kind=' type="application/ld+json"')


@pytest.mark.parametrize(
    "data",
    [
        JSON_LD,
        script({"props": {"more": [OTHER], "post": OWN | {"contentHtml": PROSE}}}),
        script({"post": OWN | {"content": {"rendered": PROSE}}}, "window.__STATE__ = "),
        script([OWN | {"body": RUNS}]),
    ],
)
def test_an_article_that_is_only_in_json_is_read(data):
    article = read_article(blurb(data))
    assert article.text == "\n".join(PARAGRAPHS)
    assert article.markdown == "\n\n".join(["# Balancing trees", *PARAGRAPHS])
    assert PARAGRAPHS[-1] in article.visible and PARAGRAPHS[-1] in main_text(blurb(data))


def test_json_replaces_no_article_that_is_shown_and_adds_no_other():
    assert "## Steps" in article_of(f"<h2>Steps</h2>{JSON_LD}").markdown
    assert "table" not in read_article(blurb(script(OTHER))).text


@pytest.mark.parametrize(
    ("signed", "published"),
    [
        ("<p>教务处</p><p>二〇二四年三月五日</p>", "2024-03-05"),
        ("<p>教务处<br>二○一九年十二月三十一日</p>", "2019-12-31"),
        ("<p>示例大学教务处 二零零八年十月二十日</p>", "2008-10-20"),
    ],
)
def test_a_notice_is_dated_in_chinese_numerals(signed, published):
    assert read_article(templated(f"<h1>通知</h1>{PROSE}{signed}")).published == published


def test_a_heading_keeps_its_last_sign():
    assert "\n## C \\#\n" in article_of("<h2>C #</h2>").markdown
