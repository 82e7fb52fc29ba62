"""Fetches a site's script files for its pages' guessed links, once for all pages of a worker."""

import asyncio
import logging
import re
from contextlib import nullcontext
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from xxhash import xxh3_64_intdigest

from netres.crawl.result_builder import ResultBuilder
from netres.engine import signals
from netres.engine.requests import referer_for, task_of
from netres.engine.scheduler import worker_of
from netres.fetch.cache import Reply, SizedCache
from netres.fetch.errors import FetchError
from netres.fetch.resources import Ask, Missing, Resources
from netres.html.encodings import decode
from netres.html.page import Page
from netres.links.script_files import ScriptFile
from netres.messages import say
from netres.model.outcomes import GUESSES_CUT, SCRIPT_BARRED, SCRIPT_UNASKED, SCRIPT_UNREAD, Outcome
from netres.model.tasks import Decision, LastFetch
from netres.model.urls import Url, resolve

logger = logging.getLogger("netres")

_SUFFIXES = ("js", "mjs")
_MOST_FILES = 40  # of one page
_MOST_BYTES = 1 << 20
_MOST_SECONDS = 10
_MOST_REDIRECTS = 3
_TRIES = 2
# Pages wait for their files, so a host that fails to send them is soon left alone. A timeout
# and a request for a rest take time, and so count for more than an error does.
_MOST_STRIKES, _STRIKES_IF_SLOW = 6, 3
_MOST_USELESS = 20  # in a row, of the files whose names differ only in numbers
_CACHED_BYTES = 8 << 20  # of code, which takes several times as much once it is read
_ENTRY_BYTES = 100
_SECONDS, _SECONDS_IF_FAILED = 3600, 600
_TOO_LARGE, _BARRED = 413, 451
_STATUS_IF_MISSING = {Outcome.FAILED: 504, Outcome.TOO_LARGE: _TOO_LARGE, Outcome.DROPPED: 404}
_REMARKS = {_TOO_LARGE: GUESSES_CUT, _BARRED: SCRIPT_BARRED}
_NUMBER = re.compile(r"[0-9a-f]*\d[0-9a-f]*")
_STAMP = re.compile(r"[0-9a-f]{8,}")  # a time, a random number or a hash
_MARKUP = re.compile(r"\s*<(?!!--)")  # a not-found page with status 200


class _Fetched(NamedTuple):
    file: ScriptFile | None = None
    remark: str = ""  # for the pages that lack it


