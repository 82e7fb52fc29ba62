"""Sends a site's cookies back to it.

Scrapy's own middleware would download the public suffix list, and knows nothing of the cookies
that a redirect hands to another worker.
"""

from collections import defaultdict
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from netres.engine.requests import TASK


class CookiesMiddleware:
    def __init__(self) -> None:
        self._jars = defaultdict[object, CookieJar](CookieJar)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        return cls()

    def process_request(self, request: Request) -> None:
        task, name = request.meta.get(TASK), request.meta.get("cookiejar")
        if task is None or request.meta.get("dont_merge_cookies"):
            return
        for href, line in task.data.redirects.cookies:
            response = Response(href, headers={"Set-Cookie": line})
            self._jars[name].extract_cookies(response, Request(href))
        if name in self._jars:
            self._jars[name].add_cookie_header(request)

    def process_response(self, request: Request, response: Response) -> Response:
        if b"Set-Cookie" in response.headers and not request.meta.get("dont_merge_cookies"):
            self._jars[request.meta.get("cookiejar")].extract_cookies(response, request)
        return response
