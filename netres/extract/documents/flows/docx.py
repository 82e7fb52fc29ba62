"""Reads WordprocessingML: a docx, and the two kinds of single XML file that Word saves."""

import re
from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element

from netres.extract.documents.flows.fields import check_box
from netres.extract.documents.flows.flow import Flow, Line, Role, Row, Style, named_role
from netres.extract.documents.flows.numbering import (
    LEVELS,
    WORD_SERIES,
    Counters,
    Level,
    shown_label,
)
from netres.extract.documents.flows.package import Package, add_math, add_object, number, points

_Properties = dict[str, Element]
_CHARACTERS = {"tab": "\t", "ptab": "\t", "cr": "\n", "noBreakHyphen": "-"}
_UNSHOWN = frozenset({"del", "moveFrom", "rt", "sdtPr", "binData", "annotation", "hdr", "ftr"})
_OFF = ("0", "false", "off")
_EMU_A_POINT, _TWIPS_A_POINT = 12700, 20


def read_docx(flow: Flow, package: Package) -> None:
    part = package.linked("", "officeDocument") or "word/document.xml"
    reader = _Reader(flow, package, part)
    reader.read(package.tree(part).find("body"))
    reader.read_notes()
    for kind, name in package.links(part).values():
        if kind in ("header", "footer"):
            flow.met += package.tree(name).itertext()


def read_word_xml(flow: Flow, root: Element) -> None:
    package = Package()
    for part in root.iterfind("part"):
        for tree in part.iterfind("xmlData/*"):
            package.trees[part.get("name", "").lstrip("/").lower()] = tree
    if not package.trees:  # Word 2003 has all in one tree
        package.trees["word/document.xml"] = root
    read_docx(flow, package)


