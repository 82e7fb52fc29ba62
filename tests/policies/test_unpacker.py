import io
import itertools
import tarfile
import zipfile
from dataclasses import replace
from urllib.parse import unquote

import pytest

from netres.config import Config
from netres.demo.documents import make_docx, make_pdf
from netres.errors import StoreError
from netres.model.urls import parse
from netres.policies.packs.reading import LOCKED, LOCKED_MEMBER
from netres.policies.packs.unpacker import Member, Unpacker, member_url, pack_kind
from netres.store.filetypes import PACKS
from tests.support.sources import seven_zip
from tests.support.zips import locked, rar, zipped

PDF = make_pdf("Graphs", "Trees")
URL = parse("http://a.test/a.zip")


@pytest.fixture
def unpack(tmp_path):
    """Gives {name: its bytes, or (outcome, detail)}. The zip's own name is ''."""
    serial = itertools.count()

    def unpack(data, folder=tmp_path, **limits):
        config = replace(Config(), **limits)
        unpacker = Unpacker({"pdf", *PACKS}, config, lambda: folder / str(next(serial)))
        return {
            unquote(one.url.href[len(f"{URL}!/") :]): (
                one.path.read_bytes() if isinstance(one, Member) else one[1:]
            )
            for one in unpacker.unpack(io.BytesIO(data), URL)
        }

    return unpack


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["课件/第一章 绪论.pdf", "学习.pdf", "镕铸.pdf"]),
        ("gbk", ["学习.pdf"]),
        ("big5", ["資料結構/第一章 許功蓋.pdf", "資料結構/課程大綱.pdf"]),
        ("shift_jis", ["講義資料/第1回 ソフトウェア.pdf"]),
        ("utf-8", ["课件/第一章.pdf", "Übung.pdf"]),  # as macOS writes them, with no flag
        (None, ["课件/第一章.pdf"]),
    ],
)
def test_names_are_read_in_the_encoding_that_they_were_written_in(unpack, encoding, names):
    assert unpack(zipped(dict.fromkeys(names, PDF), encoding)) == dict.fromkeys(names, PDF)


def test_a_name_never_becomes_a_path_and_junk_is_passed_over(unpack, tmp_path):
    names = ["../../up.pdf", "/up.pdf", "C:\\a\\b.pdf", "up~2.pdf", "x/", "__MACOSX/a.pdf", "._a"]
    found = unpack(zipped({name: PDF + name.encode() for name in names}))
    assert list(found) == ["up.pdf", "up~2.pdf", "a/b.pdf", "up~2~2.pdf"]
    assert [data[len(PDF) :].decode() for data in found.values()] == names[:4]
    assert {path.name for path in tmp_path.iterdir()} == set("0123")


@pytest.mark.parametrize("pack", ["/a.zip", "/get?id=7", "/a.zip?v=1&utm_source=x", "/a?utm_id=1"])
def test_every_name_has_a_url_of_its_own(pack):
    names = ["a", "a ", "a#1", "a?1", "a%31", "a1", "a&utm_id=1", "a\t"]
    urls = [member_url(parse(f"http://a.test{pack}"), name) for name in names]
    assert len({url.key for url in urls}) == len(names)
    assert [unquote(url.href.partition("!/")[2]) for url in urls] == names


def test_a_zip_past_a_limit_is_refused_before_anything_is_unpacked(unpack, tmp_path):
    pack = zipped({"a.pdf": PDF, "b.pdf": PDF})
    endless = zipped({f"{n}{'x' * 60_000}": b"" for n in range(20)})
    for data, limit, setting in [
        (pack, {"max_zip_members": 1}, "NETRES_MAX_ZIP_MEMBERS"),
        (endless, {"max_zip_members": 30}, "NETRES_MAX_ZIP_MEMBERS"),
        (pack, {"max_unpacked_bytes": 2 * len(PDF) - 1}, "NETRES_MAX_UNPACKED_BYTES"),
    ]:
        ((name, (outcome, detail)),) = unpack(data, **limit).items()
        assert (name, outcome) == ("", "too_large") and setting in detail
    assert not list(tmp_path.iterdir())
    assert len(unpack(pack, max_zip_members=2, max_unpacked_bytes=2 * len(PDF))) == 2


def test_inner_zips_are_unpacked_within_the_same_limits(unpack):
    pack = zipped({"1.zip": zipped({"a.pdf": PDF}), "2.zip": zipped({"a.pdf": PDF})})
    found = unpack(pack, max_zip_members=3)
    assert (found["1.zip!/a.pdf"], found["2.zip"][0]) == (PDF, "too_large")


