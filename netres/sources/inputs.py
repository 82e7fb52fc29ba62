"""Tells by their bytes what the files of an import are."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from netres.errors import NetresError
from netres.links.suffixes import type_by_name
from netres.model.outcomes import DOCUMENT_TYPES
from netres.model.url_secrets import without_secrets
from netres.model.urls import parse
from netres.sources.dumps.dump import Dump
from netres.sources.dumps.finding import SEVEN_ZIP, DumpFile, dump_file, find_dumps
from netres.sources.folders.files import LOCAL_BASE, OTHER_FILE, Folder, shown, why_no_document
from netres.sources.folders.walk import LEADS_OUT, files_in
from netres.sources.warc.files import (
    ARCHIVE_ENDING,
    PLAIN_STARTS,
    ZIP_ERRORS,
    salvaged,
    warc_at,
    warcs_in_zip,
)
from netres.sources.warc.records import WarcFile
from netres.store.containers import ZIP_MAGIC, zip_names
from netres.store.filetypes import PACKS, guess_kind
from netres.store.signatures import HEAD_BYTES, signature

INPUTS = "_inputs"  # the import spider's argument that holds the files

# A file of such a name that is no archive is a bad download. Browsers and wget add the last part.
_ARCHIVE_NAME = re.compile(
    rf"(?:{ARCHIVE_ENDING}|\.(?:7z|zip|rar|tgz|tar(?:\.[gx]z)?)|^posts\.xml)"
    r"(?:\.(?:part|partial|crdownload|download|open|\d))?$",
    re.IGNORECASE,
)
_XML_ROOT = re.compile(rb"(?:\xef\xbb\xbf|\s|<[?!][^>]*+>)*+<([\w:.-]++)")
_IN_VOLUMES = "it is one of several volumes, which must be unpacked first"
_NO_INPUT = "no Stack Exchange dump (.7z or Posts.xml), web archive, document, page or pack"


@dataclass(slots=True)
class Inputs:
    dumps: list[Dump] = field(default_factory=list)
    warcs: list[WarcFile] = field(default_factory=list)
    folders: list[Folder] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # damage that shows before any reading
    unread: list[tuple[str, str]] = field(default_factory=list)  # each a file and the reason
    has_documents: bool = False  # or pages or packs, as files of their own

    @property
    def has_export(self) -> bool:
        return any(file.is_export for file in self.warcs)


def identify(names: Sequence[str], site: str = "", base: str = "") -> Inputs:
    """Refuses a named file that is of no known kind, and a folder that has none of one."""
    base, sorter = _read_base(base), _Sorter(bool(site))
    inputs, roots = sorter.inputs, []
    for path in _distinct(names):
        try:
            if path.is_dir():
                sorter.add_folder(path)
            else:
                sorter.add_named(path)
        except OSError as error:
            raise NetresError(f"cannot read {error.filename or path}: {error.strerror}") from None
        if path not in sorter.archives:
            roots.append(path)
    inputs.dumps = find_dumps(sorter.dump_files, site)
    used = {path for dump in inputs.dumps for path in (dump.posts, dump.users)}
    unused = [shown(path) for path in sorter.dump_files if path not in used]
    if unused and not (inputs.dumps or inputs.faults or inputs.warcs or inputs.has_documents):
        raise NetresError(f"{unused[0]} holds no posts: add the dump's Posts file")
    inputs.unread = [(name, "it is a table of a dump that holds no posts") for name in unused]
    if base and not inputs.has_documents:
        raise NetresError("-a base gives a folder's documents their URLs, and there are none")
    tops = [path if path.is_dir() else path.parent for path in roots]
    top, others = Path(os.path.commonpath(tops) if base else "/"), frozenset(sorter.archives)
    inputs.folders = [Folder(path, top, base or LOCAL_BASE, others) for path in roots]
    return inputs


class _Sorter:
    def __init__(self, has_site: bool) -> None:
        self.inputs = Inputs()
        self.dump_files: dict[Path, DumpFile] = {}
        self.archives: set[Path] = set()  # the files that are not to be read as documents
        self._has_site = has_site

    def add_named(self, path: Path) -> None:
        if path.exists() and not path.is_file():
            raise NetresError(f"{path} is a pipe or a device, and it is read twice: save it first")
        if not self._add(path):
            advice = "check that its download is whole, or unpack it if netres cannot"
            raise NetresError(f"{shown(path)} is {_NO_INPUT}: {advice}")

    def add_folder(self, folder: Path) -> None:
        faults, has_any = self.inputs.faults, False
        before = len(faults)

        def pass_over(path: Path, reason: str | OSError) -> None:
            """The folder's reader names all that it passes over, but knows no archive."""
            if reason == LEADS_OUT and _ARCHIVE_NAME.search(path.name):
                faults.append(f"{shown(path)}: {reason}, so name it in the command")

        os.scandir(folder).close()  # raises if it cannot be listed
        for path in files_in(folder, pass_over):
            try:
                is_known = self._add(path)
            except OSError:
                is_known = True  # the folder's reader meets the error too, and names it
            has_any |= is_known
            if not is_known and _ARCHIVE_NAME.search(path.name) and not _is_other_xml(path):
                self.archives.add(path)
                faults.append(f"{shown(path)}: {_why_no_archive(path)}")
        if not has_any:
            cause = faults[before] if faults[before:] else "it has none but hidden or other files"
            raise NetresError(f"{shown(folder)} holds {_NO_INPUT}: {cause}")

    def _add(self, path: Path) -> bool:
        """Returns whether the file is of a known kind."""
        head = _head(path)
        if self._add_archive(path, head):
            self.archives.add(path)
            return True
        is_document = why_no_document(path, head) is None
        if _ARCHIVE_NAME.search(path.name):
            is_document = is_document and not guess_kind(head).isdisjoint(PACKS)
        self.inputs.has_documents |= is_document
        return is_document

    def _add_archive(self, path: Path, head: bytes) -> bool:
        """Returns whether it is a dump or a web archive, and nothing besides."""
        if head.startswith(ZIP_MAGIC):
            is_office = "zip" not in guess_kind(head) and not _ARCHIVE_NAME.search(path.name)
            return not is_office and self._add_zip(path)
        # A PDF may start anywhere in a file's head, as it does in a WARC's first record.
        if signature(head) not in ("", "other", "sevenzip") and not head.startswith(PLAIN_STARTS):
            return False
        if not head.startswith(SEVEN_ZIP) and (warc := warc_at(path)):
            self.inputs.warcs.append(warc)
            return True
        try:
            found = dump_file(path, self._has_site)
        except OSError as error:
            if "encrypt" in str(error).lower():
                return False  # its unpacking says that it is locked
            self.inputs.faults.append(f"{_no_members(path)}, so none can be read")
            return True
        if found and found.has_several_sites:
            self.inputs.faults.append(f"{shown(path)} has several Posts.xml, so unpack it first")
        elif found:
            self.dump_files[path] = found
        return bool(found and not found.has_others)

    def _add_zip(self, path: Path) -> bool:
        try:
            warcs = warcs_in_zip(path)
        except ZIP_ERRORS:
            self.inputs.faults.append(_no_members(path))
            self.inputs.warcs += salvaged(path)
            return True
        self.inputs.warcs += warcs
        with path.open("rb") as file:
            names = zip_names(file) or []
        members = [name for name in names if not name.endswith(b"/")]
        is_wacz = b"datapackage.json" in names and not any(map(_is_document, members))
        return bool(warcs) and (is_wacz or len(members) <= len(warcs))


