"""What is kept as a page's main text, and how it reads as text and as Markdown."""

import json
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from netres.extract.article import Article, main_text, read_article
from tests.support.articles import AROUND, PARAGRAPHS, PROSE, links, templated

URL = "http://example.edu/notes/trees.html"
FOOTER = "<p>Copyright 2024 Example University</p>"


def test_an_article_is_kept_whole_and_its_template_is_not():
    article = read_article(templated(f"<h1>Balancing trees</h1>{PROSE}"))
    assert article.text.removeprefix("Balancing trees\n") == "\n".join(PARAGRAPHS)
    assert article.markdown.strip() == "\n\n".join(["# Balancing trees", *PARAGRAPHS])
    assert article.language == "en"


def cell(number, code):
    """As a notebook shows it: the names around the code are those of an editor."""
    return (
        f'<div class="cell"><div class="prompt">In [{number}]:</div>'
        f'<div class="input-editor"><div class="source"><pre>{code}</pre></div></div></div>'
    )


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (f"<section><h2>Hand in</h2>{cell(9, 'make handin')}</section>", "Hand in\nmake handin"),
        (r'<div class="arithmatex">\[ h = \log n \]</div>', r"$h = \log n$"),
        (
            '<details class="note"><summary>Hint</summary><p>Use induction.</p></details>',
            "Hint\nUse induction.",
        ),
        (
            "<table><thead><tr><th>key<th>colour<tbody><tr><td><p>7<td><p>red"
            "<tr><td><p>9<td><p>red</table>",
            "key\tcolour\n7\tred\n9\tred",
        ),
    ],
)
@pytest.mark.parametrize("rest", ["", "<p>Rotations are the subject of the next week's lab.</p>"])
def test_a_lesson_keeps_its_code_formulas_hints_and_tables(markup, text, rest):
    found = read_article(templated(f"<h1>Balancing trees</h1>{PROSE}{markup}{rest}")).text
    assert f"{PARAGRAPHS[-1]}\n{text}" in found
    assert [word for word in AROUND if word in found] == []


def varied(number):
    return PARAGRAPHS[number % 4].replace(" the ", f" the {chr(97 + number) * 3} ")


def test_a_manual_keeps_the_sentence_that_it_repeats():
    entries = "".join(f"<dt>call{n}()<dd><p>{varied(n)}<p>See also" for n in range(24))
    assert read_article(templated(f"<dl>{entries}</dl>")).text.count("See also") == 24


@pytest.mark.parametrize(
    "markup",
    [
        "<div class=card><div class=meta><pre>yes</pre></div></div>" * 2,
        "<table class=meta><thead><tr><th>Key<th>Red<tbody>" + "<tr><td>1<td>yes" * 2 + "</table>",
    ],
)
def test_a_long_text_keeps_code_and_tables_however_short(markup):
    prose = "".join(f"<p>{varied(n)}</p>" for n in range(24))
    assert (
        read_article(templated(f"{prose}{markup}<div class=tags>Trees</div>")).text.count("yes")
        == 2
    )


def test_a_deck_from_a_browser_keeps_its_hidden_slides_once():
    first, *others = (f"<h2>Slide {n}</h2><p>{one}" for n, one in enumerate(PARAGRAPHS))
    hidden = "".join(f"<section hidden aria-hidden=true>{one}</section>" for one in others)
    deck = f"""<div class=reveal><div class=slides><section>{first}</section>{hidden}</div>
        <button>Resume</button><div class=aria-status>{PARAGRAPHS[0]}</div></div>"""
    assert read_article(deck).text.split("\n")[1::2] == PARAGRAPHS
    assert "Resume" not in read_article(deck).text


def test_keywords_see_the_heading_too():
    text = main_text(templated(f"<h1>Balancing trees</h1>{PROSE}"))
    assert text == "\n".join(["Balancing trees", *PARAGRAPHS])


def test_a_forum_keeps_its_replies():
    replies = [*PARAGRAPHS, "Thanks, a rotation fixed it for me."]
    posts = "".join(
        f'<div class="post"><div class="user"><a class="username" href="/u/{n}">user{n}</a>'
        f'<p class="stats">Joined: Mar 2016</p></div><div class="date">2024-05-0{n + 1} 10:00</div>'
        f'<div class="message">{reply}</div><ul class="actions">{links("Report")}</ul></div>'
        for n, reply in enumerate(replies)
    )
    article = read_article(templated(f"<h1>Balancing trees</h1>{posts}"))
    assert [reply for reply in replies if reply not in article.text] == []
    assert [word for word in (*AROUND, "Joined", "Report") if word in article.text] == []
    assert (article.author, article.published) == ("user0", "2024-05-01T10:00:00")


