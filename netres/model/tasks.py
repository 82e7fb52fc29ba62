"""What passes between a worker and the catalog. A Task goes in, and a PageResult comes out."""

import json
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, TypeVar

from netres.messages import from_columns, joined
from netres.model.outcomes import Outcome
from netres.model.task_data import NO_DATA, TaskData, to_json
from netres.model.task_data import Json as Json
from netres.model.urls import Url

T = TypeVar("T")


class Role(StrEnum):
    """How a URL came to have its `visited` row, and so which rules apply to it."""

    SEED = "seed"
    LINK = "link"
    FREE = "free"  # a link that scope and suffix do not apply to
    LEAF = "leaf"  # out of scope, but it may be a wanted file: fetched and never walked
    STEP = "step"  # carries its parent's work on, so it is reopened only when asked for again
    DERIVED = "derived"  # an item read from another URL's reply; never fetched
    REJECTED = "rejected"  # a rule kept it out, so it is not "seen": a later link may open it


class Lease(NamedTuple):
    """A worker's hold on an open row, from the frontier until the row's commit."""

    id: int
    host: str
    delay: float  # the gap in force: the larger of the worker's setting and the host's Crawl-delay
    failing_for: float  # seconds since the host's run of failures began; 0 if it has none
    alone: bool  # a suspect: the worker holds nothing else, and must take nothing until it is done
    deaths: int  # of workers that held it alone
    slow: bool = False  # its host's last request was


class Link(NamedTuple):
    url: Url
    role: Role = Role.LINK
    depth: int = 0
    priority: int = 0
    anchor: str = ""
    data: TaskData = NO_DATA
    outcome: Outcome = Outcome.QUEUED  # anything else is a rule's verdict
    detail: str = ""
    closed_by: str = ""  # the guess behind the verdict
    only_raises: bool = False  # no page has this link: it just lifts an open row's priority
    modified: float | None = None  # by a sitemap, in Unix seconds


class LastFetch(NamedTuple):
    """What the last successful read of a URL left for the next one: the `memory` column."""

    etag: str = ""
    modified: str = ""
    checksum: str = ""  # of its content, to tell whether it has changed
    interval: float = 0.0  # seconds between looks
    listing: bool = False  # it lists what the crawl collects, so every pass reads it
    likeness: str = ""  # no longer written
    shape: str = ""  # see netres.policies.traps.watch for this, `streak` and `numbers`
    streak: float = 0
    remark: str = ""  # why its content was left out, or what it lacks; true while it is unchanged
    numbers: str = ""
    said: str = ""  # the code of `remark`

    @property
    def said_remark(self) -> str:
        return from_columns(self.remark, self.said)

    def dump(self) -> str:
        return to_json(self)

    @staticmethod
    @lru_cache(maxsize=64)  # the rows that are leased together often have one parent
    def load(text: str | None) -> "LastFetch":
        return LastFetch(*json.loads(text)) if text else LastFetch()

    def with_facts_of(self, other: "LastFetch") -> "LastFetch":
        if self.remark and other.remark:
            other = other._replace(remark=joined([self.remark, other.remark]))
        return LastFetch._make([new or old for old, new in zip(self, other, strict=True)])


class HostStanding(NamedTuple):
    verdict: str | None = None  # see HostNote
    detail: str | None = None
    rest: float = 0.0  # seconds left of what it asked for


class Task(NamedTuple):
    """An open `visited` row, as it was when it was leased."""

    id: int
    lease: Lease
    generation: int
    url: Url
    fetch_url: Url  # the URL to request: the row's own, or `data.at`
    role: Role
    depth: int
    priority: int
    anchor: str
    data: TaskData
    attempts: int
    wait: float  # seconds until its next try is due
    previous: Outcome | None
    last_fetch: LastFetch
    referrer: str | None
    referrer_fetch: LastFetch
    host: HostStanding
    for_robots: bool = False  # the host's turn goes to robots.txt, and the row is queued again
    sitemaps: tuple[str, ...] = ()  # for a seed: those that its robots.txt names

    @property
    def page_url(self) -> Url:
        """A redirect's end is a page of its own.

        A further page belongs to the first, and a file of the session to the URL that chose it.
        """
        return self.fetch_url if self.data.state is None and not self.data.own_session else self.url


