"""Writes the characters and templates of MTEF as TeX."""

import re
from itertools import groupby
from typing import NamedTuple

from netres.html import tex
from netres.html.fonts import as_drawn
from netres.html.tex import UnreadFormula

_TEXT, _FUNCTION, _VECTOR, _FAR_EAST_TEXT, _MARKER, _SPACE = 1, 2, 7, 12, 23, 24  # typefaces
# The characters that MTEF puts in the private use area: spaces, and the bars of fences.
_PRIVATE = dict.fromkeys([*range(0xEB00, 0xEB09), *range(0xEF00, 0xEF09)], " ")
_PRIVATE |= {0xEC07: "|", 0xEC08: "|", 0xEC09: "‖", 0xEC0A: "‖"}
_NO_WIDTH = "\uef00\uef01\ueb00\ueb01"
# Embellishments, by their numbers.
_PRIMES = {5: "'", 6: "''", 18: "'''"}
_MARKS_OVER = {2: "˙", 3: "¨", 4: "\u20db", 8: "~", 9: "^", 11: "→", 12: "←", 13: "↔", 14: "⇀"}
_MARKS_OVER |= {15: "↼", 17: "¯", 19: "⌢", 20: "˘"}
_MARKS_UNDER = {25: ".", 29: "_", 30: "~", 33: "→", 34: "←", 35: "↔"}
_STRIKES = (10, 16, 21, 22, 23)

