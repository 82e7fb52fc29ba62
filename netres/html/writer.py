"""Writes a part of a page as plain text and as Markdown, in one pass that changes no node.

Articles and posts are both written here. `notation` spells formulas and exponents for both outputs,
and `marks` has the Markdown of each kind of element.
"""

import re
from collections.abc import Callable, Collection, Container, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import NamedTuple

from turbohtml import Element, Node, Text

from netres.html import marks
from netres.html.dom import collapse_whitespace
from netres.html.formulas import UNREAD
from netres.html.grids import CELLS, grid, is_grid, number_in
from netres.html.notation import FORMULA, HIDDEN, code_text, spellings
from netres.html.repair import BLOCKS
from netres.html.values import clean
from netres.model.urls import Url

__all__ = ["Written", "write"]

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
# In a post these have a blank line around them, and other blocks only start a line.
_PARAGRAPHS = frozenset({"p", "pre", "blockquote", "ul", "ol", "dl", "table", "hr", *_HEADINGS})
_CODE = frozenset({"code", "tt", "samp"})
_STRUCK = ("del", "s", "strike")
_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*"}
_MARKED = _CODE.union(_STRUCK, _EMPHASIS, _HEADINGS, ("a", "li", "blockquote"))
_SPECIAL = HIDDEN.union(CELLS, ("br", "img", "span", "a", "iframe", "pre", "table"))
_SPECIAL_IN_ARTICLES = _SPECIAL - {"a"}
_PLAIN_BLOCKS = BLOCKS - _SPECIAL - _MARKED - {"ul", "ol"}
_HTML_SPACES = re.compile(r"[ \t\n\r\f]+")
_MAX_INDENTS = 10  # lists and quotations that lie deeper get no marks


class Written(NamedTuple):
    text: str  # a line for each paragraph or row, with a tab between the cells of a table
    markdown: str


@dataclass(frozen=True, slots=True)
class _Options:
    base: Url | None
    drop: Container[Node]
    code: Container[Node]
    structure: bool
    spelled: Mapping[Node, str]


def write(
    root: Element,
    base: Url | None,
    drop: Container[Node] = (),
    code: Collection[Node] = (),
    structure: bool = False,
    is_spelled: bool = False,
) -> Written:
    """Writes what `root` holds. Links start from `base`, and with no base they are only words.

    The elements in `drop` are left out, and those in `code` are set as blocks of code. Code, links,
    pictures, deletions, lists, quotations and tables are always marked. With `structure`, so are
    headings and emphasis, and the words are escaped: the result is CommonMark with tables.
    `is_spelled` says that `notation.spell_out` has been through the tree.
    """
    spelled, listings = ({}, []) if is_spelled else spellings(root)
    code = {*code, *listings} if listings else code
    if root.tag != "pre":
        return _Writer(_Options(base, drop, code, structure, spelled)).write(root)
    # Some forums keep every post in a <pre>, for the sake of its line breaks. That is not code.
    text = code_text(root, spelled, drop)
    for link in root.iter_elements("a"):
        if label := code_text(link, spelled, drop):
            spelled[link] = marks.link(marks.link_target(link.attr("href"), base), label)
    return Written(text, code_text(root, spelled, drop))


