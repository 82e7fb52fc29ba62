"""A PDF's record is what its reader sees, and says what it lacks."""

import io
import random
import textwrap
from collections import Counter

import pytest

from netres.extract.documents import record
from netres.extract.documents.document import read_document
from netres.extract.documents.pdf import structure
from netres.store.filetypes import identify
from tests.support.pdfs import PICTURE, lines, pdf, rule, text

PDF = identify(io.BytesIO(pdf("")), "a.pdf")
FIRST = (
    "A graph is a set of vertices together with a set of edges, each of which joins two of the "
    "vertices, and a path is a walk along those edges that never comes to one vertex twice."
)
SECOND = (
    "Trees are the graphs in which exactly one such path leads from any vertex to any other, so "
    "that taking an edge away always leaves two smaller trees and adding one always makes a cycle."
)
GARBLED = text(72, 100, "ÍÆâÆÆÍÆX2014 ÆÍâÆÆÍ ÍÆâÆ", 20)


@pytest.fixture
def read(tmp_path):
    def read(*pages, scans=None, ocr_pages=0, **options):
        (path := tmp_path / "a.pdf").write_bytes(pdf(*pages, **options))
        found = record.read_record(path, PDF, "a.pdf", scans, ocr_pages)
        assert ocr_pages or scans or read_document(path, PDF).flag == found.flag
        assert "<!-- page" in found.markdown or not found.text  # it is not the plain text
        return found

    return read


def test_headings_paragraphs_lists_and_code(read):
    page = (
        text(72, 100, "Graph theory", 22, "B")
        + text(72, 140, "1 Paths", 14, "B")
        + lines(72, 160, textwrap.wrap(FIRST, 95))
        + lines(72, 190, textwrap.wrap(SECOND, 95))
        + text(72, 250, "1.1 Steps", 10, "B")
        + lines(80, 270, ["1. Pick a root", "2. Visit it"])
        + text(100, 294, "• and mark it")
        + text(72, 320, "for v in g:", font="M")
        + text(96, 332, "visit(v)  # once", font="M")
    )
    assert read(page).markdown == (
        f"<!-- page 1 -->\n\n# Graph theory\n\n## 1 Paths\n\n{FIRST}\n\n{SECOND}\n\n### 1.1 Steps"
        "\n\n1. Pick a root\n2. Visit it\n   - and mark it\n\n"
        "```\nfor v in g:\n    visit(v)  # once\n```"
    )


@pytest.mark.parametrize("drawn", ["left first", "right first", "across"])
def test_two_columns_are_read_one_after_the_other(read, drawn):
    left, right = (
        [text(x, 140 + 12 * n, line) for n, line in enumerate(textwrap.wrap(words, 45))]
        for x, words in ((60, FIRST), (310, SECOND))
    )
    across = sorted(left + right, key=lambda line: -int(line.split()[5]))
    body = {"left first": left + right, "right first": right + left, "across": across}[drawn]
    found = read("".join(body) + text(220, 100, "Graphs and trees", 18))
    assert found.text == f"Graphs and trees\n{FIRST}\n{SECOND}"


def test_running_heads_go_and_a_paragraph_stays_whole_over_a_page_break(read):
    wrapped = textwrap.wrap(f"{FIRST} {SECOND}", 95)
    bodies = [lines(72, 700, wrapped[:3]), lines(72, 110, wrapped[3:]), "", ""]
    bodies[2:] = (lines(72, 110, [f"Question {n}", "Why?"], 24) for n in (3, 4))
    pages = (
        text(72, 40, "Graph theory, spring term") + body + text(280, 810, f"- {n} -")
        for n, body in enumerate(bodies, 1)
    )
    found = read(*pages)
    assert found.headline == "Graph theory, spring term"  # it has no other title
    assert found.markdown.split("\n\n") == [
        *("<!-- page 1 -->", found.headline, f"{FIRST} {SECOND}", "<!-- page 2 -->"),
        *("<!-- page 3 -->", "Question 3", "Why?", "<!-- page 4 -->", "Question 4", "Why?"),
    ]


