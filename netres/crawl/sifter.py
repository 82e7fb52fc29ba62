"""Sifts a page's links inside the process: the LRU filter, then the rules."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from netres.catalog.links import Merit
from netres.catalog.records import Json, Link
from netres.config import Config
from netres.crawl.visit import Visit
from netres.outcomes import DOCUMENT_TYPES, Outcome
from netres.rules.judge import Judge, Role, Verdict
from netres.rules.suffixes import promises, type_in_url
from netres.seen.lru import HostLru
from netres.web.page import Page
from netres.web.sharing import direct_url
from netres.web.urls import Url

_MOST_REJECTED = 50_000
_PRIORITY_STEP = 20  # a rise smaller than this is not worth a trip to the catalog
_BARREN = Verdict(Outcome.TOO_DEEP, "it is too many pages past the last one on the topic")


@dataclass(frozen=True, slots=True)
class Links:
    """A page's links, which a spider yields at once: most never need a Request."""

    urls: Sequence[Url]
    page: Page | None = None  # for their anchor text
    rank: Callable[[Url, str], int | None] | None = None  # their priority; None: give it up
    data: Json | None = None
    embedded: bool = False  # the page shows them, so they are files wherever they are


class Sifter:
    def __init__(self, judge: Judge, merit: Merit, config: Config) -> None:
        self.lru = HostLru(config.lru_size, config.lru_host_size)
        self._judge = judge
        self._merit = merit
        self._plain = not (merit.shorter_path or merit.higher_priority)
        self._documents = judge.file_types & set(DOCUMENT_TYPES)
        # Verdicts that the catalog has. It spares their rewriting only: each link is still judged.
        self._rejected: set[bytes] = set()

    def sift(self, visit: Visit, links: Links) -> None:
        """Add to the visit's result the links that the catalog may not know."""
        depth, unseen, kept = visit.task.depth + 1, self.lru.unseen, visit.result.links
        for found in links.urls:
            url = self._file_behind(found) if self._documents else found
            if self._plain and not unseen(url.host, url.key):
                continue
            link = self._judged(url, found, depth, links)
            if link and (self._plain or self._is_news(link)):
                kept.append(link)

    def offer(self, visit: Visit, link: Link) -> None:
        """The same for one link that is ready made."""
        if link.only_raises:
            visit.result.links.append(link)
            return
        if verdict := self._judge.check(link.url, link.role, link.depth):
            link = link._replace(outcome=verdict.outcome, detail=verdict.detail, data=None)
        if self._is_news(link):
            visit.result.links.append(link)

    def _is_news(self, link: Link) -> bool:
        if link.outcome is not Outcome.QUEUED:
            return link.url.key not in self._rejected
        if link.modified is not None or link.role in (Role.SEED, Role.STEP):
            return True
        return self.lru.unseen(link.url.host, self._token(link))

    def learn(self, links: Iterable[Link]) -> None:
        """Only for links whose rows are committed."""
        if len(self._rejected) > _MOST_REJECTED:
            self._rejected.clear()
        for link in links:
            if link.only_raises:  # it may have no row
                continue
            if link.outcome is Outcome.QUEUED:
                self.lru.learn(link.url.host, self._token(link))
            else:
                self._rejected.add(link.url.key)

    def take_hits(self) -> dict[bytes, int]:
        hits = self.lru.take_hits()
        return hits if self._plain else {}

    def take_new_hosts(self) -> list[str]:
        hosts = self.lru.take_new_hosts()
        return hosts if self._plain else []

    def load(self, most_hit: Mapping[str, list[tuple[bytes, int]]]) -> None:
        for host, entries in most_hit.items():
            self.lru.load(host, entries)

    def clear(self) -> None:
        self.lru.clear()
        self._rejected.clear()

    def _token(self, link: Link) -> bytes:
        """Where a better link to a known URL counts, "seen" means seen by as good a link."""
        if self._plain:
            return link.url.key
        depth = link.depth if self._merit.shorter_path else 0
        priority = link.priority // _PRIORITY_STEP if self._merit.higher_priority else 0
        return link.url.key + b"%d %d" % (depth, priority)

    def _judged(self, url: Url, found: Url, depth: int, links: Links) -> Link | None:
        judge, role, page = self._judge, Role.LINK, links.page
        verdict = judge.rejects(url, depth)
        if verdict and verdict.outcome is Outcome.OUT_OF_SCOPE and judge.takes_offsite:
            text = page.anchor(found) if page else ""
            if links.embedded or url is not found or promises(url, text, judge.file_types):
                role, verdict = Role.LEAF, judge.rejects(url, depth, is_file=True)
        anchor, priority = "", 0
        if verdict is None:
            anchor = page.anchor(found) if page else ""
            rank = links.rank(url, anchor) if links.rank else 0
            verdict, priority = (_BARREN, 0) if rank is None else (None, rank)
        if verdict is None:
            return Link(url, role, depth, priority, anchor, links.data)
        if url.key in self._rejected:
            return None
        return Link(url, depth=depth, outcome=verdict.outcome, detail=verdict.detail)

    def _file_behind(self, url: Url) -> Url:
        """A sharing site's page about a wanted document gives way to the document's own URL."""
        direct = direct_url(url)
        if direct is url:
            return url
        for one in (direct, direct_url(url, prefer_pdf=True)):
            kind = type_in_url(one)
            if kind in self._documents or not (kind or one.suffix):
                return one
        return url
