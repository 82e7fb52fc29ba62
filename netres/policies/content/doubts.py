"""Picks out the links that may belong to a template that multiplies. `budgets` rations those."""

import re
from collections.abc import Collection
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from netres.links.actions import CHANGES
from netres.links.suffixes import DOWNLOAD, promises
from netres.model.outcomes import Outcome
from netres.model.tasks import Link, PageResult, Role
from netres.policies.content.calendars import is_dated
from netres.policies.content.reading import BUTTON_WORDS, count_words
from netres.policies.content.templates import (
    FORM,
    HASH,
    SPECIAL,
    Address,
    address_of,
    is_kind,
    is_static,
    is_tool_word,
    named_tool,
    tool_of,
)


class Doubt(NamedTuple):
    """A link that may belong to a template that multiplies."""

    address: Address
    tool: str
    values: dict[int, str]  # by the marks under which they are remembered
    is_no_view: bool = False  # of the item that it stands on

    @property
    def budget(self) -> str:
        """Names the budget that rations it. /news/print/ does not share that of ?do=print."""
        address = self.address
        if not self.tool:
            return address.template
        is_a_word = not address.parameters and self.tool != SPECIAL
        return f"{address.authority} {self.tool}" + " in a path" * is_a_word


def is_of_a_tool(budget: str) -> bool:
    return "/" not in budget


def doubts_in(
    result: PageResult,
    options: Collection[bytes],
    nofollow: Collection[bytes],
    on_a_tool: bool,
    file_types: Collection[str],
) -> dict[bytes, Doubt]:
    """Returns a page's doubtful links by key. `options` are those that only carry an option on."""
    on, doubts = address_of(result.url), {}
    for link in result.links:
        url, data = link.url, link.data
        if not is_ordinary(link) or is_static(url):
            continue
        address = address_of(url)
        is_download = _says_download(address, on, link.anchor)
        # The history of a wiki's File:Notes.pdf is no file.
        has_kind = any(is_kind(name) for name, _ in address.parameters)
        if is_download or (not has_kind and promises(url, link.anchor, file_types)):
            tool = named_tool(address)
        else:
            tool = tool_of(address, on, link.anchor, url.key in nofollow, on_a_tool)
        if tool == "raw" and promises(url, "", file_types):
            tool = ""  # the raw form of notes.pdf is the file itself
        is_guess = data.guessed and bool(address.parameters)
        if url.key in options:
            doubts[url.key] = Doubt(address, tool, {}, is_no_view=True)
        elif tool or not (is_download or (address.is_plain and not is_guess)):
            # A form's options, and a date picker, lead back to the page that they stand on.
            if is_guess and address.segments == on.segments:
                # A menu of ?id=1, ?id=2 is followed, unless it may go on for ever.
                ends = address.is_plain and not (tool or result.task.data.guessed or is_dated(url))
                values = _ids(address, on) if ends else {}
            elif not tool:
                values = _values(address, on)
            elif not data.guessed and _may_be_listed(address, on, tool, link.anchor):
                values = {mark_of(f"{address.authority} {tool} {link.anchor}"): ""}
            else:
                values = {}
            doubts[url.key] = Doubt(address, tool, values)
    return doubts


def is_ordinary(link: Link) -> bool:
    """A rule's verdict stands, and a sitemap's or a user's own link is always fetched."""
    is_open = link.outcome is Outcome.QUEUED and link.role is Role.LINK
    return is_open and not (link.only_raises or link.data.requested or link.data.captures)


def _may_be_listed(link: Address, on: Address, tool: str, label: str) -> bool:
    """A list links to ?a=share&id=7 by a title of its own, while a tool's label recurs."""
    words = count_words(label)
    if not words or is_tool_word(label.lower().split()[0]):  # "Share this event" is a button's
        return False
    if not (link.parameters or link.hashes or tool in (*CHANGES, SPECIAL)):
        return words > 1  # /news/history/ may be an article
    if set(filter(str.isdigit, link.ids)) <= on.subjects:
        return False
    is_named_by_a_verb = any(is_kind(name) for name, _ in link.parameters)
    return tool == FORM or (is_named_by_a_verb and words > BUTTON_WORDS)


def _says_download(link: Address, on: Address, label: str) -> bool:
    """What a link shares with its own page says nothing: /downloads?os=mac is a list too."""
    pairs, path = set(link.parameters), link.path
    if link.segments == on.segments:
        pairs, path = {pair for pair in pairs.difference(on.parameters) if pair[0] != "sort"}, ""
    return bool(DOWNLOAD.search(" ".join([path, *map("=".join, pairs), label.lower()])))


def _values(address: Address, on: Address) -> dict[int, str]:
    """A value is remembered for its template, and a hash for the whole site."""
    template = address.template
    values = set(address.values).difference(on.values)  # a link carries its page's options along
    if template == on.template and not on.is_plain:  # a new word is then only another option
        values = set(filter(is_id, values))
    named = {f"{template} {one}": one for one in values}
    # A file has a path in each of a repository's views, and a hash in each of its revisions.
    path = re.sub(HASH, "", " ".join(address.segments[-1:] if address.hashes else address.segments))
    named[f"{address.authority} {path}"] = ""
    named |= {f"{address.authority} {one}": "" for one in address.hashes}
    return {mark_of(name): value for name, value in named.items()}


def _ids(address: Address, on: Address) -> dict[int, str]:
    return {mark: value for mark, value in _values(address, on).items() if is_id(value)}


def mark_of(name: str) -> int:
    return xxh3_64_intdigest(name.encode(errors="ignore")) >> 1


def is_id(value: str) -> bool:
    return value.partition("=")[2].isdigit()


def is_view(link: Link, doubt: Doubt, on: Address) -> bool:
    address = doubt.address
    is_other_revision = not address.hashes <= on.hashes or address.has_time
    if doubt.tool or doubt.is_no_view or link.data.guessed or is_other_revision:
        return False
    if on.hashes:  # each revision in a repository has a dozen views, in as many templates
        return len(on.parameters) <= 2 and address.extends(on)
    if on.is_plain or address.template != on.template:
        return True
    # It turns a page, or adds a tab. To go on swapping and adding options would never end.
    changed = set(on.parameters).symmetric_difference(address.parameters)
    adds_a_tab = len(on.parameters) <= 2 and address.extends(on)
    return adds_a_tab or all(value.isdigit() for _, value in changed)
