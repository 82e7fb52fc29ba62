"""One lease's way through a worker, from its request to its commit."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from netres.catalog.records import HostNote, Json, Link, Memory, Result, Task
from netres.config import Config
from netres.crawl.troubles import FetchError
from netres.frontier.base import Lease
from netres.outcomes import Outcome
from netres.rules.judge import Judge, Role
from netres.web.dates import http_date
from netres.web.urls import Url


@dataclass(slots=True)
class Reply:
    """What a server sent. The body is decompressed, and either in memory or in a spool file."""

    status: int
    content_type: str = ""
    etag: str = ""
    modified: str = ""  # Last-Modified, as written
    location: str = ""
    refresh: str = ""  # the Refresh header
    retry_after: float = 0.0  # seconds
    disposition: bytes = b""
    cookies: list[str] = field(default_factory=list)
    challenge: bool = False  # a header says that this is a captcha
    framed: bool = True  # its length was declared, so a cut could not pass unnoticed
    is_page: bool = False
    body: bytes = b""
    spool: Path | None = None
    size: int = 0
    sha256: str = ""  # of a spool file

    @property
    def modified_at(self) -> datetime | None:
        return http_date(self.modified) if self.modified else None


@dataclass(slots=True, eq=False)
class Visit:
    lease: Lease
    task: Task
    url: Url  # what to request
    judge: Judge
    config: Config
    result: Result
    walk: bool = True  # False: it is out of scope, and fetched only in case it is a wanted file
    for_robots: bool = False  # the host's turn goes to robots.txt, and the task waits
    sitemaps: tuple[str, ...] = ()  # for a seed: those that its robots.txt names
    reply: Reply | None = None
    error: FetchError | None = None  # why there is no reply
    # How the host's turn ends; see netres.frontier.base.Turn.
    host_failed: bool = False
    host_rest: float = 0.0
    was_sent: bool = False
    was_slow: bool | None = None
    has_turn: bool = True
    items: list[object] = field(default_factory=list)  # on their way through the pipelines

    @property
    def state(self) -> Json | None:
        """What go_on() or a step's link handed to this visit."""
        return self.task.data.get("state")

    def settle(self, outcome: Outcome, detail: str = "") -> None:
        self.result.outcome, self.result.detail = outcome, detail

    def leave_out(self, url: Url, outcome: Outcome, detail: str) -> None:
        """Record why an item read from this reply is not stored."""
        if url.key != self.result.url.key:
            self.result.left_out.append((url, outcome, detail))
        elif self.result.outcome is not Outcome.QUEUED:
            self.settle(outcome, detail)

    def add_out_link(self, url: Url) -> None:
        """An edge of the graph that PageRank reads."""
        self.result.out_links = (self.result.out_links or b"") + url.key[:8]

    def remember(self, **values: object) -> None:
        """Add to what this read leaves for the next one."""
        self.result.memory = (self.result.memory or Memory())._replace(**values)  # type: ignore[arg-type]

    def retry(self, detail: str, most: int | None = None) -> None:
        """Try again later, a little later each time, and at last give up."""
        result, tries = self.result, self.task.attempts + 1
        result.attempts = tries
        result.note = result.note or HostNote(detail)
        if tries > min(self.config.retries, self.config.retries if most is None else most):
            self.settle(Outcome.FAILED, f"{detail} ({tries} tries)" if tries > 1 else detail)
        else:
            self.settle(Outcome.QUEUED, detail)
            result.wait = min(2.0 ** min(tries - 1, 10), 60.0)

    def go_on(self, url: Url, state: Json) -> None:
        """Keep this row open, and fetch a further page of it in the host's next turn."""
        self.settle(Outcome.QUEUED, f"continues at {url}")
        self.result.data = self.task.data | {"at": url.href, "state": state}

    def block(self, detail: str) -> None:
        self.settle(Outcome.BLOCKED, detail)
        self.result.note = HostNote(detail, refused=True)
        self.sitemaps = ()

    def redirect(self, target: Url) -> None:
        """The target is queued like a link, at the same depth and with the cookies so far."""
        task, result = self.task, self.result
        hops = task.data.get("hops", 0) + 1
        if hops > self.config.max_redirects:
            self.settle(Outcome.FAILED, f"more than {self.config.max_redirects} redirects")
            return
        fresh = [[self.url.href, line] for line in (self.reply.cookies if self.reply else ())]
        way: Json = {"hops": hops}
        if cookies := [*task.data.get("cookies", ()), *fresh][-20:]:
            way["cookies"] = cookies
        if "at" in task.data:  # already followed in place
            self.settle(Outcome.QUEUED, f"redirected to {target}")
            result.data = task.data | way | {"at": target.href}
            return
        role = task.role
        if role in (Role.LINK, Role.LEAF):
            role = Role.LINK if target in self.judge.scope else Role.LEAF
        verdict = self.judge.check(target, role, task.depth)
        data = {name: value for name, value in task.data.items() if name not in ("gate", "gated")}
        # See netres.crawl.cycles. A permanent redirect does not depend on a cookie.
        is_gate = fresh and self.reply and self.reply.status not in (301, 308)
        result.data = data | {"gate": fresh[-20:]} if is_gate else data
        link = Link(target, role, task.depth, task.priority, task.anchor, data | way)
        result.links = [link._replace(**verdict._asdict()) if verdict else link]
        result.target = target
        self.settle(Outcome.REDIRECTED, f"to {target}")
