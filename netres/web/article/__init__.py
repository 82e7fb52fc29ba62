"""A page's main content, without the menus around it, and who wrote it when."""

from dataclasses import dataclass

from netres.web.article.language import language_of
from netres.web.article.layout import read_layout
from netres.web.article.parsing import parse

__all__ = ["VERSION", "Article", "language_of", "main_text", "read_article"]

# Raise it with any change to what a page gives: stored records are then derived again.
VERSION = 1


@dataclass(frozen=True, slots=True)
class Article:
    """What the page does not tell is None."""

    text: str = ""
    markdown: str = ""
    headline: str | None = None
    author: str | None = None
    published: str | None = None  # an ISO 8601 date or time
    language: str | None = None  # ISO 639-1


def read_article(html: str, url: str = "") -> Article:
    tree = parse(html)
    heading = tree.css_first("h1") or tree.css_first("title")
    headline = " ".join(heading.text().split()) if heading else None
    text = main_text(html)
    markdown = "\n\n".join(text.replace("<", "\\<").split("\n"))
    return Article(text, markdown, headline or None, language=language_of(text))


def main_text(html: str) -> str:
    tree = parse(html)
    for node in reversed(tree.css("body :is(nav, aside, footer, [role=navigation])")):
        node.decompose()
    return "\n".join(b.text for b in read_layout(tree.body).blocks) if tree.body else ""
