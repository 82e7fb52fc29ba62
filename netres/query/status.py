"""The state of a collection, from counters: its cost does not grow with the rows."""

from dataclasses import asdict

from netres.catalog import Catalog, versions, workers
from netres.catalog.crawls import all_crawls
from netres.config import Config
from netres.errors import Unavailable
from netres.messages import from_columns
from netres.model.outcomes import PAGE_TYPES, Outcome
from netres.model.tasks import Json


def counts(catalog: Catalog) -> dict[str, int]:
    return dict.fromkeys(PAGE_TYPES, 0) | dict(catalog.rows("SELECT pagetype, n FROM counts"))


def outcomes(catalog: Catalog, crawl_id: int) -> dict[str, int]:
    rows = catalog.rows(
        "SELECT outcome, sum(n) FROM tallies WHERE crawl_id = ? GROUP BY outcome HAVING sum(n) > 0",
        [crawl_id],
    )
    found = {outcome: int(n) for outcome, n in rows}
    return {outcome.value: found[outcome] for outcome in Outcome if outcome in found}


def crawl_states(catalog: Catalog) -> list[Json]:
    crawls, living = all_crawls(catalog), workers.living(catalog)
    # A plan holds a crawl for a moment, while its last items are extracted.
    sql = "SELECT id, state FROM crawls WHERE state <> 'held'"
    states: dict[int, str] = dict(catalog.rows(sql))
    rows = catalog.rows("SELECT id, failure, said FROM crawls")
    failures = {id_: from_columns(*said) or None for id_, *said in rows}
    at_limit = {id_ for (id_,) in catalog.rows("SELECT id FROM crawls WHERE limit_left = 0")}
    described = []
    for crawl in crawls:
        tally = outcomes(catalog, crawl.id)
        queued = tally.get("queued", 0)
        running = sum(worker.crawl_id == crawl.id for worker in living)
        failure = failures.get(crawl.id)
        # An import queues nothing: the rest of its files is simply unread.
        is_cut = queued or (crawl.spider == "import" and crawl.id in at_limit)
        idle = "unfinished" if is_cut else "failed" if failure else "finished"
        described.append(
            {
                "name": crawl.name,
                "spider": crawl.spider,
                "state": states.get(crawl.id, "running") if running else idle,
                "failure": failure,
                "queued": queued,
                "failed": tally.get("failed", 0),
                "workers": running,
                "passes": crawl.passes,
                "outcomes": tally,
                "rules": asdict(crawl.rules),
            }
        )
    return described


def status(catalog: Catalog, most_hosts: int = 10) -> Json:
    crawls, living, now = all_crawls(catalog), workers.living(catalog), catalog.now()
    names = {crawl.id: crawl.name for crawl in crawls}
    busiest = catalog.rows(
        "SELECT crawl_id, host, n FROM tallies WHERE outcome = 'queued' AND n > 0 "
        "ORDER BY n DESC LIMIT ?",
        [most_hosts],
    )
    return {
        "catalog": catalog.location,
        "files": catalog.value("SELECT store FROM collection"),
        "counts": counts(catalog),
        "versions": versions.room_taken(catalog),
        "max_id": catalog.value("SELECT max(id) FROM fileinfo") or 0,
        "crawls": crawl_states(catalog),
        "workers": [
            {
                "id": worker.token,
                "crawl": names.get(worker.crawl_id, ""),
                "machine": worker.machine.partition("/")[0],
                "pid": worker.pid,
                "seconds": round(now - worker.started_at),
                "fetched": worker.fetched,
                "stored": worker.stored,
                "waiting": from_columns(worker.waiting, worker.said) or None,
            }
            for worker in living
        ],
        "busiest_hosts": [
            {"crawl": names.get(id_, ""), "host": host, "queued": n} for id_, host, n in busiest
        ],
        "blocked_hosts": [
            {"crawl": crawl.name, **host}
            for crawl in crawls
            for host in blocked_hosts(catalog, crawl.id, most_hosts)
        ],
    }


def blocked_hosts(catalog: Catalog, crawl_id: int, most: int) -> list[Json]:
    """Returns the hosts that cost a crawl URLs, make it wait or are failing now, each with the
    reason.
    """
    now = catalog.now()
    rows = catalog.rows(
        "SELECT h.host, h.verdict, h.detail, h.said, h.errors, h.failures, h.rest_until, "
        "coalesce(sum(t.n), 0) AS lost "
        "FROM hosts h LEFT JOIN tallies t ON t.crawl_id = h.crawl_id AND t.host = h.host "
        "AND t.outcome IN ('failed', 'blocked', 'robots') WHERE h.crawl_id = ? "
        "GROUP BY h.crawl_id, h.host "
        "HAVING h.verdict IS NOT NULL OR h.failures > 0 OR h.rest_until > ? OR sum(t.n) > 0 "
        "ORDER BY h.verdict IS NULL, lost DESC, h.host LIMIT ?",
        [crawl_id, now, most],
    )
    return [
        {
            "host": host,
            "verdict": verdict,
            "detail": from_columns(detail, said) or None,
            "errors": errors,
            "failures": failures,
            "lost": int(lost),
            "resting": max(0, round(rest_until - now)),
        }
        for host, verdict, detail, said, errors, failures, rest_until, lost in rows
    ]


def resting_hosts(catalog: Catalog, config: Config) -> list[Json]:
    """Returns the hosts that the workers are backing off from, or none if their Redis is away."""
    if not config.redis_url:
        return [host._asdict() for host in workers.told_troubles(catalog)]
    from netres.crawl.frontiers import shared_frontier

    try:
        with shared_frontier(catalog, config, crawl_id=0) as frontier:
            return [host._asdict() for host in frontier.troubled_hosts()]
    except Unavailable:
        return []
