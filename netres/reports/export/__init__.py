"""The collection as JSON Lines, CSV, Parquet or WARC, whole or since the last export."""

from netres.reports.export.run import FORMATS, export

__all__ = ["FORMATS", "export"]
