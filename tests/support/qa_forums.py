"""Stand-ins for a Discuz! forum and a Question2Answer site: request handlers with no server."""

import re
from html import escape
from urllib.parse import parse_qsl, urlsplit

HTML = {"Content-Type": "text/html; charset=utf-8"}
TOPICS = ["词法", "语法", "语义", "优化", "寄存器", "链接", "装载"]
LONG = "先画出状态图，再逐步化简。" * 40 + "最后一句。"


class Discuz:
    """One board of 20 bounties, of which 1 to 14 are solved. Each has `replies` replies.

    The last reply is the best answer. With `rewritten`, links take the form thread-1-1-1.html.
    """

    def __init__(self, rewritten=False, replies=2, per_page=20, root="/"):
        self.rewritten, self.replies, self.per_page, self.root = rewritten, replies, per_page, root

    def solved(self, origin):
        return {f"{origin}{self.root}forum.php?mod=viewthread&tid={n}" for n in range(1, 15)}

    def answer(self, host, target):
        parts = urlsplit(target)
        name, query = parts.path.removeprefix(self.root), dict(parse_qsl(parts.query))
        if found := re.fullmatch(r"thread-(\d+)-(\d+)-\d+\.html", name):
            query = {"mod": "viewthread", "tid": found[1], "page": found[2]}
        elif found := re.fullmatch(r"forum-2-(\d+)\.html", name):
            query = {"mod": "forumdisplay", "page": found[1]}
        elif name not in ("", "forum.php"):
            return None
        number = int(query.get("page", 1))
        if (kind := query.get("mod", "index")) == "viewthread":
            body = self._thread(int(query["tid"]), number)
        elif kind == "forumdisplay":
            body = self._board(query.get("rewardtype") == "2", number)
        else:
            body = f'<a href="forum.php?gid=1">分区</a><a href="{self._thread_href(20)}">最新</a>'
        board = "forum-2-1.html" if self.rewritten else "forum.php?mod=forumdisplay&fid=2"
        page = (
            '<meta name="generator" content="Discuz! X3.5"><title>论坛</title>'
            f'<body id="nv_forum" class="pg_{kind}"><a href="forum.php">论坛</a>'
            f'<a href="{board}">编译</a><a href="home.php?mod=space&uid=1">会员</a>{body}'
        )
        return 200, HTML, page.encode()

    def _thread_href(self, tid, page=1, extra="page%3D1"):
        if self.rewritten and "filter" not in extra:
            return f"thread-{tid}-{page}-1.html"
        return f"forum.php?mod=viewthread&amp;tid={tid}&amp;extra={extra}&amp;page={page}"

    def _board(self, solved_only, number):
        base = "forum.php?mod=forumdisplay&amp;fid=2"
        kinds = f"{base}&amp;filter=specialtype&amp;specialtype=reward&amp;rewardtype="
        threads = range(14 if solved_only else 20, 0, -1)
        rows = "".join(
            f'<tbody id="normalthread_{n}"><tr><th><a class="s xst" '
            f'href="{self._thread_href(n, extra="page%3D1" + "%26filter" * solved_only)}">'
            f'{TOPICS[n % 7]}</a><a href="{kinds}{1 + (n <= 14)}">[悬赏]</a></tbody>'
            for n in threads[(number - 1) * self.per_page : number * self.per_page]
        )
        following = f"{kinds + '2' if solved_only else base}&amp;page={number + 1}"
        pager = _discuz_pager(following) * (number * self.per_page < len(threads))
        return f'<a href="{base}&amp;filter=heat">热门</a><table>{rows}</table>{pager}'

    def _thread(self, tid, number):
        best = tid * 100 + self.replies
        box = (
            '<div class="rwdbst"><h3>最佳答案</h3><div class="psta"><a>乙</a></div>'
            '<div class="psti">'
            f"<a onclick=\"open('forum.php?mod=redirect&ptid={tid}&pid={best}')\">查看完整内容</a>"
            f'<div class="mtn">{LONG[:200]} ...</div></div></div>'
        )
        asked = (
            f'<div class="rwd"><div class="{"rsld" if tid <= 14 else "rusld"}">悬赏</div>'
            f'<div class="rwdn">{{}}</div></div>{box * (tid <= 14)}'
            '<div class="ptg"><a href="misc.php?mod=tag&id=1">编译</a></div>'
        )
        code = '<div class="blockcode"><ol><li>a = 1<br><li>b = 2</ol><em>复制代码</em></div>'
        noise = '<font class="jammer">x7#</font><span style="display:none">q9</span>'
        posts = [_discuz_post(tid * 100, "甲", f"第{tid}题{noise}怎么做？{code}", asked)]
        posts += [_discuz_post(tid * 100 + k, "丙", f"回复{k}") for k in range(1, self.replies)]
        posts.append(_discuz_post(best, "乙", LONG))
        pager = _discuz_pager(self._thread_href(tid, number + 1)) * (number * 10 < len(posts))
        shown = "".join(posts[(number - 1) * 10 : number * 10])
        return f'<h1><span id="thread_subject">{TOPICS[tid % 7]}问题{tid}</span></h1>{shown}{pager}'


