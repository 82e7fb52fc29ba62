"""The collection as JSON Lines, CSV, Excel, Parquet or WARC: whole, in part, or its changes."""

from netres.reports.export.options import FORMATS, ExportOptions
from netres.reports.export.run import export, write_export

__all__ = ["FORMATS", "ExportOptions", "export", "write_export"]
