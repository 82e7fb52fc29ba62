"""The item that netres stores."""

from dataclasses import InitVar, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any


@dataclass
class FileInfo:
    """One file and its `fileinfo` row.

    Only `url` is needed: the pipelines take the rest from the response that the item came from.
    Give `body` to store other bytes than that response's.
    """

    url: str
    pagetype: str = ""
    title: str = ""
    text: str | None = None  # what keywords are matched against
    question: dict[str, Any] | None = None
    file_urls: list[str] = field(default_factory=list)  # documents to collect as well
    content_type: str = ""
    encoding: str | None = None
    last_modified: datetime | None = None
    original_name: str | None = None
    # Set by the pipelines.
    keywords: list[str] = field(default_factory=list)
    flag: str | None = None
    size: int = 0
    sha256: str = ""
    path: str = ""
    body: InitVar[bytes | None] = None

    def __post_init__(self, body: bytes | None) -> None:
        # Not fields, so that feed exports leave them out.
        self._content: bytes | Path | None = body
        self._suffix = "html"
