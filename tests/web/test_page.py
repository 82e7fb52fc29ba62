import gc
import json
import random
import weakref

import pytest

from netres.web.markup import count_tags, visible_text
from netres.web.page import read_page
from netres.web.urls import parse

URL = parse("http://example.edu/a/page.html")
ARTICLE = "<p>" + "A long article with much to say. " * 20


def page(html, codec="utf-8"):
    return read_page(html.encode(codec), URL)


def short(urls):
    return [url.href.removeprefix("http://example.edu") for url in urls]


def test_every_kind_of_link_in_order():
    found = page(
        """<link rel="prev NEXT" href=1><link rel=stylesheet href=no.css>
        <meta http-equiv=Refresh content="5; URL='2'"><a href=3></a><map><area href=4></map>
        <iframe src=5></iframe><embed src=6><object data=7></object><noscript><a href=8></a>
        </noscript><template><a href=no></a></template><img src=no.png><a name=x></a><a href></a>"""
    )
    assert short(found.links) == [f"/a/{n}" for n in range(1, 9)]
    assert short(page("<frameset><frame src=l><frame src=r>").links) == ["/a/l", "/a/r"]


def test_documents_that_a_player_or_a_lazy_loader_shows():
    found = page(
        "<object><param name=SRC value=1><param name=quality value=high></object>"
        '<iframe src=about:blank data-src=2></iframe><span pdfsrc="3"></span>'
    )
    assert short(found.links) == ["/a/1", "/a/2", "/a/3"]


def test_a_bad_link_costs_only_itself():
    found = page(
        '<a href=" \n one\n.html "><a href="http://[your site"><a href="javascript:go()">'
        '<a href="mailto:a@b.org"><a href="..\\two"><a href="one.html?utm_source=x#top">'
    )
    assert short(found.links) == ["/a/one.html", "/two"]


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("<base href=../b/>", "/b/x"),
        ("<!-- <base href=/b/> -->", "/a/x"),
        ("<base target=_top><base href=/b/><base href=/c/>", "/b/x"),
        ("<base href='http://[bad'>", "/a/x"),
    ],
)
def test_base_as_a_browser_treats_it(head, expected):
    assert short(page(head + "<a href=x>").links) == [expected]


def test_gbk_page_sends_gbk_queries():
    found = page('<meta charset=gb2312><a href="/课件/list.asp?k=课件">', "gbk")
    assert short(found.links) == ["/%E8%AF%BE%E4%BB%B6/list.asp?k=%BF%CE%BC%FE"]
    assert "课件" in found.html


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<title>T</title><b>软件</b>包", "T 软件包"),
        ("a<div>b<p>c</p>d</div>e<br>f", "a b c d e f"),
        ("<a><span><div>a</div></span></a>b<i>c</i>", "a bc"),
        ("<table><tr><td>a<td>b</table><ul><li>c<li>d</ul>e", "a b c d e"),
        ("a<script>x</script><style>x</style><template>x</template><!--x-->b", "ab"),
        ("<script></script>a<iframe>x</iframe><svg><style/></svg>b", "ab"),
        ("<body><noscript><p>post</p></noscript>", "post"),
        ("a&nbsp;\n &lt;b&gt;", "a <b>"),
        ("a<span>b<p>c</p>d</span><ol><li>e</ol><pre>f<br>g</pre>", "ab c d e f g"),
        ("a<table><caption>b</caption><tr><th>c<td>d<p>e</table>f", "a b c d e f"),
        ("<template><script>x</script><p>x</template>a<script>x</script>", "a"),
        ("<p><template shadowrootmode=open>x</template>a<svg><style>x</style></svg>", "a"),
        ("a<svg><script><section>x</section></script></svg>b", "ab"),
        ("", ""),
    ],
)
def test_visible_text(html, text):
    assert page(html).text == text


def test_reading_leaves_the_tree_whole():
    found = page("<script>data</script><pre>a<br>b</pre><a href=x>x</a>")
    before = found.tree.html
    assert found.text and found.context(found.links[0])
    assert found.tree.html == before


def test_title_is_clean_and_not_an_icons():
    assert page("<title>\n a\0b &#xD800;</title>").title == "ab \ufffd"
    assert page("<svg><g><title>icon</title></g></svg>").title == ""


@pytest.mark.parametrize("content", ["0;url=/new", "0; URL = '/new'", "1.5, /new", "3 url=/new"])
def test_empty_page_that_refreshes(content):
    found = page(f'<title>Moved</title><meta http-equiv=refresh content="{content}">Redirecting')
    assert short([found.refresh]) == short(found.links) == ["/new"]


@pytest.mark.parametrize(
    "html",
    [
        '<noscript><meta http-equiv=refresh content="0;url=/new"></noscript>' + ARTICLE,
        '<noscript><meta http-equiv=refresh content="0;url=/new"></noscript>A short note.',
        '<meta http-equiv=refresh content="600;url=/new">' + ARTICLE,
        '<meta http-equiv=refresh content="1800;url=/logout">A short note.',
        '<meta http-equiv=refresh content="30">',
        '<meta http-equiv=refresh content="30;url=page.html">',
    ],
)
def test_page_with_content_or_a_reload_is_no_redirect(html):
    assert page(html).refresh is None


def test_anchor_and_context():
    found = page(
        "<table><tr><td>Week 1<td>Sorting<td><a href=1></a><a href='1#p'><b>sl</b>ides</a>"
        "<tr><td>Week 2<td><a href=2><img alt=notes></a></table>"
    )
    one, two = found.links
    assert (found.anchor(one), found.anchor(two), found.anchor(URL)) == ("slides", "notes", "")
    assert (found.context(one), found.context(URL)) == ("Week 1 Sorting slides", "")


