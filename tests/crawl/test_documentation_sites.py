"""Whole crawls of real sites: Debian's documentation packages, served on loopback."""

import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest

from netres.web.page import read_page
from netres.web.urls import parse

PYTHON = Path("/usr/share/doc/python3.11/html")
POSTGRESQL = Path("/usr/share/doc/postgresql-doc-15/html")
REFERENCE = Path("/usr/share/debian-reference")


def serve(new_site, *folders):
    if not all(folder.is_dir() for folder in folders):
        pytest.skip("Debian's documentation packages are not installed")
    sites = [new_site() for _ in folders]
    for site, folder in zip(sites, folders, strict=True):
        site.folder(folder)
    return sites


def wget_pages(sites, folder):
    if not shutil.which("wget"):
        pytest.skip("wget is not installed")
    seeds = [site.url("/index.html") for site in sites]
    subprocess.run(["wget", "-q", "-r", "-l", "inf", "-A", "html", *seeds], cwd=folder, check=False)
    for site in sites:
        site.log.clear()
    found = (path.relative_to(folder) for path in folder.glob("127.*/**/*.html"))
    return {f"http://{path}" for path in found}


def test_webpage_stores_what_wget_finds_with_absurdly_small_filters_too(netres, new_site, tmp_path):
    sites = serve(new_site, PYTHON, POSTGRESQL, REFERENCE)
    expected = wget_pages(sites, tmp_path)
    assert len(expected) > 1700
    seeds = [site.url("/index.html") for site in sites]
    small = {"NETRES_BLOOM_CAPACITY": 10, "NETRES_BLOOM_ERROR_RATE": 0.5, "NETRES_LRU_SIZE": 50}
    for name, settings in (("small", small), ("webpage", {})):
        netres.crawl("webpage", seeds=seeds, offsite="none", crawl=name, **settings)
        assert {unquote(url) for url in netres.stored("webpage")} == expected
        for site in sites:
            assert set(site.fetched().values()) == {1}
            site.log.clear()
        stored = netres.json("status")["crawls"][-1]["outcomes"]["stored"]
        assert stored == len(expected)
    netres.verify()


def test_pdf_stores_the_reference_byte_for_byte(netres, new_site):
    (site,) = serve(new_site, REFERENCE)
    netres.crawl("pdf", seeds=site.url("/index.html"), offsite="none")
    pdfs = {site.url(f"/{path.name}"): path for path in REFERENCE.glob("*.pdf")}
    assert len(pdfs) == 2 and netres.stored() == set(pdfs)
    for url, path in pdfs.items():
        assert netres.content(url) == path.read_bytes()


def test_a_chinese_keyword_keeps_just_the_items_that_have_it(netres, new_site):
    (site,) = serve(new_site, REFERENCE)
    netres.crawl("combined", seeds=site.url("/index.html"), offsite="none", keywords="软件包")
    pages = {site.url(f"/{path.name}"): path.read_bytes() for path in REFERENCE.glob("*.html")}
    having = {url for url, body in pages.items() if "软件包" in read_page(body, parse(url)).text}
    assert 5 < len(having) < len(pages) and netres.stored("webpage") == having
    assert netres.stored("pdf") == {site.url("/debian-reference.zh-cn.pdf")}
    assert netres.outcome(site.url("/debian-reference.en.pdf")) == "keyword_miss"


def test_quiz_stores_only_the_solved_saved_qapages(netres, site, shared_data):
    pages = sorted((shared_data / "sites/qa/qapage").glob("*.html"))
    for page in pages:
        site.add(f"/{page.name}", page.read_bytes())
    site.page("/", links=[f"/{page.name}" for page in pages])
    netres.crawl("quiz", seeds=site.url("/"), offsite="none")
    assert netres.stored("quiz") == {site.url(f"/{p.name}") for p in pages if "-solved" in p.name}
    assert len(netres.stored()) == 2
    assert netres.outcome(site.url("/mslearn-unsolved.html")) == "unsolved"
