"""The words and characters at the start of each block, counted for a whole page at once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
_Value = TypeVar("_Value", bound=Hashable)

_SAMPLE_CHARS = 120
_OTHER, _COMMA, _STOP, _LETTER, _CAPITAL, _DIGIT, _IDEOGRAPH = range(7)
# A word's hash is the sum of its characters, each times the number for its place in the word.
_PLACES = np.array([pow(1_000_003, at + 1, 2**31 - 1) for at in range(_SAMPLE_CHARS + 1)])


@dataclass(frozen=True, slots=True)
class Wording:
    shares: Floats  # rows: of commas, full stops, letters, capitals, digits and ideographs
    counts: Ints  # of words
    # For each word, with each ideograph as one:
    hashes: Ints
    owner: Ints  # the text that it is in
    is_number: NDArray[np.bool_]

    def sums(self, values: NDArray[np.generic]) -> Floats:
        """Sums a value of the words over each text."""
        return np.bincount(self.owner, values, len(self.counts)).astype(float, copy=False)

    def without_last_two(self) -> tuple["Wording", Ints, Ints]:
        """Returns the wording of the texts before those, and the hashes of each of the two."""
        end, middle = self.owner.searchsorted([len(self.counts) - 2, len(self.counts) - 1]).tolist()
        words = self.hashes[:end], self.owner[:end], self.is_number[:end]
        rest = Wording(self.shares[:, :-2], self.counts[:-2], *words)
        return rest, self.hashes[end:middle], self.hashes[middle:]


def read_wording(texts: Sequence[str]) -> Wording:
    samples = [text[:_SAMPLE_CHARS] for text in texts]
    sizes = np.fromiter(map(len, samples), np.int64, len(samples)) + 1
    codes = np.frombuffer(" ".join([*samples, ""]).encode("utf-32-le", "replace"), np.uint32)
    codes, row = codes.astype(np.int64), np.arange(0, 7 * len(texts), 7).repeat(sizes)
    kinds_of, lower_of = _tables()
    kinds = kinds_of.take(codes, mode="clip")
    counts = np.bincount(row + kinds, minlength=7 * len(texts)).reshape(-1, 7).T

    is_first, stands_alone = kinds >= _LETTER, kinds == _IDEOGRAPH
    is_first[1:] &= ~is_first[:-1] | stands_alone[1:] | stands_alone[:-1]
    starts = is_first.nonzero()[0]
    hashes = word_hashes(lower_of.take(codes, mode="clip"), starts)
    owner, is_number = row.take(starts) // 7, kinds.take(starts) == _DIGIT
    words = np.bincount(owner, minlength=len(texts))
    return Wording(counts[1:] / sizes, words, hashes, owner, is_number)


def word_hashes(letters: NDArray[np.integer[Any]], starts: Ints) -> Ints:
    """Returns a number for each word. `letters` has 0 for each character between the words."""
    terms = _PLACES.take(places(len(letters), starts), mode="clip")
    terms *= letters
    hashes: Ints = np.add.reduceat(terms, starts) >> 8
    return hashes


def places(length: int, starts: Ints) -> Ints:
    """Counts from 0 at each of the `starts`, over so many characters."""
    steps = np.ones(length, np.int64)
    steps[starts[:1]] = -starts[:1]
    steps[starts[1:]] = starts[:-1] - starts[1:] + 1
    return steps.cumsum(out=steps)


def numbered(values: Iterable[_Value]) -> tuple[list[_Value], Ints]:
    """Returns the distinct values, and for each value its place among them."""
    numbers: defaultdict[_Value, int] = defaultdict(count().__next__)
    place = np.fromiter(map(numbers.__getitem__, values), np.int64)
    return list(numbers), place


def ranks(values: Ints) -> Ints:
    """Numbers the distinct values from 0."""
    order, numbers = values.argsort(), np.zeros(len(values), np.int64)
    ordered = values[order]
    numbers[order[1:]] = (ordered[1:] != ordered[:-1]).cumsum()
    return numbers


@cache
def _tables() -> tuple[NDArray[np.uint8], NDArray[np.uint16]]:
    """Returns two tables by character: its kind, and its lower case, which is 0 outside a word.

    All digits are the same.
    """
    kinds, lower = np.zeros(0x10000, np.uint8), np.arange(0x10000)
    kinds[0x0530:0x2000] = kinds[0xAC00:0xD7A4] = _LETTER
    kinds[0x3040:0x3100] = kinds[0x3400:0xA000] = _IDEOGRAPH
    for code in range(0x0530):
        character = chr(code)
        if character.isalpha():
            kinds[code] = _CAPITAL if character.isupper() else _LETTER
            lower[code] = ord(character.lower()[0])
    kinds[48:58], lower[48:58] = _DIGIT, 48
    kinds[list(map(ord, ",，、،"))] = _COMMA
    kinds[list(map(ord, ".。।۔"))] = _STOP
    return kinds, (lower * (kinds >= _LETTER)).astype(np.uint16)
