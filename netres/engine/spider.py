"""What the engine asks of a spider. Any plain Scrapy spider gets these answers by default."""

from typing import Any

from scrapy import Spider
from scrapy.spiders import CrawlSpider

from netres.config import Config
from netres.crawl.arguments import ARGUMENTS, Brief
from netres.engine.requests import NO_ERRBACK
from netres.errors import NetresError
from netres.frontier.base import Pace
from netres.outcomes import PAGE_TYPES
from netres.rules.rules import Rules
from netres.web.urls import Url


class NetresSpider(Spider):
    """A spider that reads the visit's reply itself, and takes its seeds from `-a seeds`."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__()
        self.arguments = arguments  # checked when the crawl opens, where an error is one line

    def brief(self, config: Config) -> Brief:
        raise NotImplementedError

    def paces(self) -> dict[str, Pace]:
        """Hosts that need more care than the settings give."""
        return {}

    def is_api(self, url: Url) -> bool:
        """If so, the callback reads error replies too, and the host's turn lasts until it has."""
        return False

    def signed(self, url: Url) -> str:
        """The URL to send, with any secret that must be in no queue, row or log."""
        return url.href


def describe(spider: Spider, config: Config) -> tuple[Brief, dict[str, Any]]:
    """The spider's brief, and the arguments that are netres' to read."""
    if isinstance(spider, NetresSpider):
        return spider.brief(config), spider.arguments
    _refuse_what_would_never_run(spider)
    domains = tuple(getattr(spider, "allowed_domains", None) or ())
    brief = Brief(
        spider.name,
        Rules(types=PAGE_TYPES),
        scope="host" if domains else "any",
        own_start=True,
        domains=domains,
    )
    return brief, {name: value for name, value in vars(spider).items() if name in ARGUMENTS}


def _refuse_what_would_never_run(spider: Spider) -> None:
    if hasattr(spider, "start_requests") and type(spider).start is Spider.start:
        raise NetresError(
            "this Scrapy never calls start_requests(): rename it to `async def start(self)`"
        )
    if isinstance(spider, CrawlSpider) and any(rule.errback for rule in spider.rules):
        raise NetresError(f"a rule of the spider has an errback: {NO_ERRBACK}")
