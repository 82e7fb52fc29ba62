import json
import lzma

import pytest

from netres.html.page import read_page
from netres.model.urls import parse

ARTICLE = "<h1>Sorting</h1><p>" + "Merge sort halves the list and merges the halves. " * 12 + "</p>"
MENU = "<nav>" + "".join(f"<a href=/{n}>Section {n}</a>" for n in range(20)) + "</nav>"
LIST = "<ul>" + "".join(f"<li><a href=/t/{n}>Thread {n}</a>" for n in range(20)) + "</ul>"
BUNDLE = "<script src=/assets/main.3f2a.js></script>"
LOGIN = (
    "<form method=post>Name <input name=u> Password <input type=PASSWORD><input type=submit></form>"
)
CODE = "<input name=codeValue><img src=/createimage.jsp>"
ALIYUN = f"<script>var arg1='{'3F' * 20}';var _0x4818=['x'];setCookie('acw_sc__v2',x)</script>"


def kinds(html, url="http://example.edu/wiki/page", anchor=""):
    page = read_page(html.encode(), parse(url))
    found = {
        "shell": page.is_shell,
        "login_form": page.is_login_form(anchor),
        "captcha_gate": page.is_captcha_gate,
        "firewall_challenge": page.is_firewall_challenge,
    }
    return [kind for kind, holds in found.items() if holds]


@pytest.mark.parametrize(
    "html",
    [
        "<title>Course</title><div id=app></div><script>window.$docsify={}</script>" + BUNDLE,
        "<nav><a href=#/>EN</a></nav><div id=main>Please wait...</div><script>$docsify={}</script>",
        "<noscript>You need to enable JavaScript to run this app.</noscript><div id=root></div>"
        + BUNDLE,
        "<app-root>Loading...</app-root>" + BUNDLE,
        "<div id=app><img src=spinner.gif>正在加载系统资源，请耐心等待</div>" + BUNDLE,
        MENU + "<div id=__next></div><footer>© 2024 The Department of Computing</footer>" + BUNDLE,
        "<body ng-app=x><h1>Labs</h1><div ng-view></div>" + BUNDLE,
        "<ul id=list><li v-for='one in labs'><a :href=one.url>x</a>{{ one.title }}</ul>" + BUNDLE,
        "<head><script type=module src=/main.js></script></head><my-course></my-course>",
        "<h1>Notes</h1><div id=out></div><script>fetch('a.md').then(t => out.append(t))</script>",
    ],
)
def test_shell(html):
    assert kinds(html) == ["shell"]


@pytest.mark.parametrize(
    "html",
    [
        LOGIN,
        "<h1>Course wiki</h1>" + LOGIN,
        "<title>Login required</title><h1>Login required</h1><p>Please <a href=/in>log in</a>",
        f"<h1>Wiki</h1><div><h2>Log in</h2>{LOGIN}<p>Ask the office on the first floor.</div>",
        f"<h1>Access denied</h1><p>You may not access this page.<div><h2>Log in</h2>{LOGIN}</div>",
        f"<h1>Lab 1</h1><p>3 March<p>You must be logged in.<div><h2>Log in</h2>{LOGIN}</div>",
        f"<h1>Wiki</h1><a href=/>Home</a><p>Please log in.{LOGIN}",
        f"<title>Log in - Wiki</title>{MENU}{LOGIN}<a href=/reset>Forgot your password?</a>",
        f"<title>统一身份认证</title>{LOGIN}<p>{'初始密码为证件号后六位。' * 20}",
        f"<title>lab1</title>{MENU}<h1>Permission Denied</h1><p>Sorry, you lack rights.{LOGIN}",
        f"<title>提示信息</title><div id=hd>{LOGIN}</div><p>抱歉，您尚未登录，没有权限访问该版块",
        f"<title>登录</title><form><input name=u><input type=password>验证码{CODE}</form>",
        "<title>Sign in to your account</title><form><input autocomplete=username></form>",
        "<h1>Week 3</h1><p>Please log in to see this page.<input name=u><input type=password>",
    ],
)
def test_login_form(html):
    assert kinds(html) == ["login_form"]


def test_login_form_is_known_by_its_address():
    html = f"<title>Campus portal</title>{LOGIN}<p>Use the account that the registry gave you."
    assert kinds(html, "http://example.edu/cas/login?service=x") == ["login_form"]
    assert kinds(html) == []


@pytest.mark.parametrize(
    "html",
    [
        f"<title>附件下载</title><p>请输入验证码后下载附件</p>{CODE}<input type=button value=确定>",
        f"{MENU}<form>请输入验证码后下载附件<input name=c><img src=/c.jsp></form>",
        "<p>Type the characters you see.<form><img src=/captcha.png><input name=answer></form>",
        "<p>Show that you are not a robot.<div class=g-recaptcha data-sitekey=k></div>" + BUNDLE,
    ],
)
def test_captcha_gate(html):
    assert kinds(html) == ["captcha_gate"]


@pytest.mark.parametrize(
    "html",
    [
        ALIYUN,
        f"<textarea id=renderData>{'{l1:0}' * 99}</textarea><meta name=aliyun_waf_aa>{BUNDLE}",
        "<script>document.cookie='t=1';location.reload()</script>",
        "Checking your browser<script>document.cookie = x; location.href = location.href</script>",
    ],
)
def test_firewall_challenge(html):
    assert kinds(html) == ["firewall_challenge"]


