"""URLs as a browser sends them (the URL Standard), with a key that all spellings share."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from hashlib import blake2b
from typing import NamedTuple
from urllib.parse import quote

from ada_url import join_url

from netres.model.url_secrets import without_secrets

__all__ = ["Url", "is_plain", "parse", "parse_stored", "resolve", "resolve_all", "with_route"]


class Url(NamedTuple):
    """A valid http(s) URL, made by `parse` or `resolve`. Compare keys to ask "the same page?".

    An imported file may have a `file:` URL instead, made by `parse_stored`. None is ever fetched.
    """

    href: str  # ASCII; no password or session id; no fragment, unless that is a route
    key: bytes  # 16 bytes: the fingerprint of the normalised URL
    host: str  # lower case; no port, no IPv6 brackets
    authority: str  # host[:port], the default port dropped
    origin: str  # scheme://authority
    path: str
    query: str  # without the "?"
    suffix: str  # of the path: lower case, no dot, "" if none
    secret: str = ""  # the whole URL as it was written, if that holds a password or a session id

    @property
    def sent(self) -> str:
        """Returns the URL as it is requested. It may hold a secret: never store or show it."""
        return self.secret or self.href

    @property
    def is_local(self) -> bool:
        return self.origin == _LOCAL

    @property
    def login(self) -> str:
        """Returns the `user:password` that the URL was written with, or ""."""
        return self.secret.split("/", 3)[2].rpartition("@")[0] if self.secret else ""

    @property
    def route(self) -> str:
        """Returns a fragment that names a page of a script's router, such as "#/lab1", or ""."""
        return "".join(self.href.partition("#")[1:])

    @property
    def without_route(self) -> "Url":
        """Returns the URL that the server is asked for, which has no hash route."""
        return _split(self.sent.partition("#")[0]) if "#" in self.href else self

    def __hash__(self) -> int:
        return hash(self.href)

    def __str__(self) -> str:
        return self.href

    def __repr__(self) -> str:
        return f"Url({self.href!r})"


_SCHEMES = ("http://", "https://")
_LOCAL = "file://"
_BLANKS = "".join(map(chr, range(0x21)))
_SURROGATE = re.compile("[\ud800-\udfff]")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_QUERY_SAFE = "!$%&()*+,/:;=?@[\\]^`{|}"
_SUFFIX = re.compile(r"\.([A-Za-z0-9]{1,10})(?:;|$)")
_ROUTE = re.compile(r"(?:!/?|/)[^/#\s][^#]*")  # "#/" alone is the page itself
_ROUTE_SAFE = "!$%&'()*+,/:;=?@[\\]^{|}"

