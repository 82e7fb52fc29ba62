"""What passes between a worker and the catalog."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from netres.outcomes import Outcome
from netres.rules.judge import Role
from netres.web.urls import Url

Json = dict[str, Any]


class Link(NamedTuple):
    url: Url
    role: Role = Role.LINK
    depth: int = 0
    priority: int = 0
    anchor: str = ""
    data: Json | None = None
    outcome: Outcome = Outcome.QUEUED  # anything else is a rule's verdict
    detail: str = ""
    only_raises: bool = False  # no page has this link: it just lifts an open row's priority
    modified: float | None = None  # by a sitemap, in Unix seconds


class Memory(NamedTuple):
    """What the last successful read of a URL left for the next one, and for its links."""

    etag: str = ""
    modified: str = ""
    checksum: str = ""  # of its content, to tell whether it has changed
    interval: float = 0.0  # seconds between looks
    listing: bool = False  # it lists what the crawl collects, so every pass reads it
    likeness: str = ""  # see netres.rules.traps
    shape: str = ""
    streak: int = 0

    def dump(self) -> str:
        return json.dumps(self, separators=(",", ":"))

    @classmethod
    def load(cls, text: str | None) -> "Memory":
        return cls(*json.loads(text)) if text else cls()


class HostStanding(NamedTuple):
    verdict: str | None = None  # see HostNote
    detail: str | None = None
    rest: float = 0.0  # seconds left of what it asked for


@dataclass(frozen=True, slots=True)
class Task:
    """An open `visited` row, as it was when it was leased."""

    id: int
    generation: int
    url: Url
    role: Role
    depth: int
    priority: int
    anchor: str
    data: Json  # "at": a later URL to fetch for this row, after a redirect or for a further page
    attempts: int
    wait: float  # seconds until its next try is due
    previous: Outcome | None
    memory: Memory
    referrer: str | None
    referrer_memory: Memory
    host: HostStanding


@dataclass(frozen=True, slots=True)
class Record:
    """A `fileinfo` row whose file is in the store."""

    url: Url
    pagetype: str
    title: str
    content_type: str
    size: int
    sha256: str
    path: str
    content_key: bytes
    last_modified: datetime | None = None
    original_name: str | None = None
    encoding: str | None = None
    question: Json | None = None
    keywords: tuple[str, ...] = ()
    flag: str | None = None
    text: str = ""  # a document's


class HostNote(NamedTuple):
    """Trouble that the host, and not one URL, is the cause of."""

    detail: str
    verdict: str | None = None  # 'blocked', 'failed' or 'quota': no more requests in this run
    rest: float = 0.0  # seconds that it asked for
    refused: bool = False  # several in a row make the verdict 'blocked'


@dataclass(slots=True)
class Result:
    """What became of a task, filled in along the way of a page."""

    task: Task
    url: Url  # the one that answered; not the task's in a redirect cycle
    outcome: Outcome | None = None  # QUEUED: go on after `wait`, with `data`
    detail: str = ""
    wait: float = 0.0
    attempts: int = 0
    data: Json | None = None  # replaces the task's
    memory: Memory | None = None  # None: nothing was read
    unchanged: bool = False  # the server said so
    missing: bool = False  # the server said that the URL is no more
    fatal: bool = False  # no pass may reopen it
    target: Url | None = None  # of a redirect
    links: list[Link] = field(default_factory=list)
    out_links: bytes | None = None  # None: not a node of the link graph
    records: list[Record] = field(default_factory=list)
    left_out: list[tuple[Url, Outcome, str]] = field(default_factory=list)  # its derived items
    soft_404: bool = False
    note: HostNote | None = None
