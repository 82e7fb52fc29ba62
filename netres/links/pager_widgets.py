"""Pagers that a library draws, as in laypage.render({count: 57, limit: 10, jump: callback}).

The page holds no link at all. Its call says how long the list is, and its callback builds the URL
of a page from a number that only the library knows.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import ceil, inf
from typing import NamedTuple

from netres.links.href_shapes import is_url
from netres.links.javascript import UNKNOWN, Findings
from netres.links.jstokens import tokenize
from netres.links.turning import is_number_field
from netres.model.urls import Url

__all__ = ["WIDGET_CALL", "next_pages", "read_widget"]

# Its name holds "pag" or "Pag". The options may follow one other argument, the number of items.
WIDGET_CALL = re.compile(r"ag(?<=[pP]ag)[\w.]{0,20}+\s*\((?:(?P<first>[^(){},]{0,60}+),)?\s*\{")
_PAGES = re.compile(r"(?:total|max)pages?(?:count|num)?|pages|page(?:count|total)")
_ITEMS = re.compile(r"count|total\w*|items|(?:data|record|item)s?(?:count|total)")
_SIZE = re.compile(r"limit|(?:page)?size|rows|showdata|(?:items)?(?:per|on)page")
_CURRENT = re.compile(r"cur(?:r|rent)?(?:page)?|page(?:no|num|index)")
_NUMBERED_PATH = re.compile(r"(?=.*(?:page|list|index))[\w./:-]*[/_-]\0(?:/|\.\w+)?", re.IGNORECASE)
_CONVERTED = re.compile(r"(?:parseInt|Number)\(([^(),]*)(?:,10)?\)")
_LONGEST_OPTIONS = 5000  # characters
_MOST_CALLS = 10

_Variables = Mapping[str, Sequence[object]]


class Widget(NamedTuple):
    """What a script's calls say of their list."""

    pages: float  # the most that it may have: 0 with no pager, inf if unknown
    size: int  # of a page, or 0 if unknown
    current: int  # 1 if unknown


def read_widget(code: str, variables: _Variables) -> Widget:
    calls = list(_options(code, variables))
    pages = max(map(_page_count, calls), default=0)
    return Widget(pages, _stated(calls, _SIZE), _stated(calls, _CURRENT) or 1)


def next_pages(widget: Widget, findings: Findings, url: Url) -> list[str] | None:
    """Returns the href of the page after `url`, if the list has one, or None if no URL is built.

    If `url` shows no number, the page's own is given too, since some lists count from 0.
    """
    built = dict.fromkeys([*findings.targets, *findings.unsent])
    found = [_template(one, url, widget.size) for one in built if is_url(one.replace(UNKNOWN, "1"))]
    hrefs = [
        template.replace(UNKNOWN, str(number))
        for template, current in filter(None, found)
        for number in ([widget.current, widget.current + 1] if current is None else [current + 1])
        if number <= widget.pages
    ]
    return hrefs if any(found) else None


def _options(code: str, variables: _Variables) -> Iterator[dict[str, float]]:
    """Yields each call's options, by their names in lower case with no "_"."""
    for call in islice(WIDGET_CALL.finditer(code), _MOST_CALLS):
        text = code[call.end() : call.end() + _LONGEST_OPTIONS]
        options = {
            name.strip("'\"").lower().replace("_", ""): _number("".join(value), variables)
            for name, _, *value in _members(tokenize(text, _LONGEST_OPTIONS))
            if value[0] not in ("[", "{", "function")
        }
        if (items := _number(call["first"] or "", variables)) != inf:
            options["items"] = items
        yield options


def _members(tokens: list[str]) -> list[list[str]]:
    """Returns the tokens of each `name: value` of the object whose "{" came before them."""
    members: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth < 0:
            break
        if token == "," and not depth:
            members.append([])
        else:
            members[-1].append(token)
    return [one for one in members if len(one) > 2 and one[1] == ":"]


def _option(options: dict[str, float], name: re.Pattern[str]) -> float | None:
    return max((value for key, value in options.items() if name.fullmatch(key)), default=None)


def _page_count(options: dict[str, float]) -> float:
    pages, items = _option(options, _PAGES), _option(options, _ITEMS)
    if pages is not None or items is None:
        return pages or 0
    size = _option(options, _SIZE)
    return ceil(items / size) if size and inf not in (items, size) else items


def _stated(calls: list[dict[str, float]], name: re.Pattern[str]) -> int:
    """Returns the option's number, or 0 if it is not known."""
    values = (_option(options, name) for options in calls)
    return next((int(one) for one in values if one and one != inf), 0)


def _number(written: str, variables: _Variables) -> float:
    written = _CONVERTED.sub(r"\1", written).strip(" '\"")
    value = variables.get(written, [written])[0]
    digits = str(value) if isinstance(value, str | int) else ""
    return int(digits) if digits.isdecimal() and len(digits) < 10 else inf


def _template(built: str, url: Url, size: int) -> tuple[str, int | None] | None:
    """Returns the href with UNKNOWN for the number alone, and the number that `url` has there.

    Whatever else the script reads as it runs is taken from `url`.
    """
    path, _, query = re.sub(r"^\0&", "\0?", built.partition("#")[0]).partition("?")
    if UNKNOWN not in query and _NUMBERED_PATH.fullmatch(path):
        before, after = map(re.escape, path.lstrip("./").split(UNKNOWN))
        found = re.search(rf"{before}(\d{{1,9}}){after}$", url.href.partition("?")[0])
        return f"{path}?{query}".removesuffix("?"), int(found[1]) if found else None
    pairs, own = _fields(query), _fields(url.query)
    field = next((k for k, v in pairs.items() if v == UNKNOWN and is_number_field(k)), None)
    if field is None or UNKNOWN in path[1:]:
        return None
    if path == UNKNOWN:
        path, pairs = "", own | pairs
    filled = []
    for name, value in pairs.items():
        if name != field and UNKNOWN in value:
            value = str(size) if size and _SIZE.fullmatch(name.lower()) else own.get(name, "")
        filled.append(f"{name}={value}")
    current = own.get(field, "")
    return f"{path}?{'&'.join(filled)}", int(current[:9]) if current.isdecimal() else None


def _fields(query: str) -> dict[str, str]:
    """Leaves the values as they are written, since they may be in any encoding."""
    return dict(one.partition("=")[::2] for one in query.split("&") if one)
