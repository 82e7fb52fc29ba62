"""A URL that redirects to a login form is `blocked` like the form, so that `retry` reopens it."""

from collections.abc import Sequence

from netres.catalog.base import Catalog
from netres.catalog.records import PageResult
from netres.outcomes import Outcome

LOGIN_WALL = (
    "the site asks for a login (log in with a browser, and give its current cookies in "
    "NETRES_COOKIES_FILE)"
)

_BLOCK = """
UPDATE visited SET outcome = 'blocked', detail = ?, due_at = 0
WHERE crawl_id + 0 = ? AND outcome = 'redirected' AND target IN ({each}) RETURNING key
"""
_WALLS = """
SELECT key FROM visited
WHERE crawl_id + 0 = ? AND outcome = 'blocked' AND detail = ? AND key IN ({each})
"""


def block_redirects_to_logins(
    catalog: Catalog, crawl_id: int, results: Sequence[PageResult]
) -> None:
    """Once the results' rows are closed. A redirect may commit before its login form or after."""
    walls = [
        one.task.url.key
        for one in results
        if one.outcome is Outcome.BLOCKED and one.decision.detail == LOGIN_WALL
    ]
    if targets := [one.decision.target.url.key for one in results if one.decision.target]:
        walls += [key for (key,) in catalog.among(_WALLS, targets, [crawl_id, LOGIN_WALL])]
    while walls:
        walls = [key for (key,) in catalog.among(_BLOCK, walls, [LOGIN_WALL, crawl_id])]
