"""Several workers and crawls on one Redis."""

import random
import subprocess
import sys
import zipfile

import pytest

from netres.errors import Unavailable
from netres.frontier.base import Entry, Exchange, Turn
from tests.support.crawls import wait_until
from tests.support.frontiers import HOUR, await_leases, drain, entries, finish, ids, say, take
from tests.support.process import ROOT

about_an_hour = pytest.approx(HOUR, abs=100)


@pytest.fixture
def stall(worker, client):
    """Lets a worker's leases run out, by renewing them for a millisecond."""

    def run_out(name, crawl=1, **options):
        say(worker(name, lease=0.001, join=False, crawl=crawl, **options))
        deadline = client.zscore(f"netres:test:crawl:{crawl}:workers", name)
        wait_until(lambda: client.time() > divmod(deadline * 1e6 + 1, 1e6))

    return run_out


def test_a_lease_passes_on_and_the_stalled_workers_release_is_harmless(worker, stall):
    slow, other = worker("slow", concurrency=1), worker("other", concurrency=1)
    leases = say(slow, added=[Entry(1, "a"), Entry(2, "a", 5)], want=9).leases
    assert take(other) == []
    stall("slow")
    assert take(other) == [2]
    assert slow.exchange(Exchange(released=[2])).lost
    slow.join(leases, fetching=[2])
    assert ids(finish(slow, leases, want=9)) == []
    other.leave()
    assert take(slow) == [2]


def test_each_exchange_renews_the_leases(worker, client):
    holder = worker("holder", lease=60)
    take(holder, added=entries("a", 1))
    before = client.zscore("netres:test:crawl:1:workers", "holder")
    say(holder)
    assert before < client.zscore("netres:test:crawl:1:workers", "holder") < before + 60


def test_outages_that_a_worker_survives_make_no_suspect(worker, stall):
    holder, other = worker("holder"), worker("other")
    leases = say(holder, added=entries("a", 1, 2), want=9).leases
    for _ in range(3):
        stall("holder")
        say(other)
        holder.join(leases)
        assert take(other) == []
    holder.leave()
    assert take(other) == [1, 2]


def test_an_id_that_comes_back_to_its_stalled_worker_leaks_no_turn(worker, stall):
    slow, other = worker("slow", concurrency=2), worker("other")
    leases = say(slow, added=entries("a", 1), want=1).leases
    stall("slow")
    assert take(other) == [1]
    slow.join(leases, fetching=[1])
    other.leave()
    assert take(slow) == [1]
    assert take(slow, released=[1], added=entries("a", 2, 3, 4)) == [2, 3]


def test_redis_back_empty_is_lost_and_join_restores_leases_and_turns(worker, redis_server):
    holder = worker("holder", concurrency=2)
    leases = say(holder, added=entries("a", 1, 2, 3, 4), want=9).leases
    redis_server.kill()
    with pytest.raises(Unavailable, match="out of reach"):
        say(holder)
    redis_server.start(empty=True)
    assert holder.exchange(Exchange(want=1)).lost
    holder.join(leases, fetching=[1])
    assert take(worker("other", concurrency=2), added=entries("a", 1, 2, 3, 4)) == [3]


def test_a_restart_that_keeps_the_data_needs_only_the_script_again(worker, redis_server):
    holder = worker("holder")
    take(holder, 1, added=entries("a", 1, 2))
    redis_server.stop()
    redis_server.start()
    assert take(holder) == [2]


def test_a_lost_reply_is_made_good_by_join_and_saying_it_again(worker):
    holder = worker("holder", concurrency=2)
    leases = say(holder, added=entries("a", 1, 2, 3, 4), want=2).leases
    assert ids(finish(holder, leases[:1], want=9)) == [3]
    holder.join(leases, fetching=[2])
    assert ids(finish(holder, leases[:1], want=9)) == [3]
    say(holder, released=[2, 3])
    assert drain(holder) == [4]


@pytest.mark.parametrize("crawl", [1, 2])
def test_the_gap_holds_across_workers_and_crawls(worker, crawl):
    first, second = worker("first", delay=HOUR), worker("second", crawl=crawl, delay=HOUR)
    say(second, added=entries("a", 2))
    assert take(first, added=entries("a", 1)) == [1]
    assert take(second) == []
    say(first, turns=[Turn(1, "a", "sent")])

    def has_learnt_of_the_gap():
        grant = say(second, want=9)
        assert ids(grant) == []
        return grant.wake_in == about_an_hour

    wait_until(has_learnt_of_the_gap)


def test_concurrency_holds_across_crawls_that_use_the_same_ids_and_names(worker):
    first, second = worker("w", concurrency=3), worker("w", crawl=2, concurrency=3)
    assert take(first, added=entries("a", 1, 2)) == [1, 2]
    grant = say(second, added=entries("a", 1, 2, 3), want=9)
    assert (ids(grant), grant.wake_in) == ([1], pytest.approx(0.1, abs=0.001))
    say(first, released=[1])
    assert [lease.id for lease in await_leases(second)] == [2]


def test_a_dead_worker_of_an_abandoned_crawl_does_not_keep_the_host(worker, stall):
    take(worker("dead", crawl=2), added=entries("a", 1))
    living = worker("living", concurrency=1)
    assert take(living, added=entries("a", 7)) == []
    stall("dead", crawl=2)
    assert await_leases(living)[0].id == 7


def test_a_request_that_a_dead_worker_may_have_sent_gets_its_gap(worker):
    take(worker("dead", delay=HOUR), added=entries("a", 1))
    living = worker("living", delay=HOUR)
    living.expire(["dead"])
    grant = say(living, want=9)
    assert (ids(grant), grant.wake_in) == ([], about_an_hour)


