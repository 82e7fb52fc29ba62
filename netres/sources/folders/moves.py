"""A file that was moved is imported as a duplicate, and then takes its old row's place."""

import os
from collections.abc import Sequence
from urllib.parse import unquote_to_bytes

from netres.catalog import fileinfo
from netres.catalog.base import Catalog
from netres.sources.folders.files import LOCAL_BASE, Folder

_COPIES = """
SELECT n.id, n.key, n.url, o.key, o.url FROM fileinfo n JOIN fileinfo o ON o.id = n.duplicate_of
WHERE n.id > ? AND n.duplicate_of IS NOT NULL AND n.host = 'localhost' AND n.gone_at IS NULL
AND n.url LIKE ? AND o.url LIKE ? ORDER BY n.id LIMIT 1000
"""


def follow_moves(catalog: Catalog, folders: Sequence[Folder]) -> None:
    """The old row stays, as a duplicate. A URL under `-a base` may still be right, and is left."""
    last, has_local = 0, any(one.base == LOCAL_BASE for one in folders)
    while has_local and (rows := catalog.rows(_COPIES, [last, *[f"{LOCAL_BASE}%"] * 2])):
        last = rows[-1][0]
        moved = {
            old_key: key
            for _, key, href, old_key, old_href in reversed(rows)
            if not _is_there(old_href) and _is_there(href)
        }
        with catalog.transaction(), fileinfo.writing(catalog, catalog.now()) as items:
            found = items.find([*moved, *moved.values()])
            for old, new in ((found.get(one), found.get(moved[one])) for one in moved):
                if old and new and new.duplicate_of == old.id:
                    items.mark_duplicate(old, new)


def _is_there(href: str) -> bool:
    """A pack's member is there if its pack is."""
    paths = (one.removeprefix("file://") for one in (href, href.partition("!/")[0]))
    return any(os.path.isfile(unquote_to_bytes(one)) for one in paths)  # noqa: PTH113
