"""Lists the files in a folder and all its subfolders, and never leaves it."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from netres.messages import say
from netres.store.base import MARK

LEADS_OUT = say("link_out_of_folder", "it is a link that leads out of the folder, or nowhere")

PassOver = Callable[[Path, str | OSError], None]  # takes a path, and the reason or the error


def files_in(root: Path, pass_over: PassOver, home: Path | None = None) -> Iterator[Path]:
    """Yields the files in the order of their names. `root` has no link in its own path.

    `home` is the collection's folder, which `netres import .` would otherwise read.
    """
    folders = [root]
    while folders:
        try:
            with os.scandir(folder := folders.pop()) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            pass_over(folder, error)
            continue
        inner = []
        for entry in entries:
            path = Path(entry.path)
            try:
                reason = _why_not(entry, path, root, home)
            except OSError as error:
                pass_over(path, error)
                continue
            if reason:
                pass_over(path, reason)
            elif entry.is_dir():
                inner.append(path)
            else:
                yield path
        folders += reversed(inner)


def _why_not(entry: "os.DirEntry[str]", path: Path, root: Path, home: Path | None) -> str | None:
    if entry.name.startswith("."):
        return say("hidden_file", "it is hidden")
    if entry.is_symlink():
        target = Path(os.path.realpath(path))
        if not (target.is_relative_to(root) and target.exists()):
            return LEADS_OUT
        if entry.is_dir() and any(one[0] == "." for one in target.relative_to(root).parts):
            return say("hidden_file", "it is hidden")
        if entry.is_dir():
            return say(
                "link_to_folder", "it is a link to a folder, which is read under its own name"
            )
        path = target
    # Merely closing the catalog's file would make this process lose its locks on it.
    is_catalog = path.parent == home and path.name.startswith("netres.db")
    if is_catalog or path == home or (entry.is_dir() and (path / MARK).exists()):
        return say("of_a_collection", "it belongs to a netres collection")
    return (
        None
        if entry.is_dir() or entry.is_file()
        else say("pipe_or_device", "it is a pipe or a device")
    )
