"""Drives the Stack Exchange API's state machine through the crawl's queue, for `quiz`."""

from collections.abc import Iterator
from urllib.parse import quote

from netres.catalog.records import HostNote, Link
from netres.crawl.visit import Visit
from netres.frontier.base import Pace
from netres.items import FileInfo
from netres.outcomes import Outcome
from netres.rules.judge import Role
from netres.web.qa import stackexchange
from netres.web.urls import Url
from spiders.base import Output

# One request at a time, so that a `backoff` is heard before the next leaves; under 30 a second.
PACES = {stackexchange.HOST: Pace(delay=0.04, concurrency=1)}

_QUOTA = "the daily quota is spent; run the same command tomorrow, or set NETRES_STACKEXCHANGE_KEY"


def signed(url: Url, key: str | None) -> str:
    if not (key and url.origin == f"https://{stackexchange.HOST}"):
        return url.href
    return f"{url.href}{'&' if url.query else '?'}key={quote(key.strip(), safe='')}"


def read(visit: Visit) -> Iterator[Output]:
    reply, task, result = visit.reply, visit.task, visit.result
    assert reply
    state = visit.state or task.data.get("remember", {})
    step = stackexchange.step(visit.url, reply.status, reply.body, state)
    visit.host_rest = step.backoff
    visit.remember(etag="", modified="")
    if step.quota_spent:
        result.note = HostNote(_QUOTA, "quota")
    elif step.backoff:
        result.note = HostNote(f"asked for a backoff of {step.backoff:.0f} s", rest=step.backoff)
    if step.retry and step.quota_spent:
        visit.settle(Outcome.QUEUED, _QUOTA)
    elif step.retry:
        visit.retry("the API is throttled or unavailable")
    elif step.error:
        key = visit.config.stackexchange_key
        visit.block(step.error.replace(key, "...") if key else step.error)
    if step.remember is not None:
        result.data = task.data | {"remember": step.remember}
    for url, further in step.requests:
        # Answers go first, so that a spent quota leaves no question half read.
        yield Link(url, Role.STEP, task.depth, int("/answers" in url.path), data={"state": further})
    for found in step.questions:
        question = found.question
        if not question.solved:
            visit.leave_out(found.url, Outcome.UNSOLVED, "its accepted answer has been removed")
            continue
        yield FileInfo(
            found.url.href,
            "quiz",
            question.title,
            question.full_text,
            question.to_json(),
            encoding="utf-8",
            last_modified=found.modified,
            body=found.body,
        )
