"""Reads the signs that are drawn over other characters: accents, slashes, and bars.

Each function takes a page's characters in the order of drawing, as `glyphs.py` lists them.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from netres.extract.documents.pdf.drawing import Box

_COMBINING = (0x300, 0x301, 0x302, 0x303, 0x304, 0x306, 0x307, 0x308, 0x30A, 0x30B, 0x30C, 0x327)
_ACCENTS = dict(zip(map(ord, "`´ˆ˜¯˘˙¨˚˝ˇ¸"), _COMBINING, strict=True))
_SLASH, _OVERLINE = 0x338, 0x305
_RADICALS = "√pqrs"  # the letters are what TeX's fonts give with no Unicode map
_SYMBOLS = re.compile(r"(?!.*[a-z]{3})\(?[A-Za-zΑ-ω][A-Za-zΑ-ω\d+·∙⋅∪∩∧∨⊕()\u0305]{0,20}")
_MOST_BARS = 300
_MOST_UNDER = 60  # characters


def among(codes: Any, wanted: Iterable[int]) -> Any:
    """As numpy's `isin`, which takes several times as long on a page's few codes."""
    table = np.zeros(0x10000, bool)
    table[list(wanted)] = True
    return table.take(codes, mode="clip")


def with_accents(chars: Any) -> Any:
    """TeX draws an accent and then the letter under it. The accent becomes a combining one."""
    for index in np.flatnonzero(among(chars["code"], _ACCENTS)).tolist():
        accent = chars[index].copy()
        middle = (accent["x0"] + accent["x1"]) / 2
        for at in (index + 1, index - 1):
            if not (0 <= at < len(chars) and accent["code"] in _ACCENTS):
                continue
            letter = chars[at].copy()
            is_under = letter["x0"] < middle < letter["x1"] and chr(letter["code"]).isalpha()
            if is_under and abs(letter["y"] - accent["y"]) < 0.5 * letter["size"]:
                first = min(at, index)
                letter["spaces"] = chars["spaces"][first]
                letter["code"] = ord("i") if letter["code"] == ord("ı") else letter["code"]
                chars[first] = chars[first + 1] = letter
                chars["code"][first + 1], chars["spaces"][first + 1] = _ACCENTS[accent["code"]], 0
                break
    return chars


def with_slashes(chars: Any) -> Any:
    """TeX makes ≠ and ↦ of two signs, one on the other. Its fonts may call the first 6 or 7."""
    codes, unwanted = chars["code"], list[int]()
    is_first = (codes == _SLASH) | (codes == ord("6")) | (codes == ord("7"))
    is_overlaid = np.hypot(np.diff(chars["x0"]), np.diff(chars["y"])) < 0.2 * chars["size"][1:]
    for at in np.flatnonzero(is_first[:-1] & is_overlaid).tolist():
        first, sign = chars[at].copy(), chars[at + 1].copy()
        if unicodedata.category(chr(sign["code"])) != "Sm":
            continue
        arrow = _text_of(chars[at + 1 : at + 3])
        if first["code"] != ord("7"):
            sign["spaces"] = first["spaces"]
            chars[at] = chars[at + 1] = sign
            codes[at + 1], chars["spaces"][at + 1] = _SLASH, 0
        elif arrow.startswith(("→", "−→")):
            end = at + 1 + arrow.index("→")
            codes[at], chars["x1"][at] = ord("↦"), chars["x1"][end]
            unwanted += range(at + 1, end + 1)
    return np.delete(chars, unwanted) if unwanted else chars


def with_bars(chars: Any, rules: Sequence[Box]) -> tuple[Any, list[Box]]:
    """Writes √(x + 1), A̅ and (A + B)̅. Returns the characters, and the other rules."""
    bars = [rule for rule in rules if rule.y1 - rule.y0 < 1.5 and rule.x1 - rule.x0 < 250]
    used = set()
    for bar in sorted(bars, key=lambda bar: bar.x1 - bar.x0)[:_MOST_BARS]:
        if not (under := _under(chars, bar)):
            continue
        first, end = under
        inner = chars[first:end]
        base = inner[inner["size"].argmax()].copy()
        is_level = abs(chars["y"] - base["y"]) < 0.1 * base["size"]
        if not is_level[first:end][inner["size"] == base["size"]].all():  # as a fraction is
            continue
        opening, closing = ("(", ")") if len(text := _text_of(inner)) > 1 else ("", "")
        if _is_radical(chars[first - 1], bar):
            sign, x0 = chars[first - 1], chars["x0"][first - 1]
            spaces, chars[first - 1] = sign["spaces"], base
            sign["code"], sign["x0"], sign["x1"], sign["spaces"] = ord("√"), x0, bar.x0, spaces
            chars["spaces"][first] = 0
            if text.isdecimal():
                opening = closing = ""
        elif _is_overline(bar, chars, under, rules) and _is_in_a_line(chars, *under, is_level):
            closing += chr(_OVERLINE)
        else:
            continue
        used.add(bar)
        chars = _enclosed(chars, slice(first, end), base, opening, closing)
    return chars, [rule for rule in rules if rule not in used]


def _under(chars: Any, bar: Box) -> tuple[int, int] | None:
    """Finds the characters in a row that fill the bar's width, close under it."""
    slack, drop = 0.25 * chars["size"], (chars["y"] - bar.y0) / chars["size"]
    is_near = (drop > 0.4) & (drop < 1.15) & (chars["x1"] > chars["x0"])
    starts = np.flatnonzero(is_near & (abs(chars["x0"] - bar.x0) < slack))
    if not len(starts):
        return None
    first = end = int(starts[0])
    while end < min(len(chars), first + _MOST_UNDER):
        middle = (chars["x0"][end] + chars["x1"][end]) / 2
        if not (bar.x0 - 1 < middle < bar.x1 + 0.1 and 0 < drop[end] < 1.8):
            break
        end += 1
    is_filled = end > first and abs(chars["x1"][first:end].max() - bar.x1) < slack[first]
    return (first, end) if is_filled else None


