import pytest

from netres.rules.actions import changes_something, signs_out
from netres.web.urls import parse


def link(line):
    path, _, text = line.partition(" ")
    return parse(f"http://a.example{path}"), text


@pytest.mark.parametrize(
    "line",
    [
        *("/logout", "/accounts/logout/", "/users/sign_out", "/login/logout.php?sesskey=a1"),
        *("/cas/logout?service=x", "/Account/LogOff", "/user!logout.action", "/doLogout.do"),
        *("/index.php?title=Special:UserLogout&returnto=A", "/wiki/Special:用户退出", "/#/logout"),
        *("/doku.php?id=start&do=logout", "/member.php?mod=logging&action=logout", "/?logout"),
        *("/index.php?r=site/logout", "/exit.asp", "/user/quit", "/loginout.jsp;jsessionid=1"),
        *("/bye Sign out", "/s/9 Log out (alice)", "/x.jsp [退出]", "/x 安全退出", "/x 注销登录"),
    ],
)
def test_signing_out(line):
    assert signs_out(*link(line))


@pytest.mark.parametrize(
    "line",
    [
        *("/posts/7/delete", "/delete/7", "/page/delete?id=3", "/del.php?file=a.pdf", "/?del=3"),
        *("/w/index.php?title=A&action=watch", "/doku.php?id=a&do=edit", "/deleteFile.do?id=1"),
        *("/course/view.php?id=2&sesskey=a1", "/post.php?post=1&_wpnonce=f", "/t/12/unsubscribe"),
        *("/enrol/self/unenrol.php?id=4", "/x.do?method=removeCourse", "/account/delete"),
        *("/notifications/mark-all-read", "/x?id=3 删除", "/x/3/y Delete this page", "/x?c=3 退课"),
    ],
)
def test_changing_something(line):
    assert changes_something(*link(line))


@pytest.mark.parametrize(
    "line",
    [
        *("/wiki/Delete Delete", "/docs/sql-delete.html DELETE", "/doku.php?id=sql:delete delete"),
        *("/notes/logout-design How logout works", "/c/exit exit", "/watch?v=3", "/blog/output"),
        *("/lectures/7/deleting-nodes", "/index.php?title=A&action=history", "/updates?page=2"),
        *("/mod/resource/view.php?id=7 Edit distance", "/get.php?file=a.pdf&sesskey=a1", "/#/drop"),
        *("/model/3", "/news/view.php?id=3 退出机制研究", "/v?id=3 删除二叉树的结点", "/block/"),
        *("/download.php?id=3&action=download", "/delta.php?id=1", "/starter/3", "/editorial/7"),
    ],
)
def test_what_only_reads(line):
    assert not signs_out(*link(line)) and not changes_something(*link(line))
