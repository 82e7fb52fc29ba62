"""Text of Word's XML and single-file web formats."""

import codecs
import email
import re
from pathlib import Path
from xml.parsers import expat

from netres.web.readers import MARKUP_BYTES, TEXT_CHARACTERS, TooLarge

_BREAKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t"}


def read_wordml(path: Path) -> tuple[str, str]:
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
    with path.open(encoding=_xml_encoding(path), errors="replace") as file:
        chunk = file.read(1 << 16).lstrip("\ufeff \t\r\n")
        try:
            while chunk and max(length, len(text)) < TEXT_CHARACTERS:
                parser.Parse(chunk)
                chunk = file.read(1 << 16)
        except expat.ExpatError:
            if not length:
                raise
    return "".join(title), "".join(text)


def read_mhtml(path: Path) -> tuple[str, str]:
    from netres.web.page import read_page
    from netres.web.urls import parse

    if path.stat().st_size > MARKUP_BYTES:
        raise TooLarge
    raw = path.read_bytes().removeprefix(codecs.BOM_UTF8).lstrip()
    base = parse("http://document.invalid/")
    for part in email.message_from_bytes(raw).walk():
        body = part.get_payload(decode=True)
        if base and part.get_content_type() == "text/html" and isinstance(body, bytes):
            page = read_page(body, base, str(part["Content-Type"]))
            return page.title, page.text
    raise ValueError("the archive holds no page")


def _xml_encoding(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(200)
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    declared = re.match(rb"""\s*<\?xml[^>]*encoding=["']([\w-]+)""", head)
    label = declared[1].decode().lower() if declared else "utf-8"
    # A declaration that reads as ASCII cannot be in UTF-16, whatever it says.
    return {"gb2312": "gb18030", "gbk": "gb18030", "utf-16": "utf-8"}.get(label, label)
