"""Reads a displayed formula that HeVeA or TtH has laid out in tables, and gives its TeX.

Each cell is a stack of storeys: a fraction has a rule between two, and a sum has its limits.
"""

import re
from collections.abc import Iterator

from turbohtml import Element, Node, Text

from netres.html import tex
from netres.html.fonts import as_drawn, symbol_font_of
from netres.html.tex import UnreadFormula

STACKED = "table.display.dcenter, br[clear=all] + table:has(div.hrcomp, td.cl, span.largerstill)"
_RULE, _BREAK = "\1", "\2"  # among the TeX of a stack
_ROOT = tex.symbols("√")
_OPERATOR = re.compile(r"\\(?:sum|prod|o?int|big\w+)|lim|max|min")
# Of a tall sign that is made of pieces, the top stands for the whole.
_PIECES = dict.fromkeys([*range(0x239B, 0x23AF), ord("⌡")]) | str.maketrans("⎛⎞⎡⎤⎧⎫⌠", "()[]{}∫")
_NUMBER = re.compile(r"\s*\((\d[\d.]*)\)\s*")
_DEEPEST = 40


def stacked_tex(table: Element) -> str:
    return _stack(table, 0)


def _stack(node: Element, depth: int) -> str:
    if depth > _DEEPEST:
        raise UnreadFormula
    storeys = tex.join(_parts(node, depth + 1)).split(_BREAK)
    match [one.strip() for one in storeys if one.strip()]:
        case [one]:
            return "" if one == _RULE else one
        case [over, rule, under] if rule == _RULE:
            return tex.command("frac", over, under)
        case [rule, under] if rule == _RULE:
            return tex.command("overline", under)
        case [over, sign, under] if _OPERATOR.fullmatch(sign):
            return tex.scripts(sign, under, over)
        case [sign, under] if _OPERATOR.fullmatch(sign):
            return tex.scripts(sign, under)
        case others:
            lines = [one for one in others if one != _RULE]
            return lines[0] if len({*lines}) == 1 and lines[0] == "|" else _matrix(lines)


def _matrix(lines: list[str]) -> str:
    return tex.matrix([[line] for line in lines]) if lines else ""


def _parts(parent: Node, depth: int) -> Iterator[str]:
    if depth > _DEEPEST:
        raise UnreadFormula
    for node in parent:
        if type(node) is Text:
            font = symbol_font_of(parent) if type(parent) is Element else ""
            yield tex.symbols(as_drawn(node.data, font).translate(_PIECES))
        elif type(node) is not Element:
            continue
        elif node.tag == "hr" or node.has_class("hrule") or node.select_one(":scope > td.hrule"):
            yield from (_BREAK, _RULE, _BREAK)
        elif node.tag == "br":
            yield _BREAK
        elif node.tag == "tr":
            yield from (_row(node, depth), _BREAK)
        elif node.tag == "table":
            yield _stack(node, depth)
        elif node.tag in ("sup", "sub"):
            yield f"{'^' if node.tag == 'sup' else '_'}{{{_stack(node, depth)}}}"
        else:
            yield from _parts(node, depth + 1)


def _row(row: Element, depth: int) -> str:
    cells, parts = row.select(":scope > td"), list[str]()
    is_grid = len(cells) > 1 and not any(
        one.attr("nowrap") or one.has_class("dcell") for one in cells
    )
    for cell in cells:
        if cell is cells[-1] and parts and (number := _NUMBER.fullmatch(cell.text)):
            return tex.join([*parts, tex.command("tag", number[1])])
        part, before = _stack(cell, depth + 1), parts[-1] if parts else ""
        if before.endswith(_ROOT) and part.startswith(r"\overline{"):
            parts[-1] = before.removesuffix(_ROOT) + r"\sqrt" + part.removeprefix(r"\overline")
        elif before.endswith("int") and (limits := _limits(cell, depth)):
            parts[-1] = before + limits
        elif part:
            parts.append(part)
    return " & ".join(parts) if is_grid else tex.join(parts)


def _limits(cell: Element, depth: int) -> str:
    """An integral has its limits in the next cell, one at its top and one at its foot."""
    inner = cell.select_one(":scope > table") or cell
    storeys = [one for one in tex.join(_parts(inner, depth + 1)).split(_BREAK) if one.strip()]
    is_pair = len(storeys) == 2 and _RULE not in storeys
    return f"_{{{storeys[1]}}}^{{{storeys[0]}}}" if is_pair else ""
