"""Soft 404s: a host's not-found page, served with status 200.

Wording only raises the suspicion. The evidence is a probe: the host is asked for a made-up URL
beside the suspect, and the two pages are compared. netres.policies.traps.policy does the asking.
"""

import re
import secrets
from collections.abc import Callable, Sequence
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from netres.html.dom import text_of
from netres.html.page import Page
from netres.links.scope import folder_of
from netres.links.suffixes import PROGRAM
from netres.model.task_data import Slot
from netres.model.url_secrets import without_secrets
from netres.model.urls import Url, parse
from netres.policies.traps.patterns import digest, pattern, without_own_path

PROBE = Slot("probe", "")  # the URL is made up, to stand for this place: see `place_of`

_NOT_FOUND = re.compile(
    r"(?:error|错误)\W*404|404\W*(?:error|错误)|(?:not|n't) (?:be )?(?:found|find|exist)"
    r"|no such|\boops\b|不存在|找不到|[未没]有?找到",
    re.IGNORECASE,
)
# Among a site's menus, only words that can mean nothing else count.
_NO_SUCH_PAGE_WORDS = (
    "page not found|page can't be found|page cannot be found|page could not be found|404 not found"
    "|page does not exist|page doesn't exist|page you requested|page you are looking for"
    "|page you're looking for|页面不存在|网页不存在|页面未找到|页面没有找到|找不到页面"
    "|頁面不存在|找不到網頁"
)
_NO_SUCH_PAGE = BytesAhoCorasick(_NO_SUCH_PAGE_WORDS.encode().split(b"|"), MatchKind.LeftmostFirst)
_NOTICE_CHARS = 150  # a page with so little text has no menus
_ERROR_PAGE_CHARS = 4000
_SENTENCE_WORDS = 4
_ASCII_WORD = re.compile(r"[!-~]+")
_PARTICULAR = re.compile(r"[\d/]")
_TARGET = re.compile(r"""\b(?:href|src)\s*=\s*["']?([^"'\s>]{1,2000})""", re.IGNORECASE)
_WORD = re.compile(r"[0-9A-Za-z]+|[^\W_]")
_CLOCK = re.compile(r"(?:\d{4}[-/]\d\d?[-/]\d\d?[ T])?\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?")
_INDEX_FILE = re.compile(r"(?<!/)/++(?:(?:index|default)\.\w{3,5})?$")
_MOST_WORDS = 20_000
# A not-found page may show a request's number or a trace id. A table of data shows more.
_MOST_CHANGING_WORDS = 6


class Lookalike(NamedTuple):
    """A page that would be a suspect if another URL gave the same."""

    url: Url
    mark: bytes  # the same for such pages
    is_loose: bool  # the mark leaves numbers out, so real pages may share it
    is_misplaced: bool  # it is a suspect by itself, since a counter may hide its copies
    text: str
    html: str

    @classmethod
    def of(cls, page: Page) -> "Lookalike":
        if is_loose := says_not_found(page):
            text = _without_particulars(page.text, page.url)
        else:
            text = without_own_path(page.text, page.url) or page.html
        mark = digest(f"{page.url.origin} {text}".encode())
        return cls(page.url, mark, is_loose, _leads_into_itself(page), page.text, page.html)

    def reply(self) -> "Reply":
        """Lists the page's words, links and images: a gallery's pages differ only in the last."""
        shown = without_secrets(" ".join([self.text, *map(unescape, _TARGET.findall(self.html))]))
        words = _WORD.findall(_CLOCK.sub("", unquote(shown)))
        if len(words) > _MOST_WORDS:
            words[_MOST_WORDS:] = [digest("".join(words[_MOST_WORDS:]).encode()).hex()]
        return Reply(self.url.href, " ".join(words))


class Reply(NamedTuple):
    href: str
    words: str  # separated by spaces


def has_signs(page: Page) -> bool:
    """Whether the page says "not found", quotes its path, or has links that invent folders."""
    if len(page.text) <= _ERROR_PAGE_CHARS and (says_not_found(page) or _quotes_path(page)):
        return True
    return page.has_relative_link_to_subfolder()


def says_not_found(page: Page) -> bool:
    text = page.text
    if len(text) > _ERROR_PAGE_CHARS:
        return False
    heading = text if len(text) < _NOTICE_CHARS else page.title
    if not (
        heading.startswith("404 ")
        or _NOT_FOUND.search(heading)
        or _NO_SUCH_PAGE.find_matches_as_indexes(text.encode().lower())
    ):
        return False
    # A deleted item, or an empty page of a list, may still lead on to the next one.
    own = pattern(page.url)
    return not any(link.key != page.url.key and pattern(link) == own for link in page.links)


