import signal
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from netres.errors import StoreError
from netres.frontier.base import Entry, Pace, Politeness, Turn
from netres.frontier.local import LocalFrontier
from tests.support.frontiers import HOUR, entries, ids, say, take
from tests.support.process import ROOT

KILLED = """
import os, pathlib, sys
from netres.frontier.base import *
from netres.frontier.local import LocalFrontier
frontier = LocalFrontier(Politeness(Pace(0, 9)), pathlib.Path(sys.argv[1]))
frontier.join()
frontier.exchange(Exchange(added=[Entry(1, "a"), Entry(22222, "a")], want=2))
frontier.exchange(Exchange(released=[22222]))
assert "redis" not in sys.modules
os.kill(os.getpid(), 9)
"""


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "new" / "folder" / "journal"


def start(journal, delay=0):
    frontier = LocalFrontier(Politeness(Pace(delay, 9)), journal)
    frontier.join()
    return frontier


def test_real_kills_are_counted_against_what_was_still_leased(journal):
    for _ in range(2):
        child = subprocess.run([sys.executable, "-c", KILLED, journal], cwd=ROOT)
        assert child.returncode == -signal.SIGKILL
    frontier = start(journal)
    [first] = say(frontier, added=entries("a", 1, 22222), want=9).leases
    [second] = say(frontier, released=[1], want=9).leases
    assert (first.id, first.alone, second.alone) == (1, True, False)


def test_every_host_gets_a_gap_after_a_kill_and_none_after_a_clean_exit(journal):
    take(start(journal, HOUR), added=entries("a", 1))
    frontier = start(journal, HOUR)
    grant = say(frontier, added=entries("b", 2), want=9)
    assert (ids(grant), grant.wake_in) == ([], pytest.approx(HOUR, abs=100))
    frontier.leave()
    assert not journal.exists()
    assert take(start(journal, HOUR), added=entries("b", 2)) == [2]


@pytest.mark.parametrize(
    "text", [b"", b"[[1], nu", b"\xff\0", b"7", b"[1,2,3]", b"[[1e999],0,[]]", b"[" * 100_000]
)
def test_a_torn_journal_is_harmless(tmp_path, text):
    (tmp_path / "journal").write_bytes(text)
    assert take(start(tmp_path / "journal"), added=entries("a", 1, 2)) == [1, 2]


def test_the_journal_is_written_only_when_leases_change_and_goes_with_the_last(journal):
    frontier = start(journal)
    take(frontier, 1, added=entries("a", 1, 2))
    journal.write_text("untouched")
    say(frontier, added=entries("a", 3), released=[99])
    assert journal.read_text() == "untouched"
    say(frontier, released=[1])
    assert not journal.exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_a_store_error_and_loses_no_lease(tmp_path):
    frontier = start(tmp_path / "journal")
    (tmp_path / "journal").symlink_to("/dev/full")
    with pytest.raises(StoreError, match="No space left"):
        take(frontier, added=entries("a", 1))
    (tmp_path / "journal").unlink()
    frontier.join()
    assert take(frontier) == [1]


def test_a_queued_url_takes_under_100_bytes(journal):
    frontier = start(journal)
    tracemalloc.start()
    try:
        for at in range(0, 30_000, 1000):
            say(frontier, added=[Entry(n, f"h{n % 3000}.example") for n in range(at, at + 1000)])
        assert tracemalloc.get_traced_memory()[0] < 100 * 30_000
    finally:
        tracemalloc.stop()


def test_idle_hosts_are_forgotten_but_no_rest_and_no_failure_of_a_host_with_urls(
    journal, monkeypatch
):
    monkeypatch.setattr("netres.frontier.local._ENOUGH_HOSTS", 5)
    frontier = start(journal)
    failed = [Turn(0, host, "failed", 1e-9) for host in ("idle", "retrying")]
    say(
        frontier,
        turns=[*failed, Turn(0, "resting", "ok", HOUR)],
        added=[Entry(1, "retrying", 0, HOUR)],
    )
    say(frontier, turns=[Turn(0, f"h{n}", "ok") for n in range(9)])
    assert {host.host for host in frontier.troubled_hosts()} == {"retrying", "resting"}


def test_it_is_full_only_of_hosts_that_it_may_deal(journal, monkeypatch):
    monkeypatch.setattr("netres.frontier.local._ENOUGH_HOSTS", 5)
    frontier = start(journal)
    assert say(frontier, added=[Entry(n, f"h{n}") for n in range(1, 7)]).full
    assert not say(frontier, floor=1).full
    assert not say(frontier, want=2).full
