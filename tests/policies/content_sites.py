"""Small sites for the content policy's tests. Each gives its pages' HTML by path."""

from itertools import permutations, product
from random import Random

from netres.model.outcomes import Outcome
from tests.support.software import NAMES, NOINDEX, link, page, prose

LOGIN_BOX = "<div class=menu><form>用户名<input name=u>密码<input type=password></form></div>"


def crawl(desk, pages, **order):
    """`pages` gives each path's HTML, or is a function that does. Returns the requested paths."""

    def answer(href):
        html = pages(href) if callable(pages) else pages.get(href)
        return desk.page(href, html=html) if html else desk.answer(href, Outcome.HTTP_ERROR)

    return desk.walk(answer, **order)


def kept(desk):
    return set(desk.items("duplicate_of IS NULL AND gone_at IS NULL"))


def with_home(pages, *hrefs):
    return {"/": page("Home", "".join(map(link, hrefs or pages))), **pages}


def with_views(script, tab, views, frame=""):
    """Each item has a page of its own, which links to its view."""
    pages = {}
    for n, view in enumerate(views):
        item = f"/{script}?id={n}"
        body = f"<p>{prose(item)}</p>{link(f'{item}&{tab}', tab.partition('=')[2])}"
        pages[item] = page("Item", frame + body)
        pages[f"{item}&{tab}"] = page("Item", frame + view + link(item, "back"))
    return with_home(pages, *list(pages)[::2])


def posts(paths, more=""):
    """Returns each post's page, and what a list that quotes it in full shows."""
    pages = {one: page(f"On {one}", f"<p>{prose(one)}</p>{more}") for one in paths}
    shown = [f"<h2>{link(one, f'On {one}')}</h2><p>{prose(one)}</p>" for one in paths]
    return pages, shown


def histories():
    views = [f"<p>{1950 + n}年9月，学校成立了第{n}个教学研究室。</p>" for n in range(20)]
    return with_views("dept.php", "tab=history", views)


def schedules():
    rows = "<tr><td>2023-09-{0:02}<td>Lecture<td>Hall B<tr><td>2023-10-{0:02}<td>{1}<td>Hall B"
    views = [f"<table>{rows.format(n + 1, link('/', 'Lab'))}</table>" for n in range(20)]
    return with_views("course.php", "do=schedule", views, LOGIN_BOX)


def biographies():
    bodies = {
        f"/authors/{name}/": f"<h2>{link(f'/authors/{name}/', name)}</h2><p>{prose(name, 1)}</p>"
        for name in NAMES[:20]
    }
    return with_home({path: page("Author", body) for path, body in bodies.items()})


def marks_of_linked_students():
    pages = {f"/student/{name}": page(name, f"<p>{prose(name)}</p>") for name in NAMES[:4]}
    rows = "".join(f"<tr><td>{link(one, one[9:])}<td>{{0}}" for one in pages)
    views = [f"<table>{rows.format(60 + n)}</table>" for n in range(8)]
    return with_views("course.php", "tab=marks", views) | pages


def results_of_linked_students():
    pages = {f"/student/{name}": page(name, f"<p>{prose(name)}</p>") for name in NAMES[:3]}
    rows = "".join(f"<tr><td>{link(one, one[9:])}<td>{{}}" for one in pages)
    views = [f"<table>{rows.format(*one)}</table>" for one in product(("pass", "fail"), repeat=3)]
    return with_views("course.php", "tab=results", views) | pages


def staff():
    courses = {f"/course/{n}": page(n, f"<p>{prose(n)}</p>") for n in range(3)}
    body = "<p>Professor</p>" + "".join(map(link, courses))
    pages = {f"/people/{name}": page(name, body) for name in NAMES[:6]}
    home = page("Home", "".join(link(one, one.rpartition("/")[2]) for one in courses | pages))
    return {"/": home} | courses | pages


def pictures():
    return with_home({f"/photo?id={n}": page("Photo", f"<img src=/{n}.jpg>") for n in range(6)})


