"""Whatever a page's scripts do, the crawl's promises hold."""

import pytest

from netres.demo.documents import make_pdf
from tests.support import apps
from tests.support.apps import SCRIPT, shell
from tests.support.scenes import scene
from tests.support.web import Reply

pytestmark = apps.needs_browser

POSTS = "show(`<p>${await text('/tiny', {method: 'POST'})}</p>`)"
CHALLENGE = "<script>document.cookie = 'pass=1'; location.reload()</script>"


def everything(site, cdn, unnamed):
    """One page that tries every way to the network, and every way to show text."""
    site.add("/robots.txt", "User-agent: *\nDisallow: /barred")
    site.add("/barred", "barred")
    site.redirect("/detour", unnamed.url("/redirected"))
    site.redirect("/moved.txt", "/data.txt")
    site.add("/data.txt", "fetched")
    site.route("/echo", lambda request: Reply(request.headers["Cookie"]))
    site.add(
        "/worker.js", "fetch('/data.txt').then(r => r.text()).then(postMessage)", 200, {}, SCRIPT
    )
    cdn.add("/robots.txt", "User-agent: *\nDisallow: /barred")
    cdn.add("/lib.js", "window.fromCdn = 'cdn'", content_type=SCRIPT)
    cdn.add("/unshared", "secret")
    away, socket = unnamed.origin, unnamed.origin.replace("http", "ws")
    head = f"""<script src="{cdn.url("/lib.js")}"></script><script src="{away}/a.js"></script>
        <script src="{cdn.url("/barred.js")}"></script><link rel="preconnect" href="{away}">
        <link rel="prefetch" href="/next">"""
    code = f"""
        const attempt = (...ask) => text(...ask).catch(() => 'refused');
        document.cookie = 'script=2';
        new WebSocket('{socket}/socket'); new EventSource('/events'); open('{away}/popup');
        navigator.sendBeacon('/beacon'); new Image().src = '/logo.png'; alert('Hello');
        const words = [
            fromCdn, document.cookie, await text('/moved.txt'), await text('/echo'),
            await attempt('/data.txt', {{method: 'POST', body: 'query'}}),
            await new Promise(done => new Worker('/worker.js').onmessage = (m) => done(m.data)),
            await attempt('/barred'), await attempt('{away}/data'), await attempt('/detour'),
            await attempt('/data.txt', {{method: 'DELETE'}}), await attempt('/logout'),
            await attempt('/seen', {{method: 'POST'}}),
            await attempt('{cdn.url("/unshared")}'),
        ];
        await new Promise(done => setTimeout(done, 3000));
        await new Promise(requestAnimationFrame);
        show(`<p>${{words.join(', ')}}</p><x-card>slotted</x-card><video src="/film"></video>`);
        document.querySelector('x-card').attachShadow({{mode: 'closed'}}).innerHTML =
            '<p>shadow <slot></slot></p>';
        setInterval(() => fetch('/data.txt'), 2000);"""
    return site.add("/", shell(code, head), headers={"Set-Cookie": "server=1; HttpOnly"})


def odd_pages(site):
    site.add("/robots.txt", "User-agent: *\nDisallow: /barred")
    site.page("/plain", "No script is needed here.")
    site.add("/challenge", CHALLENGE)
    site.add("/leaves", shell("location.href = ['', 'plain'].join('/')"))
    site.add("/needs-barred", shell("show(await text('/barred'))"))
    site.add("/greedy", shell("for (let n = 0; ; n++) await text('/tiny?' + n)"))
    site.add("/tiny", "x")
    site.add("/broken", shell("throw new Error('a bug')"))
    site.add("/huge", shell("show('word '.repeat(100000))"))
    site.add("/flaky", shell("const r = await fetch('/text'); if (r.ok) show(await r.text())"))
    site.route("/text", lambda _: Reply("At last", 500 if site.fetched()["/text"] == 1 else 200))
    code = "show('<p>操作系统课件</p>' + '列表'.link(['list', 'k=课件'].join('?')))"
    gbk = shell(code, '<meta charset="gbk">')
    site.add("/gbk", gbk.encode("gbk"), content_type="text/html")
    site.page("/list", "A list")
    paths = ["plain", "challenge", "leaves", "needs-barred", "greedy", "huge", "flaky", "gbk"]
    site.add("/posts", shell(f"fetch('/a/7/like', {{method: 'POST'}}); {POSTS}"))
    site.add("/partial", shell("await fetch('/comments'); show('An article. '.repeat(30))"))
    site.add("/comments", "", 500)
    paths += ["broken", "posts", "partial"]
    return site.page("/", links=paths)


def unlinked(site):
    """An app whose menu, buttons and viewer have no links."""
    router = """document.querySelector('#app').__vue_app__ = {config: {globalProperties: {$router: {
        getRoutes: () => ['/exam', '/part', '/week/7', '/start', '/404', '/:all']
            .map(path => ({path})),
        resolve: (path) => ({href: '#' + path})}}}};"""
    code = f"""{router}
        if (location.hash == '#/part') history.replaceState(null, '', '#/part/one');
        if (location.hash == '#/week/7') await fetch('/week7.json');
        if (location.hash == '#/start') await fetch('/attempts', {{method: 'POST'}});
        if (!location.hash) await Promise.allSettled([fetch('/shown.pdf'), fetch('/files')]);
        const words = {{'#/exam': 'The exam is oral.', '#/part/one': 'Threads share memory.'}};
        const frame = '<iframe srcdoc="<base href=/else/><p onclick=f()>Framed words"></iframe>';
        show(`<p>${{words[location.hash] ?? 'No Data'}}</p>${{location.hash ? '' : frame}}`);"""
    site.add("/files", r'[{"name": "a.pdf", "url": "\/offered.pdf"}]')
    for name in ("shown", "offered"):
        site.add(f"/{name}.pdf", make_pdf(name, name), content_type="application/pdf")
    return site.add("/", shell(code))


