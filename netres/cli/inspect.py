"""`netres inspect`."""

import argparse
from pathlib import Path
from typing import Any
from urllib.parse import quote

from netres.cli.output import add_json_flag, print_json
from netres.config import Config
from netres.lists import read_url
from netres.profiles import load_profiles
from netres.query.inspection import inspect
from netres.settings import NETRES_PROFILE_PACKAGE
from netres.terminal import plain

_SHOWN_CHARACTERS, _SHOWN_LINKS = 300, 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    parser.add_argument("--url", help="where it came from, for its links and its site's profile")
    parser.add_argument("--content-type", default="", help="the header that it was served with")
    parser.add_argument(
        "--profile", action="append", default=[], metavar="TOML", help="a Q&A profile of your own"
    )
    add_json_flag(parser)


def run(args: argparse.Namespace, config: Config) -> int:
    own = [*args.profile, *filter(None, map(str.strip, config.profiles.split(",")))]
    url = read_url(
        args.url or f"http://localhost/{quote(args.file.name, errors='ignore')}", "--url"
    )
    profiles = load_profiles(NETRES_PROFILE_PACKAGE, own)
    found = inspect(args.file, url, args.content_type, profiles, config)
    if args.json:
        print_json(found)
    else:
        print("\n".join(map(plain, _lines(found))))
    return 0


def _lines(found: dict[str, Any]) -> list[str]:
    if found["pagetype"] is None:
        return ["not a page, document, image or video: a crawl would record it as wrong_type"]
    names = ("pagetype", "title", "encoding", "flag", "profile", "blocked", "mismatch")
    lines = [f"{name:<9} {found[name]}" for name in names if found.get(name)]
    lines.append(
        f"text      {len(found['text']):,} characters: {found['text'][:_SHOWN_CHARACTERS]}"
    )
    if question := found["question"]:
        state = "solved" if question["solved"] else "unsolved"
        lines.append(f"question  {state}, {len(question['answers'])} answer(s)")
        lines += [
            f"  {'accepted' if answer['accepted'] else '':<9}{answer['text'][:100]}"
            for answer in question["answers"]
        ]
    for name, label in (("links", "links"), ("quiz_links", "quiz follows")):
        if links := found.get(name):
            lines.append(f"{label:<9} {len(links):,}")
            lines += [f"  {link}" for link in links[:_SHOWN_LINKS]]
    return lines
