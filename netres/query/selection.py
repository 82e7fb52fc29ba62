"""Which items an export, a search or a listing is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

from netres.errors import NetresError
from netres.links.scope import without_www
from netres.messages import say
from netres.model.outcomes import PAGE_TYPES
from netres.model.urls import parse
from netres.query.names import name_pattern

Names = str | Sequence[str] | None  # several mean any of them

_LONGEST_AUTHOR = 200
_COLLECTED = "FROM visited v WHERE (v.outcome IN ('stored', 'gone') OR v.previous = 'stored')"
_BY_NAME = "v.crawl_id IN (SELECT id FROM crawls WHERE name IN ({}))"
_IN_CRAWLS = f"EXISTS (SELECT 1 {_COLLECTED} AND {_BY_NAME} AND v.key = fileinfo.key)"
_ALL_IN_CRAWLS = f"key IN (SELECT v.key {_COLLECTED} AND {_BY_NAME})"
# A condition on `fileinfo` that takes the id of one crawl.
IN_CRAWL = f"key IN (SELECT v.key {_COLLECTED} AND v.crawl_id = ?)"


@dataclass(frozen=True, slots=True)
class Selection:
    """A time with no zone is in UTC. A host stands for itself with and without `www.`."""

    pagetype: Names = None
    host: Names = None
    since: datetime | None = None  # fetched then or later
    until: datetime | None = None  # fetched before then
    duplicates: bool = True
    gone: bool = True
    near_duplicates: bool = True
    language: Names = None
    crawl: Names = None
    author: str | None = None  # any part of the name, in any case and with any accents
    published_since: date | None = None
    published_until: date | None = None  # that day included
    opt_outs: bool = True
    unusable: bool = True  # False: only the rows of the view `usable`
    min_words: int | None = None

    def __post_init__(self) -> None:
        checks = {"pagetype": _type, "host": _host, "language": _language, "crawl": _crawl}
        for name, check in checks.items():
            values = sorted({check(value) for value in _each(getattr(self, name))})
            object.__setattr__(self, name, tuple(values) or None)
        for name in ("since", "until"):
            if time := getattr(self, name):
                if not isinstance(time, datetime):
                    raise NetresError(f"{name} cannot be {time!r}: give a datetime")
                aware = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
                object.__setattr__(self, name, aware)

    @property
    def author_part(self) -> str:
        """What an author's name must contain, or ""."""
        return re.sub("[\0\ud800-\udfff]", "", self.author or "").strip()[:_LONGEST_AUTHOR]

    def sql(self, whole_table: bool = False) -> tuple[str, list[Any]]:
        """Returns a condition on `fileinfo`, and its parameters.

        With `whole_table` it is in the form that is quicker for all rows than for a few.
        """
        hosts = [spelling for host in self.host or () for spelling in (host, f"www.{host}")]
        tests: dict[str, Sequence[Any] | None] = {
            "pagetype IN ({})": self.pagetype,
            "host IN ({})": hosts,
            "language IN ({})": self.language,
            _ALL_IN_CRAWLS if whole_table else _IN_CRAWLS: self.crawl,
            "fetched_at >= ?": [self.since] if self.since else None,
            "fetched_at < ?": [self.until] if self.until else None,
            "textregexeq(author, ?)": [name_pattern(self.author_part)] if self.author_part else [],
            "substr(published, 1, 10) >= ?": _day(self.published_since),
            "substr(published, 1, 10) <= ?": _day(self.published_until),
            "standing = ?": None if self.unusable else ["usable"],
            "words >= ?": [self.min_words] if self.min_words else None,
        }
        given = {test: values for test, values in tests.items() if values}
        clauses = [test.format(",".join("?" * len(values))) for test, values in given.items()]
        kept = {
            "duplicate_of": self.duplicates,
            "near_duplicate_of": self.near_duplicates,
            "gone_at": self.gone,
            "opt_out": self.opt_outs,
        }
        clauses += [f"{column} IS NULL" for column, wanted in kept.items() if not wanted]
        return " AND ".join(clauses) or "1 = 1", [v for values in given.values() for v in values]


def _each(names: Names) -> list[str]:
    return [name for name in ([names] if isinstance(names, str) else names or ()) if name]


def _day(day: date | None) -> list[str] | None:
    return [day.isoformat()[:10]] if day else None


def _type(text: str) -> str:
    if text not in PAGE_TYPES:
        raise NetresError(
            say(
                "no_such_type",
                "there is no type {text!r}: give one of {names}",
                text=text,
                names=", ".join(PAGE_TYPES),
            )
        )
    return text


def _host(text: str) -> str:
    """Returns a host as the catalog spells it, less `www.`, from any spelling of it or from a
    URL.
    """
    text = text.strip()
    url = parse(text if "://" in text else f"http://{text}") or parse(f"http://[{text}]")
    if url is None:
        raise NetresError(
            say("bad_host", "{text!r} is not a host name: give one such as ocw.mit.edu", text=text)
        )
    return without_www(url.host)


def _crawl(text: str) -> str:
    return text.strip()


def _language(text: str) -> str:
    if not re.fullmatch("[a-zA-Z]{2}", text):
        raise NetresError(
            say(
                "bad_language",
                "{text!r} is not a language code: give two letters, such as zh or en",
                text=text,
            )
        )
    return text.lower()