def _is_document(name: bytes) -> bool:
    return type_by_name(name.decode("latin-1")) in DOCUMENT_TYPES


def _distinct(names: Sequence[str]) -> list[Path]:
    """Returns absolute paths, less those that the walk of another will reach."""
    # A link to a file keeps its own name, which may be all that tells a dump's site.
    paths = dict.fromkeys(
        path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        for path in map(Path, names)
    )
    return [path for path in paths if not _is_reached(path, paths)]


def _is_reached(path: Path, paths: dict[Path, None]) -> bool:
    for step in (path, *path.parents):
        if step.name.startswith(".") or step.is_symlink() or not step.exists():
            break
        if step != step.parent and step.parent in paths:
            return True
    return False


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


def _is_other_xml(path: Path) -> bool:
    """A blog's export may be a posts.xml too. A failed download may be XML, as S3's errors are."""
    root = _XML_ROOT.match(_head(path)) if path.suffix.lower() == ".xml" else None
    return root is not None and root[1].lower() not in (b"html", b"error")


def _why_no_archive(path: Path) -> str:
    head = _head(path)
    if _has_volumes(path):
        return _IN_VOLUMES
    if signature(head) == "html":
        return "it is a web page and no archive, as a failed download leaves it"
    reason = why_no_document(path, head)
    return reason if reason and reason != OTHER_FILE else "it is no archive that netres can read"


def _has_volumes(path: Path) -> bool:
    return path.suffix == ".001" or path.with_suffix(".z01").exists()


def _no_members(path: Path) -> str:
    """Says why an archive has no list of members.

    Both a zip and a 7z keep that list at their end.
    """
    if _has_volumes(path):
        return f"{shown(path)}: {_IN_VOLUMES}"
    return f"{shown(path)}, at byte {path.stat().st_size:,}: its list of members is cut or corrupt"


def _read_base(text: str) -> str:
    if not text:
        return ""
    url = parse(text.strip())
    if url is None or "?" in url.href or "#" in text:
        raise NetresError(
            f"-a base cannot be {without_secrets(text)[:200]!r}: give the folder's http(s) URL "
            "with no query, such as https://cs.example.edu/db/"
        )
    return url.href.removesuffix("/") + "/"