def closing_days():
    days = [f"2023-09-{n}" for n in range(10, 16)]
    return with_home({f"/shut?on={one}": page(f"Shut on {one}", "<p>All day</p>") for one in days})


def tabs_of_short_items():
    pages = {}
    for n in range(12):
        item = f"/show.php?cat=3&id={n}"
        pages[item] = page("Item", f"<p>Room {n}</p>{link(f'{item}&tab=staff')}")
        pages[f"{item}&tab=staff"] = page("Item", f"<p>{NAMES[n]}</p>")
    return with_home(pages, *list(pages)[::2])


def galleries():
    pages = {}
    for n, at in product(range(8), range(1, 4)):
        album = f"/index.php?m=content&c=show&id={n}&page="
        onward = link(f"{album}{min(at + 1, 3)}", "Next")
        pages[f"{album}{at}"] = page("Album", f"<img src=/{n}-{at}.jpg>{onward}")
    return with_home(pages, *list(pages)[::3])


def exam_times():
    forms = "<table><tr><td>Exam<td>{}</table>", "<h3>Exam {}</h3>", "<p>{} " + link("/", "Hall")
    views = [one.format(f"2023-09-{n} 10:00:00") for n, one in enumerate(forms * 3, 10)]
    return with_views("course.php", "tab=exam", views)


def under_the_urls_of_archives():
    pages = {f"/archives/{n}": page(f"第{n + 30}期简报", "<p>见附件</p>") for n in range(4)}
    pages |= {f"/category/{n}": page("Bus", f"<p>Leaves at {n + 6}:30:00</p>") for n in range(4)}
    return with_home(pages)


def staff_of_a_department():
    pages = {f"/staff.php?dept=maths&name={one}": page(one, "<p>Professor") for one in NAMES[:5]}
    listed = "".join(link(one, one.rpartition("=")[2]) for one in pages)
    return with_home({"/dept.php?dept=maths": page("Maths", prose(1) + listed)}) | pages


def under_the_urls_of_tools():
    dated = "<p>{}年9月，学校成立了一个教学研究室。</p>"
    pages = {f"/d?action=history&id={n}": page("Past", dated.format(1950 + n)) for n in range(12)}
    pages |= {f"/d?do=print&id={n}": page("Form", f"<li>{NAMES[n]}") for n in range(12)}
    return with_home(pages)


def daily_menus():
    days = [f"/menu?hall=1&date=2023-09-{n}" for n in range(10, 22)]
    pages = {
        day: page("Menu", f"<li>{NAMES[n]}</li>{link(days[(n + 1) % 12], 'Next')}")
        for n, day in enumerate(days)
    }
    return with_home(pages, days[0])


def signs():
    texts = "5", "-5", "5%", "C", "C++"
    return with_home({f"/q?id={n}": page("Answer", f"<p>{one}") for n, one in enumerate(texts)})


def siblings(bodies, title="Sheet"):
    return with_home({f"/sheet/{n}": page(title, body) for n, body in enumerate(bodies)})


def answer_keys():
    return siblings("".join(f"<li>{one}" for one in key) for key in permutations("ABC"))


def checklists():
    table = "<table><tr><td>Piano<td>{}<tr><td>Projector<td>{}</table>"
    return siblings(table.format(*ticks) for ticks in product("✓✗", repeat=2))


def formulas():
    return siblings(f"<p>{one}" for one in ("n", "N", "n!", "√n"))


def dates_in_an_articles_footer():
    return siblings(f"<article>Seminar<footer>2026-03-1{n}</footer></article>" for n in range(4))


def notices_that_are_only_a_heading():
    pages = {
        f"/tz?id={n}": page(f"通知：{one}", "<p>特此通知。") for n, one in enumerate(NAMES[:4])
    }
    return {"/": page("Home", "".join(map(link, pages, NAMES)))} | pages


