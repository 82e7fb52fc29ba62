"""How likely a link is to lead to a topic, and when a branch is no longer worth walking."""

import heapq
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import unquote

from ahocorasick_rs import AhoCorasick

from netres.html.keywords import Keywords, fold
from netres.html.page import Page
from netres.model.urls import Url

__all__ = ["SEARCH", "TUNNEL", "Scent", "Topic"]

TUNNEL = 4  # off-topic pages crossed in a row
SEARCH = 8  # the same, on a path that has not met the topic yet
_GRACE = 2  # more of them, for a link that names the topic

# What each sign adds to a link's score.
_ANCHOR = 3.0
_ANCHOR_STEM = 2.0
_ANCHOR_PART = 0.5  # one word of a phrase
_CONTEXT = 2.0
_REPEATS = 0.5  # of the keywords around the links to one URL, on a log scale
_URL = 2.0
_HUB = 2.0
_LIST = 0.7
_EXCLUDED = -6.0
_MENU = -0.3
_ON_TOPIC = 0.4
_RELEVANCE = 2.0
_TITLE = 1.0
_SIBLING = 0.5
_VOTES = 0.5
_KIN = 4.0  # times the share of on-topic pages among its like
_SHORT_PAGE = 1.5
_STEP = -0.05
_SCOUT = 0.4  # the first link of a family, which shows what the others are like

_PROMISING = 3.0  # the score that has priority 0
_PRIORITY_SCALE = 60
_MOST_PRIORITY = 980  # seeds come first
_FORETOLD = 0.5  # votes; links already lead to such a page, so its folder says nothing new
_KIN_RAISED = 2  # for each find, so a group that stops yielding is soon left
_MOST_KIN = 2000
_MOST_REMEMBERED = 100_000  # URLs
# Reading a link's surroundings can cost as much as its page is long.
_CONTEXT_BUDGET = 10**10

# Such a page names many others, so one fetch shows where the topic is.
_HUB_NAME = re.compile(r"\b(?:index|contents|site ?map)\b|目录|索引|[网站][站点]地图")
_HUB_CHARS = 40
_HUB_LINKS = 200  # on a page with more, "index" is likelier to be a term
_LIST_URL = re.compile(r"[?&/]page[=/]\d")  # a page of a list, which names many others too
_WORD = re.compile("[a-z]+|[0-9]+")
_LETTERS = re.compile("[a-z]+")
_LATIN = re.compile("[a-z0-9 _-]+")


@dataclass(frozen=True, slots=True)
class Scent:
    """What a fetched page tells about its links."""

    page: Page
    hits: int  # of the keywords, even if the page is not kept
    on_topic: bool
    find: bool  # on topic, though no relevant page pointed to it
    relevance: float  # 0 to 1
    titled: bool  # its title has a keyword
    named: bool  # its URL has one
    patience: int  # off-topic pages that may still be crossed; below 0 the branch is barren


@dataclass(slots=True)
class _Group:
    """A group is URLs that look alike, or a family: those in one folder that one page was first
    to link to.
    """

    read: int = 0
    on_topic: int = 0
    waiting: dict[Url, float] = field(default_factory=dict)  # with their scores


