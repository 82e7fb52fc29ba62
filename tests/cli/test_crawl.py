"""What a person sees of a crawl: its refusals, its progress and its summary."""

import json
import os
import pty
import shutil
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from netres.cli.main import main
from netres.crawl.arguments import SpiderSpec, read_options
from netres.errors import NetresError
from netres.model.rules import Rules
from tests.support.crawls import wait_until
from tests.support.process import ROOT, free_port
from tests.support.web import Reply, html_page

BRIEF = SpiderSpec("webpage", Rules(("webpage",)), refuses=("sites",))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"seed": "http://127.0.0.1/"}, "did you mean seeds?"),
        ({"seeds": "ftp://127.0.0.1/"}, "ftp:"),
        ({"seeds": "missing.txt"}, "missing.txt"),
        ({"seeds": ""}, "is empty"),
        ({"depth": "-1"}, "-a depth cannot be '-1'"),
        ({"limit": "0"}, "1 or more"),
        ({"limit": "nan"}, "whole number"),
        ({"scope": "world"}, "prefix, host, domain, any"),
        ({"types": "pdf,xls"}, "'xls'"),
        ({"wait": "soon"}, "1 or 0"),
        ({"sites": "mit"}, "takes no -a sites"),
        ({"crawl": "../x"}, "cannot be named"),
    ],
)
def test_a_bad_argument_is_named(arguments, said):
    with pytest.raises(NetresError) as refusal:
        read_options(BRIEF, arguments)
    assert said in str(refusal.value)


def test_a_refused_command_says_one_line_and_creates_nothing(local):
    for spider, options, said in [
        ("webpage", {}, "-a seeds=URL"),
        ("nosuch", {}, "combined, doc, focused, pdf, ppt, quiz, site, webpage"),
        ("focused", {"seeds": "http://127.0.0.1:1/"}, "-a keywords"),
        ("pdf", {"sites": "oxford"}, "mit, stanford"),
        ("webpage", {"CONCURRENT_REQUESTS": "many"}, "CONCURRENT_REQUESTS"),
        ("webpage", {"REDIS_URL": "redis://127.0.0.1:1"}, "NETRES_DATABASE_URL"),
    ]:
        ran = local.crawl(spider, ok=False, **options)
        assert said in ran.refusal() and ran.text.count("\n") == 1
    ran = local.crawl("webpage", "-s", "NETRES_HOM=x", ok=False)
    assert "did you mean NETRES_HOME?" in ran.refusal()
    ran = local.crawl("webpage", "http://me:hun/ter2@127.0.0.1:1/", ok=False)
    assert "unexpected 'http://127.0.0.1:1/'" in ran.refusal()
    assert "no collection" in local.run("status", ok=False).refusal()
    assert not local.config.folder.exists()


def test_a_server_out_of_reach_is_named_without_its_password(cluster, postgres):
    closed = f"hunter2@127.0.0.1:{free_port()}"
    wrong = cluster.config.database_url.replace(postgres.password, "hunter2")
    for name, value, said in [
        ("NETRES_DATABASE_URL", f"postgresql://me:{closed}/x", "cannot reach PostgreSQL"),
        ("NETRES_DATABASE_URL", wrong, "password authentication failed"),
        ("NETRES_DATABASE_URL", f"mysql://me:{closed}/x", "not a PostgreSQL address"),
        ("REDIS_URL", f"redis://:{closed}", "out of reach"),
    ]:
        options = ("-s", f"{name}={value}", "-L", "DEBUG")
        ran = cluster.crawl("webpage", *options, seeds="http://127.0.0.1:1/", ok=False)
        assert said in ran.refusal()
        assert "hunter2" not in ran.text and postgres.password not in ran.text


def test_an_unwritable_store_and_failing_seeds_exit_non_zero(local, site):
    (local.folder / "file").write_text("")
    ran = local.crawl("webpage", seeds=site.url(), FILES_STORE=local.folder / "file/x", ok=False)
    assert "cannot write to the file store" in ran.refusal()
    ran = local.crawl("webpage", seeds=f"http://127.0.0.1:{free_port()}/", ok=False)
    assert "no seed could be read" in ran.refusal() and "connection refused" in ran.refusal()
    assert "404" in local.crawl("webpage", seeds=site.url("/missing"), ok=False).refusal()
    site.page("/", "one good seed is enough")
    local.crawl("webpage", seeds=[site.url("/missing"), site.url("/")], refresh="none")


