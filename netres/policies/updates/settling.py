"""Decides on the replies that wait in `pending`, once enough of their host has been seen."""

import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from netres.catalog import fileinfo
from netres.catalog.base import Catalog
from netres.catalog.crawls import Crawl
from netres.catalog.fileinfo import Existing, FileInfoWriter
from netres.messages import say, to_columns
from netres.model.outcomes import READ, ClosedBy, Outcome
from netres.policies.base import Settled
from netres.policies.updates import pending
from netres.policies.updates.likeness import MANY, are_many, owns_its_text
from netres.policies.updates.pending import SAME_AS_OTHERS, Pending, State

WAIT_SECONDS = 60.0  # for a change that raises no doubt, while its host is still being read
_BATCH = 200
_MOST_HOPS = 30
_NOT_FOUND = ("status 404", "status 410")


def settle(catalog: Catalog, crawl: Crawl, wait: float) -> Iterator[Settled]:
    """Decides on the replies that are ripe. Each part that it yields is one transaction."""
    last = 0
    while replies := pending.ripe(catalog, crawl.id, last, catalog.now() - wait, _BATCH):
        last = replies[-1].id
        with catalog.transaction(), fileinfo.writing(catalog, catalog.now(), crawl) as items:
            waiting = pending.still_waiting(catalog, [one.id for one in replies])
            batch = _Batch(catalog, crawl, items)
            batch.decide([one for one in replies if one.id in waiting])
        types = [one.record.pagetype for one in batch.taken if one.record]
        yield Settled(types, items.unused_paths)


class _End(NamedTuple):
    """The `visited` row that a chain of redirects ends in."""

    key: bytes
    url: str
    outcome: str
    detail: str | None
    closed_by: str | None

    @property
    def is_not_found(self) -> bool:
        is_404 = self.outcome == Outcome.HTTP_ERROR and (self.detail or "").startswith(_NOT_FOUND)
        return is_404 or self.outcome == Outcome.GONE or self.closed_by == ClosedBy.SOFT_404


