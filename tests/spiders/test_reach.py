"""What a crawl may reach: scope, offsite, skip, types, depth and sitemaps."""

import gzip
import threading

from netres.demo.documents import make_docx, make_pdf, make_png, make_pptx
from tests.support.crawls import wait_until
from tests.support.web import Reply, StandIn, html_page

ARTICLE = "Open the file in another reader, and save a copy of it from there. " * 8
VIDEO = b"\0\0\0\x18ftypisom\0\0\2\0isommp41" + b"\0\0\0\x10mdat" + bytes(8)


def sitemap(root, urls):
    entry = "url" if root == "urlset" else "sitemap"
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    return f'<?xml version="1.0"?><{root}>{entries}</{root}>'.encode()


def test_depth_gives_the_breadth_first_set_when_the_long_path_arrives_first(netres, site):
    released = threading.Event()

    def short(request):
        released.wait(100)
        return Reply(html_page("Short", ["/hop"]))

    site.page("/", links=["/long", "/short"])
    site.route("/short", short)
    site.page("/long", "Long", links=["/longer"])
    site.page("/longer", "Longer", links=["/longest"])
    site.page("/longest", "Longest", links=["/hop"])
    site.redirect("/hop", "/x")
    site.page("/x", "X", ["/y"])
    site.page("/y", "Y", ["/z"])
    site.page("/z", "Z", ["/beyond"])
    running = netres.start("webpage", seeds=site.url("/"), depth=4)
    wait_until(lambda: site.fetched()["/x"])
    wait_until(lambda: netres.outcome(site.url("/y")) == "too_deep")
    released.set()
    running.wait()
    paths = ["/", "/long", "/longer", "/longest", "/short", "/x", "/y", "/z"]
    assert netres.stored() == set(map(site.url, paths))
    assert netres.outcome(site.url("/beyond")) == "too_deep"
    netres.verify()


def test_where_a_seed_redirects_to_is_in_scope_with_the_same_reach(netres):
    pages = {
        "old.example.edu/cs1": Reply(status=301, headers={"Location": "/cs1/"}),
        "old.example.edu/cs1/": Reply('<meta http-equiv=refresh content="0;//new.example.edu/a">'),
        "new.example.edu/a": Reply(status=302, headers={"Location": "/2026/cs1/index.html"}),
        "new.example.edu/2026/cs1/index.html": Reply(
            html_page("Home", ["notes", "//www.new.example.edu/2026/cs1/labs", "../cs10/", "away"])
        ),
        "new.example.edu/2026/cs1/notes": Reply(html_page("Notes")),
        "new.example.edu/2026/cs1/away": Reply(status=302, headers={"Location": "//else.example"}),
        "www.new.example.edu/2026/cs1/labs": Reply(html_page("Labs")),
        "else.example/": Reply(html_page("Elsewhere", ["/more"])),
    }
    with StandIn(lambda host, target: pages.get(host + target)) as proxy:
        netres.crawl("site", seeds="http://old.example.edu/cs1", **proxy.env)
    kept = {f"http://{url}" for url in pages if url.endswith(("index.html", "notes", "labs"))}
    assert netres.stored() == kept
    assert netres.outcome("http://new.example.edu/2026/cs10/") == "out_of_scope"
    assert "http://else.example/more" not in proxy.fetched()


def test_scope_domain_and_any_widen_a_crawl_and_skip_narrows_it(local):
    inside = ["http://cs.pku.edu.cn/", "http://cs.pku.edu.cn/a.aspx", "http://lib.pku.edu.cn/"]
    other, skipped = "http://tsinghua.edu.cn/", "http://cs.pku.edu.cn/a.PHP?x=1"
    page = Reply(html_page("A page", [*inside, other, skipped]))
    with StandIn(lambda host, target: page) as proxy:
        local.crawl("webpage", seeds=inside[0], scope="domain", skip=".php", **proxy.env)
        assert local.stored() == set(inside)
        assert [local.outcome(url) for url in (other, skipped)] == [
            "out_of_scope",
            "skipped_suffix",
        ]
        local.crawl("webpage", seeds=inside[0], scope="any", crawl="wide", **proxy.env)
    assert local.stored() == {*inside, other, skipped}
    assert proxy.fetched()[inside[1]] == 1  # by default `webpage` skips aspx


def test_documents_out_of_scope_are_fetched_and_never_walked(local):
    named = [("//files.example/a.pdf", "1"), ("//files.example/get?id=2", "Slides (PDF)")]
    unnamed = [("//files.example/about", "About us"), ("//files.example/b.docx", "2")]
    links = [*named, *unnamed, ("//files.example/page", "PDF tools"), "/own.pdf", "/own.docx"]

    def answer(host, target):
        if target.endswith((".pdf", "id=2")):
            return Reply(make_pdf(target, target))
        return Reply(html_page("A page", links if host == "course.example" else ["/deeper.pdf"]))

    with StandIn(answer) as proxy:
        local.crawl("pdf", seeds="http://course.example/", offsite="none", **proxy.env)
        assert set(proxy.fetched()) == {"http://course.example/", "http://course.example/own.pdf"}
        local.crawl("pdf", offsite="documents", **proxy.env)
    assert local.stored() == {"http://course.example/own.pdf", *(f"http:{u}" for u, _ in named)}
    assert local.outcome("http://files.example/page") == "wrong_type"
    assert {local.outcome(f"http:{url}") for url, _ in unnamed} == {"out_of_scope"}