def test_a_slides_title_comes_first_even_if_it_is_repeated(read):
    def slide(words):
        return lines(80, 300, words, 60, size=24) + text(400, 90, "Sorting", 36)

    found = read(
        text(300, 400, "Algorithms", 44), *map(slide, [["• Quick", "• Merge"]] * 3), width=1123
    )
    assert found.headline == "Algorithms"
    assert found.markdown.count("## Sorting\n\n- Quick\n- Merge") == 3


def test_tables_with_a_grid_and_without_one(read):
    def cells(top, rows):
        return "".join(
            text(76 + 100 * x, top + 20 * y, cell)
            for y, row in enumerate(rows)
            for x, cell in enumerate(row)
            if cell
        )

    rows = [["Sort", "Best", "Worst"], ["quick", "", "slow"], ["merge", "fair", "fair"]]
    grid = "".join(rule(72, y, 372, y) for y in (100, 120, 140, 172))
    grid += "".join(rule(x, 100, x, 172) for x in (72, 172, 272, 372))
    page = grid + cells(114, rows) + text(276, 166, "enough") + text(72, 220, "Between")
    table = (
        "| Sort | Best | Worst |\n| --- | --- | --- |\n| quick |  | slow |\n| merge | fair | fair"
    )
    assert read(page + cells(300, rows)).markdown == (
        f"<!-- page 1 -->\n\n{table} enough |\n\nBetween\n\n{table} |"
    )


def test_a_hyphen_at_a_lines_end_stays_only_in_a_word_that_has_one(read):
    wrapped = [
        "A depth-first search visits every vertex of the graph. The algo-",
        "rithm is depth-",
        "first too, as is the method that we know as the one of Bellman-",
        "Ford.",
    ]
    assert read(lines(72, 100, wrapped)).text == (
        "A depth-first search visits every vertex of the graph. The algorithm is depth-first too, "
        "as is the method that we know as the one of Bellman-Ford."
    )


def test_radicals_become_their_characters_once(read):
    mapped = ["\u2f00", "\u2f42", "\u2ed3", "\u2f2f工", "年\uf98e", "天"]
    assert read(text(72, 100, "ABCDEFF", font="U"), mapped=mapped).text == "一文长工年天天"


def test_an_accent_that_is_drawn_over_a_letter_joins_it(read):
    page = r"BT /R 12 Tf 72 720 Td [(G)-111(\250)444(odel and `ls`)] TJ ET"
    assert read(page).text == "Gödel and `ls`"


def test_a_page_of_nothing_but_code_keeps_its_lines(read):
    code = [
        line for n in range(4) for line in (f"total{n} = sum(data[:{n}]) + offset", "print(total)")
    ]
    assert read(lines(72, 200, code, font="M")).text.split("\n") == code


def test_a_forms_value_stands_beside_its_label(read):
    assert read(text(72, 100, "Course title:"), field="Compilers").text == "Course title: Compilers"


def test_exponents_indices_and_fractions(read):
    page = (
        "BT /R 10 Tf 72 700 Td (So 2) Tj /R 7 Tf 4 Ts (12) Tj /R 10 Tf 0 Ts ( and x) Tj "
        "/R 7 Tf -2 Ts (i+1) Tj /R 10 Tf 0 Ts ( differ) Tj ET\n"
        + text(72, 200, "y =")
        + text(90, 193, "a+1")
        + rule(90, 197, 107, 197)
        + text(96, 207, "2")
    )
    assert read(page).text == "So 2^12 and x_(i+1) differ\ny = (a+1)/2"


