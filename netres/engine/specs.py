"""What the built-in spiders are, for code that starts none of them."""

from collections.abc import Mapping

from scrapy.settings import Settings
from scrapy.spiderloader import SpiderLoader

from netres.config import Config
from netres.crawl.arguments import SpiderSpec
from netres.engine.spider import describe


def project_settings(overrides: Mapping[str, str]) -> Settings:
    settings = Settings()
    settings.setmodule("netres.settings")
    settings.setdict(dict(overrides), "cmdline")
    return settings


def built_in_specs(config: Config, overrides: Mapping[str, str]) -> dict[str, SpiderSpec]:
    settings = project_settings(overrides)
    loader, specs = SpiderLoader.from_settings(settings), {}
    for name in loader.list():
        spider = loader.load(name)()
        spider.settings = settings
        specs[name], _ = describe(spider, config)
    return specs
