"""netres' spider loader finds what Scrapy's does, and loads a built-in spider alone."""

import subprocess
import sys

import pytest
from scrapy import spiderloader

from netres.engine.specs import project_settings
from netres.engine.spider_loader import SpiderLoader
from tests.support.process import ROOT


def test_it_finds_the_spiders_that_scrapy_finds():
    settings = project_settings({})
    ours, theirs = SpiderLoader(settings), spiderloader.SpiderLoader(settings)
    assert [*map(ours.load, ours.list())] == [*map(theirs.load, theirs.list())] != []


@pytest.mark.parametrize("name", ["", "nothing", "base", "importer", "a.b", "../pdf"])
def test_a_file_is_no_spider(name):
    with pytest.raises(KeyError):
        SpiderLoader(project_settings({})).load(name)


def test_a_project_with_its_own_spiders_has_only_those():
    with pytest.raises(KeyError):
        SpiderLoader(project_settings({"SPIDER_MODULES": "spiders.pdf"})).load("webpage")


def test_a_built_in_spider_is_loaded_without_the_others():
    code = (
        "import sys; from scrapy.settings import Settings; "
        "from netres.engine.spider_loader import SpiderLoader; "
        "SpiderLoader(Settings({'SPIDER_MODULES': ['spiders']})).load('webpage'); "
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert {one for one in loaded if one.startswith("spiders.")} == {
        "spiders.base",
        "spiders.webpage",
    }
