"""What a retry, a redirect, a refusal or a failed fetch makes of a task's row."""

from collections.abc import Sequence
from http.client import responses

from netres.config import Config
from netres.fetch.errors import Cause, FetchError
from netres.html.gates.challenges import RATE_LIMIT
from netres.links.link_rules import PRIVATE, LinkRules
from netres.messages import say
from netres.model.item_ids import told_apart
from netres.model.outcomes import Outcome
from netres.model.task_data import Redirects
from netres.model.tasks import Decision, HostNote, Json, Link, Role, Task
from netres.model.urls import Url
from netres.policies.content.budgets import SAMPLE

# A URL that is told to wait this many times, while its host answers others, is given up.
_MOST_WAITS = 30
_TRIES_AFTER_A_NOTICE = 4
_MOST_COOKIES = 20


def describe(status: int) -> str:
    name = f" {responses[status]}" if status in responses else ""
    return say("status", "status {status}{name}", status=status, name=name)


def retry(task: Task, detail: str, retries: int) -> Decision:
    """Try again later, a little later each time, and at last give up."""
    tries, note = task.attempts + 1, HostNote(detail)
    if tries > retries:
        detail = (
            say("after_tries", "{detail} ({tries} tries)", detail=detail, tries=tries)
            if tries > 1
            else detail
        )
        return Decision(Outcome.FAILED, detail, attempts=tries, note=note)
    return Decision(Outcome.QUEUED, detail, min(2.0 ** min(tries - 1, 10), 60.0), tries, note=note)


def go_on(task: Task, url: Url, state: Json) -> Decision:
    """Keep the row open, and fetch a further page of it in the host's next turn."""
    data = task.data._replace(at=url.href, sent=url.secret, state=state)
    return Decision(Outcome.QUEUED, say("continues_at", "continues at {url}", url=url), data=data)


def block(detail: str) -> Decision:
    return Decision(Outcome.BLOCKED, detail, note=HostNote(detail, refused=True))


def redirect(
    task: Task,
    target: Url,
    rules: LinkRules,
    most_hops: int,
    set_cookies: Sequence[str] = (),
    permanent: bool = False,
) -> Decision:
    """The target is queued like a link, at the same depth and with the cookies so far."""
    data, before, here = task.data, task.data.redirects, task.fetch_url
    if before.hops >= most_hops:
        return Decision(
            Outcome.FAILED, say("too_many_hops", "more than {most} redirects", most=most_hops)
        )
    [target] = told_apart([target], here)
    if permanent and not data.at:  # it has moved for good, whatever the session
        data = data._replace(own_session=False)
    fresh = tuple((here.href, line) for line in set_cookies)[-_MOST_COOKIES:]
    cookies = (*before.cookies, *fresh)[-_MOST_COOKIES:]
    temporary = before.temporary or not permanent
    onward = data._replace(
        redirects=Redirects(
            before.hops + 1, (*before.via, here.href), cookies, temporary=temporary
        ),
        resend=data.resend if target.origin == here.origin else None,  # its headers may be secret
        sent=target.secret,
    )
    if data.at or data.own_session:  # this row follows its redirects in place
        redirects = onward.redirects._replace(gated=before.gated)
        onward = onward._replace(at=target.href, redirects=redirects)
        detail = say("redirected_to", "redirected to {url}", url=target)
        return Decision(Outcome.QUEUED, detail, attempts=task.attempts, data=onward)
    role = task.role
    if role in (Role.LINK, Role.LEAF):
        role = Role.LINK if target in rules.scope else Role.LEAF
    if target.path != f"{here.path}/":  # a folder's sample is the listing behind its slash
        onward = SAMPLE.set(onward, None)  # "a random page" is machinery, and its target is not
    link = Link(target, role, task.depth, task.priority, task.anchor, onward)
    if verdict := rules.check(target, role, task.depth):
        link = link._replace(outcome=verdict.outcome, detail=verdict.detail)
    # A permanent redirect does not depend on a cookie, so it is no gate.
    own = data._replace(redirects=before._replace(gate=() if permanent else fresh, gated=False))
    return Decision(
        Outcome.REDIRECTED, say("leads_to", "to {url}", url=target), data=own, target=link
    )


def slow_down(task: Task, status: int, wait: float, retries: int, config: Config) -> Decision:
    """Decides on status 429 or 503. `wait` is the reply's Retry-After."""
    detail = describe(status)
    if status == 503 and not wait:
        return _back_off(task, detail, retries, Outcome.FAILED, config.patience)
    if wait:
        detail = say(
            "asked_to_wait", "{detail}, asked to wait {seconds:,.0f} s", detail=detail, seconds=wait
        )
    patience = max(config.patience, 5 * wait)
    decision = _back_off(task, detail, retries, Outcome.BLOCKED, patience, wait)
    if decision.outcome is Outcome.FAILED and decision.attempts < _MOST_WAITS:
        # Being told to wait is no fault of the URL.
        return decision._replace(outcome=Outcome.QUEUED, detail=detail)
    return decision


def too_fast(task: Task, rests_host: bool, retries: int, config: Config) -> Decision:
    """Decides on a notice of too many requests with status 200, or on a redirect to one."""
    data, note = task.data, HostNote(RATE_LIMIT, failed=rests_host)
    if data.redirects.temporary and not data.at:  # the URLs that led here are tried again instead
        return Decision(Outcome.BLOCKED, RATE_LIMIT, note=note)
    decision = retry(task, RATE_LIMIT, retries)
    if rests_host:
        retries = retries and max(retries, _TRIES_AFTER_A_NOTICE)
        decision = _back_off(task, RATE_LIMIT, retries, Outcome.BLOCKED, config.patience)
    if decision.outcome is Outcome.FAILED:
        return Decision(Outcome.BLOCKED, RATE_LIMIT, note=note)
    if data.at and data.state is None:  # it has followed a redirect here, and starts again
        redirects = Redirects(gate=data.redirects.gate, gated=data.redirects.gated)
        return decision._replace(data=data._replace(at=task.url.href, redirects=redirects))
    return decision


def for_error(task: Task, error: FetchError, retries: int, config: Config) -> Decision:
    match error.cause:
        case Cause.PRIVATE:
            return Decision(PRIVATE.outcome, PRIVATE.detail)
        case Cause.TOO_LARGE:
            return Decision(Outcome.TOO_LARGE, error.detail)
        case Cause.UNWANTED:
            return Decision(Outcome.WRONG_TYPE, error.detail)
        case Cause.CERTIFICATE:
            return retry(task, error.detail, 0)
        case Cause.TOO_SLOW:
            return retry(task, error.detail, min(retries, 1))
        case Cause.CUT:
            return retry(task, error.detail, retries)
        case Cause.UNREACHABLE:
            return _back_off(task, error.detail, retries, Outcome.FAILED, config.patience)
        case Cause.TIMEOUT:
            patience = max(config.patience, 5 * config.timeout)
            return _back_off(task, error.detail, retries, Outcome.FAILED, patience)
        case Cause.ABORTED:
            return Decision()


def _back_off(
    task: Task, detail: str, retries: int, last: Outcome, patience: float, wait: float = 0
) -> Decision:
    """Rests a failing host. Once it has failed for `patience` seconds, its URLs become `last`."""
    if 0 < task.lease.failing_for >= patience:
        detail = say(
            "failing_for",
            "{detail}, for {seconds:,.0f} s",
            detail=detail,
            seconds=task.lease.failing_for,
        )
        return Decision(last, detail, note=HostNote(detail, last.value, wait))
    return retry(task, detail, retries)._replace(note=HostNote(detail, rest=wait, failed=True))
