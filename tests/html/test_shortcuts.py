"""The quick ways to read a page give what the full ones do."""

import pytest

from netres.extract.article import Source
from netres.html.hints import Hint, find_hints, folded
from netres.html.values import absolute
from netres.model.urls import parse, resolve


@pytest.mark.parametrize("hint", Hint)
@pytest.mark.parametrize("space", "= \n\t")
def test_one_hint_is_found_in_any_spelling(hint, space):
    for sign in hint.value:
        source = f"<a {sign.upper().replace('=', space)}>".encode()
        assert Source(source).may_state_rights == (hint is Hint.RIGHTS)
        assert hint in find_hints(folded(source))


def test_a_sign_is_found_inside_another():
    source = Source(b"<p DATA-Author=ann itemprop=datePublished>The license is in the file.</p>")
    assert source.signs == {"author", "data-author", "published", "datepublished"}
    assert not source.may_state_rights


@pytest.mark.parametrize("html", ["", "<", "<p>树 < 2</p><br/></b><</"])
@pytest.mark.parametrize("sign", ["<", "</"])
def test_tags_are_counted_in_the_bytes_as_in_the_text(html, sign):
    assert Source(html.encode("gb18030")).count(sign) == html.count(sign)


@pytest.mark.parametrize(
    "href",
    [
        "https://b.example/notes/a.pdf?x=1&y=2",
        "https://b.example/a?phpsessid=0123456789abcdef&y=2",
        "https://B.example:443/a/../b",
        "https://b.example",
        "https://ann:secret@b.example/",
        "notes/a.pdf",
        "/notes/v1.2/a_b.pdf",
        "/notes/../a.pdf",
        "/notes/./a..",
        "http://a.example/notes/",
        "http://a.example.org/notes/",
        "/notes/第一讲",
    ],
)
def test_a_link_is_the_url_that_a_crawl_would_store(href):
    base = parse("http://a.example/course/")
    assert absolute(f"{href}#part", base) == f"{resolve(href, base).href}#part"
