"""Finding keywords in text, whatever its case, width or Chinese script."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from netres.messages import say

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["PIECE_CHARS", "KeywordFilter", "Keywords", "Match", "fold", "has_script"]

# Scripts whose words need no space around them: Thai, Lao, kana, Chinese and Hangul.
_UNSPACED = "\u0e00-\u0eff\u3001-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
_SPACE_BY_UNSPACED = re.compile(f" (?:(?=[{_UNSPACED}])|(?<=[{_UNSPACED}] ))")
_ANY_UNSPACED = re.compile(f"[{_UNSPACED}]")
_WORD_CHAR = re.compile(rf"[^\W_{_UNSPACED}]")
# c is not found in c++ or c#, though it is in c+d.
_NAME_TAIL = re.compile(r"\+\+|#(?![a-z0-9])")
_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0002ffff]")
_INVISIBLE = re.compile("[\0\u00ad\u200b-\u200d\u2060\ufeff\ud800-\udfff]")
_WIDE_SPACE = re.compile("[\x85\u1680\u2028\u2029]")  # NFKC makes plain spaces of the others
_ASCII = bytes(range(128))
_LOWER_AND_SPACES = bytes(32 if chr(n).isspace() else n for n in _ASCII).lower() + bytes(
    range(128, 256)
)
PIECE_CHARS = 1 << 20  # a longer text is searched in pieces, which bounds the memory
_OVERLAP_CHARS = 300
_MOST_SWAPS = 40
_COMMON_MARKS = "’…，：；（）"  # folded or not, they only end a word
_SPACE = ord(" ")


def fold(text: str, single_spaces: bool = True) -> str:
    """`text` as it is compared: lower case, half width, simplified Chinese, single spaces.

    Chinese is converted a character at a time, so a word folds alike in any sentence.
    """
    data = _fold_all_but_script(text)
    text = (_single_spaces(data) if single_spaces else data).decode()
    return _simplify(text) if not text.isascii() and _HAN.search(_beyond_ascii(data)) else text


def _fold_all_but_script(text: str, but: str = "") -> bytes:
    """The characters of `but` may stay as they are."""
    data = text.encode(errors="ignore")
    # Most text has few characters that folding changes, and those are swapped one by one.
    chars = set(_beyond_ascii(data)).difference(but)
    changed = {char: form for char in chars if (form := _form(char)) != char}
    if None in changed.values() or len(changed) > _MOST_SWAPS:
        data = _normalise(text).encode()
    else:
        for char, form in changed.items():
            data = data.replace(char.encode(), (form or "").encode())
    return data.translate(_LOWER_AND_SPACES, b"\0").strip()


def _single_spaces(data: bytes) -> bytes:
    return b" ".join(data.split()) if b"  " in data else data


def _normalise(text: str) -> str:
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("’", "'")
    return _WIDE_SPACE.sub(" ", text.casefold())


@lru_cache(maxsize=30_000)
def _form(char: str) -> str | None:
    """What the character folds to. None if it may combine with the one before it."""
    first = unicodedata.normalize("NFKD", char)[0]
    if unicodedata.category(first).startswith("M") or "\u1100" <= first <= "\u11ff":
        return None
    return _normalise(char)


def _beyond_ascii(data: bytes) -> str:
    return data.translate(None, _ASCII).decode()


def has_script(script: re.Pattern[str], text: str) -> bool:
    """Searches only the characters beyond ASCII, of which most texts have few."""
    return not text.isascii() and bool(script.search(_beyond_ascii(text.encode())))


def _simplify(text: str) -> str:
    import numpy as np

    codes = np.frombuffer(text.encode("utf-32-le"), dtype="<u4")
    return str(_simplified_codes()[codes].tobytes(), "utf-32-le")


@cache
def _simplified_codes() -> "NDArray[np.uint32]":
    """For each code point, its simplified form. A table is many times faster than OpenCC."""
    import numpy as np
    from opencc import OpenCC

    han = [*range(0x3400, 0xA000), *range(0x20000, 0x2A6E0)]
    # Taiwan's variants are included: 著 is 着, 裡 is 里.
    simplified = OpenCC("tw2s").convert("\n".join(map(chr, han))).split("\n")
    table = np.arange(0x110000, dtype="<u4")
    table[han] = [ord(char) for char in simplified]
    # Twice over, because a simplified form can itself be a traditional one.
    table[han] = table[table[table[han]]]
    return table


def _comparable(text: str) -> bytes:
    """Folded, less the spaces next to Chinese, which a line break may have put anywhere."""
    text = fold(text)
    return (_SPACE_BY_UNSPACED.sub("", text) if has_script(_ANY_UNSPACED, text) else text).encode()


def _pieces(text: str) -> Iterator[str]:
    """They overlap, so that no phrase is cut. A hit at a seam may count twice."""

    def between_words(at: int) -> int:
        return max(at, text.find(" ", at, at + _OVERLAP_CHARS // 3))

    for start in range(0, len(text), PIECE_CHARS):
        end = between_words(start + PIECE_CHARS + _OVERLAP_CHARS)
        yield text[start and between_words(start) : end]


def _word_ends_at(data: bytes, at: int) -> bool:
    return bool(_WORD_CHAR.match(data[max(0, at - 4) : at].decode(errors="ignore")[-1:]))


def _word_goes_on_at(data: bytes, at: int) -> bool:
    rest = data[at : at + 5].decode(errors="ignore")
    return bool(_WORD_CHAR.match(rest) or _NAME_TAIL.match(rest))


class Keywords:
    """Latin words match whole, Chinese ones anywhere. One pass finds any number of them."""

    def __init__(self, words: Sequence[str]) -> None:
        # Two spellings of one keyword count once, under the first.
        written: dict[str, str] = {}
        for word in words:
            if pattern := _comparable(word).decode():
                written.setdefault(pattern, word)
        self._patterns = [
            (word, bool(_WORD_CHAR.match(pattern[0])), bool(_WORD_CHAR.match(pattern[-1])))
            for pattern, word in written.items()
        ]
        self._chinese = any(map(_ANY_UNSPACED.search, written))
        self._has_phrase = any(" " in pattern for pattern in written)
        # Whole words cannot overlap, and only a search without overlaps uses vector instructions.
        self._may_overlap = not all(one.isascii() and one.isalnum() for one in written)
        kind = MatchKind.Standard if self._may_overlap else MatchKind.LeftmostLongest
        self._automaton = BytesAhoCorasick([pattern.encode() for pattern in written], kind)

    def __len__(self) -> int:
        return len(self._patterns)

    def hits(self, text: str) -> dict[str, int]:
        """How often each keyword occurs, under the user's spelling. Absent ones are left out."""
        if not self._patterns:
            return {}
        if len(text) <= PIECE_CHARS:
            return self._hits(text)
        return sum(map(Counter, map(self._hits, _pieces(text))), Counter())

    def _prepared(self, text: str) -> bytes:
        """As `_comparable`, less the steps that make no difference to these keywords."""
        if self._chinese:
            return _comparable(text)
        data = _fold_all_but_script(text, but="" if self._may_overlap else _COMMON_MARKS)
        return _single_spaces(data) if self._has_phrase else data

    def _hits(self, text: str) -> dict[str, int]:
        data = self._prepared(text)
        counts: dict[str, int] = {}
        ends: dict[int, int] = {}
        for index, start, end in self._automaton.find_matches_as_indexes(data, self._may_overlap):
            word, whole_start, whole_end = self._patterns[index]
            if whole_start and data[start - 1] != _SPACE and _word_ends_at(data, start):
                continue
            if whole_end and data[end : end + 1] != b" " and _word_goes_on_at(data, end):
                continue
            if start >= ends.get(index, 0):  # 哈哈 is in 哈哈哈 once
                ends[index] = end
                counts[word] = counts.get(word, 0) + 1
        return counts


