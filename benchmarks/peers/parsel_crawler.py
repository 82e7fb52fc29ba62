"""Crawlee's ParselCrawler, with its default storage. Needs `pip install crawlee[parsel]`."""

import asyncio

from crawlee import ConcurrencySettings
from crawlee.crawlers import ParselCrawler

from benchmarks.peers.keeper import SEEDS, Keeper


async def main():
    keeper = Keeper()
    crawler = ParselCrawler(
        respect_robots_txt_file=True,
        concurrency_settings=ConcurrencySettings(desired_concurrency=32, max_concurrency=32),
    )

    @crawler.router.default_handler
    async def handle(context):
        if "html" in context.http_response.headers.get("content-type", ""):
            keeper.keep(context.request.url, await context.http_response.read(), context.selector)
            await context.enqueue_links(strategy="same-hostname")

    await crawler.run(SEEDS)


if __name__ == "__main__":
    asyncio.run(main())
