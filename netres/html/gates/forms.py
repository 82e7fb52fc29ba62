"""A login form or a captcha that stands in the place of a page."""

import re
from itertools import islice

from turbohtml import Element

from netres.html.dom import Parsed, text_of
from netres.html.gates.own_part import HEADINGS, OwnPart, in_margin, type_of
from netres.html.gates.sizes import (
    A_CLAUSE,
    A_FEW_WORDS,
    A_NOTICE,
    A_PAGE_OF_HELP,
    FEW_LINKS,
    MOST_CHARS,
    MOST_FIELDS,
    size_of,
)
from netres.html.gates.words import CAPTCHA_WORDS, LOGIN, LOGIN_DEMAND, names_captcha, other_clauses
from netres.model.urls import Url

_HIDDEN = "[hidden],[id*=hidden],[style*='display:none'],[style*='display: none']"
_LOGIN_PATH = re.compile(r"(?:log|sign)[_-]?(?:in|on)(?![a-z])|/(?:cas|sso|idp|authserver)/", re.I)
_SENTENCE_END = re.compile(r"[.!?。！？]")
_NOT_TYPED = frozenset({"hidden", "submit", "button", "image", "reset", "checkbox", "radio"})


def is_login_form(page: Parsed, url: Url, title: str, anchor: str) -> bool:
    """`anchor` is the text of the link that led to the page."""
    if len(page.text) > MOST_CHARS:
        return False
    if _only_demands_a_login(page, title):
        return True
    if not 0 < len(page.inputs) <= MOST_FIELDS:
        return False
    fields = [node for node in page.inputs if type_of(node) == "password"]
    titled = bool(LOGIN.search(title))
    if not fields and titled:  # it may ask for the name first, and the password on the next page
        fields = [node for node in page.inputs if "username" in (node.attr("autocomplete") or "")]
    if not fields:
        return False
    content = OwnPart(page, fields)
    size = size_of(content.prose)
    # 请登录教务网查看成绩 is a notice: it sends its reader elsewhere.
    says_more = _says_more(content.prose)
    demands = bool(LOGIN_DEMAND.search(content.prose)) and not says_more
    if all(field.closest(_HIDDEN) or in_margin(field) for field in fields[:9]):
        alone = content.links <= FEW_LINKS and size <= A_NOTICE and not says_more
        return alone and (titled or demands)
    is_short = size <= A_PAGE_OF_HELP and content.links <= 3 * FEW_LINKS
    if _LOGIN_PATH.search(f"{url.path}?{url.query}"):
        return is_short
    box = _login_box(fields[0])
    rest = OwnPart(page, fields, without=box) if box else content
    if titled:  # an article may be about logging in
        is_promised = rest.heading == anchor and _is_on_logging_in(anchor)
        is_article = size_of(rest.prose) > A_NOTICE or (is_promised and _says_more(rest.prose))
        return is_short and not (box and rest.heading and is_article)
    if content.links > FEW_LINKS or content.has_files or size > 2 * A_NOTICE:
        return False
    if demands and LOGIN_DEMAND.search(rest.prose):  # 请登录后选课，3月2日截止 is a notice too
        sentences = _SENTENCE_END.split(rest.prose) if box else ()
        return not any(LOGIN_DEMAND.search(one) and other_clauses(one) for one in sentences)
    if box:
        is_headed = rest.heading and rest.prose and not LOGIN.search(rest.heading)
        return not (is_headed or rest.has_own_section or _says_more(rest.prose))
    is_bare = size <= A_FEW_WORDS // 2 and content.links <= 3
    return not content.has_own_section and (is_bare or bool(LOGIN.search(content.heading)))


def _only_demands_a_login(page: Parsed, title: str) -> bool:
    """A closed wiki answers with "Login required", and only links to its form."""
    if not LOGIN_DEMAND.match(title):
        return False
    content = OwnPart(page)
    return bool(LOGIN_DEMAND.fullmatch(content.heading)) and size_of(content.prose) <= A_NOTICE


def _is_on_logging_in(title: str) -> bool:
    """Tells "How to log in to the cluster" from a button's "Log in to your account"."""
    return bool(LOGIN.search(title)) and size_of(LOGIN.sub("", title)) >= A_CLAUSE


def _login_box(field: Element) -> Element | None:
    """Returns the part around the field that is headed "Log in", or only asks for that."""
    box = None
    for above in field.ancestors:
        if not isinstance(above, Element) or above.tag == "body":
            break
        if headings := list(islice(above.iter_elements(HEADINGS), 2)):
            return above if all(LOGIN.search(text_of(one)) for one in headings) else box
        if box is None and LOGIN_DEMAND.search(text := text_of(above)) and not _says_more(text):
            box = above
    return box


def _says_more(prose: str) -> bool:
    """Says whether it has a clause that a login wall would not have."""
    return size_of(other_clauses(prose)) >= A_CLAUSE


def is_captcha_gate(page: Parsed) -> bool:
    # A widget needs a script or a frame.
    if len(page.text) > MOST_CHARS or not (page.inputs or page.scripts or page.elements["iframe"]):
        return False
    typed = [node for node in page.inputs[:MOST_FIELDS] if type_of(node) not in _NOT_TYPED]
    typed = [node for node in typed if not in_margin(node)]
    # With more to fill in, it is a form that has a captcha: a login, a comment, a query.
    if len(typed) > 1 or any(type_of(node) in ("password", "email", "search") for node in typed):
        return False
    asks = bool(CAPTCHA_WORDS.search(page.text.lower()))
    if not (typed or asks):
        return False
    document = page.document
    widgets = document.select("[data-sitekey],[class*=captcha i],[id*=captcha i],img[src]")
    signs = [node for node in (*typed, *widgets[:99]) if names_captcha(node)]
    if not (typed and (signs or asks)) and not (asks and any(s.tag != "img" for s in signs)):
        return False
    if document.select_one("textarea:not([name*=captcha])"):
        return False
    content = OwnPart(page, typed or signs)
    if content.links > FEW_LINKS or content.has_files:
        return False
    is_about_it = CAPTCHA_WORDS.search(content.all.lower()) and signs
    if is_about_it:
        return size_of(content.prose) <= A_NOTICE
    return size_of(content.prose) <= 3 * A_FEW_WORDS and not content.has_own_section
