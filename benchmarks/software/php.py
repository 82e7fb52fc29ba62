"""PHP's own web server, with no way to reach the network."""

import os
import socket
import subprocess

from tests.support.process import Server, find_program

_OFFLINE = "fsockopen,pfsockopen,stream_socket_client,curl_exec,curl_multi_exec,mail"


class PhpSite(Server):
    """`install` fills `root`. The server logs a line for each request."""

    def __init__(self):
        self._php = [find_program("php"), "-d", f"disable_functions={_OFFLINE}"]
        self._php += ["-d", "allow_url_fopen=0", "-d", "opcache.enable_cli=1"]
        super().__init__()
        self.root = self.folder / "site"
        self.origin = f"http://127.0.0.1:{self.port}"
        self.seed = f"{self.origin}/"
        self.install()

    def install(self):
        raise NotImplementedError

    def command(self):
        return [*self._php, "-S", f"127.0.0.1:{self.port}", "-t", self.root]

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def requests(self):
        return (self.folder / "server.log").read_text(errors="replace").count("]: GET ")

    def copy(self, source, target=None):
        """Debian links a program's parts to /etc and /var, which must stay as they are."""
        subprocess.run(["cp", "-rL", source, target or self.root], check=False, capture_output=True)

    def php(self, *words, text=None, **env):
        command = [*self._php, *map(str, words)]
        ran = subprocess.run(
            command, input=text, env=os.environ | env, capture_output=True, text=True, check=False
        )
        if ran.returncode:
            raise RuntimeError(f"{words} failed:\n{ran.stdout[-2000:]}{ran.stderr[-2000:]}")
