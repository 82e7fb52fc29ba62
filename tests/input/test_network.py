"""Whom a crawl connects to and what it tells them: addresses, proxies, TLS and logins."""

from base64 import b64encode

from netres.demo.documents import make_pdf
from tests.support.web import Reply, StandIn, html_page

# Stands in for a name server: every name in .example leads to the test's own loopback site.
RESOLVER = """
import aiohttp
from netres.cli.main import main

resolve = aiohttp.ThreadedResolver.resolve
aiohttp.ThreadedResolver.resolve = lambda self, host, *rest: resolve(
    self, "127.0.0.1" if host.endswith(".example") else host, *rest
)
raise SystemExit(main())
"""


def basic(pair):
    return f"Basic {b64encode(pair.encode()).decode()}"


def holding(folder, secret):
    return [p.name for p in folder.rglob("*") if p.is_file() and secret.encode() in p.read_bytes()]


def test_no_link_redirect_or_name_leads_to_a_host_that_the_user_did_not_name(
    local, new_site, tmp_path
):
    site, redirecting, inner = new_site(), new_site(), new_site(host="127.0.0.1")
    inner.fallback = lambda request: Reply(make_pdf("Inner", request.host))
    (tmp_path / "own.pdf").write_bytes(make_pdf("Own", "Own"))
    hosts = ["127.0.0.1", "localhost", "0x7f.1", "[::ffff:127.0.0.1]", "wiki.example"]
    linked = [f"http://{host}:{inner.port}/{n}.pdf" for n, host in enumerate(hosts)]
    hidden = [url.replace(".pdf", "-moved.pdf") for url in linked]
    file = (tmp_path / "own.pdf").as_uri()
    schemes = [site.redirect("/file", file), site.redirect("/ftp", f"ftp://{inner.host}/a.pdf")]
    hops = [site.redirect(f"/hop/{n}", url) for n, url in enumerate(hidden)]
    site.add("/refresh", f'<meta http-equiv=refresh content="0;url={file}">')
    site.redirect("/robots.txt", f"http://wiki.example:{inner.port}/robots.txt")
    redirecting.add("/robots.txt", f"Sitemap: {inner.origin}/sitemap.xml")
    seeds = [
        site.page("/", links=[*linked, *hops, *schemes, file, "/refresh"]),
        redirecting.redirect("/", f"http://intranet.example:{inner.port}/"),
        redirecting.page("/page"),
    ]
    (local.folder / "resolving.py").write_text(RESOLVER)
    words = ("crawl", "pdf", "-a", f"seeds={' '.join(seeds)}", "-a", "scope=any")
    local.run(*words, module="resolving")
    assert inner.log == [] and local.stored() == set()
    assert {local.outcome(url) for url in (*linked, *hidden)} == {"private_address"}
    assert {local.outcome(url) for url in schemes} == {"http_error"}

    named = f"http://wiki.example:{inner.port}/named.pdf"
    local.run("crawl", "pdf", "-a", f"seeds={named}", module="resolving")
    assert local.stored() == {named, linked[-1], hidden[-1]}
    allowed = site.page("/allowed", links=[linked[0]])
    local.crawl("pdf", seeds=allowed, crawl="allowed", NETRES_ALLOW_PRIVATE=1)
    assert linked[0] in local.stored()


def test_a_proxys_password_goes_to_the_proxy_alone(local, site):
    connects = []
    links = ["https://example.org/secure", "http://localhost:9/"]
    with StandIn(lambda host, target: Reply(html_page(target, links))) as proxy:
        answer = proxy._answer
        proxy._answer = lambda request: connects.append(request) or answer(request)
        address = proxy.origin.replace("//", "//me:hunter%402@")
        env = proxy.env | {"http_proxy": address, "https_proxy": address, "no_proxy": site.host}
        seeds = ["http://example.org/", site.page("/", "Direct")]
        options = {"NETRES_CONTACT": "mailto:me@example.org", "LOG_LEVEL": "DEBUG"}
        local.crawl("webpage", seeds=seeds, scope="any", **env, **options)
    assert local.stored() == {*seeds, links[0]}
    assert local.outcome(links[1]) == "private_address"
    logins = {(one.scheme, one.headers["Proxy-Authorization"]) for one in connects}
    assert logins == {("http", basic("me:hunter@2")), ("https", None)}
    assert {one.headers["Proxy-Authorization"] for one in site.log} == {None}
    agents = {one.headers["User-Agent"] for one in (*proxy.log, *site.log)}
    assert agents == {"netres/1.0 (+mailto:me@example.org)"}

    ran = local.crawl("webpage", seeds="https://example.net/", crawl="late", ok=False, **env)
    assert "cannot connect to the proxy" in ran.refusal()
    env["https_proxy"] = address.replace("http:", "socks5:")
    ran = local.crawl("webpage", seeds="https://example.com/", crawl="socks", ok=False, **env)
    assert "SOCKS" in ran.refusal()
    assert holding(local.folder, "hunter") == holding(local.folder, basic("me:hunter@2")) == []


def test_a_bad_certificate_fails_but_for_a_host_that_is_excepted(local, new_site):
    excepted, other = new_site(tls=True), new_site(tls=True)
    seeds = [excepted.page("/", "One"), other.page("/", "Two")]
    ran = local.crawl("webpage", seeds=seeds, NETRES_INSECURE_HOSTS=f"a.example,{excepted.host}")
    assert local.stored() == {seeds[0]} and other.log == []
    assert "bad certificate" in ran.out and f"NETRES_INSECURE_HOSTS={other.host}" in ran.out
    local.crawl("webpage", **other.env)
    assert local.stored() == set(seeds)


def test_a_seeds_password_opens_its_own_site_and_is_shown_nowhere(netres, new_site):
    site, other = new_site(), new_site()
    links = ["relative", site.url("/absolute"), other.page("/", "Open to all")]

    def guarded(request):
        known = request.headers["Authorization"] == basic("me:hunter@2")
        return Reply(html_page(request.path, links)) if known else Reply(status=401)

    site.fallback = guarded
    seeds = [site.origin.replace("//", "//me:hunter-1@"), other.url("/")]
    texts = [netres.crawl("webpage", seeds=seeds[0], scope="any", ok=False).refusal()]
    seeds[0] = site.origin.replace("//", "//me:hunter%402@")
    texts.append(netres.crawl("webpage", seeds=seeds, limit=2, LOG_LEVEL="DEBUG").text)
    texts.append(netres.crawl("webpage").text)  # a worker that was given no seed
    assert netres.stored() == {*map(site.url, ["/", "/relative", "/absolute"]), other.url("/")}
    assert netres.outcome(seeds[0]) == "stored"
    texts += [netres.why(seeds[0]), netres.sql("SELECT * FROM fileinfo")]
    texts += [request.headers["Referer"] for request in (*site.log, *other.log)]
    assert "hunter" not in str(texts)
    assert {request.headers["Authorization"] for request in other.log} == {None}


def test_an_https_proxy_must_prove_itself_even_for_a_plain_request(local, new_site):
    proxy, seed = new_site(tls=True), "http://example.org/"
    proxy.fallback = lambda request: Reply(html_page("Through"))
    options = {"seeds": seed, "http_proxy": proxy.origin, "ROBOTSTXT_OBEY": 0}
    assert "bad certificate" in local.crawl("webpage", ok=False, **options).refusal()
    assert proxy.log == []
    local.crawl("webpage", crawl="trusting", **options, **proxy.env)
    assert local.stored() == {seed}
