import random
from collections import Counter, OrderedDict

import pytest

from netres.errors import NetresError
from netres.seen.lru import HostLru


def tokens(host, count):
    return [f"{host}/{n}".encode() for n in range(count)]


def fill(lru, host, count):
    for token in tokens(host, count):
        lru.learn(host, token)


def held(lru, host):
    return [n for n, token in enumerate(tokens(host, 100)) if not lru.unseen(host, token)]


def test_asking_does_not_teach():
    lru = HostLru()
    assert lru.unseen("a", b"x") and lru.unseen("a", b"x")
    lru.learn("a", b"x")
    assert not lru.unseen("a", b"x")
    assert (lru.hits, lru.misses, len(lru)) == (1, 2, 1)


def test_the_coldest_host_goes_whole_and_its_hits_are_kept():
    lru = HostLru(size=6)
    fill(lru, "a", 3)
    fill(lru, "b", 3)
    lru.unseen("b", b"b/1")
    lru.unseen("a", b"a/0")
    fill(lru, "c", 1)
    assert lru.take_hits() == {b"b/1": 1, b"a/0": 1}
    assert lru.take_hits() == {}
    assert [held(lru, host) for host in "abc"] == [[0, 1, 2], [], [0]]
    assert lru.take_new_hosts() == ["a", "c"]
    fill(lru, "b", 1)
    assert lru.take_new_hosts() == ["b"]


def test_a_full_host_keeps_its_most_hit_half():
    lru = HostLru(host_size=6)
    fill(lru, "a", 6)
    for token in (b"a/0", b"a/0", b"a/2", b"a/2", b"a/3", b"a/3", b"a/5"):
        lru.unseen("a", token)
    lru.learn("a", b"a/6")
    assert held(lru, "a") == [0, 2, 3, 6]


def test_a_returning_host_gets_its_most_hit_urls_and_they_are_not_counted_again():
    lru = HostLru(host_size=6)
    lru.load("a", zip(tokens("a", 9), range(9), strict=True))
    assert (lru.take_hits(), lru.take_new_hosts()) == ({}, [])
    assert held(lru, "a") == [6, 7, 8]


@pytest.mark.parametrize(("size", "host_size"), [(0, 9), (9, 0), (1, 1), (50, 10_000), (60, 7)])
def test_it_never_claims_a_url_that_a_plain_set_lacks(size, host_size):
    dice, lru, learned, hits = random.Random(size), HostLru(size, host_size), set(), Counter()
    for _ in range(20_000):
        host = f"h{int(dice.expovariate(0.4))}"
        token, roll = f"{host}/{int(dice.expovariate(0.03))}".encode(), dice.random()
        if not lru.unseen(host, token):
            assert token in learned
            hits[token] += 1
        elif roll < 0.7:
            lru.learn(host, token)
            learned.add(token)
            assert (len(lru) > 0) == bool(size and host_size)
        elif roll < 0.72:
            lru.load(host, [(one, dice.randrange(99)) for one in tokens(host, 9)])
            learned.update(tokens(host, 9))
        elif roll < 0.721:
            assert lru.take_hits() == hits
            for forgetful in (lru, learned, hits):
                forgetful.clear()
        assert len(lru) == sum(map(len, lru._tables.values())) <= size
        assert len(lru._tables.get(host, ())) <= host_size


def test_a_few_busy_hosts_do_not_evict_each_other_in_turn():
    dice, lru, plain, plain_hits = random.Random(1), HostLru(size=150), OrderedDict(), 0
    for page in range(1500):
        host = "abc"[page % 3]
        for n in (*range(15), *(page // 3 + dice.randrange(60) for _ in range(10))):
            token = f"{host}/{n}".encode()
            if lru.unseen(host, token):
                lru.learn(host, token)
            plain_hits += plain.pop(token, 0)
            plain[token] = 1
            if len(plain) > 150:
                plain.popitem(last=False)
    assert lru.hits >= 0.97 * plain_hits


def test_a_negative_size_is_refused():
    with pytest.raises(NetresError, match="NETRES_LRU_SIZE"):
        HostLru(-1)
