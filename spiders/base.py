"""What the built-in spiders share: from a reply to a parsed page, a file or a sitemap."""

from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

from scrapy.http import Response

from netres.catalog.records import Link
from netres.config import Config
from netres.crawl.arguments import Brief
from netres.crawl.pages import TrapWatch
from netres.crawl.sifter import Links
from netres.crawl.visit import Reply, Visit
from netres.engine.requests import visit_of
from netres.engine.spider import NetresSpider
from netres.items import FileInfo
from netres.outcomes import Outcome
from netres.rules.judge import Role
from netres.rules.rules import Rules
from netres.rules.suffixes import NON_PAGES, type_by_suffix
from netres.web.page import Page, read_page
from netres.web.qa.blocks import challenge
from netres.web.sitemaps import Sitemap, read_sitemap
from netres.web.urls import Url, resolve

Output = FileInfo | Links | Link


class Collector(NetresSpider):
    types: ClassVar[tuple[str, ...]]
    skip: ClassVar[tuple[str, ...]] = NON_PAGES
    scope: ClassVar[str] = "host"
    refuses: ClassVar[tuple[str, ...]] = ("types", "sites", "tags")

    def brief(self, config: Config) -> Brief:
        return Brief(self.name, Rules(self.types, self.skip), self.scope, self.refuses)

    def read(self, page: Page, visit: Visit) -> Iterable[Output]:
        """The items and links of a page that is in scope and no trap."""
        raise NotImplementedError

    def read_other(self, reply: Reply, visit: Visit) -> Iterable[Output]:
        """For a reply that is neither a page, a file nor a sitemap."""
        visit.settle(Outcome.WRONG_TYPE, f"its type is {reply.content_type or 'unknown'}")
        return ()

    def rank_unseen(self, url: Url) -> int | None:
        """The priority of a URL that a sitemap lists. None leaves it out."""
        return 0

    async def start(self) -> AsyncIterator[Any]:
        """The seeds are in the catalog."""
        return
        yield

    def parse(self, response: Response, **_: Any) -> Iterator[Output]:
        visit = visit_of(response)
        reply, url = visit.reply, visit.result.url
        assert reply
        if reply.spool:
            yield FileInfo(url.href)
        elif sitemap := read_sitemap(reply.body, url):
            yield from self._listed(sitemap, visit)
        elif not reply.is_page:
            yield from self.read_other(reply, visit)
        else:
            yield from self._parse_page(reply, visit)

    @cached_property
    def _traps(self) -> TrapWatch:
        return TrapWatch()

    def _parse_page(self, reply: Reply, visit: Visit) -> Iterator[Output]:
        page = read_page(reply.body, visit.url, reply.content_type, reply.refresh)
        if len(page.links) > visit.config.max_links:
            visit.settle(Outcome.TOO_LARGE, f"it has over {visit.config.max_links:,} links")
        elif reason := challenge(page):
            visit.block(reason)
        elif page.refresh:
            visit.redirect(page.refresh)
        elif reply.cookies and page.reloads and "at" not in visit.task.data:
            visit.redirect(page.url)  # once: a short page may set a cookie at every reload
        elif not visit.walk or visit.task.data.get("sitemap"):
            visit.settle(Outcome.WRONG_TYPE, "it is a page, not the file that was expected")
        elif (promised := type_by_suffix(page.url)) in visit.judge.file_types:
            visit.settle(Outcome.WRONG_TYPE, f"it is a page, not a {promised}")
            # As on a wiki, it may be a page about the file.
            yield Links([url for url in page.links if type_by_suffix(url) == promised], page)
        elif visit.state is not None or not self._traps.is_trap(visit, page):
            visit.result.out_links = b"".join([url.key[:8] for url in page.links])
            yield from self.read(page, visit)
            yield from self._sitemaps(visit.sitemaps, visit)

    def _sitemaps(self, hrefs: Sequence[str], visit: Visit) -> Iterator[Link]:
        # With a depth the crawl is defined by its links, which a sitemap would cut across.
        if visit.judge.rules.depth is None:
            for url in filter(None, (resolve(href, visit.url) for href in hrefs)):
                yield from _sitemap_link(url, visit)

    def _listed(self, sitemap: Sitemap, visit: Visit) -> Iterator[Link]:
        depth = visit.task.depth + 1
        for entry in sitemap.entries:
            url, modified = entry.url, entry.modified.timestamp() if entry.modified else None
            if sitemap.is_index:
                yield from _sitemap_link(url, visit)
            elif url in visit.judge.scope and (priority := self.rank_unseen(url)) is not None:
                yield Link(url, Role.LINK, depth, priority, modified=modified)


def page_item(page: Page) -> FileInfo:
    return FileInfo(page.url.href, "webpage", page.title, page.text, encoding=page.encoding)


def _sitemap_link(url: Url, visit: Visit) -> Iterator[Link]:
    """A site's sitemaps may lie outside a prefix, or on its CDN."""
    judge = visit.judge
    if url.host == visit.url.host or url in judge.scope or judge.rules.offsite != "none":
        yield Link(url, Role.FREE, visit.task.depth, data={"sitemap": True})