@pytest.mark.parametrize(
    "html",
    [
        "",
        "<p>No class on Friday." + BUNDLE,
        "<img src=poster.png>" + BUNDLE,
        "<a href=1.pdf>1</a>" + BUNDLE,
        "<iframe src=notes.pdf></iframe>" + BUNDLE,
        BUNDLE + "<frameset><frame src=a><frame src=b></frameset>",
        "<meta http-equiv=refresh content='0;url=/new'>" + BUNDLE,
        "<div id=root><p>No class on Friday.</div>" + BUNDLE,
        "<div id=app></div>",
        ARTICLE + "<div id=app></div>" + BUNDLE,
        f"<body><noscript>{ARTICLE}</noscript><div id=app></div>{BUNDLE}",
        "<div class=markdown-section>Lab 1</div><script>$docsify={}</script>",
        ARTICLE + LOGIN,
        LIST + LOGIN,
        "<h1>Lab 1</h1><p>It is due on Friday." + LOGIN,
        "<h1>Lab 1</h1><a href=lab1.pdf>Handout</a>" + LOGIN,
        f"<div class=sidebar><h2>Log in</h2>{LOGIN}</div><h1>Lab 1</h1>",
        f"<h1>Lab 1</h1><p>It is due on Friday. Please log in to comment.{LOGIN}",
        f"<div><h3>用户登录</h3>{LOGIN}</div><h2>张三</h2><p>讲师",
        f"<div><h3>用户登录</h3>{LOGIN}</div><h2>讲座海报</h2><img src=poster.jpg>",
        f"<div><h3>用户登录</h3>{LOGIN}</div><h2>成绩</h2><a href=down.asp?id=3>点击下载</a>",
        f"<div><h3>用户登录</h3>{LOGIN}</div><h2>选课</h2><p>请登录后选课，3月2日截止。",
        f"<div><h3>Student login</h3>{LOGIN}</div><b>Lab 1</b><p>It is due on Friday at noon.",
        f"<div><h3>用户登录</h3>{LOGIN}</div><h2>注册通知</h2><p>请于9月1日到学院注册。",
        f"<div><h3>Log in</h3>Please log in.{LOGIN}</div><h1>Human rights</h1><img src=a.jpg>",
        f"<div>You are not logged in.{LOGIN}</div><h1>Registration</h1><p>Registration is open.",
        f"<title>How to log in</title><div><h3>Log in</h3>{LOGIN}</div><h1>How to log in</h1>"
        + "<p>Open a terminal and type the name of the host." * 8,
        f"<h1>Seminar</h1><p>Room 204, on Friday<form>Enter the code{CODE}</form>",
        f"<h3>Log in</h3>{LOGIN}<h1>Design</h1><p>The assignment is to design a bridge.",
        f"<div class=menu>{LOGIN}</div><h1>通知</h1><p>请登录教务网。",
        f"<div class=top>{LOGIN}</div><h1>通知</h1><p>期末成绩已经公布，请登录后查看。",
        f"<title>教务网登录通知</title><nav>{LOGIN}</nav><p>请同学们登录教务网完成选课。",
        f"<nav>{LOGIN}</nav><p>The exam has moved to Friday. Please log in to the portal.",
        f"<title>How to log in</title>{ARTICLE}<aside>{LOGIN}</aside>",
        "<title>A topic</title><form id=hidden-login-form><input type=password></form>",
        f"<p>第一周的课件已经上传，请自行下载。<form><input type=password>验证码{CODE}</form>",
        f"<h1>留言</h1><form><textarea></textarea>验证码{CODE}</form>",
        f"<h1>成绩查询</h1><form>考号<input name=id>验证码{CODE}</form>",
        f"{ARTICLE}<form>Captcha{CODE}</form>",
        "<p>A captcha tells people from programs." + BUNDLE,
        f"{ARTICLE}<pre>var arg1='{'3F' * 20}'; acw_sc__v2</pre>{BUNDLE}",
        ARTICLE + ALIYUN,
        "<b onclick=en()>EN</b><script>function en(){document.cookie=1;location.reload()}</script>",
    ],
)
def test_ordinary_page(html):
    assert kinds(html) == []


BOX = f"<div><h3>Member login</h3>{LOGIN}</div>"
FEEDBACK = f"<form>Was this useful? Enter the code{CODE}</form>"


def test_an_article_on_logging_in_is_no_gate_if_its_link_promised_it():
    title = "How to log in to the cluster"
    html = f"<title>{title}</title>{BOX}<h1>{title}</h1><p>Open a terminal and type its name."
    assert kinds(html) == ["login_form"]
    assert kinds(html, anchor=title) == []


@pytest.mark.parametrize(
    ("anchor", "html"),
    [
        ("Login", "<h1>{}</h1><p>Ask the office on the first floor." + BOX),
        ("Sign in to the student portal", "<h1>{}</h1><p>Ask the office upstairs." + LOGIN),
        ("Seminar on graph theory", "<div>{}</div><p>Please log in to see this page." + BOX),
        ("Seminar on graph theory", "<div>{}</div>" + FEEDBACK),
        ("高等数学期末考试试卷", "<div>{}</div><p>1.2 MB" + FEEDBACK),
        ("Seminar on graph theory", "<div>{}</div>" + FEEDBACK + "<a href=/>Back</a>"),
        (
            "Seminar on graph theory",
            f"<h1>Log in</h1><p>for</p><b>{{}}</b>{LOGIN}<a href=/>Help",
        ),
        ("高等数学期末考试试卷", "<div>{}</div><p>请输入验证码后下载" + CODE),
    ],
)
def test_a_gate_may_name_what_is_behind_it(anchor, html):
    assert kinds(f"<title>{anchor}</title>{html.format(anchor)}", anchor=anchor)


def test_real_articles_and_forum_pages_are_no_gates(shared_data):
    with lzma.open(shared_data / "main-text/magic-html.jsonl.xz") as lines:
        pages = [json.loads(line) for line in lines]
    assert len(pages) > 100
    assert [page["id"] for page in pages if kinds(page["html"])] == []