def test_a_bad_member_costs_only_itself(unpack):
    lying = PDF + bytes(99_999)
    pack = zipped({"locked.pdf": PDF, "a.c": b"int main() { return 0; }", "lying.pdf": lying})
    pack = pack.replace(len(lying).to_bytes(4, "little"), (9).to_bytes(4, "little"))
    with zipfile.ZipFile(file := io.BytesIO(locked(pack, 1)), "a") as archive:
        archive.writestr("长" * 300, PDF)
        archive.writestr("good.pdf", PDF)
    found = unpack(file.getvalue())
    assert found.pop("good.pdf") == PDF and found.pop("locked.pdf")[1] == LOCKED_MEMBER
    outcomes = [outcome for outcome, _ in found.values()]
    assert outcomes == ["wrong_type", "failed", "too_large"]


def test_a_locked_zip_and_a_full_disk_are_named(unpack, tmp_path):
    assert unpack(locked(zipped({"a.pdf": PDF}), 1)) == {"": ("wrong_type", LOCKED)}
    with pytest.raises(StoreError, match="cannot unpack"):
        unpack(zipped({"a.pdf": PDF}), folder=tmp_path / "absent")


def test_an_office_file_or_a_cut_zip_is_no_pack():
    pack = zipped({"ppt/第一章.pdf": PDF})
    workbook = zipped({"a.png": b"", "[Content_Types].xml": b""})
    files = [pack, pack[:-30], make_docx("a", "b"), workbook, PDF]
    assert [pack_kind(io.BytesIO(data)) for data in files] == ["zip", None, None, None, None]


@pytest.fixture
def seven(tmp_path_factory):
    """Skips the test where there is no libarchive."""
    path = tmp_path_factory.mktemp("packs") / "a.7z"
    seven_zip(path, {"a": b"a"})
    return lambda members, method="lzma2": seven_zip(path, members, method).read_bytes()


def test_rar_and_7z_are_unpacked_within_each_other(unpack, seven):
    inner = seven({"课件/第二章.pdf": PDF, "a.txt": b"plain words, and no document"})
    found = unpack(rar({"课件\\第一章 绪论.pdf": PDF, "习题.7z": inner}, "gbk"))
    assert (found["课件/第一章 绪论.pdf"], found["习题.7z!/课件/第二章.pdf"]) == (PDF, PDF)
    assert found["习题.7z!/a.txt"][0] == "wrong_type"


def test_a_zips_other_methods_are_read_and_give_no_more_than_they_state(unpack, seven):
    lying = PDF + bytes(999_999)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("lying.pdf", lying, zipfile.ZIP_BZIP2)
        archive.writestr("bzip2.pdf", PDF, zipfile.ZIP_BZIP2)
        archive.writestr("lzma.pdf", PDF, zipfile.ZIP_LZMA)
    sizes = [size.to_bytes(4, "little") for size in (len(lying), 9999)]
    found = unpack(file.getvalue().replace(*sizes))
    assert (found["lying.pdf"][0], found["bzip2.pdf"], found["lzma.pdf"]) == ("failed", PDF, PDF)


def test_a_rar_or_7z_that_is_locked_cut_or_past_a_limit_is_named(unpack, seven):
    assert unpack(rar({"a.pdf": PDF}, flags=4)) == {"": ("wrong_type", LOCKED)}
    version_5 = b"Rar!\x1a\7\1\0" + b"crc!\3\1\0\0" + b"crc!\7\2\3\3\4" + b"\2\1\0" + b"data"
    assert unpack(version_5) == {"": ("wrong_type", LOCKED)}
    bomb = seven({"a.pdf": PDF + bytes(9_000_000), "b.pdf": PDF})
    assert "damaged" in unpack(bomb[:-40])[""][1]
    assert "NETRES_MAX_UNPACKED_BYTES" in unpack(bomb, max_unpacked_bytes=99_999)[""][1]
    assert "NETRES_MAX_ZIP_MEMBERS" in unpack(bomb, max_zip_members=1)[""][1]


@pytest.mark.parametrize("kind", ["7z", "rar"])
def test_a_damaged_member_of_a_7z_or_rar_costs_only_itself(unpack, seven, kind):
    members = {"a.pdf": PDF + b"good", "b.pdf": PDF}
    pack = rar(members) if kind == "rar" else seven(members, "store")
    found = unpack(pack.replace(b"good", b"harm"))
    assert (found["a.pdf"][0], found["b.pdf"]) == ("failed", PDF)


@pytest.mark.parametrize("compression", ["", "gz", "xz"])
def test_a_tar_gives_its_files_and_none_of_its_links(unpack, compression):
    document, data = make_pdf("Joins", "The notes on joins"), io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as tar:
        file, link = tarfile.TarInfo("课件/a.pdf"), tarfile.TarInfo("b.pdf")
        file.size, link.type, link.linkname = len(document), tarfile.SYMTYPE, "课件/a.pdf"
        tar.addfile(file, io.BytesIO(document))
        tar.addfile(link)
    assert pack_kind(data) == "tar"
    assert unpack(data.getvalue()) == {"课件/a.pdf": document}
