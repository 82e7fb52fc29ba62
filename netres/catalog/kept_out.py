"""The URLs that a guess or a limit keeps out: counting them, and letting them in again."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote

from netres.catalog.base import Catalog
from netres.catalog.crawls import REOPEN
from netres.config import Config
from netres.frontier.base import Entry
from netres.model.outcomes import ClosedBy, Outcome
from netres.model.task_data import TaskData

# A rejected row is no link of the crawl's yet. As one, the rules judge it again when it is leased.
READMIT = f"{REOPEN}, detail = NULL, role = CASE role WHEN 'rejected' THEN 'link' ELSE role END"
_GOLDEN_RATIO = 0.618034  # its multiples, less their whole part, lie as evenly as any can
_ALL = 2**62

_SIZE_LIMITS = (
    *("max_url_bytes", "max_bytes", "max_page_bytes", "max_document_bytes", "max_links"),
    *("max_page_tags", "max_sitemap_bytes", "max_zip_members", "max_unpacked_bytes"),
)


def count_kept_out(catalog: Catalog, crawl_id: int) -> dict[ClosedBy, int]:
    counts = Counter[str]()
    for closed_by, n in catalog.rows(
        "SELECT closed_by, count(*) FROM visited WHERE crawl_id = ? AND closed_by IS NOT NULL "
        "GROUP BY closed_by",
        [crawl_id],
    ):
        counts[closed_by.partition(":")[0]] += n
    return {guess: counts[guess] for guess in ClosedBy if counts[guess]}


def release(
    catalog: Catalog, crawl_id: int, closed_by: str, most: int = _ALL, newest: bool = False
) -> list[Entry]:
    """Queues the oldest rows with this `closed_by`. Like all below, it runs in a transaction."""
    rows = catalog.rows(
        f"UPDATE visited SET {READMIT} WHERE id IN (SELECT id FROM visited WHERE crawl_id = ? "
        f"AND closed_by = ? ORDER BY id {'DESC' * newest} LIMIT ?) RETURNING id, host, priority",
        [crawl_id, str(closed_by), most],
    )
    return [Entry(*row) for row in rows]


def release_spread(
    catalog: Catalog, crawl_id: int, closed_by: str, most: int, earlier: int
) -> list[Entry]:
    """Queues rows from all over those with this `closed_by`, starting with the oldest.

    `earlier` is how many have been released before.
    """
    waiting, entries = "FROM visited WHERE crawl_id = ? AND closed_by = ?", list[Entry]()
    for turn in range(earlier, earlier + most):
        first, last = (
            catalog.value(f"SELECT {end}(id) {waiting}", [crawl_id, str(closed_by)])
            for end in ("min", "max")
        )
        if first is None:
            break
        start = first + int((last - first) * (turn * _GOLDEN_RATIO % 1))
        rows = catalog.rows(
            f"UPDATE visited SET {READMIT} WHERE id = (SELECT min(id) {waiting} AND id >= ?) "
            "RETURNING id, host, priority",
            [crawl_id, str(closed_by), start],
        )
        entries += [Entry(*row) for row in rows]
    return entries


def readmit(catalog: Catalog, crawl_id: int, outcome: Outcome) -> int:
    """Queues every row with this outcome, to be judged and read afresh."""
    # An item that came out of another response, such as a zip, is had again through that.
    parents = catalog.rows(
        f"UPDATE visited SET {REOPEN}, memory = NULL WHERE role <> 'derived' AND id IN (SELECT "
        "parent_id FROM visited WHERE crawl_id = ? AND outcome = ? AND role = 'derived') "
        "RETURNING 1",
        [crawl_id, outcome.value],
    )
    rows = catalog.rows(
        f"UPDATE visited SET {READMIT}, memory = NULL "
        "WHERE crawl_id = ? AND outcome = ? AND role <> 'derived' RETURNING 1",
        [crawl_id, outcome.value],
    )
    return len(parents) + len(rows)


def overrule(catalog: Catalog, crawl_id: int, outcomes: Sequence[str]) -> int:
    """Queues what guesses closed with these outcomes, marked so that they let it through."""
    rows = catalog.among(
        "SELECT id, data, role, closed_by FROM visited WHERE crawl_id = ? "
        "AND closed_by IS NOT NULL AND outcome IN ({each})",
        [str(outcome) for outcome in outcomes],
        [crawl_id],
    )
    roles = {ClosedBy.REPEATING_PATH.value: "free"}  # which that rule does not bind
    catalog.batch(
        f"UPDATE visited SET {REOPEN}, memory = NULL, data = v.column2, role = v.column3 "
        "FROM (VALUES {each}) AS v WHERE id = v.column1",
        [
            (
                id_,
                TaskData.load(data)._replace(overruled=True, slots=None).dump(),
                roles.get(closed_by, "link" if role == "rejected" else role),
            )
            for id_, data, role, closed_by in rows
        ],
    )
    return len(rows)


def note_limits(catalog: Catalog, crawl_id: int, config: Config) -> set[str]:
    """Returns the limits that are higher than in the last run. Reopens what was too large."""
    names = (*_SIZE_LIMITS, "max_lookalikes")
    stored = json.loads(catalog.value("SELECT limits FROM crawls WHERE id = ?", [crawl_id]) or "{}")
    limits = {name: getattr(config, name) or _ALL for name in names}  # 0 turns one off
    raised = {n for n in names if limits[n] > stored.get(n, getattr(Config(), n) or _ALL)}
    noted = json.dumps(limits | {"harmless_urls": config.harmless_urls})
    catalog.rows("UPDATE crawls SET limits = ? WHERE id = ?", [noted, crawl_id])
    if not raised.isdisjoint(_SIZE_LIMITS):
        readmit(catalog, crawl_id, Outcome.TOO_LARGE)
    if config.harmless_urls not in ("", stored.get("harmless_urls")):
        _readmit_harmless(catalog, crawl_id, re.compile(config.harmless_urls))
    return raised


def _readmit_harmless(catalog: Catalog, crawl_id: int, harmless: re.Pattern[str]) -> None:
    """A row that was leased is tried again too: it may be a page whose script was refused."""
    rows = catalog.rows(
        "SELECT id, url, role FROM visited WHERE crawl_id = ? AND closed_by = ?",
        [crawl_id, str(ClosedBy.ACTION)],
    )
    ids = [
        id_
        for id_, url, role in rows
        if role != "rejected" or harmless.search(url) or harmless.search(unquote(url))
    ]
    catalog.among(f"UPDATE visited SET {READMIT} WHERE id IN ({{each}})", ids)
