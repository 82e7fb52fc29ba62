"""What `quiz` and `combined` share: from a page that holds a question to its item."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from functools import cached_property

from scrapy.http import Response

from netres.config import Config
from netres.crawl.arguments import SpiderSpec
from netres.crawl.decisions import go_on
from netres.engine.requests import task_of
from netres.engine.responses import last_modified
from netres.extract.qa.question import Question
from netres.extract.qa.reader import Profiles
from netres.extract.qa.reading import QaReading
from netres.html.page import Page, read_page
from netres.items import FileInfo
from netres.messages import say
from netres.model.outcomes import Outcome
from netres.model.tasks import LastFetch, LeftOut
from netres.model.urls import parse
from netres.profiles import load_profiles
from spiders.base import Collector, Output, page_item

# A longer topic is a chat, and all its answers would travel through the queue with each page.
_MOST_ANSWERS = 2000


class QuestionSpider(Collector):
    def spec(self, config: Config) -> SpiderSpec:
        _ = self.profiles  # a bad one is refused before the crawl starts
        return super().spec(config)

    @cached_property
    def profiles(self) -> Profiles:
        own = [path.strip() for path in self.settings.getlist("NETRES_PROFILES") if path.strip()]
        return load_profiles(self.settings["NETRES_PROFILE_PACKAGE"], own)

    def reading(self, page: Page, response: Response) -> QaReading:
        state = task_of(response).data.state
        if state is None:
            reading = self.profiles.read(page)
            # An archive may lack the thread's first page, and this one would then be lost.
            return QaReading() if reading.restarts and not self.sends_requests else reading
        question = Question.from_json(state["question"])
        return self.profiles.read_more(question, page, state.get("profile"))

    def question_item(
        self, reading: QaReading, page: Page, response: Response, or_page: bool = False
    ) -> Iterator[Output]:
        """The file is the question's first page. Its data grows with each further one.

        With `or_page`, that page is an item itself if the question turns out to be unsolved.
        """
        task, question = task_of(response), reading.question
        state = task.data.state
        assert question
        body = zlib.decompress(b64decode(state["body"])) if state else response.body
        encoding = state["encoding"] if state else page.encoding
        url = (parse(state.get("url", "")) if state else reading.url) or task.page_url
        if reading.continues and (count := len(question.answers)) >= _MOST_ANSWERS:
            cut = say("thread_cut", "its thread was cut after {count:,} answers", count=count)
            yield LastFetch(remark=cut)
        elif reading.continues:
            packed = b64encode(zlib.compress(body)).decode()
            first_page = {"url": url.href, "body": packed, "encoding": encoding}
            so_far = {"question": question.to_state(), "profile": reading.profile}
            yield go_on(task, reading.continues, first_page | so_far)
        if not question.solved:
            # A thread's start may have gone, so a later page that is new does not wait for it.
            if or_page and (not reading.continues or (reading.restarts and not task.previous)):
                item = page_item(read_page(body, url, f"text/html; charset={encoding}"))
                item.body = body
                yield item
            elif question.title:
                detail = say("no_accepted_answer", "no answer is accepted")
                yield LeftOut(url, Outcome.UNSOLVED, detail)
            return
        yield FileInfo(
            url.href,
            "quiz",
            question.title,
            question.full_text,
            question.to_json(),
            encoding=encoding,
            last_modified=last_modified(response),
            body=body,
        )
