"""Lets through to the spider only the replies that hold what was asked for."""

import logging
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from netres.crawl.replies import SLOW_DOWN, read_error, read_status
from netres.crawl.troubles import FetchError, Trouble
from netres.crawl.visit import Reply, Visit
from netres.engine.requests import VISIT, visit_of
from netres.engine.scheduler import worker_of
from netres.engine.spider import NetresSpider
from netres.errors import StoreError
from netres.outcomes import Outcome

logger = logging.getLogger("netres")


class ReplyMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_response(self, request: Request, response: Response) -> Response:
        visit = visit_of(request)
        if visit.reply is None:  # another middleware answered in the handler's place
            kind = (response.headers.get("Content-Type") or b"").decode("ascii", "ignore")
            visit.reply = Reply(response.status, kind, is_page="html" in kind, body=response.body)
        if visit.for_robots:
            raise IgnoreRequest
        spider, status = self._crawler.spider, visit.reply.status
        is_api = isinstance(spider, NetresSpider) and spider.is_api(visit.url)
        asked_for = request.meta.get("handle_httpstatus_list") or getattr(
            spider, "handle_httpstatus_list", ()
        )
        if status in asked_for or (is_api and status >= 400 and status not in SLOW_DOWN):
            visit.remember()
            wanted = True
        else:
            wanted = read_status(visit, visit.reply)
        if not is_api:
            worker_of(self._crawler).end_turn(visit)
        if not wanted:
            raise IgnoreRequest
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        visit: Visit | None = request.meta.get(VISIT)
        if visit is None:
            return
        if isinstance(exception, FetchError):
            visit.error = exception
            if not visit.for_robots or exception.trouble is Trouble.PRIVATE:
                read_error(visit, exception)
        elif isinstance(exception, StoreError):
            worker_of(self._crawler).fail(exception)
        else:
            if not isinstance(exception, IgnoreRequest):
                logger.error("Could not download %s", request, exc_info=exception)
            visit.settle(Outcome.FAILED, f"{type(exception).__name__}: {exception}")
        raise IgnoreRequest
