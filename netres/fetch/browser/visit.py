"""One page's stay in the browser, held to its limits of time, requests and bytes."""

import asyncio
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice

from scrapy import Request

from netres.config import Config
from netres.engine.requests import task_of
from netres.fetch.browser.failures import Failure
from netres.fetch.browser.tab import Snapshot, Tab
from netres.fetch.errors import Cause, FetchError
from netres.fetch.resources import Ask, Missing, Reply, Resources, is_same_site
from netres.links.suffixes import type_by_suffix
from netres.messages import say
from netres.model.outcomes import DOCUMENT_TYPES, Outcome
from netres.model.urls import Url, resolve
from netres.policies.logins.cookie_jar import Cookie

_LAST_LOOK_SECONDS = 3.0
_PATH_IN_JSON = re.compile(rb'"(?:https?:)?\\?/[^"\n]{1,1000}"')
_MOST_PATHS = 2000


class Visit:
    """One page's time in the browser.

    Its clock stops while one of its requests waits for a turn.
    """

    def __init__(self, request: Request, resources: Resources, config: Config) -> None:
        self.failures: list[Failure] = []
        self.named_files: list[Url] = []  # in its JSON. A button may download them
        self._deadline = asyncio.timeout(None)
        self._request, self._resources, self._config = request, resources, config
        self._seconds_left = config.timeout
        self._waiting = self._requests = self._bytes = 0

    async def show(self, tab: Tab, cookies: Sequence[Cookie]) -> Snapshot:
        """Raises TimeoutError unless, at the limit, the tab has something to show."""
        url, most_chars = task_of(self._request).fetch_url, self._config.max_page_bytes
        try:
            async with self._deadline:
                self._start_clock()
                return await tab.show(url, cookies, most_chars)
        except TimeoutError:  # a page that polls for news is never done
            async with asyncio.timeout(_LAST_LOOK_SECONDS):
                snapshot = await tab.snapshot(url, most_chars)
            if not snapshot.is_parsed or (snapshot.is_shell and not self.failures):
                raise
            return snapshot

    async def get(self, ask: Ask) -> Reply | None:
        config = self._config
        self._requests += 1
        if self._requests > config.render_max_requests:
            detail = say(
                "too_many_requests",
                "it makes over {most:,} requests",
                most=config.render_max_requests,
            )
            raise FetchError(
                Cause.TOO_LARGE,
                say("render_max_requests", "{detail} (NETRES_RENDER_MAX_REQUESTS)", detail=detail),
            )
        is_own = is_same_site(ask.url, task_of(self._request).fetch_url)
        try:
            reply = await self._resources.get(ask, self._request, self._clock_stopped)
        except Missing as missing:
            failure = Failure(ask.url, is_own, missing.outcome, missing.detail)
            self.failures.append(failure._replace(closed_by=missing.closed_by))
            return None
        except asyncio.CancelledError:
            if self._deadline.expired():
                self.failures.append(
                    Failure(ask.url, is_own, Outcome.FAILED, say("timeout", "no reply in time"))
                )
            raise
        self._bytes += len(reply.body)
        if self._bytes > config.render_max_bytes:
            detail = say(
                "scripts_too_large",
                "its scripts and data are over {most:,} bytes",
                most=config.render_max_bytes,
            )
            raise FetchError(
                Cause.TOO_LARGE,
                say("render_max_bytes", "{detail} (NETRES_RENDER_MAX_BYTES)", detail=detail),
            )
        if reply.status >= 400:
            self.failures.append(Failure.of_status(ask.url, is_own, reply.status))
        elif not ask.is_script:
            self.named_files += _files_in(reply.body, task_of(self._request).fetch_url)
        return reply

    def _start_clock(self) -> None:
        if not self._deadline.expired():
            self._deadline.reschedule(asyncio.get_running_loop().time() + self._seconds_left)

    @contextmanager
    def _clock_stopped(self) -> Iterator[None]:
        if not (self._waiting or self._deadline.expired()):
            self._seconds_left = (self._deadline.when() or 0) - asyncio.get_running_loop().time()
            self._deadline.reschedule(None)
        self._waiting += 1
        try:
            yield
        finally:
            self._waiting -= 1
            if not self._waiting:
                self._start_clock()


def _files_in(data: bytes, page: Url) -> Iterator[Url]:
    """Yields the documents whose URLs are strings in a reply of JSON."""
    for found in islice(_PATH_IN_JSON.finditer(data), _MOST_PATHS):
        with suppress(ValueError):
            url = resolve(json.loads(found[0]), page)
            if url and type_by_suffix(url) in DOCUMENT_TYPES:
                yield url
