"""Decodes a page. The order is a browser's, but the bytes may overrule a label."""

import codecs
import re
from collections.abc import Iterator

import webencodings
from chardetng_py.detector import EncodingDetector

__all__ = ["codec_named", "decode", "guess_text"]

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    ("\ufeff".encode("gb18030"), "gb18030"),
)
# Python's codec of the same name is narrower than what pages under the label hold.
_WIDER = {"gbk": "gb18030", "iso-2022-jp": "iso2022_jp_ext"}
_WESTERN = "cp1252"
_MULTI_BYTE = frozenset({"gb18030", "big5hkscs", "cp932", "euc_jp", "cp949"})
_OTHER_LATIN = frozenset({"cp1250", "cp1254", "cp1257", "cp1258", "iso8859-2", "iso8859-4"})
_ERRORS = "netres-web"

_CHARSET = re.compile(r"""charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;,"']+))""", re.IGNORECASE)
# Browsers honour a <meta> well past the Standard's first 1,024 bytes.
_PRESCAN_BYTES = 65_536
_MARKUP = re.compile(
    rb"""<!(?=--).*?(?:-->|\Z)|<(meta(?=[\s/])|/?[a-z])((?:=\s*"[^"]*"?|=\s*'[^']*'?|[^>])*+)(>)?"""
    rb"|<[!/?][^>]*",
    re.IGNORECASE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]{0,100}encoding\s*=\s*["']([\w-]+)""")
_TAG = re.compile(r"<[^<>]*>")
_HIGH_BYTE = re.compile(rb"[\x80-\xff]")
_GUESS_BYTES = 65_536
_FEW_BYTES = 12  # beyond ASCII: too few for the detector
_PRIVATE_USE = re.compile("[\ue4c6-\ue765]")  # where GBK has no characters and Big5 has
_ASCII = bytes(range(128))
# GB 2312's punctuation, numerals, full-width forms and 3,755 commonest characters.
_EVERYDAY_GBK = re.compile(rb"(?:[\x00-\x7f]|[\xa1-\xa3\xb0-\xd7][\xa1-\xfe])*+")
_RARE_LETTER = re.compile(
    "[\u013f\u0140\u01e0-\u0217\u0220-\u0258\u025a-\u02ba\u02bd-\u02ff\u0330-\u0385\u03cf-\u03ff"
    "\u0460-\u048f\u04fa-\u0530]"
    "|[\u05d0-\u05ea][\u0370-\u04ff]|[\u0370-\u04ff][\u05d0-\u05ea]"  # 专业 is half Hebrew
)


def decode(body: bytes, content_type: str = "") -> tuple[str, str]:
    """Returns the text of `body`, without NULs, and the name of the Python codec that read it."""
    text, encoding = _decode(body, content_type)
    # The bytes are many times quicker to search than a text beyond Latin-1.
    return text.replace("\0", "") if b"\0" in body else text, encoding


def guess_text(raw: bytes) -> str:
    """Returns the text of a few unlabelled bytes, such as a file name in a header."""
    text = _strictly(raw, "utf-8")
    # A few bytes are too few for the detector, and everyday Chinese is rarely an accident.
    if (text is None or _utf8_by_accident(raw)) and _is_everyday_gbk(raw):
        text = raw.decode("gb18030")
    elif text is None:
        text = raw.decode(_guess(raw), "replace")
    return text.replace("\0", "")


def _is_everyday_gbk(raw: bytes) -> bool:
    return _EVERYDAY_GBK.fullmatch(raw) is not None and _strictly(raw, "gb2312") is not None


def _utf8_by_accident(raw: bytes) -> bool:
    """A word or two of GBK can be valid UTF-8, of letters that nobody uses: 学习 reads ѧϰ."""
    high = raw.translate(None, _ASCII).decode("utf-8", "replace")
    return max(high, default="") < "\u0800" and _RARE_LETTER.search(high) is not None


def _decode(body: bytes, content_type: str) -> tuple[str, str]:
    for bom, encoding in _BOMS:
        if body.startswith(bom):
            return body[len(bom) :].decode(encoding, "replace"), encoding
    if body[:4].count(0) == 2 and b"<" in body[:2] and body[0:1] != body[1:2]:
        encoding = "utf-16-le" if body[0] else "utf-16-be"
        return body.decode(encoding, "replace"), encoding
    if body.isascii():
        # The label still decides how the queries of the page's links are encoded.
        encoding = next(_labels(body, content_type), "utf-8")
        return body.decode(encoding, "replace"), encoding
    # Other encodings almost never form valid UTF-8, so this beats any label.
    text = _strictly(body, "utf-8")
    if text is not None:
        could_be_gbk = len(body) - len(text) <= 4 and "utf-8" not in _labels(body, content_type)
        if could_be_gbk and _utf8_by_accident(body) and _is_everyday_gbk(body):
            return body.decode("gb18030"), "gb18030"
        return text, "utf-8"
    text = body.decode("utf-8", "replace")
    if _damage(text) < 0.2:
        return text, "utf-8"
    labels = list(_labels(body, content_type))
    # `wget -k` writes the bytes of GBK file names into the links of a page that is UTF-8.
    if "utf-8" in labels and not (shown := _TAG.sub("", text)).isascii() and _damage(shown) < 0.2:
        return text, "utf-8"
    return _decode_legacy(body, labels)


