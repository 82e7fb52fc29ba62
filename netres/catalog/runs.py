"""A crawl's latest run: when it began, and why it failed if it did."""

from netres.catalog.base import Catalog


def begin_run(catalog: Catalog, crawl_id: int) -> None:
    sql = f"UPDATE crawls SET run_began_at = {catalog.NOW}, failure = NULL WHERE id = ?"
    catalog.rows(sql, [crawl_id])


def set_failure(catalog: Catalog, crawl_id: int, failure: str | None) -> None:
    catalog.rows("UPDATE crawls SET failure = ? WHERE id = ?", [failure, crawl_id])
