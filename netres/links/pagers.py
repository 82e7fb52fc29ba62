"""The pages of a list whose pager is drawn by a script that the page only calls."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

__all__ = ["Pager", "find_pagers"]

_AHEAD = 500  # every page of the list has the pager, so each need only name the next ones
_MOST_PAGERS = 10
_PAGER = re.compile(r"(?i)pag(?:e|ing|inat)")
_SUFFIXES = ("html", "htm", "shtml", "jhtml", "jsp", "asp", "aspx", "php")
_STEM = re.compile(r"[\w/.-]+")


class Pager(NamedTuple):
    """A list's numbered pages.

    After index.html comes index_1.html, or index_2.html if they count from 1.
    """

    stem: str
    suffix: str
    numbers: range  # of the pages after the first
    current: int

    def hrefs(self) -> Iterator[str]:
        yield f"{self.stem}.{self.suffix}"
        for number in range(max(0, self.current - 1), self.current + _AHEAD):
            if number in self.numbers:
                yield f"{self.stem}_{number}.{self.suffix}"

    def lacks(self, href: str) -> bool:
        """Says whether `href` is named like a page of this list, with a number that none has."""
        stem, _, end = href.rpartition("_")
        found = re.fullmatch(rf"(-?\d{{1,9}})\.{self.suffix}", end)
        return stem == self.stem and found is not None and int(found[1]) not in self.numbers


def find_pagers(
    calls: Sequence[tuple[str, Sequence[Sequence[object]]]],
    variables: Mapping[str, Sequence[object]],
    path: str,
) -> list[Pager]:
    """Finds the TRS content system's createPageHTML(12, 0, "index", "html"), and its variants."""
    found = []
    for name, arguments in calls:
        if len(arguments) < 4 or not _PAGER.search(name):
            continue
        words = [_word(values) for values in arguments]
        for at in range(2, len(words) - 1):
            count, current, stem, suffix = words[at - 2 : at + 2]
            if suffix.lstrip(".") in _SUFFIXES and _STEM.fullmatch(stem):
                found.append(_pager(count, current, stem, suffix.lstrip("."), path))
    # Older templates have no call: they set two variables, and write the links in place.
    count, current = (_word(variables.get(name, [""])) for name in ("countPage", "currentPage"))
    stem, _, suffix = path.rpartition("/")[2].rpartition(".")
    if suffix in _SUFFIXES:
        found.append(_pager(count, current, stem.removesuffix(f"_{current}"), suffix, path))
    return [*filter(None, dict.fromkeys(found))][:_MOST_PAGERS]


def _word(values: Sequence[object]) -> str:
    """A function's text would be that of its whole script."""
    return str(values[0]) if isinstance(values[0], str | int) else ""


def _pager(count: str, current: str, stem: str, suffix: str, path: str) -> Pager | None:
    if not (count.isdecimal() and current.isdecimal() and len(count + current) < 16):
        return None
    pages, here = int(count), int(current)
    if not path.endswith(f"_{current}.{suffix}"):
        first = min(here, 1)  # only the first page shows which way they count
        return Pager(stem, suffix, range(first + 1, first + pages), here)
    # The first page of a long list cannot name the last, so the others try one page too many.
    return Pager(stem, suffix, range(1, pages + (pages > _AHEAD)), here)
