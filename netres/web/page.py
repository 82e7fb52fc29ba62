"""A page, parsed once: its title, visible text and links."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from netres.web.encodings import to_utf8
from netres.web.markup import LINK_TAG, read_tree, tame, visible_text, without_styling
from netres.web.urls import Url, resolve

__all__ = ["Mention", "Page", "read_page"]

_MENU_LINKS = ":is(nav,footer,[role=navigation],.nav,.navbar,.menu,.footer,#nav,#menu,#footer) a"
_LINK_ATTRIBUTES = ("pdfsrc", "data-src", "src", "data", "href")
_FILE_PARAMS = ("src", "url", "filename")
_REFRESH = re.compile(
    r"\s*(?=[\d.])(\d{0,9})[\d.]*+(?:\s*[;,]\s*|\s+|\Z)(?:url\s*=\s*)?(.*)",
    re.IGNORECASE | re.DOTALL,
)
_REDIRECT_SECONDS = 30  # a later refresh ends a session, or keeps a page up to date
# A candidate's URL may hold commas; its descriptor ("2x") ends at one.
_SRCSET = re.compile(r"([^\s,]\S*+)(?:(?<=,)|[^,]*)")

# More text than a "this page has moved, click here" notice has.
_NOTICE_BYTES = 200
_CONTEXT_CHARS = 300
_CONTEXT_STEPS = 8
_CONTEXT_EDGES = frozenset(
    {"p", "li", "tr", "dd", "dt", "div", "section", "article", "body", "h1", "h2", "h3", "h4"}
)


def read_page(body: bytes, url: Url, content_type: str = "", refresh: str = "") -> "Page":
    """Parse the bytes served at `url`, with these headers. Any bytes make a page."""
    source, encoding = to_utf8(body, content_type)
    return Page(source, url, encoding, refresh)


class Page:
    """Most parts are worked out on first use. `tree` is shared: read it, never change it."""

    def __init__(self, source: bytes, url: Url, encoding: str, refresh: str = "") -> None:
        self.url = url
        self.encoding = encoding
        self._source = source
        self._header_refresh = _read_refresh(refresh)
        self._outline = _parse(without_styling(source))  # enough for the text and the links
        root = self._outline.root
        # What a reader sees, the title included, on one line.
        self.text, self._elements = read_tree(root) if root else ("", [])
        # How the content system of many Chinese universities embeds a document.
        if b"pdfsrc=" in source:
            self._elements += self.tree.css("[pdfsrc]")

    @cached_property
    def tree(self) -> LexborHTMLParser:
        """The whole document, for selectors."""
        return _parse(self._source)

    @cached_property
    def html(self) -> str:
        return self._source.decode()

    @cached_property
    def title(self) -> str:
        node = self._outline.css_first("title:not(svg title)")
        return " ".join(node.text().split()) if node else ""

    @cached_property
    def links(self) -> list[Url]:
        """Distinct by key, in document order."""
        return _distinct(self._targets.values())

    @cached_property
    def refresh(self) -> Url | None:
        """Where the page leads, if it is nothing but a refresh."""
        return next((url for url in self._leads_to if url.key != self.url.key), None)

    @property
    def reloads(self) -> bool:
        """Whether it is nothing but a refresh to its own URL, as a cookie gate is."""
        return any(url.key == self.url.key for url in self._leads_to)

    def anchor(self, url: Url) -> str:
        """The text of the first link to `url` that has any; an image's `alt` counts."""
        return self._described(url)[1]

    def context(self, url: Url) -> str:
        """The link's text with the words around it, within its paragraph, item or table row."""
        return _context(*self._described(url))

    def mentions(self, url: Url) -> list["Mention"]:
        """Every link to `url`: an index may name one page under a hundred terms."""
        return [Mention(node) for node in self._nodes.get(url.key, [])]

    def in_menu(self, url: Url) -> bool:
        """Whether the page links to `url` only from its navigation or its footer."""
        nodes = self._nodes.get(url.key)
        return nodes is not None and all(node.mem_id in self._menu_ids for node in nodes)

    def media(self) -> list[Url]:
        """The images and videos that the page shows, distinct by key."""
        hrefs: list[str | None] = []
        for node in self._outline.css("img,video,source"):
            attributes = node.attributes
            # The data- ones are where lazy loaders keep the real image.
            hrefs += map(attributes.get, ("src", "data-src", "data-original", "poster"))
            hrefs += (href.rstrip(",") for href in _SRCSET.findall(attributes.get("srcset") or ""))
        return _distinct(self._resolve(href) for href in hrefs if href and href.strip())

    @cached_property
    def _leads_to(self) -> list[Url]:
        refreshes = [one for one in self._found.refreshes if one.seconds <= _REDIRECT_SECONDS]
        if not refreshes or len(self.links) > 3:
            return []
        # A Chinese character says about as much as three letters, and has three bytes.
        size = len(self.text.removeprefix(self.title).strip().encode())
        # In <noscript> it is a detour for some visitors, unless there is nothing else.
        return _distinct(
            self._resolve(one.href) if one.href else self.url
            for one in refreshes
            if size <= (0 if one.in_noscript else _NOTICE_BYTES)
        )

    @cached_property
    def _menu_ids(self) -> set[int]:
        return {node.mem_id for node in self._outline.css(_MENU_LINKS)}

    @cached_property
    def _base(self) -> Url:
        bases = self._found.bases
        return (resolve(bases[0], self.url, self.encoding) if bases else None) or self.url

    def _resolve(self, href: str) -> Url | None:
        return resolve(href, self._base, self.encoding)

    @cached_property
    def _found(self) -> "_Found":
        found = _Found([], [], [self._header_refresh] if self._header_refresh else [])
        add = found.hrefs.append
        for node in self._elements:
            if node.tag_id == LINK_TAG:
                href = node.attrs.get("href")
            elif (tag := node.tag) == "base":
                found.bases.extend([node.attrs["href"] or ""] if "href" in node.attrs else [])
                continue
            elif tag == "meta":
                if (node.attrs.get("http-equiv") or "").lower() != "refresh":
                    continue
                in_noscript = node.parent is not None and node.parent.tag == "noscript"
                if not (refresh := _read_refresh(node.attrs.get("content") or "", in_noscript)):
                    continue
                found.refreshes.append(refresh)
                href = refresh.href
            else:
                href = _embedded(node)
            if href:
                # The "#" stays: a space before it is part of the URL, one at the end is not.
                add((href[: href.find("#") + 1] or href, node))
        return found

    @cached_property
    def _targets(self) -> dict[str, Url | None]:
        base, encoding = self._base, self.encoding
        hrefs = [*dict(self._found.hrefs)]
        if self._header_refresh and self._header_refresh.href:
            hrefs.append(self._header_refresh.href)
        return {href: resolve(href, base, encoding) for href in hrefs}

    @cached_property
    def _nodes(self) -> dict[bytes, list[LexborNode]]:
        nodes: dict[bytes, list[LexborNode]] = {}
        targets = self._targets
        for href, node in self._found.hrefs:
            if url := targets[href]:
                nodes.setdefault(url.key, []).append(node)
        return nodes

    def _described(self, url: Url) -> tuple[LexborNode | None, str]:
        nodes = self._nodes.get(url.key, [])
        for node in nodes:
            if text := _label(node):
                return node, text
        return (nodes[0] if nodes else None), ""


