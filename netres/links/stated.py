"""The links that a page's markup states: <a>, frames, embedded documents and refreshes."""

import re
from collections.abc import Iterable
from itertools import repeat

from propcache import cached_property
from turbohtml import Element

from netres.html.directives import has_rel, meta_refresh
from netres.html.dom import Parsed, Tree
from netres.html.hints import Hint
from netres.model.item_ids import told_apart
from netres.model.urls import Url, resolve, resolve_all, with_route

__all__ = ["EMBEDS", "Links", "distinct", "embedded"]

EMBEDS = ("area", "frame", "iframe", "embed", "object", "param")
# A lazy loader keeps the real URL in data-src, and a placeholder in src.
_LINK_ATTRIBUTES = ("pdfsrc", "data-src", "src", "data", "href")
_FILE_PARAMS = ("src", "url", "filename")
# For docsify "?id=" is a heading, and "/a/README.md", "/a/README" and "/a/" are one page.
_DOCSIFY_SPELLING = re.compile(r"(?:(?<=/)README)?(?:\.md)?(?:\?id=.*)?$")


class Links:
    def __init__(
        self, page: Parsed | Tree, url: Url, encoding: str, hints: frozenset[Hint], also: str
    ) -> None:
        """`also` is a link from a header."""
        self._page, self._url, self.hints = page, url, hints
        self._encoding = encoding
        bases = (node.attr("href") for node in page.elements["base"])
        base = next((href for href in bases if href is not None), None)
        self.base = (resolve(base, url, encoding) if base else None) or url
        self._elements, self._hrefs = _find(page, Hint.PLAYER in hints)
        self._written = [*filter(None, self._hrefs), *filter(None, [also])]

    @cached_property
    def documents(self) -> dict[str, Url | None]:
        """Maps each link, less its fragment and in the order of `_find`, to where it leads."""
        # The "#" stays: a space before it is part of the URL, one at the end is not.
        hrefs = dict.fromkeys([href[: href.find("#") + 1] or href for href in self._written])
        urls = told_apart(list(resolve_all(hrefs, self.base, self._encoding)), self._url)
        return dict(zip(hrefs, urls, strict=True))

    def target(self, href: str) -> Url | None:
        """Returns where one of the page's own links leads."""
        return self.documents[href[: href.find("#") + 1] or href]

    def exceed(self, most: int) -> bool:
        """Says whether they lead to more than `most` URLs. It resolves no more than it must."""
        if len(self._written) <= most:
            return False
        keys, hrefs = set(), {href.partition("#")[0] for href in self._written}
        for url in filter(None, resolve_all(hrefs, self.base, self._encoding)):
            keys.add(url.key)
            if len(keys) > most:
                return True
        return False

    def resolve(self, href: str) -> Url | None:
        url = resolve(href, self.base, self._encoding)
        if url and url.secret:  # only the page's other links show what its id is
            return self.documents.get(href) or told_apart([url], self._url)[0]
        return url

    @cached_property
    def nodes(self) -> dict[bytes, list[Element]]:
        """Returns the elements that link to each URL, by its key."""
        nodes: dict[bytes, list[Element]] = {}
        documents = self.documents  # target() is written out below, to save a call for each link
        for href, node in zip(self._hrefs, self._elements, strict=True):
            if href and (url := documents[href[: href.find("#") + 1] or href]):
                nodes.setdefault(url.key, []).append(node)
                if ("#/" in href or "#!" in href) and (route := self._route(href)):
                    nodes.setdefault(route.key, []).append(node)
        return nodes

    def written_as(self, scheme: str) -> list[tuple[Element, str]]:
        """Returns the links of a scheme that is not fetched, such as "javascript:", less the
        scheme.
        """
        others = [href for href, url in self.documents.items() if url is None]
        if not any(href.lstrip().lower().startswith(scheme) for href in others):
            return []
        hrefs = ((href or "").lstrip() for href in self._hrefs)
        pairs = zip(self._elements, hrefs, strict=True)
        return [(n, href[len(scheme) :]) for n, href in pairs if href.lower().startswith(scheme)]

    def routes(self) -> list[Url]:
        hrefs = [href for href in self._written if "#/" in href or "#!" in href]
        # The slides of reveal.js are numbered like routes, and all of them are in the one page.
        if hrefs and self._page.document.select_one(".reveal > .slides"):
            return []
        return distinct(map(self._route, hrefs))

    def nofollow(self) -> frozenset[bytes]:
        if Hint.NOFOLLOW not in self.hints:
            return frozenset()
        related = self._page.document.find_all("a", rel=True)
        if not (marked := {node for node in related if has_rel(node, "nofollow")}):
            return frozenset()
        return frozenset(key for key, nodes in self.nodes.items() if marked.issuperset(nodes))

    def _route(self, href: str) -> Url | None:
        fragment = href.partition("#")[2].strip()
        if self._is_docsify:
            fragment = _DOCSIFY_SPELLING.sub("", fragment[:2000], count=1)
        url = self.target(href)
        return found if url and (found := with_route(url, fragment)).route else None

    @cached_property
    def _is_docsify(self) -> bool:
        scripts = self._page.elements["script"]
        return any("docsify" in (node.text or node.attr("src") or "") for node in scripts)


def distinct(urls: Iterable[Url | None]) -> list[Url]:
    first: dict[bytes, Url] = {}
    for url in urls:
        if url is not None and url.key not in first:
            first[url.key] = url
    return list(first.values())


def embedded(node: Element) -> str | None:
    """Returns the link of one of `EMBEDS`, or of a player."""
    if node.tag == "param":
        return node.attr("value") if (node.attr("name") or "").lower() in _FILE_PARAMS else None
    return next(filter(None, map(node.attr, _LINK_ATTRIBUTES)), None)


def _find(page: Parsed | Tree, has_player: bool) -> tuple[list[Element], list[str | None]]:
    """Returns the elements that may hold a link, <link> and <meta> first, and their links as
    written.
    """
    elements, document = page.elements, page.document
    head = {node: node.attr("href") for node in elements["link"] if has_rel(node, "next")}
    head |= {node: one.href for node in elements["meta"] if (one := meta_refresh(node))}
    # A journal names its article's file for Google Scholar.
    cited = (node for node in elements["meta"] if node.attr("name") == "citation_pdf_url")
    head |= {node: node.attr("content") for node in cited}
    has_embeds = any(map(elements.get, EMBEDS))
    nodes = list(document.iter_elements(("a", *EMBEDS) if has_embeds else "a"))
    found = map(_link_of, nodes) if has_embeds else map(Element.attr, nodes, repeat("href"))
    nodes, hrefs = [*head, *nodes], [*head.values(), *found]
    # How the content system of many Chinese universities embeds a document.
    if has_player:
        players = document.select("[pdfsrc]")
        nodes += players
        hrefs += map(embedded, players)
    return nodes, hrefs


def _link_of(node: Element) -> str | None:
    return node.attr("href") if node.tag == "a" else embedded(node)
