"""Keeps what a site's pages all ask for, so that its scripts are not fetched again for each."""

import re
import time
from collections import OrderedDict
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

_ENTRY_BYTES = 2000
_SECONDS = 600
_MAX_AGE = re.compile(r"\bmax-age=(\d{1,10})")
_T = TypeVar("_T")


class Reply(NamedTuple):
    status: int
    headers: Sequence[tuple[str, str]]
    body: bytes


class SizedCache(Generic[_T]):
    """Keeps each value for a time. Over its size, it drops the least recently used."""

    def __init__(self, most_bytes: int) -> None:
        self._entries = OrderedDict[object, tuple[_T, int, float]]()
        self._room = most_bytes

    def get(self, key: object) -> _T | None:
        value, _, until = self._entries.get(key, (None, 0, 0.0))
        if until <= time.monotonic():
            return None
        self._entries.move_to_end(key)
        return value

    def put(self, key: object, value: _T, size: int, seconds: float) -> None:
        if key in self._entries:
            self._room += self._entries.pop(key)[1]
        self._entries[key] = value, size, time.monotonic() + seconds
        self._room -= size
        while self._room < 0:
            self._room += self._entries.popitem(last=False)[1][1]


class ReplyCache(SizedCache[Reply]):
    def offer(self, key: object, reply: Reply, is_script: bool) -> None:
        if seconds := _lifetime(reply, is_script):
            headers = [pair for pair in reply.headers if pair[0].lower() != "set-cookie"]
            self.put(key, reply._replace(headers=headers), _ENTRY_BYTES + len(reply.body), seconds)


def _lifetime(reply: Reply, is_script: bool) -> int:
    """Returns how long a reply may be cached.

    A script is taken to be a file. Data may differ at each request, unless its headers tell.
    """
    headers = {name.lower(): value.lower() for name, value in reply.headers}
    control = headers.get("cache-control", "")
    if "no-store" in control or re.search(r"\*|referer", headers.get("vary", "")):
        return 0
    if reply.status in (301, 308, 404, 410) or (is_script and reply.status == 200):
        return _SECONDS
    if "no-cache" in control or reply.status not in (200, 302, 307):
        return 0
    if age := _MAX_AGE.search(control):
        return min(int(age[1]), _SECONDS)
    return _SECONDS if reply.status == 200 and "last-modified" in headers else 0
