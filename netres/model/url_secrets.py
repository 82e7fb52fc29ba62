"""Finds the passwords and session ids that a URL may hold, and gives the URL without them."""

import re
from hashlib import blake2b

_FLAGS = re.IGNORECASE | re.ASCII
_SESSION_HINT = re.compile(r"sess|sid|cfid|token|zenid|\([a-z]\(")  # IGNORECASE is slow

# A URL within another one's query, as in /login?next=..., has its punctuation escaped.
_FIRST, _NEXT, _IS = r"(?:\?|%3F)", r"(?:&amp;|&|%26)", "(?:=|%3D)"
_SEMICOLON = "(?:;|%3B)"
_END = r"(?:%26|%3F|%3B|%23)"
_VALUE = rf"(?:(?!{_END})[\w.!:*+%=~$@|,-])"

_LOGIN = re.compile(
    # At the start of a word, all up to the last "@" before the path is a login.
    r"""(?<![^\s"'<(\[])(?P<scheme>[a-z]{2,12}://)(?:[^\s/?#"<>\\:@]*+:[^\s/?#"<>\\]*@)"""
    r"""|(?<![^\s"'<(\[])(?P<http>https?://)[\w.%~!$&'()*+,;=-]++@"""
    # Elsewhere an "&" ends the inner URL: ?site=http://a.edu&mail=me@a.edu holds no login.
    r"|(?P<inner>://)[\w.%~+-]++:[\w.%~!$*+=-]*+@"
    r"|(?P<escaped>%3A%2F%2F)[\w.~+-]++%3A(?:(?!%2F|%40)[\w.%~!$*+-]){0,200}+%40",
    _FLAGS,
)

# These name nothing but a session, so the page is the same without them.
_NAMES = (
    r"(?:jsessionid|phpsessid|aspsessionid[a-z]*|asp\.net_sessionid|moodlesession\w*"
    r"|cfid|cftoken|oscsid|zenid)"
)
# These also number real things (sid=12, a story), so the value must look minted.
_MINTED_NAME = "(?:sid|sessid|session_?id)"
_MINTED_VALUE = rf"(?:[0-9a-f]{{32,}}+|(?=\d*[a-f])[0-9a-f]{{16,}}+)(?!{_VALUE})"
_MINTED = _MINTED_NAME + _IS + _MINTED_VALUE
_OWN_MINTED = re.compile(rf"(?<=[?&])({_MINTED_NAME}=)({_MINTED_VALUE})", _FLAGS)
_PARAMETER = rf"(?:{_NAMES}{_IS}(?:{_VALUE}|/)*+|{_MINTED})"
_SESSION = re.compile(
    rf"{_SEMICOLON}(?:{_NAMES}{_IS}{_VALUE}*+|(?:sid|sessionid){_IS}[0-9a-f]{{16,}}+(?!{_VALUE}))"
    # ASP.NET without cookies has a folder such as /(X(1)S(...))/.
    r"|/\((?:[a-z]\([\w-]++\)){0,3}?[sf]\([\w-]{24,}+\)(?:[a-z]\([\w-]++\)){0,3}+\)(?=/)"
    rf"|{_NEXT}{_PARAMETER}",
    _FLAGS,
)
_FIRST_SESSION = re.compile(rf"(?P<mark>{_FIRST}){_PARAMETER}(?P<more>{_NEXT})?", _FLAGS)

# ?session=<a long random value> may also be a talk at a conference. Its value gives way to a
# digest, so that two such pages stay two.
MASK = "hidden-"
_DOUBTFUL = re.compile(
    rf"(?P<name>(?:{_FIRST}|{_NEXT}|{_SEMICOLON})(?:(?P<short>sesskey)|[\w.-]{{0,30}}"
    rf"(?:sess(?:ion)?[_-]?(?:id|key|token|hash)?|(?:access|auth)[_-]?token)){_IS})"
    rf"(?!{MASK})(?P<value>(?:(?!{_END})[\w.+%=:-])++)",
    _FLAGS,
)
_URL_IN_TEXT = re.compile(r"(?:https?|ftp)://[!#-;=?-Z^-~]++", _FLAGS)
_AFTER_SCHEME = re.compile(r"://[!#-;=?-Z^-~]++")  # a text is searched for this far more quickly
_LINK = re.compile(r"""(?:href ?= ?["']?|\]\(|<(?=\w{3,5}://))([^\s"'<>]++)""", _FLAGS)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", _FLAGS)
_LONG_WORD = re.compile(r"[a-z0-9]{16,}", _FLAGS)


def without_secrets(text: str) -> str:
    """Takes `user:password@` and session ids out of a URL, or out of every URL in a text."""
    if "@" in text or "%40" in text:
        text = _LOGIN.sub(lambda found: found[found.lastgroup or 0], text)
    if not (("=" in text or "%3" in text or "(" in text) and _SESSION_HINT.search(text.lower())):
        return text
    text = _SESSION.sub("", text)
    text = _FIRST_SESSION.sub(_next_mark, text)
    return _DOUBTFUL.sub(_masked, text)


def minted_ids(href: str) -> tuple[str, ...]:
    """Returns the values that only look like session ids. They may name items: see `item_ids`."""
    return tuple(value for _, value in _OWN_MINTED.findall(href))


def with_minted_ids_hidden(href: str) -> str:
    return _OWN_MINTED.sub(lambda found: found[1] + _hidden(found[2]), href)


def without_secrets_of(source: str, text: str) -> str:
    """Cleans the URLs in a page's `text` that its `source`, HTML or Markdown, also links to.

    A URL that the page only writes about, such as an example with a password, stays as it is.
    """
    urls = " http".join(["", *_AFTER_SCHEME.findall(text)])
    if without_secrets(urls) == urls:
        return text
    # A link may be relative, so a URL is known by its login or by what follows its last slash.
    linked = {_telling_part(href.replace("&amp;", "&")) for href in _LINK.findall(source)}

    def cleaned(found: re.Match[str]) -> str:
        is_link = _telling_part(found[0]) in linked
        return without_secrets(found[0]) if is_link else found[0]

    return _URL_IN_TEXT.sub(cleaned, text)


def _telling_part(url: str) -> str:
    login = url.partition("//")[2].partition("/")[0].rpartition("@")[0]
    return login or url.rstrip(".,:;)").rpartition("/")[2]


def _next_mark(found: re.Match[str]) -> str:
    """The next parameter becomes the first, unless it belongs to the URL around this one."""
    mark, more = found["mark"], found["more"] or ""
    return more if not more or (mark[0] == "%" and more[0] == "&") else mark


def _masked(found: re.Match[str]) -> str:
    value = found["value"]
    words = _LONG_WORD.findall(value)
    is_random = _UUID.search(value) or any(not (w.isalpha() or w.isdigit()) for w in words)
    if not (is_random or found["short"]):
        return found[0]
    return found["name"] + _hidden(value)


def _hidden(value: str) -> str:
    return MASK + blake2b(value.encode(), digest_size=6).hexdigest()
