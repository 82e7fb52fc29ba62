import codecs
import json
import random
import re

import pytest
import webencodings

from netres.html.encodings import decode, guess_text
from netres.html.page import read_page
from netres.model.urls import parse

SIMPLIFIED = "<p>这是计算机网络课程的第一章，欢迎下载课件。</p>"
TRADITIONAL = "<p>這是計算機網路課程的第一章，歡迎下載講義。</p>"


@pytest.mark.parametrize(
    ("text", "codec", "header"),
    [
        ("<meta charset=gb2312>镕铸 學習資料 𠀀", "gb18030", ""),
        ("镕铸 學習資料", "gbk", 'text/html; charset="GB2312"'),
        (SIMPLIFIED, "gbk", ""),
        ("<title>课件</title>", "gbk", ""),
        (TRADITIONAL, "big5", "text/html; charset=gb2312"),
        (TRADITIONAL + "\ue5e5", "gb18030", "text/html; charset=gb2312"),
        ("<meta charset=gbk>" + SIMPLIFIED, "gbk", "text/html; charset=windows-1251"),
        ("<meta charset=koi8-r>" + SIMPLIFIED, "gbk", "text/html; charset=gbk"),
        ("<meta charset=gbk>学习", "gbk", ""),
        ("<meta charset=utf-8>ѧϰ", "utf-8", ""),
        (TRADITIONAL, "big5", "text/html; charset=nonsense"),
        (SIMPLIFIED, "gbk", "text/html; charset=utf-8"),
        (SIMPLIFIED, "gbk", "text/html; charset=ISO-8859-1"),
        ("<meta charset=gbk>课", "gbk", "text/html; charset=ISO-8859-1"),
        ("<meta charset=gb2312>" + SIMPLIFIED, "utf-8", ""),
        ("<!-- <meta charset=big5> --><meta charset=gbk>课件", "gbk", ""),
        ("<meta charset=big5>课件", "gbk", "text/html;charset=gbk"),
        ("<?xml version='1.0' encoding='gbk'?>课", "gbk", ""),
        ("“café”", "cp1252", "text/html; charset=latin1"),
        (SIMPLIFIED, "utf-8-sig", "text/html; charset=gbk"),
        (SIMPLIFIED, "utf-16", "text/html; charset=gbk"),
        (SIMPLIFIED, "utf-16-be", ""),
        ("<meta charset=iso-2022-jp>日本語", "iso2022_jp", ""),
    ],
)
def test_every_character_survives(text, codec, header):
    assert decode(text.encode(codec), header)[0] == text


@pytest.mark.parametrize("codec", ["utf-8", "gbk"])
def test_a_character_cut_in_half_costs_only_itself(codec):
    body = f"<meta charset={codec}>{SIMPLIFIED}".encode(codec) + "课".encode(codec)[:1] + b"<p>end"
    assert decode(body)[0].endswith(SIMPLIFIED + "\ufffd<p>end")


def test_a_utf8_page_whose_links_are_in_gbk_stays_utf8():
    link = b'<a href="' + "数据库系统概论第一章.pdf".encode("gbk") + b'">1</a>'
    text, codec = decode("<meta charset=utf-8><title>下载</title>".encode() + link * 8)
    assert (codec, "<title>下载<" in text) == ("utf-8", True)


def test_gbk_has_the_euro_of_windows():
    assert decode(b"5\x80 \xbf\xce", "text/html; charset=gbk")[0] == "5€ 课"


@pytest.mark.parametrize("codec", ["utf-8", "gbk"])
@pytest.mark.parametrize("name", ["第一章.ppt", "课件.pdf", "作业1.doc", "学习.doc", "图.ppt"])
def test_short_names_are_guessed(name, codec):
    assert guess_text(name.encode(codec)) == name


@pytest.mark.parametrize(
    ("name", "codec"),
    [("résumé.pdf", "cp1252"), ("課程講義.ppt", "big5"), ("é.pdf", "utf-8"), ("курс", "utf-8")],
)
def test_other_names_are_not_taken_for_gbk(name, codec):
    assert guess_text(name.encode(codec)) == name


def test_any_bytes_under_any_label_give_clean_text():
    noise = random.Random(1).randbytes(300)
    for label in [*webencodings.LABELS, "rot13", "utf-7", "\udc80"]:
        for body in (noise, b"\xff\xfe\x00\xd8a\x00", b"a\0+2AA-", b""):
            text, encoding = decode(body, f"text/html; charset={label}")
            assert b"\0" not in text.encode()
            assert codecs.lookup(encoding)


def test_real_pages(shared_data):
    lines = (shared_data / "pages/index.jsonl").read_text("utf-8").splitlines()
    assert lines
    for row in map(json.loads, lines):
        page = read_page((shared_data / "pages" / row["file"]).read_bytes(), parse("http://a.test"))
        assert "".join(row["phrase"].split()) in page.text.replace(" ", ""), row["file"]


def test_html5lib_sniffing(shared_data):
    wrong = []
    cases = [
        case
        for path in (shared_data / "encodings").glob("*.dat")
        for case in re.findall(rb"#data\n(.*?)\n#encoding\n(\S+)", path.read_bytes(), re.DOTALL)
    ]
    for body, label in cases:
        expected = webencodings.lookup(label.decode()).codec_info.name
        found = decode(body)[1]
        # With no label they expect windows-1252, and one case is UTF-8 under an EUC-JP label.
        is_utf8 = "\ufffd" not in body.decode("utf-8", "replace")
        excused = found == "utf-8" and is_utf8 and (expected == "cp1252" or not body.isascii())
        if found != expected and not excused:
            wrong.append((body[-150:], expected, found))
    assert len(cases) > 70
    assert wrong == []
