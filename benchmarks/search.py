"""Indexes a large made-up collection and times queries: python -m benchmarks.search"""

import argparse
import json
import os
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date
from itertools import accumulate
from pathlib import Path

import psutil

from netres.catalog.extracts import EXTRACTED, Change, Derived, Extract, save_extracts
from netres.extract.qa.question import Question
from netres.extract.work.extractor import VERSION
from netres.model.urls import parse
from netres.query.search import search, update_index
from netres.query.selection import Selection
from tests.support.collections import Builder, file_row
from tests.support.servers import Postgres

ENGLISH = [f"word{n}" for n in range(50_000)]
CHINESE = [chr(0x4E00 + n % 2503) + chr(0x4E00 + n * 7 % 2999) for n in range(50_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, 50_001)))
FOOTER = "all rights in these pages are held by their authors"
QUERIES = {
    "a word in every item": ("course", {}),
    "a word in every title": ("notes", {}),
    "three words in every item": ("the course notes", {}),
    "ten words in every item": (FOOTER, {}),
    "24 common words": (" ".join([FOOTER, *ENGLISH[:14]]), {}),
    "a word in every item, page 50": ("course", {"offset": 490}),
    "a phrase in every item": ('"the course"', {}),
    "a phrase of ten words in every item": (f'"{FOOTER}"', {}),
    "words of every item, in an order of none": ('"course the"', {}),
    "pairs of every item, in a phrase of none": ('"by their authors the course"', {}),
    "a form of a word that none has": ('"courses"', {}),
    "one Chinese character in every item": ("的", {}),
    "two Chinese characters in every item": ("课程", {}),
    "five Chinese characters in every item": ("课程的讲义", {}),
    "a Chinese phrase in every item": ('"课程的讲义"', {}),
    "two common words that never meet": ("even odd", {}),
    "a common and a rare word": ("course word20000", {}),
    "a middling word": ("word300", {}),
    "a word in no item": ("absent", {}),
}
FILTERS = {
    "one host": Selection(host="host7.example"),
    "a type that none has": Selection("ppt"),
    "a third's language": Selection(language="zh"),
    "a language that none has": Selection(language="fr"),
    "no duplicates, none gone": Selection(duplicates=False, near_duplicates=False, gone=False),
    "one author": Selection(author="author 777."),
    "one month of 20 years": Selection(
        published_since=date(2011, 5, 1), published_until=date(2011, 5, 31)
    ),
    "a crawl of 0.2%": Selection(crawl="tiny"),
    "a crawl of the last 4%": Selection(crawl="small"),
    "a crawl of the last half": Selection(crawl="large"),
}
QUERIES |= {f"a word in every item, {k}": ("course", {"selection": v}) for k, v in FILTERS.items()}
QUERIES |= {
    f"{name}, a crawl of {share}": (query, {"selection": Selection(crawl=crawl)})
    for name, query in {
        "a word in every title": "notes",
        "a phrase in every item": f'"{FOOTER}"',
    }.items()
    for share, crawl in (("4%", "small"), ("the last half", "large"))
}
CRAWLS = ("first", "tiny", "small", "large")


