"""Finds the TeX of a page's formulas, however the page draws them."""

import re
from itertools import islice

from turbohtml import Comment, Element

from netres.html.mathml import mathml_tex
from netres.html.stacked import STACKED, stacked_tex
from netres.html.tex import UnreadFormula

_OTHER_PICTURES = (
    "[eeimg], .math > [alt], .math > p > [alt], .frac, .sqrt, [name^=Object], [src^=grohtml-]"
)
# Each of these may be a formula. MathJax 2 and KaTeX draw one beside its source.
FORMULAS = (
    r"math, m\:math, mml\:math, mjx-container, script[type^='math/tex'], "
    "[data-tex], [data-formula], "
    "span:is(.katex-html, .MathJax_Preview, .MathJax, .MathJax_SVG, .MathJax_CHTML), "
    "img:is([class*=tex i], [class*=math i], [class*=formula i], [class*=equation i], "
    rf"[src*=latex], [alt^='$'], [alt^='\\'], [role=math], {_OTHER_PICTURES}), {STACKED}"
)
UNREAD = "[formula]"
_PICTURE = re.compile(r"\b(?:(?:la)?tex|math|formula|equation)\b|latex\S*\?", re.IGNORECASE)
# LibreOffice and groff give no source. TeX4ht draws the formula in ASCII, which reads wrong.
_WITHOUT_TEX = re.compile(r"^grohtml-|_html_\w+\.gif$|(?<!@)\dx\.(?:png|svg|gif)$")
_IS_TEX = re.compile(r"\s*(?:\$+[^$].*\$|\\[(\[].+\\[)\]]|\\begin\b.+)\s*", re.DOTALL)
_PROSE = re.compile(r"(?=.*(?:[^\W\d_]{4}|[\u4e00-\u9fff]))[\w\s,.]+")
_CUT = re.compile(r"\.\.\.\s+\.\.\.")
_FILE_NAME = re.compile(r"\.(?:png|gif|svg|jpe?g)$|^\[?(?:公式|formula)\]?$", re.IGNORECASE)
_DELIMITED = re.compile(r"(?:\$\$?|\\[(\[])(.*?)(?:\$\$?|\\[)\]])", re.DOTALL)


def spell_formula(element: Element) -> str | None:
    """Returns "$TeX$", "[formula]" if it cannot be read, or "" for a formula's second copy.

    The result is None for an element that is no formula, or that reads as what it holds.
    """
    tag, attr = element.tag, element.attr
    if tag == "script":
        return as_formula(element.text) if element.text.strip() else ""
    if tag.rpartition(":")[2] == "math":
        return as_formula(_tex_of(element)) if len(element) or attr("alttext") else ""
    if source := attr("data-tex") or attr("data-formula"):
        return as_formula(source)
    if tag == "img":
        return _spell_picture(element)
    if tag == "table":
        try:
            return as_formula(stacked_tex(element))
        except UnreadFormula:
            return None
    if element.has_class("katex-html"):
        return "" if _has_source(element.previous_sibling) else None
    if element.has_class("MathJax_Preview") or _is_before_its_script(element):
        return ""
    return None if element.text.strip() else UNREAD


def _spell_picture(image: Element) -> str | None:
    alt, source = image.attr("alt") or "", image.attr("src") or ""
    is_named = _PICTURE.search(f"{image.attr('class')} {source} {image.attr('role')}")
    is_other = image.matches(_OTHER_PICTURES) and not _PROSE.fullmatch(alt)
    if not (is_named or is_other or _IS_TEX.fullmatch(alt)):
        return None
    if _has_source(image.previous_sibling):  # as on Wikipedia
        return ""
    if _CUT.search(alt):
        return as_formula(_in_comment(image))
    has_none = _FILE_NAME.search(alt) or (_WITHOUT_TEX.search(source) and "\\" not in alt)
    return as_formula("" if has_none else alt)


def _in_comment(image: Element) -> str:
    """LaTeX2HTML cuts a long formula's `alt` in the middle, and has it whole in a comment."""
    start = "".join(_CUT.split(image.attr("alt") or "")[0].split())[-12:].lstrip("$")
    for node in islice((image, *image.ancestors), 3):
        for before in islice(node.previous_siblings, 3):
            for one in (before, *before.descendants)[::-1][:3]:
                if type(one) is Comment and one.data.startswith(" MATH"):
                    return one.data.removeprefix(" MATH") * (start in "".join(one.data.split()))
    return ""


def as_formula(tex: str) -> str:
    bare = _DELIMITED.fullmatch(tex.strip())
    tex = " ".join((bare[1] if bare else tex).split())
    sign = "$$" if re.search(r"(?<!\\)\$", tex) else "$"  # it has one of its own, in \text{}
    return f"{sign}{tex}{sign}" if tex else UNREAD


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