def test_scrapy_crawl_stores_sums_up_and_writes_a_feed(netres, site):
    links = ["/a", "/film.mp4", "/missing", "http://example.invalid/", "/miss"]
    site.page("/", "软件包 home", links, title="\x1b[31mHome")
    modified = {"Last-Modified": "Wed, 01 Jan 2020 10:00:00 GMT"}
    site.add("/a", html_page("软件包"), headers=modified)
    site.add("/miss", "<p>nothing</p><script>软件包</script>")
    arguments = ("-a", f"seeds={site.url('/')}", "-a", "keywords=软件包", "-O", "items.jsonl")
    project = {"SCRAPY_SETTINGS_MODULE": "netres.settings"}
    ran = netres.spawn("crawl", "webpage", *arguments, module="scrapy", **project).wait()

    items = [json.loads(line) for line in (netres.folder / "items.jsonl").open(encoding="utf-8")]
    assert {(i["url"], i["path"]) for i in items} == set(
        netres.sql("SELECT myurl, path FROM fileinfo")
    )
    assert "2 webpage" in ran.out and str(netres.files) in ran.out
    for outcome in ("keyword_miss", "out_of_scope", "skipped_suffix", "http_error"):
        assert f"1  {outcome}" in ran.out
    row = netres.item(site.url("/a"))
    assert row["last_modified"] == datetime(2020, 1, 1, 10, tzinfo=UTC)
    assert (row["referrer"], json.loads(row["keywords"])) == (site.url("/"), ["软件包"])
    why = netres.json("why", site.url("/film.mp4"))
    assert (why["outcome"], why["referrer"]) == ("skipped_suffix", site.url("/"))
    assert netres.json("why", site.url("/never"))["outcome"] == "unknown"
    assert "\x1b" not in netres.run("why", site.url("/")).out
    if netres.config.database_url:
        assert netres.sql("select getSum_webpage('webpage'), getSum_pdf('pdf')") == [(2, 0)]


def test_a_second_crawl_without_redis_is_refused_while_reading_goes_on(local, site):
    site.page("/", "home")
    first = local.start("webpage", seeds=site.url("/"), wait=1)
    wait_until(site.fetched)
    assert "another crawl is running" in local.crawl("pdf", seeds=site.url(), ok=False).refusal()
    assert local.json("status")["crawls"][0]["workers"] == 1
    first.interrupt()


def test_a_terminal_shows_live_progress(local, site):
    site.fallback = lambda request: Reply(html_page("end", ["/a", "/b"]))
    site.add("/robots.txt", "User-agent: *\nCrawl-delay: 0.5")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "netres", "crawl", "webpage", "-a", f"seeds={site.url()}"]
    env = os.environ | local.settings | {"DOWNLOAD_DELAY": "0.4", "TERM": "xterm", "COLUMNS": "200"}
    with subprocess.Popen(command, cwd=ROOT, env=env, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # the terminal has closed
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    assert shown.count(b"queued") > 1 and b"URLs/s" in shown and b"\x1b[2K" in shown
    assert b"asks for 0.5 s between requests" in shown
    assert b"3 webpage" in shown.rpartition(b"finished")[2]


def test_the_demo_does_the_main_job_and_verify_notices_damage(netres, capsys):
    ran = netres.run("demo", "--port", "0")
    assert "306 items: 236 webpage, 38 quiz, 16 pdf, 8 doc, 8 ppt" in ran.out
    verify = ["verify", *(f"-s{name}={value}" for name, value in netres.settings.items())]
    assert main(verify) == 0
    victim = next(netres.files.glob("pdf/**/*.pdf"))
    victim.write_bytes(victim.read_bytes()[::-1])
    shutil.rmtree(netres.files / "ppt")
    assert main(verify) == 1
    assert "9 without their whole file" in capsys.readouterr().out


def test_a_moved_collection_goes_on_with_many_workers(local, site, database_url, redis_url):
    site.page("/", "home", [f"/{name}" for name in "abcdefgh"])
    for name in "abcdefgh":
        site.page(f"/{name}", f"the letter {name}")
    local.crawl("webpage", seeds=site.url("/"), limit=3)
    before = local.sql("SELECT id, url, path FROM fileinfo ORDER BY id")
    local.run("move", database_url)
    assert "was moved" in local.crawl("webpage", ok=False).refusal()
    assert "was moved" in local.run("verify", "--repair", ok=False).refusal()

    local.settings |= {"NETRES_DATABASE_URL": database_url, "REDIS_URL": redis_url}
    for worker in [local.start("webpage", refresh="none") for _ in range(2)]:
        worker.wait()
    after = local.sql("SELECT id, url, path FROM fileinfo ORDER BY id")
    assert len(before) == 3 and after[:3] == before and len(after) == 9
    assert set(site.fetched().values()) == {1}
    local.verify()


def test_scrapys_own_tools_look_at_a_page_and_make_no_collection(local, site):
    site.page("/", "words", title="Looked at")
    project = {"module": "scrapy", "SCRAPY_SETTINGS_MODULE": "netres.settings"}
    assert "Looked at" in local.spawn("fetch", site.url(), **project).wait().out
    title = "response.css('title::text').get()"
    assert "Looked at" in local.spawn("shell", site.url(), "-c", title, **project).wait().out
    (local.folder / "mine.py").write_text(
        "import scrapy\nclass Mine(scrapy.Spider):\n name = 'mine'\n"
        f" def parse(self, response): yield dict(title={title})"
    )
    options = ("--spider", "mine", "-s", "SPIDER_MODULES=mine")
    parse = local.spawn("parse", site.url(), *options, **project)
    assert "Looked at" in parse.wait(ok=False).out  # Scrapy warns of its own deprecated code
    assert not local.config.folder.exists()