# URLs that the Standard leaves as they are. The host is a name with no punycode and no number at
# its end, or a plain IPv4 address; the port is no scheme's default; the path has no "." or "..".
_NAME = r"(?:(?!xn--)[a-z0-9-]{1,63}\.){1,9}[a-z]{2,63}"
_IPV4 = r"\.".join([r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"] * 4)
_PORT = r":(?!80/|443/)(?:[1-5]\d{4}|[1-9]\d{0,3})"
_PLAIN = re.compile(
    rf"(https?://(?:{_NAME}|{_IPV4})(?:{_PORT})?/)?"
    r"((?:\w[\w.-]*+/?)*+(?:\?[\w.=&%@-]++)?)(?<=.)#?",
    re.ASCII,
)

_OTHER_SCHEMES = ("mailto:", "javascript:", "tel:", "file:", "ftp:", "data:")  # the common ones

# The cache holds under 20 MB. Longer links bypass it, so that no page can bloat it.
_CACHE_SIZE = 16_384
_LONGEST_CACHED = 600

# It passes over the likes of %E7, the bytes of Chinese text, which are in their normal form.
_ESCAPE = re.compile("%(?![89A-F][0-9A-F])[0-9A-Fa-f]{2}")
_STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
_UNRESERVED = re.compile("[A-Za-z0-9._~-]")
_NOISE_PARAMETER = re.compile(
    r"(?:utm_\w+|gclid|gclsrc|dclid|gbraid|wbraid|gad_source|srsltid|fbclid|msclkid|yclid|twclid"
    r"|ttclid|igshid|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi|mkt_tok|bd_vid|spm_id_from)=.*"
    r"|spm=\w+(?:\.[\w-]+){3,}",
    re.IGNORECASE,
)


def parse(text: str) -> Url | None:
    """Returns the URL that `text` spells, or None if it is no valid absolute http(s) URL.

    A route stays, so that `parse(url.sent) == url` for every URL. Other fragments are dropped.
    """
    url = _join("about:blank", text, "utf-8")
    return with_route(url, text.partition("#")[2]) if url and "#" in text else url


def parse_stored(text: str) -> Url | None:
    """Does what `parse` does, but also takes the `file:///` URL of an imported file."""
    return _join(_LOCAL, text, "utf-8") if text.startswith(f"{_LOCAL}/") else parse(text)


def is_plain(text: str) -> bool:
    """Says that `text` is an absolute URL that needs no parsing. Not every such URL is found."""
    return _join_plain("about:blank", text) == text != ""


def with_route(url: Url, fragment: str) -> Url:
    """Returns the page that `fragment` ("/lab1", "!/lab1") names in the document at `url`.

    It has a key of its own. An ordinary fragment gives the document itself.
    """
    url = url.without_route
    if not (found := _ROUTE.match(fragment)):
        return url
    route = quote(_SURROGATE.sub("\ufffd", found[0].strip(_BLANKS)), _ROUTE_SAFE)
    clean = without_secrets(route)
    path, _, query = clean.partition("?")
    normal = _normal_escapes(path) + _normal_query(query)
    key = blake2b(url.key + normal.encode(), digest_size=16).digest()
    secret = f"{url.sent}#{route}" if url.secret or clean != route else ""
    return url._replace(href=f"{url.href}#{clean}", key=key, secret=secret)


def resolve(href: str, base: Url, encoding: str = "utf-8") -> Url | None:
    """Returns where a link on a page at `base` leads, less any fragment.

    The query is sent in the page's `encoding`.
    """
    return next(resolve_all((href,), base, encoding))


def resolve_all(hrefs: Iterable[str], base: Url, encoding: str) -> Iterator[Url | None]:
    """Resolves each of a page's links, as `resolve` does."""
    # Only the part of the base that matters goes in, so that pages share the cache's entries.
    folder = base.origin + base.path[: base.path.rfind("/") + 1]
    root = f"{base.origin}/"
    for written in hrefs:
        href = written.strip(_BLANKS)
        if not href or href == "#":
            yield base.without_route
            continue
        if ":" not in href and href[0] not in "?#" and not base.secret:
            against = base.origin if href[0] == "/" else folder
            if href[0] == "/" and href[1:2].isalnum():  # in this form it may be plain
                against, href = root, href[1:]
        elif href.startswith(_SCHEMES):
            against = "about:blank"
        elif href.startswith(_OTHER_SCHEMES):
            yield None
            continue
        else:
            against = base.sent  # a relative link inherits the login, and may inherit the session
        join = _join if len(href) + len(against) > _LONGEST_CACHED else _cached_join
        yield join(against, href, encoding)


def _join(base: str, href: str, encoding: str) -> Url | None:
    if plain := _join_plain(base, href):
        return _split(plain)
    if not href.isascii():
        href = _SURROGATE.sub("\ufffd", href)
        if "?" in href and not encoding.lower().startswith("utf"):
            href = _encode_query(href, encoding)
    try:
        joined = join_url(base, href)
    except ValueError:
        return None
    if not joined.startswith((*_SCHEMES, f"{_LOCAL}/") if base.startswith(_LOCAL) else _SCHEMES):
        return None
    return _split(joined.partition("#")[0])


def _join_plain(base: str, href: str) -> str:
    """Joins a simple link ten times as fast as the parser does. Returns "" for any other."""
    if not (found := _PLAIN.fullmatch(href)):
        return ""
    origin, path = found.groups()
    if origin:
        return origin + path
    return base + path if base[-1] == "/" and "?" not in base and "#" not in base else ""


def _encode_query(href: str, encoding: str) -> str:
    def escape(run: re.Match[str]) -> str:
        try:
            return quote(run[0].encode(encoding), _QUERY_SAFE)
        except UnicodeEncodeError:
            # A browser sends a character that the encoding lacks as "&#N;", escaped.
            return "".join(
                quote(char.encode(encoding, "ignore"), _QUERY_SAFE) or f"%26%23{ord(char)}%3B"
                for char in run[0]
            )

    before, mark, query = href.partition("?")
    return before + mark + _NON_ASCII.sub(escape, query)


def _split(written: str) -> Url:
    """Takes apart a URL that is already in the Standard's serialised form."""
    href = without_secrets(written)
    slash = href.index("/", href.index("//") + 2)
    site = href[:slash]
    host, authority, origin = _split_site(site)
    path, _, query = href[slash:].partition("?")
    suffix = "." in path and _SUFFIX.search(path, path.rfind("/"))
    normal = href
    if "%" in href or "?" in href:
        normal = site + _normal_escapes(path) + _normal_query(query)
    key = blake2b(normal.encode(), digest_size=16).digest()
    ending, secret = suffix[1].lower() if suffix else "", "" if href == written else written
    return Url(href, key, host, authority, origin, path, query, ending, secret)


@lru_cache(maxsize=256)  # so the URLs of one site share these strings
def _split_site(site: str) -> tuple[str, str, str]:
    scheme, _, rest = site.partition("//")
    authority = rest.rpartition("@")[2]
    host = authority[1 : authority.index("]")] if authority[:1] == "[" else authority.split(":")[0]
    return host or "localhost", authority, f"{scheme}//{authority}"


def _normal_query(query: str) -> str:
    parts = _normal_escapes(query).split("&")
    kept = [part for part in parts if part and not _NOISE_PARAMETER.fullmatch(part)]
    # By name only, and stably: a=1&a=2 is not a=2&a=1, nor ?x&y ?y&x.
    kept.sort(key=lambda part: part[: part.find("=") + 1])
    return "?" + "&".join(kept) if kept else ""


def _normal_escapes(text: str) -> str:
    """%7e is ~ and %bf is %BF, but %2F is not a slash."""
    # After a stray "%", unescaping could spell a new escape: %%32F is not %2F.
    if "%" not in text or _STRAY_PERCENT.search(text):
        return text
    return _ESCAPE.sub(lambda escape: _normal_escape(escape[0]), text)


@cache
def _normal_escape(escape: str) -> str:
    char = chr(int(escape[1:], 16))
    return char if _UNRESERVED.match(char) else escape.upper()


_cached_join = lru_cache(_CACHE_SIZE)(_join)
