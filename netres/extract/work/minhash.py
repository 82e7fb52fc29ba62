"""MinHash: a short signature from which the overlap of two texts can be estimated.

A text is the set of its runs of three words, and in Chinese a character counts as a word.
Signatures are stored, so a change here needs a new netres.extract.work.extractor.VERSION.
"""

import hashlib
from functools import cache, reduce
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from netres.extract.article.wording import places
from netres.html.keywords import fold

_UNSPACED = ((0x0E00, 0x0F00), (0x3041, 0x3100), (0x3400, 0xA000), (0xFFFF, 0x10000))
_NO_WORD, _LETTER, _WHOLE_WORD = range(3)
_FEWEST_RUNS = 12  # two texts shorter than this are alike by chance, as "Loading, please wait" is
_HASHES = 128
# Texts that overlap by 0.7 share one of these bands 96 times in 100; by 0.8, 998 in 1,000.
_BANDS, _BAND_BYTES = 12, 8
_CHUNK = 2048
_RANDOM = hashlib.shake_128(b"netres").digest(8 * _HASHES)
_PLACES, _MULTIPLIERS = np.frombuffer(_RANDOM, "<u8") | 1, np.frombuffer(_RANDOM, "<u4")[::2] | 1


def signature(words: NDArray[np.uint64]) -> bytes | None:
    """Takes what `words_of` gives. None for a text too short to compare."""
    runs = _runs(words)
    if len({*runs[:100].tolist()}) < _FEWEST_RUNS and len({*runs.tolist()}) < _FEWEST_RUNS:
        return None
    short = (runs >> 32).astype(np.uint32)
    chunks = (short[start : start + _CHUNK] for start in range(0, len(short), _CHUNK))
    least = reduce(np.minimum, [(chunk * _MULTIPLIERS[:, None]).min(axis=1) for chunk in chunks])
    # The top bits of a minimum are mostly zero, so it is the bottom ones that are kept.
    return bytes(least.astype("<u2").tobytes())


def _runs(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    first, second, third = _PLACES[-3:]
    runs: NDArray[np.uint64] = words[:-2] * first + words[1:-1] * second + words[2:] * third
    return runs


def words_of(text: str) -> NDArray[np.uint64]:
    """A word's hash is the sum of its characters, each times the number for its place."""
    folded = fold(text, single_spaces=False).encode("utf-32-le")
    codes = np.frombuffer(folded, np.uint32).astype(np.int64)
    kinds = _kinds().take(codes, mode="clip")
    is_word = kinds > _NO_WORD
    is_first = is_word.copy()
    is_first[1:] &= (kinds[:-1] != _LETTER) | (kinds[1:] == _WHOLE_WORD)
    starts = is_first.nonzero()[0]
    terms = _PLACES.take(places(len(codes), starts) & _HASHES - 1)
    codes *= is_word
    terms *= codes.view(np.uint64)
    sums = np.add.reduceat(terms, starts)
    hashes: NDArray[np.uint64] = sums ^ sums >> 29
    return hashes


@cache
def _kinds() -> NDArray[np.uint8]:
    """Returns each character's kind. The last stands for all later ones, most of them Chinese."""
    kinds = np.char.isalnum(np.arange(0x10000, dtype=np.uint32).view("U1")).astype(np.uint8)
    for start, end in _UNSPACED:
        kinds[start:end] = _WHOLE_WORD
    return kinds


def own_runs(text: str, other: str) -> tuple[int, int]:
    """Counts exactly the runs of `text` that `other` lacks, and all its runs."""
    runs = np.unique(_runs(words_of(text)))
    return int(np.isin(runs, _runs(words_of(other)), invert=True).sum()), len(runs)


def similarity(one: bytes, other: bytes) -> float:
    """An estimate of the share of all their runs that both texts have (Jaccard's index)."""
    same = np.frombuffer(one, "<u2") == np.frombuffer(other, "<u2")
    return int(np.count_nonzero(same)) / _HASHES


def bands(signed: bytes) -> list[int]:
    """Signed 32-bit keys. Similar texts very likely have one in common."""
    return [crc32(signed[n * _BAND_BYTES :][:_BAND_BYTES], n) - 2**31 for n in range(_BANDS)]
