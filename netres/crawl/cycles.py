"""Redirect cycles, such as /paper to /login and back once a cookie is set.

A redirect's target is queued like a link, and a known URL is not queued twice, so a cycle would
end with no page. The commit that closes a cycle reopens its row to follow it in place instead:
each hop goes through the frontier, with the cookies so far.
"""

from netres.catalog import Catalog
from netres.catalog.records import Result
from netres.outcomes import Outcome


def leads_back(catalog: Catalog, crawl_id: int, result: Result, most_hops: int) -> bool:
    key = result.target.key if result.target else None
    for _ in range(most_hops):
        if key is None or key == result.task.url.key:
            break
        key = catalog.value(
            "SELECT target FROM visited WHERE key = ? AND crawl_id = ? AND outcome = 'redirected'",
            [key, crawl_id],
        )
    return key == result.task.url.key


def follow_in_place(result: Result) -> Result:
    """`result` is a redirect, and its first link the target."""
    link = result.links[0]
    data = result.task.data | (link.data or {}) | {"at": link.url.href}
    return Result(result.task, result.url, Outcome.QUEUED, result.detail, data=data)
