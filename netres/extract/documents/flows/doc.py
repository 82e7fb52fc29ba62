"""Reads a doc of Word 97 or later. Control characters in its text mark all that is not text."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from netres.extract.documents.flows import doc_tables as tables
from netres.extract.documents.flows import records as art
from netres.extract.documents.flows.doc_tables import Properties, WordFile
from netres.extract.documents.flows.fields import check_box
from netres.extract.documents.flows.flow import Flow, Line, Role, Style, named_role
from netres.extract.documents.flows.numbering import Counters
from netres.extract.documents.flows.package import OBJECT_BYTES, add_native, native_stream
from netres.extract.documents.flows.records import Record, integer, records, wide
from netres.extract.documents.flows.tables import OpenTables

# The properties of characters.
_BOLD, _HIDDEN, _DELETED, _SIZE, _SHIFT, _FONT = 0x835, 0x83C, 0x800, 0x4A43, 0x2A48, 0x4A4F
_SYMBOL, _LOCATION, _HAS_FORM, _CHARACTER_STYLE = 0x6A09, 0x6A03, 0x806, 0x4A30
_UNDERLINE, _STRUCK, _STRUCK_TWICE, _POSITION = 0x2A3E, 0x837, 0x2A53, 0x4845
# Those of paragraphs, and of sections.
_IN_TABLE, _TABLE_DEPTH, _ENDS_ROW, _ENDS_INNER_CELL = 0x2416, 0x6649, 0x2417, 0x244B
_ENDS_INNER_ROW, _LIST, _LIST_DEPTH, _OUTLINE, _PAGE_BEFORE = 0x244C, 0x460B, 0x260A, 0x2640, 0x2407
_INDENTS = (0x845E, 0x840F), (0x8460, 0x8411)  # left and first line, each also as in Word 97
_SECTION_BREAK = 0x3009
_BODY, _FOOTNOTES, _HEADERS, _, _COMMENTS, _ENDNOTES, _BOXES, _HEADER_BOXES = range(8)
_MARKS = re.compile("([\0-\x08\x0c\r\x13-\x15])")
_CHARACTERS = {0x0B: "\n", 0x0E: "\n", 0x1E: "-", 0x1F: None}
_METAFILE, _STORED_PICTURE = 0xF01B, 0xF007
_TWIPS = 20  # to a point


def read_doc(flow: Flow, ole: Any) -> None:
    _Reader(flow, ole).read()


class _Reader:
    def __init__(self, flow: Flow, ole: Any) -> None:
        self._flow, self._ole = flow, ole
        self._file = file = WordFile(ole)
        self._lists, self._counters = file.lists(), Counters()
        self._begun: set[tuple[int, int]] = set()
        self._style = cache(self._read_style)
        self._anchors = {start: entry for start, _, entry in file.places(tables.ANCHORS, 26)}
        self._drawings = dict(_drawings(file.table(tables.DRAWINGS)))
        boxes = file.places(tables.TEXT_BOXES, 22)[:-1]
        self._boxes = {integer(entry, 14): (start, end) for start, end, entry in boxes}
        sections = file.places(tables.SECTIONS, 12)
        self._sections = {start: file.section(entry) for start, _, entry in sections}
        notes = {
            mark: (story, start, end)
            for story, marks, texts in (
                (_FOOTNOTES, tables.FOOTNOTE_MARKS, tables.FOOTNOTES),
                (_ENDNOTES, tables.ENDNOTE_MARKS, tables.ENDNOTES),
            )
            for (mark, _, _), (start, end, _) in zip(
                file.places(marks, 2), file.places(texts, 0), strict=False
            )
        }
        self._notes = {mark: (count, *notes[mark]) for count, mark in enumerate(sorted(notes), 1)}
        self._object = 0  # the number of the embedded object whose field is open

    def read(self) -> None:
        flow, starts = self._flow, self._file.story_starts
        self._story(_BODY, 0, starts[1])
        for name in list(self._boxes):  # those whose anchors were not found
            self._box(name)
            flow.end_paragraph()
        for count, story, start, end in self._notes.values():
            flow.text(f"[{count}] ")
            self._story(story, start, end)
        for story in (_HEADERS, _HEADER_BOXES):
            flow.met += (run[1] for run in self._file.runs(starts[story], starts[story + 1]))

    def _story(self, story: int, start: int, end: int) -> None:
        flow, file, base = self._flow, self._file, self._file.story_starts[story]
        open_tables, runs = OpenTables(flow), []
        for at, text, raw, offset in file.runs(base + start, base + end):
            runs.append((at, text, raw))
            if text[-1] not in "\r\a\f" and at + len(text) < base + end:
                continue
            paragraph = file.paragraph(offset)
            depth = integer(paragraph.get(_TABLE_DEPTH) or paragraph.get(_IN_TABLE, b""))
            if _is_on(paragraph, _ENDS_ROW) or _is_on(paragraph, _ENDS_INNER_ROW):
                edges = paragraph.get(tables.CELL_EDGES, b"\0")
                count = integer(edges, 0, 1)
                lefts = [integer(edges, 1 + 2 * one, 2, signed=True) for one in range(count)]
                open_tables.end_row(depth, lefts)
            else:
                open_tables.enter(depth)
                self._paragraph(runs, paragraph)
                if text[-1] == "\a" or _is_on(paragraph, _ENDS_INNER_CELL):
                    open_tables.end_cell()
            runs = []
        open_tables.enter(0)

    def _paragraph(self, runs: list[tuple[int, str, bytes]], paragraph: Properties) -> None:
        flow, named = self._flow, integer(paragraph[tables.STYLE])
        if _is_on(paragraph, _PAGE_BEFORE):
            flow.new_page(unless_new=True)
        for at, text, raw in runs:
            style, own = self._style(named, raw)
            for piece in filter(None, _MARKS.split(text)):
                if _MARKS.match(piece):
                    self._mark(piece, at, own, style)
                elif _SYMBOL in own:
                    font = "".join(self._file.fonts[integer(own[_SYMBOL], 0, 2) :][:1])
                    sign = chr(integer(own[_SYMBOL], 2, 2))
                    flow.text(sign * len(piece), style._replace(font=font))
                else:
                    whole = wide(piece.encode("utf-16-le", "surrogatepass"))
                    flow.text(whole.translate(_CHARACTERS), style)
                at += len(piece)
        # A page's break may lie within a paragraph, and a deleted end joins two paragraphs.
        if (not text.endswith("\f") or at in self._sections) and not _is_on(own, _DELETED):
            flow.end_paragraph(self._role(paragraph) if not text.endswith("\f") else Role())

    def _role(self, paragraph: Properties) -> Role:
        style = self._file.style(integer(paragraph[tables.STYLE]))
        role = Role(style.builtin) if 1 <= style.builtin <= 9 else named_role(style.name)
        if (outline := integer(paragraph.get(_OUTLINE, b"\x09"))) < 9:
            role = role._replace(level=outline + 1)
        stated = (paragraph.get(new) or paragraph.get(old, b"") for new, old in _INDENTS)
        left, first = (integer(one, signed=True) for one in stated)
        role = role._replace(left=left / _TWIPS, first=first / _TWIPS)
        name, depth = (integer(paragraph.get(key, b"")) for key in (_LIST, _LIST_DEPTH))
        if not 0 < name <= len(self._lists) or depth > 8:
            return role
        key, levels, restarts = self._lists[name - 1]
        restart = None if (name, depth) in self._begun else restarts.get(depth)
        self._begun.add((name, depth))
        return role._replace(label=self._counters.label(key, levels, depth, restart), depth=depth)

    def _read_style(self, named: int, raw: bytes) -> tuple[Style, Properties]:
        file = self._file
        own, base = file.properties(raw), file.style(named).properties
        if _CHARACTER_STYLE in own:
            base = base | file.style(integer(own[_CHARACTER_STYLE])).properties
        both = base | own

        def is_on(key: int) -> bool:  # 128 means as in the style, and 129 the opposite
            is_relative = integer(own.get(key, b"")) >= 128
            return _is_on(both, key) ^ (is_relative and _is_on(base, key))

        return Style(
            font="".join(file.fonts[integer(both.get(_FONT, b"")) :][:1]),
            size=integer(both.get(_SIZE, b"\x14")) / 2,
            bold=is_on(_BOLD),
            shift={1: 1, 2: -1}.get(integer(both.get(_SHIFT, b"")), 0),
            hidden=is_on(_HIDDEN) or is_on(_DELETED),
            underlined=bool(integer(both.get(_UNDERLINE, b""))),
            struck=is_on(_STRUCK) or is_on(_STRUCK_TWICE),
            position=integer(both.get(_POSITION, b""), signed=True),
        ), own

    def _mark(self, mark: str, at: int, own: Properties, style: Style) -> None:
        flow, location = self._flow, integer(own.get(_LOCATION, b""))
        if mark == "\x13":
            flow.begin_field()
        elif mark == "\x14":
            flow.field.in_code, self._object = False, location
        elif mark == "\x15":
            flow.end_field()
        elif style.hidden:
            return
        elif mark == "\1" and _is_on(own, _HAS_FORM):
            if flow.field.name in ("FORMCHECKBOX", "FORMDROPDOWN"):
                flow.field.choice = _choice(self._file.data[location + 68 : location + 8192])
        elif mark == "\1" and _LOCATION in own:
            self._picture(location)
        elif mark == "\2" and at in self._notes:
            flow.text(f"[{self._notes[at][0]}]")
        elif mark == "\x08" and at in self._anchors:
            self._drawing(self._anchors[at])
        elif mark == "\f":
            flow.text("\n", style)
            if at + 1 not in self._sections:
                flow.new_page()
            elif integer(self._sections[at + 1].get(_SECTION_BREAK, b"\2")) > 1:
                flow.new_page(unless_new=True)

    def _picture(self, at: int) -> None:
        flow, data = self._flow, self._file.data
        is_object = flow.field.name == "EMBED"
        native = native_stream(self._ole, ["ObjectPool", f"_{self._object}"]) if is_object else b""
        stored = memoryview(data)[at + 68 : at + integer(data, at)]
        if not add_native(flow, flow.field.arguments * is_object, native, _metafile(stored)):
            width, height, across, down = (integer(data, at + n, 2) for n in range(28, 36, 2))
            if not is_object:
                flow.picture(width * across / 1000 / _TWIPS, height * down / 1000 / _TWIPS)

    def _drawing(self, anchor: bytes) -> None:
        shapes = self._drawings.pop(integer(anchor), [])
        for shape in shapes:
            options = art.shape_options(shape)
            if art.WORD_ART in options:
                self._flow.text_box([Line(wide(options[art.WORD_ART]).partition("\0")[0])])
            if art.PICTURE in options and len(shapes) == 1:
                left, top, right, bottom = (integer(anchor, n, signed=True) for n in (4, 8, 12, 16))
                self._flow.picture((right - left) / _TWIPS, (bottom - top) / _TWIPS)
            self._box(_shape_id(shape))

    def _box(self, name: int) -> None:
        if name in self._boxes:
            with self._flow.apart() as items:
                self._story(_BOXES, *self._boxes.pop(name))
            self._flow.text_box(items)


def _is_on(properties: Properties, key: int) -> bool:
    return bool(integer(properties.get(key, b"")) & 1)


def _drawings(table: bytes) -> Iterator[tuple[int, list[Record]]]:
    """Yields the id of each shape or group that is anchored in the body, with all its shapes."""
    body = memoryview(table)[8 + integer(table, 4) + 1 :]
    for drawing in list(records(body))[:1]:
        for top in (child for group in drawing.all(art.GROUP) for child in group):
            if shapes := list(_shapes(top)):
                yield _shape_id(shapes[0]), shapes


def _shapes(record: Record) -> Iterator[Record]:
    if record.kind == art.SHAPE:
        yield record
    elif record.kind == art.GROUP:
        for child in record:
            yield from _shapes(child)


def _shape_id(shape: Record) -> int:
    return integer((shape.first(art.SHAPE_ID) or shape).body)


def _metafile(stored: memoryview) -> bytes:
    """Returns the WMF that a picture in the text is, or b''."""
    for entry in records(stored[:OBJECT_BYTES]):
        if entry.kind != _STORED_PICTURE:
            continue
        for picture in records(entry.body[36 + integer(entry.body, 33, 1) :]):
            with suppress(zlib.error):
                packed = picture.body[50 + 16 * (picture.instance & 1) :]
                if picture.kind == _METAFILE:
                    return zlib.decompressobj().decompress(packed, OBJECT_BYTES)
    return b""


def _choice(form: bytes) -> str:
    """Returns what a check box or a drop-down list shows."""
    kind, chosen = integer(form, 4, 1) & 3, integer(form, 4, 1) >> 2 & 31
    at = 14 + 2 * integer(form, 10, 2)  # past its name
    chosen = integer(form, at, 2) if chosen == 25 else chosen  # 25 means the default
    if kind == 1:
        return check_box(chosen == 1)
    at += 2
    for _text in range(5):  # its format, two helps and two macros
        at += 4 + 2 * integer(form, at, 2)
    at += 6
    for _entry in range(min(chosen, 25)):
        at += 2 + 2 * integer(form, at, 2)
    return wide(form[at + 2 : at + 2 + 2 * integer(form, at, 2)])
