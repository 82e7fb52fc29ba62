"""`netres crawl`: Scrapy's own command, from any folder."""

import gc
import os
from collections.abc import Sequence


def crawl(argv: Sequence[str]) -> int:
    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "netres.settings")
    gc.disable()  # imports make no garbage; the crawl turns it on again
    from scrapy.cmdline import execute

    try:
        execute(["netres", "crawl", *argv])
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else int(bool(ending.code))
    return 0
