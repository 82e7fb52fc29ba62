"""Reads a page closely, into the pieces of content that other pages would have to hold."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple
from urllib.parse import unquote

from netres.html.dom import text_of
from netres.html.page import Page
from netres.links.suffixes import DOWNLOAD, type_by_name, type_by_suffix
from netres.model.urls import Url
from netres.policies.content.calendars import undated
from netres.policies.content.lines import LINK, MASK, Line, masked, read_lines, unshown
from netres.policies.content.marks import LEAST_PROSE
from netres.policies.content.templates import HASH, Address, address_of

_LONGEST_NAME = 30
BUTTON_WORDS = 3
_SHORT_HASH = 8  # characters, by which a hash is known however a site cuts it
_LONG_HASH = 16  # characters. A shorter one in a URL may be a name, such as a course's code

_TOKEN = re.compile(rf"[^\W\d_]+|\d+(?:[-/.:,]\d+)*|{MASK}")
_ENDS = re.compile(r"^(?:(?!-\d)[^\w|])+|(?<=[\w|%+])[^\w|%+]+$")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？…])|(?<=[a-z]{2}\.)(?=[A-Z][a-z]|[一-龥])")
_TITLE_PARTS = re.compile(r" [-–—·»] |[|\[\]]|(?<![a-z\d])[-_]|[-_](?![a-z\d])")
_IS_CUT = re.compile(rf"(?:…|\.\.\.)[\W{LINK}]*$")
_IN_DATA = re.compile(r'"((?:[^"\\]|\\.){200,}+)"')
_SPOKEN = re.compile(r"[\u2e80-\u9fff]{1,2}|[^\W\d_\u2e80-\u9fff]{2,}")
_HASH = re.compile(HASH)
_HASH_RANGE = r"\b(?=[\d.]{0,80}[a-f])[\da-f]{7,40}\.\.[\da-f]{7,40}\b"
# These differ between two fetches of one page, or only name a revision.
_FIXED_STAMP = re.compile(rf"{_HASH_RANGE}|{HASH}|(?:\d{{4}}-\d\d-\d\d[ t.])?\d\d?:\d\d:\d\d")
_STAMPS = re.compile(
    rf"{_FIXED_STAMP.pattern}|just now|yesterday"
    r"|\b(?:\d{1,4}|an?) ?(?:[a-z]+ ago|(?:sec|min)s?\.)|\d{1,4} ?(?:天|小时|分钟|秒)前"
)
_FILE_NAME = re.compile(r"(?<![\w.-])[\w.-]{1,80}\.[a-z]{1,4}\b")
_NUMBER = re.compile(r"\d+")
_MASKS = re.compile(f"{MASK}(?: {MASK})+")
# The words of a date or a size count as numbers do.
_IS_NUMBER = re.compile(
    r"\d.*|[年月日]|[ap]m|[kmg]i?b?|bytes|(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?"
    r"|july?|aug(?:ust)?|(?:sept?|nov|dec)(?:ember)?|oct(?:ober)?"
)


class Kind(Enum):
    PROSE = auto()  # a sentence
    LINE = auto()  # such as a table's row
    CUT = auto()  # the end of an excerpt
    MEDIA = auto()  # a picture, a frame, or text in the page's JSON
    HEADING = auto()  # or a part of the title
    BYLINE = auto()  # a line around a link, such as an entry in a list
    LABEL = auto()  # of a link


class Piece(NamedTuple):
    kind: Kind
    text: str
    forms: frozenset[str]  # a page that has one of these holds it
    gist: str = ""  # its words and numbers, less its links, its stamps and the page's own name
    target: Url | None = None  # of a label
    has_stamp: bool = False  # a time of day or a hash, which its gist leaves out
    hashes: frozenset[str] = frozenset()  # the start of each that it shows outside the margins

    @property
    def words(self) -> list[str]:
        return [one for one in self.gist.split() if one != MASK and not _IS_NUMBER.fullmatch(one)]

    @property
    def is_row(self) -> bool:
        """It is a table's row of several cells, with no link."""
        return self.kind is Kind.LINE and self.text[:1] == "|" and self.text.count("|") > 1

    @property
    def is_picture(self) -> bool:
        return self.kind is Kind.MEDIA and self.text.startswith(("http://", "https://", "file://"))

    @property
    def is_masked(self) -> bool:
        return MASK in self.gist

    @property
    def numbers(self) -> list[str]:
        return [one for one in self.gist.split() if one[0].isdigit()]


