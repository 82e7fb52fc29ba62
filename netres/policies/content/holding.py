"""The rule: which of a page's content do better pages hold, and which is its own?"""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from netres.policies.content.earnings import data_of
from netres.policies.content.reading import (
    BUTTON_WORDS,
    Kind,
    Piece,
    Reading,
    count_words,
    tokens_in,
)
from netres.policies.content.templates import Address, address_of, is_kind, is_static, named_tool

LEAST_LISTED = 3  # links to kept items that make a page a list. An article has "next" and "back"
LEAST_LINE_WORDS = 8  # a shorter line with no full stop may be an entry in a log
_SIZE_RATIO = 2  # a page so many times the size of another that it contains is a compilation
_MOST_OUT_OF_ORDER = 20  # lines that are sought in vain, each through the rest of a page
_LEAST_QUOTED = 10  # characters. A shorter value, such as "passed", may be in a line by chance
_CAPTIONS = (Kind.HEADING, Kind.BYLINE, Kind.LABEL)


class Verdict(NamedTuple):
    own: list[Piece]  # what no better page holds
    holders: list[Reading]  # the one that it chiefly repeats comes first
    linked: set[bytes]  # the kept items that hold the text of its links
    is_list: bool  # it shows what other pages have
    new_words: int  # of prose that none of the kept pages has, lists aside
    has_new_line: bool  # a short one, with a word that none of them has
    data: set[str]  # its own rows, short lines and pictures: see `earnings.data_of`
    adds_lines: bool  # it repeats an item, with lines that only the same view of other items has


class _Shares:
    """Takes from a page's pieces what one kept page after another holds."""

    def __init__(self, page: Reading, by_gist: Collection[Kind]) -> None:
        self.left = list(page.pieces)
        self.sizes = Counter[bytes]()  # of what each holder has taken
        self.by_gist = by_gist  # the kinds of pieces of which a holder need only have the gist
        self.masks_stamps = bool(by_gist)

    def held(self, by: Reading, pieces: Sequence[Piece]) -> list[Piece]:
        return [
            one
            for one in pieces
            if not by.forms.isdisjoint(one.forms)
            or (one.kind in self.by_gist and one.gist in by.gists and self.may_mask(one))
            or (one.kind is Kind.CUT and one.text in by.text)
        ]

    def may_mask(self, piece: Piece) -> bool:
        return self.masks_stamps or not piece.has_stamp

    def take(self, by: Reading, pieces: Sequence[Piece] | None = None) -> None:
        self.give(by, self.held(by, self.left if pieces is None else pieces))

    def give(self, by: Reading, pieces: Sequence[Piece]) -> None:
        if taken := set(pieces):
            self.left = [one for one in self.left if one not in taken]
            self.sizes[by.url.key] += sum(len(one.text) for one in taken)

    def take_most(self, pages: Sequence[Reading]) -> None:
        if pages:
            self.take(max(pages, key=lambda one: len(self.held(one, self.left))))

    def of_kind(self, *kinds: Kind) -> list[Piece]:
        return [one for one in self.left if one.kind in kinds]


