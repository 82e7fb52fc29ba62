"""Requests go where content is."""

from itertools import product

import pytest

from netres.model.outcomes import Outcome
from tests.policies.content_sites import (
    articles_named_like_tools,
    crawl,
    kept,
    revision,
    staff_with_only_figures,
    with_home,
    with_views,
)
from tests.support.desk import url
from tests.support.software import NAMES, link, page, prose


@pytest.mark.parametrize("query", ["dept=maths&name={name}", "name={name}&lang=en"])
def test_a_short_page_earns_a_request_by_a_figure_of_its_own(desk, query):
    crawl(desk, pages := staff_with_only_figures(f"/staff.php?{query}"))
    assert kept(desk) == set(pages)


@pytest.mark.parametrize("years", [range(2018, 2025), range(2015, 2021), range(2017, 2023)])
def test_samples_come_from_all_over_a_form_whose_first_or_last_choices_are_empty(desk, years):
    menus = {"year": range(2015, 2025), "course": NAMES[:5]}
    form = "".join(
        f"<select name={name}>{''.join(f'<option>{one}' for one in values)}</select>"
        for name, values in menus.items()
    )
    form = f"<form action=/papers>{form}<input type=submit></form>"
    pages, papers = with_home({"/papers": page("Papers", form)}), set()
    for year, course in product(*menus.values()):
        paper = f"/files/{course}{year}.pdf" * (year in years)
        papers.add(paper)
        shown = link(paper, "Paper") if paper else "<p>None"
        pages[f"/papers?year={year}&course={course}"] = page("Papers", form + shown)
    assert papers - set(crawl(desk, pages)) == {""}


def test_articles_named_like_tools_are_kept_beside_the_real_tools(desk):
    pages = articles_named_like_tools()
    ways = "/login?next=/{}", "/x?do=history&id={}", "/x?do=print&id={}"
    tools = "".join(link(one.format(n), "Go") for one in ways for n in range(9))
    chain = {
        f"/{n}": page(n, prose(n) + link(f"/{n + 1}" if n < 6 else "/news/")) for n in range(7)
    }
    crawl(desk, {"/": page("Home", tools + link("/0"))} | chain | pages)
    assert kept(desk) >= set(pages)


def test_folders_named_like_a_tool_earn_by_the_listing_behind_their_slash(desk):
    pages = with_home({f"/{one}/": page(one, link(f"/{one}/share")) for one in NAMES})
    for one in NAMES:
        pages[f"/{one}/share/"] = page("Files", link(f"/{one}/share/{one}.pdf"))

    def answer(href):
        if href.endswith("/share"):
            return desk.redirect(href, f"{href}/")
        return desk.page(href, html=pages.get(href, "<p>A file"))

    assert sum(href.endswith(".pdf") for href in desk.walk(answer)) == len(NAMES)


def test_the_tools_under_each_event_are_sampled(desk):
    def pages(href):
        tools = link(f"{href}/signup", "Sign up") + link(f"{href}/share", f"Share event {href}")
        listed = "".join(link(f"/ev/{one}") + link(f"/ev/{n}/login") for n, one in enumerate(NAMES))
        bodies = {0: listed, 2: prose(href) + tools}
        return page("Events", bodies.get(href.count("/") * (href != "/"), "<form></form>"))

    assert len(crawl(desk, pages)) < len(NAMES) + 15


def test_a_wikis_special_pages_are_sampled_though_each_has_a_title(desk):
    listed = "".join(link(f"/wiki/Special:{one}", f"All of {one}") for one in NAMES[:20])
    assert len(crawl(desk, lambda href: page("Wiki", listed if href == "/" else prose(href)))) < 8


@pytest.mark.parametrize("label", ["Reply", "Reply to comment {} above", "Be the first to comment"])
def test_a_tool_stays_one_under_a_long_label_that_names_it_or_recurs(desk, label):
    tools = "".join(link(f"/i.php?a=reply&id={n}", label.format(n)) for n in range(12))
    asked = crawl(desk, lambda href: page("Reply", "<p>Write") if "?" in href else page("A", tools))
    assert len(asked) < 6


@pytest.mark.parametrize("name", ["year", "week"])
def test_a_menu_that_slides_along_with_its_page_gets_a_few_requests(desk, name):
    def pages(href):
        own = int(href.partition("=")[2] or 2026)
        near = "".join(f"<option value=/on?{name}={own + n}>{own + n}" for n in range(-3, 4))
        menu = f'<select onchange="location=this.value">{near}</select>'
        return page("Events", f"{menu}<p>None") if href != "/" else page("Home", link("/on"))

    assert len(crawl(desk, pages, most=100)) < 25


def test_a_view_that_is_empty_for_the_first_twenty_items_is_fetched_in_full(desk):
    views = ["<p>There are no notes for this course yet.</p>"] * 20
    pages = with_views("course.php", "tab=notes", views + [f"<p>{prose(n)}</p>" for n in range(8)])
    assert sorted(crawl(desk, pages)) == sorted(pages)
    notes = {int(one.split("=")[1][:-4]) for one in kept(desk) if "notes" in one}
    assert notes >= set(range(20, 28)) and len(notes) == 9


