"""The table of fields: what is known of an item, in the order of an export's columns.

The exports, `Item`, the JSON of search and of the dashboard, the SQL that reads and extracts rows,
and the manual's tables all follow from it. To add a field, add its line to `Item` (last of the
stored ones, since people read CSV by position), add its column in a migration, give it a value in
the crawl's record or in the extractor, and run scripts/doc-tables.
"""

# ruff: noqa: RUF009 - `_field` returns a dataclass's field, and no shared default.

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from enum import Enum, auto
from types import NoneType, UnionType
from typing import Any, NamedTuple, NewType, Self, Union, get_args, get_origin

from netres.extract.qa.question import Question

Signals = NewType("Signals", tuple[str, ...])  # unlike `keywords`, None if there are none


class Origin(Enum):
    """Where a field's value comes from. All but the last are columns of `fileinfo`."""

    CRAWL = auto()
    FILE = auto()  # extraction reads it from the item's file, so a new file makes it unknown again
    OTHER_ITEMS = auto()  # extraction finds it by looking at other items
    READER = auto()  # it is filled in when the item is exported or read from Python


class Field(NamedTuple):
    name: str
    type: Any  # less `| None`
    meaning: str  # as the manual gives it, in Markdown
    origin: Origin
    shown: tuple[str, ...]  # "search": in a search's results. "list": in the dashboard's lists


def _field(
    meaning: str, origin: Origin = Origin.CRAWL, shown: tuple[str, ...] = (), **options: Any
) -> Any:
    return field(metadata={"row": (meaning, origin, shown)}, **options)