def pictures_that_lead_to_the_next():
    shown = "<p>{}</p><a href=/sheet/{}><img src=/{}.jpg></a>{}"
    return siblings(shown.format(prose(1), (n + 1) % 5, n, link("/", n)) for n in range(5))


def swapped_values():
    pairs = (1, 2), (2, 1)
    pages = {f"/kb?bj={a}&xq={b}": page(f"Class {a}, term {b}", "<p>None") for a, b in pairs}
    return with_home(pages)


def by_class_and_week(body):
    """Past the first class, every URL only recombines known values."""
    pages = {}
    for n, week in product(range(8), range(1, 5)):
        onward = link(f"/kb?bj={n}&week={min(week + 1, 4)}", "Next")
        pages[f"/kb?bj={n}&week={week}"] = page("Class", body(Random(n * 9 + week)) + onward)
    return with_home(pages, *list(pages)[::4])


def tables_of_marks():
    def table(random):
        rows = (f"<tr><td>{one}<td>{random.randint(40, 99)}" for one in NAMES[:5])
        return f"<table>{''.join(rows)}</table>"

    return by_class_and_week(table)


def scanned_timetables():
    return by_class_and_week(lambda random: f"<img src=/{random.getrandbits(30)}.png>")


def revision(seed, length=16):
    return f"{Random(seed).getrandbits(160):040x}a1"[-length:]


def courses_whose_codes_look_like_hashes():
    codes = [f"ece2020{n}" for n in range(4)]
    pages = {f"/course/{one}": page(one, "<p>Not offered") for one in codes}
    return with_home(pages)


def ranges_of_figures():
    bodies = [f"<p>{prose(1)}</p><p>{n}000000..{n + 1}000000" for n in range(1, 5)]
    pages = {f"/band?a={n}&b={n}": page("Band", one) for n, one in enumerate(bodies)}
    return with_home(pages) | {"/": page("Home", f"<p>{prose(1)}</p>{''.join(map(link, pages))}")}


def builds():
    """Each value is in the log too, but is short, or stands in the entry of another build."""
    values = "passed", "failed", "2027-03-13", "2027-03-14", "2027-03-10"
    entry = "<tr><td>{}<td>passed or failed<td>2027-03-1{}"
    log = "".join(entry.format(link(f"/build/{n}", revision(n)), n) for n in range(5))
    pages = {"/all/builds/by/date": page("Builds", f"<table>{log}</table>")}
    for n, value in enumerate(values):
        rows = f"<tr><td>Of<td>{link('/all/builds/by/date', revision(n))}<tr><td>Note<td>{value}"
        pages[f"/build/{n}"] = page("Build", f"<table>{rows}</table>")
    return with_home(pages)


def repository(commit=lambda n: ""):
    """Six files, each added by a commit that shows its text, and a log of those commits.

    `commit` gives what else the page of each commit shows.
    """
    pages = {"/log": page("Log", f"<table>{''.join(map(log_entry, range(6)))}</table>")}
    for n, name in enumerate(f"{one}.md" for one in NAMES[:6]):
        text = f"<p>{prose(name)}</p>"
        pages[f"/tree/{name}"] = page(name, text)
        body = f"{link(f'/tree/{name}', name)}{commit(n)}{text}"
        pages[f"/commit?id={revision(n)}"] = page("Commit", body)
    return with_home(pages, "/log")


def log_entry(n):
    commit = link(f"/commit?id={revision(n)}", revision(n)[:10])
    return f"<tr><td>2025-03-1{n}<td><tr><td>Add the notes on {NAMES[n]}<td>{commit}"


def quoted_entry(n):
    comment = f"<tr><td>Comment:<td>Add the notes on {NAMES[n]}"
    return f"<table>{comment}{log_entry(n)}</table>"


def under_their_titles(path):
    """Only its title tells each notice from the others, and a list links to it by that title."""
    titles = {path.format(n): f"No water in hall {n + 1}" for n in range(5, 10)}
    pages = {one: page(title, f"<p>{prose(1, 2)}</p>") for one, title in titles.items()}
    return {"/": page("Home", "".join(map(link, titles, titles.values())))} | pages


