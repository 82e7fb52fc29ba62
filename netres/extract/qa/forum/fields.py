"""Reads a post's text, author, date and votes, and its thread's title and tags."""

import re

from netres.extract.qa.body import body_of, key_text
from netres.extract.qa.forum.layout import BYLINE, Layout, Post
from netres.extract.qa.forum.marks import Mark
from netres.extract.qa.forum.names import Role
from netres.extract.qa.forum.outline import Element
from netres.extract.qa.forum.signs import label_sign
from netres.extract.qa.question import Answer
from netres.extract.qa.select import matches, value, values
from netres.html.dates import iso_date
from netres.html.page import Page
from netres.html.values import absolute, count, one_line

_LONGEST_NAME = 40
_NUMBER = re.compile(r"[-+−]?[\d,.]+ ?[kK万]?")
_NOT_A_NAME = re.compile(r"[\W\d]+[kK万]?|o(?:n|ff)line|by|[在离]线", re.I)
_DATE_ATTRIBUTES = ("datetime", "data-time", "data-timestamp", "content", "title")
# Dates that a post shows and that are not its own.
_OTHER_DATE = re.compile(r"join|regist|since|edit|updat|modif|last|注册|加入|编辑|更新|最后", re.I)
# These words say more than a class such as "post-update-info" does.
_OWN_DATE = re.compile(r"^\s*(?:asked|answered|posted|replied|发表于|提问于|回答于)\s*$", re.I)
_HOME = re.compile(r"(?:https?://[^/]+)?\.?/?(?:index\.\w+(?:\?s(?:id)?=\w+)?)?")
_TAG_LINKS = 'a[rel~=tag], a[href*="/tag/"], a[href*="/tags/"], a[href*="/tagged/"], a.tag'


def read_post(layout: Layout, post: Post, page: Page, signs: list[Mark]) -> Answer:
    """Reads one post. `signs` are the marks, if any, that make it the accepted answer."""
    inside = layout.elements[post.body.start + 1 : post.body.end]
    has_own_block = bool(layout.byline_around(post))
    frames = [e for e in inside if _is_frame(e) or (not has_own_block and _is_byline(e, post))]
    shown = (mark.element for mark in signs)
    labels = [label for label in shown if label.prose < post.body.prose and label.size < 5]
    base = page.base
    body = body_of(post.body.node, base, {e.node for e in (*frames, *labels)})
    name = author(layout, post)
    link = next((e for e in name.upwards(4) if e.tag == "a"), None) if name else None
    anchor, details = _anchor(post), _details(layout, post)
    return Answer(
        text=body.text,
        plain=body.plain,
        accepted=bool(signs),
        votes=_votes(details),
        author=name.text if name else None,
        author_url=absolute(link.node.attr("href"), base) if link else None,
        url=f"{page.url.href}#{anchor}" if anchor else None,
        published=next(filter(None, map(_date, details)), None),
    )


def author(layout: Layout, post: Post) -> Element | None:
    """Finds the element with the author's name. One whose own class says so is preferred."""
    names = [
        element
        for element in _details(layout, post)
        if len(element.text.encode()) > 1 and len(element.text) <= _LONGEST_NAME
        if Role.DATE not in element.role and not _NOT_A_NAME.fullmatch(element.text)
        if any(Role.AUTHOR in e.role and e.size < 12 for e in element.upwards(3))
    ][:10]
    # In "by <a>Ann</a>" the name is the inner text.
    inner = [e for e in names if not any(e is not other and e.holds(other) for other in names)]
    linked = (e for e in inner if any(o.tag == "a" and Role.AUTHOR in o.role for o in e.upwards(3)))
    first = next(iter(inner), None)
    return first if first and Role.AUTHOR in first.role else next(linked, first)


def heading(layout: Layout, page: Page, before: Element) -> tuple[Element | None, str]:
    """Finds the thread's title: the nearest large heading that the page's own title repeats."""
    titles = page.title + (value(page.document, ['meta[property="og:title"]@content']) or "")
    squeezed = "".join(titles.split())
    headings = [e for e in layout.elements[: before.start] if Role.HEADING in e.role]
    # A site's name is repeated there too, but it is a link to the home page.
    small = (e for e in headings[-60:] if e.size < 20 and not _leads_home(e))
    found = [(e, text) for e in small if (text := one_line(key_text(e.node)))]
    found = [(e, _without_badge(e, text)) for e, text in found]
    if repeated := [(e, text) for e, text in found if "".join(text.split()) in squeezed]:
        long = [(e, text) for e, text in repeated if len(text) > len(page.title) / 5]
        if main := [(e, text) for e, text in long if e.tag in ("h1", "h2")]:
            return main[-1]
        if long:
            return max(long, key=lambda pair: len(pair[1]))
    main = [(e, text) for e, text in found if e.tag == "h1"]
    if main:
        return main[-1]
    # An old theme has the title in a table's cell.
    cells = [e for e in layout.elements[: before.start] if len(e.text) > len(page.title) / 3]
    plain = [(e, one_line(e.text)) for e in cells if e.text in page.title and not _leads_home(e)]
    return max([*repeated, *plain][::-1], key=lambda pair: len(pair[1]), default=(None, page.title))


