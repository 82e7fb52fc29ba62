"""What both frontiers promise. Waits are an hour, or are checked from below only."""

import random
import time

import pytest

from netres.frontier.base import (
    DEATHS_IN_COMPANY,
    MAX_PRIORITY,
    Borrow,
    Entry,
    Exchange,
    Pace,
    Politeness,
    Turn,
)
from netres.frontier.local import LocalFrontier
from tests.support.crawls import wait_until
from tests.support.frontiers import HOUR, await_leases, drain, entries, finish, ids, rest, say, take

about_an_hour = pytest.approx(HOUR, abs=100)


class Workers:
    """One worker after another on one crawl."""

    def __init__(self, request, tmp_path):
        self.redis = request.getfixturevalue("worker") if request.param == "redis" else None
        self.journal = tmp_path / "journal"
        self.deaths = 0

    def __call__(self, delay=0, concurrency=100, hosts=None, join=True):
        if self.redis:
            name = f"w{self.deaths}"
            return self.redis(name, delay=delay, concurrency=concurrency, hosts=hosts, join=join)
        frontier = LocalFrontier(Politeness(Pace(delay, concurrency), hosts or {}), self.journal)
        if join:
            frontier.join()
        return frontier

    def after_a_kill(self, still_open, **pace):
        """The next worker, which has reconciled."""
        self.deaths += 1
        frontier = self(**pace)
        frontier.expire([f"w{self.deaths - 1}"])
        say(frontier, added=still_open)
        return frontier


@pytest.fixture(params=["local", "redis"])
def start(request, tmp_path):
    return Workers(request, tmp_path)


def with_suspects(start, suspects):
    frontier = start()
    for _ in range(DEATHS_IN_COMPANY):
        leases = say(frontier, added=suspects, want=100).leases
        assert [lease.alone for lease in leases] == [False] * len(suspects)
        frontier = start.after_a_kill(suspects)
    return frontier


def test_a_stranger_is_lost_and_changes_nothing(start):
    frontier = start(join=False)
    assert frontier.exchange(Exchange(added=entries("a", 1), want=1)).lost
    frontier.join()
    assert say(frontier, want=1).empty
    frontier.leave()
    assert frontier.exchange(Exchange()).lost


def test_a_borrowed_turn_goes_before_leases_and_counts_like_theirs(start):
    frontier, ask = start(concurrency=1), [Borrow(-1, "a")]
    assert take(frontier, added=entries("a", 1, 2)) == [1]
    assert not say(frontier, borrow=ask).lent
    for turns in ([Turn(1, "a", "ok")], []):  # it may be asked for twice, if an answer was lost
        grant = say(frontier, turns=turns, borrow=ask, want=1)
        assert (list(grant.lent), ids(grant)) == ([(-1, 0, 0)], [])
    assert take(frontier, turns=[Turn(-1, "a", "ok")]) == [2]


def test_a_borrowed_turn_waits_for_the_gap(start):
    frontier, ask = start(delay=1), [Borrow(-1, "a", crawl_delay=HOUR)]
    assert take(frontier, added=entries("a", 1)) == [1]
    assert not say(frontier, borrow=ask).lent
    (lent,) = say(frontier, turns=[Turn(1, "a", "sent")], borrow=ask).lent
    assert (lent.wait, lent.delay) == (about_an_hour, HOUR)
    assert not say(frontier, borrow=[Borrow(-2, "a")]).lent


def test_a_borrowed_turn_ends_with_its_worker(start):
    assert say(start(concurrency=1), borrow=[Borrow(-1, "a")]).lent
    assert take(start.after_a_kill(entries("a", 1), concurrency=1)) == [1]


def test_the_order_holds_across_hosts_at_the_limits_of_id_and_priority(start):
    last = 2**40 - 1
    added = [
        Entry(last, "a", MAX_PRIORITY),
        Entry(7, "b", 1),
        Entry(0, "c"),
        Entry(3, "a"),
        Entry(4, "b"),
        Entry(last - 1, "c"),
        Entry(1, "b", -1),
        Entry(last - 3, "::1", -MAX_PRIORITY),
        Entry(last - 2, "::1", -MAX_PRIORITY),
    ]
    frontier = start()
    say(frontier, added=added[::-1])
    assert [take(frontier, 1) for _ in added] == [[entry.id] for entry in added]


def test_a_priority_out_of_range_makes_no_suspect(start):
    grant = say(start(), added=[Entry(1, "a", -(10**6)), Entry(2, "a", 10**6)], want=2)
    assert [(lease.id, lease.alone) for lease in grant.leases] == [(2, False), (1, False)]