def staff_with_only_figures(path):
    pages = {
        path.format(name=name, n=n): page(name, f"<p>Lecturer<p>Room {200 + n}")
        for n, name in enumerate(NAMES[:24])
    }
    listed = "".join(map(link, pages, NAMES))
    return with_home({"/staff.php?dept=maths&page=1": page("Staff", prose(1) + listed)}) | pages


def an_id_that_is_its_categorys_too():
    pages = under_their_titles("/i.php?a=show&catid=7&id={}")
    listing = pages.pop("/") + f"<p>{prose(2)}"
    return with_home({"/i.php?a=lists&catid=7": listing}) | pages


def weeks_behind_a_menu():
    paths = [f"/homework.php?id={n}" for n in range(1, 21)]
    options = "".join(f'<option value="{one}">Week' for one in paths)
    menu = f'<select onchange="location=this.value">{options}</select>'
    pages = {
        one: page("Homework", f"{menu}<p>Do exercise {n} by Monday.") for n, one in enumerate(paths)
    }
    return with_home({"/homework.php": page("Homework", prose(1) + menu)}) | pages


def a_section_named_like_a_tool():
    titles = {f"/i.php?a=share&id={n}": f"How {NAMES[n]} passed the exam" for n in range(1, 9)}
    pages = {one: page("Advice", f"<img src=/{one[-1]}.jpg>") for one in titles}
    return {"/": page("Home", "".join(map(link, titles, titles.values())))} | pages


def notices_with_other_attachments():
    return siblings(f"<p>{prose(1)}</p>{link(f'/{one}.mp4', 'Watch')}" for one in "ab")


def ids_that_start_alike():
    names = {f"/t.action?id=402881e5{'0a' * 11}{n:02}": NAMES[n] for n in range(12)}
    pages = {one: page(name, "<p>Lecturer") for one, name in names.items()}
    return {"/": page("Home", "".join(map(link, names, names.values())))} | pages


def items_that_say_where_to_come_back_to():
    names = {f"/Disp.aspx?ID={n}&Source=/all": NAMES[n] for n in range(1, 13)}
    pages = {one: page(name, f"<img src=/{name}.jpg>") for one, name in names.items()}
    return with_home({"/all": page("All", prose(1) + "".join(map(link, names, NAMES[1:])))}) | pages


def exercises_with_small_numbers():
    return by_class_and_week(
        lambda one: f"<p>Solve {one.randint(9, 31)}x = {one.randint(9, 31)}</p>"
    )


def phrases_of_known_words():
    return by_class_and_week(lambda one: f"<p>Translate: {' '.join(one.sample(NAMES[:6], 5))}</p>")


def articles_named_like_tools():
    """The site's own tools have spent their samples by the time that these are met."""
    labels = {"signup": "Signup", "login": "Login", "history": "Our history", "print": "3D print"}
    pages = {f"/news/{one}/": page(one, f"<p>{prose(one)}</p>") for one in labels}
    pages["/news/"] = page("News", prose(1) + "".join(map(link, pages, labels.values())))
    pages["/news/signup/"] += "".join(link(f"/news/signup/desk{n}/") for n in range(6))
    pages |= {f"/news/signup/desk{n}/": page("Desk", f"<p>Room {n}") for n in range(6)}
    return pages


def classes_and_their_uses():
    pages = {}
    for name in NAMES[:5]:
        uses = f"/api/uses/{name}.htmx"
        pages[f"/api/{name}.htmx"] = page(f"Class {name}", f"<p>{prose(1)}</p>{link(uses)}")
        pages[uses] = page(
            f"Uses of {name}", f"<p>{prose(name)}</p>{link(uses.replace('uses/', ''))}"
        )
    return with_home(pages, *list(pages)[::2])


def topics_with_other_attachments():
    return siblings(f"<p>{prose(1)}</p>{link(f'/file/{n}/', 'a.pdf (1 KB)')}" for n in range(3))


