"""Reads a displayed formula that HeVeA or TtH has laid out in tables, and gives its TeX.

Each cell is a stack of storeys: a fraction has a rule between two, and a sum has its limits.
A stack of any other form raises UnreadFormula, so that the page keeps its cells as they are.
"""

import re
from collections.abc import Iterator

from turbohtml import Element, Text

from netres.html import tex
from netres.html.fonts import as_drawn, symbol_font_of
from netres.html.tex import UnreadFormula

STACKED = (
    "table.display.dcenter, "
    "br[clear=all] + table:has(td[nowrap]):has(div.hrcomp, td.cl, span.largerstill)"
)
_NO_FORMULA = "p, h1, h2, h3, h4, li, a[href], img, script, style"
_RULE, _BREAK = "\1", "\2"  # among the TeX of a stack
_ROOT = tex.symbols("√")
_OPERATOR = re.compile(r"\\(?:sum|prod|o?int|big\w+|lim|max|min)")
_PIECE = re.compile("[\u239b-\u23ae⌠⌡]")
# A tall sign is known by its first piece and its last.
_ENDS = "⎛⎝( ⎞⎠) ⎡⎣[ ⎤⎦] ⎧⎩{ ⎫⎭} ⌠⌡∫ ⎢⎣⌊ ⎥⎦⌋ ⎡⎢⌈ ⎤⎥⌉ ⎢⎢| ⎥⎥| ⎪⎪|"
_WHOLES = {one[:2]: one[2] for one in _ENDS.split()}
_WORDS = re.compile(r"(\s*[A-Za-z]{2,}(?:\s+[A-Za-z]+)+\s*|\s*[A-Za-z]{3,}\s*|(?<!\S)i[fs]\s)")
_DEEPEST = 30


def stacked_tex(table: Element) -> str:
    if table.select_one(_NO_FORMULA):
        raise UnreadFormula
    return _stack(_storeys(table, 0))


def _storeys(node: Element, depth: int) -> list[str]:
    """A storey may be blank, which shows whether the others are high or low."""
    storeys = [one.strip() for one in tex.join(_parts(node, depth + 1)).split(_BREAK)]
    return storeys[:-1] if len(storeys) > 1 and not storeys[-1] else storeys


def _stack(storeys: list[str]) -> str:
    match [one for one in storeys if one]:
        case []:
            return ""
        case [one] if one != _RULE:
            return one
        case [over, rule, under] if rule == _RULE:
            return tex.command("frac", over, under)
        case [rule, under] if rule == _RULE:
            return tex.command("overline", under)
        case [over, sign, under] if _OPERATOR.fullmatch(sign):
            return tex.scripts(sign, under, over)
        case [sign, under] if _OPERATOR.fullmatch(sign):
            return tex.scripts(sign, under)
        case [mark, under] if mark in (tex.symbols("→"), tex.symbols("^")):
            return tex.accent(under, "→" if mark == tex.symbols("→") else "^")
        case rows if _RULE not in rows and any(" & " in one for one in rows):
            return tex.matrix([[one] for one in rows])
    raise UnreadFormula


def _parts(parent: Element, depth: int) -> Iterator[str]:
    if depth > _DEEPEST:
        raise UnreadFormula
    for node in parent:
        if type(node) is Text:
            pieces = _WORDS.split(_drawn(node))
            yield from ((tex.words if n % 2 else tex.symbols)(one) for n, one in enumerate(pieces))
        elif type(node) is not Element:
            continue
        elif node.has_class("hrcomp") or node.select_one(":scope > td.hrule"):
            yield from (_BREAK, _RULE, _BREAK)
        elif node.tag == "hr":
            raise UnreadFormula
        elif node.has_class("roman"):  # TtH's upright word
            yield tex.words(f"{node.text} ")
        elif node.tag == "br":
            yield _BREAK
        elif node.tag == "tr":
            yield from (_row(node, depth), _BREAK)
        elif node.tag == "table":
            yield _stack(_storeys(node, depth))
        elif node.tag in ("sup", "sub"):
            yield f"{'^' if node.tag == 'sup' else '_'}{{{_stack(_storeys(node, depth))}}}"
        else:
            yield from _parts(node, depth + 1)


def _row(row: Element, depth: int) -> str:
    cells, parts = row.select(":scope > td"), list[str]()
    for cell in cells:
        before = parts[-1] if parts else ""
        if cell.attr("width") == "1%" or cell.select_one(":scope > .equationnumber"):
            parts.append(tex.command("tag", tex.symbols(cell.text.strip().strip("()"))))
            continue
        if sign := _tall_sign(cell):
            parts.append(sign)
            continue
        tables = cell.select(":scope > table")
        is_wrapper = len(tables) == 1 and tables[0].text.strip() == cell.text.strip()
        storeys = _storeys(tables[0] if is_wrapper else cell, depth + 1)
        if before and (scripts := _scripts(storeys, before)):
            parts[-1] += scripts
        elif (part := _stack(storeys)).startswith(r"\overline{") and before.endswith(_ROOT):
            parts[-1] = before.removesuffix(_ROOT) + r"\sqrt" + part.removeprefix(r"\overline")
        elif part:
            parts.append(part)
    is_grid = not any(
        one.attr("nowrap") or one.attr("width") or one.has_class("dcell") for one in cells
    )
    return " & ".join(parts) if is_grid else tex.join(parts)


def _scripts(storeys: list[str], base: str) -> str:
    """The scripts of something tall are in the next cell, at its top and at its foot."""
    upper, *between, lower = storeys if len(storeys) > 1 else ("", "")
    is_apart = any(between) or _RULE in storeys or _ROOT in storeys
    if is_apart or (upper and lower and not between and base[-3:] != "int"):
        return ""
    return f"_{{{lower}}}" * bool(lower) + f"^{{{upper}}}" * bool(upper)


def _tall_sign(cell: Element) -> str:
    """Returns the sign of a cell that has only its pieces."""
    if cell.select_one("table"):
        return ""
    pieces = "".join("".join(_drawn(one).split()) for one in cell.descendants if type(one) is Text)
    if not _PIECE.search(pieces):
        return ""
    if _PIECE.sub("", pieces) or pieces[0] + pieces[-1] not in _WHOLES:
        raise UnreadFormula
    return tex.symbols("‖" if "⎪⎪" in cell.text else _WHOLES[pieces[0] + pieces[-1]])


def _drawn(text: Text) -> str:
    font = symbol_font_of(parent) if type(parent := text.parent) is Element else ""
    return as_drawn(re.sub(r"\s+", " ", text.data), font)
