"""A lease's time and a queued URL's memory, by the queue's size: python -m benchmarks.frontier

Each exchange ends 16 turns, releases their leases, adds 16 URLs and takes 16 leases, so the queue
keeps its size. Times are microseconds a lease; "wall" is the median exchange's.
"""

import tempfile
import tracemalloc
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

from netres.frontier.base import Entry, Exchange, Pace, Politeness, Turn
from netres.frontier.connection import connect
from netres.frontier.local import LocalFrontier
from netres.frontier.redis import RedisFrontier
from tests.support.servers import Redis

SHAPES = [(10_000, 1), (1_000_000, 1), (10_000, 1_000), (1_000_000, 100_000)]
WANT = 16
EXCHANGES = 1000
POLITENESS = Politeness(Pace(0, WANT))
ROW = "{:<9}{:>10}{:>9}{:>9}{:>7}{:>12}{:>11}"


def fill(frontier, urls, hosts):
    frontier.join()
    for at in range(0, urls, 5000):
        ids = range(at, min(at + 5000, urls))
        frontier.exchange(Exchange(added=[Entry(n, f"www.site{n % hosts}.example") for n in ids]))


def churn(frontier, next_id):
    """Wall and CPU seconds a lease."""
    leases, walls, cpu = [], [], 0
    for _ in range(EXCHANGES):
        exchange = Exchange(
            turns=[Turn(lease.id, lease.host, "ok") for lease in leases],
            released=[lease.id for lease in leases],
            added=[Entry(next_id + n, lease.host) for n, lease in enumerate(leases)],
            want=WANT,
        )
        next_id += WANT
        wall_start, cpu_start = perf_counter(), process_time()
        leases = frontier.exchange(exchange).leases
        walls.append(perf_counter() - wall_start)
        cpu += process_time() - cpu_start
        assert len(leases) == WANT
    return median(walls) / WANT, cpu / EXCHANGES / WANT


def measure_local(urls, hosts):
    with tempfile.TemporaryDirectory() as folder:
        frontier = LocalFrontier(POLITENESS, Path(folder) / "journal")
        tracemalloc.start()
        fill(frontier, urls, hosts)
        memory, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return memory, *churn(frontier, urls), 0


def measure_redis(urls, hosts):
    with Redis(appendonly="no") as server, connect(server.url) as client:

        def server_cpu():
            used = client.info("cpu")
            return used["used_cpu_user"] + used["used_cpu_sys"]

        frontier = RedisFrontier(client, "benchmark", 1, "worker", POLITENESS, 600)
        frontier.join()
        before = client.info("memory")["used_memory"]
        fill(frontier, urls, hosts)
        memory = client.info("memory")["used_memory"] - before
        start = server_cpu()
        times = churn(frontier, urls)
        return memory, *times, (server_cpu() - start) / EXCHANGES / WANT


def main():
    print(ROW.format("frontier", "URLs", "hosts", "B a URL", "wall", "worker CPU", "Redis CPU"))
    for name, measure in (("local", measure_local), ("Redis", measure_redis)):
        for urls, hosts in SHAPES:
            memory, *seconds = measure(urls, hosts)
            times = [f"{one * 1e6:.0f}" if one else "-" for one in seconds]
            print(ROW.format(name, f"{urls:,}", f"{hosts:,}", memory // urls, *times), flush=True)


if __name__ == "__main__":
    main()
