"""Reads from Scrapy's settings what a worker needs beyond its config."""

from scrapy import Spider
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from netres.config import Config, read_number
from netres.crawl.parts import Setup
from netres.engine.spider import NetresSpider
from netres.errors import NetresError
from netres.frontier.base import Pace, Politeness
from netres.settings import ITEM_PIPELINES


def read_setup(settings: BaseSettings, config: Config, spider: Spider) -> Setup:
    sieve = load_object(settings["DUPEFILTER_CLASS"])
    if not hasattr(sieve, "sift"):
        raise NetresError(
            "DUPEFILTER_CLASS must be netres.seen.dupefilter.BloomDupeFilter or a subclass of it"
        )
    if ITEM_PIPELINES.keys().isdisjoint(settings.getwithbase("ITEM_PIPELINES")):
        raise NetresError(
            "ITEM_PIPELINES has none of netres' pipelines, so nothing would be stored: add yours "
            "to them, as in {**netres.settings.ITEM_PIPELINES, MyPipeline: 500}"
        )
    default = Pace(config.delay, config.host_concurrency)
    hosts = read_slots(settings, default)
    if isinstance(spider, NetresSpider):
        for host, care in spider.paces().items():
            pace = hosts.get(host, default)
            hosts[host] = Pace(max(pace.delay, care.delay), min(pace.concurrency, care.concurrency))
    return Setup(
        Politeness(default, hosts),
        agent=settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"],
        sieve=sieve,
        inbox_key=settings.get("REDIS_START_URLS_KEY", "%(name)s:start_urls"),
        redis_params=settings.getdict("REDIS_PARAMS"),
    )


def read_slots(settings: BaseSettings, default: Pace) -> dict[str, Pace]:
    try:
        slots = {
            host.lower(): default._asdict() | slot
            for host, slot in settings.getdict("DOWNLOAD_SLOTS").items()
        }
    except (ValueError, TypeError):
        raise NetresError(
            'DOWNLOAD_SLOTS is not valid: give JSON like {"example.edu": {"delay": 5}}'
        ) from None
    return {
        host: Pace(
            read_number(f"the delay of {host}", str(slot["delay"]), whole=False),
            int(read_number(f"the concurrency of {host}", str(slot["concurrency"]), least=1)),
        )
        for host, slot in slots.items()
    }
