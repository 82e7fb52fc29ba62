"""What stands near a page's edge is left out only if it is a running head or a page number."""

import pytest

from netres.extract.documents.pdf.structure import read_structure
from netres.extract.documents.writer import write
from tests.support.pdfs import lines, pdf, text

TOPICS = ["Paths", "Trees", "Cycles", "Flows", "Cuts", "Colours", "Matchings", "Tours"]


@pytest.fixture
def read(tmp_path):
    def read(pages):
        (path := tmp_path / "a.pdf").write_bytes(pdf(*pages))
        return write(read_structure(path)[1].blocks).text.split("\n")

    return read


def with_feet(feet):
    return [
        text(72, 300, f"On {topic}.") + text(72, 800, foot)
        for topic, foot in zip(TOPICS, feet, strict=True)
    ]


@pytest.mark.parametrize(
    "feet",
    [
        [f"Answer: {one}" for one in "ABBCDABC"],
        [f"Answer: {one}" for one in ("yes", "no", "no", "yes", "no", "yes", "yes", "no")],
        [f"Total so far: {7 * n}" for n in range(8)],
        ["834", "263", "17", "90", "411", "5", "72", "300"],
    ],
)
def test_answers_and_results_at_the_foot_of_each_page_stay(read, feet):
    assert read(with_feet(feet))[1::2] == feet


@pytest.mark.parametrize(
    "feet",
    [
        [str(n) for n in range(41, 49)],
        ["i", "ii", "iii", "1", "2", "3", "4", "5"],
        [f"Graph theory | {n}" for n in range(1, 9)],
        [f"Graph notes ({n})" for n in (1, 2, 3, 1, 2, 1, 2, 3)],
        [f"Notes, page {n} of 20" for n in (1, 2, 5, 9, 10, 14, 19, 20)],
        [str(n) for n in (1, 2, 3, 1, 2, 1, 2, 3)],
        ["Graph theory", "Spring term"] * 4,
        ["Part A: graphs"] * 4 + ["Part B: graphs"] * 4,
    ],
)
def test_a_steady_foot_is_left_out(read, feet):
    assert read(with_feet(feet)) == [f"On {topic}." for topic in TOPICS]


@pytest.mark.parametrize("form", ["{}", "Algebra - {} -"])
def test_both_feet_of_a_sheet_with_two_pages_are_left_out(read, form):
    pages = [
        text(72, 300, topic)
        + text(100, 800, form.format(2 * n + 1))
        + text(400, 800, form.format(2 * n + 2))
        for n, topic in enumerate(TOPICS[:3])
    ]
    assert read(pages) == TOPICS[:3]


@pytest.mark.parametrize(("y", "left"), [(800, "Answer:"), (40, "Problem {}")])
def test_a_label_stays_with_the_value_that_stands_apart_from_it(read, y, left):
    pages = [
        text(72, 300, f"On {TOPICS[n]}.") + text(72, y, left.format(n + 1)) + text(400, y, value)
        for n, value in enumerate(["17", "4", "90", "33"])
    ]
    assert f"{left.format(3)} 90" in " ".join(" ".join(read(pages)).split())


def test_a_thesis_head_of_its_title_and_a_short_chapter_name_is_left_out(read):
    pages = [
        text(72, 40, "A thesis on graphs") + text(450, 40, one) + text(72, 300, one)
        for one in TOPICS
    ]
    assert read([text(72, 300, "Graphs", 20), *pages]) == ["Graphs", *TOPICS]


@pytest.mark.parametrize(("first_size", "copies"), [(14, 1), (20, 0)])
def test_the_head_stays_once_if_the_first_page_has_no_title(read, first_size, copies):
    pages = [
        text(72, 40, "CS 101 Homework 3")
        + text(72, 200, f"Problem {number}", 14 if number else first_size)
        + text(72, 300, f"Say all that you know of {topic}.")
        for number, topic in enumerate(TOPICS)
    ]
    assert read(pages).count("CS 101 Homework 3") == copies


def test_the_steps_of_one_slide_do_not_make_its_title_a_running_head(read):
    steps = ["Take the nearest.", "Relax its edges.", "Go on."]
    pages = [
        text(72, 40, title) + lines(72, 300, steps[:count], 60)
        for title in TOPICS[:3]
        for count in (1, 2, 3)
    ]
    assert [line for line in read(pages) if line in TOPICS] == sorted(
        TOPICS[:3] * 3, key=TOPICS.index
    )


def test_the_head_of_a_few_pages_stays_once_unless_the_body_has_it(read):
    pages = [text(72, 300, f"On {one} and {other}.") for one in TOPICS for other in TOPICS[:2]]
    for start, head in ((0, "Lab safety"), (4, "On Flows")):
        pages[start : start + 3] = (text(72, 40, head) + one for one in pages[start : start + 3])
    found = read(pages)
    assert found.count("Lab safety") == 1 and "On Flows" not in found


def test_turned_words_in_small_type_stay_once(read):
    head = "BT /R 10 Tf 0 1 -1 0 200 500 Tm (Stable) Tj ET\n"
    assert (
        read(
            [head + head.replace("200", "400") + text(72, 400, one * 3) for one in TOPICS[:2]]
        ).count("Stable")
        == 1
    )
