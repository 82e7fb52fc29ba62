"""What a result makes of its `visited` row, and when that row is next due."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from netres.catalog.base import Catalog
from netres.catalog.crawls import stored_url
from netres.frontier.base import MAX_PRIORITY, RETRIED_PRIORITY, Entry
from netres.messages import edited, joined, say, to_columns
from netres.model.outcomes import READ, ClosedBy, Outcome, kept_as_it_was
from netres.model.tasks import LastFetch, LeftOut, PageResult, Role, Task

ALWAYS = 0.0
# The interval between looks stays within these multiples of NETRES_REFRESH_SECONDS.
_SHORTEST, _LONGEST = 1 / 24, 90.0
_RETRY_SETBACK = 100  # of priority, so that a few bad URLs do not stand for their whole host
_UNCHANGED = say("unchanged", "unchanged")
ERRORS = (Outcome.FAILED, Outcome.BLOCKED, Outcome.HTTP_ERROR)
_LOOKED_AT_EVERY_PASS = (Outcome.FOLLOWED, Outcome.UNSOLVED, Outcome.FAILED, Outcome.BLOCKED)
RULE_OUTCOMES = (
    Outcome.OUT_OF_SCOPE,
    Outcome.SKIPPED_SUFFIX,
    Outcome.DENIED,
    Outcome.TOO_DEEP,
    Outcome.PRIVATE_ADDRESS,
)
_WRITE = """
UPDATE visited SET
    outcome = v.column2, detail = v.column3, role = v.column4, host = v.column5,
    priority = v.column6, data = v.column7, attempts = v.column8, not_before = v.column9,
    previous = v.column10, memory = v.column11, target = CAST(v.column12 AS {blob}),
    checked_at = v.column13, due_at = CAST(v.column14 AS DOUBLE PRECISION),
    closed_by = v.column15, said = v.column16, generation = generation + 1
