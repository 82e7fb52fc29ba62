"""The file that says how far the last successful export got."""

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from netres.catalog import Catalog
from netres.errors import NetresError
from netres.reports.export.options import ExportOptions
from netres.reports.export.outputs import output, unwritable
from netres.rules.scope import without_www

_VERSION = 1
_MOST_BYTES = 1_000_000


@dataclass(slots=True)
class Position:
    """The revisions to export."""

    after: int
    upto: int  # the export sets it once it is ready to read
    # Version 1.0 told a host from its twin with `www.`, so its cursors still owe the twin's rows.
    exact_host: str | None = None


@contextmanager
def advancing(path: Path, catalog: Catalog, options: ExportOptions) -> Iterator[Position]:
    """The cursor moves to `upto` if the block succeeds."""
    with _locked(path):
        collection, revision = catalog.rows("SELECT id, revision FROM collection")[0]
        filters = asdict(options.selection) | {"query": options.query}
        new = {
            "netres_cursor": _VERSION,
            "collection": collection,
            "filters": json.loads(json.dumps(filters, default=str)),
            "revision": revision,
        }
        position = _position(path, new)
        yield position
        with output(path) as file:
            file.write(json.dumps(new | {"revision": position.upto}, indent=2).encode() + b"\n")


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Also shows, before any work is done, that the cursor's folder can be written."""
    real = path.resolve()
    try:
        file = (real.parent / f".{real.name}.lock").open("a")
    except OSError as error:
        raise unwritable(path, error) from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise NetresError(f"another export is using the cursor {path}: wait for it") from None
        yield


def _position(path: Path, new: dict[str, Any]) -> Position:
    try:
        with path.open("rb") as file:
            old = json.loads(file.read(_MOST_BYTES))
    except FileNotFoundError:
        return Position(0, 0)
    except OSError as error:
        raise NetresError(f"cannot read the cursor {path} ({error.strerror}): check it") from None
    except (ValueError, RecursionError):
        old = None
    if problem := _problem(old if isinstance(old, dict) else {}, new):
        raise NetresError(f"the cursor {path} {problem}, or name a new file to export everything")
    host = old["filters"].get("host")
    return Position(old["revision"], old["revision"], host if isinstance(host, str) else None)


def _problem(old: dict[str, Any], new: dict[str, Any]) -> str:
    if old.get("netres_cursor", _VERSION) != _VERSION:
        return "is from another version of netres: use that version"
    if any(type(old.get(name)) is not type(value) for name, value in new.items()):
        return "is not one that netres wrote: check its name"
    if old["collection"] != new["collection"]:
        return "is another collection's: set NETRES_HOME or NETRES_DATABASE_URL to that one"
    if (used := _in_use(old["filters"])) != _in_use(new["filters"]):
        return f"was made with other filters ({', '.join(used) or 'none'}): give the same ones"
    if not 0 <= old["revision"] <= new["revision"]:
        return "is ahead of the catalog, as after restoring a backup: restore the cursor too"
    return ""


def _in_use(filters: dict[str, Any]) -> list[str]:
    """As NAME=value, spelt alike for a cursor of version 1.0, which had one value and no list."""
    if isinstance(host := filters.get("host"), str):
        filters = filters | {"host": without_www(host)}
    return sorted(
        f"{name}={value}"
        for name, values in filters.items()
        for value in (values if isinstance(values, list) else [values])
        if value not in (None, True)
    )
