"""Finds a spider by its name. A built-in one is loaded without the others, to start sooner."""

from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import Self

from scrapy import Request, Spider, spiderloader
from scrapy.settings import BaseSettings
from scrapy.utils.spider import iter_spider_classes

_BUILT_IN = "spiders"


class SpiderLoader:
    def __init__(self, settings: BaseSettings) -> None:
        self._settings = settings

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        return cls(settings)

    def load(self, spider_name: str) -> type[Spider]:
        """Raises KeyError if no spider has this name."""
        module = f"{_BUILT_IN}.{spider_name}"  # a built-in spider's file has the spider's name
        has_only_built_in = self._settings.getlist("SPIDER_MODULES") == [_BUILT_IN]
        if has_only_built_in and spider_name.isidentifier() and find_spec(module):
            for spider in iter_spider_classes(import_module(module)):
                if spider.name == spider_name:
                    return spider
        return self._all.load(spider_name)

    def find_by_request(self, request: Request) -> list[str]:
        return self._all.find_by_request(request)

    def list(self) -> list[str]:
        return self._all.list()

    @cached_property
    def _all(self) -> spiderloader.SpiderLoader:
        return spiderloader.SpiderLoader(self._settings)
