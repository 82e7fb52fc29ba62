"""One plan through its life: killed, resumed, run the next day, and edited."""

import json
import random
import time

import psutil

from netres.plan.processes import Process
from tests.faults.scenarios import check_gaps
from tests.support import sources
from tests.support.crawls import wait_until
from tests.support.pdfs import lines, pdf
from tests.support.web import Reply, html_page

PAGES = 40


def prose(seed):
    return " ".join(f"w{n}" for n in random.Random(seed).sample(range(9999), 80))


def fill(site):
    """Every second page is a near-duplicate, and only the last page links to the documents."""
    site.page("/", "home", [f"/p{n}" for n in range(PAGES)])
    for n in range(PAGES):
        links = [f"/d{m}.pdf" for m in range(5)] * (n == PAGES - 1)
        site.page(f"/p{n}", f"{prose(n // 2)} page{n}", links, etag=True)
    for m in range(5):
        body = pdf(lines(50, 700, prose(100 + m).split()[:30]))
        site.add(f"/d{m}.pdf", body, content_type="application/pdf")


def write(netres, goals, *more):
    posts = [
        one
        for n in range(1, 40, 2)
        for one in (sources.question(n, n + 1), sources.answer(n + 1, n))
    ]
    (netres.folder / "Posts.xml").write_bytes(sources.table("posts", posts))
    dump = 'name = "dump"\nimport = "Posts.xml"\nsites = "superuser.com"'
    tables = "".join(f"[[source]]\n{one}\n" for one in (dump, *more))
    (netres.folder / "plan.toml").write_text(f"[goal]\n{goals}\n{tables}")


def usable(netres):
    return dict(netres.sql("SELECT pagetype, count(*) FROM usable GROUP BY pagetype"))


def test_a_plan_reaches_its_goals_through_a_kill_then_refreshes_and_takes_edits(netres, site):
    fill(site)
    seed = site.url().replace("//", "//ann:s3cret@")
    mixed = f'name = "mixed"\nspider = "site"\nseeds = ["{seed}"]\ntypes = ["webpage", "pdf"]'
    write(netres, "webpage = 8\npdf = 3\nquiz = 7", f"{mixed}\nexclude = 'page3'")
    netres.settings |= {"NETRES_REFRESH_SECONDS": "0"}

    killed = netres.spawn("collect", "plan.toml", DOWNLOAD_DELAY=0.2)
    wait_until(lambda: len(site.fetched()) > 3)
    workers = psutil.Process(killed.process.pid).children(recursive=True)
    assert workers and not any("s3cret" in str(one.as_dict(["cmdline"])) for one in workers)
    killed.kill()
    wait_until(
        lambda: all(
            one.as_dict(["status"])["status"] == "zombie" for one in workers if one.is_running()
        )
    )

    ran = netres.run("collect", "plan.toml")
    found = usable(netres)
    assert (found["pdf"], found["quiz"]) == (3, 7) and 8 <= found["webpage"] <= 12
    assert netres.sql("SELECT count(*) FROM fileinfo WHERE extracted <> revision") == [(0,)]
    assert "reached its goals" in ran.out and "s3cret" not in ran.text
    assert "s3cret" not in str(
        netres.sql("SELECT * FROM seeds") + netres.sql("SELECT * FROM visited")
    )
    assert netres.outcome(site.url("/p3")) == "keyword_miss"

    # The goals are met. A changed page is still taken, and a dropped rule no longer holds.
    site.page("/p0", f"{prose(0)} and some news", etag=True)
    write(netres, "webpage = 2\npdf = 3\nquiz = 7", mixed)
    before, site.log[:] = netres.stored(), []
    netres.run("collect", "plan.toml")
    assert b"some news" in netres.content(site.url("/p0")) and netres.stored() == before
    assert {site.url(path) for path in site.fetched()} <= before | {site.url("/p3")}

    write(netres, "pdf = 9\nquiz = 9", mixed)
    ran = netres.run("collect", "plan.toml", "--json", ok=False)
    assert (ran.code, ran.refusal()[:40]) == (3, "netres: the goals still lack 4 pdf: add ")
    assert usable(netres) == {"webpage": PAGES // 2 + 1, "pdf": 5, "quiz": 9}
    plan = json.loads(ran.out)
    assert [(one["usable"], one["stored"]) for one in plan["sources"]] == [(9, 9), (26, 46)]
    assert plan["types"][0]["unusable"]["near_duplicate"] == 20 and plan["missing"] == 4
    assert netres.sql("SELECT max(pace) FROM goals") == [(0,)] and plan["seconds_left"] is None


def test_sources_are_one_visitor_and_one_that_fails_stops_no_other(local, site):
    under_way, most = [], []

    def slowly(request):
        under_way.append(request)
        most.append(len(under_way))
        time.sleep(0.01)
        under_way.remove(request)
        return Reply(html_page(prose(request.path)))

    both = []
    for name in "ab":
        site.page(f"/{name}/", name, [site.route(f"/{name}/{n}", slowly) for n in range(12)])
        both.append(f'name = "{name}"\nspider = "site"\nseeds = "{site.url(f"/{name}/")}"')
    broken = f'name = "broken"\nspider = "webpage"\nseeds = "{site.url("/none")}"'
    write(local, "quiz = 0", *both, broken)
    ran = local.run("collect", "plan.toml", ok=False, DOWNLOAD_DELAY=0.1)
    assert ran.code == 1 and ran.refusal().startswith(
        "netres: broken failed: no seed could be read"
    )
    assert usable(local) == {"webpage": 26} and max(most) == 1
    check_gaps(site, 0.1)
    assert "broken  webpage  failed" in local.run("status").out


def test_a_failure_names_the_log_that_it_speaks_of(tmp_path):
    log = tmp_path / "a.log"
    process = Process(["status"], {"NETRES_HOME": str(tmp_path / "none")}, log)
    wait_until(process.has_ended)
    with log.open("a") as file:
        file.write("netres: internal error (TypeError): see the log above\n")
    assert process.failure() == f"internal error (TypeError): see {log}"


def test_a_plan_that_another_replaces_does_not_claim_its_goals(cluster, site):
    fill(site)
    write(cluster, "webpage = 20", f'name = "pages"\nspider = "site"\nseeds = ["{site.url()}"]')
    first = cluster.spawn("collect", "plan.toml", DOWNLOAD_DELAY=2)
    wait_until(site.fetched)
    write(cluster, "quiz = 2")
    cluster.run("collect", "plan.toml")
    assert "other goals or sources" in first.wait(ok=False).refusal()


def test_an_import_that_its_limit_has_cut_is_unfinished(local):
    write(local, "")
    local.run("import", "Posts.xml", "-a", "sites=superuser.com", "-a", "limit=3")
    assert [one["state"] for one in local.json("status")["crawls"]] == ["unfinished"]
    local.run("import", "Posts.xml", "-a", "sites=superuser.com")
    assert [one["state"] for one in local.json("status")["crawls"]] == ["finished"]
