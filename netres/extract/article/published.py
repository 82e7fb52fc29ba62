"""Finds when a page was published, if the page says so."""

import re
from collections.abc import Iterator
from itertools import pairwise

from turbohtml import Document, Element

from netres.extract.article.byline import Byline
from netres.extract.article.declared import Declared, plain
from netres.extract.article.source import Source
from netres.html.dates import iso_date

_METAS = (
    "article:published_time datepublished og:published_time og:article:published_time pubdate "
    "publishdate publish_date publish-date published_time published_at publication_date "
    "citation_publication_date citation_date dc.date.issued dcterms.issued parsely-pub-date "
    "sailthru.date og:release_date firstpublishedtime datecreated dcterms.created dc.date date"
)
_MARKED = "[itemprop~=datePublished], time[pubdate], time.published"
_YEAR = re.compile("19|20|１９|２０|年")  # every date has one, and a label takes longer to find
_IN_URL = re.compile(r"[/t]((?:19|20)\d\d)[-/]?(\d\d)[-/]?(\d\d)[/_]")
_PUBLISHED = re.compile(
    r"publi(?:shed|é|cado)|posted|asked|started|veröffentlicht|[发發][布表佈]|出版日期|(?<!\w)(?:日期|时间)[:：]",
    re.I,
)
_OTHER_EVENT = re.compile(
    r"updat|modif|edited|revis|review|joined|since|regist|deadline|\bdue\b|until|expir|today"
    r"|更新|修改|编辑于|注册|截止|今天|[座告议试动课]时间|[定将]于",
    re.IGNORECASE,
)
_LIFE_EVENT = re.compile(
    r"\b(?:born|birth\w*|died|death|founded|established)\b|出生|生于|生日|逝世|卒于|成立|创[办立建]",
    re.I,
)
_CITED = re.compile(
    r"[\"”》].*[(（][^()（）]*\d{4}[^()（）]*[)）]$"
)  # "A title", Ann Lee (May 6, 1998)
_UPDATED = re.compile(r"\bupdated\b|更新(?:时间|日期|于)", re.IGNORECASE)
_SIGNED = re.compile(
    r"(?:^|\n|^\w{2,20}[处室部院会局办心司学府] ?)\w{4} ?年 ?\w\w? ?月 ?\w{1,3} ?日$"
)
_META_NAME = re.compile(r"publish(?:ed|ing)?[-_.]?(?:date|time|at|on)")
_IN_SCRIPT = re.compile(r"datePublished(?:\\*\"|&quot;): ?(?:\\*\"|&quot;)(\d{4}-\d\d-\d\d)")
_MAX_LINE_CHARS = 80  # in a line with a date: more is a sentence that happens to name a day
_ROW_LINES = 4
_FIRST_WEB_YEAR = 1993  # an earlier date is a page's own only if the page says so
_FIRST_YEAR = 1900  # an archive has articles that are older than the web


def find_published(
    html: str, tree: Document, source: Source, declared: Declared, byline: Byline, url: str
) -> str | None:
    """Returns the likeliest date that the page states, in ISO 8601."""
    claims = _claims(html, tree, source, declared, byline, url)
    return next(filter(None, map(_date, claims)), None)


def _date(text: str) -> str | None:
    return iso_date(text, _FIRST_YEAR)


def _claims(
    html: str, tree: Document, source: Source, declared: Declared, byline: Byline, url: str
) -> Iterator[str]:
    for work in declared.works():
        yield plain(work.get("datePublished") or work.get("dateCreated"))
    yield from declared.meta(_METAS)
    marked = [] if source.signs.isdisjoint(("published", "pubdate")) else tree.select(_MARKED)
    if len(marked) == 1 or (marked and marked[0] in byline.elements):
        yield _stamp(marked[0])
    yield from _labelled(byline.lines, _PUBLISHED)
    yield from _unlabelled(byline)
    yield from (value for name, value in declared.metas.items() if _META_NAME.search(name))
    yield from _labelled(byline.closing, _PUBLISHED)
    # A Chinese notice is signed with its date, on a line of its own or after an office's name.
    yield from (line for line in byline.closing if _SIGNED.search(line))
    # Scripts that build the page hold its metadata, in JSON that may be escaped once more.
    if "datepublished" in source.signs and len(days := {*_IN_SCRIPT.findall(html)}) == 1:
        yield from days
    if found := _IN_URL.search(url) or _IN_URL.search(declared.url):
        yield "-".join(found.groups())
    if len(days := {_date(_stamp(time)) for time in _own_times(tree)}) == 1:
        yield days.pop() or ""
    # An article that shows only when it was updated: this text of it was published then.
    yield from _labelled(byline.lines, _UPDATED)
    yield from (plain(work.get("dateModified")) for work in declared.articles())


def _unlabelled(byline: Byline) -> Iterator[str]:
    dated = [at for at, line in enumerate(byline.lines) if _date(line) and not line.isdecimal()]
    if len(dated) > 3 and dated[3] - dated[0] <= 3 * _ROW_LINES:  # a list of news, or a timetable
        return
    for element in byline.elements:
        if element.tag in ("time", "relative-time") and not _is_other_event(element):
            yield _stamp(element)
    # A biography gives a birthday in a sentence or under a label, and then again in a box of facts.
    lives = {
        _date(byline.lines[at])
        for at in dated
        if _LIFE_EVENT.search(byline.lines[at]) or (at and _is_label(byline.lines[at - 1]))
    }
    for line in (byline.lines[at] for at in dated):
        if _CITED.search(line):
            continue
        is_sentence = line[-1] in "。.?？!！" and not line.endswith(("a.m.", "p.m."))
        if len(line) < _MAX_LINE_CHARS and not is_sentence and _date(line) not in lives:
            yield iso_date(_OTHER_EVENT.split(line)[0], _FIRST_WEB_YEAR) or ""


def _is_label(line: str) -> bool:
    return len(line) < 20 and bool(_LIFE_EVENT.search(line))


def _labelled(lines: list[str], label: re.Pattern[str]) -> Iterator[str]:
    """Yields the date that follows each label, on its line or the next."""
    for line, following in pairwise([*lines, ""]):
        if _YEAR.search(line + following) and (found := label.search(line)):
            rest = line[found.end() :]
            text, reach = (rest, 60) if len(rest) > len(" date:") else (following, 30)
            if not text.strip().isdecimal():  # on a page, a bare number is no Unix time
                yield iso_date(_OTHER_EVENT.split(text)[0], _FIRST_YEAR, reach) or ""


def _own_times(tree: Document) -> Iterator[Element]:
    """Yields the <time>s in the header and footer of the page's one <article>."""
    if len(articles := tree.select("article")) == 1:
        times = articles[0].select("header time, footer time")[:5]
        yield from (time for time in times if not _is_other_event(time))


def _stamp(element: Element) -> str:
    return plain(element.attr("datetime") or element.attr("content") or element.text)


def _is_other_event(time: Element) -> bool:
    before = time.previous_sibling
    label = f"{time.attr('class')} {time.attr('itemprop')} {before.text[-20:] if before else ''}"
    return bool(_OTHER_EVENT.search(label + time.text[:20])) and "publish" not in label.lower()
