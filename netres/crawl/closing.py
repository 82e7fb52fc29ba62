"""What a result makes of its `visited` row, and when that row is next due."""

from typing import NamedTuple

from netres.catalog.crawls import stored_url
from netres.catalog.links import dump_data
from netres.catalog.records import Memory, Result
from netres.frontier.base import MAX_PRIORITY
from netres.outcomes import READ, Outcome
from netres.rules.judge import Role

ALWAYS = 0.0
# The interval between looks stays within these multiples of NETRES_REFRESH_SECONDS.
_SHORTEST, _LONGEST = 1 / 24, 90.0
_RETRY_SETBACK = 100  # of priority, so that a few bad URLs do not stand for their whole host
_ON_THE_WAY = ("at", "hops", "cookies", "state", "cut", "gated")
ERRORS = (Outcome.FAILED, Outcome.BLOCKED, Outcome.HTTP_ERROR)
_LOOKED_AT_EVERY_PASS = (Outcome.FOLLOWED, Outcome.UNSOLVED, Outcome.FAILED, Outcome.BLOCKED)
RULE_OUTCOMES = (
    Outcome.OUT_OF_SCOPE,
    Outcome.SKIPPED_SUFFIX,
    Outcome.TOO_DEEP,
    Outcome.PRIVATE_ADDRESS,
)


class Closing(NamedTuple):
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


def close(result: Result, now: float, refresh_seconds: float) -> Closing:
    task, outcome, detail = result.task, result.outcome or Outcome.FAILED, result.detail
    data = task.data if result.data is None else result.data
    previous, memory = task.previous, task.memory
    role, host, priority, attempts = task.role, task.url.host, task.priority, 0
    due: float | None = None
    if outcome is Outcome.QUEUED:
        host = stored_url(data["at"]).host if "at" in data else host
        attempts = result.attempts
        if result.wait:
            priority = max(priority - _RETRY_SETBACK, -MAX_PRIORITY)
        if any(record.url.key == task.url.key for record in result.records):
            previous = Outcome.STORED
    else:
        # A question's further page that cannot be had leaves what the earlier ones gave.
        further_page = "at" in data and "state" in data and outcome not in READ
        if previous and result.unchanged:
            outcome, detail = previous, "unchanged"
            memory = _looked(memory, memory, refresh_seconds)
        elif previous and (further_page or (outcome in ERRORS and not result.missing)):
            outcome, detail, attempts = previous, f"kept as it was; the last look: {detail}", 1
        elif outcome in READ:
            previous, memory = outcome, _looked(memory, result.memory or Memory(), refresh_seconds)
        else:
            previous, memory = None, _looked(memory, Memory(), refresh_seconds)
        if outcome in RULE_OUTCOMES and role in (Role.LINK, Role.LEAF):
            role = Role.REJECTED
        unfinished_step = role is Role.STEP and (outcome not in READ or bool(attempts))
        if not unfinished_step:
            data = {name: value for name, value in data.items() if name not in _ON_THE_WAY}
        if result.fatal or role is Role.REJECTED or (role is Role.STEP and not unfinished_step):
            due = None
        elif role in (Role.SEED, Role.STEP) or memory.listing or attempts or result.attempts:
            due = ALWAYS
        else:
            due = ALWAYS if outcome in _LOOKED_AT_EVERY_PASS else now + memory.interval
    return Closing(
        id=task.id,
        outcome=outcome.value,
        detail=detail[:1000] or None,
        role=role.value,
        host=host,
        priority=priority,
        data=dump_data(data),
        attempts=attempts,
        not_before=now + result.wait if result.wait else 0.0,
        previous=previous.value if previous else None,
        memory=memory.dump(),
        target=result.target.key if result.target else None,
        checked_at=now,
        due_at=due,
    )


def _looked(old: Memory, new: Memory, first: float) -> Memory:
    """Halves the interval when the content changed, and doubles it when it did not."""
    interval = old.interval * (2 if new.checksum == old.checksum else 0.5) or first
    return new._replace(interval=min(max(interval, first * _SHORTEST), first * _LONGEST))
