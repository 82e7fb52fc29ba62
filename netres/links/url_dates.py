"""The date that a URL names, as a calendar's or an archive's does."""

import re
from datetime import date
from typing import NamedTuple

from netres.model.urls import Url

# /2031/05/, /2031-05-01.html or ?date=2031-05, but not /2031/05/a-post
_WRITTEN = re.compile(
    r"[=/]((?:1[5-9]|2\d)\d\d)[-/](0?[1-9]|1[0-2])(?:[-/]([0-3]?\d))?"
    r"(?:/?(?:index)?\.\w{3,4}|/)?(?![^?&])"
)
_COMPACT = re.compile(
    r"[?&](?:y?m?d?|\w*(?:date|day|month))=(\d{4})(0[1-9]|1[0-2])([0-3]\d)?(?![^&])", re.I
)
_FIELD = re.compile(r"[?&](y|yr|year|m|mo|mon|month|d|day)=(-?\d{1,9})(?![^&])", re.I)
_UNIX_TIME = re.compile(r"[?&](?:t|ts|\w*(?:time|date|day|start)\w*)=(-?\d{9,10})(?![^&])", re.I)
_UNIX_EPOCH = date(1970, 1, 1).toordinal()
_YEAR_DAYS = 365.2425


class Date(NamedTuple):
    days: int  # of its first day, as `date.toordinal` counts them
    unit: str  # what the page is for: a year, a month or a day

    @property
    def year(self) -> int:
        """It may be one too low or too high at New Year."""
        return int(self.days / _YEAR_DAYS) + 1


def date_of(url: Url) -> Date | None:
    href = url.href[len(url.origin) :]
    if found := _WRITTEN.search(href) or (url.query and _COMPACT.search(href)):
        return _date(*found.groups())
    if not url.query:
        return None
    if found := _UNIX_TIME.search(href):
        return Date(_UNIX_EPOCH + int(found[1]) // 86_400, "day")
    fields = {name[0].lower(): value for name, value in _FIELD.findall(href)}
    # ?x=3&y=4 is a place.
    if "y" not in fields or (len(fields["y"]) != 4 and "year=" not in href.lower()):
        return None
    return _date(fields["y"], fields.get("m"), fields.get("d"))


def _date(year: str, month: str | None, day: str | None) -> Date:
    numbers = int(year), int(month or 1), int(day or 1)
    try:
        days = date(*numbers).toordinal()
    except ValueError:  # a calendar goes on to the year -1, and to the 13th month
        days = round((numbers[0] - 1 + (numbers[1] - 1) / 12) * _YEAR_DAYS) + numbers[2]
    return Date(days, "day" if day else "month" if month else "year")
