"""The CPU time of a page's record: python -m benchmarks.main_text_speed FOLDER [--against CHECKOUT]

Each reader has a process of its own, and reads the pages from their files. They take short turns,
so that a change in the processor's speed is the same for all. It needs `pip install resiliparse`,
and what the other checkout imports.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from statistics import mean, median
from types import SimpleNamespace

Reader = Callable[[Path, str], object]

_TURN = 20  # pages. With fewer, each reader would mostly find the processor's caches cold


def netres() -> Reader:
    """Gives all that `netres extract` stores: the texts, the fields and the MinHash."""
    if find_spec("netres.derive"):  # as in an earlier release
        from netres.derive.extractor import Job, extract_file
    else:
        from netres.extract.processes_child import spare_the_collector
        from netres.extract.work.extractor import Job, extract_file

        spare_the_collector()
    row = {"question": None, "pagetype": "webpage", "flag": None, "encoding": "utf-8"}
    return lambda file, url: extract_file(
        Job(SimpleNamespace(sha256=file.name, url=url, **row), file)
    )


def resiliparse() -> Reader:
    """Gives the main text alone."""
    from resiliparse.extract.html2text import extract_plain_text
    from resiliparse.parse.html import HTMLTree

    return lambda file, url: extract_plain_text(
        HTMLTree.parse_from_bytes(file.read_bytes(), "utf-8"), main_content=True
    )


def trafilatura() -> Reader:
    """Gives the main text and its fields."""
    from trafilatura import bare_extraction

    return lambda file, url: bare_extraction(file.read_bytes(), url=url, with_metadata=True)


def serve(name: str) -> None:
    read = {"netres": netres, "Resiliparse": resiliparse, "trafilatura": trafilatura}[name]()
    for line in sys.stdin:
        file, _, url = line.rstrip("\n").partition("\t")
        began = time.process_time()
        read(Path(file), url)
        print(time.process_time() - began, flush=True)


def start(name: str, checkout: Path, environment: dict[str, str]) -> subprocess.Popen:
    # Run by its path, this file finds the netres of any checkout.
    code = f"import runpy; runpy.run_path({__file__!r})['serve']({name!r})"
    path = os.pathsep.join(filter(None, [str(checkout), os.environ.get("PYTHONPATH")]))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = environment | {"PYTHONPATH": path}
    return subprocess.Popen([sys.executable, "-c", code], cwd=checkout, env=environment, **pipes)


def write(html: str, folder: Path) -> Path:
    body = html.encode()
    (file := folder / hashlib.sha256(body).hexdigest()).write_bytes(body)
    return file


def ask(reader: subprocess.Popen, file: Path, url: str) -> float:
    print(f"{file}\t{url}", file=reader.stdin, flush=True)
    if not (reply := reader.stdout.readline()):
        raise SystemExit(f"A reader has failed on {url}: its error is above.")
    return float(reply)


def main() -> None:
    from benchmarks.main_text_data import read_pages
    from netres.extract.processes import child_environment

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of labelled pages")
    parser.add_argument("--against", type=Path, help="a checkout of another version of netres")
    parser.add_argument("--every", type=int, default=1, help="take only one page in so many")
    args = parser.parse_args()
    pages, here = list(read_pages(args.folder))[:: args.every], Path(__file__).parents[1]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # The allocator's settings are this version's own, so the other readers run without them.
        plain = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        readers = {"netres": start("netres", here, child_environment())}
        if other := args.against:  # next in turn: the speed drifts within one of trafilatura's
            readers[f"netres in {other.name}"] = start("netres", other.resolve(), plain)
        readers |= {name: start(name, here, plain) for name in ("Resiliparse", "trafilatura")}
        seconds = {name: [] for name in readers}
        for reader in readers.values():
            stack.enter_context(reader)
        for first in [0, *range(0, len(pages), _TURN)]:  # the first turn loads each one's tables
            files = [(write(page.html, folder), page.url) for page in pages[first:][:_TURN]]
            for name, reader in readers.items():
                seconds[name] += [ask(reader, file, url) for file, url in files]
    print(f"{f'{len(pages)} pages, CPU in ms':32}{'mean':>8}{'median':>8}")
    for name, times in seconds.items():
        times = times[-len(pages) :]
        print(f"{name:32}{1000 * mean(times):8.2f}{1000 * median(times):8.2f}")


if __name__ == "__main__":
    main()
