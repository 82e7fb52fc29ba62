"""Matches the posts that a page shows with the answers that its QAPage markup declares.

Markup often has only some of the answers, or only their starts.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from netres.extract.qa.question import Answer, Question, words

_MOSTLY = 0.7
_SHORTEST_COPY = 40  # letters. Two people may both write "Thanks, that worked"
_QUOTATION = re.compile(r"^>.*", re.MULTILINE)


def completed(declared: Question, posts: Sequence[Answer], goes_on: bool) -> Question:
    """Returns `declared` itself unless its accepted answer is among the posts.

    In a thread that `goes_on` on further pages, it is enough that they start with its question.
    """
    shown, unmatched = list(posts), []
    known: list[Question | Answer] = [*declared.answers]
    if shown and _is_opening(declared, shown[0]):
        known.append(shown.pop(0))
    free = set(range(len(shown)))
    for answer in declared.answers:
        alike = (at for at in sorted(free) if _says(shown[at], answer))
        at = max(alike, key=lambda at: _fit(answer, shown[at]), default=None)
        if at is not None:
            free.remove(at)
            shown[at] = _merged(answer, shown[at])
        elif answer.accepted and not (goes_on and len(shown) < len(posts)):
            return declared
        else:
            unmatched.append(answer)
    doubted = {at for at in free if any(_may_be(shown[at], one) for one in unmatched)}
    # A page may hold its posts twice, for browsers with scripts and without.
    doubted |= {at for at in free if any(_is_copy(shown[at], one) for one in known)}
    answers = (*(post for at, post in enumerate(shown) if at not in doubted), *unmatched)
    question = replace(declared, answers=answers)
    opening = posts[0] if len(shown) < len(posts) else declared
    is_fuller = len(_letters(opening)) > len(_letters(declared))
    return replace(question, text=opening.text, plain=opening.plain) if is_fuller else question


def _is_opening(declared: Question, post: Answer) -> bool:
    """Markup may give only the title as the question's text."""
    if any(_says(post, answer) for answer in declared.answers):
        return False
    has_no_text = _letters(declared) in _without_signs(declared.title)
    is_askers = declared.author in (None, post.author)
    return _says(post, declared) or (has_no_text and is_askers)


def _says(post: Answer, declared: Question | Answer) -> bool:
    """A post that only quotes the declared text is another post."""
    text = _letters(declared)
    if _share(text, _letters(post)) < _MOSTLY:
        return False
    quoted = _without_signs("".join(_QUOTATION.findall(post.text)))
    own = _without_signs(_QUOTATION.sub("", post.text))
    return _share(text, quoted) < _MOSTLY or _share(own, text) >= _MOSTLY


def _fit(declared: Answer, post: Answer) -> tuple[bool, bool, float]:
    text, other = _letters(declared), _letters(post)
    return post.author == declared.author, other.startswith(text), _share(text, other)


def _may_be(post: Answer, declared: Answer) -> bool:
    """Markup may have an answer's source, of which the page shows only part."""
    return post.author == declared.author and _share(_letters(post), _letters(declared)) >= _MOSTLY


def _is_copy(post: Answer, other: Question | Answer) -> bool:
    text, theirs = _letters(post), _letters(other)
    is_telling = len(text) >= _SHORTEST_COPY or not post.published
    is_alike = min(_share(text, theirs), _share(theirs, text)) >= _MOSTLY
    return is_telling and is_alike and _says(post, other)


def _merged(declared: Answer, shown: Answer) -> Answer:
    """The markup's fields are exact. The page's text has its code and lists, and is whole."""
    fuller = shown if len(_letters(shown)) >= _MOSTLY * len(_letters(declared)) else declared
    stated = {name: getattr(declared, name) for name in ("votes", "author", "published", "url")}
    lacking = {name: getattr(shown, name) for name, value in stated.items() if value is None}
    return replace(declared, text=fuller.text, plain=fuller.plain, **lacking)


def _share(text: str, other: str) -> float:
    """Returns how much of a text's start the other has."""
    runs = [text[at : at + 5] for at in range(0, min(len(text), 1000), 5)]
    return sum(run in other for run in runs) / len(runs) if runs else 0


def _letters(post: Question | Answer) -> str:
    return _without_signs(words(post))


@lru_cache(maxsize=256)  # each post is compared with every answer
def _without_signs(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
