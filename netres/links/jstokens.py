"""Splits JavaScript into tokens, well enough to tell its strings from its comments."""

import re
from itertools import islice

__all__ = ["called_names", "is_name", "string_of", "tokenize"]

_MEMBERS = r"(?:\.[\w$]++|\[[\w$.]*+\])*+"
_TOKEN = re.compile(
    r"""(?:\s++|(?://|<!--|-->)[^\n]*+|/\*.*?(?:\*/|\Z))*+(
        "(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]++|\\.)*+'? | `(?:[^`\\]++|\\.)*+`?
        # A regular expression:
        | (?<=[(,=:!&|?\ ])/(?![\s=])(?:[^/\\\n\[]|\\.|\[[^\]\n]{0,99}+\]){1,200}+/[a-z]*+
        | \.?[\w$]++"""
    + _MEMBERS
    + r""" | [=!]==?|[<>+]=|=>|&&|\|\||\+\+|--|.|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_CALL = re.compile(r"(?<![\w$.])([\w$.]++)\s*+\(")
_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|x([0-9A-Fa-f]{2})|(\r\n|.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "\r\n": ""}
_ALIASES = {"===": "==", "!==": "!="}


def tokenize(code: str, most: int) -> list[str]:
    """A name with its members, such as `this.options[0].value`, is one token."""
    found = islice(_TOKEN.finditer(code), max(0, most))
    return [_ALIASES.get(token, token) for one in found if (token := one[1])]


def called_names(code: str) -> list[str]:
    """Returns the names before a "(", with no tokenizing. Some may be in strings or comments."""
    return _CALL.findall(code)


def is_name(token: str) -> bool:
    return token[:1].isalpha() or token[:1] in ("$", "_")


def string_of(token: str) -> str:
    text = token[1:].removesuffix(token[0])
    if "\\" not in text:
        return text
    text = _ESCAPE.sub(
        lambda m: _ESCAPED.get(m[3], m[3]) if m[3] else chr(int(m[1] or m[2], 16)), text
    )
    # A character past U+FFFF is written as two escapes.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
