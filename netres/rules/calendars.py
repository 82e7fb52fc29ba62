"""Pages for a date, which a site can make for any date."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from netres.web.urls import Url

# /2031/05/, /2031-05-01.html or ?date=2031-05, but not /2031/05/a-post
_WRITTEN = re.compile(
    r"[=/]((?:1[5-9]|2\d)\d\d)[-/](0?[1-9]|1[0-2])(?:[-/]([0-3]?\d))?"
    r"(?:/?(?:index)?\.\w{3,4}|/)?(?![^?&])"
)
_COMPACT = re.compile(
    r"[?&](?:y?m?d?|\w*(?:date|day|month))=(\d{4})(0[1-9]|1[0-2])([0-3]\d)?(?![^&])", re.I
)
_FIELD = re.compile(r"[?&](y|yr|year|m|mo|mon|month|d|day)=(-?\d{1,9})(?![^&])", re.I)
_UNIX_TIME = re.compile(r"[?&](?:t|ts|\w*(?:time|date|day|start)\w*)=(\d{9,10})(?![^&])", re.I)
_NAMES = re.compile(
    r"\b(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|(?:Nov|Dec)(?:ember)?"
    r"|(?:Mon|Tue|Tues|Wed|Wednes|Thu|Thurs|Fri|Sat|Satur|Sun)(?:day)?)\b"
    r"|(?<=\d)(?:st|nd|rd|th)\b|[〇一二三四五六七八九十]|(?<=[期周週])[日天]"
)


class Date(NamedTuple):
    days: int  # since the year 0, roughly
    unit: str  # what the page is for: a year, a month or a day


def date_of(url: Url) -> Date | None:
    href = url.href[len(url.origin) :]
    if found := _WRITTEN.search(href) or (url.query and _COMPACT.search(href)):
        return _date(*found.groups())
    if not url.query:
        return None
    if found := _UNIX_TIME.search(href):
        return Date(int(found[1]) // 86_400, "day")
    fields = {name[0].lower(): value for name, value in _FIELD.findall(href)}
    # ?x=3&y=4 is a place.
    if "y" not in fields or (len(fields["y"]) != 4 and "year=" not in href.lower()):
        return None
    return _date(fields["y"], fields.get("m"), fields.get("d"))


def pages_between(referrer: Url, url: Url, neighbours: Iterable[Url]) -> int:
    """How far a link jumped, in the shortest step that the page offers. 1 with no dates.

    From May to next May is 12 if May links to June too. A chain of yearly reports skips nothing.
    """
    start, here = date_of(referrer), date_of(url)
    if start is None or here is None:
        return 1
    steps = [abs(date.days - here.days) for date in (start, *map(date_of, neighbours)) if date]
    return max(1, round(steps[0] / min(filter(None, steps), default=1)))


def without_names(text: str) -> str:
    """Those of months and weekdays, in English and Chinese."""
    return _NAMES.sub("", text)


def _date(year: str, month: str | None, day: str | None) -> Date:
    days = int(year) * 365 + int(month or 0) * 365 // 12 + int(day or 0)
    return Date(days, "day" if day else "month" if month else "year")
