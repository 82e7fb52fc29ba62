"""Reads the HTML that Word saves, where a list's labels are text and formulas are comments."""

import re
from collections import Counter
from functools import partial
from xml.etree.ElementTree import ParseError

from turbohtml import Comment, Element, Node, Text

from netres.extract.documents.flows.flow import Flow, Role, Row, Style, named_role
from netres.extract.documents.flows.numbering import numeral, shown_label
from netres.extract.documents.flows.package import add_math, add_native, number, parse_xml, points
from netres.html.dom import parse_html
from netres.html.mathml import mathml_tex
from netres.html.repair import BLOCKS

_UNSHOWN = frozenset({"head", "script", "style", "xml", "rt", "rp"})
_SPACES = re.compile(r"[ \t\r\n]+")
_DECLARATION = re.compile(r"([\w-]{1,30}) ?:([^;]*)")
_NOT_MATH = re.compile(r"<(?!/?m:)[^<>]*>")
_PIXEL = 0.75  # in points


def read_word_html(flow: Flow, markup: str) -> None:
    _Reader(flow).children(parse_html(markup).document, Style(size=10.5))


class _Reader:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._role = Role()  # of the open paragraph
        self._in_pre = False
        self._counts: Counter[Node] = Counter()  # the items of each list so far

    def children(self, parent: Node, style: Style) -> None:
        for child in parent:
            if type(child) is Text:
                self._flow.text(child.data if self._in_pre else _SPACES.sub(" ", child.data), style)
            elif type(child) is Comment:
                self._comment(child.data)
            elif type(child) is Element:
                self._element(child, style)

    def _element(self, element: Element, outer: Style) -> None:
        flow, tag = self._flow, element.tag
        css = {k.lower(): v.strip() for k, v in _DECLARATION.findall(element.attr("style") or "")}
        style = _style(tag, css, outer)
        if tag in _UNSHOWN or css.get("mso-element") in ("header", "footer"):
            flow.met.append(element.text)
        elif css.get("mso-list") == "Ignore":
            flow.met.append(label := element.text.strip())
            self._role = self._role._replace(label=shown_label(label))
        elif tag == "br":
            flow.text("\n")
            if css.get("page-break-before") == "always":
                flow.new_page()
        elif tag == "img":
            flow.picture(*(number(element.attr(side)) * _PIXEL for side in ("width", "height")))
        elif tag == "math":
            flow.met.append(element.text)
            flow.formula(partial(mathml_tex, element))
        elif tag == "table":
            self._end()
            self._table(element, style)
        elif tag in BLOCKS:
            item = self._role if self._flow.is_between_paragraphs else Role()  # <li><p>
            self._role = Role() if item.label is not None else self._role
            self._end()
            self._role = item if item.label is not None else _role(element, css, self._counts)
            self._in_pre |= tag == "pre"
            self.children(element, style)
            self._in_pre &= tag != "pre"
            self._end()
        else:
            self.children(element, style)

    def _end(self) -> None:
        self._flow.end_paragraph(self._role)
        self._role = Role()

    def _table(self, table: Element, style: Style) -> None:
        rows: list[Row] = []
        covered: dict[int, int] = {}  # for a column, the first row that no cell above reaches
        for part in _elements(table):
            if part.tag == "caption":
                self._element(part, style)
            for row in _elements(part) if part.tag != "caption" else ():
                column, cells = 0, Row()
                for cell in _elements(row):
                    while covered.get(column, 0) > len(rows):
                        column += 1
                    with self._flow.apart() as items:
                        self.children(cell, style)
                    cells.append((column, items))
                    end = column + min(max(1, number(cell.attr("colspan"))), 100)
                    reach = len(rows) + number(cell.attr("rowspan"))
                    covered |= dict.fromkeys(range(column, end), reach)
                    column = end
                self._flow.spend(column)
                rows.append(cells)
        self._flow.table(rows)

    def _comment(self, comment: str) -> None:
        if program := re.search(r'<o:OLEObject\s[^<>]*?ProgID="([^"]*)', comment[:1000]):
            add_native(self._flow, program[1], b"")
        elif comment.startswith("[if gte msEquation"):
            markup = _NOT_MATH.sub("", comment.partition(">")[2].rpartition("<!")[0])
            markup = re.sub(r"[\r\n]", " ", markup).replace("&nbsp;", " ")
            try:
                maths = list(parse_xml(f'<all xmlns:m="m">{markup}</all>').iter("oMath"))
            except ParseError:
                self._flow.formula(None)
                return
            for math in maths:
                add_math(self._flow, math)


def _elements(parent: Element) -> list[Element]:
    return [child for child in parent if type(child) is Element]


def _role(element: Element, css: dict[str, str], counts: Counter[Node]) -> Role:
    if re.fullmatch("h[1-6]", element.tag):
        return Role(level=int(element.tag[1]))
    if element.tag == "li" and type(parent := element.parent) is Element:
        count = number(parent.attr("start"), 1) + counts[parent]
        counts[parent] += 1
        label = f"{numeral(count, parent.attr('type') or '1')}." if parent.tag == "ol" else ""
        return Role(label=label, depth=int(parent.closest("li") is not None))
    role = named_role((element.attr("class") or "").removeprefix("Mso"))
    level = re.search(r"level(\d)", css.get("mso-list", ""))
    depth = int(level[1]) - 1 if level else 0
    left, first = (points(css.get(name)) for name in ("margin-left", "text-indent"))
    is_code = role.is_code or element.tag == "pre"
    return role._replace(depth=depth, is_code=is_code, left=left, first=first)


def _style(tag: str, css: dict[str, str], outer: Style) -> Style:
    return Style(
        font=css.get("font-family", outer.font).partition(",")[0].strip("\"'"),
        size=points(css.get("font-size")) or outer.size,
        bold=outer.bold or tag in ("b", "strong") or css.get("font-weight") == "bold",
        shift={"sup": 1, "sub": -1}.get(tag, outer.shift),
        hidden=outer.hidden or css.get("display") == "none",
        underlined=outer.underlined or tag == "u",
        struck=outer.struck
        or tag in ("s", "strike")
        or "line-through" in css.get("text-decoration", ""),
    )
