"""A page is left out only if kept items hold its content."""

from hashlib import sha256
from random import Random
from urllib.parse import quote

import pytest

from netres.html.page import read_page
from netres.model.outcomes import Outcome
from netres.policies.content.holding import judge
from netres.policies.content.lines import media_of
from netres.policies.content.reading import read_closely
from netres.query.report import report
from netres.query.why import why
from tests.policies.content_sites import (
    LIKE_MACHINERY,
    crawl,
    generated_site,
    kept,
    log_entry,
    posts,
    quoted_entry,
    repository,
    revision,
    siblings,
    under_their_titles,
    with_home,
)
from tests.support.desk import HOME, url
from tests.support.software import NAMES, link, page, prose


def walk_with_keys(desk, pages, text_of):
    """Pages have one content key if `text_of` gives the same for their paths."""

    def answer(href):
        if href not in pages:
            return desk.answer(href, Outcome.HTTP_ERROR)
        result = desk.page(href, html=pages[href])
        key = sha256(str(text_of(href)).encode()).digest()[:16]
        return result._replace(records=[result.records[0]._replace(content_key=key)])

    desk.walk(answer)


@pytest.mark.parametrize("site", LIKE_MACHINERY)
def test_real_pages_that_look_like_machinery_are_kept(desk, site):
    pages = site()
    crawl(desk, pages)
    assert kept(desk) == set(pages)


@pytest.mark.parametrize(
    "path",
    [
        *("/2024/0305/c123a450{}/page.htm", "/news/45{}/detail", "/archives/45{}"),
        *("/index.php?m=content&a=show&catid=60&id={}", "/index.php?cat=3&id={}"),
    ],
)
def test_notices_that_differ_only_in_their_titles_are_kept(desk, path):
    crawl(desk, pages := under_their_titles(path))
    assert kept(desk) == set(pages)


def test_pages_with_one_text_are_copies_only_if_they_show_the_same_pictures(desk):
    pages = {f"/info/{n}.htm": page("校历", f"<img src=/{n}.png>") for n in range(3)}
    pages["/info/3.htm"] = pages["/info/2.htm"]
    for n in range(2):
        pages[f"/v{n}/a.htm"] = page("Manual", f"<!-- {n} --><img src=img/a.png><img src=/0.png>")
    walk_with_keys(desk, with_home(pages), lambda href: href[:2])
    assert sorted(one[:2] for one in kept(desk)) == ["/", "/i", "/i", "/i", "/v"]
    assert kept(desk) > {"/info/0.htm", "/info/1.htm"}


def test_pages_in_two_folders_are_no_copies_if_their_pictures_differ(desk):
    pages = {f"/{one}/post/": page("Photo", f"<img src=/{one}.png>") for one in ("news", "labs")}
    walk_with_keys(desk, pages := with_home(pages), lambda href: href == "/")
    assert kept(desk) == set(pages)


def test_why_names_the_original_of_an_exact_copy(desk):
    pages = dict.fromkeys(["/a", "/b"], page("Notes", prose(1)))
    walk_with_keys(desk, with_home(pages), lambda href: href == "/")
    [copy], [first] = set(pages) - kept(desk), kept(desk) - {"/"}
    assert (
        f"a duplicate of {url(first)}" in why(desk.catalog, desk.config, url(copy).href)["detail"]
    )


@pytest.mark.parametrize(("said", "is_own"), [("Do exercises 4 to 10.", True), ("Nothing", False)])
def test_the_numbers_in_a_samples_heading_count_if_its_lines_have_figures(said, is_own):
    def reading(week, text):
        html = page(f"Week {week}", f"<p>{text}</p>").encode()
        return read_closely(read_page(html, url(f"/c?course=7&week={week}")))

    others = [reading(1, said), reading(2, "Do exercises 5 to 11.")]
    assert bool(judge(reading(3, said), others, (), is_sample=True).own) == is_own


