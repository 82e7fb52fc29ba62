"""The structure of Word, PowerPoint and OpenDocument files."""

import io
import re

import pytest

from netres.extract.documents import record
from netres.extract.documents.blocks import Page
from netres.extract.documents.document import read_document, read_plain
from netres.extract.documents.flows import flow
from netres.extract.documents.flows.numbering import numeral
from netres.extract.documents.flows.read import read_office
from netres.extract.documents.structure import read_content
from netres.extract.documents.writer import write
from netres.store.filetypes import identify
from tests.support import office
from tests.support.office import HALF, equation_object, part, saved, with_part

LIST = "1. 哪种结构先进先出？\n   - A. 栈\n   - B. 队列\n2. 哪种排序稳定？\n   - A. 归并"
SIGNS = "一页有2^12字节，且α≤0.05。"
TABLE = "| 节次 | 周一 | 周二 |\n| --- | --- | --- |\n| 自习 |  | 算法 |"
FORMULA = r"$\frac{a+1}{\sqrt{x^2}}$"
LINKS = "word/_rels/document.xml.rels"


@pytest.fixture
def content(tmp_path):
    def content(data, name="a.doc"):
        """This raises where extraction would make do with the plain text."""
        (path := tmp_path / "spool").write_bytes(data)
        filetype = identify(io.BytesIO(data), name)
        plain = read_document(path, filetype)
        return read_office(path, filetype.suffix, plain.text, read_plain(path, filetype).pages)

    return content


@pytest.fixture
def markdown(content):
    def markdown(data):
        return write(content(data).blocks).markdown

    return markdown


def docx(body, more=()):
    document = part("quiz.docx", "word/document.xml").decode()
    start = document[: document.index("<w:body>")].replace(
        "<w:document ", "<w:document xmlns:a='a' "
    )
    linked = "".join(f'<Relationship Id="{n}" Type="a/b" Target="{n}"/>' for n in dict(more))
    links = part("quiz.docx", LINKS).decode().replace("</Rel", f"{linked}</Rel")
    members = {f"word/{name}": data for name, data in dict(more).items()} | {LINKS: links}
    members["word/footnotes.xml"] = "<footnotes/>"
    whole = f"{start}<w:body>{body}</w:body></w:document>"
    return with_part("quiz.docx", "word/document.xml", whole, members)


def paragraph(text, look="", before=""):
    return f"<w:p><w:r><w:rPr>{look}</w:rPr>{before}<w:t>{text}</w:t></w:r></w:p>"


@pytest.mark.parametrize("suffix", ["doc", "docx", "rtf", "odt"])
def test_a_quiz_reads_alike_in_every_format(markdown, suffix):
    box = "☒" * (suffix != "rtf")  # the program that saved the RTF left it out
    assert markdown(saved(f"quiz.{suffix}")).removeprefix("<!-- page 1 -->\n\n").split("\n\n") == [
        "# 数据结构测验",
        LIST,
        SIGNS,
        rf"已知{FORMULA}，求值。\[1\]",
        "请朗读静夜思这首诗。",
        f"开卷{box}，学期秋",
        TABLE,
        "```\nwhile (n)\n    n--;\n```",
        "图的说明。",
        "框里的字",
        r"\[1\] 见教材。",
    ]


@pytest.mark.parametrize("suffix", ["ppt", "pptx", "odp"])
def test_slides_are_in_reading_order_without_numbers_or_shadows(markdown, suffix):
    assert markdown(saved(f"lecture.{suffix}")).split("\n\n") == [
        *("<!-- page 1 -->", "# 队列", LIST, SIGNS, "> **Notes:** 先提问。"),
        *("<!-- page 2 -->", "# 课表", TABLE, FORMULA, "带阴影的字"),
    ]


def test_a_slides_rows_stay_apart_though_they_are_saved_with_no_height(markdown):
    assert markdown(saved("times.ppt")).endswith("| 1024 | 0.53 |  |\n| 2048 |  | slow |")


def test_an_embedded_formula_is_in_its_place_and_one_that_is_unread_is_counted(content):
    objects = {"good": equation_object(HALF), "bad": equation_object(b"\7"), "sheet": b"x"}
    runs = "".join(
        f'<w:r><w:t>{name}</w:t><w:object><o:OLEObject ProgID="{program}" r:id="{name}"/>'
        "</w:object></w:r>"
        for name, program in zip(objects, ("Equation.DSMT4", "Equation.3", "Excel"), strict=True)
    )
    found = content(docx(f"<w:p>{runs}</w:p>", objects))
    assert write(found.blocks).text == r"good$\frac{1}{2}$bad[formula]sheet"
    assert found.unread_formulas == 1


