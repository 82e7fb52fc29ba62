"""Makes the collections in tests/upgrade/released with the code of a release.

    git worktree add ../released a87f512
    python -m tests.upgrade.make ../released 1.0.0

Each has a finished crawl, an export cursor, and then an unfinished crawl. Add a folder for each
release, and never make an old one again with newer code.
"""

import argparse
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.crawls import Netres
from tests.support.process import find_program
from tests.support.servers import Postgres, Redis
from tests.upgrade.site import COURSE, LIBRARY, serve

RELEASED = Path(__file__).parent / "released"


def dump(home, database_url):
    if not database_url:
        with closing(sqlite3.connect(home / "netres.db")) as database:
            # iterdump cannot read the full-text table, which is empty until the first search.
            query = "SELECT sql FROM sqlite_master WHERE name = 'search_index'"
            (index,) = database.execute(query).fetchone()
            database.execute("DROP TABLE search_index")
            return "\n".join([f"{index};", *database.iterdump(), ""])
    pg_dump = find_program("initdb").resolve().with_name("pg_dump")
    text = subprocess.check_output([pg_dump, "--inserts", "--no-owner", database_url], text=True)
    # Without what only psql, or only this version of the server, understands.
    return re.sub(r"(?m)^(?:--.*|\\.*|SET transaction_timeout.*|)\n", "", text)


def make(target, **settings):
    with tempfile.TemporaryDirectory() as folder, serve() as web:
        netres = Netres(Path(folder), **settings, **web.env)
        netres.crawl("combined", seeds=f"{COURSE}/", crawl="finished")
        netres.run("export", "--cursor", "export.cursor", "-o", "first.jsonl")
        netres.crawl("combined", seeds=f"{LIBRARY}/", crawl="unfinished", limit=3)
        shutil.copytree(netres.files, target / "files")
        shutil.copy(netres.folder / "export.cursor", target)
        text = dump(netres.files.parent, settings.get("NETRES_DATABASE_URL"))
        text = text.replace(folder, "/collection")
        text = re.sub(rf"'{re.escape(socket.gethostname())}(?:/\d+)?'", "'machine'", text)
        (target / "catalog.sql").write_text(text, "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("version")
    args = parser.parse_args()
    os.environ["PYTHONPATH"] = str(args.checkout.resolve())  # comes before this checkout
    make(RELEASED / args.version / "sqlite")
    with Postgres() as postgres, Redis() as redis:
        settings = {"NETRES_DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        make(RELEASED / args.version / "postgres", **settings)


if __name__ == "__main__":
    main()
