import pytest

from netres.errors import NetresError
from netres.frontier.inbox import Inbox


@pytest.fixture
def inbox(client):
    return Inbox(client, "seeds")


@pytest.mark.parametrize("push", ["lpush", "rpush"])
def test_two_workers_removing_the_same_seeds_spare_those_pushed_meanwhile(client, inbox, push):
    client.rpush("seeds", b"a", b"\xff\0", b"a", b"b")
    other = Inbox(client, "seeds")
    mine, theirs = inbox.peek(3), other.peek(3)
    assert mine == theirs == [b"a", b"\xff\0", b"a"]
    getattr(client, push)("seeds", b"new")
    inbox.remove(mine)
    other.remove(theirs)
    assert sorted(inbox.peek(9)) == [b"b", b"new"]


def test_a_sorted_set_gives_its_highest_scores_first(client, inbox):
    client.zadd("seeds", {"low": 1, "high": 3, "middle": 2})
    assert inbox.peek(0) == []
    assert inbox.peek(2) == [b"high", b"middle"]
    inbox.remove(inbox.peek(2))
    assert inbox.peek(2) == [b"low"]


def test_a_set_is_emptied_in_batches(client, inbox):
    client.sadd("seeds", "a", "b", "c")
    batches = []
    while batch := inbox.peek(2):
        batches.append(batch)
        inbox.remove(batch)
    assert sorted(batches[0] + batches[1]) == [b"a", b"b", b"c"] and len(batches) == 2


def test_a_key_of_another_type_is_named(client, inbox):
    client.set("seeds", "a")
    with pytest.raises(NetresError, match="seeds is not a list"):
        inbox.peek(1)
