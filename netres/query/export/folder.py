"""`--with-files`: the items' files under readable names, and a manifest of them."""

import csv
import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from netres.catalog import Catalog
from netres.errors import NetresError
from netres.links.suffixes import PROGRAM
from netres.model.fields import Item
from netres.model.outcomes import HTML_TYPES, PAGE_TYPES
from netres.query.export.card import card, card_path
from netres.query.export.options import ExportOptions
from netres.query.export.outputs import output, remove_drafts, unwritable
from netres.query.export.records import damaged
from netres.query.export.spreadsheets import csv_writer
from netres.store.filenames import host_folder

MANIFEST = "manifest.csv"
# A later export adds to the same manifest, so its columns are fixed.
_COLUMNS = (
    *("id", "file", "url", "pagetype", "headline", "title", "original_name", "context"),
    *("size", "sha256"),
)
_NAME_BYTES = 120
_COPY = re.compile(r".+-([0-9]{1,18})\.\w+")
_SUFFIX = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,4}$")
# What a content system calls an upload: 20240301153000123.pdf, 9f3c-41aa-b2d0.doc, download.jsp.
_MEANINGLESS = re.compile(
    r"(?:[A-Z]?[\da-f_-]{10,}|[\W\d_]*|file|download|attachment)\.\w+"
    f"|.*{PROGRAM}|[^.]*",
    re.I,
)


@contextmanager
def copying_to(
    folder: Path, catalog: Catalog, options: ExportOptions
) -> Iterator[Callable[[Item, BinaryIO], str]]:
    """Yield a function that copies an item's file and returns its name in the folder.

    The manifest and the card appear when the block succeeds. They keep the items of earlier
    exports, but for those that must not be handed over any more.
    """
    earlier = _read_manifest(folder / MANIFEST)
    renamed: list[str] = []  # the copies that a new headline has replaced
    for below in ("", "*/*/"):
        remove_drafts(folder, below)
    with output(folder / MANIFEST) as manifest:
        write_row, ids = csv_writer(manifest, _COLUMNS), []

        def copy(item: Item, file: BinaryIO) -> str:
            name = _name(item)
            make_folder((folder / name).parent)
            with output(folder / name) as out:
                digest = hashlib.sha256()
                while chunk := file.read(1 << 20):
                    digest.update(chunk)
                    out.write(chunk)
                if digest.hexdigest() != item.sha256:
                    raise damaged(item)
            before = earlier.pop(str(item.id), {})
            # Another collection may have an item of this id. Some file systems ignore case.
            if before.get("url") == item.url and before["file"].casefold() != name.casefold():
                renamed.append(before["file"])
            write_row(item.to_json() | {"file": name})
            ids.append(item.id)
            return name

        yield copy
        _take_out(folder, catalog, "deletions")
        if not options.selection.opt_outs:
            _take_out(folder, catalog, "(SELECT * FROM fileinfo WHERE opt_out IS NOT NULL) AS f")
        for row in earlier.values():
            if (folder / row["file"]).is_file():
                write_row(row)
                ids += [int(row["id"])] if re.fullmatch("[0-9]{1,18}", row["id"]) else []
        with output(card_path(folder)) as file:
            file.write(card(catalog, sorted(ids), options.columns).encode())
    for path in (folder / name for name in renamed):
        if _COPY.fullmatch(path.name) and path.resolve().is_relative_to(folder.resolve()):
            with suppress(OSError):
                path.unlink()


def _take_out(folder: Path, catalog: Catalog, table: str) -> None:
    """Deletes the copies of the items in this table.

    It goes by their names, since the manifest lacks a copy that a killed export made, and one that
    was made under an earlier headline.
    """
    hosts = {host_folder(host) for (host,) in catalog.rows(f"SELECT DISTINCT host FROM {table}")}
    for place in filter(Path.is_dir, (folder / kind / h for kind in PAGE_TYPES for h in hosts)):
        ids = {
            path: int(found[1]) for path in place.iterdir() if (found := _COPY.fullmatch(path.name))
        }
        rows = catalog.among(
            f"SELECT id, host FROM {table} WHERE id IN ({{each}})", [*ids.values()]
        )
        deleted = {id_ for id_, host in rows if host_folder(host) == place.name}
        for path in (path for path, id_ in ids.items() if id_ in deleted):
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise unwritable(path, error) from None
        with suppress(OSError):  # it still has files
            place.rmdir()


def _name(item: Item) -> str:
    """Name the copy, as pdf/cs.example.edu/Lecture 1-17.pdf. The id makes the name unique."""
    stored = PurePosixPath(item.path)
    own = item.original_name or ""
    is_page = item.pagetype in HTML_TYPES
    if is_page or _MEANINGLESS.fullmatch(own):
        words = item.headline or item.title or own
    else:
        words = _SUFFIX.sub("", own)
    words = re.sub(r"[^\w+()-]+", " ", unicodedata.normalize("NFKC", words[:1000]))
    stem = words.strip(" -").encode()[:_NAME_BYTES].decode(errors="ignore").rstrip() or "item"
    # The store's own folders for the type and the host are safe names already.
    return str(PurePosixPath(*stored.parts[:-1][:2], f"{stem}-{item.id}{stored.suffix}"))


def _read_manifest(path: Path) -> dict[str, dict[str, str]]:
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            reader = csv.DictReader(file, restval="")
            if reader.fieldnames == [*_COLUMNS, "truncated"]:
                return {row["id"]: row for row in reader}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, csv.Error):
        pass
    raise NetresError(
        f"{path} is not a manifest that netres wrote: move it, or name another folder"
    )


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from None
