"""Gives Scrapy's tools for looking at one page Scrapy's own components, and so no collection."""

import argparse

from scrapy.commands import ScrapyCommand
from scrapy.settings import default_settings

_COMPONENTS = (
    "SCHEDULER",
    "DUPEFILTER_CLASS",
    "DOWNLOADER",
    "DOWNLOAD_HANDLERS",
    "DOWNLOADER_MIDDLEWARES_BASE",
    "SPIDER_MIDDLEWARES_BASE",
    "ITEM_PIPELINES",
)


class WithStockComponents(ScrapyCommand):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        for name in _COMPONENTS:
            value = self.default_settings.get(name, getattr(default_settings, name))
            self.settings.set(name, value, priority="project")
        super().process_options(args, opts)
