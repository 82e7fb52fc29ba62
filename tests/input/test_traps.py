"""Sites with no end are given up, and real sites that resemble them are not."""

import calendar
import itertools
from urllib.parse import quote

import pytest

from netres.demo.documents import make_pdf
from tests.support.scenes import scene, words
from tests.support.web import Reply, html_page

BROKEN = ["/gone", "/old/page.html", "/a/b/c/", "/缺/"]
MENU = [f"{name}/" for name in ("help", "about", "news", "team", "jobs", "faq", "shop", "map")]
_serial = itertools.count()
NOT_FOUND = {
    "plain": lambda request: html_page("No such page", ["help/"]),
    "quoting": lambda request: html_page(f"{request.path} was not found", ["help/"]),
    "menu": lambda request: html_page(f"{request.path} was not found", MENU),
    "numbered": lambda request: html_page(f"No such page, request {next(_serial)}", MENU),
    "wordless": lambda request: '<a href="help/index.html"><img src="/404.png"></a>',
}


def soft_404s(made):
    for name, page in NOT_FOUND.items():
        site = made[name]
        site.fallback = lambda request, page=page: Reply(page(request))
        site.page("/", "Home", [*BROKEN, "/real", "/img/img/img/a.pdf"])
        site.page("/real", "A real page")
        site.add("/img/img/img/a.pdf", make_pdf(name, name))
    home = made["home"]
    home.fallback = lambda request: Reply(html_page("Home", ["help/", "docs/", "/gone"]))
    home.page("/docs/", "Documentation", ["/docs/more"])
    home.page("/docs/more", "More")


def listings(site):
    site.page("/", "Files", ["img/"])
    site.page("/img/", "Folder", ["img/"])
    site.page("/img/img/", "Folder", ["img/"])
    site.page("/img/img/img/", "Folder", [("a.pdf", "a.pdf")])
    site.add("/img/img/img/a.pdf", make_pdf("Deep", "Deep"))


def tree(site):
    """Its pages differ only in a number, and its paths repeat."""
    paths = ["".join(way) for n in range(5) for way in itertools.product(["a/", "b/"], repeat=n)]
    for number, path in enumerate(paths):
        site.page(f"/{path}", f"Node {number}", ["a/", "b/"] * (len(path) < 8))


def years(request):
    year = int(request.query.get("year", 0))
    back = quote(f"/stats?year={year}", safe="")
    links = [f"/stats?year={year + 1}", f"/stats?year={year - 1}", f"/login?next={back}", "/"]
    return Reply(html_page(f"Statistics for {year}: {year % 7} events", links, f"Year {year}"))


def months(request):
    year, month = map(int, request.query["month"].split("-"))
    following = f"?month={year + month // 12}-{month % 12 + 1:02}"
    return Reply(html_page(calendar.month(year, month), [(following, "Next")]))


def listed(request):
    page = int(request.query["page"])
    links = [f"?page={n}" for n in (page - 1, page + 1) if 0 < n <= 2000]
    return Reply(html_page(f"Page {page}: {words(page)}", links))


def numbered(request):
    """Only its links are new."""
    page = int(request.query["page"])
    links = [f"/file/{page}.zip", *[f"?page={page + 1}"] * (page < 150)]
    return Reply(html_page(f"Release {page}", links))


def calendars(site):
    site.route("/stats", years)
    site.route("/events", months)
    site.route("/releases", numbered)
    site.add("/robots.txt", "User-agent: *\nDisallow: /login")
    site.page("/", links=["/stats?year=2000", "/events?month=2026-01", "/releases?page=1"])


def crawl(made):
    made.netres.crawl("combined", seeds=[site.url("/") for site in made.sites.values()])
    made.netres.verify()
    made.requests = {name: site.fetched().total() for name, site in made.sites.items()}
    return made


@pytest.fixture(scope="module", params=["local", "cluster"])
def web(request):
    with scene(request, request.param) as made:
        soft_404s(made)
        listings(made["listings"])
        tree(made["tree"])
        yield crawl(made)


@pytest.fixture(scope="module")
def chains(request):
    with scene(request) as made:
        calendars(made["calendars"])
        made["calendars"].route("/list", listed)
        # Four ways in shorten the wait, and leave each run twice as long as a calendar's.
        entries = [made["calendars"].url(f"/list?page={n}") for n in range(250, 2000, 500)]
        made["entry"].page("/", links=entries)
        yield crawl(made)


@pytest.mark.parametrize("name", NOT_FOUND)
def test_a_soft_404_is_stored_at_most_once_after_few_requests(web, name):
    real = {"/", "/real", "/img/img/img/a.pdf"}
    assert real <= web.stored(name) and len(web.stored(name) - real) <= 1
    assert sorted(web.outcome(name, path) for path in BROKEN)[1:] == ["trap"] * 3
    assert web.requests[name] < (150 if name in ("menu", "numbered") else 30)


def test_a_home_page_that_answers_for_every_path_stays(web):
    assert web.stored("home") == {"/", "/docs/", "/docs/more"}
    assert web.outcome("home", "/gone") == "trap" and web.requests["home"] < 30


def test_real_folders_of_one_name_are_walked(web):
    assert "/img/img/img/a.pdf" in web.stored("listings")
    assert len(web.stored("tree")) == 31


def test_a_second_pass_stores_no_more_of_a_soft_404(web):
    before = web.netres.stored()
    web.netres.crawl("combined", refresh="all")
    assert web.netres.stored() == before


def count(chains, path):
    return sum(n for target, n in chains["calendars"].fetched().items() if target.startswith(path))


def test_a_calendar_is_given_up_both_ways(chains):
    assert 20 < count(chains, "/stats") < 300
    assert 20 < count(chains, "/events") < 150
    assert len(chains.netres.sql("SELECT url FROM visited WHERE outcome = 'trap'")) == 3


def test_real_lists_beside_it_are_followed_to_their_ends(chains):
    assert sum(path.startswith("/list") for path in chains.stored("calendars")) == 2000
    assert count(chains, "/releases") == 150
