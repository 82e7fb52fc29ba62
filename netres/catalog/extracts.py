"""Stores what was derived from items' files: the texts in `extracts`, the fields in `fileinfo`."""

import json
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from zlib_ng import zlib_ng

from netres.catalog import rights, signatures, templates
from netres.catalog.base import Catalog, Row
from netres.catalog.fileinfo import take_revisions
from netres.model.fields import FIELDS, FROM_FILE
from netres.rights.inheritance import PageLicense
from netres.rights.statements import NOTHING, Rights, Stated

_STORED = """
SELECT e.id, e.sha256, e.version, e.fetched, e.row_state, f.revision, f.extracted,
    f.near_duplicate_of, m.changed, f.license, f.opt_out, e.fields, e.text, e.markdown, e.visible,
    m.signature, e.problem, e.scans
FROM extracts e JOIN fileinfo f ON f.id = e.id JOIN extract_marks m ON m.id = e.id
WHERE e.id IN ({each})
"""
_WRITE_EXTRACTS = """
INSERT INTO extracts VALUES {each} ON CONFLICT (id) DO UPDATE SET
    sha256 = excluded.sha256, version = excluded.version, problem = excluded.problem,
    fetched = excluded.fetched, row_state = excluded.row_state, fields = excluded.fields,
    text = excluded.text, markdown = excluded.markdown, visible = excluded.visible,
    scans = excluded.scans
"""
_WRITE_MARKS = """
INSERT INTO extract_marks VALUES {each} ON CONFLICT (id) DO UPDATE SET
    changed = CASE excluded.changed WHEN 0 THEN extract_marks.changed ELSE excluded.changed END,
    signature = excluded.signature,
    compared = CASE extract_marks.compared WHEN 0 THEN 0 ELSE 1 END
"""
# The columns of `fileinfo` that an extractor gives values for.
EXTRACTED = (*FROM_FILE, "context", "flag")
_SQL_TYPES = {str: "TEXT", int: "BIGINT", dict[str, int]: "$json"}
_NEW = {
    name: f"CAST(v.column{n} AS {_SQL_TYPES[FIELDS[name].type]})"
    for n, name in enumerate(EXTRACTED, 3)
}
_NEW["context"] = f"coalesce(context, {_NEW['context']})"  # the crawl's own is the better one
_WRITE_FIELDS = f"""
UPDATE fileinfo SET revision = v.column2, extracted = v.column2,
    {", ".join(f"{name} = {value}" for name, value in _NEW.items())}
FROM (VALUES {{each}}) AS v WHERE id = v.column1
"""


class Extract(NamedTuple):
    """All that is derived from one file."""

    fields: Mapping[str, Any]  # a value, or None, for each name in EXTRACTED
    text: str = ""  # the main text
    markdown: str = ""
    visible: str = ""  # what search looks through: for a page, its menus too
    signature: bytes | None = None
    problem: str | None = None  # timeout, too_large or broken: the file was not read in full
    scans: list[str] | None = None  # what OCR has read, page by page
    stated: Stated = NOTHING  # what the file itself says about its rights
    # A licensed page's key and what its documents inherit. It is not loaded with a stored extract.
    bequest: tuple[bytes, PageLicense] | None = None
    # The fingerprints of a page's lines, and those of them that were known as its host's template.
    # They are not loaded with a stored extract.
    lines: tuple[int, ...] | None = None
    shared: frozenset[int] = frozenset()


class Stored(NamedTuple):
    id: int
    sha256: str
    version: int
    fetched: float
    row_state: str
    revision: int  # the row's, now
    extracted: int  # the revision that the extract was made for
    near_duplicate_of: int | None
    changed: int
    rights: Rights
    extract: Extract

    def is_current(self, version: int) -> bool:
        return self.extracted == self.revision and self.version >= version


class Change(Enum):
    """What a new extract means to an export cursor."""

    NONE = auto()  # there is nothing new to hand over
    ROW = auto()  # the row is new or changed, and its revision has risen already
    RECORD = auto()  # only the extract differs, so the revision must rise now


class Derived(NamedTuple):
    id: int
    host: str
    revision: int  # of the row that was read
    sha256: str
    fetched: float
    row_state: str
    extract: Extract
    change: Change


def load_extracts(catalog: Catalog, ids: Sequence[int]) -> dict[int, Stored]:
    rows = catalog.among(_STORED, ids)
    return {
        row[0]: Stored._make(
            [*row[:9], Rights(row[9], rights.read_signals(row[10])), _extract(row[11:])]
        )
        for row in rows
    }


