"""A web of any size: one tree of items a host, each item computed from its number when asked for.

A page links to its children, its ancestors and the site's menu. Menu pages have no children, so
the only way to any other item is through its parent, and a lost page loses its whole subtree.
"""

import re
from collections.abc import Iterator
from random import Random

from netres.demo.pages import SUFFIXES, Resource, Theme, document, links, prose
from netres.demo.prose import TERMS, TOPICS, Writer, coin

_FAN_OUT = 8
_MENU = 24
# Item n has type _MIX[n % 20]: 70% pages, 15% questions, 15% documents.
_MIX = [
    pagetype
    for other in ("pdf", "doc", "ppt")
    for pagetype in ("webpage", "webpage", "quiz", "webpage", "webpage", other)
] + ["webpage", "webpage"]
_PAGE_SLOTS = [slot for slot, pagetype in enumerate(_MIX) if pagetype == "webpage"]
_NUMBER = re.compile(r"-(\d{1,12})(?:\.\w+)?$", re.ASCII)


def _nth_page(rank: int) -> int:
    block, slot = divmod(rank, len(_PAGE_SLOTS))
    return block * len(_MIX) + _PAGE_SLOTS[slot]


def _rank(page: int) -> int:
    block, slot = divmod(page, len(_MIX))
    return block * len(_PAGE_SLOTS) + _PAGE_SLOTS.index(slot)


class Forest:
    def __init__(self, hosts: int, items: int, seed: int) -> None:
        share, rest = divmod(items, hosts)
        self._trees = [
            _Tree(host, share + (host < rest), first=host * (share + 1), seed=seed)
            for host in range(hosts)
        ]

    def resource(self, host: int, path: str) -> Resource | None:
        tree, match = self._trees[host], _NUMBER.search(path)
        number = int(match[1]) if match else 0
        return tree.resource(number) if number < tree.size and tree.path(number) == path else None

    def items(self) -> Iterator[tuple[int, str, str]]:
        for host, tree in enumerate(self._trees):
            yield from ((host, tree.path(n), _MIX[n % len(_MIX)]) for n in range(tree.size))


class _Tree:
    """Item 0 is the home page. `first` keeps one host's names and texts apart from another's."""

    def __init__(self, host: int, size: int, first: int, seed: int) -> None:
        self.size, self._first, self._seed = size, first, seed
        self._language = "zh" if host % 3 == 1 else "en"
        self._menu = min(_MENU, size // 10)
        self._last_of_home = _nth_page(self._menu + _FAN_OUT)
        menu = [_nth_page(rank) for rank in range(1, self._menu + 1)]
        self._theme = Theme(self._name(0), [(self.path(n), self._name(n)) for n in menu])

    def path(self, number: int) -> str:
        pagetype = _MIX[number % len(_MIX)]
        stem = f"{coin(self._first + number).lower()}-{number}"
        if pagetype == "webpage":
            return f"/articles/{stem}.html" if number else "/"
        return f"/questions/{stem}" if pagetype == "quiz" else f"/files/{stem}.{SUFFIXES[pagetype]}"

    def resource(self, number: int) -> Resource:
        random = Random((self._seed << 40) + self._first + number)
        writer = Writer(random, self._language, self._topic(number))
        pagetype = _MIX[number % len(_MIX)]
        if pagetype == "quiz":
            return self._theme.question(writer.question(), writer)
        title = f"{writer.title()} ({self._name(number)})"
        if pagetype != "webpage":
            return document(pagetype, title, writer)
        outward = [*self._children(number), *self._ancestors(number)]
        content = prose(writer, 4) + links((self.path(n), self._label(n)) for n in outward)
        return self._theme.page(title, content, self._language)

    def _children(self, page: int) -> range:
        if page == 0:
            return range(1, min(self._last_of_home + 1, self.size))
        place = _rank(page) - self._menu - 1
        start = self._last_of_home + 1 + place * _FAN_OUT
        return range(start, min(start + _FAN_OUT, self.size)) if place >= 0 else range(0)

    def _ancestors(self, number: int) -> Iterator[int]:
        while number > self._last_of_home:
            number = _nth_page(self._menu + 1 + (number - self._last_of_home - 1) // _FAN_OUT)
            yield number

    def _topic(self, number: int) -> int:
        """Siblings share a topic."""
        return (number - self._last_of_home - 1) // _FAN_OUT % TOPICS

    def _name(self, number: int) -> str:
        return coin(self._first + number, self._language)

    def _label(self, number: int) -> str:
        terms = TERMS[self._language][self._topic(number)]
        return f"{self._name(number)} {terms[number % len(terms)]}"
