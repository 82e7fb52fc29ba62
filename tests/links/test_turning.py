"""Pagers whose links run a script."""

import pytest

from tests.links.test_guessed import guessed, page, script, short

PAGE_FORM = (
    "<form method={} action='index.html?col=7&pageNo=1'><input name=q>"
    "<input type=hidden name=pageNo value=1><input type=hidden name=pageSize value=10>"
    "<input type=hidden name=token value=abc><input type=hidden name=userpass value=x>"
    "<input type=hidden name=who value=li@a.test><input type=hidden name=j value=eyJhbGciOiJIUzI1>"
    "<input type=hidden name=t value=1798761600000></form>"
)


@pytest.mark.parametrize(
    ("html", "expected", "is_closed"),
    [
        (PAGE_FORM.format("get"), "index.html?col=7&pageNo=2&pageSize=10", False),
        (PAGE_FORM.format("post"), "index.html?col=7&pageNo=2&pageSize=10", True),
        (script("function go(n) { f.action = 'l.asp?p=' + n; f.submit() }"), "l.asp?p=2", False),
        (script("function go(n) { location.search = '?p=' + n }"), "index.html?p=2", False),
        (script("function go(n) { $.post('l.asp?p=' + n, draw) }"), "", True),
        (PAGE_FORM.format("post").replace("<input name=q>", "<button>Delete</button>"), "", True),
        (PAGE_FORM.format("post").replace("<input name=q>", "<textarea></textarea>"), "", True),
        (PAGE_FORM.format("post").replace("index.html", "poll.php"), "", True),
        (PAGE_FORM.format("post").replace("pageNo", "page_id"), "", True),
    ],
)
def test_a_pager_that_a_script_turns(html, expected, is_closed):
    found = page(f"{html}<a href='javascript:go(2)'>下一页</a>")
    assert (" ".join(short(found.guessed_links)), found.has_closed_pager) == (expected, is_closed)


@pytest.mark.parametrize(
    ("code", "body"),
    [
        ("go(2, 10)", "document.f.cpage.value = n"),
        ("go(1 + 1)", "document.forms[0].cpage.value = n"),
        ("go(1)", "document.getElementById('thepage').value = n + 1"),
        ("go('2')", "$('#thepage').val(n)"),
        ("go(2)", "f.elements['cpage'].value = n"),
        ("f.cpage.value = 2; f.submit()", ""),
    ],
)
@pytest.mark.parametrize("label", ["下一页", "[2]", "<img src=n.gif alt=下一页>"])
def test_a_pagers_script_shows_which_field_of_which_form_it_fills(code, body, label):
    forms = "<form action=s.jsp><input name=page></form><form method=post action=l.jsp>"
    forms += "<input type=hidden id=thepage name=cpage value=1></form>"
    function = script(f"function go(n, size) {{ {body}; f.submit() }}")
    found = page(f'{forms}{function}<a href=# onclick="{code}">{label}</a>')
    assert short(found.guessed_links) == ["l.jsp?cpage=2"]
    assert found.caution(found.guessed_links[0]) == "form"


@pytest.mark.parametrize(
    ("pager", "is_closed"),
    [
        ("<a href='javascript:next()'>下一页</a>", True),
        ("<a href=# data-page=2>Next page</a>", True),
        ("<button onclick=\"turn('next')\">下一页</button>", True),
        ("<ul><li><a href=#>2</a><li><a href='javascript:;'>下一页</a></ul>", True),
        ("<button>加载更多</button>", True),
        ("<a href='javascript:void(0)'>下一页</a>", False),
        ("<a href='javascript:alert(1)'>下一页</a>", False),
        ("<a href='javascript:next()' class=disabled>下一页</a>", False),
        ("<a href=1.htm>1</a><a href=#>2</a><a href=#>下一页</a>", False),
        ("<a href=2.htm>下一页</a>", False),
        ("<a href=2.htm>2</a><a href='javascript:next()'>下一页</a>", False),
        ("<a href='javascript:go(1)'>下一页</a>", False),
        ("<a onclick=\"location='2.htm'\">下一页</a>", False),
    ],
)
def test_a_pager_that_cannot_be_turned_is_told_from_a_lists_end(pager, is_closed):
    assert page(f"<a href=a.htm>A</a><div>{pager}</div>").has_closed_pager == is_closed


def test_a_pagers_form_leaves_out_what_may_be_secret():
    values = {"p": "", "kind": "news2024", "pw": "letmein", "code": "K7x2Qp9z"}
    fields = "".join(f"<input type=hidden name={n} value='{v}'>" for n, v in values.items())
    link = "<a onclick='f.p.value = 2; f.submit()'>2</a>"
    assert (
        guessed(f"<form method=post action=l.do>{fields}</form>{link}") == "l.do?p=2&kind=news2024"
    )


def test_a_slide_show_is_no_pager():
    found = page("<a onclick='show(2)'>Next</a><a onclick='show(3)'>3</a>")
    assert not (found.guessed_links or found.has_closed_pager)
