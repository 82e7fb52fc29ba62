"""Finds what a reader would call a page: its main heading, or its title less the site's name."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from turbohtml import Element

from netres.extract.article.declared import Declared, plain
from netres.extract.article.layout import LINK, Layout
from netres.extract.article.outline import count_words
from netres.extract.article.template import fingerprint
from netres.html.dom import collapse_whitespace

SEPARATOR = re.compile(
    r"\s+(?:[-–—·•»«>/~]|::|--)\s+|\s*[|｜]\s*|(?<=[^\0-\u2e7f])\s*[-_—]+|[-_—]+\s*(?=[^\0-\u2e7f])"
)
_NOT_WORD = re.compile(r"[\W_]+")
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_TITLE_NAME = re.compile(r"tit|headline|subject|biaoti|(?<![a-z])bt(?![a-z])", re.IGNORECASE)
_LABEL = re.compile(r"\b(?:label|prefix|badge)\b", re.IGNORECASE)
_SITE_NAME = re.compile(r"logo|brand|site-?_?(?:title|name)", re.IGNORECASE)
_HOST = re.compile(r"(?:\w+:)?//(?:[^/?#]*@)?(?:www\.)?([^/?#:]+)", re.IGNORECASE)
_HOME = re.compile(r"(?:(?:https?:)?//[^/]+)?(?:\.*/)*(?:index\.\w+)?")
_UNTITLED = re.compile(r"untitled(?:document|page)?|document|无标题(?:文档|页)?|新建网页\d*")
_TRAIL = re.compile(
    r"(?i:home|首页|首頁|主页) ?[-/>»›→]+ ?\w|(?:当前|您的|您现在的|所在)位置|You are here"
)
_BYLINE = re.compile(r"20\d\d ?[-/.年] ?\d\d? ?[-/.月] ?\d|(?:时间|日期|作者|来源|发布人) ?[:：]")
_NUMBERED = re.compile(r"[^\W\d]{0,12} ?#?\d+[^\W\d]?")
_SECTION = re.compile(r"\d\d?(?:\.\d\d?)*\.\s")  # "1. Overview" heads one part of a page
_RANKS = {"h1": 2.0, "h2": 0.8, "h3": 0.6, "h4": 0.4, "h5": 0.3, "h6": 0.2}
_MAX_CHARS = 250
_NEAR = 12  # blocks between a headline and the text under it: a byline, buttons, a caption


class Headline(NamedTuple):
    text: str | None
    blocks: range  # empty if the page does not show it
    shown: str = ""  # the words of those blocks


def find_headline(
    layout: Layout, start: int, declared: Declared, url: str = "", template: Set[int] = frozenset()
) -> Headline:
    """Chooses the headline. `start` is the block at which the main text begins."""
    titles = [plain(work.get("headline")) for work in declared.works()][:1]
    titles = [
        t
        for t in (*titles, *declared.meta("articletitle og:title twitter:title"), declared.title)
        if t
    ]
    sites = _site_names(declared, url)
    parts_of = {title: SEPARATOR.split(title) for title in set(titles)}  # most are the same
    shortened = {title: _without_site(title, its, sites) for title, its in parts_of.items()}
    bare = [shortened[title] for title in titles]
    # What follows the page's own name in its title is the site's name, or a section's.
    tail = (
        {_key(part) for part in SEPARATOR.split(declared.title.partition(bare[-1])[2])}
        if bare
        else set()
    )
    bare = [title for title in bare if not is_shared(title, template)]
    whole = {_key(title) for title in {*titles, *bare}} - {""}
    parts = {_key(part) for its in parts_of.values() for part in its} - {""}

    best, found = 1.55, None
    for text, blocks, element in _candidates(layout, start):
        tag, is_near = element.tag, -_NEAR <= blocks.start - start <= 1
        score = _RANKS.get(tag, 0) + is_near - min(abs(blocks.start - start), 300) / 400
        if score < best - 3.5:  # it can gain no more than that
            continue
        key, is_heading = _key(text), tag in _RANKS
        if not key or not (is_near or is_heading or key in whole) or is_shared(text, template):
            continue
        if key in whole:
            score += 2
        elif key not in tail and any(_overlap(key, title) for title in whole):
            score += 1.5
        elif key in parts:
            score += 0.5
        if score < best - 1.5:
            continue
        score += 0.7 * (is_near and _is_over_a_byline(layout, text, blocks))
        if score < best - 0.8:
            continue
        inner = layout.nodes_of(blocks.start)
        names = _names(element) + (_names(inner[0].parent) if inner else "")
        score += 0.8 * bool(_TITLE_NAME.search(names))
        score -= 0.7 * all(mark & LINK for mark in layout.marks_of(blocks.start))
        score -= 3.5 * (key in sites or _is_logo(element, names))
        score -= 3 * bool(_TRAIL.match(text)) + 1.5 * (key in tail and key not in whole)
        score -= 2 * (element.closest("footer, aside, dialog") is not None)
        if score > best:
            best, found = score, Headline(text.replace("\xad", ""), blocks, text)
    named = next((title for title in bare if not _UNTITLED.fullmatch(_key(title))), "")
    if found is None:
        return Headline(named or None, range(0))
    # A title that is the same as <title> may be only the site's name.
    is_specific = named != declared.title or "og:title" in declared.metas
    if named and _key(named) not in sites and _says_less(found, layout, named, whole, is_specific):
        return found._replace(text=named)
    if named and _is_slogan(found.shown, bare, declared, sites):
        return found._replace(text=named)
    if named and found.shown == declared.title and _is_signed(found.shown, sites):
        return found._replace(text=named)
    return found._replace(text=_without_labels(layout, found.blocks, whole) or found.text)


def is_shared(text: str, template: Set[int]) -> bool:
    return bool(template) and fingerprint(text, is_headline=True) in template


def _says_less(
    heading: Headline, layout: Layout, title: str, titles: set[str], is_specific: bool
) -> bool:
    """A heading may be only a number, as "Issue1" is, or belong to one part of the page."""
    shown, key = heading.shown, _key(heading.shown)
    if _NUMBERED.fullmatch(shown) and _key(title).startswith(key):
        return len(_key(title)) > len(key) + 3
    if _SECTION.match(shown) and _key(title) not in key:
        parts = sum(
            bool(_SECTION.match(layout.texts[layout.starts[at]])) for at in layout.boxes_of("h1")
        )
        if parts > 1 and not any(key in one for one in titles):
            return True
    if not is_specific or key in titles or layout.element_of(heading.blocks.start).closest("h1"):
        return False
    is_short = count_words(shown) <= max(3, 1.5 * count_words(title))
    return is_short and not _is_over_a_byline(layout, shown, heading.blocks)


def _is_over_a_byline(layout: Layout, text: str, blocks: range) -> bool:
    if count_words(text) < 4 or _BYLINE.search(text) or text.endswith(("。", ".")):
        return False
    below = layout.texts[blocks.stop : blocks.stop + 1]
    return any(len(one) < 120 and _BYLINE.search(one) for one in below)


def _is_signed(heading: str, sites: set[str]) -> bool:
    """A heading may repeat the whole title, with the site's name at its end."""
    *own, last = SEPARATOR.split(heading)
    return bool(own) and _key(last) in sites