def test_the_picture_outranks_an_object_that_is_another_formulas(markdown):
    baseline = b"MathType\0\0P\0\5\0\0\0"
    more = {"a.wmf": baseline + b"MathTypeUU\0\0" + office.mtef5("x"), "b": equation_object(HALF)}
    embedded = '<v:shape><v:imagedata r:id="a.wmf"/></v:shape><o:OLEObject r:id="b"/>'
    assert markdown(docx(paragraph("", before=f"<w:object>{embedded}</w:object>"), more)) == "$x$"


@pytest.mark.parametrize(
    ("look", "words", "expected"),
    [
        ("<w:strike/>", "10", "2~~10~~!"),
        ("<w:dstrike/>", "10", "2~~10~~!"),
        ('<w:strike w:val="0"/>', "10", "210!"),
        ('<w:position w:val="8"/><w:sz w:val="14"/>', "10", "2^10!"),
        ('<w:position w:val="-6"/>', "10", "210!"),
    ],
)
def test_struck_and_raised_text_keeps_its_meaning(content, look, words, expected):
    run = f"<w:r><w:rPr>{look}</w:rPr><w:t>{words}</w:t></w:r>"
    body = f"<w:p><w:r><w:t>2</w:t></w:r>{run}<w:r><w:t>!</w:t></w:r></w:p>"
    assert tuple(write(content(docx(body)).blocks)) == (expected, expected)


def test_struck_and_raised_text_in_rtf(markdown):
    rtf = rb"{\rtf1 Due {\strike Monday }Friday, 2{\up6\fs14 10} bytes}"
    assert markdown(rtf) == "Due ~~Monday~~ Friday, 2^10 bytes"


def test_underlined_space_is_a_blank(content):
    blank = '<w:r><w:rPr><w:u w:val="single"/></w:rPr><w:t xml:space="preserve">    </w:t></w:r>'
    found = content(docx(f"<w:p><w:r><w:t>x=</w:t></w:r>{blank}<w:r><w:t>.</w:t></w:r></w:p>"))
    assert write(found.blocks).text == "x=____."


def test_objects_are_read_in_slides_and_in_rtf_too(markdown):
    slide, links = "ppt/slides/slide1.xml", "ppt/slides/_rels/slide1.xml.rels"
    frame = (
        '<p:graphicFrame><a:graphic><a:graphicData><p:oleObj progId="Equation.3" r:id="half"/>'
        "</a:graphicData></a:graphic></p:graphicFrame></p:spTree>"
    )
    link = b'<Relationship Id="half" Type="a/oleObject" Target="../half.bin"/></Rel'
    more = {links: part("lecture.pptx", links).replace(b"</Rel", link)}
    more["ppt/half.bin"] = equation_object(HALF)
    edited = part("lecture.pptx", slide).replace(b"</p:spTree>", frame.encode())
    assert r"$\frac{1}{2}$" in markdown(with_part("lecture.pptx", slide, edited, more))
    data = (b"\1\5\0\0Equation.3\0" + equation_object(HALF)).hex()
    rtf = rf"{{\rtf1 a{{\object{{\*\objdata {data}}}{{\result{{\pict 00}}}}}}b}}"
    assert markdown(rtf.encode()) == r"a$\frac{1}{2}$b"


def test_rtf_and_html_as_word_writes_them(markdown):
    assert markdown(office.RTF.encode()) == (
        "- （一）α≤2^3\n\n☒$\\frac{x^2}{4}$\n\n| a | b |\n| --- | --- |\n\nend"
    )
    assert markdown(office.HTML.encode()) == (
        "# Quiz\n\n1. Is 2^12 α $\\frac{1}{2}$ or [formula]?\n\n"
        "| a | b |\n| --- | --- |\n|  | c |\n\n3. three"
    )