def judge(
    page: Reading, kept: Sequence[Reading], items: Collection[bytes], is_sample: bool = False
) -> Verdict:
    """`kept` are the pages to compare it with, and `items` the keys of the kept items it links to.

    Its text may be spread over the pages that it is linked with, as a list's is. Of all others
    only one of each template counts, so a page that combines stock lines in a new way is not taken
    for a copy of a dozen of its siblings.
    """
    address = page.address
    better = [one for one in kept if may_own(one, page, is_sample)]
    near = [one for one in better if one.url.key in page.links or page.url.key in one.links]
    alike = [one for one in better if one.address.template == address.template]
    others = [one for one in better if one.address.template != address.template]
    shares = _Shares(page, (Kind.PROSE, Kind.LINE) if is_sample else ())

    # What a page of its own template has too is the frame, and says nothing of what this page is.
    shares.take_most(alike)
    frame, prose = shares.sizes.copy(), shares.of_kind(Kind.PROSE, Kind.CUT)
    if len(kept) > 1:  # so is what all pages have
        prose = [one for one in prose if any(by.forms.isdisjoint(one.forms) for by in kept)]
    linked = {one.target.key for one in shares.left if one.target and one.target.key in items}
    shares.left = [one for one in shares.left if not (one.target and one.target.key in linked)]
    for one in sorted(near, key=lambda one: -len(shares.held(one, prose))):
        shares.take(one)
    for template in dict.fromkeys(one.address.template for one in others):
        shares.take_most([one for one in others if one.address.template == template])
    is_like_siblings = set(shares.sizes) <= {one.url.key for one in alike}
    for one in kept:  # a link's text needs no better owner
        shares.take(one, shares.of_kind(Kind.LABEL))

    quotes = any(one not in shares.left for one in prose)
    files = [one for one in page.files if one.key in items]
    bases = _viewed(page, [*(one.address for one in kept), *map(address_of, files)])
    has_titles = any(not page.titled <= one.titled for one in kept)  # beyond those of the menu
    is_selection = has_titles and any(map(address.narrows, bases))  # as a filtered list is
    shows_others = quotes or is_selection or bool(linked & page.teasers)
    is_view = is_sample or not all(map(address.narrows, bases))
    describes = is_view or address.is_list
    if shows_others or describes or page.is_folder:
        # Times and counts describe what a page lists. If it lists nothing, they are its content.
        is_archive = page.is_folder or (address.is_list and (quotes or bool(linked)))
        shares.masks_stamps |= shows_others or is_archive
        shares.by_gist = (*shares.by_gist, Kind.LINE)
        shares.take_most(alike)
        others = [one for one in kept if not _heads_with(one, page)]
        _take_captions(shares, page, others, is_sample, is_archive)
    is_tool = is_sample and address.rank.is_tool
    if (
        alike
        and is_like_siblings
        and not (shares.left or shows_others or page.is_folder or is_tool)
    ):
        lines, masks = _ordered_lines(page, kept), describes and not _has_figures(page, alike)
        shares.left = min((_out_of_order(page, lines, one, masks) for one in alike), key=len)
    _take_entries(shares, page, kept)
    is_plain_view = not (is_sample or address.rank.is_tool or address.is_list or page.is_folder)
    added = _added_lines(page, kept) if alike and quotes and is_plain_view else []
    if not shares.left:  # "Close this window" is on every such view, and "Answer: B" is not
        names = dict(address.parameters).keys()
        views = [one for one in alike if dict(one.address.parameters).keys() == names]
        shares.left = [one for one in added if not all(shares.held(by, [one]) for by in views)]

    is_list = shows_others or len(linked) >= LEAST_LISTED
    sizes = shares.sizes - frame if quotes else shares.sizes
    holders = [one for one in kept if one.url.key in shares.sizes]
    alone = _prose_held_alone(page, holders)
    holders.sort(key=lambda one: (-alone[one.url.key], -sizes[one.url.key]))
    words = {word for one in shares.of_kind(Kind.LINE) for word in one.words}
    has_new_line = bool(words.difference(*(one.tokens for one in kept)))
    new_words = _new_words(page, shares.left, kept)
    data = data_of(page, shares.left, kept)
    return Verdict(
        shares.left, holders, linked, is_list, new_words, has_new_line, data, bool(added)
    )


def _prose_held_alone(page: Reading, holders: Sequence[Reading]) -> Counter[bytes]:
    """Measures the prose that only one of them has. A menu may be longer than a notice."""
    sizes = Counter[bytes]()
    for piece in (one for one in page.pieces if one.kind is Kind.PROSE):
        having = [by.url.key for by in holders if not by.forms.isdisjoint(piece.forms)]
        if len(having) == 1:
            sizes[having[0]] += len(piece.text)
    return sizes


