"""Applies a crawl's rules to a page's links."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from netres.html.page import Page
from netres.links.languages import Languages
from netres.links.link_rules import OUT_OF_SCOPE, LinkRules, Verdict
from netres.links.sharing import direct_url
from netres.links.suffixes import may_be_document, promises, type_in_url
from netres.messages import say
from netres.model.outcomes import DOCUMENT_TYPES, ClosedBy, Outcome
from netres.model.task_data import NO_DATA, TaskData
from netres.model.tasks import Link, Role, Task
from netres.model.urls import Url
from netres.store.filetypes import PACKS

_MOST_REJECTED = 50_000
_OFF_TOPIC = Verdict(
    Outcome.TOO_DEEP,
    say("off_topic", "it is too many pages past the last one on the topic"),
    ClosedBy.OFF_TOPIC,
)


class Links(NamedTuple):
    """A page's links, which a spider yields at once: most never need a Request."""

    urls: Sequence[Url]
    page: Page | None = None  # for their anchor text, and for the link graph
    rank: Callable[[Url, str], int | None] | None = None  # their priority; None: give it up
    data: TaskData = NO_DATA
    embedded: bool = False  # the page shows them, so they are files wherever they are


class ScriptsWanted(NamedTuple):
    """A spider yields it to have the page's script files read before it goes on."""

    page: Page


class LinkFilter:
    def __init__(self, rules: LinkRules) -> None:
        self._rules = rules
        self._documents = rules.file_types & {*DOCUMENT_TYPES, *PACKS}
        # URLs whose rejection the catalog has. Each link to one is still checked, since a rule
        # may allow it by now, but a second rejection need not be written.
        self._rejected: set[bytes] = set()

    def check_batch(self, task: Task, links: Links) -> Iterator[Link]:
        """Yields each link as it is to be queued, or with the verdict that keeps it out."""
        languages = links.page and Languages(task, links.page)
        for found in links.urls:
            url = self._file_behind(found) if self._documents else found
            if link := self._checked(url, found, task.depth + 1, links):
                is_queued = link.outcome is Outcome.QUEUED
                yield languages.marked(link) if languages and is_queued else link

    def check(self, link: Link) -> Link | None:
        """Applies the rules to one ready-made link. Returns None if its rejection is on record."""
        if link.only_raises or link.outcome is not Outcome.QUEUED:
            return link
        verdict = self._rules.check(link.url, link.role, link.depth)
        verdict = verdict or self._acts(link.url, link.anchor, link.data)
        return self._refused(link, verdict) if verdict else link

    def learn(self, committed: Iterable[Link]) -> None:
        if len(self._rejected) > _MOST_REJECTED:
            self.clear()
        for link in committed:
            # A link that waits for its template's budget may yet be freed by another page.
            if link.outcome not in (Outcome.QUEUED, Outcome.REDUNDANT):
                self._rejected.add(link.url.key)

    def clear(self) -> None:
        self._rejected.clear()

    def _checked(self, url: Url, found: Url, depth: int, links: Links) -> Link | None:
        rules, role, page = self._rules, Role.LINK, links.page
        verdict = rules.rejects(url, depth)
        if verdict and verdict.outcome is Outcome.OUT_OF_SCOPE and rules.takes_offsite:
            text = page.anchor(found) if page else ""
            if links.embedded or url is not found or promises(url, text, rules.file_types):
                role, verdict = Role.LEAF, rules.rejects(url, depth, is_file=True)
        is_lead = verdict is OUT_OF_SCOPE and rules.rules.explore  # rated by its anchor, later
        if verdict and not is_lead and url.key in self._rejected:  # as most pages' footers are
            return None
        data = links.data
        if page and (caution := page.caution(found)):
            data = data._replace(caution=caution)
        if verdict and not is_lead:
            anchor = page.anchor(found) if page and rules.has_login(url) else ""
            return self._refused(Link(url, role, depth, 0, anchor, data), verdict)
        anchor = page.anchor(found) if page else ""
        if command := not verdict and self._acts(url, anchor, data):
            return self._refused(Link(url, role, depth, 0, anchor, data), command)
        priority = links.rank(url, anchor) if links.rank else 0
        if priority is None:
            return self._refused(Link(url, role, depth, 0, anchor, data), _OFF_TOPIC)
        if page and self._documents and may_be_document(url, anchor, self._documents):
            data = data._replace(context=page.link_context(found))
        link = Link(url, role, depth, priority, anchor, data)
        return link._replace(**verdict._asdict()) if verdict else link

    def _acts(self, url: Url, anchor: str, data: TaskData) -> Verdict | None:
        if self._rules.rules.archive:  # only the archive is asked
            return None
        return self._rules.acts(url, anchor, data.guessed, data.caution)

    def _refused(self, link: Link, verdict: Verdict) -> Link | None:
        """The row keeps what shows a command, since a change of the rules may queue it."""
        if link.url.key in self._rejected:
            return None
        data = link.data
        if data is not NO_DATA:
            data = TaskData(guessed=data.guessed, caution=data.caution)
        return Link(link.url, Role.LINK, link.depth, 0, link.anchor, data, *verdict)

    def _file_behind(self, url: Url) -> Url:
        """A sharing site's page about a wanted document gives way to the document's own URL."""
        direct = direct_url(url)
        if direct is url:
            return url
        for one in (direct, direct_url(url, prefer_pdf=True)):
            kind = type_in_url(one)
            if kind in self._documents or not (kind or one.suffix):
                return one
        return url
