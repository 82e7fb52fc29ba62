"""The text that a reader sees in HTML."""

import turbohtml
from selectolax.lexbor import LexborNode
from turbohtml import Document, Element, Node, Text
from turbohtml._html import collapse_whitespace  # " ".join(text.split()), in a third of the time

from netres.web.nesting import BLOCKS, MAX_DEPTH, UNSEEN, flatten, tame

__all__ = ["count_tags", "parse_visible", "tame", "text_of", "visible_text"]

_BLOCKS = frozenset(map(bytes.decode, BLOCKS))
_SPACED = _BLOCKS - {"tr"}  # a row holds no text outside its cells
_UNSEEN = frozenset({*map(bytes.decode, UNSEEN), "template", "selectedcontent"})
_TABLE_PARTS = ("caption", "thead", "tbody", "tfoot", "tr")
_DEPTH_SAMPLE = 64  # one block in so many has its depth measured


def count_tags(body: bytes) -> int:
    """About how many start and end tags a page has. What parsing costs grows with this."""
    return body.count(b"<")


def parse_visible(html: str) -> Document:
    """A tree in which the text of any node is what a reader sees there.

    Scripts and the like are emptied. Each block has a space on both sides, so blocks and <br>
    part words, and inline tags do not.
    """
    document, blocks = _parse(html)
    # Below 512 levels the parser leaves elements empty: a script would spill into the text.
    if any(len(list(block.ancestors)) > MAX_DEPTH for block in blocks[::-_DEPTH_SAMPLE]):
        document, blocks = _parse(flatten(html.encode()).decode())
    for block in blocks:
        if block.tag in ("td", "th"):
            block.append(Text(" "))
            continue
        # Adding a node is the costly step, and most blocks have a space beside them already.
        node = block.previous_sibling
        if not (node.data[-1:].isspace() if type(node) is Text else not node and _in_block(block)):
            block.insert_before(Text(" "))
        node = block.next_sibling
        if not (node.data[:1].isspace() if type(node) is Text else not node and _in_block(block)):
            block.insert_after(Text(" "))
    return document


def text_of(node: Node) -> str:
    """The words under a node of `parse_visible`'s tree, on one line."""
    return collapse_whitespace(node.text)


def visible_text(root: LexborNode) -> str:
    """The words under a node of `Page.tree`, on one line."""
    # Outside a table the parser would drop the tags of cells, and join their words.
    table = "<table>" if root.tag in _TABLE_PARTS else ""
    return text_of(parse_visible(table + (root.html or "")))


def _parse(html: str) -> tuple[Document, list[Element]]:
    document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
    for node in list(document.iter_elements(_UNSEEN)):
        node.clear()
    return document, list(document.iter_elements(_SPACED))


def _in_block(node: Element) -> bool:
    return type(parent := node.parent) is Element and parent.tag in _BLOCKS