def save_extracts(catalog: Catalog, derived: Sequence[Derived], version: int) -> list[Derived]:
    """Saves extracts, inside a transaction. Returns those that were saved.

    One is left out if its row has changed since it was read, or if another process was first.
    """
    rows = catalog.among(
        "SELECT f.id, f.revision, f.extracted = f.revision AND coalesce(e.version, 0) >= ? "
        "FROM fileinfo f LEFT JOIN extracts e ON e.id = f.id WHERE f.id IN ({each})",
        [one.id for one in derived],
        [version],
    )
    current = {(id_, revision): bool(done) for id_, revision, done in rows}
    # OCR is the one thing that improves on a current extract. It raises the revision, so a second
    # process that read the same scan no longer matches.
    kept = [
        one
        for one in derived
        if (one.id, one.revision) in current
        and (not current[one.id, one.revision] or _adds_ocr(one))
    ]
    kept = _save_rights(catalog, kept)
    revised = [one.id for one in kept if one.change is Change.RECORD]
    raised = dict(zip(revised, take_revisions(catalog, len(revised)), strict=True))
    outdated = _save_lines(catalog, kept)
    extracts, marks, fields = [], [], []
    for one in kept:
        revision, extract = raised.get(one.id, one.revision), one.extract
        by = 0 if one.id in outdated else version
        head = (one.id, one.sha256, by, extract.problem, one.fetched, one.row_state)
        extracts.append((*head, *_packed(extract)))
        marks.append((one.id, 0 if one.change is Change.NONE else revision, extract.signature, 0))
        fields.append((one.id, revision, *(_to_sql(extract.fields[name]) for name in EXTRACTED)))
    signatures.release_bands(catalog, {one.id: one.extract.signature for one in kept})
    catalog.batch(_WRITE_EXTRACTS, extracts)
    catalog.batch(_WRITE_MARKS, marks)
    json_type = "JSONB" if catalog.dialect == "postgres" else "TEXT"
    catalog.batch(_WRITE_FIELDS.replace("$json", json_type), fields)
    return kept


def _save_rights(catalog: Catalog, derived: Sequence[Derived]) -> list[Derived]:
    """A record whose rights have changed is news, even if nothing else in it has."""
    rights.save_pages(catalog, dict(filter(None, (one.extract.bequest for one in derived))))
    changed = rights.resolve(catalog, {one.id: one.extract.stated for one in derived}, save=True)
    return [
        one._replace(change=Change.RECORD)
        if one.id in changed and one.change is Change.NONE
        else one
        for one in derived
    ]


def _save_lines(catalog: Catalog, derived: Sequence[Derived]) -> set[int]:
    """Returns the pages whose part of their host's template has changed while they were read."""
    pages = [(one, lines) for one in derived if (lines := one.extract.lines) is not None]
    templates.save_lines(catalog, [(one.id, one.host, lines) for one, lines in pages])
    now = templates.load_templates(catalog, (one.host for one, _ in pages))
    return {
        one.id
        for one, lines in pages
        if templates.shared_part(now.get(one.host, frozenset()), lines) != one.extract.shared
    }


def _to_sql(value: object) -> object:
    return json.dumps(value) if isinstance(value, dict) else value


def _adds_ocr(one: Derived) -> bool:
    return one.change is Change.RECORD and one.extract.fields["ocr_pages"] is not None


def _packed(extract: Extract) -> Row:
    text, markdown, visible = extract.text, extract.markdown, extract.visible
    stated = {} if extract.stated == NOTHING else {"stated": extract.stated}
    return (
        json.dumps({**extract.fields, **stated}, ensure_ascii=False),
        text,
        None if markdown == text else markdown,
        None if visible == text else zlib_ng.compress(visible.encode(), 1),
        None if extract.scans is None else json.dumps(extract.scans, ensure_ascii=False),
    )


def _extract(row: Row) -> Extract:
    fields, text, markdown, visible, signature, problem, scans = row
    values = json.loads(fields)
    license, signals, is_reserved = values.get("stated", NOTHING)
    return Extract(
        dict(zip(EXTRACTED, map(values.get, EXTRACTED), strict=True)),
        text,
        text if markdown is None else markdown,
        text if visible is None else zlib_ng.decompress(visible).decode(),
        signature,
        problem,
        json.loads(scans or "null"),
        Stated(license, tuple(signals), is_reserved),
    )
