import json
import random
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from netres.cli.main import main
from netres.config import Config
from netres.errors import NetresError
from netres.extract.qa.question import Answer, Question
from netres.query.search import index, matches, pending, search, segments, update_index
from netres.query.search.snippets import snippet
from netres.query.search.terms import read_query
from netres.query.search.texts import unmarked
from netres.query.selection import Selection
from tests.support.collections import FETCHED
from tests.support.collections import builder as builder


def add(builder, name, text, **more):
    return builder.add(f"http://site.example/{name}", text, **more)


def find(builder, words, limit=10, offset=0, **filters):
    update_index(builder.catalog, builder.store)
    found = search(builder.catalog, words, Selection(**filters), limit, offset)
    return [result["url"].rpartition("/")[2] for result in found.results]


def test_words_are_found_in_any_form_and_only_where_they_are(builder):
    add(builder, "simple", "如何安装软件包？用 apt 命令。")
    add(builder, "traditional", "機器學習的課程", pagetype="pdf")
    add(builder, "apart", "这个软件的文件包含错误")
    add(builder, "broken", "数据\n库系统", pagetype="doc")
    add(builder, "english", "Running ＳＴＵＤＩＥＳ of C++ at the café, 学Python语言")
    add(builder, "c", "pointers in C")
    gbk = "<title>旧</title><script>hidden</script>镕铸".encode("gb18030")
    add(builder, "gbk", "", body=gbk, encoding="gb18030")
    question = Question("Why?", "it fails", answers=(Answer("use a 缓存", accepted=True),))
    add(builder, "quiz", "sidebar", pagetype="quiz", question=question)
    wanted = {
        "软件包": ["simple"],
        "软件": ["apart", "simple"],
        "装": ["simple"],
        "安裝 APT": ["simple"],
        "机器学习": ["traditional"],
        "数据库": ["broken"],
        "run study cafe": ["english"],
        "python语言": ["english"],
        "c++": ["english"],
        "c": ["c"],
        "镕铸": ["gbk"],
        "缓存 failed": ["quiz"],
        **{absent: [] for absent in ("软件 python", "hidden", "sidebar", "point3", "包用")},
    }
    assert {words: sorted(find(builder, words)) for words in wanted} == wanted


def test_phrases_and_names_match_as_written(builder):
    add(builder, "exact", "A binary search\ntree: see os.path, C# and ASP.NET. 操作系统 原理")
    add(builder, "apart", "Search a binary tree. The os has a path to the net. 原理与操作系统")
    add(builder, "chinese", "使用.NET和C++开发，调用os.path模块")
    wanted = {
        "binary search": ["apart", "exact"],
        '"Binary search tree"': ["exact"],
        "“binary tree” search": ["apart"],
        '"nary search"': [],
        '"tree binary"': [],
        '"系统原理"': ["exact"],
        '"和C++开发"': ["chinese"],
        "os.path": ["chinese", "exact"],
        "os path": ["apart", "chinese", "exact"],
        ".NET": ["chinese", "exact"],
        "c#": ["exact"],
        "tree.": ["apart", "exact"],
    }
    assert {words: sorted(find(builder, words)) for words in wanted} == wanted


def test_a_document_is_found_by_its_name_its_link_and_its_context(builder):
    names = {
        "original_name": "lecture03_Graphs.pdf",
        "anchor": "第三周讲义",
        "context": "Algorithms",
    }
    add(builder, "scan", "", pagetype="pdf", **names)
    add(builder, "page", "text", **names)
    for words in ("lecture03_graphs.pdf", "lecture03", "lecture graph", "三周", "algorithms"):
        assert find(builder, words) == ["scan"], words


