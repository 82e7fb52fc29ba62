"""`netres retry`."""

import argparse

from netres.catalog import open_catalog
from netres.config import Config
from netres.crawl.admin import RETRIED, retry

_CHOICES = (
    *map(str, RETRIED),
    *("robots", "too_large", "too_deep", "trap", "redundant", "wrong_type", "gone", "dropped"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="CRAWL", help="default: every crawl")
    parser.add_argument("--crawl", metavar="CRAWL", help="the same")
    parser.add_argument(
        "--outcome", action="append", choices=_CHOICES, help=f"default: {', '.join(RETRIED)}"
    )
    parser.add_argument("--scans", action="store_true", help="also scans that missed the keywords")


def run(args: argparse.Namespace, config: Config) -> int:
    with open_catalog(config) as catalog:
        reopened = retry(catalog, args.name or args.crawl, args.outcome or RETRIED, args.scans)
    for name, count in reopened.items():
        if count:
            print(f"{count:,} queued again in the crawl {name}, for its workers or its next run.")
    if not any(reopened.values()):
        print("Nothing to retry.")
    return 0
