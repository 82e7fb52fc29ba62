"""Is a URL within reach of the seeds?"""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any, NamedTuple, Self
from urllib.parse import unquote

from netres.web.urls import Url, parse

SCOPES = ("prefix", "host", "domain", "any")


class Seed(NamedTuple):
    url: Url
    scope: str  # unless the crawl's rules name one
    kind: str = "given"  # or "built_in", or "redirect": where a seed led
    login: str = ""  # user:password as in a URL; kept out of `url`, which rows and messages show

    @classmethod
    def of(cls, url: Url, scope: str, kind: str = "given") -> Self:
        """From a URL that may hold a login."""
        authority = url.href.split("/", 3)[2]
        return cls(without_login(url), scope, kind, authority.rpartition("@")[0])

    @property
    def href(self) -> str:
        """With its login, for the seed's own row alone."""
        return self.url.href.replace("//", f"//{self.login}@", 1) if self.login else self.url.href


class Scope:
    """Grows as seeds are added. `domains` are in scope with all their subdomains."""

    def __init__(self, override: str = "", domains: Iterable[str] = ()) -> None:
        self._override = override
        self._endings = tuple(f".{domain.lower()}" for domain in domains)
        self._any = False
        self._hosts: set[str] = set()
        self._domains: set[str] = set()
        self._prefixes: dict[str, tuple[str, ...]] = {}
        self._named: set[str] = set()
        self._logins: dict[str, str] = {}

    def add(self, seed: Seed) -> None:
        url, scope = seed.url, self._override or seed.scope
        site = without_www(url.authority)
        if seed.kind != "redirect":
            self._named.add(without_www(url.host))
        if seed.login:  # it may go on from http to https, and never the other way
            self._logins[url.origin] = self._logins[f"https://{url.authority}"] = seed.login
        if scope == "any":
            self._any = True
        elif scope == "domain":
            self._domains.add(_domain(url.host))
        elif scope == "host":
            self._hosts.add(site)
        else:
            self._prefixes[site] = (*self._prefixes.get(site, ()), _folder(url))

    def __contains__(self, url: Url) -> bool:
        site = without_www(url.authority)
        return (
            self._any
            or site in self._hosts
            or (site in self._prefixes and f"{unquote(url.path)}/".startswith(self._prefixes[site]))
            or (bool(self._domains) and _domain(url.host) in self._domains)
            or f".{url.host}".endswith(self._endings)
        )

    def names(self, host: str) -> bool:
        """Did the user name this host, so that it may be a private one?"""
        return without_www(host) in self._named

    def login(self, url: Url) -> str | None:
        """The one that a seed gave for this URL's site."""
        return self._logins.get(url.origin)


def without_login(url: Url) -> Url:
    return parse(f"{url.origin}/{url.href.split('/', 3)[3]}") or url


def without_www(host: str) -> str:
    return host.removeprefix("www.")


def _folder(url: Url) -> str:
    """/cs101/index.html, /cs101/ and /cs101 all give /cs101/; /v3.11 is a folder too."""
    path = unquote(url.path)
    is_file = url.suffix[:1].isalpha()
    return (path.rpartition("/")[0] if is_file else path.removesuffix("/")) + "/"


@lru_cache(maxsize=50_000)
def _domain(host: str) -> str:
    """cs.pku.edu.cn gives pku.edu.cn, and a.github.io itself."""
    parts = _suffix_list()(host)
    if parts.suffix or parts.ipv4 or ":" in host:
        return str(parts.top_domain_under_public_suffix or host)
    return ".".join(host.split(".")[-2:])


@cache
def _suffix_list() -> Callable[[str], Any]:
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