class Topic:
    """Ranks links. It learns from the pages that it reads, but needs no memory to be right."""

    def __init__(
        self, keywords: Sequence[str], exclude: Sequence[str] = (), min_hits: int = 1
    ) -> None:
        self._keywords = Keywords(keywords)
        self._stems = _Stems(keywords)
        self._exclude = Keywords(exclude)
        self._min_hits = min_hits
        self._votes: dict[bytes, float] = {}  # by URL, from the on-topic pages that link to it
        self._groups: dict[tuple[str, ...], _Group] = {}
        self._met: dict[bytes, bool] = {}  # True: it has been read
        self._families: dict[bytes, tuple[str, str]] = {}

    def read(self, page: Page, patience: int = SEARCH) -> Scent:
        """`patience` is that of the page which linked here."""
        hits = self._count(page.text)
        wanted = hits > 0 and not self._exclude.hits(page.text)
        on_topic = wanted and hits >= self._min_hits
        # 30 hits in 10,000 bytes are as relevant as a page gets.
        density = hits * 10_000 / (len(page.text.encode(errors="replace")) + 2000)
        relevance = min(1.0, math.log(1 + density, 30)) * (1 if on_topic else 0.25 * wanted)
        if votes := self._votes.pop(page.url.key, 0.0):
            patience = max(patience, TUNNEL)
        self._learn(page.url, on_topic)
        titled = on_topic and self._count(page.title) > 0
        patience = TUNNEL if on_topic else patience - 1
        named, find = self._names(page.url), on_topic and votes < _FORETOLD
        return Scent(page, hits, on_topic, find, relevance, titled, named, patience)

    def rank(self, url: Url, scent: Scent) -> int | None:
        """Returns the priority of a link on the page, 0 or more if it is promising, or None to
        give it up.
        """
        mentions = scent.page.mentions(url)
        anchors = list(dict.fromkeys(mention.anchor for mention in mentions))
        words = " | ".join(anchors)
        score = _ANCHOR if self._count(words) else _ANCHOR_STEM * self._stems.found(words)
        if scent.hits:
            most = _CONTEXT_BUDGET // (len(scent.page.text) * max(1, len(scent.page.links)))
            contexts = dict.fromkeys(mention.context for mention in islice(mentions, most))
            if around := self._count(" | ".join(contexts)):
                # Where the keywords are everywhere, being near one says less.
                weight = 1 - scent.relevance / 2
                score = max(score, _CONTEXT * weight) + _REPEATS * weight * math.log1p(around)
        named = self._names(url)
        # Under a barren /topic/ folder, the URL has stopped being news.
        hopeful = score > 0 or (named and not scent.named)
        if scent.patience < (-_GRACE if hopeful else 0):
            return None
        score += _URL * named + _EXCLUDED * bool(self._exclude.hits(words))
        if not hopeful and self._stems.partly_found(words):
            score += _ANCHOR_PART
        if len(scent.page.links) < _HUB_LINKS and any(map(_is_hub, anchors[:3])):
            score += _HUB
        elif _LIST_URL.search(url.href):
            score += _LIST
        if url.key not in self._met and not scent.page.in_menu(url):
            family = self._families[url.key] = scent.page.url.href, _holder(url)
            score += _SCOUT * (family not in self._groups)
        return self._queue(url, score + self._inherited(url, scent))

    def rank_alone(self, url: Url) -> int:
        """Ranks a URL that no page describes, such as one in a sitemap."""
        return self._queue(url, _SHORT_PAGE / 2 + _URL * self._names(url))

    def kin(self, scent: Scent) -> list[tuple[Url, int]]:
        """Returns new priorities for the best waiting URLs of this page's groups, if it is a
        find.

        Call it once the page's links are ranked.
        """
        raised: dict[Url, float] = {}
        for group in self._groups_of(scent.page.url) if scent.find else ():
            bonus, waiting = _KIN * group.on_topic / (group.read + 1), group.waiting
            for url in heapq.nlargest(_KIN_RAISED, waiting, key=waiting.__getitem__):
                raised[url] = max(waiting.pop(url) + bonus, raised.get(url, -math.inf))
        return [(url, _priority(score)) for url, score in raised.items()]

    def _inherited(self, url: Url, scent: Scent) -> float:
        """Returns what the page hands down.

        It is spread thin over many links, and menus get none.
        """
        page = scent.page
        share = 1 / math.sqrt(1 + len(page.links) / 20)
        score = _SHORT_PAGE * share
        if not scent.on_topic:
            score += _STEP * (SEARCH - scent.patience)
        if page.in_menu(url):
            return score + _MENU + _ON_TOPIC * scent.on_topic
        score += (_RELEVANCE * scent.relevance + _TITLE * scent.titled) * share
        if scent.on_topic:
            votes = self._votes[url.key] = self._votes.get(url.key, 0) + scent.relevance * share
            sibling = _likeness(url)[0] == _likeness(page.url)[0]
            score += _ON_TOPIC + _VOTES * math.log1p(votes) + _SIBLING * scent.relevance * sibling
        return score

    def _queue(self, url: Url, score: float) -> int:
        self._make_room()
        if not self._met.setdefault(url.key, False):
            for group in self._groups_of(url):
                if len(group.waiting) < _MOST_KIN or url in group.waiting:
                    group.waiting[url] = max(score, group.waiting.get(url, score))
        return _priority(score)

    def _learn(self, url: Url, on_topic: bool) -> None:
        self._make_room()
        self._met[url.key] = True
        for group in self._groups_of(url):
            group.read += 1
            group.on_topic += on_topic
            group.waiting.pop(url, None)

    def _make_room(self) -> None:
        if len(self._met) >= _MOST_REMEMBERED:
            self._met, self._groups, self._votes, self._families = {}, {}, {}, {}

    def _groups_of(self, url: Url) -> list[_Group]:
        names = _likeness(url)
        if family := self._families.get(url.key):
            names.append(family)
        return [self._groups.setdefault(name, _Group()) for name in names]

    def _count(self, text: str) -> int:
        return sum(self._keywords.hits(text).values())

    def _names(self, url: Url) -> bool:
        text = f"{url.path} {url.query.replace('+', ' ')}"
        try:
            text = unquote(text, errors="strict")
        except UnicodeDecodeError:
            text = unquote(text, "gb18030")
        return self._count(text) > 0 or self._stems.found(text)


