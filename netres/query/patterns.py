"""The pattern of any URL, by which a report groups a crawl's requests, and a regex for it."""

import re
from urllib.parse import unquote

from netres.links.suffixes import PROGRAM
from netres.model.urls import Url
from netres.policies.content.templates import is_kind, is_tool_word

_SCRIPT = re.compile(f"[^.]+{PROGRAM}", re.IGNORECASE)
_NAMESPACE = re.compile(r"[^\W\d][\w ]{1,24}:(?=.)")
_SUFFIX = re.compile(r"\.[A-Za-z]\w{0,4}$")
_COMMAND = re.compile(r"[a-z_]{1,20}")
_SUBJECT = re.compile(r"(?:^|&)(?:\w*id|name|title|file|q)=")
_MOST_SEGMENTS = 6
_MOST_PARAMETERS = 8


def pattern_of(url: Url) -> str:
    """/wiki/Rome?action=edit&section=2 gives /wiki/*?action=edit&section=*."""
    segments = unquote(url.path).split("/")[1:]
    if has_slash := len(segments) > 1 and not segments[-1]:
        segments.pop()
    named = [one for one in segments if not is_tool_word(one)]
    shown = [
        _segment(one, is_folder=len(named) > 1 and one is named[0])
        for one in segments[:_MOST_SEGMENTS]
    ]
    pairs = (pair.partition("=") for pair in url.query.split("&")[:_MOST_PARAMETERS] if pair)
    parameters = {_parameter(unquote(name), unquote(value)) for name, _, value in pairs}
    if len(shown) == 1 and _COMMAND.fullmatch(segments[0]) and _SUBJECT.search(url.query):
        shown = segments  # in /history?name=Rome the path is the program, not the subject
    path = "/" + "/".join(shown) + "/**" * (len(segments) > _MOST_SEGMENTS) + "/" * has_slash
    return f"{path}?{'&'.join(sorted(parameters))}" if parameters else path


def deny_pattern(authority: str, pattern: str) -> str:
    """Returns a pattern for `-a deny`.

    It takes the parameters in any order, and with others beside them.
    """
    path, _, query = pattern.partition("?")
    regex = f"//{re.escape(authority)}{_wild(path, '[^/?]*')}"
    if not query:
        return f"{regex}$"
    tests = (
        f"(?=.*[?&]{_wild(pair.removesuffix('=*'), '[^&]*')}(?:[=&]|$))"
        for pair in query.split("&")
    )
    return regex + r"(?=\?)" + "".join(tests)


def _wild(text: str, anything: str) -> str:
    return re.escape(text).replace(r"\*\*", "[^?]*").replace(r"\*", anything)


def _segment(name: str, is_folder: bool) -> str:
    if not name or _SCRIPT.fullmatch(name) or is_tool_word(name):
        return name
    if namespace := _NAMESPACE.match(name):
        return f"{namespace[0]}*"
    if is_folder and not any(map(str.isdigit, name)):
        return name
    return "*" + (suffix[0] if (suffix := _SUFFIX.search(name)) else "")


def _parameter(name: str, value: str) -> str:
    if is_kind(name.lower()) and re.fullmatch(r"[A-Za-z_-]{1,30}", value):
        return f"{name}={value}"
    namespace = _NAMESPACE.match(value) if name == "title" else None
    return f"{name}={namespace[0] if namespace else ''}*"
