"""What an operator does to a crawl. All but `reset` are safe while its workers run."""

from collections.abc import Iterable, Sequence
from itertools import islice

from netres.catalog import Catalog, crawls, fileinfo, workers
from netres.catalog.crawls import REOPEN
from netres.catalog.hosts import pardon_hosts
from netres.config import Config
from netres.crawl.arguments import read_crawl_name
from netres.crawl.frontiers import drop_frontier
from netres.crawl.stores import refuse_if_moved, store_for_reading
from netres.errors import NetresError
from netres.outcomes import Outcome
from netres.rules.rules import Rules
from netres.rules.scope import without_login
from netres.web.urls import Url

RETRIED = (Outcome.FAILED, Outcome.BLOCKED, Outcome.HTTP_ERROR)
_IMPORT_BATCH = 4000


def set_state(catalog: Catalog, name: str, state: str) -> None:
    """'paused', 'running' or 'stopped'. Workers obey within a second."""
    with catalog.transaction():
        crawl = crawls.named_crawl(catalog, name)
        catalog.rows("UPDATE crawls SET state = ? WHERE id = ?", [state, crawl.id])


def retry(catalog: Catalog, name: str | None, outcomes: Sequence[str] = RETRIED) -> dict[str, int]:
    """Queue the URLs with these outcomes again. Returns how many, for each crawl."""
    reopened = {}
    with catalog.transaction():
        for crawl in [crawls.named_crawl(catalog, name)] if name else crawls.all_crawls(catalog):
            rows = catalog.among(
                f"UPDATE visited SET {REOPEN}, memory = NULL WHERE crawl_id = ? "
                "AND role NOT IN ('rejected', 'derived') AND outcome IN ({each}) RETURNING 1",
                [str(outcome) for outcome in outcomes],
                [crawl.id],
            )
            pardon_hosts(catalog, crawl.id)
            crawls.raise_epoch(catalog, crawl.id)
            reopened[crawl.name] = len(rows)
        if Outcome.ROBOTS in outcomes:
            catalog.rows("UPDATE robots SET fetched_at = 0")
    return reopened


def forget(catalog: Catalog, config: Config, url: Url, name: str | None, delete: bool) -> bool:
    """Returns whether anything knew the URL. Its item goes only with `delete`."""
    refuse_if_moved(catalog)
    url = without_login(url)
    with catalog.transaction():
        chosen = [crawls.named_crawl(catalog, name)] if name else crawls.all_crawls(catalog)
        # A crawl that remembered a deleted item would take a 304 for it, and call it stored.
        holders = " OR outcome IN ('stored', 'gone') OR previous = 'stored'" if delete else ""
        rows = catalog.among(
            f"DELETE FROM visited WHERE key = ? AND (crawl_id IN ({{each}}){holders}) "
            "RETURNING crawl_id, parent_id",
            [crawl.id for crawl in chosen],
            [url.key],
        )
        for crawl_id, parent_id in rows:
            crawls.raise_epoch(catalog, crawl_id)
            # The next pass reads the page that led here in full, and so meets the URL again.
            catalog.rows(
                "UPDATE visited SET due_at = 0, memory = NULL WHERE id = ? AND due_at IS NOT NULL",
                [parent_id],
            )
        with fileinfo.writing(catalog, catalog.now()) as writer:
            if delete and (item := writer.find([url.key]).get(url.key)):
                writer.delete(item)
    for path in writer.unused_paths:
        store_for_reading(config, catalog).delete(path)
    return bool(rows or writer.unused_paths)


def reset(catalog: Catalog, config: Config, name: str) -> None:
    with catalog.transaction():
        crawl = crawls.named_crawl(catalog, name)
        workers.end_the_dead(catalog)
        if alive := sum(row.crawl_id == crawl.id for row in workers.unended(catalog)):
            raise NetresError(f"the crawl {name} has {alive} running worker(s): stop them first")
        drop_frontier(catalog, config, crawl)
        crawls.delete_crawl(catalog, crawl.id)


def import_seen(catalog: Catalog, name: str, urls: Iterable[Url]) -> int:
    """Mark URLs as never to be fetched. Returns how many were not so marked before."""
    with catalog.transaction():
        crawl = crawls.find_crawl(catalog, name) or crawls.create_crawl(
            catalog, read_crawl_name(name), "", Rules(types=())
        )
    imported, remaining = 0, (without_login(url) if "@" in url.href else url for url in urls)
    while batch := {url.key: url for url in islice(remaining, _IMPORT_BATCH)}:
        with catalog.transaction():
            rows = catalog.batch(
                "INSERT INTO visited (crawl_id, key, url, host, outcome, role) VALUES {each} "
                "ON CONFLICT (key, crawl_id) DO UPDATE SET outcome = 'imported', role = 'link', "
                "detail = NULL, due_at = NULL WHERE visited.outcome <> 'imported' RETURNING 1",
                [
                    (crawl.id, key, u.href, u.host[:255], "imported", "link")
                    for key, u in batch.items()
                ],
            )
        imported += len(rows)
    return imported
