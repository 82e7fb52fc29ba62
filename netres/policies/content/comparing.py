"""Compares pages with what their hosts' kept pages hold. It reads files, so it takes no lock.

Each of three steps costs more than the last, and may only show that a page has text of its own:

1. The marks of its opening sentences are looked up. That settles nearly every article.
2. All its marks are set against those of the few kept pages that may hold its text.
3. It and those pages are read closely, and `holding.judge` gives the verdict.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from posixpath import dirname, relpath
from typing import NamedTuple

from netres.catalog.base import Catalog
from netres.html.page import Page, read_page
from netres.model.urls import Url, parse, resolve
from netres.policies.base import ReadFile
from netres.policies.content import index
from netres.policies.content.calendars import is_dated, is_of_series
from netres.policies.content.holding import Verdict, judge
from netres.policies.content.index import Item, Kept, PageFile
from netres.policies.content.marks import Marks, marks_of, opening_marks
from netres.policies.content.reading import Kind, Reading, read_closely
from netres.policies.content.templates import address_of, is_static

MOST_CHARS = 150_000  # a longer page is always kept
LEAST_SHARED = 4  # opening sentences that two pages alone have, for them to be compared
_MOST_LOOKED_UP = 300  # of a page's sentences
_MOST_COMPARED = 30  # kept pages that have its sentences, and as many that its headings link to
_MOST_NAMED = 6
_EXCUSED = 2  # new sentences that may yet prove to be held, such as one that an excerpt has cut
_EXCUSED_BLOCKS = 4  # by which a copy differs: a title, a heading, the way to the page


class Evidence(NamedTuple):
    """What is noted of every page while it is in memory."""

    opening: list[int]  # the marks of its first sentences
    blocks: str | None  # its text; None if it is too long to compare, or is not drawn yet
    links: Sequence[Url]
    canonical: Url | None
    nofollow: frozenset[bytes] = frozenset()

    @classmethod
    def of(cls, page: Page) -> "Evidence":
        is_whole = len(page.blocks) <= MOST_CHARS and not page.is_shell
        blocks = page.blocks if is_whole else None
        return cls(opening_marks(page.blocks), blocks, page.links, page.canonical)


@dataclass(slots=True)
class Case:
    """One page, and what the comparison has shown of it."""

    url: Url
    evidence: Evidence
    referrer: Url | None
    file: PageFile | None  # None: it gave no item that could be left out
    budget: str  # of which it is a sample, or ""
    opening: dict[int, list[bytes]] = field(default_factory=dict)  # the other pages with each mark
    prose: Collection[int] = ()  # the marks of its sentences, as far as they were needed
    new_prose: int = 0  # how many of those no other page has
    is_doubtful: bool = False  # it has so little of its own that a later page may take it all
    verdict: Verdict | None = None
    news: Verdict | None = None  # of a calendar's sample, against more days than its neighbours
    holders: dict[bytes, Item] = field(default_factory=dict)  # all that the verdict rests on

    @property
    def template(self) -> str:
        return self.budget or address_of(self.url).template

    @property
    def is_held(self) -> bool:
        return bool(self.verdict and self.holders and not self.verdict.own)

    @property
    def is_selection(self) -> bool:
        """Its URL suggests that it shows other pages' text, in a form that marks may not match."""
        address = address_of(self.url)
        return bool(self.budget) or address.is_list or is_dated(self.url) or not address.is_plain

    @property
    def original(self) -> Url | None:
        canonical = self.evidence.canonical
        return canonical if canonical and canonical.key != self.url.key else None


def compare(
    catalog: Catalog, cases: Sequence[Case], read_file: ReadFile, in_full: bool = False
) -> None:
    """Fills in each case. With `in_full`, none is settled by its opening alone."""
    openings = [index.of_host(one.url.host, one.evidence.opening) for one in cases]
    owners = index.owners(catalog, {mark for each in openings for mark in each})
    for case, marks in zip(cases, openings, strict=True):
        case.opening = _but_for(case.url, marks, owners)
        case.prose = case.evidence.opening
        case.new_prose = sum(not keys for keys in case.opening.values())
        if case.evidence.blocks is not None and (in_full or _may_repeat(case)):
            _compare_marks(catalog, case, marks_of(case.evidence.blocks), read_file)


