"""Reads what a page says of itself to machines: <title>, <meta> and JSON-LD."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from itertools import islice, takewhile

from turbohtml import Namespace

from netres.html import jsonld
from netres.html.dom import Tree, collapse_whitespace
from netres.html.jsonld import Thing

_MAX_CHARS = 1000
_MAX_METAS = 500
_MAX_THINGS = 500
_WORK = re.compile("Article|Posting|Question|Report|Recipe|HowTo|Review|Course")


@dataclass(frozen=True, slots=True)
class Declared:
    title: str
    url: str  # where it says that its original is
    metas: dict[str, str]  # by lower-case name; the first of each, as the page spells it
    things: list[Thing]  # JSON-LD objects, articles and posts first

    @property
    def description(self) -> str:
        return next(self.meta("description og:description"), "")

    def meta(self, names: str) -> Iterator[str]:
        """Yields the page's values for the space-separated `names`, in that order."""
        return (plain(self.metas[name]) for name in names.split() if name in self.metas)

    def works(self) -> Iterator[Thing]:
        """Yields the JSON-LD objects that stand for the page's own content."""
        return takewhile(lambda thing: _rank(thing) < 2, self.things)

    def articles(self) -> Iterator[Thing]:
        return takewhile(lambda thing: _rank(thing) == 0, self.things)

    def names(self, value: object) -> list[str]:
        """Returns the names in a property such as `author`, which may give only an id."""
        found = []
        for one in value[:20] if isinstance(value, list) else [value]:
            if isinstance(one, dict):
                same = (t for t in self.things if "@id" in one and t.get("@id") == one["@id"])
                one = one.get("name") or next((t["name"] for t in same if "name" in t), None)
            found.append(plain(one))
        return [name for name in found if name]


def read_declared(page: Tree) -> Declared:
    elements = page.elements
    metas: dict[str, str] = {}
    for node in elements["meta"][:_MAX_METAS]:
        if content := node.attr("content"):
            for key in ("name", "property", "itemprop"):
                if name := node.attr(key):
                    metas.setdefault(name.lower(), content)
    things = islice(jsonld.objects_in(elements["script"], _of_the_page), _MAX_THINGS)
    links = (one.attr("href") for one in elements["link"] if one.attr("rel") == "canonical")
    url = plain(next(links, "") or metas.get("og:url"))
    titles = (one.text for one in elements["title"] if one.namespace is Namespace.HTML)
    return Declared(plain(next(titles, "")), url, metas, sorted(things, key=_rank))


def plain(value: object) -> str:
    """Returns a string on one line, less the second layer of escapes that many sites leave."""
    if not isinstance(value, str):
        return ""
    # JSON can spell a NUL or half a surrogate pair, which no database would store.
    text = unescape(value[:_MAX_CHARS])
    if not text.isprintable():
        text = text.replace("\0", "").encode(errors="ignore").decode()
    return collapse_whitespace(text)


def _of_the_page(thing: Thing) -> list[object]:
    """An object anywhere else is another work, such as a related article or an FAQ's question."""
    is_faq = "FAQPage" in str(thing.get("@type"))
    return [thing.get("@graph"), None if is_faq else thing.get("mainEntity")]


def _rank(thing: Thing) -> int:
    kind = str(thing.get("@type"))
    return 0 if _WORK.search(kind) else 1 if "Page" in kind else 2