@pytest.mark.parametrize(
    "paces",
    [
        [(0, 1), (0, 1), (0, 1)],
        [(0, 8), (0, 8)],
        [(0.02, 1), (0.02, 1)],
        [(0, 8), (0, 1)],
        [(0, 8), (0.2, 8)],
    ],
)
def test_a_greedy_crawl_does_not_starve_the_others(worker, paces):
    crawls = [worker("w", crawl=n, delay=d, concurrency=c) for n, (d, c) in enumerate(paces)]
    held, served = [[] for _ in crawls], [0] * len(crawls)

    def all_were_served():
        for n, frontier in enumerate(crawls):
            # One turn ends, and the next is asked for in the same breath.
            added = entries("a", *range(20))
            leases = finish(frontier, held[n][:1], added=added, want=9).leases
            held[n] = [*held[n][1:], *leases]
            served[n] += len(leases)
        assert sum(map(len, held)) <= paces[0][1]
        return min(served) >= 3

    wait_until(all_were_served)


def test_a_crawl_that_stops_asking_loses_its_place_in_line(worker):
    busy, gone = worker("w", concurrency=1), worker("w", crawl=2, concurrency=1)
    take(busy, added=entries("a", 1, 2))
    take(gone, added=entries("a", 1))
    say(busy, released=[1])
    assert await_leases(busy)[0].id == 2


def test_the_first_worker_does_not_keep_every_turn_of_a_host(worker):
    first, second = worker("first", concurrency=4), worker("second", concurrency=4)
    held = say(first, added=entries("a", *range(1, 999)), want=9, fetching=0).leases
    assert len(held) == 4
    for _ in range(50):  # its request for a share lapses soon, on a busy machine too soon
        if say(second, want=9, fetching=0).leases:
            return
        done = [lease.id for lease in held]
        held = say(first, released=done, want=9, fetching=0).leases
    pytest.fail("the second worker never got a turn")


def test_a_rest_holds_in_every_crawl_and_an_operator_sees_it(worker):
    say(worker("w", crawl=2), turns=[Turn(1, "a", "failed", HOUR)])
    assert take(worker("w"), added=entries("a", 1)) == []
    operator = worker("operator", crawl=3, join=False)
    assert [state.host for state in operator.troubled_hosts()] == ["a"]


def test_clear_spares_other_crawls_and_leaves_only_keys_that_expire(worker, client):
    first, second = worker("w", concurrency=2), worker("w", crawl=2)
    take(first, added=[*entries("a", 1, 2, 3), Entry(4, "b", wait=HOUR), Entry(5, "c")])
    say(first, turns=[Turn(5, "c", "failed")])
    say(second, added=entries("a", 1))
    first.clear()
    assert take(second) == [1]
    for frontier in (first, second):
        frontier.leave()
        frontier.clear()
    keys = client.keys()
    assert keys and all(key.startswith(b"netres:test:") and client.ttl(key) > 0 for key in keys)


@pytest.mark.parametrize("hosts", [1, 2000])
def test_a_queued_url_takes_under_200_bytes(worker, client, hosts):
    frontier = worker("w")
    for at in range(0, 20_000, 5000):
        say(frontier, added=[Entry(n, f"h{n % hosts}.example") for n in range(at, at + 5000)])
    sizes = [client.memory_usage(key, samples=0) for key in client.scan_iter(count=1000)]
    assert sum(sizes) < 200 * 20_000


def test_the_scripts_load_from_a_zipped_egg(tmp_path, redis_url):
    with zipfile.ZipFile(tmp_path / "netres.egg", "w") as egg:
        for path in (ROOT / "netres").rglob("*"):
            if path.suffix in (".py", ".lua"):
                egg.write(path, path.relative_to(ROOT))
    code = f"""
import sys; sys.path.insert(0, "netres.egg")
from redis import Redis
from netres.frontier import base, inbox, redis
assert "netres.egg" in redis.__file__
client = Redis.from_url({redis_url!r})
redis.RedisFrontier(client, "c", 1, "w", base.Politeness(base.Pace(0, 1)), 9).join()
assert inbox.Inbox(client, "seeds").peek(1) == []
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


@pytest.mark.parametrize("seed", range(4))
def test_random_stalls_kills_and_lost_replies_lose_no_id_and_leak_no_turn(worker, seed):
    rng = random.Random(seed)
    workers = {name: worker(name, concurrency=4) for name in "xyz"}
    held, unfinished = {name: {} for name in workers}, set()
    for step in range(600):
        name, roll = rng.choice("xyz"), rng.random()
        frontier, mine = workers[name], held[name]
        if roll < 0.1:
            workers[rng.choice("xyz")].expire([name])
            if roll < 0.04:
                mine.clear()
            continue
        done = [lease for lease in mine.values() if rng.random() < 0.5]
        unfinished -= {lease.id for lease in done}
        unfinished.add(step)
        exchange = Exchange(
            turns=[Turn(one.id, one.host, "ok", slow=rng.random() < 0.5) for one in done],
            released=[lease.id for lease in done],
            added=[Entry(step, f"h{step % 3}", rng.randint(0, 2), rng.choice([0, 0.002]))],
            want=rng.randint(0, 4),
        )
        grant = frontier.exchange(exchange)
        if grant.lost or roll > 0.9:
            frontier.join(list(mine.values()), [id for id in mine if rng.random() < 0.5])
            grant = frontier.exchange(exchange)
        for lease in done:
            del mine[lease.id]
        mine.update({lease.id: lease for lease in grant.leases})
    for frontier in workers.values():
        frontier.leave()
    left = drain(worker("last", concurrency=1))
    assert len(left) == len(set(left)) and unfinished <= set(left)
