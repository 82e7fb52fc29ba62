"""Takes a host or a part of one out of the collection, and keeps it out until that is undone.

The place is listed first, and from that commit on nothing of it can be stored. All that follows
only deletes, so after a kill the same call finishes the work.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from netres.catalog import Catalog
from netres.catalog.removals import Removal, list_removals
from netres.config import Config
from netres.crawl.stores import refuse_if_moved, store_for_reading
from netres.errors import NetresError
from netres.extract.work.near_duplicates import link_near_duplicates
from netres.links.places import Place, name_of
from netres.lists import read_item_url
from netres.messages import say
from netres.model.urls import parse_stored
from netres.policies.removals import erasing
from netres.query.search import segments
from netres.query.spellings import as_recorded
from netres.store import FileStore

__all__ = ["Preview", "Removal", "list_removals", "preview", "remove", "undo"]

_EXAMPLES = 5
_FILES_AT_ONCE = 500
_VERSIONS = "SELECT count(*), coalesce(sum(size), 0) FROM earlier_files WHERE id IN ({each})"


@dataclass(slots=True)
class Preview:
    """What a removal would delete."""

    place: str
    items: int = 0
    versions: int = 0
    bytes: int = 0  # of the items' files and their versions
    types: Counter[str] = field(default_factory=Counter)
    origins: Counter[str] = field(default_factory=Counter)
    examples: list[str] = field(default_factory=list)
    on_subdomains: int = 0  # items that stay, and that *.HOST would take too


def preview(catalog: Catalog, text: str) -> Preview:
    place = _read_place(catalog, text)
    found = Preview(place.text)
    for batch in erasing.items_near(catalog, place):
        ids = []
        for item in batch:
            if not (url := parse_stored(item.url)):
                continue
            if place.covers(url):
                ids.append(item.id)
                found.bytes += item.size
                found.types[item.pagetype] += 1
                found.origins[url.origin] += 1
                found.examples = [item.url, *found.examples][:_EXAMPLES]
            elif place.is_whole_site and name_of(url.host).endswith(f".{place.host}"):
                found.on_subdomains += 1
        found.items += len(ids)
        for count, size in catalog.among(_VERSIONS, ids):
            found.versions += count
            found.bytes += int(size)
    return found


def remove(
    catalog: Catalog, config: Config, text: str, advance: Callable[[int], None] | None = None
) -> int:
    """Deletes the place and keeps it out. Returns how many items this call has deleted."""
    refuse_if_moved(catalog)
    store, place, deleted = store_for_reading(config, catalog), _read_place(catalog, text), 0
    with catalog.transaction():
        place = _as_listed(catalog, place) or place
        catalog.rows(
            "INSERT INTO removals (place, host, removed_at) VALUES (?, ?, ?) "
            "ON CONFLICT (place) DO UPDATE SET finished = 0",
            [place.text, place.host, datetime.fromtimestamp(int(catalog.now()), UTC)],
        )
        _tell_workers(catalog)
    erasing.erase_visited(catalog, place)
    for count in erasing.erase_items(catalog, place):
        _delete_files(catalog, store)
        deleted += count
        if advance:
            advance(count)
    _delete_files(catalog, store)
    erasing.erase_quotations(catalog, place)
    erasing.erase_the_rest(catalog, place)
    link_near_duplicates(catalog)
    segments.drop_outdated(catalog)
    with catalog.transaction():
        catalog.rows("UPDATE removals SET finished = 1 WHERE place = ?", [place.text])
    if catalog.dialect == "sqlite":
        catalog.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    return deleted


def undo(catalog: Catalog, config: Config, text: str) -> int:
    """Lets crawls and imports take the place again. Returns how many URLs it has queued."""
    refuse_if_moved(catalog)
    asked = _read_place(catalog, text)
    with catalog.transaction():
        if (place := _as_listed(catalog, asked)) is None:
            listed = [one.place for one in list_removals(catalog)]
            near = [one for one in listed if asked.host.endswith(Place.load(one).host)] or listed
            names = ", ".join(near[:_EXAMPLES]) or "none"
            raise NetresError(
                say(
                    "not_a_removal",
                    "{place} is not a removal: name one as it was made ({names})",
                    place=asked,
                    names=names,
                )
            )
        catalog.rows("DELETE FROM removals WHERE place = ?", [place.text])
        queued = erasing.reopen(catalog, place)
        _tell_workers(catalog)
    _delete_files(catalog, store_for_reading(config, catalog))  # an interrupted removal's
    return queued


def _read_place(catalog: Catalog, text: str) -> Place:
    text = text.strip()
    scheme, mark, rest = text.partition("://") if "://*." in text else ("", "", text)
    bare = rest.removeprefix("*.").removesuffix("*") if rest.endswith("/*") else rest
    url = read_item_url(scheme + mark + bare.removeprefix("*."), "the host or prefix")
    if "*" in url.host or "*" in url.path:
        raise NetresError(
            say(
                "star_in_place",
                "{text!r} has a * that netres cannot read: give a host (example.edu), a host with "
                "its subdomains (*.example.edu) or whole folders (example.edu/cs101)",
                text=text,
            )
        )
    return Place.load(Place.of(as_recorded(catalog, url), rest.startswith("*.")).text)


def _as_listed(catalog: Catalog, place: Place) -> Place | None:
    """Returns the listed place that is the same as this one, which may be spelt otherwise."""
    rows = catalog.rows("SELECT place FROM removals WHERE host = ?", [place.host])
    return next((one for (text,) in rows if (one := Place.load(text)) == place), None)


def _tell_workers(catalog: Catalog) -> None:
    """Workers read the removals again when `seeds` rises, and their queue when `epoch` does."""
    catalog.rows("UPDATE crawls SET seeds = seeds + 1, epoch = epoch + 1")


def _delete_files(catalog: Catalog, store: FileStore) -> None:
    while rows := catalog.rows("SELECT path FROM removed_files LIMIT ?", [_FILES_AT_ONCE]):
        for (path,) in rows:
            store.delete(path)
        with catalog.transaction():
            catalog.among("DELETE FROM removed_files WHERE path IN ({each})", [p for (p,) in rows])
