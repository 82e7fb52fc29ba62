import random

import pytest

from netres.html.page import read_page
from netres.model.urls import parse

ARTICLE = "<p>" + "A long article with much to say. " * 20
YEARS = "<option value=''>Choose<option value=2023>x<option>2024<option disabled>2025</select>"
PAGES = "<option value=''>Choose<option value=2023.htm>x<option value=/b/>y</select>"
ARROWS = "".join(
    f"if (x) document.write('<a href=t5_7_' + (currentPage {sign} 1) + '.html>');" for sign in "-+"
)
GO = "<input type=submit>"


def page(html, path="index.html", codec="utf-8"):
    return read_page(html.encode(codec), parse(f"http://example.edu/a/{path}"))


def short(urls):
    return [url.href.removeprefix("http://example.edu").removeprefix("/a/") for url in urls]


def guessed(html, *more):
    return " ".join(short(page(html, *more).guessed_links))


def script(code):
    return f"<script>{code}</script>"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<table><tr onclick=\"location.href='week1.htm'\"><td>x", "week1.htm"),
        ("<a href=\" JavaScript:window.open('/files/week1.pdf')\">x</a>", "/files/week1.pdf"),
        ("<a href='javascript:void(open(%22w%22,%22_blank%22))'>x</a>", "w"),
        ("<b ONCLICK='top.location.assign(\"v?id=\" + 7); return false'>", "v?id=7"),
        ("<b onCLICK=\"location='w'\">", "w"),
        ("<b oNcLiCk=\"location='w'\">", "w"),
        ("<b DATA-HREF=w.pdf>", "w.pdf"),
        ("<b Data-Url\n='w.pdf'>", "w.pdf"),
        ("<b onclick=\"javascript:parent.main.location='w'\">", "w"),
        ("<a href=# onclick=\"openWin('show.asp?id=3', 'big', 400)\">", "show.asp?id=3"),
        (
            "<b onclick=\"open('/report/')\"><b onclick=\"open('/save?f=a.pdf')\">",
            "/report/ /save?f=a.pdf",
        ),
        ("<b onclick=\"save('/f/week 1.PPT')\">", "/f/week%201.PPT"),
        (
            "<a href=javascript:go(2)></a><b onclick=\"go('3')\"></b>"
            + script("function go(n) { var u = 'list?p=' + n; if (n) window.location = u }"),
            "list?p=2 list?p=3",
        ),
        (script("var go = function (id) { open(`v/${id}`) }") + "<b onclick=go(4)>", "v/4"),
        (
            "<div data-pdf=/a.pdf></div><p data-href=w/1.htm><p data-src=b.docx>",
            "/a.pdf w/1.htm b.docx",
        ),
        ("<iframe src='/v/preview?url=%2Fa.pdf&x=1'></iframe>", "/a.pdf"),
    ],
)
def test_handlers_and_players(html, expected):
    assert guessed(html) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("document.write('<a href=\"list_2.htm\">下一页</a>')", "list_2.htm"),
        ('<!--\ndocument.writeln("<a href=\\"\\/l?a=1&amp;b\\">x<\\/a>");\n//-->', "/l?a=1&b"),
        ("var n = 2; box.innerHTML = '<a href=\"p' + (n + 1) + '\">' + name + '</a>'", "p3"),
        ("for (var i = 1; i <= 3; i++) { s += '<a href=p' + i + '>' + i + '</a>' }", "p1 p2 p3"),
        ("document.write('<iframe src=in></iframe><a href=\"p' + x + '\">')", "in"),
        ('showVsbpdfIframe("/__local/7/A1/plan.pdf","100%","800")', "/__local/7/A1/plan.pdf"),
        ("var dir = '/f/'; PDFObject.embed(dir + 'a.pdf', '#box')", "/f/a.pdf"),
        ("var weeks = [{url: 'w1.html', file: '\\u8bfe.doc'}]", "%E8%AF%BE.doc w1.html"),
        ("x = s.replace(/'/g, ''); /* 'no.pdf' */ // 'no.pdf'\n y = 'a.pdf'", "a.pdf"),
        ("location = isPhone ? 'm/' : 'pc/'", "m/ pc/"),
        ("x = 1;" * 9000 + 'y = {"u":"\\/f\\/a.pdf"}', "/f/a.pdf"),
    ],
    ids=lambda value: value[:30],
)
def test_what_scripts_write(code, expected):
    assert guessed(ARTICLE + script(code)) == expected


