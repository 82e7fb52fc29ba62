"""Forums that have no profile."""

import json

import pytest

from netres.extract.qa.question import Answer, Question
from netres.html.page import read_page
from netres.model.urls import parse
from tests.support.qa_themes import ASKED, PEOPLE, REPLIES, THEMES, TITLE, post, thread

URL = "http://a.test/threads/why.7/"
PLAIN = THEMES["utility classes"]


@pytest.mark.parametrize("name", THEMES)
def test_a_solved_thread_is_read_and_an_open_one_is_not(read, name):
    theme = THEMES[name]
    for count, accepted in [(1, 0), (2, 0), (2, 1), (4, 0), (4, 2), (4, 3)]:
        question = read(thread(theme, REPLIES[:count], accepted), URL).question
        assert question, (count, accepted)
        assert (question.title, question.text, question.author) == (TITLE, ASKED, "asker")
        assert question.published.startswith("2024-05-10")
        got = [(a.author, a.published[:10], a.text, a.accepted) for a in question.answers]
        assert sorted(got) == [
            (PEOPLE[n + 1], f"2024-05-{n + 11}", REPLIES[n], n == accepted) for n in range(count)
        ]
    assert read(thread(theme), URL).question is None
    assert read(thread(theme, REPLIES[:1]), URL).question is None


@pytest.mark.parametrize("name", [name for name, theme in THEMES.items() if not theme.moves])
def test_a_further_page_may_have_one_post(profiles, name):
    asked = Question(TITLE, ASKED, answers=(Answer("Which linker?"),))
    for texts in (REPLIES[:1], REPLIES[:3]):
        page = read_page(thread(THEMES[name], texts, 0, first=6).encode(), parse(f"{URL}page-2"))
        answers = profiles.read_more(asked, page, "forum").question.answers[1:]
        assert [(a.text, a.accepted) for a in answers] == [(t, t == texts[0]) for t in texts]


def test_a_badge_in_the_heading_is_no_part_of_the_title(read):
    byline = '<div class="post «solution»"><a href="/u/{who}">{who}</a> <time>{date}</time>'
    row = byline + '«<b>Accepted answer</b>»<div class="text">{text}</div></div>'
    posts = "".join(post(row, n, text, accepted=n == 1) for n, text in enumerate(REPLIES))
    head = (
        "<title>索引为何失效 | Forum</title><h1>Forum</h1><h1><span>SOLVED</span> 索引为何失效</h1>"
    )
    assert read(head + posts, URL).question.title == "索引为何失效"


def rows(row):
    return "<title>Builders</title><h1>Builders</h1>" + "".join(
        post(row, n, text, accepted=n == 1).replace("TOPIC", f"Topic {n} of a long series")
        for n, text in enumerate(REPLIES)
    )


BYLINE = '<a href="/u/{who}">{who}</a> <time>{date}</time>'
NO_THREADS = {
    "a list of threads": rows(
        f'<div class="row"><h3><a href="/t/{{n}}">TOPIC</a></h3>«<b class="tag">Solved</b>»{BYLINE}'
        '<div class="text">{text}</div></div>'
    ),
    "a list with no headings": rows(
        f'<div class="row"><a href="/t/{{n}}">TOPIC</a>«<b class="tag">已采纳</b>»{BYLINE}'
        '<div class="text">{text}</div></div>'
    ),
    "an exam": rows(
        '<div class="option «best-answer»"><div class="text">{text}</div>'
        "«<b>Correct answer</b>»</div>"
    ),
    "a changelog": rows(
        f'<div class="entry">{BYLINE}«<h4>Solution</h4>»<div class="text">{{text}}</div></div>'
    ),
    "praise in a post": thread(PLAIN, ["<b>Best answer</b>", "Solved!", *REPLIES]),
    "a quoted mark": thread(
        PLAIN, ['<blockquote><span class="badge">Best answer</span></blockquote>Is it?', *REPLIES]
    ),
    "a mark on every reply": thread(PLAIN._replace(post=PLAIN.post.translate({171: "", 187: ""}))),
    "solved, but by nobody": thread(PLAIN).replace("<h1>", '<b class="tag">Solved</b><h1>'),
    "a later page": thread(PLAIN, accepted=2, first=21) + '<link rel=canonical href="page-2">',
}


@pytest.mark.parametrize("name", NO_THREADS)
def test_a_mark_alone_makes_no_question(read, name):
    assert read(NO_THREADS[name], URL).question is None


