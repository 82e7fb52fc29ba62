"""Pages per CPU-second on Debian's documentation sites, beside the peers."""

import argparse
import compileall
import os
import statistics
import sys
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import psycopg2

from benchmarks.rig import ROOT, Nginx, Process, Rig, cpu_of, netres
from netres.catalog import open_catalog
from netres.config import Config

# Nearly every page has one of them, so each is tested, written and given a row.
KEYWORDS = "python,debian,prev,next"
PACE = {"DOWNLOAD_DELAY": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": 16}
SLOW = ("stock", "crawlee")
QUICK_RUNS = 4  # in a round, of each of the others


class Run(NamedTuple):
    pages: int
    cpu: float
    wall: float
    servers_cpu: float


def crawl_of(nginx):
    arguments = (f"seeds={' '.join(nginx.seeds)}", "offsite=none", f"keywords={KEYWORDS}")
    return ["crawl", "webpage", *(f"-a{one}" for one in arguments)]


def run_netres(rig, nginx, cluster, **settings):
    settings = rig.collection(cluster) | PACE | settings
    usage = netres(settings, *crawl_of(nginx)).wait()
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


def compare(rig, nginx, other, rounds):
    """Both crawl at once on one core, so that a change in its speed is the same for both."""
    ratios, checkouts = [], (ROOT, other)
    for checkout in checkouts:  # or the one with no bytecode would compile its modules each time
        for package in ("netres", "pipelines", "spiders"):
            compileall.compile_dir(checkout / package, quiet=1)
    core = min(os.sched_getaffinity(0))
    command = ["taskset", "-c", core, sys.executable, "-m", "netres", *crawl_of(nginx)]
    for _ in range(QUICK_RUNS * rounds):
        crawls = [Process(command, rig.collection(False) | PACE, one) for one in checkouts]
        ours, theirs = (crawl.wait().cpu for crawl in crawls)
        ratios.append(ours / theirs)
    spread = f"{min(ratios):.2f}-{max(ratios):.2f}"
    print(f"{statistics.fmean(ratios):.2f} times the CPU of {other} ({spread})")


def schedule(names, rounds):
    """In turns, so that a slow spell of the machine does not fall on one crawler alone.

    A quick crawler's run is over within one such spell, so it runs several times in a round.
    """
    quick = [name for name in names if name not in SLOW]
    slow = [name for name in names if name in SLOW]
    return (quick * (QUICK_RUNS // 2) + slow + quick * (QUICK_RUNS // 2)) * rounds


def rate_of(runs):
    return sum(run.pages for run in runs) / sum(run.cpu for run in runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crawlers", nargs="*", help=f"default: {', '.join(CRAWLERS)}")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--against", type=Path, help="only compare with this checkout of netres")
    args = parser.parse_args()
    runs = {name: [] for name in args.crawlers or CRAWLERS}
    with Rig() as rig, Nginx() as nginx:
        if args.against:
            compare(rig, nginx, args.against.resolve(), args.rounds)
            return
        servers = rig.postgres, rig.redis, nginx
        for name in schedule(runs, args.rounds):
            os.sync()
            before = cpu_of(*servers)
            usage, pages = CRAWLERS[name](rig, nginx)
            runs[name].append(Run(pages, usage.cpu, usage.wall, cpu_of(*servers) - before))
    print(f"{'':<15}{'pages':>6}{'pages/CPU s':>13}{'range':>10}{'wall s':>8}{'servers s':>11}")
    for name, each in runs.items():
        pages, _, wall, served = map(statistics.fmean, zip(*each, strict=True))
        rate, rates = rate_of(each), [rate_of([run]) for run in each]
        spread = f"{min(rates):.0f}-{max(rates):.0f}"
        line = f"{name:<15}{pages:>6.0f}{rate:>13.1f}{spread:>10}{wall:>8.1f}{served:>11.2f}"
        print(f"{line}  {rate / rate_of(runs['stock']):.1f} x stock" if "stock" in runs else line)


if __name__ == "__main__":
    main()
