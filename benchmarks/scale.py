"""350,000 mixed items over 200 hosts of the demo web, with two workers, to the end."""

import argparse
import json
import time

from benchmarks.rig import Rig, cpu_of, demo_web, netres
from netres.catalog import open_catalog
from netres.config import Config


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=350_000)
    parser.add_argument("--hosts", type=int, default=200)
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    with Rig() as rig, demo_web("--hosts", args.hosts, "--items", args.items) as web:
        settings = rig.collection() | {"DOWNLOAD_DELAY": "0"}
        catalog = rig.enter_context(open_catalog(Config.read(settings), create=True))
        seeds = f"-aseeds={' '.join(web['seeds'])}"
        workers = [netres(settings, "crawl", "combined", seeds) for _ in range(args.workers)]
        marks, rates, ended = [], [], False  # when the first item, and each tenth, was in
        while not ended:
            time.sleep(0.2)
            ended = all(worker.has_ended() for worker in workers)
            stored = int(catalog.value("SELECT coalesce(sum(n), 0) FROM counts"))
            if stored and stored * 10 >= len(marks) * args.items:
                marks.append((time.monotonic(), stored))
                if len(marks) > 1:
                    rates.append((stored - marks[-2][1]) / (marks[-1][0] - marks[-2][0]))
                    print(f"{stored:>9,} items  {rates[-1]:6.0f} a second", flush=True)
        for usage in [worker.wait() for worker in workers]:
            print(f"worker: {usage.cpu:.0f} CPU s, {usage.wall:.0f} s, {usage.megabytes:.0f} MB")
        print(f"PostgreSQL {cpu_of(rig.postgres):.0f} CPU s, Redis {cpu_of(rig.redis):.0f} CPU s")
        print(f"the last tenth ran at {rates[-1] / rates[0]:.0%} of the first")
        size = catalog.value("SELECT pg_database_size(current_database())")
        print(f"the catalog takes {size / args.items:.0f} B an item")
        counts = dict(catalog.rows("SELECT pagetype, count(*) FROM fileinfo GROUP BY pagetype"))
        expected = {pagetype: n for pagetype, n in web["counts"].items() if n}
        print(
            f"stored {counts}: {'all' if counts == expected else f'EXPECTED {expected}'}",
            flush=True,
        )
        verify = netres(settings, "verify", "--json")
        wall = verify.wait().wall
        report = json.loads(verify.output)
        print(f"verify passed in {wall:.0f} s, with {len(report['orphans'])} orphans")


if __name__ == "__main__":
    main()
