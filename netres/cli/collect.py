"""`netres collect`: runs a plan, or only tries its sources."""

import argparse
import signal
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from netres.catalog import Catalog, open_catalog, workers
from netres.cli.goals import missing, print_progress, time_left
from netres.cli.output import add_json_flag, print_json
from netres.config import Config
from netres.errors import NetresError
from netres.model.tasks import Json
from netres.plan.checking import check
from netres.plan.collecting import Collector
from netres.plan.findings import GOOD
from netres.plan.reading import Plan, in_a_plans_words, read_plan
from netres.query.goals import goal_progress, plan_progress
from netres.terminal import plain, short

_LINE_SECONDS = 10.0
_SHORT_OF_GOALS = 3  # the exit status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("plan", type=Path, metavar="PLAN", help="a TOML file of goals and sources: docs/plans.md")
    add("--check", action="store_true", help="only try each source, and store nothing")
    add(
        "--save", type=Path, metavar="DIR", help="with --check: keep each page that shows a trouble"
    )
    add_json_flag(parser)


def run(args: argparse.Namespace, config: Config) -> int:
    if args.save and not args.check:
        raise NetresError("--save keeps the pages of a check: add --check")
    plan = read_plan(args.plan, args.settings)
    if args.check:
        return _check(plan, args)
    return collect(plan, args.settings, args.json)


def collect(plan: Plan, settings: Mapping[str, str], as_json: bool = False) -> int:
    config, began = Config.read(settings), time.monotonic()
    if config.redis_url:
        from netres.frontier.connection import connect

        connect(config.redis_url).close()  # or every source would fail, each for this one cause
    # On PostgreSQL the lock ends with its connection, so the results are read while it is held.
    with open_catalog(config, create=True) as catalog, catalog.exclusive(bool(config.redis_url)):
        collector = Collector(plan, catalog, settings, _say)
        _say(f"Collecting by {plan.path}")
        _say(f"  catalog  {catalog.location}")
        _say(f"  logs     {collector.logs}")
        offered = {pagetype for source in plan.sources for pagetype in source.types}
        if unoffered := [one for one, goal in plan.goals.items() if goal and one not in offered]:
            _say(f"No source collects {' or '.join(unoffered)}, though the plan has a goal for it.")

        def stop(*_: object) -> None:
            if collector.stopping.is_set():
                raise KeyboardInterrupt
            collector.stopping.set()

        before = {one: signal.signal(one, stop) for one in (signal.SIGINT, signal.SIGTERM)}
        try:
            collector.run(_progress_lines(catalog))
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
        if collector.is_replaced:
            raise NetresError(
                "another `netres collect` has given the collection other goals or sources, so this "
                "one has stopped: run it again once that has ended"
            )
        progress = plan_progress(catalog)
    assert progress
    failures, stopped = collector.failures(), collector.stopping.is_set()
    if as_json:
        print_json(progress)
    else:
        ending = "reached its goals" if plan.goals and not progress["missing"] else "ended"
        ending = "stopped; the same command resumes it" if stopped else ending
        print(f"After {time.monotonic() - began:,.0f} s the plan {ending}.")
        print_progress(progress)
    sys.stdout.flush()
    for name, failure in failures.items():
        _say(f"netres: {name} failed: {failure}")
    if failures or stopped:
        return 1 if failures else 130
    if progress["missing"]:
        remedy = "add sources, or widen their rules"
        if any(source["state"] in ("unfinished", "running") for source in progress["sources"]):
            remedy = "some are unfinished, so run it again later"
        _say(f"netres: the goals still lack {missing(progress)}: {remedy}")
        return _SHORT_OF_GOALS
    return 0


def _progress_lines(catalog: Catalog) -> Callable[[], None]:
    said, said_at = "", time.monotonic()

    def say_if_due() -> None:
        nonlocal said, said_at
        if time.monotonic() - said_at < _LINE_SECONDS:
            return
        plan = goal_progress(catalog)
        counts = (
            f"{one['usable']:,}{f' of {goal:,}' if (goal := one['goal']) else ''} {one['type']}"
            for one in plan["types"]
        )
        parts = [f"usable {', '.join(counts) or 'nothing'}"]
        parts += [f"to extract {plan['unextracted']:,}"] * bool(plan["unextracted"])
        parts += [f"time left {time_left(plan['seconds_left'])}"] * bool(plan["missing"])
        parts += {f"waiting: {w.waiting}" for w in workers.living(catalog) if w.waiting}
        if (line := " | ".join(parts)) != said:
            _say(line)
        said, said_at = line, time.monotonic()

    return say_if_due


def _check(plan: Plan, args: argparse.Namespace) -> int:
    _say(f"Checking {len(plan.sources):,} source(s). Nothing is stored.")
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so its folder is removed
    try:
        found = check(plan, args.settings, args.save)
    finally:
        signal.signal(signal.SIGTERM, before)
    if args.json:
        print_json(found)
    else:
        _print_findings(found)
    if troubled := dict.fromkeys(one["source"] for one in found if one["verdict"] not in GOOD):
        sys.stdout.flush()
        hint = "" if args.save else ": --save DIR keeps the pages that show it"
        raise NetresError(f"the check found trouble in {', '.join(troubled)}{hint}")
    return 0


def _print_findings(found: list[Json]) -> None:
    source = None
    for one in found:
        if one["source"] != source:
            source, untried = one["source"], one["untried_hosts"]
            print(source + f" ({untried:,} more host(s) were not tried)" * bool(untried))
        said = in_a_plans_words(one["detail"]) or f"{one['read']:,} read"
        lines = [": ".join(filter(None, [one["site"], said])), one["url"]]
        if one["verdict"] == "browser":
            lines.append('to run its scripts, add render = "auto"')
        if sample := one["sample"]:
            lines += [f"sample {sample['type']}: {sample['url']}"]
            lines += [short(sample["title"]), short(sample["text"])]
        lines.append(one["saved"] and f"saved as {one['saved']}")
        for number, line in enumerate(filter(None, lines)):
            print(f"  {'' if number else one['verdict']:<11}  {plain(line)}")


def _say(line: str) -> None:
    with suppress(OSError):  # a closed pipe is no reason to stop a plan
        print(plain(line), file=sys.stderr, flush=True)