def test_every_match_is_on_exactly_one_page_however_few_are_counted(builder, monkeypatch):
    monkeypatch.setattr(matches, "_PART", 4)
    monkeypatch.setattr(matches, "_PARTS_IN_A_SCAN", 2)
    chance, config = random.Random(1), Config(search_count_limit=12)
    for n in range(50):
        text = "kernel " * chance.choice([1, 1, 2, 4, 30]) + "mutex " * chance.randint(1, 9)
        title, gone_at = chance.choice(["", "", "kernel"]), FETCHED if n % 3 else None
        add(builder, n, text + "filler " * 300, title=title, gone_at=gone_at)
    for words, gone in [("kernel", True), ('"kernel mutex"', True), ("kernel mutex", False)]:
        whole = find(builder, words, limit=99, gone=gone)
        assert sorted(map(int, whole)) == list(range(0, 50, 1 if gone else 3))
        paged, totals = [], []
        while not totals or len(paged) < totals[-1]:
            found = search(builder.catalog, words, Selection(gone=gone), 7, len(paged), config)
            paged += [result["url"].rpartition("/")[2] for result in found.results]
            totals.append(found.total)
            assert found.total <= len(whole) and found.is_exact == (found.total == len(whole))
        assert (paged, totals[0]) == (whole, 12)


def test_the_command_says_when_its_count_is_a_lower_bound(builder, capsys):
    for n in range(4):
        add(builder, n, "notes", pagetype="pdf")
    for most, line in [(3, "\nMore than 3 matches. For the next, add --offset 1."), (4, "\n4 mat")]:
        command = ["search", "notes", "-n", "1", "-s", f"NETRES_SEARCH_COUNT_LIMIT={most}"]
        assert main([*command, *builder.options]) == 0
        assert line in capsys.readouterr().out
        assert main([*command, "--json", *builder.options]) == 0
        (result,) = json.loads(capsys.readouterr().out)
        assert (result["total"], result["total_exact"]) == (most, most == 4)


def test_a_crawl_narrows_the_results_by_either_way_of_asking(builder, monkeypatch):
    ids = [add(builder, n, "notes", pagetype="pdf") for n in range(8)]
    catalog = builder.catalog
    catalog.rows("INSERT INTO crawls (name, spider, rules) VALUES ('a', '', ''), ('b', '', '')")
    visits = [(2, "stored", None), (1, "failed", None), (1, "queued", "stored"), (1, "gone", None)]
    for id_, visit in zip(ids[4:], visits, strict=True):
        catalog.rows(
            "INSERT INTO visited (crawl_id, outcome, previous, key, url, host, role) "
            "SELECT ?, ?, ?, key, url, host, 'page' FROM fileinfo WHERE id = ?",
            [*visit, id_],
        )
    assert find(builder, "notes", crawl="a") == ["6", "7"]
    monkeypatch.setattr(matches, "_PART", 1)
    monkeypatch.setattr(matches, "_PARTS_IN_A_SCAN", 1)
    assert find(builder, "notes", crawl="a") == ["6", "7"]
    assert find(builder, "notes", crawl=["a", "b"]) == ["4", "6", "7"]
    assert find(builder, "notes", crawl="a", language="fr") == []


@pytest.mark.parametrize("part", [1, 3])
def test_any_crawl_gives_its_own_matches_in_the_order_of_all(builder, monkeypatch, part):
    """Three items in four have one score, so the batches end among equals."""
    ids = [add(builder, n, "notes " * (1 if n % 4 else 2 + n), pagetype="pdf") for n in range(40)]
    crawls = {
        "empty": [],
        "sparse": [7, 36],
        "dense": [n for n in range(40) if n % 7],
        "ranked_last": [n for n in range(25, 40) if n % 4],
        "ranked_first": [32, 36],
    }
    for name, members in crawls.items():
        sql = "INSERT INTO crawls (name, spider, rules) VALUES (?, '', '') RETURNING id"
        with builder.catalog.transaction():
            crawl_id = builder.catalog.value(sql, [name])
            builder.catalog.among(
                "INSERT INTO visited (crawl_id, outcome, key, url, host, role) "
                "SELECT ?, 'stored', key, url, host, 'page' FROM fileinfo WHERE id IN ({each})",
                [ids[n] for n in members],
                [crawl_id],
            )
    ranked = find(builder, "notes", limit=40)
    monkeypatch.setattr(matches, "_PART", part)
    monkeypatch.setattr(matches, "_PARTS_IN_A_SCAN", 3)
    monkeypatch.setattr(matches, "_SAMPLE", 2)
    assert len(ranked) == 40 and find(builder, "notes", limit=40) == ranked
    several = [["sparse", "ranked_first"], ["empty", "ranked_last", "absent"], ["dense", "sparse"]]
    for names in [["absent"], *([name] for name in crawls), *several]:
        wanted = [n for n in ranked if any(int(n) in crawls.get(name, []) for name in names)]
        pages = [find(builder, "notes", 7, offset, crawl=names) for offset in range(0, 40, 7)]
        assert [n for page in pages for n in page] == wanted, names
        assert search(builder.catalog, "notes", Selection(crawl=names)).total == len(wanted)