class Mention:
    """One link element. Its words are read on first use."""

    def __init__(self, node: LexborNode) -> None:
        self._node = node

    @cached_property
    def anchor(self) -> str:
        return _label(self._node)

    @property
    def context(self) -> str:
        return _context(self._node, self.anchor)


def _context(node: LexborNode | None, text: str) -> str:
    for _ in range(_CONTEXT_STEPS):
        if node is None or node.tag in _CONTEXT_EDGES:
            break
        before = _beside(node, "prev")[-_CONTEXT_CHARS // 2 :]
        text = f"{before} {text} {_beside(node, 'next')[: _CONTEXT_CHARS // 2]}".strip()
        node = node.parent if len(text) < _CONTEXT_CHARS // 2 else None
    return " ".join(text.split())


class _Refresh(NamedTuple):
    seconds: int
    href: str  # empty for the page itself
    in_noscript: bool


class _Found(NamedTuple):
    """What one walk over a page's tree finds."""

    hrefs: list[tuple[str, LexborNode]]  # every link as written, less its fragment
    bases: list[str]
    refreshes: list[_Refresh]


def _parse(source: bytes) -> LexborHTMLParser:
    # With mutation events, a <select> costs the square of its options.
    return LexborHTMLParser(tame(source), options=LexborDocumentOptions.WO_EVENTS)


def _distinct(urls: Iterable[Url | None]) -> list[Url]:
    first: dict[bytes, Url] = {}
    for url in urls:
        if url is not None:
            first.setdefault(url.key, url)
    return list(first.values())


def _read_refresh(content: str, in_noscript: bool = False) -> _Refresh | None:
    found = _REFRESH.match(content)
    if found is None:
        return None
    href = found[2]
    href = href[1:].partition(href[0])[0] if href.startswith(("'", '"')) else href
    return _Refresh(int(found[1] or 0), href, in_noscript)


def _embedded(node: LexborNode) -> str | None:
    """A lazy loader keeps the real URL in data-src, and a placeholder in src."""
    attributes, tag = node.attributes, node.tag
    if tag == "link" and "next" not in (attributes.get("rel") or "").lower().split():
        return None
    if tag == "param":
        is_file = (attributes.get("name") or "").lower() in _FILE_PARAMS
        return attributes.get("value") if is_file else None
    return next(filter(None, map(attributes.get, _LINK_ATTRIBUTES)), None)


def _label(link: LexborNode) -> str:
    text = visible_text(link) if link.tag == "a" else ""
    if not text:
        image = link.css_first("img[alt]")
        own = link.attributes
        text = own.get("title") or own.get("alt") or own.get("aria-label") or ""
        text = (image.attrs["alt"] if image else "") or text
    return " ".join(text[: 4 * _CONTEXT_CHARS].split())[:_CONTEXT_CHARS]


def _beside(node: LexborNode, side: str) -> str:
    """The words on one side of a node, as far as a line break or the next block."""
    parts: list[str] = []
    sibling: LexborNode | None = getattr(node, side)
    while sibling is not None and len(parts) < _CONTEXT_STEPS:
        if sibling.tag in _CONTEXT_EDGES or sibling.tag in ("br", "table", "ul", "ol"):
            break
        if not sibling.is_comment_node and sibling.tag not in ("script", "style"):
            parts.append(sibling.text() + (" " if sibling.tag in ("td", "th") else ""))
        sibling = getattr(sibling, side)
    if side == "prev":
        return " ".join("".join(reversed(parts))[-4 * _CONTEXT_CHARS :].split())
    return " ".join("".join(parts)[: 4 * _CONTEXT_CHARS].split())
