"""A page, parsed once: its title, visible text and links."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from turbohtml import Element, Node, Text

from netres.web.encodings import decode
from netres.web.markup import parse_visible, tame, text_of
from netres.web.urls import Url, resolve

__all__ = ["Mention", "Page", "read_page"]

_MENU_LINKS = ":is(nav,footer,[role=navigation],.nav,.navbar,.menu,.footer,#nav,#menu,#footer) a"
_LINK_TAGS = ("a", "area", "base", "frame", "iframe", "embed", "object", "param", "link", "meta")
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
_CONTEXT_NODES = 60
_CONTEXT_EDGES = frozenset(
    {"p", "li", "tr", "dd", "dt", "div", "section", "article", "body", "h1", "h2", "h3", "h4"}
)
_LINE_ENDS = _CONTEXT_EDGES | {"br", "table", "ul", "ol"}
_IN_TEXT = frozenset({"", "span", "code", "em", "strong", "b", "i", "tt", "font"})


def read_page(body: bytes, url: Url, content_type: str = "", refresh: str = "") -> "Page":
    """Parse the bytes served at `url`, with these headers. Any bytes make a page."""
    html, encoding = decode(body, content_type)
    return Page(html, url, encoding, refresh)


class Page:
    """Most parts are worked out on first use. `tree` is shared: read it, never change it."""

    def __init__(self, html: str | bytes, url: Url, encoding: str, refresh: str = "") -> None:
        self.url = url
        self.encoding = encoding
        self.html = html if isinstance(html, str) else html.decode()
        self._header_refresh = _read_refresh(refresh)
        self._document = parse_visible(self.html)
        self.text = text_of(self._document)  # what a reader sees, the title included, on one line

    @cached_property
    def tree(self) -> LexborHTMLParser:
        """The whole document, for selectors. It is a second parse, which most pages never need."""
        # With mutation events, a <select> costs the square of its options.
        return LexborHTMLParser(tame(self.html.encode()), options=LexborDocumentOptions.WO_EVENTS)

    @cached_property
    def title(self) -> str:
        node = self._document.find("title")
        if node and node.closest("svg"):  # an icon's
            node = self._document.select_one("title:not(svg title)")
        return text_of(node) if node else ""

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
        return nodes is not None and self._menu_links.issuperset(nodes)

    def media(self) -> list[Url]:
        """The images and videos that the page shows, distinct by key."""
        hrefs: list[str | None] = []
        for node in self._document.iter_elements(("img", "video", "source")):
            # The data- ones are where lazy loaders keep the real image.
            hrefs += map(node.attr, ("src", "data-src", "data-original", "poster"))
            hrefs += (href.rstrip(",") for href in _SRCSET.findall(node.attr("srcset") or ""))
        return _distinct(self._resolve(href) for href in hrefs if href and href.strip())

    @cached_property
    def _leads_to(self) -> list[Url]:
        found = filter(None, [self._header_refresh, *map(_meta_refresh, self._found.metas)])
        refreshes = [one for one in found if one.seconds <= _REDIRECT_SECONDS]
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
    def _menu_links(self) -> set[Element]:
        return set(self._document.select(_MENU_LINKS))

    @cached_property
    def _base(self) -> Url:
        bases = self._found.bases
        return (resolve(bases[0], self.url, self.encoding) if bases else None) or self.url

    def _resolve(self, href: str) -> Url | None:
        return resolve(href, self._base, self.encoding)

    @cached_property
    def _found(self) -> "_Found":
        nodes = list(self._document.iter_elements(_LINK_TAGS))
        # How the content system of many Chinese universities embeds a document.
        nodes += self._document.select("[pdfsrc]")
        found = _Found(nodes, [], [], [])
        hrefs = [node.attr("href") if node.tag == "a" else _href(node, found) for node in nodes]
        # The "#" stays: a space before it is part of the URL, one at the end is not.
        found.hrefs.extend([href[: href.find("#") + 1] or href if href else "" for href in hrefs])
        return found

    @cached_property
    def _targets(self) -> dict[str, Url | None]:
        base, encoding = self._base, self.encoding
        hrefs = [*dict.fromkeys(self._found.hrefs)]
        if self._header_refresh and self._header_refresh.href:
            hrefs.append(self._header_refresh.href)
        return {href: resolve(href, base, encoding) if href else None for href in hrefs}

    @cached_property
    def _nodes(self) -> dict[bytes, list[Element]]:
        nodes: dict[bytes, list[Element]] = {}
        targets = self._targets
        for href, node in zip(self._found.hrefs, self._found.nodes, strict=True):
            if url := targets[href]:
                nodes.setdefault(url.key, []).append(node)
        return nodes

    def _described(self, url: Url) -> tuple[Element | None, str]:
        nodes = self._nodes.get(url.key, [])
        for node in nodes:
            if text := _label(node):
                return node, text
        return (nodes[0] if nodes else None), ""


class Mention:
    """One link element. Its words are read on first use."""

    def __init__(self, node: Element) -> None:
        self._node = node

    @cached_property
    def anchor(self) -> str:
        return _label(self._node)

    @property
    def context(self) -> str:
        return _context(self._node, self.anchor)


def _context(node: Node | None, text: str) -> str:
    half = _CONTEXT_CHARS // 2
    for _ in range(_CONTEXT_STEPS):
        if not isinstance(node, Element) or node.tag in _CONTEXT_EDGES:
            break
        before = "".join(reversed(_beside(node.previous_siblings)))[-4 * _CONTEXT_CHARS :]
        after = "".join(_beside(node.next_siblings))[: 4 * _CONTEXT_CHARS]
        before, after = " ".join(before.split())[-half:], " ".join(after.split())[:half]
        text = f"{before} {text} {after}".strip()
        node = node.parent if len(text) < half else None
    return " ".join(text.split())


class _Refresh(NamedTuple):
    seconds: int
    href: str  # empty for the page itself
    in_noscript: bool


class _Found(NamedTuple):
    """What one walk over a page's tree finds."""

    nodes: list[Element]  # those that may hold a link
    hrefs: list[str]  # for each of them its link as written, less the fragment; or ""
    bases: list[str]
    metas: list[Element]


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


