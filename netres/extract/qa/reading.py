"""Holds what the reader of questions made of a page: a question, a list, a block or nothing."""

from dataclasses import dataclass

from netres.extract.qa import lists
from netres.extract.qa.profile import Profile
from netres.extract.qa.question import Question
from netres.html.gates.challenges import speaks_of_captcha
from netres.html.page import Page
from netres.messages import say
from netres.model.urls import Url


@dataclass(frozen=True, slots=True)
class QaReading:
    profile: str | None = None
    question: Question | None = None
    links: list[Url] | None = None  # None: no profile knows this site, so walk its links
    is_list: bool = False
    blocked: str | None = None  # what was served instead of the page
    mismatch: str | None = None  # which of the profile's selectors no longer fit
    continues: Url | None = None  # the question's next page, for `Profiles.read_more`
    restarts: bool = False  # this is a later page: `continues` is the first, and has the question
    url: Url | None = None  # the question's one URL, on a site that has several for each


def further_page(profile: Profile, page: Page) -> Url | None:
    further = lists.links_in(page.document, profile.question.next, page)
    # A saved copy's pager leads to the real site, which is another question's business.
    return next((url for url in further if url.authority == page.url.authority), None)


def unreadable(profile: Profile, page: Page, why: str) -> QaReading:
    """Explains a page that should have been a question or a list, and is neither."""
    for sign in profile.blocked.text:
        if sign in page.text:
            return QaReading(
                profile.name,
                links=[],
                blocked=say("block_notice_says", "a block notice that says {sign!r}", sign=sign),
            )
    if speaks_of_captcha(page.text):
        return QaReading(profile.name, links=[], blocked=say("captcha", "a captcha"))
    mismatch = say(
        "profile_mismatch",
        "the page does not match the {profile} profile: {why}",
        profile=profile.name,
        why=why,
    )
    return QaReading(profile.name, links=[], mismatch=mismatch)