class Record(NamedTuple):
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
    context: str | None = None  # of a document: what stands around the link to it
    rendered: bool = False
    archived_at: datetime | None = None  # when a dump or an archive took this copy
    archive_url: str | None = None
    gone_at: datetime | None = None  # the export that holds this copy says that its URL is gone
    is_rewritten: bool = False  # the stored page has the same text, and other JSON or rights
    sent_rights: Json | None = None  # what its headers said. None: they are not known


class CopyDates(NamedTuple):
    """The finding that a reply is an imported copy."""

    taken: datetime
    gone_at: datetime | None = None


class HostNote(NamedTuple):
    """Trouble that the host, and not one URL, is the cause of."""

    detail: str
    verdict: str | None = None  # 'blocked', 'failed' or 'quota': no more requests in this run
    rest: float = 0.0  # seconds that it asked for
    refused: bool = False  # several in a row make the verdict 'blocked'
    failed: bool = False  # the frontier backs off from it


class Decision(NamedTuple):
    """What becomes of a task's row. netres.crawl.decisions makes the less plain ones."""

    outcome: Outcome | None = None  # QUEUED: go on after `wait`. None: it is yet to be decided
    detail: str = ""
    wait: float = 0.0
    attempts: int = 0
    data: TaskData | None = None  # replaces the task's
    target: Link | None = None  # of a redirect
    unchanged: bool = False  # the server said so
    missing: bool = False  # the server said that the URL is no more
    unpacked: bool = False  # it is a zip, and the result tells of every file in it
    fatal: bool = False  # no pass may reopen it
    closed_by: str = ""  # see netres.model.outcomes.ClosedBy
    note: HostNote | None = None


class LeftOut(NamedTuple):
    """An item that a response gave and that is not stored."""

    url: Url
    outcome: Outcome
    detail: str


class Finding(NamedTuple):
    """A spider yields this to hand a policy what it has noticed: see `PageResult.found`."""

    value: object


class PageResult(NamedTuple):
    """All that came of a task. With no outcome, its row goes back to the queue as it was."""

    task: Task
    decision: Decision = Decision()
    last_fetch: LastFetch | None = None  # None: nothing was read
    links: Sequence[Link] = ()  # those that the catalog may not know
    out_links: bytes | None = None  # 8 bytes of each link's key. None: no node of the link graph
    records: Sequence[Record] = ()
    left_out: Sequence[LeftOut] = ()  # items under other URLs than the page's own
    unused_paths: Sequence[str] = ()  # files of items that a later pipeline dropped
    findings: Sequence[object] = ()  # what policies noticed in the reply, each of its own class

    @property
    def url(self) -> Url:
        return self.task.page_url

    @property
    def outcome(self) -> Outcome | None:
        return self.decision.outcome

    def found(self, kind: type[T]) -> T | None:
        """Returns the finding of this class, if there is one."""
        for finding in self.findings:
            if isinstance(finding, kind):
                return finding
        return None

    def without_finding(self, kind: type) -> "PageResult":
        return self._replace(findings=[one for one in self.findings if not isinstance(one, kind)])

    def decided(self, outcome: Outcome, detail: str = "", attempts: int = 0) -> "PageResult":
        return self._replace(decision=Decision(outcome, detail, attempts=attempts))

    def instead(self, decision: Decision) -> "PageResult":
        """Returns this result with another decision, and with none of its items and links."""
        paths = [*self.unused_paths, *(record.path for record in self.records)]
        return PageResult(self.task, decision, unused_paths=paths, findings=self.findings)

    def without(self, record: Record) -> "PageResult":
        records = [one for one in self.records if one is not record]
        return self._replace(records=records, unused_paths=[*self.unused_paths, record.path])