def shared_text(text: str, url: Url, read: Callable[[], Page]) -> str:
    """Returns a not-found page's text without the URL that it quotes, and any other text whole.

    An archived copy has no host to probe. This makes its not-found pages exact duplicates.
    """
    if len(text) > _ERROR_PAGE_CHARS:
        return text
    rest = text
    if url.query:
        rest = rest.replace(f"?{url.query}", "").replace(f"?{unquote(url.query)}", "")
    rest = without_own_path(rest, url)
    return " ".join(rest.split()) if rest != text and says_not_found(read()) else text


def is_alias(url: Url, other: Url) -> bool:
    """/docs, /docs/, /docs/index.html and /docs/?from=menu may well be one real page."""
    return _INDEX_FILE.sub("", url.path.lower()) == _INDEX_FILE.sub("", other.path.lower())


def place_of(url: Url) -> str:
    """URLs of one place are probably served by one program, so one probe answers for them."""
    if url.query:
        return f"{url.path[:200]}?"
    top, _, rest = url.path.strip("/").partition("/")
    folder = f"/{top[:200]}/" if rest else "/"
    # A server may answer 404 for a missing program, and give its front page for all else.
    return f"{folder}*.{url.suffix}" if re.fullmatch(PROGRAM, f".{url.suffix}") else folder


def made_up(beside: Url) -> Url:
    """Returns a URL that should not exist: this one with a random last value or last name."""
    name = f"netres{secrets.token_hex(8)}"
    if "=" in beside.query:
        href = f"{beside.origin}{beside.path}?{beside.query.rpartition('=')[0]}={name}"
    else:
        ending = "/" if beside.path.endswith("/") else f".{beside.suffix}" * bool(beside.suffix)
        href = f"{beside.origin}{beside.path.rstrip('/').rpartition('/')[0]}/{name}{ending}"
    return parse(href) or beside


def is_same_page(suspect: Reply, probes: Sequence[Reply]) -> bool | None:
    """Whether the suspect is what the probes of one place got. None: a second probe must tell.

    Words may differ only where two probes differ too, as a request's number does.
    """
    targets = (one.href.split("/", 3)[3] for one in (suspect, *probes))
    quoted = set(_WORD.findall(unquote(" ".join(targets))))
    # A page may quote its URL. A number that is in the URL may also be there by chance.
    names = {word for word in quoted if not word.isdigit()}
    answers = {_is_same_without(words, suspect, probes) for words in (quoted, names)}
    return True if True in answers else None if None in answers else False


def _quotes_path(page: Page) -> bool:
    """Whether a sentence of the page names its path. A folder's listing is only headed by it."""
    rest = without_own_path(page.text, page.url)
    if rest == page.text:
        return False
    labels = " ".join(map(text_of, page.document.iter_elements("a")))
    in_links = len(_WORD.findall(without_own_path(labels, page.url)))
    return len(_WORD.findall(rest)) - in_links >= _SENTENCE_WORDS


def _leads_into_itself(page: Page) -> bool:
    """Whether /help/ links to /help/help/, as a front page does that is given for any path."""
    here = folder_of(page.url)
    name = here.rstrip("/").rpartition("/")[2]
    if not name or f"{name}/" not in page.html:
        return False
    return any(link.path.startswith(f"{here}{name}/") for link in page.links)


def _is_same_without(quoted: set[str], suspect: Reply, probes: Sequence[Reply]) -> bool | None:
    own, first, *others = (
        [word for word in one.words.split() if word not in quoted] for one in (suspect, *probes)
    )
    if len(own) != len(first):
        return False
    differing = [n for n, word in enumerate(own) if word != first[n]]
    if not differing or len({own[n] for n in differing}) > _MOST_CHANGING_WORDS:
        return not differing
    if any(own[n].isalpha() and first[n].isalpha() for n in differing):
        return False
    if not others:
        return None
    return len(others[0]) == len(first) and all(others[0][n] != first[n] for n in differing)


def _without_particulars(text: str, url: Url) -> str:
    """Removes what a not-found page says of this one request: its URL, time and id."""
    name = unquote(url.path.rstrip("/").rpartition("/")[2])

    def kept(word: re.Match[str]) -> str:
        quoted = word[0].strip("\"'.,:()[]") == name or word[0].startswith("?")
        return "" if quoted or _PARTICULAR.search(word[0]) else word[0]

    return " ".join(["missing:", *_ASCII_WORD.sub(kept, without_own_path(text, url)).split()])
