"""A worker's start: creates, joins or resumes its crawl, or opens a new pass over it."""

from collections.abc import Sequence
from dataclasses import dataclass

from netres.catalog import Catalog, crawls, workers
from netres.catalog.crawls import Crawl
from netres.catalog.hosts import pardon_hosts
from netres.catalog.links import Found, Merit, add_links, add_seeds
from netres.catalog.queue import has_open_rows
from netres.catalog.records import Link
from netres.config import Config
from netres.crawl.arguments import Order
from netres.errors import NetresError
from netres.rules.judge import Role
from netres.rules.rules import Rules
from netres.rules.scope import Seed

SEED_PRIORITY = 1000


@dataclass(frozen=True, slots=True)
class Joined:
    crawl: Crawl
    merit: Merit
    token: str
    verb: str  # for the first line of output: "Starting", "Resuming" ...
    dead: list[str]  # workers that need not be waited for


def check_new_crawl(order: Order) -> None:
    """Refuses an order that could only join a crawl, since it is not enough to start one."""
    brief = order.brief
    if not (order.seeds or order.wait or brief.own_start or brief.built_in):
        raise NetresError(f"the {brief.spider} spider needs seeds: add -a seeds=URL")
    _check_rules(order, order.rules or brief.rules)


def join(catalog: Catalog, order: Order, config: Config) -> Joined:
    brief = order.brief
    with catalog.transaction():
        # Without Redis this worker holds the collection's lock, so it is the only one.
        dead = workers.end_the_dead(catalog, everyone=not config.redis_url)
        crawl = crawls.find_crawl(catalog, order.name)
        if crawl is None or not crawl.spider:  # import-seen makes a crawl with no spider yet
            check_new_crawl(order)
            crawl, verb, first = _create(catalog, order, crawl), "Starting", True
        else:
            first = not any(row.crawl_id == crawl.id for row in workers.unended(catalog))
            verb = _take_up(catalog, order, crawl, first)
            crawl = crawls.named_crawl(catalog, order.name)
        merit = Merit(crawl.rules.depth is not None, brief.best_first, crawl.opened_at)
        seeds = _seeds(catalog, order, crawl, verb)
        add_seeds(catalog, crawl.id, seeds, [Found(seed_link(s), None) for s in seeds], merit)
        if verb == "Updating" and not brief.own_start:
            _restore_seeds(catalog, crawl, merit)
        if first:
            pardon_hosts(catalog, crawl.id)
        if first or order.limit:
            limit = "?" if first else "coalesce(limit_left, ?)"
            catalog.rows(
                f"UPDATE crawls SET limit_left = {limit} WHERE id = ?", [order.limit, crawl.id]
            )
        catalog.rows(
            "UPDATE crawls SET state = 'running' WHERE id = ? AND state IN ('stopped', ?)",
            [crawl.id, "paused" if first and not order.wait else ""],
        )
        token = workers.register(catalog, crawl.id, config.lease_seconds)
    return Joined(crawl, merit, token, verb, dead)


def seed_link(seed: Seed) -> Link:
    return Link(seed.url, Role.SEED, priority=SEED_PRIORITY)


def _create(catalog: Catalog, order: Order, unused: Crawl | None) -> Crawl:
    spider, rules = order.brief.spider, order.rules or order.brief.rules
    if unused is None:
        return crawls.create_crawl(catalog, order.name, spider, rules)
    catalog.rows(
        "UPDATE crawls SET spider = ?, rules = ? WHERE id = ?", [spider, rules.dump(), unused.id]
    )
    return crawls.named_crawl(catalog, order.name)


def _take_up(catalog: Catalog, order: Order, crawl: Crawl, first: bool) -> str:
    ways_out = f"name another crawl with -a crawl=NAME, or run `netres reset {crawl.name}`"
    if crawl.spider != order.brief.spider:
        raise NetresError(
            f"the crawl {crawl.name} belongs to the {crawl.spider} spider: {ways_out}"
        )
    finished = first and not has_open_rows(catalog, crawl.id)
    changed = order.rules and crawl.rules.differences(order.rules)
    if order.rules and changed:
        has_begun = not first or bool(crawls.load_seeds(catalog, crawl.id))
        if has_begun and (order.wait or not finished):
            state = "would need a new pass" if finished else "is unfinished"
            raise NetresError(
                f"the crawl {crawl.name} has other rules ({' '.join(changed)}) and {state}: "
                f"leave the rules out to go on with it, {ways_out}"
            )
        _check_rules(order, order.rules)
        crawls.change_rules(catalog, crawl.id, order.rules)
    elif not finished:
        return "Resuming" if first else "Joining"
    elif order.wait or order.refresh == "none":
        return "Resuming"
    crawls.open_pass(catalog, crawl.id, everything=bool(changed) or order.refresh == "all")
    return "Updating"


def _seeds(catalog: Catalog, order: Order, crawl: Crawl, verb: str) -> Sequence[Seed]:
    """The seeds to add. Built-in ones follow the rules, and give way to the user's own."""
    built_in, rules = order.brief.built_in, crawl.rules
    if built_in is None or verb not in ("Starting", "Updating"):
        return order.seeds
    stored = crawls.load_seeds(catalog, crawl.id)
    old = [seed for seed in stored if seed.kind == "built_in"]
    by_default = old or not (stored or order.wait)
    wanted = built_in(rules) if not order.seeds and (rules.sites or by_default) else ()
    keys = {seed.url.key for seed in (*wanted, *order.seeds)}
    if dropped := [seed for seed in old if seed.url.key not in keys]:
        # With them goes where they redirected to; the seeds that stay will redirect again.
        dropped += [seed for seed in stored if seed.kind == "redirect"]
        crawls.drop_seeds(catalog, crawl.id, dropped)
    return order.seeds or wanted


def _restore_seeds(catalog: Catalog, crawl: Crawl, merit: Merit) -> None:
    """No link need lead to a seed that `forget` has removed."""
    seeds = (seed for seed in crawls.load_seeds(catalog, crawl.id) if seed.kind != "redirect")
    add_links(catalog, crawl.id, (Found(seed_link(seed), None) for seed in seeds), merit)


def _check_rules(order: Order, rules: Rules) -> None:
    if order.brief.best_first and not rules.keywords:
        raise NetresError(f"the {order.brief.spider} spider needs a topic: add -a keywords=WORDS")