def test_one_host_does_not_take_a_whole_grant(start):
    added = entries("a", 1, 2, 3, 4, 5) + entries("b", 6, 7) + entries("c", 8)
    assert take(start(), 6, added=added) == [1, 6, 8, 2, 7, 3]


def test_dealing_in_rounds_does_not_beat_priority(start):
    added = [Entry(1, "a", 5), Entry(2, "a", 5), Entry(3, "a"), Entry(4, "b")]
    assert take(start(), added=added) == [1, 2, 4, 3]


def await_clock(frontier, seconds):
    """Until the frontier's own clock has moved on by so much."""
    rest(frontier, "clock", seconds)
    wait_until(lambda: not frontier.troubled_hosts())


def call_slow(frontier, *hosts):
    for host in hosts:
        say(frontier, turns=[Turn(0, host, "ok", slow=True)])
        await_clock(frontier, 0.02)  # the order among slow hosts goes by hundredths of a second


def test_slow_hosts_get_only_their_part_of_a_grant(start):
    frontier = start()
    call_slow(frontier, "slow")
    grant = say(frontier, added=entries("slow", 1, 2, 3), want=9, want_slow=0)
    assert not (grant.leases or grant.empty) and grant.wake_in is None
    grant = say(frontier, added=entries("quick", 4, 5), want=9, want_slow=1)
    assert [(one.id, one.slow) for one in grant.leases] == [(1, True), (4, False), (5, False)]
    assert take(frontier, turns=[Turn(1, "slow", "ok", slow=False)], want_slow=0) == [2, 3]


def test_slow_hosts_go_in_turn_within_a_priority_and_are_cleared(start):
    frontier = start()
    call_slow(frontier, "b", "a", "c")
    say(frontier, added=[*entries("a", 1, 2), *entries("b", 3, 4), Entry(5, "c", 1)])
    order = []
    for _ in range(4):
        grant = say(frontier, want=1)
        order += ids(grant)
        finish(frontier, grant.leases)
        await_clock(frontier, 0.02)
    assert order == [5, 3, 1, 4]
    frontier.clear()
    frontier.join()
    assert say(frontier).empty


def test_the_floor_holds_back_lower_priorities(start):
    frontier = start()
    added = [Entry(1, "a", 1), Entry(2, "a", 0), Entry(3, "b", -1)]
    assert take(frontier, added=added, floor=1) == [1]
    assert take(frontier, floor=0) == [2]
    assert take(frontier) == [3]


def test_adding_again_keeps_one_entry_with_the_higher_priority(start):
    frontier = start()
    assert take(frontier, added=entries("a", 9)) == [9]
    say(frontier, added=[*entries("a", 1, 2), Entry(3, "a", 5)])
    again = [Entry(2, "a", 9), Entry(3, "a", -5), Entry(1, "a", wait=HOUR), Entry(9, "a", 9)]
    assert take(frontier, added=again) == [2, 3, 1]
    assert say(frontier, released=[1, 2, 3, 9], want=9).empty


def test_a_waiting_entry_keeps_its_wait_and_holds_up_no_other(start):
    frontier = start()
    assert take(frontier, added=[Entry(1, "a", 9, HOUR), Entry(2, "a")]) == [2]
    grant = say(frontier, released=[2], added=entries("a", 1), want=9)
    assert (ids(grant), grant.empty, grant.wake_in) == ([], False, about_an_hour)


def test_a_retry_comes_back_with_the_priority_that_it_gained(start):
    frontier = start()
    take(frontier, added=entries("a", 1))
    began = time.monotonic()
    say(frontier, released=[1], added=[Entry(1, "a", 0, 0.2), Entry(1, "a", 5), Entry(1, "a")])
    wait_until(lambda: take(frontier, floor=5))
    assert time.monotonic() - began >= 0.19


def test_a_crawl_with_a_lease_out_is_not_empty(start):
    frontier = start()
    grant = say(frontier, added=entries("a", 1), want=1)
    assert (grant.empty, grant.wake_in) == (False, None)
    assert not say(frontier, turns=[Turn(1, "a", "ok")]).empty
    assert say(frontier, released=[1]).empty


def test_a_full_host_wakes_when_a_turn_ends_and_makes_nobody_spin(start):
    frontier = start(concurrency=2, hosts={"b": Pace(0, 1)})
    grant = say(frontier, added=entries("a", 1, 2, 3, 4) + entries("b", 5, 6), want=9)
    assert (ids(grant), grant.wake_in) == ([1, 5, 2], None)
    assert take(frontier, turns=[Turn(1, "a", "sent")]) == []
    assert take(frontier, turns=[Turn(1, "a", "ok")]) == [3]
    assert take(frontier, released=[1]) == []
    assert take(frontier, released=[2]) == [4]


