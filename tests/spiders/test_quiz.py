"""`quiz` against stand-ins under the Q&A sites' own names."""

import json
import re

import pytest

from tests.support import qa_sites as qa
from tests.support.process import ROOT
from tests.support.qa_themes import shown_answers
from tests.support.web import Reply, StandIn, html_page

DEFAULT = (qa.API, qa.ZHIDAO, qa.CNBLOGS, qa.SEGMENTFAULT)


@pytest.fixture
def sites():
    sites = qa.QaSites(api_questions=12)
    with StandIn(sites.answer) as sites.proxy:
        yield sites


def solved(sites, *hosts):
    return set().union(*map(sites.solved, hosts))


def question(netres, url):
    found = netres.item(url)["question"]
    return json.loads(found) if isinstance(found, str) else found


def test_quiz_needs_no_argument_and_a_second_run_finds_new_questions(netres, sites):
    env = sites.proxy.env | {"SCRAPY_SETTINGS_MODULE": "netres.settings"}
    ran = netres.run("crawl", "quiz", module="scrapy", **env)
    assert netres.stored() == netres.stored("quiz") == solved(sites, *DEFAULT)
    assert set(sites.proxy.fetched().values()) == {1} and "trouble" not in ran.out
    assert {host for host, _ in sites.requests} == set(DEFAULT)
    read = question(netres, f"https://{qa.ZHIDAO}/question/1.html")
    assert read["title"] == "问题1：股票怎么处理？"
    assert [(a["accepted"], a["votes"]) for a in read["answers"]] == [(True, 5), (False, None)]
    assert read["answers"][0]["text"].endswith("if a < b:\n    run()\n```")
    assert netres.outcome(f"https://{qa.ZHIDAO}/question/3.html") == "unsolved"
    for host in DEFAULT:
        sites.add_questions(host, 7)
    sites.api.accepted_late.add(4)
    netres.run("crawl", "quiz", module="scrapy", **env)
    assert netres.stored() == solved(sites, *DEFAULT) and sites.strays() == []
    netres.verify()


def test_a_site_in_trouble_is_named_with_the_reason_while_the_others_go_on(local, sites):
    sites.captcha.add(qa.ZHIDAO)
    sites.barred.add(qa.CNBLOGS)
    sites.changed.add(qa.SEGMENTFAULT)
    ran = local.crawl("quiz", sites="zhidao,cnblogs,segmentfault,soso,dewen", **sites.proxy.env)
    assert local.stored() == solved(sites, qa.WENWEN, qa.DEWEN) and sites.strays() == []
    trouble = dict(re.findall(r"  (\S+): (.*)", ran.out.partition("Hosts in trouble:")[2]))
    assert set(trouble) == {qa.ZHIDAO, qa.CNBLOGS, qa.SEGMENTFAULT}
    assert "captcha" in trouble[qa.ZHIDAO] and "robots.txt" in trouble[qa.CNBLOGS]
    assert "does not match the segmentfault profile" in trouble[qa.SEGMENTFAULT]


def test_a_site_that_turns_to_captchas_is_left_alone_and_caught_up_with_later(local, sites):
    sites.counts[qa.CNBLOGS] = 300

    def answer(host, target):
        if len(sites.requests) == 40:
            sites.captcha.add(qa.CNBLOGS)
        return sites.answer(host, target)

    with StandIn(answer) as proxy:
        ran = local.crawl("quiz", sites="cnblogs", **proxy.env)
        assert f"{qa.CNBLOGS}: a Cloudflare challenge" in ran.out and len(sites.requests) < 60
        sites.captcha.clear()
        local.crawl("quiz", **proxy.env)
    assert local.stored() == sites.solved(qa.CNBLOGS)


def test_keywords_go_through_a_sites_own_search(local, sites):
    local.crawl("quiz", sites="zhidao", keywords="股票", **sites.proxy.env)
    assert local.stored() == {f"https://{qa.ZHIDAO}/question/{n}.html" for n in (1, 5, 7)}
    assert sites.requests[1][1].startswith("/search?word=%B9%C9%C6%B1&")


@pytest.mark.parametrize("spider", ["quiz", "combined"])
def test_a_discourse_topic_of_two_pages_is_one_question(local, sites, spider):
    def answer(host, target):
        status, headers, body = sites.answer(host, target)
        if target.startswith("/t/topic-2/2"):
            body += b'<a href="/t/topic-2/2?page=2">next</a><a href="/t/topic-2/2/2">post</a>'
        return status, headers, body

    with StandIn(answer) as proxy:
        local.crawl(spider, seeds=qa.DISCOURSE_SEED, **proxy.env)
    assert local.stored("quiz") == sites.solved(qa.DISCOURSE)
    topic = f"https://{qa.DISCOURSE}/t/topic-2/2"
    answers = question(local, topic)["answers"]
    assert [(a["text"][:6], a["accepted"]) for a in answers] == [
        (f"Post {k}", k == 4) for k in (2, 3, 4, 5)
    ]
    assert b"Post 1 of" in local.content(topic) and local.outcome(topic) == "stored"
    assert spider == "combined" or sites.strays() == []
    local.verify()


