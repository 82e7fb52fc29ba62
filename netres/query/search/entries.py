"""What the index holds for an item, and what a query asks of it.

| term | its value |
|---|---|
| a stem, or one or two unspaced characters | its weight: 100 at most, and 155 more in a title |
| two tokens in a row | their position. Each occurrence has a posting |
| a token as it is spelt, the item's type, its host, one or two letters of its author | 1 |
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b

import numpy as np

from netres.links.scope import without_www
from netres.model.fields import Item
from netres.model.outcomes import HTML_TYPES
from netres.query.names import name_runs
from netres.query.search.segments import Numbers, Postings
from netres.query.search.terms import normal, read_terms, read_tokens
from netres.query.selection import Selection

_USUAL_TERMS = 500
_MOST_AUTHOR_TERMS = 12
_MIXER = 0x2545F4914F6CDD1D  # any large odd number will do


def postings_of(item: Item, text: str) -> Postings:
    titles = [normal(title) for title in dict.fromkeys((item.title, item.headline)) if title]
    texts = [normal(one) for one in (text, *_names(item))]
    weights = _weights(read_terms(" | ".join(texts)), read_terms(" | ".join(titles)))
    weights |= {_type_term(item.pagetype): 1, _host_term(without_www(item.host)): 1}
    weights |= dict.fromkeys(_author_terms(item.author, 1) + _author_terms(item.author, 2), 1)
    # No query has the token "|", so no phrase runs from the title into the text.
    tokens = [token for one in titles + texts for token in (*read_tokens(one), "|")]
    spellings = _spellings(tokens)
    distinct, pairs = np.unique(spellings), _pairs(spellings)
    terms = np.concatenate([hashes(weights), distinct, pairs])
    values = [
        np.fromiter(weights.values(), np.int64),
        np.ones_like(distinct),
        np.arange(len(pairs)),
    ]
    return Postings(terms, np.full(len(terms), item.revision), np.concatenate(values))


def hashes(terms: Iterable[str]) -> Numbers:
    return np.frombuffer(b"".join(map(_hash, terms)), "<i8")


def selection_terms(selection: Selection) -> list[list[int]]:
    """A selected item has one of the terms in each of these lists."""
    types = hashes(map(_type_term, selection.pagetype or ()))
    hosts = hashes(map(_host_term, selection.host or ()))
    letters = _author_terms(selection.author_part, 2) or _author_terms(selection.author_part, 1)
    of_author = [[term] for term in hashes(letters[:_MOST_AUTHOR_TERMS]).tolist()]
    return [terms.tolist() for terms in (types, hosts) if len(terms)] + of_author


def phrase_terms(tokens: Sequence[str]) -> dict[int, int]:
    """Returns terms that cover these tokens, by their distance from the first token."""
    spellings = _spellings(tokens)
    terms = (_pairs(spellings) if len(tokens) > 1 else spellings).tolist()
    return {at: terms[at] for at in (*range(0, len(terms), 2), len(terms) - 1)}


def _spellings(tokens: Sequence[str]) -> Numbers:
    """The bits are inverted to tell the word "run" from the stem of "running"."""
    return ~hashes(tokens)


def _pairs(spellings: Numbers) -> Numbers:
    return spellings[:-1] * _MIXER + spellings[1:]


def _weights(counts: Counter[str], title: Counter[str]) -> dict[str, int]:
    """Weighs the text's terms as BM25 does, and gives those of the title a bonus."""
    damping = 1.2 * (0.4 + 0.6 * counts.total() / _USUAL_TERMS)
    by_count = {n: max(1, int(100 * n / (n + damping))) for n in set(counts.values())}
    weights = {term: by_count[n] for term, n in counts.items()}
    bonus = 101 + 54 * 4 // (3 + len(title))  # a short title says more
    for term in title:
        weights[term] = weights.get(term, 0) + bonus
    return weights


def _names(item: Item) -> list[str]:
    """Returns what a file is called, and where it was linked.

    "lecture03" is found by "lecture" too.
    """
    if item.pagetype in HTML_TYPES:
        return []
    name = item.original_name or ""
    apart = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[0-9])(?=[A-Za-z])", " ", name)
    return list(dict.fromkeys(filter(None, (name, apart, item.anchor, item.context))))


def _type_term(pagetype: str) -> str:
    return f"type {pagetype}"


def _host_term(host: str) -> str:
    return f"host {host}"


def _author_terms(author: str | None, length: int) -> list[str]:
    """These only spare the catalog most of the items: it still matches the whole name."""
    return [f"author {run}" for run in sorted(name_runs(author or "", length))]


@lru_cache(maxsize=200_000)
def _hash(term: str) -> bytes:
    return blake2b(term.encode(), digest_size=8).digest()