class _Batch:
    def __init__(self, catalog: Catalog, crawl: Crawl, items: FileInfoWriter) -> None:
        self.taken: list[Pending] = []
        self._catalog, self._crawl_id, self._items = catalog, crawl.id, items
        self._keywords = frozenset(crawl.rules.keywords)
        self._closed: list[int] = []
        self._refused: list[int] = []

    def decide(self, replies: Sequence[Pending]) -> None:
        for reply in replies:
            if reply.likeness:
                self._decide_change(reply)
            else:
                self._decide_move(reply)
        pending.close(self._catalog, self._closed, self._refused)

    def _decide_change(self, reply: Pending) -> None:
        assert reply.likeness
        alike = pending.alike(self._catalog, self._crawl_id, reply.host, reply.likeness.wording)
        others = [(o.state, o.likeness) for o in alike if o.key != reply.key and o.likeness]
        states, likenesses = {state for state, _ in others}, [one for _, one in others]
        item = self._items.find([reply.key]).get(reply.key)
        is_own = not reply.likeness.before and item is not None  # only its numbers have changed
        if is_own or owns_its_text(reply.likeness, likenesses) or not (item or reply.record):
            self._take(reply)
        elif State.MISSING in states and item and not reply.likeness.is_seed:
            self._items.unused_paths += [reply.record.path] if reply.record else []
            self._mark_gone(
                reply, say("soft_404_gone", "the host gives this same page for a made-up URL")
            )
        elif State.REFUSED in states or are_many([reply.likeness, *likenesses]):
            self._items.unused_paths += [reply.record.path] if reply.record else []
            self._refuse(reply, SAME_AS_OTHERS)
        else:
            self._take(reply)

    def _take(self, reply: Pending) -> None:
        self._closed.append(reply.id)
        if (record := reply.record) is None:
            item = self._items.find([reply.key]).get(reply.key)
            if item and self._has_lost_its_keywords(item):  # or it would go on giving its old text
                self._items.mark_gone(item)
            return
        old, seen_at = self._items.find([reply.key]).get(reply.key), reply.seen_at
        if old is None:
            self._items.insert([(record, reply.linked)])
        else:
            self._items.update_late(old, record, datetime.fromtimestamp(seen_at, UTC))
        self.taken.append(reply)

    def _has_lost_its_keywords(self, item: Existing) -> bool:
        """An item that was stored for other keywords than the crawl's has lost nothing."""
        sql = "SELECT outcome FROM visited WHERE key = ? AND crawl_id = ?"
        is_miss = self._catalog.value(sql, [item.key, self._crawl_id]) == Outcome.KEYWORD_MISS
        return is_miss and not self._keywords.isdisjoint(json.loads(item.keywords or "[]"))

    def _decide_move(self, reply: Pending) -> None:
        """The old row stays alive until its URL is known to lead to a page, or to none."""
        end = self._end_of(reply.key)
        if end and end.outcome == Outcome.QUEUED:
            return
        rows = self._items.find([reply.key, end.key]) if end else {}
        old, new = rows.get(reply.key), end and rows.get(end.key)
        if not (end and old) or end.key == reply.key:
            self._closed.append(reply.id)
        elif end.is_not_found:
            self._mark_gone(
                reply,
                say(
                    "redirects_to_not_found", "it redirects to a not-found page, {url}", url=end.url
                ),
            )
        elif end.outcome not in READ:
            self._closed.append(reply.id)
        elif self._is_accepted(reply) or (new and new.content_key == old.content_key):
            self._retire(reply)
        elif new and (new.flag == "broken" or not new.size) and not old.flag:
            self._refuse(
                reply,
                say(
                    "moved_to_broken",
                    "it has moved to {url}, which is broken or empty",
                    url=end.url,
                ),
            )
        elif self._is_where_the_site_went(end, reply):
            self._refuse(
                reply,
                say(
                    "redirects_like_others",
                    "it redirects to {url}, as a seed and other URLs now do",
                    url=end.url,
                ),
            )
        else:
            self._retire(reply)

    def _is_accepted(self, reply: Pending) -> bool:
        return bool(pending.take_accepted(self._catalog, self._crawl_id, [reply.key]))

    def _end_of(self, key: bytes) -> _End | None:
        for _ in range(_MOST_HOPS):
            row = self._catalog.one(
                "SELECT key, url, outcome, detail, closed_by, target FROM visited "
                "WHERE key = ? AND crawl_id = ?",
                [key, self._crawl_id],
            )
            if row is None or row[2] != Outcome.REDIRECTED:
                return _End(*row[:5]) if row else None
            key = row[5]
        return None

    def _is_where_the_site_went(self, end: _End, reply: Pending) -> bool:
        """A parked domain sends all its URLs to one page, which holds none of their content."""
        sql = "SELECT 1 FROM seeds WHERE crawl_id = ? AND key = ? AND kind = 'redirect'"
        if not self._catalog.rows(sql, [self._crawl_id, end.key]):
            return False
        sql = (
            "SELECT 1 FROM visited WHERE target = (SELECT target FROM visited WHERE key = ? "
            "AND crawl_id = ?) AND crawl_id + 0 = ? LIMIT 1 OFFSET ?"
        )
        return bool(self._catalog.rows(sql, [reply.key, self._crawl_id, self._crawl_id, MANY - 1]))

    def _retire(self, reply: Pending) -> None:
        self._closed.append(reply.id)
        for item in self._items.find([reply.key]).values():
            self._items.mark_gone(item)

    def _mark_gone(self, reply: Pending, detail: str) -> None:
        self._retire(reply)
        self._catalog.rows(
            "UPDATE visited SET outcome = 'gone', detail = ?, said = ?, previous = NULL, "
            "target = NULL WHERE key = ? AND crawl_id = ? AND outcome <> 'queued'",
            [*to_columns(detail), reply.key, self._crawl_id],
        )

    def _refuse(self, reply: Pending, why: str) -> None:
        self._refused.append(reply.id)
        item = self._items.find([reply.key]).get(reply.key)
        pending.refuse(self._catalog, self._crawl_id, reply.key, item, why)
