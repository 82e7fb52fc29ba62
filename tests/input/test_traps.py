"""Sites with no end are given up, and real sites that resemble them are not."""

import calendar
import itertools
import re
import secrets
from datetime import date, timedelta
from urllib.parse import quote

import pytest

from netres.demo.documents import make_pdf
from tests.support.scenes import scene, words
from tests.support.web import Reply, html_page

BROKEN = ["/gone", "/old/page.html", "/a/b/c/", "/缺/"]
MENU = [f"{name}/" for name in ("help", "about", "news", "team", "jobs", "faq", "shop", "map")]
MINTED = {"sid": 3, "s": 15, "ticket": 15}
_serial = itertools.count()
NOT_FOUND = {
    "plain": lambda request: html_page("No such page", ["help/"]),
    "quoting": lambda request: html_page(f"{request.path} was not found", ["help/"]),
    "foreign": lambda request: html_page(f"Die Seite {request.path} gibt es hier leider nicht"),
    "menu": lambda request: html_page(f"{request.path} was not found", MENU),
    "numbered": lambda request: html_page(f"No such page, request {next(_serial)}", MENU),
    "linkless": lambda request: html_page("您访问的页面不存在"),
    "traced": lambda request: html_page(
        f"{words(10**200)} {request.target}, trace {secrets.token_hex(16)}", MENU, "Not Found"
    ),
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


def lookalikes(site):
    """Real pages that speak of errors: one at two URLs, and deleted items that lead on."""
    site.page("/", "Home", ["/fix", "/fix?print", "/item/1"])
    site.page("/fix", "Set the path.", title="When a file is not found")
    for number in range(1, 4):
        site.page(f"/item/{number}", "No such item", [f"/item/{number + 1}"])
    site.page("/item/4", "The last item")


def minting(site, name, size):
    def page(request):
        token = f"{secrets.token_hex(size)}a1"
        return Reply(html_page(f"Page {request.path[1:]}", [f"/{p}?{name}={token}" for p in "abc"]))

    site.fallback = page


def real_ids(site):
    ids = [f"{n}a" * 8 for n in range(3)]
    site.page("/", "Home", [*(f"/get?file={id_}" for id_ in ids), "/a?sid=100001", "/a?sid=100002"])
    site.page("/get", "The same text")
    site.route("/a", lambda r: Reply(html_page("About", [f"/story?sid={r.query['sid']}"])))
    site.route("/story", lambda r: Reply(html_page(words(r.query["sid"]))))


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


def days(request):
    """It links a day and a week either way, and to its month."""
    day = date.fromisoformat(request.query["on"])
    links = [f"?on={day + timedelta(step)}" for step in (-7, -1, 1, 7)]
    text = f"{day:%A %d %B} 星期{'一二三四五六日'[day.weekday()]}: {day.day**3:,} visits"
    return Reply(html_page(text, [*links, f"/login/{day:%Y/%m}/"]))


def listed(request):
    page = int(request.query["page"])
    links = [f"?page={n}" for n in (page - 1, page + 1) if 0 < n <= 2000]
    return Reply(html_page(f"Page {page}: {words(page)}", links))


def numbered(request):
    """Only its links are new."""
    page = int(request.query["page"])
    links = [f"/file/{page}.zip", *[f"?page={page + 1}"] * (page < 150)]
    return Reply(html_page(f"Release {page}", links))


def readings(request):
    """A table of numbers, and not a word that differs."""
    page = int(request.query["page"])
    rows = (f"<tr><td>{row}<td>{(page * 31 + row) ** 2 % 997}.{row}" for row in range(20))
    following = f'<a href="?page={page + 1}">Next</a>' * (page < 300)
    return Reply(f"<html><title>Readings</title><table>{''.join(rows)}</table>{following}")


def calendars(site):
    site.route("/readings", readings)
    site.route("/stats", years)
    site.route("/events", months)
    site.route("/diary", days)
    site.route("/releases", numbered)
    site.add("/robots.txt", "User-agent: *\nDisallow: /login")
    starts = ["/stats?year=2000", "/events?month=2026-01", "/diary?on=2026-01-01"]
    site.page("/", links=[*starts, "/releases?page=1", "/readings?page=1"])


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
        lookalikes(made["lookalikes"])
        real_ids(made["real ids"])
        yield crawl(made)


@pytest.fixture(scope="module")
def chains(request):
    with scene(request) as made:
        calendars(made["calendars"])
        made["calendars"].route("/list", listed)
        # Four ways in shorten the wait, and leave each run twice as long as a calendar's.
        entries = [made["calendars"].url(f"/list?page={n}") for n in range(250, 2000, 500)]
        for name, size in MINTED.items():
            minting(made[name], name, size)
        made["entry"].page("/", links=entries)
        yield crawl(made)


@pytest.mark.parametrize("name", NOT_FOUND)
def test_a_soft_404_is_stored_at_most_once_after_few_requests(web, name):
    real = {"/", "/real", "/img/img/img/a.pdf"}
    assert real <= web.stored(name) and len(web.stored(name) - real) <= 1
    assert sorted(web.outcome(name, path) for path in BROKEN)[1:] == ["trap"] * 3
    assert web.requests[name] < (150 if name in ("menu", "numbered", "traced") else 30)


def test_a_home_page_that_answers_for_every_path_stays(web):
    assert web.stored("home") == {"/", "/docs/", "/docs/more"}
    assert web.outcome("home", "/gone") == "trap" and web.requests["home"] < 30


def test_real_folders_of_one_name_are_walked(web):
    assert "/img/img/img/a.pdf" in web.stored("listings")
    assert len(web.stored("tree")) == 31


def test_real_pages_that_speak_of_errors_are_kept(web):
    stored = web.stored("lookalikes")
    assert "/item/4" in stored and stored & {"/fix", "/fix?print"}


def test_ids_that_only_look_minted_cost_no_page(web):
    assert len(web.stored("real ids")) == 8


def test_a_second_pass_stores_no_more_of_a_soft_404(web):
    before = web.netres.stored()
    web.netres.crawl("combined", refresh="all")
    assert web.netres.stored() == before


def count(chains, path):
    return sum(n for target, n in chains["calendars"].fetched().items() if target.startswith(path))


def test_a_calendar_is_given_up_both_ways(chains):
    assert 20 < count(chains, "/stats") < 300
    assert 20 < count(chains, "/events") < 150
    assert 20 < count(chains, "/diary") < 300
    ends = "SELECT url FROM visited WHERE outcome = 'trap' AND (url LIKE ? OR url LIKE ?)"
    assert len(chains.netres.sql(ends, "%/stats%", "%/events%")) == 3


@pytest.mark.parametrize("name", MINTED)
def test_a_session_id_of_any_name_gives_one_row_a_page(chains, name):
    assert sorted(path.partition("?")[0] for path in chains.stored(name)) == ["/", "/a", "/b", "/c"]
    assert chains.requests[name] <= 13


def test_real_lists_beside_it_are_followed_to_their_ends(chains):
    assert sum(path.startswith("/list") for path in chains.stored("calendars")) == 2000
    assert count(chains, "/releases") == 150
    assert sum(path.startswith("/readings") for path in chains.stored("calendars")) == 300


def test_an_endless_page_about_a_file_is_given_up_too(netres, site):
    def history(request):
        return Reply(html_page("History of the file", [f"?rows={int(request.query['rows']) + 1}"]))

    site.route("/log/notes.pdf", history)
    netres.crawl("combined", NETRES_MAX_LOOKALIKES=5, seeds=site.url("/log/notes.pdf?rows=1"))
    assert 5 <= sum(n for target, n in site.fetched().items() if "rows" in target) < 30


def test_a_guess_is_counted_and_can_be_undone(netres, site):
    site.route("/events", months)
    seed = site.url("/events?month=2026-01")
    ran = netres.crawl("webpage", NETRES_MAX_LOOKALIKES=5, seeds=seed)
    first = len(netres.stored())
    assert first < 10 and re.search(r"1  .*calendar", ran.text)
    netres.crawl("webpage", NETRES_MAX_LOOKALIKES=10)
    assert len(netres.stored()) == first + 5
    netres.run("retry", "--outcome", "trap")
    netres.crawl("webpage", NETRES_MAX_LOOKALIKES=10)
    assert first + 10 < len(netres.stored()) < first + 20
