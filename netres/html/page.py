"""A page, parsed once: its title, visible text and links."""

import re
from collections.abc import Sequence
from itertools import chain

from propcache import cached_property  # Python 3.11's own has one lock for all pages
from turbohtml import Element

from netres.html import directives
from netres.html.directives import Refresh, Robots, has_rel, meta_refresh
from netres.html.dom import Script, parse_body, parse_html, text_of
from netres.html.embedded import embedded_article
from netres.html.encodings import decode
from netres.html.gates import challenges, forms, shells
from netres.html.gates.own_part import OwnPart
from netres.html.gates.sizes import A_CLAUSE, A_NOTICE, size_of
from netres.html.hints import CAUTION_HINTS, Hint, find_hints, folded
from netres.links.cautions import Caution, Cautions
from netres.links.guessed import NO_GUESSES, Guessed, Guesses, may_have_guesses
from netres.links.labels import Mention, Outline, label, nearby_words
from netres.links.script_files import ScriptFile
from netres.links.stated import Links, distinct
from netres.links.turning import dead_pagers, posts_back
from netres.model.urls import Url, resolve
from netres.rights.statements import Stated, linked_license, read_markup

__all__ = ["Mention", "Page", "Robots", "read_page", "read_records"]

_MENU_LINKS = ":is(nav,footer,[role=navigation],.nav,.navbar,.menu,.footer,#nav,#menu,#footer) a"
_RECORDS = re.compile(rb"[^<]{0,200}+(?:<\?xml[^<]{0,200}+)?<datastore>")
_REDIRECT_SECONDS = 30  # a later refresh ends a session, or keeps a page up to date
# A candidate's URL may hold commas; its descriptor ("2x") ends at one.
_SRCSET = re.compile(r"([^\s,]\S*+)(?:(?<=,)|[^,]*)")

# More text than a "this page has moved, click here" notice has.
_NOTICE_BYTES = 200
_FROM_GUESSES = ("_guesses", "_guessed", "guessed_links", "_guess_cautions", "_nodes", "_outline")
_CONTEXT_CHARS = 200  # of the title, in a link's context


def read_page(
    body: bytes,
    url: Url,
    content_type: str = "",
    refresh: str = "",
    link: str = "",
    robots: str = "",
) -> "Page":
    """Parse the bytes served at `url`. Any bytes make a page.

    The rest are headers: Content-Type, Refresh, Link and X-Robots-Tag (a line for each).
    """
    html, encoding = decode(body, content_type)
    source = body if encoding == "utf-8" else None
    return Page(html, url, encoding, refresh, link, robots, source)


def read_records(body: bytes, url: Url, content_type: str) -> "Page | None":
    """Parses a further part of a list, as Hanweb's content system sends it: markup within XML."""
    if not _RECORDS.match(body):
        return None
    return read_page(body.replace(b"<![CDATA[", b"").replace(b"]]>", b""), url, content_type)


