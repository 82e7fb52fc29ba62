"""Tells a solved thread from any other page, and which of its posts is which."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

from netres.extract.qa.forum import fields, pages, repeats
from netres.extract.qa.forum.declared import completed
from netres.extract.qa.forum.layout import BYLINE, Layout, Post
from netres.extract.qa.forum.marks import Mark, Signs, accepted, find_marks
from netres.extract.qa.forum.names import Role
from netres.extract.qa.forum.outline import Element, outline
from netres.extract.qa.forum.signs import Sign
from netres.extract.qa.question import Answer, Question
from netres.html.page import Page

_MOST_TAGS = 100_000  # ten times a long thread's. An outline of them takes seconds
_MOST_TRIES = 4
_NOTICE = 80  # characters
_POST = re.compile(r"answer|reply|post|comment|m(?:essage|sg)|best", re.I)


class _Thread(NamedTuple):
    heading: Element | None
    title: str
    opening: Post | None  # None: the title is the whole question
    replies: list[Post]


def read_question(page: Page) -> Question | None:
    """Reads a thread's first page. Returns None unless the thread has an accepted reply.

    The question is unsolved if the page says that there is one, and has further pages to hold it.
    """
    layout = _layout(page)
    if not (marks := find_marks(layout)):
        return None
    series = _threads(layout, page)
    for posts in _readings(layout, series, marks):
        thread = _thread(layout, page, posts)
        if thread and (signs := accepted(layout, marks, thread.opening, thread.replies)):
            question = _question(layout, page, thread, signs)
            if question.solved and _is_talk(layout, thread, signs):
                return question
    thread = _thread(layout, page, series[0]) if series and pages.following(page) else None
    if not (thread and thread.heading and _is_talk(layout, thread, {})):
        return None
    is_solved = _is_marked_between(marks, thread.heading, thread.replies[0])
    return _question(layout, page, thread, {}) if is_solved else None


def read_start(page: Page) -> Question | None:
    """Reads the first page of a thread that a later page has shown to be solved."""
    layout = _layout(page)
    series = _threads(layout, page)
    thread = _thread(layout, page, series[0]) if series else None
    return thread and _question(layout, page, thread, {})


def alone_shows_acceptance(page: Page) -> bool:
    """Says whether a later page has an accepted reply, and no mark above its posts."""
    layout = _layout(page)
    marks = find_marks(layout)
    posts = next(iter(_threads(layout, page)), []) if marks else []
    if not any(_is_signed(layout, posts[at]) for at in accepted(layout, marks, None, posts)):
        return False
    heading, _ = fields.heading(layout, page, posts[0].body)
    return not (heading and _is_marked_between(marks, heading, posts[0]))


def _is_marked_between(marks: list[Mark], heading: Element, reply: Post) -> bool:
    return any(heading.start - 10 <= mark.element.start < reply.start for mark in marks)


def read_posts(page: Page) -> Sequence[Answer]:
    """Reads the posts on a further page of a thread."""
    layout = _layout(page)
    marks = find_marks(layout)
    # Below a lone post there may be a series of something else, such as teasers.
    readings = [*_readings(layout, _threads(layout, page), marks), _lone_post(layout)]
    signed = (posts for posts in readings if posts and _is_signed(layout, posts[-1]))
    posts = next(signed, readings[0])
    return _answers(layout, page, posts, accepted(layout, marks, None, posts))


def with_shown_posts(declared: Question, page: Page, goes_on: bool) -> Question:
    """Adds the replies that a page shows and its QAPage markup leaves out."""
    layout = _layout(page)
    posts = next(iter(_threads(layout, page)), [])
    # Teasers and remarks may be marked up as the replies are. Some forums call any reply a comment.
    titles = (_own_title(layout, post, declared.title) for post in posts)
    posts = [post for post, title in zip(posts, titles, strict=True) if not (title and title[1])]
    read = [(post, fields.read_post(layout, post, page, [])) for post in posts]
    replies = [one for post, one in read if one.text and Role.COMMENT not in post.body.within]
    question = completed(declared, replies, goes_on)
    if question is declared:
        question = completed(declared, [one for _, one in read if one.text], goes_on)
    return question


def _layout(page: Page) -> Layout:
    body = page.document.find("body") if page.source.count(b"<") <= _MOST_TAGS else None
    return Layout(outline(body) if body else [])


def _threads(layout: Layout, page: Page) -> list[list[Post]]:
    """Returns the series of posts, less any list of other threads that outweighs a short thread."""
    return list(dropwhile(lambda posts: _is_list(layout, page.title, posts), layout.series()))


def _readings(layout: Layout, series: list[list[Post]], marks: list[Mark]) -> Iterator[list[Post]]:
    """Yields the likeliest series, then that series with each boxed accepted answer."""
    likeliest = series[0] if series else []
    if likeliest:
        yield likeliest
    strong = [mark.element for mark in marks if mark.sign is Sign.STRONG][:_MOST_TRIES]
    for boxed in dict.fromkeys(filter(None, map(layout.post_at, strong))):
        if any(post.body.holds(boxed.body) or boxed.body.holds(post.body) for post in likeliest):
            continue
        alike = next((s for s in series if any(p.body is boxed.body for p in s)), None)
        # A series inside the box is the remarks on that answer.
        others = [post for post in likeliest if not boxed.holds(post.body)]
        if all(post.start < boxed.start for post in others):
            others += [p for p in _lone_post(layout, after=boxed.end) if Role.BODY in p.body.role]
        yield alike or sorted([*others, boxed], key=lambda post: post.start)


def _lone_post(layout: Layout, after: int = 0) -> list[Post]:
    """Finds a post that is in no series: the longest text that has an author and a date."""
    dates = (e for e in layout.elements[after:] if Role.DATE in e.role)
    posts = filter(None, map(layout.post_at, [*dates][:30]))
    signed = [p for p in posts if p.start >= after and layout.byline(p.start, p.end) == BYLINE]
    return sorted(signed, key=lambda post: -post.body.prose)[:1]


def _thread(layout: Layout, page: Page, posts: list[Post]) -> _Thread | None:
    heading, title = fields.heading(layout, page, posts[0].body)
    if not title or _is_list(layout, title, posts):
        return None
    opening = _set_apart(layout, heading, posts) if heading else None
    if opening is None and not (heading and _starts_with_an_answer(layout, posts)):
        opening, *posts = posts
    return _Thread(heading, title, opening, posts) if posts else None


def _is_talk(layout: Layout, thread: _Thread, signs: Signs) -> bool:
    """An article has sections, and an exam has answers. In a thread, people sign their posts."""
    posts = [post for post in (thread.opening, *thread.replies) if post]
    signed = [post for post in posts if _is_signed(layout, post)]
    best = [thread.replies[index] for index in signs] or thread.replies
    is_mostly_signed = len(signed) >= max(2, len(posts) / 2)
    if not any(mark.sign is Sign.STRONG for marks in signs.values() for mark in marks):
        return is_mostly_signed and any(post in signed for post in best)
    # An author or a date will do for a text that its template calls an answer or a post.
    called = (post for post in best if any(_POST.search(e.kind) for e in _own(post)[:3]))
    return is_mostly_signed or any(map(layout.byline_around, called))


def _is_signed(layout: Layout, post: Post) -> bool:
    """A post is signed if it has an author and a date, beside its text or just inside it."""
    found = layout.byline_around(post)
    for child in post.body.children:
        if child.tag != "p" and child.prose < _NOTICE:
            found |= layout.byline(child.start, child.end)
    return found == BYLINE


def _own(post: Post) -> list[Element]:
    """Returns a post's text, and the elements around it that belong to no other post."""
    return [element for element in post.body.upwards() if post.holds(element)]