def test_merged_segments_answer_as_a_scan_of_the_texts_does(builder, monkeypatch):
    for name, value in {"_PAGE": 8, "_FULL": 700, "_GROWTH": 3, "_SPARE_ITEMS": 0}.items():
        monkeypatch.setattr(segments, name, value)
    monkeypatch.setattr(index, "_BATCH_ITEMS", 2)
    chance, texts = random.Random(2), {}

    def sentence(length):
        return " ".join(chance.choices(["ab", "cd", "ef", "数", "据"], k=length))

    for _ in range(4):
        for name in map(str, chance.sample(range(24), 15)):
            texts[name] = sentence(40)
            builder.catalog.rows("UPDATE collection SET revision = revision + 20000")
            add(builder, name, texts[name], pagetype="pdf")
        for length in [1, 2, 3, 4, 5, 6] * 3:
            phrase = sentence(length)
            having = sorted(name for name, text in texts.items() if phrase in text)
            assert sorted(find(builder, f'"{phrase}"', limit=99)) == having, phrase
    assert 1 < builder.catalog.value("SELECT count(*) FROM search_segments") < 8


def test_a_question_is_found_and_quoted_by_what_its_reader_sees(builder):
    text = (
        "See [the `ls` manual](https://man.example/ls_%281%29) for details.\n\n"
        "![a screenshot](https://i.imgur.example/x.png)\n\n```bash\nls -l\n```"
    )
    answer = Answer("请看[官方](http://docs.example/zh)文档，或 https://bare.example/faq")
    add(builder, "q", "", pagetype="quiz", question=Question("Listing", text, answers=(answer,)))
    for words in ('"the ls manual for details"', "官方文档", "screenshot", "bare.example"):
        assert find(builder, words) == ["q"], words
    for words in ("imgur", "bash", "docs", "png"):
        assert find(builder, words) == [], words
    (result,) = search(builder.catalog, "details").results
    assert "See the ls manual for details. a screenshot ls -l 请看官方文档" in result["snippet"]


@pytest.mark.parametrize(
    ("post", "shown"),
    [
        ("[![logo](http://a.example/l.png)](http://a.example/) up", "logo up"),
        ("![](http://a.example/l.png)", ""),
        ("[a[0] and `]`](http://a.example/(x)) b", "a[0] and ] b"),
        ("[1)](mailto:a@a.example), [x] y](http://a.example/)", "1), [x] y"),
        ("handlers[0](event), *p, a_b_c, 2 > 1", "handlers[0](event), *p, a_b_c, 2 > 1"),
        ("`[x](http://a.example/)` and `` `x` ``", "[x](http://a.example/) and `x`"),
        (
            "````md\n```\n> [x](http://a.example/)\n````\n~~no~~",
            "```\n> [x](http://a.example/)\nno",
        ),
        ("- one\n2. two\n> > said", "one\n2. two\nsaid"),
        ("> ```sh\n> a > b\n> ```\n`c`", " a > b\nc"),
        ("| a | `b` |\n| --- | --- |\n| c \\| d | e |", "a\tb\nc | d\te"),
        (
            "two\nlines\n<http://a.example/> on\n\n<http://b.example/>",
            "two\nlines\n on\n\n<http://b.example/>",
        ),
        ("[" * 3000 + "`" * 3000, "[" * 3000 + "`" * 3000),
    ],
    ids=range(12),
)
def test_a_post_loses_its_marks_and_nothing_else(post, shown):
    assert unmarked(post) == shown


