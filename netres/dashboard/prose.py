"""Markdown as a tree of plain values, from which a page builds its elements.

A node is a string, or [tag, attributes, *children]. No markup reaches the browser.
"""

from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

Node = str | list[Any]

_PAGE = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
# In a post only code, links and pictures are marked, and a `*` or a `#` is just that.
_POST = MarkdownIt("zero").enable(["fence", "backticks", "link", "image", "autolink"])


def page_tree(markdown: str) -> list[Node]:
    return list(_children(SyntaxTreeNode(_PAGE.parse(markdown))))


def post_tree(text: str) -> list[Node]:
    return list(_children(SyntaxTreeNode(_POST.parse(text))))


def _children(parent: SyntaxTreeNode) -> Iterator[Node]:
    for node in parent.children:
        match node.type:
            case "text":
                yield node.content
            case "softbreak" | "hardbreak":
                yield "\n"
            case "code_inline":
                yield ["code", {}, node.content]
            case "fence" | "code_block":
                yield ["pre", {}, node.content.removesuffix("\n")]
            case "link":
                yield ["a", {"href": node.attrs["href"]}, *_children(node)]
            case "image":  # never loaded: its site would learn who reads it
                yield ["img", {"href": node.attrs["src"]}, *_children(node)]
            case "ordered_list":
                yield ["ol", {"start": node.attrs.get("start", 1)}, *_children(node)]
            case _ if node.type == "inline" or node.hidden:
                yield from _children(node)
            case _:
                yield [node.tag, {}, *_children(node)]
