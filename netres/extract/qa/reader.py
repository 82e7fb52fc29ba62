"""Chooses the profile for a page, and says what the page is."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from netres.errors import NetresError
from netres.extract.qa import (
    apiquestion,
    discourse,
    discuz,
    forum,
    lists,
    posts,
    qapage,
    question2answer,
    stackexchange,
)
from netres.extract.qa.profile import Profile
from netres.extract.qa.question import Question
from netres.extract.qa.reading import QaReading, further_page, unreadable
from netres.extract.qa.select import first
from netres.html.page import Page
from netres.messages import say
from netres.model.urls import Url

# Forum software that has a reader of its own, which tells its pages by their markup alone.
_READ = {"discuz": discuz.read, "question2answer": question2answer.read}


class Profiles:
    """This is a set of profiles. If two claim one host or one page, the earlier has it."""

    def __init__(self, profiles: Iterable[Profile]) -> None:
        self.all = tuple(profiles)
        backwards = self.all[::-1]
        self._hosts = {h.removeprefix("www."): p for p in backwards for h in p.hosts}
        self._domains = [(h[1:], p) for p in self.all for h in p.hosts if h.startswith("*.")]
        self._notices = {title: p for p in backwards for title in p.blocked.titles}
        # One pass over an ordinary page shows that no selector needs to run on it.
        marks = {mark.encode() for profile in self.all for mark in profile.marks}
        self._marks = BytesAhoCorasick(sorted(marks), matchkind=MatchKind.LeftmostLongest)

    def select(self, names: Sequence[str]) -> list[Profile]:
        """Returns the profiles with these names, aliases or hosts, or else the default ones."""
        if not names:
            return [profile for profile in self.all if profile.default]
        chosen: dict[str, Profile] = {}
        for name in names:
            profile = self._named(name.strip().lower())
            if earlier := chosen.get(profile.name):
                sites = dict.fromkeys(earlier.api_sites + profile.api_sites)
                profile = replace(profile, api_sites=tuple(sites))
            chosen[profile.name] = profile
        return list(chosen.values())

    def read(self, page: Page) -> QaReading:
        if owner := self._notices.get(page.title):
            return QaReading(
                owner.name,
                links=[],
                blocked=say(
                    "block_notice_titled", "a block notice titled {title!r}", title=page.title
                ),
            )
        profile = self.by_host(page.url.authority) or self.by_host(page.url.host)
        if reason := page.challenge:
            return QaReading(profile.name if profile else None, links=[], blocked=reason)
        if profile:
            return _read_known(profile, page)
        # A mark inside a longer one is reported as the longer one.
        matches = self._marks.find_matches_as_indexes(page.source)
        found = b"\n".join({page.source[start:end] for _, start, end in matches}).decode()
        marked = [p for p in self.all if any(m in found for m in p.marks)] if found else []
        reading = _recognise(marked, page)
        # QAPage markup does not always admit the accepted answer that the page shows.
        is_known = reading.links is not None or (reading.question and reading.question.solved)
        return reading if is_known else forum.read(page) or reading

    def read_more(self, question: Question, page: Page, read_by: str | None = None) -> QaReading:
        """Adds the answers on a question's further page. `read_by` names the first page's profile.

        The QaReading always has a question: if the page is of no use, the one that was given.
        """
        if read_by == forum.NAME and not page.challenge:
            return forum.read_more(question, page)
        reading = self.read(page)
        profile = next((p for p in self.all if p.name == reading.profile), None)
        if profile is None or reading.blocked:
            return QaReading(reading.profile, question, [], blocked=reading.blocked)
        if profile.reader == "discourse":
            more = discourse.read_more(profile, page, question)
        elif profile.reader == "discuz":
            more = discuz.read_more(profile, page)
        else:
            more = posts.read_answers(profile, page)
        merged = posts.merge(question, more)
        # A page that adds nothing ends the question, so a pager that loops cannot hold us.
        return _found(profile, page, merged, go_on=set(merged.answers) != set(question.answers))

    def read_json_list(self, body: bytes, url: Url) -> list[Url] | None:
        """Returns the links of a Discourse list in JSON, or None if `body` is not one."""
        return discourse.read_json_list(body, url)

    def canonical(self, url: Url) -> Url:
        """Returns the one URL of a question that has many. Other URLs and later pages stay.

        On a host with no profile only the URL's shape can tell: Discuz!'s, or Discourse's.
        """
        profile = self.by_host(url.authority) or self.by_host(url.host)
        if (profile is None or profile.reader == "discuz") and (
            one := discuz.canonical(url)
        ) != url:
            return one
        profile = profile or next((p for p in self.all if p.reader == "discourse"), None)
        return url if profile is None or profile.is_later_page(url) else profile.canonical(url)

    def by_host(self, host: str) -> Profile | None:
        exact = self._hosts.get(host.removeprefix("www."))
        return exact or next((p for domain, p in self._domains if host.endswith(domain)), None)

    def _named(self, name: str) -> Profile:
        if profile := next((p for p in self.all if name == p.name), None):
            return profile
        profile = next((p for p in self.all if name in p.aliases), None) or self.by_host(name)
        if profile is None:
            known = ", ".join(sorted(word for p in self.all for word in (p.name, *p.aliases)))
            raise NetresError(
                say(
                    "unknown_site",
                    "unknown Q&A site {name!r}; use one of {known}, a host such as "
                    "math.stackexchange.com, or a profile of your own (NETRES_PROFILES)",
                    name=name,
                    known=known,
                )
            )
        if profile.api_sites:
            return replace(profile, api_sites=(stackexchange.site_name(name),))
        return profile


def _read_known(profile: Profile, page: Page) -> QaReading:
    """On a profile's own host the URL says what the page should be."""
    url = page.url
    if read := _READ.get(profile.reader):
        return read(profile, page) or QaReading(profile.name)
    if profile.is_later_page(url):
        return QaReading(profile.name, links=[profile.canonical(url)])
    if profile.is_question(url):
        if question := _question(profile, page):
            return _found(profile, page, question)
        if profile.reader == "discourse" and posts.read_answers(profile, page):
            return _elsewhere(profile, page)
        if profile.reader == "qapage":
            return unreadable(
                profile, page, say("no_qapage", "a question page has no QAPage markup")
            )
        return unreadable(
            profile, page, say("no_title_or_answer", "question.title or answer.text finds nothing")
        )
    if not profile.is_list(url):
        return _elsewhere(profile, page)
    if listing := _listing(profile, page):
        return listing
    rules = profile.lists
    if any(sign in page.text for sign in rules.empty):
        return QaReading(profile.name, links=[], is_list=True)
    reading = unreadable(
        profile, page, say("no_question_listed", "list.row and list.link find no question")
    )
    # A later page is empty when the list has ended.
    ended = lists.page_number(rules, url) > rules.first
    return replace(reading, is_list=True, mismatch=None if ended else reading.mismatch)


