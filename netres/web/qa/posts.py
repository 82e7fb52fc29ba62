"""Reads a question and its answers with a profile's selectors."""

from collections.abc import Sequence
from dataclasses import replace

from selectolax.lexbor import LexborNode

from netres.web.page import Page
from netres.web.qa.profile import Profile
from netres.web.qa.question import Answer, Question
from netres.web.qa.select import Scope, first, outermost, value, values
from netres.web.qa.text import absolute, count, text_of


def read_question(profile: Profile, page: Page) -> Question | None:
    """None if the page lacks the title, or has answers whose text cannot be found."""
    rules, tree = profile.question, page.tree
    if (title := value(tree, rules.title)) is None:
        return None
    answers = read_answers(profile, page)
    if not answers and first(tree, profile.answer.each) is not None:
        return None
    return Question(
        title=title,
        text=_body(tree, rules.text, rules.drop) or "",
        tags=tuple(values(tree, rules.tags)),
        answers=tuple(answers),
        votes=count(value(tree, rules.votes)),
        author=value(tree, rules.author),
        author_url=absolute(value(tree, rules.author_url, "href"), page.url),
        license=value(tree, rules.license),
    )


def read_answers(profile: Profile, page: Page) -> list[Answer]:
    nodes = outermost(page.tree, profile.answer.each)
    return [answer for node in nodes if (answer := read_answer(profile, page, node))]


def read_answer(profile: Profile, page: Page, node: LexborNode) -> Answer | None:
    rules = profile.answer
    if (text := _body(node, rules.text, profile.question.drop)) is None:
        return None
    return Answer(
        text=text,
        votes=count(value(node, rules.votes)),
        accepted=first(node, rules.accepted) is not None,
        author=value(node, rules.author),
        author_url=absolute(value(node, rules.author_url, "href"), page.url),
        url=absolute(value(node, rules.url, "href"), page.url),
        license=value(node, rules.license),
    )


def merge(question: Question, more: Sequence[Answer]) -> Question:
    """Add a further page's answers. One that is known already is replaced by its new reading."""
    fresh = {_identity(answer) for answer in more}
    accepted = {_identity(answer) for answer in question.answers if answer.accepted}
    kept = [answer for answer in question.answers if _identity(answer) not in fresh]
    added = [replace(a, accepted=True) if _identity(a) in accepted else a for a in more]
    return replace(question, answers=(*kept, *added))


def _identity(answer: Answer) -> object:
    return answer.url or (answer.author, answer.text)


def _body(scope: Scope, selectors: Sequence[str], drop: Sequence[str]) -> str | None:
    if not (nodes := outermost(scope, selectors)):
        return None
    dropped = {n.mem_id for node in nodes for css in drop for n in outermost(node, [css])}
    return "\n\n".join(filter(None, (text_of(node, dropped) for node in nodes)))
