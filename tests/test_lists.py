import pytest
from openpyxl import Workbook

from netres.errors import NetresError
from netres.lists import iter_seeds, iter_url_file, read_seeds, read_words

SEEDS = ["https://example.edu/a", "https://example.org/%E8%AF%BE%E4%BB%B6"]
WORDS = ["机器学习", "c++", "neural network"]
CODECS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gbk"]


@pytest.fixture
def saved(tmp_path):
    def save(text, codec="utf-8"):
        path = tmp_path / "my list.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode(codec))
        return str(path)

    return save


def seeds(value):
    return [url.href for url in read_seeds(value)]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("http://a.org/,http://b.org/ c.org，d.org,", "http://a.org/ http://b.org/ c.org/ d.org/"),
        ("a.org/x,b.org/y", "a.org/x b.org/y"),
        ("a.org/map/39.9,116.4,http://b.org", "a.org/map/39.9,116.4 http://b.org/"),
        ("a.org/t,12,a.html a.org/?s=b.org,c.org", "a.org/t,12,a.html a.org/?s=b.org,c.org"),
        ("localhost 127.0.0.1/a [::1]", "http://localhost/ http://127.0.0.1/a http://[::1]/"),
        ("a.org:8080 a.org:443 a.org#top", "http://a.org:8080/ a.org/"),
        ("'a.org/sitemap.txt'", "a.org/sitemap.txt"),
        ("", ""),
    ],
)
def test_typed_seeds(value, expected):
    assert seeds(value) == [u if "://" in u else f"https://{u}" for u in expected.split()]


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize(
    "text",
    [
        "# 种子\r\n\r\nhttps://example.edu/a  # first\r\n example.org/课件 \r\n",
        "网址\rexample.edu/a\rexample.org/课件",
        'name,URL,from\n"Doe, J.\nJr",example.edu/a,http://x.org\n,,\nB,"example.org/课件",\n',
        "My sites\n\nid;url\n1;example.edu/a\n2;example.org/课件\nTotal;\n",
        "https://example.edu/a,Node,1\nhttps://example.org/课件,清华,2\n",
        "Node.js\thttps://example.edu/a\nB\thttps://example.org/课件\n",
        "url,name\nexample.edu/a,a\tb\nexample.org/课件,c\n",
        '"https://example.edu/a"\n"https://example.org/课件"\n',
        "https://example.edu/a,https://example.org/课件",
    ],
)
def test_seed_files_as_people_save_them(saved, text, codec):
    assert seeds(saved(text, codec)) == SEEDS


@pytest.mark.parametrize("header", ["", "url\n"])
def test_commas_in_a_files_urls_are_kept(saved, header):
    urls = ["https://a.org/map/39.9,116.4", "https://a.org/t,12.html", "https://a.org/?id=1,2"]
    assert seeds(saved(header + "\n".join(urls))) == urls


def test_space_in_a_files_url_is_kept(saved):
    assert seeds(saved("https://a.org/Lecture 1.pdf")) == ["https://a.org/Lecture%201.pdf"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.org\n\nnot a url\n", "line 3: 'not a url' is not a URL"),
        ("a.org\nftp://b.org/\n", "line 2: netres cannot fetch ftp:"),
        ("htp://a.org\nb.org\n", "line 1: netres cannot fetch htp:"),
        ("a.org\nhttp://me:secret@[bad\n", r"line 2: 'http://\[bad' is not"),
        ('url,name\na.org,"open\nb.org,x\n', "line 2: a quotation mark"),
        ("# nothing\n", "holds no URL"),
        (b"PK\x03\x04\x14\0", "not a text file"),
    ],
)
def test_bad_seed_file_names_the_cause(saved, text, message):
    with pytest.raises(NetresError, match=message):
        read_seeds(saved(text))


@pytest.mark.parametrize("value", ["file:///tmp/a", "mailto:a@b.org", "word", "http://[x", "12"])
def test_bad_seed_is_refused(value):
    with pytest.raises(NetresError, match="seeds: "):
        read_seeds(value)


