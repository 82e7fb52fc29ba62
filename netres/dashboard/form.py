"""Turns the form into a crawl's arguments.

`-a seeds` and `-a keywords` also take the path of a file, which the form must never reach.
"""

import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from netres.config import read_number
from netres.crawl.arguments import read_crawl_name
from netres.errors import NetresError
from netres.lists import read_seeds
from netres.terminal import plain


class Spider(NamedTuple):
    name: str
    collects: str
    built_in: str = ""  # what it crawls when it is given no seeds
    needs_keywords: bool = False


_COURSES = "the built-in course sites"
SPIDERS = (
    Spider("combined", "Pages, questions and documents in one pass"),
    Spider("webpage", "Pages, breadth first"),
    Spider("focused", "Pages on a topic, best link first", needs_keywords=True),
    Spider("site", "One URL and everything below it"),
    Spider("quiz", "Solved questions with their answers", "the built-in Q&A sites"),
    Spider("pdf", "PDF documents", _COURSES),
    Spider("doc", "Word documents", _COURSES),
    Spider("ppt", "PowerPoint slides", _COURSES),
)

_FIELDS = ("spider", "seeds", "keywords", "limit", "crawl")
_MOST_BYTES = 100_000  # Linux takes 128 kB in one argument
_PATH = re.compile(r"[\"'“‘<]?\s*(?:[/\\~]|\.{1,2}[/\\]|[A-Za-z]:[/\\])")


class Command(NamedTuple):
    spider: str
    crawl: str
    arguments: tuple[str, ...] = ()  # each NAME=VALUE, for -a


def read_form(form: Mapping[str, Any]) -> Command:
    if unknown := [name for name in form if name not in _FIELDS]:
        raise NetresError(f"there is no field {unknown[0][:40]!r}: use {', '.join(_FIELDS)}")
    name, seeds, keywords, limit, crawl = (_text(field, form.get(field)) for field in _FIELDS)
    spider = next((one for one in SPIDERS if one.name == name), None)
    if spider is None:
        names = ", ".join(one.name for one in SPIDERS)
        raise NetresError(f"there is no spider {name[:40]!r}: use {names}")
    values = {
        "seeds": _seeds(seeds),
        "keywords": _keywords(keywords),
        "limit": limit and str(int(read_number("the limit", limit, least=1))),
    }
    if not (values["seeds"] or spider.built_in):
        raise NetresError(f"the {name} spider needs seeds: give a URL to start from")
    if spider.needs_keywords and not values["keywords"]:
        raise NetresError(f"the {name} spider needs a topic: give keywords")
    for field, value in values.items():
        if len(value.encode()) > _MOST_BYTES:
            raise NetresError(
                f"the {field} are too many for the form: put them in a file, and run "
                f"`netres crawl {name} -a {field}=FILE`"
            )
    arguments = tuple(f"{field}={value}" for field, value in values.items() if value)
    return Command(name, read_crawl_name(crawl or name), arguments)


def _text(field: str, value: Any) -> str:
    parts = value if isinstance(value, list) else [] if value is None else [value]
    if not all(type(part) in (str, int) for part in parts):
        raise NetresError(f"the field {field} is not text: give a string")
    return "\n".join(plain(line) for part in parts for line in str(part).splitlines()).strip()


def _seeds(text: str) -> str:
    words = [word for word in text.split() if word.strip(",;，；、")]
    for word in words:
        if not re.match(r"https?://", word, re.IGNORECASE):
            shown = word.rpartition("@")[2][:80]
            raise NetresError(f"the seed {shown!r} is not a URL: start it with http:// or https://")
    # A value that starts with "http" is never taken for a path.
    urls = [url.href for url in read_seeds(" ".join(words))]
    if any(re.match(r"https?://[^/]*@", url) for url in urls):
        raise NetresError("a seed holds a user name or password, which others would see: remove it")
    return " ".join(urls)


def _keywords(text: str) -> str:
    words = [word for part in re.split(r"[,;，；、\n]", text) if (word := part.strip())]
    for word in words:
        if _PATH.match(word):
            raise NetresError(f"the keyword {word[:80]!r} is a path: give the words themselves")
    value = "".join(f"{word}," for word in words)
    # A value with a comma is read as words, unless a file has that very name.
    while os.path.lexists(value):
        value += ","
    return value