def test_lists_kept_as_data():
    record = "<record><![CDATA[<li><a href='art_1.html'>x</a></li>]]></record>"
    assert guessed(f"<script type=text/xml>{record}</script>") == "art_1.html"
    assert guessed('<script type=application/json>{"a":"\\/a.pdf"}</script>') == "/a.pdf"


@pytest.mark.parametrize(
    ("code", "path", "expected"),
    [
        ('createPageHTML(4, 0, "index", "html")', "index.html", "index_1 index_2 index_3"),
        ('createPageHTML(4, 2, "index", "html")', "index_2.html", "index index_1 index_3"),
        ("createPageHTML('box', 3, 1, 'list', 'html', 55)", "list.html", "list_2 list_3"),
        ('createPageHTML("2", "0", "index", "html")', "", "index index_1"),
        ('createPageHTML(1, 0, "index", "html")', "index.html", ""),
        ("var currentPage = 0; var countPage = 3", "index.html", "index_1 index_2"),
        (f"var currentPage = 0, countPage = 1; {ARROWS}", "t5_7.html", ""),
        (f"var currentPage = 1, countPage = 3; {ARROWS}", "t5_7_1.html", "t5_7_2 t5_7"),
    ],
)
def test_script_pager(code, path, expected):
    assert guessed(script(code), path).replace(".html", "") == expected


@pytest.mark.parametrize("first", [0, 1])
def test_long_list_is_reached_to_its_last_page(first):
    seen, number = set(), first
    for _ in range(3):
        path = "i.html" if number == first else f"i_{number}.html"
        seen |= set(guessed(script(f"createPageHTML(1200, {number}, 'i', 'html')"), path).split())
        number = max(int(name[2:-5] or 0) for name in seen)
    assert seen >= {f"i_{n}.html" for n in range(first + 1, 1200 + first)}


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (f"<select onchange='location=this.value'>{PAGES}", "2023.htm /b/"),
        (f"<select onchange=\"MM_jumpMenu('parent',this,0)\">{PAGES}", "2023.htm /b/"),
        (f"<select id=jump>{PAGES}", "2023.htm /b/"),
        (
            f"<select onchange=\"open('y' + this.options[this.selectedIndex].value)\">{YEARS}",
            "y2023 y2024",
        ),
        (
            script("function go(s) { location.href = '?y=' + $(s).val() }")
            + f"<select onchange=go(this)>{YEARS}",
            "index.html?y=2023 index.html?y=2024",
        ),
        (
            f"<form action='l?old'><input type=hidden name=c value='a b'>"
            f"<select name=y>{YEARS}{GO}",
            "l?c=a+b&y= l?c=a+b&y=2023 l?c=a+b&y=2024",
        ),
        (
            "<form><input type=radio name=t value=1><input type=radio name=t value=2><button>Go",
            "index.html?t=1 index.html?t=2",
        ),
        (
            "<form action=l><select name=y onchange=this.form.submit()><option>1</select></form>",
            "l?y=1",
        ),
        (f"<form action=get><input type=hidden name=id value=7>{GO}</form>", "get?id=7"),
    ],
)
def test_menus_and_forms(html, expected):
    assert guessed(html) == expected


def test_form_is_sent_in_the_pages_encoding():
    html = f"<meta charset=gbk><form action=l><select name=k><option>课件</select>{GO}"
    assert guessed(html, "", "gbk") == "l?k=%BF%CE%BC%FE"


def test_form_of_many_choices_varies_one_at_a_time():
    options = "".join(f"<option>{n}" for n in range(30))
    selects = "".join(f"<select name={name}>{options}</select>" for name in "abc")
    assert len(page(f"<form>{selects}{GO}").guessed_links) == 1 + 3 * 29


