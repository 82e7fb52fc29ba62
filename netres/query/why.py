"""What became of a URL, and why."""

from netres.catalog import Catalog, holdings, versions
from netres.catalog.base import Row
from netres.catalog.crawls import Crawl, all_crawls, iter_seeds, named_crawl
from netres.catalog.removals import list_removals, removed_on
from netres.config import Config
from netres.links.link_rules import LinkRules
from netres.links.scope import Scope
from netres.links.sharing import direct_url
from netres.links.suffixes import type_by_suffix
from netres.messages import from_columns, joined, say
from netres.model.outcomes import MEANINGS, Outcome
from netres.model.tasks import Json
from netres.model.urls import Url, parse, parse_stored
from netres.policies.order import POLICIES, policies_of
from netres.query.spellings import meant_url, same_question, similar_url

_MOST_HOPS = 30
# With several crawls, the answer is the one that tells the most.
_TELLING = (Outcome.GONE, Outcome.STORED, Outcome.QUEUED)


def why(catalog: Catalog, config: Config, text: str, crawl: str | None = None) -> Json:
    url = meant_url(catalog, text)
    chosen = [named_crawl(catalog, crawl)] if crawl else all_crawls(catalog)
    crawls = {one.id: one for one in chosen}
    answers, row = _answers(catalog, url, crawls), _row(catalog, url)
    for pdf in (False, True):  # a link to a shared file is queued as the file's own URL
        answers = answers or _answers(catalog, direct_url(url, pdf), crawls)
    if not row and (question := same_question(catalog, config, url)):
        row = _row(catalog, question)
        if not answers or (row and answers[0]["outcome"] != Outcome.REDIRECTED):
            url, answers = question, _answers(catalog, question, crawls)
    if removed := _by_a_removal(catalog, url):
        answer, answers = removed, []
    elif answers and answers[0]["outcome"] != Outcome.OUT_OF_SCOPE:
        answer = answers[0]
    elif row and not (answers and crawl):
        answer = _answer(Outcome.GONE if row[5] else Outcome.STORED, referrer=row[4])
    elif answers:
        # That a URL is outside one crawl's scope says nothing, if it is inside another's.
        silent = [one for one in chosen if all(one.name != told["crawl"] for told in answers)]
        covering = _by_the_rules(catalog, config, url, silent, is_linked=True)
        answer = covering if covering["crawl"] else answers[0]
    else:
        answer = _by_its_zip(catalog, url, crawls) or _by_the_rules(catalog, config, url, chosen)
    is_unknown = answer["outcome"] == Outcome.UNKNOWN and not answers
    similar = similar_url(catalog, url) if is_unknown else None
    if similar:
        answer["detail"] = say(
            "met_similar", "no crawl has met it, but one has met {similar}", similar=similar
        )
    item = dict(zip(("id", "pagetype", "title", "path"), row, strict=False)) if row else None
    earlier = [one.to_json() for one in (versions.of_item(catalog, row[0]) if row else ())]
    more = {
        "item": item,
        "versions": earlier,
        "crawls": answers,
        "similar": similar and similar.href,
    }
    return {"url": url.href, **answer, **more}


def urls_with_outcome(
    catalog: Catalog, crawl_id: int, outcome: str, after: int = 0, most: int = 100
) -> list[Json]:
    rows = catalog.rows(
        "SELECT id, url, detail, said FROM visited WHERE id > ? AND crawl_id + 0 = ? "
        "AND outcome = ? ORDER BY id LIMIT ?",
        [after, crawl_id, outcome, most],
    )
    return [{"id": id_, "url": url, "detail": from_columns(*said)} for id_, url, *said in rows]


def end_of_redirects(catalog: Catalog, crawl_id: int, key: bytes) -> tuple[str, str, str, int]:
    """Returns the URL, outcome, detail and failed tries of the row that this one leads to."""
    found = ("", Outcome.UNKNOWN.value, "", 0)
    for _ in range(_MOST_HOPS):
        row = catalog.one(
            "SELECT url, outcome, detail, attempts, target, said FROM visited "
            "WHERE key = ? AND crawl_id = ?",
            [key, crawl_id],
        )
        if row is None:
            break
        found = (row[0], row[1], from_columns(row[2], row[5]) or MEANINGS[row[1]], row[3])
        if row[1] != Outcome.REDIRECTED:
            break
        target = _target(row[2])
        if target:  # it may have no row
            found = (target.href, Outcome.UNKNOWN.value, MEANINGS[Outcome.UNKNOWN], 0)
        key = row[4] or (target.key if target else b"")
    else:
        found = (found[0], Outcome.REDIRECTED.value, MEANINGS[Outcome.REDIRECTED], 0)
    return found


def _target(detail: str | None) -> Url | None:
    """Reads where a redirect leads from its detail, since an import's row has no other record."""
    return parse(detail[3:]) if detail and detail.startswith("to ") else None


def _row(catalog: Catalog, url: Url) -> Row | None:
    sql = "SELECT id, pagetype, title, path, referrer, gone_at FROM fileinfo WHERE key = ?"
    return catalog.one(sql, [url.key])


