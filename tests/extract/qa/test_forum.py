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
    ],
)
def test_the_accepted_answer_may_be_on_a_later_page(profiles, read, first, second):
    pager = "".join(
        f'<a href="{href}">more</a>' for href in (second.replace("7", "8"), first, second)
    )
    solved = thread(PLAIN, more=pager).replace("<h1>", '<b class="tag">Solved</b><h1>')
    reading = read(solved, f"http://a.test{first}")
    assert (reading.question.solved, reading.continues.href) == (False, f"http://a.test{second}")
    later = thread(PLAIN, ["Rebuild it from scratch.", "Indeed."], 0, first=5, more=pager)
    page = read_page(later.encode(), reading.continues)
    assert profiles.read(page).question is None
    whole = profiles.read_more(reading.question, page, reading.profile)
    assert [a.accepted for a in whole.question.answers] == [False] * 4 + [True, False]
    assert whole.continues is None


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
