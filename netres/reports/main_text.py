"""An item's text without the menus around it."""

import warnings

from netres.catalog import Catalog
from netres.files import FileStore
from netres.reports.items import Item, item_page, item_text
from netres.web.markup import visible_text

_FURNITURE = (
    "script, style, nav, body > footer, [role=navigation], [role=banner], [role=contentinfo]"
)
# trafilatura's time grows faster than a page does.
_MOST_TAGS = 20_000
_MOST_CHARS = 2_000_000


def main_text(catalog: Catalog, store: FileStore, item: Item) -> str:
    """Raises FileNotFoundError if a page's file is no longer there."""
    if item.question or item.pagetype not in ("webpage", "quiz"):
        return item_text(catalog, store, item)
    page = item_page(store, item)
    everything, tree = page.text, page.tree  # this Page is ours alone, so its tree may be cut
    for node in reversed(tree.css(_FURNITURE)):  # inner ones first
        if node.tag not in ("html", "body"):
            node.decompose()
    return _article(tree.html or "") or (tree.body and visible_text(tree.body)) or everything


def _article(markup: str) -> str | None:
    if len(markup) > _MOST_CHARS or markup.count("<") > _MOST_TAGS:
        return None
    with warnings.catch_warnings(action="ignore"):  # that its downloader lacks SOCKS support
        import trafilatura

    try:
        return trafilatura.extract(markup, fast=True, include_comments=False)
    except Exception:  # one odd page must not end an export
        return None
