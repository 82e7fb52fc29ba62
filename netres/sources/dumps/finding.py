"""Tells which files are tables of a Stack Exchange dump, and which of those belong together."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from netres.errors import NetresError
from netres.extract.qa.stackexchange_sites import SITE
from netres.model.urls import parse
from netres.sources.dumps.dump import Dump, table_of
from netres.sources.dumps.tables import table_name
from netres.store import archives

SEVEN_ZIP = b"7z\xbc\xaf\x27\x1c"

_HEAD = 1 << 16
_TABLES = {"posts", "users", "badges", "comments", "posthistory", "postlinks", "tags", "votes"}
_DUMPS_OWN = (".xml", ".7z", ".txt", ".md")


class DumpFile(NamedTuple):
    tables: set[str]
    inner: list[str]  # the 7z files in it that may hold posts or users
    has_others: bool = False  # it is a 7z with members that no dump has
    has_several_sites: bool = False  # as tables, whose posts would be mixed up


def dump_file(path: Path, is_a_sites: bool = False) -> DumpFile | None:
    """Raises OSError for a 7z that cannot be listed. `is_a_sites`: the user has named its site."""
    with path.open("rb") as file:
        head = file.read(_HEAD)
    if not head.startswith(SEVEN_ZIP):
        tables = _TABLES & {table_name(head)}
        return DumpFile(tables, []) if tables else None
    names = [member.name for member in archives.members(path)]
    if not names:
        raise OSError("it is empty")
    tables = _TABLES & set(map(table_of, names))
    has_others = any(not name.lower().endswith(_DUMPS_OWN) for name in names)
    # Looking into a 7z in a 7z may take an hour, so the names must tell.
    is_a_sites = is_a_sites or bool(_site_in(path.name))
    inner = [
        name
        for name in names
        if name.lower().endswith(".7z")
        and (is_a_sites or _site_in(name) or _table_in(name))
        and _table_in(name) in (None, "posts", "users")
    ]
    if "posts" in tables or inner or (tables and not has_others):
        return DumpFile(tables, inner, has_others, list(map(table_of, names)).count("posts") > 1)
    return None


def find_dumps(files: Mapping[Path, DumpFile], site: str) -> list[Dump]:
    """`site` is what the user gave as `-a sites`."""
    posts = [path for path, file in files.items() if "posts" in file.tables]
    dumps = [Dump(path, _users_for(path, files, len(posts)), _site_of(path)) for path in posts]
    for path, file in files.items():
        by_site: dict[str | None, list[str]] = {}
        for name in file.inner:
            by_site.setdefault(_site_in(name) or _site_of(path), []).append(name)
        dumps += [Dump(path, path, host, tuple(names)) for host, names in by_site.items()]
    if site and len(dumps) != 1:
        raise NetresError("-a sites names the site of one Stack Exchange dump: give one dump")
    return [dumps[0]._replace(site=_read_site(site))] if site else dumps


def _users_for(posts: Path, files: Mapping[Path, DumpFile], dumps: int) -> Path | None:
    """Finds the users' table: in the same 7z, in a file that was given, or in Users.xml or
    X-Users.7z beside the posts.
    """
    given = [path for path, file in files.items() if "users" in file.tables]
    if posts in given:
        return posts
    sites = {_site_of(path) for path in (posts, *given)} - {None}
    if dumps == len(given) == 1 and len(sites) < 2:
        return given[0]
    for name in ("Users", "users"):
        path = posts.with_name(re.sub("(?i)posts", name, posts.name))
        with suppress(OSError):
            if (file := dump_file(path)) and "users" in file.tables:
                return path
    return None


def _table_in(name: str) -> str | None:
    """stackoverflow.com-Posts.7z and Posts.xml.7z both give posts."""
    found = re.search(r"([a-z]+)(?:\.xml)?\.7z$", name.lower())
    return found[1] if found and found[1] in _TABLES else None


def _site_of(path: Path) -> str | None:
    return _site_in(f"{path.absolute().parent.name}/{path.name}")


def _site_in(name: str) -> str | None:
    """Looks in a file's own name, and then in those of its folders."""
    names = (SITE.search(part) for part in reversed(PurePosixPath(name.lower()).parts))
    # Some downloads put the dump's date first, as in 20240402-superuser.com.7z.
    return next((re.sub(r"^[\d-]+-", "", found[0]) for found in names if found), None)


def _read_site(text: str) -> str:
    """Reads a host, a URL, or the API's name for a site, such as math or superuser."""
    name = text.strip().lower()
    for host in (name, f"{name}.com", f"{name}.net"):
        if SITE.fullmatch(host):
            return host
    url = parse(name if "//" in name else f"https://{name}")
    if url is None or "," in name:
        raise NetresError(f"-a sites cannot be {text!r}: give one host, such as superuser.com")
    return url.authority if "." in url.host else f"{url.host}.stackexchange.com"
