"""Short ways to talk to a frontier in tests."""

import time

from netres.frontier.base import Entry, Exchange, Turn

HOUR = 3600


def say(frontier, **fields):
    grant = frontier.exchange(Exchange(**fields))
    assert not grant.lost
    return grant


def rest(frontier, host, seconds):
    say(frontier, turns=[Turn(0, host, "unused", seconds)])


def entries(host, *ids):
    return [Entry(id, host) for id in ids]


def ids(grant):
    return [lease.id for lease in grant.leases]


def take(frontier, want=100, **fields):
    return ids(say(frontier, want=want, **fields))


def finish(frontier, leases, **fields):
    turns = [Turn(lease.id, lease.host, "ok") for lease in leases]
    return say(frontier, turns=turns, released=[lease.id for lease in leases], **fields)


def await_leases(frontier, want=100):
    deadline = time.monotonic() + 30
    while not (grant := say(frontier, want=want)).leases:
        assert time.monotonic() < deadline, "no lease came"
        time.sleep(min(grant.wake_in or 0.01, 0.05))
    return grant.leases


def drain(frontier):
    """Finishes everything, and returns the ids in the order in which they came."""
    order = []
    while not say(frontier).empty:
        leases = await_leases(frontier)
        order += [lease.id for lease in leases]
        finish(frontier, leases)
    return order
