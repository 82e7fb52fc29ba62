"""A post's HTML as text: paragraphs and list items stay apart, and code keeps its layout."""

import html
import re
from collections.abc import Container

from selectolax.lexbor import LexborHTMLParser, LexborNode

from netres.web.urls import Url, resolve

_HIDDEN = {"script", "style", "template", "svg", "button", "noscript"}
# The line breaks that an element puts before and after itself.
_BREAKS = {
    **dict.fromkeys(["div", "li", "tr", "dt", "dd", "section", "article", "aside", "header"], 1),
    **dict.fromkeys(["footer", "figure", "figcaption", "details", "summary", "caption"], 1),
    **dict.fromkeys(["p", "pre", "blockquote", "ul", "ol", "dl", "table", "hr"], 2),
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], 2),
}
_SPACES = re.compile(r"[ \t\n\r\f]+")
# Control characters upset databases and terminals; a lone surrogate cannot be encoded.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# Plain text may mention <div> or List<T>; only markup closes its tags or breaks its lines.
_MARKUP = re.compile(r"</(?:p|div|a|pre|code|li|span|b|i|em|strong|h\d|td)>|<br ?/?>|^<p>", re.I)
_ESCAPED_MARKUP = re.compile(r"\s*&lt;(?:p|div)\b")
_ENTITY = re.compile(r"&(?:[a-zA-Z]\w{1,30}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_NUMBER = re.compile(r"([-−]?\d{1,12}(?:\.\d{1,3})?)(?: ?([kKmM]\b|万))?")
_SCALES = {"": 1, "k": 1000, "万": 10_000, "m": 1_000_000}


class _Writer:
    """Holds white space back until a word follows it."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.breaks = 0
        self.space = False
        self.bullet = ""

    def verbatim(self, text: str) -> None:
        if self.parts:
            self.parts.append("\n" * self.breaks or " " * self.space)
        self.parts.append(self.bullet + text)
        self.breaks, self.space, self.bullet = 0, False, ""

    def words(self, text: str) -> None:
        text = _SPACES.sub(" ", text)
        self.space |= text.startswith(" ")
        if words := text.strip(" "):
            self.verbatim(words)
            self.space = text.endswith(" ")


def text_of(root: LexborNode, drop: Container[int] = ()) -> str:
    """The text below `root`, without the nodes whose `mem_id` is in `drop`."""
    out = _Writer()
    # A stack, since hostile pages nest deeper than Python recurses. A number ends a block.
    stack: list[LexborNode | int] = [root]
    while stack:
        node = stack.pop()
        if isinstance(node, int):
            out.breaks, out.bullet = max(out.breaks, node), ""
        elif node.is_text_node:
            out.words(node.text_content or "")
        elif (tag := node.tag or "") == "br":
            out.breaks = min(out.breaks + 1, 2)
        elif tag == "img":
            out.words(node.attributes.get("alt") or "")
        elif tag not in _HIDDEN and node.mem_id not in drop:
            if breaks := _BREAKS.get(tag, 0):
                out.breaks = max(out.breaks, breaks)
                stack.append(breaks)
            if tag == "pre":
                if code := _code(node, drop):
                    out.verbatim(code)
                continue
            if tag == "li":
                out.bullet = "- "
            out.space |= tag in ("td", "th")
            stack.extend(reversed(list(node.iter(include_text=True))))
    return clean("".join(out.parts))


def _code(pre: LexborNode, drop: Container[int]) -> str:
    parts: list[str] = []
    stack: list[LexborNode | None] = [pre]
    while stack:
        node = stack.pop()
        if node is None:  # highlighters wrap each line in a block of its own
            if parts and not parts[-1].endswith("\n"):
                parts.append("\n")
        elif node.is_text_node:
            parts.append(node.text_content or "")
        elif node.tag == "br":
            parts.append("\n")
        elif node.tag not in _HIDDEN and node.mem_id not in drop:
            if node.tag in _BREAKS:
                stack.append(None)
            stack.extend(reversed(list(node.iter(include_text=True))))
    return clean("".join(parts))


def clean(text: str) -> str:
    """Safe to store. The first line keeps its indentation, since it may be code."""
    return _UNSAFE.sub("", text).lstrip("\n").rstrip()


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def unescape(text: str) -> str:
    """Whole entities only: `?a=1&copy=2` in plain text is not a copyright sign."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text)


def html_to_text(markup: str) -> str:
    body = LexborHTMLParser("<body>" + clean(markup)).body
    return text_of(body) if body else ""


def any_to_text(text: str) -> str:
    """For a field that sites fill with HTML, escaped HTML or plain text as they please."""
    if _ESCAPED_MARKUP.match(text):
        text = unescape(text)
    return html_to_text(text) if _MARKUP.search(text) else clean(unescape(text))


def count(value: object) -> int | None:
    """A number of votes as sites print it: 12, "-7", "1,204", "1.3k", "2万", "6 Likes"."""
    match = _NUMBER.search(str(value).replace(",", "")) if isinstance(value, str | int) else None
    if match is None:
        return None
    return round(float(match[1].replace("−", "-")) * _SCALES[(match[2] or "").lower()])


def absolute(href: object, base: Url) -> str | None:
    """An http(s) link for attribution. It keeps its fragment, which often names the answer."""
    if not isinstance(href, str) or not (href := one_line(href)):
        return None
    url = resolve(href, base)
    _, mark, fragment = href.partition("#")
    return url.href + mark + fragment if url else None
