"""Real crawls, started and steered in headless Chromium."""

import json
import os
import re
import string
import threading

import pytest
from playwright.sync_api import expect

from tests.support.web import Reply, html_page

IMPATIENT = ("-s", "RETRY_TIMES=0", "-s", "NETRES_PATIENCE_SECONDS=0")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def field(page, label):
    return page.get_by_label(label, exact=True)


def row(page, name):
    return page.locator(".crawls li", has=page.get_by_role("link", name=name, exact=True))


def crawl_of(dashboard, name):
    return next(one for one in dashboard.status()["crawls"] if one["name"] == name)


def test_the_form_starts_what_it_shows(serve, page, site, local):
    site.page("/", "数据库与索引", ["/a", "/b.txt"])
    site.page("/a", "天文", ["/deep"])
    site.page("/deep", "天文台")
    local.crawl("webpage", crawl="typed", seeds=site.url(), depth=1, skip="txt", keywords="天文")
    dashboard = serve("-s", f"NETRES_HOME={local.config.home}")
    page.goto(f"{dashboard.url}/#/new")

    field(page, "Keywords").fill("数据库 索引")
    expect(page.locator(".phrases")).to_contain_text("“数据库 索引” is one phrase")
    button(page, "Split at the spaces").click()
    expect(page.locator(".phrases .pill")).to_have_text(["数据库", "索引"])

    shown = page.locator("[name]").evaluate_all("all => all.map(one => one.name)")
    assert {one["name"] for one in dashboard.get("/api/form").json["arguments"]} <= set(shown)
    expect(field(page, "Deny")).to_be_hidden()
    field(page, "Seeds").fill(site.url())
    page.get_by_text("More options").click()
    field(page, "Deny").fill("(")
    page.get_by_text("More options").click()
    button(page, "Start crawl").click()
    expect(field(page, "Deny")).to_be_focused()
    expect(field(page, "Deny")).to_have_accessible_description(re.compile("no regular expression"))
    assert dashboard.status()["launches"] == []
    field(page, "Deny").fill("")
    button(page, "Start crawl").click()
    expect(row(page, "combined").locator(".pill")).to_have_text("finished")

    page.get_by_role("link", name="New crawl").click()
    expect(field(page, "Keywords")).to_have_value("")
    field(page, "Seeds").fill(site.url())
    button(page, "Start crawl").click()
    expect(row(page, "combined-2").locator(".pill")).to_have_text("finished")
    first, second = crawl_of(dashboard, "combined"), crawl_of(dashboard, "combined-2")
    assert (first["rules"]["keywords"], first["outcomes"]["stored"]) == (["数据库", "索引"], 1)
    assert (second["rules"]["keywords"], second["outcomes"]["stored"]) == ([], 3)

    before = crawl_of(dashboard, "typed")["rules"]
    page.get_by_role("link", name="New crawl").click()
    field(page, "Name").fill("typed")
    expect(page.get_by_role("radio", name="webpage")).to_be_checked()
    for label, value in {"Depth": "1", "Skipped suffixes": "txt", "Keywords": "天文"}.items():
        expect(field(page, label)).to_be_visible()
        expect(field(page, label)).to_have_value(value)
    field(page, "Keywords").fill("")
    button(page, "Start crawl").click()
    expect(row(page, "typed")).to_contain_text(re.compile("finished.*pass 2"))
    assert crawl_of(dashboard, "typed")["rules"] == before | {"keywords": []}

    row(page, "typed").get_by_role("link", name="typed").click()
    page.get_by_text("Remove this crawl").click()
    button(page, "Remove it").click()
    expect(page.locator(".crawls h3")).to_have_text(["combined", "combined-2"])
    expect(page.locator("#total")).to_have_text("3")


@pytest.fixture
def servers(database_url, redis_url, s3_server):
    """The options for PostgreSQL, Redis and S3."""
    settings = {"NETRES_DATABASE_URL": database_url, "REDIS_URL": redis_url}
    settings["FILES_STORE"] = s3_server.new_bucket()
    return [word for pair in settings.items() for word in ("-s", "=".join(pair))]