_FILE, _OTHER_ITEMS, _READER = Origin.FILE, Origin.OTHER_ITEMS, Origin.READER
_LIST, _BOTH = ("list",), ("list", "search")
_TEXT: dict[str, Any] = {"default": None, "compare": False, "repr": False}


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    """One row of `fileinfo`. Times are in UTC."""

    id: int = _field(
        "Never changes and is never reused. A URL collected again keeps its id", shown=_BOTH
    )
    url: str = _field(
        "The final URL after redirects, without its fragment, unless "
        "[only the session](outcomes.md#awkward-servers) tells that URL's files apart. Unique",
        shown=_BOTH,
    )
    host: str = _field("Lower case, without the port", shown=_BOTH)
    pagetype: str = _field(
        "`webpage`, `quiz`, `pdf`, `doc`, `ppt`, `image` or `video`", shown=_BOTH
    )
    title: str = _field("The page's `<title>` or the file's own. Empty if it has none", shown=_BOTH)
    content_type: str = _field("The media type, without parameters")
    size: int = _field("Of the file, in bytes", shown=_LIST)
    sha256: str = _field("Of the file, in hex")
    path: str = _field("The file, relative to the file store")
    last_modified: datetime | None = _field("The server's time for the file, in UTC")
    fetched_at: datetime = _field("When netres last fetched or confirmed it, in UTC", shown=_LIST)
    referrer: str | None = _field("The page that linked to it")
    anchor: str | None = _field("That link's text")
    original_name: str | None = _field("The name that the site gave the file")
    encoding: str | None = _field("The Python codec that decodes a page's file")
    question: Question | None = _field(
        "JSON, for a `quiz`: `title`, `text`, `tags`, `votes`, `author`, `author_url`, "
        "`published`, `license`, `solved` and `answers`. An answer has `text`, `votes`, "
        "`accepted`, `author`, `author_url`, `published`, `url` and `license`"
    )
    keywords: tuple[str, ...] = _field("JSON: the crawl's keywords that matched")
    flag: str | None = _field("[Why all or most of an item's text is missing](documents.md#flags)")
    duplicate_of: int | None = _field("The id of the first item with the same content", shown=_BOTH)
    gone_at: datetime | None = _field(
        "When its URL was found removed, or to have lost its keywords or its accepted answer"
    )
    pagerank: float | None = _field("As of the last `netres top`; NULL before that")
    revision: int = _field(
        "Rises, in commit order, when a row is new, changed, gone or back, when it becomes or "
        "stops being a duplicate or near-duplicate, and when extracting it again gives another "
        "record"
    )
    gone: bool = _field("True if it has `gone_at`", _READER, _BOTH, init=False)
    text: str | None = _field(
        "A page's main text, a question with its answers, or a document's text", _READER, **_TEXT
    )
    headline: str | None = _field(
        "What a reader would call it, without the site's name", _FILE, _BOTH
    )
    author: str | None = _field("Who wrote it", _FILE, _BOTH)
    published: str | None = _field("An ISO 8601 date or time", _FILE, _BOTH)
    language: str | None = _field("ISO 639-1", _FILE, _BOTH)
    pages: int | None = _field("A document's pages or slides", _FILE)
    ocr_pages: int | None = _field("How many of them [OCR](documents.md#scans) has read", _FILE)
    context: str | None = _field(
        "Of a document: the linking page's title, then the heading and the row around the link. "
        "Of an imported folder's file: its folders",
        _OTHER_ITEMS,
    )
    near_duplicate_of: int | None = _field(
        "The id of the original with [nearly the same main text](#near-duplicates)",
        _OTHER_ITEMS,
        _BOTH,
    )
    rendered: bool = _field("1 if a browser ran the page's scripts")
    archived_at: datetime | None = _field("When [a dump or an archive](sources.md) took this copy")
    archive_url: str | None = _field("This copy's address in that archive")
    problems: dict[str, int] | None = _field(
        "JSON: counts of [what a document's text lacks](documents.md#problems), or NULL: "
        "`scanned_pages`, `garbled_pages`, `unread_formulas`, `unread_characters` and `cut`",
        _FILE,
        hash=False,
    )
    words: int | None = _field("Of the main text. A Chinese character counts as a word", _FILE)
    license: str | None = _field(
        "[The licence that it declares](rights.md#licences): an SPDX id such as "
        "`CC-BY-NC-SA-4.0`, or else the licence's URL",
        _OTHER_ITEMS,
    )
    opt_out: Signals | None = _field(
        "JSON: [the signals against mining or AI use](rights.md#opt-outs) that it met, such as "
        "`noai` or `tdm-reservation`, or NULL",
        _OTHER_ITEMS,
    )
    markdown: str | None = _field(
        "With `--markdown`: the main content with its headings, lists, tables, links and code. "
        "In a document, `<!-- page 3 -->` stands where a page or a slide begins",
        _READER,
        **_TEXT,
    )
    file: str | None = _field("With `--with-files`: the name of the file's copy", _READER, **_TEXT)

    def __post_init__(self) -> None:
        object.__setattr__(self, "gone", self.gone_at is not None)

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> Self:
        """Make an item of the values that `SELECT` gives for COLUMNS."""
        values = dict(zip(COLUMNS, row, strict=True))
        for name, read in _READERS:
            values[name] = read(values[name])
        return cls(**values)

    def to_json(self, names: Sequence[str] = ()) -> dict[str, Any]:
        """These fields as JSON values. By default they are the row's columns and `gone`."""
        return {name: _to_json(getattr(self, name)) for name in names or _ROW}


def _less_none(annotation: Any) -> Any:
    if get_origin(annotation) in (Union, UnionType):
        return next(one for one in get_args(annotation) if one is not NoneType)
    return annotation


def _to_json(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, Question):
        return value.to_json()
    return list(value) if isinstance(value, tuple) else value


def _question(text: str | None) -> Question | None:
    data = json.loads(text or "null")
    return Question.from_json(data) if data else None


FIELDS = {f.name: Field(f.name, _less_none(f.type), *f.metadata["row"]) for f in fields(Item)}
COLUMNS = tuple(name for name, one in FIELDS.items() if one.origin is not Origin.READER)
FROM_FILE = tuple(name for name, one in FIELDS.items() if one.origin is Origin.FILE)
SEARCHED = tuple(name for name, one in FIELDS.items() if "search" in one.shown)
LISTED = tuple(name for name, one in FIELDS.items() if "list" in one.shown)

_ROW = (*COLUMNS, "gone")
# The catalog gives every other type as it is.
_FROM_SQL: dict[Any, Any] = {
    bool: bool,
    tuple[str, ...]: lambda text: tuple(json.loads(text or "null") or ()),
    Signals: lambda text: tuple(json.loads(text)) if text else None,
    Question: _question,
    dict[str, int]: lambda text: json.loads(text or "null"),
}
_READERS = [(c, _FROM_SQL[FIELDS[c].type]) for c in COLUMNS if FIELDS[c].type in _FROM_SQL]
