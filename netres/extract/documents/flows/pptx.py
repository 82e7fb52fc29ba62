"""Reads the slides of a pptx."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from netres.extract.documents.flows.flow import Flow, Item, Line, Role, Row, Style
from netres.extract.documents.flows.numbering import LEVELS, SlideNumbers
from netres.extract.documents.flows.package import Package, add_math, add_object, number
from netres.extract.documents.flows.slides import Box, Shape, add_slide, picture

_RUNNING = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_TITLES = ("title", "ctrTitle")
_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")
_Space = tuple[float, float, float, float]


def read_pptx(flow: Flow, package: Package) -> None:
    main = package.linked("", "officeDocument") or "ppt/presentation.xml"
    presentation = package.tree(main)
    size = next(presentation.iter("sldSz"), presentation)
    space = (0, 0, number(size.get("cx"), 9144000), number(size.get("cy"), 6858000))
    for entry in presentation.iterfind("sldIdLst/sldId"):
        part = package.target(main, entry.get("r:id"))
        shapes = _Slide(flow, package, part).shapes(space)
        notes = _Slide(flow, package, package.linked(part, "notesSlide")).shapes(space)
        add_slide(flow, shapes, [item for shape in notes for item in shape.items])


class _Slide:
    def __init__(self, flow: Flow, package: Package, part: str) -> None:
        self._flow, self._package, self._part = flow, package, part
        layout = package.linked(part, "slideLayout")
        self._layout = package.tree(layout)
        self._master = package.tree(package.linked(layout, "slideMaster") if layout else "")

    def shapes(self, space: _Space) -> list[Shape]:
        trees = self._package.tree(self._part).iterfind("cSld/spTree")
        return [shape for tree in trees for shape in self._group(tree, Box(), space)]

    def _group(self, group: Element, box: Box, space: _Space) -> Iterator[Shape]:
        for child in group:
            self._flow.spend(1)
            if child.tag == "AlternateContent" and len(child):
                yield from self._group(child[0], box, space)
            elif child.tag == "grpSp":
                outer = _edges([child], "off", "ext") or space
                inner = _edges([child], "chOff", "chExt") or outer
                yield from self._group(child, box.place(outer, space), inner)
            elif child.tag in ("sp", "pic", "graphicFrame"):
                yield from self._shape(child, box, space)

    def _shape(self, shape: Element, outer: Box, space: _Space) -> list[Shape]:
        holder = shape.find("*/nvPr/ph")
        kind = None if holder is None else holder.get("type", "body")
        models = [shape] if holder is None else [shape, *self._models(holder)]
        box = outer.place(_edges(models, "off", "ext") or space, space)
        for described in shape.iterfind("*/cNvPr"):
            self._flow.met += described.get("descr", ""), described.get("title", "")
        if kind in _RUNNING:
            self._flow.met += shape.itertext()
            return []
        if shape.tag == "pic":
            return picture(box)
        lists = [found for model in models for found in model.iterfind("txBody/lstStyle")]
        if kind:
            style = "titleStyle" if kind in _TITLES else "bodyStyle"
            lists += self._master.iterfind(f"txStyles/{style}")
        with self._flow.apart() as items:
            self._paragraphs(shape.findall("txBody/p"), lists)
            for graphic in shape.iterfind("graphic/graphicData"):
                self._graphic(graphic)
        return [Shape(box, items, kind in _TITLES)]

    def _models(self, holder: Element) -> list[Element]:
        """A placeholder takes its place and its look from the layout, and that from the master."""

        def family(one: Element) -> bool:
            return one.get("type") in _TITLES

        layout, master = (
            [(shape, one) for shape in tree.iter("sp") for one in shape.iterfind("*/nvPr/ph")]
            for tree in (self._layout, self._master)
        )
        near = [shape for shape, one in layout if one.get("idx", "0") == holder.get("idx", "0")]
        return near[:1] + [shape for shape, one in master if family(one) == family(holder)][:1]

    def _graphic(self, graphic: Element) -> None:
        flow, package = self._flow, self._package
        for table in graphic.iterfind("tbl"):
            rows: list[Row] = [
                list(enumerate(map(self._cell, row.iterfind("tc")))) for row in table.iterfind("tr")
            ]
            flow.table(rows)
        for embedded in graphic.findall(".//oleObj")[:1]:
            storage = package.data(package.target(self._part, embedded.get("r:id")))
            add_object(flow, embedded.get("progId", ""), storage)
        for link in graphic.iterfind("relIds"):  # SmartArt
            diagram = package.tree(package.target(self._part, link.get("r:dm")))
            self._paragraphs(list(diagram.iter("p")), [])
        for link in graphic.iterfind("chart"):
            self._chart(package.tree(package.target(self._part, link.get("r:id"))))

    def _chart(self, chart: Element) -> None:
        """Adds a chart's titles, and its figures as a table with a row for each series."""
        self._paragraphs(chart.findall(".//title//p"), [])
        series = list(chart.iter("ser"))
        rows = [_figures("", one.iterfind("cat//pt")) for one in series[:1]]
        rows += [_figures(one.findtext("tx//v", ""), one.iterfind("val//pt")) for one in series]
        self._flow.met += chart.itertext()
        self._flow.table(rows)

    def _cell(self, cell: Element) -> list[Item]:
        with self._flow.apart() as items:
            self._paragraphs(cell.findall("txBody/p"), [])
        return items

    def _paragraphs(self, paragraphs: list[Element], lists: list[Element]) -> None:
        flow, numbers = self._flow, SlideNumbers()
        for paragraph in paragraphs:
            own = paragraph.findall("pPr")
            depth = number(own[0].get("lvl")) % LEVELS if own else 0
            models = own + [one for each in lists for one in each.iterfind(f"lvl{depth + 1}pPr")]
            looks = [look for model in models for look in model.iterfind("defRPr")]
            for child in paragraph:
                if child.tag == "br":
                    flow.text("\n")
                elif child.tag in ("r", "fld"):
                    style = _style(child.findall("rPr") + looks)
                    is_page_number = child.get("type") == "slidenum"
                    flow.text(child.findtext("t", ""), style._replace(hidden=is_page_number))
                elif child.tag in ("m", "AlternateContent"):
                    for math in child.iter("oMath"):
                        add_math(flow, math)
            bullet = next((b for model in models for b in model if b.tag in _BULLETS), None)
            role = Role()
            if "".join(paragraph.itertext()).strip():
                scheme = None if bullet is None else bullet.get("type")
                start = 1 if bullet is None else number(bullet.get("startAt"), 1)
                label = numbers.label(depth, scheme, start)
                if bullet is not None and bullet.tag != "buNone":
                    role = Role(label=label, depth=depth)
            flow.end_paragraph(role)


