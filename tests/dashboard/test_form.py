"""The form's values, as the crawl's own readers then take them."""

import pytest

from netres.config import Config
from netres.dashboard.form import SPIDERS, read_form
from netres.errors import NetresError
from netres.lists import read_seeds, read_words


def arguments(**form):
    command = read_form({"spider": "webpage", "seeds": "http://a.test/"} | form)
    return dict(argument.split("=", 1) for argument in command.arguments)


def test_values_reach_the_crawl_as_they_were_meant():
    found = arguments(
        seeds="http://a.test/map/39.9,116.4\r\nHTTPS://b.test , http://c.test/,http://d.test/",
        keywords=["TCP/IP，数据 结构", "-s x=1", "C++\0"],
        limit=50,
    )
    assert [url.href for url in read_seeds(found["seeds"])] == [
        "http://a.test/map/39.9,116.4",
        *("https://b.test/", "http://c.test/", "http://d.test/"),
    ]
    assert read_words(found["keywords"]) == ["TCP/IP", "数据 结构", "-s x=1", "C++"]
    assert found["limit"] == "50"
    assert arguments(keywords=" , ", limit="").keys() == {"seeds"}


def test_no_value_makes_the_crawl_read_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "http:").mkdir()
    for name in ("notes", "notes,", "notes,,", "notes.txt", "a,b", "a,b,", "http:/notes"):
        (tmp_path / name).write_text("http://secret.test/")
    for words in ("notes", "notes,", "notes.txt", '"notes"', "a,b", "http:/notes"):
        assert read_words(arguments(keywords=words)["keywords"]) == words.strip('",').split(",")
    assert [url.host for url in read_seeds(arguments(seeds="http://notes")["seeds"])] == ["notes"]
    for path in (f"{tmp_path}/notes", "./notes", "../notes", "~/notes", f'"{tmp_path}/notes"'):
        with pytest.raises(NetresError, match="is a path"):
            arguments(keywords=path)
    for seeds in ("notes.txt", f"{tmp_path}/notes", f"file://{tmp_path}/notes", "http:/notes"):
        with pytest.raises(NetresError, match="not a URL"):
            arguments(seeds=seeds)


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ({"spider": "--help"}, "no spider"),
        ({"spider": "focused"}, "needs a topic"),
        ({"seeds": " "}, "needs seeds"),
        ({"seeds": "http://"}, "not a URL"),
        ({"seeds": "http://me:hunter2@a.test/"}, "password"),
        ({"seeds": "ftp://me:hunter2@a.test/"}, "not a URL"),
        ({"seeds": [f"http://a.test/{n}" for n in range(9000)]}, "put them in a file"),
        ({"seeds": {"a": 1}}, "not text"),
        ({"limit": "0"}, "whole number"),
        ({"limit": True}, "not text"),
        ({"crawl": "../x"}, "cannot be named"),
        ({"sites": "x"}, "no field"),
    ],
)
def test_a_bad_value_is_refused_with_its_remedy(form, said):
    with pytest.raises(NetresError, match=said) as refusal:
        arguments(**form)
    assert "hunter2" not in str(refusal.value)


def test_the_form_offers_every_spider_as_it_is():
    from scrapy.settings import Settings
    from scrapy.spiderloader import SpiderLoader

    settings = Settings()
    settings.setmodule("netres.settings")
    loader = SpiderLoader.from_settings(settings)
    assert {spider.name for spider in SPIDERS} == set(loader.list())
    for spider in SPIDERS:
        real = loader.load(spider.name)()
        real.settings = settings
        spec = real.spec(Config())
        assert bool(spider.built_in) == bool(spec.built_in), spider.name
        assert spider.needs_keywords == spec.best_first, spider.name
