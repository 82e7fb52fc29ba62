"""What a crawl stores of real site software: python -m benchmarks.software [NAME...]

Each site is crawled by `combined` with no argument but its seed, and has no robots.txt of its own.
"""

import argparse
import os
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.rig import ROOT, Rig
from benchmarks.software.askbot import Askbot
from benchmarks.software.content import ARTICLES, PDFS
from benchmarks.software.dokuwiki import DokuWiki
from benchmarks.software.mediawiki import MediaWiki
from benchmarks.software.redmine import Redmine
from benchmarks.software.repositories import Cgit, Fossil, Gitweb, Hgweb
from benchmarks.software.roundup import Roundup
from benchmarks.software.wordpress import WordPress, WordPressWithNumbers, WordPressWithPermalinks
from netres.html.page import read_page
from netres.model.urls import parse
from tests.support.crawls import Netres

_BLOGS = WordPress, WordPressWithPermalinks, WordPressWithNumbers
_PROGRAMS = DokuWiki, MediaWiki, *_BLOGS, Cgit, Gitweb, Hgweb, Roundup, Redmine, Askbot, Fossil
SITES = {one.__name__: one for one in _PROGRAMS}
# The programs' pages link to real sites, which the crawls must not reach.
_GUARD = ROOT / "tests" / "support" / "guard"


def measure(site, netres, workers, **arguments):
    site.reset()
    before = site.requests()
    started = [netres.start("combined", seeds=site.seed, **arguments) for _ in range(workers)]
    for worker in started:
        worker.process.wait(1800)  # Fossil takes longer than a test may
        worker.wait()
    rows = netres.sql("SELECT url, pagetype, path FROM fileinfo WHERE duplicate_of IS NULL")
    rows = [row for row in rows if not row[0].startswith(site.origin + site.manual)]
    pages = {url: (netres.files / path).read_bytes() for url, kind, path in rows if kind != "pdf"}
    # A blog's front page shows its newest articles, and a seed is always stored.
    texts = [read_page(body, parse(url)).text for url, body in pages.items() if url != site.seed]
    files = {(netres.files / path).read_bytes() for _, kind, path in rows if kind == "pdf"}
    copies = [sum(one.mark in text for text in texts) for one in ARTICLES]
    items = len(ARTICLES) - copies.count(0) + len(files & {*PDFS.values()})
    return (
        f"{items} of {len(ARTICLES) + len(PDFS)} | {len(rows)} | {site.requests() - before} | "
        f"{copies.count(1)} of {len(ARTICLES)}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SITES))
    parser.add_argument("--keep", action="store_true", help="crawl with redundant=keep, to 1,000")
    args = parser.parse_args()
    arguments = {"redundant": "keep", "limit": 1000} if args.keep else {}
    print("| software | workers | items | rows, less duplicates | requests | articles once |")
    with Rig() as rig:
        for name in args.names or SITES:
            with SITES[name]() as site:
                for workers in (1,) if args.keep else (1, 2):
                    with ExitStack() as stack:
                        folder, settings = (
                            Path(mkdtemp(dir=rig.folder)),
                            rig.collection(workers > 1),
                        )
                        settings["NETRES_HOME"] = str(folder / "home")
                        settings["PYTHONPATH"] = f"{_GUARD}{os.pathsep}{ROOT}"
                        netres = stack.enter_context(closing(Netres(folder, **settings)))
                        row = measure(site, netres, workers, **arguments)
                    print(f"| {name} | {workers} | {row} |", flush=True)


if __name__ == "__main__":
    main()
