"""Reads the structure of RTF. A group in braces has its own look, and may be a thing apart."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from netres.extract.documents.flows.fields import check_box
from netres.extract.documents.flows.flow import Flow, Role, Style, named_role
from netres.extract.documents.flows.numbering import shown_label
from netres.extract.documents.flows.package import add_math, add_native, add_object
from netres.extract.documents.flows.tables import OpenTables
from netres.extract.documents.rtf import CHARACTERS, CHARSET_PAGES, TOKEN, page_encoding
from netres.html.fonts import as_drawn
from netres.store.containers import OLE_MAGIC

_UNSHOWN = re.compile(
    r"colortbl|info|list(?:override)?table|revtbl|xe|tc|(?:header|footer)[lrf]?|nonshppict"
    r"|shprslt|nonesttables|sp|mmathPict|pn"
)
# Of the groups that older readers may skip, these hold something to read.
_READ_THROUGH = ("fldinst", "shpinst", "shppict", "nesttableprops", "do", "ud", "moMathPara")
_MOST_TOKENS = 3_000_000


class _Word(NamedTuple):
    name: str
    number: int | None


@dataclass(slots=True)
class _Group:
    parts: list["_Word | bytes | _Group"] = field(default_factory=list)

    @property
    def name(self) -> str:
        words = (one.name for one in self.parts[:2] if isinstance(one, _Word))
        return next((name for name in words if name != "*"), "")

    @property
    def is_optional(self) -> bool:
        return self.parts[:1] == [_Word("*", None)]

    def find(self, name: str) -> list["_Group"]:
        groups = (one for one in self.parts if isinstance(one, _Group))
        return [
            found for one in groups for found in ([one] if one.name == name else one.find(name))
        ]

    def numbers(self) -> dict[str, int]:
        return {one.name: one.number or 0 for one in self.parts if isinstance(one, _Word)}

    def raw(self) -> bytes:
        return b"".join(one for one in self.parts if isinstance(one, bytes))

    def binary(self) -> bytes:
        """Returns the data of a picture or an object, which is in hexadecimal as a rule."""
        with suppress(ValueError):
            return bytes.fromhex(self.raw().decode())
        return self.raw()


def read_rtf_flow(flow: Flow, data: bytes) -> None:
    reader = _Reader(flow)
    reader.read(_parse(data), _Look())
    reader.finish()


def _parse(data: bytes) -> _Group:
    """Text comes as bytes, and a character that is given by its number as the word `u`."""
    open_groups, at = [root := _Group()], data.find(b"{") + 1
    for _ in range(_MOST_TOKENS):
        if not (open_groups and (token := TOKEN.search(data, at))):
            return root
        word, number, escape, symbol, brace, text = token.groups()
        at, parts = token.end(), open_groups[-1].parts
        if brace == b"{":
            open_groups.append(group := _Group())
            parts.append(group)
        elif brace:
            open_groups.pop()
        elif word == b"bin":
            parts.append(data[at : (at := at + max(0, int(number or 0)))])
        elif word or (symbol and symbol not in b"\\{}"):
            parts.append(_Word((word or symbol).decode("latin-1"), int(number) if number else None))
        else:
            parts.append(bytes([int(escape, 16)]) if escape else symbol or text)
    raise ValueError("it has too many tokens to hold")


class _Look(NamedTuple):
    style: Style = Style(size=12)
    font: int = -1
    fallback: int = 1  # how many characters after \uN repeat it for older readers


class _Reader:
    def __init__(self, flow: Flow) -> None:
        self._flow, self._tables = flow, OpenTables(flow)
        self._encodings, self._fonts = {-1: "cp1252"}, dict[int, str]()
        self._default_font = -1
        self._named: dict[int, str] = {}
        self._role, self._depth = Role(), 0  # of the open paragraph
        self._label: str | None = None
        self._rights: list[int] = []  # the edges of the open row's cells
        self._notes: list[_Group] = []

    def finish(self) -> None:
        self._tables.enter(0)
        self._flow.end_paragraph()
        for count, note in enumerate(self._notes[:], 1):
            self._flow.text(f"[{count}] ")
            self.read(note, _Look())
            self._flow.end_paragraph()

    def read(self, group: _Group, look: _Look) -> None:
        for part, inner in self._decoded(group, look):
            if isinstance(part, str):
                if part.strip():
                    self._tables.enter(self._depth)
                self._flow.text(part, inner.style)
            elif isinstance(part, _Word):
                self._word(*part)
            else:
                self._group(part, inner)

    def _decoded(self, group: _Group, look: _Look) -> "list[tuple[str | _Word | _Group, _Look]]":
        """Returns a group's parts, each with its look. One character may take several escapes."""
        parts: list[tuple[str | _Word | _Group, _Look]] = []
        pending, encoding, skip = bytearray(), "", 0
        for part in (*group.parts, _Word("", None)):
            raw, needed = b"", ""
            if isinstance(part, bytes):
                font = self._default_font if look.font < 0 else look.font
                raw, skip = part[skip:], max(0, skip - len(part))
                needed = self._encodings.get(font) or self._encodings[-1]
                if not raw:
                    continue
            elif isinstance(part, _Word) and part.name == "u":
                raw, needed = ((part.number or 0) & 0xFFFF).to_bytes(2, "little"), "utf-16-le"
                skip = look.fallback
            if pending and needed != encoding:
                parts.append((pending.decode(encoding, "ignore"), look))
                pending.clear()
            pending += raw
            encoding = needed
            if isinstance(part, _Group):
                skip = 0
                if part.name == "fonttbl":
                    self._read_fonts(part)
                else:
                    parts.append((part, look))
            elif isinstance(part, _Word) and not raw:
                look = self._look(look, *part)
                parts.append((part, look))
        return parts

    def _look(self, look: _Look, word: str, number: int | None) -> _Look:
        style, is_on = look.style, number != 0
        match word:
            case "plain":
                return _Look(fallback=look.fallback)
            case "uc":
                return look._replace(fallback=max(0, number or 0))
            case "f":
                style = style._replace(font=self._fonts.get(number or 0, ""))
                return look._replace(style=style, font=number or 0)
            case "deff":
                self._default_font = number or 0
            case "ansicpg":
                self._encodings[-1] = page_encoding(number or 0)
            case "fs":
                style = style._replace(size=(number or 24) / 2)
            case "b":
                style = style._replace(bold=is_on)
            case "ul" | "ulnone":
                style = style._replace(underlined=is_on and word == "ul")
            case "strike" | "striked":
                style = style._replace(struck=is_on)
            case "up" | "dn":
                style = style._replace(position=is_on * (1 if word == "up" else -1))
            case "v" | "deleted":
                style = style._replace(hidden=is_on)
            case "super" | "sub" | "nosupersub":
                style = style._replace(shift={"super": 1, "sub": -1}.get(word, 0) * is_on)
        return look._replace(style=style)

    def _read_fonts(self, table: _Group) -> None:
        font = 0
        entries = (one.parts if isinstance(one, _Group) else [one] for one in table.parts)
        for part in (part for entry in entries for part in entry):
            if isinstance(part, bytes):
                name = self._fonts.get(font, "") + part.decode("latin-1").rstrip(";")
                self._fonts[font] = name.strip()[:64]
            elif isinstance(part, _Word) and part.name == "f":
                font = part.number or 0
            elif isinstance(part, _Word) and part.name == "fcharset":
                if part.number in CHARSET_PAGES:
                    self._encodings[font] = page_encoding(CHARSET_PAGES[part.number])
                elif part.number == 2:  # a font of symbols
                    self._encodings[font] = "latin-1"

    def _word(self, word: str, number: int | None) -> None:
        flow, tables, number = self._flow, self._tables, number or 0
        match word:
            case "pard":
                self._role, self._depth = Role(), 0
            case "s":
                named = named_role(self._named.get(number, ""))
                self._role = self._role._replace(level=named.level, is_code=named.is_code)
            case "li":
                self._role = self._role._replace(left=number / 20)
            case "fi":
                self._role = self._role._replace(first=number / 20)
            case "outlinelevel" if 0 <= number < 9:
                self._role = self._role._replace(level=number + 1)
            case "ilvl":
                self._role = self._role._replace(depth=number)
            case "intbl" | "itap":
                self._depth = number if word == "itap" else max(1, self._depth)
            case "trowd":
                self._rights = []
            case "cellx":
                self._rights.append(number)
            case "par" | "\n" | "\r" | "sect" | "cell" | "nestcell":
                tables.enter(max(self._depth, word.endswith("cell")))
                flow.end_paragraph(self._role._replace(label=self._label))
                self._label = None
                if word.endswith("cell"):
                    tables.end_cell()
            case "row" | "nestrow":
                tables.end_row(1 if word == "row" else self._depth, [0, *self._rights[:-1]])
            case "page":
                flow.text("\n")
                flow.new_page()
            case _ if sign := CHARACTERS.get(word.encode("latin-1")):
                flow.text(sign)

    def _group(self, group: _Group, look: _Look) -> None:
        flow, name = self._flow, group.name
        if name in ("field", "object", "pict", "mmath", "moMath", "shp", "footnote"):
            self._tables.enter(self._depth)
        match name:
            case "stylesheet":
                for style in (one for one in group.parts if isinstance(one, _Group)):
                    if "s" in (numbers := style.numbers()):
                        self._named[numbers["s"]] = self._text(style, look).rstrip(";")
            case "listtext" | "pntext":  # the label, as it is shown
                self._label = shown_label(self._text(group, look))
            case "field":
                field = flow.begin_field()
                field.choice = "".join(self._choice(one, look) for one in group.find("formfield"))
                self.read(group, look)
                flow.end_field()
            case "fldrslt":
                flow.field.in_code = False
                self.read(group, look)
            case "object":
                program = "".join(self._text(one, look) for one in group.find("objclass"))
                data = b"".join(one.binary() for one in group.find("objdata"))
                drawn = b"".join(one.binary() for one in group.find("pict")[:1])
                if not add_object(flow, program, data[max(0, data.find(OLE_MAGIC)) :], drawn):
                    self.read(group, look)
            case "pict":
                sizes = group.numbers()
                if not ("wmetafile" in sizes and add_native(flow, "", b"", group.binary())):
                    flow.picture(
                        sizes.get("picwgoal", 0) * sizes.get("picscalex", 100) / 2000,
                        sizes.get("pichgoal", 0) * sizes.get("picscaley", 100) / 2000,
                    )
            case "moMath":
                self._math(group, look, math := Element("oMath"))
                add_math(flow, math)
            case "shptxt" | "dptxbxtext":
                outer = self._tables, self._role, self._label, self._depth
                self._tables, self._label, self._depth = OpenTables(flow), None, 0
                with flow.apart() as items:
                    self.read(group, look)
                    self._tables.enter(0)
                self._tables, self._role, self._label, self._depth = outer
                flow.text_box(items)
            case "footnote":
                self._notes.append(group)
                flow.text(f"[{len(self._notes)}]")
            case _ if name.startswith(("header", "footer")):
                flow.met.append(self._text(group, look, deep=True))
            case _:
                is_skipped = group.is_optional and name not in _READ_THROUGH
                if not (is_skipped or _UNSHOWN.fullmatch(name)):
                    self.read(group, look)

    def _text(self, group: _Group, look: _Look, deep: bool = False) -> str:
        """Returns a group's text. With `deep`, that includes the groups that may be skipped."""
        texts = []
        for part, inner in self._decoded(group, look):
            if isinstance(part, str):
                texts.append(as_drawn(part, inner.style.font))
            elif (
                isinstance(part, _Group) and part.name != "pict" and (deep or not part.is_optional)
            ):
                texts.append(self._text(part, inner, deep))
        return "".join(texts)

    def _choice(self, form: _Group, look: _Look) -> str:
        holders = [form, *(one for one in form.parts if isinstance(one, _Group))]
        stated = {name: value for one in holders for name, value in one.numbers().items()}
        chosen = stated.get("ffres", 25)
        chosen = stated.get("ffdefres", 0) if chosen == 25 else chosen
        if stated.get("fftype") == 1:
            return check_box(chosen == 1)
        return "".join(self._text(one, look) for one in form.find("ffl")[chosen:][:1])

    def _math(self, group: _Group, look: _Look, parent: Element) -> None:
        """Office Math has the same tree here as in XML, with `m` before each name."""
        for part, inner in self._decoded(group, look):
            if isinstance(part, str):
                parent.text = (parent.text or "") + part
            elif isinstance(part, _Group) and part.name.startswith("m"):
                self._math(part, inner, SubElement(parent, part.name[1:]))
            elif isinstance(part, _Group):
                self._math(part, inner, parent)
