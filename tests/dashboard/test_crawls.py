"""Real crawls, started and steered through the API."""

import os
import signal
import threading

import psutil
import pytest

from tests.support.web import Reply, html_page


@pytest.fixture
def gate(site):
    """Gives `site` a chain of ten pages, of which the fourth waits for this event."""
    opened = threading.Event()

    def waiting(request):
        opened.wait(120)
        return Reply(html_page("page 3", ["/4"]))

    for n in range(10):
        site.page(f"/{n}", f"page {n}", [f"/{min(n + 1, 9)}"])
    site.route("/3", waiting)
    yield opened
    opened.set()


@pytest.mark.parametrize("mode", ["default", "cluster"])
def test_a_crawl_is_paused_resumed_stopped_and_taken_up_again(serve, site, mode, request):
    # An endless chain, so the crawl cannot finish before the test is done with it.
    site.fallback = lambda r: Reply(html_page(r.path, [f"/{os.urandom(8).hex()}"]))
    site.add("/robots.txt", "")
    options = ["-s", "DOWNLOAD_DELAY=0.1", "-s", "NETRES_MAX_LOOKALIKES=1000000"]
    if mode == "cluster":
        options += ["-s", f"NETRES_DATABASE_URL={request.getfixturevalue('database_url')}"]
        options += ["-s", f"REDIS_URL={request.getfixturevalue('redis_url')}"]
    dashboard = serve(*options)

    def rises():
        before = dashboard.status()["counts"]["webpage"]
        dashboard.until(lambda: dashboard.status()["counts"]["webpage"] > before)

    started = dashboard.post("/api/crawls", spider="webpage", seeds=site.url(), crawl="c")
    assert started.status == 202
    rises()
    assert psutil.Process(started.json["launch"]["pid"]).cmdline()[1:] == [
        *("-m", "netres", "crawl", "webpage", "-a", "crawl=c", "-a", f"seeds={site.url()}")
    ]
    dashboard.post("/api/crawls/c/pause")
    dashboard.until_state("paused")
    assert dashboard.post("/api/crawls/c/resume").json["launch"] is None
    rises()
    assert dashboard.get("/api/hosts").json["hosts"][0]["host"] == site.host
    dashboard.post("/api/crawls/c/stop")
    assert dashboard.until_ended()["state"] == "ended"
    dashboard.until_state("unfinished")

    for _ in range(2):  # a double click
        dashboard.post("/api/crawls/c/resume")
    rises()
    (launch,) = dashboard.status()["launches"]
    assert psutil.Process(launch["pid"]).cmdline()[4:] == ["webpage", "-a", "crawl=c"]
    os.kill(launch["pid"], signal.SIGKILL)
    assert "signal 9" in dashboard.until_ended()["error"]


def test_a_crawl_outlives_the_dashboard(serve, site, gate):
    dashboard = serve()
    pid = dashboard.post("/api/crawls", spider="webpage", seeds=site.url("/0")).json["launch"][
        "pid"
    ]
    dashboard.until(lambda: dashboard.status()["counts"]["webpage"])
    assert os.getsid(pid) == pid
    dashboard.stop()
    gate.set()
    dashboard = serve()
    dashboard.until_state("finished")
    assert dashboard.status()["counts"]["webpage"] == 10


def test_a_worker_never_gets_the_token(serve, site, gate):
    dashboard = serve("-s", "NETRES_CONTACT=me", env={"NETRES_TOKEN": "secret"})
    signed = {"Authorization": "Bearer secret"}
    started = dashboard.post("/api/crawls", signed, spider="webpage", seeds=site.url("/0"))
    dashboard.until(lambda: site.log)
    environment = psutil.Process(started.json["launch"]["pid"]).environ()
    assert environment["NETRES_CONTACT"] == "me" and "NETRES_TOKEN" not in environment


def test_a_failing_hosts_back_off_shows_without_redis(serve, site):
    site.add("/robots.txt", "")
    site.fallback = lambda request: Reply(status=503)
    dashboard = serve("-s", "RETRY_TIMES=20")
    dashboard.post("/api/crawls", spider="webpage", seeds=site.url())
    dashboard.until(
        lambda: any(h["resting"] for h in dashboard.get("/api/hosts").json.get("hosts", ()))
    )
