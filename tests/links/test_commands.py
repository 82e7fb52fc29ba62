import pytest

from netres.html.page import read_page
from netres.links.commands import command_in
from netres.links.link_rules import LinkRules
from netres.links.scope import Scope
from netres.model.rules import Rules
from netres.model.urls import parse


def link(line):
    path, _, text = line.partition(" ")
    return parse(f"http://a.example{path}"), text


def rules_for(login):
    rules = LinkRules(Rules(("webpage", "pdf")), Scope(), False, 2083)
    rules.header_logins = {"a.example"} if login else set()
    return rules


def followed(html, login=False):
    """The targets of the page's links and guesses that a crawl would request."""
    page, rules = read_page(html.encode(), link("/")[0]), rules_for(login)
    return [
        url.href.removeprefix("http://a.example")
        for urls, guessed in ((page.links, False), (page.guessed_links, True))
        for url in urls
        if url.key != page.url.key
        and not rules.acts(url, page.anchor(url), guessed, page.caution(url))
    ]


@pytest.mark.parametrize(
    "line",
    [
        *("/logout", "/accounts/logout/", "/users/sign_out", "/login/logout.php?sesskey=a1"),
        *("/cas/logout?service=x", "/Account/LogOff", "/user!logout.action", "/doLogout.do"),
        *("/index.php?title=Special:UserLogout&returnto=A", "/wiki/Special:用户退出", "/#/logout"),
        *("/doku.php?id=start&do=logout", "/member.php?mod=logging&action=logout", "/?logout"),
        *("/index.php?r=site/logout", "/exit.asp", "/user/quit", "/loginout.jsp;jsessionid=1"),
        *("/bye Sign out", "/s/9 Log out (alice)", "/x.jsp [退出]", "/x 安全退出", "/x 注销登录"),
        *("/wiki/logout", "/docs/logout.php", "/logout.html", "/sso-logout", "/logout/index.php"),
        *("/caslogout.jsp", "/tuichu.asp", "/logout/7", "/auth/logout/all", "/x?next=1&e=logout"),
    ],
)
def test_signing_out(line):
    assert command_in(*link(line)) == "sign out"


@pytest.mark.parametrize(
    "line",
    [
        *("/posts/7/delete", "/delete/7", "/page/delete?id=3", "/del.php?file=a.pdf", "/?del=3"),
        *("/w/index.php?title=A&action=watch", "/doku.php?id=a&do=edit", "/deleteFile.do?id=1"),
        *("/course/view.php?id=2&sesskey=a1", "/post.php?post=1&_wpnonce=f", "/t/12/unsubscribe"),
        *("/enrol/self/unenrol.php?id=4", "/x.do?method=removeCourse", "/account/delete"),
        *("/notifications/mark-all-read", "/x?id=3 删除", "/x/3/y Delete this page", "/x?c=3 退课"),
        *(
            "/posts/my-post/delete",
            "/delnews.php?id=13",
            "/?a=delete&id=3",
            "/posts/delete/my-post",
        ),
        *("/newsdel.asp?id=1", "/admin_del_news.php?id=1", "/delxw.asp?id=1", "/deluser.php?u=bo"),
        *("/shanchu.php?id=1", "/shanchuxinwen.jsp?id=1", "/xiugai.asp?id=1", "/x?action=删除"),
        *("/admin/news/del/id/3.html", "/index.php?s=/admin/news/del/id/3", "/x?type=del&id=3"),
        *("/index.php?m=admin&c=news&a=delete&id=3", "/?add-to-cart=7", "/setgrade.php?s=5&g=F"),
        *("/grades.php?student=5&grade=F Set grade", "/x?dopost=delArchives&aid=1", "/x?delid=3"),
        *("/docs/my-notes/delete", "/wiki/Home/7/destroy", "/issues/7/close", "/x?id=3 Löschen"),
        *("/secure/DeleteIssue.jspa?id=1", "/comments/9/approve.json", "/x?id=3 审核通过"),
    ],
)
def test_changing_something(line):
    assert command_in(*link(line)) and command_in(*link(line), is_guess=True)


@pytest.mark.parametrize(
    "line",
    [
        *("/wiki/Delete Delete", "/docs/sql-delete.html DELETE", "/doku.php?id=sql:delete delete"),
        *("/notes/logout-design How logout works", "/c/exit exit", "/watch?v=3", "/blog/output"),
        *("/lectures/7/deleting-nodes", "/index.php?title=A&action=history", "/updates?page=2"),
        *("/mod/resource/view.php?id=7 Edit distance", "/get.php?file=a.pdf&sesskey=a1", "/#/drop"),
        *("/model/3", "/news/view.php?id=3 退出机制研究", "/v?id=3 删除二叉树的结点", "/block/"),
        *("/download.php?id=3&action=download", "/delta.php?id=1", "/starter/3", "/editorial/7"),
        *("/delaware.php", "/delivery.php?id=3", "/delphi.asp?id=1", "/model.php?id=1", "/post/7"),
        *("/docs/sql/delete", "/docs/api/objects/delete?hl=zh", "/upload/2024/", "/deleted?id=1"),
        *("/courses/algo/edit-distance", "/questions/12/remove-duplicates", "/vote_list.php?id=1"),
        *("/manual/en/function.delete.php", "/historia-del-arte.php?id=3", "/search?q=delete&id=2"),
        *("/index.php?title=Delete&oldid=7", "/?c=upload&a=list", "/grades.php?student=5 Grades"),
        *("/wiki/Logout", "/leave_detail.jsp?id=3", "/news/2020/update.html", "/tag/delete"),
        *("/save?f=a.pdf Save", "/address.php?id=1", "/settings.php?id=1", "/x?id=1 Set theory"),
        *("/x?id=1 取消考试的通知", "/x?id=1 选课通知", "/bookmark.php?id=1", "/dataset.php?id=3"),
    ],
)
def test_what_only_reads(line):
    assert command_in(*link(line)) == ""


