"""`scrapy crawl`, which exits non-zero with one line when a crawl could not do its job."""

import argparse

from scrapy import Spider
from scrapy.commands import crawl

from netres.crawl.arguments import usage
from netres.engine.commands.runspider import spider_in_file
from netres.engine.running import run_crawl
from netres.errors import NetresError
from netres.model.rules import Spiders
from netres.terminal import without_password


class Command(crawl.Command):
    def long_desc(self) -> str:
        return (
            "Run a spider (webpage, focused, quiz, pdf, doc, ppt, combined or site), or your own "
            "from a .py file, as in `netres crawl webpage -a seeds=URL -a limit=100`. "
            f"-a takes {usage(~Spiders.IMPORT)}: see docs/crawling.md."
        )

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        self.exitcode = run_crawl(self, lambda: self._spider(args), opts.spargs)

    def _spider(self, args: list[str]) -> type[Spider]:
        assert self.crawler_process
        loader = self.crawler_process.spider_loader
        if len(args) > 1:
            extra = without_password(args[1])
            raise NetresError(f"unexpected {extra!r}: give arguments as -a NAME=VALUE")
        if args and args[0].endswith(".py"):
            return spider_in_file(args)
        name = args[0] if args else ""
        try:
            return loader.load(name)
        except KeyError:
            typed = without_password(name)
            cause = f"there is no spider named {typed!r}" if typed else "no spider is named"
            raise NetresError(f"{cause}: use {', '.join(sorted(loader.list()))}") from None
