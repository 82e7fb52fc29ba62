"""The links that a worker has committed lately, in the host-clustered LRU filter."""

from collections.abc import Iterable

from netres.catalog.links import RequeuePolicy
from netres.config import Config
from netres.model.outcomes import Outcome
from netres.model.tasks import Link
from netres.model.urls import Url
from netres.seen.lru import HostLru

_PRIORITY_STEP = 20  # a rise smaller than this is not worth a trip to the catalog


class SeenLinks:
    """Where a shorter path or a higher priority requeues a URL, "seen" means by as good a link."""

    def __init__(self, requeue: RequeuePolicy, config: Config) -> None:
        self.lru = HostLru(config.lru_size, config.lru_host_size)
        # Only then are the filter's tokens the catalog's keys, so that it can keep their hits.
        self.by_key = not (requeue.shorter_path or requeue.higher_priority)
        self._requeue = requeue

    def is_new(self, url: Url, depth: int, priority: int = 0) -> bool:
        token = url.key if self.by_key else self._token(url, depth, priority)
        return self.lru.unseen(url.host, token)

    def new_among(self, urls: Iterable[Url], depth: int) -> list[Url]:
        if not self.by_key:
            return [url for url in urls if self.is_new(url, depth)]
        unseen = self.lru.unseen
        return [url for url in urls if unseen(url.host, url.key)]

    def learn(self, committed: Iterable[Link]) -> None:
        """Never before the commit: if that failed, the link would be filtered out for good."""
        for link in committed:
            if link.outcome is Outcome.QUEUED and not link.only_raises:
                url = link.url
                token = url.key if self.by_key else self._token(url, link.depth, link.priority)
                self.lru.learn(url.host, token)

    def _token(self, url: Url, depth: int, priority: int) -> bytes:
        depth = depth if self._requeue.shorter_path else 0
        priority = priority // _PRIORITY_STEP if self._requeue.higher_priority else 0
        return url.key + b"%d %d" % (depth, priority)
