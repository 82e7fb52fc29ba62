"""Makes an item's row, which is upserted with the rest of its page in the next commit."""

import math
from hashlib import sha256
from typing import Any

from netres.engine.requests import Origin
from netres.engine.responses import is_page, page_of, sent_rights
from netres.extract.documents.document import is_telling
from netres.items import FileInfo
from netres.model.outcomes import DOCUMENT_TYPES
from netres.model.tasks import Record, Role
from netres.policies.traps.soft404 import shared_text
from netres.rights.statements import Sent
from pipelines.base import Pipeline

_LONGEST_TITLE = 1000
_OF_ANY_FILE = {b"Content-Type", b"Content-Length", b"Content-Disposition", b"Last-Modified"}


class DatabasePipeline(Pipeline):
    async def process(self, item: FileInfo, origin: Origin) -> None:
        is_document = item.pagetype in DOCUMENT_TYPES
        text = _storable(item.text or "") if is_document else ""
        has_context = is_document or origin.task.role is Role.DERIVED  # as a folder's page has
        record = Record(
            url=self.url_of(item, origin),
            pagetype=item.pagetype,
            title=_storable(item.title or "")[:_LONGEST_TITLE],
            content_type=_storable(item.content_type),
            size=item.size,
            sha256=item.sha256,
            path=item.path,
            content_key=_content_key(item, origin, text if is_document else None),
            last_modified=item.last_modified,
            original_name=_storable(item.original_name),
            encoding=item.encoding,
            question=_storable(item.question),
            keywords=tuple(item.keywords),
            flag=item.flag,
            text=text,
            context=_storable(origin.task.data.context or None) if has_context else None,
            rendered="rendered" in origin.response.flags,
            archived_at=item.archived_at,
            archive_url=_storable(item.archive_url),
            sent_rights=_sent_rights(item, origin),
        )
        self.next_commit.add_row(origin, record)


def _sent_rights(item: FileInfo, origin: Origin) -> Sent | None:
    """A copy that was kept without its headers, as in a folder, does not say that it had none."""
    if item.rights is not None:
        return item.rights
    if item.archived_at and origin.response.headers.keys() <= _OF_ANY_FILE:
        return None
    return sent_rights(origin.response, origin.task.fetch_url)


def _content_key(item: FileInfo, origin: Origin, document_text: str | None) -> bytes:
    """Items with one key are duplicates. It is of the text, or else of the bytes."""
    if document_text is None:
        words = item.text or ""  # a page's text has single spaces already
        if item.archived_at and item.pagetype == "webpage" and is_page(origin.response):
            url = origin.task.url
            words = shared_text(words, url, lambda: page_of(origin.response, url))
    else:
        words = " ".join(document_text.split()) if is_telling(document_text) else ""
    data = words.encode(errors="ignore")
    return (sha256(data).digest() if data else bytes.fromhex(item.sha256))[:16]


def _storable(value: Any) -> Any:
    """Takes out NULs and lone surrogates.

    PostgreSQL refuses them, and one would fail the whole batch.
    """
    if value is None:
        return None
    if isinstance(value, str):
        return value.replace("\0", "").encode(errors="ignore").decode()
    if isinstance(value, dict):
        return {_storable(str(key)): _storable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_storable(item) for item in value]
    is_number = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    return value if is_number else _storable(str(value))
