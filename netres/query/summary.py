"""What a worker says when it ends."""

import re
from collections.abc import Mapping, Sequence

from netres.catalog import Catalog, documents
from netres.catalog.crawls import Crawl, iter_seeds
from netres.catalog.kept_out import count_kept_out
from netres.links.scope import Seed
from netres.links.sharing import DRIVE_HOST
from netres.messages import say
from netres.model.outcomes import (
    DOCUMENT_TYPES,
    MEANINGS,
    POSTBACK,
    READ,
    SCRIPT_UNREAD,
    SHELL,
    STILL_SHELL,
    UNANSWERED,
    UNSENT,
    ClosedBy,
    Outcome,
)
from netres.policies.logins.policy import LOGIN_CAUSE, LOGIN_REMEDY, LOGIN_WALL
from netres.policies.order import POLICIES, policies_of
from netres.query.changes import count_not_due
from netres.query.report import low_yield
from netres.query.status import blocked_hosts, counts, outcomes
from netres.query.why import end_of_redirects

_MOST_HOSTS = 20
_MOST_PAGERS = 5
_FETCHED = READ | {Outcome.REDIRECTED, Outcome.HTTP_ERROR, Outcome.BAD_GUESS, Outcome.GONE}
_REMEDIES = {
    Outcome.ROBOTS: say("choose_allowed_seeds", "choose seeds that the site allows"),
    Outcome.BLOCKED: say("ask_for_access", "ask the site for access, or choose other seeds"),
    Outcome.PRIVATE_ADDRESS: say("add_host_to_seeds", "add that host to the seeds"),
    Outcome.NOT_ARCHIVED: say("widen_scope", "check its address, or widen -a scope"),
    Outcome.REMOVED: say("undo_or_choose", "choose other seeds, or run `netres remove --undo`"),
    Outcome.IMPORTED: say("run_forget", "run `netres forget URL`"),
}
_KEPT_OUT = {
    ClosedBy.OFF_TOPIC: "too far from the topic; `netres retry --outcome too_deep` takes them",
    ClosedBy.PARKED: "captures of a parked domain; `netres retry --outcome trap` takes them",
    ClosedBy.ACTION: "links that may change something; NETRES_HARMLESS_URLS takes harmless ones",
} | {reason: words for policy in POLICIES for reason, words in policy.remedies.items()}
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
    if waiting := count_not_due(catalog, crawl):
        lines.append(
            f"{waiting:,} stored page(s) were not due, and so not asked: -a refresh=all asks them."
        )
    kept_out = count_kept_out(catalog, crawl.id)
    fetched = sum(tally.get(one, 0) for one in _FETCHED) - kept_out.get(ClosedBy.SHAPE, 0)
    if crawl.rules.keywords and fetched:
        kept = tally.get(Outcome.STORED, 0)
        lines.append(
            f"Harvest rate of the whole crawl: {kept / fetched:.1%} "
            f"({kept:,} kept of {fetched:,} fetched)"
        )
    if left_out := {name: n for name, n in tally.items() if name != Outcome.STORED}:
        lines.append("Left out of this crawl (`netres why URL` explains each):")
        lines += [
            f"  {n:>9,}  {name:<15}  {MEANINGS[Outcome(name)]}" for name, n in left_out.items()
        ]
    if kept_out:
        lines.append("Kept out by a guess or a limit:")
        lines += [f"  {n:>9,}  {_KEPT_OUT[reason]}" for reason, n in kept_out.items()]
    lines += _shells(catalog, crawl)
    lines += _dead_end(crawl, tally, stored)
    lines += _posting_pagers(catalog, crawl)
    lines += _missed_documents(catalog, crawl)
    lines += [line for policy in policies_of(crawl) for line in policy.summary(catalog, crawl)]
    lines += low_yield(catalog, crawl, fetched, tally.get(Outcome.STORED, 0))
    if hosts := blocked_hosts(catalog, crawl.id, _MOST_HOSTS):
        lines.append("Hosts in trouble:")
        lines += [f"  {host['host']}: {host['detail']}" for host in hosts]
    return lines


