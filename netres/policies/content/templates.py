"""What a URL shows by itself: its template, the values that vary in it, and the tool that it names.

None of this says whether a page has content. It orders the requests, and chooses which of two
pages owns the text that they share.
"""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from netres.links.actions import ACTIONS, BY_WORD, VERB_PARAMETERS, Verb
from netres.links.suffixes import PROGRAM
from netres.model.urls import Url

SPECIAL = "special"  # the tool that all of a wiki's special pages are
SIGN_IN = "sign in"
FORM = "form"  # the tool of a link that says where to come back to
HASH = r"(?<![a-z\d])(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{8,}(?![a-z\d])"
_HASH = re.compile(HASH)
_DATE = re.compile(r"(?:19|20)\d\d[-/.]\d\d?|\d:\d\d")
_CLOCK = re.compile(r"\d:\d\d")
_SCRIPT = re.compile(rf"[^.]+(?:{PROGRAM}|\.py)")
_FILE_NAME = re.compile(r".+\.[a-z]{1,4}")
_WORD = re.compile(r"(?:[^\W\d]|[-:])+")
_OPTION = re.compile(r"([a-z_]+):(.*)")  # as in /questions/scope:all/sort:age/
_NO_STEM = re.compile(r"^wp-|\.\w+$|[-_+@]")
_LIST = re.compile(
    r"/(?:tags?|categor(?:y|ies)|authors?|labels?|标签|分类)[/:]|/page/\d+/$"
    r"|/archives?[/:](?!(?!(?:19|20)\d\d/)\d+(?:\.html?)?/$)"  # /archives/45 is a blog's post
    r"|^/(?:index\.\w+/)?(?:$|\?(?:(?:tag|cat|author|paged)=|m=\d))"
)
_KINDS = VERB_PARAMETERS | {"view", "mod", "type", "tab", "format", "output", "template", "layout"}
_PAGE_NUMBERS = frozenset({"page", "paged", "pg", "pn", "pageno", "pagenum", "start", "offset"})
_WAYS_BACK = frozenset({"next", "returnto", "returnurl", "return_to", "redirect_to", "referer"})
_LONGEST_TEMPLATE = 300
_MOST_SEGMENTS = 4
_HASH_START = 10  # a site may cut one hash to several lengths
_ID_LENGTHS = (24, 32)  # of MongoDB's and Hibernate's ids, which all start alike and are never cut
_MAY_SAY_MORE = re.compile(r"[:%]|(?<![a-z])print|/(?:tag|categor|author|label|archive|page/)")

_TOOLS = {word: action for word, action in BY_WORD.items() if action not in ("change", "report")}
_LABELS = {action: re.compile(ACTIONS[action].labels) for action in dict.fromkeys(_TOOLS.values())}
_LABELS["source"] = re.compile(ACTIONS["source"].labels)
_HISTORY = {"history", "历史", "歷史"}  # a department has one too
_BY_PARAMETER = {"replytocom": "reply", "oldid": "history", "diff": "diff", "feed": "feed"}
_SPECIAL = re.compile(
    r"(?:^|[/=])(?:special|特殊|spezial|spécial|especial|служебная):((?:redirect/)?[^/&]+)"
)
# A wiki's orphans are listed nowhere else, and the last two lead to its files.
_SPECIAL_LISTS = re.compile(
    "specialpages|allpages|categories|listfiles|特殊页面|所有页面|页面分类|文件列表|filepath"
    "|redirect/file"
)


class Rank(NamedTuple):
    """Of two pages with one text, that of the lower rank is the better owner."""

    is_tool: bool
    is_list: bool
    options: int