def _is_radical(sign: Any, bar: Box) -> bool:
    """A radical hangs from its bar, so a letter that does is one."""
    touches = abs(sign["x1"] - bar.x0) < 0.25 * sign["size"]
    hangs = abs(sign["y"] - bar.y0) < 0.2 * sign["size"]
    return bool(touches and chr(sign["code"]) in (_RADICALS if hangs else "√"))


def _is_overline(bar: Box, chars: Any, under: tuple[int, int], rules: Sequence[Box]) -> bool:
    """It is thin, fits its symbols closely, is no side of a frame, and underlines no line above."""
    inner = chars[slice(*under)]
    em, ends = inner["size"].max(), (inner["x0"][0] - bar.x0, inner["x1"].max() - bar.x1)
    if bar.y1 - bar.y0 > 0.1 * em or max(map(abs, ends)) > 0.15 * em:
        return False
    is_above = (chars["x1"] > bar.x0) & (chars["x0"] < bar.x1) & (chars["y"] < bar.y1)
    if not _SYMBOLS.fullmatch(_text_of(inner)) or (chars["y"][is_above] > bar.y0 - 0.3 * em).any():
        return False
    sides = (one for one in rules if one.x1 - one.x0 < 2 and one.y0 - 1 < bar.y0 < one.y1 + 1)
    return all(min(abs(one.x0 - bar.x0), abs(one.x0 - bar.x1)) > 2 for one in sides)


def _text_of(chars: Any) -> str:
    units = chars["code"].astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    text = units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    return unicodedata.normalize("NFKC", text)


def _is_in_a_line(chars: Any, first: int, end: int, is_level: Any) -> bool:
    """A denominator has no neighbour on its baseline, and a table's cell has no near one."""
    before, after = max(first - 1, 0), min(end, len(chars) - 1)
    gaps = chars["x0"][[first, after]] - chars["x1"][[before, end - 1]]
    is_near = abs(gaps) < 0.5 * chars["size"][first]
    return bool((is_near & is_level[[before, after]] & [first > 0, end < len(chars)]).any())


def _enclosed(chars: Any, inner: slice, base: Any, opening: str, closing: str) -> Any:
    added = np.array([base] * len(opening + closing), chars.dtype)
    added["code"], added["spaces"] = [*map(ord, opening + closing)], 0
    added["x0"] = added["x1"] = chars["x1"][inner].max()
    if opening:
        added["x0"][0] = added["x1"][0] = chars["x0"][inner.start]
        added["spaces"][0], chars["spaces"][inner.start] = chars["spaces"][inner.start], 0
    return np.insert(chars, [inner.start] * len(opening) + [inner.stop] * len(closing), added)