def test_a_small_fraction_in_a_line(read):
    half = text(92, 196, "1", 7) + rule(92, 197.2, 96, 197.2) + text(92, 203.5, "2", 7)
    assert read(text(72, 200, "It is") + half + text(99, 200, "full.")).text == "It is 1/2 full."


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        (text(72, 200, "AB + C") + rule(72, 191.5, 78.7, 191.5), "A\u0305B + C"),
        (text(72, 200, "AB + C") + rule(72, 191.5, 85.3, 191.5), "(AB)\u0305 + C"),
        (
            text(72, 191.5, "A", font="U")
            + rule(78.7, 191.5, 95, 191.5)
            + text(78.7, 200, "x+1 + 2"),
            "√(x+1) + 2",
        ),
        (
            text(72, 200, "AB + C") + rule(72, 191.5, 78.7, 191.5) + rule(78.7, 191.5, 85.3, 191.5),
            "A\u0305B\u0305 + C",
        ),
        (text(72, 200, "x") + text(80, 200, "7") + text(80, 200, "BC", font="U"), "x ↦"),
        (text(72, 200, "x") + text(80, 200, "6") + text(80, 200, "= 0"), "x ≠ 0"),
        (text(72, 190, "So") + rule(72, 191.5, 85.3, 191.5) + text(72, 200, "AB + C"), "So AB + C"),
    ],
)
def test_bars_and_slashes_over_signs_keep_their_meaning(read, drawn, expected):
    assert " ".join(read(drawn, mapped="√−→").text.split()) == expected


def test_a_matrix_and_a_signs_limits_stay_in_their_line(read):
    first = text(72, 200, "1. If A =") + text(114, 193, "1 2") + text(114, 207, "3 4")
    first += text(128, 200, ", what is its rank?")
    second = text(72, 230, "2. Find lim") + text(105, 238, "n>0", 7) + text(122, 230, "of it.")
    indented = text(72, 260, "else") + text(92, 272, "return")
    assert read(first + second + indented).text.split("\n") == [
        *("1. If A = [1 2; 3 4], what is its rank?", "2. Find lim_(n>0) of it.", "else", "return")
    ]


def test_a_paragraph_stays_whole_around_a_footnote_and_a_figure_but_not_a_formula(read):
    wrapped = textwrap.wrap(f"{FIRST} {SECOND}", 48)
    left = lines(60, 650, wrapped[:4]) + text(60, 706, "1 A footnote on graphs.", 7)
    right = text(330, 120, "x axis", 6) + text(310, 140, "Figure 1: A graph with a long caption.")
    found = read(left + right + lines(310, 180, wrapped[4:])).text.split("\n")
    assert found[0] == f"{FIRST} {SECOND}" and len(found) == 4

    formula = "f(x) = a + b + c + d + e + g + h + i + j + k + m (1)"
    page = lines(60, 200, wrapped[:4]) + text(60, 280, formula) + lines(60, 324, wrapped[4:])
    assert read(page).text.split("\n")[1] == formula


def test_a_papers_authors_are_no_headings_and_its_plain_sections_are(read):
    page = text(200, 80, "On graphs†", 18) + text(220, 110, "Ada del Obi", 13)
    page += text(220, 126, "University of Kent") + text(72, 160, "Abstract", 13)
    page += lines(72, 180, textwrap.wrap(FIRST, 95)) + text(72, 230, "1.1 Related work")
    found = read(page + lines(72, 255, textwrap.wrap(SECOND, 95)))
    headings = [line for line in found.markdown.split("\n") if line.startswith("#")]
    assert headings == ["# On graphs†", "## Abstract", "### 1.1 Related work"]
    assert (found.headline, found.author) == ("On graphs", "Ada del Obi")


def test_an_exam_on_a_wide_sheet_is_no_deck_and_its_answers_are_no_table(read):
    questions = [f"{n}. {FIRST[:50]}" for n in range(1, 9)]
    page = "".join(
        text(72, 200 + 20 * n, question)
        + text(400, 200 + 20 * n, "12")
        + text(450, 200 + 20 * n, ".")
        for n, question in enumerate(questions)
    )
    page += text(700, 100, "Turn to the second half")
    assert read(page, width=1190).markdown.split("\n\n")[1:] == [
        "\n".join(f"{question} 12 ." for question in questions),
        "Turn to the second half",
    ]