@pytest.mark.parametrize(
    "html",
    [
        f"<form method=POST><select name=y>{YEARS}{GO}",
        f"<form><input name=q><select name=y>{YEARS}{GO}",
        f"<form><textarea name=q></textarea><select name=y>{YEARS}{GO}",
        f"<form><select name=y>{YEARS}<button formmethod=post>",
        f"<form><select name=y>{YEARS}",
        f"<form><input type=hidden name=csrf_token value=a1>{GO}",
        f"<select onchange=resize(this.value)>{YEARS}",
        "<b onclick=\"open('/ajax/list?p=2')\"><style data-href=/a.css></style>",
        "<b onclick=\"$.post('like.php'); ga('send', 'pageview', '/x.html')\">",
        "<b onclick=\"location = 'v?id=' + id\"><a href=javascript:void(0)><a href=javascript:;>",
        "<b onclick=\"location = '#top'; show('.pdf', 'Save it as a.pdf')\">",
        "<a href=a.pdf onclick=\"open('a.pdf')\">",
        "<img data-src=a.png><p data-url=/api/like>",
        "<script type=text/template><a href='/u/{{id}}'><a href='/u/<%= id %>'></script>",
        script("xhr.open('GET', u); if (location == 'x') f(name + '.pdf')"),
        script("$.ajax({url: 'save.html', type: 'POST'})"),
        "<pre>location.href = 'a.htm'; &lt;a onclick=\"open('a.pdf')\"></pre>",
    ],
)
def test_what_is_no_link(html):
    assert guessed(html) == ""


def test_guessed_link_has_the_words_of_its_element():
    found = page(
        "<title>CS 1</title><h2>Plan</h2><table><tr onclick=\"open('1.pdf')\"><td>Week 1<td>Trees"
        "</table>" + script("document.write('<a href=2.pdf>下一页</a>')")
    )
    written, row = found.guessed_links
    assert (found.links, found.anchor(written)) == ([], "下一页")
    assert found.link_context(row) == "CS 1 > Plan > Week 1 Trees"


@pytest.mark.parametrize(
    "html",
    [
        script('window.location.href = "/cn/"'),
        "<title>Moved</title>正在跳转" + script("var to = '/cn/'; self.location.replace(to);"),
        script("setTimeout(\"location='/cn/'\", 3000)"),
        script("setTimeout(() => location.assign('/cn/'), 500)"),
        script("function go() { location = '/cn/' } window.setTimeout(go, 10)"),
        script("window.onload = function () { top.location = '/cn/' }"),
        script("$(document).ready(function () { location = '/cn/' })"),
        script("(function () { var a = a || []; location = '/cn/' })()"),
        script("function go() { location = '/cn/' }") + "<body onload=go()>",
        "<body onload=\"location='/cn/'\">",
    ],
)
def test_script_redirect_is_a_refresh(html):
    found = page(html)
    assert short([found.refresh]) == ["/cn/"] and not found.is_shell


@pytest.mark.parametrize(
    "html",
    [
        ARTICLE + script("location = '/cn/'"),
        "A note." + script("if (isPhone()) { location = '/cn/' }"),
        "A note." + script("if (isPhone()) location = '/cn/'"),
        "A note." + script("isPhone && (location = '/cn/')"),
        "A note." + script("function back() { location = '/cn/' }"),
        "A note." + script("b.addEventListener('click', function () { location = '/cn/' })"),
        "A note." + script("setTimeout(function () { location = '/cn/' }, 1800000)"),
        "A note." + script("setTimeout(function () { location = '/cn/' }, 30 * 60 * 1000)"),
    ],
)
def test_script_that_may_not_redirect_gives_only_a_guess(html):
    found = page(html)
    assert (found.refresh, short(found.guessed_links)) == (None, ["/cn/"])


