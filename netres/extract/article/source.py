"""A page's bytes, which are searched far more quickly than its text or its tree."""

from functools import cache

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, MatchKind

from netres.html.hints import MOST_BYTES, Hint
from netres.html.typed_tex import TEX_SIGNS

# What a page must spell, in any case, for its tree to be worth a walk.
# Where two start alike, the longer one comes first.
_SIGNS = (
    *("author-name", "author__name", "author", "data-author", "data-preloaded"),
    *("published", "datepublished", "pubdate", "aria-status"),
    *TEX_SIGNS,
)
_SIGNS_AND_RIGHTS = (*_SIGNS, *Hint.RIGHTS.value)


class Source:
    def __init__(self, body: bytes) -> None:
        """`body` is in any encoding that keeps ASCII as it is."""
        self._bytes = np.frombuffer(body, np.uint8)
        found = _found(body) if len(body) <= MOST_BYTES else {*_SIGNS_AND_RIGHTS}
        self.signs = {sign for sign in _SIGNS for one in found if sign in one}
        self.may_state_rights = not found.isdisjoint(Hint.RIGHTS.value)

    def count(self, sign: str) -> int:
        """Counts a sign of one or two ASCII characters."""
        found = self._bytes == ord(sign[0])
        if len(sign) > 1:
            found = found[:-1] & (self._bytes[1:] == ord(sign[1]))
        return int(np.count_nonzero(found))


def _found(body: bytes) -> set[str]:
    search, signs = _search()
    return {signs[index] for index, _, _ in search.find_matches_as_indexes(_lower(body))}


def _lower(text: bytes) -> memoryview:
    """Sets the bit that makes a letter small, in every byte."""
    return (np.frombuffer(text, np.uint8) | 0x20).data


@cache
def _search() -> tuple[BytesAhoCorasick, list[str]]:
    """Returns a search for every spelling of the signs, and the sign of each."""
    signs = {sign.replace("=", gap): sign for sign in _SIGNS_AND_RIGHTS for gap in "= \t\n\r\f"}
    patterns = [bytes(_lower(spelling.encode())) for spelling in signs]
    return BytesAhoCorasick(patterns, MatchKind.LeftmostFirst), [*signs.values()]
