import gc
import weakref

import pytest

from netres.links.script_files import ScriptFile
from netres.model.urls import parse
from tests.links.test_guessed import page, script, short

SHOW = "function show(id) { window.open('lab.jsp?id=' + id) }"
MENU = "function menu() { document.write('<a href=a.htm>A</a>') }"
WRITES_PAGES = (
    "for (var i = 2; i <= total; i++) document.write('<a href=list_' + i + '.htm>x</a>');"
)
WIDGET = """laypage.render({elem: 'pager', count: 25, limit: 10,
    jump: function (at, first) { if (!first) location.href = '?page=' + at.curr }})"""
AJAX_WIDGET = "$('.pager').pagination({total: n, callback: function (at) { load(at) }})"


def entries(form):
    return "".join(map(form.format, "abc"))


def file_of(code, path="/a/js/x.js"):
    return ScriptFile(parse(f"http://example.edu{path}"), code)


def with_files(html, *codes, path="index.html"):
    found = page(html, path)
    found.add_script_files([code if type(code) is ScriptFile else file_of(code) for code in codes])
    return found


@pytest.mark.parametrize(
    ("html", "codes", "expected"),
    [
        ("", ["""document.writeln("<a href=\\"/news/\\">News</a>");"""], "/news/"),
        ("", [entries('{{text: "{0}", url: "{0}.html#index"}},')], "a.html b.html c.html"),
        ("", [entries("d.add(1, 0, '{0}', '{0}.asp', '', 'main', 'i.gif');")], "a.asp b.asp c.asp"),
        ("", [entries("add(['{0}', '/n/{0}/']);")], "/n/a/ /n/b/ /n/c/"),
        ("", [entries("links[0] = '{0}.htm';")], "a.htm b.htm c.htm"),
        ("", ["var pages = new Array('a.htm', 'b.htm', 'c.htm')"], "a.htm b.htm c.htm"),
        *(
            ("", [f"{call}; {MENU}"], "a.htm")
            for call in (
                *("menu()", "$(function () { menu() })", "window.onload = menu"),
                *("$(window).load(menu)", "$(window).on('load', menu)", "layui.use(['a'], menu)"),
                "(function () { menu() }).call(this)",
            )
        ),
        ("<body onload='menu()'>", [MENU], "a.htm"),
        ("", [MENU, "$(function () { menu() })"], "a.htm"),
        (
            "",
            [
                """function item(href) { document.write('<a href="' + href + '">x</a>') }""",
                "item('a.asp'); item('/b/')",
            ],
            "a.asp /b/",
        ),
        *(
            (
                "",
                [listener.replace("GO", "function () { location.href = '/labs.html' }")],
                "/labs.html",
            )
            for listener in (
                *("$('#labs').click(GO)", "$(function () { $('ul').on('click', 'li', GO) })"),
                *("document.getElementById('labs').onclick = GO", "labs.onclick = GO"),
                "var go = GO; labs.addEventListener('click', go)",
            )
        ),
        (script("window.onload = menu"), [MENU], "a.htm"),
        (
            script("tree()"),
            ["function tree() {" + entries("d.add('{0}', '{0}.asp');") + "}"],
            "a.asp b.asp c.asp",
        ),
        (
            script("root = '/app'") + "<b onclick='go(7)'>",
            ["var root = root || ''; function go(n) { open(root + '/v/' + n) }"],
            "/app/v/7",
        ),
        ("<b onclick='A.go(7)'>", ["var A = {go(n) { open('v' + n) }}"], "v7"),
        ("", ["var pages = ['a.htm', 'b.htm', 'c.htm']"], "a.htm b.htm c.htm"),
        ("", ["$(function () { $('#n').html('<a href=a.htm>A</a>') })"], "a.htm"),
        ("", ["var week = [{title: 'One', file: '/f/1.pdf'}]"], "/f/1.pdf"),
        ("", ["$('#head').load('header.html')"], "header.html"),
        ("", ["createPageHTML(3, 0, 'index', 'html')"], "index_1.html index_2.html"),
        ("", ["function a() {}\n" * 300 + "open('x.htm'); b('/f/1.pdf')"], "/f/1.pdf"),
        ("<b onclick='show(7)'>", [SHOW], "lab.jsp?id=7"),
        ("<b onclick='A.go(7)'>", ["var A = {n: 1, go: function (n) { open('v' + n) }}"], "v7"),
        ("<b onclick='go(7)'>", ["const go = (n) => { open('v' + n) }"], "v7"),
        ("<b onclick='go(7)'>", ["const go = n => open('v' + n);"], "v7"),
        ("<a href='javascript:show(7)'>x</a>", [SHOW], "lab.jsp?id=7"),
        ("<select onchange='show(this.value)'><option>7</select>", [SHOW], "lab.jsp?id=7"),
        (script("document.write('<a href=javascript:show(7)>x</a>')"), [SHOW], "lab.jsp?id=7"),
        (script("function go(n) { show(n) }") + "<b onclick='go(7)'>", [SHOW], "lab.jsp?id=7"),
        (
            script("var root = '/app'") + "<b onclick='go(7)'>",
            ["function go(n) { pop(root + '/v/' + n) }", "function pop(u) { open(u) }"],
            "/app/v/7",
        ),
        (
            "<b onclick='get(7)'>",
            ["function get(n) { f.src = 'down.do?id=' + n }"],
            "down.do?id=7",
        ),
        (script("var total = 3"), [WRITES_PAGES], "list_2.htm list_3.htm"),
        ("", ["var total = 2", WRITES_PAGES], "list_2.htm"),
        (script("pages(2)"), [f"function pages(total) {{ {WRITES_PAGES} }}"], "list_2.htm"),
        ("<div id=pager></div>", [WIDGET], "index.html?page=1 index.html?page=2"),
        ("<div id=pager><a href=2.html>2</a></div>", [WIDGET], ""),
        ("<p>An article with no pager", [WIDGET, WRITES_PAGES, SHOW], ""),
    ],
)
def test_what_files_give_a_page(html, codes, expected):
    assert " ".join(short(with_files(html, *codes).guessed_links)) == expected


