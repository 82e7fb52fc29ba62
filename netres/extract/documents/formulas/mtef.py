"""Reads MTEF, the format of MathType (version 5) and of Equation Editor 3 (version 3).

A formula is a tree of records: lines that hold characters and templates, whose slots are lines.
"""

import re
from dataclasses import dataclass, field

from netres.extract.documents.formulas.templates import Character, Item, Template, write_line
from netres.html import tex
from netres.html.fonts import as_drawn
from netres.html.tex import UnreadFormula

_END, _LINE, _CHAR, _TEMPLATE, _PILE, _MATRIX, _EMBELLISHMENT, _RULER, _FONT, _SIZE = range(10)
_TYPE_SIZES = range(10, 15)
_COLOR, _COLOR_DEF, _FONT_DEF, _PREFERENCES, _ENCODING_DEF = range(15, 20)
_FUTURE = 100
_NUDGED = 0x08
_MOST_DEPTH = 100
MOST_BYTES = 1 << 16  # a page full of formulas takes a tenth of this
# How MathType's newer and older versions begin the comment that keeps a formula in its picture.
_IN_PICTURE = re.compile(rb"AppsMFCC.{10}Design Science[^\0]{0,20}\0|MathTypeUU..", re.S)
_PHI = "φϕ"  # Unicode has swapped these two since Equation Editor was written


def native_tex(stream: bytes) -> str:
    """Reads an object's `Equation Native` stream, whose header begins with its own length."""
    return mtef_tex(stream[int.from_bytes(stream[:2], "little") :])


def holds_formula(metafile: bytes) -> bool:
    """MathType's pictures hold their formula, and Equation Editor's only say that they are one."""
    return b"MathType" in metafile or b"AppsMFCC" in metafile


def picture_tex(metafile: bytes) -> str:
    """Reads the formula that a WMF picture was drawn from."""
    if found := _IN_PICTURE.search(metafile):
        return mtef_tex(metafile[found.end() :])
    raise UnreadFormula("the picture holds no formula")


def mtef_tex(data: bytes) -> str:
    try:
        return write_line(_Reader(data[:MOST_BYTES]).formula())
    except (IndexError, KeyError, ValueError) as error:
        raise UnreadFormula(f"its MTEF cannot be read ({error})") from None


@dataclass(slots=True)
class _Reader:
    data: bytes
    at: int = 0
    version: int = 0
    fonts: dict[int, str] = field(default_factory=dict)  # version 3's, by typeface

    def formula(self) -> list[Item]:
        self.version = self._take(5)[0]
        if self.version == 5:
            self._name()  # of the program
            self._take(1)
        elif self.version != 3:
            raise UnreadFormula(f"version {self.version}")
        return self._items(0)

    def _items(self, depth: int) -> list[Item]:
        """Reads records up to their END. Lines, piles and matrices come back as TeX."""
        if depth > _MOST_DEPTH:
            raise UnreadFormula("it is nested too deeply")
        items: list[Item] = []
        while (depth or not items or self.at < len(self.data)) and (tag := self._byte()) != _END:
            kind, options = (tag & 15, tag >> 4) if self.version == 3 else (tag, 0)
            if kind > _EMBELLISHMENT:
                self._skip(kind)
                continue
            if self.version == 5:
                options = self._byte()
            if options & _NUDGED and self._take(2) == b"\x80\x80":
                self._take(4)
            items.append(self._item(kind, options, depth + 1))
        return items

    def _item(self, kind: int, options: int, depth: int) -> Item:
        if kind == _LINE:
            self._take(2 if options & 4 else 0)  # its spacing
            self._ruler_if(options & 2)
            return "" if options & 1 else write_line(self._items(depth))
        if kind == _CHAR:
            return self._character(options, depth)
        if kind == _TEMPLATE:
            selector, variation = self._take(2)
            if self.version == 5 and variation & 0x80:
                variation = variation & 0x7F | self._byte() << 8
            self._take(1)
            return Template(self.version, selector, variation, self._items(depth))
        if kind == _PILE:
            self._take(2)  # its alignment
            self._ruler_if(options & 2)
            return tex.matrix([[write_line([line])] for line in self._items(depth)])
        if kind == _MATRIX:
            rows, columns = self._take(5)[3:]
            self._take((rows + 4) // 4 + (columns + 4) // 4)  # two bits for each rule
            cells = [write_line([cell]) for cell in self._items(depth)]
            return tex.matrix([cells[at : at + columns] for at in range(0, len(cells), columns)])
        if kind == _EMBELLISHMENT:
            return self._byte()
        raise UnreadFormula("an END record has options")

    def _character(self, options: int, depth: int) -> Character:
        typeface = self._byte() - 128
        if self.version == 3:
            sign = as_drawn(chr(self._word()), self.fonts.get(typeface, ""))
            sign = {_PHI[0]: _PHI[1], _PHI[1]: _PHI[0]}.get(sign, sign)
            starts_name, is_embellished = False, options & 2
        else:
            if typeface == 127:
                typeface = self._word() - 32768
            if options & 0x20:
                raise UnreadFormula("a character is known only by its place in a font")
            sign = chr(self._word())
            place = self._take(bool(options & 0x04) + 2 * bool(options & 0x10))  # in its font
            if sign in _PHI and place in (b"f", b"j"):
                sign = as_drawn(place.decode(), "Symbol")
            starts_name, is_embellished = bool(options & 2), options & 1
        marks = [one for one in self._items(depth) if type(one) is int] if is_embellished else []
        return Character(sign, typeface, starts_name, marks)

    def _skip(self, kind: int) -> None:
        """Passes a record of sizes, fonts or colours. Only the future ones state their length."""
        if kind == _RULER:
            self._take(3 * self._byte())
        elif kind == _FONT and self.version == 3:
            typeface = 128 - self._take(2)[0]
            self.fonts[typeface] = self._name()
        elif kind == _FONT:
            self._number()
            self._take(1)
        elif kind == _SIZE:
            self._take({100: 3, 101: 2}.get(self._byte(), 1))
        elif kind == _COLOR:
            self._number()
        elif kind == _COLOR_DEF:
            options = self._byte()
            self._take(8 if options & 1 else 6)
            if options & 4:
                self._name()
        elif kind in (_FONT_DEF, _ENCODING_DEF):
            if kind == _FONT_DEF:
                self._number()
            self._name()
        elif kind == _PREFERENCES:
            self._preferences()
        elif kind >= _FUTURE:
            self._take(self._number())
        elif kind not in _TYPE_SIZES:
            raise UnreadFormula(f"record {kind}")

    def _preferences(self) -> None:
        self._take(1)
        for _ in ("sizes", "spaces"):
            left = self._byte()
            while left > 0:  # each value is written in half bytes, and ends with 15
                left -= divmod(self._byte(), 16).count(15)
        for _style in range(self._byte()):
            self._take(1 if self._number() else 0)

    def _ruler_if(self, is_present: int) -> None:
        if is_present:
            self.at += self.data[self.at] == _RULER  # MathType leaves this tag out
            self._skip(_RULER)

    def _take(self, size: int) -> bytes:
        self.at += size
        if self.at > len(self.data):
            raise UnreadFormula("it is cut short")
        return self.data[self.at - size : self.at]

    def _byte(self) -> int:
        self.at += 1
        return self.data[self.at - 1]

    def _word(self) -> int:
        return int.from_bytes(self._take(2), "little")

    def _number(self) -> int:
        return value if (value := self._byte()) < 255 else self._word()

    def _name(self) -> str:
        return self._take(self.data.index(0, self.at) + 1 - self.at)[:-1].decode("latin-1")