def test_images_and_videos_are_collected_wherever_a_page_shows_them(local, new_site):
    site, cdn = new_site(), new_site()
    images = {site.add(path, make_png()) for path in ("/a.png", "/2x.png", "/thumb?id=1", "/l.png")}
    images |= {cdn.add("/photo", make_png()), site.add("/poster.png", make_png())}
    videos = {cdn.add("/talk.mp4", VIDEO), site.add("/clip.mp4", VIDEO)}
    site.add("/notes.docx", make_docx("Notes", "Notes"))
    deck = site.add("/course/deck.pptx", make_pptx("Deck", "Deck"))
    seed = site.add(
        "/course/",
        '<img src="/a.png" srcset="/2x.png 2x"><img src="/thumb?id=1">'
        f'<img src="{cdn.origin}/photo">'
        f'<img src="data:image/png;base64,AA"><video poster="/poster.png"><source src="{cdn.origin}'
        '/talk.mp4"></video><a href="/l.png">1</a><a href="/clip.mp4">2</a>'
        '<a href="/notes.docx">3</a><a href="deck.pptx">4</a>',
    )
    local.crawl("site", seeds=seed, types="image,video,ppt", NETRES_ALLOW_PRIVATE=1)
    assert (local.stored("image"), local.stored("video")) == (images, videos)
    assert local.stored() == {*images, *videos, deck} and "/notes.docx" not in site.fetched()
    local.verify()


def test_sitemaps_feed_a_crawl_within_its_scope(local, site):
    site.add("/robots.txt", f"Sitemap: {site.origin}/index.xml\nUser-agent: *\nDisallow: /in/no")
    maps = [site.url("/a.xml.gz"), site.url("/sitemap.txt"), site.url("/index.xml")]
    site.add("/index.xml", sitemap("sitemapindex", maps), content_type="application/xml")
    listed = [site.page(path, path) for path in ("/in/a", "/in/no", "/out")]
    listed.append(site.add("/in/b.pdf", make_pdf("B", "B")))
    site.add("/a.xml.gz", gzip.compress(sitemap("urlset", listed)), content_type="application/gzip")
    site.add("/sitemap.txt", site.page("/in/c", "C"), content_type="text/plain")
    local.crawl("site", seeds=site.page("/in/", "No link at all"))
    assert local.stored() == set(map(site.url, ["/in/", "/in/a", "/in/b.pdf", "/in/c"]))
    assert set(site.fetched().values()) == {1} and not {"/out", "/in/no"} & set(site.fetched())


def test_a_captcha_is_stored_by_no_spider_but_an_article_about_one_is(local, site):
    walls = [
        site.add("/cloud", "<title>Wait</title><script>window._cf_chl_opt={}</script>"),
        site.add("/baidu", "<title>百度安全验证</title><p>请稍后重试"),
        site.add("/header", "<p>Checking", 403, {"cf-mitigated": "challenge"}),
    ]
    article = site.page("/article", "How _cf_chl_opt works. " * 100, title="Just a moment...")
    seed = site.page("/", "Home", [*walls, article])
    ran = local.crawl("webpage", seeds=seed)
    assert local.stored() == {seed, article}
    assert {local.outcome(url) for url in walls} == {"blocked"} and f"{site.host}: a" in ran.out


def test_a_page_about_a_file_is_kept_and_a_notice_in_its_place_is_not(local, site):
    about, notice, file = "/wiki/File:Week_1.pdf", "/files/exam.pdf", "/images/Week_1.pdf"
    site.page("/", links=[about, notice])
    site.page(about, "Read it before Monday.", [file, "/errata"], "File:Week 1.pdf - Wiki")
    site.page(notice, "Too many downloads", ["/en/files/exam.pdf"], "Notice")
    site.page("/errata", "Page 3 has a wrong sign.")
    site.route(file, lambda request: Reply(make_pdf("Week 1", "Sorting")))
    local.crawl("combined", seeds=site.url("/"))
    assert local.stored() == set(map(site.url, ["/", about, file, "/errata"]))
    assert local.outcome(site.url(notice)) == "wrong_type"
    local.crawl("webpage", seeds=site.url(notice))
    assert site.url(notice) in local.stored("webpage")


def test_an_article_at_a_files_url_is_kept_if_its_link_promised_it(local, site):
    title = "How to repair a broken thesis.pdf"
    article = site.page("/posts/repair-thesis.pdf", ARTICLE, title=f"{title} - Blog")
    error = site.page("/files/a.pdf", ARTICLE[::-1], title="Sorry | The notes of week one")
    notice = site.page("/files/b.pdf", "It has been withdrawn.", title="The notes of week two")
    links = [(article, title), (error, "The notes of week one"), (notice, "The notes of week two")]
    seed = site.page("/", "Home", links)
    for _ in range(2):
        local.crawl("combined", seeds=seed, refresh="all")
        assert local.stored("webpage") == {seed, article}
        assert local.outcome(article) == "stored"
        assert local.outcome(error) == local.outcome(notice) == "wrong_type"


def test_such_an_article_does_not_take_a_stored_documents_place(local, site):
    title, pdf = "The notes of week one", make_pdf("Notes", "Notes")
    url = site.add("/a.pdf", pdf, content_type="application/pdf")
    local.crawl("combined", seeds=site.page("/", "Home", [(url, title)]))
    site.page("/a.pdf", ARTICLE, title=title)
    local.crawl("combined", refresh="all")
    assert local.content(url) == pdf
