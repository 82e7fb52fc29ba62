"""Repairs markup that cannot be parsed as it is: too tangled, or with a tag left open."""

import re
from collections import Counter

from netres.regex import regex

__all__ = ["BLOCKS", "MAX_DEPTH", "UNSEEN", "close_empty_tags", "flatten", "is_tangled", "tame"]


def _names(names: str) -> frozenset[bytes]:
    return frozenset(names.encode().split())


BLOCKS = _names(
    "address article aside blockquote br button caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu "
    "nav ol optgroup option p pre section select summary table td textarea th title tr ul"
)
UNSEEN = _names("script style iframe noembed noframes")

# The HTML Standard's parser takes time in the square of the depth, of the unclosed formatting
# tags and of one tag's attributes. Under these sizes even the worst page takes only seconds.
_SAFE_BYTES = 500_000
_SAFE_TAGS = 30_000
_SAFE_UNCLOSED = 1_500
# turbohtml bounds its own work in most cases, so it is trusted with more.
_TRUSTED_CHARS = 60_000
_TRUSTED_TAGS = 100_000
_TRUSTED_UNCLOSED = 5_000
MAX_DEPTH = 400
_TABLE_LEVELS = 4  # table, tbody, tr, td
_MAX_FORMATTING = 12
_MAX_ATTRIBUTES = 200

# A run of plain, closed inline elements is one token: most of a large page, and harmless.
_PLAIN = rb"""(?: [\w-]+="[^"<>]*"){0,9}>[^<]*"""
_SPAN = rb"<span%b(?:<span%b</span>[^<]*)?</span>[^<]*" % (_PLAIN, _PLAIN)
_CODE = rb"<code%b(?:%b){0,9}</code>[^<]*" % (_PLAIN, _SPAN)
_LINK = rb"<a%b(?:%b|%b){0,9}</a>[^<]*" % (_PLAIN, _SPAN, _CODE)
_TOKEN = regex(
    rb"(?=<)(?:%b|%b|%b){1,200}|"
    % (_SPAN, _CODE, _LINK)
    + rb"<!(?=--).*?(?:--!?>|\Z)|<(script|style|textarea)[\s>].*?(?=</\1|\Z)"
    rb"""|<(/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+)>?""",
    re.IGNORECASE | re.DOTALL,
)
_FIRST_ATTRIBUTES = regex(
    rb"""(?:[\s/]*+[^\s/][^\s/=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?+){0,%d}"""
    % _MAX_ATTRIBUTES
)
_NEVER_NEST = _names(
    "a area base body br col embed frame head hr html img input link meta option p param source "
    "tbody td th thead title tr track wbr"
)
_CLOSED_BY_NEXT = {b"li": (b"li",), b"dd": (b"dd", b"dt"), b"dt": (b"dd", b"dt")}
_LEAVE_XML = _names("blockquote br center dd div dl dt hr img li ol p pre span table ul")
_SCOPES = _names("applet marquee object select table template")
_FORMATTING = _names("b big code em font i nobr s small strike strong tt u")
_RAW_START = regex(
    r"<!(?=--).*?(?:--!?>|\Z)|<(iframe|script|style|title|textarea|noframes|noembed)(?=[\s/>])"
    r"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+>?""",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)


def close_empty_tags(html: str) -> str:
    """Ends each <iframe/>, <script/> or the like that has no end tag, and any such <iframe>."""
    parts: list[str] = []
    copied = position = 0
    while start := _RAW_START.search(html, position):
        position = start.end()
        if not start[1]:
            continue
        name = start[1].lower()
        is_empty = start[0].endswith("/>") or name == "iframe"
        # An end tag after another start tag belongs to that one.
        after = re.compile(rf"(?ai)<(/{'?' if is_empty else ''}){name}[\s/>]").search(
            html, position
        )
        if after and after[1]:
            position = after.end()
        elif is_empty:
            parts += html[copied:position], f"</{name}>"
            copied = position
        else:
            break
    return "".join(parts) + html[copied:]


def is_tangled(html: str) -> bool:
    """Whether turbohtml may not parse `html` in good time unless it is flattened."""
    if len(html) < _TRUSTED_CHARS or (tags := html.count("<")) < _TRUSTED_UNCLOSED:
        return False
    return tags > _TRUSTED_TAGS or tags - 2 * html.count("</") > _TRUSTED_UNCLOSED


def tame(source: bytes) -> bytes:
    """`source`, flattened if selectolax may not parse it in good time. Text and links stay."""
    if len(source) < 3 * _SAFE_UNCLOSED:
        return source
    if len(source) < _SAFE_BYTES:
        tags = source.count(b"<")
        if tags < _SAFE_UNCLOSED:
            return source
        if tags < _SAFE_TAGS and tags - 2 * source.count(b"</") < _SAFE_UNCLOSED:
            return source
    return flatten(source)


def flatten(source: bytes) -> bytes:
    return _TOKEN.sub(_Flattener().rewrite, source)


class _Flattener:
    """Follows the open elements roughly, erring on the deep side."""

    def __init__(self) -> None:
        self._open: list[bytes] = []
        self._counts: Counter[bytes] = Counter()  # of the names in `_open`
        self._formatting: list[bytes] = []

    def rewrite(self, token: re.Match[bytes]) -> bytes:
        _, closing, name, attributes = token.groups()
        if name is None:
            return token[0]
        name = name.lower()
        if name in UNSEEN or (name in _NEVER_NEST and not self._nests_as_xml(name)):
            pass
        elif closing:
            self._close(name)
        elif not self._enter(name, attributes):
            if name == b"a":
                return token[0] + b"</a>"
            return b"<br>" if name in BLOCKS else b""
        if len(attributes) > 2 * _MAX_ATTRIBUTES and (first := _FIRST_ATTRIBUTES.match(attributes)):
            return b"<" + closing + name + first[0] + b">"
        return token[0]

    def _nests_as_xml(self, name: bytes) -> bool:
        """In SVG and MathML even <a> nests, and "/>" closes an element."""
        return (b"svg" in self._counts or b"math" in self._counts) and name not in _LEAVE_XML

    def _enter(self, name: bytes, attributes: bytes) -> bool:
        if name in _FORMATTING:
            if len(self._formatting) >= _MAX_FORMATTING:
                return False
            self._formatting.append(name)
            return True
        stack = self._open
        if attributes.endswith(b"/") and self._nests_as_xml(name):
            return True
        if stack and stack[-1] in _CLOSED_BY_NEXT.get(name, ()):
            self._pop()
        if len(stack) + (_TABLE_LEVELS - 1) * self._counts.get(b"table", 0) >= MAX_DEPTH:
            return False
        stack.append(name)
        self._counts[name] += 1
        return True

    def _close(self, name: bytes) -> None:
        stack = self._open
        if name in self._formatting:
            self._formatting.remove(name)
        elif stack and stack[-1] == name:
            self._pop()
        elif name in BLOCKS and name in self._counts:
            # A block's end closes what was left open in it, but never reaches out of these.
            start = len(stack) - 1 - stack[::-1].index(name)
            if _SCOPES.isdisjoint(stack[start + 1 :]):
                while len(stack) > start:
                    self._pop()

    def _pop(self) -> None:
        name = self._open.pop()
        self._counts[name] -= 1
        if not self._counts[name]:
            del self._counts[name]
