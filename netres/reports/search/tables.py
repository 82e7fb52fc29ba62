"""The index's SQL: FTS5 in SQLite, a tsvector under GIN in PostgreSQL.

Tokens hold no quote, backslash or space, so quoting one is enough for either query language.
"""

from collections.abc import Sequence

from netres.catalog import Catalog
from netres.reports.search.entries import Clauses, Entry

# With a LIMIT the planner may bet on a table scan, which unpacks every tsvector when it loses.
_USE_GIN = "SET LOCAL enable_seqscan = off; SET LOCAL work_mem = '64MB'; "


def write_entries(catalog: Catalog, entries: Sequence[Entry]) -> None:
    upsert = (
        "ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, weights = excluded.weights"
    )
    if catalog.dialect == "postgres":
        catalog.batch(
            "INSERT INTO search_entries SELECT column1, column2, column3, "
            "array_to_tsvector(string_to_array(column4, ' ')) FROM (VALUES {each}) AS v "
            f"{upsert}, terms = excluded.terms",
            [(e.id, e.revision, e.weights, e.tokens) for e in entries],
        )
    else:
        catalog.batch(
            f"INSERT INTO search_entries VALUES {{each}} {upsert}",
            [(e.id, e.revision, e.weights) for e in entries],
        )
        catalog.batch(
            "INSERT INTO search_index (rowid, terms) VALUES {each}",
            [(e.revision, e.tokens) for e in entries],
        )


def matching(catalog: Catalog, clauses: Clauses, limit: int) -> list[int]:
    """The revisions of the first entries that match, roughly oldest first."""
    if catalog.dialect == "postgres":
        query = " & ".join("('" + "' | '".join(clause) + "')" for clause in clauses)
        sql = f"{_USE_GIN}SELECT revision FROM search_entries WHERE terms @@ ?::tsquery LIMIT ?"
    else:
        query = " AND ".join('("' + '" OR "'.join(clause) + '")' for clause in clauses)
        sql = (
            "SELECT s.rowid FROM search_index s CROSS JOIN fileinfo f ON f.revision = s.rowid "
            "WHERE search_index MATCH ? LIMIT ?"
        )
    return [revision for (revision,) in catalog.rows(sql, [query, limit])]


def drop_if_outdated(catalog: Catalog, spare: int) -> None:
    """Start SQLite's index again once outdated rows outnumber the items by more than `spare`."""
    sql = "SELECT written > 2 * (SELECT sum(n) FROM counts) + ? FROM search_state"
    if catalog.dialect == "sqlite" and catalog.value(sql, [spare]):
        with catalog.transaction():
            if catalog.value(sql, [spare]):
                catalog.rows("INSERT INTO search_index (search_index) VALUES ('delete-all')")
                catalog.rows("UPDATE search_state SET revision = 0, written = 0")
