"""The links that scripts and handlers lead to, write into the page, or keep in a menu."""

import re
from collections.abc import Callable, Iterator

import turbohtml
from turbohtml import Element

from netres.links.href_shapes import (
    is_url,
    menu_pages,
    names_document,
    names_download,
    names_page,
    names_something,
)
from netres.links.javascript import UNKNOWN, Findings, Interpreter
from netres.links.pager_widgets import next_pages, read_widget
from netres.links.pagers import find_pagers
from netres.links.stated import EMBEDS, embedded
from netres.links.turning import PageForms, built_links, is_pagers
from netres.model.urls import Url

__all__ = ["LINK_MARKUP", "Guess", "ScriptReader"]

_MOST_TAGS = 50_000  # of what one script writes
LINK_MARKUP = re.compile(r"<(?:a|area|i?frame|embed|object|option)\s", re.IGNORECASE)
_GOES_THERE = re.compile(r"(?:javascript:)?[\w.]*(?:location[\w.]*\s*=|open\()")

Guess = tuple[str, Element | None]  # an href, and the element whose words describe it


class ScriptReader:
    """Reads scripts that share their variables and functions."""

    def __init__(
        self,
        asks: Callable[[str], bool],
        forms: PageForms | None = None,
        in_files: bool = False,
    ) -> None:
        """A site's common files also vote and count, as in $.get('digg.php?id=' + id). So with
        `in_files` an address must be seen to open, or to be written as a link.
        """
        self.interpreter = Interpreter(asks, only_what_runs=in_files)
        self._in_files = in_files
        self.findings: list[tuple[str, Findings]] = []  # each with its code
        self.built: set[str] = set()  # the strings of all the handlers
        self.is_cut = self.has_closed_pager = False
        self._forms = forms

    def read(self, code: str) -> None:
        self.findings.append((code, self.interpreter.read(code)))

    def links(self, url: Url) -> Iterator[Guess]:
        """Yields the links of the scripts that it has read, for the page at `url`."""
        written = list(self.written())
        pagers = find_pagers(self.interpreter.calls, self.interpreter.variables, url.path)
        # Every branch of a pager's own code is read, so it gives pages that do not exist.
        yield from (one for one in written if not any(pager.lacks(one[0]) for pager in pagers))
        yield from ((href, None) for pager in pagers for href in pager.hrefs())
        yield from self.after_widgets(url)

    def after_widgets(self, url: Url) -> Iterator[Guess]:
        """Yields the next page of each list whose pager a library draws."""
        for code, findings in self.findings:
            if (widget := read_widget(code, self.interpreter.variables)).pages > 1:
                found = next_pages(widget, findings, url)
                self.has_closed_pager |= found is None
                yield from ((href, None) for href in found or ())

    def written(self) -> Iterator[Guess]:
        """Yields the links that the scripts spell out, whatever page they are on."""
        for _, findings in self.findings:
            yield from ((href, None) for href in _hrefs(findings))
            if not self._in_files:
                yield from ((href, None) for href in menu_pages(findings.strings, findings.sent))
            for code in filter(_GOES_THERE.match, findings.arguments):  # a menu's handler, as text
                yield from ((href, None) for href in self.interpreter.read(code).targets)
            yield from self.in_markup("".join(s for s in findings.strings if "<" in s or ">" in s))

    def in_markup(self, markup: str) -> Iterator[Guess]:
        """Yields the links in what a script writes into the page, or keeps as a template."""
        if not LINK_MARKUP.search(markup):
            return
        pieces = markup.split("<", _MOST_TAGS)
        self.is_cut |= len(pieces) > _MOST_TAGS
        markup = "<".join(pieces[:_MOST_TAGS]).replace(UNKNOWN, "{}")
        document = turbohtml.parse(markup, positions=False)
        for node in document.iter_elements(("a", "option", *EMBEDS)):
            href = (node.attr("value") if node.tag == "option" else embedded(node)) or ""
            if href.lower().startswith("javascript:"):
                yield from self.in_handler(node, href.partition(":")[2])
            elif node.tag != "option" or names_something(href):
                yield href, node
            yield from self.in_handler(node, node.attr("onclick") or "")

    def in_handler(
        self, node: Element, code: str, choices: list[str] | None = None
    ) -> Iterator[Guess]:
        if "(" not in code and "=" not in code:
            return
        findings = self.interpreter.read(code, choices)
        hrefs = _hrefs(findings)
        if not self._in_files:  # an unknown function that is given a page is taken to open it
            hrefs += filter(names_page, findings.arguments)
        built = findings.unsent
        self.built.update(findings.strings)
        if not any(map(is_url, hrefs)):
            # It may give a frame or a form the address of its download.
            hrefs = [*filter(names_download, built)]
        if not hrefs and node.tag != "select" and is_pagers(node):
            hrefs = built_links(built, code)
            if not hrefs and self._forms:
                hrefs = self._forms.send(node, code, findings.filled)
        yield from ((href, node) for href in hrefs)


def _hrefs(findings: Findings) -> list[str]:
    documents = (text for text in findings.strings if len(text) < 2000 and names_document(text))
    return [*findings.targets, *documents]
