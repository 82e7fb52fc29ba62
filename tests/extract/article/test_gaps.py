"""What is added to a text although the model doubts it."""

import numpy as np
import pytest

from netres.extract.article import read_article, selection
from tests.support.articles import PARAGRAPHS, templated

LONG = "".join(f"<p>{n}. {PARAGRAPHS[n % 4]}</p>" for n in range(24))
ROWS = "<tr><td>doubted key<td>doubted value" * 300
WARNING = "<p>A doubted warning, which the manual gives in the same words in two places.</p>"


@pytest.fixture(autouse=True)
def fixed_chances(monkeypatch):
    def score_blocks(outline):
        texts = outline.layout.texts
        is_sure = np.array([text.endswith(tuple(PARAGRAPHS)) for text in texts])
        doubts = [0.1 if "faintly" in one else 0.2 if "doubted" in one else 0.01 for one in texts]
        return np.where(is_sure, 0.99, doubts)

    monkeypatch.setattr(selection, "score_blocks", score_blocks)


CODE = "<p>Type <code>push</code>.</p>"
ENTRIES = "".join(
    f"<div class=name>doubted{n}()</div><p>{n}. {PARAGRAPHS[0]}</p>" for n in range(9)
)
POST = "<div class=post><b>Ann</b><div>Today</div><div class=b>{}</div><div>Like</div></div>"
THREAD = "<div class=post><p>Thanks</p><p>Ann</p></div>" * 4

KEPT = {
    "a manual's synopsis": f"<h1>push</h1><p>push - a doubted summary</p><div>{LONG}{CODE}</div>",
    "a manual's last part": f"<div>{LONG}{CODE}</div><div><p>A doubted end</p></div>",
    "a manual's entries": f"{LONG}{ENTRIES}{CODE}",
    "a chapter's entries": f"<div class=chapter>{LONG}{ENTRIES.replace('class=name', '')}</div>",
    "a footnote": f"<div>{LONG}</div><aside class=footnote><p>A doubted note</p></aside>",
    "a table as long as the text": f"<div>{LONG}</div><div><table>{ROWS}</table></div>",
    "a repeated warning": f"{LONG}<div class=a>{WARNING}</div>{LONG}<div class=b>{WARNING}</div>",
    "a list between paragraphs": f"{LONG}<div class=header><ul><li>doubted</ul></div>{LONG}",
    "a short reply": "".join(POST.format(one) for one in (*PARAGRAPHS, "faintly doubted")),
    "a numbered caption": f"<div>{LONG}</div><figcaption>Figure 2: faintly doubted</figcaption>",
    "a term": f"<div>{LONG}</div><dl><dt><a href=/x>doubted</a><dd>{PARAGRAPHS[0]}</dl>",
}
LEFT_OUT = {
    "a hidden list": f"{LONG}<div class=header><ul hidden><li>doubted</ul></div>{LONG}",
    "a byline": f"<h1>push</h1><p>By a doubted writer</p><div class=chapter>{LONG}</div>",
    "what is above a manual's heading": f"<p>A doubted motto</p><h1>push</h1>{LONG}{CODE}",
    "a box after the text": f"<div>{LONG}</div><div><p>A doubted end</p></div>",
    "a thread's labels": f"{LONG}{ENTRIES}{CODE}{THREAD}",
    "a box for sharing": f"{LONG}<div class=share><p>A doubted plea<p>Like</div>{LONG}{CODE}",
}


@pytest.mark.parametrize("name", [*KEPT, *LEFT_OUT])
def test_a_doubted_block(name):
    text = read_article(templated((KEPT | LEFT_OUT)[name])).text
    assert ("doubted" in text) == (name in KEPT)


def test_a_hidden_copy_is_left_out_and_a_hidden_rest_is_not():
    shown, rest = PARAGRAPHS[:2]
    hidden = f"<div class=tw-hidden>**{shown[:2]}**{shown[2:]}</div><div hidden>{rest}</div>"
    assert read_article(templated(f"<p>{shown}</p>{hidden}")).text == f"{shown}\n{rest}"


def test_a_notice_about_scripts_is_no_text():
    notice = f"<body><noscript><p>Turn on JavaScript. {PARAGRAPHS[0]}</p></noscript>"
    assert "JavaScript" not in read_article(notice + LONG).text
    shell = "<body><noscript>Please enable JavaScript</noscript><div id=app></div>"
    assert read_article(shell).text == ""
    short = "The exam requires JavaScript and a webcam."
    assert read_article(f"<p>{short}</p><script src=a.js></script>").text == short


def test_a_head_in_a_table_of_its_own_is_the_head_of_its_rows():
    head = "<div><table><thead><tr><th>doubted week<th>doubted hours</thead></table></div>"
    rows = f"<div><table>{'<tr><td>doubted one<td>doubted two' * 2}</table></div>"
    assert (
        "| doubted week | doubted hours |\n| ---"
        in read_article(LONG + head + rows + LONG).markdown
    )
    apart = read_article(f"{LONG}{head}<h2>doubted fees</h2>{rows}{LONG}").markdown
    assert "| doubted week |" not in apart.partition("doubted fees")[2]


def test_an_items_typed_label_stays_with_its_text():
    assert "(c)" in read_article(f"{LONG}<ul><li>(c)<p>{PARAGRAPHS[0]}</p></ul>").text
