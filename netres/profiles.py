"""Loads Q&A site profiles: the built-in ones from a package, and the user's from files."""

import codecs
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

from netres.errors import NetresError
from netres.extract.qa.profile import Profile
from netres.extract.qa.reader import Profiles
from netres.extract.qa.schema import parse_profile


def load_profiles(package: str, extra: Sequence[str] = ()) -> Profiles:
    """`extra` names TOML files or folders of them. They replace built-in ones of their name."""
    profiles: dict[str, Profile] = {}
    sources: dict[str, Path] = {}
    for path in (path for name in extra if name.strip() for path in _files(name.strip())):
        try:
            profile = _parse(path.read_bytes(), str(path))
        except OSError as error:
            raise NetresError(
                f"cannot read profile {path}: {error.strerror}; name a TOML file or a folder"
            ) from None
        if not (earlier := sources.setdefault(profile.name, path)).samefile(path):
            raise NetresError(
                f"profile {path}: key 'name' is {profile.name!r}, as in {earlier}; rename one"
            )
        profiles[profile.name] = profile
    for file in sorted(resources.files(package).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            profile = _parse(file.read_bytes(), file.name)
            profiles.setdefault(profile.name, profile)
    return Profiles(profiles.values())


def _files(name: str) -> list[Path]:
    path = Path(name).expanduser()
    if not path.is_dir():
        return [path]
    # macOS leaves a binary ._name.toml beside each file on a foreign disk.
    if files := sorted(path.glob("[!.]*.[tT][oO][mM][lL]")):
        return files
    raise NetresError(f"no .toml file in the profile folder {path}; put a profile there")


def _parse(data: bytes, source: str) -> Profile:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8-sig", "gb18030"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        return parse_profile(text.replace("\r\n", "\n").replace("\r", "\n"), source)
    raise NetresError(f"profile {source} is not UTF-8, UTF-16 or GBK text; save it as UTF-8")