def test_a_worker_that_wants_nothing_is_not_told_to_hurry(start):
    assert say(start(), added=entries("a", 1)).wake_in is None


@pytest.mark.parametrize("event", ["sent", "ok", "failed"])
def test_the_gap_counts_from_sending(start, event):
    frontier = start(delay=HOUR)
    grant = say(frontier, added=entries("a", 1, 2), want=9)
    assert (ids(grant), grant.leases[0].delay, grant.wake_in) == ([1], HOUR, None)
    grant = say(frontier, turns=[Turn(1, "a", event)], added=entries("b", 3), want=9)
    assert (ids(grant), grant.wake_in) == ([3], about_an_hour)


def test_the_end_of_a_slow_download_does_not_start_the_gap_again(start):
    frontier = start(delay=0.1, concurrency=1)
    take(frontier, added=entries("a", 1, 2))
    say(frontier, turns=[Turn(1, "a", "sent")])
    await_clock(frontier, 0.11)
    assert take(frontier, turns=[Turn(1, "a", "ok")]) == [2]


def test_an_unused_turn_costs_no_gap(start):
    frontier = start(delay=HOUR)
    assert take(frontier, added=entries("a", 1, 2, 3)) == [1]
    assert take(frontier, turns=[Turn(1, "a", "unused")]) == [2]
    assert take(frontier, released=[2]) == [3]


def test_a_crawl_delay_that_grew_starts_a_whole_gap(start):
    frontier = start(concurrency=1)
    take(frontier, added=entries("a", 1, 2))
    grant = say(frontier, turns=[Turn(1, "a", "unused", crawl_delay=HOUR)], want=9)
    assert (ids(grant), grant.wake_in) == ([], about_an_hour)
    say(frontier, turns=[Turn(1, "a", "unused", crawl_delay=0.05)])
    assert [(lease.id, lease.delay) for lease in await_leases(frontier)] == [(2, 0.05)]


def test_back_off_doubles_once_a_rest_and_ends_with_a_success(start):
    frontier = start()
    take(frontier, 3, added=entries("a", *range(1, 9)))
    began = time.monotonic()
    grant = say(frontier, turns=[Turn(id, "a", "failed") for id in (1, 2, 3)], want=9)
    assert (ids(grant), grant.wake_in) == ([], pytest.approx(1))
    [lease] = await_leases(frontier)
    assert 0.99 <= lease.failing_for <= time.monotonic() - began + 0.01
    assert say(frontier, turns=[Turn(4, "a", "failed")]).wake_in == pytest.approx(2)
    assert frontier.troubled_hosts()[0].failures == 4
    [lease] = await_leases(frontier)
    grant = finish(frontier, [lease], want=9)
    assert [(lease.id, lease.failing_for) for lease in grant.leases] == [(6, 0), (7, 0), (8, 0)]
    assert frontier.troubled_hosts() == []
    assert say(frontier, turns=[Turn(6, "a", "failed")], added=entries("a", 9)).wake_in is None
    assert frontier.troubled_hosts()[0].resting <= 1


def test_nothing_shortens_a_rest(start):
    frontier = start()
    take(frontier, 3, added=entries("a", 1, 2, 3, 4, 5))
    turns = [Turn(1, "a", "failed", HOUR), Turn(2, "a", "failed", 1), Turn(3, "a", "ok")]
    say(frontier, turns=turns)
    assert say(frontier, want=9).wake_in == about_an_hour


def test_troubled_hosts_come_longest_rest_first(start):
    frontier = start()
    take(frontier, added=entries("a", 1, 2) + entries("well", 3))
    say(frontier, added=entries("b", 4), turns=[Turn(1, "a", "failed", HOUR, 7)])
    rest(frontier, "b", 2 * HOUR)
    assert take(frontier) == []
    b, a = frontier.troubled_hosts()
    assert (b.host, b.failures, a) == ("b", 0, ("a", 1, about_an_hour, 1, 7))
    assert [state.host for state in frontier.troubled_hosts(1)] == ["b"]


def test_join_returns_what_the_worker_does_not_declare(start):
    frontier = start(concurrency=3)
    leases = say(frontier, added=entries("a", 1, 2, 3, 4, 5), want=9).leases
    frontier.join(leases[:2], fetching=[1])
    assert take(frontier) == [3, 4]


def test_leaving_and_coming_back_counts_no_death(start):
    frontier = start()
    for _ in range(DEATHS_IN_COMPANY + 1):
        leases = say(frontier, added=entries("a", 1, 2), want=9).leases
        assert len(leases) == 2
        frontier.leave()
        frontier.join(leases)
        assert take(frontier) == []
        frontier.leave()
        frontier = start()


