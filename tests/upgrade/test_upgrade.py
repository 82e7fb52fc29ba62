"""A collection made by each release (see make.py) goes on under this code, in both modes."""

import json
import shutil
import sqlite3
from contextlib import closing

import psycopg2
import pytest

from netres.catalog import open_catalog
from netres.crawl.stores import store_for_reading
from netres.reports.search import search, update_index
from netres.reports.selection import Selection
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


def exported(netres, *options):
    lines = netres.run("export", *options).out.splitlines()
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

    records = exported(netres, "--cursor", "export.cursor")
    assert set(records) == library | {changed}
    assert "shortest paths" in records[f"{LIBRARY}/reader.pdf"]["text"]
    assert netres.item(f"{COURSE}/q")["pagetype"] == "quiz"
    netres.verify()


@pytest.mark.parametrize("release", sorted(RELEASED.iterdir()), ids=lambda path: path.name)
def test_a_released_collection_gains_the_derived_fields_with_no_crawl(netres, release):
    restore(netres, release)
    rows = set(netres.sql(VERSIONS))
    records = exported(netres, "--markdown")
    assert set(netres.sql(VERSIONS)) == rows  # so a cursor does not hand everything over again

    notes, week1 = records[f"{COURSE}/notes"], records[f"{COURSE}/week1.pdf"]
    assert notes["headline"] and "Home" not in notes["text"] and "nodes" in notes["markdown"]
    assert "最短路径" in records[f"{COURSE}/gbk"]["text"]
    assert records[f"{COURSE}/q"]["headline"] == "BFS?"
    assert week1["headline"] and week1["pages"] == 1
    assert "a course" in week1["context"]
    assert "a library" in records[f"{LIBRARY}/reader.pdf"]["context"]
    stored = netres.sql("SELECT headline, pages, context FROM fileinfo WHERE id = ?", week1["id"])
    assert stored == [(week1["headline"], 1, week1["context"])]

    with open_catalog(netres.config) as catalog:
        update_index(catalog, store_for_reading(netres.config, catalog))
        found = search(catalog, '"shortest paths" reader.pdf', Selection("pdf"))
    assert [result["url"] for result in found.results] == [f"{LIBRARY}/reader.pdf"]
