"""Finds the TeX of a page's formulas, however the page draws them."""

import re

from turbohtml import Element

from netres.html.mathml import mathml_tex
from netres.html.tex import UnreadFormula

# Each of these may be a formula. MathJax 2 and KaTeX draw one beside its source.
FORMULAS = (
    r"math, m\:math, mml\:math, mjx-container, script[type^='math/tex'], "
    "[data-tex], [data-formula], "
    "span:is(.katex-html, .MathJax_Preview, .MathJax, .MathJax_SVG, .MathJax_CHTML), "
    "img:is([class*=tex i], [class*=math i], [class*=formula i], [class*=equation i], [eeimg], "
    "[src*=latex])"
)
UNREAD = "[formula]"
_PICTURE = re.compile(r"\b(?:(?:la)?tex|math|formula|equation)\b|latex\S*\?", re.IGNORECASE)
_FILE_NAME = re.compile(r"\.(?:png|gif|svg|jpe?g)$|^\[?(?:公式|formula)\]?$", re.IGNORECASE)
_DELIMITED = re.compile(r"(?:\$\$?|\\[(\[])(.*?)(?:\$\$?|\\[)\]])", re.DOTALL)
# TeX that stands in the text, for a script to draw. Prices are no formula: "$5 and $10", "$5-$10".
_IN_TEXT = re.compile(
    r"""\\\((?:(?!\\\().){1,2000}?\\\)
    | (?<!\\)\\\[(?:(?!(?<!\\)\\\[).){1,5000}?\\\]
    | \$\$[^$]{1,5000}+\$\$
    | \\begin\{([a-z]{1,20}\*?)\}(?:(?!\\begin\{\1\}).){1,5000}?\\end\{\1\}
    | (?<!\\)\$(?:(?!\s)[^$]{1,500}+(?<!\s)|(?=[^$]{0,500}?[\\^_])[^$]{1,500}+)\$(?!\d)""",
    re.DOTALL | re.VERBOSE,
)


def split_at_tex(text: str) -> list[str]:
    """Returns words, a formula as "$TeX$", words, and so on."""
    parts: list[str] = []
    end = 0
    for found in _IN_TEXT.finditer(text):
        parts += text[end : found.start()], _marked(found[0])
        end = found.end()
    return [*parts, text[end:]]


def tex_at(text: str, start: int, end: int) -> tuple[str, int] | None:
    """Returns the formula that begins at `start`, as "$TeX$", and where it ends."""
    found = _IN_TEXT.match(text, start, end)
    return (_marked(found[0]), found.end()) if found else None


def spell_formula(element: Element) -> str | None:
    """Returns "$TeX$", "[formula]" if it cannot be read, or "" for a formula's second copy.

    The result is None for an element that is no formula, or that reads as what it holds.
    """
    tag, attr = element.tag, element.attr
    if tag == "script":
        return _marked(element.text) if element.text.strip() else ""
    if tag.rpartition(":")[2] == "math":
        return _marked(_tex_of(element)) if len(element) or attr("alttext") else ""
    if source := attr("data-tex") or attr("data-formula"):
        return _marked(source)
    if tag == "img":
        if not (attr("eeimg") or _PICTURE.search(f"{attr('class')} {attr('src')}")):
            return None
        if _has_source(element.previous_sibling):  # as on Wikipedia
            return ""
        return _marked("" if _FILE_NAME.search(attr("alt") or "") else attr("alt") or "")
    if element.has_class("katex-html"):
        return "" if _has_source(element.previous_sibling) else None
    if element.has_class("MathJax_Preview") or _is_before_its_script(element):
        return ""
    return None if element.text.strip() else UNREAD


def _marked(tex: str) -> str:
    bare = _DELIMITED.fullmatch(tex.strip())
    tex = " ".join((bare[1] if bare else tex).split())
    return f"${tex}$" if tex else UNREAD


def _tex_of(math: Element) -> str:
    """The author's own TeX is better than what can be made of the MathML."""
    if note := math.select_one(":scope > semantics > [encoding='application/x-tex']"):
        return note.text
    try:
        return math.attr("alttext") or mathml_tex(math)
    except UnreadFormula:
        return ""


def _has_source(node: object) -> bool:
    return type(node) is Element and (
        node.tag == "math" or node.has_class("katex-mathml") or bool(node.select_one("math"))
    )


def _is_before_its_script(drawing: Element) -> bool:
    parent = drawing.parent
    is_wrapped = type(parent) is Element and len(parent) == 1  # a formula on a line of its own
    after = (parent if parent and is_wrapped else drawing).next_sibling
    return type(after) is Element and after.tag == "script"