def test_word_2003_xml_has_its_labels_and_tables(markdown):
    body = (
        '<w:p><w:pPr><w:listPr><w:ilvl w:val="0"/><x:t x:val="2."/></w:listPr></w:pPr>'
        "<w:r><w:t>two</w:t></w:r></w:p>"
        f"<w:tbl><w:tr><w:tc>{paragraph('a')}</w:tc><w:tc>{paragraph('b')}</w:tc></w:tr></w:tbl>"
    )
    xml = f'<w:wordDocument xmlns:w="w" xmlns:x="x"><w:body><x:sect>{body}</x:sect></w:body>'
    assert markdown(f"{xml}</w:wordDocument>".encode()) == "2. two\n\n| a | b |\n| --- | --- |"


def test_words_pages_are_marked_where_it_recorded_them(markdown):
    turn = "<w:lastRenderedPageBreak/>"
    body = (
        paragraph(
            "whole.",
            before=f"<w:t>It stays </w:t>{turn}".replace("<w:t>", "<w:t xml:space='preserve'>"),
        )
        + '<w:p><w:r><w:t>Two.</w:t><w:br w:type="page"/></w:r></w:p>'
        + paragraph("Three.", before=turn)
    )
    assert markdown(docx(body)).split("\n\n") == [
        *("<!-- page 1 -->", "It stays whole.", "<!-- page 2 -->", "Two."),
        *("<!-- page 3 -->", "Three."),
    ]
    assert "page" not in markdown(docx(body.replace(turn, "")))


def test_page_sized_pictures_with_next_to_no_text_are_scanned_pages(content):
    scan = "<w:pict><v:shape style='width:15cm;height:21cm'><v:imagedata/></v:shape></w:pict>"
    pages = content(docx(paragraph("1", before=scan) + paragraph("2", before=scan))).blocks
    assert [one for one in pages if isinstance(one, Page)] == [Page(1, True), Page(2, True)]
    covered = content(
        docx(paragraph("A typed cover. " * 9) + paragraph("", before=scan) * 3)
    ).blocks
    assert [one.scanned for one in covered if isinstance(one, Page)] == [False, True, True, True]
    figure = content(docx(paragraph("A figure among words. " * 30, before=scan))).blocks
    assert not any(isinstance(one, Page) for one in figure)


@pytest.mark.parametrize("name", ["a.docx", "a.rtf"])
def test_a_scan_in_a_long_file_without_page_marks_is_counted(tmp_path, monkeypatch, name):
    words = "A typed paragraph of some length. " * 200
    sizes = [(415, 617), (415, 400), (620, 415)]  # a scan, a figure and a scan that lies
    shape = "<w:pict><v:shape style='width:{}pt;height:{}pt'><v:imagedata/></v:shape></w:pict>"
    data = docx("".join(paragraph(words, before=shape.format(*size)) for size in sizes))
    if name == "a.rtf":
        pictures = (rf"{{\pict\pngblip\picwgoal{20 * w}\pichgoal{20 * h} 00}}" for w, h in sizes)
        data = (r"{\rtf1 " + "".join(rf"{one}{words}\par " for one in pictures) + "}").encode()
    (path := tmp_path / "spool").write_bytes(data)
    filetype = identify(io.BytesIO(data), name)
    found = record.read_record(path, filetype)
    assert (found.flag, found.problems) == (None, {"scanned_pages": 2})
    if name == "a.rtf":  # OCR cannot take pictures out of one
        return
    monkeypatch.setattr(record, "read_scans", lambda *_: ["First scan", "Second scan"])
    after = record.read_record(path, filetype, ocr_pages=20)
    assert (after.text, after.problems) == (f"{found.text}\nFirst scan\nSecond scan", None)
    assert "<!-- page" not in after.markdown


def test_headings_and_code_are_known_by_their_look_where_no_style_says(markdown):
    lines = [
        "一、选择题",
        "下面这个程序运行之后，屏幕上的输出是什么？",
        "int main()",
        "{ int a = 1; // 初值",
        "}",
    ]
    body = paragraph("期末试卷", '<w:sz w:val="44"/>') + "".join(map(paragraph, lines))
    assert markdown(docx(body + paragraph("A) a=1;") + paragraph("B) a=2;"))).split("\n\n") == [
        *("# 期末试卷", "## 一、选择题", lines[1], "```\n" + "\n".join(lines[2:]) + "\n```"),
        *("A) a=1;", "B) a=2;"),
    ]


INDENTED = "```\nfor v in g:\n    if v:\n        visit(v)\n    done(v)\n```"


