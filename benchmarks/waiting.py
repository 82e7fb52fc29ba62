"""Where waiting is the limit: 100 hosts that take 200 ms to reply."""

import time

from benchmarks.rig import Rig, demo_web, netres
from netres.catalog import open_catalog
from netres.config import Config

HOSTS, WARM_UP, MEASURED = 100, 10, 20


def rate(rig, spider, seeds, workers, **settings):
    """URLs a second, once the workers are under way."""
    settings = rig.collection() | settings
    with open_catalog(Config.read(settings), create=True) as catalog:
        arguments = ("crawl", spider, f"-aseeds={' '.join(seeds)}")
        running = [netres(settings, *arguments) for _ in range(workers)]
        marks = []
        for seconds in (WARM_UP, MEASURED):
            time.sleep(seconds)
            marks.append((time.monotonic(), int(catalog.value("SELECT sum(fetched) FROM workers"))))
    for worker in running:
        worker.interrupt()
    for worker in running:
        worker.wait()
    return (marks[1][1] - marks[0][1]) / (marks[1][0] - marks[0][0])


def main():
    with Rig() as rig, demo_web("--hosts", HOSTS, "--items", 100_000, "--latency", 0.2) as web:
        polite = rate(rig, "combined", web["seeds"], 1, DOWNLOAD_DELAY=1)
        print(
            f"delay 1 s, one worker: {polite:.1f} a second, {polite / HOSTS:.1%} of what is allowed"
        )
        pace = {"DOWNLOAD_DELAY": 0, "CONCURRENT_REQUESTS": 16}
        for spider in ("webpage", "combined"):  # the second also extracts documents' text
            one, four = (rate(rig, spider, web["seeds"], workers, **pace) for workers in (1, 4))
            print(
                f"{spider}, no delay, 16 at a time: one worker {one:.1f}, four {four:.1f}, "
                f"{four / one:.2f} times"
            )


if __name__ == "__main__":
    main()