class Address(NamedTuple):
    """A URL as a person reads it: unquoted, and in lower case."""

    authority: str
    path: str
    segments: tuple[str, ...]
    parameters: tuple[tuple[str, str], ...]
    hashes: frozenset[str]

    @property
    def template(self) -> str:
        """/course/tree/intro.md?id=7&tab=log gives example.edu/course/tree/*?tab=log."""
        last = len(self.segments) - (not self.parameters)
        path = "/".join(
            one if _SCRIPT.fullmatch(one) or (at < min(last, 2) and _WORD.fullmatch(one)) else "*"
            for at, one in enumerate(self.segments[:_MOST_SEGMENTS])
        )
        kinds = {f"{n}={v}" for n, v in self.parameters if n in _KINDS and _WORD.fullmatch(v)}
        query = "?" * bool(self.parameters) + "&".join(sorted(kinds))
        return f"{self.authority}/{path}{query}"[:_LONGEST_TEMPLATE]

    @property
    def has_time(self) -> bool:
        return any(_CLOCK.search(value) for _, value in self.parameters)

    @property
    def is_plain(self) -> bool:
        """It has one parameter at most, so its like cannot multiply."""
        return len(self.parameters) <= 1 and not (self.hashes or self.has_time)

    @property
    def is_list(self) -> bool:
        """It looks like a front page, a tag or an archive."""
        if any(name.endswith("id") for name, _ in self.parameters[1:]):  # ?cat=3&id=7
            return False
        query = "".join(f"?{name}={value}" for name, value in self.parameters[:1])
        return bool(_LIST.search("/" + "".join(f"{one}/" for one in self.segments) + query))

    @property
    def values(self) -> list[str]:
        """Returns the parameters that may tell its item from others. No date or hash does."""
        return [
            f"{name}={value}"
            for name, values in self.parameters
            for value in values.split(",")
            if value and not (_DATE.match(value) or _HASH.search(value))
        ]

    @property
    def subjects(self) -> set[str]:
        """Returns what it may be about: "intro" for ?id=intro, and for /wiki/Intro.html."""
        named = [v for n, v in self.parameters if n not in _KINDS and n not in _PAGE_NUMBERS]
        named = [one for values in named for one in values.split(",")]
        last = [one for one in self.segments[-1:] if not _SCRIPT.fullmatch(one)]
        return {_as_name(one) for one in (*named, *last) if one}

    @property
    def ids(self) -> list[str]:
        """Returns the values of parameters such as `id` and `catid`."""
        return [value for name, value in self.parameters if name.endswith("id")]

    @property
    def page_numbers(self) -> set[str]:
        return {v for n, v in self.parameters if n in _PAGE_NUMBERS and v.isdigit()}

    @property
    def rank(self) -> Rank:
        is_tool = bool(named_tool(self)) or any(map(_tool_word, self.segments))
        return Rank(is_tool, self.is_list, len(self.parameters) + len(self.hashes))

    def extends(self, other: "Address") -> bool:
        """/issues/7/export and /issues/7?tab=log both extend /issues/7."""
        mine, theirs = ({*one.segments, *one.parameters} for one in (self, other))
        return bool(other.subjects) and mine > theirs

    def is_sibling_of(self, other: "Address") -> bool:
        """?id=8 is a sibling of ?id=7 and of /news/7, and ?id=7&from=menu is none."""
        ours, theirs = ({*one.segments, *one.parameters} for one in (self, other))
        is_variant = ours >= theirs or ours <= theirs
        turns_a_page = self.page_numbers != other.page_numbers
        return turns_a_page or not is_variant

    def is_tab_of(self, other: "Address") -> bool:
        """?id=7&tab=log and ?id=7&page=2 are tabs of ?id=7, and ?id=7&colour=red is none."""
        changed = {name for name, _ in set(self.parameters) ^ set(other.parameters)}
        turns_a_page = self.segments == other.segments and changed <= _PAGE_NUMBERS
        return turns_a_page or (self.extends(other) and changed <= _KINDS | _PAGE_NUMBERS)

    def narrows(self, other: "Address") -> bool:
        """?dept=maths&name=ann names more than ?dept=maths does. ?dept=maths&wide=1 does not."""
        flags = {v for n, v in self.parameters if v in ("0", "1") and not n.endswith("id")}
        is_apart = self.template != other.template and not self._shares_a_file(other)
        has_another_id = len(self.ids) > len(other.ids) > 0  # even of one value: ?catid=7&id=7
        return is_apart and (has_another_id or bool(self.subjects - other.subjects - flags))

    def is_view_beside(self, other: "Address") -> bool:
        """/log/intro.md is a view beside /tree/intro.md, and /issues/7/log beside /issues/8/log."""
        if self.template == other.template and self.subjects == other.subjects:
            theirs = {pair for pair in other.parameters if pair[1] in self.subjects}
            names = {name for name, _ in self.parameters} - _PAGE_NUMBERS
            # ?class=1&term=2 is no view beside ?class=2&term=1.
            return all(pair in self.parameters for pair in theirs if pair[0] in names)
        if len(self.segments) < len(other.segments) and self.rank == other.rank:
            return False  # /api/uses/list.html is the view, and /api/list.html the item
        is_related = self.template != other.template or self._shares_a_file(other)
        return is_related and other.rank <= self.rank and bool(self.subjects & other.subjects)

    def is_under(self, other: "Address") -> bool:
        return self.segments[:-1][: len(other.segments)] == other.segments

    def only_ends_like(self, other: "Address") -> bool:
        """Their paths differ, but for a last name that is no file's: /7/log and /8/log."""
        is_alike = self.template == other.template and self.segments[-1:] == other.segments[-1:]
        return is_alike and self.segments != other.segments and not self._shares_a_file(other)

    def _shares_a_file(self, other: "Address") -> bool:
        """?name=intro.md&rev=tip is about the file that ?name=intro.md is about."""
        names = self.subjects & other.subjects
        return any(_FILE_NAME.fullmatch(one) and not _SCRIPT.fullmatch(one) for one in names)