def test_only_the_poison_page_collects_deaths(start):
    suspects = entries("a", 5, 6)
    frontier = with_suspects(start, suspects)
    others = [Entry(1, "b", MAX_PRIORITY), Entry(2, "a")]
    [lease] = say(frontier, added=others, want=9, floor=MAX_PRIORITY + 9).leases
    assert (lease.id, lease.alone, lease.deaths) == (5, True, 0)
    assert take(frontier) == []
    for deaths in (1, 2):
        frontier = start.after_a_kill(suspects + others)
        [lease] = say(frontier, want=9).leases
        assert (lease.id, lease.alone, lease.deaths) == (5, True, deaths)
    [lease] = finish(frontier, [lease], want=9).leases
    assert (lease.id, lease.alone, lease.deaths) == (6, True, 0)
    assert ids(finish(frontier, [lease], want=9)) == [1, 2]


def test_a_busy_worker_drains_for_a_suspect_but_not_while_its_host_rests(start):
    frontier = with_suspects(start, entries("a", 5))
    added = entries("b", 1, 2)
    grant = say(frontier, turns=[Turn(0, "a", "unused", 0.2)], added=added, want=1)
    assert (ids(grant), grant.drain) == ([1], False)
    wait_until(lambda: not frontier.troubled_hosts())
    grant = say(frontier, want=9)
    assert (ids(grant), grant.drain) == ([], True)
    assert take(frontier, released=[1]) == [5]


def test_a_suspect_stays_one_through_a_retry_and_is_cleared_by_a_release(start):
    frontier = with_suspects(start, entries("a", 5))
    take(frontier)
    say(frontier, released=[5], added=[Entry(5, "a", wait=0.01)])
    assert await_leases(frontier)[0].alone
    say(frontier, released=[5])
    assert not say(frontier, added=entries("a", 5), want=1).leases[0].alone


def test_clear_drops_the_queue_and_keeps_the_clocks(start):
    frontier = with_suspects(start, entries("a", 1))
    take(frontier, added=[Entry(n, f"h{n}") for n in range(10, 2500)])
    say(frontier, added=[Entry(2, "a", wait=HOUR), Entry(3, "resting")])
    rest(frontier, "resting", HOUR)
    frontier.clear()
    assert say(frontier, want=9).empty
    added = [*entries("a", 1, 2), Entry(3, "resting"), Entry(4, "h2499")]
    assert take(frontier, added=added) == [1, 4, 2]


def test_more_due_entries_than_one_exchange_wakes_all_come(start):
    frontier = start()
    say(frontier, added=[Entry(n, f"h{n}", wait=0.01) for n in range(2500)])
    assert sorted(drain(frontier)) == list(range(2500))


@pytest.mark.parametrize("seed", range(4))
def test_random_operations_lose_no_id(start, seed):
    rng = random.Random(seed)
    frontier, unfinished, held, turns = start(concurrency=3), {}, {}, set()
    for step in range(400):
        roll = rng.random()
        if roll < 0.03:
            frontier = start.after_a_kill(list(unfinished.values()), concurrency=3)
            held, turns = {}, set()
        elif roll < 0.08:
            held = {id: lease for id, lease in held.items() if rng.random() < 0.5}
            turns &= held.keys()
            frontier.join(list(held.values()), list(turns))
        ended = [id for id in sorted(turns) if rng.random() < 0.4]
        events = [Turn(id, held[id].host, rng.choice(["ok", "failed"]), 0.001) for id in ended]
        events = [event._replace(slow=rng.random() < 0.5) for event in events]
        released = [id for id in held if rng.random() < 0.3]
        turns -= {*ended, *released}
        added = []
        for id in released:
            del held[id]
            entry = unfinished.pop(id)
            if rng.random() < 0.3:
                added.append(entry)
        for id in rng.sample(range(step + 5), 2):
            added.append(Entry(id, f"h{id % 5}", rng.randint(-2, 2), rng.choice([0, 0, 0.002])))
        unfinished |= {entry.id: entry for entry in added}
        want = rng.randint(0, 6)
        grant = say(frontier, turns=events, released=released, added=added, want=want)
        assert len(grant.leases) <= want and not grant.empty
        for lease in grant.leases:
            assert lease.id not in held and unfinished[lease.id].host == lease.host
            held[lease.id] = lease
            turns.add(lease.id)
            assert sum(held[id].host == lease.host for id in turns) <= 3
        assert len(held) == 1 or not any(lease.alone for lease in held.values())
    frontier.join()
    assert sorted(drain(frontier)) == sorted(unfinished)
