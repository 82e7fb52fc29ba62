"""What a download is, by its bytes, and whether all of it arrived.

The functions that take a file need it seekable, leave it at its start, and use flat memory.
"""

import os
import re
import struct
from dataclasses import dataclass
from typing import BinaryIO, Literal

from netres.store.containers import ole_is_whole, open_ole, read_at, read_tail, zip_names
from netres.store.signatures import HEAD_BYTES, is_word_html, signature


@dataclass(frozen=True, slots=True)
class FileType:
    pagetype: Literal["pdf", "doc", "ppt", "image", "video"]
    suffix: str  # lower case, no dot
    media_type: str


_OOXML = "application/vnd.openxmlformats-officedocument."
PDF = FileType("pdf", "pdf", "application/pdf")
DOC = FileType("doc", "doc", "application/msword")
DOCX = FileType("doc", "docx", _OOXML + "wordprocessingml.document")
PPT = FileType("ppt", "ppt", "application/vnd.ms-powerpoint")
PPTX = FileType("ppt", "pptx", _OOXML + "presentationml.presentation")
ODT = FileType("doc", "odt", "application/vnd.oasis.opendocument.text")
ODP = FileType("ppt", "odp", "application/vnd.oasis.opendocument.presentation")
# Today's WPS writes Word's and PowerPoint's formats. These are its older ones, and Works's.
WPS = FileType("doc", "wps", "application/kswps")
DPS = FileType("ppt", "dps", "application/ksdps")
# Word opens these four under a .doc name, which is how sites publish them.
RTF = FileType("doc", "doc", "application/rtf")
WORDML = FileType("doc", "doc", "application/vnd.ms-wordml")
MHTML = FileType("doc", "doc", "multipart/related")
WORD_HTML = FileType("doc", "doc", "text/html")

_IMAGES = {"jpg": "jpeg", "tif": "tiff", "ico": "x-icon", "svg": "svg+xml"} | {
    name: name for name in ("png", "gif", "webp", "bmp", "avif", "heic")
}
_VIDEOS = {
    "mp4": "video/mp4",
    "mov": "video/quicktime",
    "webm": "video/webm",
    "mkv": "video/x-matroska",
    "avi": "video/x-msvideo",
    "flv": "video/x-flv",
    "wmv": "video/x-ms-wmv",
    "mpg": "video/mpeg",
    "ts": "video/mp2t",
    "ogv": "video/ogg",
    "rm": "application/vnd.rn-realmedia",
}
_BY_SIGNATURE = (
    {"pdf": PDF, "rtf": RTF, "wordml": WORDML}
    | {name: FileType("image", name, f"image/{sub}") for name, sub in _IMAGES.items()}
    | {name: FileType("video", name, media) for name, media in _VIDEOS.items()}
)
PACKS = frozenset({"zip", "rar", "7z", "tar"})  # no types of item, but their members may be
_KINDS: dict[str, frozenset[str]] = {
    "ole": frozenset({"doc", "ppt"}),
    "zip": frozenset({"doc", "ppt"}),
    "rar": frozenset({"rar"}),
    "sevenzip": frozenset({"7z"}),
    "tar": frozenset({"tar"}),
    "mhtml": frozenset({"doc"}),
} | {name: frozenset({filetype.pagetype}) for name, filetype in _BY_SIGNATURE.items()}
_ANY_KIND = frozenset({"pdf", "doc", "ppt", "image", "video"})
_PAGE_LABELS = ("text/html", "application/xhtml+xml")
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
_WHOLE_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf|\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:!doctype +)?html", re.I | re.S
)
_WORD_NAME = re.compile(r"(?:^|\.)(?:do[ct][xm]?|wps)$", re.I)
_SLIDES_NAME = re.compile(r"(?:^|\.)p(?:pt|ps|ot)[xm]?$", re.I)
# The first member of an office file, which is a zip too.
_OFFICE_PART = re.compile(
    rb"\[Content_Types\]\.xml$|_rels/|docProps/|mimetype$|(?:word|ppt|xl)/.*\.(?:xml|rels)$"
)
_WORD_END = re.compile(rb"</\w+:(?:wordDocument|package)\s*>")


def looks_like_page(head: bytes, content_type: str, name: str = "") -> bool:
    """Says whether a body that starts with these 2 kB is a web page.

    The label only breaks a tie.

    Word's HTML is a page too, unless its label or its file name calls it a Word document.
    """
    if ("word" in content_type.lower() or _WORD_NAME.search(name)) and is_word_html(head):
        return False
    if found := signature(head):
        return found == "html"
    label = content_type.lstrip().lower()
    return label.startswith(_PAGE_LABELS) or (not label and b"<html" in head.lower())


def is_saved_page(name: str, head: bytes) -> bool:
    """Says whether a file in a folder or a pack is a web page.

    A README.md or a .vue file may begin with a tag too, so a mere tag needs a page's name.
    """
    if name.lower().endswith(_PAGE_SUFFIXES):
        return signature(head) in ("", "html") or b"<html" in head
    return bool(_WHOLE_PAGE.match(head))


def guess_kind(head: bytes) -> frozenset[str]:
    """Returns the page types that a body could still be, or one of PACKS, given its first 2 kB (or
    all of it).
    """
    found = signature(head)
    if len(head) < 18 and found in ("", "other"):
        return _ANY_KIND  # shorter than some signatures
    if found == "html" and is_word_html(head):
        return frozenset({"doc"})
    if found == "zip" and not _OFFICE_PART.match(
        head[30 : 30 + int.from_bytes(head[26:28], "little")]
    ):
        return _KINDS[found] | {"zip"}
    return _KINDS.get(found, frozenset())


