"""Tells from a URL and its link's text whether a request for it would be a command to the site.

A verb counts only where it acts: /posts/7/delete is a command, and /wiki/Delete is a page.
"""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote

from netres.links.actions import CHANGES, VERB_PARAMETERS, Verb, verb_in, verb_of_label
from netres.links.suffixes import PROGRAM, type_in_url
from netres.model.urls import Url

_NAME = re.compile(rf"(.*?)({PROGRAM}|\.s?html?|\.json)?", re.IGNORECASE | re.DOTALL)
_ID = re.compile(r"(?:\d+|[0-9a-f-]{16,})(?:\.html)?")
_ID_PARAMETER = re.compile(r"(?:^|[&;])\w{0,30}id=\d", re.IGNORECASE)
# The values of these name a part of a program, which may be a verb: ?m=news&c=delete.
_PART_PARAMETERS = {
    "ac",
    "c",
    "command",
    "dopost",
    "job",
    "m",
    "method",
    "mod",
    "oper",
    "operation",
}
_ROUTE_PARAMETERS = frozenset({"r", "s", "q", "route"})  # ?r=post/delete
# The values of these are what a page is about, or how it is shown. They name nothing to act on.
_READING_PARAMETERS = re.compile(
    r"title|page|p|q|s|wd|query|search|keywords?|tags?|topic|highlight|hl|lang|language|locale"
    r"|view|v|version|tabs?|ref|from|source|utm_\w+"
)
_OWN_FOLDERS = re.compile(
    r"(?:account|admin|auth|cart|login|member|my|me|notification|profile"
    r"|session|setting|user)s?"
)
_MANUAL_FOLDERS = re.compile(
    r"(?:doc|documentation|manual|reference|guide|tutorial|help|wiki|tag|tagged|category)s?"
)
_LEAVES = frozenset({"exit", "quit", "out"})  # they sign out only where a program takes them
# Sites put these in the links that change something, so that no other site can forge them.
_TOKEN = re.compile(
    r"(?:^|[&;])(?:sesskey|_wpnonce|formhash|sectok|authenticity_token|atl_token|_?[cx]srf\w*)=[^&;]",
    re.IGNORECASE,
)
_OTHER_METHOD = re.compile(
    r"(?:^|[&;])_?method=(?:delete|put|patch)(?:$|[&;])|(?:^|[&;])_method=post", re.I
)
_LOGIN_PATH = re.compile(
    rf"[/:](?:user|wp-)?(?:log|sign)[-_]?(?:in|on)(?:/|{PROGRAM}|\.html?|;|$)|:用户登录"
    r"|/(?:cas|sso|idp|authserver)/|/oauth2?/(?:\w+/)?authorize",
    re.IGNORECASE,
)
_LOGIN_QUERY = re.compile(
    rf"(?:(?:^|[&;])(?:{'|'.join(sorted(VERB_PARAMETERS | _PART_PARAMETERS))})=|:user)"
    r"log(?:in|ging)(?:$|&)|:用户登录",
    re.IGNORECASE,
)
_OWN_SETTINGS = re.compile(
    r"^/(?:(?:user|my|me|account|profile)s?/)?(?:settings|preferences)(?:/[^.]*)?$|special:preferences"
    r"|/(?:ucp|usercp2?|wp-admin/profile)\.php|mod=spacecp",
    re.IGNORECASE,
)
_BUTTONS = (*CHANGES, "reply", "report", "share", "print")  # a script's URL for these is no page


def is_login(url: Url) -> bool:
    """Says whether it is named as login forms are."""
    path, query = _parts(url)
    return bool(_LOGIN_PATH.search(path) or _LOGIN_QUERY.search(unquote(query)))


def is_own_settings(url: Url) -> bool:
    """Says whether it is named as the pages are that show a user's address, keys and tokens."""
    path, query = _parts(url)
    return bool(_OWN_SETTINGS.search(path) or _OWN_SETTINGS.search(unquote(query)))


def names_other_method(url: Url) -> bool:
    """Frameworks take ?_method=DELETE for the method of the request."""
    return bool(url.query and _OTHER_METHOD.search(url.query))


def deletes_a_record(url: Url) -> bool:
    """Says whether it is like /delnews.php?id=13, which is too plain to try even with no login."""
    if not _ID_PARAMETER.search(url.query):
        return False
    return any(verb.action == "delete" and verb.is_plain for verb in _verbs(*_parts(url), False))