def _viewed(page: Reading, others: Sequence[Address]) -> list[Address]:
    """Returns the addresses beside which the page is a view.

    Articles may all end in one name, as /4501/page.htm and /4502/detail do. So a name in common
    counts only if it is a file's, or if the page lies under a kept item of its own.
    """
    address = page.address
    if is_static(page.url):
        return []
    above = [one for one in others if address.is_under(one)]
    return [
        one
        for one in filter(address.is_view_beside, others)
        if not (address.only_ends_like(one) and all(map(one.is_under, above)))
    ]


def _added_lines(page: Reading, kept: Sequence[Reading]) -> list[Piece]:
    """Returns the lines that a view of an item has, and no page of another template."""
    address = page.address
    others = [one for one in kept if one.address.template != address.template]
    if not any(address.is_view_beside(by.address) or address.extends(by.address) for by in others):
        return []
    lines = (one for one in page.pieces if one.kind in (Kind.PROSE, Kind.LINE))
    # A line that is only the item's own name adds nothing.
    telling = (one for one in lines if (one.words or one.numbers) and not one.has_stamp)
    return [one for one in telling if all(by.forms.isdisjoint(one.forms) for by in others)]


def _take_entries(shares: _Shares, page: Reading, kept: Sequence[Reading]) -> None:
    """A log's entry is a line with a hash. Many pages show it, and any of them may hold it.

    They also hold the row above it, which is its date, and a row that quotes it after a label, as
    "Comment: | Add the notes" does.
    """
    hashes = page.hashes
    for by in kept:
        if by.address.template == page.address.template or hashes.isdisjoint(by.hashes):
            continue
        shares.take(by, [one for one in shares.of_kind(Kind.LINE, Kind.BYLINE) if one.hashes])
        lines = [one for one in by.pieces if one.kind is not Kind.LABEL]
        above = {one.text for one, entry in pairwise(lines) if entry.hashes & hashes}
        entries = "\n".join(one.text for one in lines if one.hashes & hashes)
        rows = (one for one in shares.left if one.is_row)
        shares.give(by, [one for one in rows if one.text in above or _quotes(one, entries, kept)])


def _quotes(row: Piece, entries: str, kept: Sequence[Reading]) -> bool:
    label, _, value = row.text.strip("|").partition("|")
    is_quoted = len(value) >= _LEAST_QUOTED and "|" not in value and value in entries
    return is_quoted and any(f"|{label}|" in by.text for by in kept)


def _has_figures(page: Reading, siblings: Sequence[Reading]) -> bool:
    """Two weeks may both say "Do exercises 4 to 10." Their headings then tell them apart."""
    lines = (one for one in page.pieces if one.kind in (Kind.PROSE, Kind.LINE) and one.numbers)
    said = (one for one in lines if count_words(one.gist) >= BUTTON_WORDS and not one.has_stamp)
    is_own = (any(by.forms.isdisjoint(one.forms) for by in siblings) for one in said)
    return not page.address.hashes and any(is_own)


def _ordered_lines(page: Reading, kept: Sequence[Reading]) -> list[tuple[str, Piece]]:
    """A row around a link needs no place in a sibling if a page of another template has it."""
    others = [one for one in kept if one.address.template != page.address.template]
    return [
        (written, piece)
        for written, piece in page.in_order
        if piece.kind is not Kind.BYLINE or not any(piece.text in by.forms for by in others)
    ]


def _out_of_order(
    page: Reading, lines: Sequence[tuple[str, Piece]], sibling: Reading, masks: bool
) -> list[Piece]:
    """Returns the lines that a page of its own template lacks, as written and in their order.

    Two answer keys have the same lines, "A" to "D", and two checklists differ only in their ticks.
    With `masks` the page is a list or a view, whose headings and own name say nothing. If it
    extends the other's URL, it may add a line that names it, as the views of other items do.
    """
    left, at = [], 0
    theirs, is_base = sibling.in_order, page.address.extends(sibling.address)
    for written, piece in lines:
        if masks and piece.kind is Kind.HEADING:
            continue
        gist = piece.gist if masks and piece.is_masked else None
        if gist and is_base and gist not in sibling.gists:
            continue
        places = range(at, len(theirs))
        found = next(
            (n for n in places if theirs[n][0] == written or theirs[n][1].gist == gist), -1
        )
        if found < 0:
            left.append(piece)
        at = max(at, found + 1)
        if len(left) > _MOST_OUT_OF_ORDER:
            break
    return left


