"""Pages per CPU-second on Debian's documentation sites, beside the peers."""

import argparse
import os
import statistics
import sys
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import psycopg2

from benchmarks.rig import Nginx, Process, Rig, cpu_of, netres
from netres.catalog import open_catalog
from netres.config import Config

# Nearly every page has one of them, so each is tested, written and given a row.
KEYWORDS = "python,debian,prev,next"
PACE = {"DOWNLOAD_DELAY": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": 16}


def run_netres(rig, nginx, cluster, **settings):
    settings = rig.collection(cluster) | PACE | settings
    arguments = (f"seeds={' '.join(nginx.seeds)}", "offsite=none", f"keywords={KEYWORDS}")
    usage = netres(settings, "crawl", "webpage", *(f"-a{one}" for one in arguments)).wait()
    with open_catalog(Config.read(settings)) as catalog:
        return usage, catalog.value("SELECT count(*) FROM fileinfo")


def run_peer(module, rig, nginx):
    settings = rig.collection() | {"SEEDS": " ".join(nginx.seeds), "KEYWORDS": KEYWORDS}
    settings["CRAWLEE_STORAGE_DIR"] = f"{settings['NETRES_HOME']}/storage"
    usage = Process([sys.executable, "-m", f"benchmarks.peers.{module}"], settings).wait()
    with closing(psycopg2.connect(settings["NETRES_DATABASE_URL"])) as connection:
        cursor = connection.cursor()
        cursor.execute("SELECT count(*) FROM fileinfo")
        return usage, cursor.fetchone()[0]


def run_wget(rig, nginx):
    """It tests no keyword and writes no row. Its exit status 8 is for the sites' broken links."""
    folder = rig.collection(cluster=False)["NETRES_HOME"]
    command = ["wget", "-q", "-r", "-l", "inf", "-A", "html", *nginx.seeds]
    return Process(command, {}, folder).wait(codes=(0, 8)), len([*Path(folder).rglob("*.html")])


CRAWLERS = {
    "stock": partial(run_peer, "stock"),
    **({"crawlee": partial(run_peer, "parsel_crawler")} if find_spec("crawlee") else {}),
    "cluster": lambda rig, nginx: run_netres(rig, nginx, cluster=True),
    "default": lambda rig, nginx: run_netres(rig, nginx, cluster=False),
    "cluster-no-lru": lambda rig, nginx: run_netres(rig, nginx, True, NETRES_LRU_SIZE=0),
    "wget": run_wget,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crawlers", nargs="*", help=f"default: {', '.join(CRAWLERS)}")
    parser.add_argument("--runs", type=int, default=3, help="of each but the two slow peers")
    args = parser.parse_args()
    print(f"{'':<15}{'pages':>6}{'CPU s':>8}{'pages/CPU s':>13}{'wall s':>8}{'servers s':>11}")
    rates = {}
    with Rig() as rig, Nginx() as nginx:
        servers = rig.postgres, rig.redis, nginx
        for name in args.crawlers or CRAWLERS:
            runs = []
            for _ in range(1 if name in ("stock", "crawlee") else args.runs):
                os.sync()
                before = cpu_of(*servers)
                usage, pages = CRAWLERS[name](rig, nginx)
                runs.append((usage.cpu, pages, usage.wall, cpu_of(*servers) - before))
            cpu, pages, wall, served = statistics.median_low(runs)
            rates[name] = pages / cpu
            times = f"  {rates[name] / rates['stock']:.1f} x stock" if "stock" in rates else ""
            print(
                f"{name:<15}{pages:>6}{cpu:>8.2f}{rates[name]:>13.0f}{wall:>8.1f}{served:>11.2f}{times}"
            )


if __name__ == "__main__":
    main()
