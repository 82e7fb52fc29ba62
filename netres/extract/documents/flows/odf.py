"""Reads OpenDocument text and slides."""

import re
from collections.abc import Iterator
from functools import cache, partial
from xml.etree.ElementTree import Element

from netres.extract.documents.flows.fields import check_box
from netres.extract.documents.flows.flow import Flow, Item, Role, Row, Style, named_role
from netres.extract.documents.flows.numbering import LEVELS, Counters, Level
from netres.extract.documents.flows.package import Package, add_native, add_object, number, points
from netres.extract.documents.flows.slides import Box, Shape, add_slide, picture
from netres.html.mathml import mathml_tex

_UNSHOWN = frozenset(
    {"desc", "title", "tracked-changes", "binary-data", "annotation", "ruby-text", "forms"}
    | {"page-number", "number", "notes", "hidden-text"}
)
_RUNNING = ("page-number", "date-time", "footer", "header", "page")

_SPACES = re.compile(r"[ \t\r\n]+")


def read_odf(flow: Flow, package: Package) -> None:
    _Reader(flow, package).read()


class _Reader:
    def __init__(self, flow: Flow, package: Package) -> None:
        self._flow, self._package = flow, package
        self._content = package.tree("content.xml")
        trees = package.tree("styles.xml"), self._content
        self._styles = {
            (one.get("family"), one.get("name")): one
            for tree in trees
            for one in (*tree.iter("default-style"), *tree.iter("style"))
        }
        self._list_styles = {one.get("name"): one for t in trees for one in t.iter("list-style")}
        self._list_styles[""] = next(trees[0].iter("outline-style"), Element("none"))
        self._controls = {one.get("id"): one for f in trees[1].iter("form") for one in f}
        self._fonts = {f.get("name"): f.get("font-family", "") for f in trees[1].iter("font-face")}
        sizes = [
            (0, 0, points(one.get("page-width")), points(one.get("page-height")))
            for one in trees[0].iter("page-layout-properties")
        ]
        self._space = max(sizes, key=lambda size: size[2], default=(0, 0, 794, 595))
        self._counters = Counters()
        self._lists: dict[str | None, object] = {}  # what each list counts by, by its id or style
        self._item = Role()  # of the next paragraph
        self._notes: list[Element] = []
        self._stated = cache(self._read_style)
        self._levels = cache(self._read_levels)

    def read(self) -> None:
        flow = self._flow
        for text in self._content.iterfind("body/text"):
            flow.records_pages = text.get("use-soft-page-breaks") == "true"
            self._children(text, Style(size=12))
        for page in self._content.iterfind("body/presentation/page"):
            notes = [shape for one in page.iterfind("notes") for shape in self._shapes(one)]
            add_slide(flow, list(self._shapes(page)), [i for shape in notes for i in shape.items])
        for count, note in enumerate(self._notes[:], 1):
            flow.text(f"[{count}] ")
            self._children(note, Style())

    def _shapes(self, parent: Element) -> Iterator[Shape]:
        for shape in parent:
            left, top, width, height = (points(shape.get(n)) for n in ("x", "y", "width", "height"))
            box = Box().place((left, top, left + width, top + height), self._space)
            if shape.tag in ("g", "a"):
                yield from self._shapes(shape)
            elif shape.get("class") in _RUNNING or shape.tag in _UNSHOWN:
                self._flow.met += shape.itertext()
            elif len(shape) and shape[0].tag == "image" and not "".join(shape[0].itertext()):
                self._flow.met += shape.itertext()
                yield from picture(box)
            else:
                family = "presentation" if shape.get("class") else "graphic"
                with self._flow.apart() as items:
                    self._children(shape, self._style(family, shape, Style(size=18)))
                yield Shape(box, items, shape.get("class") == "title")

    def _children(self, parent: Element, style: Style, in_line: bool = False) -> None:
        if in_line and parent.text:
            self._flow.text(_SPACES.sub(" ", parent.text), style)
        for child in parent:
            self._element(child, style, in_line)
            if in_line and child.tail:
                self._flow.text(_SPACES.sub(" ", child.tail), style)

    def _element(self, element: Element, style: Style, in_line: bool) -> None:
        flow = self._flow
        match element.tag:
            case "p" | "h":
                self._paragraph(element, style)
            case "span":
                self._children(element, self._style("text", element, style), in_line)
            case "s":
                flow.text(" " * min(number(element.get("c"), 1), 200), style)
            case "tab" | "line-break":
                flow.text("\t" if element.tag == "tab" else "\n", style)
            case "soft-page-break":
                flow.new_page(unless_new=True)
            case "list":
                self._list(element, style, element.get("style-name"), self._list_key(element), 0)
            case "table":
                flow.table([self._row(row, style) for row in _rows(element)])
            case "note":
                self._notes += element.iterfind("note-body")
                flow.text(f"[{len(self._notes)}]")
            case "frame" if element.find("image") is not None and len(element.findall("*/p")) < 1:
                if not any(map(self._is_formula, element)):
                    flow.picture(points(element.get("width")), points(element.get("height")))
            case "object" | "object-ole":
                self._is_formula(element)
            case "text-box" | "custom-shape" | "rect" | "ellipse" if in_line:
                with flow.apart() as items:
                    self._children(element, style)
                flow.text_box(items)
            case "frame" | "g" if in_line:
                for child in element:
                    self._element(child, style, in_line)
            case "control" | "fieldmark":
                flow.text(_shown(self._controls.get(element.get("control"), element)), style)
            case name if name in _UNSHOWN:
                flow.met += element.itertext()
            case _:
                self._children(element, style, in_line)

    def _paragraph(self, paragraph: Element, style: Style) -> None:
        stated = self._stated("paragraph", paragraph.get("style-name"))
        role = named_role(stated.get("name") or paragraph.get("style-name", ""))
        role, self._item = self._item._replace(level=role.level, is_code=role.is_code), Role()
        left, first = (points(stated.get(name)) for name in ("margin-left", "text-indent"))
        role = role._replace(left=left, first=first)
        if paragraph.tag == "h":
            role = role._replace(level=min(max(1, number(paragraph.get("outline-level"))), LEVELS))
            if role.label is None and paragraph.get("is-list-header") != "true":
                role = role._replace(
                    label=self._counters.label("", self._levels(""), role.level - 1)
                )
        if stated.get("break-before") == "page" or stated.get("master-page-name"):
            self._flow.new_page(unless_new=True)
        self._children(paragraph, self._style("paragraph", paragraph, style), in_line=True)
        self._flow.end_paragraph(role)
        if stated.get("break-after") == "page":
            self._flow.new_page()

    def _list_key(self, element: Element) -> object:
        """A list counts for itself, unless it continues one that it names, or the last alike."""
        style = f"style {element.get('style-name')}"
        goes_on = element.get("continue-numbering") == "true"
        key = self._lists.get(element.get("continue-list") or style * goes_on, element)
        self._lists[style] = self._lists[element.get("id")] = key
        return key

    def _list(
        self, items: Element, style: Style, name: str | None, key: object, depth: int
    ) -> None:
        for item in items:
            first = next((one for one in item if one.tag != "soft-page-break"), item)
            if item.tag == "list-item" and first.tag in ("p", "h"):
                restart = number(item.get("start-value")) if "start-value" in item.attrib else None
                label = self._counters.label(key, self._levels(name), depth, restart)
                self._item = Role(label=label, depth=depth)
            for child in item:
                if child.tag == "list":
                    inner = child.get("style-name", name)
                    self._list(child, style, inner, key, min(depth + 1, LEVELS - 1))
                else:
                    self._element(child, style, False)

    def _read_levels(self, name: str | None) -> dict[int, Level]:
        levels = {}
        for level in self._list_styles.get(name, ()):
            last = number(level.get("level"), 1) % LEVELS
            first = max(1, last + 1 - number(level.get("display-levels"), 1))
            numbers = ".".join(f"%{one}" for one in range(first, last + 1))
            levels[last - 1] = Level(
                level.get("num-format", "•").partition(",")[0],
                level.get("num-prefix", "") + numbers + level.get("num-suffix", ""),
                number(level.get("start-value"), 1),
            )
        return levels

    def _row(self, row: Element, style: Style) -> Row:
        cells: list[tuple[float, list[Item]]] = []
        column = 0
        for cell in row:
            if cell.tag == "table-cell" or any(cell.itertext()):
                with self._flow.apart() as items:
                    self._children(cell, style)
                cells.append((column, items))
            column += number(cell.get("number-columns-repeated"), 1)
        return cells

    def _is_formula(self, embedded: Element) -> bool:
        """Adds the formula that an embedded object is, if it is one."""
        name = embedded.get("href", "").removeprefix("./").rstrip("/")
        if embedded.tag == "object-ole":
            return add_object(self._flow, "", self._package.data(name))
        if embedded.tag == "image" and name.endswith(".wmf"):
            return add_native(self._flow, "", b"", self._package.data(name))
        math = embedded.find("math")
        if math is None and embedded.tag == "object":
            math = self._package.tree(f"{name}/content.xml")
        if math is None or math.tag != "math":
            return False
        self._flow.met += math.itertext()
        self._flow.formula(partial(mathml_tex, math))
        return True

    def _read_style(self, family: str, name: str | None) -> dict[str, str]:
        """Returns a style's properties, with those that it inherits."""
        stated: dict[str, str] = {}
        for _ in range(20):
            if name is None or (style := self._styles.get((family, name))) is None:
                break
            own = {key: value for part in (*style, style) for key, value in part.items()}
            own.pop("name")
            if not re.fullmatch(r"P\d+", name):  # one paragraph's own style has no name
                own["name"] = style.get("display-name", name)
            stated, name = own | stated, style.get("parent-style-name")
        return stated

    def _style(self, family: str, element: Element, outer: Style) -> Style:
        stated = self._stated(family, element.get("style-name"))
        font = self._fonts.get(stated.get("font-name"), stated.get("font-family", outer.font))
        position, _, scale = stated.get("text-position", "").replace("%", "").partition(" ")
        raised = {"super": 1, "sub": -1}.get(position) or number(position, outer.shift)
        return Style(
            font=font.strip("'\""),
            size=points(stated.get("font-size")) or outer.size,
            bold=stated.get("font-weight", "bold" * outer.bold) in ("bold", "700"),
            shift=0 if scale == "100" else (raised > 0) - (raised < 0),
            position=raised,
            hidden=stated.get("display") == "none",
            underlined=stated.get("text-underline-style", "none") != "none",
            struck=stated.get("text-line-through-style", "solid" if outer.struck else "none")
            != "none",
        )


def _rows(parent: Element) -> Iterator[Element]:
    for child in parent:
        yield from [child] if child.tag == "table-row" else _rows(child)


def _shown(control: Element) -> str:
    """Returns what a form's control shows, or a form field that came from Word."""
    values = [(one.get("name"), one.get("value", "")) for one in control.iter("param")]
    if entries := [value for name, value in values if name == "Dropdown_ListEntry"]:
        return entries[number(dict(values).get("Dropdown_Selected")) % len(entries)]
    if control.tag == "checkbox" or "CHECKBOX" in control.get("type", ""):
        state = control.get("current-state") or dict(values).get("Checkbox_Checked")
        return f"{check_box(state in ('checked', 'true'))} {control.get('label', '')}".strip()
    chosen = (one.get("label", "") for one in control if one.get("current-selected") == "true")
    return control.get("current-value") or " ".join(chosen) or control.get("label", "")