def _answers(catalog: Catalog, url: Url, crawls: dict[int, Crawl]) -> list[Json]:
    rows = catalog.rows(
        "SELECT v.crawl_id, v.outcome, v.detail, p.url, v.role, v.closed_by, t.url, v.said "
        "FROM visited v LEFT JOIN visited p ON p.id = v.parent_id "
        "LEFT JOIN visited t ON t.key = v.target AND t.crawl_id = v.crawl_id "
        "WHERE v.key = ? ORDER BY v.id DESC",
        [url.key],
    )
    rows.sort(key=lambda row: (row[1] == Outcome.OUT_OF_SCOPE, row[4] == "rejected"))
    rows.sort(key=lambda row: [row[1] != one for one in _TELLING])
    answers = []
    for crawl_id, outcome, detail, referrer, _, closed_by, target, said in rows:
        if crawl_id not in crawls:
            continue
        leads, detail = {}, from_columns(detail, said)
        if outcome == Outcome.REDIRECTED:
            end, last, last_detail, _ = end_of_redirects(catalog, crawl_id, url.key)
            target = target or (named.href if (named := _target(detail)) else end)
            leads = {"target": target, "final_url": end}
            onward = say("and_on_to", ", and on to {end}", end=end) if end != target else ""
            detail = say(
                "redirect_ends",
                "to {target}{onward}; in the end {outcome}: {detail}",
                target=target,
                onward=onward,
                outcome=last,
                detail=last_detail,
            )
        elif closed_by:
            more = (policy.explain(catalog, crawls[crawl_id], closed_by) for policy in POLICIES)
            detail = joined([detail, *more], _sentences)
        if detail and outcome in (Outcome.REDUNDANT, Outcome.STORED):
            detail = joined([detail, *_later_holders(catalog, url, detail)], _sentences)
        elif outcome == Outcome.STORED and (standing := _as_a_copy(catalog, url)):
            detail = standing
        answers.append(_answer(Outcome(outcome), detail, referrer, crawls[crawl_id].name) | leads)
    return answers


def _as_a_copy(catalog: Catalog, url: Url) -> str | None:
    row = catalog.one(
        "SELECT o.url, f.duplicate_of FROM fileinfo f JOIN fileinfo o "
        "ON o.id = coalesce(f.duplicate_of, f.near_duplicate_of) WHERE f.key = ?",
        [url.key],
    )
    if row is None:
        return None
    if row[1]:
        return say("exact_copy", "in the collection, as a duplicate of {url}", url=row[0])
    return say("near_copy", "in the collection, as a near-duplicate of {url}", url=row[0])


def _later_holders(catalog: Catalog, url: Url, detail: str) -> list[str]:
    """A detail names the page that held this one's text when it was read."""
    return [
        say("holder_outdone", "That page is now itself a duplicate of {url}", url=original)
        for holder, original in holdings.outdone(catalog, url.key)
        if holder in detail.split()
    ]


def _by_a_removal(catalog: Catalog, url: Url) -> Json | None:
    if (place := removed_on(catalog, [url.host]).covering(url)) is None:
        return None
    days = (one.removed_at.date() for one in list_removals(catalog) if one.place == place.text)
    detail = say(
        "was_removed_on",
        "{place} was taken down on {day}; `netres remove '{place}' --undo` lets it in again",
        place=place,
        day=next(days, ""),
    )
    return _answer(Outcome.REMOVED, detail)


def _by_its_zip(catalog: Catalog, url: Url, crawls: dict[int, Crawl]) -> Json | None:
    """Answers for a `<pack url>!/<member>` that has no row."""
    href = url.href
    while pack := parse_stored(href := href.rpartition("!/")[0]):
        for answer in _answers(catalog, pack, crawls):
            outcome, detail = (
                Outcome(answer["outcome"]),
                say("its_pack", "its pack, {pack}: {detail}", pack=pack, detail=answer["detail"]),
            )
            if outcome in (Outcome.FOLLOWED, Outcome.STORED):
                outcome, detail = (
                    Outcome.UNKNOWN,
                    say("not_in_pack", "no such file was taken from {pack}", pack=pack),
                )
            return _answer(outcome, detail, pack.href, answer["crawl"])
    return None


def _by_the_rules(
    catalog: Catalog, config: Config, url: Url, crawls: list[Crawl], is_linked: bool = False
) -> Json:
    """Answers for crawls that have no row for the URL, by the one that comes nearest to taking it.

    The answer names that crawl only if the URL is in its scope.
    """
    answer, nearest = _answer(Outcome.UNKNOWN), (False, False, False)
    for crawl in crawls:  # of two that are as near, the newer one answers
        if crawl.spider == "import":  # it has no scope, and met all that its files hold
            continue
        scope = Scope(crawl.rules.scope)
        for seed in iter_seeds(catalog, crawl.id):
            scope.add(seed)
        for policy in policies_of(crawl):
            policy.widen(catalog, crawl, scope)
        link_rules = LinkRules(crawl.rules, scope, config.allow_private, config.max_url_bytes)
        is_file = type_by_suffix(url) in link_rules.file_types  # which may be taken from any site
        verdict = link_rules.rejects(url, depth=0, is_file=is_file)
        covers = url in scope
        nearness = (covers, verdict is None, scope.names(url.host))
        if nearness < nearest:
            continue
        if is_linked:
            detail = (
                verdict.detail
                if verdict
                else say("not_linked_in_crawl", "no page that this crawl has read links to it")
            )
        elif verdict:
            detail = say(
                "unmet_by_rule",
                "no crawl has met it, and in {crawl} {detail}",
                crawl=crawl.name,
                detail=verdict.detail,
            )
        else:
            detail = say("not_linked", "no page that was read links to it")
        answer = _answer(Outcome.UNKNOWN, detail, crawl=crawl.name if covers else None)
        nearest = nearness
    return answer


def _answer(
    outcome: Outcome,
    detail: str | None = None,
    referrer: str | None = None,
    crawl: str | None = None,
) -> Json:
    return {
        "outcome": outcome.value,
        "detail": detail or MEANINGS[outcome],
        "referrer": referrer,
        "crawl": crawl,
        "target": None,
        "final_url": None,
    }


def _sentences(first: str, second: str) -> str:
    return say("sentences", "{first}. {second}", first=first, second=second)
