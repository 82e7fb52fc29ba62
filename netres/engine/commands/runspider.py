"""`scrapy runspider`."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

from scrapy import Spider
from scrapy.commands import runspider
from scrapy.utils.spider import iter_spider_classes

from netres.engine.running import run_crawl
from netres.errors import NetresError


class Command(runspider.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        self.exitcode = run_crawl(self, lambda: _spider(args), opts.spargs)


def _spider(args: list[str]) -> type[Spider]:
    if len(args) != 1 or not (path := Path(args[0])).is_file():
        raise NetresError(f"cannot find the spider's file {' '.join(args)}: give one .py file")
    sys.path.insert(0, str(path.absolute().parent))
    found = list(iter_spider_classes(import_module(path.stem)))
    if not found:
        raise NetresError(f"{path} holds no spider: define a scrapy.Spider that has a name")
    return found[-1]
