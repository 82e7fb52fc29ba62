"""The policies that every commit runs."""

from netres.catalog.base import Catalog
from netres.catalog.crawls import Crawl
from netres.policies.base import Policy
from netres.policies.content.policy import Content
from netres.policies.explore.policy import Explore
from netres.policies.goals.policy import Goals
from netres.policies.host_limit.policy import HostLimit
from netres.policies.logins.policy import Logins
from netres.policies.packs.policy import Packs
from netres.policies.questions.policy import Questions
from netres.policies.redirects.policy import Redirects
from netres.policies.removals.policy import Removals
from netres.policies.rights.policy import Rights
from netres.policies.traps.policy import Traps
from netres.policies.updates.policy import Updates

# They screen in this order, and follow up and settle in the reverse one, as middlewares do.
POLICIES: tuple[type[Policy], ...] = (
    Removals,  # no other policy may learn from a page that is not to be kept
    Rights,  # nor see its requests for a site's own files
    Explore,  # it begins further trials only if no other policy has queued anything
    Logins,
    Redirects,
    Traps,
    Content,
    Questions,  # it may give a record another URL, so it comes before those that count by URL
    HostLimit,
    Goals,
    Updates,  # it sets items aside, so it comes after all that may leave one out
    Packs,
)


def policies_of(crawl: Crawl) -> list[type[Policy]]:
    return [policy for policy in POLICIES if policy.applies_to(crawl)]


def failure_by_policies(catalog: Catalog, crawl: Crawl) -> str | None:
    return next(filter(None, (one.failure(catalog, crawl) for one in policies_of(crawl))), None)
