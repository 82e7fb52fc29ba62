"""`quiz` against stand-ins for forum software."""

import json

from tests.support.qa_forums import LONG, Discuz
from tests.support.web import StandIn


def question(netres, url):
    found = netres.item(url)["question"]
    return json.loads(found) if isinstance(found, str) else found


def test_fourteen_solved_discuz_threads_take_sixteen_requests(netres):
    forum = Discuz(rewritten=True)
    with StandIn(forum.answer) as proxy:
        netres.crawl("quiz", seeds="http://bbs.test/forum.php", **proxy.env)
    assert netres.stored() == forum.solved("http://bbs.test")
    assert len([entry for entry in proxy.log if entry.target != "/robots.txt"]) == 16
    best = question(netres, "http://bbs.test/forum.php?mod=viewthread&tid=1")["answers"][-1]
    assert (best["text"], best["accepted"]) == (LONG, True)
