"""`netres export`: the collection as one file."""

import argparse
import signal
import sys
from datetime import datetime, timedelta
from pathlib import Path

from netres.catalog import open_catalog
from netres.cli.progress import progress_bar
from netres.config import Config
from netres.crawl.stores import store_for_reading
from netres.errors import NetresError
from netres.outcomes import PAGE_TYPES
from netres.reports.export import FORMATS, export
from netres.reports.items import Selection
from netres.terminal import plain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--format", choices=FORMATS, help="default: by the output's suffix, or else jsonl")
    add("-o", "--output", metavar="FILE", help="default: standard output; .gz compresses")
    add("--type", choices=PAGE_TYPES, help="only items of this type")
    add("--host", help="only items from this host")
    add("--since", metavar="DATE", help="fetched on this day or later, or from this time on (UTC)")
    add("--until", metavar="DATE", help="fetched on this day or earlier, or before this time (UTC)")
    add("--cursor", type=Path, metavar="FILE", help="only what has changed since its last export")
    add("--no-duplicates", action="store_true", help="leave out items that repeat another")
    add("--no-text", action="store_true", help="leave out the main text, which is slow to find")


def run(args: argparse.Namespace, config: Config) -> int:
    target = None if args.output in (None, "-") else Path(args.output)
    suffix = (args.output or "").lower().removesuffix(".gz").rpartition(".")[2]
    format = args.format or (suffix if suffix in FORMATS else "jsonl")
    on_screen = target is None and sys.stdout.isatty()
    if on_screen and format in ("parquet", "warc"):
        raise NetresError(f"{format} is not text for a terminal: give -o FILE")
    since, until = _time("--since", args.since, 0), _time("--until", args.until, 1)
    selection = Selection(args.type, args.host, since, until, duplicates=not args.no_duplicates)
    if selection.since and selection.until and selection.since >= selection.until:
        raise NetresError("--since is not before --until: swap them")
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so the draft is removed
    try:
        with open_catalog(config) as catalog:
            store = store_for_reading(config, catalog)
            with progress_bar("Exporting", 0 if on_screen else None) as advance:
                count = export(
                    catalog,
                    store,
                    format,
                    target,
                    selection,
                    args.cursor,
                    not args.no_text,
                    advance,
                )
    finally:
        signal.signal(signal.SIGTERM, before)
    where = f" to {plain(target)}{'' if suffix == format else f', as {format}'}" if target else ""
    print(f"Exported {count:,} item{'' if count == 1 else 's'}{where}.", file=sys.stderr)
    return 0


def _time(name: str, text: str | None, days: int) -> datetime | None:
    """A bare date is moved on by `days`, so that --until includes its whole day."""
    if text is None:
        return None
    try:
        time = datetime.fromisoformat(text)
        if time.tzinfo:
            time.utctimetuple()  # fails if it leaves the calendar
        return time + timedelta(days if len(text) <= len("2025-03-01") else 0)
    except (ValueError, OverflowError):
        raise NetresError(
            f"{name} cannot be {text!r}: give a date or a time, as 2025-03-01 or 2025-03-01T08:00"
        ) from None
