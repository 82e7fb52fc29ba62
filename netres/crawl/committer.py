"""A worker's writes: it commits a batch of results, and does small upkeep between batches."""

import json
import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Protocol

from netres.catalog import links, workers
from netres.catalog.links import Found
from netres.crawl.commit import Commit, Committed
from netres.crawl.joining import seed_link
from netres.errors import NetresError, Unavailable
from netres.frontier.base import Entry
from netres.links.scope import Seed
from netres.lists import read_url
from netres.model.outcomes import Outcome
from netres.model.tasks import Link, PageResult, Role
from netres.policies.logins.passwords import put_away
from netres.policies.logins.sealing import sealed_link, sealed_result
from netres.policies.order import policies_of
from netres.store import FileStore
from netres.store.vault import Vault
from netres.terminal import plain

if TYPE_CHECKING:
    from netres.frontier.inbox import Inbox

logger = logging.getLogger("netres")

_MOST_SETTLED_PARTS = 10  # between two commits
_MOST_PUSHED = 1000
_MOST_LOADED = 500  # of a returning host's most-hit URLs


class DupeFilter(Protocol):
    """A DUPEFILTER_CLASS that can take a batch of keys, and so spare the catalog inserts."""

    maybes: int
    false_maybes: int

    def sift(
        self, fingerprints: Sequence[bytes], confirm: Callable[[list[bytes]], list[bytes]]
    ) -> set[bytes]: ...


@dataclass(slots=True)
class Upkeep:
    hits: Mapping[bytes, int] = field(default_factory=dict)
    new_hosts: Sequence[str] = ()
    links: Sequence[Link] = ()  # that no page led to, such as a spider's start requests


@dataclass(slots=True)
class UpkeepDone:
    entries: list[Entry]
    most_hit: dict[str, list[tuple[bytes, int]]]


@dataclass(slots=True)
class Committer:
    """Makes a worker's writes. Its calls block, and all come from one thread."""

    commit: Commit
    store: FileStore
    dupefilter: DupeFilter | None
    reaching_redis: Callable[[], AbstractContextManager[None]]
    inbox: "Inbox | None"
    seed_scope: str
    token: str
    crawl_name: str
    vault: Vault
    no_orphans: bool = True  # no file of this worker can be left without a row
    _maybe_committed: bool = False
    _inbox_trouble: str = ""

    def write(self, results: Sequence[PageResult]) -> Committed:
        catalog, crawl_id = self.commit.catalog, self.commit.crawl_id
        requeue = self.commit.context.requeue
        results = [sealed_result(self.vault, result) for result in results]
        keys = [
            link.url.key
            for result in results
            for link in result.links
            if link.outcome is Outcome.QUEUED and not requeue.may_requeue(link)
        ]
        seen: set[bytes] = set()
        # The filter only saves work: with Redis away, the insert decides alone.
        with suppress(Unavailable), self.reaching_redis():
            if keys and self.dupefilter:
                seen = self.dupefilter.sift(
                    keys, lambda maybes: links.seen_keys(catalog, crawl_id, maybes)
                )
        try:
            done = self.commit.apply(self.token, results, seen, self._maybe_committed)
        except BaseException:
            self._maybe_committed, self.no_orphans = True, False
            raise
        self._maybe_committed, self.token = False, done.token
        self._delete(done.unused_paths)
        return done

    def settle(self, is_last: bool) -> list[str]:
        """Lets the policies decide what they have put off. Returns the type of each item taken."""
        context, stored = self.commit.context, []
        policies = (policy(context) for policy in reversed(policies_of(context.crawl)))
        parts = (part for one in policies for part in one.settle(self.commit.read_file, is_last))
        orphans, self.no_orphans = not self.no_orphans, False  # until all is deleted
        for part in islice(parts, None if is_last else _MOST_SETTLED_PARTS):
            stored += part.stored
            orphans |= not self._delete(part.unused_paths)
        self.no_orphans = not orphans
        return stored

    def _delete(self, paths: Sequence[str]) -> bool:
        deleted = True
        for path in paths:
            try:
                self.store.delete(path)
            except NetresError:
                deleted = self.no_orphans = False
        return deleted

    def do(self, upkeep: Upkeep) -> UpkeepDone:
        commit, catalog = self.commit, self.commit.catalog
        pushed = self._peek()
        seeds = [seed for entry in pushed if (seed := self._read_pushed(entry))]
        new = (*upkeep.links, *map(seed_link, seeds))
        found = [Found(sealed_link(self.vault, link), None) for link in new]
        seeds += [
            Seed.of(one.url, self.seed_scope) for one in upkeep.links if one.role is Role.SEED
        ]
        kept = put_away(commit.context.config, self.crawl_name, seeds)
        entries = []
        if found or upkeep.hits:
            with catalog.transaction():
                entries = links.add_seeds(
                    catalog, commit.crawl_id, kept, found, commit.context.requeue
                )
                links.add_hits(catalog, commit.crawl_id, upkeep.hits)
        if self.inbox:
            with suppress(Unavailable):  # only now: a seed that is read twice does no harm
                self.inbox.remove(pushed)
        until = catalog.now() + commit.context.config.lease_seconds
        if not workers.heartbeat(catalog, self.token, until, 0, 0):
            self.write([])  # registers anew
        most_hit = links.most_hit(catalog, commit.crawl_id, upkeep.new_hosts, _MOST_LOADED)
        return UpkeepDone(entries, most_hit)

    def _peek(self) -> list[bytes]:
        """Reads pushed seeds. A Redis key of the wrong type is logged, and ends no worker."""
        try:
            pushed = self.inbox.peek(_MOST_PUSHED) if self.inbox else []
        except Unavailable:
            return []
        except NetresError as error:
            if str(error) != self._inbox_trouble:
                logger.warning("%s", plain(error))
            self._inbox_trouble = str(error)
            return []
        self._inbox_trouble = ""
        return pushed

    def _read_pushed(self, entry: bytes) -> Seed | None:
        """Reads a pushed seed, which is a URL or scrapy-redis' JSON object with one."""
        try:
            text = entry.decode("utf-8-sig").strip()
            if text.startswith("{"):
                request = json.loads(text)
                if str(request.get("method", "GET")).upper() != "GET":
                    raise ValueError("only GET is supported")
                text = str(request.get("url"))
            return Seed.of(read_url(text, "start_urls"), self.seed_scope)
        except (ValueError, RecursionError) as error:
            logger.warning("Dropped a pushed seed: start_urls: %s", plain(error))
        except NetresError as error:
            logger.warning("Dropped a pushed seed: %s", plain(error))
        return None
