"""With `-a unpack=zip`, puts an item for each wanted file of a pack in the place of the pack's."""

import asyncio
import io
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from netres.config import Config
from netres.engine import signals
from netres.engine.large_pages import too_many_tags
from netres.engine.requests import task_of
from netres.engine.responses import content_of, is_file, last_modified
from netres.engine.scheduler import worker_of
from netres.engine.spider import NetresSpider
from netres.errors import NetresError, StoreError
from netres.html.page import read_page
from netres.items import FileInfo
from netres.messages import say
from netres.model.outcomes import Outcome, page_too_large
from netres.model.tasks import Decision, LeftOut
from netres.policies.packs.reading import is_page
from netres.policies.packs.unpacker import UNPACKED, Member, Unpacker, pack_kind
from netres.store.signatures import HEAD_BYTES

_NO_CONTENT = say("member_no_content", "it is a blank page, a redirect, a captcha or a login form")


class UnpackMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._closing = False
        crawler.signals.connect(self._stop, signals.closing)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if isinstance(crawler.spider, NetresSpider):
            with suppress(NetresError):  # the scheduler meets it too, and reports it
                spec = crawler.spider.spec(Config.read(crawler.settings))
                if "unpack" in spec.refuses and not spec.rules.unpack:
                    raise NotConfigured
        return cls(crawler)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in result:
            if isinstance(output, FileInfo) and output.body is None and self._may_be_pack(response):
                content = content_of(response)
                with (
                    content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file
                ):
                    if await asyncio.to_thread(pack_kind, file):
                        async for one in self._unpack(file, output, response):
                            yield one
                        continue
            yield output

    def _may_be_pack(self, response: Response) -> bool:
        return "zip" in worker_of(self._crawler).parts.link_rules.file_types and is_file(response)

    async def _unpack(
        self, file: BinaryIO, item: FileInfo, response: Response
    ) -> AsyncIterator[FileInfo | Decision | LeftOut]:
        worker, task = worker_of(self._crawler), task_of(response)
        types = worker.parts.link_rules.file_types
        # In a crawl, the pages in a pack are the site's over again, or some program's manual.
        if worker.parts.joined.crawl.spider == "import":
            types |= {"webpage"}.intersection(worker.parts.link_rules.rules.types)
        unpacker = Unpacker(types, worker.config, partial(worker.spool_path, task))
        members = unpacker.unpack(file, task.page_url)
        # First, so that whatever goes wrong with a member overrules it.
        yield Decision(Outcome.FOLLOWED, UNPACKED, unpacked=True)
        try:
            while found := await asyncio.to_thread(next, members, None):
                if self._closing:
                    yield Decision(
                        Outcome.QUEUED,
                        say("stopped_unpacking", "the worker stopped while it was unpacked"),
                    )
                    return
                if isinstance(found, Member):
                    member = replace(
                        item,
                        url=found.url.href,
                        pagetype="",
                        title="",
                        text=None,
                        file_urls=[],
                        original_name=found.name,
                        last_modified=item.last_modified or last_modified(response),
                        body=found.path,
                    )
                    yield await asyncio.to_thread(_as_page_or_file, member, found, worker.config)
                elif found.url == task.page_url:
                    yield Decision(found.outcome, found.detail)
                else:
                    yield LeftOut(*found)
        except StoreError as error:
            worker.fail(error)

    def _stop(self) -> None:
        self._closing = True


def _as_page_or_file(item: FileInfo, member: Member, config: Config) -> FileInfo | LeftOut:
    """Reads a member that is a page. The pipelines read any other from its file."""
    with member.path.open("rb") as file:
        if not is_page(member.name, head := file.read(HEAD_BYTES)):
            return item
        body = head + file.read(config.max_page_bytes)
    if len(body) > config.max_page_bytes:
        detail = page_too_large(config.max_page_bytes)
        return LeftOut(member.url, Outcome.TOO_LARGE, detail)
    if refusal := too_many_tags(HtmlResponse(item.url, body=body), config):
        return LeftOut(member.url, Outcome.TOO_LARGE, refusal.detail)
    page = read_page(body, member.url, "text/html")
    is_gate = page.challenge or page.is_firewall_challenge or page.is_captcha_gate
    is_blank = page.text == page.title and not page.media()
    if is_gate or is_blank or page.refresh or page.is_login_form():
        return LeftOut(member.url, Outcome.WRONG_TYPE, _NO_CONTENT)
    return replace(
        item,
        pagetype="webpage",
        title=page.title,
        text=page.text,
        encoding=page.encoding,
        original_name=None,
        body=body,
    )
