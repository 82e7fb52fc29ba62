"""The name that a site gave a file, and the name that netres stores it under."""

import binascii
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote_to_bytes

from netres.html.encodings import codec_named, guess_text
from netres.model.urls import Url

_NAME_CHARACTERS = 255
_STEM_BYTES = 80
_FILES_A_SHARD = 8192
_HOST_BYTES = 100

# A quoted value ends at the quote before the next parameter: in GBK and Big5 a character's
# second byte may be a backslash, so escapes cannot be trusted until the bytes are decoded.
_PARAMETER = re.compile(
    rb'(?:^|[;,\s])filename(?:\*(\d{1,2}))?(\*?)\s*=\s*(?:"(.*?)"(?=\s*(?:[;,]|$))|"?([^;]*))',
    re.I | re.S,
)
_ENCODED_WORD = re.compile(rb"=\?([\w-]+)\?([bq])\?([^?]*)\?=(?:\s+(?==\?))?", re.I)
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.I)
_SUFFIX = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,4}$")
_NOT_IN_STEM, _NOT_IN_SUFFIX = re.compile(r"[^\w-]+"), re.compile(r"[^a-z0-9]")
_UNIQUE = re.compile(r"[0-9a-f]{12,64}")
_STORED = re.compile(
    r"(?:webpage|quiz|pdf|doc|ppt|image|video)/[^/]+/[0-9a-f]{2}/"
    rf"[^/]+-({_UNIQUE.pattern})\.[a-z0-9]{{1,8}}"
)


def original_name(content_disposition: bytes, url: Url) -> str:
    """Returns the name in the header, or else the URL's last segment ('' if it has none)."""
    return base_name(_header_name(content_disposition[:4096])) or _url_name(url.path)


def store_path(pagetype: str, url: Url, suffix: str, unique: str, name: str = "") -> str:
    """Returns a path such as pdf/cs.example.edu/3f/lecture01-3fa9c1d2e4b5.pdf, safe on any
    system.
    """
    if not _UNIQUE.fullmatch(unique):
        raise ValueError(f"unique must be 12 to 64 lower-case hex digits, not {unique!r}")
    host, suffix = host_folder(url.host), _NOT_IN_SUFFIX.sub("", suffix.lower())[:8] or "bin"
    stem = _stem(name) or _stem(_url_name(url.path.rstrip("/"))) or "index"
    # Consecutive names share a folder for a while: making and syncing one costs more than a file.
    shard = (int(unique[:2], 16) + int(unique[6:], 16) // _FILES_A_SHARD) % 256
    return f"{pagetype}/{host}/{shard:02x}/{stem}-{unique}.{suffix}"


def unique_part(path: str) -> str | None:
    """Returns the `unique` that store_path was given, or None for a file that netres did not
    name.
    """
    found = _STORED.fullmatch(path)
    return found[1] if found else None


@lru_cache(1024)
def host_folder(host: str) -> str:
    name = _cut(re.sub(r"[^a-z0-9.-]+", "_", host), _HOST_BYTES).strip(".") or "_"
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def _header_name(header: bytes) -> str:
    plain, charset, parts = b"", b"", dict[int, bytes]()
    for number, star, quoted, bare in _PARAMETER.findall(header):
        value = quoted or bare.strip()
        if not number and not star:
            plain = plain or value
            continue
        if star and not int(number or 0) and value.count(b"'") >= 2:
            charset, _, value = value.split(b"'", 2)
        parts.setdefault(int(number or 0), value if star else value.replace(b"%", b"%25"))
    if extended := b"".join(parts[number] for number in sorted(parts)):
        return _decode(unquote_to_bytes(extended), charset)
    if word := _ENCODED_WORD.search(plain):
        return _decode(_ENCODED_WORD.sub(_word_bytes, plain), word[1])
    if len(plain) > 2 and plain[0] == plain[-1] == ord("'"):
        plain = plain[1:-1]
    return _decode(unquote_to_bytes(plain)).replace('\\"', '"')


def _word_bytes(word: re.Match[bytes]) -> bytes:
    if word[2] in b"qQ":
        return binascii.a2b_qp(word[3], header=True)
    try:
        return binascii.a2b_base64(word[3] + b"==")
    except binascii.Error:
        return b""


def _decode(raw: bytes, charset: bytes = b"") -> str:
    """A server that names a legacy charset often sends UTF-8 all the same."""
    guess, codec = guess_text(raw), codec_named(charset.decode("latin-1"))
    if codec and guess.encode() != raw:
        with suppress(UnicodeDecodeError):
            return raw.decode(codec)
    return guess


def _url_name(path: str) -> str:
    segment = path.rpartition("/")[2]
    name, _, rest = segment.partition(";")  # as in a.pdf;jsessionid=1, but not in "1;2.pdf"
    segment = segment if "." not in name and re.search(r"\.[A-Za-z]{2,4}$", rest) else name
    return base_name(_decode(unquote_to_bytes(segment)) if "%" in segment else segment)


def base_name(name: str) -> str:
    """Returns the name without its folders, and without what cannot be printed."""
    name = name.replace("\\", "/").rpartition("/")[2]
    if not name.isprintable():
        spaced = (" " if unicodedata.category(c) == "Zs" else c for c in name)
        name = "".join(c for c in spaced if c.isprintable())
    name = name.strip()
    return name[-_NAME_CHARACTERS:] if name.strip(".") else ""


def _stem(name: str) -> str:
    name = unicodedata.normalize("NFKC", _SUFFIX.sub("", name[:1024]))
    return _cut(_NOT_IN_STEM.sub("_", name).strip("_-"), _STEM_BYTES)


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")
