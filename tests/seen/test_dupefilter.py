import subprocess
import sys

import pytest
from redis import Redis

from netres.seen.bloom import LocalBloom
from netres.seen.dupefilter import BloomDupeFilter
from tests.support.process import ROOT

PROJECT = """
import sys, scrapy
from scrapy.crawler import CrawlerProcess

class Walk(scrapy.Spider):
    name = "walk"
    start_urls = [sys.argv[1]]

    def parse(self, response):
        yield from response.follow_all(css="a")

process = CrawlerProcess({
    "DUPEFILTER_CLASS": "netres.seen.dupefilter.BloomDupeFilter",
    "NETRES_BLOOM_CAPACITY": "5",
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "LOG_LEVEL": "ERROR",
    **dict(setting.split("=", 1) for setting in sys.argv[2:]),
})
process.crawl(Walk)
process.start()
"""
PAGES = [f"/{n}" for n in range(12)]


@pytest.fixture
def crawl(site):
    for path in ("/", *PAGES):
        site.page(path, links=PAGES)

    def crawl(*settings):
        site.log.clear()
        command = [sys.executable, "-c", PROJECT, site.url(), *settings]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
        assert "Traceback" not in done.stderr
        return sorted(request.path for request in site.log)

    return crawl


def test_it_works_alone_in_a_scrapy_redis_project(crawl, redis_url):
    settings = (f"REDIS_URL={redis_url}", "SCHEDULER=scrapy_redis.scheduler.Scheduler")
    assert crawl(*settings, "SCHEDULER_PERSIST=1") == sorted(["/", *PAGES])
    with Redis.from_url(redis_url) as client:
        assert client.hget("walk:dupefilter:meta", "capacity") == b"5"
        assert crawl(*settings) == ["/"]
        assert client.keys() == []


def test_it_works_under_scrapys_own_scheduler(crawl, redis_url):
    assert crawl() == crawl(f"REDIS_URL={redis_url}") == sorted(["/", *PAGES])
    with Redis.from_url(redis_url) as client:
        assert client.keys() == []


def test_a_false_maybe_never_costs_a_url():
    dupefilter, catalog, asked = BloomDupeFilter(LocalBloom(10, 0.5)), set(), []

    def confirm(maybes):
        asked.extend(maybes)
        return catalog.intersection(maybes)

    for start in range(0, 1000, 50):
        batch = [n.to_bytes(16) for n in range(start, start + 60)]
        assert dupefilter.sift(batch * 2, confirm) == catalog.intersection(batch)
        catalog.update(batch)
    assert dupefilter.maybes == len(asked) < 700
    assert dupefilter.false_maybes == len(asked) - 190 > 0


def test_importing_it_loads_no_back_end():
    code = "import sys, netres.seen.dupefilter; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"redis", "scrapy_redis", "pybloom_live"} & set(loaded)
