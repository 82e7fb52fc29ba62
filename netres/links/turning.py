"""Pagers whose links run a script, such as <a href="javascript:gopage(2)">下一页</a>.

The script builds a URL, or puts the page's number into a form and sends that. Most programs read
such a field from a URL too, even if their form posts it, so netres asks by GET.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from turbohtml import Document, Element

from netres.links.forms import MOST_FIELDS, form_acts, href_of
from netres.links.href_shapes import is_url, names_page
from netres.links.labels import label
from netres.model.urls import Url

__all__ = ["built_links", "dead_pagers", "is_pagers", "page_forms", "page_link", "posts_back"]

_MOST_CONTROLS = 20_000
_NEXT_PAGE = re.compile(r"\W*(?:next page|[下后]一?[页頁]|加载更多|load more)\W*", re.IGNORECASE)
# "Next" or "2" alone may turn a slide show.
_TURNS = re.compile(rf"{_NEXT_PAGE.pattern}|\W*(?:next|[>›»]|(?P<number>\d{{1,6}}))\W*", re.I)
_ARGUMENT = re.compile(r"""[(,]\s*['"]?(\d{1,6})['"]?\s*(?=[,)])""")
_NUMBER_FIELD = re.compile(
    r"(?:.*\.)?(?:(?:cur(?:r|rent)?|to|goto|now)_?)?page_?(?:no|num(?:ber)?|index|now)?|pn?", re.I
)
_SECRET_FIELD = re.compile(r"token|csrf|nonce|pass|pwd|auth|secret|(?:api|app)_?key|^__", re.I)
_STAMP = re.compile(r"0\.\d{6,}|1\d{9}(?:\d{3})?")  # a random number or the time
_ASKS_FOR_MORE = "textarea,input[type=password i],input[type=file i]"
_POSTING = "a[href*=doPostBack i],[onclick*=doPostBack i],form[method=post i] input[type=submit]"


def is_pagers(control: Element) -> bool:
    """Says whether it is labelled as a link to a later page is."""
    found = _TURNS.fullmatch(label(control))
    return found is not None and int(found["number"] or 2) > 1


def built_links(strings: Sequence[str], code: str) -> list[str]:
    """Returns the URLs that a pager's script has built from a number that it was given."""
    urls = (one for one in strings if (one.startswith("?") or names_page(one)) and is_url(one))
    return [one for one in urls if any(f"={number}" in one for number in _ARGUMENT.findall(code))]


def page_forms(
    forms: Sequence[Element], control: Element, code: str, filled: Mapping[str, str], url: Url
) -> list[tuple[Element, dict[str, str]]]:
    """Returns the forms that a pager's link may send, each with the fields that it fills.

    If its function is in another file, the field's name must show it, and the form must be the
    link's own or lead back to the page.
    """
    found = []
    for form in forms:
        if form.select_one(_ASKS_FOR_MORE) or form_acts(form):
            continue
        inputs = form.select("input[name]")[:MOST_FIELDS]
        names = {n.attr(key) or "": n.attr("name") or "" for key in ("id", "name") for n in inputs}
        values = {names[name]: value for name, value in filled.items() if name in names}
        if not filled and (number := _number_for(control, code)):
            program = (form.attr("action") or "").partition("?")[0].strip("# ")
            if url.path.endswith(program.rpartition("/")[2]) or form in control.ancestors:
                values = dict.fromkeys(filter(_NUMBER_FIELD.fullmatch, names.values()), number)
        if any(map(str.isdigit, values.values())) and (filled or len(values) == 1):
            found.append((form, values))
    return found


def page_link(form: Element, filled: dict[str, str], url: Url, encoding: str) -> str:
    """Returns the URL with the form's hidden fields, less those that are secret or ever new."""
    hidden = form.select("input[type=hidden i][name]")[:MOST_FIELDS]
    values = {node.attr("name") or "": node.attr("value") or "" for node in hidden} | filled
    values = {
        name: value
        for name, value in values.items()
        if value and not (_SECRET_FIELD.search(name) or _STAMP.fullmatch(value))
    }
    action = (form.attr("action") or "").strip().partition("#")[0] or url.href
    path, _, query = action.partition("?")
    kept = [pair for pair in query.split("&") if pair and pair.partition("=")[0] not in values]
    return href_of(path or url.path, [*values.items()], encoding, kept)


def dead_pagers(document: Document) -> list[Element]:
    """Returns each element around a "next page" that needs a script, if it has no plain link.

    A list's last or only page has a dead "next page" too, but with no handler and no page 2.
    """
    found = []
    for control in islice(document.iter_elements(("a", "button", "input")), _MOST_CONTROLS):
        if _is_plain(control) or not _NEXT_PAGE.fullmatch(label(control)):
            continue
        pager = control.parent
        if isinstance(pager, Element) and pager.tag in ("li", "span"):
            pager = pager.parent
        if not isinstance(pager, Element) or "disable" in " ".join(_markup_of(control)):
            continue
        links = pager.select("a")[:MOST_FIELDS]
        is_listened_to = any(label(one) == "2" for one in links) or "更多" in label(control)
        if _has_handler(control) or (is_listened_to and not any(map(_is_plain, links))):
            found.append(pager)
    return found


def posts_back(document: Document) -> bool:
    """Says whether a page of ASP.NET has a pager that posts the page's whole state."""
    controls = document.select(_POSTING)
    return any(is_pagers(one) or "Page$" in (one.attr("href") or "") for one in controls)


def _number_for(control: Element, code: str) -> str:
    """Returns the page's number among the arguments of the link's call, or ""."""
    numbers, own = _ARGUMENT.findall(code), label(control).strip("[] ")
    if own.isdigit():
        return own if own in numbers else ""
    return numbers[0] if len(numbers) == 1 and int(numbers[0]) > 1 else ""


def _is_plain(control: Element) -> bool:
    href = (control.attr("href") or "").strip().lower()
    return bool(href) and not href.startswith(("#", "javascript"))


def _has_handler(control: Element) -> bool:
    code = f"{control.attr('href')} {control.attr('onclick')}"
    calls = re.search(r"(?<![\w$])(?!void|alert)[\w$]+\(", code[:500])
    return bool(calls or any("page" in name for name in control.attrs))


def _markup_of(control: Element) -> list[str]:
    nodes = [one for one in (control, control.parent) if isinstance(one, Element)]
    return [*control.attrs, *(one.attr("class") or "" for one in nodes)]
