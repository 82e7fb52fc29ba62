"""The stock stack: a CrawlSpider on scrapy-redis, with one upsert a page."""

import os
from typing import ClassVar
from urllib.parse import urlsplit

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

from benchmarks.peers.keeper import SEEDS, Keeper


class Stock(CrawlSpider):
    name = "stock"
    start_urls = SEEDS
    allowed_domains: ClassVar = [urlsplit(seed).hostname for seed in SEEDS]
    rules = (Rule(LinkExtractor(), callback="parse_page", follow=True),)

    def parse_page(self, response):
        if b"html" in response.headers.get("Content-Type", b""):
            yield {"url": response.url, "body": response.body, "selector": response.selector}


class Pipeline(Keeper):
    def process_item(self, item):
        self.keep(**item)
        return item


if __name__ == "__main__":
    process = AsyncCrawlerProcess(
        {
            "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
            "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
            "REDIS_URL": os.environ["REDIS_URL"],
            "ITEM_PIPELINES": {Pipeline: 300},
            "ROBOTSTXT_OBEY": True,
            "CONCURRENT_REQUESTS": 32,
            "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
            "LOG_LEVEL": "WARNING",
            "TELNETCONSOLE_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
        }
    )
    process.crawl(Stock)
    process.start()
