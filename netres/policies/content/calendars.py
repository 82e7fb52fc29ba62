"""What a calendar's page shows whatever it lists: the date that it is for, and its grid of days.

Both follow from its URL, so they are no content. Every other date on the page is.
"""

import re
from collections.abc import Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple

from netres.html.dates import MONTH, dates_in
from netres.html.page import Page
from netres.links.url_dates import Date, date_of
from netres.model.urls import Url

_MONTH_OF_A_YEAR = re.compile(
    rf"\b{MONTH}\.?,? (?:19|20)\d\d\b|(?:19|20)\d\d ?[-/.年] ?\d\d?(?!\d)(?: ?月)?"
    r"|\b\d\d?[/.](?:19|20)\d\d\b"
)
_CELLS = re.compile(r"[|\s]*(?:\d\d?(?:[|\s]+|$))+")
_TIMES = re.compile(rf"\b(?:{MONTH}|(?:19|20)\d\d|[0-4]?\d|5[0-3])\b")  # up to the 53rd week
_DIGITS = re.compile(r"\d+")
_DAYS_OF_EVERY_MONTH = bytes(range(1, 29))
_WEEK = 7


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

    def own_dates(self, heading: str) -> list[str]:
        """Returns the page's date as a heading writes it: "1 March 2027", or "2027年3月"."""
        if dates := dates_in(heading):
            return [text for text, days in dates if self.own.days in map(date.toordinal, days)]
        return _MONTH_OF_A_YEAR.findall(heading) if self.own.unit == "month" else []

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


def is_dated(url: Url) -> bool:
    """Its query names a day, a month or a year. A date in a path is as often an article's."""
    return bool(url.query and date_of(url))


def calendar_of(page: Page) -> Calendar | None:
    if not (own := date_of(page.url)):
        return None
    dates = {one: date_of(one) for one in page.links if is_of_series(one, page.url)}
    steps = {one: abs(other.days - own.days) for one, other in dates.items() if other}
    neighbours = [one for one, step in steps.items() if step]
    return Calendar(own, neighbours, set(steps.values())) if neighbours else None


def is_of_series(link: Url, url: Url) -> bool:
    if url.query:
        return (link.authority, link.path) == (url.authority, url.path)
    return _DIGITS.sub("", link.href) == _DIGITS.sub("", url.href)


def without_times(text: str) -> str:
    """Returns a text's words and numbers, less any that may name a day, week, month or year."""
    return " ".join(re.findall(r"\w+", _TIMES.sub("", re.sub("[年月日]", " ", text))))


def _counts_days(lines: Sequence[str]) -> bool:
    """A row of eight cells starts with its week's number."""
    rows = (one.split("|", 2)[2] if one.count("|") == _WEEK + 1 else one for one in lines)
    days = bytes(int(cell) for row in rows for cell in _DIGITS.findall(row))
    return _DAYS_OF_EVERY_MONTH in days and len(days) <= 6 * _WEEK
