"""Lets a request leave only in its host's turn, and for an allowed address, whatever the handler.

The frontier hands out the turns. It must hear when a turn is used and when it is over.
"""

import time
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import load_object

from netres.engine import signals
from netres.engine.requests import IN_TURN, TASK, task_of
from netres.engine.scheduler import worker_of
from netres.engine.spider import is_api
from netres.errors import NetresError
from netres.fetch.errors import Cause, FetchError
from netres.fetch.probe import addresses_of
from netres.links.addresses import is_private
from netres.messages import say
from netres.middlewares.rate_notices import RateNotices

_ADDRESS_SECONDS = 60.0
_MOST_ADDRESSES = 10_000
# A site that chooses by this header is asked for its own language, as far as its name tells.
_CHINESE_DOMAINS = (".cn", ".tw", ".hk", ".mo")
_CHINESE, _ENGLISH = b"zh-CN,zh;q=0.9,en;q=0.8", b"en,zh-CN;q=0.9,zh;q=0.8"


class PolitenessMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        handlers = crawler.settings.getwithbase("DOWNLOAD_HANDLERS")
        self._foreign_schemes = {  # those that are not fetched by netres' own handler
            scheme
            for scheme in ("http", "https")
            if handlers[scheme] and not hasattr(load_object(handlers[scheme]), "checks_addresses")
        }
        self._public_until: dict[str, float] = {}
        self._notices = RateNotices()
        crawler.signals.connect(self._request_sent, signals.request_sent)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if TASK not in request.meta:
            raise NetresError(
                f"{request.url[:200]} would be fetched past the frontier, and so with no regard "
                "for its host's turn: yield the request instead of calling engine.download()"
            )
        worker = worker_of(self._crawler)
        if contact := worker.config.contact:
            agent = (request.headers.get(b"User-Agent") or b"netres").decode("latin-1")
            if contact not in agent:
                request.headers[b"User-Agent"] = f"{agent} (+{contact})"
        if b"Accept-Language" not in request.headers:  # some servers fail without it
            is_chinese = task_of(request).fetch_url.host.endswith(_CHINESE_DOMAINS)
            request.headers[b"Accept-Language"] = _CHINESE if is_chinese else _ENGLISH
        if self._foreign_schemes and urlparse_cached(request).scheme in self._foreign_schemes:
            config = worker.config
            request.meta.setdefault("download_timeout", config.timeout)
            request.meta.setdefault(
                "download_maxsize", config.max_bytes or config.max_document_bytes
            )
            await self._check_address(request)
        worker.leases.sending(task_of(request))

    def process_response(self, request: Request, response: Response) -> Response:
        """Where the response may ask for a rest, the turn lasts until it has been read."""
        task = request.meta.get(TASK)
        is_plain = response.status < 400 or response.status == 404
        if task and is_plain and not (task.for_robots or is_api(self._crawler.spider, task)):
            worker = worker_of(self._crawler)
            is_live = not (worker.parts.link_rules.rules.archive or IN_TURN in request.meta)
            if is_live and (flags := self._notices.flags_for(task, response)):
                response.flags += flags
            else:
                worker.leases.end_turn(task)
        return response

    def _request_sent(self, request: Request) -> None:
        worker_of(self._crawler).leases.start_gap(task_of(request))

    async def _check_address(self, request: Request) -> None:
        host, now = urlparse_cached(request).hostname or "", time.monotonic()
        allowed = worker_of(self._crawler).parts.link_rules.may_be_private(host)
        # Only a proxy can resolve the names behind it.
        if allowed or request.meta.get("proxy") or self._public_until.get(host, 0) > now:
            return
        try:
            addresses = await addresses_of(host)
        except OSError:
            raise FetchError(
                Cause.UNREACHABLE, say("no_address", "cannot find the address of {host}", host=host)
            ) from None
        if any(map(is_private, addresses)):  # the handler may pick any
            raise FetchError(Cause.PRIVATE)
        if len(self._public_until) >= _MOST_ADDRESSES:
            self._public_until.clear()
        self._public_until[host] = now + _ADDRESS_SECONDS
