"""Pages, questions, documents and media in one pass, each under its own type."""

from collections.abc import Iterator

from scrapy.http import Response

from netres.crawl.decisions import block
from netres.crawl.link_filter import Links
from netres.extract.qa import forum
from netres.html.page import Page
from netres.links.suffixes import type_by_suffix
from netres.model.outcomes import MEDIA_TYPES
from netres.model.rules import Spiders, refused_by
from netres.model.tasks import LastFetch
from netres.model.urls import Url
from spiders.base import Output, page_item
from spiders.courses import course_rank, without_sorting
from spiders.questions import QuestionSpider


class CombinedSpider(QuestionSpider):
    name = "combined"
    types = ("webpage", "quiz", "pdf", "doc", "ppt")
    refuses = refused_by(Spiders.MIXED)

    def read(self, page: Page, response: Response) -> Iterator[Output]:
        types, file_types = self.link_rules.rules.types, self.link_rules.file_types
        reading = self.reading(page, response)
        if reading.blocked:
            yield block(reading.blocked)
            return
        if reading.question and "quiz" in types:
            # Any forum's thread is a page until a reply is seen to be accepted.
            or_page = reading.profile == forum.NAME and "webpage" in types
            yield from self.question_item(reading, page, response, or_page)
        elif "webpage" in types:
            yield page_item(page)
        if reading.is_list or any(type_by_suffix(url) in file_types for url in page.links):
            yield LastFetch(listing=True)

        def select(urls: list[Url]) -> list[Url]:
            if reading.profile and "quiz" in types:  # a link to a post is no other question
                urls = [self.profiles.canonical(u) if u.host == page.url.host else u for u in urls]
            return without_sorting(urls)

        yield from self.walk(page, response, course_rank if file_types else None, select)
        if file_types.intersection(MEDIA_TYPES):
            shown = [url for url in page.media() if type_by_suffix(url) in (None, *file_types)]
            yield Links(shown, embedded=True)