def test_a_discourse_list_in_json_spares_the_unsolved_topics(local, sites):
    def answer(host, target):
        if not target.startswith("/latest.json"):
            return sites.answer(host, target)
        later = "page=1" in target
        topics = [
            {"id": n, "slug": f"topic-{n}", "has_accepted_answer": qa.is_solved(n)}
            for n in (range(6, 11) if later else range(1, 6))
        ]
        listing = {"topics": topics, "more_topics_url": None if later else "/latest?page=1"}
        return Reply(json.dumps({"topic_list": listing}), content_type="application/json")

    with StandIn(answer) as proxy:
        local.crawl("quiz", seeds=f"https://{qa.DISCOURSE}/latest.json", **proxy.env)
    assert local.stored() == sites.solved(qa.DISCOURSE)
    assert (qa.DISCOURSE, "/t/topic-3/3") not in sites.requests


def test_the_profile_that_the_manual_shows_works_as_it_says(local):
    manual = (ROOT / "docs/profiles.md").read_text()
    (local.folder / "my.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.S)[1])
    asked = (
        '<h1>Why?</h1><div id="question"><p class="body">Because</div><a class="tag">c</a>'
        '<div class="answer best" data-score="4"><p class="body">So.</div>'
    )
    row = '<li class="question"><a href="/q/{}/slug">Why?</a>{}</li>'.format
    tick = '<b class="tick"></b>'
    pages = {
        "/questions?page=1": f'{row(1, tick)}{row(2, "")}<a class="next" href="?page=2">next</a>',
        "/questions?page=2": row(3, tick) + row(4, tick),
        "/q/1": asked,
        "/q/3": asked,
        "/q/4": html_page(title="访问验证"),
    }
    (local.folder / "saved.html").write_text(asked)
    url = "https://ask.example.org/q/1"
    shown = local.run("inspect", "saved.html", "--url", url, "--profile", "my.toml").out
    assert "solved, 1 answer" in shown and "profile   example" in shown
    assert "  accepted So." in shown
    with StandIn(lambda _, target: Reply(pages[target]) if target in pages else None) as proxy:
        local.crawl("quiz", "-s", "NETRES_PROFILES=my.toml", sites="example", **proxy.env)
    assert local.stored() == {url, "https://ask.example.org/q/3"} and len(proxy.fetched()) == 5
    assert question(local, url)["answers"][0]["votes"] == 4
    assert local.outcome("https://ask.example.org/q/4") == "blocked"


@pytest.mark.parametrize("where", ["their own hosts", "a mirror"])
def test_only_the_solved_of_the_saved_questions_are_stored(local, site, shared_data, where):
    rows = map(json.loads, (shared_data / "sites/index.jsonl").read_text().splitlines())
    rows = [row for row in rows if row["kind"] == "question"]
    bodies = [(shared_data / "sites" / row["path"]).read_bytes() for row in rows]
    if where == "a mirror":
        urls = [site.add(f"/{row['path']}", body) for row, body in zip(rows, bodies, strict=True)]
        local.crawl("quiz", seeds=site.page("/", links=urls))
    else:
        urls = [row["url"] for row in rows]
        pages = {url.partition("//")[2]: Reply(b) for url, b in zip(urls, bodies, strict=True)}
        with StandIn(lambda host, target: pages.get(host + target)) as proxy:
            local.crawl("quiz", seeds=urls, depth=0, **proxy.env)
    wanted = {u: r["expected"] for u, r in zip(urls, rows, strict=True) if r["expected"]["solved"]}
    assert local.stored() == set(wanted)
    for url, expected in wanted.items():
        read = question(local, url)
        assert (read["title"], len(read["answers"])) == (expected["title"], shown_answers(expected))


def test_topics_past_the_last_page_that_discourse_serves_are_found_by_other_ways(local, sites):
    def answer(host, target):
        if "page=1" in target:
            return Reply("invalid parameters", status=400)
        if target == "/sitemap.xml":
            entries = (f"<url><loc>{root}/t/topic-{n}/{n}</loc></url>" for n in range(1, 8))
            return Reply(f"<urlset>{''.join(entries)}</urlset>", content_type="text/xml")
        if not target.startswith("/latest.json"):
            return sites.answer(host, target) if target.startswith("/t/") else None
        numbers = (1, 8) if "ascending=true" in target else (10, 9)
        topics = [{"id": n, "slug": f"topic-{n}"} for n in numbers]
        more = f"{target}{'&' if '?' in target else '?'}page=1"
        listing = {"topic_list": {"topics": topics, "more_topics_url": more}}
        return Reply(json.dumps(listing), content_type="application/json")

    root = f"https://{qa.DISCOURSE}"
    with StandIn(answer) as proxy:
        ran = local.crawl("quiz", seeds=f"{root}/latest.json", **proxy.env)
    assert local.stored() == sites.solved(qa.DISCOURSE)
    assert "past the last page that the forum serves" in ran.out.partition("in trouble")[2]
