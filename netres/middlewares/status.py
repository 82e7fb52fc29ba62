"""Reads a response's status: it goes on to the spider, or its row is decided here."""

from functools import partial
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from netres.crawl import decisions
from netres.crawl.decisions import describe
from netres.engine.large_pages import off_loop, too_many_tags
from netres.engine.requests import IN_TURN, TASK, Decided, linking_page, retries_for
from netres.engine.responses import (
    LOGGED_IN,
    RENDERED,
    asked_wait,
    header,
    is_page,
    page_of,
    sent_rights,
    set_cookies,
    url_header,
)
from netres.engine.scheduler import worker_of
from netres.engine.spider import is_api
from netres.fetch.errors import Cause, FetchError
from netres.html.gates.challenges import RATE_LIMIT
from netres.links.languages import NEEDS_SESSION, own_language
from netres.messages import say
from netres.middlewares.rate_notices import IS_BAN, RESTS_HOST, TOO_FAST
from netres.middlewares.site_files import decide_site_file
from netres.model.outcomes import Outcome
from netres.model.tasks import Decision, HostNote, Role, Task
from netres.model.urls import parse, resolve
from netres.policies.logins.policy import login_wall, towards_login
from netres.policies.redirects.cycles import DETOUR
from netres.policies.rights.policy import NotModified
from netres.rights.sites import is_site_file

_REDIRECTS = (301, 302, 303, 307, 308)
_SLOW_DOWN = (429, 503)
_ROBOTS_REDIRECTS = 5  # RFC 9309


class StatusMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._crawler = crawler
        self._follows_redirects = settings.getbool("REDIRECT_ENABLED")
        self._retried = {int(code) for code in settings.getlist("RETRY_HTTP_CODES")}
        self._allowed = {int(code) for code in settings.getlist("HTTPERROR_ALLOWED_CODES")}
        self._allows_all = settings.getbool("HTTPERROR_ALLOW_ALL")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        task = request.meta.get(TASK)
        if task is None or IN_TURN in request.meta:
            return response
        if task.for_robots:
            return await self._end_of_redirects(task, request, response)
        if is_site_file(task) and not (response.status == 429 or asked_wait(response)):
            raise decide_site_file(task, response)
        if decision := self._decide(task, request, response):
            sent = sent_rights(response, task.url) if decision.unchanged else None
            raise Decided(decision, NotModified(sent) if sent else None)
        config = worker_of(self._crawler).config
        if len(response.body) <= config.max_page_tags:  # no tag is shorter than a byte
            return response
        if decision := await off_loop(response, partial(too_many_tags, response, config)):
            raise Decided(decision)
        return response

    def _decide(self, task: Task, request: Request, response: Response) -> Decision | None:
        """Decides on the row. Returns None if the response is for the spider."""
        status, worker = response.status, worker_of(self._crawler)
        rules, config = worker.parts.link_rules, worker.config
        if header(response, b"Cf-Mitigated") == "challenge":
            return decisions.block(
                say("captcha_status", "a captcha, with {status}", status=describe(status))
            )
        if TOO_FAST in response.flags:
            if IS_BAN in response.flags:
                return decisions.block(RATE_LIMIT)
            rests_host = RESTS_HOST in response.flags
            return decisions.too_fast(task, rests_host, retries_for(request.meta, config), config)
        if 200 <= status < 300 and status not in self._retried:
            return None
        if status == 304 and task.previous:
            return Decision(task.previous, unchanged=True)
        location = url_header(response, b"Location")
        if status in _REDIRECTS and location and self._may_redirect(request, status):
            # Only a browser tells hash routes apart, and it gives the whole URL.
            is_rendered = RENDERED in response.flags
            if target := parse(location) if is_rendered else resolve(location, task.fetch_url):
                cookies, permanent = set_cookies(response), status in (301, 308)
                hops = config.max_redirects
                decision = decisions.redirect(task, target, rules, hops, cookies, permanent)
                decision = _with_detour(task, decision)
                return towards_login(task, decision, LOGGED_IN in response.flags)
            return Decision(
                Outcome.HTTP_ERROR,
                say(
                    "redirect_not_http",
                    "redirects to {location}, not http(s)",
                    location=location[:200],
                ),
            )
        if status >= 400 and status not in _SLOW_DOWN and is_api(self._crawler.spider, task):
            return None  # its body says what is wrong
        is_wanted = 200 <= status < 300 or self._is_allowed(request, status)
        retries = retries_for(request.meta, config)
        may_retry = config.retry_enabled and not request.meta.get("dont_retry")
        if may_retry and status in self._retried and not (is_wanted and task.attempts >= retries):
            if status in _SLOW_DOWN:
                return decisions.slow_down(task, status, asked_wait(response), retries, config)
            return decisions.retry(task, describe(status), retries)
        if is_wanted:
            return None
        if status in (401, 403) and own_language(task) and not NEEDS_SESSION.of(task.data):
            data = NEEDS_SESSION.set(task.data, True)
            return Decision(Outcome.QUEUED, describe(status), data=data)
        if status in (401, 403) and _is_login_form(response, task):
            return login_wall()
        # One forbidden file is ordinary; a forbidden seed or question means that the site bars us.
        if status in (403, 418, 451) and (task.role is Role.SEED or rules.rules.types == ("quiz",)):
            return decisions.block(describe(status))
        note = HostNote(describe(status)) if status in (401, 403) else None
        if status in _SLOW_DOWN:  # the URL is not retried, but the host still gets its rest
            note = HostNote(describe(status), rest=asked_wait(response), failed=True)
        missing = status in (404, 410) and task.data.state is None
        return Decision(Outcome.HTTP_ERROR, describe(status), missing=missing, note=note)

    def _may_redirect(self, request: Request, status: int) -> bool:
        meta = request.meta
        return self._follows_redirects and not (
            meta.get("dont_redirect")
            or meta.get("handle_httpstatus_all")
            or status in meta.get("handle_httpstatus_list", ())
            or status in getattr(self._crawler.spider, "handle_httpstatus_list", ())
        )

    def _is_allowed(self, request: Request, status: int) -> bool:
        """Whether the user has asked for responses with this status, as Scrapy reads that."""
        if request.meta.get("handle_httpstatus_all"):
            return True
        if "handle_httpstatus_list" in request.meta:
            return status in request.meta["handle_httpstatus_list"]
        allowed = getattr(self._crawler.spider, "handle_httpstatus_list", self._allowed)
        return self._allows_all or status in allowed

    async def _end_of_redirects(self, task: Task, request: Request, response: Response) -> Response:
        """robots.txt is followed within its host's turn. One that leads nowhere allows all."""
        url, nowhere = parse(request.url), Response(request.url, 404)
        for _ in range(_ROBOTS_REDIRECTS):
            location = url_header(response, b"Location")
            if not (response.status in _REDIRECTS and location and url):
                break
            url = resolve(location, url)
            rules = worker_of(self._crawler).parts.link_rules
            if url is None or rules.refuses(url) or rules.removed(url) or rules.acts(url):
                break
            await worker_of(self._crawler).leases.wait_for_gap(task)
            login = request.headers.get("Authorization")
            is_own = url.origin == task.fetch_url.origin
            headers = {"Authorization": login} if login and is_own else {}
            meta = {TASK: task, IN_TURN: True, "verbatim_url": True}
            try:
                hop = Request(url.href, headers=headers, meta=meta)
                response = await self._crawler.engine.download_async(hop)
            except FetchError as error:
                if error.cause is Cause.PRIVATE:
                    return nowhere
                raise
        return nowhere if 300 <= response.status < 400 else response


def _with_detour(task: Task, redirect: Decision) -> Decision:
    if (target := redirect.target) is None:
        return redirect
    data = DETOUR.set(target.data, (task.url.href, linking_page(task) or ""))
    return redirect._replace(target=target._replace(data=data))


def _is_login_form(response: Response, task: Task) -> bool:
    return is_page(response) and page_of(response, task.fetch_url).is_login_form()
