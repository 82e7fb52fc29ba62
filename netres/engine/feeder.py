"""Feeds an import's copies to the spider, as responses that no download has made."""

import asyncio
from collections.abc import Sequence
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from netres.catalog import imports
from netres.engine.made_responses import ResponseMaker
from netres.engine.requests import TASK
from netres.engine.responses import FileResponse
from netres.links.link_rules import Verdict
from netres.links.scope import Seed
from netres.messages import say
from netres.middlewares.commit import CommitMiddleware
from netres.model.outcomes import Outcome, page_too_large
from netres.model.tasks import Decision, PageResult, Task
from netres.sources.copies import ArchivedCopy
from netres.sources.dumps.questions import Posts, read_question
from netres.sources.folders.files import LocalFile, read_file
from netres.sources.worker import ImportWorker
from netres.terminal import plain
from netres.threads import BlockingCalls

_MOST_HELD, _MOST_HELD_BYTES = 256, 32 << 20
_BUSY_SECONDS = 0.05


class Feeder:
    def __init__(self, crawler: Crawler, worker: ImportWorker, thread: BlockingCalls) -> None:
        """`thread` is the one that reads the files."""
        self.known = 0  # copies that an earlier import has taken, or a newer one of
        self.maker = ResponseMaker(crawler)
        self._crawler, self._worker, self._thread = crawler, worker, thread
        self._crawl_id = worker.parts.joined.crawl.id
        commit = crawler.get_spider_middleware(CommitMiddleware)
        assert commit  # an import without it refuses to start
        self._commit = commit

    async def feed(self, batch: list[ArchivedCopy]) -> None:
        """Returns once all of it is on its way, or the import is to stop."""
        while batch and (room := await self._room(batch)):
            batch[:room] = busy = await self._take(batch[:room])
            if busy:
                await asyncio.sleep(_BUSY_SECONDS)

    def feed_further_page(self, task: Task, copy: ArchivedCopy | None) -> None:
        if copy and isinstance(copy.content, Response):
            self._send_capture(task, copy)
            return
        self._worker.hold(task, 0, None)
        detail = say(
            "further_page_lacking", "the files lack its further page {url}", url=task.fetch_url
        )
        self._worker.finish(PageResult(task).decided(Outcome.FAILED, detail))

    async def all_committed(self) -> bool:
        """Returns False if the import is to stop."""
        worker = self._worker
        while worker.leases.held and not worker.is_stopping:
            worker.leases.changed.clear()
            await worker.leases.changed.wait()
        return not worker.is_stopping

    async def _room(self, batch: Sequence[ArchivedCopy]) -> int:
        """Waits until some of the batch may be taken, and says how many. 0: the import stops."""
        worker = self._worker
        while not worker.is_stopping:
            worker.leases.changed.clear()
            room, left = len(batch), worker.run.crawl_state.limit_left
            if left is not None:  # as in a crawl, going by the share of items so far
                read, stored = worker.run.outcomes.total() + 1, worker.run.stored.total() + 1
                room = min(room, max(left, left * read // (2 * stored)) - len(worker.leases.held))
            is_full = (
                len(worker.leases.held) > _MOST_HELD or worker.leases.held_bytes > _MOST_HELD_BYTES
            )
            waits = is_full or worker.leases.holds_any(copy.url.key for copy in batch[:room])
            if room > 0 and not waits and worker.run.crawl_state.state == "running":
                return room
            await worker.leases.changed.wait()
        return 0

    async def _take(self, batch: Sequence[ArchivedCopy]) -> list[ArchivedCopy]:
        """Returns the copies that must wait, since another worker is reading their URL."""
        worker = self._worker
        wanted, left_out = [], []
        for copy in batch:
            if isinstance(copy.content, Decision):
                left_out.append((copy.url, copy.content))
            elif verdict := self._verdict(copy):
                left_out.append((copy.url, Decision(verdict.outcome, verdict.detail)))
                self.maker.discard(copy)
            else:
                wanted.append(copy)
        dated = [(copy.url, copy.gone_at or copy.taken) for copy in wanted]
        files = {copy.url.key for copy in wanted if isinstance(copy.content, LocalFile)}
        documents = {copy.url.key for copy in wanted if isinstance(copy.content, FileResponse)}
        tasks, busy = await worker.patiently(
            imports.open_rows, self._crawl_id, worker.token, dated, left_out, files, documents
        )
        for copy in (one for one in wanted if one.url.key not in busy):
            if (task := tasks.get(copy.url.key)) is None:
                self.known += 1
                self.maker.discard(copy)
            elif isinstance(copy.content, Posts):
                self._send_question(task, copy)
            elif isinstance(copy.content, LocalFile):
                await self._send_file(task, copy.content)
            else:
                self._send_capture(task, copy)
        return [copy for copy in wanted if copy.url.key in busy]

    def _verdict(self, copy: ArchivedCopy) -> Verdict | None:
        rules = self._worker.parts.link_rules
        if removed := rules.removed(copy.url):
            return removed
        if copy.url not in rules.scope:  # whatever the files hold is in scope
            rules.scope.add(Seed(copy.url, "any"))
        verdict = rules.rejects(copy.url, 0)
        # A guess about a link spares requests, and an import makes none.
        return rules.refuses(copy.url) if verdict and verdict.closed_by else verdict

    async def _send_file(self, task: Task, file: LocalFile) -> None:
        worker = self._worker
        if worker.is_stopping:
            return
        copy = await self._thread.run(read_file, task, file.path, self.maker.make, worker.config)
        if isinstance(copy.content, Decision):
            worker.hold(task, 0, None)
            worker.finish(PageResult(task, copy.content))
        else:
            self._send_capture(task._replace(data=task.data._replace(context=file.context)), copy)

    def _send_capture(self, task: Task, copy: ArchivedCopy) -> None:
        response, data = copy.content, task.data
        if isinstance(response, FileResponse):
            # Asking again would give the same bytes, so a broken document is stored as such.
            data = data._replace(cut=response.sha256)
        if row := copy.row:
            anchor, referrer, context = (
                plain(row.get(name) or "") for name in ("anchor", "referrer", "context")
            )
            task = task._replace(anchor=anchor, referrer=referrer or None)
            data = data._replace(context=context)
        task = task._replace(data=data)
        self._worker.hold(task, copy.size, self.maker.hand_over(copy))
        self._send(task, response, {"taken": copy.taken, "row": copy.row, "gone_at": copy.gone_at})

    def _send_question(self, task: Task, copy: ArchivedCopy) -> None:
        worker, config = self._worker, self._worker.config
        worker.hold(task, copy.size, None)
        question = read_question(copy.content)
        most = min(config.max_page_bytes, config.max_bytes or config.max_page_bytes)
        if question and len(question.body) <= most:
            response = HtmlResponse(task.url.href, body=question.body, encoding="utf-8")
            self._send(task, response, {"taken": copy.taken, "question": question})
        elif question:
            detail = page_too_large(most)
            worker.finish(PageResult(task).decided(Outcome.TOO_LARGE, detail))
        else:
            detail = say("answer_not_in_dump", "its accepted answer is not in the dump")
            worker.finish(PageResult(task).decided(Outcome.UNSOLVED, detail))

    def _send(self, task: Task, response: Response, arguments: dict[str, Any]) -> None:
        if self._worker.is_stopping:  # the pipelines may be closed, and its row stays open
            return
        meta = {TASK: task, "depth": 0, "verbatim_url": True, "dont_retry": True}
        response.request = request = Request(response.url, meta=meta, cb_kwargs=arguments)
        scraped = self._crawler.engine.scraper.enqueue_scrape(response, request)
        scraped.addCallback(lambda _: self._commit.request_done(request))
