"""What a file's first bytes say that it is."""

import lzma
import re
import zlib
from contextlib import suppress

from netres.store.containers import OLE_MAGIC, ZIP_MAGIC

HEAD_BYTES = 2048

_MAGIC = {
    "pdf": rb"(?:\xef\xbb\xbf|\s)*%PDF-",
    "ole": re.escape(OLE_MAGIC),
    "zip": re.escape(ZIP_MAGIC),
    "rtf": rb"(?:\xef\xbb\xbf|\s)*\{\\rtf",
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
    "bmp": rb"BM....\0\0\0\0....[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "tif": rb"II\*\0|MM\0\*",
    "avif": rb"\0...ftypavi[fs]",
    "heic": rb"\0...ftyp(?:hei[cx]|m[is]f1)",
    "mov": rb"\0...(?:ftypqt  |moov)",
    "mp4": rb"\0...ftyp(?!M4[ABP] )",
    "ico": rb"\0\0\x01\0[^\0]\0",
    "webm": rb"\x1aE\xdf\xa3.{0,60}webm",
    "mkv": rb"\x1aE\xdf\xa3",
    "avi": rb"RIFF....AVI ",
    "flv": rb"FLV\x01",
    "wmv": rb"\x30\x26\xb2\x75\x8e\x66\xcf\x11",
    "mpg": rb"\0\0\x01[\xba\xb3]",
    "ts": rb"G[\0\x40].{186}(?:G.{187}){3}",
    "ogv": rb"OggS.{0,400}\x80theora",
    "rm": rb"\.RMF\0",
    "rar": rb"Rar!\x1a",
    "sevenzip": rb"7z\xbc\xaf",
    "other": rb"\x1f\x8b\x08|%!PS|ID3[\x02-\x04]|OggS\0|\x7fELF",
    "mhtml": rb"(?:\xef\xbb\xbf|\s)*(?:(?:From|Subject|Date|Snapshot-[\w-]+):[^\n]*\n"
    rb"(?:[ \t][^\n]*\n)*)*(?i:MIME-Version):",
}
_BINARY = re.compile(
    b"|".join(b"(?P<%s>%s)" % (name.encode(), magic) for name, magic in _MAGIC.items()), re.S
)
# A script's warning may come before the PDF that it serves; a page may merely mention "%PDF-",
# and a patch may quote a whole PDF, with a "+" before each line.
_LATE_PDF = re.compile(rb"%PDF-\d\.\d *[\r\n].{0,200}?(?<![+\d])\d+ \d+ obj", re.S)
_PLAIN_HTML = re.compile(rb"(?:<\?xml[^>]*+>)?\s*+<(?:!DOCTYPE |!doctype )?html[\s>]")
_ROOT = re.compile(
    rb"(?:\xef\xbb\xbf|\s|<\?[^>]*>|<!--.*?-->)*+<(?:!doctype\s+)?([a-z][\w:.-]*)", re.S | re.I
)
_HTML_TAG = re.compile(
    rb"html|head|body|title|meta|link|base|script|style|i?frame|frameset|div|span|table|form"
    rb"|h[1-6]|[abp]|br|hr|[uo]l|img|font|center|pre|main|nav|header|section|article|noscript"
)
_WORD_HTML = re.compile(
    rb"urn:schemas-microsoft-com:office:word|<w:WordDocument"
    rb"|=[\"']?(?:Word\.Document|Microsoft Word)"
)
_TAR_CHECKSUM = re.compile(rb" *([0-7]+)[\0 ]+")
_CONTROL = bytes(set(range(32)) - set(b"\t\n\x0c\r\x1b"))


def signature(head: bytes) -> str:
    """Returns a name from _MAGIC, or html, svg, wordml, tar, or '' for text that says nothing."""
    head = head[:HEAD_BYTES]
    if _PLAIN_HTML.match(head):
        return "html"
    if _is_tar(head):
        return "tar"
    if found := _BINARY.match(head):
        return found.lastgroup or ""
    if b"%PDF-" in head and _LATE_PDF.search(head):
        return "pdf"
    head = _narrow(head)
    if found := _ROOT.match(head):
        root = found[1].lower()
        if root == b"svg":
            return "svg"
        if root.endswith(b":worddocument") or (
            root == b"pkg:package" and (b"Word.Document" in head or b"word/" in head)
        ):
            return "wordml"
        if _HTML_TAG.fullmatch(root):
            return "html"
        if b"<?xml" in head[:64] or root in (b"rss", b"feed", b"urlset", b"sitemapindex"):
            return "other"
    controls = len(head) - len(head.translate(None, _CONTROL))
    return "other" if controls > 2 + len(head) // 25 else ""


def is_word_html(head: bytes) -> bool:
    """Says whether this is HTML as Word or WPS saves a document.

    It may be a site's page even so.
    """
    head = _narrow(head[:HEAD_BYTES])
    # Every page passes here, and the plain search spares most of them the pattern.
    return (
        (b"Word" in head or b":word" in head)
        and bool(_WORD_HTML.search(head))
        and signature(head) == "html"
    )


def _is_tar(head: bytes) -> bool:
    """It may be compressed, by gzip or xz."""
    with suppress(zlib.error, lzma.LZMAError):
        if head.startswith(b"\x1f\x8b"):
            head = zlib.decompressobj(wbits=31).decompress(head, 512)
        elif head.startswith(b"\xfd7zXZ"):
            head = lzma.LZMADecompressor(memlimit=100 << 20).decompress(head, 512)
    stated = _TAR_CHECKSUM.fullmatch(head, 148, 156)  # it counts its own place as spaces
    return bool(stated and int(stated[1], 8) == sum(head[:148] + b" " * 8 + head[156:512]))


def _narrow(head: bytes) -> bytes:
    """Turns UTF-16 text into UTF-8, and leaves anything else as it is."""
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return head.decode("utf-16", "ignore").encode()
    if head.startswith((b"<\0", b"\0<")):
        return head.decode("utf-16-le" if head[0] else "utf-16-be", "ignore").encode()
    return head
