"""Menus that a script file keeps as data, as in add(1, 0, "Labs", "labs.asp").

A site's common script also names the addresses that vote or send a message. Those stand alone, and
a menu's stand in a list or beside the words that a reader sees.
"""

import re
from collections.abc import Iterator, Sequence

from turbohtml import Element, Text

from netres.links.href_shapes import (
    LEAST_IN_A_MENU,
    is_url,
    names_document,
    names_page,
    names_something,
)
from netres.links.jstokens import string_of
from netres.links.script_links import Guess

__all__ = ["menu_entries"]

_OF_A_REQUEST = re.compile(r"get|post|put|delete|jsonp?|html|text|xml", re.IGNORECASE)
_LONGEST_LABEL = 100


def menu_entries(tokens: Sequence[str]) -> list[Guess]:
    """Returns each entry's address, with its label as a link's text."""
    entries: dict[str, str] = {}
    for strings, is_list in _groups(tokens):
        hrefs = list(filter(_may_be_entry, strings))
        others = [one for one in strings if one.strip() and not names_something(one)]
        if any(map(_OF_A_REQUEST.fullmatch, others)):
            continue
        labels = [one for one in others if len(one) <= _LONGEST_LABEL and not one.isdigit()]
        if labels and len(hrefs) == 1:
            entries[hrefs[0]] = labels[0]
        elif is_list:
            entries |= {one: "" for one in hrefs if names_page(one) and one not in entries}
    if len(entries) < LEAST_IN_A_MENU:
        return []
    return [(href, Element("a", children=[Text(label)])) for href, label in entries.items()]


def _may_be_entry(text: str) -> bool:
    """It is no picture or the like."""
    is_bare = "." not in text.partition("?")[0].rpartition("/")[2] and names_something(text)
    return is_url(text) and (is_bare or names_page(text) or names_document(text))


def _groups(tokens: Sequence[str]) -> Iterator[tuple[list[str], bool]]:
    """Yields the strings that are members of each call, object or list, and if it is a list."""
    opened: list[tuple[list[str], bool]] = [([], False)]
    padded = ["", "", *tokens, ""]
    for far, before, token, after in zip(padded, padded[1:], tokens, padded[3:], strict=False):
        if token in ("(", "[", "{"):
            opened.append(([], token == "[" or before == "Array"))
        elif token in (")", "]", "}") and len(opened) > 1:
            yield opened.pop()
        elif token[0] in "'\"":
            if before in ("(", "[", ",", ":") and after in (",", ")", "]", "}"):
                opened[-1][0].append(string_of(token))
            elif before == "=" and far.endswith("]") and after != "+":  # links[0] = "a.htm"
                yield [string_of(token)], True
