"""Tells a page that has changed from one in which only a clock or a token has."""

import re
from datetime import UTC, datetime, timedelta

_NAMES = (
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|[ap]m"
    r"|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b|(?:星期|周)[一二三四五六日天]|[上下]午"
)
_DATE = re.compile(r"(?<!\d)(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)")
_TIME = re.compile(r"(?<![\d:])\d\d?:(\d\d):(\d\d)(?!\d)")
_UNIX = re.compile(r"(?<![\d.])(\d{10})(?:\d{3}){0,3}(?:\.\d+)?(?!\d)")
_STAMP = re.compile(
    rf"{_DATE.pattern}|\d\d?:\d\d(?::\d\d)?(?:\.\d+)?|\d{{1,9}}(?:\.\d+)? ?(?:ms\b|s\b|sec|秒)"
    rf"|(?:\d\d? )?(?:{_NAMES})(?: {{1,2}}\d\d?(?![\d:]))?(?:,? \d{{4}})?",
    re.I,
)
_CLOCK_LABEL = re.compile(
    r"\b(?:(?:generated|rendered|served|processed) (?:at|on|in)|(?:server|current|local) time"
    r"|time now)\b|(?:当前|现在|服务器|系统|生成|执行)时间|现在是|今天是",
    re.I,
)
_TOKEN = re.compile(
    # One that is named, as in ";jsessionid=0A1B2C3D" or "Request id: 7f3a9c01".
    r"(?:token|nonce|csrf|formhash|\bsid|sess(?:ion)?.?id|session|signature|(?:request|trace|ray).id)"
    r"\W{1,4}(?=[\w%+-]{0,200}\d)[\w%+-]{6,}"
    # Random hex among words. In a URL it may name a file, and then another one is a real change.
    r"|(?<![^\s:：])(?:[0-9a-f]{16,32}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?![\w-]|\.\w)",
    re.I,
)
_ANY_NUMBER = re.compile(rf"(?<![a-z])[a-z]*+\d[a-z\d]*+|{_NAMES}", re.I)
_ZONE_STEP = 1800  # nearly every time zone is a whole number of half hours from UTC
_CLOCK_ERROR = 120
_DAY = 86_400


def same_content(old: str, old_time: float, new: str, new_time: float) -> bool:
    """Whether two main texts, fetched at these Unix times, differ only in clocks and tokens.

    A time counts as a clock only if it is labelled as one or shows when the page was fetched:
    an exam that moves from 10:00 to 14:00 is a change.
    """
    before, after = old.split("\n"), new.split("\n")
    return len(before) == len(after) and all(
        one == other or _steady(one, old_time) == _steady(other, new_time)
        for one, other in zip(before, after, strict=True)
    )


def same_surroundings(old: str, new: str) -> bool:
    """Around the main text any number may differ: a clock, a token or a count of visitors."""
    before, after = (_ANY_NUMBER.sub("0", _TOKEN.sub("0", text)) for text in (old, new))
    return before == after


def _steady(line: str, fetched: float) -> str:
    line = _TOKEN.sub("0", line)
    line = _UNIX.sub(lambda found: "0" if abs(int(found[1]) - fetched) < _DAY else found[0], line)
    return _STAMP.sub("0", line) if _CLOCK_LABEL.search(line) or _is_now(line, fetched) else line


def _is_now(line: str, fetched: float) -> bool:
    for minutes, seconds in _TIME.findall(line):
        error = (60 * int(minutes) + int(seconds) - fetched) % _ZONE_STEP
        if min(error, _ZONE_STEP - error) <= _CLOCK_ERROR:
            return True
    if re.search(r"\d:\d\d", line):  # a time that is not now, such as a deadline later today
        return False
    now = datetime.fromtimestamp(fetched, UTC)
    today = {(now + timedelta(hours=hours)).timetuple()[:3] for hours in (-12, 0, 14)}
    return any(tuple(map(int, date)) in today for date in _DATE.findall(line))
