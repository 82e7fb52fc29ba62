"""Keeps one large page from holding up a worker's other hosts, or from taking its memory."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from scrapy.http import Response

from netres.config import Config
from netres.crawl.link_filter import Links, ScriptsWanted
from netres.engine.responses import is_page
from netres.html.dom import has_more_tags
from netres.links.sitemaps import sitemap_format
from netres.messages import say
from netres.model.outcomes import Outcome
from netres.model.tasks import Decision

T = TypeVar("T")

_LARGE_BYTES = 400_000  # a smaller page is read in about a second at worst
_HUGE_BYTES = 4 << 20
_HUGE_TAGS = 50_000
_LINKS_AT_ONCE = 1000
_BREAK_SECONDS = 0.01  # another host's page needs many rounds of the event loop
# One huge page is in memory at a time, and pages that are merely large do not wait for it.
_large_reader = ThreadPoolExecutor(1, "netres-large-page")
_huge_reader = ThreadPoolExecutor(1, "netres-huge-page")


def is_large(response: Response) -> bool:
    return len(response.body) > _LARGE_BYTES


def too_many_tags(response: Response, config: Config) -> Decision | None:
    """Refuses a page with too many tags, since memory grows with tags far more than with bytes."""
    body, most = response.body, config.max_page_tags
    if has_more_tags(body, most) and is_page(response) and not sitemap_format(body):
        detail = say(
            "too_many_tags",
            "it would take the memory of over {most:,} tags (NETRES_MAX_PAGE_TAGS)",
            most=most,
        )
        return Decision(Outcome.TOO_LARGE, detail)
    return None


async def off_loop(response: Response, read: Callable[[], T]) -> T:
    """Calls `read`, in a thread if the response is large."""
    if not is_large(response):
        return read()
    body = response.body
    is_huge = len(body) > _HUGE_BYTES or body.count(b"<") > _HUGE_TAGS
    reader = _huge_reader if is_huge else _large_reader
    return await asyncio.get_running_loop().run_in_executor(reader, read)


async def in_portions(response: Response, outputs: Iterable[T]) -> AsyncIterator[T | Links]:
    """Works out a callback's outputs in a thread, and yields their links with breaks between."""
    rest, has_more = iter(outputs), True
    while has_more:
        some = await off_loop(response, lambda: _until_it_waits(rest))
        has_more = bool(some) and isinstance(some[-1], ScriptsWanted)
        async for output in _with_breaks(some):
            yield output


def _until_it_waits(outputs: Iterator[T]) -> list[T]:
    found = []
    for output in outputs:
        found.append(output)
        if isinstance(output, ScriptsWanted):
            break
    return found


async def _with_breaks(outputs: list[T]) -> AsyncIterator[T | Links]:
    for count, output in enumerate(outputs, 1):
        if isinstance(output, Links) and len(output.urls) > _LINKS_AT_ONCE:
            for start in range(0, len(output.urls), _LINKS_AT_ONCE):
                yield output._replace(urls=output.urls[start : start + _LINKS_AT_ONCE])
                await asyncio.sleep(_BREAK_SECONDS)
            continue
        yield output
        if count % _LINKS_AT_ONCE == 0:  # a sitemap's links come one by one
            await asyncio.sleep(_BREAK_SECONDS)
