"""The short commands that change what a crawl will fetch. netres.crawl.admin does the work."""

import argparse
from pathlib import Path

from netres.catalog import open_catalog
from netres.config import Config
from netres.crawl.admin import RETRIED, forget, import_seen, reset, retry
from netres.crawl.arguments import read_crawl_name
from netres.errors import NetresError
from netres.lists import iter_url_file, read_item_url
from netres.policies.updates.pending import accept
from netres.query.spellings import as_recorded

_RETRIABLE = (
    *map(str, RETRIED),
    *("robots", "too_large", "too_deep", "trap", "redundant", "wrong_type", "gone", "dropped"),
    "surplus",
)


def add_retry_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="CRAWL", help="default: every crawl")
    parser.add_argument("--crawl", metavar="CRAWL", help="the same")
    parser.add_argument(
        "--outcome", action="append", choices=_RETRIABLE, help=f"default: {', '.join(RETRIED)}"
    )
    parser.add_argument("--scans", action="store_true", help="also scans that missed the keywords")
    parser.add_argument(
        "--alone", action="store_true", help="the next run asks only for these, whatever its limit"
    )


def run_retry(args: argparse.Namespace, config: Config) -> int:
    with open_catalog(config) as catalog:
        outcomes = args.outcome or RETRIED
        reopened = retry(catalog, args.name or args.crawl, outcomes, args.scans, args.alone)
    for name, count in reopened.items():
        if count:
            print(f"{count:,} queued again in the crawl {name}, for its workers or its next run.")
    if not any(reopened.values()):
        print("Nothing to retry.")
    return 0


def add_accept_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("urls", nargs="*", metavar="URL", help="default: every one")
    parser.add_argument("--crawl", metavar="NAME", help="default: every crawl")


def run_accept(args: argparse.Namespace, config: Config) -> int:
    urls = [read_item_url(text) for text in args.urls]
    with open_catalog(config) as catalog:
        accepted = accept(catalog, args.crawl, [as_recorded(catalog, url) for url in urls])
    if urls and not accepted:
        raise NetresError("no reply for those URLs was held back: see `netres why URL`")
    for name, count in accepted.items():
        print(f"{count:,} will be taken as they are: run the crawl {name} again.")
    if not accepted:
        print("Nothing to accept.")
    return 0


def add_forget_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url")
    parser.add_argument("--crawl", metavar="NAME", help="default: every crawl")
    parser.add_argument("--delete", action="store_true", help="also delete its row and its file")


def run_forget(args: argparse.Namespace, config: Config) -> int:
    url = read_item_url(args.url)
    with open_catalog(config) as catalog:
        url = as_recorded(catalog, url)
        known = forget(catalog, config, url, args.crawl, args.delete)
    print(f"Forgot {url}: the next link to it is followed." if known else f"No crawl has met {url}")
    return 0


def add_reset_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("crawl")


def run_reset(args: argparse.Namespace, config: Config) -> int:
    with open_catalog(config) as catalog:
        reset(catalog, config, args.crawl)
    print(f"The crawl {args.crawl} has lost its seeds, rules, queue and history. Its items stay.")
    return 0


def add_import_seen_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="URLs, one on each line")
    parser.add_argument("--crawl", metavar="NAME", required=True)


def run_import_seen(args: argparse.Namespace, config: Config) -> int:
    name = read_crawl_name(args.crawl)
    total = sum(1 for _ in iter_url_file(args.file))  # a bad line is met before anything changes
    with open_catalog(config, create=True) as catalog:
        new = import_seen(catalog, name, iter_url_file(args.file))
    print(f"The crawl {name} will never fetch these {total:,} URLs ({new:,} newly listed).")
    return 0
