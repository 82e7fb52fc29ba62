"""The last checks on a leased URL before its request is made."""

from typing import NamedTuple

from netres.catalog.crawls import stored_url
from netres.catalog.records import HostNote, Result, Task
from netres.config import Config
from netres.crawl.robots import Awaited, RobotsBook
from netres.crawl.visit import Visit
from netres.frontier.base import Lease
from netres.outcomes import Outcome
from netres.rules.judge import Judge, Role
from netres.web.robots import Robots

DEATHS_ALONE = 2
_CLOCK_SLACK = 0.05  # between the catalog's clock and the frontier's
_ROBOTS_POLL = 0.1


class NotNow(NamedTuple):
    """The lease goes back unused."""

    wait: float | None = 0.0  # for the URL; None: it is left to a later run
    host_rest: float = 0.0
    crawl_delay: float | None = None


def admit(
    lease: Lease, task: Task, judge: Judge, book: RobotsBook, config: Config, token: str
) -> Visit | NotNow:
    """A visit that is settled already needs no request."""
    if task.host.verdict == "quota" or task.host.rest > config.longest_wait:
        return NotNow(wait=None)
    url = stored_url(task.data["at"]) if "at" in task.data else task.url
    # A further page belongs to the first; a redirect's end is a page of its own.
    result = Result(task, task.url if "state" in task.data else url)
    visit = Visit(lease, task, url, judge, config, result)
    role = Role.LEAF if "at" in task.data and task.role is Role.LINK else task.role
    visit.walk = role is not Role.LEAF or url in judge.scope
    if lease.deaths >= DEATHS_ALONE:
        result.fatal = True
        visit.settle(Outcome.FAILED, "each worker that took it died")
    elif task.host.verdict:
        visit.settle(Outcome(task.host.verdict), f"not requested; its host: {task.host.detail}")
    elif verdict := judge.check(url, role, task.depth):  # the rules may have changed since
        visit.settle(*verdict)
    elif max(task.wait, task.host.rest) > _CLOCK_SLACK or lease.host != url.host:
        return NotNow(max(task.wait, 0.0), max(task.host.rest, 0.0))
    else:
        return _by_robots(
            visit, book.look_up(url.origin, token) if config.obey_robots else Robots()
        )
    return visit


def _by_robots(visit: Visit, robots: Robots | Awaited) -> Visit | NotNow:
    is_seed = visit.task.role is Role.SEED
    if isinstance(robots, Awaited):
        if robots.given_up:
            visit.settle(Outcome.FAILED, robots.given_up)
            visit.result.note = HostNote(robots.given_up)
        elif robots.fetch:
            visit.for_robots = True
        else:
            return NotNow(robots.retry_in, 0.0 if robots.retry_in else _ROBOTS_POLL)
    elif not robots.allows(visit.url):
        visit.settle(Outcome.ROBOTS, "robots.txt bars it")
        if is_seed:
            visit.result.note = HostNote(f"robots.txt bars {visit.url}")
    elif robots.delay > visit.config.longest_wait:  # the crawl would never end
        detail = f"its Crawl-delay of {robots.delay:,.0f} s is over NETRES_LONGEST_WAIT_SECONDS"
        visit.settle(Outcome.ROBOTS, detail)
        visit.result.note = HostNote(detail)
    elif robots.delay > visit.lease.delay + 0.001:  # the frontier has not heard of it
        return NotNow(crawl_delay=robots.delay)
    elif is_seed:
        visit.sitemaps = robots.sitemaps
    return visit
