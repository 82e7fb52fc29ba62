"""What a link's suffix or text says about the file behind it. Only its bytes can be sure."""

import re
from collections.abc import Collection

from netres.model.urls import Url
from netres.store.filetypes import PACKS

_SUFFIXES = {
    "pdf": "pdf",
    "doc": "doc docx docm dot dotx rtf wps odt",
    "ppt": "ppt pptx pptm pps ppsx dps odp",
    "image": "jpg jpeg png gif webp bmp svg ico tif tiff avif heic",
    "video": "mp4 m4v webm mkv mov avi wmv flv mpg mpeg ogv rm rmvb 3gp",
    **{pack: pack for pack in PACKS},
}
_TYPE = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
COMPRESSED_TARS = (".tar.gz", ".tgz", ".tar.xz")
_OTHER_FILES = """
    gz tgz bz2 xz zst jar war iso dmg exe msi apk deb rpm bin whl dll so
    mp3 wav wma ogg flac m4a aac swf css js mjs woff woff2 ttf otf eot ps eps dvi epub mobi
    xls xlsx csv ods psd torrent
"""
NON_PAGES = tuple(sorted([*_TYPE, *_OTHER_FILES.split()]))
# The suffix of a server's program, whose name says nothing of what it sends. It is a pattern.
PROGRAM = r"\.(?:php\d?|aspx?|ashx|jspa?|cgi|pl|do|action|cfm)"
# Words of a URL or a label that offer a file of any type.
DOWNLOAD = re.compile(r"down|attach|getfile|fulltext|下载|下載|附件")

# /get.php?file=week1.pdf, /week1.pdf/download, /week1.doc.gz, /pdf/1706.03762
_IN_URL = re.compile(
    r"[./=](pdf|docx?|pptx?|(?<=\.)(?:zip|rar|7z))(?:$|[/&;?]|\.gz$)", re.IGNORECASE
)
_IN_TEXT = {
    "pdf": re.compile(r"(?<![a-z])pdf(?![a-z])", re.IGNORECASE),
    "doc": re.compile(
        r"\.doc|[(\[（](?:doc|word)[)\]）]|^(?:doc|word)$|docx|word\s*[版文格]", re.I
    ),
    "ppt": re.compile(r"(?<![a-z])(?:pptx?|powerpoint)(?![a-z])", re.IGNORECASE),
}
_ANY_DOCUMENT = re.compile(r"(?<![a-z])(?:slides|handouts?)(?![a-z])|课件|讲义|課件|講義", re.I)


def type_by_suffix(url: Url) -> str | None:
    return type_by_name(url.path) if url.suffix in ("gz", "tgz", "xz") else _TYPE.get(url.suffix)


def type_by_name(name: str) -> str | None:
    name = name.lower()
    return "tar" if name.endswith(COMPRESSED_TARS) else _TYPE.get(name.rpartition(".")[2])


def type_in_url(url: Url) -> str | None:
    """Tells the type by the URL's suffix, or by a document's suffix elsewhere in it."""
    if kind := type_by_suffix(url):
        return kind
    found = _IN_URL.search(f"{url.path}?{url.query}".removesuffix("?"))
    # /doc/ is the name of a folder far more often than of a type.
    return _TYPE[found[1].lower()] if found and found[0] not in ("/doc/", "/doc") else None


def promises(url: Url, text: str, types: Collection[str]) -> bool:
    """Does the link say that it leads to a file of one of these types?"""
    if kind := type_by_suffix(url):
        return kind in types
    if type_in_url(url) in types:
        return True
    if named := [kind for kind, words in _IN_TEXT.items() if words.search(text)]:
        return any(kind in types for kind in named)
    is_page = url.suffix in ("html", "htm") or (url.path.endswith("/") and not url.query)
    return not is_page and any(k in types for k in _IN_TEXT) and bool(_ANY_DOCUMENT.search(text))


def may_be_document(url: Url, text: str, types: Collection[str]) -> bool:
    """Says whether the link may give a document.

    A script such as download.php?id=7 may send one with no word of it in the link.
    """
    is_page = url.suffix in ("html", "htm") or url.path.endswith("/")
    return bool(url.query) or not (is_page or type_by_suffix(url)) or promises(url, text, types)
