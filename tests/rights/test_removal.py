"""`netres remove`: what a place covers, what is deleted, and that it stays away."""

import io
import json
import sqlite3
import threading

import pytest

from netres import removal
from netres.catalog import open_catalog
from netres.cli.main import main
from netres.config import Config
from netres.errors import NetresError
from netres.model.outcomes import Outcome
from netres.query.search import update_index
from netres.store.disk import DiskStore
from tests.support.crawls import wait_until
from tests.support.desk import desk, new_desk, url  # noqa: F401
from tests.support.web import Reply, html_page

PROSE = " ".join(f"Sentence {n} tells of the {n * 7}th lecture's own topic." for n in range(40))


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        (
            "Example.com",
            "http://example.com/ https://www.example.com:8443/a http://example.com./a",
            "http://example.com.evil/ http://myexample.com/ http://a.example.com/ "
            "http://a.org/example.com http://example.com@a.org/",
        ),
        (
            "https://*.example.com/*",
            "http://a.b.example.com/ http://example.com/",
            "http://aexample.com/",
        ),
        ("www.a.edu:8080", "https://a.edu:8080/x", "http://a.edu/x http://a.edu:808/"),
        (
            "https://a.edu/course/",
            "http://a.edu/course http://a.edu/course?p=2 http://a.edu/%63ourse/a.zip!/b.pdf",
            "http://a.edu/course2 http://a.edu/course.pdf http://a.edu/ http://a.edu/x/course",
        ),
        (
            "a.edu/v?id=3",
            "http://a.edu/v?p=1&id=3 http://a.edu/v?id=3!/a.pdf",
            "http://a.edu/v?id=30",
        ),
        (
            "例子.中国/课程",
            "http://xn--fsqu00a.xn--fiqs8s/%BF%CE%B3%CC/a",
            "http://例子.中国/课程表",
        ),
        ("http://[::1]:81/#/a", "http://[::1]:81/#/a/b", "http://[::1]:81/ http://[::1]/#/a"),
    ],
)
def test_what_a_place_covers(text, inside, outside):
    place = removal._read_place(None, text)
    assert [one for one in f"{inside} {outside}".split() if place.covers(one)] == inside.split()


@pytest.mark.parametrize("text", ["", "*", "/course", "a.edu/cs*", "ftp://a.edu", "a*.edu"])
def test_what_is_no_place_is_refused(text):
    with pytest.raises(NetresError):
        removal._read_place(None, text)


def test_results_on_their_way_are_turned_away(desk):  # noqa: F811
    desk.begin("/c/a", "/pack", "/d")
    leased, pack, page = (
        desk.page("/c/a", "A"),
        desk.page("/pack", "B"),
        desk.page("/d", "C", ["/c/b"]),
    )
    pack = pack._replace(records=[*pack.records, desk.record(url("/c/member"), b"D")])
    removal.remove(desk.catalog, desk.config, "a.edu/c")
    desk.commit(leased, pack, page)
    desk.commit(desk.page("/c/b", "E"))
    assert desk.items() == ["/d", "/pack"] and len(list(desk.parts.store.paths())) == 2
    assert desk.outcomes("/c/a", "/c/b", "/c/member") == [Outcome.REMOVED] * 3
    assert removal.undo(desk.catalog, desk.config, "https://www.a.edu/c/") == 3
    assert desk.queued() == ["/c/a", "/c/b", "/pack"]


def test_an_interrupted_removal_is_finished_by_the_same_call(desk, monkeypatch):  # noqa: F811
    desk.begin("/a", "/b")
    desk.commit(desk.page("/a", "A"), desk.page("/b", "B"))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(DiskStore, "delete", lambda *_: 1 / 0)
        removal.remove(desk.catalog, desk.config, "a.edu")
    assert [one.finished for one in removal.list_removals(desk.catalog)] == [False]
    assert desk.items() == [] and len(list(desk.parts.store.paths())) == 2
    removal.remove(desk.catalog, desk.config, "http://www.a.edu/")
    assert [one[2:] for one in removal.list_removals(desk.catalog)] == [(2, True)]
    assert list(desk.parts.store.paths()) == []


def tables_with(catalog, word):
    sqlite = "SELECT name FROM sqlite_master WHERE type = 'table'"
    postgres = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
    names = catalog.rows(sqlite if catalog.dialect == "sqlite" else postgres)
    return [name for (name,) in names if word in str(catalog.rows(f"SELECT * FROM {name}"))]


