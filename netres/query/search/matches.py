"""Finds a query's matches, best first.

The index gives every candidate with its score, in a few arrays. Only then is the catalog asked, a
part at a time and for as long as the caller reads on, which of them are current and selected. If
few of the best ones are, it is asked once for all the selected rows instead.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from netres.catalog import Catalog
from netres.query.search.entries import hashes, phrase_terms, selection_terms
from netres.query.search.segments import Numbers, indexed_items, read_term
from netres.query.search.terms import Query, Word, tokens
from netres.query.selection import IN_CRAWL, Selection

Scores = NDArray[np.floating]

_PART = 1024
_PARTS_IN_A_SCAN = 10  # asking about this many parts takes as long as one scan of all rows
_SAMPLE = 128
_POSITION_BITS = 28
_ALL_REVISIONS = {
    "sqlite": "SELECT group_concat(revision, ' ') FROM fileinfo INDEXED BY fileinfo_filters",
    "postgres": "SET LOCAL work_mem = '64MB'; SELECT string_agg(revision::text, ' ') FROM fileinfo",
}


def ranked_ids(catalog: Catalog, query: Query, selection: Selection) -> Iterator[int]:
    """Yields the id of every match. Of two with one score, the earlier revision comes first."""
    revisions, scores = _candidates(catalog, query, selection)
    selection = replace(selection, pagetype=None, host=None)  # the index has applied these two
    most, may_scan = _PART * _PARTS_IN_A_SCAN, True
    while len(revisions):
        places = _best(scores, most)
        best = revisions[places]
        may_scan &= len(revisions) > _PART * _PARTS_IN_A_SCAN
        if may_scan and _are_few_selected(catalog, best, selection):
            left, may_scan = np.isin(revisions, _all_selected(catalog, selection)), False
        else:
            for start in range(0, len(best), _PART):
                yield from _selected_ids(catalog, best[start : start + _PART], selection)
            left = np.ones(len(revisions), bool)
            left[places] = False
            most *= 2
        revisions, scores = revisions[left], scores[left]


def _candidates(catalog: Catalog, query: Query, selection: Selection) -> tuple[Numbers, Scores]:
    """Returns the revisions that have the words, the phrases and the `selection_terms`.

    They ascend, and each has its score by BM25.
    """
    found, items = np.empty(0, np.int64), indexed_items(catalog)
    scores: Scores = np.empty(0)
    for number, word in enumerate(query.words):
        revisions, weights = _with_word(catalog, word)
        rarity = math.log(1 + (max(0, items - len(revisions)) + 0.5) / (len(revisions) + 0.5))
        if number == 0:
            found, scores = revisions, rarity * weights
        else:
            weights = _values_at(found, revisions, weights)
            scores += rarity * weights
            if not (kept := weights > 0).all():
                found, scores = found[kept], scores[kept]
        if not len(found):
            return found, scores
    kept = np.ones(len(found), bool)
    for terms in selection_terms(selection):
        kept &= np.any([_values_at(found, *read_term(catalog, term)) for term in terms], axis=0)
    for phrase in query.phrases:
        if kept.any() and Word(phrase, unspaced=True) not in query.words:
            kept &= _values_at(found, _with_phrase(catalog, tokens(phrase)), 1) > 0
    return found[kept], scores[kept]


def _with_word(catalog: Catalog, word: Word) -> tuple[Numbers, Numbers]:
    """Returns the revisions that have a word, and its weight in each.

    A run of Chinese weighs what the lightest of its pairs does.
    """
    terms = hashes(word.terms).tolist()
    if len(terms) == 1:
        return read_term(catalog, terms[0])
    revisions = _with_phrase(catalog, word.text)
    if not len(revisions):
        return revisions, revisions
    weights = [_values_at(revisions, *read_term(catalog, term)) for term in terms]
    return revisions, np.min(weights, axis=0)


def _with_phrase(catalog: Catalog, phrase: Sequence[str]) -> Numbers:
    """Returns the revisions that have these tokens in a row."""
    starts = np.empty(0, np.int64)  # a revision and a position in it, as one number
    for distance, term in phrase_terms(phrase).items():
        # The arrays are changed in place, as getting new memory costs more than the arithmetic.
        implied, positions = read_term(catalog, term)
        implied <<= _POSITION_BITS
        implied += positions
        implied -= distance
        if distance == 0:
            starts = implied
        else:  # a stable sort merges two sorted runs in one pass
            both = np.concatenate([starts, implied])
            both.sort(kind="stable")
            starts = both[1:][both[1:] == both[:-1]]
        if not len(starts):
            break
    revisions = starts >> _POSITION_BITS
    return revisions[np.diff(revisions, prepend=0) > 0]


def _values_at(wanted: Numbers, revisions: Numbers, values: Numbers | int) -> Numbers:
    """Returns the value of each wanted revision, or 0 if it has none. Both arrays ascend."""
    table = np.zeros(max([wanted[-1], *revisions[-1:]]) + 1, np.uint8)
    table[revisions] = values
    return table[wanted].astype(np.int64)


def _best(scores: Scores, most: int) -> Numbers:
    """Returns the places of the `most` highest scores, the highest first, without sorting them all.

    Of two equal scores, the earlier place comes first.
    """
    if len(scores) <= most:
        return np.argsort(-scores, kind="stable")
    lowest = np.partition(scores, -most)[-most]
    higher = np.flatnonzero(scores > lowest)
    equal = np.flatnonzero(scores == lowest)[: most - len(higher)]
    return np.concatenate([higher[_best(scores[higher], most)], equal])


def _selected_ids(catalog: Catalog, revisions: Numbers, selection: Selection) -> list[int]:
    """Returns the ids of the selected rows that still have these revisions, in the same order."""
    where, parameters = selection.sql()
    sql = (
        "SELECT revision, id FROM (VALUES {each}) AS asked CROSS JOIN fileinfo "
        f"WHERE revision = asked.column1 AND {where}"
    )
    asked = revisions.tolist()
    ids: dict[int, int] = dict(catalog.batch(sql, [(one,) for one in asked], parameters))
    return [ids[revision] for revision in asked if revision in ids]


def _are_few_selected(catalog: Catalog, revisions: Numbers, selection: Selection) -> bool:
    """Judges by an even sample: equal scores are in the order of crawling, so the first mislead."""
    sample = revisions[:: max(1, len(revisions) // _SAMPLE)]
    return len(_selected_ids(catalog, sample, selection)) * _PARTS_IN_A_SCAN < len(sample)


def _all_selected(catalog: Catalog, selection: Selection) -> Numbers:
    """Returns the revision of every selected row. One string is read faster than many rows."""
    where, parameters = replace(selection, crawl=None).sql()
    sql = f"{_ALL_REVISIONS[catalog.dialect]} WHERE {where}"
    if selection.crawl:
        # Given one crawl's id, PostgreSQL knows the crawl's size, and reads its keys in order.
        crawls = catalog.among("SELECT id FROM crawls WHERE name IN ({each})", selection.crawl)
        found = [catalog.value(f"{sql} AND {IN_CRAWL}", [*parameters, id_]) for (id_,) in crawls]
    else:
        found = [catalog.value(sql, parameters)]
    return np.fromstring(" ".join(filter(None, found)), np.int64, sep=" ")