class _Stems:
    """Matches Latin keywords loosely: "thread" is in "Threading", and "time zone" in
    /timezones.html.
    """

    def __init__(self, keywords: Sequence[str]) -> None:
        self._phrases: dict[str, list[set[str]]] = {}
        for keyword in filter(_LATIN.fullmatch, map(fold, keywords)):
            # A short word is part of too many others.
            stems = [
                word[: max(4, len(word) - 2)] if len(word) > 3 else f" {word} "
                for word in _WORD.findall(keyword)
            ]
            for stem in stems:
                self._phrases.setdefault(stem, []).append(set(stems))
        self._automaton = AhoCorasick(list(self._phrases))

    def found(self, text: str) -> bool:
        stems = self._in(text)
        return any(phrase <= stems for stem in stems for phrase in self._phrases[stem])

    def partly_found(self, text: str) -> bool:
        """Says whether it has any long word of a phrase."""
        return any(not stem.startswith(" ") for stem in self._in(text))

    def _in(self, text: str) -> set[str]:
        words = f" {' '.join(_WORD.findall(text.lower()))} "
        return set(self._automaton.find_matches_as_strings(words, overlapping=True))


def _likeness(url: Url) -> list[tuple[str, ...]]:
    """Returns the URL's folder, and within it the first word of its name: "release" for
    /doc/release-9.html.
    """
    folder, _, name = url.path.rpartition("/")
    word = _LETTERS.search(name.lower().removesuffix(url.suffix))
    return [(url.host, folder), *([(url.host, folder, word[0])] if word else [])]


def _holder(url: Url) -> str:
    """/doc holds /doc/a.html, /doc/b/ and /doc/c/index.html."""
    path = url.path.removesuffix("index.html").rstrip("/")
    return url.host + path.rpartition("/")[0]


def _is_hub(anchor: str) -> bool:
    return len(anchor) < _HUB_CHARS and _HUB_NAME.search(fold(anchor)) is not None


def _priority(score: float) -> int:
    return min(_MOST_PRIORITY, round((score - _PROMISING) * _PRIORITY_SCALE))