@pytest.mark.parametrize(
    "code",
    [
        "(" * 5000,
        "function f() { f(); f() } f()",
        "a = 'aa';" + "a = a + a;" * 200,
        "for (i = 0; i < 999999999; i++) for (j = 0; j < 99999; j++) open(i + '/' + j)",
        "s = 'eval(s)'; eval(s)",
        "for (" * 3000,
    ],
    ids=lambda code: code[:20],
)
def test_endless_script_costs_no_other_link(code):
    html = script(f"location.href = x; {code}") + "<b onclick=\"open('last')\">"
    assert guessed(html).split()[-1] == "last"


def menu(count, more=""):
    return (
        f"<select name=k {more}>" + "".join(f"<option>{n + 1}" for n in range(count)) + "</select>"
    )


@pytest.mark.parametrize(
    ("html", "is_cut"),
    [
        (script("for (i = 0; i < 500; i++) open(i + '.htm')"), False),
        (script("for (i = 0; i < 501; i++) open(i + '.htm')"), True),
        (script("for (i = 0; i < 999; i++) draw(i); open('a.htm')"), False),
        (script("(" * 40 + "open('a.htm')"), True),
        (script("x;" * 200_000 + "document.write('<a href=a>')"), True),
        (script(" " * 2_000_000 + "open('a.htm')"), True),
        ("<b data-href=a.htm></b>" * 10_000, False),
        ("<b data-href=a.htm></b>" * 10_001, True),
        (script("".join(f"for (i = 0; i < 500; i++) open('{n}/' + i);" for n in range(21))), True),
        (f"<form>{menu(500)}{GO}</form>", False),
        (f"<form>{menu(30)}{menu(30)}{GO}</form>", True),
        (menu(5001, "onchange='open(this.value)'"), True),
    ],
    ids=lambda one: str(one)[:40],
)
def test_a_page_knows_whether_a_limit_cut_its_guesses(html, is_cut):
    assert page(html).guesses_are_cut is is_cut


def test_noise_never_crashes_the_interpreter():
    words = "( ) { } [ ] function f for var = += + - ? : ; , => ' \" ` ${ \\ / 1 ² 'a.pdf' if <"
    words += " location open eval setTimeout .value \\ud800 && onload createPageHTML 'html' $"
    rng = random.Random(1)
    for _ in range(1500):
        code = " ".join(rng.choices(words.split(), k=25))
        found = page(script(f"window.open('first'); location = x; {code}"))
        assert short(found.guessed_links)[0] == "first"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<b onclick=\"f.action='down.jsp?id=7'; f.submit()\">", "down.jsp?id=7"),
        ("<b onclick=\"f.src='down.jsp?id=7'\">Week 1", "down.jsp?id=7"),
        ("<b onclick=\"f.src='a.do?method=downloadFile&id=7'\">", "a.do?method=downloadFile&id=7"),
        *(
            (f"<b onclick=\"f.src='/{name}.php?id=7'\">A long label", "")
            for name in ("thumbsdown", "download/report_broken", "attachpay", "downShelf")
        ),
        ("<b onclick=\"$('#f')[0].src='/attach/7'\">", "/attach/7"),
        ("<b onclick=\"new Image().src='downcount.asp?id=7'\">", ""),
        ("<b onclick=\"$.post('down.jsp?id=7')\">", ""),
        ("<a href=# data-downloadurl='/download/a/?wpdmdl=7'>", "/download/a/?wpdmdl=7"),
        ("<div class=_df_book source=/a.pdf></div>", "/a.pdf"),
        ("<form action=a.pdf><button>Get</button></form>", "a.pdf"),
        ("<form action=a.pdf method=post><button>Get</button></form>", "a.pdf"),
        ("<iframe src='/pdf/view?file=%2Fdownload%3Fid%3D7'></iframe>", "/download?id=7"),
        ("<a href='//o.test/op/view.aspx?src=http%3A%2F%2Fexample.edu%2Fb.docx'>x</a>", "/b.docx"),
        ("<a href='//o.test/?i=7&furl=http://example.edu/b.ppt'>x</a>", "/b.ppt"),
        ("<a href='//o.test/onlinePreview?url=aHR0cDovL2V4YW1wbGUuZWR1L2IucHB0'>x</a>", "/b.ppt"),
        ("<a href='//o.test/onlinePreview?url=aHR0c%FF%FF'>x</a>", ""),
        ("<a href='//o.test/count?url=http://o.test/b.ppt'>x</a>", ""),
        ("<a href='//o.test/share?url=http://example.edu/b.html'>x</a>", ""),
        ("<a href='/view.php?file=/b.pdf'>It may send the file itself</a>", ""),
    ],
)
def test_downloads_behind_buttons_and_viewers(html, expected):
    assert guessed(html) == expected


