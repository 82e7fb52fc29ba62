"""Text of doc, docx, ppt and pptx files, through office-oxide."""

import html
import io
import re
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import office_oxide

from netres.web.containers import open_ole
from netres.web.readers import MARKUP_BYTES, Locked, TooLarge

_MOST_MEMBERS = 50_000
_IN_MEMORY_BYTES = 16 << 20
_CORE_TITLE = re.compile(rb"<dc:title(?:\s[^>]{0,200})?>([^<]*)</")
# office-oxide's own marks, which are not the author's words.
_MARKS = re.compile(r"^(?:---|\[Embedded [^\]\n]{0,100}\])$", re.M)
_CODE_PAGES = {936: "gb18030", 1200: "utf-16-le", 10000: "mac-roman", 10008: "gb18030"}


def read_ooxml(path: Path, suffix: Any) -> tuple[str, str]:
    # The parser gets a copy with the XML alone, unpacked here under a limit: so neither a bomb,
    # nor a member that lies about its size, nor a lecture's video reaches it.
    title, copy = "", io.BytesIO()
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy, "w") as target:
        members = {member.filename.replace("\\", "/"): member for member in source.infolist()}
        parts = {n: m for n, m in members.items() if n.lower().endswith((".xml", ".rels"))}
        if len(members) > _MOST_MEMBERS or sum(m.file_size for m in parts.values()) > MARKUP_BYTES:
            raise TooLarge
        for name in members:
            data = _unpack(source, parts[name]) if name in parts else b""
            target.writestr(name, data)
            if name == "docProps/core.xml" and (found := _CORE_TITLE.search(data)):
                title = html.unescape(found[1].decode(errors="replace"))
    return title, _text(copy.getvalue(), suffix)


def read_ole(path: Path, suffix: Any) -> tuple[str, str]:
    with path.open("rb") as file:
        ole = open_ole(file)
        if ole and ole.exists("EncryptedPackage"):
            raise Locked
        title = _ole_title(ole) if ole else ""
    if path.stat().st_size <= _IN_MEMORY_BYTES:
        return title, _text(path.read_bytes(), suffix)
    with tempfile.TemporaryDirectory(prefix="netres-") as folder:
        link = Path(folder, f"document.{suffix}")  # the parser goes by the name
        link.symlink_to(path.absolute())
        return title, _text(link, suffix)


def _unpack(source: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise Locked
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("Office uses no such compression, and it cannot be bounded")
    with source.open(member) as file:
        return file.read(member.file_size)


def _text(source: bytes | Path, suffix: Any) -> str:
    parser = office_oxide.Document
    try:
        document = (
            parser.open(source) if isinstance(source, Path) else parser.from_bytes(source, suffix)
        )
        return _MARKS.sub("", document.plain_text())
    except office_oxide.OfficeOxideError as error:
        if re.search("encrypted|password", str(error)):
            raise Locked from None
        raise


def _ole_title(ole: Any) -> str:
    try:
        properties = ole.getproperties("\x05SummaryInformation")
        title, page = properties.get(2, ""), properties.get(1, 1252) & 0xFFFF
        if isinstance(title, bytes):
            return title.decode(_CODE_PAGES.get(page, f"cp{page}"))
    except Exception:  # a missing or damaged summary must not cost the text
        return ""
    return title if isinstance(title, str) else ""
