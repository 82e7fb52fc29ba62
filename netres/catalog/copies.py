"""`rel=canonical` makes a page a duplicate of its original, if their content agrees.

Either may be stored first. The other's content is read from its file, so that a page with no
canonical link costs nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from netres.catalog.base import Catalog
from netres.catalog.crawls import stored_url
from netres.catalog.fileinfo import FileInfoWriter
from netres.catalog.records import PageResult
from netres.rules.redundancy import Evidence, is_copy
from netres.web.page import read_page
from netres.web.prose import read_prose
from netres.web.urls import Url

ReadFile = Callable[[str], bytes]  # by its path in the store; empty if it cannot be read
_PAGES = "pagetype IN ('webpage', 'quiz')"
_MOST_COPIES = 50  # a page that more than so many call canonical is a site's front page


@dataclass(slots=True)
class Copies:
    """For one transaction."""

    catalog: Catalog
    crawl_id: int
    read_file: ReadFile
    originals: dict[bytes, bytes] = field(default_factory=dict)  # by the key of each copy

    def find(self, results: Sequence[PageResult]) -> None:
        """Before the results' rows are written."""
        new = {
            result.url.key: (result, record)
            for result in results
            for record in result.records
            if record.url.key == result.url.key and record.pagetype in ("webpage", "quiz")
        }
        read: dict[bytes, Evidence | None] = {}

        def page(key: bytes) -> Evidence | None:
            if key not in read:
                if key not in new:
                    read[key] = self._stored(key)
                else:
                    result, record = new[key]
                    read[key] = result.evidence or self._read(
                        record.url, record.path, record.encoding
                    )
            return read[key]

        for result, _ in new.values():
            if (copy := result.evidence) and copy.canonical:
                self._compare(result.url, copy, page(copy.canonical.key))
        earlier: dict[bytes, list[str]] = {}
        for canonical, href in self.catalog.among(
            "SELECT p.canonical, f.url FROM prose p JOIN fileinfo f ON f.key = p.key "
            "WHERE p.crawl_id + 0 = ? AND p.canonical IN ({each})",
            list(new),
            [self.crawl_id],
        ):
            earlier.setdefault(canonical, []).append(href)
        for key, hrefs in earlier.items():
            for url in map(stored_url, hrefs if len(hrefs) <= _MOST_COPIES else ()):
                if url.key not in new and (copy := page(url.key)):
                    self._compare(url, copy._replace(canonical=new[key][0].url), page(key))

    def mark(self, writer: FileInfoWriter) -> None:
        for copy, original in self.originals.items():
            rows = writer.find([copy, original])
            if len(rows) == 2 and not rows[original].gone_at:
                writer.mark_duplicate(rows[copy], rows[original])

    def _compare(self, url: Url, copy: Evidence, original: Evidence | None) -> None:
        if copy.canonical and original and is_copy(copy, url, original.prose, original.title):
            self.originals[url.key] = copy.canonical.key

    def _stored(self, key: bytes) -> Evidence | None:
        sql = f"SELECT url, path, encoding FROM fileinfo WHERE key = ? AND {_PAGES}"
        row = self.catalog.one(sql, [key])
        return self._read(stored_url(row[0]), row[1], row[2]) if row else None

    def _read(self, url: Url, path: str, encoding: str | None) -> Evidence:
        page = read_page(self.read_file(path), url, f"text/html; charset={encoding or ''}")
        return Evidence(read_prose(page), page.title)