_FENCES = ("⟨⟩", "()", "{}", "[]", "||", "‖‖", "⌊⌋", "⌈⌉", "⟦⟧")
_OPERATORS = "∑∏∐⋃⋂"
# Templates, by version 5's selectors.
_INTERVAL, _ROOT, _FRACTION, _UNDERBAR, _OVERBAR, _ARROW, _INTEGRAL, _SUM = range(9, 17)
_OTHER_INTEGRAL, _OTHER_SUM, _LIMIT, _BRACE, _BRACKET, _DIVISION = range(21, 27)
_SUB, _SUP, _SUBSUP, _DIRAC, _ARROW_OVER, _TILDE, _HAT, _ARC, _STATUS, _STRIKE, _BOX = range(27, 38)
# Version 3's selectors, as version 5's selector and its variation for each of version 3's.
_OLDER: dict[int, tuple[int, tuple[int, ...]]] = {
    **{fence: (fence, (3, 1, 2)) for fence in range(8)},
    **{8 + at: (_INTERVAL, (ends,)) for at, ends in enumerate((0x22, 0x33, 0x23, 0x12, 0x30))},
    **{13: (_ROOT, (0, 1)), 14: (_FRACTION, (0, 0)), 41: (_FRACTION, (2, 2, 2))},
    **{15: (_SUBSUP, (0, 0, 0)), 44: (_SUBSUP, (1, 1, 1))},
    **{16: (_UNDERBAR, (0, 1)), 17: (_OVERBAR, (0, 1))},
    **{18 + at: (_ARROW, (way | 4, way | 8)) for at, way in enumerate((0x10, 0x20, 0x30))},
    **{21: (_INTEGRAL, (1, 1, 1, 5, 5)), 22: (_INTEGRAL, (2, 2, 6, 6))},
    **{23: (_INTEGRAL, (3, 3, 7, 7)), 24: (_INTEGRAL, (1, 1, 5))},
    **{25: (_INTEGRAL, (6, 2)), 26: (_INTEGRAL, (7, 3)), 27: (_BRACE, (1,)), 28: (_BRACE, (0,))},
    **{29 + at: (_SUM + at // 2, (0, 0, 0)) for at in range(10)},
    **{39: (_LIMIT, (0, 0, 0)), 40: (_DIVISION, (1, 0)), 45: (_DIRAC, (3, 1, 2))},
    **{42: (_OTHER_INTEGRAL, (0, 0, 0)), 43: (_OTHER_SUM, (0, 0, 0)), 48: (_ARC, (0,))},
    **{46: (_ARROW_OVER, (5, 6, 7)), 47: (_ARROW_OVER, (1, 2, 3))},
}


class Character(NamedTuple):
    sign: str
    typeface: int
    starts_name: bool  # such as the s of sin
    embellishments: list[int]


class Template(NamedTuple):
    version: int
    selector: int
    variation: int
    parts: list["Item"]  # its slots, then the characters that draw it


Item = Character | Template | str | int  # a str is TeX, and an int an embellishment


def write_line(items: list[Item]) -> str:
    pieces: list[str] = []
    for typeface, run in groupby(items, _typeface):
        if typeface is not None:
            pieces.append(_run([one for one in run if isinstance(one, Character)], typeface))
            continue
        for item in run:
            if isinstance(item, Character):
                pieces.append(_embellished(item))
            elif isinstance(item, Template):
                _add_template(item, pieces)
            elif isinstance(item, str):
                pieces.append(item)
    return tex.join(pieces)


def _typeface(item: Item) -> int | None:
    """Characters of one typeface are written together, since they may spell a word."""
    if not isinstance(item, Character) or item.embellishments:
        return None
    return _TEXT if item.typeface == _FAR_EAST_TEXT else item.typeface


def _run(characters: list[Character], typeface: int) -> str:
    is_name = typeface == _FUNCTION
    signs = "".join(" " * (one.starts_name and is_name) + one.sign for one in characters)
    signs = as_drawn(signs.translate(_PRIVATE), "")
    if typeface == _MARKER:
        return ""
    if typeface == _SPACE or not signs.strip():
        return "" if all(one.sign in _NO_WIDTH for one in characters) else r"\ "
    if re.search("[\ud800-\uf8ff]", signs):
        raise UnreadFormula("a character is MathType's own")
    if typeface == _VECTOR:
        return tex.command("boldsymbol", tex.symbols(signs))
    return {_TEXT: tex.words, _FUNCTION: tex.function}.get(typeface, tex.symbols)(signs)


def _embellished(character: Character) -> str:
    written = _run([character], character.typeface)
    for mark in sorted(character.embellishments, key=_PRIMES.__contains__):
        if mark in _PRIMES:
            written += _PRIMES[mark]
        elif mark in _STRIKES:
            written = tex.command("not" if mark == _STRIKES[0] else "cancel", written)
        elif mark in _MARKS_UNDER:
            written = tex.accent(written, _MARKS_UNDER[mark], under=True)
        else:
            written = tex.accent(written, _MARKS_OVER[mark])
    return written


def _add_template(template: Template, pieces: list[str]) -> None:
    selector, variation = template.selector, template.variation
    if template.version == 3:
        selector, variations = _OLDER[selector]
        variation = variations[variation]
    slots = [part for part in template.parts if isinstance(part, str)] + [""] * 4
    if selector in (_SUB, _SUP, _SUBSUP):  # a script's base is whatever came before it
        base = pieces.pop() if pieces and not variation & 1 else ""
        pieces.append(tex.scripts(base, slots[0], slots[1]))
    else:
        signs = [part for part in template.parts if isinstance(part, Character)]
        pieces.append(_template(selector, variation, slots, signs))


def _template(selector: int, variation: int, slots: list[str], signs: list[Character]) -> str:
    main, second, third = slots[:3]
    if selector < _INTERVAL:
        left, right = _FENCES[selector][0], _FENCES[selector][1]
        return tex.fenced(left * (variation & 1), main, right * (variation >> 1 & 1))
    if selector == _INTERVAL:
        return tex.fenced("()[]"[variation & 3], main, "()[]"[variation >> 4 & 3])
    if selector == _ROOT:
        return tex.root(main, second)
    if selector == _FRACTION:
        if variation & 2:
            top, bottom = (
                one if one.removeprefix("\\").isalnum() else f"({one})" for one in (main, second)
            )
            return f"{top}/{bottom}"
        return tex.command("frac", main, second)
    if selector in (_UNDERBAR, _OVERBAR):
        for _ in range(1 + (variation & 1)):
            main = tex.accent(main, "¯", under=selector == _UNDERBAR)
        return main
    if selector == _ARROW:
        way = {1: "⇄", 2: "⇌"}.get(variation & 3) or "→←→↔"[variation >> 4 & 3]
        over, under = (second, main) if variation & 12 == 8 and not second else (main, second)
        return tex.limits(tex.symbols(way), under, over)
    if _INTEGRAL <= selector <= _OTHER_SUM:
        if selector == _INTEGRAL:
            operator = tex.symbols(("∮∮∯∰" if variation & 12 else "∫∫∬∭")[variation & 3])
        elif selector < _OTHER_INTEGRAL:
            operator = tex.symbols(_OPERATORS[selector - _SUM])
        else:
            operator = slots[3] or write_line([*signs])
        return tex.join([tex.scripts(operator, second, third), main])
    if selector == _LIMIT:
        return tex.limits(main, second, third)
    if selector in (_BRACE, _BRACKET):
        if variation & 1:
            return tex.limits(tex.accent(main, "⏞"), "", second)
        return tex.limits(tex.accent(main, "⏟", under=True), second)
    if selector == _DIVISION:
        return tex.limits(tex.accent(f"){main}", "¯"), "", second)
    if selector == _DIRAC:
        return tex.fenced("⟨" * (variation & 1), f"{main}|{second}", "⟩" * (variation >> 1 & 1))
    if selector == _ARROW_OVER:
        return tex.accent(main, "→←→↔"[variation & 3], under=bool(variation & 4))
    if selector in (_STRIKE, _BOX):
        return tex.command("cancel" if selector == _STRIKE else "boxed", main)
    return tex.accent(main, {_TILDE: "~", _HAT: "^", _ARC: "⌢"}[selector])
