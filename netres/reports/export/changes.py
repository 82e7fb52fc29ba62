"""The rows that an export with a cursor owes."""

from collections.abc import Iterator
from itertools import chain, islice

from netres.catalog import Catalog
from netres.catalog.extract_queue import may_write
from netres.reports.export.cursor import Position
from netres.reports.export.options import ExportOptions
from netres.reports.items import Item, walk_changes, walk_items
from netres.reports.search import matching_ids

_BATCH = 200
_HANDED_OVER = """
SELECT f.id FROM fileinfo f JOIN extract_marks m ON m.id = f.id
WHERE f.id IN ({each}) AND f.extracted = f.revision AND m.changed <= ?
"""
# A row that changed during the export may have been left out of it. Even if that change was only
# a clock, the next export must not take the row for handed over.
_STILL_OWED = """
UPDATE extract_marks SET changed = f.revision FROM fileinfo f
WHERE f.id = extract_marks.id AND f.revision > ? AND changed > ? AND changed <= ?
"""


def changes(catalog: Catalog, options: ExportOptions, position: Position) -> Iterator[Item]:
    """In the order of revision. A page in which only a clock or a token has changed is left out."""
    selection, after, upto = options.selection, position.after, position.upto
    items = walk_changes(catalog, selection, after, upto)
    writable = may_write(catalog)
    if after and writable:  # a reader that cannot note what it still owes leaves nothing out
        items = _without_clocks(catalog, items, after)
    if position.exact_host:
        earlier = walk_items(catalog, selection, "revision", 0, after)
        items = chain((item for item in earlier if item.host != position.exact_host), items)
    if options.query:
        found = set(matching_ids(catalog, options.query, selection))
        items = (item for item in items if item.id in found or not item.path)
    yield from items
    if writable:
        with catalog.transaction():
            catalog.rows(_STILL_OWED, [upto, after, upto])


def _without_clocks(catalog: Catalog, items: Iterator[Item], after: int) -> Iterator[Item]:
    while batch := list(islice(items, _BATCH)):
        same = {id_ for (id_,) in catalog.among(_HANDED_OVER, [i.id for i in batch], [after])}
        yield from (item for item in batch if item.id not in same)
