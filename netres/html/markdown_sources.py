"""Finds the Markdown that a page holds for reveal.js, remark, Editor.md or the like to show."""

import re
from functools import cache
from html import escape
from textwrap import dedent
from typing import TYPE_CHECKING

from turbohtml import Element

from netres.html.dom import Parsed, Tree, text_of
from netres.html.formulas import tex_at
from netres.html.notation import FORMULA

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

__all__ = ["as_markup", "markdown_sources"]

_MOST_CHARS = 1_000_000  # of a page's sources together
_MOST_AREAS = 10
_RENDERS = re.compile(r"markdown|marked|remark|showdown|editormd", re.IGNORECASE)


def markdown_sources(page: Parsed | Tree) -> list[Element]:
    scripts, areas = page.elements["script"], page.elements["textarea"]
    found = [one for one in (*areas, *scripts) if _is_marked(one)]
    if not found and (found := [one for one in areas[:_MOST_AREAS] if _is_unshown(one)]):
        codes = (one.attr("src") or one.text for one in scripts)
        found = found if any(map(_RENDERS.search, codes)) else []
    return found if sum(len(one.text) for one in found) <= _MOST_CHARS else []


def _is_marked(node: Element) -> bool:
    is_data = node.tag == "textarea" or node.attr("type") in ("text/template", "text/markdown")
    return is_data and node.matches("[data-markdown] > *, [type='text/markdown']")


def _is_unshown(area: Element) -> bool:
    """A reader does not write in it, and no script has yet put its text beside it."""
    if not area.matches("#source, [hidden], [style*=none]") or area.matches("form [name]"):
        return False
    return area.parent is not None and len(text_of(area.parent)) < 1.5 * len(text_of(area))


def as_markup(source: Element) -> str:
    markup: str = _renderer().render(dedent(source.text))
    return markup


@cache
def _renderer() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # few pages need it

    # A line of dashes parts two slides, and makes no heading.
    renderer = MarkdownIt().enable(["table", "strikethrough"]).disable("lheading")
    renderer.inline.ruler.before("escape", "tex", _read_tex)
    return renderer


def _read_tex(state: "StateInline", silent: bool) -> bool:
    """Markdown would take a formula's backslashes and stars for its own."""
    if not (found := tex_at(state.src, state.pos, state.posMax)):
        return False
    formula, state.pos = found
    if not silent:
        state.push("html_inline", "", 0).content = f"<span class={FORMULA}>{escape(formula)}</span>"
    return True
