"""A document whose reading failed in the crawl is not lost for that."""

import json

from netres.demo.documents import make_docx

# Enough words to take any machine over a millisecond.
TEXT = "Shortest paths in a graph.\n" * 3000


def test_retry_reads_it_again_whether_it_was_stored_or_missed_the_keywords(netres, site):
    crawls = {"plain": {}, "picky": {"keywords": "graph"}}
    urls = {name: site.url(f"/{name}.docx") for name in crawls}
    for name, rules in crawls.items():
        site.add(f"/{name}.docx", make_docx(name, TEXT), etag=True)
        rules |= {"seeds": urls[name], "crawl": name}
        assert "netres retry" in netres.crawl("doc", NETRES_EXTRACT_SECONDS=0.001, **rules).text
    unread = netres.item(urls["plain"])
    assert (unread["flag"], netres.outcome(urls["picky"])) == ("timeout", "keyword_miss")

    netres.run("retry")
    for rules in crawls.values():
        assert "netres retry" not in netres.crawl("doc", **rules).text
    assert netres.sql("SELECT id, title, flag FROM fileinfo ORDER BY id") == [
        (unread["id"], "plain", None),
        (netres.item(urls["picky"])["id"], "picky", None),
    ]
    assert netres.item(urls["plain"])["revision"] > unread["revision"]  # so cursors hear of it
    records = map(json.loads, netres.run("export").out.splitlines())
    assert [TEXT.strip() in record["text"] for record in records] == [True, True]
    netres.verify()