@dataclass(frozen=True, slots=True)
class Match:
    kept: bool
    keywords: tuple[str, ...]  # those found, the most frequent first
    detail: str  # why the text was dropped; "" if it was kept
    is_excluded: bool = False  # it has an excluded word


_KEPT = Match(True, (), "")


class KeywordFilter:
    """Keeps a text with `min_hits` occurrences of the keywords in all, and no excluded word."""

    def __init__(
        self, keywords: Sequence[str], exclude: Sequence[str] = (), min_hits: int = 1
    ) -> None:
        self._keywords = Keywords(keywords)
        self._exclude = Keywords(exclude)
        self._min_hits = min_hits

    def judge(self, text: str) -> Match:
        if not self._keywords and not self._exclude:
            return _KEPT
        hits = self._keywords.hits(text)
        found = tuple(sorted(hits, key=hits.__getitem__, reverse=True))
        if excluded := self._exclude.hits(text):
            return Match(
                False,
                found,
                say("excluded_word", "has the excluded word {word}", word=next(iter(excluded))),
                True,
            )
        total = sum(hits.values())
        if not self._keywords or total >= self._min_hits:
            return Match(True, found, "")
        if not total:
            return Match(False, found, say("no_keyword", "has none of the keywords"))
        return Match(
            False,
            found,
            say(
                "too_few_hits",
                "has {hits} of the {needed} keyword hits needed",
                hits=total,
                needed=self._min_hits,
            ),
        )
