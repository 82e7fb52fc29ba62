"""What a worker says when it ends."""

import re
from collections.abc import Mapping, Sequence

from netres.catalog import Catalog
from netres.catalog.crawls import Crawl, load_seeds
from netres.outcomes import MEANINGS, READ, Outcome
from netres.reports.documents import missed_documents
from netres.reports.status import blocked_hosts, counts, outcomes
from netres.reports.why import end_of_redirects
from netres.rules.scope import Seed

_MOST_HOSTS = 20
_FETCHED = READ | {Outcome.REDIRECTED, Outcome.HTTP_ERROR, Outcome.GONE}
_REMEDIES = {
    Outcome.ROBOTS: "choose seeds that the site allows",
    Outcome.BLOCKED: "ask the site for access, or choose other seeds",
    Outcome.PRIVATE_ADDRESS: "add that host to the seeds",
    Outcome.IMPORTED: "run `netres forget URL`",
}
_RAISED = re.compile(r"\w*(?:Error|Exception): ")  # the detail of a URL whose callback raised


def by_type(numbers: Mapping[str, int]) -> str:
    return ", ".join(f"{n:,} {pagetype}" for pagetype, n in numbers.items() if n) or "nothing"


def summary(catalog: Catalog, crawl: Crawl, stored: Mapping[str, int]) -> list[str]:
    tally = outcomes(catalog, crawl.id)
    lines = [
        f"Stored by this worker: {by_type(stored)}",
        f"In the collection:     {by_type(counts(catalog))}",
        f"  catalog  {catalog.location}",
        f"  files    {catalog.value('SELECT store FROM collection')}",
    ]
    if crawl.rules.keywords and (fetched := sum(tally.get(one, 0) for one in _FETCHED)):
        kept = tally.get(Outcome.STORED, 0)
        lines.append(f"Harvest rate: {kept / fetched:.1%} ({kept:,} kept of {fetched:,} fetched)")
    if left_out := {name: n for name, n in tally.items() if name != Outcome.STORED}:
        lines.append("Left out of this crawl (`netres why URL` explains each):")
        lines += [
            f"  {n:>9,}  {name:<15}  {MEANINGS[Outcome(name)]}" for name, n in left_out.items()
        ]
    lines += missed_documents(catalog, crawl)
    if hosts := blocked_hosts(catalog, crawl.id, _MOST_HOSTS):
        lines.append("Hosts in trouble:")
        lines += [f"  {host['host']}: {host['detail']}" for host in hosts]
    return lines


def unread_seeds(catalog: Catalog, crawl: Crawl, seeds: Sequence[Seed]) -> str | None:
    """The cause and the remedy, if none of these seeds (or of the crawl's) could be read."""
    seeds = seeds or [seed for seed in load_seeds(catalog, crawl.id) if seed.kind != "redirect"]
    first = None
    for seed in seeds:
        url, outcome, detail, failed_tries = end_of_redirects(catalog, crawl.id, seed.url.key)
        if outcome == Outcome.QUEUED or (outcome in READ and not failed_tries):
            return None
        remedy = _REMEDIES.get(Outcome(outcome), "check the address and the network")
        if _RAISED.match(detail):
            remedy = "mend the code that the traceback above shows"
        first = first or f"no seed could be read ({url or seed.url}: {detail}): {remedy}"
    return first