def _take_captions(
    shares: _Shares, page: Reading, kept: list[Reading], is_sample: bool, is_archive: bool
) -> None:
    """A list or a view heads and labels what it shows: "Tag: maths", or "Log of intro.md".

    Such a caption is held if kept pages, or the page's own URL, have all its words. A number
    must come from a page of another template, since a mark or a date may be all that rows differ
    in. Only an archive's, a folder's and a tool's numbers say nothing.
    """
    address = page.address
    own = set(tokens_in(unquote(f"{page.url.path} {page.url.query}")))
    counts_numbers = not (is_archive or (is_sample and address.rank.is_tool))
    for piece in filter(shares.may_mask, shares.of_kind(*_CAPTIONS)):
        needs_numbers = counts_numbers and not (is_sample and piece.kind is Kind.HEADING)
        words, numbers = {*piece.words} - own, {*piece.numbers} - own if needs_numbers else set()
        holders = []
        for by in kept:
            wanted = len(words) + len(numbers)
            words -= by.tokens
            if by.address.template != address.template:
                numbers -= by.tokens
            holders += [by.url.key] * (len(words) + len(numbers) < wanted)
        if piece.gist and not (words or numbers):
            shares.left.remove(piece)
            shares.sizes.update(holders)


def _new_words(page: Reading, own: list[Piece], kept: Sequence[Reading]) -> int:
    """A sentence that only has other numbers, as a calendar's "Nothing on 3 May", is not new."""
    texts = {
        " ".join(one.words)
        for one in own
        if one.kind is Kind.PROSE
        or (one.kind in (Kind.LINE, Kind.BYLINE) and count_words(one.gist) >= LEAST_LINE_WORDS)
    }
    for by in kept:
        if texts and not (_heads_with(by, page) or by.address.is_list):
            texts.difference_update(" ".join(one.words) for one in by.pieces)
    return sum(map(count_words, texts))


def may_own(holder: Reading, page: Reading, is_sample: bool = False) -> bool:
    """Says whether `holder` is as good an owner as `page`, of a text that both have."""
    theirs, ours = holder.address, page.address
    if (forth := _heads_with(page, holder)) != _heads_with(holder, page):
        return forth
    if theirs.rank.is_tool != ours.rank.is_tool:
        may_be_a_post = not (is_sample or named_tool(ours))  # as /posts/history/ is
        return ours.rank.is_tool and not (may_be_a_post and theirs.is_list)
    if is_sample and not theirs.is_list:
        return True
    for points in (_names_as_original, _is_view_of, _compiles):
        if (forth := points(page, holder)) != points(holder, page):
            return forth
    if theirs.template == ours.template:
        return theirs.rank <= ours.rank
    return (theirs.rank, len(holder.url.href)) <= (ours.rank, len(page.url.href))


def _names_as_original(page: Reading, other: Reading) -> bool:
    """Some sites name their front page as the original of every page."""
    return page.canonical == other.url.key and not other.address.is_list


def _is_view_of(page: Reading, other: Reading) -> bool:
    """/news/7 is no view of /news, which shows it among others."""
    if not page.address.extends(other.address) or other.address.is_list:
        return False
    added = set(page.address.parameters).difference(other.address.parameters)
    is_tab = bool(added) and all(is_kind(name) or not value for name, value in added)
    return is_tab or not _compiles(other, page)


def _heads_with(page: Reading, other: Reading) -> bool:
    """A list links to an article in a heading. So may an article to its tag, which is larger."""
    is_larger = len(page.text) > len(other.text)
    return other.url.key in page.teasers and (is_larger or not other.address.is_list)


def _compiles(page: Reading, other: Reading) -> bool:
    """A manual on one page does not take its chapters' place."""
    is_larger = len(page.text) > _SIZE_RATIO * len(other.text)
    return is_larger and other.address.rank[:2] <= page.address.rank[:2]
