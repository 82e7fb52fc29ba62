"""Turns a fetched page into the document that a browser shows, where `-a render` asks for it."""

import asyncio
from urllib.parse import unquote

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from netres.engine.large_pages import off_loop, too_many_tags
from netres.engine.requests import UNLINKED, Decided, retries_for, task_of
from netres.engine.responses import RENDERED, is_page, page_of
from netres.engine.scheduler import worker_of
from netres.engine.spider import is_api
from netres.errors import NetresError
from netres.fetch.bodies import DECODED, FOR_PAGE
from netres.fetch.browser.chromium import BrowserGone, Chromium
from netres.fetch.browser.failures import decide
from netres.fetch.browser.tab import CONTEXT, Snapshot, Tab
from netres.fetch.browser.visit import Visit
from netres.fetch.errors import Cause, FetchError
from netres.fetch.resources import Reply, Resources
from netres.html.page import Page
from netres.messages import say
from netres.middlewares.cookies import cookies_of
from netres.model.outcomes import UNANSWERED, UNSENT, ClosedBy, Outcome
from netres.model.urls import Url, parse
from netres.rights.sites import is_site_file

# Python's names for codecs, where a browser knows them by another.
_LABELS = {"big5hkscs": "big5", "cp932": "shift_jis", "cp949": "euc-kr", "cp874": "windows-874"}
# They describe the shell, which stays the same when the page's text changes.
_OF_THE_SHELL = (b"ETag", b"Last-Modified", b"Content-Length", b"Set-Cookie")


class Renderer:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._worker = crawler, worker_of(crawler)
        self._chromium = Chromium(self._worker.config.browser)
        self._resources = Resources(crawler)
        self._tabs = asyncio.Semaphore(self._worker.config.render_tabs)

    async def render(self, request: Request, response: Response) -> Response:
        """Returns the rendered page, or the response if it is no page or needs no browser."""
        task, config = task_of(request), self._worker.config
        if not (page := await off_loop(response, lambda: self._page_to_render(request, response))):
            return response
        self._worker.leases.end_turn(task)
        visit = Visit(request, self._resources, config)
        snapshot = await self._show(request, response, page, visit)
        body = (snapshot.html or "").encode()
        if snapshot.html is None or len(body) > config.max_page_bytes:
            detail = say(
                "rendered_too_large",
                "the rendered page is over {most:,} bytes",
                most=config.max_page_bytes,
            )
            raise FetchError(Cause.TOO_LARGE, detail)
        headers = response.headers.copy()
        for name in _OF_THE_SHELL:
            headers.pop(name, None)
        headers[b"Content-Type"] = "text/html; charset=utf-8"
        if target := _redirect(task.fetch_url, snapshot):
            return Response(response.url, 302, {"Location": target.sent}, flags=[DECODED, RENDERED])
        if snapshot.leaves_for:  # the spider tells a "moved" notice from an article
            headers[b"Refresh"] = f"0; url={snapshot.leaves_for.sent}"
        retries = retries_for(request.meta, config)
        had_text = not (page.is_shell or task.fetch_url.route)
        if decision := decide(task, visit.failures, snapshot, had_text, retries):
            raise Decided(decision)
        flags = [*response.flags, RENDERED]
        if any(one.is_own and one.closed_by == ClosedBy.ACTION for one in visit.failures):
            flags.append(UNSENT)
        elif any(one.is_own and one.outcome is Outcome.FAILED for one in visit.failures):
            flags.append(UNANSWERED)
        return HtmlResponse(response.url, 200, headers, body, flags, encoding="utf-8")

    async def close(self) -> None:
        await self._resources.close()
        await self._chromium.close()

    def _page_to_render(self, request: Request, response: Response) -> Page | None:
        task = task_of(request)
        if task.for_robots or task.data.sitemap or task.data.file or FOR_PAGE in request.meta:
            return None
        if is_site_file(task):
            return None
        if response.status != 200 or not is_page(response) or is_api(self._crawler.spider, task):
            return None
        if too_many_tags(response, self._worker.config):
            return None
        url, page = task.fetch_url, page_of(response, task.fetch_url)
        # A browser would pass a challenge, and netres evades no block.
        if page.is_firewall_challenge or page.is_captcha_gate:
            return None
        if url.route or page.is_shell:
            return page
        is_wanted = self._worker.parts.link_rules.rules.render == "always"
        return page if is_wanted and not (page.refresh or page.reloads) else None

    async def _show(
        self, request: Request, response: Response, page: Page, visit: Visit
    ) -> Snapshot:
        config = self._worker.config
        cookies = cookies_of(self._crawler)
        if cookies:  # the page's own requests need what it has just set
            cookies.process_response(request, response)
        readable = cookies.for_scripts(request) if cookies else []
        charset = _LABELS.get(page.encoding, page.encoding.replace("_", "-"))
        document = Reply(200, [("Content-Type", f"text/html; charset={charset}")], response.body)
        agent = (request.headers.get(b"User-Agent") or b"netres").decode("latin-1")
        language = (request.headers.get(b"Accept-Language") or b"en").decode("latin-1")
        options = CONTEXT | {
            "user_agent": agent,
            "locale": "zh-CN" if language[:2] == "zh" else "en",
        }
        try:
            async with self._tabs, self._chromium.tab(**options) as session:
                snapshot = await visit.show(tab := Tab(session, document, visit.get), readable)
                request.meta[UNLINKED] = tab.files, tab.routes + visit.named_files
                return snapshot
        except TimeoutError:
            detail = say(
                "scripts_too_slow",
                "its scripts were not done in {seconds:g} s (DOWNLOAD_TIMEOUT)",
                seconds=config.timeout,
            )
            raise FetchError(Cause.TOO_SLOW, detail) from None
        except BrowserGone:
            raise FetchError(Cause.CUT, say("browser_died", "the browser died or hung")) from None
        except NetresError as error:
            self._worker.fail(error)
            raise FetchError(Cause.ABORTED) from None


def _redirect(url: Url, snapshot: Snapshot) -> Url | None:
    """Returns where an empty page leaves for, or the route that a router sends this one to."""
    if snapshot.is_shell and snapshot.leaves_for and snapshot.leaves_for.key != url.key:
        return snapshot.leaves_for
    shown = parse(snapshot.href)
    if not (shown and url.route and shown.without_route.key == url.without_route.key):
        return None
    return shown if _route_path(shown) != _route_path(url) else None


def _route_path(url: Url) -> str:
    return unquote(url.route.partition("?")[0]).strip("#!/")
