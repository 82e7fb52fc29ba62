"""A post's HTML as the text that is stored, and as the words from which its content key is made."""

import re
from collections.abc import Collection, Container, Iterable
from typing import NamedTuple

from turbohtml import Element, Node, Text

from netres.html.dom import parse_body
from netres.html.values import clean, unescape
from netres.html.writer import write
from netres.model.urls import Url

# Plain text may mention <div> or List<T>; only markup closes its tags or breaks its lines.
_MARKUP = re.compile(r"</(?:p|div|a|pre|code|li|span|b|i|em|strong|h\d|td)>|<br ?/?>|^<p>", re.I)
_ESCAPED_MARKUP = re.compile(r"\s*&lt;(?:p|div)\b")

# The lists of `key_text`. They are its own because they can never change.
_HIDDEN = {"script", "style", "template", "svg", "button", "noscript"}
_BREAKS = {
    **dict.fromkeys(["div", "li", "tr", "dt", "dd", "section", "article", "aside", "header"], 1),
    **dict.fromkeys(["footer", "figure", "figcaption", "details", "summary", "caption"], 1),
    **dict.fromkeys(["p", "pre", "blockquote", "ul", "ol", "dl", "table", "hr"], 2),
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], 2),
}
_SPACES = re.compile(r"[ \t\n\r\f]+")


class Body(NamedTuple):
    text: str  # with code, links and exponents marked
    plain: str  # as `key_text` gives it


def body_of(
    root: Element, base: Url | None = None, drop: Container[Node] = (), code: Collection[Node] = ()
) -> Body:
    """Leaves out the elements in `drop`, and sets those in `code` as blocks of code."""
    return Body(clean(write(root, base, drop, code).markdown), key_text(root, drop, code))


def joined(bodies: Iterable[Body]) -> Body:
    parts = list(bodies)
    text = "\n\n".join(body.text for body in parts if body.text)
    return Body(text, "\n\n".join(body.plain for body in parts if body.plain))


def from_html(markup: str, base: Url | None = None) -> Body:
    return body_of(parse_body(clean(markup)), base)


def from_any(text: str, base: Url | None = None) -> Body:
    """Reads a field that sites fill with HTML, escaped HTML or plain text as they please."""
    if _ESCAPED_MARKUP.match(text):
        text = unescape(text)
    if _MARKUP.search(text):
        return from_html(text, base)
    plain = clean(unescape(text))
    if "</su" in plain:  # an exponent may be a field's only markup
        return Body(from_html(text, base).text, plain)
    return Body(plain, plain)


def key_text(root: Element, drop: Container[Node] = (), code: Container[Node] = ()) -> str:
    """Returns the bare words of a post, a title or a name.

    Stored content keys are hashes of this text, so it must stay as it is to the character, or an
    update would see every question as changed. Improve `netres.html.writer` instead.
    """
    if root.tag == "pre":
        return _key_lines(root, drop)
    parts: list[str] = []
    breaks, space, bullet = 0, False, ""  # these are due before the next word
    stack: list[Node | int] = [root]  # a number ends a block, with that many line breaks
    while stack:
        node, text, words = stack.pop(), "", ""
        if type(node) is int:
            breaks, bullet = max(breaks, node), ""
        elif type(node) is Text:
            text = node.data
        elif type(node) is not Element:
            continue
        elif (tag := node.tag) == "br":
            breaks = min(breaks + 1, 2)
        elif tag == "img":
            text = node.attr("alt") or ""
        elif tag not in _HIDDEN and node not in drop:
            tag = "pre" if node in code else tag
            if own := _BREAKS.get(tag, 0):
                breaks = max(breaks, own)
                stack.append(own)
            if tag == "pre":
                words = _key_lines(node, drop)
            else:
                bullet = "- " if tag == "li" else bullet
                space |= tag in ("td", "th")
                stack += list(node)[::-1]
        if text:
            if "  " in text or not text.isprintable():
                text = _SPACES.sub(" ", text)
            space |= text.startswith(" ")
            words = text.strip(" ")
        if words:
            parts += ("\n" * breaks or " " * space) if parts else "", bullet, words
            breaks, space, bullet = 0, text.endswith(" "), ""
    return clean("".join(parts))


def _key_lines(pre: Element, drop: Container[Node]) -> str:
    parts: list[str] = []
    stack: list[Node | None] = [pre]  # None ends a block
    while stack:
        node = stack.pop()
        if node is None:
            if parts and not parts[-1].endswith("\n"):
                parts.append("\n")
        elif type(node) is Text:
            parts.append(node.data)
        elif type(node) is Element:
            if node.tag == "br":
                parts.append("\n")
            elif node.tag not in _HIDDEN and node not in drop:
                if node.tag in _BREAKS:
                    stack.append(None)
                stack += list(node)[::-1]
    return clean("".join(parts))
