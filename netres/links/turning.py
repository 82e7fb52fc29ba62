"""Pagers whose links run a script, such as <a href="javascript:gopage(2)">下一页</a>.

The script builds a URL, or puts the page's number into a form and sends that. Most programs read
such a field from a URL too, even if their form posts it, so netres asks by GET.
"""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import parse_qsl

from propcache import cached_property
from turbohtml import Document, Element

from netres.links.forms import MOST_FIELDS, form_acts, href_of
from netres.links.href_shapes import is_url, names_page
from netres.links.labels import label
from netres.model.urls import Url

__all__ = ["PageForms", "built_links", "dead_pagers", "is_number_field", "is_pagers", "posts_back"]

_MOST_CONTROLS = 20_000
_MOST_FORMS = 20
_NEXT_PAGE = re.compile(
    r"\W*(?:(?:go to )?next page|[下后]一?[页頁]|加载更多|load more)\W*", re.IGNORECASE
)
# "Next" or "2" alone may turn a slide show.
_TURNS = re.compile(rf"{_NEXT_PAGE.pattern}|\W*(?:next|[>›»]|(?P<number>\d{{1,6}}))\W*", re.I)
_ARGUMENT = re.compile(r"""[(,]\s*['"]?(\d{1,6})['"]?\s*(?=[,)])""")
_NUMBER_FIELD = re.compile(
    r"(?:.*\.)?(?:(?:cur(?:r|rent)?|to|goto|now)_?)?page_?(?:no|num(?:ber)?|index|now)?|pn?", re.I
)
_MAY_BE_NUMBER_FIELD = re.compile(
    r".*page_?(?:no?|num(?:ber)?|i(?:ndex)?|now|cur(?:r|rent)?)?\]?|p[gn]?|start|offset", re.I
)
_SECRET_FIELD = re.compile(
    r"token|[cx]srf|nonce|hash|sign|ticket|sess|verif|pass|^pw|pwd|auth|secret|key(?!word)|^__",
    re.I,
)
# It is no time, token or e-mail address.
_PLAIN_VALUE = re.compile(r"[\w-]{1,7}|\d{8,9}|[^\W\d]{1,8}\d{1,4}|(?:[^\W\d]|[ /-]){1,20}")
_ASKS_FOR_MORE = "textarea,input:is([type=password i],[type=file i],[type=radio i])"
_SCRIPTED = "button,input,a:is(:not([href]),[href=''],[href^='#'],[href*=javascript i])"
_POSTING = "a[href*=doPostBack i],[onclick*=doPostBack i],form[method=post i] input[type=submit]"


def is_pagers(control: Element) -> bool:
    """Says whether it is labelled as a link to a later page is."""
    found = _TURNS.fullmatch(label(control))
    return found is not None and int(found["number"] or 2) > 1


def is_number_field(name: str) -> bool:
    """Says whether the field holds a page's own number, as "page" and "pageNo" do."""
    return _NUMBER_FIELD.fullmatch(name) is not None


def built_links(strings: Sequence[str], code: str) -> list[str]:
    """Returns the URLs that a pager's script has built from the page's number that it was given."""
    numbers = _ARGUMENT.findall(code)
    return [
        one
        for one in strings
        if (one.startswith("?") or names_page(one)) and is_url(one)
        if any(
            _is_number(*pair) and pair[1] in numbers for pair in parse_qsl(one.partition("?")[2])
        )
    ]


class PageForms:
    """A page's forms, and what its pagers have sent with them."""

    def __init__(self, forms: Sequence[Element], url: Url, encoding: str) -> None:
        self.hrefs: list[str] = []
        self.has_posted = False
        self._nodes, self._url, self._encoding = forms[:_MOST_FORMS], url, encoding

    def send(self, control: Element, code: str, filled: Mapping[str, str]) -> list[str]:
        """Returns where the form leads that a pager's link sends."""
        for form in self._forms:
            if href := form.link(control, code, filled):
                self.has_posted |= form.posts
                self.hrefs.append(href)
                return [href]
        return []

    @cached_property
    def _forms(self) -> list["_PageForm"]:
        return [_PageForm(one, self._url, self._encoding) for one in self._nodes]


