"""What the built-in spiders share: from a response to a parsed page, a file or a sitemap."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar
from urllib.parse import unquote

from scrapy.http import Response

from netres.config import Config
from netres.crawl.admission import fetch_role
from netres.crawl.arguments import SpiderSpec
from netres.crawl.decisions import block, redirect
from netres.crawl.link_filter import Links, ScriptsWanted
from netres.engine.large_pages import in_portions, is_large
from netres.engine.requests import UNLINKED, task_of
from netres.engine.responses import content_type, is_file, is_page, page_of, set_cookies
from netres.engine.spider import NetresSpider
from netres.html.page import Page, read_records
from netres.items import FileInfo
from netres.links.scope import without_www
from netres.links.sitemaps import Sitemap, read_sitemap
from netres.links.suffixes import NON_PAGES, promises, type_by_suffix
from netres.messages import say
from netres.model.outcomes import (
    GUESSES_CUT,
    POSTBACK,
    SHELL,
    STILL_SHELL,
    UNANSWERED,
    UNSENT,
    Outcome,
)
from netres.model.rules import Rules, Spiders, refused_by
from netres.model.task_data import NO_DATA, TaskData
from netres.model.tasks import Decision, Finding, LastFetch, LeftOut, Link, Role, Task
from netres.model.urls import Url, resolve
from netres.policies.logins.policy import login_wall
from netres.policies.traps.soft404 import PROBE, Lookalike, has_signs
from netres.policies.traps.watch import TrapWatch

# What a built-in spider yields. All but the items are taken by the commit middleware.
# At a None, that middleware lets other pages catch up: see netres.engine.scraping.InStep.
Output = FileInfo | Links | Link | ScriptsWanted | Decision | LastFetch | LeftOut | Finding | None


class Collector(NetresSpider):
    types: ClassVar[tuple[str, ...]]
    skip: ClassVar[tuple[str, ...]] = NON_PAGES
    scope: ClassVar[str] = "host"
    refuses: ClassVar[tuple[str, ...]] = refused_by(Spiders.PAGES)
    sends_requests: bool = True  # an import sends none: it tries no made-up URL and turns no pager

    def spec(self, config: Config) -> SpiderSpec:
        return SpiderSpec(
            self.name, Rules(types=self.types, skip=self.skip), self.scope, self.refuses
        )

    def read(self, page: Page, response: Response) -> Iterable[Output]:
        """Returns the items and links of a page that is in scope and no trap."""
        raise NotImplementedError

    def read_other(self, response: Response) -> Iterable[Output]:
        """Reads a response that is neither a page, a file nor a sitemap."""
        yield Decision(
            Outcome.WRONG_TYPE,
            say("its_type", "its type is {kind}", kind=content_type(response) or "unknown"),
        )

    def rank_unseen(self, url: Url) -> int | None:
        """Returns the priority of a URL that a sitemap lists, or None to leave it out."""
        return 0

    def wants_sitemaps(self, page: Page) -> bool:
        """Says whether to read the sitemaps that the robots.txt of this seed names."""
        return True

    def walk(
        self,
        page: Page,
        response: Response,
        rank: Callable[[Url, str], int | None] | None = None,
        select: Callable[[list[Url]], list[Url]] = list,
        data: TaskData = NO_DATA,
    ) -> Iterator[Output]:
        """Follow the page's links, and those that its scripts and forms seem to have."""
        rules = self.link_rules.rules
        goes_on = rules.depth is None or task_of(response).depth < rules.depth
        may_gain = "rendered" not in response.flags or page.has_handlers  # a browser clicks nothing
        if page.scripts and goes_on and may_gain and not rules.archive:
            yield ScriptsWanted(page)
        routes = page.routes if "rendered" in response.flags else []
        asked, named = response.meta.get(UNLINKED, ([], []))
        yield Links(select(stated := page.links + routes + asked), page, rank, data)
        if named:
            known = {url.key for url in stated}
            named = [url for url in named if url.key not in known]
        if guesses := page.guessed_links + named:
            yield Links(select(guesses), page, rank, data._replace(guessed=True))
        if page.guesses_are_cut:
            yield LastFetch(remark=GUESSES_CUT)

    async def start(self) -> AsyncIterator[Any]:
        """Yields nothing, since the seeds are in the catalog."""
        return
        yield

    def parse(self, response: Response, **_: Any) -> Iterator[Output] | AsyncIterator[Output]:
        outputs = self.outputs(response)
        return in_portions(response, outputs) if is_large(response) else outputs

    def outputs(self, response: Response) -> Iterator[Output]:
        task = task_of(response)
        may_be_list = task.data.sitemap or task.role is Role.SEED
        if PROBE.of(task.data):
            yield LastFetch()
            if is_page(response):
                yield Finding(Lookalike.of(page_of(response, task.fetch_url)))
        elif is_file(response):
            yield FileInfo(task.page_url.href)
        elif sitemap := read_sitemap(response.body, task.page_url, may_be_list):
            yield from (self._fed if sitemap.is_feed else self._listed)(sitemap, task)
        elif records := read_records(response.body, task.fetch_url, content_type(response)):
            yield (facts := self._traps.check(task, records))
            if not isinstance(facts, Decision) and "<record>" in records.html:
                yield from self.walk(records, response)
        elif is_page(response):
            yield from self._parse_page(response, task)
        else:
            yield from self.read_other(response)

    @cached_property
    def _traps(self) -> TrapWatch:
        return TrapWatch(self.link_rules.file_types, self.config.max_lookalikes)

    def _parse_page(self, response: Response, task: Task) -> Iterator[Output]:
        page = page_of(response, task.fetch_url)
        yield None
        if decision := self._unless_readable(page, response, task):
            yield decision
            return
        if task.data.state is None:
            facts = self._traps.check(task, page)
            yield facts
            if isinstance(facts, Decision):
                return
        if (promised := type_by_suffix(page.url)) in self.link_rules.file_types:
            files = [url for url in page.links if type_by_suffix(url) == promised]
            if "webpage" not in self.link_rules.rules.types or not (
                _is_about_one(page, files) or page.is_article_titled(task.anchor)
            ):
                detail = say("page_not_type", "it is a page, not a {promised}", promised=promised)
                yield Decision(Outcome.WRONG_TYPE, detail)
                yield Links(files, page)
                return
        lacks = [one for one in (UNSENT, UNANSWERED) if one in response.flags]
        if page.is_shell:
            yield LastFetch(remark=STILL_SHELL if "rendered" in response.flags else SHELL)
        elif lacks:
            yield LastFetch(remark=lacks[0])
        yield from self.read(page, response)
        # These come after its links, since its script files bear on them.
        may_probe = task.data.state is None and not self.link_rules.rules.archive
        if self.sends_requests and may_probe and has_signs(page):
            yield Finding(Lookalike.of(page))
        if self.sends_requests and not (page.is_shell or lacks) and page.has_closed_pager:
            yield LastFetch(remark=POSTBACK)
        if task.sitemaps and self.wants_sitemaps(page):
            yield from self._sitemaps(task.sitemaps, task)

    def _unless_readable(self, page: Page, response: Response, task: Task) -> Decision | None:
        """Returns a decision for a page that is too large, a captcha, a login, a mere redirect,
        or not one to walk.
        """
        config, rules = self.config, self.link_rules
        if page.has_more_links(config.max_links):
            return Decision(
                Outcome.TOO_LARGE,
                say("too_many_links", "it has over {most:,} links", most=config.max_links),
            )
        if reason := page.challenge:
            return block(reason)
        if page.is_firewall_challenge:
            return block(say("firewall", "a firewall's challenge"))
        # A reload is followed once only: a short page may set a cookie at every one.
        is_gate = page.reloads and not task.data.at and b"Set-Cookie" in response.headers
        target = page.refresh or (page.url if is_gate else None)
        if target and self.settings.getbool("METAREFRESH_ENABLED"):
            return redirect(task, target, rules, config.max_redirects, set_cookies(response))
        if page.is_captcha_gate:  # often one download's alone, so the host's pages go on
            return Decision(Outcome.BLOCKED, "a captcha")
        if page.is_login_form(task.anchor):
            return login_wall()
        if task.data.sitemap or (fetch_role(task) is Role.LEAF and page.url not in rules.scope):
            return Decision(
                Outcome.WRONG_TYPE,
                say("page_not_file", "it is a page, not the file that was expected"),
            )
        return None

    def _sitemaps(self, hrefs: Sequence[str], task: Task) -> Iterator[Link]:
        # With a depth the crawl is defined by its links, which a sitemap would cut across.
        if self.link_rules.rules.depth is None:
            for url in filter(None, (resolve(href, task.fetch_url) for href in hrefs)):
                yield from self._sitemap_link(url, task)

    def _listed(self, sitemap: Sitemap, task: Task) -> Iterator[Link]:
        for entry in sitemap.entries:
            url = self._as_fetched(entry.url)
            modified = entry.modified.timestamp() if entry.modified else None
            if sitemap.is_index:
                yield from self._sitemap_link(url, task)
            elif url in self.link_rules.scope and (priority := self.rank_unseen(url)) is not None:
                yield Link(url, Role.LINK, task.depth + 1, priority, modified=modified)

    def _fed(self, feed: Sitemap, task: Task) -> Iterator[Link]:
        """Unlike a sitemap's, a feed's entries get their verdicts, and may be files elsewhere."""
        rules, site = self.link_rules, without_www(task.page_url.authority)
        # The seed /blog/feed/ stands for its entries, though they lie outside that prefix.
        is_seed = task.role is Role.SEED and not rules.rules.scope
        for entry in feed.entries:
            url, role = self._as_fetched(entry.url), Role.LINK
            if url not in rules.scope:
                if promises(url, entry.title, rules.file_types):
                    role = Role.LEAF
                elif is_seed and without_www(url.authority) == site and url.suffix not in NON_PAGES:
                    role = Role.LINK if rules.not_allowed(url) else Role.FREE
            if (priority := self.rank_unseen(url)) is not None:
                modified = entry.modified.timestamp() if entry.modified else None
                yield Link(url, role, task.depth + 1, priority, entry.title, modified=modified)
        for url in feed.more:
            yield from self._sitemap_link(url, task)

    def _as_fetched(self, url: Url) -> Url:
        """Only a browser tells hash routes apart."""
        return url.without_route if self.link_rules.rules.render == "never" else url

    def _sitemap_link(self, url: Url, task: Task) -> Iterator[Link]:
        """A site's sitemaps may lie outside a prefix, or on its CDN."""
        rules = self.link_rules
        if url.host == task.fetch_url.host or url in rules.scope or rules.rules.offsite != "none":
            yield Link(url, Role.FREE, task.depth, data=TaskData(sitemap=True))


def _is_about_one(page: Page, files: list[Url]) -> bool:
    """A wiki's page about a file is named for it, in its URL and its title, and links to it.

    A page at a file's URL mostly stands in for the file, as an error or a notice does.
    """
    path, title = unquote(page.url.path), page.title.replace(" ", "_")
    others = (unquote(url.path) for url in files if url.path != page.url.path)
    names = (other.rpartition("/")[2] for other in others)
    return any(path.endswith(name) and name.replace(" ", "_") in title for name in names)


def page_item(page: Page) -> FileInfo:
    return FileInfo(page.url.href, "webpage", page.title, page.text, encoding=page.encoding)
