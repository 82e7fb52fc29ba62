"""Redirect cycles, such as /paper to /login and back once a cookie is set.

A redirect's target is queued like a link, and a known URL is not queued twice, so a cycle would
end with no page. The commit that closes a cycle reopens its row to follow it in place instead:
each hop goes through the frontier, with the cookies so far.

A gate is a redirect that sets a cookie. It is fetched once and leads back to one page at most, so
every page that was sent to it is asked for once more, with its cookies.
"""

import json

from netres.catalog import Catalog
from netres.catalog.crawls import REOPEN
from netres.catalog.links import dump_data
from netres.catalog.records import Result
from netres.frontier.base import Entry
from netres.outcomes import Outcome

_SENT_TO_GATES = """
SELECT v.id, v.host, v.priority, v.data, gate.data FROM visited v
JOIN visited gate ON gate.key = v.target AND gate.crawl_id = v.crawl_id
WHERE {column} IN ({{each}}) AND v.crawl_id + 0 = ? AND v.outcome = 'redirected'
AND gate.data LIKE ?
"""


def retry_past_gates(catalog: Catalog, crawl_id: int, redirects: list[Result]) -> dict[int, Entry]:
    """Once the redirects' rows are closed. Returns the rows that it reopened, by id."""
    first_tries = [result for result in redirects if "gated" not in result.task.data]
    tried = {result.task.id for result in redirects if "gated" in result.task.data}
    gates = [result.task.url.key for result in first_tries if "gate" in (result.data or ())]
    # A page may commit before its gate or after it.
    sides = ("v.target", gates), ("v.id", [result.task.id for result in first_tries])
    entries = {}
    for column, values in sides:
        rows = catalog.among(_SENT_TO_GATES.format(column=column), values, [crawl_id, '%"gate":%'])
        for id_, host, priority, own, gate in rows:
            if id_ not in tried and (cookies := json.loads(gate).get("gate")):
                data = json.loads(own or "{}") | {"cookies": cookies, "gated": True}
                catalog.rows(
                    f"UPDATE visited SET {REOPEN}, data = ? WHERE id = ?", [dump_data(data), id_]
                )
                entries[id_] = Entry(id_, host, priority)
    return entries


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
