"""Answers a query: finds the candidates, ranks them, and quotes the best."""

import math
from typing import Any

from netres.catalog import Catalog
from netres.files import FileStore
from netres.reports.items import Selection, get_item, item_text
from netres.reports.search.entries import LEVELS, clauses, scores
from netres.reports.search.snippets import snippet
from netres.reports.search.tables import matching
from netres.reports.search.terms import Word, read_query

_CANDIDATES = 1000  # at most, from one level
_MEASURED_WORDS = 6
_MOST_RESULTS = 2**31


def search(
    catalog: Catalog,
    store: FileStore,
    words: str,
    pagetype: str | None = None,
    host: str | None = None,
    limit: int = 10,
    offset: int = 0,
) -> list[dict[str, Any]]:
    """The indexed items that have all the words, best first. `marks` are spans of `snippet`."""
    selection, query = Selection(pagetype, host), read_query(words)
    if not query or limit <= 0 or not 0 <= offset < _MOST_RESULTS:
        return []
    end = min(offset + limit, _MOST_RESULTS)
    results = []
    for id_ in _ranked(catalog, query, selection, max(_CANDIDATES, end))[offset:end]:
        if item := get_item(catalog, id_):
            text = item_text(catalog, store, item)
            quoted, marks = snippet(text.removeprefix(f"{item.title} "), query)
            row = {name: getattr(item, name) for name in ("id", "url", "title", "pagetype", "host")}
            results.append(row | {"snippet": quoted, "marks": marks})
    return results


def _ranked(catalog: Catalog, query: list[Word], selection: Selection, most: int) -> list[int]:
    revisions: set[int] = set()
    for level in reversed(range(len(LEVELS))):
        found = matching(catalog, clauses(query, selection, level), most)
        revisions.update(found)
        if len(found) == most:  # enough, and a lower level would add only lighter matches
            break
    rows = catalog.among(
        "SELECT f.id, e.weights FROM fileinfo f JOIN search_entries e "
        "ON e.id = f.id AND e.revision = f.revision WHERE f.revision IN ({each})",
        sorted(revisions),
    )
    if not rows:
        return []
    rarities = dict.fromkeys(query, 1.0)
    if len(query) > 1:
        rarities |= {word: _rarity(catalog, word) for word in query[:_MEASURED_WORDS]}
    points = (-scores([weights for _, weights in rows], rarities)).tolist()
    return [id_ for _, id_ in sorted(zip(points, (id_ for id_, _ in rows), strict=True))]


def _rarity(catalog: Catalog, word: Word) -> float:
    """BM25's inverse document frequency. A common word's is judged by its first matches."""
    found = matching(catalog, clauses([word], Selection()), _CANDIDATES)
    items = float(catalog.value("SELECT sum(n) FROM counts"))
    having = float(len(found))
    if len(found) == _CANDIDATES:
        first = catalog.value("SELECT min(revision) FROM fileinfo") or 0
        having = max(having, items * len(found) / max(1, max(found) - first + 1))
    return math.log(1 + (max(0, items - having) + 0.5) / (having + 0.5))
