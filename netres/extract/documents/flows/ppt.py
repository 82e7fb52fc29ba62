"""Reads the slides of a ppt, as [MS-PPT] describes it."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from netres.extract.documents.flows import records as art
from netres.extract.documents.flows.flow import Flow, Line, Row
from netres.extract.documents.flows.package import OBJECT_BYTES, add_object
from netres.extract.documents.flows.ppt_text import Text, texts
from netres.extract.documents.flows.records import Record, integer, records, wide
from netres.extract.documents.flows.slides import Box, Shape, add_slide, picture

_DOCUMENT_ATOM, _SLIDE_ATOM, _SLIDE_LIST, _SLIDE_ENTRY = 0x3E9, 0x3EF, 0xFF0, 0x3F3
_FONTS, _OBJECTS, _DRAWING = (0x3F2, 0x7D5, 0xFB7), (0x409, 0xFCC), (0x40C, 0xF002, art.GROUP)
_OBJECT_ATOM, _STRING, _MASTER_STYLE, _OUTLINE_REFERENCE = 0xFC3, 0xFBA, 0xFA3, 0xF9E
_GROUP_SPACE, _CHILD_ANCHOR, _ANCHOR, _TEXT_BOX = 0xF009, 0xF00F, 0xF010, 0xF00D
_PLACEHOLDER, _OBJECT_REFERENCE, _FOOTER_MARK = (0xF011, 0xBC3), (0xF011, 0xBC1), (0xF011, 0x420)
_EXTENSIONS = (0x1388, 0x138A, 0x138B)  # where later versions keep what they added
_NUMBERS, _OUTLINE_NUMBERS, _OUTLINE_HEADER = 0xFAC, 0xFAE, 0xFAF
_RUNNING = (7, 8, 9, 10)  # the placeholders of the date, the number, the footer and the header
_TITLES = (0, 6)  # among the kinds of text
_TABLE = 0x39F  # among a group's options
_SLIDES, _MASTERS, _NOTES = range(3)


def read_ppt(flow: Flow, ole: Any) -> None:
    deck = _Deck(flow, ole)
    for name, (slide, outline) in deck.lists[_SLIDES].items():
        atom = slide.first(_SLIDE_ATOM) or slide
        shapes = deck.shapes(slide, outline, name, integer(atom.body, 12))
        notes = deck.lists[_NOTES].get(integer(atom.body, 16))
        spoken = deck.shapes(*notes, 0, 0) if notes else []
        add_slide(flow, shapes, [item for shape in spoken for item in shape.items])
    for master, _ in deck.lists[_MASTERS].values():  # the template's words are not the author's
        flow.met += (text.characters for text in _all_texts(master))


class _Deck:
    def __init__(self, flow: Flow, ole: Any) -> None:
        self._flow = flow
        self._stream = memoryview(ole.openstream("PowerPoint Document").read())
        self._offsets: dict[int, int] = {}
        document = self._read_directory(integer(ole.openstream("Current User").read(20), 16))
        size = (document.first(_DOCUMENT_ATOM) or document).body
        self._space = (0, 0, integer(size, 0), integer(size, 4))
        self._fonts = [wide(one.body[:64]).partition("\0")[0] for one in document.all(*_FONTS)]
        self._objects = {
            integer(atom.body, 8): (integer(atom.body, 16), embedded)
            for embedded in document.all(*_OBJECTS)
            for atom in embedded.all(_OBJECT_ATOM)
        }
        # For slides, masters and notes: each one's record and outline texts, by its id.
        self.lists: list[dict[int, tuple[Record, list[Text]]]] = [{}, {}, {}]
        for listed in document.all(_SLIDE_LIST):
            entries: list[list[Record]] = []
            for record in listed:
                entries += [[]] * (record.kind == _SLIDE_ENTRY or not entries)
                entries[-1].append(record)
            for entry, *outline in entries:
                found = self._stored(integer(entry.body)), texts(outline)
                self.lists[listed.instance][integer(entry.body, 12)] = found
        self._outline_numbers: dict[tuple[int, int], Record] = {}
        for numbers in document.all(0x7D0, *_EXTENSIONS, _OUTLINE_NUMBERS):
            for head, one in zip(numbers.all(_OUTLINE_HEADER), numbers.all(_NUMBERS), strict=False):
                self._outline_numbers[integer(head.body), head.instance] = one

    def _read_directory(self, edit: int) -> Record:
        """Each save appends what it changed. Returns the document as the last one left it."""
        main = integer(self._at(edit).body, 16)
        while edit:
            atom = self._at(edit).body
            directory, at = self._at(integer(atom, 12)).body, 0
            while at < len(directory):
                count, first = divmod(integer(directory, at), 1 << 20)
                self._flow.spend(1 + count // 8)
                for step in range(count):
                    self._offsets.setdefault(first + step, integer(directory, at + 4 + 4 * step))
                at += 4 + 4 * count
            edit = integer(atom, 8) if integer(atom, 8) < edit else 0
        return self._at(self._offsets[main])

    def _at(self, offset: int) -> Record:
        return next(records(self._stream[offset:]), Record(0, 0, self._stream[:0]))

    def _stored(self, name: int) -> Record:
        return self._at(self._offsets.get(name, len(self._stream)))

    def shapes(self, slide: Record, outline: list[Text], name: int, master: int) -> list[Shape]:
        self._outline, self._name, self._styles = outline, name, self._master_styles(master)
        self._placed: set[int] = set()
        shapes = [
            shape for top in slide.all(*_DRAWING) for shape in self._group(top, Box(), self._space)
        ]
        for at in sorted(set(range(len(outline))) - self._placed):
            with self._flow.apart() as items:
                outline[at].add_to(self._flow, self._fonts, self._styles, None)
            shapes.append(Shape(Box(), items, outline[at].kind in _TITLES))
        return shapes

    def _master_styles(self, name: int) -> dict[int, Record]:
        for _ in range(2):  # a title's master has its styles from the main one
            if name in self.lists[_MASTERS]:
                master = self.lists[_MASTERS][name][0]
                if styles := {style.instance: style for style in master.all(_MASTER_STYLE)}:
                    return styles
                name = integer((master.first(_SLIDE_ATOM) or master).body, 12)
        return {}

    def _group(self, group: Record, box: Box, space: tuple[int, ...]) -> Iterator[Shape]:
        for child in group:
            self._flow.spend(1)
            if child.kind == art.SHAPE:
                yield from self._shape(child, box.place(_edges(child) or space, space))
            elif child.kind == art.GROUP and (head := child.first(art.SHAPE)):
                outer = box.place(_edges(head) or space, space)
                inner = struct.unpack_from("<4i", (head.first(_GROUP_SPACE) or head).body)
                members = list(self._group(child, outer, inner))
                is_table = integer(art.shape_options(head).get(_TABLE, b"")) & 1
                yield from [self._table(members, outer)] if is_table else members

    def _table(self, cells: list[Shape], box: Box) -> Shape:
        rows: dict[float, Row] = {}
        for cell in cells:
            # LibreOffice gives next to no height to the rows that grow with their text.
            rows.setdefault(round(cell.box.top, 5), []).append((cell.box.left, cell.items))
        with self._flow.apart() as items:
            self._flow.table([rows[top] for top in sorted(rows)], slack=0.005)
        return Shape(box, items)

    def _shape(self, shape: Record, box: Box) -> list[Shape]:
        flow, options = self._flow, art.shape_options(shape)
        numbers = shape.first(0xF011, *_EXTENSIONS, _NUMBERS)
        found = texts(shape.first(_TEXT_BOX) or [])
        for reference in shape.all(_TEXT_BOX, _OUTLINE_REFERENCE):
            self._placed.add(at := integer(reference.body))
            found = self._outline[at : at + 1]
            numbers = self._outline_numbers.get((self._name, at), numbers)
        holder = shape.first(*_PLACEHOLDER)
        if (holder and integer(holder.body, 4, 1) in _RUNNING) or shape.first(*_FOOTER_MARK):
            flow.met += (text.characters for text in found)
            return []
        with flow.apart() as items:
            for text in found:
                text.add_to(flow, self._fonts, self._styles, numbers)
            if art.WORD_ART in options:
                flow.add(Line(wide(options[art.WORD_ART]).partition("\0")[0]))
            for reference in shape.all(*_OBJECT_REFERENCE):
                self._add_object(integer(reference.body))
        if found or items:
            return [Shape(box, items, any(text.kind in _TITLES for text in found))]
        return picture(box) if art.PICTURE in options else []

    def _add_object(self, name: int) -> None:
        if name not in self._objects:
            return
        place, embedded = self._objects[name]
        stored, storage = self._stored(place), b""
        with suppress(zlib.error):
            if stored.instance:
                storage = zlib.decompressobj().decompress(stored.body[4:], OBJECT_BYTES)
            else:
                storage = bytes(stored.body[:OBJECT_BYTES])
        program = " ".join(wide(one.body) for one in embedded.all(_STRING))
        add_object(self._flow, program, storage)


def _edges(shape: Record) -> tuple[int, ...] | None:
    if anchor := shape.first(_CHILD_ANCHOR):
        return struct.unpack_from("<4i", anchor.body)
    if anchor := shape.first(_ANCHOR):
        top, left, *others = struct.unpack_from(
            "<4h" if len(anchor.body) < 16 else "<4i", anchor.body
        )
        return left, top, *others
    return None


def _all_texts(slide: Record) -> Iterator[Text]:
    groups = list(slide.all(*_DRAWING))
    for group in groups:
        groups += group.all(art.GROUP)
        for box in group.all(art.SHAPE, _TEXT_BOX):
            yield from texts(box)
