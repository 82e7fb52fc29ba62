"""Workers that die, stall and lose their servers."""

import resource
import signal
import subprocess
from contextlib import contextmanager

import psutil
import pytest

from tests.faults import scenarios
from tests.faults.scenarios import fan, gate
from tests.faults.tree import (
    Tree,
    arm,
    await_heartbeats,
    await_start,
    check_complete,
    start_together,
    start_worker,
)
from tests.support.crawls import wait_until
from tests.support.web import Reply


def test_three_workers_fetch_every_url_exactly_once(cluster, new_site):
    scenarios.no_fault(cluster, Tree([new_site(), new_site()], 200))


def test_kills_between_file_commit_and_release_lose_nothing(cluster, new_site):
    scenarios.kills(cluster, Tree([new_site(), new_site()], 600), count=4)


def test_outages_of_redis_and_postgresql_are_announced_and_lose_nothing(
    cluster, new_site, postgres, redis_server
):
    tree = Tree([new_site(), new_site()], 400)
    scenarios.outages(cluster, tree, postgres, redis_server, seconds=0)


@pytest.mark.parametrize("server", ["redis_server", "postgres"])
def test_robots_txt_that_arrives_during_an_outage_is_kept(cluster, site, server, request):
    server, urls, arrival = request.getfixturevalue(server), fan(site, 2), gate(site)
    worker = start_worker(cluster, seeds=site.url())
    wait_until(lambda: site.log)
    server.kill()
    wait_until(lambda: "Waiting" in worker.err)
    unread = arm(cluster, "robots")
    arrival.set()
    wait_until(lambda: not unread.exists())
    server.start()
    worker.wait()
    check_complete(cluster, urls)
    assert [entry.target for entry in site.log].count("/robots.txt") == 1


def test_the_default_mode_resumes_after_kills_and_ctrl_c(local, site):
    tree = Tree([site], 400, documents=0)
    for count, place in ((40, "file"), (130, "release")):
        tree.at(count, lambda place=place: arm(local, place))
        assert start_worker(local, seeds=tree.seeds).wait(ok=False).code == -signal.SIGKILL
    held = tree.hold_at(300)
    worker = start_worker(local, seeds=tree.seeds)
    assert held.wait(60)
    assert "the same command resumes it" in worker.interrupt().out
    tree.open.set()
    assert "Resuming" in local.crawl("webpage", seeds=tree.seeds).err
    check_complete(local, tree.urls)
    assert tree.repeats() <= 2 * scenarios.REPEATS_A_KILL


def test_a_stalled_worker_loses_its_leases_and_harms_nothing_when_it_wakes(cluster, site):
    tree = Tree([site], 120, documents=0)
    tree.at(30, lambda: arm(cluster, "stall"))
    stalled = start_worker(cluster, seeds=tree.seeds, NETRES_LEASE_SECONDS=2)
    wait_until(lambda: psutil.Process(stalled.process.pid).status() == psutil.STATUS_STOPPED)
    start_worker(cluster).wait()
    rows = cluster.sql("SELECT id, path FROM fileinfo ORDER BY id")
    stalled.signal(signal.SIGCONT)
    stalled.wait()
    assert cluster.sql("SELECT id, path FROM fileinfo ORDER BY id") == rows
    check_complete(cluster, tree.urls)


def test_no_worker_quits_while_another_holds_work_and_a_lease_outlives_its_download(cluster, site):
    tree = Tree([site], 20, documents=0)
    held = tree.hold_at(1)
    workers = [start_worker(cluster, seeds=tree.seeds, NETRES_LEASE_SECONDS=3) for _ in range(2)]
    await_start(workers)
    assert held.wait(60)
    await_heartbeats(cluster, 3.5)
    assert [worker.process.poll() for worker in workers] == [None, None]
    tree.open.set()
    for worker in workers:
        worker.wait()
    assert tree.fetched() == dict.fromkeys(tree.urls, 1)


@pytest.mark.parametrize(
    ("mode", "path"), [("local", "/poison"), ("cluster", "/poison"), ("local", "/unwritable")]
)
def test_a_page_that_kills_its_worker_fails_and_no_other_does(mode, path, site, request):
    netres, urls = request.getfixturevalue(mode), fan(site, 12)
    site.page("/", "root", ["/0", "/1", path, *(f"/{n}" for n in range(2, 12))])
    poison = site.page(path, "beware", ["/0"])
    codes = []
    while 0 not in codes:
        assert len(codes) < 7, "it is never given up"
        codes.append(start_worker(netres, seeds=site.url()).wait(ok=False).code)
    check_complete(netres, urls)
    why = netres.why(poison)
    assert (why["outcome"], why["detail"]) == ("failed", "each worker that took it died")


def test_a_limit_is_exact_over_three_workers(cluster, new_site):
    tree = Tree([new_site(), new_site()], 200, documents=0)
    for worker in start_together(cluster, tree.open, seeds=tree.seeds, limit=77):
        assert "stopped at its limit" in worker.wait().out
    assert len(cluster.stored()) == 77
    cluster.verify()
    start_worker(cluster, seeds=tree.seeds, limit=77).wait()
    assert len(cluster.stored()) == 154


@contextmanager
def small_disk(folder):
    """Yields a way to cramp a process, and one to make room. A tmpfs needs root."""
    folder.mkdir()

    def mount(options):
        command = ["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder]
        return subprocess.run(command, capture_output=True).returncode == 0

    if not mount("size=3m"):
        size = (1 << 20, 1 << 20)
        yield lambda pid: resource.prlimit(pid, resource.RLIMIT_FSIZE, size), lambda: None
        return
    try:
        yield lambda pid: None, lambda: mount("remount,size=100m")
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can cramp a process")
def test_a_full_disk_stops_the_crawl_cleanly_and_it_resumes(netres, site):
    def large(request):
        return Reply(f"<title>{request.path}</title><p>{request.path}<!--{'x' * 1_200_000}-->")

    urls, start = fan(site, 8, large), gate(site)
    with small_disk(netres.folder / "home") as (cramp, make_room):
        worker = start_worker(netres, seeds=site.url())
        cramp(worker.process.pid)
        start.set()
        assert str(netres.folder / "home") in worker.wait(ok=False).refusal()
        assert netres.stored() < urls
        make_room()
        start_worker(netres, seeds=site.url()).wait()
        check_complete(netres, urls)