class _Reader:
    def __init__(self, flow: Flow, package: Package, part: str) -> None:
        self._flow, self._package, self._part = flow, package, part
        styles = package.tree(package.linked(part, "styles") or part)
        self._styles = {style.get("styleId"): style for style in styles.iter("style")}
        self._defaults = _properties(styles.find("docDefaults/rPrDefault/rPr"))
        self._normal = next(
            (
                name
                for name, style in self._styles.items()
                if style.get("type") == "paragraph" and style.get("default", "0") not in _OFF
            ),
            None,
        )
        numbering = package.tree(package.linked(part, "numbering") or "word/numbering.xml")
        self._abstract = {one.get("abstractNumId"): one for one in numbering.findall("abstractNum")}
        self._lists = {one.get("numId"): one for one in numbering.findall("num")}
        self._counters = Counters()
        self._begun: set[tuple[str | None, int]] = set()
        self._notes: list[tuple[str, Element]] = []  # each one's part, and itself
        self._inherited = cache(self._inherit)
        self._levels = cache(self._read_levels)
        self._notes_in = cache(lambda part: {one.get("id"): one for one in package.tree(part)})

    def read(self, parent: Element | None, base: _Properties | None = None) -> None:
        """Reads whatever is in an element. `base` is what its runs inherit."""
        flow = self._flow
        for child in () if parent is None else parent:
            match child.tag:
                case "p":
                    self._paragraph(child)
                case "r":
                    self._run(child, base or self._defaults)
                case "tbl":
                    self._table(child)
                case "oMath":
                    add_math(flow, child)
                case "AlternateContent":  # the same thing, for newer and for older programs
                    self.read(next(iter(child), None), base)
                case "txbxContent":
                    with flow.apart() as items:
                        self.read(child)
                    flow.text_box(items)
                case "fldSimple":
                    flow.begin_field().add_code(child.get("instr", ""), 0)
                    flow.field.in_code = False
                    self.read(child, base)
                    flow.end_field()
                case "textpath":  # WordArt
                    flow.text_box([Line(child.get("string", ""))])
                case "relIds":  # SmartArt
                    diagram = self._package.tree(self._target(child.get("r:dm")))
                    flow.text_box([Line("".join(one.itertext())) for one in diagram.iter("p")])
                case name if name in _UNSHOWN or name.endswith("Pr"):
                    flow.met += (one.text or "" for one in child.iter("t"))
                case _:
                    self.read(child, base)

    def read_notes(self) -> None:
        for count, (part, note) in enumerate(self._notes[:], 1):
            self._part = part
            self._flow.text(f"[{count}] ")
            self.read(note)

    def _paragraph(self, paragraph: Element) -> None:
        own = _properties(paragraph.find("pPr"))
        style = _value(own, "pStyle") or self._normal
        properties = self._inherited(style, "pPr") | own
        if _is_on(properties, "pageBreakBefore"):
            self._flow.new_page(unless_new=True)
        name = self._styles.get(style, paragraph).find("name")
        role = named_role("" if name is None else name.get("val", ""))
        if (outline := number(_value(properties, "outlineLvl"), 9)) < 9:
            role = role._replace(level=outline + 1)
        role = _indented(role, self._inherited(style, "pPr").get("ind"), own.get("ind"))
        if paragraph.find("pPr/rPr/del") is None:
            role = self._numbered(role, properties, style)
        self.read(paragraph, self._defaults | self._inherited(style, "rPr"))
        self._flow.end_paragraph(role)
        if "sectPr" in own and _value(_properties(own["sectPr"]), "type") != "continuous":
            self._flow.new_page(unless_new=True)

    def _numbered(self, role: Role, properties: _Properties, style: str | None) -> Role:
        if "listPr" in properties:  # Word 2003 saves the label itself
            stated = _properties(properties["listPr"])
            label = shown_label(_value(stated, "t") or "")
            depth = number(_value(stated, "ilvl"))
            return role._replace(label=label, depth=depth)
        stated = _properties(self._inherited(style, "pPr").get("numPr"))
        stated |= _properties(properties.get("numPr"))
        name, depth = _value(stated, "numId"), number(_value(stated, "ilvl")) % LEVELS
        if name not in self._lists:
            return role
        key, levels, restarts = self._levels(name)
        restart = None if (name, depth) in self._begun else restarts.get(depth)
        self._begun.add((name, depth))
        return role._replace(label=self._counters.label(key, levels, depth, restart), depth=depth)

    def _read_levels(self, name: str) -> tuple[Element, dict[int, Level], dict[int, int]]:
        """Lists of one definition count on from each other, unless one says that it restarts."""
        own = self._lists[name]
        shared = self._abstract.get(_value(_properties(own), "abstractNumId"), own)
        if link := _value(_properties(shared), "numStyleLink"):
            styled = self._abstract.values()
            shared = next((a for a in styled if _value(_properties(a), "styleLink") == link), own)
        levels = {}
        for level in (*shared.iter("lvl"), *own.iter("lvl")):
            stated = {one.tag: one for one in level.iter()}
            levels[number(level.get("ilvl"))] = Level(
                WORD_SERIES.get(_value(stated, "numFmt") or "", "1"),
                _value(stated, "lvlText") or "",
                number(_value(stated, "start")),
                _is_on(stated, "isLgl"),
            )
        restarts = {
            number(override.get("ilvl")): number(start.get("val"))
            for override in own.iter("lvlOverride")
            for start in override.iter("startOverride")
        }
        return shared, levels, restarts

    def _run(self, run: Element, base: _Properties) -> None:
        flow, own = self._flow, _properties(run.find("rPr"))
        style = _style(base | self._inherited(_value(own, "rStyle"), "rPr") | own)
        for child in run:
            match child.tag:
                case "t" | "instrText":
                    flow.text(child.text or "", style)
                case "sym":
                    code = int(child.get("char", "20")[-4:], 16)
                    flow.text(chr(code), style._replace(font=child.get("font", "")))
                case "br" if child.get("type") == "page":
                    flow.text("\n", style)
                    flow.new_page()
                case "br":
                    flow.text("\n", style)
                case "lastRenderedPageBreak":
                    flow.records_pages = True
                    flow.new_page(unless_new=True)
                case "fldChar":
                    self._field(child)
                case "footnoteReference" | "endnoteReference" | "footnote" | "endnote":
                    part = self._package.linked(self._part, child.tag.split("R")[0] + "s")
                    note = self._notes_in(part).get(child.get("id"), child)
                    self._notes.append((part or self._part, note))
                    flow.text(f"[{len(self._notes)}]")
                case "object" | "pict" | "drawing" if self._is_formula(child):
                    pass
                case name if name in _CHARACTERS:
                    flow.text(_CHARACTERS[name], style)
                case "rPr":
                    pass
                case name:
                    drawn = child[:1] if name == "AlternateContent" else [child]
                    for one in drawn:
                        for width, height in self._pictures(one):
                            flow.picture(width, height)
                        self.read(one, base)

    def _field(self, mark: Element) -> None:
        if mark.get("fldCharType") == "begin":
            form = {one.tag: one for one in mark.iter()}
            entries = [one.get("val", "") for one in mark.iter("listEntry")]
            field = self._flow.begin_field()
            if "checkBox" in form:
                field.choice = check_box(
                    _is_on(form, "checked" if "checked" in form else "default")
                )
            elif entries:
                at = number(_value(form, "result") or _value(form, "default"))
                field.choice = entries[at % len(entries)]
        elif mark.get("fldCharType") == "separate":
            self._flow.field.in_code = False
        else:
            self._flow.end_field()

    def _is_formula(self, holder: Element) -> bool:
        """Adds the formula that an object or a picture is, if it is one."""
        if holder.find(".//txbxContent") is not None:
            return False
        parts = {one.tag: one for one in holder.iter()}
        embedded = parts.get("OLEObject", parts.get("objectEmbed", holder))
        image = parts.get("imagedata", parts.get("blip", holder))
        name = self._target(image.get("r:id") or image.get("r:embed"))
        return add_object(
            self._flow,
            embedded.get("ProgID") or embedded.get("progId", ""),
            self._package.data(self._target(embedded.get("r:id"))),
            self._package.data(name) if name.lower().endswith(".wmf") else b"",
        )

    def _pictures(self, holder: Element) -> Iterator[tuple[float, float]]:
        for size in holder.iterfind(".//pic/spPr/xfrm/ext"):
            yield number(size.get("cx")) / _EMU_A_POINT, number(size.get("cy")) / _EMU_A_POINT
        for shape in holder.iterfind("shape[imagedata]") if holder.tag == "pict" else ():
            sizes = re.findall(r"(?:width|height):([.\w]+)", shape.get("style", ""))
            width, height, *_ = *map(points, sizes), 0, 0
            yield width, height

    def _table(self, table: Element) -> None:
        rows: list[Row] = []
        for row in _within(table, "tr"):
            rows.append([])
            column = number(_value(_properties(row.find("trPr")), "gridBefore"))
            for cell in _within(row, "tc"):
                with self._flow.apart() as items:
                    self.read(cell)
                rows[-1].append((column, items))
                column += max(1, number(_value(_properties(cell.find("tcPr")), "gridSpan")))
        self._flow.table(rows)

    def _inherit(self, name: str | None, kind: str) -> _Properties:
        properties: _Properties = {}
        for _ in range(20):  # styles may be based on each other in a circle
            if name is None or (style := self._styles.get(name)) is None:
                break
            properties = _properties(style.find(kind)) | properties
            name = _value(_properties(style), "basedOn")
        return properties

    def _target(self, link: str | None) -> str:
        return self._package.target(self._part, link)