def page_in(file: PageFile, read_file: ReadFile) -> Page:
    return read_page(read_file(file.path), file.url, f"text/html; charset={file.encoding or ''}")


def differs_in_detail(copy: PageFile, first: PageFile, read_file: ReadFile) -> bool:
    """Two pages with one content key may differ as x² and x₂ do, or show other pictures.

    A folder that was copied has the same pictures.
    """
    readings = [_reading(file, False, read_file) for file in (copy, first)]
    if [text for text, _ in readings[0].in_order] != [text for text, _ in readings[1].in_order]:
        return True
    ours, theirs = ({one.text for one in page.pieces if one.is_picture} for page in readings)
    beside = {relpath(one, dirname(first.url.href)) for one in theirs}
    return any(relpath(one, dirname(copy.url.href)) not in beside for one in ours - theirs)


def _but_for(
    url: Url, marks: Iterable[int], owners: Mapping[int, list[bytes]]
) -> dict[int, list[bytes]]:
    return {mark: [key for key in owners.get(mark, ()) if key != url.key] for mark in marks}


def _may_repeat(case: Case) -> bool:
    if not case.opening:  # a manual's table of contents is one of its pages
        return not is_static(case.url) or bool(case.original) or case.is_selection
    if 2 * case.new_prose <= len(case.opening) or case.budget:
        return True
    if is_static(case.url):
        return False
    is_shared = sum(len(keys) == 1 for keys in case.opening.values()) >= LEAST_SHARED
    return is_shared or address_of(case.url).is_list