def test_a_long_list_of_related_pages_does_not_outweigh_a_short_article():
    line = "平衡二叉树的讲义已经更新，请同学们课前自行阅读。"
    teasers = "".join(
        f'<div class="entry"><a href="/{n}"><div class="tit">平衡二叉树学习笔记{n}</div></a>'
        f'<a href="/{n}"><div class="desc">{text}，{text[::-1]}。</div></a></div>'
        for n in range(60)
        for text in ["平衡二叉树" + "旋转把一个孩子提到父结点之上而不改变关键字的次序"[n % 9 :] * 2]
    )
    page = templated(f"<h1>平衡二叉树讲义</h1><p>{line}</p>", title="平衡二叉树讲义")
    page = page.replace("</article>", f'</article><div class="recommend">{teasers}</div>')
    assert read_article(page).text.removeprefix("平衡二叉树讲义\n") == line


def test_a_chinese_notice_keeps_its_attachment():
    lines = [
        "各位同学：本学期数据结构课程的期末考试定于第十八周举行，请大家按照教务处的安排提前做好准备。",
        "考试采用闭卷形式，范围包括线性表、树、图、查找和排序。进入考场时须携带学生证，不得携带手机。",
        "因病不能参加考试的同学，请在考前填写附件中的申请表，并交到学院教学办公室。",
    ]
    content = (
        '<h2 class="tit">关于期末考试的通知</h2><p>作者：李明 发布时间：2024年5月6日</p>'
        f'<div class="nr">{"".join(f"<p>{line}</p>" for line in lines)}</div>'
        '<ul class="fj"><li><a href="/download.jsp?id=7">缓考申请表.docx</a></li></ul>'
    )
    article = read_article(templated(content, title="关于期末考试的通知-计算机学院"), URL)
    assert article.text.endswith("\n".join([*lines, "缓考申请表.docx"]))
    assert "(http://example.edu/download.jsp?id=7)" in article.markdown
    fields = (article.headline, article.author, article.published, article.language)
    assert fields == ("关于期末考试的通知", "李明", "2024-05-06", "zh")


def test_a_row_of_links_below_the_text_is_no_attachment():
    row = "".join(f'<a href="/{n}">关于我们{n}</a>' for n in range(6))
    text = read_article(templated(f'{PROSE}<div>{row}<a href="/t.pdf">用户协议</a></div>')).text
    assert PARAGRAPHS[-1] in text and "用户协议" not in text


def test_a_course_page_keeps_its_handouts():
    handouts = "".join(f'<li><a href="l{n}.pdf">Lecture {n}</a></li>' for n in range(12))
    text = main_text(templated(f"<h1>Balancing trees</h1>{PROSE}<ul>{handouts}</ul>"))
    assert text.endswith("\n".join(f"Lecture {n}" for n in range(12)))


@pytest.mark.parametrize(
    "menu",
    [
        "",
        '<nav><a href="/">Home</a> <a href="/k">Kernel</a></nav>',
        "<nav>Home | Kernel</nav>",
        '<div><a href="/">Home</a> | <a href="/k">Kernel</a></div>',
        f"<ul>{links('Home', 'Kernel')}</ul>",
        "<header><h1>School of the Kernel</h1></header>",
        f'<div id="sidebar"><h3>Kernel</h3><p>{PARAGRAPHS[0]}</p></div>',
    ],
)
@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("<p>The exam is on Friday.</p>", "The exam is on Friday."),
        ("<p>考试改在周五。</p>", "考试改在周五。"),
        (f"<p>Slides:</p><ul>{links('One', 'Two', 'Three')}</ul>", "Slides:\nOne\nTwo\nThree"),
    ],
)
def test_a_plain_page_loses_only_its_menu_and_footer(menu, content, text):
    assert main_text(f"{menu}<h1>Notice</h1>{content}{FOOTER}") == f"Notice\n{text}"


def test_a_page_of_links_alone_keeps_them():
    assert main_text(f"<ul>{links('One', 'Two')}</ul>") == "One\nTwo"


