from concurrent.futures import ThreadPoolExecutor

import pytest
from redis import Redis

from netres.errors import NetresError
from netres.seen.bloom import LocalBloom
from netres.seen.redis_bloom import RedisBloom


def prints(start, stop):
    return [n.to_bytes(20) for n in range(start, stop)]


@pytest.fixture
def client(redis_url):
    with Redis.from_url(redis_url) as client:
        yield client


@pytest.fixture(params=["local", "redis"])
def make(request):
    if request.param == "local":
        return LocalBloom
    return lambda *sizes: RedisBloom(request.getfixturevalue("client"), "f", *sizes)


def test_only_adding_adds_and_a_repeat_in_one_batch_is_noticed(make):
    bloom, (a, b) = make(1000, 0.001), prints(0, 2)
    assert bloom.contains_many([a]) == [False]
    assert bloom.add_many([a, b, a]) == [False, False, True]
    assert bloom.add_many([]) == []
    bloom.clear()
    assert bloom.contains_many([a, b]) == [False, False]


@pytest.mark.parametrize(("capacity", "rate"), [(6000, 0.01), (400, 0.01), (10, 0.5), (1, 0.9)])
def test_past_its_capacity_it_forgets_nothing_and_holds_its_rate(make, capacity, rate):
    bloom = make(capacity, rate)
    bloom.add_many(prints(0, 6000))
    assert all(bloom.contains_many(prints(0, 6000)))
    assert sum(bloom.contains_many(prints(6000, 16_000))) <= 10_000 * rate * 1.1


def test_of_racing_workers_one_wins_each_url(make):
    bloom = make(100, 1e-6)
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(bloom.add_many, [prints(0, 500)] * 4))
    assert {column.count(False) for column in zip(*answers, strict=True)} == {1}


@pytest.mark.parametrize("sizes", [(0, 0.1), (9, 0), (9, 1), (9, float("nan")), (10**12, 0.1)])
def test_bad_sizes_are_refused(make, sizes):
    with pytest.raises(NetresError, match="NETRES_BLOOM_"):
        make(*sizes)


def test_workers_with_other_settings_share_the_stored_geometry(client, redis_url):
    RedisBloom(client, "f", 50, 0.001).add_many(prints(0, 300))
    with Redis.from_url(redis_url, decode_responses=True) as decoding:
        other = RedisBloom(decoding, "f", 99_999, 0.2)
        assert other.add_many(prints(0, 301)) == [True] * 300 + [False]
        other.clear()
    assert client.keys() == []


def test_redis_may_come_back_empty(client):
    bloom = RedisBloom(client, "f", 10, 0.01)
    bloom.add_many(prints(0, 100))
    client.flushall()
    client.script_flush()
    assert bloom.add_many(prints(0, 1) * 2) == [False, True]


def test_the_default_takes_16_bits_a_url_over_several_keys(client):
    RedisBloom(client, "f").add_many(prints(0, 200))
    assert [client.strlen(key) for key in client.keys("f:0:*")] == [4_000_000] * 5
