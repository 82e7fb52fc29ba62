"""Redirects to a URL whose answer depends on when it was asked, or on which URL led there.

A redirect's target is fetched once, however many URLs lead to it. That would lose them if it is:

- a notice of too many requests, since each of them has yet to be read;
- a program such as /send.php, which sends the file that /down.php?id=7 has noted in the session.

Those URLs are asked for again, and follow their redirects in place. A redirect may commit before
its target or after it.
"""

from collections.abc import Sequence

from netres.catalog.base import Catalog
from netres.catalog.crawls import REOPEN
from netres.frontier.base import Entry
from netres.html.gates.challenges import RATE_LIMIT
from netres.links.suffixes import type_by_suffix
from netres.messages import say
from netres.model.outcomes import HTML_TYPES, Outcome
from netres.model.task_data import Slot, TaskData
from netres.model.tasks import Decision, PageResult
from netres.model.urls import Url

# Its redirect is temporary, and names no file. A URL that has moved for good is an alias.
_MAY_CHOOSE: Slot[bool] = Slot("may_choose", False)
_SENT_TO = """
SELECT v.id, v.url, v.host, v.priority, v.data FROM visited t
JOIN visited v ON v.target = t.key AND v.crawl_id + 0 = t.crawl_id AND v.outcome = 'redirected'
WHERE t.key IN ({each}) AND t.crawl_id + 0 = ?
"""
_SENT_TO_NOTICES = _SENT_TO + "AND t.outcome = 'blocked' AND t.detail = ?"
# Only where several URLs lead to the file. The first of them is its parent.
_SENT_TO_FILES = (
    _SENT_TO
    + """
AND v.data LIKE ?
AND EXISTS (SELECT 1 FROM fileinfo WHERE key = t.key AND pagetype NOT IN ('webpage', 'quiz'))
AND EXISTS (
    SELECT 1 FROM visited WHERE target = t.key AND crawl_id + 0 = t.crawl_id AND id <> v.id
    UNION ALL SELECT 1 FROM visited WHERE id = t.parent_id AND data LIKE ?
)
"""
)


def retry_past_shared_ends(
    catalog: Catalog, crawl_id: int, results: Sequence[PageResult]
) -> dict[int, Entry]:
    """Reopens the URLs that were sent to such an end, and returns them by id.

    Call it once the results' rows are closed.
    """
    targets = [one.decision.target.url for one in results if one.decision.target]
    blocked = [one.url for one in results if one.outcome is Outcome.BLOCKED]
    files = [one.url for one in results if one.records and one.task.data.redirects.hops]
    notices = [url.key for url in targets + blocked]
    senders = [url.key for url in targets + files if _names_no_file(url)]
    entries = {}
    for sql, keys, values in (
        (_SENT_TO_NOTICES, notices, [RATE_LIMIT]),
        (_SENT_TO_FILES, senders, [f'%"{_MAY_CHOOSE.name}":%', '%"own_session":%']),
    ):
        for id_, href, host, priority, text in catalog.among(sql, keys, [crawl_id, *values]):
            data = TaskData.load(text)._replace(at=href, own_session=sql == _SENT_TO_FILES)
            catalog.rows(f"UPDATE visited SET {REOPEN}, data = ? WHERE id = ?", [data.dump(), id_])
            entries[id_] = Entry(id_, host, priority)
    return entries


def screen_for_shared_ends(result: PageResult) -> PageResult:
    """Marks a redirect that may choose a file, and blocks a URL whose new session is refused."""
    data, decision = result.task.data, result.decision
    if (target := decision.target) and decision.data:
        may_choose = target.data.redirects.temporary and _names_no_file(target.url)
        marked = _MAY_CHOOSE.set(decision.data, may_choose)
        return result._replace(decision=decision._replace(data=marked))
    if not (data.own_session and data.at) or decision.missing:
        return result
    is_page = any(one.pagetype in HTML_TYPES for one in result.records)
    if not is_page and result.outcome not in (Outcome.FOLLOWED, Outcome.HTTP_ERROR):
        return result
    detail = say("needs_session", "its file comes through the session, and a new one is refused")
    return result.instead(Decision(Outcome.BLOCKED, detail))


def _names_no_file(url: Url) -> bool:
    return not (url.query or type_by_suffix(url) or any(map(str.isdigit, url.path)))
