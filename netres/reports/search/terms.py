"""Text as terms: the stems of words, and the characters and pairs of unspaced scripts.

Chinese needs no dictionary this way, so no word is missed for having been cut differently.
"""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from operator import add

from Stemmer import Stemmer

from netres.web.keywords import fold

# The letters of Thai, Lao, Japanese, Chinese and Korean.
_UNSPACED = (
    "\u0e01-\u0eff\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\uf900-\ufaff\U00020000-\U0003ffff"
)
WORD = re.compile(rf"[^\W_{_UNSPACED}]+(?:\+\+|#(?![a-z0-9]))?")  # c, c++ and c# differ
_RUN = re.compile(f"[{_UNSPACED}]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_LONGEST_WORD = 64
_MOST_QUERY_CHARS = 1000
_MOST_QUERY_WORDS = 24
_LONGEST_QUERY_RUN = 32


@dataclass(frozen=True, slots=True)
class Word:
    """One word of a query: a stem, or a run of an unspaced script."""

    text: str
    unspaced: bool

    @property
    def terms(self) -> list[str]:
        return (_pairs(self.text) if self.unspaced else []) or [self.text]

    @property
    def triples(self) -> list[str]:
        return _triples(self.text) if self.unspaced else []


def normal(text: str) -> str:
    """Folded as keywords are, and without accents."""
    text = fold(text)
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def stems(words: list[str]) -> list[str]:
    # A new stemmer each time, because one cannot be shared by threads.
    return list(Stemmer("english", 0).stemWords([word[:_LONGEST_WORD] for word in words]))


def read_terms(text: str) -> tuple[Counter[str], set[str]]:
    """How often each term occurs, and the runs of three unspaced characters.

    The triples tell 软件包 from a text that has only 软件 and 文件包含.
    """
    text = normal(text)
    counts = Counter(stems(WORD.findall(text)))
    triples: set[str] = set()
    if not text.isascii():
        # A line break may have put a space inside any Chinese word.
        for run in _RUN.findall(text.replace(" ", "")):
            counts.update([*run, *_pairs(run)])
            triples.update(_triples(run))
    return counts, triples


def read_query(text: str) -> list[Word]:
    """Only letters and digits count, so no query has a syntax to get wrong."""
    text = normal(text[:_MOST_QUERY_CHARS])
    words = [Word(run[:_LONGEST_QUERY_RUN], True) for run in _RUN.findall(text)]
    words += [Word(stem, False) for stem in stems(WORD.findall(text))]
    return list(dict.fromkeys(words))[:_MOST_QUERY_WORDS]


def _pairs(run: str) -> list[str]:
    return list(map(add, run, run[1:]))


def _triples(run: str) -> list[str]:
    return list(map(add, _pairs(run), run[2:]))
