"""Real PostgreSQL, Redis and S3 servers on loopback, private to a test run or a benchmark."""

import contextlib
import json
import os
import pwd
import secrets
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psycopg2
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.support.process import Server, find_program, free_port


class Postgres(Server):
    """`durable=True` turns fsync on, for benchmarks. A kill -9 loses no commit either way."""

    user = "netres"
    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave

    def __init__(self, *, durable=False, **settings):
        self._programs = find_program("initdb").resolve().parent
        super().__init__()
        self.password = f"secret{secrets.token_hex(8)}"
        self.url = self.url_of("postgres")
        self._settings = {
            "port": self.port,
            "listen_addresses": "127.0.0.1",
            "unix_socket_directories": "",
            "dynamic_shared_memory_type": "mmap",  # in the folder, so a kill leaks nothing
            "max_connections": 200,
            "fsync": "on" if durable else "off",
            **settings,
        }
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            self._run_as = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (self.folder, self.folder / "password"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        locale = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        options = f"-D data -U {self.user} -E UTF8 --locale={locale} --no-sync"
        options += " --pwfile=password --auth=scram-sha-256"
        done = subprocess.run(
            [self._programs / "initdb", *options.split()],
            cwd=self.folder,
            capture_output=True,
            text=True,
            **self._run_as,
        )
        if done.returncode:
            raise RuntimeError(f"initdb failed:\n{done.stderr}")

    def command(self):
        settings = [f"--{name}={value}" for name, value in self._settings.items()]
        return [self._programs / "postgres", "-D", "data", *settings]

    def is_ready(self):
        try:
            self._execute("SELECT 1")
        except psycopg2.OperationalError:
            return False
        return True

    def url_of(self, database):
        return f"postgresql://{self.user}:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of a new, empty UTF-8 database."""
        name = f"test_{secrets.token_hex(6)}"
        self._execute(f"CREATE DATABASE {name}")
        return self.url_of(name)

    def drop_database(self, url):
        self._execute(f"DROP DATABASE IF EXISTS {url.rpartition('/')[2]} WITH (FORCE)")

    def _execute(self, statement):
        with contextlib.closing(psycopg2.connect(self.url, connect_timeout=30)) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)


class Redis(Server):
    """Keeps an append-only file, so `start()` brings the data back and `start(empty=True)` not."""

    def __init__(self, **settings):
        self._program = find_program("redis-server")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self._settings = {
            "port": self.port,
            "bind": "127.0.0.1",
            "save": "",
            "appendonly": "yes",
            "appendfsync": "no",
            **{name.replace("_", "-"): value for name, value in settings.items()},
        }
        self._generation = 0

    def start(self, *, empty=False):
        if empty:
            self.kill()
            self._generation += 1
        return super().start()

    def command(self):
        data = self.folder / f"data{self._generation}"
        data.mkdir(exist_ok=True)
        pairs = {"dir": data, **self._settings}.items()
        return [
            self._program,
            *(word for name, value in pairs for word in (f"--{name}", f"{value}")),
        ]

    def client(self):
        return redis.Redis.from_url(self.url, retry=Retry(NoBackoff(), 0))

    def is_ready(self):
        try:
            with self.client() as client:
                return client.ping()
        except (redis.ConnectionError, redis.TimeoutError):
            return False


class S3(Server):
    """SeaweedFS. `env` holds the AWS_* variables that lead a client to it.

    A first start takes three seconds; one after a kill takes up to thirty.
    """

    stop_signal = signal.SIGKILL  # its orderly shutdown idles for many seconds

    def __init__(self):
        self._program = find_program("weed")
        super().__init__()
        self.url = f"http://127.0.0.1:{self.port}"
        key, secret = "netres", f"secret{secrets.token_hex(12)}"
        self.env = {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        identity = {
            "name": key,
            "credentials": [{"accessKey": key, "secretKey": secret}],
            "actions": ["Admin", "Read", "Write", "List", "Tagging"],
        }
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        self._options = {
            "dir": self.folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.peers": "none",
            "master.volumeSizeLimitMB": 1024,
            "volume.max": 1000,  # each bucket takes volumes of its own
            "volume.minFreeSpace": "10MiB",
            "filer": "true",
            "filer.localSocket": self.folder / "filer.sock",
            "s3": "true",
            "s3.config": self.folder / "s3.json",
            "s3.localSocket": self.folder / "s3.sock",
            "s3.port": self.port,
            "s3.port.grpc": free_port(),
            "s3.port.iceberg": 0,
        }
        for part in ("master", "volume", "filer"):
            self._options |= {f"{part}.port": free_port(), f"{part}.port.grpc": free_port()}

    def command(self):
        return [self._program, "server", *(f"-{k}={v}" for k, v in self._options.items())]

    def client(self):
        import boto3
        from botocore.config import Config

        return boto3.client(
            "s3",
            endpoint_url=self.url,
            aws_access_key_id=self.env["AWS_ACCESS_KEY_ID"],
            aws_secret_access_key=self.env["AWS_SECRET_ACCESS_KEY"],
            region_name=self.env["AWS_DEFAULT_REGION"],
            config=Config(proxies={}, retries={"total_max_attempts": 1}, defaults_mode="legacy"),
        )

    def is_ready(self):
        """It listens before it can store, so only a write tells."""
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            socket.create_connection(("127.0.0.1", self.port)).close()
            client = self.client()
            with contextlib.suppress(ClientError):  # it exists after a restart
                client.create_bucket(Bucket="ready")
            client.put_object(Bucket="ready", Key="probe", Body=bytes(4096))
        except (OSError, BotoCoreError, ClientError):
            return False
        return True

    def close(self):
        super().close()
        # SeaweedFS puts a Unix socket beside each gRPC port, and has no option to say where.
        for part in ("master", "volume", "filer", "s3"):
            port = self._options[f"{part}.port.grpc"]
            Path(f"/tmp/seaweedfs-{part}-grpc-{port}.sock").unlink(missing_ok=True)

    def new_bucket(self):
        """A first write may take so long that netres would send it twice, so it is made here."""
        name, client = f"test-{secrets.token_hex(6)}", self.client()
        client.create_bucket(Bucket=name)
        client.put_object(Bucket=name, Key="probe", Body=bytes(4096))
        client.delete_object(Bucket=name, Key="probe")
        return f"s3://{name}"
