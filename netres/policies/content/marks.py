"""Fingerprints of a page's sentences, made in native calls.

They only say which pages are worth comparing, and whether a page brought new prose. So they may
ignore numbers, and a collision costs no page.
"""

import re
import string
from itertools import islice
from typing import NamedTuple

from xxhash import xxh32_intdigest

from netres.html.dom import BLOCK_END

LEAST_PROSE = 24  # bytes in a sentence of prose: five words, or eight Chinese characters
OPENING = 12  # sentences that are marked on every page
_LAST_STOP = OPENING + 2  # a few sentences are too short to be marked
_MOST_OPENING_CHARS = 4000

_END = BLOCK_END.encode()
_IGNORED = (string.digits + string.punctuation).encode().translate(None, b".!?")
_FOLD = bytes.maketrans(
    f"{string.ascii_uppercase}!?\t\n\r".encode(), f"{string.ascii_lowercase}..   ".encode()
)
_WIDE_STOPS = tuple(stop.encode() for stop in "。！？")
_DOT = re.compile(r"\.(?<!\d\.)\s")  # a search for one character is ten times as quick
_STOP = re.compile(r"[.。](?<!\d\.)(?:(?<=。)|\s)")


class Marks(NamedTuple):
    all: frozenset[int]  # of each sentence, and of each block that is none
    prose: list[int]  # of the whole sentences, in the page's order


def marks_of(blocks: str) -> Marks:
    """Takes a text whose blocks end with `BLOCK_END`, such as `Page.blocks`."""
    pieces = _pieces(blocks)
    return Marks(frozenset(map(xxh32_intdigest, pieces)), _prose(pieces))


def opening_marks(blocks: str) -> list[int]:
    """Marks only the first sentences, so that a long page costs no more than a short one."""
    dot = _DOT.search(blocks)
    first = dot.start() if dot else len(blocks)
    if (wide := blocks.find("。", 0, first)) >= 0:
        first = wide
    elif not dot:
        return []
    start = blocks.rfind(BLOCK_END, 0, first) + 1
    opening = blocks[start : start + _MOST_OPENING_CHARS]
    stops = islice((_STOP if "。" in opening else _DOT).finditer(opening), _LAST_STOP, None)
    last = next(stops, None)
    return _prose(_pieces(opening[: last.end()] if last else opening))[:OPENING]


def _pieces(blocks: str) -> list[bytes]:
    text = blocks.encode(errors="ignore").translate(_FOLD, _IGNORED)
    if not text.isascii():
        for stop in _WIDE_STOPS:
            text = text.replace(stop, b". ")
    pieces = text.replace(b". ", b"." + _END).translate(None, b" ").split(_END)
    return list(dict.fromkeys(filter(None, pieces)))


def _prose(pieces: list[bytes]) -> list[int]:
    """A piece that ends in several dots is an excerpt's end, and no whole sentence."""
    whole = [one for one in pieces if len(one) >= LEAST_PROSE and one[-1:] == b"." != one[-2:-1]]
    return list(map(xxh32_intdigest, whole))
