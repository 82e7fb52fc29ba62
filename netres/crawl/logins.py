"""What becomes of a URL that is behind a login."""

from netres.catalog.login_walls import LOGIN_WALL
from netres.catalog.records import Decision
from netres.outcomes import Outcome


def login_wall() -> Decision:
    """It is no refusal by the host, whose public pages may each link to a login form."""
    return Decision(Outcome.BLOCKED, LOGIN_WALL)