def test_the_chief_holder_of_a_moved_page_is_its_old_url_and_no_other_notice():
    def reading(path, *seeds):
        body = "".join(f"<p>{prose(one, 1)}</p>" for one in seeds)
        return read_closely(read_page(page("Notice", body).encode(), url(path)))

    old, other = reading("/a/1", 1, 2, 3), reading("/b/2", 4, 5)
    assert judge(reading("/a/1-moved", 1, 2, 3, 4), [other, old], ()).holders == [old, other]


def test_a_selector_in_a_script_is_no_players_file():
    html = b"<script>$('a.pdf').play('v/a.pdf')</script>"
    assert media_of(read_page(html, url("/tag/"))) == [url("/tag/v/a.pdf").href]


DETAILS = {
    "indentation": ("<pre>if a:\n  b()\n  c()</pre>", "<pre>if a:\n  b()\nc()</pre>"),
    "capitals": ("<p>CO", "<p>Co"),
    "a raised figure": ("<p>2<sup>10</sup>", "<p>210"),
    "a lowered figure": ("<p>x<sup>2</sup>", "<p>x<sub>2</sub>"),
    "buttons": ("<button>Paris</button>", "<button>Rome</button>"),
    "a player's video": [f"<script>play({{src: '/v/{one}.mp4?t=1'}})</script>" for one in "ab"],
    "a download": [link(f"/get.php?id={one}", "Download") for one in "ab"],
    "a plug-in's file": [f"<object><param name=URL value={one}.wmv></object>" for one in "ab"],
    "a Flash video": [f"<embed src=/p.swf flashvars='x=1&file={one}.flv'>" for one in "ab"],
    "a Flash document": [f"<script>view({{SwfFile: '/{one}.swf'}})</script>" for one in "ab"],
    "slides in a script": [f"<script type=text/template>{prose(n)}</script>" for n in (2, 3)],
    "written text": [f'<script>document.write("{prose(n)}")</script>' for n in (2, 3)],
    "an outside link": [link(f"https://video.test/watch?v={one}", "Watch") for one in "ab"],
}


@pytest.mark.parametrize("has_one_key", [False, True])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("bodies", DETAILS.values(), ids=DETAILS)
def test_siblings_that_differ_in_one_detail_are_both_kept(desk, bodies, order, has_one_key):
    pages = siblings(f"<p>{prose(1)}</p>{one}" for one in bodies[::order])
    walk_with_keys(desk, pages, lambda href: href == "/" if has_one_key else href)
    assert kept(desk) == set(pages)


@pytest.mark.parametrize("has_one_key", [False, True])
def test_a_link_that_shares_a_page_does_not_set_it_apart(desk, has_one_key):
    shares = (f"https://social.test/share?u={quote(f'{HOME.href}sheet/{n}', '')}" for n in range(2))
    pages = siblings(f"<p>{prose(1)}</p>{link(one, 'Share')}" for one in shares)
    walk_with_keys(desk, pages, lambda href: href == "/" if has_one_key else href)
    assert len(kept(desk)) == 2


def test_a_download_through_a_pages_own_script_sets_it_apart(desk):
    body = f"<p>{prose(1)}</p><p>{{}}"
    pages = {
        f"/index.php?id={n}": page("Sheet", body.format(link(f"/index.php?file=5{n}", "notes.pdf")))
        for n in range(2)
    }
    pages["/"] = page("Home", "".join(link(one, "Sheet") for one in pages))
    walk_with_keys(desk, pages, lambda href: href == "/")
    assert kept(desk) == set(pages)


def test_of_the_empty_pages_past_a_lists_end_one_stands_for_all(desk):
    pages = {f"/list?c=1&page={n}": page("News", f"<p>暂无内容<p>第{n}页") for n in range(2, 9)}
    crawl(desk, with_home(pages))
    assert kept(desk) == {"/", "/list?c=1&page=2"}


