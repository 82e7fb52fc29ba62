"""Reads a reply and the stored copy of its URL, and says how they differ."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import NamedTuple

from netres.catalog.base import Catalog
from netres.catalog.fileinfo import Existing
from netres.catalog.texts import load_texts
from netres.html.page import Page, read_page
from netres.links.suffixes import type_by_suffix
from netres.messages import say
from netres.model.outcomes import DOCUMENT_TYPES, HTML_TYPES, SHELL, STILL_SHELL, Outcome
from netres.model.tasks import PageResult, Record, Role
from netres.policies.base import ReadFile
from netres.policies.content.lines import media_of
from netres.policies.updates.likeness import Copy, Likeness, likeness_of, plainly_worse

_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")
_CREDITS = "meta:is([name=author i], [property='article:author'], [property$=':published_time'])"
_DATE_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]*)"')
_MOST_LINKS = 200  # of a page are looked at for witnesses


class PageText(NamedTuple):
    """What a page says, whether or not it gives an item."""

    title: str
    text: str


class ItemText(NamedTuple):
    """What the item of a task's own URL says, whether or not it is kept."""

    pagetype: str
    title: str
    text: str
    flag: str | None


class Change(NamedTuple):
    """How a reply differs from the stored copy."""

    likeness: Likeness
    worse: str | None = None
    linked: Sequence[bytes] = ()  # the keys of the host's URLs that the stored page links to


def compare(
    catalog: Catalog, result: PageResult, old: Existing, read_file: ReadFile
) -> Change | None:
    """Returns None if the reply says what the stored copy does."""
    url, record, new = result.task.url, own_record(result), copy_in(result)
    if old.pagetype in HTML_TYPES:
        body = read_file(old.path)
        page = read_page(body, url, f"text/html; charset={old.encoding or ''}")
        linked = [one.key for one in page.links if one.host == url.host and one.key != url.key]
        text = page.text.removeprefix(page.title).strip() if body else "unknown"
        before = Copy(old.pagetype, text, None, page.is_shell, {key[:8] for key in linked})
    else:
        text = load_texts(catalog, [old.id]).get(old.id, "")
        body, linked, before = b"", [], Copy(old.pagetype, text, old.flag)
    if result.outcome is Outcome.KEYWORD_MISS and new.text == before.text:
        return None  # the keywords have changed, and the page has not
    worse = plainly_worse(before, new)
    if record and record.sha256 == sha256(body[: record.size]).hexdigest():
        is_cut = record.size < len(body) and (b"</html>" in body[-99:] or not record.size)
        worse = worse or (say("new_page_cut", "the new page is cut short") if is_cut else None)
    if record and old.pagetype not in HTML_TYPES:
        before, new = _or_bytes(before, old.sha256), _or_bytes(new, record.sha256)
    likeness = likeness_of(url, before, new)._replace(is_seed=result.task.role is Role.SEED)
    return Change(likeness, worse, linked[:_MOST_LINKS])


def own_record(result: PageResult) -> Record | None:
    return next((one for one in result.records if one.url.key == result.url.key), None)


def is_rewritten(old: Existing, record: Record, read_file: ReadFile) -> bool:
    """Whether a page has changed in what its content key misses, since that is of its visible text.

    That is its licence or opt-out, its stated author and date, an article that is only in its
    JSON, its pictures and its attachments.
    """
    are_pages = old.pagetype in HTML_TYPES and record.pagetype in HTML_TYPES
    if not are_pages or old.sha256 == record.sha256 or old.is_newer_than(record):
        return False
    before, now = (
        read_page(read_file(one.path), record.url, f"text/html; charset={one.encoding}")
        for one in (old, record)
    )
    if now.rights != before.rights:
        return True
    if record.pagetype != "webpage" or old.pagetype != "webpage":
        return False
    if _credits(now) - _credits(before):
        return True
    article = now.embedded_text
    return bool(article and article != before.embedded_text) or not _files(now) <= _files(before)


def _credits(page: Page) -> set[str]:
    """Returns its stated authors and dates. Some sites state the moment of the request."""
    metas = [one.attr("content") or "" for one in page.document.select(_CREDITS)]
    now = datetime.now(UTC)
    recent = tuple(f"{now + timedelta(days):%Y-%m-%d}" for days in (-1, 0, 1))
    stated = (*metas, *_DATE_PUBLISHED.findall(page.html)[:1])
    return {one for one in stated if not one.startswith(recent)}


def _files(page: Page) -> set[str]:
    """Returns the site's own pictures, frames and documents that it shows or links to.

    A query is left out, since that is mostly a signature or a random number.
    """
    linked = (one.href for one in page.links if type_by_suffix(one) in DOCUMENT_TYPES)
    bare = (one.partition("?")[0] for one in (*media_of(page), *linked))
    return {one for one in bare if one.startswith(f"{page.url.origin}/")}


def says(result: PageResult) -> PageText | ItemText | None:
    return result.found(PageText) or result.found(ItemText)


def reply_text(result: PageResult) -> str:
    """Returns the reply's text, without a page's title."""
    said = says(result)
    return said.text.removeprefix(said.title).strip() if said else ""


def copy_in(result: PageResult) -> Copy:
    record, item, packed = own_record(result), result.found(ItemText), result.out_links or b""
    is_missed = item and result.outcome is Outcome.KEYWORD_MISS
    return Copy(
        record.pagetype if record else item.pagetype if item and is_missed else "",
        reply_text(result),
        item.flag if item else None,
        bool(result.last_fetch and result.last_fetch.remark.startswith((SHELL, STILL_SHELL))),
        {packed[at : at + 8] for at in range(0, len(packed), 8)},
    )


def _or_bytes(copy: Copy, checksum: str) -> Copy:
    """A scan or an image has no text, so its checksum stands in as its one word."""
    return copy if copy.text else copy._replace(text=checksum.translate(_AS_LETTERS))