def _recognise(candidates: Sequence[Profile], page: Page) -> QaReading:
    """On any other host the URL may mean nothing, so the markup must prove itself."""
    for profile in candidates:
        if (read := _READ.get(profile.reader)) and (reading := read(profile, page)):
            return reading
    candidates = [profile for profile in candidates if profile.reader not in _READ]
    for profile in sorted(candidates, key=lambda profile: profile.reader == "qapage"):
        question = _by_selectors(profile, page)
        if question and (question.answers or question.text or question.author or question.tags):
            if profile.is_later_page(page.url):
                return QaReading(profile.name, links=[profile.canonical(page.url)])
            return _found(profile, page, _question(profile, page, question) or question)
        if profile.reader == "qapage" and (question := qapage.read_question(page)):
            if question.solved:
                return forum.read_declared(question, page, profile.name)
            return QaReading(profile.name, question)
        if profile.reader == "discourse":
            if profile.is_question(page.url):
                if posts.read_answers(profile, page):
                    return _elsewhere(profile, page)
            elif discourse.is_discourse(page):
                return _listing(profile, page) or _elsewhere(profile, page)
    for profile in candidates:
        # Only the first alternative is proof: the others may be as loose as any link.
        if first(page.document, profile.lists.row[:1]) and (listing := _listing(profile, page)):
            return listing
    return QaReading()


def _by_selectors(profile: Profile, page: Page) -> Question | None:
    if profile.reader == "discourse":
        return discourse.read_question(profile, page)
    question = posts.read_question(profile, page)
    return question and apiquestion.with_originals(question, page)


def _question(profile: Profile, page: Page, selected: Question | None = None) -> Question | None:
    """QAPage is the second opinion: it often outlives a redesign that breaks the selectors."""
    selected = selected or _by_selectors(profile, page)
    if profile.reader == "discourse" or (selected and selected.solved):
        return selected
    declared = qapage.read_question(page)
    return declared if declared and (declared.solved or not selected) else selected


def _found(profile: Profile, page: Page, question: Question, go_on: bool = True) -> QaReading:
    if profile.reader == "discourse":
        go_on = go_on and discourse.may_be_solved(question, page)
    continues = further_page(profile, page) if go_on else None
    return QaReading(profile.name, question, links=[], continues=continues)


def _listing(profile: Profile, page: Page) -> QaReading | None:
    if not (rows := lists.read_rows(profile, page)):
        return None
    links = [row.url for row in rows if row.solved is not False]
    if following := lists.next_page(profile.lists, page):
        links.append(following)
    return QaReading(profile.name, links=lists.distinct(links), is_list=True)


def _elsewhere(profile: Profile, page: Page) -> QaReading:
    """A home page leads to lists and questions; the middle of a topic leads to its start."""
    if profile.is_question(page.url):
        return QaReading(profile.name, links=[profile.canonical(page.url)])
    site = page.url.host.removeprefix("www.")
    links = (
        profile.canonical(url)
        for url in page.links
        if url.host.removeprefix("www.") == site
        and (profile.is_question(url) or profile.is_list(url))
    )
    return QaReading(profile.name, links=lists.distinct(links), is_list=True)