def identify(file: BinaryIO, name_hint: str = "") -> FileType | None:
    """Returns the file's type, or None if netres does not collect it.

    The name only breaks a tie.
    """
    try:
        found = signature(head := read_at(file, 0, HEAD_BYTES))
        if found == "html":
            return WORD_HTML if is_word_html(head) else None
        if found == "ole":
            return _identify_ole(file, name_hint)
        if found == "zip":
            return _identify_zip(zip_names(file) or [], head, name_hint)
        if found == "mhtml":
            head = read_at(file, 0, 1 << 16)
            if b"office:excel" in head and b"office:word" not in head:
                return None
            return MHTML if b"office:word" in head or _WORD_NAME.search(name_hint) else None
        return _BY_SIGNATURE.get(found)
    finally:
        file.seek(0)


def is_whole(file: BinaryIO, filetype: FileType) -> bool:
    """Returns False if the file's own structure shows that its end is missing.

    Junk after it is fine.
    """
    try:
        if filetype.pagetype in ("image", "video"):
            return _media_is_whole(file, filetype.suffix)
        return _document_is_whole(file)
    finally:
        file.seek(0)


def is_cut(file: BinaryIO) -> bool:
    """Says whether this is the start of a document or zip without its end: worth fetching again."""
    try:
        return not _document_is_whole(file)
    finally:
        file.seek(0)


def _identify_ole(file: BinaryIO, name_hint: str) -> FileType | None:
    ole = open_ole(file)
    # Top-level streams only: a workbook may embed a Word file, and the other way round.
    streams = {entry.name.lower() for entry in ole.root.kids} if ole else set()
    if "worddocument" in streams:
        return DOC
    if "powerpoint document" in streams:
        return PPT
    if "encryptedpackage" in streams:
        if _WORD_NAME.search(name_hint):
            return DOCX
        if _SLIDES_NAME.search(name_hint):
            return PPTX
    if streams and streams.isdisjoint(("workbook", "book")):
        return {".wps": WPS, ".dps": DPS}.get(name_hint[-4:].lower())
    return None


def _identify_zip(names: list[bytes], head: bytes, name_hint: str) -> FileType | None:
    if any(name.startswith(b"word/document") and name.endswith(b".xml") for name in names):
        return DOCX
    if b"ppt/presentation.xml" in names:
        return PPTX
    if b"content.xml" in names or b"encrypted-package" in names:
        # The first member is the media type, uncompressed, unless the file was zipped by hand.
        if stated := re.search(rb"opendocument\.([a-z]+)", head[:200]):
            return {b"text": ODT, b"presentation": ODP}.get(stated[1])
        return {".odt": ODT, ".odp": ODP}.get(name_hint[-4:].lower())
    return None


def _document_is_whole(file: BinaryIO) -> bool:
    head = read_at(file, 0, HEAD_BYTES)
    match signature(head):
        case "pdf":
            return _pdf_is_whole(file, head)
        case "ole":
            return ole_is_whole(file)
        case "zip":
            return zip_names(file) is not None
        case "rtf":
            return _rtf_is_whole(file)
        case "wordml":
            return _WORD_END.search(read_tail(file).replace(b"\0", b"")) is not None
        case "mhtml":
            boundary = re.search(rb'boundary="?([^"\s;]+)', head, re.I)
            return boundary is None or b"--%s--" % boundary[1] in read_tail(file)
    return True


def _pdf_is_whole(file: BinaryIO, head: bytes) -> bool:
    # A linearised or revised PDF has an end marker in its middle too; objects follow that one.
    before, marker, after = read_tail(file).rpartition(b"%%EOF")
    if not marker or re.search(rb"\d\s\d{1,5}\s+obj\b", after):
        return False
    stated = re.search(rb"/Linearized\b[^>]{0,200}?/L\s+(\d{1,15})", head)
    if stated and int(stated[1]) > file.tell():
        return not re.search(rb"startxref\s+0\s+$", before[-40:])
    return True


def _rtf_is_whole(file: BinaryIO) -> bool:
    file.seek(0)
    depth, carry = 0, b""
    while chunk := file.read(1 << 20):
        if re.search(rb"\\bin\d", chunk):  # raw bytes follow, so braces cannot be counted
            return b"}" in read_tail(file)[-64:]
        chunk = (carry + chunk).replace(b"\\\\", b"").replace(b"\\{", b"").replace(b"\\}", b"")
        carry = b"\\" if chunk.endswith(b"\\") else b""
        depth += chunk.count(b"{") - chunk.count(b"}")
    return depth <= 0


def _media_is_whole(file: BinaryIO, suffix: str) -> bool:
    size = file.seek(0, os.SEEK_END)
    match suffix:
        case "png":
            return b"IEND\xaeB`\x82" in read_tail(file)
        case "jpg":
            # The end marker must follow the last scan: a thumbnail has one of its own.
            # A phone's photo may carry megabytes of video after it, so a long one passes.
            tail = read_tail(file)
            return len(tail) < size or tail.rfind(b"\xff\xd9") > tail.rfind(b"\xff\xda")
        case "gif":
            return b"\0;" in read_tail(file)[-1024:]
        case "webp" | "avi":
            return int.from_bytes(read_at(file, 4, 4), "little") + 8 <= size
        case "mp4" | "mov" | "avif" | "heic":
            return _boxes_are_whole(file, size)
    return True


def _boxes_are_whole(file: BinaryIO, size: int) -> bool:
    at = 0
    for _ in range(100_000):
        length, name, long_length = struct.unpack(">I4sQ", read_at(file, at, 16).ljust(16, b"\0"))
        length = long_length if length == 1 else length
        if length < 8 or name not in (b"ftyp", b"moov", b"mdat", b"moof", b"meta", b"free"):
            break
        at += length
        if at > size:
            return False
    return True
