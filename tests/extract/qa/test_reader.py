import json

import pytest

from netres.errors import NetresError
from netres.extract.qa.discourse import detour
from netres.extract.qa.question import Question
from netres.extract.qa.reading import QaReading
from netres.extract.qa.wander import wanders
from netres.html.page import read_page
from netres.model.urls import parse
from tests.support import qa_sites
from tests.support.qa_sites import CNBLOGS, DEWEN, DISCOURSE, SEGMENTFAULT, WENWEN, ZHIDAO, QaSites

BUILT_IN = [ZHIDAO, WENWEN, DEWEN, CNBLOGS, SEGMENTFAULT]


def fetch(sites, url, host=None):
    status, headers, body = sites.answer(host or url.host, url.href.removeprefix(url.origin))
    assert status == 200, url
    return read_page(body, url, headers["Content-Type"])


def crawl(profiles, sites, seeds):
    """The solved questions by URL, and every complaint."""
    queue, solved, complaints = list(seeds), {}, []
    for url in queue:
        reading = profiles.read(fetch(sites, url))
        queue += [link for link in reading.links if link.key not in {u.key for u in queue}]
        while reading.continues:
            carried = Question.from_json(json.loads(json.dumps(reading.question.to_json())))
            reading = profiles.read_more(carried, fetch(sites, reading.continues))
        complaints += filter(None, [reading.blocked, reading.mismatch])
        if reading.question and reading.question.solved:
            solved[url.href] = reading.question
    return solved, complaints


def starts(profiles, host, **narrowed):
    return profiles.select([host])[0].start_urls(**narrowed)


@pytest.mark.parametrize("host", BUILT_IN)
@pytest.mark.parametrize("from_home", [False, True])
def test_a_site_yields_its_solved_questions_without_wandering(profiles, host, from_home):
    sites, seeds = QaSites(), starts(profiles, host)
    solved, complaints = crawl(profiles, sites, [parse(seeds[0].origin)] if from_home else seeds)
    assert (set(solved), complaints, sites.strays()) == (sites.solved(host), [], [])
    for question in solved.values():
        best, other = question.answers
        assert (best.accepted, other.accepted, other.text) == (True, False, "别的回答")
        assert best.text.startswith("回答")


@pytest.mark.parametrize("host", [*BUILT_IN, DISCOURSE])
def test_a_copy_on_another_host_is_recognised(profiles, host):
    sites = QaSites()
    url = parse("http://127.0.0.1:81" + parse(min(sites.solved(host))).path)
    reading = profiles.read(fetch(sites, url, host))
    assert (reading.question.solved, reading.links) == (True, [])


@pytest.mark.parametrize("host", BUILT_IN)
@pytest.mark.parametrize(("switch", "field"), [("captcha", "blocked"), ("changed", "mismatch")])
def test_a_captcha_or_a_redesign_is_named(profiles, host, switch, field):
    sites = QaSites()
    getattr(sites, switch).add(host)
    for url in (starts(profiles, host)[0], parse(min(sites.solved(host)))):
        reading = profiles.read(fetch(sites, url))
        named = [name for name in ("blocked", "mismatch", "question") if getattr(reading, name)]
        assert (named, reading.links) == ([field], [])


def test_keywords_reach_zhidao_in_gbk_and_no_result_is_no_mismatch(profiles):
    seeds = starts(profiles, "baidu", keywords=["股票", "无此词😀"])
    assert "word=%B9%C9%C6%B1&" in seeds[0].href
    solved, complaints = crawl(profiles, QaSites(), seeds)
    assert (sorted(q.title[:3] for q in solved.values()), complaints) == (
        ["问题1", "问题5", "问题7"],
        [],
    )


def test_a_list_with_no_pager_is_counted_up_until_it_is_empty(read):
    url = "http://www.dewen.io/questions?page="
    assert read('<a href="/q/1">q</a>', url + "4").links[-1].href == url + "5"
    assert read("<p>.</p>", url + "5") == QaReading("dewen", links=[], is_list=True)


def test_only_rows_marked_solved_are_followed(read):
    row = '<div class=s-post-summary><b class="{}"></b><a href="/questions/{}/t?r=1">t</a></div>'
    markup = row.format("has-accepted-answer", 1) + row.format("has-answers", 2)
    links = read(markup, "http://mirror.test/questions").links
    assert [url.href for url in links] == ["http://mirror.test/questions/1/t"]


def test_answers_whose_text_moved_are_a_mismatch_and_not_unsolved(read):
    markup = "<h1 id=title>Why?</h1><div class=ans_item><p class=new>So.</p></div>"
    assert "answer.text" in read(markup, "http://www.dewen.io/q/1").mismatch


def test_a_copy_of_a_question_that_is_only_a_title_is_still_a_question(read):
    markup = '<span class="ask-title">什么是股票</span><p id="ask-info"><a class="user-name">甲</a>'
    question = read(markup, "http://localhost/saved.html").question
    assert (question.title, question.solved) == ("什么是股票", False)


def test_an_accepted_post_on_a_later_page_has_its_full_text(profiles):
    sites = QaSites()
    solved, _ = crawl(profiles, sites, [parse(qa_sites.DISCOURSE_SEED)])
    assert (set(solved), sites.strays()) == (sites.solved(DISCOURSE), [])
    answers = solved[f"https://{DISCOURSE}/t/topic-2/2"].answers
    assert [(a.votes, a.accepted) for a in answers] == [(n, n == 4) for n in (2, 3, 4, 5)]
    assert answers[2].text == "Post 4 of topic 2, on threads.\n\n```\nif a < b:\n    run()\n```"


