"""Cuts a page into blocks of text (paragraphs, cells, headings) inside nested boxes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress, count
from typing import Any

from turbohtml import Element, Text

from netres.html.dom import collapse_whitespace
from netres.html.notation import code_text

# What a piece of text can be inside of: bits of `marks`. A jump is a link within the page.
LINK, JUMP, BOLD, ITALIC = MARKS = (1, 2, 4, 8)
# The model does not see these: any element within its box, and a link to a document.
INLINE, FILE = 16, 32
_OUTLASTING = ~INLINE  # the marks that reach into a box
FILE_SUFFIXES = (".pdf", ".doc", ".docx", ".ppt", ".pptx", ".xls", ".xlsx")
_BOX, _SKIPPED, _BREAK, _IMAGE, _UNKNOWN = range(-5, 0)
# For inline elements, the marks that they set.
_KINDS = {
    tag: kind
    for kind, tags in {
        0: "abbr acronym bdi bdo big code data del dfn font ins kbd label mark math mfrac mi mn mo "
        "mrow msqrt mstyle msub msubsup msup mtext nobr picture q rb ruby s samp semantics span "
        "strike sub sup time tt u var wbr",
        LINK: "a",
        BOLD: "b strong",
        ITALIC: "cite em i small",
        _BOX: "address article aside blockquote body caption center dd details dialog dir div dl "
        "dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li "
        "main menu nav ol p pre section summary table tbody td tfoot th thead tr ul",
        _SKIPPED: "annotation audio canvas datalist embed iframe input link meta noembed noframes "
        "rp rt script select source style svg template textarea title video",
        _BREAK: "br",
        _IMAGE: "img",
    }.items()
    for tag in tags.split()
}
SKIPPED = frozenset(tag for tag, kind in _KINDS.items() if kind == _SKIPPED)
# Deeper elements still part their text into blocks, but share their ancestor's box.
_MAX_DEPTH = 150
_LANDMARKS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "table"))
_KEEP_THEIR_PLACE = frozenset(("body", "thead", "tbody", "tfoot", "tr", "td", "th"))
_MENU_TAGS = frozenset(("nav", "footer", "div", "ul"))
_MAY_BE_MENU = (
    "nav, footer, div:is([role=navigation], [class*=menu], [class*=footer], #footer), "
    "ul:is([class*=menu], [class*=nav], header *)"
)
_DOCUMENT_LINK = ", ".join(f"a[href$='{suffix}' i]" for suffix in FILE_SUFFIXES)
_MIN_MENU_LINKS = 8
# So many may turn out to be no menu. They may be nested, and each has its text measured.
_MAX_MENUS_READ = 12
# A reader sees the text of these, which is never part of an article.
_SEEN = ("select", "textarea", "svg")
_LABELS = ("option", "text", "textarea")
# Stands for a <br> while a block is read. The parser lets no NUL through.
_NEWLINE = "\0"


@dataclass(slots=True)
class Layout:
    """Three tables, with a list for each column. A page has too many rows for an object each."""

    # For each box, a block-level element that holds text. They come in order, and 0 is the body:
    elements: list[Element] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # its first block
    ends: list[int] = field(default_factory=list)  # the block after its last
    # For each block:
    boxes: list[int] = field(default_factory=list)  # the innermost that it is in
    texts: list[str] = field(default_factory=list)
    cuts: list[int] = field(default_factory=lambda: [0])  # its first piece, and last their number
    # For each piece, a text node that is not blank. A <pre> is a block with no pieces:
    nodes: list[Text] = field(default_factory=list)
    marks: list[int] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)  # less the space around it

    images: list[int] = field(default_factory=list)  # for each, the block that it is in or before
    # Menus, and the outermost boxes with no text, each with the block that it is before.
    unread: list[tuple[int, Element]] = field(default_factory=list)
    # The blocks, and the menus and controls between them, each on one line and none of them empty.
    seen: list[str] = field(default_factory=list)
    landmarks: list[int] = field(default_factory=list)  # the boxes of headings, lists and tables
    flattened: list[Element] = field(default_factory=list)  # too deep to tell their boxes apart

    def boxes_of(self, *tags: str) -> list[int]:
        """It finds only headings, lists and tables."""
        return [at for at in self.landmarks if self.tags[at] in tags]

    def tag_of(self, block: int) -> str:
        return self.tags[self.boxes[block]]

    def element_of(self, block: int) -> Element:
        return self.elements[self.boxes[block]]

    def pieces_of(self, block: int) -> slice:
        return slice(self.cuts[block], self.cuts[block + 1])

    def nodes_of(self, block: int) -> list[Text]:
        return self.nodes[self.cuts[block] : self.cuts[block + 1]]

    def marks_of(self, block: int) -> list[int]:
        return self.marks[self.cuts[block] : self.cuts[block + 1]]


def read_layout(body: Element) -> Layout:
    reader = _Reader()
    reader.read(body, "body", 0, 0, 0)
    return reader.finish()


class _Reader:
    """It keeps each table as one flat list, since adding a row is then a single step."""

    def __init__(self) -> None:
        self._layout = Layout()
        self._boxes: list[Any] = []  # element, tag, parent, start, end
        self._blocks: list[Any] = []  # box, text, the pieces so far
        self._pieces: list[Any] = []  # node, marks, size
        self._count = 0  # of blocks
        self._menus_read = 0
        self._parts: list[str] = []  # of the block that is being read

    def finish(self) -> Layout:
        layout, boxes = self._layout, _columns(self._boxes, 5)
        layout.elements, layout.tags, layout.parents, layout.starts, layout.ends = boxes
        layout.boxes, layout.texts, cuts = _columns(self._blocks, 3)
        layout.nodes, layout.marks, layout.sizes = _columns(self._pieces, 3)
        layout.cuts += cuts
        layout.landmarks += compress(count(), map(_LANDMARKS.__contains__, layout.tags))
        return layout

    def read(self, element: Element, box_tag: str, box: int, marks: int, depth: int) -> None:
        """Reads an element within `box`. With a `box_tag` it is a box itself, and else inline."""
        parts, pieces, layout = self._parts, self._pieces, self._layout
        if box_tag:
            boxes, start, unread = self._boxes, self._count, len(layout.unread)
            row = len(boxes)
            boxes += element, box_tag, box, start, 0
            box = row // 5
        children = element.children
        if box_tag == "pre":
            children = ()
            if code := code_text(element, {}):
                self._parts.append(code)
                self._end_block(box, code)
        elif depth > _MAX_DEPTH:
            children = ()
            self._read_flat(element, box)
        for node in children:
            if type(node) is Text:
                data = node.data
                if words := data.strip():
                    parts.append(data)
                    pieces += node, marks, len(words)
                elif parts and parts[-1] != _NEWLINE:
                    parts.append(" ")
            elif type(node) is Element:
                tag = node.tag
                kind = _KINDS.get(tag, _UNKNOWN)
                if kind == _UNKNOWN:  # buttons and custom elements: inline within a sentence
                    kind = 0 if parts or ":" in tag else _BOX
                if kind == _BOX:
                    if parts:
                        self._end_block(box)
                    if not len(node):
                        continue
                    if not (tag in _MENU_TAGS and node.matches(_MAY_BE_MENU) and self._skip(node)):
                        self.read(node, tag, box, marks & _OUTLASTING, depth + 1)
                elif kind >= 0:
                    if len(node):
                        kind = _link_marks(node) if kind == LINK else kind
                        self.read(node, "", box, marks | kind | INLINE, depth + 1)
                elif kind == _IMAGE:
                    layout.images.append(self._count)
                elif kind == _BREAK and parts:
                    if parts[-1] == _NEWLINE:  # two in a row end a paragraph
                        self._end_block(box)
                    else:
                        parts.append(_NEWLINE)
                elif tag in _SEEN and node.text:
                    labels = node.iter_elements(_LABELS, include_self=True)
                    if words := _line([label.text for label in labels]):
                        layout.seen.append(words)
        if box_tag:
            if parts:
                self._end_block(box)
            if self._count > start:
                boxes[row + 4] = self._count
            else:
                del boxes[row:]
                if box_tag not in _KEEP_THEIR_PLACE:
                    layout.unread[unread:] = [(start, element)]

    def _skip(self, menu: Element) -> bool:
        """Passes over a menu, since they are half of all blocks. Returns False if it is none.

        A <nav> may have been left open, and hold the whole page.
        """
        if self._menus_read >= _MAX_MENUS_READ:
            return False
        links, is_nav = list(menu.iter_elements("a")), menu.tag == "nav"
        if len(links) < (1 if is_nav else _MIN_MENU_LINKS):
            return False
        if not next(menu.iter_elements(("main", "article", "h1", "pre")), None):
            menu.remove("script, style, svg, iframe")
            linked = len(_line([link.text for link in links[:2000]]))
            share = linked / (len(collapse_whitespace(menu.text)) + 1)
            if share > 0.5 if is_nav else share > 0.8 and not menu.select_one(_DOCUMENT_LINK):
                self._layout.unread.append((self._count, menu))
                self._layout.seen.append(_line(menu.stripped_strings))
                return True
        self._menus_read += 1
        return False

    def _read_flat(self, element: Element, box: int) -> None:
        self._layout.flattened.append(element)
        for node in element.descendants:
            if type(node) is Element:
                if self._parts and _KINDS.get(node.tag) in (_BOX, _BREAK):
                    self._end_block(box)
            elif type(node) is Text and (self._parts or node.data.strip()) and _is_seen(node):
                self._parts.append(node.data)
                self._pieces += node, INLINE, len(node.data)

    def _end_block(self, box: int, code: str = "") -> None:
        text = line = collapse_whitespace("".join(self._parts))
        if _NEWLINE in text:
            text = "\n".join(filter(None, map(str.strip, text.split(_NEWLINE))))
            line = text.replace("\n", " ")
        self._blocks += box, code or text, len(self._pieces) // 3
        self._count += 1
        self._layout.seen.append(line)
        self._parts.clear()


def _line(texts: Iterable[str]) -> str:
    return collapse_whitespace(" ".join(texts))


def _columns(table: list[Any], width: int) -> list[list[Any]]:
    return [table[column::width] for column in range(width)]


def _link_marks(link: Element) -> int:
    href = link.attr("href")
    if href is None:
        return 0
    if href.startswith(("#", "javascript")) and not href.startswith(("#/", "#!/")):
        return LINK | JUMP
    end = href[-5:]
    return LINK | FILE if "." in end and end.lower().endswith(FILE_SUFFIXES) else LINK


def _is_seen(text: Text) -> bool:
    parent = text.parent
    return type(parent) is Element and parent.tag not in SKIPPED
