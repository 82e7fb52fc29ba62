"""`quiz` against stand-ins for forum software."""

import json
from collections import Counter

from tests.support.qa_forums import LONG, Discuz, Question2Answer
from tests.support.web import StandIn


def question(netres, url):
    found = netres.item(url)["question"]
    return json.loads(found) if isinstance(found, str) else found


def test_forum_software_is_read_on_any_host(netres):
    sites = {
        "bbs.test": Discuz(rewritten=True),
        "long.test": Discuz(rewritten=True, replies=12, per_page=5, root="/bbs/"),
        "ask.test": Question2Answer("/index.php?qa={}&qa_1={}"),
    }
    seeds = ["bbs.test/forum.php", "long.test/bbs/thread-3-1-1.html", "ask.test/index.php?qa=3"]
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

    thread = question(netres, "http://long.test/bbs/forum.php?mod=viewthread&tid=3")
    assert [(a["text"], a["accepted"]) for a in thread["answers"]] == [
        *((f"回复{k}", False) for k in range(1, 12)),
        (LONG, True),
    ]
    assert (thread["tags"], thread["published"]) == (["编译"], "2023-09-01T08:30:00")
    paged = question(netres, "http://ask.test/index.php?qa=3&qa_1=why")
    assert [a["text"] for a in paged["answers"]] == [f"Answer {k}" for k in range(13)]
    assert paged["tags"] == ["lab"]
    netres.verify()
