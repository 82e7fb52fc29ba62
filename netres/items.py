"""The item that netres stores."""

from dataclasses import InitVar, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any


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
    archived_at: datetime | None = field(default=None, kw_only=True)  # of a copy from an archive
    archive_url: str | None = field(default=None, kw_only=True)
    # Set by the pipelines.
    keywords: list[str] = field(default_factory=list)
    flag: str | None = None
    size: int = 0
    sha256: str = ""
    path: str = ""
    # These are no fields, so feed exports leave them out. A copy of the item keeps them.
    if TYPE_CHECKING:
        body: bytes | Path | None = None
        suffix: str = "html"  # of its file in the store
        origin: Any = None  # the task and the response that it came from
        legible: str | None = None  # a document's text less what is garbled, if anything is
        rights: dict[str, Any] | None = None  # what an export's row says, in place of headers
    else:
        body: InitVar[Any] = None
        suffix: InitVar[Any] = "html"
        origin: InitVar[Any] = None
        legible: InitVar[Any] = None
        rights: InitVar[Any] = None

        def __post_init__(
            self, body: Any, suffix: Any, origin: Any, legible: Any, rights: Any
        ) -> None:
            self.body, self.suffix, self.origin, self.legible = body, suffix, origin, legible
            self.rights = rights
