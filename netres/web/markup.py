"""HTML below the level of a page: its visible text, and markup too tangled to parse as it is."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

__all__ = ["LINK_TAG", "read_tree", "tame", "visible_text", "without_styling"]


def _names(names: str) -> frozenset[bytes]:
    return frozenset(names.encode().split())


def _ids(names: frozenset[bytes]) -> frozenset[int]:
    document = LexborHTMLParser("")
    return frozenset(document.create_node(name.decode()).tag_id for name in names)


_BLOCKS = _names(
    "address article aside blockquote br button caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu "
    "nav ol optgroup option p pre section select summary table td textarea th title tr ul"
)
# Each holds one text node that is never shown. A <template>'s content is outside the tree.
_UNSEEN = _names("script style iframe noembed noframes")
_UNSEEN_IDS = _ids(_UNSEEN)
_BREAK_IDS = _ids(_BLOCKS) | _UNSEEN_IDS
_LINK_IDS = _ids(_names("a area base frame iframe embed object param link meta"))
(LINK_TAG,) = _ids(_names("a"))
_TEXT_ID = next(n.tag_id for n in LexborHTMLParser("x").tags("body")[0].iter(include_text=True))


_SPLIT_CHARS = 2000
_SPACES = re.compile(b"   *")
_WIDE_SPACES = "\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_TO_SPACES = bytes.maketrans(b"\t\n\v\f\r\x1c\x1d\x1e\x1f", b" " * 9)
# Only in their plainest spelling, which nothing else can be mistaken for.
_STYLE = rb"""</?(?:span|code|em|strong|b|i|tt|font|kbd|samp|acronym)(?: [\w-]++="[^"<>]*+")*+>"""
_STYLING = re.compile(rb"%b(?:%b)*+" % (_STYLE, _STYLE))


def without_styling(source: bytes) -> bytes:
    """`source` less the tags that only style words: they are most of a page's nodes.

    Its text and links stay as they are. In the title such a tag would be text, so it is spared.
    """
    start = source.find(b"</title>", 0, 65_536) + 1
    return source[:start] + _STYLING.sub(b"", memoryview(source)[start:])


def visible_text(root: LexborNode) -> str:
    """The words under `root`, on one line. Blocks and <br> part words; inline tags do not."""
    return read_tree(root)[0]


def read_tree(root: LexborNode) -> tuple[str, list[LexborNode]]:
    """In one walk: the visible text, and the elements that may hold a link."""
    parts: list[str] = []
    links: list[LexborNode] = []
    add = parts.append
    # For each open block, the node that follows it. `stop` is the innermost block's.
    stops: list[int] = []
    stop = unseen = 0
    for node in root.traverse(include_text=True):
        if node.mem_id == stop:
            add(" ")
            stop = stops.pop()
        kind = node.tag_id
        if kind == _TEXT_ID:
            if unseen:
                unseen = 0
            else:
                add(node.text_content)  # type: ignore[arg-type]  # never None for text
        elif kind in _LINK_IDS and kind not in _UNSEEN_IDS:
            links.append(node)
        elif kind in _BREAK_IDS:
            if kind in _UNSEEN_IDS:
                child = node.first_child
                unseen = child is not None and child.is_text_node
                if kind in _LINK_IDS:
                    links.append(node)
                continue
            add(" ")
            after = node.next or _after_inline_parents(node)
            if after is not None and after.mem_id != stop:
                stops.append(stop)
                stop = after.mem_id
    return _single_spaces("".join(parts)), links


def _single_spaces(text: str) -> str:
    if len(text) < _SPLIT_CHARS:
        return " ".join(text.split())
    # The same, without an object for each word.
    if not text.isascii():
        for space in _WIDE_SPACES:
            text = text.replace(space, " ")
    return _SPACES.sub(b" ", text.encode().translate(_TO_SPACES)).strip().decode()


def _after_inline_parents(last_child: LexborNode) -> LexborNode | None:
    """What follows <a><div>..</div></a>. None inside a block, whose own end parts the words."""
    parent = last_child.parent
    while parent is not None and parent.tag_id not in _BREAK_IDS:
        if (after := parent.next) is not None:
            return after
        parent = parent.parent
    return None


