"""Items with their texts and derived fields: as stored, or else derived now."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from netres.catalog import Catalog, rights
from netres.catalog.extract_queue import among_unextracted, may_write
from netres.catalog.extracts import Extract, load_extracts
from netres.config import Config
from netres.extract.work.extractor import VERSION
from netres.extract.work.run import extract_items
from netres.model.fields import Item
from netres.model.outcomes import HTML_TYPES
from netres.query.items import get_item
from netres.store import FileStore

DEFAULTS = Config()
_BATCH = 100


def with_extract(
    catalog: Catalog, store: FileStore, item: Item, config: Config = DEFAULTS
) -> tuple[Item, Extract]:
    """Return the item as it is now, with its derived fields, and its texts.

    Raises FileNotFoundError if its file has been replaced since `item` was read, or if it is a
    page that has never been extracted and whose file is missing.
    """
    stored = load_extracts(catalog, [item.id]).get(item.id)
    if stored and stored.is_current(VERSION):
        extract, sha256 = stored.extract, stored.sha256
        now: Item | None = replace(
            item, near_duplicate_of=stored.near_duplicate_of, **stored.rights._asdict()
        )
        if stored.revision != item.revision:
            now = get_item(catalog, item.id)
    else:
        results = extract_items(catalog, store, config, [item.id])
        if not results or (results[0].missing and _is_plain_page(item)):
            raise FileNotFoundError(item.path)
        extract, sha256 = results[0].derived.extract, results[0].derived.sha256
        now = get_item(catalog, item.id)
        # A reader that may not write has saved nothing.
        unsaved = rights.resolve(catalog, {item.id: extract.stated}, save=False).get(item.id)
        now = replace(now, **unsaved._asdict()) if now and unsaved else now
    if now is None or not item.sha256 == sha256 == now.sha256:
        raise FileNotFoundError(item.path)
    return replace(now, **extract.fields), extract


def extracting_ahead(
    catalog: Catalog, store: FileStore, items: Iterable[Item], config: Config = DEFAULTS
) -> Iterator[Item]:
    """Pass the items on, and extract those that need it a batch ahead, on all cores."""
    rest = iter(items)
    while batch := list(islice(rest, _BATCH)):
        due = among_unextracted(catalog, [item.id for item in batch], VERSION)
        if due and may_write(catalog):
            extract_items(catalog, store, config, due)
        yield from batch


def _is_plain_page(item: Item) -> bool:
    """Only such an item has no text at all in the catalog until it is extracted."""
    return item.pagetype in HTML_TYPES and not item.question