def test_a_later_page_is_never_a_question_of_its_own(profiles):
    url = parse(f"https://{DISCOURSE}/t/topic-2/2?page=2")
    reading = profiles.read(fetch(QaSites(), url))
    assert (reading.question, reading.links) == (None, [parse(url.origin + url.path)])


def test_discourse_microdata_may_accept_a_later_post(profiles, read):
    head = '<div itemtype="http://schema.org/QAPage"><h1>Why?</h1><a rel=next href="?page=3"></a>'
    post = '<div id=post_{} class=crawler-post itemprop="{}"><p class=post>Text</p></div>'
    first = read(head + post.format(1, ""), "http://a.test/t/why/7")
    later = read_page((head + post.format(21, "acceptedAnswer")).encode(), first.continues)
    question = profiles.read_more(first.question, later).question
    assert (first.question.solved, question.solved) == (False, True)


def test_a_useless_or_looping_further_page_ends_the_question(profiles):
    page = fetch(QaSites(), parse(f"https://{DISCOURSE}/t/topic-2/2"))
    question = profiles.read(page).question
    assert profiles.read_more(question, page).continues is None
    reading = profiles.read_more(question, read_page(qa_sites.CHALLENGE.encode(), page.url))
    assert (reading.question, reading.blocked) == (question, "a Cloudflare challenge")


def test_json_lists_give_solved_topics_and_stay_json(profiles):
    topics = [{"id": n, "slug": "s", "has_accepted_answer": n == 1} for n in (1, 2)]
    listing = {"topics": [*topics, None], "more_topics_url": "/forum/latest?page=1"}
    url = parse("http://a.test/forum/latest.json")
    links = profiles.read_json_list(json.dumps({"topic_list": listing}).encode(), url)
    assert [link.href for link in links] == [
        "http://a.test/forum/t/s/1",
        "http://a.test/forum/latest.json?page=1",
    ]
    for other in (b"{}", b'["topic_list"]', b'{"topic_list": {"topics": 1}}', b'"topic_list"\xff'):
        assert profiles.read_json_list(other, url) is None


@pytest.mark.parametrize(
    "markup",
    [
        '<p>百度知道搜索 had <a href="https://zhidao.baidu.com/question/1.html">this</a></p>',
        "<h1>On crawler-post and question-header</h1><p class=ask-title>FAQ</p>",
        "<title>Just a moment...</title><p>" + "An essay on _cf_chl_opt. " * 100,
    ],
    ids=["link", "classes", "essay"],
)
def test_a_page_that_mentions_a_site_is_not_that_site(read, markup):
    assert read(markup) == QaReading()


@pytest.mark.parametrize(
    ("spelling", "tail"),
    [
        ("https://zhidao.baidu.com/question/12.html", "?qbl=relate_question_2"),
        ("https://math.stackexchange.com/questions/1/why", "/22?noredirect=1"),
        ("https://a.test/t/why/7", "/12?u=x"),
        ("https://a.test/t/why/7?page=2", ""),
        ("https://a.test/t/7/12", ""),
        ("https://a.test/question/12.html?x=1", ""),
    ],
)
def test_a_question_has_one_url(profiles, spelling, tail):
    assert profiles.canonical(parse(spelling + tail)).href == spelling


def test_closed_sites_are_off_but_selectable(profiles):
    names = [profile.name for profile in profiles.select([])]
    assert names == ["cnblogs", "segmentfault", "stackexchange", "zhidao"]
    assert [p.name for p in profiles.select(["Soso", "sogou", "dewen"])] == ["wenwen", "dewen"]
    (chosen,) = profiles.select(["serverfault", "math.stackexchange.com", "serverfault.com"])
    assert chosen.api_sites == ("serverfault", "math")
    with pytest.raises(NetresError, match=r"'quora'.*zhidao"):
        profiles.select(["quora"])


def test_accounts_and_actions_wander_but_questions_about_them_do_not():
    away = ["/login?next=/", "/users/7/x", "/en/signup", "/posts/7/edit", "/bbs/member.php?mod=x"]
    away += ["/index.php?action=edit", "/u/x"]
    here = ["/questions/7/login", "/q/how-to-edit", "/tags/users", "/login-fails", "/?q=login"]
    assert [path for path in away + here if wanders(parse("http://a.test" + path))] == away


@pytest.mark.parametrize(
    ("refused", "lists", "sitemaps"),
    [
        (
            "/f/latest?solved=yes&page=2001",
            ["/f/latest?solved=yes&order=created&ascending=true", "/f/categories"],
            ["http://a.test/f/sitemap.xml"],
        ),
        ("/c/help/6?page=9", ["/c/help/6?order=created&ascending=true"], []),
    ],
)
def test_a_discourse_list_that_is_cut_short_has_a_detour(refused, lists, sitemaps):
    found = detour(parse(f"http://a.test{refused}"))
    assert [url.href.removeprefix(url.origin) for url in found.lists] == lists
    assert found.sitemaps == sitemaps
    assert detour(parse("http://a.test/latest")) is detour(parse("http://a.test/x?page=2")) is None
