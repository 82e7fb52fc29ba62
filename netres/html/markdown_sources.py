"""Finds the Markdown that a page holds for reveal.js, remark or Editor.md to show."""

import re
from collections.abc import Iterator
from functools import cache
from html import escape
from textwrap import dedent
from typing import TYPE_CHECKING

from turbohtml import Element

from netres.html.dom import Parsed, Tree
from netres.html.notation import FORMULA
from netres.html.repair import BLOCKS
from netres.html.typed_tex import on_one_line, tex_at

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

__all__ = ["as_markup", "link_markup", "markdown_sources"]

_MOST_CHARS = 500_000  # of a page's sources together
_MOST_GROWTH = 50  # one link's target may be used a thousand times
_MOST_CELLS = 200_000  # a table's short rows are filled up to its width
_MARKED = "[data-markdown] > *, [type='text/markdown']"
_REMARK = re.compile(r"remark(?:\.create\(|[\w.-]{0,20}\.js\b)")
_EDITOR_MD = re.compile(r"""editormd\.markdownToHTML\(\s*(?:["']([\w-]{1,100}))?""")
_MOST_LINK_CHARS = 100_000
_HAS_LINK = re.compile(r"\]\(|href|src|<http", re.IGNORECASE)
_REFERENCE = re.compile(r"^ *(\[[^\[\]\n]++\]): *(\S++)", re.MULTILINE)
_CITATION = re.compile(r"\$[\w ,，.-]*\$")  # of \[1\], whose backslashes are Markdown's
# Code stays as it is. A formula's lines are no list, and dashes part slides and make no heading.
_BLOCK = re.compile(
    r"^ *(```|~~~).*?(?:^ *\1|\Z)|^ *(?P<formula>\$\$[^$]++\$\$)|^(?P<dashes>--+) *$", re.M | re.S
)
# In a sentence, any other name in angle brackets is likely meant as text: vector<int>, <style>.
_INLINE = "a b i u s em strong del ins mark small big img span font sub sup code kbd tt video"
_TAGS = {*_INLINE.split(), *BLOCKS, "thead", "tbody"} - {"title", "textarea", "select"}
_NO_TAG = re.compile(rf"<(?!!--|/?(?:{'|'.join(sorted(_TAGS))})[\s/>])", re.IGNORECASE)


def markdown_sources(page: Parsed | Tree) -> list[Element]:
    """Returns the elements whose text is Markdown that no script has shown yet."""
    scripts, areas = page.elements["script"], page.elements["textarea"]
    templates = [one for one in scripts if one.attr("type") in ("text/template", "text/markdown")]
    found = [one for one in (*areas, *templates) if one.matches(_MARKED)]
    if areas and not found and (named := ",".join(_named_in(scripts))):
        found = [one for one in areas if one.matches(named)]
    return found if sum(len(one.text) for one in found) <= _MOST_CHARS else []


def _named_in(scripts: list[Element]) -> Iterator[str]:
    """Yields a selector for each source that a library is told to show."""
    code = "\n".join(one.attr("src") or one.text for one in scripts)
    if _REMARK.search(code):
        yield "body:not(.remark-container) #source"
    for name in _EDITOR_MD.findall(code)[:100]:
        area = f"[id='{name}'] > *" if name else "[style*='display'], [hidden]"
        yield f":is({area}):not(.editormd-html-preview > *)"


def link_markup(source: Element) -> str:
    """Renders only the lines that may have a link, since a crawl waits for it."""
    prose = _BLOCK.sub(lambda block: "" if block[1] else block[0], dedent(source.text))
    lines = filter(_HAS_LINK.search, _REFERENCE.sub(r"\1(\2)", prose).split("\n"))
    markup: str = _renderer().renderInline("\n".join(lines)[:_MOST_LINK_CHARS])
    return markup


def as_markup(source: Element) -> str:
    text = dedent(source.text).lstrip()
    lines, as_written = text.split("\n"), f"<pre>{escape(text)}</pre>"
    if len(lines) * max(line.count("|") for line in lines) > _MOST_CELLS:
        return as_written
    markup: str = _renderer().render(_BLOCK.sub(_set_apart, text))
    return markup if len(markup) < _MOST_GROWTH * len(text) else as_written


def _set_apart(block: re.Match[str]) -> str:
    if formula := block["formula"]:
        return block[0].replace(formula, f"$${on_one_line(formula[2:-2])}$$")
    return "\n---" if block["dashes"] else block[0]


@cache
def _renderer() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # few pages need it

    renderer = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    renderer.inline.ruler.before("escape", "tex", _read_tex)
    renderer.inline.ruler.before("html_inline", "no_tag", _read_bracket)
    return renderer


def _read_tex(state: "StateInline", silent: bool) -> bool:
    """Markdown would take a formula's backslashes and stars for its own."""
    found = tex_at(state.src, state.pos, state.posMax)
    if not found or "`" in found[0] or "](" in found[0]:
        return False
    if state.src.startswith("\\[", state.pos) and _CITATION.fullmatch(found[0]):
        return False
    formula, state.pos = found
    if not silent:
        state.push("html_inline", "", 0).content = f"<span class={FORMULA}>{escape(formula)}</span>"
    return True


def _read_bracket(state: "StateInline", silent: bool) -> bool:
    if not _NO_TAG.match(state.src, state.pos):
        return False
    state.pending += "" if silent else "<"
    state.pos += 1
    return True
