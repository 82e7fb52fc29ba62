"""Parses a page for its article: the tree's text nodes then read as the page does."""

import json
import re
from collections.abc import Callable
from html import escape
from itertools import pairwise

from turbohtml import Document, Element

from netres.extract.article.source import Source
from netres.html.dom import Tree, parse_body, parse_tree
from netres.html.markdown_sources import as_markup, markdown_sources
from netres.html.notation import spell_out
from netres.html.repair import close_xhtml_tags, is_tangled
from netres.html.typed_tex import TEX_SIGNS, mark_tex
from netres.html.values import clean

Visitor = Callable[[Tree], None]

# Such a page was written for browsers, which take no notice of the slash in <b/>.
_HTML5 = re.compile(r"\s*<!doctype html>(?!\s*<html[^>]*xmlns=)", re.IGNORECASE)
_MOST_TABLES = 50


def parse(html: str, source: Source, visit: Visitor | None = None, is_deep: bool = False) -> Tree:
    """The tree is the caller's own, since reading an article changes it. `visit` sees it first."""
    html = html.removeprefix("\ufeff")
    closed = html if _HTML5.match(html) else close_xhtml_tags(html)
    is_flat = is_deep or is_tangled(closed, source.count if closed == html else None)
    page = parse_tree(closed, is_flat)
    if visit:
        visit(page)
    if "data-preloaded" in source.signs:
        _show_preloaded_posts(page.document)
    for holder in markdown_sources(page):
        holder.replace_with(Element("div", children=list(parse_body(as_markup(holder)))))
    if "aria-status" in source.signs:
        _show_slides(page.document)
    if "<thead" in html:
        _join_tables(page.document)
    spell_out(page.document)
    if not source.signs.isdisjoint(TEX_SIGNS):
        mark_tex(page)
    return page


def _join_tables(tree: Document) -> None:
    """A table whose rows scroll under its head is two tables in the markup, as in Element UI."""
    for top, rest in pairwise(tree.select("table")[:_MOST_TABLES]):
        head = top.select_one(":scope > thead")
        if not head or top.select_one("td, tbody > tr") or rest.select_one("thead"):
            continue
        row = rest.select_one("tr")
        fits = row and len(row.select(":scope > td")) >= len(head.select("th")) - 1 > 0
        if row and fits and _comes_next(top, rest, row):
            rest.insert(0, head)


def _comes_next(top: Element, rest: Element, first_row: Element) -> bool:
    """Says that no text stands between the two tables."""
    following = (one for node in (top, *top.ancestors) for one in node.next_siblings)
    after = next((one for one in following if one.text.strip()), None)
    if after is None or after not in (rest, *rest.ancestors):
        return False
    return after.text.strip().startswith(first_row.text.strip())


def _show_slides(tree: Document) -> None:
    """In a browser, reveal.js hides all slides but one, and repeats that for screen readers."""
    tree.remove(".reveal > .slides ~ *")
    for slide in tree.select(".reveal > .slides section"):
        slide.attrs.clear()


def _show_preloaded_posts(tree: Document) -> None:
    """Discourse forums send a browser their posts as JSON, for a script to show."""
    holder = tree.select_one("#data-preloaded")
    if holder is None or tree.select_one(".crawler-post, .cooked"):
        return
    try:
        store = json.loads(holder.attr("data-preloaded") or holder.text)
        topic = next(json.loads(store[key]) for key in store if re.fullmatch(r"topic_\d+", key))
        posts = "".join(
            f'<article class="post"><span class="author">{escape(post["username"])}</span> '
            f'<time datetime="{escape(post["created_at"])}"></time>'
            f'<div class="cooked">{post["cooked"]}</div></article>'
            for post in topic["post_stream"]["posts"]
        )
        markup = f"<main><h1>{escape(topic['title'])}</h1>{posts}</main>"
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration, RecursionError):
        return
    holder.replace_with(*parse_body(clean(markup)))
