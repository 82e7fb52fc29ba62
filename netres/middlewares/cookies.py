"""Sends a site's cookies back to it, and those of NETRES_COOKIES_FILE to the seeds' sites.

Scrapy's own middleware would download the public suffix list, changes some values, and knows
nothing of the cookies that a redirect hands to another worker.
"""

import logging
import time
from functools import cached_property
from pathlib import Path
from typing import Self
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from netres.engine.requests import TASK
from netres.engine.responses import LOGGED_IN
from netres.engine.scheduler import worker_of
from netres.errors import NetresError
from netres.fetch.bodies import FOR_PAGE
from netres.links.languages import NEEDS_SESSION, own_language
from netres.links.link_rules import LinkRules
from netres.model.urls import Url, parse
from netres.policies.logins.cookie_file import read_cookie_file
from netres.policies.logins.cookie_jar import Cookie, CookieJar

logger = logging.getLogger("netres")

SCRIPT_COOKIES = "netres_script_cookies"  # in a request's meta: a browser tab's Cookie header


class CookiesMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._jars: dict[tuple[object, bool, str], CookieJar] = {}
        self._own_jars = WeakKeyDictionary[Request, CookieJar]()  # for tasks with `own_session`
        self._file = str(crawler.settings.get("NETRES_COOKIES_FILE") or "").strip()
        self._file_version: tuple[int, int] | None = None
        self._logins: list[Cookie] = []

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        task = request.meta.get(TASK)
        if task is None or request.meta.get("dont_merge_cookies"):
            return
        for href, line in task.data.redirects.cookies:
            if setter := parse(href):
                self._jar(request, setter).take(line, setter)
        pairs = [cookie.pair for cookie in self.cookies_for(request)]
        if in_tab := request.meta.get(SCRIPT_COOKIES):  # a script may have set or changed some
            own = in_tab.encode(errors="replace").decode("latin-1").split("; ")
            names = {pair.partition("=")[0] for pair in own}
            pairs = [pair for pair in pairs if pair.partition("=")[0] not in names] + own
        if pairs and b"Cookie" not in request.headers:
            request.headers[b"Cookie"] = "; ".join(pairs).encode("latin-1")

    def process_response(self, request: Request, response: Response) -> Response:
        if (self._file or b"Set-Cookie" in response.headers) and (url := _url_of(request)):
            jar = self._jar(request, url)
            if not request.meta.get("dont_merge_cookies"):
                for line in response.headers.getlist(b"Set-Cookie"):
                    jar.take(line.decode("latin-1"), url)
            if self._rules.gets_cookies(url.host):
                response.flags.append(LOGGED_IN)
        return response

    def for_scripts(self, request: Request) -> list[Cookie]:
        """Returns the cookies that the page at this URL finds in document.cookie."""
        cookies = self.cookies_for(request)
        return [one for one in cookies if not one.http_only and one.pair.isascii()]

    @cached_property
    def _rules(self) -> LinkRules:
        return worker_of(self._crawler).parts.link_rules

    def cookies_for(self, request: Request) -> list[Cookie]:
        if not (url := _url_of(request)):
            return []
        cookies, task = self._jar(request, url).cookies_for(url), request.meta.get(TASK)
        if not (task and NEEDS_SESSION.of(task.data)):
            return cookies
        shared = self._jar(request, url, by_language=False).cookies_for(url)
        names = {one.name for one in shared}
        return shared + [one for one in cookies if one.name not in names]

    def _jar(self, request: Request, url: Url, by_language: bool = True) -> CookieJar:
        """Hosts with a login have a jar apart: what they set may be good for their whole domain."""
        if (task := request.meta.get(TASK)) and task.data.own_session:
            return self._own_jars.setdefault(request, CookieJar())
        if self._file:
            self._read_file_if_new()
        has_cookies = self._rules.gets_cookies(url.host)
        has_login = has_cookies or bool(self._rules.scope.login(url))
        is_shared = has_login or FOR_PAGE in request.meta
        language = own_language(task) if task and by_language and not is_shared else ""
        name = request.meta.get("cookiejar"), has_login, language
        if name not in self._jars:
            self._jars[name] = CookieJar()
            self._jars[name].log_in(self._logins if has_login else ())
        return self._jars[name]

    def _read_file_if_new(self) -> None:
        """Reads the cookie file again, so that a user can renew a session while the crawl runs."""
        try:
            status = Path(self._file).expanduser().stat()
        except OSError:
            return
        if self._file_version == (status.st_mtime_ns, status.st_size):
            return
        self._file_version = status.st_mtime_ns, status.st_size
        try:
            cookies = read_cookie_file(self._file)
        except NetresError as error:
            logger.warning("Keeping the cookies so far, since %s", error)
            return
        self._logins = cookies
        self._rules.logins |= {cookie.domain for cookie in cookies}
        if all(cookie.expires <= time.time() for cookie in cookies):
            logger.warning("Every cookie in NETRES_COOKIES_FILE has expired: log in, and save anew")
        for (_, has_login, _), jar in self._jars.items():
            jar.log_in(cookies if has_login else ())


def cookies_of(crawler: Crawler) -> CookiesMiddleware | None:
    return crawler.get_downloader_middleware(CookiesMiddleware)


def _url_of(request: Request) -> Url | None:
    task = request.meta.get(TASK)
    return task.fetch_url if task and task.fetch_url.href == request.url else parse(request.url)
