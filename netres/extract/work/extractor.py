"""From one stored file to its record. This runs parsers on untrusted files: call it in a child."""

import hashlib
import re
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from netres.catalog.extract_queue import LinkingPage, Source
from netres.catalog.extracts import EXTRACTED, Extract
from netres.catalog.templates import shared_part
from netres.extract import article
from netres.extract.article import read_article
from netres.extract.documents.document import is_telling
from netres.extract.documents.record import DocumentRecord, read_record
from netres.extract.language import language_of
from netres.extract.qa.question import Question
from netres.extract.work import minhash
from netres.html.dom import Parsed, Tree, parse_html
from netres.html.encodings import decode
from netres.html.hints import Hint
from netres.html.page import Page
from netres.links.sharing import direct_url
from netres.links.stated import Links, distinct
from netres.model.outcomes import DOCUMENT_TYPES, HTML_TYPES
from netres.model.url_secrets import without_secrets, without_secrets_of
from netres.model.urls import parse, parse_stored
from netres.rights.inheritance import PageLicense
from netres.rights.licenses import license_named
from netres.rights.statements import NOTHING, read_markup, read_pdf
from netres.store.filetypes import identify, is_whole

# Raise the first number with any change to what a document or a question gives, or to this file.
# Every stored record is then derived again.
VERSION = 10 + article.VERSION

PROBLEMS = ("timeout", "too_large", "broken")
_LONGEST_FIELD = 1000
# A link that says what to do, or only the file's type or address, does not name the file.
_NO_NAME = re.compile(
    r"(?:[\W\d_]|click|here|download|link|view|open|file|pdf|docx?|pptx?|slides|notes|[km]i?b"
    r"|点击|点此|这里|下载|附件|查看|链接|预览)*+|https?://.*",
    re.I,
)
# In a list of files, the size and the date may follow the name within its link.
_SUFFIX = re.compile(
    r"\.(?:pdf|docx?|pptx?|ppsx?|rtf|wps)(?:[\s(（\[]*\d(?:(?!\.[a-z]).)*)?$", re.I
)


class Job(NamedTuple):
    source: Source
    file: Path | None = None  # None: make do with what the catalog holds
    crawled_text: str = ""  # a document's text, as the crawl read it
    ocr_pages: int = 0  # how many pages of a scan to read
    scans: list[str] | None = None  # what OCR read in this file before, page by page
    problem: str | None = None  # what an earlier try ran into. Then only a page's words are read
    template: frozenset[int] = frozenset()  # the lines that many pages of its host share


def extract_file(job: Job) -> Extract:
    """Derive an item's record. Raises FileNotFoundError if the file is not that of its row."""
    source = job.source
    # A page is read whole anyway. A document may be too large for that.
    body = job.file.read_bytes() if job.file and source.pagetype in HTML_TYPES else None
    if job.file and _digest(job.file, body) != source.sha256:
        raise FileNotFoundError(source.path)
    rights = _Rights(job)
    return rights.added_to(_content(job, body, rights))


def extract_files(jobs: list[Job]) -> list[Extract]:
    return list(map(extract_file, jobs))


def _digest(path: Path, body: bytes | None) -> str:
    if body is not None:
        return hashlib.sha256(body).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class _Rights:
    """Collects what a file says about its rights. A page's are read from the tree of its text."""

    def __init__(self, job: Job) -> None:
        self._source = job.source
        self._stated = read_pdf(job.file) if job.file and job.source.pagetype == "pdf" else NOTHING
        self._bequest: tuple[bytes, PageLicense] | None = None

    def read(self, page: Parsed | Tree) -> None:
        url = parse_stored(self._source.url)
        assert url is not None
        links = Links(page, url, self._source.encoding or "utf-8", frozenset(Hint), "")
        self._stated, self._bequest = read_markup(page.document, links.resolve), None
        if license := self._stated.license:
            linked = distinct(links.documents.values())
            self._bequest = url.key, PageLicense.over(license, url, linked)

    def added_to(self, extract: Extract) -> Extract:
        stated = self._stated
        if own := license_named((self._source.question or {}).get("license")):
            stated = stated._replace(license=own)
        return extract._replace(stated=stated, bequest=self._bequest)


def _searchable(body: bytes, encoding: str | None) -> article.Source:
    """Every encoding but UTF-16 keeps ASCII as it is."""
    is_wide = (encoding or "").startswith("utf-16")
    return article.Source(_stored_html(body, encoding).encode() if is_wide else body)


def _content(job: Job, body: bytes | None, rights: _Rights) -> Extract:
    source = job.source
    if source.question:
        if body and _searchable(body, source.encoding).may_state_rights:
            rights.read(parse_html(_stored_html(body, source.encoding)))
        return _question(job, Question.from_json(source.question))
    if source.pagetype in DOCUMENT_TYPES:
        return _document(job)
    if source.pagetype in HTML_TYPES:
        return _page(job, body, rights)
    return Extract(_fields(headline=_link_name(source), flag=source.flag))


