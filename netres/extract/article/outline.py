"""Turns a layout into arrays: what each block holds, and which blocks belong together."""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse, repeat
from typing import cast

import numpy as np
from numpy.typing import NDArray
from turbohtml import Element

from netres.extract.article.layout import INLINE, MARKS, Layout
from netres.extract.article.names import Names, names_of
from netres.extract.article.wording import Floats, Ints, Wording, numbered, ranks, read_wording
from netres.html.keywords import has_script

Mask = NDArray[np.bool_]

PROSE_WORDS = 10  # a block with fewer may be a label
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
# How many levels of sections around a block are looked at one by one.
_LEVELS = 5
_ECHO_WORDS = 12
# For each of MARKS, which of their 16 combinations have it. The last row takes them all.
_HAS_MARK = np.array([[marks & bit == bit for marks in range(16)] for bit in (*MARKS, 0)], float)


@dataclass(frozen=True, slots=True)
class Outline:
    """A section is a run of blocks that a box holds. Boxes that only wrap another make none."""

    layout: Layout
    wording: Wording
    names: Names  # of each box, and then of the element closest around each block's longest piece
    section: Ints  # of each box
    title: Ints  # the hashes of its words
    description: Ints
    # For each block:
    box: Ints
    pieces: Ints
    words: Floats
    marked: Floats  # rows: the share of it that has each of MARKS
    copies: Floats  # rows: how many blocks have its text, and how many of those came before it
    echoes: Floats  # how many are styled alike and start with the same words, whatever the numbers
    path: Ints  # the same number for blocks that are styled alike
    around: Ints  # rows: its own section, the one around that, and so on
    # For each section:
    parent: Ints
    start: Ints
    end: Ints
    size: Floats  # in words
    look: Ints  # of its outermost box
    groups: Ints  # of all its boxes
    jumps: list[Ints]  # its parent, its ancestor 2 levels up, 4, 8 and so on, short of the body

    def totals(self, values: Floats) -> Floats:
        """Sums a value of the blocks over each section. `values` may have several rows."""
        return _totals(values, self.start, self.end)


def outline_of(layout: Layout, title: str, description: str) -> Outline:
    box, above = _array(layout.boxes), _array(layout.parents)
    start, end, texts = _array(layout.starts), _array(layout.ends), layout.texts
    marks, sizes, cuts = _array(layout.marks), _array(layout.sizes), _array(layout.cuts)
    pieces = cuts[1:] - cuts[:-1]
    owner = np.arange(len(box)).repeat(pieces)
    names = _names(layout, box, _longest(sizes, cuts), marks)
    look = names.look[: len(above)]
    # A box that has all the blocks of its parent comes right after it, and shares its section.
    is_outermost = (start != start[above]) | (end != end[above])
    is_outermost[0] = True
    section, outermost = is_outermost.cumsum() - 1, is_outermost.nonzero()[0]
    parents = section[above[outermost]]
    around = [section[box]]
    while len(around) < _LEVELS:
        around.append(parents[around[-1]])
    jumps, up = [], parents
    while np.count_nonzero(up):
        jumps.append(up)
        up = up[up]
    path = (look << 40 | look[above] << 20 | look[above[above]])[box]
    wording, title_words, described = read_wording([*texts, title, description]).without_last_two()
    words = _word_counts(texts)
    start, end = start[outermost], end[outermost]
    return Outline(
        layout=layout,
        wording=wording,
        names=names,
        section=section,
        title=title_words,
        description=described,
        box=box,
        pieces=pieces,
        words=words,
        marked=_marked(marks, sizes, owner, len(box)),
        copies=_copies(texts),
        echoes=_echoes(wording, path),
        path=ranks(path),
        around=np.array(around),
        parent=parents,
        start=start,
        end=end,
        size=_totals(words, start, end),
        look=look[outermost],
        groups=np.bitwise_or.reduceat(names.groups[: len(above)], outermost),
        jumps=jumps,
    )


def count_words(text: str) -> float:
    """In scripts written without spaces, a character is a little over half a word."""
    spaced = len(text.split()) if "\n" in text else text.count(" ") + 1
    if text.isascii() or not _UNSPACED.search(text):
        return spaced
    return spaced + 0.3 * (len(text.encode()) - len(text))


def _word_counts(texts: list[str]) -> Floats:
    """Gives `count_words` of each. On most pages that is only a count of the spaces."""
    if has_script(_UNSPACED, "".join(filterfalse(str.isascii, texts))):
        return np.fromiter(map(count_words, texts), float, len(texts))
    words: Floats = np.fromiter(map(str.count, texts, repeat(" ")), float, len(texts)) + 1
    for at in [at for at, text in enumerate(texts) if "\n" in text]:
        words[at] = count_words(texts[at])
    return words


def _totals(values: Floats, start: Ints, end: Ints) -> Floats:
    running = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    values.cumsum(axis=-1, out=running[..., 1:])
    return running.take(end, axis=-1) - running.take(start, axis=-1)


def _array(numbers: list[int]) -> Ints:
    """It takes a third of the time of `np.array`."""
    return np.frombuffer(struct.pack(f"{len(numbers)}q", *numbers), np.int64)


def _longest(sizes: Ints, cuts: Ints) -> Ints:
    """Returns the first of each block's longest pieces, or -1 if it has none."""
    keys = np.concatenate(((sizes + 1 << 32) - np.arange(1, len(sizes) + 1), [0]))
    best = np.maximum.reduceat(keys, cuts[:-1]) * (cuts[1:] > cuts[:-1])
    longest: Ints = (-best & 0xFFFFFFFF) - 1
    return longest


def _names(layout: Layout, box: Ints, longest: Ints, marks: Ints) -> Names:
    """Most pieces lie right in their box, whose names are then read only once."""
    is_inline = np.concatenate((marks, [0]))[longest] & INLINE > 0
    inline = [layout.nodes[at].parent for at in longest[is_inline].tolist()]
    closest = np.where(is_inline, len(layout.tags) - 1 + is_inline.cumsum(), box)
    wanted = np.concatenate([np.arange(len(layout.tags)), closest])
    return names_of(layout, cast("list[Element]", inline), wanted)


def _marked(marks: Ints, sizes: Ints, owner: Ints, blocks: int) -> Floats:
    by_marks = np.bincount(owner << 4 | marks & 15, sizes, blocks << 4).reshape(blocks, 16)
    sums = _HAS_MARK @ by_marks.T
    shares: Floats = sums[:-1] / np.maximum(sums[-1], 1)
    return shares


def _copies(texts: Sequence[str]) -> Floats:
    kind = numbered(texts)[1]
    counts, order = np.bincount(kind), kind.argsort(kind="stable")
    copies = np.empty((2, len(kind)))
    copies[0] = counts[kind]
    copies[1, order] = np.arange(len(kind)) - (counts.cumsum() - counts).repeat(counts)
    return copies


def _echoes(wording: Wording, path: Ints) -> Floats:
    """Finds the labels that a forum prints by each post, such as "Posts: 214" and "Posts: 7"."""
    counts = wording.counts
    place = np.arange(len(wording.owner)) - (counts.cumsum() - counts).repeat(counts)
    start = wording.sums(wording.hashes * ((place < _ECHO_WORDS) & ~wording.is_number))
    return times_found(start.astype(np.int64) * 1_000_003 + path) * 1.0


def times_found(values: Ints) -> Ints:
    """Returns, for each value, how many have it."""
    kind = ranks(values)
    return np.bincount(kind)[kind]
