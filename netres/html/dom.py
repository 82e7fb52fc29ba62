"""Parses HTML into the one DOM that links, gates, questions and main text all read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

import turbohtml
from turbohtml import Document, Element, Node, Text
from turbohtml._html import collapse_whitespace  # " ".join(text.split()), in a third of the time

from netres.html.repair import (
    BLOCKS,
    MAX_DEPTH,
    UNSEEN,
    close_raw_tags,
    flatten,
    is_tangled,
)

__all__ = [
    "BLOCK_END",
    "Parsed",
    "Script",
    "Tree",
    "collapse_whitespace",
    "has_more_tags",
    "parse_body",
    "parse_html",
    "parse_tree",
    "text_of",
]

BLOCK_END = "\f"  # white space that pages hardly ever have

# The spaces before and after an element. A row has no text outside its cells, and what stands
# before a cell has a space after it.
_SPACES: dict[str, tuple[str, str] | None] = {
    **dict.fromkeys(BLOCKS - {"tr"}, (BLOCK_END, BLOCK_END)),
    **dict.fromkeys(("td", "th"), ("", BLOCK_END)),
    **dict.fromkeys(UNSEEN),  # None: it has no words
}
_INLINE = ("", "")
_EDGES = frozenset(_SPACES)  # a node's own `text` is wrong if it holds one of these
# What these hold is no part of the document, or is a copy of another part.
_INERT = ("template", "selectedcontent")
# Their content is text up to their own end tag, whatever it looks like.
_RAW_TEXT = ("iframe", "script", "style", "title", "textarea", "noframes", "noembed")
_INDEXED = UNSEEN.union(
    _INERT,
    _RAW_TEXT,
    ("area", "base", "embed", "form", "frame", "input", "link", "meta", "object", "param"),
    ("select",),
)
_END_TAG = re.compile("</[A-Za-z]")
# Past so many, `text_of` joins the rest unchecked: a page may ask for hundreds of nested parts.
_PART_EDGES = 2000
_PARENT = attrgetter("parent")
_MOST_KEPT = 1 << 20  # characters of `Parsed.blocks`
_LIBRARY_CHARS = 20_000
_LIBRARY_FUNCTIONS = 10
_DEPTH_SAMPLE = 64  # one block in so many has its depth measured
# A smaller page cannot hold so many attributes, or so much text, that they matter.
_MANY_BYTES = 8 << 20
_TAG_BYTES = 100  # so much text takes the memory of a tag
# One character past U+FFFF, such as an emoji, makes Python keep four bytes for each of a text's.
_WIDE_CHARACTER = (
    re.compile(rb"\xf0[\x90-\xbf][\x80-\xbf]{2}"),
    re.compile(rb"&#(?:[xX]0*+[0-9A-Fa-f]{5}|0*+\d{6})"),
)
_WIDE_TAG_BYTES = 25
_LONG_TAG = re.compile(rb"<[A-Za-z][^>]{24,}+")
_TEN_ATTRIBUTES = re.compile(rb"""(?:[\s/]*+[^\s/"']++(?:"[^"]*+"|'[^']*+')?+){10}|.+""", re.DOTALL)


class Script(NamedTuple):
    node: Element
    code: str  # empty if it has a `src`

    @property
    def is_library(self) -> bool:
        """A library is too long or too tightly packed to have been written for this page."""
        code = self.code
        if len(code) < _LIBRARY_CHARS:
            functions = code.count("function") + code.count("=>")
            if functions < max(_LIBRARY_FUNCTIONS, code.count("\n")):
                return False
        return "document.write" not in code

    @property
    def is_program(self) -> bool:
        """A <script> may also hold data or a template, which never runs."""
        kind = (self.node.attr("type") or "").lower()
        return kind in ("", "module") or "script" in kind or "babel" in kind


class Tree(NamedTuple):
    html: str
    document: Document
    elements: defaultdict[str, list[Element]]  # as in `Parsed`


class Parsed(NamedTuple):
    html: str
    document: Document  # as the page has it: `text_of` gives what a reader sees in a node
    text: str  # what a reader sees in the whole, on one line. A page's content key is its hash
    blocks: str  # the same with its white space as written, and `BLOCK_END` between its blocks
    scripts: list[Script]
    # The elements of `_INDEXED` by tag. Every walk over a tree costs a tenth of parsing it.
    elements: defaultdict[str, list[Element]]

    @property
    def inputs(self) -> list[Element]:
        return self.elements["input"]


def has_more_tags(body: bytes, most: int) -> bool:
    """Says, without parsing, whether a page has more than `most` start and end tags.

    The time and memory of parsing grow with that number. Every "<" counts as a tag. In a very large
    page, so do every ten attributes of one tag, and the length of its text.
    """
    if len(body) <= most:
        return False
    left = most - body.count(b"<")
    if left >= 0 and len(body) > _MANY_BYTES:
        is_wide = any(sign.search(body) for sign in _WIDE_CHARACTER)
        left -= (len(body) - _MANY_BYTES) // (_WIDE_TAG_BYTES if is_wide else _TAG_BYTES)
        for tag in _LONG_TAG.finditer(body):
            if left < 0:
                break
            tens = _TEN_ATTRIBUTES.finditer(body, *tag.span())
            left -= sum(1 for _ in islice(tens, left + 2)) - 1  # the last match is the remainder
    return left < 0


def parse_html(html: str) -> Parsed:
    """Any string makes a document."""
    is_flat = is_tangled(html)
    html, document, elements = parse_tree(html, is_flat)
    edges = list(document.iter_elements(_EDGES))
    # Below 512 levels the parser leaves elements empty: a script would spill into the text.
    if not is_flat and _is_deep(edges):
        document, elements = _parse(html, flat=True)
        edges = list(document.iter_elements(_EDGES))
    scripts = [Script(node, node.text) for node in elements["script"]]
    blocks = _visible(document, edges)
    return Parsed(
        html, document, collapse_whitespace(blocks), blocks[:_MOST_KEPT], scripts, elements
    )


def parse_tree(html: str, flat: bool) -> Tree:
    """Parses a page without reading its text. `flat` is for one that is tangled or very deep."""
    document, elements = _parse(html, flat)
    if _may_be_swallowed(elements) and (closed := close_raw_tags(html)) != html:
        del document, elements
        document, elements = _parse(html := closed, flat)
    return Tree(html, document, elements)


def parse_body(markup: str) -> Element:
    """Parses a piece of markup, such as a post from an API, as the body of a page."""
    return _parse(f"<body>{markup}", is_tangled(markup))[0].find("body") or Element("body")


def text_of(node: Node) -> str:
    """Returns the words that a reader sees in a part of a page, on one line.

    Blocks and <br> part words, and inline tags do not. Scripts and the like have no words.
    """
    if type(node) is Element and node.tag in UNSEEN:
        return ""
    edges = list(islice(node.iter_elements(_EDGES), _PART_EDGES))
    return collapse_whitespace(_visible(node, edges) if edges else node.text)


def _visible(root: Node, edges: list[Element]) -> str:
    """Walks only through the elements that hold an edge. The parser joins the text of the rest."""
    holders: set[Node | None] = {root, None}
    level = set(map(_PARENT, edges))
    while level := level - holders:
        holders |= level
        level = set(map(_PARENT, level))
    parts: list[str] = []
    add, spaces_of = parts.append, _SPACES.get
    stack: list[tuple[Iterator[Node], str]] = [(iter(root), "")]
    while stack:
        children, gap = stack[-1]
        for node in children:
            if type(node) is Text:
                add(node.data)
            elif type(node) is Element and (spaces := spaces_of(node.tag, _INLINE)):
                add(spaces[0])
                if node in holders:
                    stack.append((iter(node), spaces[1]))
                    break
                add(node.text)
                add(spaces[1])
        else:
            parts.append(gap)
            stack.pop()
    return "".join(parts)


def _parse(html: str, flat: bool) -> tuple[Document, defaultdict[str, list[Element]]]:
    html = flatten(html) if flat else html
    document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
    elements = defaultdict(list)
    for node in document.iter_elements(_INDEXED):
        elements[node.tag].append(node)
    for tag in _INERT:
        for node in elements.get(tag, ()):
            node.clear()
    return document, elements


def _may_be_swallowed(elements: dict[str, list[Element]]) -> bool:
    """HTML ignores the slash of <iframe/>, so the markup after it becomes the frame's text."""
    for tag in _RAW_TEXT:
        for node in elements.get(tag, ()):
            if len(node) and (tag != "script" or node.attr("src")):
                text = node.text
                has_markup = "<" in text and _END_TAG.search(text)
                if has_markup or (tag in ("iframe", "script") and text.strip()):
                    return True
    return False


def _is_deep(edges: list[Element]) -> bool:
    blocks = (node for node in reversed(edges) if node.tag not in UNSEEN)
    sample = (*islice(blocks, 1), *edges[::-_DEPTH_SAMPLE])
    return any(len(list(node.ancestors)) > MAX_DEPTH for node in sample)