def _figures(name: str, points: Iterator[Element]) -> Row:
    cells = [(-1, name), *((number(one.get("idx")), one.findtext("v", "")) for one in points)]
    return [(column, [Line(text)]) for column, text in cells]


def _edges(models: list[Element], corner: str, extent: str) -> _Space | None:
    for model in models:
        for frame in (*model.iterfind("xfrm"), *model.iterfind("*/xfrm")):
            at, size = frame.find(corner), frame.find(extent)
            if at is not None and size is not None:
                left, top = number(at.get("x")), number(at.get("y"))
                return left, top, left + number(size.get("cx")), top + number(size.get("cy"))
    return None


def _style(looks: list[Element]) -> Style:
    stated = {name: value for look in reversed(looks) for name, value in look.items()}
    fonts = {font.tag: font.get("typeface", "") for look in reversed(looks) for font in look}
    baseline = number(stated.get("baseline", "").rstrip("%"))
    return Style(
        font=fonts.get("latin", ""),
        size=number(stated.get("sz"), 1800) / 100,
        bold=stated.get("b") in ("1", "true"),
        shift=(baseline > 0) - (baseline < 0),
        symbol_font=fonts.get("sym", ""),
        underlined=stated.get("u", "none") != "none",
        struck=stated.get("strike", "noStrike") != "noStrike",
    )