@pytest.mark.parametrize("has_prose", [False, True])
def test_a_link_to_download_a_samples_own_revision_earns_only_by_what_it_gives(desk, has_prose):
    hashes = [revision(n) for n in range(40)]
    pages = {}
    for n, one in enumerate(hashes):
        pages[f"/rev/{one}"] = page("Revision", f"<p>{prose(n)}</p>")
        pages[f"/hex?of={one}"] = page("Hex", link(f"/download/{one}", "Download"))
        pages[f"/download/{one}"] = has_prose and n % 2 and page("Text", f"<p>{prose(one)}</p>")
    views = [f"/hex?of={one}" for one in hashes]
    pages["/views"] = page("Views", "".join(map(link, views)))
    pages = with_home(pages, *(f"/rev/{one}" for one in hashes), "/step")
    pages["/step"] = page("Step", link("/views"))
    asked = set(crawl(desk, pages)).intersection(views)
    assert len(asked) == 40 if has_prose else len(asked) < 10


@pytest.mark.parametrize(
    "raw",
    ["/?p=x.git;a=blob_plain;f={};hb=HEAD", "/w.php?action=raw&file={}", "/f?view=raw&path={}"],
)
def test_the_raw_form_of_a_wanted_file_is_requested_however_many_others_gave_none(new_desk, raw):
    desk = new_desk(types=("webpage", "pdf"))
    names = [
        f"{name}.{'pdf' if n % 7 == 3 else 'c'}" for n, name in enumerate("abcdefghijklmnopqrst")
    ]
    tree = "".join(f"<a rel=nofollow href='{raw.format(name)}'>raw</a>" for name in names)
    pages = {"/?p=x.git;a=tree": page("Tree", f"<p>{prose('tree')}</p>{tree}")}
    asked = crawl(desk, with_home(pages))
    assert {raw.format(name) for name in names if name.endswith(".pdf")} <= set(asked)
    assert len(asked) < 12


@pytest.mark.parametrize("filter_", ["cat={}", "state=s{}x&mine=1"])
def test_a_filter_is_followed_though_its_link_also_sorts(desk, filter_):
    lists = [f"/list.php?{filter_.format(n)}&sort=date" for n in range(2, 8)]
    orders = [f"/list.php?sort={one}&dir={way}" for one in "abcdefgh" for way in ("asc", "desc")]
    pages = {"/list.php": page("All", "".join(map(link, orders + lists)))}
    for n, one in enumerate(lists):
        pages[one] = page("Some", link(f"/item/{n}"))
        pages[f"/item/{n}"] = page("Item", f"<p>{prose(n)}</p>")
    asked = crawl(desk, with_home(pages, "/list.php"))
    assert kept(desk) >= {f"/item/{n}" for n in range(6)}
    assert len(set(asked).intersection(orders)) <= 4


def test_the_filters_of_a_list_of_downloads_end_and_its_downloads_are_all_requested(desk):
    files = [f"/downloads/?get={n}&download=1" for n in range(20)]

    def pages(href):
        if not href.startswith("/downloads/"):
            return page("Home", link("/downloads/?all=1"))
        more = [f"{href}&{name}=on" for name in "abcdef" if f"&{name}=" not in href]
        return href not in files and page("Tools", "".join(map(link, more + files)))

    asked = crawl(desk, pages)
    assert set(asked) >= set(files)
    assert len(asked) < 45


def test_feeds_do_not_spend_the_requests_of_raw_files(new_desk):
    desk = new_desk(types=("webpage", "pdf"))
    feeds = [f"/get?id={n}&action=rss" for n in range(9)]
    files = [f"/get?id={n}&action=raw" for n in range(9)]
    pages = with_home({"/all": page("All", "".join(map(link, feeds + files)))})

    def answer(href):
        if href in pages:
            return desk.page(href, html=pages[href])
        if href in feeds:
            return desk.answer(href, Outcome.WRONG_TYPE)
        record = desk.record(url(href), href.encode(), "pdf")
        return desk.answer(href, Outcome.STORED)._replace(records=[record])

    desk.walk(answer)
    assert kept(desk) >= set(files)


def test_options_and_calendars_get_a_few_requests(desk):
    options = "".join(f"<option>{n}" for n in range(9))
    form = "".join(
        f"<select name={one} onchange=this.form.submit()>{options}</select>" for one in "ab"
    )

    def pages(href):
        if href.startswith("/pick?"):
            day = int(href.rpartition("-")[2])
            days = "".join(link(f"/pick?for=x&at=2027-01-{day + n}", day + n) for n in range(1, 8))
            return page("Pick", f"<p>Nothing at all is planned for day {day}.</p>{days}")
        if href.startswith("/shop?"):
            more = (link(f"{href}&{one}=on", one) for one in NAMES[:9] if one not in href)
            return page("Shop", f"<p>{prose('shop')}</p>{''.join(more)}<form>{form}</form>")
        return page("Home", link("/pick?for=x&at=2027-01-1") + link("/shop?c=1"))

    asked = crawl(desk, pages, most=300)
    assert desk.queued() == [] and len(asked) < 80


def test_a_template_that_multiplies_goes_on_while_it_brings_prose(desk):
    def pages(href):
        x, y = (int(href[at]) for at in (8, 12)) if "?" in href else (0, 0)
        onward = f"/cell?x={(x + 1) % 7}&y={y}", f"/cell?x={x}&y={(y + 1) % 7}"
        return page("Cell", f"<p>{prose(href, 2)}</p>{''.join(map(link, onward))}")

    crawl(desk, pages)
    assert len(kept(desk)) == 1 + 7 * 7