def command_in(url: Url, text: str = "", is_guess: bool = False) -> str:
    """Returns the action that a request would perform, or "".

    `text` is the link's.

    A button does things far more often than a link does, so for a guess a weaker sign is enough.
    """
    path, query = _parts(url)
    is_file = type_in_url(url)
    for verb in _verbs(path, query, is_guess):
        is_download = is_file and (verb.word == "save" or verb.action not in CHANGES)
        if verb.action in (_BUTTONS if is_guess else CHANGES) and not is_download:
            return verb.action
    if _TOKEN.search(query) and not is_file:
        return "change"
    action = verb_of_label(text)
    if action in ("", "sign out"):
        return action
    # A manual's page on DELETE is linked by that word too, but its URL names it and no object.
    is_topic = re.search(rf"(?:title|id|page)=[\w:]*{re.escape(text)}$", unquote(query), re.I)
    has_object = query or any(map(_ID.fullmatch, path.split("/")))
    is_download = is_file and text.lower().startswith("save")
    return action if has_object and not (is_topic or is_download) else ""


def _verbs(path: str, query: str, is_guess: bool) -> Iterator[Verb]:
    pairs = parse_qsl(query.replace(";", "&"), keep_blank_values=True)
    has_object = any(not _READING_PARAMETERS.fullmatch(name.lower()) for name, _ in pairs)
    yield from _in_path(path, has_object, is_guess)
    for name, value in pairs:
        if name.startswith("/") or (name in _ROUTE_PARAMETERS and "/" in value):
            yield from _in_path(value or name, has_object, is_guess)
        elif verb := _in_parameter(name, value, is_guess, bool(_ID_PARAMETER.search(query))):
            yield verb


def _in_parameter(name: str, value: str, is_guess: bool, has_id: bool) -> Verb | None:
    key = name.lower()
    if key in VERB_PARAMETERS or key in _PART_PARAMETERS:
        if value.lower() in _LEAVES:
            return Verb("sign out", value)
        verb = verb_in(value)
        is_part = verb and verb.may_be_noun and key not in VERB_PARAMETERS  # ?c=upload&a=list
        return None if is_part and not is_guess else verb
    # ?del=3, ?logout and ?add-to-cart=7, but not a form's ?submit=Go or a list's ?star=5.
    verb = verb_in(name)
    if verb and verb.is_plain and (verb.action in ("delete", "sign out") or "cart" in verb.word):
        return verb
    verb = verb_in(value.rpartition(":")[2])
    if not (verb and verb.is_plain):
        return None
    is_topic = key == "id" or _READING_PARAMETERS.fullmatch(key)
    if verb.action == "sign out":  # ?title=Special:UserLogout
        return verb if ":" in value or not is_topic else None
    return verb if verb.action == "delete" and has_id and not is_topic else None  # ?type=del&id=3


def _in_path(path: str, has_object: bool, is_guess: bool) -> Iterator[Verb]:
    segments = [one.partition(";")[0] for one in path.split("/") if one]
    if len(segments) > 1 and segments[-1].startswith("index"):
        segments.pop()
    folders = [one.lower() for one in segments]
    in_manual = any(map(_MANUAL_FOLDERS.fullmatch, folders[:-1]))
    for at in range(max(0, len(segments) - 4), len(segments)):
        name, suffix = _NAME.fullmatch(segments[at]).groups("")  # type: ignore[union-attr]
        name = re.split("[:!]", name)[-1]  # Special:UserLogout, user!logout.action
        before, after = folders[at - 1] if at else "", folders[at + 1 :]
        is_program = bool(suffix) and "htm" not in suffix.lower()
        is_own, follows_id = bool(_OWN_FOLDERS.fullmatch(before)), bool(_ID.fullmatch(before))
        if name.lower() in _LEAVES and not after and (is_program or is_own):
            yield Verb("sign out", name)
        verb = verb_in(name)
        if verb is None or verb.may_be_noun:
            continue
        if after:  # /delete/7, /news/del/id/7.html and /posts/delete/my-post
            names_id = bool(_ID.fullmatch(after[-1])) and after[:-1] in ([], ["id"])
            names_slug = verb.action in ("delete", "sign out") and len(after) == 1 and not in_manual
            acts = verb.is_plain and (names_id or names_slug)
        elif has_object:
            acts = verb.is_plain or is_program or not in_manual
        elif verb.action == "sign out":
            is_topic = in_manual and name == segments[at] and name.istitle()  # /wiki/Logout
            acts = is_program or (verb.is_plain and not is_topic and not (in_manual and suffix))
        elif in_manual:  # /docs/sql/delete is a page, and /docs/my-notes/delete is none
            acts = verb.is_plain and not suffix and (follows_id or "-" in before)
        else:
            names_object = at > 1 or is_own or follows_id or verb.action == "delete"
            acts = verb.is_plain and (is_program or (not suffix and (names_object or is_guess)))
        if acts:
            yield verb


def _parts(url: Url) -> tuple[str, str]:
    """Returns the path, unquoted, and the query. A route acts as a path does."""
    route, _, route_query = url.route.lstrip("#!").partition("?")
    return unquote(route or url.path), route_query if route else url.query
