"""The file that says how far the last successful export got."""

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from netres.catalog import Catalog
from netres.errors import NetresError
from netres.reports.export.outputs import output, unwritable
from netres.reports.items import Selection

_VERSION = 1
_MOST_BYTES = 10_000


@contextmanager
def advancing(path: Path, catalog: Catalog, selection: Selection) -> Iterator[tuple[int, int]]:
    """The revisions to export, as (after, upto). The cursor moves if the block succeeds."""
    with _locked(path):
        collection, revision = catalog.rows("SELECT id, revision FROM collection")[0]
        new = {
            "netres_cursor": _VERSION,
            "collection": collection,
            "filters": json.loads(json.dumps(asdict(selection), default=str)),
            "revision": revision,
        }
        yield _position(path, new), revision
        with output(path) as file:
            file.write(json.dumps(new, indent=2).encode() + b"\n")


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


def _position(path: Path, new: dict[str, Any]) -> int:
    try:
        with path.open("rb") as file:
            old = json.loads(file.read(_MOST_BYTES))
    except FileNotFoundError:
        return 0
    except OSError as error:
        raise NetresError(f"cannot read the cursor {path} ({error.strerror}): check it") from None
    except (ValueError, RecursionError):
        old = None
    if problem := _problem(old if isinstance(old, dict) else {}, new):
        raise NetresError(f"the cursor {path} {problem}, or name a new file to export everything")
    return int(old["revision"])


def _problem(old: dict[str, Any], new: dict[str, Any]) -> str:
    if old.get("netres_cursor", _VERSION) != _VERSION:
        return "is from another version of netres: use that version"
    if any(type(old.get(name)) is not type(value) for name, value in new.items()):
        return "is not one that netres wrote: check its name"
    if old["collection"] != new["collection"]:
        return "is another collection's: set NETRES_HOME or NETRES_DATABASE_URL to that one"
    if old["filters"] != new["filters"]:
        used = [f"{k}={v}" for k, v in old["filters"].items() if v not in (None, True)]
        return f"was made with other filters ({', '.join(used) or 'none'}): give the same ones"
    if not 0 <= old["revision"] <= new["revision"]:
        return "is ahead of the catalog, as after restoring a backup: restore the cursor too"
    return ""