def _compare_marks(catalog: Catalog, case: Case, marks: Marks, read_file: ReadFile) -> None:
    prose = index.of_host(case.url.host, marks.prose[:_MOST_LOOKED_UP])
    owners = _but_for(case.url, prose, index.owners(catalog, prose))
    shared = Counter(key for keys in owners.values() for key in keys)
    keys = [*_named(case), *(key for key, _ in shared.most_common(_MOST_COMPARED))]
    found = index.kept_pages(catalog, {*keys} - {case.url.key})
    # The pages that it may be a view of come first, and then each that has more of its prose.
    pages, left = [], set(marks.all)
    for key in keys:
        if (page := found.get(key)) and page.file.url.key != case.url.key:
            pages.append(page)
            if not left.isdisjoint(marks.prose):
                left.difference_update(_marks_in(page.file, read_file))
    unheld = left.intersection(marks.prose)
    known = {mark for mark, keys in zip(marks.prose, owners.values(), strict=False) if keys}
    case.prose, case.new_prose = marks.prose, len(unheld - known)
    if case.is_selection:
        case.is_doubtful = len(unheld) <= max(_EXCUSED, len(marks.prose) // 4)
    else:
        case.is_doubtful = len(unheld) <= len(marks.prose) // 8
        if is_static(case.url) and not case.original:
            case.is_doubtful &= len(left) <= _EXCUSED_BLOCKS
    if case.file and (case.is_doubtful or case.is_selection):
        pages += index.alike(catalog, case.template, case.url)
        _judge(catalog, case, case.file, pages, read_file)


def _named(case: Case) -> list[bytes]:
    """Returns the pages that it may be a view of: view.php?id=7 for view.php?id=7&tab=log."""
    url = case.url
    if is_static(url):
        return [case.original.key] if case.original else []
    queries = ["", *(f"?{one}" for one in url.query.split("&")[:_MOST_NAMED])]
    bases = [parse(url.origin + url.path + one) for one in queries if url.query]
    bases.append(resolve("./", url))
    if name := url.path.rpartition("/")[2]:  # /log/intro.md may be a view of /tree/intro.md
        plain = (one for one in case.evidence.links if not one.query)
        bases += [one for one in plain if one.path.endswith(f"/{name}")][:_MOST_NAMED]
    named = (case.original, case.referrer, *bases)
    return [one.key for one in named if one and one.host == url.host]


def _judge(
    catalog: Catalog, case: Case, file: PageFile, pages: list[Kept], read_file: ReadFile
) -> None:
    page = _reading(file, bool(case.budget), read_file)
    if not page.links and not page.pieces:  # as when its file could not be read
        return
    targets = [*(one.target for one in page.pieces if one.target), *page.files]
    items = index.kept_items(catalog, {one.key for one in targets} - {case.url.key})
    # A list's excerpts may be too short to have marks.
    teased = index.kept_pages(catalog, sorted(page.teasers & items.keys())[:_MOST_COMPARED])
    pages = [*pages, *teased.values()]
    if page.neighbours:
        if case.budget:  # an event that recurs is kept, but it is not new and earns no request
            case.news = _judge_by(case, page, pages, items, read_file)
        pages = _of_its_run(catalog, case, page, pages, read_file)
    verdict = _judge_by(case, page, pages, items, read_file)
    if verdict.adds_lines and not verdict.own:  # a few views may have one answer by chance
        _judge_by(case, page, pages + index.latest(catalog, case.template), items, read_file)
    # A log's entries have no marks either, so their links must lead to their holders.
    if page.logged and verdict.own and not any(one.kind is Kind.PROSE for one in verdict.own):
        more = [one for one in _of_entries(catalog, page, read_file) if one not in pages]
        if more:
            _judge_by(case, page, pages + more, items, read_file)


def _of_its_run(
    catalog: Catalog, case: Case, page: Reading, pages: list[Kept], read_file: ReadFile
) -> list[Kept]:
    """Of a calendar's pages, only the neighbours and their holders may hold a day.

    So one empty day stands for a run of them, and an event that recurs is kept on each of its days.
    A day with more entries holds nothing, or a blank day would pass those on to its own neighbours.
    """
    keys = [one.key for one in (case.referrer, *page.neighbours[:_MOST_COMPARED]) if one]
    run = index.kept_pages(catalog, {*keys, *index.holders(catalog, keys)}).values()
    near = sorted(set(run), key=lambda one: one.item)
    others = [one for one in pages + near if not is_of_series(one.file.url, case.url)]
    days = [one for one in near if one not in others]
    return others + [
        one for one in days if not _says_more(_reading(one.file, False, read_file), page)
    ]


def _says_more(day: Reading, page: Reading) -> bool:
    """Links do not count. Nor do the entries of a log, whose hashes cannot recur."""
    said = (one for one in day.pieces if one.kind is not Kind.LABEL)
    return not (day.hashes and page.hashes) and any(
        page.forms.isdisjoint(one.forms) for one in said
    )


def _of_entries(catalog: Catalog, page: Reading, read_file: ReadFile) -> list[Kept]:
    """Returns the kept pages that a log's entries lead to, and that show one of its hashes."""
    keys = page.logged[:_MOST_COMPARED]
    found = index.kept_pages(catalog, {*keys, *index.holders(catalog, keys)})
    pages = sorted(set(found.values()), key=lambda one: one.item)[:_MOST_COMPARED]
    return [one for one in pages if page.hashes & _reading(one.file, False, read_file).hashes]


def _judge_by(
    case: Case, page: Reading, pages: list[Kept], items: Mapping[bytes, Item], read_file: ReadFile
) -> Verdict:
    kept = {
        one.file.url.key: one
        for one in pages
        if one.file.url.key != case.url.key and one.file.url.host == case.url.host
    }
    readings = [_reading(one.file, False, read_file) for one in kept.values()]
    case.verdict = judge(page, readings, items, bool(case.budget))
    case.holders = {one.url.key: kept[one.url.key].item for one in case.verdict.holders}
    case.holders |= {key: items[key] for key in sorted(case.verdict.linked)}
    return case.verdict


# Many pages are compared with one, and a stored file never changes.
@lru_cache(maxsize=256)
def _marks_in(file: PageFile, read_file: ReadFile) -> tuple[int, ...]:
    return tuple(marks_of(page_in(file, read_file).blocks[:MOST_CHARS]).all)


@lru_cache(maxsize=64)
def _reading(file: PageFile, is_sample: bool, read_file: ReadFile) -> Reading:
    return read_closely(page_in(file, read_file), file.anchor or "", is_sample)
