"""Reads solved threads on forums that have no profile, from their structure and their marks."""

from netres.extract.qa import qapage
from netres.extract.qa.forum import flarum, pages, repeats, thread
from netres.extract.qa.forum.signs import may_have_sign
from netres.extract.qa.question import Question
from netres.extract.qa.reading import QaReading
from netres.html.page import Page

NAME = "forum"  # stands where a profile's name would

_UNREAD = Question("")


def read(page: Page) -> QaReading | None:
    """Reads a page of a solved thread. The accepted answer may be on a later page."""
    question = flarum.read_question(page)
    if question is None and may_have_sign(page):
        # Where only the accepted reply has a mark, the first page does not know of it.
        if (at := pages.position(page)) or pages.first(page):
            if thread.alone_shows_acceptance(page):
                return _restarted(page)
            if at:
                return None
        question = thread.read_question(page)
    if question is None:
        return None
    continues = pages.following(page)
    return QaReading(NAME, question, continues=continues) if question.solved or continues else None


def _restarted(page: Page) -> QaReading | None:
    first = pages.first(page)
    return first and QaReading(NAME, _UNREAD, continues=first, restarts=True)


def read_declared(declared: Question, page: Page, profile: str) -> QaReading:
    """Reads a page whose QAPage markup is of a solved thread. It may show more than that has."""
    if pages.position(page):  # the first page has the same markup, and the thread's start
        return QaReading() if pages.first(page) else QaReading(profile, declared)
    following = pages.following(page)
    question = thread.with_shown_posts(declared, page, goes_on=following is not None)
    continues = None if question is declared else following
    return QaReading(NAME if continues else profile, question, continues=continues)


def read_more(question: Question, page: Page) -> QaReading:
    if question == _UNREAD:
        # If it knows of the answer itself, its own request reads the thread.
        declared = qapage.read_question(page)
        is_known = (declared and declared.solved) or thread.read_question(page)
        longer = (None if is_known else thread.read_start(page)) or question
    else:
        longer = repeats.extended(question, flarum.read_posts(page) or thread.read_posts(page))
    # A page that adds nothing ends the thread, so a pager that never ends cannot hold us.
    goes_on = len(question.answers) < len(longer.answers)
    return QaReading(NAME, longer, [], continues=pages.following(page) if goes_on else None)
