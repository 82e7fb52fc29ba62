"""Tells from a page's bytes which rare attributes it may have.

One search for all of them takes less time than a single walk over the page's tree.
"""

from enum import Enum

from ahocorasick_rs import BytesAhoCorasick, MatchKind

__all__ = ["CAUTION_HINTS", "MOST_BYTES", "Hint", "find_hints", "folded"]


class Hint(Enum):
    """Each is a list of signs in lower case. An "=" also stands for the space before one."""

    CLICK = ("nclick", "lclick")
    LINK_DATA = ("data-href", "data-url=", "data-link")
    FILE_DATA = ("data-pdf", "data-file", "data-src", "data-download", "data-path", "_df_")
    NOFOLLOW = ("nofollow",)
    RIGHTS = (
        *('license"', "license'", '"license=', "rel=license", "license=no", 'rel="copyright'),
        *("creativecommons.org", "dc.rights", "terms.rights", "noai", "noimageai", "tdm-reserv"),
    )
    POSTBACK = ("dopostback",)
    PAGER = ("下一页", "下一頁", "下页", "后页", "加载更多", "next=page", "load=more")
    PLAYER = ("pdfsrc",)
    CONFIRM = ("confirm", "areyousure", "ajaxtodo", "swal")
    METHOD = ("-method=", "-verb=", "hx-p", "hx-delete", "ic-post", "ic-put", "ic-pat", "ic-delete")


CAUTION_HINTS = frozenset({Hint.CLICK, Hint.CONFIRM, Hint.METHOD})  # see netres.links.cautions


MOST_BYTES = 4 << 20  # the list of matches in a larger page could fill the memory
# HTML ignores the case of a name, and allows spaces after it.
_FOLD = bytes.maketrans(b" \t\n\r\f", b"=====").lower()
_HINTS = [hint for hint in Hint for _ in hint.value]
# Only the leftmost kinds of search use the processor's vector instructions.
_SEARCH = BytesAhoCorasick(
    [spelling.encode() for hint in Hint for spelling in hint.value], MatchKind.LeftmostFirst
)


def folded(source: bytes) -> bytes:
    """Returns the bytes with their ASCII letters in lower case, and with "=" for each space."""
    return source.translate(_FOLD)


def find_hints(markup: bytes) -> frozenset[Hint]:
    """`markup` is `folded`, and in an encoding that keeps ASCII. PAGER needs UTF-8."""
    if len(markup) > MOST_BYTES:
        return frozenset(Hint)
    found = {index for index, _, _ in _SEARCH.find_matches_as_indexes(markup)}
    return frozenset(_HINTS[index] for index in found)
