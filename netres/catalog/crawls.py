"""A crawl's own row, its seeds, and its passes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from netres.catalog.base import Catalog
from netres.errors import NetresError
from netres.links.scope import Seed
from netres.messages import say, to_columns
from netres.model.rules import Rules
from netres.model.urls import Url, parse_stored

_ITEMS_OF_A_LIST = 3  # that a page has been the first to link to
# Raising the generation voids any lease on the row.
REOPEN = (
    "outcome = 'queued', generation = generation + 1, attempts = 0, not_before = 0, "
    "closed_by = NULL"
)
# A CrawlState, from `crawls c`. Retried URLs do not count against the limit.
STATE = (
    "c.state, c.epoch, c.seeds, CASE c.only_retried WHEN 'this' THEN NULL ELSE c.limit_left END, "
    "coalesce(c.only_retried, '') = 'this'"
)
_SEEDS_AT_ONCE = 5000


class Crawl(NamedTuple):
    id: int
    name: str
    spider: str
    rules: Rules
    passes: int
    opened_at: float


class CrawlState(NamedTuple):
    """The part of a crawl that changes while workers run."""

    state: str
    epoch: int
    seeds: int
    limit_left: int | None
    only_retried: bool = False  # this run asks only for what `netres retry --alone` queued


def stored_url(text: str) -> Url:
    url = parse_stored(text)
    if url is None:
        raise NetresError(f"the catalog holds {text[:200]!r}, which is no URL: correct that row")
    return url


def all_crawls(catalog: Catalog) -> list[Crawl]:
    rows = catalog.rows("SELECT id, name, spider, rules, passes, opened_at FROM crawls ORDER BY id")
    return [Crawl(*row[:3], Rules.load(row[3]), *row[4:]) for row in rows]  # type: ignore[call-arg]


def find_crawl(catalog: Catalog, name: str) -> Crawl | None:
    return next((crawl for crawl in all_crawls(catalog) if crawl.name == name), None)


def named_crawl(catalog: Catalog, name: str) -> Crawl:
    crawl = find_crawl(catalog, name)
    if crawl is None:
        names = ", ".join(crawl.name for crawl in all_crawls(catalog)) or say(
            "none_yet", "none yet"
        )
        raise NetresError(
            say(
                "no_such_crawl",
                "there is no crawl named {name!r}; the crawls here: {names}",
                name=name,
                names=names,
            )
        )
    return crawl


def create_crawl(catalog: Catalog, name: str, spider: str, rules: Rules) -> Crawl:
    """A crawl that `import-seen` made, with no spider yet, is taken over."""
    catalog.rows(
        "INSERT INTO crawls (name, spider, rules, opened_at) VALUES (?, ?, ?, ?) "
        "ON CONFLICT (name) DO UPDATE SET spider = excluded.spider, rules = excluded.rules",
        [name, spider, rules.dump(), catalog.now()],
    )
    return named_crawl(catalog, name)


def read_state(catalog: Catalog, crawl_id: int) -> CrawlState:
    row = catalog.one(f"SELECT {STATE} FROM crawls c WHERE id = ?", [crawl_id])
    if row is None:
        raise NetresError("this crawl was reset while the worker was away: start it again")
    return CrawlState(*row)


def raise_epoch(catalog: Catalog, crawl_id: int) -> None:
    catalog.rows("UPDATE crawls SET epoch = epoch + 1 WHERE id = ?", [crawl_id])


def save_seeds(catalog: Catalog, crawl_id: int, seeds: Sequence[Seed]) -> None:
    if not seeds:
        return
    version = catalog.value(
        "UPDATE crawls SET seeds = seeds + 1 WHERE id = ? RETURNING seeds", [crawl_id]
    )
    distinct = {seed.url.key: seed for seed in seeds}
    catalog.batch(
        "INSERT INTO seeds VALUES {each} ON CONFLICT (crawl_id, key) DO UPDATE "
        "SET url = excluded.url, kind = excluded.kind, version = excluded.version, "
        "netrc = coalesce(excluded.netrc, seeds.netrc) WHERE excluded.kind = 'given'",
        [
            (crawl_id, key, s.url.href, s.kind, s.scope, version, s.netrc or None)
            for key, s in distinct.items()
        ],
    )


def iter_seeds(catalog: Catalog, crawl_id: int, after: int = -1, kind: str = "%") -> Iterator[Seed]:
    """Yields the seeds added after a version. It reads them in parts: there may be millions."""
    last = (after + 1, b"")
    while rows := catalog.rows(
        "SELECT version, key, url, scope, kind, netrc FROM seeds WHERE crawl_id = ? "
        "AND (version, key) > (?, ?) AND kind LIKE ? ORDER BY version, key LIMIT ?",
        [crawl_id, *last, kind, _SEEDS_AT_ONCE],
    ):
        yield from (_seed(*row[2:]) for row in rows)
        last = rows[-1][:2]


def seeds_with_passwords(catalog: Catalog, crawl_id: int) -> list[Seed]:
    sql = "SELECT url, scope, kind, netrc FROM seeds WHERE crawl_id = ? AND netrc IS NOT NULL"
    return [_seed(*row) for row in catalog.rows(sql, [crawl_id])]


def _seed(url: str, scope: str, kind: str, netrc: str | None) -> Seed:
    return Seed(stored_url(url), scope, kind, netrc=netrc or "")


def drop_seeds(catalog: Catalog, crawl_id: int, seeds: Sequence[Seed]) -> None:
    keys = [seed.url.key for seed in seeds]
    for table in ("seeds", "visited"):
        catalog.among(
            f"DELETE FROM {table} WHERE crawl_id = ? AND key IN ({{each}})", keys, [crawl_id]
        )


def open_pass(catalog: Catalog, crawl_id: int, everything: bool) -> None:
    """Reopens what is due. Fetches are conditional, so an unchanged page costs no body."""
    now = catalog.now()
    catalog.rows(
        f"UPDATE visited SET {REOPEN} WHERE crawl_id = ? AND outcome <> 'queued' AND due_at <= ?",
        [crawl_id, 1e18 if everything else now],
    )
    if not everything:
        _reopen_lists(catalog, crawl_id)
    catalog.rows(
        "UPDATE crawls SET passes = passes + 1, epoch = epoch + 1, opened_at = ?, not_due = 0 "
        "WHERE id = ?",
        [now, crawl_id],
    )


def _reopen_lists(catalog: Catalog, crawl_id: int) -> None:
    """A list of notices may be an item too. It would hide new ones for as long as it is not due."""
    catalog.rows(
        f"UPDATE visited SET {REOPEN} WHERE outcome = 'stored' AND due_at IS NOT NULL AND id IN ("
        "SELECT parent_id FROM visited WHERE crawl_id = ? AND role = 'link' "
        "AND outcome IN ('stored', 'gone', 'queued') GROUP BY parent_id HAVING count(*) >= ?)",
        [crawl_id, _ITEMS_OF_A_LIST],
    )


def load_rules(catalog: Catalog, crawl_id: int) -> Rules:
    return Rules.load(catalog.value("SELECT rules FROM crawls WHERE id = ?", [crawl_id]))


def save_rules(catalog: Catalog, crawl_id: int, rules: Rules) -> None:
    """Workers read the rules again when `seeds` rises, and find reopened rows by the epoch."""
    sql = "UPDATE crawls SET rules = ?, seeds = seeds + 1, epoch = epoch + 1 WHERE id = ?"
    catalog.rows(sql, [rules.dump(), crawl_id])


def change_rules(catalog: Catalog, crawl_id: int, rules: Rules) -> None:
    """Forgets what the old rules made of each URL, so that a pass reads them all in full."""
    save_rules(catalog, crawl_id, rules)
    catalog.rows("DELETE FROM visited WHERE crawl_id = ? AND role = 'rejected'", [crawl_id])
    catalog.rows(
        "UPDATE visited SET memory = NULL WHERE crawl_id = ? AND memory IS NOT NULL", [crawl_id]
    )


def delete_crawl(catalog: Catalog, crawl_id: int, policy_tables: Sequence[str]) -> None:
    for table in ("visited", "tallies", "seeds", "changes", *policy_tables):
        catalog.rows(f"DELETE FROM {table} WHERE crawl_id = ?", [crawl_id])
    # A rest that a host asked for outlives the crawl.
    catalog.rows(
        f"DELETE FROM hosts WHERE crawl_id = ? AND rest_until <= {catalog.NOW}", [crawl_id]
    )
    catalog.rows("DELETE FROM crawls WHERE id = ?", [crawl_id])


def set_state(catalog: Catalog, crawl_id: int, state: str, only_from: str = "%") -> None:
    sql = "UPDATE crawls SET state = ? WHERE id = ? AND state LIKE ?"
    catalog.rows(sql, [state, crawl_id, only_from])


def set_limit(catalog: Catalog, crawl_id: int, limit: int | None, keep: bool) -> None:
    """Sets how many items may still be stored. With `keep`, a limit that is running stays.

    A limit of just what the last run left goes on with that run's `item_limit`.
    """
    catalog.rows(
        "UPDATE crawls SET item_limit = CASE WHEN limit_left = ? THEN item_limit ELSE ? END, "
        f"limit_left = ? WHERE id = ?{' AND limit_left IS NULL' * keep}",
        [limit, limit, limit, crawl_id],
    )


def begin_run(catalog: Catalog, crawl_id: int) -> None:
    catalog.rows(
        f"UPDATE crawls SET run_began_at = {catalog.NOW}, failure = NULL, "
        "only_retried = CASE only_retried WHEN 'next' THEN 'this' END WHERE id = ?",
        [crawl_id],
    )


def note_not_due(catalog: Catalog, crawl: Crawl) -> None:
    """Counts the stored URLs that an update has not asked for. It reads all the crawl's rows."""
    if crawl.passes > 1:
        count = catalog.value(
            "SELECT count(*) FROM visited WHERE crawl_id = ? AND outcome = 'stored' "
            "AND checked_at < ? AND due_at > ?",
            [crawl.id, crawl.opened_at, crawl.opened_at],
        )
        catalog.rows("UPDATE crawls SET not_due = ? WHERE id = ?", [count, crawl.id])


def set_failure(catalog: Catalog, crawl_id: int, failure: str | None) -> None:
    """Records why the latest run failed, or that it did not."""
    sql = "UPDATE crawls SET failure = ?, said = ? WHERE id = ?"
    catalog.rows(sql, [*to_columns(failure), crawl_id])
