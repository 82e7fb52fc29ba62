"""What a calendar's page shows whatever it lists: the date that it is for, and its grid of days.

Both follow from its URL, so they are no content. Every other date on the page is.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from netres.html.dates import MONTH, WEEKDAY, dates_in
from netres.html.page import Page
from netres.links.url_dates import Date, date_of
from netres.model.urls import Url, parse
from netres.policies.content.lines import Line, masked

_MONTH_OF_A_YEAR = re.compile(
    rf"\b{MONTH}\.?,? (?:19|20)\d\d\b|(?:19|20)\d\d ?[-/.年] ?\d\d?(?!\d)(?: ?月)?"
    r"|\b\d\d?[/.](?:19|20)\d\d\b"
)
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_WEEK_OF_A_YEAR = re.compile(r"\b(?:(?:19|20)\d\d-W?\d\d|[Ww]eek \d\d?)\b(?!-)")
_WEEKDAY = re.compile(rf"\b{WEEKDAY}\b|(?:星期|[周週])[一二三四五六日天]")
_CELLS = re.compile(r"[|\s]*(?:\d\d?(?:[|\s]+|$))+")
_TIMES = re.compile(rf"\b(?:{MONTH}|(?:19|20)\d\d|[0-4]?\d|5[0-3])\b")  # up to the 53rd week
# "Thursday, 01 July", as a cell says it for screen readers, and then its own number.
_NAMED_DAY = re.compile(
    rf"(?:{_WEEKDAY.pattern}),? ?(?:\d\d? {MONTH}|{MONTH} \d\d?|\d\d?月 ?\d\d?日)"
    r"(?: ?[0-3]?\d(?![^|]))?"
)
_LONGEST_CELLS, _LEAST_EVEN_CELLS = 400, 20
_DIGITS = re.compile(r"\d+")
_DAYS_OF_EVERY_MONTH = bytes(range(1, 29))
_WEEK, _WORKING_WEEK = 7, 5
_MOST_CHARS = 20_000  # of a document
_MOST_DATED = 50  # lines, among which a list of days is sought


class Calendar(NamedTuple):
    """A page for a date, which links to the same page for other dates."""

    own: Date
    neighbours: list[Url]
    steps: set[int]  # the days from it to each of them

    def grid(self, lines: Sequence[str]) -> set[int]:
        """Returns the places of the lines that count through a month with nothing in between."""
        places: set[int] = set()
        for is_cells, run in groupby(range(len(lines)), lambda n: bool(_CELLS.fullmatch(lines[n]))):
            found = list(run)
            if is_cells and _counts_days([lines[n] for n in found]):
                places.update(found)
        return places

    def even_cells(self, lines: Sequence[str]) -> dict[int, str]:
        """Makes one line of a month's cells that say the same but for their days."""
        cells: dict[str, dict[int, str]] = defaultdict(dict)
        for n, line in enumerate(lines):
            if len(line) <= _LONGEST_CELLS and (bare := _NAMED_DAY.sub("", line)) != line:
                cells[" ".join(dict.fromkeys(re.findall(r"\w+", bare)))][n] = line
        for bare, found in cells.items():
            if len({*_NAMED_DAY.findall(" ".join(found.values()))}) >= _LEAST_EVEN_CELLS:
                return dict.fromkeys(found, "") | {min(found): bare}
        return {}

    def even_days(self, lines: Sequence[str]) -> dict[int, str]:
        """Returns the lines of a list of its days, less their dates, if all days say the same."""
        dated = {n: found[0] for n, one in enumerate(lines) if len(found := dates_in(one)) == 1}
        dated = dict(islice(dated.items(), _MOST_DATED))
        for first, (_, days) in dated.items():
            for day in map(date.toordinal, days):
                places = _following_days(dated, first, day)
                if len(places) < _WORKING_WEEK or abs(day - self.own.days) >= _WEEK:
                    continue
                bare = {n: _WEEKDAY.sub("", lines[n].replace(dated[n][0], "")) for n in places}
                said = {(bare[n], *lines[n + 1 : until]) for n, until in pairwise(places)}
                last = bare[places[-1]], *lines[places[-1] + 1 :][: places[1] - first - 1]
                return bare if said == {last} else {}
        return {}

    def own_dates(self, heading: str) -> list[str]:
        """Returns the page's date as a heading writes it: "1 March 2027", "2027年3月" or "2027".

        A week's number or a weekday beside it is a part of it.
        """
        if dates := dates_in(heading):
            own = [text for text, days in dates if self.own.days in map(date.toordinal, days)]
            return own and own + _WEEK_OF_A_YEAR.findall(heading) + _WEEKDAY.findall(heading)
        if self.own.unit == "year":
            years = _YEAR.findall(heading)
            return [one for one in years if date(int(one), 1, 1).toordinal() == self.own.days]
        # A month may be named by the time at which it begins.
        is_month = self.own.unit == "month" or not self.steps.isdisjoint(range(28, 32))
        return _MONTH_OF_A_YEAR.findall(heading) if is_month else []

    def own_span(self, line: str) -> list[str]:
        """Returns the two dates in "From 02/21/2027 to 03/02/2027", if the page is for that span.

        The span then has the page's date in it, and is as long as a step to a neighbour.
        """
        if len(dates := dates_in(line)) != 2:
            return []
        firsts, lasts = (list(map(date.toordinal, days)) for _, days in dates)
        spans = (range(first, last + 1) for first in firsts for last in lasts)
        is_own = any(self.own.days in span and len(span) in self.steps for span in spans)
        return [text for text, _ in dates] if is_own else []


