"""A worker's CPU time and peak memory with a long list of seeds.

A stand-in proxy answers for every host. Each crawl stops at one item for every 200 seeds, which
gives the frontier time to take in all that it will.
"""

import argparse
from itertools import product

from benchmarks.rig import Rig, netres
from tests.support.web import Reply, StandIn, html_page

LISTS = {
    "one-host": "http://courses.university.example/course-{n}/index.html",
    "many-hosts": "http://www.university-{n}.example/courses/index.html",
}


def answer(host, target):
    return None if target == "/robots.txt" else Reply(html_page(host + target))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1_000_000)
    parser.add_argument("--list", nargs="+", choices=LISTS, default=LISTS)
    parser.add_argument("--scope", nargs="+", default=["host", "prefix"])
    parser.add_argument("--mode", nargs="+", choices=["default", "cluster"], default=["default"])
    args = parser.parse_args()
    with Rig() as rig, StandIn(answer) as proxy:
        file = rig.folder / "seeds.txt"
        for name in args.list:
            with file.open("w") as lines:
                lines.writelines(f"{LISTS[name].format(n=n)}\n" for n in range(args.seeds))
            for mode, scope in product(args.mode, args.scope):
                settings = rig.collection(mode == "cluster") | proxy.env | {"DOWNLOAD_DELAY": 0}
                limit = max(1, args.seeds // 200)
                words = f"-aseeds={file}", f"-ascope={scope}", f"-alimit={limit}"
                used = netres(settings, "crawl", "webpage", *words).wait()
                print(
                    f"{args.seeds:,} seeds, {name}, scope={scope}, {mode} mode: "
                    f"{used.cpu:.1f} CPU-seconds, {used.megabytes:.0f} MB",
                    flush=True,
                )


if __name__ == "__main__":
    main()