def _is_slogan(heading: str, titles: list[str], declared: Declared, sites: set[str]) -> bool:
    """A heading is a slogan if the page is no article, and is shared under another title."""
    if "og:title" not in declared.metas or _key(titles[0]) in sites or any(declared.articles()):
        return False
    if "article:published_time" in declared.metas:
        return False
    words = set(_NOT_WORD.split(heading.lower()))
    if heading.count(" ") < 3 or any(map(str.isdigit, words)):  # "Syllabus", "Lecture 3: Sorting"
        return False
    others = [set(_NOT_WORD.split(title.lower())) for title in titles]
    return all(4 * len(words & other) < len(words) + len(other) for other in others)


def _without_labels(layout: Layout, blocks: range, titles: set[str]) -> str | None:
    """Returns the piece of a heading that is the title, without a tag, a date or a button."""
    nodes = [node for at in blocks for node in layout.nodes_of(at)]
    pieces = [node.data for node in nodes]
    if len(nodes) > 1 and _LABEL.search(_names(nodes[0].parent)) and len(pieces[0]) < 20:
        return plain("".join(pieces[1:])) if len("".join(pieces[1:])) > 8 else None
    if _key("".join(pieces)) in titles:
        return None
    return next((plain(one) for one in pieces if len(one) > 8 and _key(one) in titles), None)


def _candidates(layout: Layout, start: int) -> Iterator[tuple[str, range, Element]]:
    for at in layout.boxes_of(*_RANKS):
        first, end = layout.starts[at], layout.ends[at]
        if end - first <= 4 and (layout.tags[at] == "h1" or first < start + 30):
            text = " ".join(layout.texts[first:end])
            if len(text) <= _MAX_CHARS:
                yield text.replace("\n", " "), range(first, end), layout.elements[at]
    for at in range(max(0, start - 30), min(start + 3, len(layout.texts))):
        if len(text := layout.texts[at]) <= _MAX_CHARS and layout.tag_of(at) not in _RANKS:
            yield collapse_whitespace(text), range(at, at + 1), layout.element_of(at)


def _site_names(declared: Declared, url: str) -> set[str]:
    names = [*declared.meta("og:site_name application-name sitename")]
    names += [plain(t.get("name")) for t in declared.things if t.get("@type") == "WebSite"]
    labels = host[1].split(".") if (host := _HOST.match(url)) else []
    names += ["".join(labels), "".join(labels[-2:]), *labels[-2:-1]]
    return {_key(name) for name in names} - {""}


def _without_site(title: str, parts: list[str], sites: set[str]) -> str:
    parts = [part for part in parts if part.strip()]
    if len(parts) < 2:
        return title
    if _key(parts[0]) in sites:
        return title[title.index(parts[1], len(parts[0])) :].strip()
    # The site's name comes last, perhaps after a section's, unless that part is far the longest.
    if _key(parts[-1]) not in sites and len(parts[-1]) > 3 * len("".join(parts[:-1])) + 10:
        return parts[-1].strip()
    last = max(parts[:-1], key=lambda part: len(part) * (2 if part is parts[0] else 1))
    return title[: title.index(last) + len(last)].strip()


def _overlap(key: str, title: str) -> bool:
    short, long = (key, title) if len(key) < len(title) else (title, key)
    return 2 * len(short) > len(long) and short in long


def _is_logo(element: Element, names: str) -> bool:
    link = element.select_one("a[href]") or element.closest("a[href]")
    href = link.attr("href") if link else None
    return bool(_SITE_NAME.search(names) or (href and _HOME.fullmatch(href[:200])))


def _names(node: object) -> str:
    return f"{node.attr('class')} {node.attr('id')} " if type(node) is Element else ""


def _key(text: str) -> str:
    if text.isascii():  # this is five times as fast
        return text.encode().translate(None, _ASCII_SIGNS).decode().lower()
    return _NOT_WORD.sub("", text).lower()
