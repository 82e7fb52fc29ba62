"""Collects all that one request gave into one PageResult, and hands that to the worker.

It is the last spider middleware, so only items pass it. Scrapy's signals tell it what became of
them in the pipelines, and of a request that never reached its callback.
"""

import logging
from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy import Request
from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.http import Response
from twisted.python.failure import Failure

from netres.crawl.decisions import for_error
from netres.crawl.link_filter import Links, ScriptsWanted
from netres.crawl.result_builder import ResultBuilder
from netres.crawl.robots import RobotsFetch
from netres.crawl.worker import Worker
from netres.engine import internals, signals
from netres.engine.large_pages import off_loop
from netres.engine.requests import IN_TURN, TASK, Decided, Origin, retries_for, task_of, to_link
from netres.engine.responses import FileResponse, asked_wait, header, is_page, page_of
from netres.engine.scheduler import scheduler_of, worker_of
from netres.engine.scraping import InStep
from netres.engine.setup import own_dupefilter
from netres.engine.spider import NetresSpider, is_api
from netres.errors import NetresError, StoreError
from netres.fetch.errors import Cause, FetchError
from netres.fetch.network import Fetch
from netres.fetch.script_files import ScriptFiles
from netres.html.hints import CAUTION_HINTS, find_hints, folded
from netres.html.page import Page
from netres.items import FileInfo
from netres.links.sharing import direct_url
from netres.messages import say
from netres.model.outcomes import Outcome
from netres.model.task_data import TaskData
from netres.model.tasks import Decision, LastFetch, Link, Record, Role, Task
from netres.model.url_secrets import without_secrets
from netres.model.urls import parse_stored, resolve
from netres.policies.base import Policy, Visit
from netres.policies.order import policies_of
from netres.sources.wayback import choosing
from netres.sources.wayback.cdx import Archive

logger = logging.getLogger("netres")


class CommitMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._builders: dict[int, ResultBuilder] = {}  # by task
        self._robots: dict[int, RobotsFetch] = {}
        self._errors: dict[int, FetchError] = {}
        self._in_step = InStep()
        connect = crawler.signals.connect
        connect(self._request_failed, signals.request_failed)
        connect(self._item_scraped, scrapy_signals.item_scraped)
        connect(self._item_dropped, scrapy_signals.item_dropped)
        connect(self._item_error, scrapy_signals.item_error)
        connect(self._spider_error, scrapy_signals.spider_error)
        connect(self._spider_opened, scrapy_signals.spider_opened)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        worker = scheduler_of(self._crawler).worker
        if worker is None:
            return
        async for output in start:
            if not isinstance(output, Request):
                yield output
            elif link := self._to_link(output, Role.SEED, 0):
                worker.add_link(link)
        worker.run.starting = False

    def process_spider_input(self, response: Response) -> None:
        task, spider = task_of(response), self._crawler.spider
        if task.for_robots:
            fetch = RobotsFetch(task, response.status, response.body, asked_wait(response))
            self._robots[task.id] = fetch
            raise IgnoreRequest
        facts = LastFetch(
            checksum=response.sha256[:16] if isinstance(response, FileResponse) else ""
        )
        # The validators of a further page say nothing of the first, and an API is always asked.
        if task.data.state is None and not is_api(spider, task):
            etag, modified = header(response, b"Etag"), header(response, b"Last-Modified", 100)
            facts = facts._replace(etag=etag, modified=modified)
        builder = self._builder(task)
        builder.add_facts(facts)
        if not isinstance(spider, NetresSpider):
            builder.add_out_links(())  # a node of the link graph, even if it leads nowhere

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        task = task_of(response)
        builder, page = self._builder(task), None
        heeded: list[Page | None] = []  # parsed for the first Request, if there is one
        async for output in result:
            if isinstance(output, FileInfo):
                output.origin, output.url = Origin(task, response), without_secrets(output.url)
                if self._archive:
                    choosing.date_item(output, task, self._archive)
                yield output
            elif isinstance(output, Links):
                builder.add_links(self._worker.run.link_filter.check_batch(task, output))
                if output.page and output.page is not page:
                    page = output.page
                    builder.set_out_links(page.links)
            elif isinstance(output, Link):
                self._add_link(task, output)
            elif isinstance(output, Request):
                heeded = heeded or [self._page_to_heed(task, response)]
                self._follow(task, output, heeded[0])
            elif output is None:
                await self._in_step.pause(response)
            elif isinstance(output, ScriptsWanted):
                assert response.request
                await self._script_files.add_to(output.page, response.request, builder)
            elif not builder.take(output):
                yield output
        if page:
            visit = Visit(task, page, builder.links, self._worker.parts.link_rules)
            builder.add_findings(
                await off_loop(response, lambda: [p.examine_page(visit) for p in self._policies])
            )

    def add_file(self, origin: Origin, path: str) -> None:
        """Notes an item's stored file, which is deleted unless the item gets a row."""
        self._builder(origin.task).add_file(path)

    def add_row(self, origin: Origin, record: Record) -> None:
        self._builder(origin.task).add_row(origin, record)

    def request_done(self, request: Request) -> None:
        """Hands the result over, once the request and all its items are done with."""
        try:
            self._finish(request)
        except Exception:  # Scrapy's engine would only log it, at level INFO
            logger.exception("Could not finish %s", request)

    @cached_property
    def _worker(self) -> Worker:
        return worker_of(self._crawler)

    @cached_property
    def _policies(self) -> list[type[Policy]]:
        return policies_of(self._worker.parts.joined.crawl)

    @cached_property
    def _archive(self) -> Archive | None:
        worker = self._worker
        return Archive(worker.config.wayback_url) if worker.parts.link_rules.rules.archive else None

    @cached_property
    def _script_files(self) -> ScriptFiles:
        return ScriptFiles(self._crawler)

    @cached_property
    def _own_dupefilter(self) -> Any:
        return own_dupefilter(self._crawler)

    def _builder(self, task: Task) -> ResultBuilder:
        if task.id not in self._builders:
            self._builders[task.id] = ResultBuilder(task)
        return self._builders[task.id]

    def _follow(self, task: Task, request: Request, page: Page | None) -> None:
        role = Role.FREE if request.dont_filter else Role.LINK
        if link := self._to_link(request, role, task.depth + 1):
            if isinstance(self._crawler.spider, NetresSpider):
                link = link._replace(data=link.data._replace(requested=True))
            if page:
                data = link.data._replace(caution=page.caution(link.url))
                link = link._replace(anchor=page.anchor(link.url), data=data)
            self._builder(task).add_out_links([link.url])
            self._add_link(task, link)

    def _page_to_heed(self, task: Task, response: Response) -> Page | None:
        """Parses the page that a user's callback read, if it may show that a link is a command."""
        if not is_page(response):
            return None
        has_login = self._worker.parts.link_rules.has_login(task.fetch_url)
        may_show = has_login or not find_hints(folded(response.body)).isdisjoint(CAUTION_HINTS)
        return page_of(response, task.fetch_url) if may_show else None

    def _add_link(self, task: Task, link: Link) -> None:
        if checked := self._worker.run.link_filter.check(link):
            self._builder(task).add_links([checked])

    def _to_link(self, request: Request, role: Role, depth: int) -> Link | None:
        """A request that cannot be queued stops the crawl. Its page stays open for the next run."""
        try:
            assert self._crawler.spider
            return to_link(request, self._crawler.spider, role, depth)
        except NetresError as error:
            self._worker.fail(error)
            return None

    def _request_failed(self, request: Request, error: BaseException) -> None:
        task, config = task_of(request), self._worker.config
        if task.id in self._robots:
            return
        if isinstance(error, FetchError):
            self._errors[task.id] = error
            if task.for_robots and error.cause is not Cause.PRIVATE:
                self._robots[task.id] = RobotsFetch(task, error=error)
                return
            decision = for_error(task, error, retries_for(request.meta, config), config)
        elif isinstance(error, Decided):
            decision = error.decision
            self._builder(task).add_findings([error.finding])
        elif isinstance(error, StoreError):
            self._worker.fail(error)
            return
        elif isinstance(error, IgnoreRequest) and task.for_robots:
            self._robots[task.id] = RobotsFetch(task, status=404)  # as in Scrapy, it allows all
            return
        elif isinstance(error, IgnoreRequest):
            decision = Decision(
                Outcome.DROPPED,
                str(error) or say("middleware_ignored", "a middleware ignored its request"),
            )
        else:
            logger.error("Could not download %s", request, exc_info=error)
            decision = _raised(error)
        self._builder(task).decide(decision)

    def _item_scraped(self, item: Any, response: Response | None) -> None:
        if response is not None:
            self._builder(task_of(response)).has_passed = True
            self._note_item(task_of(response), item)

    def _item_dropped(self, item: Any, response: Response | None, exception: Exception) -> None:
        if response is None:
            return
        task = task_of(response)
        builder = self._builder(task)
        self._note_item(task, item)
        dropped = Decision(
            Outcome.DROPPED, str(exception) or say("pipeline_dropped", "a pipeline dropped it")
        )
        if isinstance(item, FileInfo):
            url = parse_stored(item.url) or task.page_url
            builder.drop_item(item.origin, url, getattr(exception, "decision", dropped))
        else:
            builder.other_drop = dropped

    def _item_error(self, item: Any, response: Response | None, failure: Failure) -> None:
        if response is not None:
            task = task_of(response)
            self._builder(task).drop_row(getattr(item, "origin", None))
            self._queue_files(task, item)
        self._spider_error(failure, response)

    def _spider_error(self, failure: Failure, response: Response | None) -> None:
        """A callback or a pipeline raised. Scrapy has logged it; the URL must not pass for done."""
        assert failure.value
        if response is not None:
            self._builder(task_of(response)).decide(_raised(failure.value))
        elif worker := scheduler_of(self._crawler).worker:
            worker.fail(NetresError(f"the spider's start() raised {failure.value!r}: mend it"))

    def _note_item(self, task: Task, item: Any) -> None:
        self._queue_files(task, item)
        if isinstance(item, FileInfo) and item.url == task.page_url.href:
            self._builder(task).add_findings([one.examine_item(item) for one in self._policies])

    def _queue_files(self, task: Task, item: Any) -> None:
        if isinstance(item, FileInfo):  # an adapter would cost more than the rest of this step
            hrefs = item.file_urls
        else:
            hrefs = ItemAdapter(item).get("file_urls", []) if ItemAdapter.is_item(item) else []
        for url in filter(None, (resolve(href, task.fetch_url) for href in hrefs or ())):
            link = Link(direct_url(url), Role.LEAF, task.depth + 1, data=TaskData(file=True))
            self._builder(task).add_facts(LastFetch(listing=True))
            self._builder(task).add_out_links([link.url])
            self._add_link(task, link)

    def _spider_opened(self) -> None:
        internals.on_request_done(self._crawler.engine, self.request_done)

    def _finish(self, request: Request) -> None:
        if TASK not in request.meta or IN_TURN in request.meta:
            return
        task, worker = task_of(request), self._worker
        builder = self._builders.pop(task.id, None) or ResultBuilder(task)
        error, meta = self._errors.pop(task.id, None), request.meta
        fetch = Fetch(error, got_reply="download_latency" in meta, proxy=meta.get("proxy"))
        if task.id in self._robots:
            worker.request_done(self._robots.pop(task.id), fetch)
            return
        result = builder.build(abandoned=worker.run.failure is not None)
        if self._archive:
            result = choosing.settle(result, worker.parts.link_rules)
        if self._own_dupefilter:
            result = result._replace(links=[self._unless_seen(link) for link in result.links])
        worker.request_done(result, fetch)

    def _unless_seen(self, link: Link) -> Link:
        """A user's dupefilter may know better. What it keeps out still gets a row that says so."""
        is_filtered = link.outcome is Outcome.QUEUED and link.role is Role.LINK
        if is_filtered and self._own_dupefilter.request_seen(Request(link.url.href)):
            return link._replace(
                outcome=Outcome.DROPPED,
                detail=say("dupefilter_seen", "DUPEFILTER_CLASS has seen it"),
            )
        return link


def _raised(error: BaseException) -> Decision:
    if isinstance(error, CloseSpider):
        return Decision(
            Outcome.QUEUED, say("spider_closed", "the spider was closed while it was read")
        )
    return Decision(Outcome.FAILED, f"{type(error).__name__}: {error}")