class ScriptFiles:
    def __init__(self, crawler: Crawler) -> None:
        self._rules = worker_of(crawler).parts.link_rules
        self._resources = Resources(crawler, cached_bytes=0)
        self._cache = SizedCache[_Fetched](_CACHED_BYTES)
        self._numbers = SizedCache[int](_CACHED_BYTES // 4)  # strikes, counts and digests
        self._fetching: dict[str, asyncio.Task[_Fetched]] = {}
        self._is_closing = bool(worker_of(crawler).run.ended)
        crawler.signals.connect(self._stop, signals.closing)

    async def add_to(self, page: Page, request: Request, result: ResultBuilder) -> None:
        """Gives the page its files, and notes in its result if it lacks some."""
        # Minified files are mostly libraries, so they are the first to go at the limit.
        urls = sorted(self._own(page, page.script_hrefs), key=lambda url: ".min." in url.path)
        files, remarks = [], set()
        for at, url in enumerate(urls):
            if at == _MOST_FILES:
                remarks.add(GUESSES_CUT)
                break
            if not self._is_file(url):
                remarks.add(SCRIPT_UNASKED)
                continue
            known = self._cache.get(url.href) or self._cache.get(_unstamped(url))
            is_first = not known and url.href not in self._fetching
            fetched = known or await self._fetch(url, page, request)
            if fetched is None:
                detail = say("stopped_at_scripts", "the worker stopped before it had its scripts")
                result.decide(Decision(Outcome.QUEUED, detail))
                return
            # A 304 says nothing of the page's files, so an update reads one page of each in full.
            if fetched.remark == SCRIPT_UNREAD:
                result.read_in_full_next_time(is_due=True)
            elif fetched.file and is_first:
                result.read_in_full_next_time(is_due=fetched.file.has_links)
            if fetched.file:
                files.append(fetched.file)
                urls += [u for u in self._own(page, fetched.file.includes) if u not in urls]
            elif fetched.remark:
                remarks.add(fetched.remark)
        if any(file.is_useful for file in files):
            page.add_script_files(files)
        for remark in sorted(remarks):
            result.add_facts(LastFetch(remark=remark))

    def _own(self, page: Page, hrefs: list[str]) -> list[Url]:
        urls = dict.fromkeys(filter(None, map(page.resolve, hrefs)))
        urls.pop(page.url, None)
        return [url for url in urls if url.host == page.url.host or url in self._rules.scope]

    def _is_file(self, url: Url) -> bool:
        """A program that is given arguments, as in count.php?id=7 or /hits/7, may count or send
        mail. One such as menu.asp is read.
        """
        if url.suffix in _SUFFIXES or self._rules.is_harmless(url):
            return True
        has_arguments = url.query or any(map(str.isdigit, url.path))
        return not (has_arguments or self._rules.acts(url, guessed=True))

    async def _fetch(self, url: Url, page: Page, request: Request) -> _Fetched | None:
        """Returns None if the worker is stopping. Pages that want one file share its request."""
        if (self._numbers.get(_series(url)) or 0) >= _MOST_USELESS:
            return _Fetched(remark=GUESSES_CUT)
        if self._is_closing:
            return None
        if not (task := self._fetching.get(url.href)):
            task = asyncio.create_task(self._read(url, page.encoding, request))
            self._fetching[url.href] = task
            task.add_done_callback(lambda _: self._fetching.pop(url.href))
        await asyncio.wait([task])
        return None if task.cancelled() else task.result()

    async def _read(self, url: Url, encoding: str, request: Request) -> _Fetched:
        if not (reply := await self._reply(url, request)):
            fetched = _Fetched(remark=SCRIPT_UNREAD)
            self._cache.put(url.href, fetched, _ENTRY_BYTES, _SECONDS_IF_FAILED)
            return fetched
        body, label = reply.body if reply.status == 200 else b"", _header(reply, "content-type")
        code = decode(body, label if "charset" in label else f"; charset={encoding}")[0]
        is_script = reply.status == 200 and not _MARKUP.match(code)
        file = await asyncio.to_thread(ScriptFile, url, code) if is_script else None
        is_useful = bool(file and file.is_useful)
        useless = 0 if is_useful else (self._numbers.get(_series(url)) or 0) + 1
        self._numbers.put(_series(url), useless, _ENTRY_BYTES, _SECONDS)

        key: object = url.href
        if _STAMP.search(url.query):
            # If two give one file, they are only there against caching.
            digest = xxh3_64_intdigest(body)
            key = _unstamped(url) if self._numbers.get(_unstamped(url)) == digest else key
            self._numbers.put(_unstamped(url), digest, _ENTRY_BYTES, _SECONDS)
        size = _ENTRY_BYTES + (file.size if file else 0)
        fetched = _Fetched(file, _REMARKS.get(reply.status, ""))
        self._cache.put(key, fetched, size, _SECONDS)
        return fetched

    async def _reply(self, url: Url, request: Request) -> Reply | None:
        """Returns None if the site failed, and an empty reply for a file that is not to be had."""
        tries, hops = _TRIES, _MOST_REDIRECTS
        while tries and (self._numbers.get(url.origin) or 0) < _MOST_STRIKES:
            reply = await self._ask(url, request)
            target = resolve(_header(reply, "location"), url) if reply.status // 100 == 3 else None
            if reply.status >= 500 or reply.status == 429:
                tries -= 1
                strikes = _STRIKES_IF_SLOW if reply.status in (429, 503, 504) else 1
                strikes += self._numbers.get(url.origin) or 0
                self._numbers.put(url.origin, strikes, _ENTRY_BYTES, _SECONDS_IF_FAILED)
            elif hops and target and target.suffix in _SUFFIXES and target.host == url.host:
                url, hops = target, hops - 1
            else:
                return reply
        return None

    async def _ask(self, url: Url, request: Request) -> Reply:
        """A request with no answer gets the status that a proxy would give it."""
        referer = referer_for(task_of(request).fetch_url.href, url)
        headers = {"Referer": referer} if referer else {}
        ask = Ask(url, "GET", headers, b"", True, _MOST_BYTES, _MOST_SECONDS)
        try:
            return await self._resources.get(ask, request, nullcontext)
        except FetchError:  # the worker is stopping
            raise asyncio.CancelledError from None
        except Missing as missing:
            return Reply(_STATUS_IF_MISSING.get(missing.outcome, _BARRED), (), b"")
        except Exception:  # a user's middleware may expect only pages
            logger.exception("Could not download %s", url)
            return Reply(502, (), b"")

    def _stop(self) -> None:
        self._is_closing = True
        for task in self._fetching.values():
            task.cancel()


def _unstamped(url: Url) -> tuple[str, ...]:
    return "unstamped", url.origin, url.path, _STAMP.sub("", url.query)


def _series(url: Url) -> tuple[str, ...]:
    """Names the files that differ only in numbers, as when each page has one."""
    return "series", url.origin, _NUMBER.sub("", f"{url.path}?{url.query}")


def _header(reply: Reply, name: str) -> str:
    return next((value for key, value in reply.headers if key.lower() == name), "")
