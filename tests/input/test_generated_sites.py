"""Seeded random sites, made of all that makes a real page look like a not-found page."""

from random import Random

from tests.support.scenes import words
from tests.support.web import Reply, html_page

SITES = 16
NOTICES = [
    "",
    "Attachment not found.",
    "Page not found? Tell us.",
    "附件不存在",
    "找不到页面？请联系我们",
]
PATHS = ["/p/{}.html", "/item/{}/", "/view.php?id={}", "/{}"]
NOT_FOUND = [
    "Page not found",
    "您访问的页面不存在",
    "{path} does not exist",
    "Error 404, request {n}",
]


def generate(site, random):
    """Gives the paths of its real pages, and those that lead nowhere."""
    title, notice = random.choice(["", "Records", "Not found"]), random.choice(NOTICES)
    chrome = " ".join(words(random.randrange(10**6)) for _ in range(random.choice([0, 3, 60])))
    pattern, menu = random.choice(PATHS), random.choice([["/"], ["/", "help/"], []])

    def page(text):
        return html_page(f"{chrome} {text} {notice}", menu, title)

    bodies = [
        lambda n: f"Record {n}",
        lambda n: f"{random.randrange(10**5)}",
        lambda n: " ".join(f"{random.random():.2f}" for _ in range(random.randrange(1, 20))),
        lambda n: words(n + 1000),
        lambda n: f"The file {words(n)} was not found in the archive",
    ]
    kinds = random.sample(bodies, random.choice([1, 1, 3]))
    real = {pattern.format(n): page(random.choice(kinds)(n)) for n in range(100, 125)}
    for path, body in real.items():
        site.add(path, body)
    if random.random() < 0.6:
        wording, serial = random.choice(NOT_FOUND), iter(range(5000, 10**6))
        site.fallback = lambda r: Reply(page(wording.format(path=r.target, n=next(serial))))
    broken = [pattern.format(n) for n in range(200, 206)]
    links = [*real, *broken]
    random.shuffle(links)
    site.page("/", "Home", links)
    return {"/", *real}, broken


def test_no_real_page_is_lost_and_few_false_ones_are_stored(netres, new_site):
    first = 0 if "REDIS_URL" in netres.settings else SITES
    sites = {seed: new_site() for seed in range(first, first + SITES)}
    made = {seed: generate(site, Random(seed)) for seed, site in sites.items()}
    netres.crawl("webpage", seeds=[site.url("/") for site in sites.values()])
    distinct = {url for (url,) in netres.sql("SELECT url FROM fileinfo WHERE duplicate_of IS NULL")}
    stored, false = netres.stored(), 0
    for seed, (real, broken) in made.items():
        assert {sites[seed].url(path) for path in real} - stored == set(), f"seed {seed}"
        false += sum(sites[seed].url(path) in distinct for path in broken)
    assert false <= 1.5 * SITES
