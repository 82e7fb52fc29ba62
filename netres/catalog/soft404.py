"""Keeps a host's not-found page, served with status 200, from being stored more than once.

Such a page is known by a mark: its likeness or, if it shows a time or a request's number, its
shape. Both are in a read page's memory.
"""

from netres.catalog.base import Catalog
from netres.catalog.fileinfo import FileInfoWriter
from netres.catalog.records import PageResult
from netres.outcomes import READ, Outcome
from netres.rules.link_rules import Role
from netres.rules.traps import MISSING, SHAPE_LENGTH, folder

_DETAIL = "the host serves this same page for any unknown path"
_INVENTED = "not requested: only a relative link on the host's not-found page makes this path"

_COPIES = """
SELECT id, key, url, role, parent_id FROM visited
WHERE crawl_id = ? AND host = ? AND memory LIKE ? ORDER BY id + 0
"""


def catch_soft_404s(
    catalog: Catalog, crawl_id: int, writer: FileInfoWriter, results: list[PageResult]
) -> list[PageResult]:
    """Inside a transaction. Returns the results, with each repeat of such a page as a trap."""
    pages = [result for result in results if result.last_fetch and result.last_fetch.likeness]
    known = set(
        catalog.among(
            "SELECT host, likeness FROM soft_404s WHERE host IN ({each})",
            list({result.url.host for result in pages}),
        )
    )
    for result in pages:
        if result.decision.soft_404 and known.isdisjoint(_marks(result)):
            exact, loose = _marks(result)
            mark = exact if exact[1] == result.task.referrer_fetch.likeness else loose
            known.add(mark)
            catalog.rows("INSERT INTO soft_404s VALUES (?, ?)", mark)
            _drop_repeats(catalog, crawl_id, writer, mark)
    if not known:
        return results
    checked = []
    kept: set[tuple[str, str]] = set()
    for result in results:
        marks = known.intersection(_marks(result))
        if marks and kept.isdisjoint(marks) and _is_only_copy(catalog, crawl_id, result):
            kept |= marks
        elif result.decision.soft_404 or (marks and not _is_original(result)):
            writer.unused_paths += [record.path for record in result.records]
            result = PageResult(result.task).decided(Outcome.TRAP, _DETAIL)
        elif marks and not result.task.previous:  # it takes the place of the copy that was kept
            _drop_repeats(catalog, crawl_id, writer, marks.pop(), keep_first=False)
        checked.append(result)
    return checked


def _marks(result: PageResult) -> list[tuple[str, str]]:
    memory, host = result.last_fetch, result.url.host
    return [(host, memory.likeness), (host, memory.shape[:SHAPE_LENGTH])] if memory else []


def _is_only_copy(catalog: Catalog, crawl_id: int, result: PageResult) -> bool:
    """True if no copy of this page is stored yet. One is always kept, since a real article about
    404 errors can look like the host's not-found page."""
    host, likeness = _marks(result)[0]
    if result.decision.soft_404 or not likeness.startswith(MISSING):
        return False
    return not catalog.rows(_COPIES, [crawl_id, host, f'%"{likeness}%'])


def _is_original(result: PageResult) -> bool:
    """Often the not-found page is the home page, which stays what it is."""
    task = result.task
    return task.role is Role.SEED or _is_home(task.url.href) or task.previous in READ


def _is_home(href: str) -> bool:
    return href.count("/") == 3 and href.endswith("/")


def _drop_repeats(
    catalog: Catalog,
    crawl_id: int,
    writer: FileInfoWriter,
    mark: tuple[str, str],
    keep_first: bool = True,
) -> None:
    """Copies that were read before the page could be known for what it is, and their links."""
    host, sign = mark
    copies = catalog.rows(_COPIES, [crawl_id, host, f'%"{sign}%'])
    repeats = [row for row in copies if row[3] != Role.SEED and not _is_home(row[2])]
    if keep_first and len(repeats) == len(copies):
        repeats = repeats[1:]
    keys = [row[1] for row in repeats]
    for existing in writer.find(keys).values():
        writer.delete(existing)
    catalog.among("DELETE FROM links WHERE key IN ({each})", keys)
    _close(catalog, [row[0] for row in repeats], _DETAIL)
    # With ten relative links a page, each level of made-up folders is ten times the last.
    urls = {row[0]: row[2] for row in copies}
    made_up = {
        id_: folder(url)
        for id_, _, url, _, parent in repeats
        if parent in urls and len(folder(url)) > len(folder(urls[parent]))
    }
    queued = catalog.among(
        "SELECT id, url, parent_id FROM visited "
        "WHERE crawl_id = ? AND outcome = 'queued' AND role = 'link' AND parent_id IN ({each})",
        list(made_up),
        [crawl_id],
    )
    _close(catalog, [id_ for id_, url, up in queued if url.startswith(made_up[up])], _INVENTED)


def _close(catalog: Catalog, ids: list[int], detail: str) -> None:
    catalog.among(
        "UPDATE visited SET outcome = 'trap', detail = ?, previous = NULL, memory = NULL "
        "WHERE id IN ({each})",
        ids,
        [detail],
    )
