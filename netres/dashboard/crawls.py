"""The routes that watch and steer crawls. Starlette runs each plain `def` in a thread."""

from dataclasses import asdict, dataclass

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from netres.catalog import Catalog, workers
from netres.catalog.base import NoCollection
from netres.catalog.crawls import Crawl, named_crawl, read_state
from netres.config import Config
from netres.crawl import admin
from netres.dashboard.connections import Connections
from netres.dashboard.form import SPIDERS, Command, read_form
from netres.dashboard.hosts import list_hosts
from netres.dashboard.launcher import Launcher
from netres.dashboard.messages import Json, Refusal, json_body, number, reply, text
from netres.dashboard.rates import WEEK
from netres.dashboard.upkeep import Upkeep, fetched
from netres.errors import NetresError
from netres.outcomes import MEANINGS, PAGE_TYPES, Outcome
from netres.reports.search import pending
from netres.reports.status import status
from netres.reports.why import urls_with_outcome, why


@dataclass(frozen=True, slots=True)
class Crawls:
    config: Config
    connections: Connections
    upkeep: Upkeep
    launcher: Launcher
    goal: int

    def describe(self) -> Json:
        """The collection's status, and what only the dashboard knows."""
        # Read first: a launch that has ended must not be shown beside older counts.
        launches = [asdict(launch) for launch in self.launcher.launches()]
        try:
            with self.connections.lend() as catalog:
                found = status(catalog) | {"collection": True, "fetched": fetched(catalog)}
                unindexed = pending(catalog)
        except NoCollection:
            unindexed, counts = 0, dict.fromkeys(PAGE_TYPES, 0)
            found = {"collection": False, "fetched": 0, "counts": counts}
            found |= {"crawls": [], "workers": []}
        rate = self.upkeep.rates.lately()
        return found | {
            "goal": self.goal,
            "per_minute": {"stored": rate.stored, "fetched": rate.fetched},
            "index": {"pending": unindexed, "error": self.upkeep.troubles.get("index")},
            "launches": launches,
        }

    def status(self, _: Request) -> Response:
        return reply(self.describe())

    def terms(self, _: Request) -> Response:
        spiders = [spider._asdict() for spider in SPIDERS]
        return reply({"spiders": spiders, "types": PAGE_TYPES, "outcomes": MEANINGS})

    def rates(self, request: Request) -> Response:
        seconds = number(request, "seconds", 3600, least=60, most=WEEK)
        points = [point._asdict() for point in self.upkeep.rates.series(seconds)]
        return reply({"seconds": seconds, "points": points})

    def hosts(self, request: Request) -> Response:
        most = number(request, "limit", 100, least=1, most=1000)
        with self.connections.lend() as catalog:
            return reply({"hosts": list_hosts(catalog, self.config, text(request, "q"), most)})

    def why(self, request: Request) -> Response:
        with self.connections.lend() as catalog:
            return reply(why(catalog, self.config, text(request, "url")))

    def urls(self, request: Request) -> Response:
        outcome, after = text(request, "outcome"), number(request, "after", 0)
        most = number(request, "limit", 100, least=1, most=1000)
        if outcome not in MEANINGS:
            raise NetresError(f"there is no outcome {outcome[:40]!r}: use {', '.join(Outcome)}")
        with self.connections.lend() as catalog:
            urls = urls_with_outcome(catalog, _crawl(catalog, request).id, outcome, after, most + 1)
        return reply({"urls": urls[:most], "next": urls[most - 1]["id"] if urls[most:] else None})

    async def start(self, request: Request) -> Response:
        command = await run_in_threadpool(read_form, await json_body(request))
        return reply({"launch": asdict(await run_in_threadpool(self.launcher.start, command))}, 202)

    def pause(self, request: Request) -> Response:
        with self.connections.lend() as catalog:
            crawl = _crawl(catalog, request)
            if not _has_workers(catalog, crawl):
                raise Refusal(
                    409, f"the crawl {crawl.name} has no worker to pause: resume it first"
                )
            admin.set_state(catalog, crawl.name, "paused")
        return reply({"state": "paused"})

    def stop(self, request: Request) -> Response:
        with self.connections.lend() as catalog:
            admin.set_state(catalog, _crawl(catalog, request).name, "stopped")
        return reply({"state": "stopped"})

    def resume(self, request: Request) -> Response:
        with self.connections.lend() as catalog:
            crawl = _crawl(catalog, request)
            alive = _has_workers(catalog, crawl)
            if not crawl.spider:
                raise Refusal(409, f"the crawl {crawl.name} has not begun: start it from the form")
            # Such a worker is on its way out, and would leave the crawl with none.
            if alive and read_state(catalog, crawl.id).state == "stopped":
                raise Refusal(409, f"the crawl {crawl.name} is stopping: resume it in a moment")
            admin.set_state(catalog, crawl.name, "running")
        if alive:
            return reply({"state": "running", "launch": None})
        launch = self.launcher.start(Command(crawl.spider, crawl.name), unless_running=True)
        return reply({"state": "running", "launch": asdict(launch)})

    def retry(self, request: Request) -> Response:
        with self.connections.lend() as catalog:
            name = _crawl(catalog, request).name
            return reply({"queued": admin.retry(catalog, name)[name]})


def _crawl(catalog: Catalog, request: Request) -> Crawl:
    try:
        return named_crawl(catalog, text(request, "name"))
    except NetresError as error:
        if type(error) is not NetresError:
            raise
        raise Refusal(404, str(error)) from None


def _has_workers(catalog: Catalog, crawl: Crawl) -> bool:
    return any(worker.crawl_id == crawl.id for worker in workers.living(catalog))
