"""One export: choose the rows, write them, put the output in place, then move the cursor."""

import gzip
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from netres.catalog import Catalog
from netres.crawl.stores import refuse_if_moved
from netres.errors import NetresError
from netres.files import FileStore
from netres.reports.export.cursor import advancing
from netres.reports.export.outputs import output
from netres.reports.export.records import Record, read_records
from netres.reports.items import Selection, walk_changes, walk_items

# Each is a module of this package with `write(records, out)`.
FORMATS = ("jsonl", "csv", "parquet", "warc")


def export(
    catalog: Catalog,
    store: FileStore,
    format: str,
    target: Path | None,
    selection: Selection,
    cursor: Path | None = None,
    text: bool = True,
    progress: Callable[[int], None] | None = None,
) -> int:
    """Write to `target`, or to standard output, and return the number of items."""
    zipped = target is not None and target.suffix.lower() == ".gz"
    if zipped and format == "parquet":
        raise NetresError("Parquet is compressed already: give a name that does not end in .gz")
    if target and cursor and target.resolve() == cursor.resolve():
        raise NetresError(f"{target} is both the output and the cursor: give two names")
    write = import_module(f"{__package__}.{format}").write
    count = 0

    def counted(records: Iterator[Record]) -> Iterator[Record]:
        nonlocal count
        for record in records:
            yield record
            count += 1
            if progress:
                progress(1)

    with ExitStack() as stack:
        if cursor:
            refuse_if_moved(catalog)  # the old copy would report no change for ever
            # Revisions commit in order, so none up to the last can appear later.
            after, upto = stack.enter_context(advancing(cursor, catalog, selection))
            items = walk_changes(catalog, selection, after, upto)
        else:
            # By id, so that a row that changes meanwhile is still written once.
            last = catalog.value("SELECT max(id) FROM fileinfo") or 0
            items = walk_items(catalog, selection, "id", 0, last)
        out = stack.enter_context(output(target))
        records = counted(
            read_records(catalog, store, items, text, files=format == "warc", follow=not cursor)
        )
        if format == "warc":
            write(records, out, zipped)  # a record at a time, as WARC readers need
        elif zipped:
            write(records, stack.enter_context(gzip.GzipFile("", "wb", 6, out)))
        else:
            write(records, out)
    return count
