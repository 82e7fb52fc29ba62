"""Links that are not an href: in handlers, scripts, menus, forms and players."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar
from urllib.parse import unquote

from propcache import cached_property
from turbohtml import Element

from netres.html.dom import Parsed, Script
from netres.html.hints import Hint
from netres.html.markdown_sources import link_markup, markdown_sources
from netres.links.cautions import Caution, Cautions
from netres.links.file_reader import FileReader, callers
from netres.links.forms import MOST_OPTIONS, form_acts, form_links, is_fixed, options_of
from netres.links.href_shapes import (
    NAMES_DOCUMENT,
    QUOTED_DOCUMENT,
    is_url,
    names_document,
    names_page,
    names_something,
    quoted_documents,
    viewed_files,
)
from netres.links.javascript import MOST_VALUES, UNKNOWN
from netres.links.pager_widgets import WIDGET_CALL
from netres.links.script_files import ScriptFile
from netres.links.script_links import Guess, ScriptReader
from netres.links.stated import Links, embedded
from netres.links.turning import PageForms
from netres.links.votes import votes_among
from netres.model.item_ids import as_item, told_apart
from netres.model.urls import Url

__all__ = ["NO_GUESSES", "Guessed", "Guesses", "may_have_guesses"]

_MOST_GUESSES = 10_000
_MOST_ELEMENTS = 10_000
_MOST_SCRIPT_CHARS = 2_000_000  # of a page

# Each starts with a literal, which `re` finds many times faster than one of several.
_LEADS_SOMEWHERE = [
    re.compile(pattern)
    for pattern in (
        r"location(?:(?:\.href)?\s*=(?!=)|\.(?:assign|replace)\()",
        r"open\(",
        r"age\w{0,30}+['\"\])]{0,3}+\.val",
        r"\.(?:search|action)\s*=\s*[\"']",
        r"\.(?:aspx?|php|jsp)\?[\w=&]{1,200}+\\?[\"']",
        r"\.(?:navigate\(|write(?:ln)?\s*\(|[sj]?html?\\?[\"'])",
        r"<(?:[aA]|i?frame|embed|object)\s",
        r"Pag(?:e\w*\s*\([^()]*htm|e\s*=\s*\d)",
        QUOTED_DOCUMENT.pattern,
        WIDGET_CALL.pattern,
    )
]
_LINK_DATA = ("data-href", "data-url", "data-link", "data-downloadurl")
_FILE_DATA = (
    *("data-pdf", "data-file", "data-src", "data-pdf-url", "data-download", "data-path"),
    "source",  # of a DearFlip book
)
_HANDLERS = ("onclick", "ondblclick")
_CLICKABLE = ",".join(f"[{name}]" for name in _HANDLERS)
_WITH_DATA = ",".join(f"[{name}]" for name in (*_LINK_DATA, *_FILE_DATA))
_IN_DATA = frozenset({Hint.LINK_DATA, Hint.FILE_DATA})
_IN_ATTRIBUTES = _IN_DATA | {Hint.CLICK}
_PLAYERS = ("iframe", "embed", "object")

_T = TypeVar("_T")


class Guessed(NamedTuple):
    nodes: dict[Url, list[Element]]  # each guess, and the elements that it came from
    is_cut: bool  # a limit was reached, so there may be more
    has_closed_pager: bool = False  # it posts a form, or a library draws it and builds no URL
    hrefs: Mapping[str, Url] = {}  # as they were written


NO_GUESSES = Guessed({}, is_cut=False)


def may_have_guesses(page: Parsed, url: Url, links: Links, files: Sequence[ScriptFile]) -> bool:
    """Rules out a page with none of the idioms, at a small part of the cost of looking for each."""
    elements = page.elements
    return bool(
        links.hints & _IN_ATTRIBUTES
        or any(map(elements.get, ("select", "textarea", *_PLAYERS)))
        or any(code for _, code in page.scripts)
        or any(is_fixed(form) or _file_of(form) for form in elements["form"])
        or links.written_as("javascript:")
        or _viewers(url, links)
        or any(file.has_links or file.builds_on_pages for file in files)
        or callers(files)
        or (files and _onload(page))
    )


class Guesses:
    def __init__(
        self,
        page: Parsed,
        url: Url,
        encoding: str,
        links: Links,
        cautions: Cautions,
        files: Sequence[ScriptFile],
    ) -> None:
        self.cautions: dict[bytes, Caution] = {}  # by a guess's key, once `find` has run
        self._page, self._url, self._encoding, self._links = page, url, encoding, links
        self._markup, self._files = cautions, files
        self._forms = PageForms(page.elements["form"], url, encoding)
        self._is_cut = False

    def find(self) -> Guessed:
        found: dict[Url, list[Element]] = {}
        hrefs: dict[str, Url] = {}
        for tried, (href, node) in enumerate(self._all()):
            if tried == 5 * _MOST_GUESSES or len(found) == _MOST_GUESSES:
                self._is_cut = True
                break
            if url := self._resolve(href):
                hrefs[href] = url
                found.setdefault(url, []).extend([node] if node else [])
                self._note(url, self._markup.of(node) if node else None)
        controls = {href: found[url] for href, url in hrefs.items()}
        for reader in self._readers:
            for href in reader.interpreter.confirmed:
                self._note(self._resolve(href), Caution.CONFIRM)
            for href in votes_among(controls, reader.built):
                self._note(self._resolve(href), Caution.VOTE)
            # Most long loops make no links.
            lacks_values = reader.interpreter.has_cut_values and len(found) >= MOST_VALUES
            self._is_cut |= reader.is_cut or reader.interpreter.has_stopped or lacks_values
        for href in self._forms.hrefs:
            self._note(self._resolve(href), Caution.FORM)
        is_closed = self._forms.has_posted or any(one.has_closed_pager for one in self._readers)
        found = dict(zip(told_apart(list(found), self._url), found.values(), strict=True))
        return Guessed(found, self._is_cut, is_closed, hrefs)

    def _first(self, many: list[_T], most: int = _MOST_ELEMENTS) -> list[_T]:
        self._is_cut |= len(many) > most
        return many[:most]

    def _resolve(self, href: str) -> Url | None:
        url = self._links.resolve(href) if is_url(href := href.strip()) else None
        # Such a URL gives a script a piece of a page.
        return None if url and "ajax" in url.path.lower() and not names_document(href) else url

    def _note(self, url: Url | None, caution: Caution | None) -> None:
        """Notes a guess's caution. Of several ways to one guess, the gravest counts."""
        if url and caution:
            for key in {url.key, as_item(url).key}:
                known = self.cautions.get(key, caution)
                self.cautions[key] = min(known, caution, key=list(Caution).index)

    def redirect(self) -> tuple[int, str] | None:
        """Returns the seconds and the href, if loading the page always leads on to one place."""
        found = [one for _, findings in self._reader.findings for one in findings.redirects]
        if code := _onload(self._page):
            found += self._reader.interpreter.read(code).redirects
        if len({href for _, href in found}) != 1 or not is_url(found[0][1]):
            return None
        return found[0][0] // 1000, found[0][1]

    def _all(self) -> Iterator[Guess]:
        for reader in self._readers:
            yield from reader.links(self._url)
        yield from self._in_data()
        yield from self._in_handlers()
        yield from self._in_menus_and_forms()
        yield from self._in_viewers()

    @cached_property
    def _scripts(self) -> list[Script]:
        scripts, left = [], _MOST_SCRIPT_CHARS
        for script in self._first(self._page.scripts):
            if len(script.code) > left:
                self._is_cut = True
            elif script.code:
                scripts.append(script)
                left -= len(script.code)
        return scripts

    @cached_property
    def _reader(self) -> ScriptReader:
        """Reads only the scripts that may lead somewhere, since reading one costs far more than
        searching it.
        """
        reader = ScriptReader(self._markup.asks, self._forms)
        for code in self._programs:
            if any(sign.search(code) for sign in _LEADS_SOMEWHERE):
                reader.read(code)
        return reader

    @cached_property
    def _programs(self) -> list[str]:
        return [one.code for one in self._scripts if one.is_program and not one.is_library]

    @cached_property
    def _readers(self) -> list[ScriptReader]:
        """The page is also read without its files, so that no file can cost it a link."""
        if not self._files:
            return [self._reader]
        with_files = FileReader(self._files, self._markup.asks, self._forms)
        with_files.read_page(self._page, [*self._programs, _onload(self._page)], self._links.base)
        return [self._reader, with_files]

    def _in_data(self) -> Iterator[Guess]:
        """Yields the links in templates, data and libraries, which are not interpreted."""
        for source in markdown_sources(self._page):
            yield from self._reader.in_markup(link_markup(source))
        for script in self._scripts:
            if not script.is_program and "json" not in (script.node.attr("type") or ""):
                yield from self._reader.in_markup(script.code.replace("<![CDATA[", ""))
            elif script.is_library or not script.is_program:
                yield from ((href, None) for href in quoted_documents(script.code))

    def _in_handlers(self) -> Iterator[Guess]:
        for node, code in self._first(self._links.written_as("javascript:")):
            yield from self._in_handler(node, unquote(code))
        hints, document = self._links.hints, self._page.document
        for node in self._first(document.select(_CLICKABLE)) if Hint.CLICK in hints else ():
            for code in filter(None, map(node.attr, _HANDLERS)):
                yield from self._in_handler(node, code)
        for node in self._first(document.select(_WITH_DATA)) if hints & _IN_DATA else ():
            for name in (*_LINK_DATA, *_FILE_DATA):
                if href := (node.attr(name) or "")[:2000]:
                    is_link = name in _LINK_DATA or "pdf" in name
                    if NAMES_DOCUMENT.fullmatch(href) or (
                        is_link and _is_clicked(node, name, href)
                    ):
                        yield href, node

    def _in_handler(
        self, node: Element, code: str, choices: list[str] | None = None
    ) -> Iterator[Guess]:
        for reader in self._readers:
            yield from reader.in_handler(node, code, choices)

    def _in_menus_and_forms(self) -> Iterator[Guess]:
        for select in self._first(self._page.elements["select"]):
            yield from self._in_menu(select)
        for form in self._first(self._page.elements["form"]):
            button = form.select_one("button,[type=submit]")
            caution = None
            hrefs, is_cut = form_links(form, self._url, self._encoding)
            self._is_cut |= is_cut
            hrefs = hrefs or _file_of(form)
            for href in hrefs:
                caution = caution or self._markup.of(form)
                caution = caution or (Caution.ACTING_FORM if form_acts(form) else Caution.FORM)
                self._note(self._resolve(href), caution)
                yield href, button

    def _in_menu(self, select: Element) -> Iterator[Guess]:
        options = {k: node for k, node in options_of(select).items() if k not in ("", "0", "-1")}
        values, code = list(options), select.attr("onchange") or ""
        self._is_cut |= len(values) >= MOST_VALUES and len(select.select("option")) > MOST_OPTIONS
        is_built = False
        for start in range(0, len(values), MOST_VALUES):
            some = values[start : start + MOST_VALUES]
            for href, _ in self._in_handler(select, code, some):
                if UNKNOWN not in href:
                    is_built = True
                    chosen = max((value for value in some if value in href), key=len, default="")
                    yield href, options.get(chosen)
        # Its handler may be in another file.
        if not is_built and "submit" not in code:
            yield from (one for one in options.items() if names_something(one[0]))

    def _in_viewers(self) -> Iterator[Guess]:
        """A link to a viewer on the page's own host needs no guess, since it is read in turn."""
        elements, links = self._page.elements, self._links
        for node in [n for tag in _PLAYERS for n in self._first(elements[tag], 500)]:
            if "?" in (href := embedded(node) or "") and (viewer := links.resolve(href)):
                yield from ((one, node) for one in viewed_files(viewer))
        for viewer in _viewers(self._url, links):
            link = links.nodes[viewer.key][0] if viewer.key in links.nodes else None
            yield from ((one, link) for one in viewed_files(viewer))


def _onload(page: Parsed) -> str:
    body = page.document.find("body")
    return (body.attr("onload") if body else None) or ""


def _viewers(url: Url, links: Links) -> list[Url]:
    """Returns those of a page's own URL and its links to other hosts that show a document."""
    others = [one for one in links.documents.values() if one and one.query and one.host != url.host]
    return [one for one in (url, *others) if one.query and viewed_files(one)]


def _file_of(form: Element) -> list[str]:
    """Returns the document that a form's button leads to, whatever its method and fields."""
    action = (form.attr("action") or "").strip()[:2000]
    return [action] if names_document(action.partition("?")[0]) else []


def _is_clicked(node: Element, name: str, href: str) -> bool:
    """Says whether the attribute is a link.

    data-url also names what a script calls, shares or shows, so it must name a page.
    """
    if node.tag in ("form", "input", "img", "script", "style", "link"):
        return False
    return names_page(href) if name == "data-url" else names_something(href)