@pytest.mark.parametrize("read", [read_seeds, read_words])
@pytest.mark.parametrize("value", ["seeds.txt", "./k.csv", "lists/k.CSV", "/no/such", "C:\\k"])
def test_missing_file_is_no_host_or_keyword(read, value):
    with pytest.raises(NetresError, match="there is no file"):
        read(value)


def test_url_file_is_streamed(saved, tmp_path):
    saved("a.org\n" * 100 + "bad line\n")
    urls = iter_url_file(tmp_path / "my list.csv")
    assert next(urls).host == "a.org"
    with pytest.raises(NetresError, match="line 101"):
        list(urls)
    with pytest.raises(NetresError, match="cannot read"):
        list(iter_url_file(tmp_path))


def test_typed_words():
    assert read_words("机器学习，c++、 neural  network；c++,") == WORDS
    for word in ("tcp/ip", "node.js", ".net", "c#", "tests", "~nobody", "长" * 300):
        assert read_words(word) == [word]


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize(
    "text",
    [
        "# words\r\n机器学习\r\n\r\nc++\r\nneural network\r\n",
        "关键词\n机器学习、c++，neural network",
        "机器学习,c++,neural network\n",
        'Keyword,weight\n机器学习,1\nc++,2\n"neural network",3\nTotal,6\n',
        "sep=;\nid;keywords\n1;机器学习\n2;c++\n3;neural network\n",
        "机器学习,10\nc++,2.5\nneural network,3\n",
        "主题,权重\n机器学习,10\nc++,2.5\nneural network,3\n",
    ],
)
def test_word_files_as_people_save_them(saved, text, codec):
    assert read_words(saved(text, codec)) == WORDS


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("word", ["学习", "软件包", "图"])
def test_one_short_word_is_not_misread(saved, word, codec):
    codec = "utf-16" if codec == "utf-16-le" else codec
    assert read_words(saved(word, codec)) == [word]


def test_keyword_that_resembles_a_header_is_kept(saved):
    assert read_words(saved("word\nexcel\nkeyword\n")) == ["word", "excel", "keyword"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("total,42\nsql,3\n", "total sql"),
        ("sql,3\ntotal,42\n", "sql total"),
        ("sql,3\njoin,4\ntotal,42\n", "sql join total"),
        ("sql,3\njoin,4\nTotal,7\n", "sql join"),
        ("python,java\nc,99\n", "python java c 99"),
    ],
)
def test_total_is_a_keyword_unless_it_is_the_sum(saved, text, words):
    assert read_words(saved(text)) == words.split()


def workbook(path, **sheets):
    book = Workbook()  # its first sheet stays empty
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return str(path)


def test_workbooks_are_read(tmp_path):
    path = tmp_path / "list.xlsx"
    rows = [["My sites"], [], ["id", "网址"], [1, "example.edu/a"], [2, " example.org/课件"]]
    assert seeds(workbook(path, notes=[["Read me"]], sites=rows)) == SEEDS
    assert read_words(workbook(path, words=[[w] for w in [*WORDS, 404]])) == [*WORDS, "404"]
    with pytest.raises(NetresError, match="line 6: 'oops' is not a URL"):
        read_seeds(workbook(path, sites=[*rows, [3, "oops"]]))
    with pytest.raises(NetresError, match=r"several sheets \('old', 'new'\)"):
        read_seeds(workbook(path, old=rows, new=rows))


def test_seeds_come_one_at_a_time_up_to_the_limit(saved):
    urls = iter_seeds(saved("a.org\nb.org\nc.org\n"), limit=2)
    assert [next(urls).host, next(urls).host] == ["a.org", "b.org"]
    with pytest.raises(NetresError, match="over 2 seeds"):
        next(urls)
    with pytest.raises(NetresError, match="over 2 seeds"):
        next(iter_seeds(saved("a.org\n" * 5000), limit=2))
