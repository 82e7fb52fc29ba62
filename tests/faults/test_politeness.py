"""One polite visitor, by the servers' own logs. Times are checked from below only."""

import json
import time
from email.utils import formatdate

from tests.faults import scenarios
from tests.faults.scenarios import check_gaps, fan, first_time, gate, rest_after
from tests.faults.tree import await_start, check_complete, start_together, start_worker
from tests.support.crawls import wait_until
from tests.support.web import Reply, Site


def most_at_once(site):
    steps = sorted(step for one in site.log for step in ((one.arrived, 1), (one.ended, -1)))
    return max(sum(change for _, change in steps[:n]) for n in range(len(steps)))


def slow_reply(request):
    """A site's latency, without which no two requests would be under way at once."""
    time.sleep(0.1)


def test_delay_crawl_delay_and_retry_after_hold_across_workers(netres, new_site):
    workers = 3 if netres.config.redis_url else 1
    scenarios.politeness(netres, new_site, workers, pages=2, crawl_delay=1, retry_after=2)


def test_slots_concurrency_and_robots_txt_are_shared_by_two_crawls(cluster, new_site):
    spaced, narrow, usual = sites = new_site(), new_site(), new_site()
    fan(spaced, 2)
    fan(narrow, 8, slow_reply)
    fan(usual, 20, slow_reply)
    slots = json.dumps({spaced.host: {"delay": 0.5}, narrow.host: {"concurrency": 2}})
    start, seeds = gate(*sites), [site.url() for site in sites]
    workers = [
        start_worker(cluster, seeds=seeds, crawl=name, DOWNLOAD_SLOTS=slots) for name in "aab"
    ]
    await_start(workers)
    start.set()
    for worker in workers:
        worker.wait()
    check_gaps(spaced, 0.5)
    assert most_at_once(narrow) <= 2 and most_at_once(usual) <= 4
    for site in sites:
        assert set(site.fetched().values()) == {2}
        assert [entry.target for entry in site.log].count("/robots.txt") == 1


def test_hosts_in_trouble_are_backed_off_from_and_no_url_is_abandoned(netres, new_site):
    limited, down, stuck, dated, late = sites = [new_site() for _ in range(5)]

    def come_back_at():
        return Reply(status=503, headers={"Retry-After": formatdate(time.time() + 4, usegmt=True)})

    urls = fan(limited, 3, first_time(Reply(status=429), 2))
    urls |= fan(down, 3, first_time(Reply(status=503), 2))
    urls |= fan(stuck, 3, first_time(lambda: stuck.closed.wait(120) and None))
    urls |= fan(dated, 3, first_time(come_back_at)) | fan(late, 3)
    unready = first_time(Reply(status=503))
    late.route("/robots.txt", lambda r: unready(r) or Reply("User-agent: *\nDisallow: /2"))
    settings = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1, "DOWNLOAD_TIMEOUT": 1.5}
    count, seeds = 2 if netres.config.redis_url else 1, [site.url() for site in sites]
    for worker in start_together(netres, gate(), count, seeds=seeds, **settings):
        worker.wait()
    check_complete(netres, urls - {late.url("/2")})
    for site, status in ((limited, 429), (down, 503)):
        first, second = rest_after(site, status)
        assert first >= 1 and second >= 2
    assert stuck.log[3].arrived - stuck.log[2].arrived >= 1.5 + 1 - 0.4
    assert rest_after(dated, 503)[0] >= 2.5  # a date has whole seconds
    assert [entry.target for entry in late.log[:3]] == ["/robots.txt", "/robots.txt", "/"]
    assert "/2" not in late.fetched()


def test_a_wait_too_long_ends_the_run_and_binds_the_next_and_other_crawls(netres, new_site):
    busy, other = new_site(), new_site()
    fan(busy, 3, first_time(Reply(status=429, headers={"Retry-After": 7200})))
    urls, seeds = fan(other, 3), [busy.url(), other.url()]
    for name in ("a", "a", "b"):
        ran = netres.crawl("webpage", seeds=seeds, crawl=name, CONCURRENT_REQUESTS_PER_DOMAIN=1)
        assert "the same command resumes it" in ran.out
        assert f"{busy.host}: status 429" in ran.out
        assert busy.log[-1].status == 429
    assert netres.stored() == urls | {busy.url()}
    assert netres.outcome(busy.url("/0")) == "queued"


def test_the_default_mode_keeps_the_gap_from_one_run_to_the_next(local, site):
    fan(site, 2)
    for _ in range(2):
        local.crawl("webpage", seeds=site.url(), limit=1, DOWNLOAD_DELAY=3, ROBOTSTXT_OBEY=0)
    assert len(site.log) == 2
    check_gaps(site, 3)


def test_robots_txt_that_never_answers_or_asks_for_days_lets_the_crawl_end(local, new_site):
    broken, well, glacial = new_site(), new_site(), new_site()
    glacial.add("/robots.txt", "User-agent: *\nCrawl-delay: 86400")
    urls, seeds = fan(broken, 2) | fan(well, 2), [broken.url(), well.url(), glacial.url()]
    broken.add("/robots.txt", "", 503)
    ran = local.crawl("webpage", seeds=seeds, NETRES_PATIENCE_SECONDS=1)
    assert f"{broken.host}: robots.txt answers status 503" in ran.out
    assert local.outcome(broken.url()) == "failed" and not broken.fetched()
    assert f"{glacial.host}: its Crawl-delay of 86,400 s" in ran.out
    assert local.outcome(glacial.url()) == "robots" and not glacial.fetched()
    broken.remove("/robots.txt")
    assert "1 queued again" in local.run("retry").out
    assert "Resuming" in local.crawl("webpage").err
    check_complete(local, urls)


def test_hosts_that_have_proved_slow_cannot_take_every_slot(local, new_site):
    slow, quick = new_site(), new_site()

    def slow_then_silent(request):
        slow.closed.wait(1.2 if len(slow.fetched()) <= 5 else 120)

    fan(slow, 50, slow_then_silent)
    # While it rests, the slow host has the worker to itself.
    urls = fan(quick, 20, first_time(Reply(status=429, headers={"Retry-After": 2})))
    worker = start_worker(local, seeds=[slow.url(), quick.url()], CONCURRENT_REQUESTS=4)
    wait_until(lambda: len(quick.fetched()) == len(urls), 50)
    worker.interrupt()


def test_dead_and_silent_hosts_hold_up_no_other(netres, new_site):
    silent, well = new_site(), new_site()
    with Site() as dead:
        pass
    fan(silent, 100, lambda request: silent.closed.wait(120) and None)
    urls = fan(well, 60, lambda request: wait_until(lambda: len(silent.log) > 2) and None)
    worker = start_worker(netres, seeds=[dead.url(), silent.url(), well.url()])
    wait_until(lambda: len(well.fetched()) == len(urls) and netres.stored() >= urls)
    assert all(entry.ended is None for entry in silent.log[2:])
    worker.interrupt()
