"""Computes what the model sees of a page: a row for each feature, a column for each block.

Any change here needs a new training: see docs/main-text.md.
"""

from collections.abc import Iterator
from itertools import repeat
from operator import itemgetter

import numpy as np

from netres.extract.article.names import GROUPS
from netres.extract.article.outline import Mask, Outline, times_found
from netres.extract.article.wording import Floats, Ints

_TAGS = {
    tag: float(number)
    for number, tags in enumerate(
        ["button", "div", "li", "dt dd", "td th", "h5 h6", "h4", "h3", "h2", "h1", "p", "pre"]
    )
    for tag in tags.split()
}
_ENDINGS = dict.fromkeys('.。!！"”)।', 4) | dict.fromkeys(":：", 3) | dict.fromkeys("?？", 2)
_ENDINGS |= dict.fromkeys("…>»→]", -1)
_MAIN_KINDS = np.array([[GROUPS["main"]], [GROUPS["article"]]])
_PAGE_KINDS = np.array([[GROUPS["post"]], [GROUPS["product"]], [GROUPS["card"]]])
# For each value of a byte, a row with its bits.
_TWO_IF_UNSET = np.array([[2 - 2 * (n >> bit & 1) for bit in range(8)] for n in range(256)], "f4")
_PROSE_WORDS = 15
_ONES = np.ones(25)  # for the widest window


def page_features(outline: Outline) -> list[Floats]:
    """Returns the features that need no learned weights. An array has one row, or several."""
    layout, words, linked = outline.layout, outline.words, outline.marked[0]
    tags = np.fromiter(map(_TAGS.get, layout.tags, repeat(1.0)), float)[outline.box]
    is_heading = (tags >= _TAGS["h5"]) & (tags <= _TAGS["h1"])
    prose = words * (1 - linked) * (words >= _PROSE_WORDS)
    images = np.bincount(np.array(layout.images, int), minlength=len(words) + 1)[:-1]
    is_copy = outline.copies[0] > 1
    sums = np.array([words, np.ones(len(words)), words * linked, prose, images, words * is_copy])
    texts = layout.texts
    sizes = np.fromiter(map(len, texts), float, len(texts))
    endings = np.fromiter(map(_ENDINGS.get, map(itemgetter(-1), texts), repeat(0)), float)
    stops = (endings == _ENDINGS["."]).nonzero()[0].tolist()
    endings[[at for at in stops if texts[at].endswith("...")]] = _ENDINGS["…"]
    on_topic, like_title = _likeness(outline, outline.title)
    headline = int(
        (like_title + 0.3 * (tags == _TAGS["h1"]) + 0.1 * is_heading - 0.2 * linked).argmax()
    )
    depth = inherited(outline, np.ones(len(outline.parent)))[outline.around[0]]

    letters = sizes * (1 + 2 * outline.wording.shares[-1])  # an ideograph says as much as three
    rows: list[Floats] = [
        *_echoes(outline),
        words,
        tags,
        images * 1.0,
        letters / words,
        outline.pieces * 1.0,
        endings,
        on_topic,
        like_title,
    ]
    rows += [outline.marked, outline.copies, outline.wording.shares]
    rows += [depth - (depth * (prose + 0.01)).sum() / (prose + 0.01).sum()]
    rows += _likeness(outline, outline.description)
    rows += _position(words, prose, headline)
    totals = outline.totals(sums)
    rows += _from_anchor(outline, headline, totals[3])
    rows += _teasers(outline, is_heading * 1.0, (endings < 0) * 1.0, on_topic, prose)
    rows += _sections(outline, totals)
    page = sums.sum(axis=1)
    rows += _names(outline, page[0])
    rows += _alike(outline, sums)
    for padded in _padded(words, linked, tags):
        rows += padded[:-2], padded[2:]
    for reach in (3, 12):
        near = window(words, reach)
        rows += [near, window(sums[2], reach) / near, window(prose, reach) / near]
    groups = (outline.groups & _PAGE_KINDS > 0).sum(axis=1) / len(outline.groups)
    facts = [page[2] / page[0], page[3] / page[0], page[3], is_heading.sum() / len(words), *groups]
    return [*rows, np.array(facts).repeat(len(words)).reshape(len(facts), -1)]


def as_table(rows: list[Floats]) -> Floats:
    return np.concatenate(rows, None, dtype=np.float32).reshape(-1, rows[0].shape[-1])


def _likeness(outline: Outline, wanted: Ints) -> tuple[Floats, Floats]:
    """Returns how many of the `wanted` words each block has, and how nearly it has no others."""
    wording = outline.wording
    found = np.zeros(1 << 16, bool)
    found[wanted & 0xFFFF] = True
    common = np.minimum(wording.sums(found[wording.hashes & 0xFFFF]), len(wanted))
    return common / (len(wanted) + 1), common / (wording.counts + len(wanted) - common + 1)


def _echoes(outline: Outline) -> Iterator[Floats]:
    """Yields how much of a block, of those styled alike and of its sections is said again."""
    is_echo, path = (outline.echoes > 1) * 1.0, outline.path
    count = np.bincount(path)
    yield outline.echoes
    yield (np.bincount(path, is_echo) / count)[path]
    yield (outline.totals(is_echo * outline.words) / outline.size)[outline.around[1:3]]