# Every page of these sites has content of its own.
LIKE_MACHINERY = [
    *(histories, schedules, biographies, marks_of_linked_students, staff, pictures),
    *(closing_days, tabs_of_short_items, galleries, exam_times, under_the_urls_of_archives),
    *(staff_of_a_department, under_the_urls_of_tools, daily_menus, signs),
    *(answer_keys, checklists, formulas, dates_in_an_articles_footer, swapped_values),
    *(notices_that_are_only_a_heading, pictures_that_lead_to_the_next),
    *(tables_of_marks, scanned_timetables),
    *(courses_whose_codes_look_like_hashes, ranges_of_figures, builds),
    *(results_of_linked_students, an_id_that_is_its_categorys_too, weeks_behind_a_menu),
    *(a_section_named_like_a_tool, notices_with_other_attachments, ids_that_start_alike),
    *(items_that_say_where_to_come_back_to, exercises_with_small_numbers, phrases_of_known_words),
    *(classes_and_their_uses, topics_with_other_attachments),
]


def generated_site(random):
    """Returns a site's pages, and the paths of those that have text of their own."""
    words = [
        "history",
        "print",
        "edit",
        "tag",
        "archive",
        "author",
        "share",
        "reply",
        "diff",
        "feed",
        "sort",
        "page",
        "notes",
    ]
    frame = random.choice(["", LOGIN_BOX, f"<p>{prose('banner', random.choice([1, 14]))}</p>"])
    head = random.choice(["", NOINDEX, '<link rel="canonical" href="/">'])
    texts = [
        lambda n: f"<p>{prose((n, 'long'), 6)}</p>",
        lambda n: f"<p>{prose((n, 'short'), 1)}</p>",
        lambda n: f"<p>{1900 + n}年9月，本系迁入新的教学楼。</p>",
        lambda n: f"<table><tr><td>{1900 + n}-09-01<td>Lecture</table>",
        lambda n: f"<ul><li>{NAMES[n % 24]} {n}</ul>",
    ]
    forms = [
        *("/{word}/{name}/", "/{name}/{word}.html", "/2023/09/{n}/", "/wiki/{word}_{name}"),
        *("/{word}.php?id={n}", "/show.php?cat=3&id={n}", "/{word}/{n}"),
    ]
    forms, word = random.sample(forms, 2), random.choice(words)
    tab = random.choice(["tab=history", "do=schedule", "view=notes", "page=2"])
    real, links = {}, {}
    for n in range(10):
        path = random.choice(forms).format(word=word, name=NAMES[n], n=n)
        real[path] = random.choice(texts)(n)
        links[path] = [f"{path}{'&' if '?' in path else '?'}{one}" for one in (tab, "do=print")]
    copies = {printed: real[path] for path, (_, printed) in links.items()}
    items = list(real)
    for n, (view, _) in enumerate(links.values(), 10):
        if random.random() < 0.5:
            real[view] = random.choice(texts)(n)
        else:
            copies[view] = "<p>There is nothing to show here.</p>"
    lists = [f"{one}/" for one in ("/tag/one", "/page/2", "/news", "/2023/09")]
    for n, path in enumerate(lists):
        shown = {*items[n::4], *random.sample(items, 2)}
        quoted = "".join(f"<h2>{link(one, 'Entry')}</h2>{real[one]}" for one in sorted(shown))
        if random.random() < 0.3:
            real[path] = random.choice(texts)(30 + n) + quoted
        else:
            copies[path] = quoted
    pages = {"/": page("Home", frame + "".join(map(link, lists + random.sample(items, 4))), head)}
    for path, body in (real | copies).items():
        onward = [link(one, rel=random.choice(["", "nofollow"])) for one in links.get(path, ())]
        onward += map(link, ["/", *random.sample(lists, 1)])
        pages[path] = page("Entry", frame + body + "".join(onward), head)
    return pages, set(real)
