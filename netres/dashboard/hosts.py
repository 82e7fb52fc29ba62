"""Each host's counts, errors and back-off, over all crawls."""

from typing import Any

from netres.catalog import Catalog
from netres.config import Config
from netres.reports.status import resting_hosts

_SQL = """
SELECT host, sum(stored), sum(queued), sum(lost), sum(errors), max(verdict), max(detail),
    max(rest_until)
FROM (
    SELECT host, CASE WHEN outcome = 'stored' THEN n ELSE 0 END AS stored,
        CASE WHEN outcome = 'queued' THEN n ELSE 0 END AS queued,
        CASE WHEN outcome IN ('failed', 'blocked', 'http_error') THEN n ELSE 0 END AS lost,
        0 AS errors, NULL AS verdict, NULL AS detail, 0.0 AS rest_until
    FROM tallies WHERE n > 0 AND outcome NOT IN
        ('out_of_scope', 'skipped_suffix', 'too_deep', 'private_address', 'imported')
    UNION ALL
    SELECT host, 0, 0, 0, errors, verdict, detail, rest_until FROM hosts
) AS parts
WHERE replace(host, ?, '') <> host OR ? = ''
GROUP BY host
ORDER BY max(verdict) IS NULL, max(rest_until) <= ?, sum(errors) DESC, sum(queued) DESC,
    sum(stored) DESC, host
LIMIT ?
"""


def list_hosts(catalog: Catalog, config: Config, part: str, most: int) -> list[dict[str, Any]]:
    """Those whose name holds `part`: the troubled first, then the busiest."""
    now, part = catalog.now(), part.lower()
    backing_off = {one["host"]: one["resting"] for one in resting_hosts(catalog, config)}
    return [
        {
            "host": host,
            "stored": int(stored),
            "queued": int(queued),
            "lost": int(lost),
            "errors": int(errors),
            "verdict": verdict,
            "detail": detail,
            "resting": round(max(0, until - now, backing_off.get(host, 0))),
        }
        for host, stored, queued, lost, errors, verdict, detail, until in catalog.rows(
            _SQL, [part, part, now, most]
        )
    ]
