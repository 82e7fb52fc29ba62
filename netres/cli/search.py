"""`netres search`: index what is new, then show the best matches."""

import argparse
import sys
from typing import Any

from netres.catalog import open_catalog
from netres.cli.output import add_json_flag, print_json
from netres.cli.progress import progress_bar
from netres.config import Config, read_number
from netres.crawl.stores import store_for_reading
from netres.errors import NetresError
from netres.outcomes import PAGE_TYPES
from netres.reports.items import Selection
from netres.reports.search import pending, search, update_index
from netres.terminal import plain, short


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORDS", help="an item must have them all")
    parser.add_argument("--type", choices=PAGE_TYPES, help="only items of this type")
    parser.add_argument("--host", help="only items from this host")
    parser.add_argument("-n", default="10", metavar="N", help="how many results (default: 10)")
    add_json_flag(parser)


def run(args: argparse.Namespace, config: Config) -> int:
    count, words = int(read_number("-n", args.n, least=1)), " ".join(args.words)
    selection = Selection(args.type, args.host)
    if not words.strip():
        raise NetresError("there is nothing to search for: give a word or more")
    with open_catalog(config) as catalog:
        store = store_for_reading(config, catalog)
        with progress_bar("Indexing", pending(catalog)) as advance:
            update_index(catalog, store, advance)
        results = search(catalog, store, words, selection.pagetype, selection.host, count)
    if args.json:
        print_json(results)
    elif results:
        print("\n\n".join(_shown(n, result) for n, result in enumerate(results, 1)))
    else:
        print("No item has all of those words.")
    return 0


def _shown(number: int, result: dict[str, Any]) -> str:
    bold, normal = ("\x1b[1m", "\x1b[0m") if sys.stdout.isatty() else ("", "")
    text, marked, done = result["snippet"], "", 0
    for start, end in result["marks"]:
        marked += f"{plain(text[done:start])}{bold}{plain(text[start:end])}{normal}"
        done = end
    title = short(result["title"]) or "(no title)"
    lines = [f"{number}. {bold}{title}{normal} [{result['pagetype']}]", plain(result["url"])]
    return "\n   ".join(filter(None, [*lines, marked + plain(text[done:])]))
