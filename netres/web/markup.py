"""HTML parsed into what a reader sees."""

import re
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

import turbohtml
from selectolax.lexbor import LexborNode
from turbohtml import Document, Element, Node, Text
from turbohtml._html import collapse_whitespace  # " ".join(text.split()), in a third of the time

from netres.web.nesting import (
    BLOCKS,
    MAX_DEPTH,
    UNSEEN,
    close_empty_tags,
    flatten,
    is_tangled,
    tame,
)

__all__ = ["Parsed", "Script", "has_more_tags", "parse_visible", "tame", "text_of", "visible_text"]

_BLOCKS = frozenset(map(bytes.decode, BLOCKS))
_SPACED = _BLOCKS - {"tr"}  # a row holds no text outside its cells
_SPACED_INSIDE = frozenset({"br", "td", "th"})  # what stands before a cell has a space after it
_UNSEEN = frozenset({*map(bytes.decode, UNSEEN), "template", "selectedcontent"})
# Their content is text up to their own end tag, whatever it looks like.
_RAW_TEXT = ("iframe", "script", "style", "title", "textarea", "noframes", "noembed")
_INDEXED = _UNSEEN.union(
    _RAW_TEXT,
    ("area", "base", "embed", "form", "frame", "input", "link", "meta", "object", "param"),
    ("select",),
)
_END_TAG = re.compile("</[A-Za-z]")
_TABLE_PARTS = ("caption", "thead", "tbody", "tfoot", "tr")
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
        """Whether it is too long or too tightly packed to have been written for this page."""
        code = self.code
        if len(code) < _LIBRARY_CHARS:
            functions = code.count("function") + code.count("=>")
            if functions < max(_LIBRARY_FUNCTIONS, code.count("\n")):
                return False
        return "document.write" not in code

    @property
    def is_program(self) -> bool:
        """Not data or a template."""
        kind = (self.node.attr("type") or "").lower()
        return kind in ("", "module") or "script" in kind or "babel" in kind


class Parsed(NamedTuple):
    html: str
    # The text of any node is what a reader sees there. Scripts and the like are emptied. Each
    # block has a space on both sides, so blocks and <br> part words, and inline tags do not.
    document: Document
    text: str  # of the whole, on one line
    scripts: list[Script]
    # The elements of `_INDEXED` by tag. Every walk over a tree costs a tenth of parsing it.
    elements: defaultdict[str, list[Element]]

    @property
    def inputs(self) -> list[Element]:
        return self.elements["input"]


def has_more_tags(body: bytes, most: int) -> bool:
    """Tells without parsing, whose time and memory grow with the number of start and end tags.

    Every "<" counts. In a very large page so do every ten attributes of one tag, and its length.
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


def parse_visible(html: str) -> Parsed:
    is_flat = is_tangled(html)
    document, elements = _parse(html, is_flat)
    if _may_be_swallowed(elements) and (closed := close_empty_tags(html)) != html:
        del document, elements
        document, elements = _parse(html := closed, is_flat)
    scripts, blocks = _empty_unseen(document, elements)
    # Below 512 levels the parser leaves elements empty: a script would spill into the text.
    if not is_flat and any(map(_is_deep, blocks[::-_DEPTH_SAMPLE])):
        document, elements = _parse(html, flat=True)
        scripts, blocks = _empty_unseen(document, elements)
    _add_spaces(blocks)
    return Parsed(html, document, text_of(document), scripts, elements)


def text_of(node: Node) -> str:
    """The words under a node of `Parsed.document`, on one line."""
    return collapse_whitespace(node.text)


def visible_text(root: LexborNode) -> str:
    """The words under a node of `Page.tree`, on one line."""
    # Outside a table the parser would drop the tags of cells, and join their words.
    table = "<table>" if root.tag in _TABLE_PARTS else ""
    return parse_visible(table + (root.html or "")).text


def _parse(html: str, flat: bool) -> tuple[Document, defaultdict[str, list[Element]]]:
    html = flatten(html.encode()).decode() if flat else html
    document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
    elements = defaultdict(list)
    for node in document.iter_elements(_INDEXED):
        elements[node.tag].append(node)
    return document, elements


def _may_be_swallowed(elements: dict[str, list[Element]]) -> bool:
    """HTML ignores the slash of <iframe/>, so the markup after it becomes the frame's text."""
    for tag in _RAW_TEXT:
        for node in elements.get(tag, ()):
            if len(node) and (tag != "script" or node.attr("src")):
                text = node.text
                if _END_TAG.search(text) or (tag in ("iframe", "script") and text.strip()):
                    return True
    return False


def _empty_unseen(
    document: Document, elements: defaultdict[str, list[Element]]
) -> tuple[list[Script], list[Element]]:
    """Gives the scripts as they were, and the blocks that are left."""
    scripts = [Script(node, node.text) for node in elements["script"]]
    for tag in _UNSEEN.intersection(elements):
        for node in elements[tag]:
            node.clear()
    return scripts, list(document.iter_elements(_SPACED))


def _is_deep(node: Element) -> bool:
    return len(list(node.ancestors)) > MAX_DEPTH


def _add_spaces(blocks: list[Element]) -> None:
    """Most blocks have a space beside them already. Editing a text is cheaper than adding one."""
    for block in blocks:
        if (tag := block.tag) in _SPACED_INSIDE:
            if tag == "br":
                block.set_text(" ")
            elif len(block) and type(node := block[-1]) is Text:
                node.data += " "
            else:
                block.append(Text(" "))
            continue
        before, after = block.previous_sibling, block.next_sibling
        if type(before) is Text:
            if before.data[-1] not in " \n":
                before.data += " "
        elif before is not None or getattr(block.parent, "tag", "") not in _BLOCKS:
            block.insert_before(Text(" "))
        if type(after) is Text:
            if after.data[0] not in " \n":
                after.data = " " + after.data
        elif after is not None or getattr(block.parent, "tag", "") not in _BLOCKS:
            block.insert_after(Text(" "))