@pytest.mark.parametrize("list_first", [True, False])
def test_a_post_owns_its_text_whether_it_comes_before_the_list_or_after(desk, list_first):
    dated = [f"/2023/09/0{n}/" for n in range(1, 6)]
    pages, shown = posts(dated, link("/page/2/", "2"))
    pages["/page/2/"] = page("Home", "".join(shown))
    crawl(desk, with_home(pages, *(["/page/2/"] if list_first else dated)))
    assert kept(desk) == {"/", *dated}
    row = desk.row("/page/2/")
    assert row.outcome == ("stored" if list_first else "redundant")
    assert row.detail.startswith("it is a list, read for its links: all its text is held by")


def test_a_post_named_like_a_tool_is_not_left_out_for_the_front_page_that_quotes_it(desk):
    pages = {f"/posts/{one}/": page(one, f"<p>{prose(one)}</p>") for one in ("history", "print")}
    quoted = "".join(f"{link(one, one[7:-1])}<p>{prose(one[7:-1])}</p>" for one in pages)
    crawl(desk, pages := {"/": page("Home", quoted)} | pages)
    assert kept(desk) == set(pages)


def test_a_list_is_kept_if_a_post_that_it_quotes_cannot_be_had(desk):
    pages, shown = posts(["/a/", "/b/", "/c/"])
    del pages["/b/"]
    crawl(desk, with_home(pages | {"/tag/x/": page("Tag: x", "".join(shown))}, "/tag/x/"))
    assert kept(desk) == {"/", "/a/", "/c/", "/tag/x/"}


def test_of_empty_tags_and_folders_one_stands_for_all(desk):
    pages = {f"/tag/{one}/": page(f"Tag: {one}", "<p>No posts</p>") for one in NAMES}
    for n, one in enumerate(NAMES):
        rows = (
            f"<a href=../>Parent</a>\n<a href={n}.bin>{n}.bin</a>  0{n % 9}-Sep-2023 10:{n}  {n}K"
        )
        pages[f"/pub/{one}/"] = page(f"Index of /pub/{one}/", f"<pre>{rows}</pre>")
    crawl(desk, with_home(pages))
    assert sorted(one[:4] for one in kept(desk)) == ["/", "/pub", "/tag"]


def test_of_a_files_views_that_only_name_it_and_a_revision_one_stands_for_all(desk):
    pages = {}
    for n, name in enumerate(NAMES[:6]):
        file, revision = f"/file?name={name}.md", f"{n}a7b69f7c01"
        pages[file] = page(name, f"<p>{prose(name)}</p>{link(f'{file}&at={revision}')}")
        pages[f"{file}&at={revision}"] = page("Log", f"<p>Log of {name}.md at {revision}</p>")
    crawl(desk, with_home(pages, *list(pages)[::2]))
    assert len(kept(desk)) == 1 + 6 + 1


def test_a_variant_that_only_adds_a_line_with_its_own_name_is_left_out(desk):
    pages = {}
    for name in NAMES[:6]:
        file, text = f"/file?name={name}.md", f"<p>{prose(name)}</p>"
        pages[file] = page("File", text + link(f"{file}&at=tip"))
        pages[f"{file}&at=tip"] = page("File", f"<p>History of {name}.md</p>{text}")
    crawl(desk, with_home(pages, *list(pages)[::2]))
    assert sum("&at=" in one for one in kept(desk)) == 1


@pytest.mark.parametrize("has_files", [True, False])
def test_a_page_that_only_names_a_kept_file_is_a_view_of_it(desk, has_files):
    pages = {}
    for n, name in enumerate(f"{one}.md" for one in NAMES[:4]):
        body = f"<p>{name}</p>{link(f'/get?f={name}', name)}"
        pages[f"/media?in=all&f={name}"] = page("Media", body)
        pages[f"/get?f={name}"] = has_files and page("Notes", f"<p>{prose(n)}</p>")
    crawl(desk, with_home(pages, *list(pages)[::2]))
    assert sum("media" in one for one in kept(desk)) == (1 if has_files else 4)


