"""A calendar's empty pages are left out, and every day that has an entry is kept."""

from calendar import monthcalendar
from datetime import date, timedelta
from itertools import count, groupby
from operator import itemgetter
from random import Random

import pytest

from netres.items import FileInfo
from netres.model.outcomes import Outcome
from netres.policies.content.policy import Content
from tests.policies.content_sites import crawl, kept, log_entry, quoted_entry, repository, with_home
from tests.support.desk import url
from tests.support.software import link, page, prose


def series(paths, show):
    """Each page links to the one before it and the one after it. `show` gives title and body."""
    pages = {}
    for n, path in enumerate(paths):
        title, body = show(n)
        pages[path] = page(title, body + "".join(map(link, paths[max(n - 1, 0) : n + 2])))
    return with_home(pages, paths[0])


def test_neither_a_calendars_table_nor_a_counters_earns_requests(desk):
    visits = count(1000)

    def pages(href):
        counter = "".join(f"<tr><td>{one}<td>{next(visits)}" for one in ("Day", "Month", "All"))
        start = date.fromisoformat(href[-10:] if "?" in href else "2027-01-04")
        days = [start + timedelta(n) for n in range(8)]
        week = "".join(f"<tr><td>{one:%a %d %B %Y}<td>free" for one in days[:7]) * ("?" in href)
        onward = link(f"/cal?room=1&from={days[7]}", "Next")
        return page("Rooms", f"<table>{week}{counter}</table>{onward}")

    assert len(crawl(desk, pages, most=200)) < 15


def test_months_that_are_named_by_a_time_and_say_no_events_in_each_cell(desk):
    firsts = [date(2027, month, 1) for month in range(1, 10)]
    paths = [f"/view.php?view=month&time={(one - date(1970, 1, 1)).days * 86400}" for one in firsts]

    def cell(first, day):
        said = "Exam" if (first.month, day) == (5, 12) else "No events"
        return f"<td>{said}, {first.replace(day=day):%A, %d %B} {day}" if day else "<td>"

    def show(n):
        weeks = monthcalendar(2027, n + 1)
        rows = "".join("<tr>" + "".join(cell(firsts[n], day) for day in week) for week in weeks)
        return "Calendar", f"<h2>{firsts[n]:%B %Y}</h2><table>{rows}</table>"

    crawl(desk, series(paths, show), together=1)
    assert paths[4] in kept(desk) and len(kept(desk) & set(paths)) <= 3


def test_the_log_holds_the_days_of_a_calendar_that_only_show_its_entries(desk):
    """The first days are empty, and a day's entry links to a commit that is itself left out."""
    pages, days = repository(quoted_entry), [f"/day?on=2025-03-{n:02}" for n in range(6, 16)]
    for n, day in enumerate(days, -4):
        shown = f"<h2>Commits</h2><table>{log_entry(n)}</table>" if n >= 0 else "<p>Nothing"
        pages[day] = page(f"Changes on {day[-10:]}", shown + link(days[(n + 5) % 10], "Next"))
    pages["/"] = page("Home", link("/log") + link(days[0]))
    assert set(crawl(desk, pages, together=1)) > set(days)
    assert kept(desk) & set(days) == {days[0], days[4]}


def test_of_a_calendars_empty_years_one_stands_for_each_run(desk):
    paths = [f"/events?year={2000 + n}" for n in range(12)]
    pages = series(paths, lambda n: (f"Events in {2000 + n}", "<p>Viva" if n == 6 else "<p>None"))
    assert set(crawl(desk, pages, together=1)) > set(paths)
    assert kept(desk) == {"/", paths[0], paths[6], paths[7]}