class _PageForm:
    """A form that a pager may send."""

    def __init__(self, form: Element, url: Url, encoding: str) -> None:
        self._form, self._encoding = form, encoding
        self.posts = (form.attr("method") or "").lower() == "post"
        is_harmless = not (form.select_one(_ASKS_FOR_MORE) or form_acts(form))
        inputs = form.select("input[name]")[:MOST_FIELDS] if is_harmless else []
        self._names = {
            n.attr(k) or "": n.attr("name") or "" for k in ("id", "name") for n in inputs
        }
        hidden = (one for one in inputs if (one.attr("type") or "").lower() == "hidden")
        self._values = {one.attr("name") or "": one.attr("value") or "" for one in hidden}
        action = (form.attr("action") or "").strip().partition("#")[0] or url.href
        self._path, _, self._query = action.partition("?")
        self._url = url

    def link(self, control: Element, code: str, filled: Mapping[str, str]) -> str | None:
        """Returns where the control leads, if it puts a page's number into this form.

        If its function is in another file, so that nothing is known to be `filled`, the form must
        be the control's own or lead back to the page.
        """
        values = {self._names[name]: one for name, one in filled.items() if name in self._names}
        if not filled and (number := _number_for(control, code)):
            leads_back = self._url.path.endswith(self._path.rpartition("/")[2])
            if leads_back or self._form in control.ancestors:
                values = dict.fromkeys(filter(is_number_field, self._names.values()), number)
        if not any(_is_number(*pair) for pair in values.items()):
            return None
        values = {n: v for n, v in (self._values | values).items() if self._is_public(n, v)}
        kept = [
            one for one in self._query.split("&") if one and one.partition("=")[0] not in values
        ]
        return href_of(self._path or self._url.path, [*values.items()], self._encoding, kept)

    def _is_public(self, name: str, value: str) -> bool:
        """Says whether a field may stand in a URL: it is neither secret nor ever new."""
        is_plain = _PLAIN_VALUE.fullmatch(value) or (value and value in self._url.href)
        return bool(is_plain) and not _SECRET_FIELD.search(name)


def dead_pagers(document: Document) -> list[Element]:
    """Returns each element around a "next page" that needs a script, if it has no plain link.

    A list's last or only page has a dead "next page" too, but with no handler and no page 2.
    """
    found = []
    for control in document.select(_SCRIPTED)[:_MOST_CONTROLS]:
        if _is_plain(control) or not _NEXT_PAGE.fullmatch(label(control)):
            continue
        pager = control.parent
        if isinstance(pager, Element) and pager.tag in ("li", "span"):
            pager = pager.parent
        if not isinstance(pager, Element) or "disable" in " ".join(_markup_of(control)):
            continue
        links = pager.select("a, li, button")[:MOST_FIELDS]
        is_listened_to = any(label(one) == "2" for one in links) or "更多" in label(control)
        has_plain = any(_is_plain(one) and _TURNS.fullmatch(label(one)) for one in links)
        if (is_listened_to or _has_handler(control)) and not has_plain:
            found.append(pager)
    return found


def posts_back(document: Document) -> bool:
    """Says whether a page of ASP.NET has a pager that posts the page's whole state."""
    controls = document.select(_POSTING)
    return any(is_pagers(one) or "Page$" in (one.attr("href") or "") for one in controls)


def _is_number(field: str, value: str) -> bool:
    """A rating or a quantity is chosen by numbered links too, so the field's name must fit."""
    return value.isdigit() and _MAY_BE_NUMBER_FIELD.fullmatch(field[:100]) is not None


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
    calls = re.search(r"(?<![\w$])(?!void|alert)[\w$]+\((?!['\"]?[01]['\"]?\))", code[:500])
    return bool(calls or any("page" in name for name in control.attrs))


def _markup_of(control: Element) -> list[str]:
    nodes = [one for one in (control, control.parent) if isinstance(one, Element)]
    attributes = [name for name in control.attrs if control.attr(name) != "false"]
    return [*attributes, *(one.attr("class") or "" for one in nodes)]