def test_a_crawls_whole_life_on_postgresql_redis_and_s3(serve, page, site, servers):
    paths, hurry = [f"/{n}" for n in range(12)], threading.Event()

    def article(request):
        hurry.wait(1)
        name = string.ascii_lowercase[int(request.path[1:])] * 5
        return Reply(html_page(f"the nebula near {name}", title=name))

    site.page("/", "the front", paths)
    for path in paths:
        site.route(path, article)
    dashboard = serve(*servers, *IMPATIENT, "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=1")
    dashboard.post("/api/crawls", spider="webpage", seeds=site.url(), crawl="c", limit=11)
    page.goto(dashboard.url)
    state = page.locator(".crawls .pill")
    expect(row(page, "c")).to_contain_text(re.compile(r"\d+ s left"))
    dashboard.post("/api/crawls/c/stop")
    expect(state).to_have_text(re.compile("stopped|limit reached"))
    hurry.set()
    if state.inner_text() == "stopped":  # on a very slow machine the limit may have come first
        button(page, "Resume").click()
    expect(state).to_have_text("limit reached")
    expect(page.locator("#total")).to_have_text("11")

    waiting = dashboard.get("/api/crawls/c/urls", outcome="queued").json["urls"]
    last = waiting[0]["url"].removeprefix(site.origin)
    site.add(last, "", 403)
    button(page, "Collect 11 more").click()
    expect(state).to_have_text("finished")
    page.locator(".chip", has_text=re.compile("blocked|http error")).click()
    expect(page.locator("td a")).to_have_text(site.url(last))
    site.route(last, article)
    button(page, "Retry errors").click()
    expect(page.locator(".tools .chip")).to_have_text(["13 stored"])
    expect(page.locator("main")).to_contain_text("No URL has this outcome now")

    site.page("/", "the front", [*paths, "/new"])  # its text gains a "link"
    site.page("/new", "a comet")
    site.page("/1", "a quasar", title="Quasar")
    site.add("/2", "", 404)
    dashboard.until_ended()
    button(page, "Update").click()
    page.goto(f"{dashboard.url}/#/changes?crawl=c")
    expect(page.locator(".changes")).to_have_text("Last update1 new2 changed1 gone")
    for kind, found in {"new": ["/new"], "gone": ["/2"], "changed": ["/", "/1"]}.items():
        page.locator(".chip", has_text=kind).click()
        expect(page.locator(".results .url")).to_have_text([site.url(path) for path in found])

    dashboard.until(lambda: not dashboard.status()["index"]["pending"])
    page.goto(f"{dashboard.url}/#/search?q=nebula&gone=0&crawl=c")
    expect(page.locator("h2[role=status]")).to_have_text("10 matches")
    button(page, "Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON Lines").click()
    records = map(json.loads, download.value.path().read_text().splitlines())
    assert sum("nebula" in record["text"] for record in records) == 10
    page.goto(f"{dashboard.url}/#/search?q=quasar")
    expect(page.locator(".results .url")).to_have_text([site.url("/1")])
    page.locator(".results h3 a").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_text() == html_page("a quasar", title="Quasar")
    assert not (dashboard.home / "files").exists()

    site.close()
    page.get_by_role("link", name="Overview").click()
    button(page, "Update").click()
    expect(state).to_have_text("failed")
    expect(row(page, "c").locator(".trouble")).to_contain_text("connection refused")
    expect(page.locator("section[aria-label=Hosts] .pill")).to_have_text("failed")
    expect(page.locator(".changes").last).to_contain_text("1 new2 changed1 gone")
    page.locator(".chip", has_text="failing").click()
    expect(page.locator("td").first).to_contain_text("connection refused")
    button(page, "中文").click()
    expect(page.locator("td small").first).to_contain_text(re.compile("保持原样.*连接被拒绝"))
    page.goto(f"{dashboard.url}/#/changes?crawl=c&kind=gone&pass=2")
    expect(page.locator(".results .url")).to_have_text([site.url("/2")])