def test_sqlite_keeps_no_replaced_text_however_it_was_built(tmp_path, monkeypatch):
    def connect(*arguments, real=sqlite3.connect, **options):
        connection = real(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF")  # SQLite's own default, and not Debian's
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect)
    with open_catalog(Config(home=str(tmp_path)), create=True) as catalog:
        catalog.rows("CREATE TABLE texts AS SELECT ? AS text", [PROSE * 20])
        catalog.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        assert b"own topic" in (tmp_path / "netres.db").read_bytes()
        catalog.rows("UPDATE texts SET text = ''")
        catalog.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        assert b"own topic" not in (tmp_path / "netres.db").read_bytes()


def test_a_removal_holds(netres, new_site, capfd, monkeypatch):
    def command(*words):
        settings = [word for pair in netres.settings.items() for word in ("-s", "=".join(pair))]
        return main([*map(str, words), *settings]), "".join(capfd.readouterr())

    doomed, other = new_site(), new_site()
    links = ["/copy", "/near", "/own", (other.url("/linked"), "zebra")]
    doomed.page("/", "zebra home", [(href, "zebra") for href in links[:3]] + links[3:], "zebra")
    doomed.page("/own", "zebra, as it was at first")
    doomed.page("/copy", "The same on both sites")
    doomed.page("/near", f"{PROSE} zebra")
    other.page("/", "Another site", ["/copy", "/near", "/away"])
    other.page("/copy", "The same on both sites")
    other.page("/near", f"{PROSE} horse")
    other.page("/linked", "Only the first site links here")
    other.redirect("/away", doomed.url("/own"))
    netres.crawl("webpage", seeds=doomed.url(), scope="any", redundant="keep")
    doomed.page("/own", "zebra, as it is now")
    again = {"seeds": [doomed.url(), other.url()], "scope": "any", "redundant": "keep"}
    netres.crawl("webpage", refresh="all", **again)
    before, folder = netres.stored(), netres.folder / "handover"
    export = ["export", "--cursor", netres.folder / "cursor", "--with-files", folder]
    assert command(*export)[0] == 0 and len(list(folder.glob(f"*/{doomed.host}/*"))) == 4
    with open_catalog(netres.config) as catalog:
        update_index(catalog, DiskStore(netres.files))
    marked = "SELECT count(duplicate_of), count(near_duplicate_of) FROM fileinfo"
    assert netres.sql(marked) == [(1, 1)]

    monkeypatch.setattr("sys.stdin", io.StringIO("\n"))
    code, said = command("remove", doomed.host)
    assert code == 1 and "4 item(s) (4 webpage) and 1 earlier version" in said
    assert netres.stored() == before

    # A worker is in the middle of a download when the site is removed.
    asked, removed = threading.Event(), threading.Event()

    def slow(request):
        asked.set()
        removed.wait(60)
        return Reply(html_page("zebra, a third time", ["/more"]))

    doomed.route("/", slow)
    running = netres.start("webpage", crawl="second", **again)
    wait_until(asked.is_set)
    assert command("remove", doomed.host, "--yes")[0] == 0
    requests = len(doomed.log)
    removed.set()
    running.wait()
    command("retry")
    netres.crawl("webpage", refresh="all", **again)
    assert len(doomed.log) == requests
    assert netres.stored() == {one for one in before if one.startswith(other.origin)}
    assert netres.sql(marked) == [(0, 0)] and netres.sql("SELECT * FROM versions") == []
    assert netres.outcome(doomed.url("/never-met")) == "removed"
    assert "in the end removed" in netres.why(other.url("/away"))["detail"]
    netres.verify()
    with open_catalog(netres.config) as catalog:
        assert tables_with(catalog, "zebra") == []
        assert catalog.value("SELECT sum(items) FROM search_segments") == 2
    code, said = command(*export)
    gone = {r["url"] for r in map(json.loads, said.splitlines()[:-1]) if r["gone"]}
    assert gone == before - netres.stored()
    assert list(folder.glob(f"*/{doomed.host}")) == []
    listed = (folder / "manifest.csv").read_text() + (folder / "README.md").read_text()
    assert f"{doomed.host}:" not in listed and f"{other.host}:" in listed

    assert "is not a removal" in command("remove", doomed.url("/own"), "--undo")[1]
    assert command("remove", doomed.host, "--undo")[0] == 0
    doomed.page("/", "zebra home", links)
    netres.crawl("webpage", **again)
    assert netres.stored() == before
