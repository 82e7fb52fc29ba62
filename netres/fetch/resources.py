"""Fetches the scripts and data that pages ask for, under the same rules as the pages themselves."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, AsyncExitStack
from math import inf
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from netres.crawl.decisions import describe
from netres.crawl.robots import RobotsCache, RobotsFetch
from netres.engine.downloader import SlotlessDownloader
from netres.engine.requests import IN_TURN, TASK, login_header, task_of
from netres.engine.responses import asked_wait
from netres.engine.scheduler import worker_of
from netres.errors import Unavailable
from netres.fetch.bodies import FOR_PAGE
from netres.fetch.cache import Reply, ReplyCache
from netres.fetch.errors import Cause, FetchError
from netres.links.commands import command_in
from netres.links.link_rules import PRIVATE, LinkRules, Verdict, command
from netres.links.robots import Robots
from netres.links.scope import site_of
from netres.messages import say
from netres.middlewares.cookies import SCRIPT_COOKIES
from netres.model.outcomes import Outcome
from netres.model.task_data import NO_DATA
from netres.model.tasks import HostNote, Role, Task
from netres.model.urls import Url

__all__ = ["Ask", "Missing", "Reply", "Resources", "is_same_site"]

_METHODS = ("GET", "HEAD", "OPTIONS", "POST")  # many sites read by POST; none by PUT or DELETE
_OTHER_METHOD = re.compile(rb"(?i)\b_method\W{1,8}(?:delete|put|patch)")  # in a form or in JSON
_SET_BY_NETRES = ("user-agent", "accept-encoding", "accept-language", "cookie", "sec-ch-")
_NOT_FOR_THE_PAGE = (b"content-length", b"transfer-encoding", b"connection", b"link")
_LONGEST_FOREIGN_REST = 3.0  # another site's host that rests longer is not waited for
_POLL_SECONDS = 0.1
_RECEIPT_BYTES = 100  # a counter of visits answers with no more


class Ask(NamedTuple):
    url: Url
    method: str
    headers: Mapping[str, str]
    body: bytes
    is_script: bool
    most_bytes: int = 0  # if less than a page may have
    most_seconds: float = inf


class Missing(Exception):
    """A request that was not made or not answered. FAILED means that it may go better next time."""

    def __init__(self, outcome: Outcome, detail: str, closed_by: str = "") -> None:
        super().__init__(detail)
        self.closed_by = closed_by
        self.outcome = outcome
        self.detail = detail


def is_same_site(one: Url, other: Url) -> bool:
    return one.host == other.host or site_of(one.host) == site_of(other.host)


class Resources:
    def __init__(self, crawler: Crawler, cached_bytes: int = 64 << 20) -> None:
        self._crawler, self._worker = crawler, worker_of(crawler)
        self._cache = ReplyCache(cached_bytes)
        self._fetching = WeakValueDictionary[object, asyncio.Lock]()
        self._robots: dict[str, asyncio.Task[Robots]] = {}
        self._reading_by_post: set[str] = set()  # the origins whose pages have got data by a POST

    async def get(
        self, ask: Ask, page: Request, waiting: Callable[[], AbstractContextManager[None]]
    ) -> Reply:
        """`waiting` is entered for as long as the request only waits for its turn."""
        task, rules = task_of(page), self._worker.parts.link_rules
        verdict = rules.removed(ask.url) or rules.check(ask.url, Role.FREE, 0)
        if verdict := verdict or _as_command(ask, task.fetch_url, rules):
            raise Missing(*verdict)
        may_post = not task.data.guessed or task.fetch_url.origin in self._reading_by_post
        if ask.method == "POST" and not (may_post or rules.is_harmless(ask.url)):
            raise Missing(*command(say("post_by_guess", "it is a POST by a page that has no link")))
        if ask.method not in _METHODS:
            raise Missing(
                Outcome.DENIED,
                say(
                    "method_never_sent", "a {method} request is never sent", method=ask.method[:20]
                ),
            )
        is_own = is_same_site(ask.url, task.fetch_url)
        headers = {k: v for k, v in ask.headers.items() if not k.lower().startswith(_SET_BY_NETRES)}
        varying = sorted(pair for pair in headers.items() if pair[0] != "Referer")
        key = (ask.url.href, is_own, page.meta.get("cookiejar"), *varying)
        async with AsyncExitStack() as stack:
            with waiting():
                if ask.method == "GET":  # pages that want one script at once share one request
                    await stack.enter_async_context(self._fetching.setdefault(key, asyncio.Lock()))
                    if reply := self._cache.get(key):
                        return reply
                robots = await self._robots_for(ask.url, task)
                if not robots.allows(ask.url) or robots.delay > self._worker.config.longest_wait:
                    raise Missing(Outcome.ROBOTS, say("robots_bars", "robots.txt bars it"))
                turn = await self._turn(ask.url, task, robots.delay)
            meta: dict[str, Any] = {IN_TURN: True, FOR_PAGE: True, "dont_merge_cookies": not is_own}
            meta |= {name: page.meta[name] for name in ("cookiejar",) if name in page.meta}
            meta |= {"download_maxsize": ask.most_bytes} if ask.most_bytes else {}
            cookies = {SCRIPT_COOKIES: ask.headers.get("Cookie", "")}
            request = self._request(turn, task, headers, meta | cookies)
            request.meta["download_timeout"] = min(
                request.meta["download_timeout"], ask.most_seconds
            )
            reply = await self._reply(request.replace(method=ask.method, body=ask.body))
            if ask.method == "GET":
                self._cache.offer(key, reply, ask.is_script)
            elif ask.method == "POST" and is_own and may_post and len(reply.body) > _RECEIPT_BYTES:
                self._reading_by_post.add(task.fetch_url.origin)
            return reply

    async def close(self) -> None:
        tasks = list(self._robots.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _turn(self, url: Url, task: Task, crawl_delay: float) -> Task:
        is_own = is_same_site(url, task.fetch_url)
        longest_rest = self._worker.config.timeout if is_own else _LONGEST_FOREIGN_REST
        turn = await self._worker.leases.borrow_turn(task, url, crawl_delay, longest_rest)
        if turn is None:
            raise Missing(
                Outcome.FAILED, say("host_resting", "its host is failing, or has asked for a rest")
            )
        return turn._replace(data=NO_DATA, role=Role.LINK)

    def _request(
        self, turn: Task, task: Task, headers: dict[str, str], meta: dict[str, Any]
    ) -> Request:
        """Makes a request with only a part of the page's time, so that the page can still do
        without it.
        """
        url, worker = turn.fetch_url, self._worker
        is_own = is_same_site(url, task.fetch_url)
        if is_own:
            headers = login_header(url, worker.parts.link_rules.scope) | headers
        timeout = worker.config.timeout / (2 if is_own else 6)
        meta = meta | {TASK: turn, "verbatim_url": True, "download_timeout": timeout}
        return Request(url.href, headers=headers, meta=meta)

    async def _reply(self, request: Request) -> Reply:
        try:
            response = await self._send(request)
        except FetchError as error:
            if error.cause is Cause.ABORTED:
                raise
            if error.cause is Cause.PRIVATE:
                raise Missing(PRIVATE.outcome, PRIVATE.detail) from None
            outcome = Outcome.TOO_LARGE if error.cause is Cause.TOO_LARGE else Outcome.FAILED
            raise Missing(outcome, error.detail) from None
        except IgnoreRequest:
            raise Missing(
                Outcome.DROPPED, say("middleware_ignored", "a middleware ignored its request")
            ) from None
        return Reply(response.status, _headers_of(response), response.body)

    async def _send(self, request: Request) -> Response:
        """Sends it through the middlewares and the handler, and then ends the borrowed turn."""
        downloader, note = self._crawler.engine.downloader, None
        assert isinstance(downloader, SlotlessDownloader)
        try:
            response = await downloader.fetch_async(request)
            if not isinstance(response, Response):
                raise IgnoreRequest
            if response.status in (429, 503):
                note = HostNote(describe(response.status), rest=asked_wait(response), failed=True)
            return response
        except FetchError as error:
            if error.cause is Cause.UNREACHABLE:
                note = HostNote(error.detail, failed=True)
            raise
        finally:
            self._worker.leases.end_turn(request.meta[TASK], note)

    async def _robots_for(self, url: Url, task: Task) -> Robots:
        """Other workers wait for a robots.txt that is claimed, so its fetch outlives the page."""
        if not self._worker.config.obey_robots:
            return Robots()

        def done(reading: "asyncio.Task[Robots]") -> None:
            del self._robots[url.origin]
            if not reading.cancelled():
                reading.exception()  # no page may be waiting for it any longer

        if url.origin not in self._robots:
            self._robots[url.origin] = asyncio.create_task(self._read_robots(url, task))
            self._robots[url.origin].add_done_callback(done)
        return await asyncio.shield(self._robots[url.origin])

    async def _read_robots(self, url: Url, task: Task) -> Robots:
        for _ in range(int(self._worker.config.timeout / _POLL_SECONDS) + 2):
            token = self._worker.parts.committer.token
            found = await self._with_robots(RobotsCache.look_up, url.origin, token)
            if isinstance(found, Robots):
                return found
            if found.retry_in:
                raise Missing(
                    Outcome.FAILED,
                    found.given_up or say("robots_unavailable", "its robots.txt cannot be had"),
                )
            if found.fetch:
                await self._fetch_robots(url, task)
            else:
                await asyncio.sleep(_POLL_SECONDS)
        raise Missing(Outcome.FAILED, say("robots_late", "its robots.txt did not come in time"))

    async def _fetch_robots(self, url: Url, task: Task) -> None:
        fetch = RobotsFetch(task._replace(fetch_url=url, role=Role.LINK))
        try:
            turn = (await self._turn(url, task, 0))._replace(for_robots=True)
            request = self._request(turn, task, {}, {}).replace(url=f"{url.origin}/robots.txt")
            response = await self._send(request)
            fetch = RobotsFetch(fetch.task, response.status, response.body, asked_wait(response))
        except FetchError as error:
            fetch = fetch._replace(error=error)
            if error.cause is Cause.PRIVATE:
                raise Missing(PRIVATE.outcome, PRIVATE.detail) from None
            if error.cause is Cause.ABORTED:
                raise
        except IgnoreRequest:
            fetch = fetch._replace(status=404)
        finally:
            await self._with_robots(RobotsCache.record, fetch)

    async def _with_robots(self, function: Callable[..., Any], *arguments: Any) -> Any:
        while True:
            try:
                return await self._worker.leases.with_robots(function, *arguments)
            except Unavailable:
                if self._worker.run.ended:
                    raise FetchError(Cause.ABORTED) from None
                await asyncio.sleep(5 * _POLL_SECONDS)


def _as_command(ask: Ask, page: Url, rules: LinkRules) -> Verdict | None:
    """Nothing tells a POST that reads from one that writes, so none is sent with a login."""
    if rules.is_harmless(ask.url) or (ask.method == "GET" and ask.url.suffix in ("js", "mjs")):
        return None
    has_login = rules.has_login(ask.url) or rules.has_login(page)
    if ask.method == "POST" and has_login:
        return command(say("post_with_login", "it is a POST by a page that has your login"))
    overrides = any("method-override" in name.lower() for name in ask.headers)
    if overrides or _OTHER_METHOD.search(ask.body):
        return command(say("names_method", "it names another method"))
    if (ask.method == "POST" or has_login) and (action := command_in(ask.url)):
        return command(say("names_action", "it names an action ({action})", action=action))
    return rules.acts(ask.url)


def _headers_of(response: Response) -> Sequence[tuple[str, str]]:
    return [
        (name.decode(), value.decode())
        for name, values in response.headers.items()
        for value in values
        if name.lower() not in _NOT_FOR_THE_PAGE and (name + value).isascii()
    ]