class Page:
    """Most parts are worked out on first use. `document` is shared: read it, never change it."""

    def __init__(
        self,
        html: str | bytes,
        url: Url,
        encoding: str,
        refresh: str = "",
        link: str = "",
        robots: str = "",
        source: bytes | None = None,
    ) -> None:
        self._source = source
        self.url = url
        self.encoding = encoding
        self._header_refresh = directives.read_refresh(refresh) if refresh else None
        self._link_header = link
        self._robots_header = robots
        self._parsed = parse_html(html if isinstance(html, str) else html.decode())
        self.document = self._parsed.document
        self.html = self._parsed.html
        self.text = self._parsed.text  # what a reader sees, the title included, on one line
        self.blocks = self._parsed.blocks
        self._script_files: Sequence[ScriptFile] = ()

    @cached_property
    def source(self) -> bytes:
        """Returns the markup in UTF-8. Bytes are searched far more quickly than a string."""
        return self.html.encode(errors="replace") if self._source is None else self._source

    @cached_property
    def folded_source(self) -> bytes:
        return folded(self.source)

    @property
    def base(self) -> Url:
        """The page's relative links start from this URL."""
        return self._links.base

    @property
    def scripts(self) -> list[Script]:
        return self._parsed.scripts

    @property
    def script_hrefs(self) -> list[str]:
        """Returns where its <script src> elements lead."""
        hrefs = (one.node.attr("src") for one in self.scripts if not one.code and one.is_program)
        return [href.strip() for href in hrefs if href]

    @property
    def has_handlers(self) -> bool:
        return Hint.CLICK in self._hints or bool(self._links.written_as("javascript:"))

    def add_script_files(self, files: Sequence[ScriptFile]) -> None:
        """From now on its guessed links include those that these files give it."""
        self._script_files = files
        for name in _FROM_GUESSES:
            vars(self).pop(name, None)

    def resolve(self, href: str) -> Url | None:
        return self._links.resolve(href)

    @cached_property
    def title(self) -> str:
        # An icon has a title too.
        titles = (node for node in self._parsed.elements["title"] if not node.closest("svg"))
        return next(map(text_of, titles), "")

    @property
    def embedded_text(self) -> str:
        """Returns the words of an article that is only in the page's JSON, or ""."""
        markup = embedded_article(self._parsed, self.text)
        return text_of(parse_body(markup)) if markup else ""

    @cached_property
    def links(self) -> list[Url]:
        """Links are distinct by key and in document order, but rel=next or a refresh is first."""
        return distinct(self._links.documents.values())

    @cached_property
    def guessed_links(self) -> list[Url]:
        """Returns where handlers, scripts, menus and forms may lead, beyond `links`. Some are
        wrong.
        """
        if not (guesses := self._guessed.nodes):
            return []
        known = {self.url.key, *(url.key for url in self.links)}
        return distinct(url for url in guesses if url.key not in known)

    @property
    def guesses_are_cut(self) -> bool:
        """Says whether a limit stopped the search for `guessed_links`."""
        return self._guessed.is_cut

    def caution(self, url: Url) -> str:
        """A `Caution`, if the page shows that the link does something. Otherwise it is empty.

        One plain link clears a URL: /posts/7 is a page, though a second link to it deletes it.
        """
        if url.key in self._guess_cautions:
            return self._guess_cautions[url.key]
        if self._hints.isdisjoint(CAUTION_HINTS):
            return ""
        found = ""
        for node in self._links.nodes.get(url.key, ()):
            if not (found := self._cautions.of(node) or ""):
                break
        return found

    def has_relative_link_to_subfolder(self) -> bool:
        """From a copy of the page in that subfolder, such a link would lead deeper still."""
        folder = self.url.path[: self.url.path.rfind("/") + 1]
        start = len(folder) + 1
        return any(
            url.path.startswith(folder) and not href.lstrip().startswith(("/", "http:", "https:"))
            for href, url in chain(self._links.documents.items(), self._guessed.hrefs.items())
            if url and "/" in url.path[start:]
        )

    def has_more_links(self, most: int) -> bool:
        """Says whether `len(page.links) > most`, quickly however many links there are."""
        return self._links.exceed(most)

    @cached_property
    def routes(self) -> list[Url]:
        """Returns the links to hash routes (#/lab1, #!/lab1). `links` has only their documents."""
        return self._links.routes()

    @cached_property
    def canonical(self) -> Url | None:
        """Returns the URL that the page, or else its Link header, names as its original."""
        for node in self._parsed.elements["link"]:
            if has_rel(node, "canonical") and (href := (node.attr("href") or "").strip()):
                return self._links.resolve(href)
        named = directives.canonical_in(self._link_header)
        return resolve(named, self.url) if named else None

    @cached_property
    def robots(self) -> Robots:
        return directives.read_robots(self._parsed.elements["meta"], self._robots_header)

    @cached_property
    def rights(self) -> Stated:
        """Returns what its markup says about its licence and its use."""
        return read_markup(self.document, self.resolve) if Hint.RIGHTS in self._hints else Stated()

    @property
    def license(self) -> str | None:
        return self.rights.license or linked_license(self._link_header, self.url)

    @cached_property
    def nofollow(self) -> frozenset[bytes]:
        """Returns the keys of the URLs that the page links to only with rel=nofollow."""
        return self._links.nofollow()

    @cached_property
    def is_shell(self) -> bool:
        """Says whether it is empty until its scripts have run, as an app of Vue or docsify is."""
        return shells.is_shell(self._parsed) and not (self._leads_to or self.is_firewall_challenge)

    @property
    def has_closed_pager(self) -> bool:
        """Says whether its pager posts a form, as ASP.NET's do, or needs its script to run."""
        if Hint.POSTBACK in self._hints and posts_back(self.document):
            return True
        if self._guessed.has_closed_pager or Hint.PAGER not in self._hints:
            return self._guessed.has_closed_pager
        turning = {node for nodes in self._guessed.nodes.values() for node in nodes}
        return any(turning.isdisjoint(one.iter_elements()) for one in dead_pagers(self.document))

    def is_login_form(self, anchor: str = "") -> bool:
        """Says whether it is a login form in place of a page. A page with a login box is not.

        Nor is an article on logging in whose heading is `anchor`, the text of the link to it.
        """
        return forms.is_login_form(self._parsed, self.url, self.title, anchor)

    def is_article_titled(self, anchor: str) -> bool:
        """Says whether it is the article that a link with this text promised, and no stand-in."""
        if size_of(anchor) < A_CLAUSE:
            return False
        own = OwnPart(self._parsed)
        return (own.heading or self.title).startswith(anchor) and size_of(own.prose) > A_NOTICE

    @cached_property
    def is_captcha_gate(self) -> bool:
        """Says whether it only asks for a captcha. A form with other fields too does not."""
        return forms.is_captcha_gate(self._parsed)

    @cached_property
    def challenge(self) -> str | None:
        """Names the well-known challenge or block page that was served in place of the page."""
        return challenges.challenge(self._parsed, self.title)

    @cached_property
    def is_firewall_challenge(self) -> bool:
        """Says whether it is only a script that sets a cookie and loads the page again."""
        return challenges.is_firewall_challenge(self._parsed)

    @cached_property
    def refresh(self) -> Url | None:
        """Returns where the page leads, if it is nothing but a refresh or a script's redirect."""
        return next((url for url in self._leads_to if url.key != self.url.key), None)

    @property
    def reloads(self) -> bool:
        """Says whether it is nothing but a refresh to its own URL, as a cookie gate is."""
        return any(url.key == self.url.key for url in self._leads_to)

    def anchor(self, url: Url) -> str:
        """Returns the first text of a link to `url`, or else its `alt` or `title`."""
        return self._described(url)[1]

    def context(self, url: Url) -> str:
        """Returns the link's text with the words around it, within its paragraph, item or table
        row.
        """
        return nearby_words(*self._described(url))

    def link_context(self, url: Url) -> str:
        """Returns where a link stands: "the page's title > the heading above > its row or list
        item".
        """
        node = self._described(url)[0]
        parts = [self.title[:_CONTEXT_CHARS], *(self._outline.around(node) if node else ())]
        return " > ".join(dict.fromkeys(filter(None, parts)))

    def mentions(self, url: Url) -> list["Mention"]:
        """Returns every link to `url`: an index may name one page under a hundred terms."""
        return [Mention(node) for node in self._nodes.get(url.key, [])]

    def in_menu(self, url: Url) -> bool:
        """Says whether the page links to `url` only from its navigation or its footer."""
        nodes = self._nodes.get(url.key)
        return nodes is not None and self._menu_links.issuperset(nodes)

    def media(self) -> list[Url]:
        """Returns the images and videos that the page shows, distinct by key."""
        hrefs: list[str | None] = []
        for node in self.document.iter_elements(("img", "video", "source")):
            # The data- ones are where lazy loaders keep the real image.
            hrefs += map(node.attr, ("src", "data-src", "data-original", "poster"))
            hrefs += (href.rstrip(",") for href in _SRCSET.findall(node.attr("srcset") or ""))
        return distinct(self._links.resolve(href) for href in hrefs if href and href.strip())

    @cached_property
    def _leads_to(self) -> list[Url]:
        if len(self.text) > len(self.title) + 1 + _NOTICE_BYTES or self.has_more_links(3):
            return []
        metas = self._parsed.elements["meta"]
        found = filter(None, [self._header_refresh, *map(meta_refresh, metas)])
        refreshes = [one for one in found if one.seconds <= _REDIRECT_SECONDS]
        # A Chinese character says about as much as three letters, and has three bytes.
        size = len(self.text.removeprefix(self.title).strip().encode())
        if not refreshes and (jump := self._guesses.redirect()):
            refreshes = [Refresh(*jump)]
        # In <noscript> it is a detour for some visitors, unless there is nothing else.
        return distinct(
            self._links.resolve(one.href) if one.href else self.url
            for one in refreshes
            if size <= (0 if one.in_noscript else _NOTICE_BYTES)
        )

    @cached_property
    def _hints(self) -> frozenset[Hint]:
        return find_hints(self.folded_source)

    @cached_property
    def _menu_links(self) -> set[Element]:
        return set(self.document.select(_MENU_LINKS))

    @cached_property
    def _links(self) -> Links:
        also = self._header_refresh.href if self._header_refresh else ""
        return Links(self._parsed, self.url, self.encoding, self._hints, also)

    @cached_property
    def _cautions(self) -> Cautions:
        return Cautions(self._parsed.scripts)

    @cached_property
    def _guess_cautions(self) -> dict[bytes, Caution]:
        found = self._guesses.cautions if self.guessed_links else {}
        return {url.key: found[url.key] for url in self.guessed_links if url.key in found}

    @cached_property
    def _guesses(self) -> Guesses:
        files = self._script_files
        return Guesses(self._parsed, self.url, self.encoding, self._links, self._cautions, files)

    @cached_property
    def _guessed(self) -> Guessed:
        may_have_any = may_have_guesses(self._parsed, self.url, self._links, self._script_files)
        return self._guesses.find() if may_have_any else NO_GUESSES

    @cached_property
    def _nodes(self) -> dict[bytes, list[Element]]:
        guessed = {url.key: nodes for url, nodes in self._guessed.nodes.items() if nodes}
        return guessed | self._links.nodes if guessed else self._links.nodes

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self.document, (node for nodes in self._nodes.values() for node in nodes))

    def _described(self, url: Url) -> tuple[Element | None, str]:
        nodes = self._nodes.get(url.key, [])
        for node in dict.fromkeys(nodes):  # one handler may name a URL any number of times
            if text := label(node):
                return node, text
        return (nodes[0] if nodes else None), ""
