"""A URL that redirects to a login form is `blocked` like the form, so that `retry` reopens it."""

from collections.abc import Sequence

from netres.catalog.base import Catalog
from netres.catalog.crawls import Crawl, stored_url
from netres.links.commands import is_login
from netres.messages import say, to_columns
from netres.model.outcomes import Outcome
from netres.model.task_data import TaskData
from netres.model.tasks import Decision, PageResult, Role, Task
from netres.policies.base import Policy, Transaction
from netres.policies.content.budgets import SAMPLE
from netres.policies.content.templates import address_of, ends_in_sign_in
from netres.policies.redirects.cycles import DETOUR, follow_in_place

LOGIN_CAUSE = say("login_cause", "the site asks for a login")
LOGIN_REMEDY = say(
    "login_remedy", "log in with a browser, and give its current cookies in NETRES_COOKIES_FILE"
)
LOGIN_WALL = say("login_wall", "{cause} ({remedy})", cause=LOGIN_CAUSE, remedy=LOGIN_REMEDY)

_BLOCK = """
UPDATE visited SET outcome = 'blocked', detail = ?, said = ?, due_at = 0
WHERE crawl_id + 0 = ? AND outcome = 'redirected' AND target IN ({each}) RETURNING key
"""
_WALLS = """
SELECT key FROM visited
WHERE crawl_id + 0 = ? AND outcome = 'blocked' AND detail = ? AND key IN ({each})
"""
_BARRED = (
    "SELECT key FROM visited WHERE crawl_id + 0 = ? AND outcome = 'robots' AND key IN ({each})"
)


def login_wall() -> Decision:
    """Blocks one URL, and not its host, whose public pages may each link to a login form."""
    return Decision(Outcome.BLOCKED, LOGIN_WALL)


def towards_login(task: Task, redirect: Decision, is_logged_in: bool) -> Decision:
    """Keeps a redirect to a login from passing for a move, which `retry` would not reopen."""
    target = redirect.target
    if target is None or not is_login(target.url) or is_login(task.fetch_url):
        return redirect
    if target.outcome is not Outcome.QUEUED:  # such as a university's central login
        return login_wall()
    # The login's own row may date from when the session was good, and so lead elsewhere.
    return (
        follow_in_place(PageResult(task, redirect), target).decision if is_logged_in else redirect
    )


class Logins(Policy):
    def follow_up(self, results: list[PageResult], transaction: Transaction) -> None:
        _block_redirects_to_logins(self.catalog, self.crawl_id, results)

    @staticmethod
    def summary(catalog: Catalog, crawl: Crawl) -> list[str]:
        if not (walls := count_login_walls(catalog, crawl.id)):
            return []
        return [
            f"{walls:,} URL(s) ask for a login: give a browser's current cookies in "
            "NETRES_COOKIES_FILE, run `netres retry`, and crawl again."
        ]


def _block_redirects_to_logins(
    catalog: Catalog, crawl_id: int, results: Sequence[PageResult]
) -> None:
    """A redirect may commit before its login form or after."""
    walls = [
        one.task.url.key
        for one in results
        if (one.outcome is Outcome.BLOCKED and one.decision.detail == LOGIN_WALL)
        or (one.outcome is Outcome.ROBOTS and is_login(one.task.url))
    ]
    if targets := [one.decision.target.url for one in results if one.decision.target]:
        found = catalog.among(_WALLS, [url.key for url in targets], [crawl_id, LOGIN_WALL])
        # Many sites bar their login form in robots.txt, so only its name tells what it is.
        barred = catalog.among(_BARRED, [url.key for url in targets if is_login(url)], [crawl_id])
        walls += [key for (key,) in (*found, *barred)]
    while walls:
        rows = catalog.among(_BLOCK, walls, [*to_columns(LOGIN_WALL), crawl_id])
        walls = [key for (key,) in rows]


def count_login_walls(catalog: Catalog, crawl_id: int) -> int:
    """Counts the URLs behind a login, with those that an update could not read again.

    The forms that they redirect to do not count, and nor do a site's own sign-in links.
    """
    rows = catalog.rows(
        "SELECT url, role, data FROM visited WHERE crawl_id = ? "
        "AND (outcome = 'blocked' OR attempts > 0) AND detail LIKE ?",
        [crawl_id, f"%{LOGIN_WALL}"],
    )
    rows = [row for row in rows if row[1] == Role.SEED or not _is_sign_in(row[0])]
    walls = ((url, TaskData.load(data)) for url, _, data in rows)
    return sum(not SAMPLE.of(data) and (DETOUR.of(data) or [url])[0] == url for url, data in walls)


def _is_sign_in(href: str) -> bool:
    return ends_in_sign_in(address_of(stored_url(href)))
