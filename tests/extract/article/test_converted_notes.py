"""Lecture notes as the converters of LaTeX and of office files write them."""

import pytest

from netres.extract.article import read_article
from tests.support.articles import PARAGRAPHS

CUT = '<!-- MATH\n $a + b + c$\n -->\n<span class="MATH"><img alt="$a +...\n...c$"></span>'
MATRIX = r"$\begin{matrix}1 & 2 \\ 3 & 4\end{matrix}$"
OVER = '<span style="text-decoration:overline">{}</span>'
HEVEA = (
    '<table class="display dcenter"><tr><td class=dcell>x =<td class=dcell><table class=display>'
    "<tr><td class=dcell>b<sup>2</sup><tr><td class=hrule><tr><td class=dcell>2a</table>"
    "<td class=dcell><span class=equationnumber>(1)</span></table>"
)
TTH = (
    "<br clear=all><table><tr><td nowrap=nowrap><small>n</small><br><span class=largerstill>∑<br>"
    "</span><small>k=1</small><td nowrap=nowrap>1<div class=hrcomp><hr></div>k<br></table>"
)


def tth(*cells):
    return (
        f"<br clear=all><table><tr><td class=cl>{'<td nowrap=nowrap>'.join(('', *cells))}</table>"
    )


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ('<img src="img1.png" alt="$u = 2^{-53}$">', "$u = 2^{-53}$"),
        (r'<img src="a.svg" alt="\( \alpha \)">', r"$\alpha$"),
        ('<div class="math"><p><img src="a.png" alt="x^2"></p></div>', "$x^2$"),
        (CUT, "$a + b + c$"),
        ('<img class="frac" src="notes1x.png" alt="x4\n 4">', "[formula]"),
        ('<img name="Object1" src="index_html_53ac.gif">', "[formula]"),
        ('<img src="sale.png" alt="$5 off">', ""),
        (OVER.format("A") + OVER.format(" ∪ B") + " = " + OVER.format("C"), "(A ∪ B)̅ = C̅"),
        ('<span class="overline">News</span>', "News"),
        ('<font face="Symbol">a £ b</font>', "α ≤ β"),
        ("<span style=\"font-family:'Segoe UI Symbol'\">a b</span>", "a b"),
        ('<font face="Symbol">3×4</font> <font face="Symbol">Please</font>', "3×4 Please"),
        ('<div class="math"><img src="a.jpg" alt="Professor Li"></div>', ""),
        (tth("⌠<br>⌡", "1<br>0", "x"), r"$\int_{0}^{1}x$"),
        (tth("⎢<br>⎣", "n", "⎥<br>⎦", "2<br><br>"), r"$\lfloor n\rfloor^{2}$"),
        (tth("√", "<div class=hrcomp><hr></div>x", "if x is odd"), r"$\sqrt{x}\text{if x is odd}$"),
        (tth("<table><tr><td>1<td>2<tr><td>3<td>4</table>"), MATRIX),
        (tth("a+b<hr>n"), "a+b n"),  # a brace under a sum is no fraction
        (HEVEA, r"$x=\frac{b^{2}}{2a}\tag{1}$"),
        (TTH, r"$\sum_{k=1}^n\frac{1}{k}$"),
    ],
)
def test_a_formula_is_read_or_marked(markup, words):
    text = read_article(f"<p>{PARAGRAPHS[0]}</p>Before {markup} after.").text
    assert text.partition("Before")[2].split() == [*words.split(), "after."]


def test_a_books_page_keeps_its_footnote_and_not_the_links_to_the_next():
    links = "<p>[<a href=b.html>next</a>] [<a href=a.html>prev-tail</a>]</p>"
    note = '<footer id="footnotes"><ol><li>A note.</ol></footer>'
    text = read_article(f"{links}<p>{PARAGRAPHS[0]}</p>{links}{note}").text
    assert text.split("\n") == [PARAGRAPHS[0], "A note."]
