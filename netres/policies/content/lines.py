"""Cuts a page into the lines that `reading` compares: blocks, short rows and lines of code."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from turbohtml import Element, Text

from netres.html.dom import text_of
from netres.html.notation import SHIFTED
from netres.html.page import Page
from netres.html.repair import BLOCKS, UNSEEN
from netres.links.suffixes import type_by_name
from netres.model.urls import Url
from netres.policies.content.templates import address_of

_LONGEST_ROW = 300  # characters. A longer row lays out a page, and its cells are read one by one
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_NOT_READ = (UNSEEN - {"iframe"}) | {"title", "select", "button"}
_SHOWN = frozenset({"img", "video", "audio", "source", "iframe", "frame", "embed", "object"})
_MARGINS = "nav,footer:not(article footer),[role=navigation],[role=contentinfo],#footer,.footer,#ft"
_QUOTED_FILE = re.compile(r"""["']([^\s"'<>?]{1,500}+)(?:\?[^\s"']{0,500}+)?(?=["'])""")
_PLAYER_SETTINGS = ("value", "flashvars", "pdfsrc", "sudy-wp-src")  # the last two are WebPlus's
_PLAYERS = "param,[flashvars],[pdfsrc],[sudy-wp-src]"
_PLAYED_FILE = re.compile(r"[^\s=&?|]{1,500}\.[a-zA-Z]\w{1,3}(?![^\s&?|])")
_WRITTEN = re.compile(r"""\.write(?:ln)?\(\s*(["'])((?:(?!\1)[^\\\n]|\\.)*+)""")
_TAG = re.compile(r"<[^<>]*+>")
_LEAST_WRITTEN = 60  # bytes. Less is a date or a counter
_PLAYED = ("video", "pdf", "doc", "ppt")
LINK, MASK = "\ufffc", "\ufffd"  # they stand for a link, and for what is left out of a comparison


class Line(NamedTuple):
    text: str  # each link stands in it as `LINK`
    links: Sequence[tuple[str, Url | None]]
    is_heading: bool
    in_margin: bool

    @property
    def is_teaser(self) -> bool:
        """It is a heading that is mostly a link. A wiki's "History [edit]" is none."""
        return self.is_heading and sum(len(text) for text, _ in self.links) >= 2 * (
            len(self.text) - 1
        )


def masked(text: str, parts: Sequence[str]) -> str:
    for part in parts:
        text = text.replace(part, MASK)
    return text


def read_lines(page: Page, media: list[str], is_sample: bool) -> Iterator[Line]:
    """Yields each block's text, a short table row as one block. It adds to `media` on its way."""
    margins = set(page.document.select(_MARGINS))
    media += _played(page)
    parts: list[str] = []
    links: list[tuple[str, Url | None]] = []
    # For each open element: its children, whether it ends a line, and what it lies within.
    stack = [(iter(page.document), True, frozenset[str]())]
    while stack:
        children, is_block, within = stack[-1]
        node = next(children, None)
        tag = node.tag if isinstance(node, Element) else ""
        starts_block = tag in BLOCKS and "row" not in within
        if starts_block or (node is None and is_block):
            yield from _ended(parts, links, within)
        if node is None:
            stack.pop()
        elif isinstance(node, Text):
            first, *others = node.data.split("\n") if "pre" in within else [node.data]
            parts.append(first)
            for other in others:
                yield from _ended(parts, links, within)
                parts.append(other)
        elif not isinstance(node, Element) or tag in _NOT_READ or (tag == "textarea" and is_sample):
            pass
        elif tag == "a" and (href := node.attr("href")) and _is_label(node):
            url = page.resolve(href)
            # An index names places in other pages, which need not have its terms.
            is_place = "#" in href.strip("#") and url is not None and url.key != page.url.key
            links.append((text_of(node), None if is_place and "heading" not in within else url))
            parts.append(LINK)
            if (image := node.select_one("img")) is not None and not _is_thumbnail(url, page.url):
                media += _source(image, page)
        else:
            media += _source(node, page) if tag in _SHOWN and "margin" not in within else []
            is_cell = tag in ("td", "th") and not starts_block
            parts.append("|" if is_cell else SHIFTED.get(tag, " " * (tag in BLOCKS)))
            if tag != "iframe":
                inner = within | _opens(node, node in margins)
                stack.append((iter(node), starts_block, inner))


def media_of(page: Page) -> list[str]:
    """Returns where its pictures and frames are. Menus and links' thumbnails do not count."""
    media: list[str] = []
    list(read_lines(page, media, is_sample=False))
    return media


def _played(page: Page) -> list[str]:
    """Returns the videos and documents that its scripts hand to a player."""
    quoted = (href for one in page.scripts for href in _QUOTED_FILE.findall(one.code))
    paths = (href for href in quoted if "/" in href and "." in href)  # "a.pdf" may be a selector
    files = (href for href in paths if type_by_name(href) in _PLAYED)
    return [url.href for url in map(page.resolve, files) if url]


def unshown(page: Page) -> Iterator[str]:
    """Yields what only a plug-in or a script would show: players' files, slides, written text."""
    for node in page.document.select(_PLAYERS):
        if node.closest(_MARGINS) is None:
            settings = " ".join(filter(None, map(node.attr, _PLAYER_SETTINGS)))
            yield from _PLAYED_FILE.findall(settings)
    for script in page.scripts:
        if script.is_program:
            yield from (one for one in _QUOTED_FILE.findall(script.code) if one.endswith(".swf"))
            written = (_TAG.sub("", one) for _, one in _WRITTEN.findall(script.code))
            yield from (one for one in written if len(one.encode()) >= _LEAST_WRITTEN)
        elif "json" not in (script.node.attr("type") or ""):
            yield " ".join(_TAG.sub("", script.code).split())


def _is_thumbnail(target: Url | None, page: Url) -> bool:
    """A page's own picture may lead nowhere, to its file, or to the next page of its gallery."""
    if target is None or target.suffix:
        return False
    return address_of(target).template != address_of(page).template


def _is_label(link: Element) -> bool:
    """A link that is left open takes in whole paragraphs, which are read as any others are."""
    return len(text_of(link)) <= _LONGEST_ROW


def _opens(node: Element, is_margin: bool) -> set[str]:
    is_row = node.tag == "tr" and not node.select_one("table,pre,h1,h2,h3")
    found = {
        "row": is_row and len(text_of(node)) <= _LONGEST_ROW,
        "pre": node.tag == "pre",
        "heading": node.tag in _HEADINGS,
        "margin": is_margin,
    }
    return {name for name, holds in found.items() if holds}


def _ended(
    parts: list[str], links: list[tuple[str, Url | None]], within: frozenset[str]
) -> Iterator[Line]:
    if text := " ".join("".join(parts).split()):
        yield Line(text, list(links), "heading" in within, "margin" in within)
    parts.clear()
    links.clear()


def _source(node: Element, page: Page) -> list[str]:
    hrefs = filter(None, map(node.attr, ("data-src", "data-original", "src", "data")))
    is_counter = "1" in (node.attr("width"), node.attr("height")) or node.attr("width") == "0"
    href = "" if is_counter else next(hrefs, "")
    url = page.resolve(href) if href else None
    return [url.href if url else href] if href else []