def test_code_that_is_indented_by_its_paragraphs_keeps_its_shape(markdown):
    font = '<w:rFonts w:ascii="Consolas"/><w:sz w:val="21"/>'
    rows = [
        ("for v in g:", 'w:firstLine="420"'),
        ("if v:", 'w:left="420" w:firstLine="420"'),
        ("visit(v)", 'w:left="1680" w:hanging="420"'),
        ("    done(v)", 'w:left="420"'),
    ]
    body = "".join(
        paragraph(text, font).replace("<w:p>", f"<w:p><w:pPr><w:ind {indent}/></w:pPr>")
        for text, indent in rows
    )
    assert markdown(docx(paragraph("What does this print, and why?") + body)).endswith(INDENTED)


def test_indented_code_in_rtf_and_in_words_html(markdown):
    rows = [("for v in g:", 0), ("if v:", 24), ("visit(v)", 48), ("done(v)", 24)]
    rtf = "".join(rf"\pard\li{20 * left}\s1 {text}\par " for text, left in rows)
    assert markdown(rf"{{\rtf1{{\stylesheet{{\s1 Code;}}}}{rtf}}}".encode()) == INDENTED
    html = "".join(
        f"<p class=Code style='margin-left:{left}pt'><span style='font-size:12.0pt'>{text}</span>"
        for text, left in rows
    )
    word = "<html xmlns:w='urn:schemas-microsoft-com:office:word'><body>"
    assert markdown(f"{word}{html}".encode()) == INDENTED
    struck = "<p>Due <span style='text-decoration:line-through'>Monday</span> Friday"
    assert markdown(f"{word}{struck}".encode()) == "Due ~~Monday~~ Friday"


def test_numerals():
    assert " ".join(numeral(n, "一") for n in (1, 10, 12, 20, 105)) == "一 十 十二 二十 一百零五"
    assert [numeral(*one) for one in [(28, "A"), (14, "i"), (3, "①"), (7, "01")]] == (
        ["BB", "xiv", "③", "07"]
    )


def test_a_line_that_the_reader_never_met_is_kept(tmp_path):
    (path := tmp_path / "a").write_bytes(data := docx(paragraph("The body.")))
    found = read_content(path, identify(io.BytesIO(data), "a"), "The body.\nA reviewer's comment")
    assert write(found.blocks).text == "The body.\nA reviewer's comment"


def test_a_failure_gives_the_plain_text_and_counts_the_formulas_that_it_lacks(tmp_path):
    def read(data):
        (path := tmp_path / "spool").write_bytes(data)
        return read_content(path, identify(io.BytesIO(data), "a.doc"), "one\ntwo")

    found = read(rb"{\rtf1 one\par " + b"{" * 5000 + b"two" + b"}" * 5001)
    assert (write(found.blocks).text, found.unread_formulas) == ("one\ntwo", 0)
    assert read(rb"{\rtf1 " + b"{" * 5000 + equation_object(HALF)).unread_formulas == 1


def test_a_long_file_is_cut_and_says_so(content, monkeypatch):
    monkeypatch.setattr(flow, "TEXT_CHARACTERS", 50)
    found = content(docx(paragraph("nine long") * 20))
    assert (write(found.blocks).text, found.cut) == ("\n".join(["nine long"] * 5), True)


@pytest.mark.parametrize(
    ("name", "count", "phrase"),
    [
        ("calculus-exam.doc", 78, "函数$z=f(x,y)$在点$(x_0,y_0)$处连续"),
        ("calculus-key-a.doc", 82, "在$[a,b]$上满足Rolle定理条件"),
        ("calculus-key-b.doc", 82, r"至少存在一点$\xi$"),
        ("physics-exercises.doc", 41, r"周期$T=\frac{2\pi}{\omega}=\frac{2\pi}{1.5}=4.19s$"),
        ("physics-key.docx", 33, r"$\frac{F-m_2g}{m_1+m_2}$"),
        ("strings.ppt", 2, "4.1 串类型的定义"),
    ],
)
def test_real_course_files(content, shared_data, name, count, phrase):
    found = content((shared_data / "courses/files" / name).read_bytes())
    text = write(found.blocks).text
    assert phrase in text
    assert len(re.findall(r"\$[^$]+\$", text)) == count
    assert found.unread_formulas == 0
    assert "*" not in text.split("\n")
