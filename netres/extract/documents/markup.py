"""Text of Word's XML, HTML and single-file web formats."""

import codecs
import re
from dataclasses import replace
from pathlib import Path
from xml.parsers import expat

from turbohtml import Text

from netres.extract.documents import MARKUP_BYTES, TEXT_CHARACTERS, Reading, TooLarge
from netres.extract.documents.properties import xml_properties
from netres.html.dom import parse_html
from netres.html.encodings import decode
from netres.html.mhtml import page_in_mhtml

_BREAKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t"}


def read_wordml(path: Path) -> Reading:
    title: list[str] = []
    text: list[str] = []
    inside, length = "", 0

    def start(name: str, attributes: object) -> None:
        nonlocal inside
        inside = name.rpartition(":")[2].lower()
        if inside in _BREAKS:
            text.append(_BREAKS[inside])

    def end(name: str) -> None:
        nonlocal inside
        inside = ""

    def characters(data: str) -> None:
        nonlocal length
        if inside in ("t", "title"):
            (text if inside == "t" else title).append(data)
            length += len(data)

    def refuse_entities(*declaration: object) -> None:
        raise ValueError("Word declares no entities; a bomb does")

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = characters
    parser.EntityDeclHandler = refuse_entities
    # Decoded here, because expat knows no Chinese encodings.
    with path.open(encoding=xml_encoding(path), errors="replace") as file:
        chunk = file.read(1 << 16).lstrip("\ufeff \t\r\n")
        stated = xml_properties(chunk)
        try:
            while chunk and max(length, len(text)) < TEXT_CHARACTERS:
                parser.Parse(chunk)
                chunk = file.read(1 << 16)
        except expat.ExpatError:
            if not length:
                raise
    return replace(stated, title="".join(title), text="".join(text))


def read_html(path: Path) -> Reading:
    return _read_page(html_of(path))


def read_mhtml(path: Path) -> Reading:
    return _read_page(mhtml_of(path))


def html_of(path: Path) -> str:
    return decode(_whole(path), "")[0]


def mhtml_of(path: Path) -> str:
    return decode(*page_in_mhtml(_whole(path)))[0]


def _whole(path: Path) -> bytes:
    if path.stat().st_size > MARKUP_BYTES:
        raise TooLarge
    return path.read_bytes()


def _read_page(markup: str) -> Reading:
    tree = parse_html(markup).document
    title = tree.find("title")
    stated = xml_properties(markup[: 1 << 16])
    stated = replace(stated, title=title.text if title else stated.title)
    tree.remove("head, script, style, xml")
    # Word wraps its source anywhere, so only the ends of blocks are the ends of lines.
    for block in tree.select("p, div, br, li, td, th, h1, h2, h3, h4, h5, h6, pre"):
        block.insert_before(Text("\u2029"))
        block.insert_after(Text("\u2029"))
    blocks = tree.text.split("\u2029")
    text = "\n".join(" ".join(block.split()) for block in blocks)
    return replace(stated, text=text)


def xml_encoding(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(200)
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    declared = re.match(rb"""\s*<\?xml[^>]*encoding=["']([\w-]+)""", head)
    label = declared[1].decode().lower() if declared else "utf-8"
    # A declaration that reads as ASCII cannot be in UTF-16, whatever it says.
    return {"gb2312": "gb18030", "gbk": "gb18030", "utf-16": "utf-8"}.get(label, label)
