"""Stand-ins for the built-in Q&A sites under their real host names: handlers with no server.

Each HTML site has the questions 1 to `counts[host]`, listed newest first, four to a page. Every
third is unsolved. Odd ones speak of 股票 (sorting, in English), even ones of 线程 (threads).
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from tests.support.qa_api import SITES, StackExchangeApi

API = "api.stackexchange.com"
ZHIDAO = "zhidao.baidu.com"
WENWEN = "wenwen.sogou.com"
DEWEN = "www.dewen.io"
CNBLOGS = "q.cnblogs.com"
SEGMENTFAULT = "segmentfault.com"
DISCOURSE = "forum.example.org"  # not built in: seed it with DISCOURSE_SEED
DISCOURSE_SEED = f"https://{DISCOURSE}/latest?solved=yes"
LONG_TOPIC = 2  # the Discourse topic of two pages, whose accepted post is on the second
STRAY = ("/u/someone", "/login", "/tag/misc")  # linked from every page; never to be followed
PER_PAGE = 4
CODE = "<pre><code>if a &lt; b:\n    run()</code></pre>"
CHALLENGE = "<title>Just a moment...</title><script>window._cf_chl_opt={}</script>"
BAIDU_CAPTCHA = "<title>百度安全验证</title><p>网络不给力，请稍后重试</p>"
REDESIGN = "<title>新版</title><main id=app><h2>欢迎来到新版</h2></main>"


def is_solved(n):
    return n % 3 != 0


def _title(n):
    return f"问题{n}：{'股票' if n % 2 else '线程'}怎么处理？"


def _zhidao(n):
    kind = "best" if is_solved(n) else "recommend"
    return (
        f'<title>{_title(n)}_百度知道</title><div id="wgt-ask"><h1><span class="ask-title">'
        f'{_title(n)}</span></h1><pre class="q-content">详情{n}</pre></div>'
        f'<div class="wgt-{kind}"><div class="bd answer"><div class="{kind}-text">'
        f'<div class="wgt-best-mask">展开全部</div>回答{n}{CODE}</div>'
        '<span class="evaluate" data-evaluate="5"></span></div></div>'
        '<div id="wgt-answers"><div class="bd answer"><pre class="answer-text">别的回答</pre>'
        "</div></div>"
    )


def _wenwen(n):
    answer = '<div class="answer_item"><pre class="answer_con">{}</pre></div>'
    box = 'id="bestAnswers"' if is_solved(n) else 'class="common_answers"'
    return (
        f'<h1><span id="question_title_val">{_title(n)}</span></h1>'
        f"<div {box}>{answer.format(f'回答{n}')}</div>"
        f'<div class="common_answers">{answer.format("别的回答")}</div>'
    )


def _dewen(n):
    best = '<span class="best_ans_text">最佳答案</span>' * is_solved(n)
    return (
        f'<h1 id="title">{_title(n)}</h1><div id="qst_content">详情{n}</div>'
        f'<div class="ans_item">{best}<b class="voting" score="5"></b>'
        f'<div class="post_area">回答{n}{CODE}</div></div>'
        '<div class="ans_item"><div class="post_area">别的回答</div></div>'
    )


def _cnblogs(n):
    box = "qitem_best_answer_inner" if is_solved(n) else "qitem_all_answer_inner"
    return (
        f'<div id="main"><h1><a href="/q/{n}/">{_title(n)}</a></h1>'
        f'<div id="qes_content">详情{n}</div>'
        f'<div class="{box}"><div class="q_content">回答{n}{CODE}</div></div>'
        '<div class="qitem_all_answer_inner"><div class="q_answeritem">'
        '<div class="q_content">别的回答</div></div></div></div>'
    )


def _segmentfault(n):
    return (
        f'<h1 id="questionTitle">{_title(n)}</h1><div class="question fmt">详情{n}</div>'
        f'<article class="widget-answers__item{" accepted" * is_solved(n)}">'
        '<div class="widget-vote"><span class="count">5</span></div>'
        f'<div class="answer fmt">回答{n}{CODE}</div></article>'
        '<article class="widget-answers__item"><div class="answer fmt">别的回答</div></article>'
    )


def _topic(n, page=1):
    url = f"https://{DISCOURSE}/t/topic-{n}/{n}"
    accepted = 4 if n == LONG_TOPIC else 2
    question = {"@type": "Question", "name": f"Topic {n}", "text": "..."}
    if is_solved(n):
        question["acceptedAnswer"] = {"text": "Post…", "url": f"{url}/{accepted}"}
    posts = "".join(
        f'<div id="post_{k}" class="topic-body crawler-post"><span class="creator">'
        f'<a href="/u/someone"><span itemprop="name">member{k}</span></a></span>'
        f'<div class="post"><p>Post {k} of topic {n}, on {"sorting" if n % 2 else "threads"}.</p>'
        f'{CODE}</div><span class="post-likes">{k} Likes</span></div>'
        for k in ((1, 2, 3) if page == 1 else (4, 5))
    )
    more = f'<link rel="next" href="{url}?page=2">' if n == LONG_TOPIC and page == 1 else ""
    data = json.dumps({"@type": "QAPage", "mainEntity": question})
    return (
        f'{more}<script type="application/ld+json">{data}</script></head><body><noscript>'
        f'<div id="topic-title"><h1><a href="{url}">Topic {n}</a></h1></div>{posts}</noscript>'
    )


@dataclass(frozen=True)
class _Site:
    question: Callable[..., str]
    path: str  # of question {}
    lists: tuple[str, ...]  # paths
    row: str  # of the link {}
    pager: str  # of the link {}
    page: str = "page"
    first: int = 1
    step: int = 1
    scheme: str = "https"
    encoding: str = "utf-8"


_SITES = {
    ZHIDAO: _Site(
        _zhidao,
        "/question/{}.html",
        ("/list", "/search"),
        '<dl class="result-item"><dt><a href="{}?fr=iks&amp;word=%B9%C9">问题</a></dt></dl>',
        '<a class="pager-next" href="{}">下一页</a>',
        page="pn",
        first=0,
        step=10,
        encoding="gbk",
    ),
    WENWEN: _Site(
        _wenwen,
        "/question/q{}.htm",
        ("/cate/tag",),
        '<a class="sort-lst-tab" href="{}?ch=fly">问题</a>',
        '<a href="{}#questionList">下一页</a>',
        page="pno",
        first=0,
    ),
    DEWEN: _Site(
        _dewen,
        "/q/{}",
        ("/questions",),
        '<h2><a href="{}">问题</a></h2>',
        '<a href="{}">下一页</a>',
        scheme="http",
    ),
    CNBLOGS: _Site(
        _cnblogs,
        "/q/{}/",
        ("/list/solved",),
        '<div class="one_entity"><h2 class="news_entry"><a href="{}">问题</a></h2></div>',
        '<div id="pager"><a href="/list/solved?page=1">1</a><a href="{}">Next &gt;</a></div>',
    ),
    SEGMENTFAULT: _Site(
        _segmentfault,
        "/q/{}",
        ("/questions/newest",),
        '<h2 class="title"><a href="{}">问题</a></h2>',
        '<ul><li class="next"><a href="{}">下一页</a></li></ul>',
    ),
    DISCOURSE: _Site(
        _topic,
        "/t/topic-{0}/{0}",
        ("/latest",),
        '<table><tr class="topic-list-item"><td><a class="title" href="{}">Topic</a></table>',
        '<a rel="next" href="{}">next page</a>',
        first=0,
    ),
}
HOSTS = (API, *SITES.values(), *_SITES)


class QaSites:
    def __init__(self, api_questions=160):
        self.api = StackExchangeApi(api_questions)
        self.counts = dict.fromkeys(_SITES, 10)
        self.captcha = set()  # hosts that serve a captcha, with status 200
        self.changed = set()  # hosts whose markup no profile fits
        self.barred = set()  # hosts whose robots.txt bars everyone
        self.requests = []  # (host, target) of every request so far

    def add_questions(self, host, more):
        if host in _SITES:
            self.counts[host] += more
        else:
            self.api.count += more

    def solved(self, host):
        """The URLs that a crawl should store. The API's host stands for Stack Overflow."""
        if site := _SITES.get(host):
            numbers = filter(is_solved, range(1, self.counts[host] + 1))
            return {f"{site.scheme}://{host}{site.path.format(n)}" for n in numbers}
        name = "stackoverflow" if host == API else {h: n for n, h in SITES.items()}[host]
        return self.api.solved(name)

    def strays(self):
        """The requests for users, logins and tags, of which there should be none."""
        return [request for request in self.requests if request[1] in STRAY]

    def answer(self, host, target):
        self.requests.append((host, target))
        if target == "/robots.txt":
            refuses = host in SITES.values()
            rules = "Disallow: /" if refuses or host in self.barred else "Disallow: /admin/"
            body = f"User-agent: *\n{rules}\n".encode()
            return 418 if refuses else 200, {"Content-Type": "text/plain"}, body
        if host == API:
            return self.api.answer(target)
        if host in SITES.values():
            return _html(403, CHALLENGE)
        if (site := _SITES.get(host)) is None:
            return _html(404, "<title>No such host</title>")
        if host in self.captcha:
            return _html(200, BAIDU_CAPTCHA if host == ZHIDAO else CHALLENGE, site.encoding)
        if host in self.changed:
            return _html(200, REDESIGN, site.encoding)
        if (page := self._page(host, site, target)) is None:
            return _html(404, "<title>Not found</title>")
        generator = '<meta name="generator" content="Discourse 3.5">' * (host == DISCOURSE)
        menu = "".join(f'<a href="{href}">menu</a>' for href in STRAY)
        return _html(200, f"{generator}{page}<nav>{menu}</nav>", site.encoding)

    def _page(self, host, site, target):
        parts = urlsplit(target)
        query = dict(parse_qsl(parts.query, encoding=site.encoding))
        if parts.path in site.lists:
            return self._list(host, site, parts, query)
        if parts.path == "/":
            return f'<a href="{site.lists[0]}?{site.page}={site.first}">问题</a>'
        if parts.path in STRAY:
            return "<h1>Nothing to collect</h1>"
        path = re.sub(r"(/\d+)/\d+$", r"\1", parts.path)  # a Discourse post's own URL
        for n in range(1, self.counts[host] + 1):
            if path == site.path.format(n):
                return _topic(n, 2) if query.get("page") == "2" else site.question(n)
        return None

    def _list(self, host, site, parts, query):
        numbers = list(range(self.counts[host], 0, -1))
        if "solved" in parts.path or query.get("solved") == "yes":
            numbers = list(filter(is_solved, numbers))
        numbers = [n for n in numbers if query.get("word", "") in _title(n)]
        position = int(query.get(site.page, site.first))
        start = (position - site.first) // site.step * PER_PAGE
        rows = [site.row.format(site.path.format(n)) for n in numbers[start : start + PER_PAGE]]
        kept = [p for p in parts.query.split("&") if p and not p.startswith(f"{site.page}=")]

        def link(to):
            return f"{parts.path}?{'&amp;'.join([*kept, f'{site.page}={to}'])}"

        if start + PER_PAGE < len(numbers):
            rows.append(site.pager.format(link(position + site.step)))
        if start:
            rows.append(f'<a href="{link(position - site.step)}">上一页</a>')
        return "".join(rows) or "<p>抱歉，没有找到相关的问题</p>"


def _html(status, markup, encoding="utf-8"):
    page = f'<!doctype html><html><head><meta charset="{encoding}">{markup}</html>'
    return status, {"Content-Type": "text/html"}, page.encode(encoding)
