"""Marks and dates must not change what a stored question is known by."""

import json
from hashlib import sha256

from netres.extract.qa.apiquestion import api_question
from netres.extract.qa.question import Question

ITEM = {
    "link": "https://superuser.com/questions/1/x",
    "title": "Why?",
    "body": "<p>Is 2<sup>10</sup> a <code>KiB</code>?</p>",
    "creation_date": 1_700_000_000,
}
ANSWER = {"answer_id": 2, "is_accepted": True, "body": "<a href='https://b.test/iec'>Yes</a>"}
FOUND = api_question(ITEM, [ANSWER])


def test_the_text_for_keywords_and_the_file_are_those_of_the_first_release():
    assert FOUND.question.answers[0].text == "[Yes](https://b.test/iec)"
    assert FOUND.question.full_text == "Why?\n\nIs 210 a KiB?\n\nYes"
    assert sha256(FOUND.body).hexdigest()[:16] == "d90785c4cef4631a"


def test_the_plain_words_cross_the_queue_and_are_not_stored():
    carried = Question.from_json(json.loads(json.dumps(FOUND.question.to_state())))
    assert carried.full_text == FOUND.question.full_text
    assert "plain" not in json.dumps(FOUND.question.to_json())
