"""`why` about a URL as a person gives it, and about one that several crawls may answer for."""

from dataclasses import replace

import pytest

from netres.catalog.crawls import create_crawl, save_seeds
from netres.cli.main import main
from netres.errors import NetresError
from netres.links.scope import Seed
from netres.model.rules import Rules
from netres.model.urls import parse
from netres.query.why import why
from tests.support.collections import builder as builder


def ask(builder, text, crawl=None):
    return why(builder.catalog, builder.config, text, crawl)


def new_crawl(builder, name, seed, **rules):
    with builder.catalog.transaction():
        crawl = create_crawl(builder.catalog, name, "webpage", Rules(("webpage",), **rules))
        save_seeds(builder.catalog, crawl.id, [Seed(parse(seed), "prefix")])
    return crawl


def meet(builder, crawl, href, outcome, detail=None, target=None, role="link"):
    url, target = parse(href), target and parse(target).key
    builder.catalog.rows(
        "INSERT INTO visited (crawl_id, key, url, host, outcome, detail, role, target) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [crawl.id, url.key, url.href, url.host, outcome, detail, role, target],
    )


def test_a_url_is_found_without_its_scheme_or_www(builder):
    stored = ["http://www.a.test/讲义?x=1", "https://b.test/c/", "https://127.0.0.1:8443/"]
    stored += ["http://c.test/", "http://www.c.test/"]
    urls = [why(builder.catalog, builder.config, url)["url"] for url in stored]
    for url in stored:
        builder.add(url)
    for typed, meant in {
        "a.test/讲义?x=1": 0,
        " WWW.A.test/讲义?x=1#top": 0,
        "http://a.test/讲义?x=1": 0,
        "//a.test/讲义?x=1": 0,
        "www.b.test/c/": 1,
        "127.0.0.1:8443": 2,
        "c.test": 3,
        "www.c.test": 4,
        "http://www.c.test": 4,
    }.items():
        found = why(builder.catalog, builder.config, typed)
        assert (found["outcome"], found["url"]) == ("stored", urls[meant]), typed

    # These may be other pages, so the answer only points at the known one.
    for typed, similar in {
        "http://b.test/c/": urls[1],
        "b.test/c": urls[1],
        "b.test/d": None,
    }.items():
        found = why(builder.catalog, builder.config, typed)
        assert (found["outcome"], found["item"], found["similar"]) == ("unknown", None, similar)
        assert not similar or similar in found["detail"]


def test_a_url_is_found_in_the_sentence_that_it_was_pasted_from(builder):
    pages = ["http://a.test/x", "http://a.test/wiki/Heap_(data)", "http://a.test/课件，第二章.pdf"]
    pages += ["http://a.test/", "http://[::1]:81/"]
    frames = [
        '"{}"',
        "'{}'",
        "<{}>",
        "({}).",
        "[{}]",
        "`{}`",
        "{}.",
        "{},",
        "{}?!",
        "{}...",
        "«{}»",
    ]
    frames += ["“{}”。", "（{}）", "【{}】，", "《{}》", "「{}」", "{}。", "{}；", "{}、", "**{}**"]
    frames += ["{}，请看一下", '"{}" is missing.', "\ufeff{}\u200b", "{}\u3000"]
    only_whole = ["[notes]({})", "[http://b.test/]({})", "详见：{}。", "见{}", "see {}, please"]
    for is_stored in (False, True):
        for page in pages:
            if is_stored:
                builder.add(page)
            texts = [frame.format(page) for frame in frames + only_whole]
            texts += [frame.format(page.removeprefix("http://")) for frame in frames] * is_stored
            for text in texts:
                assert ask(builder, text)["url"] == parse(page).href, text
    for own in ("http://a.test/x.", "http://a.test/x，好吗？"):
        builder.add(own)
        assert ask(builder, own)["url"] == ask(builder, f"({own})")["url"] == parse(own).href
    inner = "a.test/web/2020/http://a.test/x"
    assert ask(builder, inner)["url"] == f"https://{inner}"
    for text in ("", '""', "。", "(no url)", "<ftp://a.test/x>"):
        with pytest.raises(NetresError):
            ask(builder, text)