def _starts_with_an_answer(layout: Layout, posts: Sequence[Post]) -> bool:
    """Some forums call every post a reply, so only the word "answer" counts."""
    own = _own(posts[0])
    return any(Role.ANSWER in e.role for e in own) and not any(Role.QUESTION in e.role for e in own)


def _set_apart(layout: Layout, heading: Element, posts: Sequence[Post]) -> Post | None:
    """Finds the question, if its markup differs from that of the replies."""
    first = posts[0]
    if first.holds(heading) or not (body := layout.text_in(heading.end, first.start)):
        return None
    own = [e for e in body.upwards() if not e.holds(first.body)]
    opening = Post(body, min(heading.start, own[-1].start), own[-1].end)
    # What else stands there is a notice, an advertisement, or the first post's byline once more.
    is_named = any(Role.QUESTION in e.role for e in own[:2] + own[-1:])
    if _starts_with_an_answer(layout, posts):
        return opening if is_named or layout.byline(opening.start, opening.end) else None
    asker, next_author = (fields.author(layout, post) for post in (opening, first))
    if asker and next_author and asker.text != next_author.text:
        is_signed = layout.byline(opening.start, opening.end) == BYLINE
        return opening if is_signed or is_named or Role.BODY in body.role else None
    is_text = Role.BODY in body.role and (body.prose > _NOTICE or Role.BODY not in first.body.role)
    return opening if is_text and (is_named or Role.COMMENT in first.body.within) else None


def _is_list(layout: Layout, title: str, posts: Sequence[Post]) -> bool:
    """A list's rows have authors, excerpts and marks too, but each has a title of its own."""
    titles = [_own_title(layout, post, title) for post in posts]
    headings = {text for text, is_heading in filter(None, titles) if is_heading}
    links = {text for text, _ in filter(None, titles)}
    return len(headings) > len(posts) / 2 or len(links) > len(posts) * 0.8


def _own_title(layout: Layout, post: Post, title: str) -> tuple[str, bool] | None:
    """Finds a long link that heads a post. Returns its text, and whether it is in a heading."""
    for link in layout.elements[post.start : post.end]:
        near = [*link.upwards(3)] if link.tag == "a" else []
        if not near or Role.HIDDEN in link.within or any(e.role & BYLINE for e in near[:2]):
            continue
        text = " ".join(link.node.text.split())
        is_heading = any(Role.HEADING in e.role for e in near)
        is_above = link.start <= post.body.start + 1 and len(text.encode()) > 20
        leads_away = not (link.node.attr("href") or "#").startswith("#")
        is_title = leads_away and len(text.encode()) > 12 and text[-10:] not in title
        if (is_heading or is_above) and is_title and not layout.byline(link.start, link.end):
            return text, is_heading
    return None


def _question(layout: Layout, page: Page, thread: _Thread, signs: Signs) -> Question:
    heading, title, opening, replies = thread
    asked = fields.read_post(layout, opening, page, []) if opening else Answer("")
    start = heading.start if heading else (opening or replies[0]).start
    tags = fields.tags(layout, start, replies[0].start)
    return Question.opened_by(asked, title, tags, _answers(layout, page, replies, signs))


def _answers(layout: Layout, page: Page, posts: Sequence[Post], signs: Signs) -> tuple[Answer, ...]:
    read = (fields.read_post(layout, post, page, signs.get(i, [])) for i, post in enumerate(posts))
    return repeats.once([answer for answer in read if answer.text])
