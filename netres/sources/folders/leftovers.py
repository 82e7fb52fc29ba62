"""Names the files of a folder that gave no item, by the outcomes that their rows have."""

import os
from pathlib import Path
from urllib.parse import unquote_to_bytes

from netres.catalog import imports
from netres.catalog.base import Catalog
from netres.catalog.crawls import Crawl
from netres.extract.qa.stackexchange_sites import SITE
from netres.links.suffixes import type_by_name
from netres.model.outcomes import HTML_TYPES, Outcome
from netres.sources.copies import ReadProgress
from netres.sources.folders.files import Folder, shown
from netres.sources.inputs import Inputs
from netres.sources.warc.files import is_named_as_archive
from netres.store.filetypes import PACKS


def name_leftovers(catalog: Catalog, crawl: Crawl, inputs: Inputs, reading: ReadProgress) -> None:
    """A file or a pack that could not be read is a fault, and any other file gets a note.

    The rows also tell of files that this run did not read again, since they have not changed.
    """
    folders = inputs.folders
    roots = {folder.path for folder in folders}
    dumps = {dump.posts for dump in inputs.dumps}
    unpacks = bool(crawl.rules.unpack and {*crawl.rules.types} - {*HTML_TYPES})
    for href, outcome, detail in imports.without_items(catalog, crawl.id) if folders else ():
        if not (found := _file_at(href, folders[0], roots)):
            continue
        path, member = found
        name = shown(f"{path}{member}")
        is_pack = unpacks and type_by_name(name) in PACKS
        if member and not is_pack and _is_archive(name):
            is_read = path in dumps or any(one.name.startswith(f"{path}, ") for one in inputs.warcs)
            if not is_read or member.count("!/") > 1:
                reading.fault(f"{name}: netres reads no such file in this pack, so unpack it")
        elif is_pack or (member and outcome == Outcome.FAILED) or not os.access(path, os.R_OK):
            reading.fault(f"{name}: {detail}")
        else:
            reading.note(name, detail or outcome)


def _is_archive(name: str) -> bool:
    """A blog's export may be a Posts.xml too."""
    is_dump = name.endswith("/Posts.xml") and SITE.search(name.lower())
    return bool(is_dump) or is_named_as_archive(name)


def _file_at(href: str, folder: Folder, roots: set[Path]) -> tuple[Path, str] | None:
    """Returns the file if it is still there, with "!/name" if the URL is of a pack's member."""
    for own in (href, href.partition("!/")[0]):
        path = folder.path_of(own)
        is_ours = path and path not in folder.others and roots & {path, *path.parents}
        if path and is_ours and os.path.isfile(path):  # noqa: PTH113 - it never raises
            return path, os.fsdecode(unquote_to_bytes(href.removeprefix(own)))
    return None