def test_a_question_is_found_by_any_url_that_its_profile_knows(builder, tmp_path):
    (own := tmp_path / "own.toml").write_text(
        "name = 'own'\nhosts = ['own.test']\n[question]\nurl = '^/ask/(?P<id>\\d+)'\n"
        "title = 'h1'\n[answer]\neach = '.a'\ntext = 'p'\naccepted = '.ok'\n"
    )
    builder.config = replace(builder.config, profiles=str(own))
    exchange = ["/q/16", "/q/16/99", "/questions/16", "/questions/16/", "/questions/16/old-title"]
    exchange += ["/questions/16/title?rq=1", "/questions/16/title/20#20", "/questions/16/t?page=2"]
    discourse = ["/f/t/16", "/f/t/16/3", "/f/t/old/16/3?u=li", "/f/t/title/16?page=2"]
    discuz = ["/thread-16-2-1.html", "/forum.php?mod=redirect&goto=findpost&ptid=16&pid=9"]
    sites = [  # the origin, the stored path, a mark of the software, its other paths, and not its
        ("https://superuser.com", "/questions/16/title", "", exchange, ["/q/1", "/users/16"]),
        ("http://mirror.test", "/questions/16/title", "question-header", exchange, ["/q/160"]),
        ("http://d.test", "/f/t/title/16", "crawler-post", discourse, ["/g/t/16", "/f/t/3/16"]),
        ("http://z.test", "/forum.php?mod=viewthread&tid=16", "nv_forum", discuz, ["/16"]),
        ("http://q.test", "/16/why", "qa-q-view", ["/16", "/index.php?qa=16&qa_1=x"], ["/a/16"]),
        ("https://zhidao.baidu.com", "/question/16.html", "", ["/question/16?fr=x"], []),
        ("https://wenwen.sogou.com", "/z/q16.htm", "", ["/question/q16.htm?ch=x"], []),
        ("https://q.cnblogs.com", "/q/16/", "", ["/q/16"], []),
        ("http://own.test", "/ask/16/title", "", ["/ask/16"], ["/ask/1"]),
        ("http://blog.test", "/2020/05/one", "", [], ["/2020/05/another"]),
    ]
    for origin, path, mark, _, _ in sites:
        builder.add(origin + path, mark, pagetype="quiz")
    for origin, path, _, same, others in sites:
        for other in same:
            found = ask(builder, origin + other)
            assert (found["outcome"], found["url"]) == ("stored", origin + path), origin + other
        for other in others:
            assert ask(builder, origin + other)["item"] is None, origin + other
    assert ask(builder, "(http://www.superuser.com/q/16).")["outcome"] == "stored"
    builder.add("https://alcohol.stackexchange.com/questions/16/title", pagetype="quiz")
    assert ask(builder, "https://beer.stackexchange.com/q/16")["outcome"] == "stored"
    assert ask(builder, "serverfault.com/q/16")["outcome"] == "unknown"

    crawl = new_crawl(builder, "quiz", "https://superuser.com/")
    meet(builder, crawl, "https://superuser.com/questions/16", "followed")
    meet(builder, crawl, "https://superuser.com/questions/17/open", "unsolved")
    assert ask(builder, "superuser.com/questions/16")["outcome"] == "stored"
    assert ask(builder, "https://superuser.com/questions/17/open?rq=1")["outcome"] == "unsolved"


def test_the_crawl_that_covers_a_url_answers_for_it(builder, capsys):
    old = new_crawl(builder, "old", "http://a.test/notes/", deny="private")
    new = new_crawl(builder, "new", "http://b.test/")

    def answer(path, crawl=None):
        found = ask(builder, f"http://a.test{path}", crawl)
        return found["outcome"], found["crawl"], found["detail"].removeprefix("no crawl has met it")

    denied, outside = "it matches -a deny=private", "it is outside the seeds' scope"
    assert answer("/notes/private") == ("unknown", "old", f", and in old {denied}")
    assert answer("/notes/x") == ("unknown", "old", "no page that was read links to it")
    assert answer("/staff/") == ("unknown", None, f", and in old {outside}")
    assert answer("/notes/x", "new") == ("unknown", None, f", and in new {outside}")

    meet(builder, old, "http://a.test/notes/private", "denied", denied, role="rejected")
    builder.add("http://a.test/kept")
    for path in ("/notes/private", "/notes/private2", "/notes/x", "/staff/", "/kept"):
        meet(builder, new, f"http://a.test{path}", "out_of_scope", outside, role="rejected")
    assert answer("/notes/private") == ("denied", "old", denied)
    assert answer("/notes/private2") == ("unknown", "old", denied)
    assert answer("/staff/") == answer("/notes/x", "new") == ("out_of_scope", "new", outside)
    assert answer("/kept")[0] == "stored"
    assert main(["why", "http://a.test/notes/x", *builder.options]) == 0
    assert capsys.readouterr().out.splitlines()[1:] == [
        "  unknown (crawl old): no page that this crawl has read links to it",
        f"  out_of_scope (crawl new): {outside}",
    ]


@pytest.mark.parametrize("is_import", [False, True])
def test_a_redirect_names_its_target_and_where_that_ends(builder, is_import):
    crawl, site = new_crawl(builder, "site", "http://a.test/"), "http://a.test/"
    for start, end in ("ab", "bc", "xy", "ll"):
        target = None if is_import else site + end
        meet(builder, crawl, site + start, "redirected", f"to {site}{end}", target)
    meet(builder, crawl, f"{site}c", "http_error", "HTTP 404")
    for start, target, end, detail in [
        ("a", "b", "c", f"to {site}b, and on to {site}c; in the end http_error: HTTP 404"),
        ("b", "c", "c", f"to {site}c; in the end http_error: HTTP 404"),
        ("x", "y", "y", f"to {site}y; in the end unknown: no crawl has met it"),
        ("l", "l", "l", f"to {site}l; in the end redirected: leads to another URL"),
    ]:
        found = ask(builder, site + start)
        assert (found["target"], found["final_url"]) == (site + target, site + end)
        assert found["detail"] == detail
    assert ask(builder, f"{site}c")["target"] is None
