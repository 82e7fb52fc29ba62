"""What a page has of its own that may earn its template more requests."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from netres.policies.content.calendars import is_dated
from netres.policies.content.reading import (
    BUTTON_WORDS,
    Kind,
    Piece,
    Reading,
    count_words,
    tokens_in,
)

_LEAST_ROWS = 3  # of its own, that make a page a table
_OF_A_CALENDAR = re.compile(r"[0-2]?\d|3[01]|(?:19|20)\d\d|\d+(?:[-/:].*|\.\d+\..*)")


def data_of(page: Reading, own: list[Piece], kept: Sequence[Reading]) -> set[str]:
    """Returns its own pictures, rows and lines. Each earns once on a site.

    A picture with a query may be a captcha. A line whose words are on a page of another template
    is a counter, such as of visits.
    """
    others = (by for by in kept if by.address.template != page.address.template)
    counters = (one for by in others for one in by.pieces if one.numbers or one.is_row)
    lines = [one for one in own if one.kind in (Kind.LINE, Kind.PROSE) and not one.has_stamp]
    frame = {tuple(one.words) for one in counters} - {()} if lines else set()
    lines = [one for one in lines if tuple(one.words) not in frame]
    data = {one.text for one in own if one.is_picture and "?" not in one.text}
    if len(rows := [one for one in lines if one.is_row]) >= _LEAST_ROWS:
        data.update(" ".join(one.words + _figures(one)) for one in rows)
    if not page.address.hashes:  # each revision has a line or two about itself
        data.update(_short_texts(page, lines))
    return data


def _short_texts(page: Reading, lines: Sequence[Piece]) -> Iterator[str]:
    """Yields "Room 204" and "Do exercises 6 to 12", but not "Week 6 is empty" at ?week=6."""
    has_dates = is_dated(page.url) or page.address.has_time
    in_url = set(tokens_in(unquote(page.url.query)))
    for line in lines:
        words, figures, is_phrase = line.words, _figures(line), False
        if not (line.is_row or has_dates):
            figures += [one for one in line.numbers if len(one) <= 2 and one not in in_url]
            words = [one for one in words if one not in in_url]
            is_phrase = count_words(" ".join(words)) > BUTTON_WORDS
        if is_phrase or (words and figures):
            yield " ".join(words + figures)


def _figures(line: Piece) -> list[str]:
    """Only a number's last two digits count, so that a counter cannot be new for ever."""
    return [one[-2:] for one in line.numbers if not _OF_A_CALENDAR.fullmatch(one)]
