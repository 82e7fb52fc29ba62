"""Decides whether a new extract is news to an export cursor."""

import json
from hashlib import sha256

from netres.catalog.extract_queue import Source
from netres.catalog.extracts import Change, Derived, Extract, Stored
from netres.extract.work.clocks import same_content, same_surroundings
from netres.model.outcomes import HTML_TYPES


def compare(source: Source, old: Stored | None, extract: Extract) -> Derived:
    """Compare a new extract with the item's last one, which may be of an earlier file."""
    question = json.dumps(source.question, sort_keys=True)
    state = (
        source.pagetype,
        source.keywords,
        source.duplicate_of,
        source.gone_at is not None,
        sha256(question.encode()).hexdigest()[:16],
    )
    # The title has a line to itself, since it may hold a clock.
    row_state = f"{json.dumps(state)}\n{source.title}"
    fetched = (source.archived_at or source.fetched_at).timestamp()
    new = Derived(
        source.id,
        source.host,
        source.revision,
        source.sha256,
        fetched,
        row_state,
        extract,
        Change.ROW,
    )
    if old is None:
        return new
    # The same row, read again: by a newer extractor, by OCR, or after a crawl zeroed `extracted`.
    if old.sha256 == source.sha256 and old.extracted in (source.revision, 0):
        before, after = _content(old.row_state, old.extract), _content(row_state, extract)
        same = before == after and old.extract.visible == extract.visible
        return new._replace(change=Change.NONE if same else Change.RECORD)
    if source.pagetype in HTML_TYPES and _only_a_clock(old, new):
        return new._replace(change=Change.NONE)
    return new


def _only_a_clock(old: Stored, new: Derived) -> bool:
    if old.sha256 == new.sha256 or not new.extract.text or new.extract.problem:
        return False
    if old.row_state.partition("\n")[0] != new.row_state.partition("\n")[0]:
        return False
    before, after = _content(old.row_state, old.extract), _content(new.row_state, new.extract)
    return same_content(before, old.fetched, after, new.fetched) and same_surroundings(
        old.extract.visible, old.fetched, new.extract.visible, new.fetched
    )


def _content(row_state: str, extract: Extract) -> str:
    fields = {**extract.fields, "words": None}  # they follow from the text
    return "\n".join([row_state, *map(str, fields.values()), extract.text, extract.markdown])