def test_the_entries_of_a_list_of_symbols_stay_apart(read):
    entries = [("k", "thermal conductivity of the wall"), ("q", "heat flux through the same wall")]
    page = "".join(
        text(72, 200 + 12 * n, term) + text(100, 200 + 12 * n, meaning)
        for n, (term, meaning) in enumerate(entries)
    )
    assert read(page).text.split("\n") == [" ".join(entry) for entry in entries]


def test_a_slides_later_steps_are_left_out_and_what_overruns_the_page_is_not(read):
    page = text(72, 300, "Shown") + text(2072, -1700, "Later") + text(72, 900, "Overrun")
    assert read(page).text == "Shown\nOverrun"


def test_rules_that_stand_for_an_underscore_or_a_blank(read):
    page = text(72, 200, "max") + rule(91.5, 200, 96, 200) + text(96.5, 200, "len is")
    page += rule(124, 201, 170, 201) + text(172, 200, "here")
    assert read(page).text == "max_len is____here"


def test_a_program_in_an_ordinary_font_keeps_its_lines(read):
    program = ["int main()", "{ int count = 0;", "/* the sum of all that was counted */", "f(); }"]
    found = read(text(72, 188, "What does it print?") + lines(72, 200, program))
    assert found.markdown.endswith("print?\n\n```\n" + "\n".join(program) + "\n```")


def test_a_head_whose_one_half_changes_on_every_page_is_left_out(read):
    pages = (
        text(72, 50, "Chapter 1. Graphs") + text(400, 50, f"About {topic}") + text(72, 300, topic)
        for topic in ("Paths", "Trees", "Cycles")
    )
    assert read(text(72, 300, "Notes", 20), *pages).text == "Notes\nPaths\nTrees\nCycles"


def test_text_that_is_drawn_again_for_a_shadow_comes_once(read):
    shadow = text(74, 102, "Full", 30) + text(130, 102, "hall", 30)
    assert read(shadow + text(72, 100, "Full hall", 30)).text == "Full hall"


def test_a_page_that_lies_on_its_side_is_read_and_a_watermark_is_not(read):
    mark = "BT /R 40 Tf 0.7 0.7 -0.7 0.7 200 300 Tm (DRAFT) Tj ET\n"
    upright = lines(72, 200, textwrap.wrap(FIRST, 95))
    sideways = f"q 0 1 -1 0 842 0 cm {lines(72, 400, textwrap.wrap(SECOND, 95))} Q\n"
    assert read(mark + upright, mark + sideways).text == f"{FIRST}\n{SECOND}"


def test_a_picture_with_a_number_a_header_or_a_stamp_is_scanned(read):
    prose = lines(72, 200, textwrap.wrap(FIRST, 95))
    typed = [text(300, 810, "1"), text(72, 40, "Kent library, exams"), text(250, 400, "COPY", 40)]
    found = read(*(PICTURE + one for one in typed), prose)
    assert (found.flag, found.problems) == ("scanned", {"scanned_pages": 3})
    found = read(prose, PICTURE + prose, PICTURE, "")  # the second has been through OCR already
    assert (found.flag, found.problems) == (None, {"scanned_pages": 1})
    assert read(PICTURE + text(300, 400, "Thanks", 40), width=1123).flag is None


def test_text_in_fonts_with_no_unicode_map_is_garbled_and_left_out(read):
    shifted = "".join(chr(ord(letter) - 29) for letter in "The quick brown fox jumps")
    for page in (GARBLED, text(72, 100, shifted, font="N")):
        found = read(page)
        assert (found.flag, found.text, found.headline) == ("garbled", "", None)
    found = read(GARBLED, text(72, 100, "Été à Noël, déjà"), text(72, 100, FIRST[:40], font="N"))
    assert (found.flag, found.problems, found.headline) == (None, {"garbled_pages": 1}, None)