def fill(builder: Builder, items: int, words: int) -> None:
    """Writes the rows and their extracts. Search reads no file, so there are none."""
    catalog, chance = builder.catalog, random.Random(1)
    catalog.batch(
        "INSERT INTO crawls (name, spider, rules) VALUES {each}",
        [(name, "quiz", "{}") for name in CRAWLS],
    )
    for start in range(0, items, 1000):
        rows, derived, visits = [], [], []
        for n in range(start, min(start + 1000, items)):
            chinese = n % 3 == 0
            size = chance.randint(words // 2, words * 3 // 2)
            chosen = chance.choices(CHINESE if chinese else ENGLISH, cum_weights=ZIPF, k=size)
            text = ("，" if chinese else " ").join(chosen)
            common = "the course 课程的讲义 " * chance.randint(1, 4) + ("odd" if n % 2 else "even")
            title = f"Notes {' '.join(chosen[: chance.randint(1, 5)])}"
            question = Question(title, f"{text}\nask their authors {common}\n{FOOTER}")
            stored = json.dumps(question.to_json(), ensure_ascii=False)
            url = parse(f"http://host{n % 200}.example/{n}")
            row = file_row(url, "quiz", title, stored.encode(), f"{n}.html")
            rows.append(row | {"question": stored})
            fields = dict.fromkeys(EXTRACTED) | {
                "language": "zh" if chinese else "en",
                "author": f"Author {chance.randrange(5000)}.",
                "published": date.fromordinal(732_000 + chance.randrange(7300)).isoformat(),
            }
            extract = Extract(fields, *[question.full_text] * 3)
            derived.append(
                Derived(n + 1, url.host, n + 1, row["sha256"], 0, "", extract, Change.ROW)
            )
            met = (n < items / 2, n % 500 == 0, n >= items * 0.96, n >= items / 2)
            visit = (url.key, url.href, url.host, "stored", "page")
            visits += [(crawl, *visit) for crawl, is_met in enumerate(met, 1) if is_met]
        builder.add_rows(rows)
        with catalog.transaction():
            save_extracts(catalog, derived, VERSION)
            catalog.insert("visited", "crawl_id, key, url, host, outcome, role", visits, "")


def kept_postgres(folder: Path) -> Postgres:
    """A server whose data stays in the folder when it has ended."""
    server = Postgres(durable=True)
    if not (folder / "data").exists():
        for name in ("password", "data"):
            shutil.move(server.folder / name, folder / name)
    shutil.rmtree(server.folder / "data", ignore_errors=True)
    (server.folder / "data").symlink_to(folder / "data")
    server.password = (folder / "password").read_text()
    server.url = server.url_of("postgres")
    return server


def cpu_clock(builder: Builder) -> Callable[[], float]:
    """Seconds of CPU that this process and its PostgreSQL backend have used."""
    if builder.catalog.dialect == "sqlite":
        return time.process_time
    backend = psutil.Process(builder.catalog.value("SELECT pg_backend_pid()"))
    return lambda: time.process_time() + sum(backend.cpu_times()[:2])


def measure(database: str, folder: Path, items: int, words: int, only: str) -> None:
    with ExitStack() as stack:
        folder.mkdir(parents=True, exist_ok=True)
        url = stack.enter_context(kept_postgres(folder)).url if database == "postgres" else ""
        builder = stack.enter_context(Builder(folder / "home", url))
        catalog, cpu = builder.catalog, cpu_clock(builder)
        if not catalog.rows("SELECT 1 FROM fileinfo LIMIT 1"):
            fill(builder, items, words)
        began, used = time.perf_counter(), cpu()
        if done := update_index(catalog, builder.store):
            took, used = time.perf_counter() - began, cpu() - used
            print(f"{database}: indexed {done:,} items in {took:.0f} s, {used:.0f} s of CPU")
            if database == "postgres":
                catalog.rows("VACUUM ANALYZE")  # as autovacuum soon would
        print(f"{database}: ms for a query, as the median and worst of 5, and the mean CPU time")
        for name, (query, options) in QUERIES.items():
            if only not in name:
                continue
            times, used = [], cpu()
            for _ in range(5):
                began = time.perf_counter()
                found = search(catalog, query, **options)
                times.append(1000 * (time.perf_counter() - began))
            figures = statistics.median(times), max(times), 1000 * (cpu() - used) / 5
            total = f"{found.total:,}{' ' if found.is_exact else '+'}"
            print(f"  {name:50} {total:>7} found", *(f"{ms:5.0f}" for ms in figures))
        print(f"  load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=350_000)
    parser.add_argument("--words", type=int, default=60, help="in an item, on average")
    parser.add_argument("--database", choices=["sqlite", "postgres"], help="default: both")
    parser.add_argument("--keep", type=Path, help="a folder to build in once, for many runs")
    parser.add_argument("--only", default="", help="time only the queries with this in their name")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        Path(temporary).chmod(0o755)  # PostgreSQL may run as another user
        for database in [args.database] if args.database else ["sqlite", "postgres"]:
            folder = (args.keep or Path(temporary)).absolute() / database
            measure(database, folder, args.items, args.words, args.only)


if __name__ == "__main__":
    main()
