"""A collection made by each release (see make.py) goes on under this code, in both modes."""

import json
import shutil
import sqlite3
from contextlib import closing

import psycopg2
import pytest

from tests.upgrade.make import RELEASED
from tests.upgrade.site import COURSE, FILES, LIBRARY, PAGES, serve

VERSIONS = "SELECT url, id, pagetype, title, path, sha256, revision FROM fileinfo"


def restore(netres, release):
    """Redis starts empty, as after a move to another machine."""
    url = netres.settings.get("NETRES_DATABASE_URL")
    source = release / ("postgres" if url else "sqlite")
    shutil.copytree(source / "files", netres.files)
    shutil.copy(source / "export.cursor", netres.folder)
    script = (source / "catalog.sql").read_text("utf-8").replace("/collection", str(netres.folder))
    if url:
        with closing(psycopg2.connect(url)) as database, database, database.cursor() as cursor:
            cursor.execute(script)
    else:
        with closing(sqlite3.connect(netres.files.parent / "netres.db")) as database:
            database.executescript(script)


def exported(netres):
    lines = netres.run("export", "--cursor", "export.cursor").out.splitlines()
    return {record["url"]: record for record in map(json.loads, lines)}


@pytest.mark.parametrize("release", sorted(RELEASED.iterdir()), ids=lambda path: path.name)
def test_a_released_collection_resumes_updates_exports_and_verifies(netres, release):
    restore(netres, release)
    everything = {*PAGES, *FILES}
    library = {url for url in everything if url.startswith(LIBRARY)}
    before = netres.stored()
    assert before >= everything - library and len(before & library) == 3
    netres.verify()

    changed = f"{COURSE}/new"
    with serve(PAGES | {changed: PAGES[changed] + "<p>A new paragraph."}) as web:
        netres.crawl("combined", crawl="unfinished", **web.env)
        assert netres.stored() == everything and not before & set(web.fetched())

        rows = set(netres.sql(VERSIONS))
        netres.crawl("combined", crawl="finished", refresh="all", **web.env)
        assert set(web.fetched()) >= everything - library
        assert [row[0] for row in set(netres.sql(VERSIONS)) - rows] == [changed]

    # The wait for the next look doubles only if a page's text is read as the release read it.
    days = dict(netres.sql("SELECT url, (due_at - checked_at) / 86400 FROM visited"))
    assert all(days[f"{COURSE}/{name}"] > 1.5 for name in ("notes", "gbk", "week2.docx"))
    assert days[changed] < 1

    records = exported(netres)
    assert set(records) == library | {changed}
    assert "shortest paths" in records[f"{LIBRARY}/reader.pdf"]["text"]
    assert netres.item(f"{COURSE}/q")["pagetype"] == "quiz"
    netres.verify()
