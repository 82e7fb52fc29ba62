"""What a reply's status, or the lack of a reply, means for a URL and for its host."""

from http.client import responses

from netres.catalog.records import HostNote
from netres.crawl.troubles import FetchError, Trouble
from netres.crawl.visit import Reply, Visit
from netres.outcomes import Outcome
from netres.rules.judge import PRIVATE, Role
from netres.web.urls import resolve

REDIRECTS = (301, 302, 303, 307, 308)
SLOW_DOWN = (429, 503)
# A URL that is told to wait this many times, while its host answers others, is given up.
_MOST_WAITS = 30


def describe(status: int) -> str:
    return f"status {status} {responses.get(status, '')}".rstrip()


def read_status(visit: Visit, reply: Reply) -> bool:
    """True if the reply holds what was asked for. Otherwise the visit is settled."""
    status, result = reply.status, visit.result
    if reply.challenge:
        visit.block(f"a captcha, with {describe(status)}")
    elif 200 <= status < 300:
        visit.remember(etag=reply.etag, modified=reply.modified)
        return True
    elif status == 304 and visit.task.previous:
        result.unchanged = True
        visit.settle(visit.task.previous)
    elif status in REDIRECTS and reply.location:
        if target := resolve(reply.location, visit.url):
            visit.redirect(target)
        else:
            visit.settle(Outcome.HTTP_ERROR, f"redirects to {reply.location[:200]}, not http(s)")
    elif status in SLOW_DOWN:
        _slow_down(visit, reply)
    elif status == 408 or status >= 500:
        visit.retry(describe(status))
    # One forbidden file is ordinary; a forbidden seed or question means that the site bars us.
    elif status in (403, 418, 451) and (
        visit.task.role is Role.SEED or visit.judge.rules.types == ("quiz",)
    ):
        visit.block(describe(status))
    else:
        result.missing = status in (404, 410) and visit.state is None
        visit.settle(Outcome.HTTP_ERROR, describe(status))
    return False


def read_error(visit: Visit, error: FetchError) -> None:
    match error.trouble:
        case Trouble.PRIVATE:
            visit.settle(*PRIVATE)
        case Trouble.TOO_LARGE:
            visit.settle(Outcome.TOO_LARGE, error.detail)
        case Trouble.UNWANTED:
            visit.settle(Outcome.WRONG_TYPE, error.detail)
        case Trouble.CERTIFICATE:
            visit.retry(error.detail, most=0)
        case Trouble.DRIP:
            visit.retry(error.detail, most=1)
        case Trouble.CUT:
            visit.retry(error.detail)
        case Trouble.UNREACHABLE:
            _back_off(visit, error.detail, Outcome.FAILED, visit.config.patience)
        case Trouble.TIMEOUT:
            patience = max(visit.config.patience, 5 * visit.config.timeout)
            _back_off(visit, error.detail, Outcome.FAILED, patience)


def _slow_down(visit: Visit, reply: Reply) -> None:
    detail, wait = describe(reply.status), reply.retry_after
    if reply.status == 503 and not wait:
        _back_off(visit, detail, Outcome.FAILED, visit.config.patience)
        return
    if wait:
        detail = f"{detail}, asked to wait {wait:,.0f} s"
    _back_off(visit, detail, Outcome.BLOCKED, max(visit.config.patience, 5 * wait), wait)
    if visit.result.outcome is Outcome.FAILED and visit.result.attempts < _MOST_WAITS:
        visit.settle(Outcome.QUEUED, detail)  # being told to wait is no fault of the URL


def _back_off(visit: Visit, detail: str, last: Outcome, patience: float, wait: float = 0) -> None:
    """`last` is what becomes of the host's URLs once it has failed for `patience` seconds."""
    visit.host_rest = wait
    if 0 < visit.lease.failing_for >= patience:
        detail = f"{detail}, for {visit.lease.failing_for:,.0f} s"
        visit.settle(last, detail)
        visit.result.note = HostNote(detail, last.value, wait)
    else:
        visit.host_failed = True
        visit.result.note = HostNote(detail, rest=wait)
        visit.retry(detail)