def _shells(catalog: Catalog, crawl: Crawl) -> list[str]:
    if crawl.rules.render == "never":
        remark, line = SHELL, "until their scripts run: -a render=auto reads them in a browser"
    else:
        remark, line = STILL_SHELL, "even in a browser: they may need a click or a login"
    sql = "SELECT count(*) FROM visited WHERE crawl_id = ? AND detail LIKE ?"
    lines = {
        remark: f"are empty {line}",
        UNSENT: "may lack text: name what their scripts only read in NETRES_HARMLESS_URLS",
        UNANSWERED: "may lack text, as their site failed a request: -a refresh=all asks again",
        SCRIPT_UNREAD: "may lack links, as a script file failed: the next run asks again",
    }
    found = {text: catalog.value(sql, [crawl.id, f"%{one}%"]) for one, text in lines.items()}
    return [f"{count:,} page(s) {text}." for text, count in found.items() if count]


def _dead_end(crawl: Crawl, tally: Mapping[str, int], stored: Mapping[str, int]) -> list[str]:
    """A menu that only a running script can make leaves no other sign."""
    met = sum(tally.values()) - tally.get(Outcome.OUT_OF_SCOPE, 0)
    is_alone = met - tally.get(Outcome.REDIRECTED, 0) == stored.get("webpage") == 1
    if not is_alone or crawl.spider == "import" or crawl.rules.render == "always":
        return []
    return [
        "The seed links to no other page in the crawl's scope. If scripts make its menu, "
        "-a render=always reads that in a browser."
    ]


def _posting_pagers(catalog: Catalog, crawl: Crawl) -> list[str]:
    rows = catalog.rows(
        "SELECT url, count(*) OVER () FROM visited WHERE crawl_id = ? AND detail LIKE ? "
        "ORDER BY id LIMIT ?",
        [crawl.id, f"%{POSTBACK.partition(' form')[0]}%", _MOST_PAGERS],
    )
    if not rows:
        return []
    return [
        f"{rows[0][1]:,} list(s) go on behind a pager that posts a form (__doPostBack) or runs a "
        "script. If their further items are missing, seed those, or a sitemap:",
        *(f"  {url}" for url, _ in rows),
    ]


def unread_seeds(catalog: Catalog, crawl: Crawl, seeds: Sequence[Seed]) -> str | None:
    """Returns the cause and remedy if none of these seeds (or of the crawl's) could be read."""
    first = None
    for seed in seeds or (one for one in iter_seeds(catalog, crawl.id) if one.kind != "redirect"):
        url, outcome, detail, failed_tries = end_of_redirects(catalog, crawl.id, seed.url.key)
        if outcome in (Outcome.QUEUED, Outcome.SURPLUS) or (outcome in READ and not failed_tries):
            return None
        remedy = _REMEDIES.get(
            Outcome(outcome), say("check_address", "check the address and the network")
        )
        if detail.endswith(LOGIN_WALL):
            detail, remedy = LOGIN_CAUSE, LOGIN_REMEDY
        if _RAISED.match(detail):
            remedy = say("mend_the_code", "mend the code that the traceback above shows")
        first = first or say(
            "no_seed_read",
            "no seed could be read ({url}: {detail}): {remedy}",
            url=url or seed.url,
            detail=detail,
            remedy=remedy,
        )
    return first


def _missed_documents(catalog: Catalog, crawl: Crawl) -> list[str]:
    """Returns the lines about documents that a crawl met and did not get in full."""
    rules, lines = crawl.rules, []
    if set(rules.types).isdisjoint(DOCUMENT_TYPES):
        return []
    if unread := documents.count_unread(catalog, crawl.id):
        missed = unread.get(Outcome.KEYWORD_MISS, 0)
        lines.append(
            f"The text of {sum(unread.values()):,} document(s) could not be read"
            + f", so {missed:,} missed the keywords" * bool(missed)
            + ": `netres retry` tries again (see NETRES_EXTRACT_SECONDS)."
        )
    if rules.keywords and (scans := documents.count_missed_scans(catalog, crawl.id)):
        lines.append(
            f"{scans:,} scan(s) have no text, and so missed the keywords: to keep them for OCR, "
            "run `netres retry --scans` and crawl without NETRES_KEEP_SCANS=0."
        )
    if barred := documents.count_barred(catalog, crawl.id, DRIVE_HOST):
        lines.append(
            f"{barred:,} Google Drive file(s) not fetched: Drive's robots.txt bars every download."
        )
    return lines
