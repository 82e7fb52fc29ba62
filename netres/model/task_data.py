"""What a `visited` row carries from one request to the next: its `data` column.

`TaskData` has what every fetch needs. A policy or a spider keeps a value of its own in a `Slot`.
In the column, the fields that may hold a secret are sealed: see netres.policies.logins.sealing.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T")
Json = dict[str, Any]
Cookies = Sequence[Sequence[str]]  # pairs of a URL and a Set-Cookie line that it sent

to_json = json.JSONEncoder(separators=(",", ":")).encode


class Redirects(NamedTuple):
    """The chain of redirects that led to a URL. For gates, see netres.policies.redirects."""

    hops: int = 0
    via: Sequence[str] = ()  # the URLs that redirected
    cookies: Cookies = ()  # set along the way; another worker may fetch the next hop
    gate: Cookies = ()  # set by this URL's own redirect
    gated: bool = False  # this URL has had its second try, with a gate's cookies
    temporary: bool = False  # one of them was no 301 or 308


class Callback(NamedTuple):
    """The rest of a Scrapy request that a user's code made."""

    callback: str = ""  # a method of the spider
    meta: Json | None = None
    kwargs: Json | None = None


class TaskData(NamedTuple):
    redirects: Redirects = Redirects()
    callback: Callback = Callback()
    # Until the row is closed:
    at: str = ""  # the URL to fetch next: a hop of a redirect cycle, or a question's further page
    state: Json | None = None  # what the earlier pages or API replies gave
    cut: str = ""  # the SHA-256 of a download that looked cut short
    resend: Json | None = None  # a downloader middleware's request: a Callback, with "headers"
    capture: int = 0  # which of `captures` is being tried, from 1
    # For good:
    sent: str = ""  # the URL to fetch with its password or session id, if it was written with one
    file: bool = False  # an item's `file_urls` named it
    context: str = ""  # of a document: what stands around the link to it
    sitemap: bool = False  # robots.txt or a sitemap index named it
    guessed: bool = False  # a script or a form may lead here, so a 404 is no error
    caution: str = ""  # what its link showed: a netres.links.cautions.Caution
    requested: bool = False  # a subclass of a built-in spider made a Request for it
    own_session: bool = False  # its file comes through the session: see redirects.shared_ends
    overruled: bool = False  # `retry` let it in against a guess
    captures: Sequence[Sequence[str]] = ()  # in an archive: each a timestamp and a URL
    slots: Json | None = None  # read and written through `Slot` alone

    @classmethod
    def load(cls, text: str | None) -> "TaskData":
        """Reads one flat JSON object. A name that none of the three records has is a slot's."""
        if not text:
            return NO_DATA
        flat = json.loads(text)
        redirects, callback, own = (
            {name: flat.pop(name) for name in kind._fields if name in flat}
            for kind in (Redirects, Callback, cls)
        )
        return cls(Redirects(**redirects), Callback(**callback), **own, slots=flat or None)

    def dump(self) -> str | None:
        if self == NO_DATA:
            return None
        flat = {
            name: value
            for part in (self.redirects, self.callback, self)
            for name, value in part._asdict().items()
            if value != part._field_defaults[name] and not isinstance(value, Redirects | Callback)
        }
        slots = flat.pop("slots", {})
        return to_json(flat | slots)

    def when_closed(self) -> "TaskData":
        """Drops what only the fetch under way needed, so that the next pass starts afresh."""
        if self is NO_DATA:
            return self
        redirects = Redirects(gate=self.redirects.gate)
        return self._replace(redirects=redirects, at="", state=None, cut="", resend=None, capture=0)


NO_DATA = TaskData()


@dataclass(frozen=True, slots=True)
class Slot(Generic[T]):
    """A value that one policy or spider keeps with a URL, as `PROBE = Slot("probe", "")` does.

    The value must be JSON, and holds no secret. It stays with the row, and follows a redirect,
    until `netres retry` overrules the guess that closed the row.
    """

    name: str  # its key in the stored JSON, so it never changes
    default: T

    def __post_init__(self) -> None:
        if self.name in (*TaskData._fields, *Redirects._fields, *Callback._fields):
            raise ValueError(f"{self.name} is a field of TaskData: give the slot another name")

    def of(self, data: TaskData) -> T:
        return data.slots.get(self.name, self.default) if data.slots else self.default

    def set(self, data: TaskData, value: T) -> TaskData:
        """Returns a copy of `data` that has the value."""
        slots = {**(data.slots or {}), self.name: value}
        if value == self.default:
            del slots[self.name]
        return data._replace(slots=slots or None)
