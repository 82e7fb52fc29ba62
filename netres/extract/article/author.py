"""Finds who wrote a page, if the page says so."""

import re
from collections.abc import Iterator
from itertools import pairwise

from turbohtml import Document, Element

from netres.extract.article.byline import Byline
from netres.extract.article.declared import Declared, plain
from netres.extract.article.source import Source
from netres.html.dates import MONTH

_METAS = "author article:author dc.creator dcterms.creator parsely-author sailthru.author byl"
_CREDIT = (
    r"(?:written|posted|published|words|text|story|article|post|started|asked|submitted)"
    r"(?: (?:and|&) \w+)? by\b:?"
)
_BY = rf"{_CREDIT}|by\b:?|(?:authors?|autor|auteur|автор|penulis) ?:|von\b|par\b|por\b"
_LEAD = re.compile(rf"^(?:{_BY}|authors?\b|作\s*者[:：]?)\s*", re.IGNORECASE)
_NAME = r"\s*(@?[^\W\d].*)?$"
_BY_LINE = re.compile(rf"(?:^|[|·•,\d]\s*)(?i:{_BY}){_NAME}", re.MULTILINE)
# Below the text a bare "By" may credit a related page, so more is asked for.
_SIGN_OFF = re.compile(rf"(?i:^(?:{_CREDIT}|author(?:s|\(s\))?(?::|$))){_NAME}", re.MULTILINE)
_TAKEN = "[摄攝图圖][影像片]?"
_CHINESE_LINE = re.compile(
    r"(?:(?:作\s*者|撰\s*稿人?|供\s*稿人?|发\s*布\s*[人者])\s*[:：]|(?<![\w])文\s*[/／:：]"
    r"|(?<!摄影)(?:记者|評論員|评论员|通讯员)[\s:：])\s*"
    rf"((?:(?!{_TAKEN}[/／])[\w·、]++(?![:：])\s?){{1,4}}(?:\([^()]{{1,30}}\))?)"
    rf"(?:[/／] ?{_TAKEN}(?![\w/／]))?"
)
# Whoever took a picture did not write the page: "记者 才扬 摄", "Photo: Ann Lee".
_PICTURE_CREDIT = re.compile(rf"[\s/／]{_TAKEN}\W*$|供图\W*$")
_PICTURE = "photo|image|picture|illustrat|credit"
_PICTURE_WORD = re.compile(f"{_PICTURE}|©|{_TAKEN}", re.IGNORECASE)
_OF_A_PICTURE = "figure, [class*=caption i], [class*=photo-credit i], [class*=image-credit i]"
_EDITOR = re.compile(r"(?:编辑|編輯|责编)[\s:：]+(\w+)")
_CHINESE_NAMES = re.compile(r"[\u4e00-\u9fff]{2,3}(?:[ 、][\u4e00-\u9fff]{2,3})+")
# Where a name ends and the rest of a byline begins.
_END = re.compile(
    r"\s*[|·•(（—–]\s|\s*[|•（\n]|\s[-/]\s|,?\s++(?:on|in|at|from|for)\s"
    r"|,?\s*+(?i:(?:last )?updated|published|posted|reviewed|edited)\b|\s++[-+]?\d"
    rf"|,?\s++{MONTH}\.? \d|\s»"
    rf"|[,.;]?\s*+(?:(?i:\b(?:{_PICTURE})\w*(?: credits?)?(?: ?:| by\b))|\b{_TAKEN}[:：/／])"
    r"|\s*+(?:来源|时间|日期|发布|浏览|点击|编辑|审核|摄影|报道)"
)
_NOBODY = re.compile(
    r"admin(?:istrator)?|unknown|anonymous|authors?|by|null|none|undefined|user|guest|follow|share"
    r"|no author|comments?|post|发表于|佚名|未知|不详|管理员|[\W\d]*|.*(?://|www\.|\w@\w|[{}<>]).*"
    r"|(?:about|view|see|more|log|sign|get|register|join|my|create) .*",
    re.IGNORECASE,
)
_DATE = re.compile(r"\s*(?:[A-Z][a-z]{2,8}\.?,? ){1,2}\d\d?\b")  # "May 3", "Sat, 20 Dec"
# A link beside a name that does something to the thread: "only this author", "newest first".
_ACTION = re.compile(r"^javascript|viewthread|viewtopic|showthread|login|register", re.IGNORECASE)
_SENTENCE = re.compile(r" [a-z]+ [a-z]+[.!?]$")  # "By Friday, hand in your answers."
_AFTER_A_NAME = re.compile(r"[\d|·•»\n]|ago|today|yesterday|, in | in [A-Z]", re.ASCII)
_MARKED = "[rel~=author], [itemprop~=author]"
_NAMED = (
    "[class*=author i], [class*=byline i], [class*=username i], [class*=user-name i], .creator, "
    ".authi, a[href*='/author'], a[href*='/contributor'], a[href*='/user/'], a[href*='/users/']"
)
_POST = "[data-author]:not(body, html), [data-author-username]"
_LINKED = "[rel~=author]"
_ANYWHERE = f"{_LINKED}, [class*=author i]:is([class*=author-name i], [class*=author__name i])"
# The search for signs reports "data-author-name" as "data-author" alone.
_SIGNS_OF_NAMES = ("author-name", "author__name", "data-author")
_NAME_INSIDE = "[itemprop=name], [class*=name i], a"
_MAX_CHARS = 80


