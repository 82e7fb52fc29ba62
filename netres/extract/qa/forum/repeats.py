"""Tells when two readings are of one post: on two pages, in an excerpt, or in QAPage markup."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from netres.extract.qa.question import Answer, Question, words

_EXCERPT = 40  # the fewest characters by which a cut copy of a post is known
_MOSTLY = 0.7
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


def completed(declared: Question, posts: Sequence[Answer]) -> Question:
    """Takes the posts that a page shows in place of the answers that its markup declares.

    Markup often has only some answers, or only their starts. If the accepted one is not among
    the posts, those are something else, such as remarks.
    """
    shown, unmatched = list(posts), []
    if shown and _likeness(declared, shown[0]) >= _MOSTLY:
        del shown[0]
    known: list[Question | Answer] = [*posts[: len(posts) - len(shown)], *declared.answers]
    free = set(range(len(shown)))
    for answer in declared.answers:
        likeness = {at: _likeness(answer, shown[at]) for at in sorted(free)}
        at = max(likeness, key=lambda at: (likeness[at], -_gap(answer, shown[at])), default=None)
        if at is not None and likeness[at] >= _MOSTLY:
            free.remove(at)
            shown[at] = _merged(answer, shown[at])
        elif answer.accepted:
            return declared
        else:
            unmatched.append(answer)
    # What the author of an unmatched answer wrote may be that answer in other words.
    doubted = {at for at in free if shown[at].author in {one.author for one in unmatched}}
    # A page may hold its posts twice, for browsers with scripts and without.
    doubted |= {at for at in free if any(_is_copy(shown[at], one) for one in known)}
    kept = [post for at, post in enumerate(shown) if at not in doubted]
    return replace(declared, answers=(*kept, *unmatched))


def _is_copy(post: Answer, other: Question | Answer) -> bool:
    is_long = len(_letters(post)) >= _EXCERPT or not post.published
    return is_long and min(_likeness(post, other), _likeness(other, post)) >= _MOSTLY


def _merged(declared: Answer, shown: Answer) -> Answer:
    """The markup's fields are exact. The page's text has its code and lists, and is whole."""
    fuller = shown if len(_letters(shown)) >= _MOSTLY * len(_letters(declared)) else declared
    stated = {name: getattr(declared, name) for name in ("votes", "author", "published", "url")}
    lacking = {name: getattr(shown, name) for name, value in stated.items() if value is None}
    return replace(declared, text=fuller.text, plain=fuller.plain, **lacking)


def _likeness(declared: Question | Answer, shown: Question | Answer) -> float:
    """Returns the share of the declared text that the shown one has."""
    text, other = _letters(declared), _letters(shown)
    runs = [text[at : at + 5] for at in range(0, len(text), 5)][:200]
    return sum(run in other for run in runs) / len(runs) if runs else 0


def _gap(declared: Answer, shown: Answer) -> int:
    """A post that quotes an answer has all its text too, and more."""
    return abs(len(_letters(declared)) - len(_letters(shown)))


def _letters(post: Question | Answer) -> str:
    return _without_signs(words(post))


@lru_cache(maxsize=256)  # each post is compared with every answer
def _without_signs(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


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
