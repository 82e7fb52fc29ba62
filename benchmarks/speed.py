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
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    runs = {name: [] for name in args.crawlers or CRAWLERS}
    with Rig() as rig, Nginx() as nginx:
        servers = rig.postgres, rig.redis, nginx
        # In turns, so that a slow spell of the machine does not fall on one crawler alone.
        for name in [*runs] * args.rounds:
            os.sync()
            before = cpu_of(*servers)
            usage, pages = CRAWLERS[name](rig, nginx)
            runs[name].append((pages / usage.cpu, pages, usage.wall, cpu_of(*servers) - before))
    print(f"{'':<15}{'pages':>6}{'pages/CPU s':>13}{'range':>10}{'wall s':>8}{'servers s':>11}")
    for name, each in runs.items():
        rate, pages, wall, served = statistics.median_low(each)
        spread = f"{min(each)[0]:.0f}-{max(each)[0]:.0f}"
        line = f"{name:<15}{pages:>6}{rate:>13.1f}{spread:>10}{wall:>8.1f}{served:>11.2f}"
        stock = statistics.median_low(runs["stock"])[0] if "stock" in runs else None
        print(f"{line}  {rate / stock:.1f} x stock" if stock else line)


if __name__ == "__main__":
    main()
