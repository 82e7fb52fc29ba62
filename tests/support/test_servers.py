import contextlib
import subprocess
import sys
import time

import psutil
import psycopg2
import pytest
import redis

from tests.support.process import ROOT


def query(url, statement):
    with contextlib.closing(psycopg2.connect(url)) as connection, connection:
        cursor = connection.cursor()
        cursor.execute(statement)
        return cursor.fetchall()


def test_postgres_keeps_a_commit_through_a_kill(postgres, database_url):
    query(database_url, "CREATE TABLE t AS SELECT '课件' AS word; SELECT 1")
    postgres.kill()
    with pytest.raises(psycopg2.OperationalError):
        query(database_url, "SELECT 1")
    postgres.start()
    assert query(database_url, "SELECT word, length(word) FROM t") == [("课件", 2)]


def test_postgres_wants_its_password(postgres, database_url):
    with pytest.raises(psycopg2.OperationalError, match="password"):
        query(database_url.replace(postgres.password, "wrong"), "SELECT 1")


def test_redis_comes_back_with_its_data_or_empty(redis_server, redis_url):
    redis_server.client().set("key", "value")
    redis_server.kill()
    with pytest.raises(redis.ConnectionError):
        redis_server.client().ping()
    assert redis_server.start().client().get("key") == b"value"
    assert redis_server.start(empty=True).client().dbsize() == 0


def test_s3_keeps_an_object_and_stays_on_loopback(s3_server):
    bucket = s3_server.new_bucket().removeprefix("s3://")
    s3_server.client().put_object(Bucket=bucket, Key="a/b", Body=b"x" * 9999)
    assert s3_server.client().get_object(Bucket=bucket, Key="a/b")["Body"].read() == b"x" * 9999
    sockets = psutil.Process(s3_server.process.pid).net_connections()
    assert {end.ip for entry in sockets for end in (entry.laddr, entry.raddr) if end} == {
        "127.0.0.1"
    }


def test_a_server_does_not_outlive_a_killed_test_run():
    script = (
        "import os; from tests.support.servers import Redis\n"
        "print(Redis().start().process.pid, flush=True); os.kill(os.getpid(), 9)"
    )
    pid = int(subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True).stdout)
    deadline = time.monotonic() + 60
    with contextlib.suppress(psutil.NoSuchProcess):
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)
