"""Notes which items an update of a crawl found new, changed or gone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from netres.catalog.base import Catalog
from netres.catalog.records import PageResult

KINDS = ("new", "changed", "gone")

_STATES = (
    "SELECT id, key, gone_at IS NOT NULL, content_key, "
    # A page's markup may hold a token or an advert. Only its text counts.
    "CASE WHEN pagetype IN ('webpage', 'quiz') THEN '' ELSE sha256 END FROM fileinfo WHERE "
)


class _State(NamedTuple):
    id: int
    key: bytes
    gone: bool
    content_key: bytes
    sha256: str


@contextmanager
def noting(catalog: Catalog, crawl_id: int, results: Sequence[PageResult]) -> Iterator[None]:
    """Around the writing of these results' items. A first pass, where all is new, notes nothing."""
    passes, revision = catalog.rows(
        "SELECT passes, revision FROM crawls, collection WHERE crawls.id = ?", [crawl_id]
    )[0]
    if passes == 1:
        yield
        return
    keys = {result.task.url.key for result in results}
    keys |= {record.url.key for result in results for record in result.records}
    before = {r[1]: _State(*r) for r in catalog.among(f"{_STATES} key IN ({{each}})", [*keys])}
    yield
    kinds = {}
    for now in map(_State._make, catalog.rows(f"{_STATES} revision > ?", [revision])):
        if now.key in keys:
            kinds[now.id] = _kind(before.get(now.key), now)
        elif now.gone and _is_member(catalog, crawl_id, now.key, results):
            kinds[now.id] = "gone"
    catalog.batch(
        "INSERT INTO changes VALUES {each} ON CONFLICT (crawl_id, item_id) DO UPDATE "
        "SET pass = excluded.pass, kind = excluded.kind "
        # A new question that gets its further answers in the same pass is still new.
        "WHERE changes.pass <> excluded.pass OR excluded.kind <> 'changed'",
        [(crawl_id, id_, passes, kind) for id_, kind in kinds.items() if kind],
    )


def _kind(before: _State | None, now: _State) -> str | None:
    if now.gone:
        return "gone" if before and not before.gone else None
    if before is None or before.gone:
        return "new"
    return None if before == now else "changed"


def _is_member(catalog: Catalog, crawl_id: int, key: bytes, results: Sequence[PageResult]) -> bool:
    """Whether the item came out of one of these responses, as a zip's members do."""
    sql = "SELECT parent_id FROM visited WHERE key = ? AND crawl_id = ? AND role = 'derived'"
    return catalog.value(sql, [key, crawl_id]) in {result.task.id for result in results}