def tags(layout: Layout, start: int, end: int) -> tuple[str, ...]:
    """Returns the tags that stand between the title and the first answer."""
    found: list[str] = []
    for element in layout.elements[start:end]:
        if element.tag == "a" and not element.within & Role.ASIDE:
            if any(Role.TAG in e.role for e in element.upwards(4)):
                found.append(one_line(key_text(element.node)))
            else:
                found += values(element.node, [_TAG_LINKS])
    return tuple(dict.fromkeys(tag for tag in found if 0 < len(tag) <= _LONGEST_NAME))


def _without_badge(heading: Element, text: str) -> str:
    """Takes out a label such as SOLVED, if it is an element of its own."""
    parts = (one_line(one.text) for one in heading.node.iter_elements())
    badge = next((part for part in parts if label_sign(part)), "")
    return text.replace(badge, "", 1).strip() or text


def _leads_home(element: Element) -> bool:
    return any(map(_HOME.fullmatch, values(element.node, ["a"], "href")))


def _details(layout: Layout, post: Post) -> list[Element]:
    """Returns the elements that may say who wrote the post, when, and how it was rated."""
    has_own_block = layout.byline_around(post)
    elements = layout.around(post) if has_own_block else layout.elements[post.start : post.end]
    shown = (e for e in elements if not e.within & (Role.QUOTED | Role.HIDDEN))
    details = [element for element in shown if not element.holds(post.body)]
    # The remarks under a post have authors and dates of their own.
    own = [e for e in details if Role.COMMENT not in e.within or Role.COMMENT in post.body.within]
    return own if all(any(role in e.role for e in own) for role in BYLINE) else details


def _is_frame(element: Element) -> bool:
    """Says whether a part of a post is the template's. A mention of a user in a sentence is not."""
    if Role.QUOTED in element.within:  # a spoiler is hidden too, and is part of the post
        return False
    is_block = element.tag in ("div", "footer", "header", "ul", "aside", "dl")
    return Role.HIDDEN in element.role or (is_block and Role.FRAME in element.role)


def _is_byline(element: Element, post: Post) -> bool:
    return element.parent is post.body and bool(element.role & (Role.FRAME | BYLINE))


def _date(element: Element) -> str | None:
    """A recent post says "3 days ago", and has its date in an attribute."""
    if Role.DATE not in element.role or element.size > 6 or _is_other_date(element):
        return None
    nodes = (*matches(element.node, "time, [title]"), element.node)
    printed = [node.attr(name) for node in nodes for name in _DATE_ATTRIBUTES]
    return next(filter(None, map(iso_date, [*printed, f"on {element.node.text}"])), None)


def _is_other_date(element: Element) -> bool:
    for near in element.upwards(3):
        if near.size > 6 or (near is not element and near.prose > _LONGEST_NAME):
            break
        term = near.parent.children[0].text if near.tag == "dd" and near.parent else ""
        whole = near.node.text
        before = near.text if near is element else whole.partition(element.text or "\0")[0]
        if _OWN_DATE.search(before[-40:]):
            return False
        if _OTHER_DATE.search(f"{near.node.attr('class')} {term} {before[-40:]}"):
            return True
    return False


def _votes(details: list[Element]) -> int | None:
    for element in details:
        is_count = _NUMBER.fullmatch(element.text)
        is_rating = is_count and any(Role.VOTES in e.role for e in element.upwards(2))
        if is_rating and not any(Role.AUTHOR in e.role for e in element.upwards(4)):
            return count(element.text)
    return None


def _anchor(post: Post) -> str | None:
    """Returns the id by which the page's own links would name the post."""
    ids = [element.node.attr("id") or "" for element in post.body.upwards() if post.holds(element)]
    return next((one for one in reversed(ids) if re.fullmatch(r"[A-Za-z_-]*\d+", one)), None)
