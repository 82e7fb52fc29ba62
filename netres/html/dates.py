"""Reads dates as people print them, and writes them in ISO 8601."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime

__all__ = ["MONTH", "WEEKDAY", "dates_in", "iso_date"]

_MONTH_NAMES = (
    "jan january januar janvier enero janeiro gennaio januari января",
    "feb february februar février febrero fevereiro febbraio februari февраля",
    "mar march mär märz mars marzo março maart maret марта",
    "apr april avril abril aprile апреля",
    "may mai mayo maio maggio mei мая",
    "jun june juni juin junio junho giugno июня",
    "jul july juli juillet julio julho luglio июля",
    "aug august août agosto augustus agustus августа",
    "sep sept september septembre septiembre setembro settembre сентября",
    "oct october okt oktober octobre octubre outubro ottobre октября",
    "nov november novembre noviembre novembro ноября",
    "dec december dez dezember décembre diciembre dezembro dicembre desember декабря",
)
_MONTHS = {name: at for at, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
# A pattern for the name of any month, in any case. It has no group, and no word boundary.
MONTH = f"(?i:{'|'.join(sorted(_MONTHS, key=len, reverse=True))})"
WEEKDAY = r"(?:Mon|Tue|Tues|Wed|Wednes|Thu|Thurs|Fri|Sat|Satur|Sun)(?:day)?"

_YEAR, _DAY = r"(?P<year>(?:19|20)\d\d)(?!\d)", r"(?P<day>\d\d?)(?!\d)"
_NAME, _NUMBER = rf"(?P<month>{MONTH})\.?", r"(?P<month>\d\d?)"
_FORMS = [
    re.compile(rf"(?<![\da-z])(?<!\d\.){form}", re.IGNORECASE)
    for form in (
        rf"{_YEAR} ?[-/.年년] ?{_NUMBER} ?[-/.月월] ?{_DAY}[日일]?",
        rf"{_NAME} {_DAY}(?:st|nd|rd|th|\.)?,? {_YEAR}",
        rf"{_DAY}(?:st|nd|rd|th|er|\.)?[ -](?:of |de )?{_NAME},?[ -](?:de )?{_YEAR}",
        rf"{_DAY}\.{_NUMBER}\.{_YEAR}",
        rf"(?P<either>\d\d?)[-/]{_DAY}[-/]{_YEAR}",
    )
]
_CHINESE_DIGITS = str.maketrans("〇○零ОOＯ０一二三四五六七八九", "0000000123456789")
_CHINESE_DATE = re.compile(
    r"([一二][〇○零ОOＯ0０一二三四五六七八九]{3}) ?年 ?([一二三四五六七八九十元]{1,2}) ?月"
    r" ?([一二三四五六七八九十廿卅]{1,3}) ?[日号號]"
)
_HALF_WIDTH = str.maketrans("０１２３４５６７８９－．／：", "0123456789-./:")
_HAS_YEAR = re.compile(r"(?:19|20)\d\d")
_CLOCK = re.compile(
    r"(?:T|,? ?(?:at |- )?)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?"
    r" ?(?:([ap])\.?m\b\.?)? ?(Z\b|(?:UTC|GMT)\b(?![+-])|[+-]\d\d:?\d\d)?",
    re.IGNORECASE,
)
_MAX_CHARS = 300
_UNIX_TIMES = range(315_532_801, 4_102_444_800)  # from 1980 to 2100
# Unix time 0, east and west of Greenwich. It is how a missing date gets printed.
_NO_DATES = (date(1970, 1, 1), date(1969, 12, 31))


def iso_date(value: object, since: int = 1980, within: int = _MAX_CHARS) -> str | None:
    """Returns the first date in `value`, with the time and the zone that follow it, if any.

    A bare number is read as Unix seconds or milliseconds. The result is None if the date is before
    the year `since`, ends after the first `within` characters, or could mean two days: 03/04/2024
    is in March or in April, depending on the country.
    """
    if not isinstance(value, str | int):
        return None
    text = " ".join(str(value)[:_MAX_CHARS].split())
    if text.isdecimal():
        seconds = int(text) // (1000 if len(text) > 11 else 1)
        return datetime.fromtimestamp(seconds, UTC).isoformat() if seconds in _UNIX_TIMES else None
    text = text if text.isascii() else text.translate(_HALF_WIDTH)
    if "年" in text:
        text = _CHINESE_DATE.sub(_in_digits, text)
    if not _HAS_YEAR.search(text):
        return None
    matches = filter(None, (form.search(text) for form in _FORMS))
    found = min(matches, key=re.Match.start, default=None)
    if found is None or found.end() > within:
        return None
    days = _days(found)
    if len(days) != 1 or days[0].year < since or days[0] in _NO_DATES:
        return None
    return _with_time(days[0], _CLOCK.match(text, found.end()))


def dates_in(text: str) -> list[tuple[str, list[date]]]:
    """Returns each date as it is written, in order, with the one or two days that it may mean."""
    if not _HAS_YEAR.search(text):
        return []
    matches = [found for form in _FORMS for found in form.finditer(text)]
    return [(found[0], _days(found)) for found in sorted(matches, key=re.Match.start)]


def _in_digits(found: re.Match[str]) -> str:
    """Rewrites 二〇二四年三月二十五日 as 2024年3月25日."""

    def number(words: str) -> str:
        words = words.replace("元", "一").replace("廿", "二十").replace("卅", "三十")
        tens, ten, ones = words.rpartition("十")
        return f"{tens or '一'}{ones or '〇'}" if ten else ones

    return f"{found[1]}年{number(found[2])}月{number(found[3])}日".translate(_CHINESE_DIGITS)


def _days(found: re.Match[str]) -> list[date]:
    year, day = int(found["year"]), int(found["day"])
    if either := found.groupdict().get("either"):
        readings = {(int(either), day), (day, int(either))}
    elif found["month"].isdecimal():
        readings = {(int(found["month"]), day)}
    else:
        readings = {(_MONTHS.get(found["month"].casefold(), 0), day)}
    days = []
    for month, day in readings:
        with suppress(ValueError):
            days.append(date(year, month, day))
    return days


def _with_time(day: date, clock: re.Match[str] | None) -> str:
    if clock is None:
        return day.isoformat()
    hour, minute, second, half, zone = clock.groups("")
    hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
    offset = "Z" if zone.isalpha() else zone
    try:
        moment = datetime.fromisoformat(f"{day}T{hours:02}:{minute}:{second or '00'}{offset}")
    except ValueError:
        return day.isoformat()
    return moment.isoformat()