def test_of_a_calendars_empty_days_one_stands_for_all(desk):
    pages = {}
    for n in range(1, 29):
        day = f"/diary?on=2027-02-{n:02}"
        body = "<p>Viva</p>" if n == 27 else "<p>No events</p>"
        body += link(f"/diary?on=2027-02-{n % 28 + 1:02}", "Next") + link(f"{day}&wide=1&all=1")
        pages[day] = page(f"Events on {day[-10:]}", body)
    asked = crawl(desk, with_home(pages, "/diary?on=2027-02-01"))
    assert kept(desk) == {"/", "/diary?on=2027-02-01", "/diary?on=2027-02-27"}
    assert sum("wide" in one for one in asked) < 10


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d %B %Y", "%m/%d/%Y", "%Y年%m月%d日"])
@pytest.mark.parametrize("query", ["on=%Y-%m-%d", "year=%Y&month=%m&day=%d", "date=%Y%m%d"])
def test_an_event_that_recurs_is_kept_on_each_of_its_days(desk, form, query):
    days = [date(2027, 3, 1) + timedelta(n) for n in range(16)]
    paths = [f"/diary?{day:{query}}" for day in days]
    shown = ["<p>Viva" if n % 7 == 4 else "<p>No events" for n in range(16)]
    crawl(desk, series(paths, lambda n: (f"Diary for {days[n]:{form}}", shown[n])), together=1)
    assert kept(desk) == {"/", *(paths[n] for n in (0, 4, 5, 11, 12))}


def test_an_event_that_recurs_is_kept_on_each_day_that_is_sampled(desk):
    days = [date(2027, 3, 1) + timedelta(n) for n in range(12)]
    paths = [f"/diary?room=1&on={day}" for day in days]
    shown = ["<p>No events" if n % 2 else "<p>Viva" for n in range(12)]
    pages = series(paths, lambda n: (f"Diary for {days[n]}", shown[n]))
    read = set(crawl(desk, pages, together=1)).intersection(paths[::2])
    assert len(read) >= 3 and read <= kept(desk)


@pytest.mark.parametrize("seed", range(10))
def test_no_day_is_left_out_unless_its_neighbour_has_the_same_entries(desk, seed):
    """An empty day may be blank, so that every other day has all its text."""
    random = Random(seed)
    days = [date(2027, 3, 1) + timedelta(n) for n in range(24)]
    paths, empty = [f"/diary?on={day}" for day in days], random.choice(["", "<p>No events"])
    entries = ["<p>Viva", "<p>Exam", "<p>Viva<p>Exam", "<img src=/poster.jpg>", *[empty] * 6]
    shown = [random.choice(entries) for _ in days]
    pages = series(paths, lambda n: (f"Diary for {days[n]}", shown[n]))
    pages["/"] = page("Home", "".join(map(link, random.sample(paths, 2))))
    crawl(desk, pages, random=random, together=random.choice([1, 4]))
    for said, run in groupby(zip(shown, paths, strict=True), itemgetter(0)):
        assert said == empty or kept(desk).intersection(path for _, path in run)


@pytest.mark.parametrize("form", ["Week %Y-%W from %Y-%m-%d", "%d %b %Y, week %W"])
def test_one_empty_week_stands_for_a_run_of_them(desk, form):
    days = [date(2027, 3, 1) + timedelta(7 * n) for n in range(8)]
    paths = [f"/plan?week={day}" for day in days]
    crawl(desk, series(paths, lambda n: (f"{days[n]:{form}}", "<p>No events")))
    assert kept(desk) == {"/", paths[0]}


@pytest.mark.parametrize(
    "layout", ["<h2>{:%a %Y-%m-%d}</h2><p>{}</p>", "<table><tr><td>{:%A %d/%m/%Y}<td>{}</table>"]
)
def test_a_list_of_days_is_no_content_only_if_they_all_say_the_same(desk, layout):
    """The fourth and fifth weeks have a lecture on Tuesday, and the eighth is shut."""
    starts = [date(2027, 3, 1) + timedelta(7 * n) for n in range(8)]
    paths = [f"/plan?week={day}" for day in starts]

    def show(week):
        said = ["Shut" if week == 7 else "Free"] * 7
        said[1] = "Algebra" if week in (3, 4) else said[1]
        days = (layout.format(starts[week] + timedelta(n), said[n]) for n in range(7))
        return "Plan", "".join(days)

    crawl(desk, series(paths, show), together=1)
    assert kept(desk) == {"/", *(paths[n] for n in (0, 3, 4, 5, 7))}


@pytest.mark.parametrize("form", ["%m/%d/%Y", "%d.%m.%Y", "%b %d, %Y"])
def test_the_span_that_a_page_is_for_is_no_content(desk, form):
    ends = [date(2027, 1, 3) + timedelta(10 * n) for n in range(12)]
    paths = [f"/activity?from={day}" for day in ends]
    spans = [f"<p>From {day - timedelta(9):{form}} to {day:{form}}" for day in ends]
    crawl(desk, series(paths, lambda n: ("Activity", f"{spans[n]}<p>No data to display")))
    assert kept(desk) == {"/", paths[0]}