def _decode_legacy(body: bytes, labels: list[str]) -> tuple[str, str]:
    few = len(body.translate(None, _ASCII)) < _FEW_BYTES
    # Servers add ISO-8859-1 by default, and any bytes pass as it: it proves nothing.
    claims = [label for label in labels if label not in ("utf-8", _WESTERN)]
    # A server has one label for all its pages, so the bytes may side with the page's own.
    if len(set(claims)) > 1 and not few and _guess(body) == claims[-1]:
        claims.reverse()
    for label in claims:
        text = body.decode(label, _ERRORS)
        if _damage(text) < 0.02 and not _is_big5_as_gbk(body, text, label):
            return text, label
    encoding = "gb18030" if few and not labels and _is_everyday_gbk(body) else _guess(body)
    if _WESTERN in labels and encoding in _OTHER_LATIN:
        encoding = _WESTERN
    text = body.decode(encoding, _ERRORS)
    # One broken character rules an encoding out for the detector, but not for a reader.
    if encoding not in _MULTI_BYTE:
        for label in labels:
            labelled = body.decode(label, _ERRORS)
            if label in _MULTI_BYTE and _damage(labelled) < 0.3:
                return labelled, label
    return text, encoding


def _is_big5_as_gbk(body: bytes, text: str, label: str) -> bool:
    """Any Big5 is valid GBK, but its punctuation and commonest characters read as private use."""
    return label == "gb18030" and bool(_PRIVATE_USE.search(text)) and _guess(body) == "big5hkscs"


def _replace(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    euro = error.encoding == "gb18030" and error.object[error.start] == 0x80  # as Windows has it
    return "€" if euro else "\ufffd", error.start + 1


codecs.register_error(_ERRORS, _replace)


def _strictly(raw: bytes, encoding: str) -> str | None:
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError:
        return None


def _damage(text: str) -> float:
    """Returns the share of the non-ASCII characters that could not be read."""
    return text.count("\ufffd") / max(1, len(text) - len(text.encode("ascii", "ignore")))


def _guess(raw: bytes) -> str:
    first = _HIGH_BYTE.search(raw)
    start = max(0, first.start() - 16) if first else 0
    detector = EncodingDetector()
    detector.feed(raw[start : start + _GUESS_BYTES], last=len(raw) <= start + _GUESS_BYTES)
    return codec_named(detector.guess(tld=None, allow_utf8=False)) or _WESTERN


def _labels(body: bytes, content_type: str) -> Iterator[str]:
    """Yields the codecs that the header and then the page itself declare."""
    if codec := _charset_in(content_type):
        yield codec
    if codec := _prescan(body[:_PRESCAN_BYTES]):
        yield codec


def _prescan(head: bytes) -> str | None:
    if b"charset" in head.lower():
        for tag in _MARKUP.finditer(head):
            if tag[3] and tag[1].lower() == b"meta" and (codec := _meta(tag[2].decode("latin-1"))):
                return codec
    declared = _XML_DECLARATION.match(head)
    return codec_named(declared[1].decode()) if declared else None


def _meta(source: str) -> str | None:
    # Reversed, because the first of two attributes of one name counts.
    attributes = {name.lower(): "".join(v) for name, *v in reversed(_ATTRIBUTE.findall(source))}
    if "charset" in attributes:
        return codec_named(attributes["charset"].rstrip("/"))
    if attributes.get("http-equiv", "").lower() == "content-type":
        return _charset_in(attributes.get("content", ""))
    return None


def _charset_in(content_type: str) -> str | None:
    found = _CHARSET.search(content_type)
    return codec_named("".join(found.groups(""))) if found else None


def codec_named(label: str) -> str | None:
    found = webencodings.lookup(label) if label.isascii() else None
    if found is None or found.name in ("replacement", "x-user-defined"):
        return None
    if found.name.startswith("utf-16"):  # real UTF-16 is known by its bytes
        return "utf-8"
    return _WIDER.get(found.name) or str(found.codec_info.name)
