"""Waiting workers, and what an operator does to a crawl."""

import json
import shutil
import signal

from netres.catalog import open_catalog
from netres.crawl.admin import set_state
from tests.faults.scenarios import fan, first_time
from tests.faults.tree import Tree, arm, await_heartbeats, await_start, check_complete, start_worker
from tests.support.crawls import wait_until
from tests.support.web import Reply

KEY = "webpage:start_urls"


def test_a_waiting_worker_takes_pushed_seeds_and_a_bad_one_costs_only_itself(
    cluster, new_site, redis_server
):
    plain, wrapped, client = new_site(), new_site(), redis_server.client()
    client.set(KEY, "not a list")
    worker = start_worker(cluster, wait=1)
    wait_until(lambda: "is not a list" in worker.err)
    client.delete(KEY)
    posted = json.dumps({"url": plain.url("/posted"), "method": "POST"})
    bad = [b"\xff\xfe", b"", b"{", b"{}", b'{"url": 3}', b"file:///x", b'{"a":' * 9999, posted]
    odd = [plain.url("/a\0b"), plain.url("/" + "x" * 99_999), f'{{"url": "{plain.url()}\\ud800"}}']
    urls = fan(plain, 2)
    client.rpush(KEY, *bad, *odd, plain.url())
    wait_until(lambda: cluster.stored() == urls)
    urls |= fan(wrapped, 2)
    client.lpush(KEY, json.dumps({"url": wrapped.url(), "meta": {"job": 1}}))
    wait_until(lambda: cluster.stored() == urls and not client.exists(KEY))
    worker.signal(signal.SIGTERM)
    assert worker.wait().err.count("Dropped a pushed seed") >= len(bad)
    assert "/posted" not in plain.fetched()


def test_a_worker_that_dies_holding_a_pushed_seed_does_not_lose_it(cluster, site, redis_server):
    urls = fan(site, 2)
    redis_server.client().lpush(KEY, site.url())
    arm(cluster, "seed")
    assert start_worker(cluster, wait=1).wait(ok=False).code == -signal.SIGKILL
    start_worker(cluster, wait=1)
    wait_until(lambda: cluster.stored() == urls)


def test_status_shows_workers_and_hosts_and_they_pause_resume_and_stop(
    cluster, new_site, redis_server
):
    site, busy = new_site(), new_site()
    fan(site, 2000)
    fan(busy, 1, first_time(Reply(status=429, headers={"Retry-After": 600})))
    seeds = [site.url(), busy.url()]
    workers = [start_worker(cluster, seeds=seeds, DOWNLOAD_DELAY=0.05) for _ in range(2)]
    await_start(workers)
    wait_until(lambda: cluster.sql("SELECT 1 FROM hosts") and len(cluster.stored()) > 3)
    status = cluster.json("status")
    assert {one["pid"] for one in status["workers"]} == {one.process.pid for one in workers}
    assert [host["host"] for host in status["busiest_hosts"]] == [site.host, busy.host]
    for name in ("blocked_hosts", "resting_hosts"):
        assert [host["host"] for host in status[name]] == [busy.host]

    def is_quiet():
        before = len(site.log)
        await_heartbeats(cluster, 0.5)
        return not redis_server.client().keys("*:leases") and len(site.log) == before and before

    with open_catalog(cluster.config) as catalog:
        set_state(catalog, "webpage", "paused")
        paused_at = wait_until(is_quiet, 30)
        assert [one.process.poll() for one in workers] == [None, None]
        set_state(catalog, "webpage", "running")
        wait_until(lambda: len(site.log) > paused_at + 3)
        set_state(catalog, "webpage", "stopped")
    for worker in workers:
        assert "the same command resumes it" in worker.wait().out
    (crawl,) = cluster.json("status")["crawls"]
    assert (crawl["state"], crawl["workers"]) == ("unfinished", 0)
    assert set(site.fetched().values()) == {1}


def test_import_seen_retry_forget_and_reset(netres, site):
    urls, listed = fan(site, 4), netres.folder / "seen.txt"
    site.add("/1", "", 403)
    listed.write_text(site.url("/0"))
    assert "1 newly listed" in netres.run("import-seen", listed, "--crawl", "webpage").out
    netres.crawl("webpage", seeds=site.url())
    assert netres.stored() == urls - {site.url("/0"), site.url("/1")}
    assert "/0" not in site.fetched() and netres.outcome(site.url("/0")) == "imported"

    site.page("/1", "open now", ["/2"])
    worker = start_worker(netres, wait=1)
    await_start([worker])
    netres.run("forget", site.url("/2"), "--delete")
    assert site.url("/2") not in netres.stored()
    assert "1 queued again" in netres.run("retry").out
    wait_until(lambda: netres.stored() == urls - {site.url("/0")})
    assert site.fetched() == {"/": 1, "/1": 2, "/2": 2, "/3": 1}
    worker.interrupt()

    first_id = netres.item(site.url("/3"))["id"]
    netres.run("reset", "webpage")
    assert "Starting" in netres.crawl("webpage", seeds=site.url()).err
    check_complete(netres, urls)
    assert netres.item(site.url("/3"))["id"] == first_id


def test_repair_during_a_crawl_fetches_damaged_files_again_and_removes_orphans(netres, site):
    tree = Tree([site], 100, documents=0)
    held = tree.hold_at(60)
    worker = start_worker(netres, seeds=tree.seeds)
    assert held.wait(60)
    wait_until(lambda: len(netres.stored()) > 20)
    lost, damaged, *_ = sorted(netres.stored())
    (netres.files / netres.item(lost)["path"]).unlink()
    (netres.files / netres.item(damaged)["path"]).write_bytes(b"rot")
    (netres.files / "webpage" / "stray.html").touch()
    ran = netres.run("verify", "--repair", "--json", ok=False)
    report = json.loads(ran.out)
    found = {one["url"]: one["problem"] for one in report["problems"]}
    assert ran.code == 1 and found == {lost: "missing", damaged: "damaged"}
    assert report["orphans"] == ["webpage/stray.html"]
    tree.open.set()
    worker.wait()
    check_complete(netres, tree.urls)
    assert {url for url, n in tree.fetched().items() if n > 1} == {lost, damaged}


def test_a_lost_store_is_refused_until_it_is_repaired(local, site):
    urls = fan(site, 3)
    local.crawl("webpage", seeds=site.url())
    shutil.rmtree(local.files)
    assert "netres verify --repair" in local.crawl("webpage", ok=False).refusal()
    assert "4 queued again" in local.run("verify", "--repair", ok=False).out
    local.crawl("webpage")
    check_complete(local, urls)


def test_workers_that_share_no_disk_share_a_bucket_and_no_other_store(cluster, site, s3_server):
    cluster.settings["FILES_STORE"] = bucket = f"{s3_server.new_bucket()}/files"
    tree, homes = Tree([site], 80), [cluster.folder / name for name in "abc"]
    tree.open.clear()
    workers = [
        start_worker(cluster, "combined", seeds=tree.seeds, NETRES_HOME=home) for home in homes[:2]
    ]
    await_start(workers)
    tree.open.set()
    for worker in workers:
        worker.wait()
    check_complete(cluster, tree.urls)
    assert not [path for home in homes for path in home.rglob("*") if path.is_file()]
    for store in ("", s3_server.new_bucket()):
        ran = cluster.crawl("combined", ok=False, NETRES_HOME=homes[2], FILES_STORE=store)
        assert f"set FILES_STORE to {bucket}" in ran.refusal()
