"""Tells which strings in a script or an attribute look like the address of a page or a document."""

import re
from base64 import urlsafe_b64decode
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import parse_qsl

from netres.links.jstokens import string_of
from netres.model.urls import Url, resolve

_DOCUMENT = r"\.(?:pdf|docx?|pptx?|ppsx?|rtf|wps|dps|od[tp]|PDF|DOCX?|PPTX?)"
_PAGE = r"\.(?:[sjx]?html?|php|aspx?|jsp|do|action|cgi|psp)"
NAMES_DOCUMENT = re.compile(
    rf"[^?#]*[^?#/\s.*]{_DOCUMENT}(?:[?#].*)?|(?>.*?[?&]\w++=).+{_DOCUMENT}"
)
_NAMES_PAGE = re.compile(rf"[^\s?#]*\w{_PAGE}(?:[?#]\S*)?")
_STATIC_PAGE = re.compile(r"\.s?html?(?:#|$)")
_IS_PATH = re.compile(r"(?:https?://|\.{0,2}/)[\w%~.]\S*")
_NO_URL = re.compile(r"""[\0<>{}"\n|]|^[#.]\w|'\s*\+""")  # a template, markup or a selector
QUOTED_DOCUMENT = re.compile(rf"""{_DOCUMENT}(?:[?#][^"'\s<>]{{0,500}}+)?(?=\\?["'])""")
_VIEWER = re.compile(r"view|pdf|embed|play|reader", re.IGNORECASE)
_HTTP_IN_BASE64 = "aHR0c"
LEAST_IN_A_MENU = 3
_NUMBER = re.compile(r"\d+")
# The whole name of a program or of its action, with nothing after it but an id or a query.
_DOWNLOADER = re.compile(
    r"(?:^|[/=!])(?:file|get|do)?_?(?:down(?:load|(?=\.|_?file))|attach(?:ment)?s?|fulltext|getfile)"
    r"_?(?:file|doc|attach(?:ment)?|byid)?(?:\.\w+)?(?:/(?=[^/?]*\d)[^/?]+)*+/?(?:$|[?&])"
)


def menu_pages(strings: list[str], sent: list[str]) -> list[str]:
    """Returns the pages that a script lists. Other hosts' are mostly advertisers' frames.

    A program counts only with several queries that differ in a number, in a script that has
    `sent` nothing to a server.
    """
    pages = [one for one in dict.fromkeys(strings) if "//" not in one and names_page(one)]
    kinds = Counter(_NUMBER.sub("", one) for one in pages if is_url(one) and not sent)
    return [
        one
        for one in pages
        if is_static_page(one) or kinds[_NUMBER.sub("", one)] >= LEAST_IN_A_MENU
    ]


def quoted_documents(code: str) -> Iterator[str]:
    """Yields the documents that are quoted in data and libraries, which are too long to
    interpret.
    """
    for found in QUOTED_DOCUMENT.finditer(code):
        before = code[max(0, found.start() - 500) : found.start()]
        if start := max(before.rfind('"'), before.rfind("'")) + 1:
            href = string_of(f"'{before[start:]}{found[0]}'").rstrip("\\")
            if _IS_PATH.match(href):
                yield href


def viewed_files(url: Url) -> list[str]:
    """Returns the documents that a viewer's URL names, as /preview?url=/a.pdf does.

    A URL that names another host's document is a viewer or a redirect, whatever its path.
    """
    is_viewer, files = _VIEWER.search(url.path), []
    if is_viewer or "http" in url.query:
        for value in (_unless_base64(one) for _, one in parse_qsl(url.query[:2000])):
            is_file = NAMES_DOCUMENT.fullmatch(value) or (is_viewer and names_download(value))
            file = resolve(value, url) if is_file and "/" in value else None
            if file and (is_viewer or file.host != url.host):
                files.append(str(file))
    return files


def _unless_base64(value: str) -> str:
    """kkFileView is given its document's URL in Base64."""
    if value.startswith(_HTTP_IN_BASE64):
        with suppress(ValueError):
            return urlsafe_b64decode(value.replace(" ", "+") + "==").decode()
    return value


def is_url(href: str) -> bool:
    return 0 < len(href) < 2000 and href[0] != "#" and not _NO_URL.search(href)


def names_document(text: str) -> bool:
    # A sentence may end in a file's name.
    return ("/" in text or " " not in text) and NAMES_DOCUMENT.fullmatch(text) is not None


def names_download(text: str) -> bool:
    """Says whether it is like /down.jsp?id=7. /downcount.asp and /attachpay.php do other things."""
    is_one = is_url(text) and _DOWNLOADER.search(text.lower()) and _NUMBER.search(text)
    return bool(is_one) and names_something(text)


def is_static_page(text: str) -> bool:
    return names_page(text) and _STATIC_PAGE.search(text) is not None


def names_page(text: str) -> bool:
    return len(text) < 2000 and _NAMES_PAGE.fullmatch(text) is not None


def names_something(text: str) -> bool:
    return len(text) < 2000 and bool(
        names_page(text) or names_document(text) or _IS_PATH.fullmatch(text)
    )