def test_results_are_marked_and_narrowed_by_their_fields(builder, capsys):
    def ask(name, text, author, published, **row):
        question = Question("notes", text, author=author, published=published)
        add(builder, name, "", pagetype="quiz", question=question, **row)

    chinese = "数据库系统按页存放记录，索引让查询不必读完整张表。"
    ask("first", chinese, "Li_Ming", "2020-05-01T23:00:00")
    ask("copy", chinese, "Li Ming", "2020-05-02", duplicate_of=1)
    ask("gone", "other words", None, None, gone_at=FETCHED)
    for filters, names in [
        ({"language": "ZH"}, ["copy", "first"]),
        ({"author": "li_m"}, ["first"]),
        ({"published_until": date(2020, 5, 1)}, ["first"]),
        ({"published_since": date(2020, 5, 2)}, ["copy"]),
        ({"near_duplicates": False, "gone": False}, ["first"]),
    ]:
        assert sorted(find(builder, "notes", **filters)) == names, filters
    assert main(["search", "notes", *builder.options]) == 0
    out = capsys.readouterr().out
    assert all(mark in out for mark in ("[quiz, gone]", "duplicate of item 1]", "3 matches"))


def test_titles_frequent_words_and_rare_words_weigh_more(builder):
    filler = " filler" * 200
    add(builder, "once", "kernel" + filler)
    add(builder, "often", "kernel " * 9 + filler)
    add(builder, "title", filler, title="Kernels")
    assert find(builder, "kernel") == ["title", "often", "once"]
    add(builder, "common", "kernel " * 9 + "mutex" + filler)
    add(builder, "rare", "mutex " * 9 + "kernel" + filler)
    assert find(builder, "kernel mutex") == ["rare", "common"]


def test_the_best_match_is_found_behind_more_matches_than_are_counted(builder):
    for n in range(20):
        add(builder, n, "kernel" + " filler" * 300)
    add(builder, "often", "kernel " * 30 + " filler" * 300)
    add(builder, "title", "filler", title="kernel")
    update_index(builder.catalog, builder.store)
    found = search(builder.catalog, "kernel", limit=1, config=Config(search_count_limit=1))
    assert found.results[0]["url"].endswith("/title")
    pages = [find(builder, "kernel", limit=4, offset=offset) for offset in range(0, 28, 4)]
    assert [name for page in pages for name in page] == ["title", "often", *map(str, range(20))]


def test_type_and_host_narrow_the_results(builder):
    add(builder, "page", "notes")
    add(builder, "file", "notes", pagetype="pdf")
    builder.add("http://课件.example:81/other", "notes")
    assert find(builder, "notes", pagetype="pdf") == ["file"]
    assert find(builder, "notes", host="课件.EXAMPLE") == ["other"]
    assert find(builder, "notes", pagetype="pdf", host="课件.example") == []
    builder.add("http://www.site.example/twin", "notes", pagetype="doc")
    assert sorted(find(builder, "notes", pagetype=["doc", "pdf"], host="site.example")) == [
        "file",
        "twin",
    ]
    for bad in ({"pagetype": "x' OR 1"}, {"host": "a b\0"}):
        with pytest.raises(NetresError):
            find(builder, "notes", **bad)


def test_the_end_of_a_long_query_counts(builder):
    words = " ".join(f"word{n}" for n in range(60))
    run = "".join(chr(0x4E00 + 7 * n) for n in range(60))
    add(builder, "whole", f"{words} last {run}末")
    add(builder, "short", f"{words} {run}")
    assert find(builder, f"{words} last") == find(builder, f"{run}末") == ["whole"]
    with pytest.raises(NetresError, match="over 1,000 characters"):
        find(builder, words * 3)


def test_no_query_is_a_syntax_error(builder):
    add(builder, "page", "near and not title " + "x" * 5000)
    for words in ('NEAR(" AND', "title:*", "'not' & !\\", "_title_ %? \0\udcff", "x" * 900):
        assert find(builder, words) == ["page"], words
    for words in ("", '"', "_type_webpage", "课" * 900, " ".join(map(str, range(250)))):
        assert find(builder, words) == []
    assert find(builder, "near", limit=10**30) == ["page"]
    assert find(builder, "near", offset=10**30) == []


