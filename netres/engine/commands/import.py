"""`netres import`, which takes Scrapy's options as `netres crawl` does.

Scrapy loads this module for every command, so it imports the readers of files only to use them.
"""

import argparse
from pathlib import Path
from typing import Any

from scrapy import Spider
from scrapy.commands import BaseRunSpiderCommand
from scrapy.utils.misc import load_object

from netres.crawl.arguments import PARENT, usage
from netres.engine.running import run_crawl
from netres.errors import NetresError
from netres.model.rules import Spiders
from netres.settings import DOWNLOAD_HANDLERS

_SETTINGS = {
    "SCHEDULER": "netres.engine.importer.ImportScheduler",
    "NETRES_ALLOW_PRIVATE": True,  # nothing is fetched, so no address needs keeping out
    "DOWNLOAD_HANDLERS": dict.fromkeys(DOWNLOAD_HANDLERS),  # no handler needs loading
}


class Command(BaseRunSpiderCommand):
    requires_project = True

    def syntax(self) -> str:
        return "[options] FILE_OR_FOLDER..."

    def short_desc(self) -> str:
        return "Collect from folders, Stack Exchange dumps and web archives, with no network"

    def long_desc(self) -> str:
        return (
            f"{self.short_desc()}, as in `netres import superuser.com.7z -a limit=1000`. -a takes "
            f"{usage(Spiders.IMPORT)}, base=URL: see docs/sources.md."
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings
        self.settings.setdict(_SETTINGS, priority="cmdline")
        if opts.child:
            from netres.engine.import_processes import Parent
            from netres.sources.inputs import INPUTS

            orders = (parent := Parent()).orders
            self.settings.setdict(orders.settings, priority="cmdline")
            opts.spargs = {"crawl": orders.crawl, INPUTS: orders.inputs, PARENT: parent}

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        arguments = opts.spargs
        self.exitcode = run_crawl(self, lambda: _spider(args, arguments), arguments)


def _spider(names: list[str], arguments: dict[str, Any]) -> type[Spider]:
    """Adds the files to the spider's arguments."""
    from netres.engine.specs import IMPORT_SPIDER, read_import

    if option := next((n for n in names if n.startswith("-") and not Path(n).exists()), None):
        raise NetresError(f"there is no option {option}: see `netres import --help`")
    if PARENT not in arguments:
        read_import(names, arguments)
    return load_object(IMPORT_SPIDER)  # type: ignore[no-any-return]
