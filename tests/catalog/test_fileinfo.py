"""Which of the rows with one content is the first, as they go and come back."""

from netres.catalog import fileinfo
from netres.catalog.records import Record
from netres.web.urls import parse
from tests.support.collections import builder as builder


class Origin:
    referrer = anchor = None


def test_the_first_of_a_content_is_a_row_that_is_not_gone(builder):
    catalog = builder.catalog

    def commit(new="", gone="", back=""):
        """Each letter is a URL. Returns whom each duplicate points to."""
        urls = {name: parse(f"http://example.edu/{name}") for name in new + gone + back}
        with catalog.transaction(), fileinfo.writing(catalog, 1.0) as writer:
            rows = writer.find([url.key for url in urls.values()])
            for name in gone:
                writer.mark_gone(rows[urls[name].key])
            writer.confirm([rows[urls[name].key] for name in back])
            sums = 1, "0" * 64, "path", b"same"
            writer.insert([(Record(urls[n], "webpage", "", "", *sums), Origin) for n in new])
        pairs = catalog.rows(
            "SELECT d.url, f.url FROM fileinfo d JOIN fileinfo f ON f.id = d.duplicate_of"
        )
        return {duplicate[-1]: first[-1] for duplicate, first in pairs}

    assert commit(new="abc") == {"b": "a", "c": "a"}
    assert commit(gone="ab") == {"a": "c", "b": "c"}
    assert commit(gone="c") == {"a": "c", "b": "c"}
    assert commit(back="b") == {"a": "b", "c": "b"}
    assert commit(gone="b", new="d") == {"a": "d", "b": "d", "c": "d"}  # the page has moved
    assert commit(back="a") == {"a": "d", "b": "d", "c": "d"}
    assert catalog.value("SELECT count(*) FROM fileinfo WHERE gone_at IS NULL") == 2
    assert catalog.value("SELECT max(revision) FROM fileinfo") == catalog.value(
        "SELECT revision FROM collection"
    )
