"""`netres crawl` and `netres import`: commands of Scrapy's, from any folder."""

import gc
import os
from collections.abc import Sequence


def run_in_scrapy(argv: Sequence[str]) -> int:
    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "netres.settings")
    gc.disable()  # imports make no garbage; the crawl turns it on again
    from scrapy.cmdline import execute

    try:
        execute(["netres", *argv])
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else int(bool(ending.code))
    return 0