def _meta_refresh(meta: Element) -> _Refresh | None:
    if (meta.attr("http-equiv") or "").lower() != "refresh":
        return None
    return _read_refresh(meta.attr("content") or "", meta.matches("noscript > *"))


def _href(node: Element, found: _Found) -> str | None:
    """The link of an element other than <a>. A <base> or a <meta> is noted in `found`."""
    tag = node.tag
    if tag == "link" and "next" not in (node.attr("rel") or "").lower().split():
        return None
    if tag == "meta":
        found.metas.append(node)
        return refresh.href if (refresh := _meta_refresh(node)) else None
    if tag == "base":
        found.bases.extend([href] if (href := node.attr("href")) is not None else [])
        return None
    if tag == "param":
        return node.attr("value") if (node.attr("name") or "").lower() in _FILE_PARAMS else None
    # A lazy loader keeps the real URL in data-src, and a placeholder in src.
    return next(filter(None, map(node.attr, _LINK_ATTRIBUTES)), None)


def _label(link: Element) -> str:
    text = text_of(link) if link.tag == "a" else ""
    if not text:
        image = link.select_one("img[alt]")
        own = link.attr("title") or link.attr("alt") or link.attr("aria-label")
        text = " ".join(((image and image.attr("alt")) or own or "")[: 4 * _CONTEXT_CHARS].split())
    return text[:_CONTEXT_CHARS]


def _beside(siblings: Iterable[Node]) -> list[str]:
    """The texts on one side of a node, nearest first, as far as a line break or the next block."""
    parts: list[str] = []
    steps, in_text = 0, False
    for node in islice(siblings, _CONTEXT_NODES):
        tag = node.tag if isinstance(node, Element) else ""
        if tag in _LINE_ENDS or steps == _CONTEXT_STEPS:
            break
        # A run of text is one step, however its words are styled.
        was_in_text, in_text = in_text, tag in _IN_TEXT
        steps += not (in_text and was_in_text)
        parts.append(node.text if tag or isinstance(node, Text) else "")
    return parts