def _within(parent: Element, tag: str) -> Iterator[Element]:
    """A row or a cell may be wrapped, as in a content control."""
    for child in parent:
        yield from [child] if child.tag == tag else _within(child, tag)


def _properties(parent: Element | None) -> _Properties:
    return {} if parent is None else {child.tag: child for child in parent}


def _value(properties: _Properties, name: str) -> str | None:
    return properties[name].get("val") if name in properties else None


def _is_on(properties: _Properties, name: str) -> bool:
    return name in properties and properties[name].get("val") not in _OFF


def _indented(role: Role, *indents: Element | None) -> Role:
    """Each of `indents` overrides what those before it state."""
    for indent in indents:
        for name, value in () if indent is None else indent.items():
            length = number(value) / _TWIPS_A_POINT
            if name in ("left", "start"):
                role = role._replace(left=length)
            elif name in ("firstLine", "first-line", "hanging"):
                role = role._replace(first=-length if name == "hanging" else length)
    return role


def _style(properties: _Properties) -> Style:
    return Style(
        font=properties["rFonts"].get("ascii", "") if "rFonts" in properties else "",
        size=number(_value(properties, "sz"), 20) / 2,
        bold=_is_on(properties, "b"),
        shift={"superscript": 1, "subscript": -1}.get(_value(properties, "vertAlign") or "", 0),
        hidden=_is_on(properties, "vanish"),
        underlined=_value(properties, "u") not in (None, "none"),
        struck=_is_on(properties, "strike") or _is_on(properties, "dstrike"),
        position=number(_value(properties, "position")),
    )
