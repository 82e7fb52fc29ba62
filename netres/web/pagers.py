"""The pages of a list whose pager is drawn by a script that the page only calls."""

import re
from collections.abc import Iterator, Mapping, Sequence

from netres.web.javascript import UNKNOWN

__all__ = ["numbered_pages"]

_AHEAD = 500  # every page of the list has the pager, so each need only name the next ones
_PAGER = re.compile(r"(?i)pag(?:e|ing|inat)")
_SUFFIXES = ("html", "htm", "shtml", "jhtml", "jsp", "asp", "aspx", "php")
_STEM = re.compile(r"[\w/-]+")


def numbered_pages(
    calls: Sequence[tuple[str, Sequence[Sequence[object]]]],
    variables: Mapping[str, Sequence[object]],
    path: str,
) -> Iterator[str]:
    """The TRS content system's createPageHTML(12, 0, "index", "html"), and its variants.

    The first page is index.html. The second is index_1.html, or index_2.html if they count from 1.
    """
    for name, arguments in calls:
        if len(arguments) < 4 or not _PAGER.search(name):
            continue
        words = [str(values[0]) for values in arguments]
        for at in range(2, len(words) - 1):
            count, current, stem, suffix = words[at - 2 : at + 2]
            if suffix.lstrip(".") in _SUFFIXES and _STEM.fullmatch(stem):
                yield from _pages(count, current, stem, suffix.lstrip("."), path)
    # Older templates have no call: they set two variables, and write the links in place.
    count, current = (str(variables.get(n, [UNKNOWN])[0]) for n in ("countPage", "currentPage"))
    if count.isdecimal():
        file = re.fullmatch(r"(.+?)(?:_\d+)?\.(\w+)", path.rpartition("/")[2])
        if file:
            yield from _pages(count, current, file[1], file[2], path)


def _pages(count: str, current: str, stem: str, suffix: str, path: str) -> Iterator[str]:
    if not (count.isdecimal() and current.isdecimal() and len(count + current) < 16):
        return
    here, is_first = int(current), not path.endswith(f"_{current}.{suffix}")
    # Only the first page shows which way they count. The others reach no further than is sure.
    first = min(here, 1) if is_first else 0
    # The first page of a long list cannot name the last, so the others try one page too many.
    end = int(count) + (first if is_first else int(count) > _AHEAD)
    yield f"{stem}.{suffix}"
    for number in range(max(first + 1, here - 1), min(end, here + _AHEAD)):
        yield f"{stem}_{number}.{suffix}"
