"""Menus that a script file keeps as data, as in add(1, 0, "Labs", "labs.asp").

A site's common script also names the addresses that vote or send a message. Those stand alone, and
a menu's stand in a list or beside the words that a reader sees.
"""

import re
from collections.abc import Iterator, Sequence

from turbohtml import Element, Text

from netres.links.href_shapes import LEAST_IN_A_MENU, is_url, names_page, names_something
from netres.links.javascript import is_request
from netres.links.jstokens import string_of
from netres.links.script_links import Guess

__all__ = ["menu_entries"]

_OF_A_REQUEST = re.compile(r"get|post|put|delete|jsonp?|html|text|xml", re.IGNORECASE)
_LONGEST_LABEL = 100


def menu_entries(tokens: Sequence[str]) -> list[Guess]:
    """Returns each entry's address, with its label as a link's text."""
    entries: dict[str, str] = {}
    for strings, is_list in _groups(tokens):
        hrefs = [one for one in strings if is_url(one) and names_something(one)]
        others = [one for one in strings if one.strip() and not names_something(one)]
        if any(map(_OF_A_REQUEST.fullmatch, others)):
            continue
        labels = [one for one in others if len(one) <= _LONGEST_LABEL and not one.isdigit()]
        if labels and len(hrefs) == 1 and not _is_an_asset(hrefs[0]):
            entries[hrefs[0]] = labels[0]
        elif labels or is_list:
            entries |= {one: "" for one in hrefs if names_page(one) and one not in entries}
    if len(entries) < LEAST_IN_A_MENU:
        return []
    return [(href, Element("a", children=[Text(label)])) for href, label in entries.items()]


def _is_an_asset(href: str) -> bool:
    return "." in href.partition("?")[0].rpartition("/")[2] and not names_page(href)


def _groups(tokens: Sequence[str]) -> Iterator[tuple[list[str], bool]]:
    """Yields the strings that are members of each call, object or list, and if it is a list."""
    # For each open bracket: its strings, and whether a request is made of them.
    opened: list[tuple[list[str], bool]] = [([], False)]
    padded = ["", "", *tokens, ""]
    for far, before, token, after in zip(padded, padded[1:], tokens, padded[3:], strict=False):
        if token in ("(", "[", "{"):
            is_sent = is_request(before) if token == "(" else before == "(" and opened[-1][1]
            opened.append(([], is_sent))
        elif token in (")", "]", "}") and len(opened) > 1:
            strings, is_sent = opened.pop()
            if strings and not is_sent:
                yield strings, token == "]"
        elif token[0] in "'\"":
            if before in ("(", "[", ",", ":") and after in (",", ")", "]", "}"):
                opened[-1][0].append(string_of(token))
            elif before == "=" and far.endswith("]") and after != "+":  # links[0] = "a.htm"
                yield [string_of(token)], True
