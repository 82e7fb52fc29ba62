"""Finds the elements that show a sign of acceptance, and the posts that they speak of."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from netres.extract.qa.forum.layout import Layout, Post
from netres.extract.qa.forum.names import Role
from netres.extract.qa.forum.outline import Element
from netres.extract.qa.forum.signs import Sign, attribute_signs, label_sign

_MOST_ACCEPTED = 3  # some forums let the asker accept several answers
# On a button, such a label states a fact, where "Best answer" may be an offer.
_DONE = re.compile(r"(?:accepted|chosen|picked|selected) (?:answer|solution)|已[采採][纳納]", re.I)


class Mark(NamedTuple):
    element: Element
    name: str  # the label or the class name
    sign: Sign


Signs = dict[int, list[Mark]]  # the marks that count, by the index of their reply


def find_marks(layout: Layout) -> list[Mark]:
    shown = (e for e in layout.elements[1:] if not e.within & (Role.HIDDEN | Role.QUOTED))
    return [mark for element in shown for mark in _marks(element)]


def accepted(
    layout: Layout, marks: Sequence[Mark], opening: Post | None, replies: Sequence[Post]
) -> Signs:
    owners: dict[tuple[str, Sign], Signs] = defaultdict(dict)
    on_opening = {mark.name for mark in marks if opening and opening.holds(mark.element)}
    for mark in marks:
        index = _owner(layout, mark, replies)
        if mark.sign >= Sign.WEAK and index is not None and not _is_written(mark, replies[index]):
            owners[mark.name, mark.sign].setdefault(index, []).append(mark)
    texts = ["".join(post.body.node.text.split())[:80] for post in replies]
    found: Signs = defaultdict(list)
    for (name, sign), owned in owners.items():
        # The accepted answer may be shown twice.
        marked = len({texts[index] for index in owned})
        # On the question too, a sign is the state of the thread. On every post, it is a button,
        # or one that a style sheet hides.
        if sign is Sign.WEAK or marked == len(set(texts)):
            counts = marked == 1 and name not in on_opening
        else:
            counts = marked <= _MOST_ACCEPTED
        for index, own in owned.items() if counts else ():
            found[index] += own
    return dict(found)


def _marks(element: Element) -> Iterator[Mark]:
    found = [
        pair
        for attribute in element.node.attrs
        for pair in attribute_signs(attribute, element.node.attr(attribute) or "")
    ]
    if Role.ANSWER in element.role:  # class="answer accepted"
        found = [(name, Sign.STRONG if sign is Sign.WEAK else sign) for name, sign in found]
    sign = label_sign(element.text)
    is_section = sign is Sign.WEAK and element.tag in ("h2", "h3", "h4")  # Problem, Solution
    if sign and not is_section and not _is_count(element):
        found.append((element.text, sign))
    for name, sign in found:
        if not _is_button(element) or _DONE.fullmatch(name):
            yield Mark(element, name, Sign.THREAD if _is_pointer(element, sign) else sign)


def _is_count(label: Element) -> bool:
    """A label beside a number, as in "Best answers: 12", is a user's count and no mark."""
    outer = label.parent if label.parent and label.parent.size < 5 else label
    rest = outer.node.text.replace(label.text, "")
    return re.fullmatch(r"\W*\d+\W*", rest) is not None


def _is_button(element: Element) -> bool:
    """A button only offers to accept the answer, unless it is pressed or disabled already."""
    for outer in element.upwards(3):
        attribute = outer.node.attr
        is_script = (attribute("href") or "").startswith("javascript:")
        if outer.tag in ("button", "input") or (outer.tag == "a" and is_script):
            return attribute("disabled") is None and attribute("aria-pressed") != "true"
    return False


def _is_pointer(label: Element, sign: Sign) -> bool:
    """Says whether a label links away, to the accepted answer or to a list of threads."""
    link = next((e for e in label.upwards(3) if e.tag == "a"), None)
    if link is None or not (href := link.node.attr("href")):
        return False
    if number := re.search(r"\d+", href.partition("#")[2]):
        return not any(number[0] in (e.node.attr("id") or "") for e in label.upwards())
    return sign is Sign.WEAK and not href.startswith("#")


def _owner(layout: Layout, mark: Mark, posts: Sequence[Post]) -> int | None:
    """Returns the index of the post that a mark lies in, or is the heading of."""
    element = mark.element
    index = bisect_right(posts, element.start, key=lambda post: post.start)
    if index and posts[index - 1].holds(element):
        return index - 1
    if index == len(posts) or mark.sign is not Sign.STRONG or _is_button(element):
        return None
    between = layout.elements[element.start + 1 : posts[index].start]
    is_next = len(between) < 8 and not any(e.text for e in between)
    wraps_others = any(element.holds(post.body) for post in posts[index + 1 : index + 2])
    return index if is_next and not wraps_others else None


def _is_written(mark: Mark, post: Post) -> bool:
    """What somebody typed in a post is no mark. A template's label has a class or a picture."""
    element, body = mark.element, post.body
    if element is body:
        return mark.name == element.text
    if not body.holds(element):
        return False
    # A wrapper around the whole text has a class too.
    parts = (e for e in element.upwards(2) if e is element or e.prose < body.prose)
    is_named = any("<" not in e.kind for e in parts)
    return mark.sign is Sign.WEAK or not is_named
