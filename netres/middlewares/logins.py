"""Notices a login that the user's own settings, spider or middleware put on a request.

Only the request that is about to leave shows such a login, so its link is judged once more here.
"""

import re
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from netres.crawl.admission import as_command
from netres.engine.requests import TASK, Decided, task_of
from netres.engine.scheduler import worker_of
from netres.fetch.bodies import FOR_PAGE
from netres.middlewares.cookies import cookies_of
from netres.model.tasks import Decision

_CREDENTIAL = re.compile(rb"^(?!proxy-).*(?:auth|token|api-?key|session)")  # a header's name


class LoginsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        # A rendered page's scripts set headers and cookies of their own.
        if TASK not in request.meta or FOR_PAGE in request.meta or not self._has_login(request):
            return
        task, rules = task_of(request), worker_of(self._crawler).parts.link_rules
        rules.header_logins.add(task.fetch_url.host)
        if not task.for_robots and (verdict := as_command(task, rules)):
            raise Decided(Decision(verdict.outcome, verdict.detail, closed_by=verdict.closed_by))

    def _has_login(self, request: Request) -> bool:
        task = task_of(request)
        # A middleware that asks again with cookies has them handed on as a redirect's are.
        if request.cookies or (task.data.resend and task.data.redirects.cookies):
            return True
        headers = request.headers  # one that is set to None is not sent
        if any(_CREDENTIAL.match(name.lower()) and headers.get(name) for name in headers):
            return True
        if not (header := headers.get(b"Cookie")):
            return False
        cookies = cookies_of(self._crawler)
        jar = cookies.cookies_for(request) if cookies else []
        known = {one.pair.partition("=")[0] for one in jar}
        pairs = header.decode("latin-1").split("; ")
        return any(pair.partition("=")[0] not in known for pair in pairs)
