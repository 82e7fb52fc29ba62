"""The download handler: fetches what a visit asks for, and tells the worker when it has left."""

import asyncio
from base64 import b64encode
from dataclasses import replace
from functools import cached_property, partial
from urllib.parse import unquote_to_bytes

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, HtmlResponse, Response
from scrapy.responsetypes import responsetypes

from netres.crawl.replies import REDIRECTS
from netres.crawl.troubles import FetchError, Trouble
from netres.crawl.visit import Reply, Visit
from netres.crawl.worker import Worker
from netres.engine.bodies import Appetite
from netres.engine.client import Client, Fetch, RawHeaders
from netres.engine.requests import VISIT
from netres.engine.scheduler import closing, worker_of
from netres.engine.spider import NetresSpider
from netres.errors import NetresError
from netres.web.encodings import to_utf8
from netres.web.urls import Url, parse, resolve

_ROBOTS_BYTES = 512 << 10
_ROBOTS_REDIRECTS = 5  # RFC 9309


class Handler(BaseDownloadHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._worker: Worker = worker_of(crawler)
        self._client = Client(
            self._worker.config,
            self._worker.parts.judge.may_be_private,
            verify=crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"),
            cookies=crawler.settings.getbool("COOKIES_ENABLED"),
        )
        crawler.signals.connect(self._client.abort_soon, closing)

    async def download_request(self, request: Request) -> Response:
        visit: Visit | None = request.meta.get(VISIT)
        if visit is None:
            raise NetresError(
                f"{request.url[:200]} would be fetched past the frontier, and so with no regard "
                "for its host's turn: yield the request instead of calling engine.download()"
            )
        fetch = Fetch(
            self._spider.signed(visit.url) if self._spider else visit.url.href,
            self._headers(request, visit),
            self._appetite(visit),
            request.meta.get("proxy"),
            partial(self._worker.sent, visit) if visit.lease.delay else None,
        )
        if not fetch.on_sent:  # with no gap to keep, the moment does not matter
            self._worker.sent(visit)
        if visit.for_robots:
            visit.reply, raw = await self._fetch_robots(visit, fetch, request.url)
        else:
            self._client.add_cookies(visit.task.data.get("cookies", ()))
            visit.reply, raw = await self._client.fetch(fetch)
        return self._response(request, visit.reply, raw)

    async def close(self) -> None:
        await self._client.close()

    @cached_property
    def _spider(self) -> NetresSpider | None:
        spider = self.crawler.spider
        return spider if isinstance(spider, NetresSpider) else None

    def _appetite(self, visit: Visit) -> Appetite:
        if visit.for_robots:
            return Appetite(visit.config, cut_at=_ROBOTS_BYTES)
        if self._spider or visit.task.data.get("file"):
            return Appetite(visit.config, visit.judge.file_types, self._worker.spool_path)
        return Appetite(visit.config, takes_anything=True)  # a plain callback reads response.body

    def _headers(self, request: Request, visit: Visit) -> dict[str, str]:
        headers = {
            name.decode(): b",".join(values).decode("latin-1")
            for name, values in request.headers.items()
            if values
        }
        if contact := visit.config.contact:
            headers["User-Agent"] = f"{headers.get('User-Agent', 'netres')} (+{contact})"
        login = visit.judge.scope.login(visit.url)
        if login and visit.url.href.startswith(f"{visit.url.origin}/"):  # else it has its own
            pair = unquote_to_bytes(login if ":" in login else f"{login}:")
            headers["Authorization"] = f"Basic {b64encode(pair).decode()}"
        task = visit.task
        if visit.for_robots:
            return headers
        if referrer := _referrer(task.referrer, visit.url):
            headers["Referer"] = referrer
        if task.previous and "at" not in task.data:
            if task.memory.etag:
                headers["If-None-Match"] = task.memory.etag
            if task.memory.modified:
                headers["If-Modified-Since"] = task.memory.modified
        return headers

    async def _fetch_robots(
        self, visit: Visit, fetch: Fetch, href: str
    ) -> tuple[Reply, RawHeaders]:
        """Follows redirects in place, within the host's turn. One that leads nowhere allows all."""
        url = parse(href)
        for hop in range(_ROBOTS_REDIRECTS + 1):
            if url is None or visit.judge.refuses(url):
                break
            headers = dict(fetch.headers)
            if url.origin != visit.url.origin:
                headers.pop("Authorization", None)
            try:
                reply, raw = await self._client.fetch(
                    replace(fetch, href=url.href, headers=headers)
                )
            except FetchError as error:
                if hop and error.trouble is Trouble.PRIVATE:
                    break
                raise
            if reply.status not in REDIRECTS:
                return (Reply(404), ()) if 300 <= reply.status < 400 else (reply, raw)
            url = resolve(reply.location, url) if reply.location else None
            await asyncio.sleep(visit.lease.delay)
        return Reply(404), ()

    def _response(self, request: Request, reply: Reply, raw: RawHeaders) -> Response:
        url = request.url
        headers: dict[bytes, list[bytes]] = {}
        for name, value in raw:
            headers.setdefault(name.lower(), []).append(value)
        headers.pop(b"content-encoding", None)  # the body is decoded
        if self._spider:
            return Response(url, reply.status, headers, reply.body)
        if reply.is_page:
            encoding = to_utf8(reply.body, reply.content_type)[1]
            return HtmlResponse(url, reply.status, headers, reply.body, encoding=encoding)
        kind = responsetypes.from_args(headers=Headers(headers), url=url, body=reply.body)
        return kind(url, reply.status, headers, reply.body)


def _referrer(href: str | None, url: Url) -> str | None:
    """As a browser sends it: in full within an origin, and never from https to http."""
    if href is None or href.startswith(f"{url.origin}/"):
        return href
    source = parse(href)
    if source is None or (source.origin.startswith("https:") and url.origin.startswith("http:")):
        return None
    return f"{source.origin}/"
