import base64
import random
import re
from urllib.parse import quote

import pytest

from netres.model.urls import parse
from netres.store.filenames import original_name, store_path, unique_part

URL = parse("http://cs.example.edu/notes/lecture01.PDF?v=2")
UNIQUE = "3fa9c1d2e4b5"


@pytest.mark.parametrize(
    "name", ["第一章.ppt", "课件.ppt", "实验 1；图.doc", "学习.pdf", "镕铸.doc"]
)
@pytest.mark.parametrize("charset", ["utf-8", "gbk"])
def test_a_chinese_name_survives_every_way_of_sending_it(name, charset):
    raw, label = name.encode(charset), charset.encode()
    escaped = quote(raw).encode()
    for value in (
        b'filename="%s"' % raw,
        b"FileName = %s; size=3" % raw,
        b"filename=%s" % escaped,
        b"filename=\"x.ppt\"; filename*=%s'zh'%s" % (label, escaped),
        b"filename*0*=%s''%s; filename*1*=%s" % (label, escaped[:6], escaped[6:]),
        b'filename="=?%s?B?%s?="' % (label, base64.b64encode(raw)),
        b'filename="=?%s?Q?%s?="' % (label, escaped.replace(b"%", b"=")),
    ):
        assert original_name(b"attachment; " + value, URL) == name, value
    assert original_name(b"", parse(f"http://a.example/{quote(raw)};jsessionid=1")) == name


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (b'filename="../../etc/a.pdf"', "a.pdf"),
        (b"filename=..%2F..%5Ca.pdf", "a.pdf"),
        (b'filename="C:\\upload\\a.pdf"', "a.pdf"),
        (b'filename="a;b \\"c\\".pdf"', 'a;b "c".pdf'),
        (b"filename=a%00%1b%0a%E2%80%AE.pdf", "a.pdf"),
        (b"filename=100% C++.pdf", "100% C++.pdf"),
        (b'filename=".."', "lecture01.PDF"),
        (b'filename=""', "lecture01.PDF"),
        ("filename=résumé thư курс.pdf".encode(), "résumé thư курс.pdf"),
        (b"inline", "lecture01.PDF"),
    ],
)
def test_a_name_has_no_folder_and_no_control_character(value, expected):
    assert original_name(value, URL) == expected


def test_a_workers_files_fill_one_folder_after_another():
    names = (f"3fa9c1{serial:06x}" for serial in (0, 8191, 8192))
    assert [store_path("pdf", URL, "pdf", name).split("/")[2] for name in names] == [
        "3f",
        "3f",
        "40",
    ]


def test_a_stored_name_can_be_read():
    folder = store_path("pdf", URL, "pdf", UNIQUE).rpartition("/")[0]
    assert folder[:-2] == "pdf/cs.example.edu/"
    assert store_path("pdf", URL, "pdf", UNIQUE) == f"{folder}/lecture01-{UNIQUE}.pdf"
    assert store_path("pdf", URL, "pdf", UNIQUE, "第一章 图.pdf").endswith(
        f"/第一章_图-{UNIQUE}.pdf"
    )
    assert "/index-" in store_path("webpage", parse("http://a.example/"), "html", UNIQUE)


def test_a_strangers_file_is_not_taken_for_ours():
    for path in ("notes.txt", f"backup/a/3f/x-{UNIQUE}.pdf", "pdf/a/3f/x-2024.pdf"):
        assert unique_part(path) is None


def test_any_name_gives_a_safe_path_that_leads_back_to_its_unique_part():
    dice = random.Random(7)
    bits = [
        *'./\\:*?"<>| \0\n%;=',
        "..",
        "CON",
        "课" * 40,
        "%ff",
        "．．／",
        "=?x?b?a?=",
        "-" + UNIQUE,
    ]
    hosts = ["con", "nul.example", "[::1]:81", "例子.example", "a" * 60 + ".b" * 90, "a.example."]
    for _ in range(2000):
        text = "".join(dice.choices(bits, k=dice.randrange(9)))
        url = parse(f"http://{dice.choice(hosts)}/{quote(text)}")
        name = original_name(b"filename=" + text.encode() + dice.randbytes(dice.randrange(4)), url)
        assert name.isprintable() and not re.search(r"[/\\]", name)
        unique = dice.randbytes(dice.randrange(6, 17)).hex()
        path = store_path("doc", url, text, unique, dice.choice((name, text, "\ud800")))
        assert unique_part(path) == unique
        assert len(path.encode()) < 255
        for part in path.split("/"):
            assert re.fullmatch(r"[\w-]([\w.-]*[\w-])?", part)
            assert part.split(".")[0].lower() not in ("con", "nul")


def test_a_semicolon_may_be_part_of_a_name():
    assert original_name(b"", parse("http://a.example/a;b=c.pdf")) == "a;b=c.pdf"
