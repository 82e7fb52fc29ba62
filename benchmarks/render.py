"""Renders a docsify site, and follows the memory of the worker with its browser."""

import argparse
import statistics
import time
from contextlib import suppress
from tempfile import TemporaryDirectory

import psutil

from benchmarks.rig import netres
from netres.catalog import open_catalog
from netres.config import Config
from tests.support.apps import docsify
from tests.support.scenes import words
from tests.support.web import Site

PARTS = 5


def pages(count):
    """A tree, ten links a page."""
    for number in range(count):
        children = range(10 * number + 1, min(10 * number + 11, count))
        links = " ".join(f"[{words(child)}]({words(child)}.md)" for child in children)
        text = f"The lesson {words(number)} has a text of its own. " * 40
        yield words(number) if number else "README", f"# {words(number)}\n\n{text}\n\n{links}"


def megabytes(processes):
    """Shared pages are split between the processes that use them."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000)
    count = parser.parse_args().pages
    with Site() as site, TemporaryDirectory() as home:
        seed = docsify(site, dict(pages(count)), ["README"])
        settings = {"NETRES_HOME": home, "DOWNLOAD_DELAY": 0}
        crawl = netres(settings, "crawl", "webpage", f"-aseeds={seed}", "-arender=auto")
        samples, met = [[] for _ in range(PARTS)], set()
        while not crawl.has_ended():
            processes = psutil.Process().children(recursive=True)
            met.update(processes)
            done = sum(path.endswith(".md") for path in site.fetched())
            if PARTS < done < count:  # every tab is in use
                samples[done * PARTS // count].append(megabytes(processes))
            time.sleep(1)
        usage = crawl.wait()
        with open_catalog(Config.read(settings)) as catalog:
            stored = catalog.value("SELECT count(*) FROM fileinfo WHERE rendered = 1")
        requests = site.fetched().total()
    print(f"{stored:,} of {count:,} pages in {usage.wall:,.0f} s, with {requests:,} requests")
    for part, sizes in enumerate(samples, 1):
        if sizes:
            median, peak = statistics.median(sizes), max(sizes)
            print(
                f"to page {part * count // PARTS:,}: median {median:,.0f} MB, peak {peak:,.0f} MB"
            )
    print(f"processes left running: {len(psutil.wait_procs(met, timeout=5)[1])}")


if __name__ == "__main__":
    main()
