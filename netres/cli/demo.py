"""`netres demo`."""

import argparse
import os
import subprocess
import sys
from dataclasses import replace

from netres.cli import status
from netres.config import Config

_PORT = 8751  # fixed, so that a second run meets the same URLs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=_PORT, help="of the demo web; 0: any free one")


def run(args: argparse.Namespace, config: Config) -> int:
    from netres.demo import DemoWeb

    settings = {"DOWNLOAD_DELAY": "0", **args.settings}
    if not (config.database_url or "NETRES_HOME" in settings or os.environ.get("NETRES_HOME")):
        config = replace(config, home="netres-demo")  # made-up pages stay out of a real collection
        settings["NETRES_HOME"] = config.home
    with DemoWeb(port=_free_or_any(args.port)) as web:
        print(f"The demo web is on this machine: {' '.join(web.seeds)}", flush=True)
        command = ["crawl", "combined", "-a", "crawl=demo", "-a", f"seeds={' '.join(web.seeds)}"]
        environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        code = subprocess.call(
            [sys.executable, "-m", "netres", *command], env=environment | settings
        )
    if code == 0:
        print()
        status.run(argparse.Namespace(json=False), config)
        where = "" if config.database_url else f" -s NETRES_HOME={config.home}"
        print(f"\nNext: `netres search 数据库{where}` or `netres serve{where}`")
    return code


def _free_or_any(port: int) -> int:
    import socket

    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", port))
        except (OSError, OverflowError):
            return 0
    return port
