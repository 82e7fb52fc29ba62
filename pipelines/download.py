"""Sends an item's `file_urls` to the frontier, and completes an item from what was fetched."""

import asyncio
from functools import cached_property
from pathlib import Path
from typing import Any

from itemadapter import ItemAdapter
from scrapy.exceptions import DropItem

from netres.catalog.records import Link
from netres.crawl.visit import Reply, Visit
from netres.errors import StoreError
from netres.files.extractor import Extractor
from netres.items import FileInfo
from netres.outcomes import DOCUMENT_TYPES, PAGE_TYPES, Outcome
from netres.rules.judge import Role
from netres.web.filenames import original_name
from netres.web.filetypes import FileType, guess_kind, identify, is_cut, is_whole, looks_like_page
from netres.web.page import read_page
from netres.web.sharing import direct_url
from netres.web.urls import resolve
from pipelines.base import Pipeline, drop, url_of


class DownloadPipeline(Pipeline):
    async def process_item(self, item: Any) -> Any:
        if ItemAdapter.is_item(item) and (hrefs := ItemAdapter(item).get("file_urls")):
            self._queue_files(hrefs, self.visit_of(item))
        return await super().process_item(item)

    async def close_spider(self) -> None:
        if "_extractor" in vars(self):
            await self._extractor.close()

    async def process(self, item: FileInfo, visit: Visit) -> None:
        if item.pagetype and item.pagetype not in PAGE_TYPES:
            raise ValueError(f"an item's pagetype must be one of {', '.join(PAGE_TYPES)}")
        reply = visit.reply
        assert reply
        if item._content is None:
            item._content = reply.spool or reply.body
            item.content_type = item.content_type or reply.content_type
            item.last_modified = item.last_modified or reply.modified_at
            item.sha256 = reply.sha256
        if isinstance(item._content, bytes) and not item.pagetype:
            self._spool_if_file(item, item._content, reply)
        if isinstance(item._content, Path):
            await self._complete_file(item, item._content, visit, reply)
        elif visit.task.data.get("file"):
            drop(item, visit, Outcome.WRONG_TYPE, "it is a page or text, not a document")
        else:
            _complete_page(item, item._content, visit)

    @cached_property
    def _extractor(self) -> Extractor:
        config = self.worker.config
        return Extractor(seconds=config.extract_seconds, memory_mb=config.extract_memory_mb)

    def _queue_files(self, hrefs: list[str], visit: Visit) -> None:
        visit.remember(listing=True)
        for href in hrefs:
            if url := resolve(href, visit.url):
                link = Link(direct_url(url), Role.LEAF, visit.task.depth + 1, data={"file": True})
                visit.add_out_link(link.url)
                self.worker.sifter.offer(visit, link)

    def _spool_if_file(self, item: FileInfo, body: bytes, reply: Reply) -> None:
        """A plain spider's callback gets a document in memory, but its text is read from a file."""
        if looks_like_page(body[:2048], item.content_type) or not guess_kind(body[:2048]):
            return
        item._content = reply.spool = self.worker.spool_path()
        try:
            reply.spool.write_bytes(body)
        except OSError as error:
            self.stop(StoreError(f"cannot write {reply.spool} ({error.strerror}): free some space"))

    async def _complete_file(self, item: FileInfo, path: Path, visit: Visit, reply: Reply) -> None:
        item.original_name = item.original_name or original_name(reply.disposition, visit.url)
        filetype, whole = await asyncio.to_thread(_examine, path, item.original_name)
        if filetype and filetype.pagetype not in visit.judge.file_types:
            drop(item, visit, Outcome.WRONG_TYPE, f"its type is {filetype.pagetype}")
        # The same bytes twice, at their declared length, are what the site has: a broken file.
        declared = reply.framed and reply.status != 206  # which declares only a part
        if not whole and not (declared and visit.task.data.get("cut") == reply.sha256):
            visit.result.data = visit.task.data | {"cut": reply.sha256}
            visit.retry("the file was cut short")
            raise DropItem("cut short")
        if filetype is None:
            drop(item, visit, Outcome.WRONG_TYPE, "by its bytes it is no wanted type of file")
        item.pagetype, item.content_type = filetype.pagetype, filetype.media_type
        item._suffix = filetype.suffix
        if filetype.pagetype in DOCUMENT_TYPES:
            document = await self._extractor.read(path, filetype)
            item.title = item.title or document.title
            item.text, item.flag = document.text, document.flag
        item.flag = item.flag if whole else "broken"
        item.title = item.title or visit.task.anchor or item.original_name
        visit.remember(checksum=reply.sha256[:16])
        visit.result.out_links = visit.result.out_links or b""


def _examine(path: Path, name: str) -> tuple[FileType | None, bool]:
    with path.open("rb") as file:
        filetype = identify(file, name)
        return filetype, is_whole(file, filetype) if filetype else not is_cut(file)


def _complete_page(item: FileInfo, body: bytes, visit: Visit) -> None:
    item.pagetype = item.pagetype or ("quiz" if item.question else "webpage")
    if item.text is None or not item.encoding:
        page = read_page(body, url_of(item, visit), item.content_type)
        item.title = item.title or page.title
        item.text = page.text if item.text is None else item.text
        item.encoding = item.encoding or page.encoding
    item.content_type = item.content_type.partition(";")[0].strip().lower() or "text/html"
