import pytest

from netres.crawl import admin
from netres.html.page import read_page
from netres.model.outcomes import ClosedBy, Outcome
from netres.model.tasks import Decision, LastFetch, Role
from netres.policies.traps.soft404 import Lookalike, Reply, is_same_page
from netres.policies.traps.watch import TrapWatch
from tests.support.desk import url
from tests.support.web import html_page

MISSING = "Sorry, page not found"


def parsed(href, text, links=()):
    html = html_page(text, links)
    return read_page(html if isinstance(html, bytes) else html.encode(), url(href), "text/html")


def suspect(desk, href, text=MISSING):
    result = desk.page(href, text)
    return result._replace(findings=[*result.findings, Lookalike.of(parsed(href, text))])


def probes(desk):
    return [href for href in desk.queued() if "/netres" in href]


@pytest.fixture
def asked(desk):
    """Two URLs have given the same page, and the host is about to be asked for a made-up one."""
    desk.begin("/a", "/b", "/c")
    desk.commit(suspect(desk, "/a"))
    assert probes(desk) == []
    desk.commit(suspect(desk, "/b"))
    assert desk.items() == ["/a"] and desk.row("/b").closed_by.startswith(ClosedBy.PROBE)
    (probe,) = probes(desk)
    return probe


def test_a_repeat_is_left_out_once_a_made_up_url_gives_the_same_page(desk, asked):
    desk.commit(suspect(desk, "/c"))
    assert probes(desk) == [asked]  # one answers for the whole place
    desk.commit(suspect(desk, asked)._replace(records=[]))
    assert desk.queued() == ["/b", "/c"] and desk.row(asked) is None
    desk.commit(suspect(desk, "/b"), suspect(desk, "/c"))
    assert desk.items() == ["/a"] and desk.row("/c").closed_by == ClosedBy.SOFT_404

    admin.retry(desk.catalog, None, [Outcome.TRAP])
    desk.commit(suspect(desk, "/b"))
    assert probes(desk) not in ([], [asked])


@pytest.mark.parametrize("reply", [None, "A made-up URL gives this other page"])
def test_a_repeat_is_stored_if_a_made_up_url_gives_anything_else(desk, asked, reply):
    result = suspect(desk, asked, reply) if reply else desk.answer(asked, Outcome.HTTP_ERROR)
    desk.commit(result._replace(records=[]))
    desk.commit(suspect(desk, "/b"))
    assert desk.items() == ["/a", "/b"] and probes(desk) == []


def test_a_new_pass_asks_the_host_afresh(desk, asked):
    desk.commit(desk.answer(asked, Outcome.HTTP_ERROR))
    desk.commit(suspect(desk, "/b"), suspect(desk, "/c"))
    assert desk.catalog.rows("SELECT 1 FROM probes")
    assert desk.rejoin() == "Updating" and not desk.catalog.rows("SELECT 1 FROM probes")


def test_a_seed_and_another_spelling_of_a_page_are_no_suspects(new_desk):
    desk = new_desk(seeds=["/", "/seed"])
    desk.begin("/a", "/docs/", "/docs/index.html")
    desk.commit(suspect(desk, "/a"), suspect(desk, "/docs/", "The manual"))
    desk.commit(suspect(desk, "/seed"), suspect(desk, "/docs/index.html", "The manual"))
    assert len(desk.items()) == 4 and desk.queued() == []


@pytest.mark.parametrize(
    ("own", "served", "is_same"),
    [
        ("no page here", ["no page here"], True),
        ("no page wanted", ["no page madeup"], True),  # each quotes its own URL
        ("no page there", ["no page here"], False),
        ("no page 17", ["no page 18"], None),
        ("no page 17", ["no page 18", "no page 19"], True),
        ("no page 17", ["no page 18", "no page 18"], False),
        ("1 2 3 4 5 6", ["0 0 0 0 0 0"], None),
        ("1 2 3 4 5 6 7", ["0 0 0 0 0 0 0"], False),  # so many numbers are data
    ],
)
def test_a_page_may_differ_from_a_probe_only_where_two_probes_differ(own, served, is_same):
    replies = [Reply("http://a.edu/madeup", words) for words in served]
    assert is_same_page(Reply("http://a.edu/wanted", own), replies) is is_same


def pages_read(task, href_of, text_of, links_of=lambda n: [], most=60):
    """Follows a chain of pages, and returns how many pass before one is called a trap."""
    watch, task = TrapWatch(frozenset(), max_lookalikes=8), task._replace(role=Role.LINK)
    for n in range(most):
        facts = watch.check(task, parsed(href_of(n), text_of(n), [href_of(n + 1), *links_of(n)]))
        if isinstance(facts, Decision):
            assert facts.closed_by == ClosedBy.CALENDAR
            return n
        task = task._replace(referrer=url(href_of(n)).href, referrer_fetch=facts)
    return most


def test_an_endless_run_ends_the_sooner_the_less_its_pages_say(desk):
    task, year, page = desk.task("/"), "/cal?year={}".format, "/list?page={}".format

    def numbers(n):
        return " ".join(str(1000 + 37 * n * k + k) for k in range(1, 30))

    assert pages_read(task, lambda n: year(2100 + n), lambda n: "No events") == 9
    assert pages_read(task, page, lambda n: f"Visitor number {5000 + 7 * n}") == 33
    assert pages_read(task, lambda n: year(2100 + n), numbers) == 33
    assert pages_read(task, lambda n: year(1950 + n), numbers) == 60  # measured, as it is past
    assert pages_read(task, page, numbers) == 60
    assert pages_read(task, page, lambda n: "Papers", lambda n: [f"/paper{n}.pdf"]) == 60
    overruled = task._replace(data=task.data._replace(overruled=True))
    assert pages_read(overruled, page, lambda n: "No events") == 60


def test_a_higher_limit_lets_a_calendar_go_on(desk):
    desk.begin("/cal", "/open")
    desk.commit(desk.answer("/cal", Outcome.TRAP, closed_by=ClosedBy.CALENDAR))
    desk.rejoin()
    assert desk.queued() == ["/open"]
    desk.rejoin(max_lookalikes=desk.config.max_lookalikes + 1)
    assert desk.queued() == ["/cal", "/open"]


def test_a_page_under_a_new_session_id_is_read_once(desk):
    watch, task = TrapWatch(frozenset(), 8), desk.task("/")._replace(role=Role.LINK)

    def check(own, text="About us", task=task):
        links = [f"/{name}?t=q1w2e3r4t5y6u7" for name in ("news", "staff")]
        return watch.check(task, parsed(f"/about?t={own}x9y8z7w6v5u4", text, links))

    assert isinstance(check("a"), LastFetch) and isinstance(check("a"), LastFetch)
    assert check("b").closed_by == ClosedBy.SESSION_ID
    assert isinstance(check("c", "Another text"), LastFetch)
    assert isinstance(check("d", task=task._replace(previous=Outcome.STORED)), LastFetch)