class Reading(NamedTuple):
    url: Url
    pieces: list[Piece]
    forms: frozenset[str]  # of all its pieces
    gists: frozenset[str]
    text: str  # its sentences, in which the start of one can be found
    tokens: frozenset[str]  # the words and numbers outside its links
    links: frozenset[bytes]
    teasers: frozenset[bytes]  # the pages that its headings link to
    titled: frozenset[bytes]  # the pages that it links to with more words than a button has
    logged: list[bytes]  # the pages that it links to in lines with a hash, as a log's entries do
    files: list[Url]  # its links to the file that its URL names, as ?do=media&file=a.pdf does
    canonical: bytes | None
    is_folder: bool  # its title is its path, as "Index of /notes" is
    # Less the margins: each table row and each sentence with no link, and then the page's
    # `_details`. They are as written, but for a link's text and a long hash from the page's URL.
    in_order: list[tuple[str, Piece]]
    hashes: frozenset[str]  # of all its pieces
    neighbours: list[Url]  # a calendar's pages for other dates, if this one's date is left out

    @property
    def address(self) -> Address:
        return address_of(self.url)


def read_closely(page: Page, anchor: str = "", is_sample: bool = False) -> Reading:
    """`anchor` is the text of the link that led here. A sample's text boxes are not read."""
    names, media = _names(page.url, anchor), list[str]()
    lines, title, neighbours = undated(page, list(read_lines(page, media, is_sample)))
    files = _files(lines, page.url)
    own_files = files.keys() & address_of(page.url).subjects
    own_hashes = [one for one in _HASH.findall(page.url.href) if len(one) >= _LONG_HASH]
    pieces, whole, headings, in_order = [], [], [], []
    logged: list[bytes] = []
    for line in lines:
        pieces += [_label(text, url, page.url) for text, url in line.links if text]
        labels = (text for text, _ in line.links)
        for sentence in [line.text] if line.is_heading else _SENTENCE_END.split(line.text):
            first, *parts = sentence.split(LINK)
            full = (first + "".join(next(labels, "") + part for part in parts)).lower()
            headings += [full] * line.is_heading
            named = [files[one] for one in _FILE_NAME.findall(full) if one in files]
            piece = _piece(sentence.lower(), full, line, named + names)
            if piece.hashes and parts:
                logged += [url.key for _, url in line.links if url]
            if _TOKEN.search(sentence):
                pieces.append(piece)
                whole.append(piece.text)
            is_row = sentence.count("|") > 1 and sentence[0] == "|" and bool(piece.words)
            if sentence and (is_row or not parts) and not line.in_margin:
                in_order.append(("".join(masked(sentence, own_hashes).split()), piece))
    in_order += [(one, Piece(Kind.LABEL, one, frozenset())) for one in _details(page, lines)]
    headed = _exact(" ".join(headings))
    for part in _TITLE_PARTS.split(title.lower()):
        if _exact(part) not in headed and _TOKEN.search(part):
            pieces.append(_piece(part, part, Line(part, (), True, False), names))
    data = (one.text for one in page.document.select("script[type*=json]"))
    media += [text for one in data for text in _IN_DATA.findall(one)]
    pieces += [Piece(Kind.MEDIA, one, frozenset({one})) for one in media]
    links = [link for one in lines for link in one.links]
    folder = unquote(page.url.path).rstrip("/")
    return Reading(
        page.url,
        list({one: None for one in pieces if one.forms}),
        frozenset(form for one in pieces for form in (one.text, *one.forms)),
        frozenset(one.gist for one in pieces if one.gist),
        "\n".join(whole),
        frozenset(tokens_in(" ".join([page.title, *(line.text for line in lines)]))),
        frozenset(url.key for url in page.links),
        frozenset(url.key for one in lines if one.is_teaser for _, url in one.links if url),
        frozenset(url.key for text, url in links if url and count_words(text) > BUTTON_WORDS),
        list(dict.fromkeys(logged)),
        [url for text, url in links if url and text.lower() in own_files],
        page.canonical.key if page.canonical else None,
        bool(folder) and folder in page.title,
        in_order,
        frozenset(start for one in pieces for start in one.hashes),
        neighbours,
    )


def tokens_in(text: str) -> list[str]:
    """Returns its words and numbers. A date is one number, and a run of Chinese is one word."""
    return _TOKEN.findall(text.lower())


def count_words(text: str) -> int:
    """Two Chinese characters count as one word, and a number as none."""
    return len(_SPOKEN.findall(text))


def _details(page: Page, lines: Sequence[Line]) -> Iterator[str]:
    """Yields what may be all that tells a page from its sibling, and is in none of its sentences.

    That is its code's indentation, its buttons' text, its attachments' names, where its links
    to other sites lead, and what its players and scripts would show.
    """
    yield from unshown(page)
    for node in page.document.select("pre:not(pre pre),button"):
        if node.tag == "pre":
            code = filter(str.strip, node.text.split("\n"))
            yield " ".join(str(len(one) - len(one.lstrip())) for one in code)
        elif text := text_of(node):
            yield text
    name = page.url.host
    for label, url in (link for one in lines if not one.in_margin for link in one.links):
        # A link that shares or translates a page has that page's URL in its own.
        if url and url.authority != page.url.authority and name not in url.query:
            yield url.href
        elif label and url and type_by_suffix(url) and not url.query:
            yield url.path.rpartition("/")[2]  # a folder that was copied has the same names
        elif url and _is_attachment(label.lower(), url) and not _is_export(url, page.url):
            yield url.href  # such as /attachment/2/


