"""Keeps a host's not-found page, served with status 200, from being stored more than once."""

from netres.catalog import Catalog
from netres.catalog.fileinfo import FileInfoWriter
from netres.catalog.records import Result
from netres.outcomes import Outcome
from netres.rules.judge import Role

_DETAIL = "the host serves this same page for any unknown path"


def catch_soft_404s(
    catalog: Catalog, writer: FileInfoWriter, results: list[Result]
) -> list[Result]:
    """Inside a transaction. Returns the results, with each repeat of such a page as a trap."""
    pages = [result for result in results if result.memory and result.memory.likeness]
    known = set(
        catalog.among(
            "SELECT host, likeness FROM soft_404s WHERE host IN ({each})",
            list({result.url.host for result in pages}),
        )
    )
    for result in pages:
        if result.soft_404 and _mark(result) not in known:
            known.add(_mark(result))
            catalog.rows("INSERT INTO soft_404s VALUES (?, ?)", _mark(result))
            _drop_repeats(catalog, writer, result)
    if not known:
        return results
    checked = []
    for result in results:
        # The first copy, which may be the home page, stays what it was.
        first = result.task.role is Role.SEED or result.task.previous is Outcome.STORED
        if result.soft_404 or (_mark(result) in known and not first):
            writer.unused_paths += [record.path for record in result.records]
            result = Result(result.task, result.url, Outcome.TRAP, _DETAIL)
        checked.append(result)
    return checked


def _mark(result: Result) -> tuple[str, str]:
    return result.url.host, result.memory.likeness if result.memory else ""


def _drop_repeats(catalog: Catalog, writer: FileInfoWriter, result: Result) -> None:
    """Copies that were stored before the page could be known for what it is."""
    host, likeness = _mark(result)
    rows = catalog.rows(
        "SELECT copy.key FROM fileinfo original "
        "JOIN fileinfo copy ON copy.duplicate_of = original.id "
        "WHERE original.content_key = ? AND original.duplicate_of IS NULL "
        "AND original.host = ? AND copy.host = original.host",
        [bytes.fromhex(likeness), host],
    )
    keys = [key for (key,) in rows]
    for row in writer.find(keys).values():
        writer.delete(row)
    catalog.among(
        "UPDATE visited SET outcome = 'trap', detail = ?, previous = NULL, memory = NULL "
        "WHERE key IN ({each}) AND outcome = 'stored'",
        keys,
        [_DETAIL],
    )
    catalog.among("DELETE FROM links WHERE key IN ({each})", keys)
