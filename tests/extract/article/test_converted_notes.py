"""Lecture notes as the converters of LaTeX and of office files write them."""

import pytest

from netres.extract.article import read_article
from tests.support.articles import PARAGRAPHS

CUT = '<!-- MATH\n $a + b + c$\n -->\n<span class="MATH"><img alt="$a +...\n...c$"></span>'
OVER = '<span style="text-decoration:overline">{}</span>'
HEVEA = (
    '<table class="display dcenter"><tr><td class=dcell>x =<td class=dcell><table class=display>'
    "<tr><td class=dcell>b<sup>2</sup><tr><td class=hrule><tr><td class=dcell>2a</table>"
    "<td class=dcell>(1)</table>"
)
TTH = (
    "<br clear=all><table><tr><td nowrap=nowrap><small>n</small><br><span class=largerstill>∑<br>"
    "</span><small>k=1</small><td nowrap=nowrap>1<div class=hrcomp><hr></div>k<br></table>"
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
