import json

import pytest

from netres.extract.qa.question import Question
from netres.extract.qa.reading import QaReading

QUESTION = {"@type": "Question", "name": "Why?", "acceptedAnswer": {"text": "Because."}}
PAGE = {"@type": "QAPage", "mainEntity": QUESTION}
TEXT = json.dumps(PAGE)


def script(data):
    text = data if isinstance(data, str) else json.dumps(data)
    return f'<script type="application/ld+json">{text}</script>'


@pytest.mark.parametrize(
    "data",
    [
        PAGE,
        [{"@type": "WebSite"}, PAGE],
        {"@type": ["WebPage", "https://schema.org/QAPage"], "mainEntity": [QUESTION]},
        {"@graph": [{"@type": "QAPage", "mainEntity": {"@id": "#q"}}, QUESTION | {"@id": "#q"}]},
        {"@graph": [{"@type": "QAPage"}, QUESTION]},
        PAGE | {"mainEntity": QUESTION | {"suggestedAnswer": [{"text": "Because."}, None, 3]}},
        TEXT.replace("}", ",}") + ";",
        f"/*<![CDATA[*/ {TEXT} /*]]>*/",
        f'<!-- {{"@type": "WebSite"}}\n{TEXT} // done\n -->',
        TEXT.replace('"name"', '"text": "a "quoted" C:\\dir, it\\\'s\nhttp://x", "name"'),
    ],
)
def test_json_ld_in_any_shape_gives_the_question(read, data):
    reading = read(script("{broken") + script(data))
    assert (reading.profile, reading.links, reading.question.title) == ("qapage", None, "Why?")
    assert [(a.text, a.accepted) for a in reading.question.answers] == [("Because.", True)]


@pytest.mark.parametrize("accepted", [[], {}, None, "", [{}], {"@type": "Answer"}, 7, [[]]])
def test_an_empty_accepted_answer_solves_nothing(read, accepted):
    page = PAGE | {"mainEntity": QUESTION | {"acceptedAnswer": accepted}}
    assert not read(script(page)).question.solved


@pytest.mark.parametrize(
    "markup",
    [
        "<p>How to write QAPage markup</p>" + script(PAGE | {"@type": "FAQPage"}),
        script(PAGE | {"mainEntity": [QUESTION, QUESTION]}),
        script('["QAPage",' + "[" * 100_000),
        script('"QAPage' + '" ' * 100_000 + "/* " * 100_000),
        script({"@type": "QAPage", "@id": [], "mainEntity": {"@id": {}, "name": 5}}),
    ],
    ids=["faq", "list", "deep", "unclosed", "types"],
)
def test_what_is_no_question_is_an_ordinary_page(read, markup):
    assert read(markup) == QaReading()


def test_microdata_keeps_each_items_properties_apart(read):
    question = read(
        """<body itemscope itemtype="https://schema.org/QAPage">
        <div itemprop=mainEntity itemscope itemtype="https://schema.org/Question">
          <b itemprop=author itemscope><a itemprop=url href=/u/1><i itemprop=name>asker</i></a></b>
          <h1 itemprop=name>Why?</h1><meta itemprop=keywords content="a, b">
          <div itemprop="suggestedAnswer acceptedAnswer" itemscope>
            <div itemprop=comment itemscope><p itemprop=text>Thanks</p></div>
            <meta itemprop=upvoteCount content=4><p itemprop=text>Because.</p></div>
          <p itemprop=text>Tell me.</p></div>
        <div itemprop=suggestedAnswer itemscope><p itemprop=text>No idea.</p></div>"""
    ).question
    assert (question.title, question.text, question.tags) == ("Why?", "Tell me.", ("a", "b"))
    assert (question.author, question.author_url) == ("asker", "http://a.test/u/1")
    answers = [(a.text, a.votes, a.accepted) for a in question.answers]
    assert answers == [("Because.", 4, True), ("No idea.", None, False)]
    assert Question.from_json(json.loads(json.dumps(question.to_json()))) == question


def test_qapage_outlives_a_redesign_of_a_profiled_site(read):
    reading = read(script(PAGE), "https://segmentfault.com/q/1")
    assert (reading.question.solved, reading.mismatch, reading.links) == (True, None, [])


def test_json_ld_and_microdata_give_dates_and_links(read):
    answer = {"text": "<a href='/doc'>See</a>", "datePublished": "2024-01-29T08:00:00Z"}
    asked = QUESTION | {"dateCreated": "2024-01-28", "acceptedAnswer": answer}
    microdata = """<div itemscope itemtype="https://schema.org/QAPage">
        <div itemscope itemtype="https://schema.org/Question"><h1 itemprop=name>Why?</h1>
        <meta itemprop=dateCreated content=2024-01-28><div itemscope itemprop=acceptedAnswer>
        <p itemprop=text><a href=/doc>See</a></p>
        <time itemprop=dateCreated datetime=2024-01-29T08:00:00Z>yesterday</time>"""
    for markup in (script(PAGE | {"mainEntity": asked}), microdata):
        question = read(markup).question
        (best,) = question.answers
        assert (question.published, best.published) == ("2024-01-28", "2024-01-29T08:00:00+00:00")
        assert best.text == "[See](http://a.test/doc)"
    assert read(script(PAGE)).question.published is None
