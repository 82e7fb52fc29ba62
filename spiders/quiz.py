"""Solved questions, from the sites in profiles/ or from any seeds."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from scrapy.http import Response

from netres.config import Config
from netres.crawl.arguments import SpiderSpec
from netres.crawl.decisions import block, describe
from netres.crawl.link_filter import Links
from netres.engine.requests import task_of
from netres.errors import NetresError
from netres.extract.qa import discourse, stackexchange
from netres.extract.qa.wander import wanders
from netres.frontier.base import Pace
from netres.html.page import Page
from netres.links.scope import Seed, without_www
from netres.messages import say
from netres.model.outcomes import Outcome
from netres.model.rules import Rules, Spiders, refused_by
from netres.model.tasks import Decision, HostNote, Task
from netres.model.urls import Url
from spiders import stackexchange_api
from spiders.base import Output
from spiders.questions import QuestionSpider

_REFUSED_PAGE = 400  # how Discourse answers for a page past its limit


class QuizSpider(QuestionSpider):
    name = "quiz"
    types = ("quiz",)
    refuses = refused_by(Spiders.QUIZ)

    def spec(self, config: Config) -> SpiderSpec:
        return replace(super().spec(config), built_in=self._built_in)

    @cached_property
    def handle_httpstatus_list(self) -> list[int]:
        return [_REFUSED_PAGE, *map(int, self.settings.getlist("HTTPERROR_ALLOWED_CODES"))]

    def outputs(self, response: Response) -> Iterator[Output]:
        task = task_of(response)
        if self.is_api(task.fetch_url):
            return stackexchange_api.read(response, self.config)
        if response.status == _REFUSED_PAGE:
            return self._refused(task)
        return super().outputs(response)

    def read(self, page: Page, response: Response) -> Iterator[Output]:
        reading = self.reading(page, response)
        if reading.blocked:
            yield block(reading.blocked)
            return
        if reading.mismatch:
            yield Decision(Outcome.FAILED, reading.mismatch, note=HostNote(reading.mismatch))
        elif reading.question:
            yield from self.question_item(reading, page, response)
        if reading.links is None:  # no profile knows the site, so its lists must be found
            yield from self.walk(page, response, select=_purposeful)
        else:
            yield Links(reading.links + self._leads(page), page)

    def read_other(self, response: Response) -> Iterable[Output]:
        links = self.profiles.read_json_list(response.body, task_of(response).fetch_url)
        return super().read_other(response) if links is None else [Links(links)]

    def wants_sitemaps(self, page: Page) -> bool:
        """A profile's lists name the solved questions, where a sitemap names all pages."""
        return self.profiles.read(page).links is None

    def rank_unseen(self, url: Url) -> int | None:
        return None if wanders(url) else 0

    def paces(self) -> dict[str, Pace]:
        return stackexchange_api.PACES

    def is_api(self, url: Url) -> bool:
        return stackexchange.is_api(url)

    def signed(self, url: Url) -> str:
        return stackexchange_api.signed(url, self.settings.get("NETRES_STACKEXCHANGE_KEY"))

    def _leads(self, page: Page) -> list[Url]:
        """Returns the links that may be worth exploring.

        A profile itself follows none to another site.
        """
        rules = self.link_rules
        links = _purposeful(page.links) if rules.rules.explore else ()
        site = without_www(page.url.host)
        return [url for url in links if without_www(url.host) != site and url not in rules.scope]

    def _refused(self, task: Task) -> Iterator[Output]:
        status = describe(_REFUSED_PAGE)
        if (detour := discourse.detour(task.fetch_url)) is None:
            yield Decision(Outcome.HTTP_ERROR, status)
            return
        detail = say(
            "past_last_page",
            "{url} is past the last page that the forum serves ({status})",
            url=task.fetch_url,
            status=status,
        )
        note = HostNote(
            say(
                "sought_in_other_lists",
                "{detail}; older topics were sought in its other lists",
                detail=detail,
            )
        )
        yield Decision(Outcome.BLOCKED, detail, note=note)
        yield Links(detour.lists)
        yield from self._sitemaps(detour.sitemaps, task)

    def _built_in(self, rules: Rules) -> list[Seed]:
        profiles = self.profiles.select(rules.sites)
        urls = [url for one in profiles for url in one.start_urls(rules.keywords, rules.tags)]
        if not urls:
            raise NetresError(
                say(
                    "sites_need_seeds",
                    "{sites} can be on any host: give -a seeds instead",
                    sites=", ".join(rules.sites),
                )
            )
        return [Seed(url, "host", "built_in") for url in urls]


def _purposeful(urls: list[Url]) -> list[Url]:
    return [url for url in urls if not wanders(url)]
