"""`python -m netres.demo`: serve the demo web until interrupted."""

import argparse
import contextlib
import json
import signal
import sys

from netres.demo import DemoWeb
from netres.errors import NetresError


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m netres.demo",
        description="Serve the demo web on loopback and print its seeds, one a line.",
    )
    parser.add_argument("--hosts", type=int, help="tree-shaped sites, instead of the lifelike four")
    parser.add_argument("--items", type=int, default=300, help="over all hosts (default: 300)")
    parser.add_argument("--latency", type=float, default=0.0, help="seconds before each reply")
    parser.add_argument("--port", type=int, default=0, help="default: any free one")
    parser.add_argument("--seed", type=int, default=0, help="another seed gives other text")
    parser.add_argument("--json", action="store_true", help="print seeds, counts and topic as JSON")
    options = vars(parser.parse_args())
    as_json = options.pop("json")
    try:
        with contextlib.suppress(KeyboardInterrupt), DemoWeb(**options) as web:
            if as_json:
                facts = {"seeds": web.seeds, "counts": web.expected_counts, "topic": web.topic}
                print(json.dumps(facts), flush=True)
            else:
                print(*web.seeds, sep="\n", flush=True)
            signal.pause()
    except NetresError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
