"""`quiz` against stand-ins for forum software."""

import json
from collections import Counter

import pytest

from tests.support.qa_forums import LONG, Discuz, Question2Answer
from tests.support.qa_themes import ASKED, THEMES, thread
from tests.support.web import Reply, StandIn, html_page


class Unprofiled:
    """Thread 1 has its accepted answer on its second page. Thread 2 is open."""

    BEST = "Pass <code>-lm</code>, and allow 2<sup>10</sup> bytes: "
    BEST += 'see <a href="/manual">the manual</a>.'

    def solved(self, origin):
        return {f"{origin}/t/1/"}

    def answer(self, host, target):
        theme, pager = THEMES["Invision"], '<a href="/t/1/page/2/">2</a>'
        pages = {
            "/": html_page(links=["/t/1/page/2/", "/t/1/", "/t/2/"]),
            "/t/1/": thread(theme, more=pager),
            "/t/1/page/2/": thread(theme, [self.BEST], 0, first=5, more=pager),
            "/t/2/": thread(THEMES["XenForo"]),
        }
        return Reply(pages[target]) if target in pages else None


def question(netres, url):
    found = netres.item(url)["question"]
    return json.loads(found) if isinstance(found, str) else found


def test_forum_software_is_read_on_any_host(netres):
    sites = {
        "bbs.test": Discuz(rewritten=True),
        "long.test": Discuz(rewritten=True, replies=12, per_page=5, root="/bbs/"),
        "ask.test": Question2Answer("/index.php?qa={}&qa_1={}"),
    }
    sites["plain.test"] = Unprofiled()
    seeds = ["bbs.test/forum.php", "long.test/bbs/thread-3-1-1.html", "ask.test/index.php?qa=3"]
    seeds.append("plain.test/")
    asked = Counter()

    def answer(host, target):
        asked[host] += target != "/robots.txt"
        return sites[host].answer(host, target)

    with StandIn(answer) as proxy:
        env = proxy.env | {"SCRAPY_SETTINGS_MODULE": "netres.settings"}
        argument = "seeds=" + ",".join(f"http://{seed}" for seed in seeds)
        netres.run("crawl", "quiz", "-a", argument, module="scrapy", **env)
    # Each has one row, although two of them were seeded under another of their URLs.
    solved = (site.solved(f"http://{host}") for host, site in sites.items())
    assert netres.stored() == set().union(*solved)
    assert asked["bbs.test"] == 16

    bounty = question(netres, "http://long.test/bbs/forum.php?mod=viewthread&tid=3")
    assert [(a["text"], a["accepted"]) for a in bounty["answers"]] == [
        *((f"回复{k}", False) for k in range(1, 12)),
        (LONG, True),
    ]
    assert (bounty["tags"], bounty["published"]) == (["编译"], "2023-09-01T08:30:00")
    paged = question(netres, "http://ask.test/index.php?qa=3&qa_1=why")
    assert [a["text"] for a in paged["answers"]] == [f"Answer {k}" for k in range(13)]
    assert paged["tags"] == ["lab"]
    marked = question(netres, "http://plain.test/t/1/")
    assert [a["accepted"] for a in marked["answers"]] == [False] * 4 + [True]
    assert marked["answers"][-1]["text"] == (
        "Pass `-lm`, and allow 2^10 bytes: see [the manual](http://plain.test/manual)."
    )
    assert marked["answers"][-1]["published"] == "2024-05-15"
    netres.verify()


def test_why_says_that_a_long_thread_was_cut(local, site):
    head = '<div itemtype="http://schema.org/QAPage"><h1>Why?</h1><a rel=next href="?page={}"></a>'
    post = '<div id=post_{0} class=crawler-post itemprop="{1}"><p class=post>Text {0}</p></div>'
    for page, (query, numbers) in enumerate({"": range(1, 9), "?page=2": range(9, 2003)}.items()):
        posts = (post.format(n, "acceptedAnswer" * (n == 2)) for n in numbers)
        site.add(f"/t/why/7{query}", head.format(page + 2) + "".join(posts))
    local.crawl("quiz", seeds=(url := site.url("/t/why/7")))
    assert len(question(local, url)["answers"]) == 2001
    assert "its thread was cut after 2,001 answers" in local.run("why", url).out


@pytest.mark.parametrize("spider", ["quiz", "combined"])
def test_a_thread_whose_only_mark_is_on_a_later_page_is_read_whole(local, site, spider):
    paths = ["/t/why/7/", "/t/why/7/2/", "/t/why/7/3/"]
    pager = "".join(f'<a href="{path}">{number}</a>' for number, path in enumerate(paths, 1))
    theme = THEMES["utility classes"]
    pages = (
        thread(theme, more=pager),
        thread(theme, ["Rebuild it from scratch.", "Why?"], 0, first=5, more=pager),
        thread(theme, ["That helped me as well.", "Me too."], first=7, more=pager),
    )
    for path, page in zip(paths, pages, strict=True):
        site.add(path, page.replace("Solved", "Help"))
    for _ in ("first", "update"):
        local.crawl(spider, seeds=site.url(paths[0]), refresh="all")
        found = question(local, site.url(paths[1]))
        assert found["text"] == ASKED
        assert [a["accepted"] for a in found["answers"]] == [False] * 4 + [True] + [False] * 3
    local.verify()


def test_a_later_page_stays_a_page_if_its_threads_start_has_gone(local, site):
    pager = '<a href="/t/why/7/">1</a>'
    page = thread(THEMES["utility classes"], ["Rebuild it.", "Why so?"], 0, first=5, more=pager)
    url = site.add("/t/why/7/2/", page.replace("Solved", "Help"))
    local.crawl("combined", seeds=site.add("/", html_page("Forum", [url])))
    assert local.item(url)["pagetype"] == "webpage"
