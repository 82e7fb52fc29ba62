"""What a page says outside its margins and its form."""

import re
from collections.abc import Iterator
from itertools import chain

from turbohtml import Element, Node, Text

from netres.html.dom import Parsed, text_of
from netres.html.gates.sizes import A_NOTICE, FEW_LINKS, MOST_CHARS, size_of
from netres.html.gates.words import LOGIN, names_captcha, other_clauses
from netres.html.repair import BLOCKS, UNSEEN

_MOST_STEPS = 7500  # of the walk over a page
_SPACE = Text(" ")
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_NOT_CONTENT = UNSEEN | {"head", "title", "label", "button", "select", "textarea"}
_MARGIN_TAGS = frozenset({"nav", "header", "footer", "aside", "dialog"})
_MARGIN = re.compile(
    r"(?<![a-z])(?:nav|navbar|menu|header|footer|foot|sidebar|side|aside|modal|popup|copyright|hd|ft)"
    r"(?![a-z])",
    re.IGNORECASE,
)
PICTURES = ("frame", "iframe", "embed", "object", "video", "audio", "img", "canvas")


class OwnPart:
    """What a page says outside its margins (menus, header, footer) and the form of `fields`."""

    def __init__(
        self,
        page: Parsed,
        fields: list[Element] | None = None,
        enough: int = MOST_CHARS,
        without: Element | None = None,
    ) -> None:
        """It stops reading once it has more than `enough` characters of prose."""
        forms = {field.closest("form") for field in (fields or [])[:9]}
        # ASP.NET puts the whole page in one form.
        self._skipped = {without, *(form for form in forms if form and _is_small(form))}
        self._fields = {node for field in (fields or [])[:9] for node in field.ancestors}
        self.links = 0
        self.has_files = False
        # A heading that is no login's has words, a link or a picture under it.
        self.has_own_section = False
        self._is_in_own_section = False
        self._headings: list[str] = []
        # Prose is what is neither a heading nor a link.
        self.prose = " ".join(self._read(page.document, enough).split())
        self.heading = next(filter(None, self._headings), "")
        self.all = " ".join([*self._headings, self.prose]).strip()

    def _read(self, root: Node, enough: int) -> str:
        parts: list[str] = []
        stack: list[Iterator[Node]] = [iter(root)]
        for _ in range(_MOST_STEPS):
            if not stack or enough < 0:
                break
            node = next(stack[-1], None)
            if node is None:
                stack.pop()
            elif isinstance(node, Text):
                parts.append(node.data)
                self._note(node.data)
                enough -= len("".join(node.data.split()))
            elif isinstance(node, Element):
                gap = [_SPACE] if node.tag in BLOCKS else []
                stack.append(chain(gap, node, gap) if self._enters(node) else iter(gap))
        else:
            self.links += _MOST_STEPS  # what is left unread may be anything
        return "".join(parts)

    def _enters(self, node: Element) -> bool:
        tag = node.tag
        if tag in _NOT_CONTENT or node in self._skipped:
            return False
        if tag == "noscript" and size_of(text_of(node)) <= A_NOTICE:  # a long one is the page
            return False
        if node not in self._fields and _is_margin(node):
            return False
        if tag in HEADINGS:
            self._headings.append(text := text_of(node))
            self._is_in_own_section = bool(self._fields and text and not LOGIN.search(text))
        elif tag == "a" and (href := node.attr("href")):
            self.links += 1
            self._note(node.text)
            self.has_files |= href.lower().endswith((".pdf", ".doc", ".docx", ".ppt", ".pptx"))
        else:
            if self._is_in_own_section and tag in PICTURES and not names_captcha(node):
                self.has_own_section = True
            return True
        return False

    def _note(self, text: str) -> None:
        if self._is_in_own_section and other_clauses(text):
            self.has_own_section = True


def in_margin(node: Element) -> bool:
    return any(isinstance(above, Element) and _is_margin(above) for above in node.ancestors)


def type_of(field: Element) -> str:
    return (field.attr("type") or "text").lower()


def _is_small(form: Element) -> bool:
    is_page = form.select_one("[name=__VIEWSTATE]") or len(form.select("a")) > FEW_LINKS
    return not is_page and size_of(text_of(form)) <= A_NOTICE


def _is_margin(node: Element) -> bool:
    if node.tag in ("html", "body", "main", "article"):
        return False
    names = f"{node.attr('id') or ''} {node.attr('class') or ''}"
    if node.tag not in _MARGIN_TAGS and not _MARGIN.search(names):
        return False
    return not node.select_one("main,article")  # a wrapper such as <div class="has-sidebar">