def test_a_limit_and_a_retry_do_what_the_page_says(serve, page, site):
    pages = [f"/{name}" for name in ("broken", *string.ascii_lowercase[:9])]
    site.page("/", "the front", pages)
    for path in pages:
        site.page(path, f"the nebula near {path * 5}")
    site.add("/broken", "", 500)
    dashboard = serve(*IMPATIENT, "-s", "CONCURRENT_REQUESTS=1")
    dashboard.post("/api/crawls", spider="combined", seeds=site.url(), limit=4)
    dashboard.until_ended()
    site.page("/broken", "mended", ["/new"])
    site.page("/new", "a comet")
    asked = len(site.log)
    page.goto(f"{dashboard.url}/#/urls?crawl=combined&outcome=failed")
    button(page, "Retry errors").click()
    expect(page.locator(".tools .chip", has_text="stored")).to_have_text("5 stored")
    assert dashboard.until_ended()["state"] == "ended"
    assert [request.path for request in site.log[asked:]] == ["/broken"]
    expect(button(page, "Collect 4 more")).to_be_visible()

    page.get_by_role("link", name="New crawl").click()
    field(page, "Seeds").fill(site.url())
    expect(page.locator(".submit")).to_contain_text("goes on with the crawl combined")
    expect(field(page, "Limit")).to_have_value("")
    button(page, "Start crawl").click()
    expect(row(page, "combined").locator(".pill")).to_have_text("finished")
    expect(page.locator("#total")).to_have_text("12")


def test_two_workers_render_are_steered_and_update_what_is_due(serve, page, site, cluster):
    names, hurry = string.ascii_lowercase[:5], threading.Event()
    texts = {f"/{name}": f"the nebula near {name * 5}" for name in names}

    def app(request):
        hurry.wait(120)
        return Reply(f"<body><script>document.body.append('{texts[request.path]}')</script>")

    site.page("/", "the front", texts)
    for path in texts:
        site.route(path, app)
    cluster.settings["CONCURRENT_REQUESTS_PER_DOMAIN"] = "1"
    dashboard = serve(*(f"-s{name}={value}" for name, value in cluster.settings.items()))
    page.goto(f"{dashboard.url}/#/new")
    field(page, "Seeds").fill(site.url())
    page.get_by_text("More options").click()
    page.locator("select[name=render]").select_option("auto")
    button(page, "Start crawl").click()
    crawl, state = row(page, "combined"), page.locator(".name .pill")
    expect(crawl).to_contain_text("1 worker")
    second = cluster.start("combined")
    expect(crawl).to_contain_text("2 workers")
    button(page, "Pause").click()
    expect(state).to_have_text("paused")
    button(page, "Resume").click()
    button(page, "Stop").click()
    expect(state).to_have_text(re.compile("^stop"))
    hurry.set()
    second.wait()
    expect(state).to_have_text("stopped")
    button(page, "Resume").click()
    expect(state).to_have_text("finished")
    dashboard.until_ended()
    assert cluster.sql("SELECT count(*) FROM fileinfo WHERE rendered = 1") == [(5,)]

    texts |= {"/a": "a quasar, and no nebula", "/b": "a pulsar, and no nebula"}
    cluster.sql("UPDATE visited SET due_at = 1 WHERE url = ?", site.url("/a"))
    button(page, "Only what is due").click()
    expect(page.locator(".changes")).to_contain_text("Last update0 new1 changed0 gone4 not due")
    page.locator(".chip", has_text="changed").click()
    page.locator(".results h3 a").click()
    expect(page.locator(".prose")).to_have_text(texts["/a"])
    expect(page.frame_locator(".stored iframe").locator("body")).to_have_text(
        texts["/a"], use_inner_text=True
    )
    expect(page.locator(".facts").first).to_contain_text("Earlier versions")


def test_failures_show_as_they_happen(serve, page, new_site):
    mute, closed = new_site(), new_site()
    mute.route("/", lambda request: None)
    closed.add("/robots.txt", "", 503)
    dashboard = serve("-s", "RETRY_TIMES=50", "-s", "NETRES_PATIENCE_SECONDS=600")
    dashboard.post("/api/crawls", spider="webpage", seeds=[mute.url(), closed.url()])
    page.goto(dashboard.url)
    causes = ["closed the connection", "answers status 503"]
    for cause in causes:
        expect(row(page, "webpage").locator(".troubles")).to_contain_text(cause)
    expect(page.locator(".crawls .pill")).to_have_text("running")
    expect(page.locator(".figures div", has_text="errors").locator("dd")).to_have_text("2")
    expect(page.locator("section[aria-label=Hosts] .pill")).to_have_text(["failing"] * 2)
    refused = dashboard.post("/api/crawls", spider="site", seeds=mute.url())
    assert "webpage is running" in refused.json["error"]

    page.locator(".chip", has_text="failing").click()
    expect(page.locator("tbody")).to_have_count(1)  # the overview has two, until it is replaced
    for cause in causes:
        expect(page.locator("tbody")).to_contain_text(cause)
    mute.page("/", "back")
    closed.page("/", "again")
    closed.add("/robots.txt", "")
    expect(page.locator("main")).to_contain_text("No URL has this outcome now")
    expect(page.locator(".tools .chip")).to_have_text(["2 stored"])


