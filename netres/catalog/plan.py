"""The plan that `netres collect` last ran: its goals, its sources, and the URLs that it put off.

Whatever writes runs inside a transaction.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from netres.catalog.base import Catalog
from netres.catalog.kept_out import release
from netres.messages import say, to_columns
from netres.model.outcomes import ClosedBy
from netres.terminal import plain

NOT_ASKED = say("goals_met", "not requested, since the plan has reached its goals")

_GOALS = """
SELECT g.pagetype, goal, coalesce(n, 0), slack, met FROM goals g
LEFT JOIN standings s ON s.pagetype = g.pagetype AND s.standing = 'usable'
"""


class Goal(NamedTuple):
    goal: int
    usable: int  # an item that is not extracted yet counts, until that shows otherwise
    slack: int
    met: bool  # it has held since its items were extracted

    @property
    def missing(self) -> int:
        return max(0, self.goal - self.usable)

    @property
    def room(self) -> int:
        """How many more items may be stored."""
        return 0 if self.met else max(0, self.goal + self.slack - self.usable)


def read_goals(catalog: Catalog, source: str | None = None) -> dict[str, Goal]:
    """Returns the goals by type. A crawl that is named as `source`, and is none, has no goal."""
    only = "WHERE EXISTS (SELECT 1 FROM plan_sources WHERE name = ?)" if source else ""
    return {
        pagetype: Goal(goal, usable, slack, bool(met) and usable >= goal)
        for pagetype, goal, usable, slack, met in catalog.rows(
            f"{_GOALS} {only}", [source] if source else []
        )
    }


def met_types(goals: Mapping[str, Goal]) -> frozenset[str]:
    return frozenset(pagetype for pagetype, goal in goals.items() if goal.met)


def save_plan(
    catalog: Catalog, path: str, goals: Mapping[str, int], spiders: Mapping[str, str]
) -> None:
    """Replaces the last plan. `spiders` has each source's, by its name."""
    for table in ("goals", "plan_sources"):
        catalog.rows(f"DELETE FROM {table}")
    catalog.rows("UPDATE collection SET plan = ?", [plain(path)])
    catalog.batch("INSERT INTO goals (pagetype, goal) VALUES {each}", list(goals.items()))
    catalog.batch(
        "INSERT INTO plan_sources (name, place, spider) VALUES {each}",
        [(name, place, spider) for place, (name, spider) in enumerate(spiders.items())],
    )


def is_saved(catalog: Catalog, goals: Mapping[str, int], sources: Collection[str]) -> bool:
    """Says whether the collection's plan is still the one with these goals and sources."""
    saved = dict[str, int](catalog.rows("SELECT pagetype, goal FROM goals"))
    names = {name for (name,) in catalog.rows("SELECT name FROM plan_sources")}
    return saved == goals and names.issuperset(sources)


def set_goal(catalog: Catalog, pagetype: str, slack: int, met: bool) -> None:
    sql = "UPDATE goals SET slack = ?, met = ? WHERE pagetype = ?"
    catalog.rows(sql, [slack, int(met), pagetype])


def set_pace(catalog: Catalog, pagetype: str, pace: float) -> None:
    sql = f"UPDATE goals SET pace = ?, paced_at = {catalog.NOW} WHERE pagetype = ?"
    catalog.rows(sql, [pace, pagetype])


def drop_paces(catalog: Catalog) -> None:
    catalog.rows("UPDATE goals SET pace = 0")


def set_failure(catalog: Catalog, source: str, failure: str | None) -> None:
    catalog.rows("UPDATE plan_sources SET failure = ? WHERE name = ?", [failure, source])


def put_off(catalog: Catalog, crawl_id: int) -> None:
    """Closes the open URLs that were never read. What a pass has reopened is still asked."""
    catalog.rows(
        "UPDATE visited SET outcome = 'surplus', detail = ?, said = ?, closed_by = ?, "
        "due_at = NULL, generation = generation + 1, attempts = 0 "
        "WHERE crawl_id = ? AND outcome = 'queued' AND previous IS NULL",
        [*to_columns(NOT_ASKED), str(ClosedBy.GOAL), crawl_id],
    )


def has_put_off(catalog: Catalog, crawl_id: int, types: Collection[str] = ()) -> bool:
    """Whether `take_up` would queue anything for these types."""
    # With `=`, PostgreSQL reads the whole table once another crawl has many such rows.
    sql = "SELECT min(closed_by) FROM visited WHERE crawl_id = ? AND closed_by >= ?"
    reasons = (str(ClosedBy.GOAL), *map(ClosedBy.GOAL.of, types))
    return any(catalog.value(sql, [crawl_id, reason]) == reason for reason in reasons)


def take_up(catalog: Catalog, crawl_id: int, most: Mapping[str, int]) -> None:
    """Queues the URLs that were put off unread, and so many of those that gave each type."""
    release(catalog, crawl_id, ClosedBy.GOAL)
    for pagetype, count in most.items():
        release(catalog, crawl_id, ClosedBy.GOAL.of(pagetype), count)