def test_a_page_with_no_mark_is_not_parsed_again(profiles):
    page = read_page(thread(PLAIN, ["The best answer is to accept it."]).encode(), parse(URL))
    assert profiles.read(page).question is None
    assert "tree" not in vars(page)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("/threads/why.7/", "/threads/why.7/page-2"),
        ("/viewtopic.php?f=2&t=7", "/viewtopic.php?f=2&t=7&start=15"),
        ("/topic/7-why/", "/topic/7-why/page/2/"),
        ("/discussion/7/why", "/discussion/7/why/p2"),
        ("/index.php?topic=7.0", "/index.php?topic=7.15"),
        ("/thread-7.html", "/thread-7-page-2.html"),
        ("/thread-7-1-1.html", "/thread-7-2-1.html"),
        ("/showthread.php?7-Why", "/showthread.php?7-Why/page2"),
        ("/question/7/why/", "/question/7/why/?sort=votes&page=2"),
        ("/t/why/7/", "/t/why/7/2/"),
        ("/t/why.html", "/t/why_2.html"),
        ("/bbs/7.html", "/bbs/7_2.html"),
        ("/topic?id=7", "/topic?id=7&p=2"),
    ],
)
def test_the_accepted_answer_may_be_on_a_later_page(profiles, read, first, second):
    links = (second.replace("7", "8"), 2), (first, 1), (second, 2)
    pager = "".join(f'<a href="{href}">{number}</a>' for href, number in links)
    solved = thread(PLAIN, more=pager).replace("<h1>", '<b class="tag">Solved</b><h1>')
    reading = read(solved, f"http://a.test{first}")
    assert (reading.question.solved, reading.continues.href) == (False, f"http://a.test{second}")
    later = thread(PLAIN, ["Rebuild it from scratch.", "Indeed."], 0, first=5, more=pager)
    page = read_page(later.replace("Solved", "Help").encode(), reading.continues)
    whole = profiles.read_more(reading.question, page, reading.profile)
    assert [a.accepted for a in whole.question.answers] == [False] * 4 + [True, False]
    assert whole.continues is None
    assert read(later.replace("<h1>", "<b>Solved</b><h1>"), page.url.href).question is None

    # With no mark on the first page, the later one leads back to it.
    again = profiles.read(page)
    assert (again.question.solved, again.continues.href) == (False, f"http://a.test{first}")
    start = read_page(thread(PLAIN, more=pager).replace("Solved", "Help").encode(), again.continues)
    again = profiles.read_more(again.question, start, again.profile)
    assert profiles.read_more(again.question, page, again.profile) == whole
    # A first page that has a mark reads the thread itself.
    marked = read_page(solved.encode(), start.url)
    assert profiles.read_more(profiles.read(page).question, marked, "forum").continues is None


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("/board/3/2", "/board/3/1", "/board/3/3"),
        ("/questions/57", "/questions/", "/questions/58"),
        ("/topic/login-problem/", "/", "/topic/login-problem-2/"),
        ("/topic/login-problem-2/", "/topic/login-problem/", "/"),
    ],
)
def test_a_threads_own_number_is_no_pages(read, path, before, after):
    beside = f'<a rel=prev href="{before}">Back</a><a rel=next href="{after}">Next topic</a>'
    reading = read(thread(PLAIN, accepted=0, more=beside), f"http://a.test{path}")
    assert (reading.question.text, reading.continues) == (ASKED, None)


SIGNED = (
    '<div class="post" id="p{n}"><div class="post-update-info"><a href="/u/{who}">{who}</a> '
    '<a class="update-link">answered <time>{date}</time></a></div>«<b>Best answer</b>»'
    '<div class="post-body"><div class="editable">{text}</div></div>'
    '<div class="comment"><a href="/u/eve">eve</a> <time>2025-01-01</time></div></div>'
)


def signed_thread(texts, accepted=None):
    posts = (post(SIGNED, n, text, n == accepted) for n, text in enumerate([ASKED, *texts]))
    return f"<title>{TITLE}</title><h1>{TITLE}</h1>{''.join(posts)}"


def test_a_heading_that_somebody_typed_is_no_mark(read):
    typed = "<h3>Best answer</h3><p>I can give is to buy another machine.</p>"
    assert read(signed_thread([typed, *REPLIES]), URL).question is None


def test_a_post_has_its_own_date_and_not_that_of_a_remark(read):
    question = read(signed_thread(REPLIES[:2], 1), URL).question
    assert [one.published for one in question.answers] == ["2024-05-11", "2024-05-12"]


def test_a_later_reply_that_starts_as_the_accepted_one_does_is_another(read):
    texts = [REPLIES[0], REPLIES[1], f"{REPLIES[0]} Or reinstall it."]
    page = signed_thread(texts, 1).replace(PEOPLE[3], PEOPLE[1])
    answers = read(page, URL).question.answers
    assert [(one.text, one.accepted) for one in answers] == [(t, t is texts[0]) for t in texts]