@pytest.mark.parametrize(
    "line", ["<p>Open from {0} to {1}", "<p>Exam on {0}", "<h2>Due by {1}</h2>"]
)
def test_any_other_date_is_content(desk, line):
    days = [date(2027, 3, 1) + timedelta(n) for n in range(6)]
    paths = [f"/diary?on={day}" for day in days]
    pages = series(paths, lambda n: ("Diary", line.format(days[n], days[n] + timedelta(3))))
    crawl(desk, pages)
    assert kept(desk) == set(pages)


def in_rows(weeks):
    return "<table>" + "".join(f"<tr><td>{'<td>'.join(one)}" for one in weeks) + "</table>"


def in_numbered_rows(weeks):
    return in_rows([str(n), *one] for n, one in enumerate(weeks, 40))


def in_boxes(weeks):
    return "".join(f"<div>{cell}</div>" for one in weeks for cell in one)


@pytest.mark.parametrize("grid", [in_rows, in_numbered_rows, in_boxes])
@pytest.mark.parametrize(
    ("path", "title"), [("/events?month=%Y-%m", "%B %Y"), ("/events/%Y/%m/", "%Y年%m月")]
)
def test_a_months_grid_is_no_content_but_an_entry_in_it_is(desk, grid, path, title):
    months = [date(2027, n, 1) for n in range(1, 11)]
    paths, exams = [f"{one:{path}}" for one in months], {(6, 3), (7, 17)}

    def show(n):
        def cell(day):
            return f"{day or ''}" + "<p>Exam</p>" * ((n + 1, day) in exams)

        weeks = [list(map(cell, week)) for week in monthcalendar(2027, n + 1)]
        return f"{months[n]:{title}}", grid(weeks)

    crawl(desk, series(paths, show), together=1)
    assert {paths[5], paths[6]} < kept(desk) <= {"/", *(paths[n] for n in (0, 5, 6, 7))}


def test_bulletins_under_dated_paths_are_kept_though_only_their_dates_differ(desk):
    days = [date(2027, 3, n) for n in range(1, 7)]
    paths = [f"/{day:%Y/%m/%d}/" for day in days]
    pages = series(paths, lambda n: (f"Bulletin of {days[n]}", "<p>No new cases"))
    crawl(desk, pages)
    assert kept(desk) == set(pages)


def document(desk, href, text):
    record = desk.record(url(href), text.encode(), "pdf", text=text)
    finding = Content.examine_item(FileInfo(url(href).href, pagetype="pdf", text=text))
    return desk.answer(href, Outcome.STORED)._replace(records=[record], findings=[finding])


def test_documents_for_dates_are_all_found_though_most_of_their_urls_have_none(new_desk):
    desk = new_desk(types=("webpage", "pdf"))
    paths = [f"/exam?course={n}&year={year}" for n in range(10) for year in range(2010, 2020)]
    real = {*paths[:14], *paths[::9]}

    def answer(href):
        if href == "/":
            return desk.page(href, html=page("Exams", link("/all")))
        if href == "/all":
            return desk.page(href, html=page("All", "".join(map(link, paths))))
        is_real = href in real
        return (
            document(desk, href, prose(href)) if is_real else desk.answer(href, Outcome.HTTP_ERROR)
        )

    assert real <= set(desk.walk(answer))


@pytest.mark.parametrize("has_news", [False, True])
def test_a_calendars_pdfs_earn_requests_only_by_their_words(new_desk, has_news):
    desk = new_desk(types=("webpage", "pdf"))
    first, last = date(2027, 1, 1), date(2027, 3, 1)

    def answer(href):
        day = date.fromisoformat(href[-10:]) if "?" in href else first
        if href.startswith("/plan.pdf"):
            text = f"Plan for {day:%d %B %Y}, week {day:%W}. {prose(day) if has_news else ''}"
            return document(desk, href, text)
        onward = f"/plan?room=1&on={min(day + timedelta(1), last)}", f"/plan.pdf?on={day}"
        return desk.page(href, html=page("Plan", "".join(map(link, onward))))

    files = sum(".pdf" in one for one in desk.walk(answer, together=1))
    assert files == 60 if has_news else files < 12
