"""Fetches a site's script files for its pages' guessed links, once for all pages of a worker."""

import asyncio
import re
from contextlib import nullcontext
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler

from netres.crawl.result_builder import ResultBuilder
from netres.engine import signals
from netres.engine.requests import task_of
from netres.engine.scheduler import worker_of
from netres.fetch.cache import Reply, SizedCache
from netres.fetch.errors import FetchError
from netres.fetch.resources import Ask, Missing, Resources
from netres.html.encodings import decode
from netres.html.page import Page
from netres.links.script_files import ScriptFile
from netres.messages import say
from netres.model.outcomes import GUESSES_CUT, SCRIPT_UNREAD, Outcome
from netres.model.tasks import Decision, LastFetch
from netres.model.urls import Url, resolve

_MOST_FILES = 40  # of one page
_MOST_BYTES = 1 << 20
_MOST_REDIRECTS = 3
_TRIES = 2
_MOST_USELESS = 5  # of the files whose names differ only in numbers, such as one for each page
_CACHED_BYTES = 8 << 20  # of code, which takes several times as much once it is read
_ENTRY_BYTES = 100
_SECONDS, _SECONDS_IF_FAILED = 3600, 600
_NUMBER = re.compile(r"[0-9a-f]*\d[0-9a-f]*")
_MARKUP = re.compile(r"\s*<(?!!--)")  # a not-found page with status 200


class _Fetched(NamedTuple):
    file: ScriptFile | None = None
    has_failed: bool = False  # it may go better later


class ScriptFiles:
    def __init__(self, crawler: Crawler) -> None:
        self._rules = worker_of(crawler).parts.link_rules
        self._resources = Resources(crawler, cached_bytes=0)
        self._cache = SizedCache[_Fetched](_CACHED_BYTES)
        self._useless = SizedCache[int](_CACHED_BYTES // 8)
        self._fetching: dict[str, asyncio.Task[_Fetched]] = {}
        self._is_closing = bool(worker_of(crawler).run.ended)
        crawler.signals.connect(self._stop, signals.closing)

    async def add_to(self, page: Page, request: Request, result: ResultBuilder) -> None:
        """Gives the page its files, and notes in its result if it lacks some."""
        # A query only tells a file's versions apart.
        urls = {url.origin + url.path: url for url in page.script_urls if self._wants(url, page)}
        found = []
        for name, url in list(urls.items())[:_MOST_FILES]:
            known = self._cache.get(name)
            fetched = known or await self._fetch(name, url, page, request)
            if fetched is None:
                detail = say("stopped_at_scripts", "the worker stopped before it had its scripts")
                result.decide(Decision(Outcome.QUEUED, detail))
                return
            # A 304 says nothing of the page's files, so an update reads one page of each in full.
            if fetched.has_failed or (not known and fetched.file and fetched.file.has_links):
                result.read_in_full_next_time()
            found.append(fetched)
        if any(one.file and one.file.is_useful for one in found):
            page.add_script_files([one.file for one in found if one.file])
        if any(one.has_failed for one in found):
            result.add_facts(LastFetch(remark=SCRIPT_UNREAD))
        elif len(urls) > _MOST_FILES:
            result.add_facts(LastFetch(remark=GUESSES_CUT))

    def _wants(self, url: Url, page: Page) -> bool:
        """A program such as count.php is no file, and may count the visit."""
        is_own = url.host == page.url.host or url in self._rules.scope
        return is_own and url.suffix == "js" and not url.path.endswith(".min.js")

    async def _fetch(self, name: str, url: Url, page: Page, request: Request) -> _Fetched | None:
        """Returns None if the worker is stopping. Pages that want one file share its request."""
        if (self._useless.get(_NUMBER.sub("", name)) or 0) >= _MOST_USELESS:
            return _Fetched()
        if self._is_closing:
            return None
        if not (task := self._fetching.get(name)):
            task = asyncio.create_task(self._read(name, url, page.encoding, request))
            self._fetching[name] = task
            task.add_done_callback(lambda _: self._fetching.pop(name))
        await asyncio.wait([task])
        return None if task.cancelled() else task.result()

    async def _read(self, name: str, url: Url, encoding: str, request: Request) -> _Fetched:
        reply, code = await self._reply(url, request), ""
        if reply and reply.status == 200:
            label = _header(reply, "content-type")
            code = decode(reply.body, label if "charset" in label else f"; charset={encoding}")[0]
        file = None
        if code and not _MARKUP.match(code):
            file = await asyncio.to_thread(ScriptFile, url, code)
        fetched = _Fetched(file, has_failed=reply is None)
        is_useful = bool(file and file.is_useful)
        if reply and not is_useful:
            shape = _NUMBER.sub("", name)
            self._useless.put(shape, (self._useless.get(shape) or 0) + 1, _ENTRY_BYTES, _SECONDS)
        size = _ENTRY_BYTES + (len(code) if is_useful else len(code) // 50)
        self._cache.put(name, fetched, size, _SECONDS if reply else _SECONDS_IF_FAILED)
        return fetched

    async def _reply(self, url: Url, request: Request) -> Reply | None:
        """Returns None if the site failed, and an empty reply for a file that is not to be had."""
        page, tries, hops = task_of(request).fetch_url, _TRIES, _MOST_REDIRECTS
        while tries:
            headers = {"Referer": page.href if url.origin == page.origin else f"{page.origin}/"}
            ask = Ask(url, "GET", headers, b"", is_script=True, most_bytes=_MOST_BYTES)
            try:
                reply = await self._resources.get(ask, request, nullcontext)
            except FetchError:
                raise asyncio.CancelledError from None  # the worker is stopping
            except Missing as missing:
                reply = Reply(500 if missing.outcome is Outcome.FAILED else 404, (), b"")
            target = resolve(_header(reply, "location"), url) if reply.status // 100 == 3 else None
            if reply.status >= 500 or reply.status == 429:
                tries -= 1
            elif hops and target and target.suffix == "js" and target.host == url.host:
                url, hops = target, hops - 1
            else:
                return reply
        return None

    def _stop(self) -> None:
        self._is_closing = True
        for task in self._fetching.values():
            task.cancel()


def _header(reply: Reply, name: str) -> str:
    return next((value for key, value in reply.headers if key.lower() == name), "")
