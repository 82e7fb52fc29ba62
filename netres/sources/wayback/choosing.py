"""What `-a archive=wayback` makes of a list of captures, and of a capture once it is read."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from netres.errors import NetresError
from netres.html.page import Page
from netres.items import FileInfo
from netres.links.link_rules import LinkRules
from netres.links.suffixes import type_in_url
from netres.messages import say
from netres.model.outcomes import ClosedBy, Outcome
from netres.model.task_data import TaskData
from netres.model.tasks import Decision, Link, PageResult, Role, Task
from netres.model.urls import Url, resolve
from netres.sources.wayback import notices
from netres.sources.wayback.cdx import Archive, Listed, time_of

if TYPE_CHECKING:
    from netres.extract.qa.reader import Profiles

NO_CAPTURE = Decision(
    Outcome.NOT_ARCHIVED, say("no_good_capture", "the Wayback Machine lists no good capture of it")
)

_BAD = {Outcome.FAILED, Outcome.BLOCKED, Outcome.TRAP, Outcome.REDIRECTED, Outcome.HTTP_ERROR}
_BAD |= {Outcome.NOT_ARCHIVED}
_PARKED = Decision(
    Outcome.TRAP,
    say("parked_capture", "its capture is of a parked domain"),
    closed_by=ClosedBy.PARKED,
)
_LAST_RESORT = "as is"  # marks a capture that is tried a second time, since no other was better
_LABELS = {"image/": "image", "video/": "video", "audio/": "audio", "font/": "font"}
_LABELS |= {"text/css": "css", "javascript": "script"}


def capture_of(task: Task) -> list[str] | None:
    """Returns the timestamp and URL of the capture that the task is at."""
    data = task.data
    return list(data.captures[max(data.capture, 1) - 1][:2]) if data.captures else None


def date_item(item: FileInfo, task: Task, archive: Archive) -> None:
    if capture := capture_of(task):
        item.archived_at = time_of(capture[0])
        item.archive_url = archive.replay(*capture)


def may_pass_over(data: TaskData) -> bool:
    """Says whether the capture at hand is to be looked at for a notice."""
    is_last_resort = _LAST_RESORT in data.captures[max(data.capture, 1) - 1]
    return not (data.at or data.overruled or is_last_resort)


def unless_good(page: Page, data: TaskData) -> Decision | None:
    """Returns a decision if the page is a notice. `settle` then goes on to the next capture."""
    if notices.is_parked(page):
        return _PARKED
    captures, position = list(data.captures), max(data.capture, 1)
    if position == len(captures) or not notices.may_be_notice(page):
        return None
    if _LAST_RESORT not in captures[-1]:
        captures.append([*captures[position - 1], _LAST_RESORT])
    detail = say("may_be_a_notice", "it may be a notice, and not the page")
    return Decision(Outcome.FAILED, detail, data=data._replace(captures=captures))


def links_for(
    listed: Iterable[Listed], rules: LinkRules, profiles: "Profiles | None", pages_first: bool
) -> Iterator[Link]:
    """Yields the links to the listed captures.

    `profiles` is given if the crawl wants only questions.

    `pages_first` gives documents their links' text and context, where the pages are few.
    """
    for url, mimetype, captures in listed:
        kind = next((kind for label, kind in _LABELS.items() if label in mimetype), None)
        question = _question_at(url, profiles) if profiles else url
        if kind and kind not in rules.file_types:
            yield Link(
                url,
                depth=1,
                outcome=Outcome.WRONG_TYPE,
                detail=say("its_type", "its type is {kind}", kind=kind),
            )
        elif question is None:
            yield Link(
                url,
                depth=1,
                outcome=Outcome.WRONG_TYPE,
                detail=say("no_question_page", "it is no question's page"),
            )
        else:
            is_file = type_in_url(url) in rules.file_types or "html" not in mimetype
            yield Link(
                question,
                depth=1,
                priority=0 if not is_file else -1 if pages_first else 1,
                data=TaskData(captures=captures, capture=1),
                modified=time_of(captures[0][0]).timestamp(),
            )


def settle(result: PageResult, rules: LinkRules) -> PageResult:
    """Goes on to an older capture if this one was bad, and asks for no link that the list lacks."""
    task, decision = result.task, result.decision
    data = task.data if decision.data is None else decision.data
    position = max(data.capture, 1)
    is_listing = task.role is Role.SEED and not data.capture
    if position < len(data.captures) and not (data.at or is_listing) and _is_bad(result, rules):
        detail = say(
            "older_capture",
            "an older capture is tried; {taken}: {detail}",
            taken=data.captures[position - 1][0],
            detail=decision.detail,
        )
        older = Decision(Outcome.QUEUED, detail, data=data._replace(capture=position + 1, cut=""))
        paths = [*result.unused_paths, *(record.path for record in result.records)]
        return PageResult(task, older, unused_paths=paths)
    if result.last_fetch and decision.note and decision.note.refused:
        decision = decision._replace(note=None)  # an archived captcha is no refusal of today
    if target := decision.target:
        own = target.data._replace(captures=(), capture=0)
        decision = decision._replace(target=target._replace(data=own))
    return result._replace(
        decision=decision, links=[_unless_listed(x, rules) for x in result.links]
    )


def _is_bad(result: PageResult, rules: LinkRules) -> bool:
    """A site's last captures are often of its closing notice, a parked domain or a captcha."""
    outcome, note = result.outcome, result.decision.note
    if outcome in (None, Outcome.QUEUED) or (note and (note.failed or note.verdict)):
        return False  # the Archive is in trouble, and not this capture
    return (
        outcome in _BAD
        or (outcome is Outcome.WRONG_TYPE and type_in_url(result.url) in rules.file_types)
        or any(record.flag == "broken" for record in result.records)
    )


def _unless_listed(link: Link, rules: LinkRules) -> Link:
    """The seeds' lists hold all that is in scope, and reopen the row of a link that came first."""
    is_plain = link.role is Role.LINK and not (link.data.captures or link.only_raises)
    is_covered = rules.rules.scope != "any" or rules.scope.names(link.url.host)
    is_covered = is_covered and not _is_beside_the_list(link.url, rules)
    if is_plain and is_covered and link.outcome is Outcome.QUEUED:
        return link._replace(outcome=Outcome.NOT_ARCHIVED, detail=NO_CAPTURE.detail)
    return link


def _is_beside_the_list(url: Url, rules: LinkRules) -> bool:
    """The Archive files /db/?page=2 as /db?page=2, so the list of /db/ lacks it."""
    above = resolve("..", url) if url.query and url.path.endswith("/") else None
    return above is not None and above not in rules.scope


def _question_at(url: Url, profiles: "Profiles") -> Url | None:
    """Returns the one URL of the question that this one may show. Lists are of no use here."""
    from netres.extract.qa.wander import wanders  # slow to import, and few crawls need it

    try:
        (profile,) = profiles.select([url.host])
    except NetresError:  # no profile has this host
        return None if wanders(url) else url
    is_first_page = profile.is_question(url) and not profile.is_later_page(url)
    return profile.canonical(url) if is_first_page else None