# The HTML Standard's parser takes time in the square of the depth, of the unclosed formatting
# tags and of one tag's attributes. Under these sizes even the worst page takes only seconds.
_SAFE_BYTES = 500_000
_SAFE_TAGS = 30_000
_SAFE_UNCLOSED = 1_500
_MAX_DEPTH = 400
_MAX_FORMATTING = 12
_MAX_ATTRIBUTES = 200

# A run of plain, closed inline elements is one token: most of a large page, and harmless.
_PLAIN = rb"""(?: [\w-]+="[^"<>]*"){0,9}>[^<]*"""
_SPAN = rb"<span%b(?:<span%b</span>[^<]*)?</span>[^<]*" % (_PLAIN, _PLAIN)
_CODE = rb"<code%b(?:%b){0,9}</code>[^<]*" % (_PLAIN, _SPAN)
_LINK = rb"<a%b(?:%b|%b){0,9}</a>[^<]*" % (_PLAIN, _SPAN, _CODE)
_TOKEN = re.compile(
    rb"(?=<)(?:%b|%b|%b){1,200}|"
    % (_SPAN, _CODE, _LINK)
    + rb"<!(?=--).*?(?:--!?>|\Z)|<(script|style|textarea)[\s>].*?(?=</\1|\Z)"
    rb"""|<(/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+)>?""",
    re.IGNORECASE | re.DOTALL,
)
_FIRST_ATTRIBUTES = re.compile(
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


def tame(source: bytes) -> bytes:
    """`source`, flattened where it nests too deep to parse in good time. Text and links stay."""
    if len(source) < 3 * _SAFE_UNCLOSED:
        return source
    if len(source) < _SAFE_BYTES:
        tags = source.count(b"<")
        if tags < _SAFE_UNCLOSED:
            return source
        if tags < _SAFE_TAGS and tags - 2 * source.count(b"</") < _SAFE_UNCLOSED:
            return source
    return _TOKEN.sub(_Flattener().rewrite, source)


class _Flattener:
    """Follows the open elements roughly, erring on the deep side."""

    def __init__(self) -> None:
        self._open: list[bytes] = []
        self._formatting: Counter[bytes] = Counter()

    def rewrite(self, token: re.Match[bytes]) -> bytes:
        _, closing, name, attributes = token.groups()
        if name is None:
            return token[0]
        name = name.lower()
        if name in _UNSEEN or (name in _NEVER_NEST and not self._nests_as_xml(name)):
            pass
        elif closing:
            self._close(name)
        elif not self._enter(name, attributes):
            if name == b"a":
                return token[0] + b"</a>"
            return b"<br>" if name in _BLOCKS else b""
        if len(attributes) > 2 * _MAX_ATTRIBUTES and (first := _FIRST_ATTRIBUTES.match(attributes)):
            return b"<" + closing + name + first[0] + b">"
        return token[0]

    def _nests_as_xml(self, name: bytes) -> bool:
        """In SVG and MathML even <a> nests, and "/>" closes an element."""
        return name not in _LEAVE_XML and (b"svg" in self._open or b"math" in self._open)

    def _enter(self, name: bytes, attributes: bytes) -> bool:
        if name in _FORMATTING:
            if self._formatting.total() >= _MAX_FORMATTING:
                return False
            self._formatting[name] += 1
            return True
        stack = self._open
        if attributes.endswith(b"/") and self._nests_as_xml(name):
            return True
        if stack and stack[-1] in _CLOSED_BY_NEXT.get(name, ()):
            stack.pop()
        if len(stack) >= _MAX_DEPTH:
            return False
        stack.append(name)
        return True

    def _close(self, name: bytes) -> None:
        stack = self._open
        if name in _FORMATTING:
            self._formatting[name] = max(0, self._formatting[name] - 1)
        elif stack and stack[-1] == name:
            stack.pop()
        elif name in _BLOCKS and name in stack:
            # A block's end closes what was left open in it, but never reaches out of these.
            start = len(stack) - 1 - stack[::-1].index(name)
            if _SCOPES.isdisjoint(stack[start + 1 :]):
                del stack[start:]