def test_what_an_app_reaches_with_no_link(local, site):
    local.crawl("combined", seeds=[unlinked(site)], render="auto")
    paths = "/", "/#/exam", "/#/part/one", "/shown.pdf", "/offered.pdf"
    assert local.stored() == {site.url(path) for path in paths}
    assert {one.method for one in site.log} == {"GET"}
    assert b"<div><p>Framed words</p></div>" in local.content(site.url("/"))


@pytest.fixture(scope="module")
def web(request):
    with scene(request) as made:
        seeds = [
            everything(made["site"], made["cdn"], made["unnamed"]),
            made["site"].add("/posts", shell(POSTS)),
            made["cdn"].page("/"),
            odd_pages(made["odd"]),
        ]
        limits = {"NETRES_RENDER_MAX_REQUESTS": 30, "NETRES_MAX_PAGE_BYTES": 400_000}
        limits["NETRES_HARMLESS_URLS"] = r"/data\.txt$"
        cookies = made.netres.folder / "cookies.txt"
        cookies.write_text(
            f"{made['site'].host}\tFALSE\t/\tFALSE\t0\tuser\t0\n"
            f"{made['cdn'].host}\tFALSE\t/\tFALSE\t0\tother\t0\n"
        )
        made.ran = made.netres.crawl(
            "webpage", seeds=seeds, render="auto", NETRES_COOKIES_FILE=cookies, **limits
        )
        made.netres.verify()
        yield made


def test_scripts_get_what_the_rules_allow_and_nothing_else(web):
    allowed = "cdn, user=0; script=2, fetched, server=1; user=0; script=2, fetched, fetched"
    assert f"<p>{allowed}{', refused' * 7}</p>".encode() in web.content("site", "/")
    assert web["unnamed"].log == []
    assert set(web["cdn"].fetched()) == {"/", "/lib.js", "/unshared"}
    expected = {"/", "/moved.txt", "/data.txt", "/echo", "/worker.js", "/detour", "/posts"}
    assert set(web["site"].fetched()) == expected
    assert {one.method for one in web["site"].log} == {"GET", "POST"}


def test_a_post_goes_with_no_login_and_a_page_that_lacks_one_says_so(web):
    assert "was not sent" in web.why("site", "/")[1] and "2 page(s) may lack text" in web.ran.out
    outcome, detail = web.why("site", "/posts")
    assert outcome == "denied" and "POST" in detail and "NETRES_HARMLESS_URLS" in detail
    assert b"<p>x</p>" in web.content("odd", "/posts") and "/a/7/like" not in web["odd"].fetched()


def test_a_page_cannot_use_the_users_login_on_another_site(web):
    sent = {one.path: one.headers["Cookie"] for one in web["cdn"].log if one.path != "/robots.txt"}
    assert sent == {"/": "other=0", "/lib.js": None, "/unshared": None}


def test_a_web_components_text_is_in_the_file(web):
    assert b"<x-card><p>shadow <slot>slotted</slot></p></x-card>" in web.content("site", "/")


def test_auto_renders_only_shells(web):
    rows = web.netres.sql("SELECT url, rendered FROM fileinfo")
    origin = web["odd"].origin
    assert {url.removeprefix(origin): flag for url, flag in rows if url.startswith(origin)} == {
        **dict.fromkeys(["/", "/plain", "/list?k=%BF%CE%BC%FE"], 0),
        **dict.fromkeys(["/flaky", "/posts", "/gbk", "/broken", "/partial"], 1),
    }
    assert "<p>操作系统课件</p>" in web.content("odd", "/gbk").decode()
    assert b">At last<" in web.content("odd", "/flaky")


@pytest.mark.parametrize(
    ("path", "outcome", "words"),
    [
        ("/challenge", "blocked", "challenge"),
        ("/leaves", "redirected", "/plain"),
        ("/needs-barred", "robots", "/barred: robots.txt bars it"),
        ("/broken", "stored", "empty though its scripts have run"),
        ("/partial", "stored", "may lack text: its site failed a request"),
        ("/greedy", "too_large", "over 30 requests (NETRES_RENDER_MAX_REQUESTS)"),
        ("/huge", "too_large", "the rendered page is over 400,000 bytes"),
    ],
)
def test_a_page_that_cannot_be_shown_has_an_answer(web, path, outcome, words):
    found, detail = web.why("odd", path)
    assert found == outcome and words in detail


def test_the_summary_counts_the_pages_that_stayed_empty_or_may_lack_text(web):
    assert "1 page(s) may lack text, as their site failed" in web.ran.out
    assert "1 page(s) are empty even in a browser" in web.ran.out
