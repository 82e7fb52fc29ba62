"""Pages for a date, which a site can make for any date, and how they differ from pages of data."""

import re
import time
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from netres.html.dates import MONTH, WEEKDAY
from netres.links.url_dates import date_of
from netres.model.urls import Url

_NAMES = re.compile(
    rf"\b(?:{MONTH}|{WEEKDAY})(?![A-Za-z])"
    r"|(?<=\d)(?:st|nd|rd|th)\b|[〇一二三四五六七八九十]|(?<=[期周週])[日天]"
)

_NUMBER = re.compile(r"\d{1,40}(?:[.,]\d{1,40})*")
_DATE_OR_CLOCK = re.compile(
    r"\d{4} ?[-/.年] ?\d\d?(?: ?[-/.月] ?\d\d?)?(?!\d)"
    r"|\d\d?/\d\d?(?:/\d{2,4})?|\d\d?:\d\d(?::\d\d)?"
)
_PAGER_REACH = 10  # a pager shows the numbers around the page's own
_WEEKS = 53
_BUCKETS = 16
_FEW_BUCKETS = 4  # two changed numbers alter at most so many


class Numbers(NamedTuple):
    """A page's numbers, less those that its URL or a calendar explains."""

    sketch: str  # two hex digits for each bucket of them
    has_days: bool  # it counts through the days of a week or a month


def pages_between(referrer: Url, url: Url, neighbours: Iterable[Url]) -> int:
    """Counts the pages that a link jumped over, in the page's shortest step. No dates give 1.

    From May to next May is 12 if May links to June too. A chain of yearly reports skips nothing.
    """
    start, here = date_of(referrer), date_of(url)
    if start is None or here is None:
        return 1
    steps = [abs(date.days - here.days) for date in (start, *map(date_of, neighbours)) if date]
    return max(1, round(steps[0] / min(filter(None, steps), default=1)))


def read_numbers(text: str, url: Url) -> Numbers:
    found = _NUMBER.findall(_DATE_OR_CLOCK.sub(" ", text))
    whole = [int(one) if one.isdigit() else None for one in found]
    steps = bytes(a is not None and a < 31 and b == a + 1 for a, b in pairwise(whole))
    has_days = b"\1" * (4 if date_of(url) else 27) in steps
    own = [int(one) for one in re.findall(r"\d{1,40}", url.href[len(url.origin) :])]
    sums = [0] * _BUCKETS
    for written, value in zip(found, whole, strict=True):
        if value is not None and (
            (has_days and (value <= _WEEKS or len(written) == 4))
            or any(abs(value - one) <= _PAGER_REACH for one in own)
        ):
            continue
        mixed = crc32(written.encode())
        sums[mixed % _BUCKETS] += (mixed >> 8) % 255 + 1
    return Numbers(bytes(one % 256 for one in sums).hex(), has_days)


def emptiness(numbers: Numbers, sketch_before: str, url: Url) -> float:
    """Weighs a page for NETRES_MAX_LOOKALIKES, from 0 if it has new data to 1 if it has none.

    A number or two may be data, or a visitors' counter. Data for a date may be measured, or
    worked out for any date, as the times of sunrise are.
    """
    sketches = map(bytes.fromhex, (numbers.sketch, sketch_before or numbers.sketch))
    changed = sum(a != b for a, b in zip(*sketches, strict=True))
    date = date_of(url)
    if not (date or numbers.has_days):
        return 0 if changed > _FEW_BUCKETS else 1 / 4 if changed else 1
    if changed <= _FEW_BUCKETS:
        return 1
    is_past = date and 1900 <= date.year <= time.gmtime().tm_year
    return 1 / 30 if is_past else 1 / 4


def without_names(text: str) -> str:
    """Removes the names of months and weekdays."""
    return _NAMES.sub("", text)
