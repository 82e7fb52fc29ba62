"""`netres reset`."""

import argparse

from netres.catalog import open_catalog
from netres.config import Config
from netres.crawl.admin import reset


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("crawl")


def run(args: argparse.Namespace, config: Config) -> int:
    with open_catalog(config) as catalog:
        reset(catalog, config, args.crawl)
    print(f"The crawl {args.crawl} has lost its seeds, rules, queue and history. Its items stay.")
    return 0