def test_a_changed_or_deleted_item_no_longer_matches(builder):
    add(builder, "page", "apples")
    doomed = add(builder, "doomed", "apples")
    assert find(builder, "apples") == ["page", "doomed"]
    add(builder, "page", "pears")
    builder.delete(doomed)
    assert search(builder.catalog, "apples").total == 0
    assert pending(builder.catalog) == update_index(builder.catalog, builder.store) == 1
    assert (find(builder, "apples"), find(builder, "pears")) == ([], ["page"])


def test_outdated_versions_do_not_pile_up(builder, monkeypatch):
    monkeypatch.setattr(segments, "_SPARE_ITEMS", 0)
    for n in range(12):
        add(builder, "page", f"same version{n}")
        assert find(builder, f"version{n}") == ["page"]
    assert segments.indexed_items(builder.catalog) == 1


def test_rows_that_vanish_while_being_indexed_cost_nothing_else(builder, monkeypatch):
    ids = [add(builder, name, "old") for name in ("kept", "deleted", "replaced")]
    read = index.with_extract

    def meddling(catalog, store, item, config):
        if item.id == ids[0]:
            builder.delete(ids[1])
            add(builder, "replaced", "new")
        return read(catalog, store, item, config)

    monkeypatch.setattr(index, "with_extract", meddling)
    assert (find(builder, "old"), find(builder, "new")) == (["kept"], ["replaced"])


def test_indexing_resumes_and_two_at_once_index_each_item_once(builder, monkeypatch):
    monkeypatch.setattr(index, "_BATCH_ITEMS", 3)
    for n in range(40):
        add(builder, n, "word")
    steps = []
    assert update_index(builder.catalog, builder.store, steps.append, most=7) == 7
    assert (steps, pending(builder.catalog)) == ([3, 3, 1], 33)
    with builder.another() as other, ThreadPoolExecutor() as pool:
        assert sum(pool.map(lambda b: update_index(b.catalog, b.store), (builder, other))) == 33
    assert find(builder, "word", limit=99) == [str(n) for n in range(40)]


def test_a_book_is_searchable_to_its_end(builder):
    text = "".join(random.Random(1).choices([chr(0x4E00 + n) for n in range(250)], k=120_000))
    add(builder, "book", text + "最后一章", pagetype="pdf")
    add(builder, "numbers", " ".join(map(str, range(10**6, 10**6 + 150_000))), pagetype="pdf")
    assert (find(builder, "最后一章"), find(builder, '"1149998 1149999"')) == (
        ["book"],
        ["numbers"],
    )


@pytest.mark.parametrize(
    ("text", "words", "marked"),
    [
        ("ﬁne Straße: ＲＵＮＳ running, runt", "run", ["ＲＵＮＳ", "running"]),
        ("😀 安裝軟 件包之後", "软件包 安装", ["安裝軟 件包"]),
        ("alpha " + "filler " * 5000 + "alpha studies " * 1, "study alpha", ["alpha", "studies"]),
        ("字" * 1999 + "课程" + "字" * 3000, "课程", ["课程"]),
        ("runt " * 9000 + "runs", "run", ["runs"]),
        ("a path in the os, then os.path", "os.path", ["path", "os", "os.path"]),
        ("nothing here " * 50, "absent", []),
    ],
    ids=range(7),
)
def test_a_snippet_marks_the_words_as_the_text_spells_them(text, words, marked):
    shown, marks, _ = snippet(text, read_query(words))
    assert [shown[start:end] for start, end in marks] == marked
    assert 0 < len(shown) <= 202 and shown.strip("…") in text


def test_the_command_indexes_by_itself_and_prints_no_escapes(builder, capsys):
    add(builder, "a", "the \x1b[2J课程 notes", title="T\x1b]0;x\x07", pagetype="pdf")
    assert main(["search", "课程", "note", *builder.options]) == 0
    out = capsys.readouterr().out
    assert "课程 notes" in out and "\x1b" not in out
    assert main(["search", "notes", "--json", "--type", "pdf", *builder.options]) == 0
    (result,) = json.loads(capsys.readouterr().out)
    assert result["snippet"][slice(*result["marks"][0])] == "notes"
