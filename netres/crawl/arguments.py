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
class SpiderSpec:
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
class CrawlOptions:
    """What one command asks of a crawl."""

    spec: SpiderSpec
    name: str
    seeds: tuple[Seed, ...] = ()
    rules: Rules | None = None  # None: no rule was given, so the crawl's own hold
    limit: int | None = None
    wait: bool = False
    refresh: str = "due"
    depth_limit: int = 0  # Scrapy's DEPTH_LIMIT

    def rules_over(self, stored: Rules) -> Rules:
        """The rules to crawl by. DEPTH_LIMIT stands for `-a depth`, and changes no other rule."""
        rules = self.rules or stored
        has_own_depth = self.rules is not None and self.rules.depth is not None
        return (
            replace(rules, depth=self.depth_limit)
            if self.depth_limit and not has_own_depth
            else rules
        )


def read_options(
    spec: SpiderSpec, arguments: Mapping[str, Any], depth_limit: int = 0
) -> CrawlOptions:
    given = {name: _text(value) for name, value in arguments.items() if not name.startswith("_")}
    for name in given:
        if name in spec.refuses:
            raise NetresError(f"the {spec.spider} spider takes no -a {name}: leave it out")
        if name not in ARGUMENTS:
            close = get_close_matches(name, ARGUMENTS, 1)
            hint = f"did you mean {close[0]}?" if close else f"use {', '.join(ARGUMENTS)}"
            raise NetresError(f"unknown argument -a {name}: {hint}")
    seeds = tuple(Seed.of(url, spec.scope) for url in read_seeds(given.get("seeds", "")))
    if "seeds" in given and not seeds:
        raise NetresError("-a seeds is empty: give URLs, or a file of them")
    if seeds and given.get("sites"):
        raise NetresError("-a seeds replaces the built-in sites: give it or -a sites, not both")
    changes = {name: _rule(name, given[name], spec.rules) for name in _RULES if name in given}
    options = CrawlOptions(
        spec,
        name=read_crawl_name(given.get("crawl") or spec.spider),
        seeds=seeds,
        rules=replace(spec.rules, **changes) if changes else None,
        limit=int(read_number("-a limit", given["limit"], 1)) if given.get("limit") else None,
        wait=read_flag("-a wait", given.get("wait") or "0"),
        refresh=_choice("refresh", given.get("refresh") or "due", ("due", "all", "none")),
        depth_limit=depth_limit,
    )
    if options.rules and options.rules.sites and spec.built_in:
        spec.built_in(options.rules)  # an unknown site is refused before anything is created
    return options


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
