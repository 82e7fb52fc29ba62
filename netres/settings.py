"""The Scrapy settings of the project. docs/settings.md explains those that a user would change."""

import os

from netres.config import Config
from netres.version import VERSION

# NETRES_*, REDIS_URL, FILES_STORE, DOWNLOAD_DELAY and the rest: each may come from the environment.
globals().update({name: os.environ.get(name) or value for name, value in Config.defaults().items()})

BOT_NAME = "netres"
USER_AGENT = os.environ.get("USER_AGENT") or f"netres/{'.'.join(VERSION.split('.')[:2])}"
DOWNLOAD_SLOTS = os.environ.get("DOWNLOAD_SLOTS") or "{}"
RETRY_HTTP_CODES = [408, 429, *range(500, 600)]
DOWNLOAD_VERIFY_CERTIFICATES = True
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.9"}

SPIDER_MODULES = ["spiders"]
SPIDER_LOADER_CLASS = "netres.engine.spider_loader.SpiderLoader"
NETRES_PROFILE_PACKAGE = "spiders.profiles"
COMMANDS_MODULE = "netres.engine.commands"
SCHEDULER = "netres.engine.scheduler.Scheduler"
DUPEFILTER_CLASS = "netres.seen.dupefilter.BloomDupeFilter"
DOWNLOADER = "netres.engine.downloader.SlotlessDownloader"
DOWNLOAD_HANDLERS = {
    "http": "netres.fetch.handler.Handler",
    "https": "netres.fetch.handler.Handler",
    **dict.fromkeys(["data", "file", "ftp", "s3"]),
}
ITEM_PIPELINES = {
    "pipelines.download.DownloadPipeline": 100,
    "pipelines.keyword.KeywordPipeline": 200,
    "pipelines.files.FilesPipeline": 300,
    "pipelines.database.DatabasePipeline": 400,
}

# Retries, redirects, robots.txt, scope and depth go through the frontier and the catalog, so that
# they hold across workers and survive a kill. Scrapy's own would act inside one process.
DOWNLOADER_MIDDLEWARES_BASE = {
    "scrapy.downloadermiddlewares.httpauth.HttpAuthMiddleware": 300,
    "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
    "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
    "netres.middlewares.status.StatusMiddleware": 550,
    "netres.middlewares.wayback.WaybackMiddleware": 560,
    "netres.middlewares.cookies.CookiesMiddleware": 700,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750,
    "netres.middlewares.handlers.OtherHandlersMiddleware": 990,
    "netres.middlewares.logins.LoginsMiddleware": 995,
    "netres.middlewares.politeness.PolitenessMiddleware": 1000,
}
SPIDER_MIDDLEWARES_BASE = {
    "netres.middlewares.commit.CommitMiddleware": 0,
    "netres.middlewares.lru.LruFilterMiddleware": 10,
    "netres.middlewares.unpack.UnpackMiddleware": 1000,
}
EXTENSIONS_BASE = {
    "scrapy.extensions.corestats.CoreStats": 0,
    "scrapy.extensions.memusage.MemoryUsage": 0,
    "scrapy.extensions.closespider.CloseSpider": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
}
# Both would open a local port that runs Python.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

ASYNCIO_EVENT_LOOP = "uvloop.Loop"
CONCURRENT_ITEMS = 1  # Scrapy starts this many tasks for every response
SCRAPER_SLOT_MAX_ACTIVE_SIZE = 32 << 20
WARN_ON_GENERATOR_RETURN_VALUE = False
FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = os.environ.get("LOG_LEVEL") or "WARNING"
LOG_VERSIONS: list[str] = []
DEFAULT_DROPITEM_LOG_LEVEL = "DEBUG"
