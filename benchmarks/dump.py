"""Imports a generated Stack Exchange dump, and measures time and memory.

    python -m benchmarks.dump [--solved 350000] [--cluster] [--keep FOLDER]

Its shape follows beer.stackexchange.com's: 60% of the questions are solved, with 2.3 answers each.
One answer in ten comes at the file's end, far from its question.
"""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

import libarchive
import psutil

from benchmarks.rig import Rig, cpu_of, netres
from netres.catalog import open_catalog
from netres.config import Config

USERS = 100_000
NAME = "superuser.com.7z"


def posts(solved: int) -> Iterator[str]:
    dice = random.Random(1)
    words = ["".join(dice.choices("etaoinshrdlucm", k=dice.randint(2, 9))) for _ in range(5000)]

    def text(count: int) -> str:
        return " ".join(dice.choices(words, k=count))

    shapes = [
        *[lambda: f"<p>{text(dice.randint(20, 70))}</p>\n"] * 3,
        lambda: f"<p>{text(20)} <code>{text(2)}</code> {text(20)}</p>\n",
        lambda: f'<p>{text(25)} <a href="https://example.org/{text(1)}">{text(3)}</a></p>\n',
        lambda: f"<pre><code>{text(8)}\n    {text(8)}\n{text(8)}\n</code></pre>\n",
    ]
    blocks = [escape(dice.choice(shapes)(), {'"': "&quot;", "\n": "&#xA;"}) for _ in range(20_000)]

    def row(number: int, more: str) -> str:
        body = f"&lt;p&gt;{number}&lt;/p&gt;" + "".join(dice.choices(blocks, k=dice.randint(1, 5)))
        date = "2020-05-01T10:00:00.000"
        return (
            f'  <row Id="{number}" {more} CreationDate="{date}" Score="{number % 30}" '
            f'Body="{body}" OwnerUserId="{number % USERS + 1}" LastActivityDate="{date}" '
            'CommentCount="0" ContentLicense="CC BY-SA 4.0" />\r\n'
        )

    yield '\ufeff<?xml version="1.0" encoding="utf-8"?>\r\n<posts>\r\n'
    late, number, count = [], 1, 0
    while count < solved:
        question, answers = number, dice.choice((1, 1, 2, 2, 3, 5))
        is_solved = dice.random() < 0.6
        accepted = f' AcceptedAnswerId="{question + 1}"' * is_solved
        yield row(question, f'PostTypeId="1"{accepted} Title="{text(9)}?" Tags="|{text(1)}|"')
        for answer in range(question + 1, question + 1 + answers):
            if dice.random() < 0.1:
                late.append((answer, question))
            else:
                yield row(answer, f'PostTypeId="2" ParentId="{question}"')
        number, count = question + 1 + answers, count + is_solved
    yield from (row(answer, f'PostTypeId="2" ParentId="{question}"') for answer, question in late)
    yield "</posts>"


def generate(folder: Path, solved: int) -> None:
    users = (f'<row Id="{n}" DisplayName="User {n}" />\n' for n in range(1, USERS + 1))
    tables = {"Posts.xml": posts(solved), "Users.xml": ("<users>\n", *users, "</users>")}
    options = "compression=lzma2,compression-level=0"
    draft = folder / "draft.7z"  # so that --keep never takes a cut file for the dump
    with libarchive.file_writer(str(draft), "7zip", options=options) as archive:
        for name, lines in tables.items():
            with (folder / name).open("w", encoding="utf-8", newline="") as file:
                file.writelines(lines)
            print(f"{name}: {(folder / name).stat().st_size / 1e6:,.0f} MB")
            archive.add_files(str(folder / name), pathname=name)
            (folder / name).unlink()
    draft.rename(folder / NAME)


def measure(path: Path, solved: int, cluster: bool) -> None:
    with Rig() as rig:
        settings, peak, loads = rig.collection(cluster), 0, []
        process = netres(settings, "import", path)
        while not process.has_ended():
            peak = max(peak, _memory())
            loads.append(os.getloadavg()[0])
            time.sleep(0.5)
        usage = process.wait()
        with open_catalog(Config.read(settings)) as catalog:
            stored = catalog.value("SELECT count(*) FROM fileinfo WHERE pagetype = 'quiz'")
        assert stored == solved, process.output
        servers = f", and {cpu_of(rig.postgres):,.0f} s in PostgreSQL" * cluster
    print(
        f"{stored:,} questions in {usage.wall:,.0f} s; CPU {usage.cpu:,.0f} s "
        f"({1000 * usage.cpu / stored:.2f} ms each){servers}; {peak / 2**20:,.0f} MB in all "
        f"processes, {usage.megabytes:,.0f} in the largest; mean load "
        f"{sum(loads) / len(loads):.1f} on {os.cpu_count()} cores"
    )


def _memory() -> int:
    """The resident bytes of the import and its children."""
    try:
        parent = next(one for one in psutil.Process().children() if "import" in one.cmdline())
        return sum(one.memory_info().rss for one in (parent, *parent.children()))
    except (StopIteration, psutil.Error):  # it has just ended
        return 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--solved", type=int, default=350_000)
    parser.add_argument("--cluster", action="store_true", help="on PostgreSQL and Redis")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the dump for the next run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="netres-dump-") as temporary:
        folder = Path(args.keep or temporary) / str(args.solved)
        if not (folder / NAME).exists():
            folder.mkdir(parents=True, exist_ok=True)
            generate(folder, args.solved)
        measure(folder / NAME, args.solved, args.cluster)


if __name__ == "__main__":
    main()
