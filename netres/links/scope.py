"""Is a URL within reach of the seeds?"""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, islice
from typing import Any, NamedTuple, Self
from urllib.parse import unquote

from netres.model.item_ids import told_apart
from netres.model.urls import Url, parse

SCOPES = ("prefix", "host", "domain", "any")
_BLOCK = 1000
_BUCKETS = 1 << 16


class PackedSet:
    """A set of strings in which a million host names take 30 MB, against over 100 MB in a `set`.

    Each bucket is one string with a line for each member. `repr` escapes a member's own newlines.
    """

    def __init__(self) -> None:
        self._buckets: dict[int, str] = {}

    def __bool__(self) -> bool:
        return bool(self._buckets)

    def add(self, member: str) -> None:
        if member not in self:
            number = hash(member) % _BUCKETS
            self._buckets[number] = self._buckets.get(number, "\n") + f"{member!r}\n"

    def __contains__(self, member: str) -> bool:
        bucket = self._buckets.get(hash(member) % _BUCKETS)
        return bucket is not None and f"\n{member!r}\n" in bucket


class Seed(NamedTuple):
    url: Url
    scope: str  # unless the crawl's rules name one
    kind: str = "given"  # or "built_in", or "redirect": where a seed led
    login: str = ""  # user:password as in a URL; it is never stored in the catalog
    netrc: str = ""  # where the login was put instead

    @classmethod
    def of(cls, url: Url, scope: str, kind: str = "given") -> Self:
        """Makes a seed of a URL that may hold a login."""
        bare = parse(url.sent.replace(f"{url.login}@", "", 1)) if url.login else url
        return cls(bare or url, scope, kind, url.login)


class SeedList(Sequence[Seed]):
    """The seeds that a user gave, as compressed text: a million parsed URLs take a gigabyte."""

    def __init__(self, urls: Iterable[Url], scope: str) -> None:
        self._scope = scope
        self._blocks: list[bytes] = []
        self._count = 0
        hrefs = (url.sent for url in urls)
        while block := list(islice(hrefs, _BLOCK)):
            self._blocks.append(zlib.compress("\n".join(block).encode(), 1))
            self._count += len(block)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Seed]:
        for block in self._blocks:
            yield from self._seeds(block)

    def __getitem__(self, index: int) -> Seed:  # type: ignore[override]
        block, line = divmod(range(self._count)[index], _BLOCK)
        return self._seeds(self._blocks[block])[line]

    def _seeds(self, block: bytes) -> list[Seed]:
        urls = filter(None, map(parse, zlib.decompress(block).decode().splitlines()))
        seeds = [Seed.of(url, self._scope) for url in urls]
        named = zip(seeds, told_apart([seed.url for seed in seeds]), strict=True)
        return [seed if url is seed.url else seed._replace(url=url) for seed, url in named]


class Scope:
    """Grows as seeds are added. `domains` are in scope with all their subdomains."""

    def __init__(self, override: str = "", domains: Iterable[str] = ()) -> None:
        self._override = override
        self._endings = tuple(f".{domain.lower()}" for domain in domains)
        self._any = False
        self._hosts = PackedSet()
        self._domains = PackedSet()
        self._prefixes = PackedSet()  # each a site and a folder
        self._named = PackedSet()
        self._named_domains = PackedSet()
        self._moved = PackedSet()  # subdomains that a seed redirected to
        self._logins: dict[str, str] = {}
        self.explored: set[str] = set()  # hosts that `-a explore` let in, without "www."

    def add(self, seed: Seed) -> None:
        url, scope = seed.url, self._override or seed.scope
        site = without_www(url.authority)
        if seed.kind != "redirect":
            self._named.add(without_www(url.host))
            if scope == "domain":
                self._named_domains.add(site_of(url.host))
        elif any(map(self.names, domains_of(url.host))):
            self._moved.add(url.host)
        if seed.login:  # it may go on from http to https, and never the other way
            self._logins[url.origin] = self._logins[f"https://{url.authority}"] = seed.login
        if scope == "any":
            self._any = True
        elif scope == "domain":
            self._domains.add(site_of(url.host))
        elif scope == "host":
            self._hosts.add(site)
        else:
            self._prefixes.add(site + folder_of(url))

    def __contains__(self, url: Url) -> bool:
        site = without_www(url.authority)
        return (
            self._any
            or site in self._hosts
            or (bool(self._prefixes) and self._has_prefix(site, url))
            or (bool(self._domains) and site_of(url.host) in self._domains)
            or f".{url.host}".endswith(self._endings)
            or (bool(self.explored) and without_www(url.host) in self.explored)
        )

    def _has_prefix(self, site: str, url: Url) -> bool:
        """Makes one lookup for each of the URL's folders, however many seeds there are."""
        folders = accumulate(f"{name}/" for name in _unescaped(url.path).split("/"))
        return any(site + folder in self._prefixes for folder in folders)

    def name(self, host: str) -> None:
        """Notes a host that a setting names."""
        self._named.add(without_www(host))

    def names(self, host: str) -> bool:
        """Did the user name this host, so that it may be a private one?"""
        return without_www(host) in self._named

    def is_seeds_site(self, host: str) -> bool:
        """Says whether the user chose this host. A link or a redirect may lead to any other."""
        return (
            self.names(host)
            or host in self._moved
            or (bool(self._named_domains) and site_of(host) in self._named_domains)
            or f".{host}".endswith(self._endings)
        )

    def login(self, url: Url) -> str | None:
        """Returns the login that a seed gave for this URL's site."""
        return self._logins.get(url.origin)


def domains_of(host: str) -> Iterator[str]:
    """cs.pku.edu.cn gives itself, pku.edu.cn, edu.cn and cn."""
    while host:
        yield host
        host = host.partition(".")[2]


def without_www(host: str) -> str:
    return host.removeprefix("www.")


def folder_of(url: Url) -> str:
    """/cs101/index.html, /cs101/ and /cs101 all give /cs101/; /v3.11 is a folder too."""
    path = _unescaped(url.path)
    is_file = url.suffix[:1].isalpha()
    return (path.rpartition("/")[0] if is_file else path.removesuffix("/")) + "/"


def _unescaped(path: str) -> str:
    """Bytes that are no UTF-8 stay apart, or all GBK names of one length would be one folder."""
    return unquote(path, errors="surrogateescape")


@lru_cache(maxsize=50_000)
def site_of(host: str) -> str:
    """cs.pku.edu.cn gives pku.edu.cn, and a.github.io itself."""
    parts = _suffix_list()(host)
    if parts.suffix or parts.ipv4 or ":" in host:
        return str(parts.top_domain_under_public_suffix or host)
    return ".".join(host.split(".")[-2:])


@cache
def _suffix_list() -> Callable[[str], Any]:
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
