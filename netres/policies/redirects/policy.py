"""Follows redirects that would otherwise lose a page, and lets a seed take its scope along."""

from netres.catalog.base import Catalog
from netres.catalog.links import Found, add_seeds
from netres.catalog.row_update import row_update, write_updates
from netres.frontier.base import Entry
from netres.links.scope import Seed, folder_of, without_www
from netres.model.outcomes import READ, Outcome
from netres.model.tasks import Link, PageResult, Role, Task
from netres.policies.base import Policy, Transaction
from netres.policies.redirects.cycles import follow_in_place, leads_back, retry_past_gates
from netres.policies.redirects.shared_ends import retry_past_shared_ends, screen_for_shared_ends


class Redirects(Policy):
    def screen(self, results: list[PageResult], transaction: Transaction) -> list[PageResult]:
        if self.context.crawl.passes > 1:
            self._take_back_scope(results)
        return [self._screened(screen_for_shared_ends(result)) for result in results]

    def follow_up(self, results: list[PageResult], transaction: Transaction) -> None:
        redirects = [one for one in results if one.decision.target]
        reopened: dict[int, Entry] = {}
        if not self.context.crawl.rules.archive:
            reopened = retry_past_shared_ends(self.catalog, self.crawl_id, results)
        reopened |= retry_past_gates(self.catalog, self.crawl_id, redirects)
        transaction.entries += reopened.values()
        for result in redirects:
            task, target = result.task, result.decision.target
            assert target
            if target.role is Role.SEED and target.outcome is Outcome.QUEUED:
                self._extend_scope(task, target, transaction)
            if task.id not in reopened:
                self._reopen_if_cycle(result, target, transaction)

    def _screened(self, result: PageResult) -> PageResult:
        task, target = result.task, result.decision.target
        if target is None or not target.data.redirects.temporary:
            return result
        if task.previous is Outcome.STORED and not self.context.crawl.rules.archive:
            # The Updates policy then compares where it ends with the stored copy.
            return follow_in_place(result, target)
        if target.role is Role.SEED and (task.previous or self._leads_up(task, target)):
            is_inside = target.url in self.context.link_rules.scope
            target = target._replace(role=Role.LINK if is_inside else Role.FREE)
            return result._replace(decision=result.decision._replace(target=target))
        return result

    def _leads_up(self, seed: Task, target: Link) -> bool:
        """/courses/db/ may lead to /db-2026/ for a term, but /maintenance.html is no new home."""
        here, there = seed.url, target.url
        return (
            without_www(here.authority) == without_www(there.authority)
            and there not in self.context.link_rules.scope
            and folder_of(here).startswith(folder_of(there))
        )

    def _extend_scope(self, seed: Task, target: Link, transaction: Transaction) -> None:
        """Where a seed redirects to is in scope too, with the same reach."""
        sql = "SELECT scope FROM seeds WHERE crawl_id = ? AND key = ?"
        scope = self.catalog.value(sql, [self.crawl_id, seed.url.key]) or "host"
        seeds, found = [Seed(target.url, scope, "redirect")], [Found(target, seed.id)]
        requeue = self.context.requeue
        transaction.entries += add_seeds(self.catalog, self.crawl_id, seeds, found, requeue)

    def _take_back_scope(self, results: list[PageResult]) -> None:
        """A seed that answers for itself again no longer vouches for where it used to lead."""
        answered = [
            one.task.id
            for one in results
            if one.task.role is Role.SEED and one.outcome in READ and not one.task.data.at
        ]
        sql = "SELECT key FROM visited WHERE id IN ({each}) AND target IS NOT NULL"
        for (key,) in self.catalog.among(sql, answered):
            _drop_redirect_seeds(self.catalog, self.crawl_id, key)

    def _reopen_if_cycle(self, result: PageResult, target: Link, transaction: Transaction) -> None:
        catalog, config, now = self.catalog, self.context.config, transaction.now
        start, hops = result.task.url.key, config.max_redirects
        if leads_back(catalog, self.crawl_id, start, target.url.key, hops):
            again = row_update(follow_in_place(result, target), now, config.refresh_seconds)
            transaction.entries += write_updates(catalog, [again], now)


def _drop_redirect_seeds(catalog: Catalog, crawl_id: int, seed: bytes) -> None:
    """Drops the seeds that are there only because this one redirected to them."""
    sql = "SELECT target FROM visited WHERE key = ? AND crawl_id = ?"
    key = seed
    while (key := catalog.value(sql, [key, crawl_id])) and catalog.rows(
        "DELETE FROM seeds WHERE crawl_id = ? AND key = ? AND kind = 'redirect' AND NOT EXISTS "
        "(SELECT 1 FROM visited v WHERE v.target = seeds.key AND v.crawl_id = seeds.crawl_id "
        "AND v.role = 'seed' AND v.key <> ?) RETURNING 1",
        [crawl_id, key, seed],
    ):
        # The next run judges it by the scope that is left.
        catalog.rows(
            "UPDATE visited SET role = 'link', generation = generation + 1 "
            "WHERE key = ? AND crawl_id = ?",
            [key, crawl_id],
        )
