"""What `quiz` and `combined` share: from a page that holds a question to its item."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from functools import cached_property

from netres.catalog.records import HostNote
from netres.config import Config
from netres.crawl.arguments import Brief
from netres.crawl.visit import Visit
from netres.items import FileInfo
from netres.outcomes import Outcome
from netres.profiles import load_profiles
from netres.web.page import Page
from netres.web.qa import Profiles, Question, Reading
from spiders.base import Collector


class QuestionSpider(Collector):
    def brief(self, config: Config) -> Brief:
        _ = self.profiles  # a bad one is refused before the crawl starts
        return super().brief(config)

    @cached_property
    def profiles(self) -> Profiles:
        own = [path.strip() for path in self.settings.getlist("NETRES_PROFILES") if path.strip()]
        return load_profiles(self.settings["NETRES_PROFILE_PACKAGE"], own)

    def reading(self, page: Page, visit: Visit) -> Reading | None:
        """None, with the visit settled, if the site sent something else than its page."""
        if visit.state is None:
            reading = self.profiles.read(page)
        else:
            reading = self.profiles.read_more(Question.from_json(visit.state["question"]), page)
        if reading.blocked:
            visit.block(reading.blocked)
            return None
        return reading

    def mismatched(self, reading: Reading, visit: Visit) -> None:
        assert reading.mismatch
        visit.settle(Outcome.FAILED, reading.mismatch)
        visit.result.note = HostNote(reading.mismatch)

    def question_item(self, reading: Reading, page: Page, visit: Visit) -> Iterator[FileInfo]:
        """The file is the question's first page. Its data grows with each further one."""
        question, state, reply = reading.question, visit.state, visit.reply
        assert question and reply
        body = zlib.decompress(b64decode(state["body"])) if state else reply.body
        encoding = state["encoding"] if state else page.encoding
        if state:  # a further page's validators say nothing of the first
            visit.remember(etag="", modified="")
        if reading.continues:
            packed = b64encode(zlib.compress(body)).decode()
            state = {"question": question.to_json(), "body": packed, "encoding": encoding}
            visit.go_on(reading.continues, state)
        if not question.solved:
            visit.leave_out(visit.result.url, Outcome.UNSOLVED, "no answer is accepted")
            return
        yield FileInfo(
            visit.result.url.href,
            "quiz",
            question.title,
            question.full_text,
            question.to_json(),
            encoding=encoding,
            last_modified=reply.modified_at,
            body=body,
        )