class Wording(NamedTuple):
    """What a document for a date says, less any number that may name a time.

    A calendar may offer each of its empty pages as a PDF, and those all have one wording.
    """

    mark: str

    @classmethod
    def of(cls, href: str, text: str) -> "Wording | None":
        if not (text.strip() and (url := parse(href)) and is_dated(url)):
            return None
        words = _TIMES.sub("", re.sub("[年月日]", " ", text[:_MOST_CHARS]))
        return cls(xxh3_64_hexdigest("".join(re.findall(r"\w+", words)).encode(errors="ignore")))


def undated(page: Page, lines: list[Line]) -> tuple[list[Line], str, list[Url]]:
    """Returns its lines and title less what a calendar's URL explains, and its neighbours."""
    if calendar := _calendar_of(page):
        grid = calendar.grid(texts := [one.text for one in lines])
        if grid or page.url.query:
            days = calendar.even_cells(texts) or calendar.even_days(texts)
            title = masked(page.title, calendar.own_dates(page.title))
            bare = [
                one._replace(text=days[n] if n in days else _without_dates(one, calendar))
                for n, one in enumerate(lines)
                if n not in grid
            ]
            if (bare, title) != (lines, page.title):
                return bare, title, calendar.neighbours
    return lines, page.title, []


def _without_dates(line: Line, calendar: Calendar) -> str:
    dates = calendar.own_span(line.text)
    if line.is_heading and not dates:
        dates = calendar.own_dates(line.text)
    return masked(line.text, dates)


def is_dated(url: Url) -> bool:
    """Its query names a day, a month or a year. A date in a path is as often an article's."""
    return bool(url.query and date_of(url))


def _calendar_of(page: Page) -> Calendar | None:
    if not (own := date_of(page.url)):
        return None
    dates = {one: date_of(one) for one in page.links if is_of_series(one, page.url)}
    steps = {one: abs(other.days - own.days) for one, other in dates.items() if other}
    neighbours = [one for one, step in steps.items() if step]
    return Calendar(own, neighbours, set(steps.values())) if neighbours else None


def is_of_series(link: Url, url: Url) -> bool:
    """Says whether `link` is the page `url` for any date."""
    if url.query:
        return (link.authority, link.path) == (url.authority, url.path) and is_dated(link)
    return _DIGITS.sub("", link.href) == _DIGITS.sub("", url.href)


def _following_days(dated: Mapping[int, tuple[str, list[date]]], first: int, day: int) -> list[int]:
    """Returns the places of the dated lines from `first` on, for as long as each is a day later."""
    places: list[int] = []
    for place, (_, days) in dated.items():
        if place >= first:
            if day + len(places) not in map(date.toordinal, days):
                break
            places.append(place)
    return places


def _counts_days(lines: Sequence[str]) -> bool:
    """A row of eight cells starts with its week's number."""
    rows = (one.split("|", 2)[2] if one.count("|") == _WEEK + 1 else one for one in lines)
    days = bytes(int(cell) for row in rows for cell in _DIGITS.findall(row))
    return _DAYS_OF_EVERY_MONTH in days and len(days) <= 6 * _WEEK
