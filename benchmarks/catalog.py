"""`status`, `why` and a crawl's resumption on a catalog of 3.5 million rows, and `--help`."""

import argparse
import statistics
import time

from benchmarks.rig import Rig, netres
from netres.catalog import open_catalog
from netres.config import Config
from tests.support.web import Site

# The filler's keys rise with its ids only to make filling quick; a lookup costs the same.
KEY = {
    "sqlite": "CAST(printf('%016d', i) AS BLOB)",
    "postgres": "CAST(lpad(i || '', 16, '0') AS BYTEA)",
}
NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 1000 UNION ALL SELECT i + 1 FROM n WHERE i < {last})"
URL = "'http://' || {host} || ':1/course/lecture-' || i || '.html'"
HOST = "('127.1.0.' || (i % 200 + 1))"


def fill(catalog, rows, queued):
    """The queued rows are on hosts that are out of scope, so none of them is ever requested."""
    key, url = KEY[catalog.dialect], URL.format(host=HOST)
    with catalog.transaction():
        catalog.rows(
            f"{NUMBERS.format(last=999 + rows)} INSERT INTO fileinfo (url, key, host, pagetype, "
            "title, content_type, size, sha256, path, fetched_at, content_key, revision) "
            f"SELECT {url}, {key}, {HOST}, 'webpage', 'Lecture ' || i, 'text/html', 1, 'h' || i, "
            f"'webpage/' || i, '2026-01-01 00:00:00+00:00', {key}, i FROM n"
        )
        catalog.rows(
            f"{NUMBERS.format(last=999 + rows + queued)} INSERT INTO visited (crawl_id, key, url, "
            f"host, outcome, role) SELECT 1, {key}, {url}, {HOST}, "
            f"CASE WHEN i < {1000 + rows} THEN 'stored' ELSE 'queued' END, 'link' FROM n"
        )
        catalog.rows("UPDATE collection SET revision = ?", [1000 + rows])


def seconds(settings, *words):
    return statistics.median(netres(settings, *words).wait().wall for _ in range(5))


def resume(settings, site):
    """Seconds to the first request, and until the frontier has gone through its whole queue."""
    site.log.clear()
    began = time.monotonic()
    worker = netres(settings, "crawl", "webpage")
    found = []
    for path in ("/first", "/last"):
        while path not in site.fetched():
            if worker.has_ended():
                worker.wait(codes=())
            time.sleep(0.05)
        found.append(time.monotonic() - began)
    worker.interrupt()
    return *found, worker.wait().megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_500_000)
    parser.add_argument("--queued", type=int, default=500_000)
    args = parser.parse_args()
    print(f"netres --help: {seconds({}, '--help'):.2f} s")
    with Rig() as rig, Site() as site:
        site.page("/", "home", ["/first", "/last"])
        for cluster in (False, True):
            settings = rig.collection(cluster) | {"DOWNLOAD_DELAY": "0"}
            netres(settings, "crawl", "webpage", f"-aseeds={site.url()}", "-alimit=1").wait()
            with open_catalog(Config.read(settings)) as catalog:
                fill(catalog, args.rows, args.queued)
                # The queue is restored from its highest ids down, so /last comes in the last part.
                catalog.rows("UPDATE visited SET priority = 1 WHERE url = ?", [site.url("/first")])
            status, why = seconds(settings, "status"), seconds(settings, "why", site.url())
            with rig.redis.client() as client:
                client.flushall()  # the worst case: the whole queue must come from the catalog
            first, whole, megabytes = resume(settings, site)
            print(
                f"{'cluster' if cluster else 'default'}: status {status:.2f} s, why {why:.2f} s "
                f"(start-up included); resumed in {first:.1f} s, whole queue restored in "
                f"{whole:.1f} s, {megabytes:.0f} MB"
            )


if __name__ == "__main__":
    main()