@pytest.mark.parametrize(("length", "rows"), [(15, 5), (16, 1)])
def test_a_long_hash_from_its_own_url_does_not_set_a_page_apart(desk, length, rows):
    hashes = [revision(n, length) for n in range(5)]
    pages = {f"/around?c={one}": page("Events", f"<h2>Events near [{one}]</h2>") for one in hashes}
    crawl(desk, with_home(pages))
    assert len(kept(desk)) == 1 + rows


def diff_header(n):
    name = f"{NAMES[n]}.md"
    return f"<p>diff a/{name} b/{name}<p>index 0000000..{revision(n, 7)}"


@pytest.mark.parametrize("commit", [diff_header, quoted_entry])
def test_of_commits_that_only_repeat_a_file_and_the_log_one_stands_for_all(desk, commit):
    crawl(desk, repository(commit))
    assert sorted(one[:5] for one in kept(desk)) == ["/", "/comm", "/log", *["/tree"] * 6]


@pytest.mark.parametrize(("length", "rows"), [(10, 1), (9, 6)])
def test_a_row_quotes_a_logs_entry_only_with_ten_characters(desk, length, rows):
    def commit(n):
        end = f"noteson{NAMES[n]}"[-length:]
        return f"<table><tr><td>Comment:<td>{end}{log_entry(n)}</table>"

    crawl(desk, repository(commit))
    assert sum("commit" in one for one in kept(desk)) == rows


def test_the_log_of_one_file_is_left_out_if_the_whole_log_has_its_rows(desk):
    files = {f"/c/tree/{one}.md": page(one, f"<p>{prose(one)}</p>") for one in NAMES[:4]}
    rows = [f"<tr><td>2025-03-1{n}<td>{link(one)}<td>Ann" for n, one in enumerate(files)]
    pages = {"/c/log": page("Log", f"<table>{''.join(rows)}</table>")}
    for file, row in zip(files, rows, strict=True):
        pages[file.replace("tree", "log")] = page("File", f"<table>{row}</table>")
    pages["/c/log"] += "".join(link(one, "") for one in pages)
    crawl(desk, with_home(pages | files, "/c/log"))
    assert sum("/log/" in one for one in kept(desk)) == 1


def test_why_says_that_a_holder_has_since_become_a_duplicate(desk):
    """The plainest URL of one text is met last."""
    paths = "/show?doc=7&skin=2", "/show?doc=7&skin=2&do=print", "/paper"
    pages = {
        one: page("Paper", f"<p>{prose(1)}</p>{link(paths[min(n + 1, 2)])}")
        for n, one in enumerate(paths)
    }
    crawl(desk, with_home(pages, paths[0]))
    first, printed, plain = (url(one).href for one in paths)
    detail = why(desk.catalog, desk.config, printed)["detail"]
    assert f"held by {first}" in detail and detail.endswith(f"itself a duplicate of {plain}")


def test_a_commit_with_a_line_of_its_own_is_kept(desk):
    pages = repository(lambda n: f"{diff_header(n)}{quoted_entry(n)}<p>-x = {NAMES[n + 6]}")
    crawl(desk, pages)
    assert kept(desk) == set(pages)


@pytest.mark.parametrize("copy_first", [True, False])
@pytest.mark.parametrize(("first_own", "is_found"), [(2, True), (3, False)])
def test_four_shared_opening_sentences_show_a_copy(desk, copy_first, first_own, is_found):
    """Six sentences of the earlier page are marked, and the later page opens with the others."""
    sentences = [f"<p>{prose(n, 1)}</p>" for n in range(40)]
    whole, moved = "".join(sentences), "".join(sentences[first_own:] + sentences[:first_own])
    paths = ["/show?doc=7&skin=2", "/paper"][:: 1 if copy_first else -1]
    pages = {paths[0]: page("Paper", whole + link("/step")), paths[1]: page("Paper", moved)}
    pages["/step"] = page("Step", link(paths[1]))
    crawl(desk, with_home(pages, paths[0]))
    assert ("/show?doc=7&skin=2" not in kept(desk)) == is_found


