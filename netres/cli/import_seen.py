"""`netres import-seen`."""

import argparse
from pathlib import Path

from netres.catalog import open_catalog
from netres.config import Config
from netres.crawl.admin import import_seen
from netres.crawl.arguments import read_crawl_name
from netres.lists import iter_url_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="URLs, one on each line")
    parser.add_argument("--crawl", metavar="NAME", required=True)


def run(args: argparse.Namespace, config: Config) -> int:
    name = read_crawl_name(args.crawl)
    total = sum(1 for _ in iter_url_file(args.file))  # a bad line is met before anything changes
    with open_catalog(config, create=True) as catalog:
        new = import_seen(catalog, name, iter_url_file(args.file))
    print(f"The crawl {name} will never fetch these {total:,} URLs ({new:,} newly listed).")
    return 0