@pytest.mark.parametrize(("label", "is_mark"), [("Picked answer", True), ("Best answer", False)])
def test_a_button_is_a_mark_if_it_says_that_the_choice_is_made(read, label, is_mark):
    page = signed_thread(REPLIES, 2).replace(
        "<b>Best answer</b>", f'<button title="{label}"></button>'
    )
    assert bool(read(page, URL).question) == is_mark


@pytest.mark.parametrize(("declared", "shown"), [(REPLIES[1][:30], REPLIES), ("Use a hammer.", [])])
def test_the_replies_that_qapage_markup_leaves_out_are_read_from_the_page(read, declared, shown):
    asked = {
        "@type": "Question",
        "name": TITLE,
        "text": ASKED,
        "acceptedAnswer": {"text": declared},
    }
    quoting = f"<blockquote>{REPLIES[1][:30]}</blockquote>Yes."
    replies = [quoting, *REPLIES[:3]]
    shown = shown and [f"> {REPLIES[1][:30].strip()}\n\nYes.", *shown[:3]]
    markup = json.dumps({"@type": "QAPage", "mainEntity": asked})
    page = signed_thread(replies) + f'<script type="application/ld+json">{markup}</script>'
    answers = read(page, URL).question.answers
    assert [one.text for one in answers] == (list(shown) or [declared])
    assert [one.text.startswith(declared) for one in answers if one.accepted] == [True]


def test_posts_that_every_page_repeats_are_kept_once(profiles, read):
    theme = THEMES["Khoros"]
    reading = read(thread(theme, accepted=0, more='<a href="page/2">2</a>'), URL)
    later = thread(theme, [REPLIES[0], "One more thing."], 0, more='<a href="3">3</a>')
    page = read_page(later.encode(), reading.continues)
    whole = profiles.read_more(reading.question, page, reading.profile)
    assert sorted(a.text for a in whole.question.answers) == sorted([*REPLIES, "One more thing."])
    assert [a.text for a in whole.question.answers if a.accepted] == REPLIES[:1]
    assert profiles.read_more(whole.question, page, reading.profile).continues is None


def flarum(best):
    def refer(kind, number):
        return {"type": kind, "id": str(number)}

    included = [refer("tags", 1) | {"attributes": {"name": "linking"}}]
    for n, text in enumerate([ASKED, *REPLIES]):
        written = {"number": n + 1, "contentHtml": f"<p>{text}</p>", "createdAt": "2024-05-10"}
        by = {"user": {"data": refer("users", n)}}
        included.append(refer("posts", n) | {"attributes": written, "relationships": by})
        included.append(refer("users", n) | {"attributes": {"displayName": PEOPLE[n]}})
    related = {
        "posts": {"data": [refer("posts", n) for n in range(4)]},
        "tags": {"data": [refer("tags", 1)]},
        "bestAnswerPost": {"data": best and refer("posts", best)},
    }
    data = {"attributes": {"title": TITLE}, "relationships": related}
    payload = json.dumps({"apiDocument": {"data": data, "included": included}})
    return f'<script id="flarum-json-payload" type="application/json">{payload}</script>'


def test_flarum_is_read_from_its_data(read):
    question = read(flarum(best=3)).question
    assert (question.title, question.text, question.tags) == (TITLE, ASKED, ("linking",))
    got = [(a.author, a.accepted) for a in question.answers]
    assert got == [("Birch", False), ("Cedar", False), ("Dogwood", True)]
    assert read(flarum(best=None)).question is None
    assert read(flarum(best=3).replace('"attributes"', '"other"')).question is None


def test_markup_whose_accepted_answer_is_on_a_later_page_has_that_read(profiles, read):
    best = "Rebuild it from scratch, and then link it once more by hand."
    asked = {"@type": "Question", "name": TITLE, "text": ASKED, "acceptedAnswer": {"text": best}}
    markup = json.dumps({"@type": "QAPage", "mainEntity": asked})
    more = f'<a href="page-2">2</a><script type="application/ld+json">{markup}</script>'
    reading = read(thread(PLAIN, more=more), URL)
    later = read_page(thread(PLAIN, [best, "Indeed."], first=5).encode(), reading.continues)
    answers = profiles.read_more(reading.question, later, reading.profile).question.answers
    assert [one.text for one in answers] == [*REPLIES, best, "Indeed."]
    assert [one.text for one in answers if one.accepted] == [best]