@lru_cache(maxsize=2048)
def address_of(url: Url) -> Address:
    text = unquote(url.path).lower().replace("\0", "")
    segments = [one for one in text.split("/") if one]
    pairs = parse_qsl(url.query.replace(";", "&"), keep_blank_values=True) if url.query else []
    pairs = [(n.lower().lstrip("@:"), v.lower()) for n, v in pairs]
    options = (
        [*filter(None, map(_OPTION.match, unquote(url.path).split("/")))] if ":" in text else []
    )
    if len(options) > 1:
        segments = [one for one in segments if not _OPTION.match(one)]
        pairs += [(one[1], one[2].lower()) for one in options]
    hashes = _HASH.findall(" ".join([text, *(value for _, value in pairs)]))
    starts = frozenset(one if len(one) in _ID_LENGTHS else one[:_HASH_START] for one in hashes)
    return Address(url.authority, text, tuple(segments), tuple(pairs), starts)


def is_static(url: Url) -> bool:
    """Says quickly that a URL such as /guide/intro.html is no tool, list or variant."""
    is_file = url.suffix in ("html", "htm", "shtml") and not url.query
    return is_file and not _MAY_SAY_MORE.search(url.path)


def is_kind(name: str) -> bool:
    """Says whether a parameter of this name tells what kind of page is meant, as `tab` does."""
    return name in _KINDS


def is_tool_word(segment: str) -> bool:
    return _NO_STEM.sub("", segment) in _TOOLS


def named_tool(link: Address) -> str:
    """Returns the tool that a URL names wherever it stands, as ?do=edit does, or ""."""
    for name, value in link.parameters:
        if name in _BY_PARAMETER and value:
            return _BY_PARAMETER[name]
        if name in VERB_PARAMETERS and (tool := _TOOLS.get(re.sub("_.*|(?<=^feed).*", "", value))):
            return tool
    text = "&".join(["/".join(link.segments), *(f"={value}" for _, value in link.parameters)])
    if ":" in text and (found := _SPECIAL.search(text)):
        return "" if _SPECIAL_LISTS.fullmatch(found[1]) else SPECIAL
    # /events/7/signup may exist for every event. /courses/signup/ may be an article.
    may_recur = bool(link.parameters) or any(map(str.isdigit, link.segments))
    return SIGN_IN * (may_recur and ends_in_sign_in(link))


def ends_in_sign_in(link: Address) -> bool:
    return any(_tool_word(one) == SIGN_IN for one in link.segments[-1:])


def tool_of(link: Address, on: Address, label: str, is_nofollow: bool, on_a_tool: bool) -> str:
    """Returns the tool that a link on the page `on` leads to, or "".

    A word counts in a link about that page, as /wiki/Rome/edit is on /wiki/Rome. In any other link
    it counts only if that is nofollow, has a hash, or stands on a tool's page.
    """
    if tool := named_tool(link):
        return tool
    for name, value in link.parameters:
        is_way_back = name in _WAYS_BACK and not value.isdigit() and link.segments != on.segments
        if is_way_back or value.partition("?")[0] == on.path:
            return FORM  # it comes back here afterwards, as /feedback?next=/this/page does
    own = {_as_name(one) for one in (*link.segments[-2:], *(v for _, v in link.parameters))}
    is_view = link.segments == on.segments or not own.isdisjoint(on.subjects)
    if link.authority != on.authority or not (is_view or is_nofollow or on_a_tool or link.hashes):
        return ""
    changed = [pair for pair in link.parameters if pair not in on.parameters]
    words = [one for one in link.segments if on_a_tool or one not in on.segments]
    words += [value if name in _KINDS else name for name, value in changed]
    meant = on.subjects | (set() if on_a_tool else _HISTORY)
    tools = [_tool_word(word) for word in words if _as_name(word) not in meant]
    if is_view and link.parameters and (label := label.lower()) not in meant:
        tools += [tool for tool, labels in _LABELS.items() if labels.fullmatch(label)]
    if not link.parameters and link.is_under(on) and ends_in_sign_in(on):  # it is a section
        tools = [tool for tool in tools if tool != SIGN_IN]
    if any(_selects(*pair) for pair in changed):
        tools = [tool for tool in tools if tool != "sort"]
    return next(filter(None, tools), "")


def _tool_word(segment: str) -> str:
    """wp-login.php, sign_in and +login all give "sign in". /upload/2024 gives nothing."""
    word = _NO_STEM.sub("", segment)
    return _TOOLS[word] if word in _TOOLS and not Verb("", word).may_be_noun else ""


def _selects(name: str, value: str) -> bool:
    """Says whether a parameter may choose other items, in a link that also sorts them.

    A pager or a filter carries its list's order along, and ?sort=3 is as often a category.
    """
    if name in _PAGE_NUMBERS:
        return value not in ("", "0", "1")
    if "sort" in (name, value):
        return value.isdigit()
    return value not in ("", "asc", "desc")


def _as_name(value: str) -> str:
    return value.replace("_", " ").removesuffix(".html").removesuffix(".htm")
