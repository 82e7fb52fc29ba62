"""Real pages, saved by other people, against the values recorded with them."""

import json
import lzma

import pytest

from netres.extract.qa import lists, stackexchange
from netres.html.page import read_page
from netres.model.urls import parse
from tests.support.qa_themes import shown_answers


@pytest.fixture
def saved(shared_data):
    folder = shared_data / "sites"
    entries = map(json.loads, (folder / "index.jsonl").read_text().splitlines())
    return {
        e["path"]: e | {"body": (folder / e["path"]).read_bytes()}
        for e in entries
        if e["path"].startswith("qa/")
    }


def of_kind(saved, kind):
    entries = [entry for entry in saved.values() if entry["kind"] == kind]
    assert entries
    return entries


def page_of(entry, url=None):
    return read_page(entry["body"], parse(url or entry["url"]))


@pytest.mark.parametrize("url", [None, "http://127.0.0.1:8000/saved.html"])
def test_questions_read_the_same_at_home_and_as_copies(profiles, saved, url):
    for entry in of_kind(saved, "question"):
        want, reading = entry["expected"], profiles.read(page_of(entry, url))
        if want["title"] is None:
            assert reading.question is None
            assert want["html_title"] in reading.blocked
            continue
        question = reading.question
        assert question, entry["path"]
        got = (question.title, question.solved, len(question.answers), reading.mismatch)
        assert got == (want["title"], want["solved"], shown_answers(want), None), entry["path"]
        accepted = [" ".join(a.text.split()) for a in question.answers if a.accepted]
        assert len(accepted) == want["solved"]
        assert all(want["accepted_phrase"] in text for text in accepted), entry["path"]
        assert want.get("recommended_phrase", "") in question.full_text
        assert "展开全部" not in question.full_text
        if number := want.get("accepted_post_number"):
            assert question.answers[number - 2].accepted


def test_lists_give_their_rows_and_next_page(profiles, saved):
    for entry in of_kind(saved, "list"):
        want = entry["expected"]
        if entry["path"].endswith(".json"):
            assert not any(want["has_accepted_answer"])
            url = parse(entry["url"])
            assert profiles.read_json_list(entry["body"], url) == []
            solved = entry["body"].replace(b'accepted_answer": false', b'accepted_answer": true')
            assert len(profiles.read_json_list(solved, url)) == want["question_links"]
            continue
        page = page_of(entry)
        reading = profiles.read(page)
        (profile,) = profiles.select([reading.profile])
        assert len(lists.read_rows(profile, page)) == want["question_links"]
        assert reading.is_list
        assert reading.links[-1].href == want["next_page"]
        assert len(reading.links) - 1 == want.get("marked_accepted", want["question_links"])
        copy = profiles.read(page_of(entry, "http://127.0.0.1/list.html"))
        assert (copy.profile, copy.is_list) == (reading.profile, True)


def test_the_author_is_credited_and_not_the_editor(profiles, saved):
    question = profiles.read(page_of(saved["qa/stackoverflow/q21553327-solved.html"])).question
    answer = question.answers[0]
    assert (answer.author, answer.votes, answer.license) == ("poke", 467, "CC BY-SA 4.0")
    assert answer.url == "https://stackoverflow.com/a/21553825"
    assert question.author not in (None, "Cleb")
    assert "python" in question.tags
    assert question.published == "2014-02-04T13:02:51+00:00" < answer.published < "2014-02-05"


def test_a_link_preview_keeps_its_link(profiles, saved):
    question = profiles.read(page_of(saved["qa/discourse/letsencrypt-212419-solved.html"])).question
    link = "(https://community.letsencrypt.org/t/shortening-the-lets-encrypt-chain-of-trust/201580)"
    assert link in question.answers[0].text


def test_real_api_replies_become_questions(saved):
    for entry in of_kind(saved, "api"):
        if "/answers" not in entry["url"]:
            url, state = stackexchange.step(parse(entry["url"]), 200, entry["body"], {}).requests[0]
            questions = stackexchange.step(url, 200, b'{"items": []}', state).questions
            assert len(questions) == entry["expected"]["items"]
            title = entry["expected"]["first_title"].replace("&#39;", "'")
            assert questions[0].question.title == title
    asked = saved["qa/stackexchange-api/v23-question-79972441.json"]
    ((url, state),) = stackexchange.step(parse(asked["url"]), 200, asked["body"], {}).requests
    answers = saved["qa/stackexchange-api/v23-answers-79972441.json"]["body"]
    (found,) = stackexchange.step(url, 200, answers, state).questions
    assert [(a.author, a.accepted) for a in found.question.answers] == [("Milad", False)]


def test_the_solved_threads_of_a_public_benchmark_are_found_and_no_others(profiles, shared_data):
    solved = {}
    with lzma.open(shared_data / "main-text/magic-html.jsonl.xz", "rt", encoding="utf-8") as lines:
        for entry in map(json.loads, lines):
            page = read_page(
                entry["html"].encode(), parse(entry["url"]), "text/html; charset=utf-8"
            )
            if (question := profiles.read(page).question) and question.solved:
                solved[entry["id"][:8]] = question
    assert set(solved) == {"2c983edd", "566030b8", "df28ea9a", "756fed70", "cbfa92fd"}
    for name, asked, answers, accepted in [
        ("df28ea9a", "问题描述", 2, "看一下这里的项目模块依赖关系"),
        ("756fed70", "I’m developing a small business website", 20, "Given that the question"),
        ("cbfa92fd", "Hi there!", 3, "Hi,"),  # posted again as code, and as a quotation
    ]:
        question = solved[name]
        (best,) = [answer for answer in question.answers if answer.accepted]
        assert question.text.startswith(asked) and best.text.startswith(accepted)
        assert len(question.answers) == answers
