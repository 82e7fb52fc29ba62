"""Tells when two readings are of one post: on two pages, or in an excerpt."""

import re
from collections.abc import Sequence
from dataclasses import replace

from netres.extract.qa.question import Answer, Question, words

_EXCERPT = 40  # the fewest characters by which a cut copy of a post is known
_NUMBER_OF_POST = re.compile(r"#\D*(\d+)$")


def once(answers: Sequence[Answer]) -> tuple[Answer, ...]:
    """Keeps one copy of each accepted answer: the longest, or the last of equal ones.

    Many forums show it twice: under the question, and in its place.
    """
    for best in [answer for answer in answers if answer.accepted]:
        copies = [answer for answer in answers if _repeats(answer, best)]
        whole = max(reversed(copies), key=lambda answer: len(words(answer)), default=best)
        kept = (a for a in answers if a is whole or not _repeats(a, best))
        answers = [replace(a, accepted=True) if a is whole else a for a in kept]
    return tuple(answers)


def extended(question: Question, posts: Sequence[Answer]) -> Question:
    """Adds a further page's new posts. Past the last page, a forum may serve any page again."""
    known = {(post.author, words(post)) for post in question.answers}
    fresh = (post for post in posts if post.accepted or (post.author, words(post)) not in known)
    added = [post for post in fresh if not _repeats(post, question)]
    return replace(question, answers=once([*question.answers, *added]))


def _are_two_posts(post: Answer, other: Question | Answer) -> bool:
    """One author may start two replies alike. Their dates or their numbers then differ."""
    urls = post.url, other.url if isinstance(other, Answer) else None
    numbers = [found and found[1] for found in (_NUMBER_OF_POST.search(u or "") for u in urls)]
    days = [(one.published or "")[:10] for one in (post, other)]
    pairs = (post.author, other.author), numbers, days
    return any(one and another and one != another for one, another in pairs)


def _repeats(post: Answer, original: Question | Answer) -> bool:
    if _are_two_posts(post, original):
        return False
    texts = ("".join(words(one).split()).rstrip(".…") for one in (post, original))
    shorter, longer = sorted(texts, key=len)
    return longer.startswith(shorter) if len(shorter) >= _EXCERPT else "" != shorter == longer
