"""A spider's `-a` arguments, checked."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from typing import Any

from netres.config import read_flag, read_number
from netres.errors import NetresError
from netres.lists import read_seeds, read_words
from netres.outcomes import PAGE_TYPES
from netres.rules.rules import Rules
from netres.rules.scope import SCOPES, Seed

_RULES = tuple(one.name for one in fields(Rules))
ARGUMENTS = ("seeds", *_RULES, "limit", "wait", "crawl", "refresh")


@dataclass(frozen=True, slots=True)
class Brief:
    """What a spider is, apart from its callbacks."""

    spider: str
    rules: Rules  # its defaults
    scope: str = "host"  # of a seed that the user gives
    refuses: tuple[str, ...] = ()  # arguments that mean nothing to it
    built_in: Callable[[Rules], Sequence[Seed]] | None = None
    best_first: bool = False  # such a spider needs keywords
    own_start: bool = False  # its start() gives the seeds
    domains: tuple[str, ...] = ()  # its allowed_domains


@dataclass(frozen=True, slots=True)
class Order:
    """What one command asks of a crawl."""

    brief: Brief
    name: str
    seeds: tuple[Seed, ...] = ()
    rules: Rules | None = None  # None: no rule was given, so the crawl's own hold
    limit: int | None = None
    wait: bool = False
    refresh: str = "due"


def read_order(brief: Brief, arguments: Mapping[str, Any]) -> Order:
    given = {name: _text(value) for name, value in arguments.items() if not name.startswith("_")}
    for name in given:
        if name in brief.refuses:
            raise NetresError(f"the {brief.spider} spider takes no -a {name}: leave it out")
        if name not in ARGUMENTS:
            close = get_close_matches(name, ARGUMENTS, 1)
            hint = f"did you mean {close[0]}?" if close else f"use {', '.join(ARGUMENTS)}"
            raise NetresError(f"unknown argument -a {name}: {hint}")
    seeds = tuple(Seed.of(url, brief.scope) for url in read_seeds(given.get("seeds", "")))
    if "seeds" in given and not seeds:
        raise NetresError("-a seeds is empty: give URLs, or a file of them")
    if seeds and given.get("sites"):
        raise NetresError("-a seeds replaces the built-in sites: give it or -a sites, not both")
    changes = {name: _rule(name, given[name], brief.rules) for name in _RULES if name in given}
    order = Order(
        brief,
        name=read_crawl_name(given.get("crawl") or brief.spider),
        seeds=seeds,
        rules=replace(brief.rules, **changes) if changes else None,
        limit=int(read_number("-a limit", given["limit"], 1)) if given.get("limit") else None,
        wait=read_flag("-a wait", given.get("wait") or "0"),
        refresh=_choice("refresh", given.get("refresh") or "due", ("due", "all", "none")),
    )
    if order.rules and order.rules.sites and brief.built_in:
        brief.built_in(order.rules)  # an unknown site is refused before anything is created
    return order


def read_crawl_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.:-]{0,99}", name):
        raise NetresError(f"a crawl cannot be named {name!r}: use up to 100 letters, digits, . _ -")
    return name


def _text(value: Any) -> str:
    """Programs may pass lists and numbers where the command line has text."""
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None else str(value).strip()


def _rule(name: str, text: str, defaults: Rules) -> Any:
    words = tuple(dict.fromkeys(filter(None, re.split(r"[\s,，、;]+", text.lower()))))
    if name in ("keywords", "exclude"):
        return tuple(read_words(text))
    if name == "skip":
        return tuple(word.lstrip("*.") for word in words)
    if not words:
        return getattr(defaults, name)
    if name == "types":
        return tuple(_choice(name, word, PAGE_TYPES) for word in words)
    if name == "scope":
        return _choice(name, text, SCOPES)
    if name == "offsite":
        return _choice(name, text, ("documents", "none"))
    if name in ("depth", "min_hits"):
        return int(read_number(f"-a {name}", text, least=name == "min_hits"))
    return words


def _choice(name: str, text: str, choices: Sequence[str]) -> str:
    if text.lower() not in choices:
        raise NetresError(f"-a {name} cannot be {text!r}: use {', '.join(choices)}")
    return text.lower()
