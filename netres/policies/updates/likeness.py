"""Compares a new reply with the stored copy, and with the host's other new replies.

No word counts here, so a notice is told alike in every language.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from xxhash import xxh3_64_hexdigest

from netres.extract.documents.document import UNREADABLE
from netres.messages import say
from netres.model.outcomes import DOCUMENT_TYPES
from netres.model.urls import Url

MANY = 3  # URLs of one host that differed, and now say the same

# A time such as 10:42:07, or a request's id, is one word. So is each Chinese character.
_WORD = re.compile(r"[0-9A-Za-z]++(?:[-:.][0-9A-Za-z]++)*+|[^\W_]")
_NUMBER = re.compile(r"\d+")
_MOST_CHARS = 200_000  # of a text are compared; no notice is so long


class Copy(NamedTuple):
    """What a stored file or a new reply holds."""

    pagetype: str
    text: str = ""  # without a page's title, which a site may keep above its notice
    flag: str | None = None
    is_shell: bool = False
    links: Collection[bytes] = ()  # 8 bytes of each key


class Likeness(NamedTuple):
    """What is needed of a reply to tell later whether it is one of many that say the same."""

    wording: str  # a fingerprint of its words, less its numbers and its own URL
    numbers: str  # one of the numbers that are its own, as the 7 of "Lecture 7" is
    exact: str  # one of all its words
    before: str  # the same of the stored copy; empty if only numbers have changed
    novelty: float  # the share of its text that the stored copy lacks
    is_doubtful: bool  # it has lost most of its text or of its links
    is_seed: bool = False


def plainly_worse(old: Copy, new: Copy) -> str | None:
    """Says how the new copy is worse, if that shows with no other reply to compare it with."""
    if new.flag in UNREADABLE and old.flag not in UNREADABLE:
        return say("new_file_flagged", "the new file is {flag}", flag=new.flag)
    if new.pagetype != old.pagetype and not _is_promotion(old, new):
        return say("reply_other_type", "the reply is no {pagetype}", pagetype=old.pagetype)
    if new.is_shell and not old.is_shell:
        return say("new_page_shell", "the new page is an empty shell")
    if new.pagetype == "webpage" and old.text and not new.text:
        return say("new_page_empty", "the new page is empty")
    return None


def likeness_of(url: Url, old: Copy, new: Copy) -> Likeness:
    # A notice may quote the URL that was asked for. A page that always did is naming itself.
    quotes = _quotes_of(url)
    text = new.text[:_MOST_CHARS]
    before = _WORD.findall(old.text[:_MOST_CHARS])
    words = _WORD.findall(text if quotes.search(old.text) else quotes.sub(" ", text))
    own = {*before, *_NUMBER.findall(f"{url.path} {url.query}")}
    wording = _wording(words)
    pairs = set(pairwise(["", *words]))
    links_kept = len(set(old.links).intersection(new.links))
    return Likeness(
        wording,
        _fingerprint([word for word in words if word in own and _NUMBER.search(word)]),
        _fingerprint(words),
        "" if wording == _wording(before) else _fingerprint(before),
        len(pairs.difference(pairwise(["", *before]))) / max(len(pairs), 1),
        2 * len(words) < len(before) or 2 * links_kept < len(old.links),
    )


def are_many(alike: Sequence[Likeness]) -> bool:
    """Whether these replies of one wording come from many URLs that used to differ."""
    changed = [one for one in alike if one.before]
    by_numbers = Counter(numbers for numbers, _ in {(one.numbers, one.before) for one in changed})
    by_words = Counter(exact for exact, _ in {(one.exact, one.before) for one in changed})
    return max([0, *by_numbers.values(), *by_words.values()]) >= MANY


def owns_its_text(reply: Likeness, others: Sequence[Likeness]) -> bool:
    """A site may answer for its deleted pages with its home page, which is no notice for that."""
    least = min((one.novelty for one in others), default=0.0)
    return not reply.is_doubtful and 2 * reply.novelty < least


def _is_promotion(old: Copy, new: Copy) -> bool:
    """A page may become a solved question, and "coming soon" the document that it promised."""
    is_fuller = new.pagetype in DOCUMENT_TYPES and len(new.text) > len(old.text)
    return old.pagetype == "webpage" and (new.pagetype == "quiz" or is_fuller)


def _quotes_of(url: Url) -> re.Pattern[str]:
    target = url.href.removeprefix(url.origin)
    forms = [url.href, target, url.path] if len(target) > 1 else [url.href]
    spellings = dict.fromkeys(one for form in forms for one in (form, unquote(form)) if one != "/")
    return re.compile(f"(?:{'|'.join(map(re.escape, spellings))})(?![0-9A-Za-z/])")


def _wording(words: list[str]) -> str:
    return _fingerprint([word for word in words if not _NUMBER.search(word)])


def _fingerprint(words: list[str]) -> str:
    return xxh3_64_hexdigest(" ".join(words).encode())