def link_context(file: Path, linking: LinkingPage) -> str | None:
    """Return the words around the link, or the page's title if the page has lost the link."""
    page, target = _linking_page(file, linking.url, linking.encoding), parse(linking.link)
    links = (
        link for link in page.links if target and target.key in (link.key, direct_url(link).key)
    )
    return _field(next(map(page.link_context, links), page.title))


def _page(job: Job, body: bytes | None, rights: _Rights) -> Extract:
    source = job.source
    flag = None if source.flag in PROBLEMS else source.flag
    if body is None:
        return Extract(_fields(flag=job.problem), problem=job.problem)
    html = _stored_html(body, source.encoding)
    searchable = _searchable(body, source.encoding)
    visit = rights.read if searchable.may_state_rights else None
    if job.problem:
        page = parse_html(html)
        if visit:
            visit(page)
        text = without_secrets_of(html, page.text)
        return _extract(_fields(flag=flag), text, problem=job.problem)
    found = read_article(html, source.url, job.template, searchable, visit)
    fields = _fields(
        headline=found.headline,
        author=found.author,
        published=found.published,
        language=found.language,
        flag=flag,
    )
    texts = found.text, found.markdown, found.visible
    text, markdown, visible = (without_secrets_of(html, one) for one in texts)
    extract = _extract(fields, text, markdown, visible)
    return extract._replace(lines=found.lines, shared=shared_part(job.template, found.lines))


def _question(job: Job, question: Question) -> Extract:
    text = question.full_text
    fields = _fields(
        headline=question.title,
        author=question.author,
        published=question.published,
        language=language_of(text),
    )
    parts = [f"# {question.title}", question.text]
    for answer in question.answers:
        parts += ["## Accepted answer" if answer.accepted else "## Answer", answer.text]
    markdown = "\n\n".join(filter(None, parts))
    return _extract(fields, _storable(text), _storable(markdown), problem=job.problem)


def _document(job: Job) -> Extract:
    source, found, whole = job.source, DocumentRecord(flag=job.problem), True
    if job.file and not job.problem:
        name = source.original_name or ""
        with job.file.open("rb") as file:
            filetype = identify(file, name)
            whole = filetype is not None and is_whole(file, filetype)
        found = DocumentRecord(flag="broken")
        if filetype:
            found = read_record(job.file, filetype, name, job.scans, job.ocr_pages)
    problem = found.flag if found.flag in PROBLEMS else None
    if job.file is None or problem:
        # Make do with the crawl's text and with what OCR has read.
        crawled = "" if source.flag == "garbled" else job.crawled_text
        text = "\n".join(filter(None, (crawled, *(job.scans or ()))))
        flag = source.flag if text else source.flag or problem
        found = DocumentRecord(text=text, flag=flag, language=language_of(text), scans=job.scans)
    fields = _fields(
        headline=found.headline or _link_name(source),
        author=found.author,
        published=found.published,
        language=found.language,
        pages=found.pages,
        ocr_pages=None if found.scans is None else len(found.scans),
        flag=found.flag if whole or problem else "broken",
        problems=found.problems,
    )
    extract = _extract(fields, _storable(found.text), _storable(found.markdown), problem=problem)
    signature = extract.signature if is_telling(found.text) else None
    return extract._replace(signature=signature, scans=found.scans)


def _link_name(source: Source) -> str | None:
    name = _SUFFIX.sub("", (source.anchor or "").strip())
    return None if _NO_NAME.fullmatch(name) else name


def _fields(**values: object) -> dict[str, Any]:
    """Clean these values for the catalog, and add None for the other extracted fields."""
    assert values.keys() <= {*EXTRACTED}
    cleaned = {name: _field(v) if isinstance(v, str) else v for name, v in values.items()}
    return dict.fromkeys(EXTRACTED) | cleaned


def _extract(
    fields: dict[str, Any],
    text: str,
    markdown: str = "",
    visible: str = "",
    problem: str | None = None,
) -> Extract:
    words = minhash.words_of(text)
    fields = fields | {"words": len(words)}
    return Extract(
        fields, text, markdown or text, visible or text, minhash.signature(words), problem
    )


def _storable(text: str) -> str:
    """No database takes a NUL, or half a surrogate pair. A parsed page has neither."""
    try:
        text.encode()
    except UnicodeEncodeError:
        text = text.encode(errors="ignore").decode()
    return text.replace("\0", "")


def _field(value: str | None) -> str | None:
    return without_secrets(_storable(value or ""))[:_LONGEST_FIELD].strip() or None


def _stored_html(body: bytes, encoding: str | None) -> str:
    """Decodes a page as the crawl decoded it."""
    if encoding in (None, "utf-8"):
        return decode(body, f"text/html; charset={encoding}")[0]
    return body.decode(encoding, "replace").removeprefix("\ufeff").replace("\0", "")


def stored_page(file: Path, href: str, encoding: str | None) -> Page:
    """Parse a stored page, in the encoding that the crawl found for it."""
    url = parse_stored(href)
    assert url is not None
    return Page(_stored_html(file.read_bytes(), encoding), url, encoding or "utf-8")


# One page links to many documents, whose ids are then close together.
_linking_page = lru_cache(maxsize=2)(stored_page)
