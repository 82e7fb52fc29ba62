"""An item's text without the menus around it."""

import re
import warnings

from selectolax.lexbor import LexborNode

from netres.catalog import Catalog
from netres.files import FileStore
from netres.reports.items import Item, item_page, item_text
from netres.web.markup import visible_text

_FURNITURE = (
    "script, style, nav, body > footer, [role=navigation], [role=banner], [role=contentinfo]"
)
# Older sites mark a menu only by a name: <div id="menu">, <td class="topnav">.
_NAMED = "[id*=nav i], [class*=nav i], [id*=menu i], [class*=menu i], [class*=breadcrumb i]"
_MENU_NAME = re.compile(r"(?:nav(?:bar|igation)?|menu(?:bar)?|breadcrumb)s?(?![a-z])", re.I)
_MENU_LINK_SHARE = 0.7
_SHORT_CHARS = 250
_INLINE = ["a", "b", "code", "em", "font", "i", "span", "strong", "sub", "sup", "u"]
# trafilatura's time grows faster than a page does.
_MOST_TAGS = 20_000
_MOST_CHARS = 2_000_000


def main_text(catalog: Catalog, store: FileStore, item: Item) -> str:
    """Raises FileNotFoundError if a page's file is no longer there."""
    if item.question or item.pagetype not in ("webpage", "quiz"):
        return item_text(catalog, store, item)
    page = item_page(store, item)
    everything, tree = page.text, page.tree  # this Page is ours alone, so its tree may be cut
    for node in reversed(tree.css(f":is({_FURNITURE})")):  # each once, and inner ones first
        if node.tag not in ("html", "body"):
            node.decompose()
    # trafilatura drops these itself, but not from a page with little else to read.
    for node in reversed(tree.css(f"body :is({_NAMED})")):
        if _is_menu(node):
            node.decompose()
    rest = visible_text(tree.body) if tree.body else ""
    if len(rest) < _SHORT_CHARS:  # trafilatura would then end a line at every inline tag
        tree.unwrap_tags(_INLINE)
    return _article(tree.html or "") or rest or everything


def _is_menu(node: LexborNode) -> bool:
    """The name alone is not enough: <div class="has-nav"> may hold the whole page."""
    if not _MENU_NAME.search(f"{node.id} {node.attributes.get('class')}") or node.css_first("h1"):
        return False
    linked = sum(len(link.text(strip=True)) for link in node.css("a"))
    return linked > _MENU_LINK_SHARE * len(node.text(strip=True))


def _article(markup: str) -> str | None:
    if len(markup) > _MOST_CHARS or markup.count("<") > _MOST_TAGS:
        return None
    with warnings.catch_warnings(action="ignore"):  # that its downloader lacks SOCKS support
        import trafilatura

    try:
        return trafilatura.extract(markup, fast=True, include_comments=False)
    except Exception:  # one odd page must not end an export
        return None