class _Writer:
    """White space is held back until a word follows it, so nothing starts or ends with any."""

    def __init__(self, options: _Options, is_cell: bool = False) -> None:
        self._options = options
        self._text: list[str] = []
        self._markdown: list[str] = []  # a gap, then its words, and so on
        # What is left to do: nodes to write, the line breaks that end a block, and calls that close
        # a mark. Pages nest more deeply than Python recurses.
        self._stack: list[Node | int | Callable[[], None]] = []
        self._open = {"#"} if is_cell else set()  # the marks that are yet to be closed
        self._numbers: dict[Node | None, Iterator[int]] = {}  # of each <ol>'s next items
        self._indents = 0
        self._in_code = False
        self._last_closed = ("", 0)  # a mark, and the length of `_markdown` after it
        # What is due before the next word:
        self._breaks = 0
        self._is_br = False  # the one break is a <br>
        self._space = ""

    def write(self, root: Element) -> Written:
        stack, spelled, structure = self._stack, self._options.spelled, self._options.structure
        has_exceptions = bool(spelled or self._options.drop or self._options.code)
        special = _SPECIAL_IN_ARTICLES if structure else _SPECIAL
        # Some forums put every post in one of these, which is then no quotation and no item.
        stack += list(root)[::-1] if root.tag in ("blockquote", "li") else [root]
        while stack:
            node = stack.pop()
            if type(node) is Text:
                text = spelled.get(node, node.data) if spelled else node.data
                if structure and text.isspace():
                    self._space = self._space or " "
                else:
                    self._words(text)
            elif type(node) is int:
                self._is_br = False
                if node > self._breaks:
                    self._breaks = node
            elif type(node) is Element:
                tag = node.tag
                if has_exceptions or tag in special:
                    self._element(node, tag)
                    continue
                if structure and tag in _PLAIN_BLOCKS:  # most elements: as `_block`, but quicker
                    self._is_br, self._breaks = False, 2
                    if children := node.children:
                        stack.append(2)
                        stack += children[::-1]
                    continue
                if tag in BLOCKS:
                    self._block(tag)
                if tag in _MARKED and not self._in_code:
                    self._mark(node, tag)
                stack += node.children[::-1]
            elif callable(node):
                node()
        return Written("".join(self._text), "".join(self._markdown))

    def _element(self, node: Element, tag: str) -> None:
        options = self._options
        is_dropped = node in options.drop
        if tag == "br":
            self._is_br, self._breaks = True, min(self._breaks + 1, 2)
        elif node in options.spelled and not is_dropped:
            self._verbatim(options.spelled[node])
        elif tag == "img":
            self._picture(node, "" if is_dropped else marks.picture(node, options.base))
        elif is_dropped:
            if source := _source_of_quotation(node):
                self._block("p")
                self._stack.append(source)
        elif tag in HIDDEN:
            pass
        elif tag == "span" and node.has_class(FORMULA):
            self._verbatim(node.text)
        elif tag in ("a", "iframe") and not options.structure and _shows_no_label(node):
            self._bare_link(marks.link_target(node.attr("href") or node.attr("src"), options.base))
        elif tag == "pre" or node in options.code:
            self._block("pre")
            if lines := clean(code_text(node, options.spelled, options.drop)):
                self._add(lines, marks.fenced(lines, marks.code_language(node)))
        elif tag == "table" and "#" not in self._open and is_grid(node):
            self._block(tag)
            self._stack += partial(self._table, node), *node.select("caption")[::-1]
        else:
            if tag in CELLS:
                self._space = self._space or " "
            elif tag in BLOCKS:
                self._block(tag)
            if not self._in_code:
                self._mark(node, tag)
            self._stack += node.children[::-1]

    def _block(self, tag: str) -> None:
        """Breaks the line now, and again when the element ends."""
        if tag == "li" or (tag in ("ul", "ol") and self._indents):
            breaks = 1
        else:
            breaks = 2 if self._options.structure or tag in _PARAGRAPHS else 1
        self._stack.append(breaks)
        self._is_br = False
        if breaks > self._breaks:
            self._breaks = breaks

    def _mark(self, node: Element, tag: str) -> None:
        options = self._options
        if tag in _CODE:
            self._in_code = True
            self._open_mark(tag, marks.code)
        elif tag == "a":
            target = marks.link_target(node.attr("href"), options.base)
            self._open_mark(tag, partial(marks.link, target, is_escaped=options.structure))
        elif tag in _STRUCK:
            self._open_mark("~~", marks.struck)
        elif options.structure and (sign := _EMPHASIS.get(tag)):
            self._open_mark(sign, partial(marks.emphasis, sign))
        elif "#" in self._open:  # a heading or a cell is one line
            pass
        elif tag in _HEADINGS and options.structure:
            self._open_mark("#", partial(marks.heading, _HEADINGS[tag]))
        elif tag in ("li", "blockquote") and self._indents < _MAX_INDENTS:
            mark = partial(marks.item, self._bullet_of(node)) if tag == "li" else marks.quotation
            self._indents += 1
            self._stack.append(partial(self._close_mark, "indent", len(self._markdown), mark))

    def _open_mark(self, name: str, mark: Callable[[str], str]) -> None:
        if name not in self._open:
            self._open.add(name)
            self._stack.append(partial(self._close_mark, name, len(self._markdown), mark))

    def _close_mark(self, name: str, start: int, mark: Callable[[str], str]) -> None:
        """Replaces the Markdown that was written since `start` with its marked form."""
        self._open.discard(name)
        self._in_code = False  # no mark is opened within code
        self._indents -= name == "indent"
        out = self._markdown
        if not (inner := "".join(out[start + 1 :])):
            return
        marked = mark(inner)
        out[start + 1 :] = [marked]
        touches = start > 0 and not out[start] and marked != inner
        if name in _CODE and "\n" in marked:  # a fence needs its lines to itself
            if start and "\n" not in out[start]:
                out[start] = "\n"
            self._space = "\n"
        elif name == "a" and touches and out[start - 1].endswith("!"):  # "![" starts a picture
            out[start] = " "
        elif touches and self._last_closed == (name, start) and marked.startswith(name):
            # Word processors cut bold text into runs, and **a****b** is not bold.
            out[start - 1], out[start + 1] = out[start - 1][: -len(name)], marked[len(name) :]
        self._last_closed = (name if marked != inner and marked.endswith(name) else "", len(out))

    def _bullet_of(self, item: Element) -> str:
        owner = item.parent
        if type(owner) is not Element or owner.tag != "ol":
            return "- "
        if owner not in self._numbers:
            self._numbers[owner] = count(number_in(owner, "start"))
        return f"{next(self._numbers[owner])}. "

    def _table(self, table: Element) -> None:
        empty = Written("", "")
        written = (
            [_Writer(self._options, is_cell=True).write(cell) if cell else empty for cell in row]
            for row in grid(table)
        )
        if rows := [row for row in written if any(cell.markdown for cell in row)]:
            lines = ("\t".join(" ".join(cell.text.split()) for cell in row) for row in rows)
            text = "\n".join(line.rstrip() for line in lines)
            self._add(text, marks.table([[cell.markdown for cell in row] for row in rows]))

    def _picture(self, image: Element, mark: str) -> None:
        before = len(self._markdown)
        self._words(image.attr("alt") or "")
        if mark and len(self._markdown) > before:
            self._markdown[-1] = mark
        elif mark:  # the gap stays due, since the plain text has written nothing
            self._markdown += ("\n" * self._breaks or self._space or " ") if before else "", mark

    def _bare_link(self, target: str) -> None:
        if target:
            self._words(f" {target} ")

    def _verbatim(self, formula: str) -> None:
        """TeX is not escaped, since its backslashes and underscores mean something."""
        if formula:
            self._add(formula, marks.formula(formula, "a" in self._open))

    def _words(self, text: str) -> None:
        structure = self._options.structure
        if structure:
            words, starts, ends = collapse_whitespace(text), text[:1].isspace(), text[-1:].isspace()
        else:  # a post keeps its no-break spaces, with which forums indent code
            text = _HTML_SPACES.sub(" ", text) if "  " in text or not text.isprintable() else text
            words, starts, ends = text.strip(" "), text[:1] == " ", text[-1:] == " "
        if starts and not self._space:
            self._space = " "
        if not words:
            return
        marked, before = words, self._markdown
        if structure and not self._in_code:
            is_first = bool(self._breaks) or self._space == "\n" or not before
            marked = marks.escaped(words, is_first and "#" not in self._open)
            if words[0] in "(:.)" and before and self._would_complete_a_mark(words):
                marked = f"\\{marked}"
        self._add(words, marked)
        self._space = " " if ends else ""

    def _would_complete_a_mark(self, words: str) -> bool:
        """With what another element has written, they may make a link, or a list's number."""
        gap, last = self._markdown[-2:]
        if words[0] in "(:":
            return last.endswith(UNREAD)
        starts_line = "\n" in gap or len(self._markdown) == 2
        is_joined = not (self._breaks or self._space)
        return starts_line and is_joined and last.isdecimal() and words[1:2] in ("", " ")

    def _add(self, text: str, markdown: str) -> None:
        gap = "\n" * self._breaks or self._space
        plain, marked = self._text, self._markdown
        plain += gap[:1] if plain else "", text
        if self._is_br and gap == "\n" and self._options.structure and not self._in_code:
            gap = "  \n"
        marked += gap if marked else "", markdown
        self._breaks, self._is_br, self._space = 0, False, ""


def _source_of_quotation(caption: Element) -> Element | None:
    """A forum's link preview is a quotation, whose caption alone says where the link leads."""
    after = next((node for node in caption.next_siblings if type(node) is Element), None)
    if after is None or after.tag != "blockquote":
        return None
    return next((link for link in caption.select("a[href]") if link.text.strip()), None)


def _shows_no_label(node: Element) -> bool:
    """A forum's script fills an empty link with a preview, and shows a video in a frame."""
    return node.tag == "iframe" or not (node.text.strip() or next(node.iter_elements(), None))
