"""The parts of a zipped office file, and the formulas that are embedded in it."""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable
from functools import cache, partial
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring

from netres.extract.documents import TooLarge
from netres.extract.documents.flows.flow import Flow
from netres.extract.documents.formulas.mtef import (
    MOST_BYTES,
    holds_formula,
    native_tex,
    picture_tex,
)
from netres.extract.documents.formulas.omml import omml_tex
from netres.extract.documents.office import read_member
from netres.html.tex import UnreadFormula
from netres.store.containers import open_ole

# A tree takes about ten times the memory of its markup.
TREE_BYTES = 48 << 20
_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "px": 0.75, "pc": 12}
OBJECT_BYTES = 1 << 20  # an embedded object that is larger is no formula
_FORMULA_PROGRAMS = ("equation", "mathtype", "dsequations", "axmath")


class Package:
    def __init__(self, archive: zipfile.ZipFile | None = None) -> None:
        self._archive = archive
        members = archive.infolist() if archive else []
        self._members = {one.filename.replace("\\", "/").lower(): one for one in members}
        self._room = TREE_BYTES
        self.trees: dict[str, Element] = {}  # by name, in lower case
        self.links = cache(self._links)

    def data(self, name: str, most: int = OBJECT_BYTES) -> bytes:
        """Returns b'' for a part that is missing, or larger than `most`."""
        member = self._members.get(name.lower())
        if self._archive is None or member is None or member.file_size > most:
            return b""
        return read_member(self._archive, member)

    def tree(self, name: str) -> Element:
        """Returns an empty element for a part that is missing."""
        if (name := name.lower()) not in self.trees:
            self._room -= self._members[name].file_size if name in self._members else 0
            if self._room < 0:
                raise TooLarge
            self.trees[name] = parse_xml(self.data(name, TREE_BYTES) or b"<none/>")
        return self.trees[name]

    def linked(self, part: str, kind: str) -> str:
        """Returns the name of the first part of a kind that `part` links to, or ''."""
        return next((name for one, name in self.links(part).values() if one == kind), "")

    def target(self, part: str, link: str | None) -> str:
        return self.links(part).get(link or "", ("", ""))[1]

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that `part` links to, by the link's id."""
        folder, name = posixpath.split(part)
        return {
            link.get("Id", ""): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip(
                    "/"
                ),
            )
            for link in self.tree(posixpath.join(folder, "_rels", f"{name}.rels"))
        }


def parse_xml(markup: bytes | str) -> Element:
    """Names lose their namespaces, which differ among versions. A link's id becomes `r:id`."""
    root = fromstring(markup)
    local = cache(lambda name: "r:" * ("relationships}" in name) + name.rpartition("}")[2])
    for element in root.iter():
        element.tag = local(element.tag).removeprefix("r:")
        if element.attrib:
            element.attrib = {local(name): value for name, value in element.items()}
    return root


def number(text: str | None, default: int = 0) -> int:
    try:
        return int(float(text or ""))
    except (ValueError, OverflowError):
        return default


def add_math(flow: Flow, math: Element) -> None:
    flow.met += math.itertext()
    flow.formula(partial(omml_tex, math))


def add_object(flow: Flow, program: str, storage: bytes, picture: bytes = b"") -> bool:
    """Adds an embedded object if it is a formula, and says whether it was."""
    ole = open_ole(io.BytesIO(storage))
    return add_native(flow, program, native_stream(ole, []) if ole else b"", picture)


def add_native(flow: Flow, program: str, native: bytes, picture: bytes = b"") -> bool:
    """The picture is read first, since it is what is shown.

    Real files have objects that are missing, and objects that are another formula's.
    """
    readers = [partial(picture_tex, picture)] * holds_formula(picture)
    readers += [partial(native_tex, native)] * bool(native)
    is_formula = bool(readers) or any(name in program.lower() for name in _FORMULA_PROGRAMS)
    if is_formula:
        flow.formula(partial(_first_reading, [*readers]))
    return is_formula


def native_stream(ole: Any, folder: list[str]) -> bytes:
    try:
        return bytes(ole.openstream([*folder, "Equation Native"]).read(MOST_BYTES))
    except Exception:  # it is missing, or olefile lets a built-in error out
        return b""


def _first_reading(readers: list[Callable[[], str]]) -> str:
    for read in readers:
        try:
            return read()
        except UnreadFormula:
            continue
    raise UnreadFormula("it holds no MTEF that can be read")


def points(length: str | None) -> float:
    """Reads a length as CSS writes it, such as "1.5cm" or ".5in". Anything else is 0."""
    found = re.fullmatch(r"(-?(?:\d{1,9}(?:\.\d*)?|\.\d+))(\w\w)", length or "")
    return float(found[1]) * _POINTS.get(found[2], 0) if found else 0
