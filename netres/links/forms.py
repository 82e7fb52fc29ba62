"""The URLs of GET forms whose every choice is fixed. A form with a text field is left alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from math import prod
from urllib.parse import urlencode

from turbohtml import Element

from netres.html.dom import text_of
from netres.links.actions import CHANGES, verb_in, verb_of_label
from netres.model.urls import Url

__all__ = [
    "MOST_FIELDS",
    "MOST_OPTIONS",
    "form_acts",
    "form_links",
    "href_of",
    "is_fixed",
    "options_of",
]

_MOST_LINKS = 500
MOST_OPTIONS = 5000
MOST_FIELDS = 50
_FIXED = frozenset({"hidden", "radio", "checkbox", "submit", "button", "image", "reset"})
# A form that shows the same page in another way, or whose token must stay out of the catalog.
_NOT_A_PAGE = re.compile(
    r"(?<![a-z])(?:order|sort|sort_?by|order_?by|currency|theme|skin|token)(?![a-z])|csrf|nonce",
    re.IGNORECASE,
)

_Field = list[tuple[str, str]]  # the pairs that one control may send


def options_of(select: Element) -> dict[str, Element]:
    """Returns the options by the value that each sends."""
    found: dict[str, Element] = {}
    for node in islice(select.iter_elements("option"), MOST_OPTIONS):
        if node.attr("disabled") is None:
            value = node.attr("value")
            found.setdefault(text_of(node) if value is None else value, node)
    return found


def is_fixed(form: Element) -> bool:
    """Says whether it is sent by GET, and has nothing to type."""
    if (form.attr("method") or "get").strip().lower() != "get":
        return False
    for node in form.iter_elements(("input", "textarea")):
        if (node.attr("type") or "").lower() not in _FIXED and node.attr("disabled") is None:
            return False
    return True


def form_links(form: Element, url: Url, encoding: str) -> tuple[Iterable[str], bool]:
    """Returns an href for every combination of choices, or for one choice at a time if there are
    too many, and whether any is left out.
    """
    action = (form.attr("action") or "").strip()
    fields = _fields(form) if is_fixed(form) else []
    if not fields or (form.attr("onsubmit") and not action.strip("#")):
        return (), False
    words = [action, *(pair for field in fields for pair in field[0])]
    if _NOT_A_PAGE.search(" ".join([*words, *_buttons(form)])[:5000]):
        return (), False
    action = re.split("[?#]", action)[0] or url.origin + url.path
    combinations = _combinations([field[:_MOST_LINKS] for field in fields])
    hrefs = (href_of(action, pairs, encoding) for pairs in combinations)
    return hrefs, prod(map(len, fields)) > _MOST_LINKS


def href_of(action: str, pairs: _Field, encoding: str, before: Sequence[str] = ()) -> str:
    # A browser sends the forms of a UTF-16 page as UTF-8.
    encoding = "utf-8" if encoding.startswith("utf") else encoding
    query = urlencode(pairs, encoding=encoding, errors="xmlcharrefreplace")
    return f"{action}?{'&'.join([*before, query])}"


def form_acts(form: Element) -> bool:
    """Says whether a button or a field is named for an action."""
    fields = islice(form.iter_elements(("input", "select", "button")), MOST_FIELDS)
    names = [node.attr("name") or "" for node in fields]
    names += [node.attr("value") or "" for node in form.select("[type=hidden]")[:MOST_FIELDS]]
    verbs = [verb for verb in map(verb_in, names) if verb and verb.word != "submit"]
    if any(verb.action in CHANGES and verb.is_plain and not verb.may_be_noun for verb in verbs):
        return True
    return any(map(verb_of_label, _buttons(form)))


def _buttons(form: Element) -> list[str]:
    nodes = form.select("button,[type=submit]")[:MOST_FIELDS]
    return [text_of(node).strip() or node.attr("value") or "" for node in nodes]


def _fields(form: Element) -> list[_Field]:
    """Returns the form's fields, or none if nothing could send it by GET."""
    fields: dict[str | Element, _Field] = {}
    sends = False
    for node in form.iter_elements(("input", "select", "button")):
        tag, name = node.tag, node.attr("name")
        kind = (node.attr("type") or ("submit" if tag == "button" else "text")).lower()
        if node.attr("disabled") is not None:
            continue
        if node.attr("formmethod") or len(fields) > MOST_FIELDS:
            return []
        sends |= kind in ("submit", "image") or "submit" in _handlers(node)
        if not name or (kind == "checkbox" and node.attr("checked") is None):
            continue
        if tag == "select":
            fields[node] = [(name, value) for value in options_of(node)]
        elif kind in ("radio", "submit"):  # one of the group is sent
            group = fields.setdefault(name if kind == "radio" else "", [])
            group.append((name, node.attr("value") or ("on" if kind == "radio" else "")))
        elif kind in ("hidden", "checkbox"):
            fields[node] = [(name, node.attr("value") or ("on" if kind == "checkbox" else ""))]
    return [field for field in fields.values() if field] if sends else []


def _handlers(node: Element) -> str:
    return f"{node.attr('onchange')} {node.attr('onclick')}"


def _combinations(fields: list[_Field]) -> Iterator[_Field]:
    if prod(map(len, fields)) <= _MOST_LINKS:
        yield from map(list, product(*fields))
        return
    firsts = [field[0] for field in fields]
    for index, field in enumerate(fields):
        for pair in field:
            yield [*firsts[:index], pair, *firsts[index + 1 :]]
