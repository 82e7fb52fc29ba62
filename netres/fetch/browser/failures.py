"""Tells whether a rendered page is whole, or only what an app shows when a request has failed."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

from netres.crawl.decisions import describe, retry
from netres.fetch.browser.tab import Snapshot
from netres.messages import say
from netres.model.outcomes import Outcome
from netres.model.tasks import Decision, Task
from netres.model.urls import Url
from netres.policies.logins.policy import login_wall

_NOTICE_BYTES, _LABEL_BYTES = 200, 15  # a label is such as "No Data"
_NOTICE = re.compile(
    r"\b[45]\d\d\b|not found|\berror\b|\bfailed\b|went wrong|\bloading\b|unauthori[sz]ed|forbidden"
    r"|不存在|找不到|未找到|失败|失敗|错误|錯誤|加载中|載入中",
    re.IGNORECASE,
)
_WORD = re.compile(r"[\w-]+")
_NUMBERED_FILE = re.compile(r"/[A-Za-z_-]+(\d+)\.\w+\?")


class Failure(NamedTuple):
    """A request of the page's that brought no script or data."""

    url: Url
    is_own: bool  # to the page's own site
    outcome: Outcome  # FAILED: it may go better next time
    detail: str
    status: int = 0
    closed_by: str = ""  # the guess that kept it from being sent

    @classmethod
    def of_status(cls, url: Url, is_own: bool, status: int) -> "Failure":
        may_pass = status >= 500 or status in (408, 429)
        outcome = Outcome.FAILED if may_pass else Outcome.HTTP_ERROR
        return cls(url, is_own, outcome, describe(status), status)


def decide(
    task: Task, failures: Sequence[Failure], shown: Snapshot, had_text: bool, retries: int
) -> Decision | None:
    """Decides what a page's failed requests mean, or returns None if it is to be read.

    Most pages have a counter or an advertisement that fails.

    `had_text`: it was a page already, before its scripts ran.
    """
    page = task.fetch_url
    causes = [
        one
        for one in failures
        if not had_text and (shown.is_shell or _explains(one, page, shown.prose))
    ]
    if not causes and task.attempts < min(retries, 1):  # a part of its text may be missing
        causes = [one for one in failures if one.is_own and one.outcome is Outcome.FAILED]
    if not causes:
        return None
    cause = max(causes, key=lambda one: (_names(one.url, page), one.outcome is Outcome.FAILED))
    # A query may hold a token that a script took from a cookie.
    detail = say(
        "needs_resource",
        "it needs {origin}{path}: {detail}",
        origin=cause.url.origin,
        path=cause.url.path[:300],
        detail=cause.detail,
    )
    if cause.outcome is Outcome.FAILED:
        return retry(task, detail, retries)
    if cause.status == 401 and cause.is_own:
        return login_wall()
    is_gone = cause.status in (404, 410) and _names(cause.url, page)
    return Decision(cause.outcome, detail, missing=is_gone, closed_by=cause.closed_by)


def _explains(failure: Failure, page: Url, prose: str) -> bool:
    """Says whether the page says next to nothing, and this failure is the likely reason."""
    if len(prose.encode()) > _NOTICE_BYTES:
        return False
    is_notice, is_its_text = bool(_NOTICE.search(prose)), _names(failure.url, page)
    if failure.status in (404, 410):  # apps try for optional files, such as a folder's own menu
        return is_its_text and (is_notice or len(prose.encode()) <= _LABEL_BYTES)
    return (is_its_text and failure.is_own) or (is_notice and (failure.is_own or is_its_text))


def _names(url: Url, page: Url) -> bool:
    """/lab1.md and /api/pages?name=lab1 name the page #/lab1, and /lab1.json names /lab/1."""
    own = _WORD.findall(unquote(page.route or f"{page.path}?{page.query}"))
    asked = unquote(f"{url.path}?{url.query}")
    return bool(own) and own[-1] in (*_WORD.findall(asked), *_NUMBERED_FILE.findall(asked))