def test_a_viewer_that_reads_its_own_url_leads_to_its_document():
    assert guessed("<script src=viewer.js></script>", "preview?url=/b.pdf") == "/b.pdf"
    assert guessed("<p>Its history", "log?file=/b.pdf") == ""


@pytest.mark.parametrize(
    ("code", "html"),
    [
        (
            "f.stars.value = n; f.submit()",
            "<form method=post action=r.php><input name=stars></form>",
        ),
        ("f.pageRating.value = n; f.submit()", "<form method=post><input name=pageRating></form>"),
        (
            "f.page.value = n; f.submit()",
            "<form method=post><input name=page><input type=radio name=q1></form>",
        ),
        ("var url = 'r.php?page=' + n; $.post(url)", ""),
        ("var url = 'r.php?stars=' + n; rate(1)", ""),
        ("var url = '/thumbs/down/' + n", ""),
        ("var url = 'c.php?type=down&id=' + n", ""),
        ("", "<form method=post action=mail.php?file=a.pdf><input name=to></form>"),
        ("var urls = ['a.php?op=zan&id=7', 'a.php?op=cai&id=7', 'a.php?op=x&id=7']", ""),
    ],
)
def test_numbered_buttons_that_do_something_are_not_guessed(code, html):
    function = script(f"function go(n) {{ {code} }} function back() {{ location.href = old }}")
    assert guessed(f"{html}{function}<a onclick='go(2)'>2</a>") == ""


def test_a_journals_page_names_its_file_for_search_engines():
    assert short(page("<meta name=citation_pdf_url content='get?id=7'>").links) == ["get?id=7"]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (script("m.addMenuItem('A', \"location='a.htm'\")"), "a.htm"),
        (script("m.addMenuItem('A', \"window.open('a.asp?id=1', 'main');\")"), "a.asp?id=1"),
        (
            script("".join(f"d.add({n}, 0, 'x', 's.asp?id={n}');" for n in range(3))),
            "s.asp?id=0 s.asp?id=1 s.asp?id=2",
        ),
        (script("$('#n').load('count.asp?id=1')"), ""),
        (script("u = ['a.php?x=1', 'a.php?x=2', 'a.php?x=3']; $.post(u[n])"), ""),
        (
            script("function go() { eval(go.arguments[0] + '.location=' + go.arguments[1]) }")
            + "<b onclick=\"go('parent', 'a.htm')\">",
            "a.htm",
        ),
    ],
)
def test_menus_that_a_script_builds(html, expected):
    assert guessed(html) == expected


@pytest.mark.parametrize(
    "code", ["var A = {go: function (n) { %s }}", "var A = {}; A.go = (n) => { %s }"]
)
def test_methods_and_arrows_are_called_and_may_still_hand_a_page_on(code):
    opens, hands_on = (script(code % one) for one in ("open('v' + n)", "location = {content: n}"))
    assert guessed(f'{opens}<b onclick="A.go(7)">') == "v7"
    assert guessed(f"{hands_on}<b onclick=\"A.go('v.asp?id=7')\">") == "v.asp?id=7"


@pytest.mark.parametrize("form", ["new Vue({methods: {go() { %s }}})", "class A { go(n) { %s } }"])
@pytest.mark.parametrize("body", ["Nav.to()", "location = 'w.htm'"])
def test_a_method_that_nothing_calls_is_no_redirect(form, body):
    found = page(script("var Nav = {to: function () { location = 'w.htm' }};" + form % body))
    assert (found.refresh, short(found.guessed_links)) == (None, ["w.htm"])
