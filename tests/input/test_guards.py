"""Servers that guard their files, and the largest sitemap that the protocol allows."""

import pytest

from netres.demo.documents import make_pdf
from tests.support.scenes import scene
from tests.support.web import Reply, html_page

CAPTCHA = """<meta charset="utf-8"><title>附件下载</title><form><p>请输入验证码后下载附件</p>
<input name="codeValue"><img src="/createimage.jsp"><input type="submit" value="确定"></form>"""
CHALLENGE = "<script>document.cookie = 'acw_sc__v2=1f'; document.location.reload()</script>"
NEWS = f"""{html_page("The department opens a new laboratory this spring. " * 9, title="News")}
<aside><form><input name="user"><input type="password"><input name="captcha"></form></aside>"""


def guarded(site, path, referer):
    pdf = Reply(make_pdf(path, "Notes"), content_type="application/pdf")
    return site.route(
        path, lambda ask: pdf if ask.headers["Referer"] == referer else Reply("", 403)
    )


@pytest.fixture(scope="module", params=["local", "cluster"])
def web(request):
    with scene(request, request.param) as made:
        site, files = made["site"], made["files"]
        page, origin = site.url("/list?term=2"), site.url()
        links = [
            guarded(site, "/direct.pdf", page),
            site.redirect("/get?id=1", guarded(site, "/redirected.pdf", page)),
            guarded(files, "/elsewhere.pdf", origin),
            site.redirect("/get?id=2", guarded(files, "/redirected.pdf", origin)),
            site.add("/download.jsp?file=31", CAPTCHA),
            site.add("/firewall", CHALLENGE),
            site.add("/news", NEWS),
        ]
        site.page("/list?term=2", "Handouts", links)
        entry = f"<url><loc>{site.page('/unlinked', 'Only the sitemap has it')}</loc></url>"
        site.add("/sitemap.xml", f"<urlset>{' ' * (40 << 20)}{entry}</urlset>", content_type=None)
        site.add("/robots.txt", f"Sitemap: {site.url('/sitemap.xml')}")
        seeds = [site.page("/", "Home", [page]), files.page("/", "Files")]
        made.netres.crawl("site", seeds=seeds, types="webpage,pdf")
        yield made


def test_a_file_is_asked_for_with_the_referer_that_a_browser_sends(web):
    assert {"/direct.pdf", "/redirected.pdf"} <= web.stored("site")
    assert web.stored("files") == {"/", "/elsewhere.pdf", "/redirected.pdf"}


@pytest.mark.parametrize(
    ("path", "cause"), [("/download.jsp?file=31", "captcha"), ("/firewall", "challenge")]
)
def test_a_captcha_or_a_challenge_is_blocked_and_left_alone(web, path, cause):
    outcome, detail = web.why("site", path)
    assert outcome == "blocked" and cause in detail
    assert path not in web.stored("site") and web["site"].fetched()[path] == 1


def test_a_page_whose_login_box_has_a_captcha_is_stored(web):
    assert "/news" in web.stored("site")


def test_a_sitemap_of_40_mb_is_read_to_its_end(web):
    assert "/unlinked" in web.stored("site")
