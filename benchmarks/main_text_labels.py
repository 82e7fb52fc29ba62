"""Finds the blocks of a page that its labelled main text was made from."""

from collections import Counter, defaultdict
from itertools import accumulate

import numpy as np

from benchmarks.main_text_data import words_of

_RUN = 4  # so many words in a row are taken to be no accident


def label_blocks(texts: list[str], main_text: str) -> np.ndarray:
    """For each block, the share of its words that are in the main text."""
    alignment = _Alignment([words_of(text) for text in texts], main_text)
    copies = Counter(texts)
    longest_first = sorted(range(len(texts)), key=lambda at: -len(texts[at]))
    for at in longest_first:
        if copies[texts[at]] == 1 and len(alignment.blocks[at]) > _RUN + 1:
            alignment.match_runs(at)
    alignment.match_neighbours()
    # What is left is short or repeated: the copy nearest to known main text has the first claim.
    known = np.flatnonzero(alignment.labels > 0.5)
    distance = [np.abs(known - at).min(initial=len(texts)) for at in range(len(texts))]
    for at in np.argsort(distance, kind="stable").tolist():
        if not alignment.labels[at] and not alignment.match_line(at):
            alignment.match_runs(at)
    alignment.match_neighbours()
    return alignment.labels


class _Alignment:
    """Each word of the main text is given to one block at most."""

    def __init__(self, blocks: list[list[str]], main_text: str) -> None:
        self.blocks, self.labels = blocks, np.zeros(len(blocks))
        lines = [words_of(line) for line in main_text.splitlines()]
        self._words = words = [word for line in lines for word in line]
        self._taken = bytearray(len(words))
        self._spans: dict[int, tuple[int, int]] = {}
        self._lines, self._runs = defaultdict(list), defaultdict(list)
        for line, start in zip(lines, accumulate(map(len, lines), initial=0), strict=False):
            self._lines[tuple(line)].append(start)
        for start in range(len(words) - _RUN + 1):
            self._runs[tuple(words[start : start + _RUN])].append(start)

    def match_runs(self, at: int) -> None:
        block, place, found = self.blocks[at], 0, []
        while place <= len(block) - _RUN:
            starts = self._runs.get(tuple(block[place : place + _RUN]), [])[:50]
            size, start = max(((self._common(block, place, s), -s) for s in starts), default=(0, 0))
            if size >= _RUN:
                found.append((-start, size - start))
            place += size if size >= _RUN else 1
        share = sum(end - start for start, end in found) / max(len(block), 1)
        if share > 0.4:
            self._take(at, found, min(share, 1.0) if share < 0.8 else 1.0)

    def match_line(self, at: int) -> bool:
        return any(self._match(at, start) for start in self._lines.get(tuple(self.blocks[at]), []))

    def match_neighbours(self) -> None:
        """Short blocks, where they go on from the last matched block or lead up to the next."""
        for order in (range(len(self.blocks)), reversed(range(len(self.blocks)))):
            last = None
            for at in order:
                if last is not None and at not in self._spans and abs(at - last) < 8:
                    start, end = self._spans[last]
                    self._match(at, end if at > last else start - len(self.blocks[at]))
                last = at if at in self._spans else last

    def _match(self, at: int, start: int) -> bool:
        block = self.blocks[at]
        if fits := bool(block) and start >= 0 and self._common(block, 0, start) == len(block):
            self._take(at, [(start, start + len(block))], 1.0)
        return fits

    def _common(self, block: list[str], place: int, start: int) -> int:
        most = min(len(block) - place, len(self._words) - start)
        for size in range(most):
            if self._taken[start + size] or block[place + size] != self._words[start + size]:
                return size
        return most

    def _take(self, at: int, spans: list[tuple[int, int]], label: float) -> None:
        for start, end in spans:
            self._taken[start:end] = b"\1" * (end - start)
        self._spans[at], self.labels[at] = (spans[0][0], spans[-1][1]), label
