"""TeX and Markdown that a page holds for a script to show."""

from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from netres.extract.article import read_article
from netres.html.page import read_page
from netres.model.urls import parse

URL = "http://example.edu/notes/trees.html"
MATHJAX = '<script src="/mathjax/tex-chtml.js"></script>'


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"so \(a_1 * b_2\).", "so $a_1 * b_2$."),
        ("\\[\n x \\, dx \\\\[2pt] y \n\\]", r"$x \, dx \\[2pt] y$"),
        (r"$$ \{x\} $$ and $y_1$ and $ z^2 $", r"$\{x\}$ and $y_1$ and $z^2$"),
        (r"\begin{align*}a \\ b\end{align*}", r"$\begin{align*}a \\ b\end{align*}$"),
        (r"$$<br>a_1 \\ % first<br>b<br>$$ so $$c<br>d$$", r"$a_1 \\ b$ so $c d$"),
        (r"$$1 \text{ if $x$}$$ and $\pm$3", r"$$1 \text{ if $x$}$$ and $\pm$3"),
        (r"$a_1 = \pi $, then $b_n$", r"$a_1 = \pi$, then $b_n$"),
        (r"\begin{cases}a \\ b\end{cases}", r"$\begin{cases}a \\ b\end{cases}$"),
        ("$5 and $10, or $5-$10", "$5 and $10, or $5-$10"),
    ],
)
def test_tex_for_a_script_to_draw_is_written_as_any_formula_is(written, read):
    found = read_article(f"{MATHJAX}<p>{written}")
    assert found.text == found.markdown == read


@pytest.mark.parametrize(
    "markup",
    [
        MATHJAX + "<code>{}</code>",
        MATHJAX + "<kbd>{}</kbd>",
        MATHJAX + "<p class=tex2jax_ignore>{}",
        "<title>On KaTeX</title><p>{}",
    ],
)
def test_tex_stays_as_it_is_in_code_and_where_nothing_draws_it(markup):
    assert read_article(markup.format(r"s/\(a\)/b/")).text == r"s/\(a\)/b/"


def test_variables_with_a_dollar_are_no_formula():
    assert read_article(f"{MATHJAX}<p>$user_name and $_GET").text == "$user_name and $_GET"


def test_a_formula_opens_no_markup_and_breaks_no_link():
    html = f"{MATHJAX}<p>$a`b$ then <code>&lt;img src=x&gt;</code> <a href=/a>$(0,1]$</a>"
    shown = MarkdownIt().render(read_article(html, URL).markdown)
    assert "<img" not in shown and '<a href="http://example.edu/a">' in shown


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Use vector<int> and <style>.\n\n# Next", "Use vector<int> and <style>.\nNext"),
        ("$$\na = b\n+ c\n\n- d\n$$", "$a = b + c - d$"),
        ("Set $HOME and `x_y` then `$PATH`", "Set $HOME and x_y then $PATH"),
        ("See \\[1\\]\nand <b>more</b>", "See [1]\nand more"),
        (r"Let \(a * b * c\) and \[ \{x\} \]", r"Let $a * b * c$ and $\{x\}$"),
        ("One<BR><small>two</small>", "One\ntwo"),
        ("Title\n=====\nWords", "Title\nWords"),
    ],
)
def test_markdown_for_a_script_loses_no_word_or_sign(source, text):
    html = f"<section data-markdown><textarea>{escape(source)}</textarea></section>"
    assert read_article(html).text == text


def test_every_form_of_link_in_markdown_is_guessed_and_code_has_none():
    source = """[a](a(1).pdf) [![i](t.png)](b.pdf) <a href="c.pdf">c</a> [d](d\\_1) [e][1]
[1]: e.pdf
```
f[i](self.x)
```"""
    html = f"<section data-markdown><textarea>{escape(source)}</textarea></section>"
    found = [
        url.path.rpartition("/")[2] for url in read_page(html.encode(), parse(URL)).guessed_links
    ]
    assert found == ["a(1).pdf", "b.pdf", "c.pdf", "d_1", "e.pdf"]


@pytest.mark.parametrize(
    "source",
    ["|a" * 500 + "\n" + "|-" * 500 + "\nb" * 500, f"[1]: /{'a' * 9000}\n\n" + "[1] " * 900],
    ids=["cells", "links"],
)
def test_markdown_that_would_grow_a_hundredfold_stays_as_it_is_written(source):
    html = f"<section data-markdown><textarea>{source}</textarea></section>"
    assert read_article(html, URL).text == source.strip()


def test_a_shells_lines_are_no_formula():
    assert read_article(f"{MATHJAX}<p>$ cd a_1<br>$ make").text == "$ cd a_1\n$ make"


def test_a_section_named_reveal_is_no_deck():
    assert read_article("<i class=aria-status></i><div class=reveal><p>Labs</div>").text == "Labs"


SLIDES = """
    # Trees

    A *rotation* costs $O(1) \\, \\{a*b*c\\}$
    ---
    ```c
    if (x)
        y = $a + $b;
    ```
    [Notes](notes.pdf)
"""


@pytest.mark.parametrize(
    "holder",
    [
        "<section data-markdown><textarea data-template>{}</textarea></section>",
        "<section data-markdown><script type='text/template'>{}</script></section>",
        "<textarea id=source>{}</textarea><script>remark.create()</script>",
        "<div id=v><textarea name=a style='display:none'>{}</textarea></div>"
        "<script>editormd.markdownToHTML('v')</script>",
    ],
)
def test_markdown_that_a_script_would_show_is_read(holder):
    html = f"<title>Trees</title>{holder.format(SLIDES)}<script src=a.js></script>"
    assert read_article(html, URL).markdown == (
        "# Trees\n\nA *rotation* costs $O(1) \\, \\{a*b*c\\}$\n\n"
        "```c\nif (x)\n    y = $a + $b;\n```\n\n[Notes](http://example.edu/notes/notes.pdf)"
    )
    page = read_page(html.encode(), parse(URL))
    assert [url.path.rpartition("/")[2] for url in page.guessed_links] == ["notes.pdf"]
    assert not page.is_shell


@pytest.mark.parametrize(
    "area",
    [
        "<div><textarea hidden># Draft</textarea></div><script>var remark = 1</script>",
        "<div id=v><textarea># Draft</textarea></div><script>editormd('v')</script>",
        "<div id=v class=editormd-html-preview><textarea># Draft</textarea></div>"
        "<script>editormd.markdownToHTML('v')</script>",
    ],
)
def test_an_editors_text_and_a_source_that_has_been_shown_are_not_read(area):
    assert read_article(f"<p>Write your answer below.</p>{area}").text == "Write your answer below."


PIECES = [
    *("$", "$$", "\\(", "\\)", "\\[", "\\]", "\\", "`", "```", "[", "]", "(", ")", "|", "%"),
    *("<img src=x>", "<", "b>", "](javascript:x)", "a_1", " ", "\n", "\n\n", "---", "- ", "*"),
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_formula_or_markdown_becomes_live_markup(source):
    typed = f"{MATHJAX}<p>{escape(source)}<code>&lt;b&gt;</code>".replace("\n", "<br>")
    for html in (typed, f"<div data-markdown><textarea>{escape(source)}</textarea></div>"):
        blocks = MarkdownIt().enable("table").parse(read_article(html, URL).markdown)
        kinds = {one.type for block in blocks for one in (block, *(block.children or ()))}
        assert kinds.isdisjoint({"html_block", "html_inline", "image"})
