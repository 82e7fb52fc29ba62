"""The guard is tested with raised events and inert stand-ins: nothing here opens a connection."""

import socket
import subprocess
import sys

import loopback_only
import pytest

OUTSIDE = ("192.0.2.1", 80)


@pytest.mark.parametrize(
    "event",
    [
        ("socket.connect", None, OUTSIDE),
        ("socket.connect", None, ("::ffff:192.0.2.1", 80, 0, 0)),
        ("socket.connect", None, ("127.0.0.1.example", 80)),
        ("socket.sendto", None, OUTSIDE),
        ("socket.getaddrinfo", b"site.example", 80, 0, 0, 0),
        ("socket.gethostbyname", "site.example"),
        ("socket.gethostbyaddr", "127.0.0.9"),
    ],
)
def test_the_outside_is_refused(event):
    with pytest.raises(OSError, match="the tests"):
        sys.audit(*event)


def test_loopback_is_told_from_its_lookalikes():
    local = ["127.0.0.1", "127.3.2.1", "::1", "::ffff:127.0.0.1", "LOCALHOST", b"localhost"]
    others = ["", "0.0.0.0", "128.0.0.1", "localhost.example", "::"]
    assert list(filter(loopback_only.is_loopback, local + others)) == local


def test_a_loop_that_raises_no_events_is_refused_too():
    class Loop:
        def getaddrinfo(self, *args, **kwargs):
            return "reached"

        sock_connect = create_connection = create_datagram_endpoint = getaddrinfo

    loopback_only.guard_loop(Loop)
    assert Loop().create_connection(None, "127.0.0.2", 80) == "reached"
    with pytest.raises(socket.gaierror):
        Loop().getaddrinfo("site.example", 80)
    with pytest.raises(PermissionError):
        Loop().sock_connect(None, OUTSIDE)
    with pytest.raises(PermissionError):
        Loop().create_connection(None, host=OUTSIDE[0])


def test_a_second_database_host_is_checked():
    with pytest.raises(PermissionError):
        loopback_only.check_database({"host": "127.0.0.1,192.0.2.1"})


def test_a_python_child_is_guarded():
    script = (
        "import sys, psycopg2, uvloop\n"
        "for entry in uvloop.Loop.getaddrinfo, uvloop.Loop.sock_connect, psycopg2._connect:\n"
        "    assert entry.__code__.co_name == 'checked'\n"
        f"sys.audit('socket.connect', None, {OUTSIDE})"
    )
    child = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "PermissionError: [Errno 13] the tests connect to loopback only" in child.stderr
