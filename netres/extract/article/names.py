"""Reads what an element's tag, class, id and role say of it."""

from collections.abc import Sequence
from functools import cache
from itertools import compress, count, repeat
from typing import NamedTuple

import numpy as np
from turbohtml import Element

from netres.extract.article.layout import Layout
from netres.extract.article.wording import Ints, numbered, ranks, word_hashes
from netres.html.unseen import HIDING_STYLE

# Each group is one feature of the model, so any change here needs a new training.
_GROUPS = {
    "menu": "<nav <menu nav navbar navigation menu menubar submenu megamenu topnav subnav sidenav "
    "mainnav navlinks navheader navfooter topbar toolbar dropdown drawer skip daohang dh",
    "trail": "breadcrumb breadcrumbs crumb crumbs pagination pager paging pagenav prev next "
    "previous location position weizhi",
    "header": "<header header masthead banner logo head top",
    "footer": "<footer footer foot contentinfo copyright colophon banquan bottom legal disclaimer",
    "side": "<aside aside sidebar side complementary rail sphinxsidebar secondary",
    "related": "related recommended recommend recommendations recirc similar popular trending "
    "latest recent more hot upsell rank suggested tuijian xiangguan",
    "advert": "ad ads advert advertisement sponsor sponsored promo cta newsletter subscribe "
    "subscription signup",
    "share": "share sharing social follow like likes vote reactions actions tags tag tools",
    "popup": "<dialog dialog modal popup popover overlay cookie cookies consent gdpr onetrust ot "
    "cky tooltip login cart",
    "form": "<form <fieldset <label <button form search filter filters facet sort btn button",
    "comment": "comment comments reply replies respond answer answers disqus pinglun",
    "review": "review reviews testimonial testimonials rating",
    "byline": "<time <address author byline bio meta date time info user username profile avatar "
    "signature source editor",
    "main": "<main main primary",
    "article": "<article article articlebody entry story blog news",
    "post": "post message topic thread forum cooked postbody bbp",
    "content": "content body text prose rich richtext rte markdown wysiwyg description detail txt "
    "zhengwen neirong nr cont con",
    "document": "docs doc documentation document section chapter sect",
    "card": "card item tile teaser grid carousel slider slide swiper excerpt",
    "product": "product products price collection",
    "question": "<details faq faqs accordion question tab tabs specs",
    "caption": "<figure <figcaption caption credit figure image img photo video gallery",
    "contents": "toc contents",
    "quote": "<blockquote quote",
    "table": "<table",
    "list": "<ul <ol <dl",
    "noscript": "<noscript",
    "hidden": "hidden hide sr visually invisible mobile print",
    "unshown": "unshown",  # by the `hidden` attribute or a style
}
GROUPS = {name: 1 << at for at, name in enumerate(_GROUPS)}
# What stands around a page's content.
AROUND = sum(
    GROUPS[name]
    for name in ("menu", "trail", "footer", "side", "popup", "related", "advert", "share")
)
_MAX_CHARS = 100
_HINTED = "[role], [itemprop], [hidden], [aria-hidden=true], [style*=none], [style*=hidden]"
_DESCRIBED = f"[id], {_HINTED}"  # by more than a tag and classes, as few elements are


class Names(NamedTuple):
    """What is known of each of some elements."""

    groups: Ints  # bits of GROUPS
    look: Ints  # the same for elements of one tag and first class
    # For each word of their names, in the order of the elements:
    hashes: Ints
    owner: Ints


def names_of(layout: Layout, more: Sequence[Element] = (), wanted: Ints | None = None) -> Names:
    """Reads the boxes and then `more`. The result has all of them, or those at the places `wanted`.

    The body gets no name, since its classes tell of the whole page, as "has-sidebar" does.
    """
    elements = [*layout.elements[1:], *more]
    # A page has few different tags and classes, and each is read once.
    tags, tag = numbered([*layout.tags, *[one.tag for one in more]])
    written, own_classes = numbered([None, *map(Element.attr, elements, repeat("class"))])
    classes = [one[:_MAX_CHARS] if one else "" for one in written]
    described = list(compress(count(), map(Element.matches, elements, repeat(_DESCRIBED))))
    texts = classes + [f"tag{one}" for one in tags]
    texts += [_description(elements[at]) for at in described]
    # An element's name is three of the texts. Text 0 is empty, and stands for no description.
    names = np.zeros((len(tag), 3), np.int64)
    names[:, 0], names[:, 1] = tag + len(classes), own_classes
    names[1:, 2][described] = np.arange(len(texts) - len(described), len(texts))
    # Numbers do not count: "row1" and "row2" look alike.
    firsts = [one.lstrip().partition(" ")[0].rstrip("0123456789") for one in classes]
    look = ranks(numbered(firsts)[1][own_classes] * len(tags) + tag)
    if wanted is not None:
        names, look = names.take(wanted, axis=0), look[wanted]
    return _read(texts, names.ravel(), look)


def _read(texts: list[str], parts: Ints, look: Ints) -> Names:
    """`parts` has three places in `texts` for each element."""
    hashes, counts = _words(texts)
    known, bits = _known_words()
    slot = hashes % len(known)
    groups = bits.take(slot) * (known.take(slot) == hashes)
    # Each part's words are picked out of those of all the texts.
    sizes = counts.take(parts)
    part, starts = np.arange(len(parts)).repeat(sizes), sizes.cumsum() - sizes
    word = ((counts.cumsum() - counts).take(parts) - starts)[part] + np.arange(len(part))
    return Names(np.bitwise_or.reduceat(groups[word], starts[::3]), look, hashes[word], part // 3)


def _description(element: Element) -> str:
    get = element.attr
    id_ = (get("id") or "")[:_MAX_CHARS]
    if not element.matches(_HINTED):
        return id_
    is_unshown = get("hidden") is not None or HIDING_STYLE.search(get("style") or "")
    hints = f"{id_} {get('role') or ''} {get('itemprop') or ''}"
    return hints + " hidden" * (get("aria-hidden") == "true") + " unshown" * bool(is_unshown)


def _words(texts: list[str]) -> tuple[Ints, Ints]:
    """Returns each word's hash, and each text's number of words. "post-metaData2" has three."""
    codes = np.frombuffer("\0".join(["", *texts, ""]).encode("ascii", "replace"), np.uint8)
    lower = codes | 32
    is_letter = lower - ord("a") < 26  # a byte below "a" wraps around
    is_small = is_letter & (codes == lower)
    is_first = is_letter.copy()
    is_first[1:] &= ~is_letter[:-1] | (is_small[:-1] & ~is_small[1:])
    starts = is_first.nonzero()[0]
    bounds = starts.searchsorted((codes == 0).nonzero()[0])
    return word_hashes(lower * is_letter, starts), bounds[1:] - bounds[:-1]


@cache
def _known_words() -> tuple[Ints, Ints]:
    """Returns a hash table of the groups' words, with no two in one slot, and the bit of each."""
    hashes, counts = _words([words.replace("<", "tag") for words in _GROUPS.values()])
    size = next(n for n in count(8192) if len({*(hashes % n).tolist()}) == len({*hashes.tolist()}))
    known, bits = np.zeros((2, size), np.int64)
    known[hashes % size], bits[hashes % size] = hashes, np.repeat([*GROUPS.values()], counts)
    return known, bits