def _is_attachment(label: str, url: Url) -> bool:
    """Each revision of a repository's file has a link to download it, so a hash does not count."""
    names_a_file = any(map(type_by_name, _FILE_NAME.findall(label)))
    return bool(names_a_file or DOWNLOAD.search(label)) and not address_of(url).hashes


def _is_export(link: Url, page: Url) -> bool:
    """?id=1&do=download is the page itself in another form. ?file=51 is none."""
    ours, theirs = address_of(link), address_of(page)
    return link.path == page.path and set(ours.parameters) >= set(theirs.parameters)


def _names(url: Url, anchor: str) -> list[str]:
    """Returns the words by which a page may repeat its address, as "Tag: maths" at /tag/maths."""
    names = [unquote(url.path), *address_of(url).subjects]
    names += [anchor] * (len(anchor) <= _LONGEST_NAME)
    spelled = {" ".join(tokens_in(one)) for one in names if count_words(one)}
    spelled |= {one[:_SHORT_HASH] for one in address_of(url).hashes}  # the revision that it shows
    spelled |= address_of(url).page_numbers
    return sorted(spelled, key=lambda one: (-len(one), one))


def _files(lines: Sequence[Line], page: Url) -> dict[str, str]:
    """Returns the names of the site's files that it links to by name, each with its tokens."""
    links = ((text.lower(), url) for one in lines for text, url in one.links)
    return {
        text: " ".join(tokens_in(text))
        for text, url in links
        if url
        and _FILE_NAME.fullmatch(text)
        and url.authority == page.authority
        and text in address_of(url).subjects
    }


def _gist(text: str, names: Sequence[str] = ()) -> str:
    gist = f" {' '.join(tokens_in(_STAMPS.sub(MASK, text).replace(LINK, MASK)))} "
    for name in names:  # Chinese sets no spaces around a name
        gist = gist.replace(f" {name} " if name.isascii() else name, f" {MASK} ")
    return _MASKS.sub(MASK, " ".join(gist.split()))


def _piece(sentence: str, full: str, line: Line, names: Sequence[str]) -> Piece:
    """`full` is the sentence with the text of its links."""
    text, gist = _exact(full), _gist(sentence, names)
    if _IS_CUT.search(sentence) and not line.is_heading:
        start = _exact(_IS_CUT.sub("", sentence).partition(LINK)[0])
        return Piece(Kind.CUT, start, frozenset({text}), gist)
    if line.is_heading:
        kind = Kind.HEADING
    elif len(full.encode()) >= LEAST_PROSE and full.rstrip()[-1:] in ".!?。！？":
        kind = Kind.PROSE
    else:
        kind = Kind.BYLINE if LINK in sentence else Kind.LINE
    forms = {text}
    if LINK in sentence:  # its labels are pieces of their own
        forms.add(LINK + "".join(sentence.split()))
    if line.in_margin:  # a counter of visits, or today's date
        forms.add(MASK + _gist(_NUMBER.sub(MASK, _STAMPS.sub(MASK, sentence))))
    has_stamp, hashes = False, frozenset[str]()
    if _NUMBER.search(full):  # most sentences have no digit, and the two searches are slow
        has_stamp = any(one[:_SHORT_HASH] not in names for one in _FIXED_STAMP.findall(sentence))
        hashes = frozenset(one[:_SHORT_HASH] for one in _HASH.findall(full) if not line.in_margin)
    if kind in (Kind.HEADING, Kind.BYLINE) and gist != MASK and not has_stamp:
        forms.add(MASK + gist)
    return Piece(kind, text, frozenset(forms), gist, None, has_stamp, hashes)


def _label(text: str, target: Url | None, page: Url) -> Piece:
    written = LINK + _exact(text.lower())
    label = Piece(Kind.LABEL, written, frozenset({written}), "", target)
    if target is None or target.authority != page.authority:
        return label
    label = label._replace(gist=_gist(text.lower()))
    # A pager's number says nothing, and nor does a file's name in a folder's listing.
    spelled = unquote(target.href).lower()
    is_spelled = all(one in spelled for one in label.words)
    # A word or two on a link to a tool or to a variant is a button's.
    address = address_of(target)
    is_button = count_words(text) <= BUTTON_WORDS and (address.rank.is_tool or not address.is_plain)
    return label._replace(forms=frozenset()) if is_spelled or is_button else label


def _exact(text: str) -> str:
    """Spaces do not count, and nor does the punctuation at either end, but for -5, 5% and C++."""
    return _ENDS.sub("", "".join(text.split()))
