"""Pagers that a library draws from a call in the page."""

import pytest

from tests.links.test_guessed import page, script, short
from tests.support.scenes import words


def layui(options, body):
    jump = f"jump: function (obj, first) {{ if (!first) {{ {body} }} }}"
    return script(f"layui.use('laypage', function () {{ laypage.render({{{options}, {jump}}}) }})")


@pytest.mark.parametrize(
    ("body", "path", "expected"),
    [
        ("location.href = '?pn=' + obj.curr", "l", "l?pn=1 l?pn=2"),
        ("location.href = '?pn=' + obj.curr", "l?pn=2", "l?pn=3"),
        ("location.href = '?pn=' + obj.curr", "l?pn=3", ""),
        ("location = `/n?c=4&page=${obj.curr}`", "l?page=1", "/n?c=4&page=2"),
        ("location = '?page=' + obj.curr + '&limit=' + obj.limit", "l?page=1", "l?page=2&limit=10"),
        ("location = '?k=' + $('#k').val() + '&p=' + obj.curr", "l?k=%BF&p=1", "l?k=%BF&p=2"),
        ("location = location.pathname + '?page=' + obj.curr", "l?page=2", "l?page=3"),
        ("location = base + '&page=' + obj.curr", "l?c=4", "l?c=4&page=1 l?c=4&page=2"),
        ("location = 'list_' + obj.curr + '.html'", "list_2.html", "list_3.html"),
        ("location = 'list_' + obj.curr + '.html?c=3'", "list_2.html?c=3", "list_3.html?c=3"),
        ("location = '?page=' + obj.curr + '#list'", "l?page=1", "l?page=2"),
        ("location = '/a/page/' + obj.curr + '/'", "page/1/", "page/2/"),
        ("location = '/a/page/' + obj.curr + '/'", "page/3/", ""),
    ],
)
def test_the_callback_gives_the_next_page(body, path, expected):
    found = page(layui("elem: 'p', count: 25, limit: 10", body), path)
    assert (" ".join(short(found.guessed_links)), found.has_closed_pager) == (expected, False)


@pytest.mark.parametrize(
    "call",
    [
        "$('#p').createPage({pageCount: 3, current: 2, backFn: go})",
        "$('#p').bootstrapPaginator({numberOfPages: 9, totalPages: '3', onPageClicked: go})",
        "$('#p').pagination(25, {items_per_page: 10, callback: go})",
        "$('#p').pagination({\n items: 30, // all\n itemsOnPage: 10\n ,onPageClick: go})",
        "var n = 21; new Paging({'total': n, 'pageSize': 10, callback: go})",
        "$('#p').jqPagination({max_page: 3, paged: go})",
    ],
)
def test_the_call_says_where_the_list_ends(call):
    html = script(f"function go(n) {{ location.href = '?page=' + n }} {call}")
    assert [short(page(html, f"l?page={n}").guessed_links) for n in (2, 3)] == [["l?page=3"], []]


@pytest.mark.parametrize(
    ("html", "is_closed"),
    [
        (layui("count: 25, limit: 10", "$.post('list?page=' + obj.curr, show)"), True),
        (layui("count: reply.total", "load(obj.curr)"), True),
        (layui("count: 25, limit: 10", "location = '/show?id=' + obj.id"), True),
        (layui("count: 25, limit: 10", "location = '/item/' + obj.id"), True),
        (layui("count: 10, limit: 10", "load(obj.curr)"), False),
        (layui("count: parseInt('3'), limit: 10", "load(obj.curr)"), False),
        (layui("count: 0", "location = '?page=' + obj.curr"), False),
        (script("$('#a').fullpage({anchors: 3}); function go(n) { location = '?p=' + n }"), False),
        (script("hitsPerPage({items: [15, 25]}); pagination({el: 'p'}); f({count: 50})"), False),
        (script("new Swiper('.s', {pagination: {el: '.p'}, count: 5})"), False),
    ],
)
def test_a_list_with_further_pages_and_no_url_for_them_is_named(html, is_closed):
    found = page(html)
    assert (found.guessed_links, found.has_closed_pager) == ([], is_closed)


def test_the_call_gives_the_number_that_a_rewritten_url_hides():
    html = layui("count: 90, limit: 10, curr: 4", "location = '/l?page=' + obj.curr")
    assert short(page(html, "four.html").guessed_links) == ["/l?page=4", "/l?page=5"]


@pytest.mark.parametrize(
    ("options", "path", "shows_last_again", "most_requests"),
    [
        ("count: 120, limit: 2", "/l?page=", False, 60),
        ("count: $('#n').val()", "/l?page=", True, 200),
        ("count: $('#n').val()", "/l/page/", False, 200),
        ("count: $('#n').val()", "/l/list_", True, 200),
    ],
)
def test_a_long_list_is_read_to_its_end(
    local, site, options, path, shows_last_again, most_requests
):
    pager = layui(options, f"location.href = '{path}' + obj.curr")
    notices = [site.add(f"/n/{n}.html", f"<p>This notice is about {words(n)}.") for n in range(120)]

    def listing(number):
        shown = range(120)[2 * number - 2 : 2 * number]
        links = "".join(f"<li><a href=/n/{n}.html>Notice {words(n)}</a>" for n in shown)
        return f"<h1>Notices</h1><ul>{links}</ul><div id=p></div>{pager}"

    for number in range(1, 400):
        site.add(f"{path}{number}", listing(min(number, 60) if shows_last_again else number))
    local.crawl("webpage", seeds=site.add("/l", listing(1)))
    assert local.stored() >= set(notices)
    assert len([one for one in site.fetched() if one.startswith(path)]) <= most_requests


def test_a_pager_of_unknown_length_on_every_article_costs_little(local, site):
    pager = layui("count: $('#n').val()", "location.href = '?page=' + obj.curr")
    for n in range(30):
        for query in ("", *(f"?page={number}" for number in range(200))):
            site.add(f"/n/{n}.html{query}", f"<p>This notice is about {words(n)}.{pager}")
    links = "".join(f"<li><a href=/n/{n}.html>Notice {words(n)}</a>" for n in range(30))
    local.crawl("webpage", seeds=site.add("/", links))
    assert len(site.fetched()) < 300


@pytest.mark.parametrize("is_last", [False, True])
def test_a_components_pager_of_buttons_is_named(is_last):
    state = 'disabled aria-disabled="true"' if is_last else 'aria-disabled="false"'
    html = f'<div><ul><li>1<li>2</ul><button aria-label="Go to next page" {state}></button></div>'
    assert page(html).has_closed_pager is not is_last