def _position(words: Floats, prose: Floats, headline: int) -> Iterator[Floats]:
    at = np.arange(len(words), dtype=float)
    yield at / len(words)
    words_before, prose_before = words.cumsum() - words, prose.cumsum() - prose
    yield words_before / words.sum()
    all_prose, is_prose = prose.sum(), prose > 0
    yield prose_before / (all_prose + 1)
    yield all_prose - prose_before - prose
    yield at - headline
    yield prose_before - prose_before[headline]
    yield at - np.maximum.accumulate(np.where(is_prose, at, -100))
    yield np.minimum.accumulate(np.where(is_prose, at, len(at) + 100)[::-1])[::-1] - at
    yield words / words.max()


def _from_anchor(outline: Outline, anchor: int, totals: Floats) -> Iterator[Floats]:
    """Yields how far up the tree each block is from the anchor block, in the sections' `totals`."""
    holds = (outline.start <= anchor) & (anchor < outline.end)
    shared = np.where(holds, np.arange(len(holds)), 0)
    for up in outline.jumps:
        shared = np.maximum(shared, shared[up])
    holders = holds.nonzero()[0]
    inner = np.zeros(len(holds))
    inner[holders[:-1]] = totals[holders[1:]]
    shared = shared[outline.around[0]]
    whole, part = totals[shared], inner[shared]
    yield whole / (totals[0] + 1)
    yield part
    yield part / (whole + 1)
    yield (outline.end - outline.start)[shared] / len(shared)


def _teasers(
    outline: Outline, is_heading: Floats, is_cut: Floats, on_topic: Floats, prose: Floats
) -> Iterator[Floats]:
    """Yields signs of a list of other pages: linked titles, and summaries that are cut short."""
    words, linked, path = outline.words, outline.marked[0] - outline.marked[1], outline.path
    is_teaser = ((linked > 0.8) & (words > 4)) * 1.0
    sums = outline.totals(np.array([is_teaser, is_cut, on_topic * words, is_heading]))
    density = sums / outline.size
    for level in outline.around[1:4]:
        yield density.take(level, axis=1)
    count = np.bincount(path)
    after_teaser, last_path = _padded(is_teaser, path)[:, :-2]
    for values in (is_cut, on_topic, after_teaser):
        yield (np.bincount(path, values) / count)[path]
    at = np.arange(len(words))
    heading = np.maximum.accumulate(np.where(is_heading, at, 0))
    yield (at - heading) * 1.0
    yield linked[heading]
    yield on_topic[heading]
    # Paragraphs come in runs; a teaser's summary stands alone.
    starts_run = path != last_path
    run = starts_run.cumsum()
    yield np.bincount(run, prose)[run] * 1.0
    yield (count / np.bincount(path, starts_run))[path]


def _sections(outline: Outline, totals: Floats) -> Iterator[Floats]:
    words, blocks, linked, prose, images, copied = totals
    table = np.array(
        [
            words / words[0],
            prose / (prose[0] + 1),
            blocks,
            words / blocks,
            linked / words,
            images / blocks,
            copied / words,
            times_found(outline.parent << 32 | outline.look),
        ]
    )
    yield table[-1, outline.around[0]]
    levels = outline.around[1:4]
    places = (np.arange(levels.shape[1]) - outline.start[levels]) / blocks[levels]
    for level, place in zip(levels, places, strict=True):
        yield table.take(level, axis=1)
        yield place
    yield table[:5].take(outline.around[4], axis=1)


def _names(outline: Outline, words: float) -> Iterator[Floats]:
    """Returns, by group, the page's share in the nearest section so named, or 2 if none is."""
    share = outline.size / words
    nearest = _where_named(outline.groups, share)
    np.minimum(nearest, nearest[0], out=nearest)
    for up in outline.jumps:
        np.minimum(nearest, nearest.take(up, axis=0), out=nearest)
    own = _where_named(outline.names.groups[len(outline.section) :], outline.words / words)
    yield np.minimum(own, nearest.take(outline.around[0], axis=0)).T[: len(GROUPS)]
    largest = ((outline.groups & _MAIN_KINDS > 0) * share).max(axis=1)
    yield largest.repeat(len(own)).reshape(len(largest), -1)


def _where_named(groups: Ints, shares: Floats) -> Floats:
    """Returns a column for each bit of `groups`, with the share where it is set, and else 2."""
    unset = _TWO_IF_UNSET.take(groups.astype("<u4").view(np.uint8), axis=0).ravel()
    table: Floats = np.maximum(unset, shares.astype(np.float32).repeat(32))
    return table.reshape(-1, 32)


def _alike(outline: Outline, sums: Floats) -> Iterator[Floats]:
    words, blocks, linked, prose = (np.bincount(outline.path, row) for row in sums[:4])
    table = [blocks, words / blocks, words / words.sum(), linked / words, prose / (prose.sum() + 1)]
    yield np.array(table).take(outline.path, axis=1)


def is_within(outline: Outline, sections: Mask) -> Mask:
    """Says for each block whether one of these sections, other than the body, holds it."""
    within: Mask = inherited(outline, sections * 1.0)[outline.around[0]] > 0
    return within


def inherited(outline: Outline, values: Floats) -> Floats:
    """Returns, for each section, the sum of a value over it and the sections around it, but the
    body.
    """
    values = values.copy()
    values[0] = 0
    for up in outline.jumps:
        values += values[up]
    return values


def _padded(*rows: Floats | Ints) -> Floats:
    """Returns the rows with -1 as the value beyond either end of the page."""
    padded = np.empty((len(rows), len(rows[0]) + 2))
    padded.fill(-1)
    padded[:, 1:-1] = rows
    return padded


def window(values: Floats, reach: int) -> Floats:
    """Returns, for each block, the sum over it and `reach` blocks to either side."""
    return np.correlate(values, _ONES[: 2 * reach + 1], "full")[reach:-reach]
