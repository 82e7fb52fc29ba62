"""`netres crawl`: Scrapy's own command, from any folder."""

import gc
import os
from collections.abc import Sequence


def crawl(argv: Sequence[str]) -> int:
    """A first argument that ends in .py is a file that holds the user's own spider."""
    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "netres.settings")
    gc.disable()  # imports make no garbage; the crawl turns it on again
    from scrapy.cmdline import execute

    command = "runspider" if argv and argv[0].endswith(".py") else "crawl"
    try:
        execute(["netres", command, *argv])
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else int(bool(ending.code))
    return 0
