import gzip
from datetime import UTC, datetime

import pytest

from netres.web.sitemaps import read_sitemap
from netres.web.urls import parse

URL = parse("http://a.test/sitemap.xml")
XML = """<?xml version="1.0"?><!-- made by <hand> --><?xml-stylesheet href="s.xsl"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><lastmod>2024-05-01T08:00:00+08:00</lastmod><loc> http://a.test/1?a=1&amp;b=2&copy=3 </loc>
<image:image><image:loc>http://a.test/i.png</image:loc></image:image></url>
<!-- <url><loc>http://a.test/old</loc></url> -->
<url><loc><![CDATA[http://a.test/课]]></loc><lastmod>yesterday</lastmod></url>
<url><loc>ftp://a.test/</loc></url><url><loc>/3</loc><lastmod>2023</lastmod></url></urlset>"""


def entries(body, url=URL):
    return [(entry.url.href, entry.modified) for entry in read_sitemap(body, url).entries]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda raw: gzip.compress(raw) + b"junk"])
def test_entries(codec, pack):
    assert entries(pack(XML.encode(codec))) == [
        ("http://a.test/1?a=1&b=2&copy=3", datetime(2024, 5, 1, tzinfo=UTC)),
        ("http://a.test/%E8%AF%BE", None),
        ("http://a.test/3", datetime(2023, 1, 1, tzinfo=UTC)),
    ]


def test_index_with_a_prefix_and_a_cut_end():
    body = b"<s:sitemapindex xmlns:s='x'><s:sitemap><s:loc>/1.xml</s:loc></s:sitemap><s:loc>/2.x"
    assert read_sitemap(body, URL).is_index
    assert entries(body) == [("http://a.test/1.xml", None)]


@pytest.mark.parametrize(
    "body", [b"", b"\x1f\x8bjunk", b"<html><urlset>", b"<rss>urlset</rss>", b"Not found", b"\0\xff"]
)
def test_other_things_are_refused(body):
    assert read_sitemap(body, URL) is None


def test_list_of_urls_counts_only_under_the_name():
    body = b"\xef\xbb\xbfhttp://a.test/1\r\n\r\njunk\r\n"
    assert entries(body, parse("http://a.test/sitemap.txt")) == [("http://a.test/1", None)]
    assert read_sitemap(body, parse("http://a.test/links.txt")) is None


def test_entities_are_not_expanded():
    body = b'<!DOCTYPE urlset [<!ENTITY e "word">]><urlset><url><loc>/&e;</loc></url></urlset>'
    assert entries(body) == [("http://a.test/&e;", None)]


def test_gzip_is_read_only_to_the_size_limit():
    body = b"<urlset><url><loc>/1</loc></url>" + b" " * (51 << 20) + b"<url><loc>/2</loc></url>"
    assert entries(gzip.compress(body, 1)) == [("http://a.test/1", None)]