ASKS = "function ask() { return confirm('Sure?') }"


@pytest.mark.parametrize(
    "html",
    [
        "<a href=/x?id=1 onclick=\"return confirm('Sure?')\">x</a>",
        "<a href=/x.pdf ONCLICK=\"return window.confirm('Sure?')\">x</a>",
        '<a href=/x><img onclick="return confirmIt()"></a>',
        "<a href=/x onclick='return checkDel()'>x</a>",
        f"<a href=/x onclick='return a()'>x</a><script>var a = () => ask(); {ASKS}</script>",
        *(f"<a href=/x {mark}>x</a>" for mark in ("data-confirm=Sure", "data-turbo-confirm=Sure")),
        *(f"<a href=/x {mark}>x</a>" for mark in ("class='ajax-get confirm'", "target=ajaxTodo")),
        *(f"<a href=/x {mark}>x</a>" for mark in ("data-method=DELETE", "data-turbo-method=post")),
        *(f"<a href=/x {mark}>x</a>" for mark in ("hx-delete=/x", "data-ajax-method=PUT")),
        "<p hx-confirm=Sure><a href=/x>x</a></p><a href='/y?_method=DELETE'>y</a>",
        "<a href=/x class='a b'>x</a><script>$('a.b').click(function () { confirm() })</script>",
        f"<a href=/x id=b>x</a><script>{ASKS}; $(document).on('click', '#b', ask)</script>",
        "<a href=/x class=b>x</a><script>document.querySelectorAll('.b').forEach(a => "
        "a.addEventListener('click', e => { if (!confirm('?')) e.preventDefault() }))</script>",
        "<a href='/delnews.php?id=13'>x</a><a href='/?a=delete&id=3'>x</a>",
        "<button onclick=\"location = '?a=delete&id=3'\"><b onclick=\"open('f?mod=report&id=1')\">",
        "<b onclick=\"location = 'del.php?file=a.pdf'\"><a data-href=/posts/7/share></a>",
        "<b onclick=\"if (confirm('Sure?')) location = 'x.php?id=1'\">",
        "<a data-href=/x.htm data-method=delete></a>",
        "<b onclick=go(3)></b><script>function go(n) { if (confirm('?')) location = 'x?n=' + n }"
        "</script>",
        f"<script>function go() {{ if (!ask()) return; location = '/x.php' }} {ASKS}</script>",
        "<script>function go() { var u = '/x'; layer.confirm('?', function () { location = u }) }"
        "</script>",
        "<script>document.write('<a href=/x onclick=\"return confirm(1)\">')</script>",
        "<form action=vote.php><input type=radio name=a value=1><input type=submit>",
        "<form><input type=hidden name=do value=logout><input type=submit>",
        "<form action=x><input type=hidden name=id value=1><button>删除</button>",
        "<form action=x onsubmit='return confirm(1)'><input type=hidden name=a value=1><p><button>",
        "<form action=x><input type=hidden name=_method value=PUT><button>Go</button>",
    ],
)
def test_what_no_crawl_follows(html):
    page = read_page(html.encode(), link("/")[0])
    assert page.links + page.guessed_links, "it is found, so that it is counted"
    assert followed(html) == []


@pytest.mark.parametrize(
    "html",
    [
        "<a href=/x data-method=delete data-confirm=Sure>Destroy</a><a href=/x>Show</a>",
        "<a href=/x data-method=get onclick='return popup(this)'>Confirmation bias</a>",
        "<form method=post onsubmit=check()><a href=/x>Terms</a></form>",
        f"<a href=/x onclick='count()'>x</a><script>{ASKS} function count() {{ n++ }}</script>",
        f"<script>$(function () {{ {ASKS} document.write('<a href=/x>') }})</script>",
        f"<script>{ASKS} function go() {{ location = '/x' }}</script>",
        "<a href=/x>x</a><script>$('a').click(function () { if (away) confirm('?') })</script>",
        "<a href=/x class=b>x</a><script>$('.b').click(f); $('.c').click(() => confirm())</script>",
    ],
)
def test_what_is_followed_beside_a_command(html):
    assert followed(html) == ["/x"]


def test_with_a_login_the_accounts_settings_are_not_read():
    own = ["/user/settings/keys", "/settings", "/index.php?title=Special:Preferences", "/ucp.php"]
    html = "".join(f"<a href={path}>x</a>" for path in [*own, "/docs/settings/"])
    assert followed(html, login=True) == ["/docs/settings/"]
    assert len(followed(html)) == 5


def test_with_a_login_no_form_is_sent_and_a_guess_must_name_a_wanted_document():
    html = (
        "<form action=grades.php><input type=hidden name=student value=5><select name=grade>"
        "<option>F</select><input type=submit value=Submit></form>"
        "<form action=get><input type=hidden name=f value=a.pdf><button>Go</button></form>"
        "<a href=/plain>x</a><b onclick=\"open('/week1.htm'); open('/a.pdf'); open('/a.ppt')\">"
    )
    assert followed(html, login=True) == ["/plain", "/a.pdf"]
    assert len(followed(html)) == 6


@pytest.mark.parametrize(
    "mark", ["DATA-CONFIRM=x", "data-Method = delete", "Hx-Post=/p/7", "onCLICK='return conFirm()'"]
)
def test_a_mark_counts_in_any_case(mark):
    assert followed(f"<a href=/p/7 {mark}>x</a><a href=/p/8>y</a>") == ["/p/8"]
