import re
import socket
import subprocess

import pytest
from redis.exceptions import ResponseError

from netres.errors import NetresError, Unavailable
from netres.frontier.base import Pace, Politeness
from netres.frontier.connection import connect, reaching
from netres.frontier.redis import RedisFrontier
from tests.support.frontiers import entries, say, take
from tests.support.process import ROOT, find_program, free_port
from tests.support.servers import Redis


def failure(url, **params):
    with pytest.raises(NetresError) as caught:
        connect(url, params)
    assert "hunter" not in str(caught.value) and "\n" not in str(caught.value)
    assert caught.value.__suppress_context__
    return caught.value


@pytest.mark.parametrize(
    "url",
    [
        "",
        "redis://",
        "127.0.0.1:{port}",
        "http://:hunter2@127.0.0.1:{port}",
        "redis://:hunter2@127.0.0.1:port",
        "redis://:hunter/2@127.0.0.1:{port}",
        "redis://:hunter#2@127.0.0.1:{port}",
        "redis://:hunter2@[::1",
        "redis://127.0.0.1:{port}/first",
        "redis://127.0.0.1:{port}/9999",
        "redis://127.0.0.1:{port}?password=hunter2&socket_timeout=soon",
        "redis://127.0.0.1:{port}?hunter=2",
    ],
)
def test_a_bad_url_is_not_waited_for(redis_url, redis_server, url):
    error = failure(url.format(port=redis_server.port))
    assert type(error) is NetresError and "REDIS_URL" in str(error)


def test_a_wrong_or_missing_password_is_not_waited_for():
    with Redis() as server, server.client() as admin:
        admin.config_set("requirepass", "hunter2")
        for login in ("", ":hunter3@"):
            error = failure(f"redis://{login}127.0.0.1:{server.port}")
            assert type(error) is NetresError and "password" in str(error)
        with connect(server.url, {"password": "hunter2"}) as client:
            assert client.ping()


def test_the_manuals_url_signs_in_both_netres_and_redis_cli():
    shown = re.search(r"REDIS_URL=(\S+)@", (ROOT / "docs/cluster.md").read_text())[1]
    with Redis() as server, server.client() as admin:
        admin.config_set("requirepass", "PASSWORD")
        url = f"{shown}@127.0.0.1:{server.port}/0"
        with connect(url, {}) as client:
            assert client.ping()
        command = [find_program("redis-cli"), "-u", url, "ping"]
        assert subprocess.run(command, capture_output=True, text=True).stdout == "PONG\n"


def test_a_closed_port_and_a_silent_one_are_unavailable_after_one_try():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        url = f"redis://:hunter2@127.0.0.1:{listener.getsockname()[1]}"
        assert isinstance(failure(url), Unavailable)
        listener.listen()
        assert isinstance(failure(url, socket_timeout=0.1, retry_on_timeout=True), Unavailable)
        listener.setblocking(False)
        listener.accept()[0].close()
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    ("spoil", "mend", "words"),
    [
        ("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0", "out of memory"),
        ("REPLICAOF 127.0.0.1 {port}", "REPLICAOF NO ONE", "read-only"),
        ("CONFIG SET min-replicas-to-write 1", "CONFIG SET min-replicas-to-write 0", "replicas"),
    ],
)
def test_a_redis_that_refuses_writes_is_unavailable_and_applies_nothing(
    client, worker, spoil, mend, words
):
    frontier = worker("w")
    say(frontier, added=entries("a", 1))
    with socket.socket() as primary:
        primary.bind(("127.0.0.1", 0))
        client.execute_command(*spoil.format(port=primary.getsockname()[1]).split())
        try:
            with pytest.raises(Unavailable, match=words):
                take(frontier, added=entries("a", 2))
        finally:
            client.execute_command(*mend.split())
    assert take(frontier) == [1]


def test_a_failed_save_is_unavailable_but_a_bug_is_not_hidden(client):
    with pytest.raises(Unavailable, match="disk"), reaching(client):
        client.eval("return redis.error_reply('MISCONF Errors writing to the AOF file')", 0)
    with pytest.raises(ResponseError), reaching(client):
        client.eval("return nil + 1", 0)


@pytest.mark.parametrize("policy", ["noeviction", "volatile-lru", "allkeys-random"])
def test_a_worker_is_warned_of_a_redis_that_evicts(client, redis_url, caplog, policy):
    client.config_set("maxmemory-policy", policy)
    try:
        connect(redis_url, {}).close()
    finally:
        client.config_set("maxmemory-policy", "noeviction")
    assert (f"maxmemory-policy is {policy}" in caplog.text) == (policy != "noeviction")


def test_a_redis_cluster_is_refused():
    with Redis(cluster_enabled="yes", cluster_port=free_port()) as server:
        for url in (server.url, server.url.replace("/0", "/1")):
            error = failure(url)
            assert type(error) is NetresError and "Redis Cluster" in str(error)
        with server.client() as admin:
            admin.execute_command("ACL SETUSER default -info")
        with connect(server.url) as client, pytest.raises(NetresError, match="Redis Cluster"):
            RedisFrontier(client, "test", 1, "w", Politeness(Pace(0, 1)), 1).join()
