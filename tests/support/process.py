"""Finding programs, reserving ports, and the life of a private server process."""

import atexit
import contextlib
import os
import random
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]
_reservations = []


class MissingProgram(Exception):
    pass


def find_program(name):
    """Look on PATH, in Debian's folders (newest PostgreSQL first), then in .tools/."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [*os.get_exec_path(), *debian, "/usr/sbin", *sorted(ROOT.glob(".tools/*/bin"))]
    found = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    if not found:
        raise MissingProgram(f"{name} is not installed; `./run test` installs it or says how")
    return Path(found)


def free_port():
    """A loopback port that stays ours while its server is down.

    It lies below the range that the system hands out, and a UDP socket of the same number marks
    it as taken for other test processes.
    """
    while True:
        address = ("127.0.0.1", random.SystemRandom().randrange(20000, 32000))
        marker = socket.socket(type=socket.SOCK_DGRAM)
        try:
            marker.bind(address)
            with socket.socket() as probe:
                probe.bind(address)
        except OSError:
            marker.close()
        else:
            _reservations.append(marker)
            return address[1]


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Server:
    """A program with a port and a temporary folder of its own. `with` starts and removes it."""

    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix=f"netres-{type(self).__name__.lower()}-"))
        self.process = None
        self._run_as = {}
        atexit.register(self.close)

    def command(self):
        raise NotImplementedError

    def is_ready(self):
        raise NotImplementedError

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def start(self):
        """Start, on the same port and data as before, and wait until it answers."""
        if self.running:
            return self
        self._release()
        log = self.folder / "server.log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                self.command(),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **self._run_as,
            )
        # Our end of the pipe closes however we die, even by kill -9, and the server follows us.
        script = 'read line; kill -"$1" "$2"; sleep 2; rm -rf "$3"'
        arguments = [str(int(self.stop_signal)), str(self.process.pid), self.folder]
        self._watchdog = subprocess.Popen(
            ["sh", "-c", script, "sh", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        deadline = time.monotonic() + 120
        while not self.is_ready():
            if not self.running or time.monotonic() > deadline:
                self.kill()
                tail = log.read_text(errors="replace")[-2000:]
                raise RuntimeError(f"{type(self).__name__} did not start:\n{tail}")
            time.sleep(0.03)
        return self

    def stop(self):
        """Shut down in good order, keeping the data."""
        if self.running:
            self.process.send_signal(self.stop_signal)
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(30)
        self.kill()

    def kill(self):
        """kill -9 the server and all its children, keeping the data."""
        if self.running:
            parent = psutil.Process(self.process.pid)
            parent.suspend()  # so that it starts no child between the listing and the kill
            family = [*parent.children(recursive=True), parent]
            for member in family:
                with contextlib.suppress(psutil.NoSuchProcess):
                    member.kill()
            self.process.wait()
            while not all(map(_has_ended, family)):
                time.sleep(0.01)
        self._release()

    def close(self):
        """Stop, and delete the data."""
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)
        atexit.unregister(self.close)

    def _release(self):
        if self.process:
            self._watchdog.kill()
            self._watchdog.communicate()
            self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.close()