FROM (VALUES {{each}}) AS v WHERE id = v.column1
"""


class RowUpdate(NamedTuple):
    """The columns to write. The row stays open if the outcome is `queued`."""

    id: int
    outcome: str
    detail: str | None
    role: str
    host: str
    priority: int
    data: str | None
    attempts: int  # on a closed row: its last look failed
    not_before: float
    previous: str | None
    memory: str | None
    target: bytes | None
    checked_at: float
    due_at: float | None
    closed_by: str | None
    said: str | None


def row_update(result: PageResult, now: float, refresh_seconds: float) -> RowUpdate:
    task, decision = result.task, result.decision
    outcome, detail = decision.outcome or Outcome.FAILED, decision.detail
    data = task.data if decision.data is None else decision.data
    previous, last_fetch = task.previous, task.last_fetch
    role, host, priority, attempts = task.role, task.url.host, task.priority, 0
    due: float | None = None
    if outcome is Outcome.QUEUED:
        host = stored_url(data.at).host if data.at else host
        attempts = decision.attempts
        if decision.wait and priority != RETRIED_PRIORITY:
            priority = max(priority - _RETRY_SETBACK, -MAX_PRIORITY)
        if any(record.url.key == task.url.key for record in result.records):
            previous = Outcome.STORED
    else:
        priority = 0 if priority == RETRIED_PRIORITY else priority
        # A question's further page that cannot be had leaves what the earlier ones gave.
        further_page = data.at and data.state is not None and outcome not in READ
        if previous and decision.unchanged:
            outcome, detail = previous, last_fetch.said_remark or _UNCHANGED
            last_fetch = _with_interval(last_fetch, last_fetch, refresh_seconds)
        elif previous and (further_page or (outcome in ERRORS and not decision.missing)):
            detail = kept_as_it_was(detail)
            detail = joined([last_fetch.said_remark, detail])
            outcome, attempts = previous, 1
        elif decision.closed_by.startswith(ClosedBy.PROBE):  # it is read again shortly
            pass
        elif outcome in READ:
            fetched = result.last_fetch or LastFetch()
            detail = joined([fetched.remark, detail])
            if outcome in (Outcome.KEYWORD_MISS, Outcome.WRONG_TYPE, Outcome.REDUNDANT):
                fetched = fetched._replace(remark=edited(detail, lambda text: text[:300]))
            fetched = fetched._replace(said=to_columns(fetched.remark)[1] or "")
            if data.context and fetched.shape:  # it is a page, and only a document has a context
                data = data._replace(context="")
            previous, last_fetch = outcome, _with_interval(last_fetch, fetched, refresh_seconds)
        elif outcome is Outcome.SURPLUS:  # a list still leads to the types that are wanted
            fetched = LastFetch(listing=(result.last_fetch or last_fetch).listing)
            previous, last_fetch = None, _with_interval(last_fetch, fetched, refresh_seconds)
        else:
            previous, last_fetch = None, _with_interval(last_fetch, LastFetch(), refresh_seconds)
        if outcome in RULE_OUTCOMES and role in (Role.LINK, Role.LEAF):
            role = Role.REJECTED
        unfinished_step = role is Role.STEP and (outcome not in READ or bool(attempts))
        if not unfinished_step:
            data = data.when_closed()
        if decision.fatal or role is Role.REJECTED or (role is Role.STEP and not unfinished_step):
            due = None
        elif role in (Role.SEED, Role.STEP) or last_fetch.listing or attempts or decision.attempts:
            due = ALWAYS
        elif outcome is Outcome.GONE and task.previous is Outcome.STORED:
            due = ALWAYS  # once, since a site may answer 404 for a while, as for an expired login
        else:
            due = ALWAYS if outcome in _LOOKED_AT_EVERY_PASS else now + last_fetch.interval
    english, said = to_columns(detail)
    return RowUpdate(
        id=task.id,
        outcome=outcome.value,
        detail=english,
        role=role.value,
        host=host,
        priority=priority,
        data=data.dump(),
        attempts=attempts,
        not_before=now + decision.wait if decision.wait else 0.0,
        previous=previous.value if previous else None,
        memory=last_fetch.dump(),
        target=decision.target.url.key if decision.target else None,
        checked_at=now,
        due_at=due,
        closed_by=str(_closed_by(result, outcome)) or None,
        said=said,
    )


def write_updates(catalog: Catalog, updates: Sequence[RowUpdate], now: float) -> list[Entry]:
    """Returns the rows that stay open."""
    catalog.batch(_WRITE.format(blob="BLOB" if catalog.dialect == "sqlite" else "BYTEA"), updates)
    return [
        Entry(one.id, one.host, one.priority, max(0.0, one.not_before - now))
        for one in updates
        if one.outcome == Outcome.QUEUED
    ]


def write_derived_rows(
    catalog: Catalog, crawl_id: int, others: Iterable[tuple[LeftOut, Task]]
) -> None:
    """Gives a row to each URL whose item came out of another URL's reply."""
    catalog.batch(
        "INSERT INTO visited (crawl_id, key, url, host, outcome, detail, said, role, "
        "parent_id, depth) VALUES {each} ON CONFLICT (key, crawl_id) DO UPDATE "
        "SET outcome = excluded.outcome, detail = excluded.detail, said = excluded.said, "
        "target = NULL, "
        "parent_id = CASE visited.role WHEN 'derived' THEN excluded.parent_id "
        "ELSE visited.parent_id END "
        "WHERE visited.outcome NOT IN ('queued', 'imported')",
        [
            (
                *(crawl_id, url.key, url.href, url.host, outcome.value, *to_columns(detail)),
                *(Role.DERIVED.value, task.id, task.depth),
            )
            for (url, outcome, detail), task in others
        ],
    )


def _closed_by(result: PageResult, outcome: Outcome) -> str:
    """A redundant page that the server calls unchanged is redundant for the same reason."""
    return result.decision.closed_by or (
        ClosedBy.NO_CONTENT if outcome is Outcome.REDUNDANT else ""
    )


def _with_interval(old: LastFetch, new: LastFetch, first: float) -> LastFetch:
    """Halves the interval when the content changed, and doubles it when it did not."""
    interval = old.interval * (2 if new.checksum == old.checksum else 0.5) or first
    return new._replace(interval=min(max(interval, first * _SHORTEST), first * _LONGEST))
