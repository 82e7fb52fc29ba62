"""What `netres import` collects: all that `combined` would, and no link is followed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from scrapy.http import Response

from netres.config import Config
from netres.crawl.arguments import SpiderSpec
from netres.crawl.link_filter import Links
from netres.engine.large_pages import too_many_tags
from netres.engine.requests import task_of
from netres.engine.responses import is_file
from netres.extract.qa.question import Question
from netres.html.page import Page
from netres.items import FileInfo
from netres.messages import say
from netres.model.outcomes import Outcome
from netres.model.rules import Spiders, refused_by
from netres.model.tasks import CopyDates, Decision, Finding, Link
from netres.rights.sites import WAS_READ, SiteFile, is_site_file
from netres.rights.statements import read_exported
from netres.sources.dumps.questions import SolvedQuestion
from netres.sources.warc.captures import read_date
from spiders import combined
from spiders.base import Output


class ImportSpider(combined.CombinedSpider):
    name = ""  # so `netres crawl` does not offer it
    skip = ()
    refuses = refused_by(Spiders.IMPORT)
    sends_requests = False

    def __init__(self, **arguments: Any) -> None:
        self.name = "import"
        super().__init__(**arguments)

    def spec(self, config: Config) -> SpiderSpec:
        return replace(super().spec(config), own_start=True)

    def parse(self, response: Response, **given: Any) -> Iterator[Output]:
        """`given` has the time when the copy was `taken`, and a dump's `question` or an export's
        `row` and `gone_at`.
        """
        outputs: Iterable[Output]
        if question := given.get("question"):
            outputs = [_from_dump(response, question)]
        elif is_site_file(task := task_of(response)):
            outputs = [Finding(SiteFile.read(task.url.path, response.body)), WAS_READ]
        elif row := given.get("row"):
            outputs = [self._from_export(response, row)]
        elif refusal := too_many_tags(response, self.config):
            outputs = [refusal]
        else:
            outputs = self.outputs(response)
        taken: datetime = given["taken"]
        yield Finding(CopyDates(taken, given.get("gone_at")))
        for output in outputs:
            if isinstance(output, FileInfo):
                output.archived_at = taken
            if isinstance(output, Links):
                yield output._replace(urls=())  # still a node of the link graph
            elif not isinstance(output, Link):
                yield output

    def walk(self, page: Page, *_: Any, **__: Any) -> Iterator[Links]:
        """No link is followed, so none is guessed. The stated ones still go in the link graph."""
        yield Links((), page)

    def _from_export(self, response: Response, row: dict[str, Any]) -> FileInfo | Decision:
        """Makes the item from its exported row, which was judged when it was crawled and knows
        more than its file shows.
        """
        texts = {name: value for name, value in row.items() if isinstance(value, str)}
        item = FileInfo(
            task_of(response).url.href,
            title=texts.get("title", ""),
            last_modified=read_date(row.get("last_modified")),
            original_name=texts.get("original_name"),
            archive_url=texts.get("archive_url"),
            rights=read_exported(row),
        )
        if is_file(response):
            return item
        item.pagetype = "quiz" if row["pagetype"] == "quiz" else "webpage"
        if item.pagetype not in self.link_rules.rules.types:
            return Decision(
                Outcome.WRONG_TYPE, say("its_type", "its type is {kind}", kind=item.pagetype)
            )
        if row.get("question"):
            question = Question.from_json(row["question"])
            item.question, item.text = question.to_json(), question.full_text
        return item


def _from_dump(response: Response, found: SolvedQuestion) -> FileInfo:
    return FileInfo(
        task_of(response).url.href,
        "quiz",
        found.title,
        found.text,
        found.question,
        encoding="utf-8",
        last_modified=found.modified,
        body=found.body,
    )
