import pytest

from netres.frontier.base import Pace, Politeness
from netres.frontier.connection import connect
from netres.frontier.redis import RedisFrontier


@pytest.fixture
def client(redis_url):
    with connect(redis_url) as client:
        yield client


@pytest.fixture
def worker(client):
    """Makes a handle on the Redis frontier that has joined."""

    def make(name, *, crawl=1, delay=0, concurrency=100, hosts=None, lease=600, join=True):
        politeness = Politeness(Pace(delay, concurrency), hosts or {})
        frontier = RedisFrontier(client, "test", crawl, name, politeness, lease)
        if join:
            frontier.join()
        return frontier

    return make
