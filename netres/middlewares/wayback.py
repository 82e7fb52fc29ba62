"""With `-a archive=wayback`, answers every request from the Wayback Machine, in the site's place.

A seed's first visit lists the captures in its scope, and each listed URL's row carries its own.
So spiders, rules and rows see only the original URLs, and the site itself is never asked.
"""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self
from urllib.parse import urljoin

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from netres.catalog.wayback import scope_of_seed
from netres.crawl import decisions
from netres.engine.requests import IN_TURN, TASK, Decided
from netres.engine.responses import content_type, header, is_file, is_page, url_header
from netres.engine.scheduler import worker_of
from netres.engine.spider import NetresSpider, is_api
from netres.engine.wayback_client import WaybackClient
from netres.fetch.bodies import DECODED
from netres.html.page import read_page
from netres.messages import say
from netres.model.header_times import http_date
from netres.model.outcomes import Outcome
from netres.model.task_data import TaskData
from netres.model.tasks import Decision, Json, Link, Role, Task
from netres.model.urls import parse
from netres.rights.statements import HEADERS
from netres.sources.wayback import cdx, choosing, notices

if TYPE_CHECKING:
    from netres.extract.qa.reader import Profiles

_EXCLUDED = Decision(Outcome.BLOCKED, say("wayback_excludes", "the Wayback Machine excludes it"))
_LISTED = Decision(Outcome.FOLLOWED, say("wayback_listed", "the captures in its scope were listed"))
_KEPT_HEADERS = (b"Content-Type", b"Content-Disposition", b"Content-Length", b"Transfer-Encoding")
_SITES_HEADERS = (b"Last-Modified", b"Content-Disposition", b"Refresh", *HEADERS)


class WaybackMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        task: Task | None = request.meta.get(TASK)
        if task is None or IN_TURN in request.meta:
            return None
        worker, spider = worker_of(self._crawler), self._crawler.spider
        rules, data = worker.parts.link_rules.rules, task.data
        if not rules.archive:
            return None
        if is_api(spider, task):
            raise Decided(
                Decision(
                    Outcome.NOT_ARCHIVED,
                    say("archive_no_api", "an API is not read from an archive"),
                )
            )
        if task.role is Role.STEP and data.state:
            return await self._list(request, task, data.state)
        if task.role is Role.SEED and isinstance(spider, NetresSpider) and not data.capture:
            crawl_id = worker.parts.joined.crawl.id
            scope = rules.scope or await worker.with_catalog(scope_of_seed, crawl_id, task.url)
            query = self._client.archive.listing(task.url, scope)
            page = self._client.archive.folders_page(task.url, scope)
            own = (await self._ask_cdx(task, page)).rows if page else []
            return await self._list(request, task, {"query": query, "scope": scope, "carried": own})
        if not data.captures:  # no list has it: a document elsewhere, or a redirect's target
            found = await self._ask_cdx(task, self._client.archive.lookup(task.url))
            if not found.urls:
                raise Decided(choosing.NO_CAPTURE)
            task = _with_data(request, data._replace(captures=found.urls[0].captures, capture=1))
        elif task.previous and task.last_fetch.etag == data.captures[0][0] and not data.at:
            raise Decided(Decision(task.previous, unchanged=True))
        response = await self._replay(request, task)
        _pass_over_a_notice(request.meta[TASK], response)
        return response

    @cached_property
    def _client(self) -> WaybackClient:
        return WaybackClient(self._crawler)

    @cached_property
    def _profiles(self) -> "Profiles | None":
        from netres.profiles import load_profiles  # slow to import, and few crawls need it

        settings = self._crawler.settings
        if worker_of(self._crawler).parts.link_rules.rules.types != ("quiz",):
            return None
        return load_profiles(
            settings["NETRES_PROFILE_PACKAGE"], settings.getlist("NETRES_PROFILES")
        )

    async def _ask_cdx(self, task: Task, query: str, state: Json | None = None) -> cdx.Listing:
        state = state or {}
        url = self._client.archive.cdx(query, state.get("resume_key", ""))
        response = await self._client.get(task, url.href, is_cdx=True)
        if response.status == 403:
            raise Decided(_EXCLUDED)
        if response.status != 200:
            detail = say(
                "cdx_status",
                "the Wayback Machine's CDX API gave {status}",
                status=decisions.describe(response.status),
            )
            raise Decided(
                Decision(
                    Outcome.FAILED,
                    say("check_wayback_url", "{detail}; check NETRES_WAYBACK_URL", detail=detail),
                )
            )
        listing = cdx.read_listing(response.body, state.get("carried", ()))
        if listing is None or (
            listing.resume_key and listing.resume_key == state.get("resume_key")
        ):
            raise Decided(
                self._client.retry(
                    task, say("cdx_no_list", "no list of captures, or the same one again")
                )
            )
        return listing

    async def _list(self, request: Request, task: Task, state: Json) -> Response:
        """Fetches one page of a list of captures. The response's own callback yields the links."""
        listing = await self._ask_cdx(task, state["query"], state)
        if task.role is Role.SEED and not (listing.urls or listing.resume_key):
            raise Decided(
                Decision(
                    Outcome.NOT_ARCHIVED,
                    say("wayback_has_nothing", "the Wayback Machine has nothing of it"),
                )
            )
        callback = partial(self._read_listing, task, state, listing)
        own = request.replace(callback=callback, cb_kwargs={})
        return Response(request.url, flags=[DECODED], request=own)

    def _read_listing(
        self, task: Task, state: Json, listing: cdx.Listing, _: Response
    ) -> Iterator[Link | Decision]:
        rules, own = worker_of(self._crawler).parts.link_rules, task.data.captures
        pages_first = state["scope"] == "prefix"
        for link in choosing.links_for(listing.urls, rules, self._profiles, pages_first):
            if link.url.key == task.url.key:
                own = link.data.captures
            else:
                yield link
        if key := listing.resume_key:
            state = state | {"resume_key": key, "carried": listing.carried}
            url = self._client.archive.cdx(state["query"], key)
            yield Link(url, Role.STEP, data=TaskData(state=state))
        data = task.data._replace(captures=own, capture=1)
        yield Decision(Outcome.QUEUED, _LISTED.detail, data=data) if own else _LISTED

    async def _replay(self, request: Request, task: Task) -> Response:
        data, client = task.data, self._client
        capture = choosing.capture_of(task)
        assert capture
        # A question's further page is taken from the time of its first.
        href = client.archive.replay(capture[0], data.at or capture[1])
        seen = {href}
        while True:
            response = await client.get(task, href)
            taken = http_date(header(response, b"Memento-Datetime"))
            onward = cdx.read_replay(urljoin(href, url_header(response, b"Location")))
            is_redirect = 300 <= response.status < 400 and b"Location" in response.headers
            if taken or not (is_redirect and onward):
                break
            href = client.archive.replay(*onward)  # the Archive's own way to its nearest capture
            if href in seen or len(seen) > worker_of(self._crawler).config.max_redirects:
                raise Decided(
                    Decision(
                        Outcome.FAILED,
                        say("wayback_loop", "the Wayback Machine redirects in a loop"),
                    )
                )
            seen.add(href)
        if taken is None:
            raise Decided(self._no_capture(task, response))
        if not data.at:  # the row is to name the capture that was really given
            captures, index = list(data.captures), max(data.capture, 1) - 1
            true = [f"{taken:%Y%m%d%H%M%S}", (cdx.read_replay(href) or capture)[1]]
            captures[index] = [*true, *captures[index][2:]]
            data = _with_data(request, data._replace(captures=captures)).data
        if not 200 <= response.status < 300 and not is_redirect:
            detail = say(
                "capture_status",
                "its capture is of {status}",
                status=decisions.describe(response.status),
            )
            raise Decided(Decision(Outcome.HTTP_ERROR, detail))
        headers = _sites_headers(response)
        headers[b"Etag"] = data.captures[0][0]  # so that the next pass asks only for a newer one
        if is_redirect:
            location = url_header(response, b"Location")
            target = onward and parse(onward[1])
            headers[b"Location"] = target.href if target and "/web/" in location else location
        return response.replace(url=request.url, headers=headers, request=None)

    def _no_capture(self, task: Task, response: Response) -> Decision:
        if response.status == 403 or b"URL has been excluded" in response.body:
            # No other capture is tried.
            return _EXCLUDED._replace(data=task.data._replace(capture=len(task.data.captures)))
        if response.status == 404:
            return Decision(
                Outcome.NOT_ARCHIVED,
                say("wayback_cannot_replay", "the Wayback Machine cannot replay it"),
            )
        return self._client.retry(
            task,
            say(
                "no_capture_status",
                "no capture, with {status}",
                status=decisions.describe(response.status),
            ),
        )


def _pass_over_a_notice(task: Task, response: Response) -> None:
    if response.status != 200 or is_file(response) or not is_page(response):
        return
    if len(response.body) <= notices.MOST_BYTES and choosing.may_pass_over(task.data):
        page = read_page(response.body, task.fetch_url, content_type(response))
        if decision := choosing.unless_good(page, task.data):
            raise Decided(decision)


def _with_data(request: Request, data: TaskData) -> Task:
    task: Task = request.meta[TASK]._replace(data=data)
    request.meta[TASK] = task
    return task


def _sites_headers(response: Response) -> Headers:
    """Returns the site's own headers, most of which the Archive sends under a prefix."""
    given = response.headers
    headers = Headers({name: given.getlist(name) for name in _KEPT_HEADERS if name in given})
    for name in _SITES_HEADERS:
        if values := given.getlist(b"X-Archive-Orig-" + name):
            headers.setlist(name, values)
    return headers
