"""Sets `near_duplicate_of`: the fullest document, or the oldest page, with nearly the same text.

An item points only to a "first", which points to nothing, so no chain of small edits can join two
different texts. Each band of a signature names one first, so an item is compared with a dozen
others at most, however large the collection is.
"""

import re
import time

from netres.catalog import Catalog, signatures, workers
from netres.catalog.signatures import Signed
from netres.extract.documents.blocks import READ_FORMULA
from netres.extract.work.minhash import bands, own_runs, similarity

_ALIKE = 0.7
_HELD = 0.9
_SENTENCE = re.compile(r"[。，！？]|[a-z\d][.!?](?: |$)")
_COUNTER = re.compile(r"\d[\d,]* ?(?:times|views|visits|hits|[人次]{1,2}(?:阅读|浏览|点击))")
_LONG_HEADLINE = 8
_FIGURE = re.compile(r"\b\d+|(?<=[^\0-\x7f])\d+")
_SPELLING = re.compile(r"[\s{}]|\\(?:left|right)(?![a-z])")  # which differs between formats
_SERIAL = re.compile(r"\d+|[一二三四五六七八九十]+|(?<![A-Za-z])[A-Z](?![A-Za-z])")
_LONGEST_CHECKED = 200_000  # characters. No template fills most of a longer document
# Bands are scattered over their whole table, so a large batch writes far less for each item.
# But a batch holds the lock that a crawl commits under.
LARGE_BATCH, _SMALL_BATCH = 5000, 500


def link_near_duplicates(catalog: Catalog) -> None:
    """Compare the items that are new or changed. Any number of callers may run at once."""
    while signatures.uncompared(catalog, 1):
        crawling, began = bool(workers.living(catalog)), time.monotonic()
        if compare_some(catalog, _SMALL_BATCH if crawling else LARGE_BATCH) < _SMALL_BATCH:
            continue
        # SQLite's lock is not fair: another writer gets it only if we stay away for a while.
        time.sleep((time.monotonic() - began) * (1.0 if crawling else 0.1))


def compare_some(catalog: Catalog, most: int = _SMALL_BATCH) -> int:
    """Compare one batch of items, the oldest first, and return its size."""
    with catalog.transaction():
        ids = signatures.uncompared(catalog, most)
        _part_by_formulas(catalog, ids)
        _compare(catalog, ids)
    return len(ids)


def _part_by_formulas(catalog: Catalog, ids: list[int]) -> None:
    """A crawl reads no formula object, so it takes two versions of an exam for one text."""
    pairs = signatures.unlike_duplicates(catalog, ids)
    apart = {id_ for id_, own, theirs in pairs if not _formulas(own) <= _formulas(theirs)}
    signatures.compare_by_bytes(catalog, sorted(apart))


def _formulas(text: str) -> set[str]:
    return {_SPELLING.sub("", one) for one in re.findall(READ_FORMULA, text)}


def _compare(catalog: Catalog, ids: list[int]) -> None:
    batch = signatures.load_signed(catalog, ids)
    own_bands = {one.id: bands(one.signature) if one.signature else [] for one in batch.values()}
    owners = signatures.band_owners(catalog, {b for some in own_bands.values() for b in some})
    known = signatures.load_signed(catalog, set(owners.values()) - set(batch)) | batch
    claimed: dict[int, int] = {}
    moved: list[Signed] = []
    again: set[int] = set()
    for item in sorted(batch.values(), key=lambda one: one.rank):
        firsts = {
            band: owner
            for band in own_bands[item.id]
            if (owner := known.get(owners.get(band, 0))) and _is_first(owner)
        }
        alike = sorted({o for o in firsts.values() if _alike(item, o)}, key=lambda one: one.rank)
        before = (other for other in alike if other.rank < item.rank)
        first = next((other.id for other in before if _holds(catalog, other, item)), None)
        if first != item.near_duplicate_of:
            known[item.id] = item._replace(near_duplicate_of=first)
            moved.append(known[item.id])
        if _is_first(known[item.id]):
            again.update(o.id for o in alike if o.rank > item.rank)  # they were compared before it
            for band in own_bands[item.id]:
                if band not in firsts or firsts[band].rank > item.rank:
                    owners[band] = claimed[band] = item.id
    signatures.claim_bands(catalog, claimed)
    signatures.save_comparisons(catalog, ids, moved, again)


def _is_first(item: Signed) -> bool:
    """Whether others may point to this item.

    They may not point to a gone or duplicate row, or whoever leaves those out would lose the text.
    """
    return bool(item.may_be_first and item.signature and item.near_duplicate_of is None)


def _alike(one: Signed, other: Signed) -> bool:
    assert one.signature and other.signature
    return similarity(one.signature, other.signature) >= _ALIKE


def _holds(catalog: Catalog, first: Signed, item: Signed) -> bool:
    """Two exams or notices may share most words, in a template. A copy has few of its own."""
    title, theirs = item.headline or "", first.headline or ""
    is_page, is_same_site = not first.length, item.host == first.host
    is_retitled = not (_is_within(title, theirs) or _is_within(theirs, title))
    is_repost = is_page and not (is_retitled or is_same_site)
    if is_repost or (is_page and not item.may_be_first) or first.length > _LONGEST_CHECKED:
        return True
    text, other = (signatures.load_text(catalog, one.id) for one in (item, first))
    if text == other or len(text) > _LONGEST_CHECKED:
        return True
    own, every = own_runs(text.replace(title, "", 1), other.replace(theirs, "", 1))
    if own and _are_of_a_series(title, theirs):
        return False
    if is_page and is_same_site:  # a site does not publish one text twice, with other facts
        if not is_retitled:
            return not (own and _have_other_figures(text, other))
        return not own and len(text) >= _HELD * len(other)  # or the first is a list that quotes it
    ours, others = _formulas(text), _formulas(other)
    return every - own >= _HELD * every and (not others or len(ours & others) >= _HELD * len(ours))


def _is_within(headline: str, other: str) -> bool:
    """A copy may add a tag or a site's name, as in "[Repost] Trees", but no letters to a word."""
    if headline in ("", other) or headline not in other:
        return headline in other
    letter = r"\w" if len(headline) < _LONG_HEADLINE else "[A-Za-z0-9_]"  # Chinese has no spaces
    return re.search(rf"(?<!{letter}){re.escape(headline)}(?!{letter})", other) is not None


def _have_other_figures(text: str, other: str) -> bool:
    """Only sentences count, since a line such as "Views: 7" changes by itself."""
    ours, theirs = (
        {n for line in one.split("\n") if _SENTENCE.search(line) for n in _FIGURE.findall(line)}
        for one in (_COUNTER.sub("", text), _COUNTER.sub("", other))
    )
    return bool(ours - theirs and theirs - ours)


def _are_of_a_series(one: str, other: str) -> bool:
    """As "Homework 1" and "Homework 5" are, or "A卷" and "B卷"."""
    return one != other and _SERIAL.sub("#", one) == _SERIAL.sub("#", other)