def test_a_shape_is_denied_and_a_site_removed_with_a_preview_and_an_undo(
    serve, new_page, site, local
):
    notes = [f"/note.php?n={n}" for n in range(6)]
    site.page("/", "the front", notes)
    site.route("/note.php", lambda request: Reply(html_page(f"a note on {os.urandom(9).hex()}")))
    local.crawl("webpage", seeds=site.url(), limit=3, deny="/a(b|c)", CONCURRENT_REQUESTS=1)
    dashboard = serve("-s", f"NETRES_HOME={local.config.home}")
    page = new_page(width=360, color_scheme="dark")
    page.goto(f"{dashboard.url}/#/crawl?name=webpage")
    page.locator(".report tr", has_text="/note.php?n=*").get_by_role("button").click()
    expect(page.locator("dialog strong")).to_have_text(
        [re.compile("^2 stored"), re.compile("^4 waiting")]
    )
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert crawl_of(dashboard, "webpage")["rules"]["deny"] == "/a(b|c)"
    button(page, "Deny these URLs").click()
    expect(page.locator(".denied code")).to_have_count(2)
    button(page, "Collect 3 more").click()
    expect(page.locator(".standing .chip")).to_have_text(["3 stored", "4 denied"])
    dashboard.until_ended()
    button(page, "Undo").last.click()
    expect(page.locator(".denied code")).to_have_text(["/a(b|c)"])
    expect(page.locator(".standing .chip")).to_have_text(["4 queued", "3 stored"])

    page.get_by_role("link", name="Hosts").click()
    button(page, "Remove a site").click()
    field(page, "Host or prefix").fill(site.url("/note.php"))
    expect(button(page, "Delete for good")).to_be_disabled()
    button(page, "Preview").click()
    expect(page.locator("dialog strong")).to_contain_text("2 items")
    assert len(local.stored()) == 3
    button(page, "Delete for good").click()
    expect(page.locator("section[aria-label='Removed sites'] td")).to_contain_text(
        ["/note.php", "2"]
    )
    assert (local.stored(), local.outcome(site.url(notes[0]))) == ({site.url()}, "removed")
    button(page, "Undo").click()
    expect(page.locator("section[aria-label='Removed sites']")).to_have_count(0)
    assert local.outcome(site.url(notes[0])) != "removed"


def test_a_plan_is_checked_and_then_shown_against_its_goals(serve, page, new_site, local):
    good, barred, plan = new_site(), new_site(), local.folder / "plan.toml"
    good.page("/", "The nebula in Orion is a cloud of gas and dust.", title="Orion")
    barred.add("/robots.txt", "User-agent: *\nDisallow: /", content_type="text/plain")
    sources = (
        f'[[source]]\nname = "{name}"\nspider = "webpage"\nseeds = ["{one.url()}"]\n'
        for name, one in {"good": good, "barred": barred}.items()
    )
    plan.write_text("[goal]\nwebpage = 4\n" + "".join(sources))
    dashboard = serve("-s", f"NETRES_HOME={local.config.home}", "--plan", str(plan))
    page.goto(f"{dashboard.url}/#/plan")
    button(page, "中文").click()
    button(page, "检查来源").click()
    expect(page.locator(".results .pill")).to_have_text(["正常", "不允许抓取"])
    expect(page.locator(".results li")).to_contain_text(["cloud of gas", "robots.txt 禁止抓取"])
    assert dashboard.status()["collection"] is False

    local.run("collect", plan, ok=False)
    button(page, "English").click()
    expect(page.locator("tbody td")).to_have_text(["Pages", "", "1", "4"])
    expect(page.locator(".crawls li")).to_contain_text(["1 usable of 1", "robots.txt bars"])
    page.get_by_role("link", name="Overview").click()
    expect(page.locator(".total")).to_have_text("1usable, of the plan's 4 (25.0%)")
