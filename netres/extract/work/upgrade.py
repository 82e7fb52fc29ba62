"""Corrects, once, what earlier releases read from files: questions, and old Office files' titles.

A migration lists these items in `upgrades`, but cannot read their files: the store may be out of
reach then, and parsers need child processes. So this runs before their first extraction.
"""

import json
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

from netres.catalog import Catalog
from netres.catalog.extract_queue import Source, load_sources, may_write
from netres.config import Config
from netres.extract.documents.document import read_document
from netres.extract.processes import Processes, Unreadable
from netres.extract.qa.question import Answer, Question, words
from netres.extract.qa.reader import Profiles
from netres.extract.work.extractor import stored_page
from netres.extract.work.pool import process_count
from netres.profiles import load_profiles
from netres.store import FileStore
from netres.store.filetypes import identify

_BATCH = 100
# What an earlier release added to a post's words: a link's target, and the language of its code.
_MARKS = re.compile(r"\]\([^)\s]*\)|<\w+://\S*>|```\S*|\$[^$\n]*\$")
_WORD = re.compile(r"[a-zA-Z]+|[^\W\d_]")


def upgrade_items(
    catalog: Catalog, store: FileStore, config: Config, ids: Sequence[int] | None = None
) -> None:
    """Correct those of these items, or of all, that await it. No revision rises."""
    sql = "SELECT id FROM upgrades"
    rows = catalog.rows(sql) if ids is None else catalog.among(f"{sql} WHERE id IN ({{each}})", ids)
    if not rows or not may_write(catalog):
        return
    processes = Processes(__name__, config.extract_seconds, config.extract_memory_mb)

    def read(source: Source) -> dict[str, str] | None:
        try:
            with store.local_copy(source.path) as file:
                return processes.call(corrections, file.absolute(), source, config.profiles)
        except Unreadable:
            return {}
        except FileNotFoundError:  # it waits until the file is back
            return None

    with ThreadPoolExecutor(process_count(config)) as threads:
        for start in range(0, len(rows), _BATCH):
            done = {id_ for (id_,) in rows[start : start + _BATCH]}
            sources = load_sources(catalog, sorted(done))
            found = list(threads.map(read, sources))
            with catalog.transaction():
                for source, columns in zip(sources, found, strict=True):
                    if columns is None:
                        done.remove(source.id)
                    for name, value in (columns or {}).items():
                        catalog.rows(
                            f"UPDATE fileinfo SET {name} = ?, extracted = 0 "
                            "WHERE id = ? AND revision = ?",
                            [value, source.id, source.revision],
                        )
                catalog.among("DELETE FROM upgrades WHERE id IN ({each})", sorted(done))


def corrections(file: Path, source: Source, own_profiles: str) -> dict[str, str]:
    """Return the row's columns that its file corrects. This parses it: call it in a child."""
    if source.question:
        stored = Question.from_json(source.question)
        fresh = (
            _profiles(own_profiles).read(stored_page(file, source.url, source.encoding)).question
        )
        better = renewed(stored, fresh) if fresh else stored
        as_json = json.dumps(better.to_json(), ensure_ascii=False)
        return {} if better == stored else {"question": as_json}
    with file.open("rb") as opened:
        filetype = identify(opened, source.original_name or "")
    # netres 1.0 read the title past its end, into the bytes that followed.
    title = read_document(file, filetype).title if filetype else ""
    overran = title and title != source.title and source.title.startswith(title)
    return {"title": title} if overran else {}


def renewed(stored: Question, fresh: Question) -> Question:
    """Give the stored question the marks (of code and links) and the dates of a fresh reading.

    The file is the question's first page, so the answers of further pages stay as they are.
    """
    again: dict[object, list[Answer]] = {}
    for answer in fresh.answers:
        again.setdefault((answer.author, answer.url), []).append(answer)

    def renew(old: Answer) -> Answer:
        others = again.get((old.author, old.url), [])
        if new := next((one for one in others if _is_same_post(old, one)), None):
            others.remove(new)
            return replace(old, text=new.text, published=old.published or new.published)
        return old

    text = fresh.text if _is_same_post(stored, fresh) else stored.text
    published = stored.published or fresh.published
    return replace(stored, text=text, published=published, answers=(*map(renew, stored.answers),))


def _is_same_post(stored: Question | Answer, fresh: Question | Answer) -> bool:
    """Your own spider may have stored another text than a profile reads, and that one stays."""
    before, now = ({*_WORD.findall(_MARKS.sub(" ", one))} for one in (stored.text, words(fresh)))
    return 10 * len(before & now) >= 9 * len(before | now)


@cache
def _profiles(own: str) -> Profiles:
    return load_profiles("spiders.profiles", own.split(","))