@pytest.mark.parametrize("html", ["", " ", "<script>x()</script>", "<frameset></frameset>"])
def test_an_empty_page_says_nothing(html):
    assert read_article(html) == Article()


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<a id="x"/>one<p>two</p>', "one\ntwo"),
        ('<script src="a.js"/><p>one</p><textarea/><p>two</p>', "one\ntwo"),
        ("<video src='a.mp4'/><p>one</p><script/><p>two</p>", "one\ntwo"),
        ("one<div></div>two<noscript> three</noscript>", "one\ntwo three"),
        ("2<sup>10</sup> and x<sub>i</sub> and e<sup>x+1</sup>", "2^10 and x_i and e^(x+1)"),
        ("<span>2</span><span><sup>10</sup></span>", "2^10"),
        ("H<sub>2</sub>O on the 1<sup>st</sup>", "H2O on the 1st"),
        ('a claim<sup><a href="#n3">3</a></sup>', "a claim[3]"),
        (r'so <script type="math/tex">\frac{a}{b}</script>', r"so $\frac{a}{b}$"),
        ("un<b>break</b>able<br>line", "unbreakable\nline"),
        ("<pre>if x:\n    <b>go</b>()</pre>", "if x:\n    go()"),
        ("<table><tr><td>1<td>Trees<tr><td>2<td>Graphs</table>", "1\tTrees\n2\tGraphs"),
        ('<h2>Trees<a href="#trees">¶</a></h2>', "Trees"),
        (
            "<nav><p>A nav that was never closed holds the page.",
            "A nav that was never closed holds the page.",
        ),
    ],
)
def test_text_reads_as_the_page_does(markup, text):
    assert read_article(markup).text == text


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ('See <a href="../a.html">this</a>.', "See [this](http://example.edu/a.html)."),
        ('<base href="/b/">See <a href="a">this</a>.', "See [this](http://example.edu/b/a)."),
        ('See <a href=" JavaScript:x()">this</a>.', "See this."),
        ('<a id="x"/>one<p>two</p>', "one\n\ntwo"),
        ("Call <code>a_b()</code>", "Call `a_b()`"),
        ('<pre class="language-c">a *b;<br>  c;</pre>', "```c\na *b;\n  c;\n```"),
        ("<h2>Steps</h2><ol><li>one<li>two</ol>", "## Steps\n\n1. one\n2. two"),
        (
            "<table><tr><th>week<th>topic<tr><td>1<td>a|b</table>",
            "| week | topic |\n| --- | --- |\n| 1 | a\\|b |",
        ),
        (
            '<div style="white-space: pre;"><div>a_b(</div><div>  c)</div></div>',
            "```\na_b(\n  c)\n```",
        ),
        ("<p><span>1</span><span>. Not a list</span></p>", "1\\. Not a list"),
        ("<pre>ls<button>Copy</button></pre>", "```\nls\n```"),
        ("<x-card>one</x-card><x-card>two</x-card>", "one\n\ntwo"),
        ("<table><tr><td><h2>Laid out</h2><p>by a table</table>", "## Laid out\n\nby a table"),
    ],
)
def test_markdown_keeps_the_structure(markup, markdown):
    assert read_article(markup, URL).markdown.strip() == markdown


def test_text_that_looks_like_markup_stays_text_in_markdown():
    markdown = read_article("<p>&lt;script&gt;x()&lt;/script&gt; [a](b)</p>").markdown
    assert "x()" in markdown
    assert "<script>" not in markdown.replace("\\<", "") and "[a](b)" not in markdown


def test_a_page_with_only_a_title_has_no_text():
    found = read_article("<title>Document</title><div id=app></div>")
    assert (found.text, found.visible) == ("", "Document")


def test_posts_that_a_script_would_show_are_read():
    post = {"username": "ann", "created_at": "2024-05-06T07:08:09Z", "cooked": PROSE}
    topic = {"title": "Balancing trees", "post_stream": {"posts": [post]}}
    data = escape(json.dumps({"topic_7": json.dumps(topic)}))
    article = read_article(f'<div id="data-preloaded" data-preloaded="{data}"></div>')
    assert article.text.endswith("\n".join(PARAGRAPHS))
    assert (article.author, article.published) == ("ann", "2024-05-06T07:08:09+00:00")


@pytest.mark.parametrize("opening", ["<div>", "<b>", "<nav>", "<table><tr><td>", "<ul><li>"])
def test_text_under_deep_nesting_is_kept(opening):
    article = read_article(opening * 2000 + PROSE)
    assert PARAGRAPHS[-1] in article.text and PARAGRAPHS[-1] in article.markdown


def test_a_page_too_long_for_the_model_is_kept_whole():
    assert main_text("<p>line" * 20_001) == "\n".join(["line"] * 20_001)


PIECES = [
    *(f"<{tag}>" for tag in ("p", "h1", "table", "td", "li", "pre", "sup", "nav", "svg", "br")),
    *("</p>", "</div>", "<a href='//['>", "<time>", "<title>", "<span class=author>", "By "),
    *("word ", "字", "\0", "&#xd800;", "\xa0", "\x1c", " - ", "2024-13-45", "&#0;"),
]


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.booleans())
def test_any_markup_gives_text_that_can_be_stored(markup, in_template):
    article = read_article(templated(markup) if in_template else markup, URL)
    stored = f"{article.text}{article.markdown}{article.headline}{article.author}"
    assert b"\0" not in stored.encode()