def find_author(tree: Document, source: Source, declared: Declared, byline: Byline) -> str | None:
    """Returns the author's name. Several authors are joined with "; "."""
    for work in declared.works():
        names = [name for name in map(_name, declared.names(work.get("author"))) if name]
        if names:
            return "; ".join(dict.fromkeys(names))
    return next(filter(None, map(_name, _claims(tree, source, declared, byline))), None)


def _claims(tree: Document, source: Source, declared: Declared, byline: Byline) -> Iterator[str]:
    sites = {name.lower() for name in declared.meta("og:site_name application-name")}
    # Site software puts its own makers in <meta name="author">.
    software = next(declared.meta("generator"), "").split()[:1]
    metas = [name for name in declared.meta(_METAS) if name.split()[:1] != software]
    shown = " ".join(byline.lines)
    # A Chinese news site may put the page's editor there.
    editors = _EDITOR.findall(" ".join([shown, *byline.closing])) if metas else []
    metas = [name for name in metas if name not in editors]
    yield from (name for name in metas if name in shown and name.lower() not in sites)
    yield from _credited(byline.lines, _BY_LINE)
    for element in byline.elements if "author" in source.signs else ():
        if element.matches(_MARKED) and not _credits_a_picture(element):
            yield from _inner_names(element)
    # Forums mark each post with its writer.
    if "data-author" in source.signs and (first_post := tree.select_one(_POST)):
        yield first_post.attr("data-author") or first_post.attr("data-author-username") or ""
    for element in byline.elements:
        if element.matches(_NAMED) and not _credits_a_picture(element):
            yield from _inner_names(element)
    yield from (name for name in metas if name.lower() not in sites)
    yield from _credited(byline.closing, _SIGN_OFF)
    if "Written by" in declared.meta("twitter:label1"):
        yield from declared.meta("twitter:data1")
    anywhere = _LINKED if source.signs.isdisjoint(_SIGNS_OF_NAMES) else _ANYWHERE
    for element in tree.select(anywhere)[:3] if "author" in source.signs else ():
        if not element.closest("aside, [class*=comment i], [class*=related i], [class*=card i]"):
            yield from _inner_names(element)
    yield from metas  # a site of one person has that person's name


def _credited(lines: list[str], credit: re.Pattern[str]) -> Iterator[str]:
    """Finds the name that follows a credit such as "By", on its line or the next."""
    for line, following in pairwise([*lines, ""]):
        if not line.isascii() and (credits := list(_CHINESE_LINE.finditer(line))):
            yield from (one[1] for one in credits if not _PICTURE_CREDIT.search(one[0]))
        elif (found := credit.search(line)) and not _SENTENCE.search(line):
            name = found[1] or following
            # A name in lower case is an account's: "by ann on May 3", not "by clicking on it".
            word = _END.split(name[:300])[0]
            is_whole = word == name or _AFTER_A_NAME.search(name, len(word))
            if name[:1].isupper() or (" " not in word and is_whole):
                yield name


def _credits_a_picture(element: Element) -> bool:
    caption = element.closest(_OF_A_PICTURE)
    return caption is not None and bool(_PICTURE_WORD.search(caption.text[:500]))


def _inner_names(element: Element) -> Iterator[str]:
    for inner in element.select(_NAME_INSIDE)[:4]:
        if _ACTION.search(inner.attr("href") or ""):
            continue
        yield plain(inner.attr("content") or next(inner.stripped_strings, ""))
    if len(element.text.strip()) < _MAX_CHARS:
        pieces = list(map(plain, element.stripped_strings))  # a line break in the source is a space
        is_credit = len(pieces) > 1 and _LEAD.fullmatch(pieces[0])
        yield pieces[1] if is_credit else "\n".join(pieces)


def _name(claim: str) -> str | None:
    if _DATE.match(claim):
        return None
    name = plain(_END.split(_LEAD.sub("", claim.strip()[:300]), maxsplit=1)[0]).strip(" ,;:-–|、")
    if name.count("(") > name.count(")"):  # it was cut inside its brackets
        whole = plain(claim).replace(" )", ")")
        end = whole.find(")", start := whole.find(name))
        is_short = (
            start >= 0
            and 0 < end - start - len(name) < 20
            and not re.search(r"\d", whole[start:end])
        )
        name = whole[start : end + 1] if is_short else name.rpartition("(")[0].strip()
    if len(name) < 2 or len(name) > _MAX_CHARS or name.count(" ") > 8 or _NOBODY.fullmatch(name):
        return None
    return re.sub("[ 、]", "; ", name) if _CHINESE_NAMES.fullmatch(name) else name
