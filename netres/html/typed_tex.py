"""Finds the formulas that stand as TeX in a page's text, for MathJax or KaTeX to draw."""

import re
from collections.abc import Iterator
from itertools import groupby

from turbohtml import Element, Node, Text

from netres.html.dom import Tree
from netres.html.formulas import as_formula
from netres.html.notation import FORMULA, formula_span

__all__ = ["TEX_SIGNS", "mark_tex", "on_one_line", "tex_at"]

# Such a page's markup has one of these.
TEX_SIGNS = ("mathjax", "katex", "arithmatex", '"math ', '"math"', "math-tex")
_DRAWS = re.compile("mathjax|katex", re.IGNORECASE)
_ALWAYS_DRAWN = ":is(span, div, p):is(.math, .math-tex, .arithmatex)"
_NEVER_DRAWN = f"pre, code, tt, kbd, samp, script, style, textarea, title, .{FORMULA}"
_IGNORED = ".tex2jax_ignore, .mathjax_ignore"
_BEGIN = r"\\begin\s?\{(?:equation|align|alignat|flalign|gather|multline|eqnarray)\*?\}"
_MATRIX = r"\\begin\s?\{(?:[pbvBV]?matrix|cases|aligned|array)\}"
# Prices and variables are no formula: "$5 and $10", "$5-$10", "$user_name and $password".
_TEX = re.compile(
    rf"""\\\((?:(?!\\\().){{1,2000}}?\\\)
    | (?<!\\)\\\[(?:(?!(?<!\\)\\\[).){{1,5000}}?\\\]
    | \$\$.{{1,5000}}?\$\$
    | {_BEGIN}(?:(?!{_BEGIN}).){{1,5000}}?{_BEGIN.replace("begin", "end")}
    | {_MATRIX}(?:(?!{_MATRIX}).){{1,5000}}?{_MATRIX.replace("begin", "end")}
    | (?<!\\)\$(?!\s)[^$\0]{{1,500}}+(?<!\s)\$(?!\d)
    | (?<!\\)\$(?=[^$\0]{{0,500}}?(?:\\[a-z]|\^|_[{{\d]|_[a-z]\b))[^$\0]{{1,500}}+\$""",
    re.DOTALL | re.VERBOSE,
)
_ONLY_COUNTS = re.compile(r"\\\(\\seteqnumber")  # lwarp sets an equation's number so
_COMMENT = re.compile(r"(?<!\\)%.*")
_BREAK = "\0"  # stands for a <br>. The parser lets no NUL through


def mark_tex(page: Tree) -> None:
    """Puts each such formula into an element of its own, as "$TeX$"."""
    loaders = (*page.elements["script"], *page.elements["link"])
    codes = (one.attr("src") or one.attr("href") or one.text for one in loaders)
    is_drawn = any(map(_DRAWS.search, codes))
    texts = (node for node in page.document.descendants if type(node) is Text)
    parents = {node.parent: None for node in texts if "$" in node.data or "\\" in node.data}
    for parent in parents:
        if type(parent) is not Element or parent.closest(_NEVER_DRAWN):
            continue
        if parent.closest(_ALWAYS_DRAWN) or (is_drawn and not parent.closest(_IGNORED)):
            for are_words, (*run,) in groupby(list(parent), _is_words):
                if are_words:
                    _mark_in(run)


def _is_words(node: Node) -> bool:
    return type(node) is Text or (type(node) is Element and node.tag == "br")


def _mark_in(run: list[Node]) -> None:
    """A formula may reach over several lines, with a <br> after each."""
    text = "".join(node.data if type(node) is Text else _BREAK for node in run)
    nodes: list[Node] = []
    end = 0
    for found in _TEX.finditer(text):
        tex = on_one_line(found[0].replace(_BREAK, "\n"))
        nodes += _lines(text[end : found.start()])
        nodes += [] if _ONLY_COUNTS.match(tex) else [formula_span(as_formula(tex))]
        end = found.end()
    if nodes:
        for node in run[1:]:
            node.extract()
        run[0].replace_with(*nodes, *_lines(text[end:]))


def _lines(text: str) -> Iterator[Node]:
    for number, line in enumerate(text.split(_BREAK)):
        yield from [Element("br")] * bool(number) + [Text(line)]


def on_one_line(tex: str) -> str:
    """Leaves its comments out, which would otherwise reach to its end."""
    lines, _, last = tex.rpartition("\n")
    return " ".join(f"{_COMMENT.sub('', lines)} {last}".split())


def tex_at(text: str, start: int, end: int) -> tuple[str, int] | None:
    """Returns the formula that begins at `start`, as "$TeX$", and where it ends."""
    found = _TEX.match(text, start, end)
    return (as_formula(on_one_line(found[0])), found.end()) if found else None
