"""A page's main content, without the menus around it, and who wrote it when."""

from collections.abc import Set
from dataclasses import dataclass

from turbohtml import Element

from netres.extract.article.author import find_author
from netres.extract.article.byline import Byline
from netres.extract.article.declared import read_declared
from netres.extract.article.headline import Headline, find_headline
from netres.extract.article.layout import Layout, read_layout
from netres.extract.article.own_headline import headline_evidence, own_headline
from netres.extract.article.parsing import Visitor, parse
from netres.extract.article.pruning import prune
from netres.extract.article.published import find_published
from netres.extract.article.selection import Selection, asking_for_scripts, select, selection_of
from netres.extract.article.source import Source
from netres.extract.article.template import evidence, lines_of, without_template
from netres.extract.language import language_of
from netres.html import marks
from netres.html.dom import Tree, collapse_whitespace, parse_body
from netres.html.embedded import embedded_article
from netres.html.notation import spell_out
from netres.html.values import clean
from netres.html.writer import Written, write
from netres.model import urls

__all__ = ["VERSION", "Article", "Source", "main_text", "read_article"]

# Raise it with any change to what a page gives: stored records are then derived again.
VERSION = 17
_NOTICE_BLOCKS = 3  # in which an app asks for JavaScript


@dataclass(frozen=True, slots=True)
class Article:
    """A field that the page does not tell is None."""

    text: str = ""  # a line for each paragraph or row, with a tab between cells
    markdown: str = ""
    headline: str | None = None
    author: str | None = None
    published: str | None = None  # an ISO 8601 date or time
    language: str | None = None  # ISO 639-1
    visible: str = ""  # all that a reader sees, menus included, on one line
    # Fingerprints of its headline, of that one's parts and of its lines, with the template in them.
    lines: tuple[int, ...] = ()


def read_article(
    html: str,
    url: str = "",
    template: Set[int] = frozenset(),
    source: Source | None = None,
    visit: Visitor | None = None,
) -> Article:
    """Links in the Markdown start from `url`. With no URL they are only words.

    `html` is decoded text, which has no lone surrogate. `source` saves encoding it again.
    `template` has those of `Article.lines` that many pages of the site share.
    `visit` is shown the tree as the page has it, and again if a very deep page is parsed anew.
    """
    source = source or Source(html.encode(errors="replace"))
    page, layout = _read(html, source, visit)
    tree, declared = page.document, read_declared(page)
    visible = " ".join([declared.title, *layout.seen] if declared.title else layout.seen)
    embedded = embedded_article(page, visible)
    selection = select(layout, declared)
    headline = find_headline(layout, selection.start, declared, declared.url or url)
    lines = lines_of(layout, selection, headline.blocks)
    fingerprints = (*headline_evidence(layout, headline), *evidence(layout, selection, lines))
    if layout.texts and (shared := frozenset(template).intersection(fingerprints)):
        kept = without_template(layout, selection, lines, shared)
        selection = selection_of(layout, kept, selection.tables)
        headline, selection = own_headline(
            layout, selection, declared, declared.url or url, headline, shared
        )
    byline = Byline(layout, headline.blocks, selection.start, selection.end)
    author = find_author(tree, source, declared, byline)
    published = find_published(html, tree, source, declared, byline, url)
    stated = urls.parse(tree.base_url(url)) if page.elements["base"] else None
    base = stated or urls.parse_stored(url)
    heading = _missing_heading(selection, headline)
    count = len(layout.texts)
    is_shell = 0 < count <= _NOTICE_BLOCKS and count == len(asking_for_scripts(layout))
    text, markdown = ("", "") if is_shell else _write(layout, selection, base)
    if embedded and len((hidden := _write_markup(embedded, base)).text) > len(text) / 2:
        (text, markdown), heading = hidden, headline.text or ""
        visible = f"{visible} {collapse_whitespace(text)}"
    text = text or " ".join(() if is_shell else layout.seen)  # it has only menus and controls
    if heading:
        markdown = f"{marks.heading(1, marks.escaped(heading, starts_line=False))}\n\n{markdown}"
    fields = headline.text, author, published, language_of(text)
    return Article(text, markdown, *fields, visible, fingerprints)


def main_text(html: str) -> str:
    """Returns an article's text under the page's own heading, without reading its other fields."""
    utf8 = html.encode(errors="replace")
    page, layout = _read(utf8.decode(), Source(utf8))
    declared, embedded = read_declared(page), embedded_article(page, " ".join(layout.seen))
    selection = select(layout, declared)
    headline = find_headline(layout, selection.start, declared, declared.url)
    parts = [
        _missing_heading(selection, headline),
        _write(layout, selection, None).text,
    ]
    return "\n".join(filter(None, [*parts, embedded and _write_markup(embedded, None).text]))


def _read(
    html: str, source: Source, visit: Visitor | None = None, is_deep: bool = False
) -> tuple[Tree, Layout]:
    page = parse(html, source, visit, is_deep)
    bodies = (one for one in page.document.root or () if type(one) is Element and one.tag == "body")
    layout = read_layout(next(bodies, None) or Element("body"))
    # Below 512 levels the parser leaves elements empty: a script would spill into the text.
    if layout.flattened and not is_deep:
        return _read(html, source, visit, is_deep=True)
    return page, layout


def _missing_heading(selection: Selection, headline: Headline) -> str:
    """Returns the page's heading, unless the main text has it."""
    return "" if any(selection.kept[at] for at in headline.blocks) else clean(headline.shown)


def _write(layout: Layout, selection: Selection, base: urls.Url | None) -> Written:
    if not any(selection.kept):
        return Written("", "")
    body = prune(layout, selection.kept, selection.tables)
    return write(body, base, structure=True, is_spelled=True)


def _write_markup(markup: str, base: urls.Url | None) -> Written:
    body = parse_body(markup)
    spell_out(body)
    return write(body.remove("img, iframe"), base, structure=True, is_spelled=True)