@pytest.mark.parametrize(
    "code",
    [
        "function f(n) { $.get('/d.php?id=' + n) }",
        "function f(n) { $.get('/down.php?id=' + n) }",
        "function f(n) { x.open('GET', '/down.php?id=' + n) }",
        "function f(n) { $.get('/zan/' + n + '.html') }",
        "function f(n) { var url = '/zan.html'; $.post(url, function () { location = 'ok.htm' }) }",
        "function f(n) { document.form.action = '/msg/keep.html' }",
        "function other() { location = '/setlang.php?lang=en' }",
        "const other = () => open('/admin/init.html');",
        "function other() { alert('<a href=help.html>Help</a>') }",
        "$('b').click(function () { location = 'op.asp?id=7' })",
        "new Vue({methods: {sign() { location = '/sign.php' }}})",
        "class Cart { empty(all) { location = '/empty.php' } }",
        "$('b').click(function () { if (confirm('Sure?')) location = 'op.html' })",
        "$('b').click(function () { location = '/course/quit' })",
        "$('b').on('click', function () { location = 'op.asp?id=7' })",
        "function other() { $('#r').load('/daka.html') }",
        entries("function {0}() {{ var o = {{url: '/{0}.php', note: 'Done'}}; $.ajax(o) }}"),
        "var api = {name: 'site', a: '/a.html', b: '/b.html', c: '/c.html'}",
        "var api = {a: '/a.html', b: '/b.html', c: '/c.html'}",
        entries("$.get('/{0}.html', 'id=1');"),
        entries("$.ajax({{url: '/{0}.html', data: 'id=1'}});"),
        entries("call({{url: '/{0}.html', type: 'POST'}});"),
    ],
)
def test_what_a_file_only_sends_or_never_runs_is_not_guessed(code):
    assert not with_files("<b onclick='f(7)'>", code).guessed_links


def test_a_files_function_turns_a_form():
    form = "<form><input type=hidden name=at_page id=n><a href='javascript:to(2)'>下一页</a></form>"
    assert page(form).has_closed_pager
    found = with_files(form, "function to(n) { $('#n').val(n); document.forms[0].submit() }")
    assert short(found.guessed_links) == ["index.html?at_page=2"] and not found.has_closed_pager


def test_a_files_pager_with_no_url_is_named_only_where_it_is_drawn():
    assert with_files("<ul class='list pager'> </ul>", AJAX_WIDGET).has_closed_pager
    assert not with_files("<p>No pager here", AJAX_WIDGET).has_closed_pager


@pytest.mark.parametrize(
    ("handler", "code"),
    [
        ("op(7)", "function op(n) { if (confirm('Sure?')) location = 'op.asp?id=' + n }"),
        (
            "op(7)",
            "function ok() { return confirm('Sure?') }\n"
            "function op(n) { if (ok()) location = 'op.asp?id=' + n }",
        ),
        ("op('op.asp?id=7')", "function op(u) { if (confirm('Sure?')) location = u }"),
    ],
)
def test_a_question_in_a_file_marks_the_link(handler, code):
    found = with_files(f'<b onclick="{handler}">', code)
    assert [found.caution(url) for url in found.guessed_links] == ["confirm"]


def test_a_file_costs_a_page_none_of_its_own_guesses():
    html = "<b onclick=\"pop('show.asp?id=3')\">"
    found = with_files(html, "function pop(u) { layer.open({content: u}) }")
    assert short(found.guessed_links) == ["show.asp?id=3"]
    found = with_files(html, "function stop() { if (confirm('Sure?')) location = 'show.asp?id=3' }")
    assert [found.caution(url) for url in found.guessed_links] == [""]


def test_one_pages_variables_do_not_reach_the_next():
    file = file_of(WRITES_PAGES)
    assert with_files(script("var total = 3"), file).guessed_links
    assert len(with_files(script("var total = 2"), file).guessed_links) == 1
    assert not with_files("<p>An article", file).guessed_links


def test_a_relative_address_is_tried_in_a_few_folders_unless_the_file_writes_it():
    def tried(code):
        file = file_of(code)
        paths = [*(f"{day}/page.htm" for day in range(20)), "index.html"]
        return {url.path for one in paths for url in with_files("", file, path=one).guessed_links}

    mentioned = tried("var pages = ['help.html', '/about.html', '/b.html']; document.write(1)")
    near = {"/a/help.html", *(f"/a/{n}/help.html" for n in range(5))}
    assert mentioned == near | {"/about.html", "/b.html"}
    assert len(tried("document.write('<a href=help.html>Help</a>')")) == 21


def test_a_file_that_leads_nowhere_keeps_none_of_its_data():
    file = file_of(f"var root = '/app', model = '{'x' * 100_000}'; function f() {{}}")
    assert file.variables == {"root": ["/app"]} and file.size < 1000


def test_a_pages_guesses_are_freed_with_it_and_wait_for_no_collection():
    found = with_files(script("open('a.htm')") + "<b onclick='show(7)'>", SHOW)
    assert len(found.guessed_links) == 2
    guesses = weakref.ref(found._guesses)
    gc.disable()
    try:
        del found
        assert guesses() is None
    finally:
        gc.enable()