def test_chinese_in_unmapped_fonts_is_garbled_among_latin_that_is_right(read):
    latin = lines(72, 200, textwrap.wrap(FIRST, 95))
    bytes_alone = text(72, 100, "Çð d!,/îW Ñ B æ°Ñ,) ÜC õ: ÷ý ß ê 5Ô ë- Þ( Ë ¹Õ ú")
    glyph_numbers = text(
        72, 100, "冷㣐㷖罌霚糸侅䋗㞅㳔䌑䍳睘劻騦瓨璼㝕俚槏䈰㎃䱅侷䉞䑳匃椟脞駽", font="N"
    )
    assert [read(latin + one).flag for one in (bytes_alone, glyph_numbers)] == ["garbled"] * 2
    # These are right: capitals in a font with no map, and a language of many accents.
    assert read(text(72, 100, "TABLE OF CONTENTS 23", font="N")).flag is None
    icelandic = "Þú átt að læra þetta í dag. Ég á þrjú börn og ætla út. Ýmir fór á Ísafjörð."
    assert read(text(72, 100, icelandic)).text == icelandic


def test_the_crawls_text_keeps_what_content_keys_are_made_of(tmp_path):
    page = lines(72, 100, ["Part one of the algo-", "rithm"]) + text(300, 810, "1")
    (path := tmp_path / "a.pdf").write_bytes(pdf(page, GARBLED))
    found = read_document(path, PDF)
    assert found.legible == "Part one of the algorithm\n1"
    assert found.text == f"{found.legible}\nÍÆâÆÆÍÆX2014 ÆÍâÆÆÍ ÍÆâÆ"


def test_ocr_reads_the_pages_that_need_it_and_resumes(read, monkeypatch):
    asked = []

    def read_scans(path, filetype, pages, some):
        asked.extend(wanted := pages[some.start : some.stop])
        return [f"Scan {number}" for number in wanted]

    monkeypatch.setattr(record, "read_scans", read_scans)
    pages = [text(72, 300, "Cover"), PICTURE + text(72, 40, "Stamp"), GARBLED, PICTURE]
    found = read(*pages, ocr_pages=2)
    assert (found.text, found.flag) == ("Cover\nScan 2\nScan 3", None)
    assert found.problems == {"scanned_pages": 1, "cut": 1}
    assert read(*pages, scans=found.scans) == found
    found = read(*pages, scans=found.scans, ocr_pages=20)
    assert (asked, found.problems) == ([2, 3, 4], None)
    assert found.markdown.endswith("<!-- page 4 -->\n\nScan 4")


def test_a_text_that_is_cut_at_the_limit_says_so(read, monkeypatch):
    monkeypatch.setattr(structure, "TEXT_CHARACTERS", 8)
    found = read(*(text(72, 300, word) for word in ("First", "Second", "Third")))
    assert (found.text, found.problems, found.pages) == ("First\nSecond", {"cut": 1}, 3)


@pytest.mark.parametrize("seed", range(20))
def test_no_word_is_lost_however_a_page_is_strewn(read, seed):
    chance, page = random.Random(seed), ""
    words = [f"w{chr(97 + n % 26)}{chr(97 + n // 26)}q" for n in range(150)]
    places = [(x, y) for x in range(50, 500, 45) for y in range(150, 700, 15)]
    for word, (x, y) in zip(words, chance.sample(places, len(words)), strict=True):
        page += text(x, y, word, chance.choice([6, 10, 10, 14]), chance.choice("RRBM"))
        if chance.random() < 0.2:
            page += rule(x - 2, y + 3, *chance.choice([(x + 180, y + 3), (x - 2, y - 90)]))
    found = read(page, width=chance.choice([595, 1123])).text
    assert Counter(found.count(word) for word in words) == {1: len(words)}


def test_the_shared_cases(tmp_path, shared_data):
    expected = {
        "radicals": "第一章 文件系统的使用方法",
        "line-end-hyphen": "The algorithm below is the same depth-first search",
        "tex-accents": "The Schrödinger equation and the theorem of Gödel",
        "typed-over": "Course title: Compiler construction",
    }
    for name, words in expected.items():
        assert words in record.read_record(shared_data / f"cases/{name}.pdf", PDF).text
    assert record.read_record(shared_data / "cases/stamped-scan.pdf", PDF).flag == "scanned"
