"""The fault suite at full size, with three workers: `python -m benchmarks.faults [SCENARIO ...]`.

Settings are the defaults, but for DOWNLOAD_DELAY=0. A broken promise ends it with an error.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from tests.faults import scenarios
from tests.faults.tree import Tree, start_together
from tests.support.crawls import Netres, wait_until
from tests.support.servers import Postgres, Redis
from tests.support.web import Site

SCENARIOS = ("none", "kills", "outages", "evictions", "network", "politeness", "slow-host")


class Bench:
    def __init__(self, stack, size, seed):
        self.postgres = stack.enter_context(Postgres(durable=True))
        self.redis = stack.enter_context(Redis())
        self._stack, self._size, self._seed = stack, size, seed

    def site(self):
        return self._stack.enter_context(Site())

    def tree(self, hosts=3):
        return Tree([self.site() for _ in range(hosts)], self._size, self._seed)

    def collection(self):
        with self.redis.client() as client:
            client.flushall()
        folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
        servers = {"NETRES_DATABASE_URL": self.postgres.new_database(), "REDIS_URL": self.redis.url}
        return self._stack.enter_context(closing(Netres(folder, **servers)))

    def run(self, name):
        if name == "slow-host":
            return self.slow_host()
        netres = self.collection()
        if name == "none":
            return scenarios.no_fault(netres, self.tree())
        if name == "kills":
            return scenarios.kills(netres, self.tree(), 10, self._seed)
        if name == "outages":
            return scenarios.outages(netres, self.tree(), self.postgres, self.redis, seconds=5)
        if name == "evictions":
            return scenarios.evictions(netres, self.tree(), self.redis, 60, self._seed)
        if name == "network":
            return scenarios.network_outage(netres, self.tree(hosts=20), 3, seconds=20)
        return scenarios.politeness(netres, self.site, 3, pages=8, crawl_delay=2, retry_after=10)

    def slow_host(self):
        """The better of two runs each, taken in turns."""
        rates = [self.rate(with_slow_host=bool(n % 2)) for n in range(4)]
        alone, beside = max(rates[::2]), max(rates[1::2])
        return {
            "URLs/s alone": round(alone),
            "beside a host that takes 5 s a reply": round(beside),
            "kept": f"{beside / alone:.0%}",
        }

    def rate(self, with_slow_host):
        netres, tree = self.collection(), self.tree()
        seeds = list(tree.seeds)
        if with_slow_host:
            slow = self.site()
            scenarios.fan(slow, 1000, lambda request: slow.closed.wait(5) and None)
            seeds.append(slow.url())
        start_together(netres, tree.open, spider="combined", seeds=seeds)
        began = time.monotonic()
        wait_until(lambda: sum(len(site.log) - 1 for site in tree.sites) >= len(tree.urls), 600)
        seconds = time.monotonic() - began
        netres.close()
        return len(tree.urls) / seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="*", help=f"any of {', '.join(SCENARIOS)}; default: all")
    parser.add_argument("--size", type=int, default=3000, help="pages and documents")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if unknown := set(args.scenario) - set(SCENARIOS):
        sys.exit(f"no scenario is named {min(unknown)}: use {', '.join(SCENARIOS)}")
    with ExitStack() as stack:
        bench = Bench(stack, args.size, args.seed)
        for name in args.scenario or SCENARIOS:
            began = time.monotonic()
            figures = "; ".join(f"{key}: {value}" for key, value in bench.run(name).items())
            print(f"{name} ({time.monotonic() - began:.0f} s): {figures}", flush=True)


if __name__ == "__main__":
    main()