VIEWS = ["/q.php?id={}&tab=answer", "/q.php?id={}&show=key", "/q/{}/answer", "/answer.php?id={}"]


def items_with_views(view, added):
    """Each view repeats its item, and adds a line."""
    pages = {}
    for n, line in enumerate(added):
        item, text = f"/q/{n}" if "?" not in view else f"/q.php?id={n}", f"<p>{prose(n)}</p>"
        pages[item] = page("Question", text + link(view.format(n), "More"))
        pages[view.format(n)] = page("Question", f"{text}<p>{line}</p>{link(item, 'Back')}")
    return with_home(pages, *list(pages)[::2])


@pytest.mark.parametrize("together", [1, 8])
@pytest.mark.parametrize(
    "line", ["Answer: {}", "正确答案是{}。", "The right answer to this one is {}."]
)
@pytest.mark.parametrize("view", VIEWS)
def test_a_view_that_adds_an_answer_is_kept_though_others_have_that_answer(
    desk, view, line, together
):
    pages = items_with_views(view, map(line.format, "BBBACBDACBBDACDBAACD"))
    crawl(desk, pages, together=together)
    assert kept(desk) >= {view.format(n) for n in range(20)}


@pytest.mark.parametrize("view", ["/q.php?id={}&tab=more", "/q/{}/more", "/more.php?id={}"])
def test_a_line_that_every_view_adds_keeps_only_one_of_them(desk, view):
    crawl(desk, items_with_views(view, ["Close this window"] * 20), together=1)
    assert len(kept(desk)) <= 22


def test_a_copy_that_came_first_gives_way_to_the_plainer_url(desk):
    text = f"<p>{prose('paper', 20)}</p>"
    pages = {"/show?doc=7&skin=2": page("Paper", text + link("/step"))}
    pages |= {"/step": page("Step", f"<p>{prose('step')}</p>{link('/paper')}")}
    pages |= {"/paper": page("Paper", text)}
    crawl(desk, with_home(pages, "/show?doc=7&skin=2"))
    assert kept(desk) == {"/", "/step", "/paper"}


@pytest.mark.parametrize("loss", ["gone", "rewritten"])
@pytest.mark.parametrize("list_first", [True, False])
def test_nothing_stays_out_on_the_word_of_an_item_that_has_lost_the_text(desk, list_first, loss):
    pages, shown = posts(["/a/", "/b/"], link("/tag/x/", "x"))
    pages = with_home(
        pages | {"/tag/x/": page("Home", "".join(shown))}, *(["/tag/x/"] if list_first else pages)
    )
    crawl(desk, pages)
    assert kept(desk) == {"/", "/a/", "/b/"}
    desk.rejoin()
    pages["/a/"] = page("On /a/", f"<p>{prose('anew')}</p>")

    def answer(href):
        if href == "/a/" and loss == "gone":
            return desk.answer(href, Outcome.HTTP_ERROR, "status 410", missing=True)
        return desk.page(href, html=pages[href])

    desk.walk(answer, together=1)
    assert "/tag/x/" in kept(desk)


def test_report_calls_only_pages_with_nothing_of_their_own_wasteful(desk):
    articles, empty = ([f"/{kind}/{n}" for n in range(8)] for kind in ("article", "stub"))
    desk.begin(*articles, *empty)
    for href in articles + empty:
        result = desk.page(href, prose(href) if href in articles else "Empty", stored=False)
        desk.commit(result.decided(Outcome.KEYWORD_MISS, ""))
    denied = {one["shape"] for one in report(desk.catalog, desk.crawl)["shapes"] if one["deny"]}
    assert denied == {"/stub/*"}


@pytest.mark.parametrize("seed", range(12))
def test_no_page_with_text_of_its_own_is_lost_in_any_order(desk, seed):
    random = Random(seed)
    pages, real = generated_site(random)
    crawl(desk, pages, random=random, together=random.choice([1, 4, 16]))
    assert real - kept(desk) == set()
    assert len(kept(desk) - real) <= 8