def test_media():
    found = page(
        '<img src=1 srcset="2,a 1x,3, 4 2x"><img src="data:,x" data-src=5>'
        "<video src=6 poster=7><source src=8></video><img src=1><img src=''>"
    )
    assert short(found.media()) == [f"/a/{n}" for n in (1, "2,a", 3, 4, 5, 6, 7, 8)]


@pytest.mark.parametrize(
    "tangle",
    [
        lambda: "<div>" * 200_000,
        lambda: "<div>" * 100_000 + "</div>" * 100_000,
        lambda: "<span><div></span>" * 60_000,
        lambda: "".join(f"<p><b id={n}></p>" for n in range(20_000)),
        lambda: "<p " + " ".join(f"a{n}=1" for n in range(200_000)) + ">",
        lambda: "<svg>" + "<a>" * 100_000 + "</x>" * 100_000 + "</svg>",
        lambda: "<select>" + "<option>x" * 50_000 + "</select>",
    ],
    ids=["unclosed", "deep", "misnested", "formatting", "attributes", "svg", "options"],
)
def test_tangled_page_keeps_its_text_and_links(tangle):
    found = page(f"<p>start</p>{tangle()}<p>the <a href=end>end</a><script>x</script>")
    assert found.text.startswith("start") and found.text.endswith("the end")
    assert short(found.links) == ["/a/end"]


def test_large_sloppy_page_keeps_its_structure():
    found = page("<ul>" + "<li><div><span>item<br></div>" * 12_000 + "</ul>")
    assert len(found.tree.css("ul > li > div > span")) == 12_000


def test_srcset_of_commas_does_not_hang():
    assert page('<img srcset="' + ", " * 200_000 + '">').media() == []


def test_noise_never_crashes_the_reader():
    pieces = [b"<a href=", b"<div>", b"</", b">", b'"', b"\0", b"\xff", b"<svg>", b"<!--", b"x "]
    pieces += [b"<table>", b"<meta charset=", b"<base href=", b"&#0;", b"<title>", b"=", b"<b>"]
    rng = random.Random(1)
    for size in [30] * 300 + [20_000] * 5:
        found = read_page(b"".join(rng.choices(pieces, k=size)), URL)
        strings = [found.title, found.text, found.html, *map(found.context, found.links)]
        assert b"\0" not in "".join(strings).encode()


def test_real_course_pages(shared_data):
    rows = map(json.loads, (shared_data / "sites/index.jsonl").read_text("utf-8").splitlines())
    courses = [row for row in rows if row["kind"] == "course"]
    assert courses
    for row in courses:
        found = read_page((shared_data / "sites" / row["path"]).read_bytes(), parse(row["url"]))
        for kind in ("pdf", "doc", "ppt"):
            count = sum(url.suffix in (kind, kind + "x") for url in found.links)
            assert count == row["expected"][kind], (row["path"], kind)
        for frame in row["expected"].get("frames", []):
            assert any(url.href.endswith(frame) for url in found.links)


@pytest.mark.parametrize("times", [1, 500])
def test_every_kind_of_space_becomes_one_in_short_and_long_texts(times):
    spaces = [chr(code) for code in range(1, 0x3001) if chr(code).isspace()]
    body = "".join(f"word{space}{space} " for space in spaces) * times
    page = read_page(body.encode(), parse("http://127.0.0.1/"), "text/html; charset=utf-8")
    assert page.text == " ".join(["word"] * len(spaces) * times)


def test_styling_tags_join_words_but_are_text_in_a_title():
    body = '<title>The <b> tag</title><p><span class="a">软件</span><code>包</code></p>'
    page = read_page(body.encode(), parse("http://127.0.0.1/"))
    assert (page.title, page.text) == ("The <b> tag", "The <b> tag 软件包")
    assert page.tree.css_first("span.a").text() == "软件"


def test_page_nested_past_the_parsers_depth_keeps_anchors_and_hides_scripts():
    found = page("".join(f"<div><a href={n}>week {n}</a><script>x</script>" for n in range(700)))
    assert "x" not in found.text
    assert found.anchor(found.links[-1]) == "week 699"


def test_visible_text_of_a_part_of_the_tree():
    tree = page("<table><tr><td>a<b>b</b><td>c<script>x</script></table>").tree
    texts = [visible_text(tree.css_first(tag)) for tag in ("body", "tbody", "tr", "td")]
    assert texts == ["ab c", "ab c", "ab c", "ab"]


def test_links_of_menus_and_footers_are_told_from_the_rest():
    found = page(
        "<nav><a href=1></a><a href=2></a></nav><div role=navigation><p><a href=3></a></div>"
        "<a href=2></a><a href=4></a><div class='wide footer'><a href=5></a></div>"
    )
    assert short(filter(found.in_menu, found.links)) == ["/a/1", "/a/3", "/a/5"]


def test_tags_are_counted_without_parsing():
    assert count_tags(b"<tr>" + b"<td>1</td>" * 1000) == 2001


def test_page_is_freed_without_the_cycle_collector():
    gc.disable()
    try:
        found = page("<title>T</title><nav><a href=x>x</a></nav>")
        (link,) = found.links
        assert found.tree and found.in_menu(link) and found.mentions(link)[0].context
        gone = weakref.ref(found)
        del found
        assert gone() is None
    finally:
        gc.enable()