def _discuz_pager(href):
    return f'<div class="pg"><a class="nxt" href="{href}">下一页</a></div>'


def _discuz_post(pid, author, text, frame="{}"):
    message = f'<table><tr><td class="t_f" id="postmessage_{pid}">{text}</table>'
    return (
        f'<div id="post_{pid}"><div class="authi"><a class="xw1" href="home.php?uid=1">{author}</a>'
        f'<em id="authorposton{pid}">发表于 <span title="2023-9-1 08:30">3 天前</span></em></div>'
        f'{frame.format(message)}<div id="post_rate_div_{pid}"></div></div>'
    )


class Question2Answer:
    """12 questions, five a list page; every third is solved. Each has 13 answers, ten a page."""

    FORMS = ("/{}", "/index.php/{}", "/?qa={}", "/?qa={}&qa_1={}", "/index.php?qa={}&qa_1={}")

    def __init__(self, form):
        self.form = form

    def href(self, first, second="", **query):
        if "qa_1" in self.form:
            href = self.form.format(first, second).removesuffix("&qa_1=")
        else:
            href = self.form.format(f"{first}/{second}".rstrip("/"))
        return href + "".join(f"{'&' if '?' in href else '?'}{k}={v}" for k, v in query.items())

    def solved(self, origin):
        return {origin + self.href(n, "why") for n in (3, 6, 9, 12)}

    def answer(self, host, target):
        parts = urlsplit(target)
        query = dict(parse_qsl(parts.query))
        request = query.get("qa") or parts.path.removeprefix("/index.php").strip("/")
        name, start = request.partition("/")[0], int(query.get("start", 0))
        if name.isdecimal():
            kind, body = "question", self._question(int(name), start)
        elif name in ("", "questions"):
            kind, body = name or "qa", self._list(start, paged=bool(name))
        else:
            return None
        menu = "".join(
            f'<li class="qa-nav-main-{item}"><a href="{self.href(path)}">{path}</a>'
            for item, path in [("questions", "questions"), ("tag", "tags"), ("user", "users")]
        )
        return 200, HTML, f'<body class="qa-template-{kind}"><ul>{menu}</ul>{body}'.encode()

    def _list(self, start, paged):
        rows = "".join(
            '<div class="qa-q-list-item">'
            f'<i class="qa-a-count{" qa-a-count-selected" * (n % 3 == 0)}">'
            f'</i><p class="qa-q-item-title"><a href="{self.href(n, "why", show=1)}">'
            f"{TOPICS[n % 7]}</a></div>"
            for n in range(12, 0, -1)[start : start + 5]
        )
        return rows + _q2a_pager(self.href("questions", start=start + 5)) * (paged and start < 10)

    def _question(self, n, start):
        answers = "".join(
            f'<div class="qa-a-list-item{" qa-a-list-item-selected" * (k == 0 and n % 3 == 0)}">'
            f'<a class="qa-a-item-what" href="{self.href(n, "why", show=k)}#a{k}">answered</a>'
            f'<div class="qa-a-item-content">Answer {k}</div></div>'
            for k in range(13)[start : start + 10]
        )
        return (
            f'<link rel="canonical" href="{self.href(n, "why")}"><h1>{TOPICS[n % 7]} {n}?</h1>'
            '<div class="qa-q-view"><div class="qa-q-view-content">Why?</div>'
            '<p class="qa-q-view-tags"><a class="qa-tag-link">lab</a></div>'
            f"{answers}{_q2a_pager(self.href(n, 'why', start=10)) * (start == 0)}"
        )


def _q2a_pager(href):
    return f'<a class="qa-page-next" href="{escape(href)}">next</a>'
