"""Reads the bars and arrows over a page's characters: roots, complements and vectors."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from netres.extract.documents.pdf.drawing import Box
from netres.extract.documents.pdf.large_signs import AXIS
from netres.extract.documents.pdf.overlays import VECTOR, among, text_of

_OVERLINE = 0x305
_RADICALS = "√pqrs"  # the letters are what TeX's fonts of bitmaps give
_SYMBOLS = re.compile(r"(?!.*[a-z]{3})\(?[A-Za-zΑ-ω][A-Za-zΑ-ω\d+·∙⋅∪∩∧∨⊕()\u0305]{0,20}")
_DECIMAL = re.compile(r"\d\.\d*$")
_MOST_UNDER = 60  # characters
_MOST_BARS = 300


def with_arrows(chars: Any) -> Any:
    """Writes (AB)⃗. TeX makes its long arrow of minus signs and an ordinary arrow."""
    for x1, y in chars[chars["code"] == ord("→")][["x1", "y"]][:_MOST_BARS].tolist():
        is_part = among(chars["code"], map(ord, "−→")) & (chars["y"] == y)
        parts = np.flatnonzero(is_part & (chars["x1"] <= x1))
        if not len(parts):
            continue
        parts = parts[chars["x0"][parts].argsort()]
        is_apart = chars["x0"][parts[1:]] > chars["x1"][parts[:-1]]
        parts = parts[np.r_[True, is_apart].nonzero()[0][-1] :]
        first, rest = chars[parts[0]], np.delete(chars, parts)
        level = y - AXIS * first["size"]
        under = _under(rest, Box(first["x0"], level, x1, level))
        if under and _SYMBOLS.fullmatch(text_of(rest[slice(*under)])):
            chars = _marked(rest, *under, VECTOR)
    return chars


def with_bars(chars: Any, rules: Sequence[Box]) -> tuple[Any, list[Box]]:
    """Writes √(x + 1), A̅ and (A + B)̅. Returns the characters, and the other rules."""
    bars = [rule for rule in rules if rule.y1 - rule.y0 < 1.5 and rule.x1 - rule.x0 < 250]
    used = set()
    for bar in sorted(bars, key=lambda bar: bar.x1 - bar.x0)[:_MOST_BARS]:
        barred = _with_root(chars, bar, (one for one in bars if one not in used))
        barred = _with_overline(chars, bar, rules) if barred is None else barred
        if barred is not None:
            used.add(bar)
            chars = barred
    is_radical = chars["code"] == ord("√")
    chars["top"][is_radical] = chars["bottom"][is_radical] = 0
    return chars, [rule for rule in rules if rule not in used]


def _with_root(chars: Any, bar: Box, bars: Iterable[Box]) -> Any | None:
    """Writes √(x + 1) and √[3](x), if the bar is that of a radical."""
    size = chars["size"]
    touching = np.flatnonzero(
        (abs(chars["x1"] - bar.x0) < 0.25 * size) & (abs(chars["y"] - bar.y0) < 3 * size)
    )
    if (at := next((int(n) for n in touching if _is_radical(chars[n], bar)), None)) is None:
        return None
    sign = chars[at].copy()
    is_measured = sign["bottom"] > bar.y0 + 0.4 * sign["size"]
    bottom = sign["bottom"] + 0.1 * sign["size"] if is_measured else bar.y0 + 1.8 * sign["size"]
    middles = (chars["x0"] + chars["x1"]) / 2
    is_beside = (bar.y0 < chars["y"]) & (chars["y"] < bottom) & (np.arange(len(chars)) != at)
    is_under = is_beside & (bar.x0 - 1 < middles) & (middles < bar.x1 + 0.1)
    # The 3 of a cube root stands in the crook of the sign.
    is_degree = is_beside & ~is_under & (size < 0.8 * sign["size"]) & (chars["x1"] < sign["x1"])
    is_degree &= chars["x1"] > sign["x0"] + 0.2 * sign["size"]
    inner = chars.compress(is_under)
    if not len(inner) or max(inner["x0"].min() - bar.x0, bar.x1 - inner["x1"].max()) > size[at] / 2:
        return None
    # After a true r, the bar is an underscore, and what is under it is the next line.
    if sign["code"] != ord("√") and not is_under[min(at + 1, len(chars) - 1)]:
        return None
    base = inner[inner["x0"].argmin()].copy()
    base["top"] = base["bottom"] = 0
    # If the root begins with a fraction, that is on the axis.
    is_first = (
        one for one in bars if bar.y1 < one.y0 < bottom and bar.x0 - 0.1 < one.x0 < base["x0"] + 1
    )
    if fraction := max(is_first, key=lambda one: one.x1, default=None):
        base["size"] = max(base["size"], min(sign["size"], 1.5 * base["size"]))
        base["y"] = fraction.y0 + AXIS * base["size"]
    degree = f"[{text_of(chars.compress(is_degree))}]" if is_degree.any() else ""
    text = text_of(inner)
    is_bare = not (degree or fraction) and (len(text) == 1 or text.isdecimal())
    opening = _written(f"√{degree}{'' if is_bare else '('}", base, sign["x0"], bar.x0)
    opening["spaces"][0], inner["spaces"][0] = sign["spaces"], 0
    closing = _written("" if is_bare else ")", base, bar.x1, bar.x1)
    is_other = ~(is_under | is_degree)
    before, after = chars[:at].compress(is_other[:at]), chars[at + 1 :].compress(is_other[at + 1 :])
    return np.concatenate([before, opening, inner, closing, after])


def _with_overline(chars: Any, bar: Box, rules: Sequence[Box]) -> Any | None:
    if not (under := _under(chars, bar)):
        return None
    first, end = under
    inner = chars[first:end]
    base = inner[inner["size"].argmax()]
    is_level = abs(chars["y"] - base["y"]) < 0.1 * base["size"]
    if not is_level[first:end][inner["size"] == base["size"]].all():  # as a fraction is
        return None
    if not (_is_overline(bar, chars, under, rules) and _is_in_a_line(chars, *under, is_level)):
        return None
    return _marked(chars, first, end, _OVERLINE)


def _marked(chars: Any, first: int, end: int, mark: int) -> Any:
    """Puts a combining mark after these characters, and brackets around several."""
    inner = chars[first:end]
    base = inner[inner["size"].argmax()].copy()
    base["top"] = base["bottom"] = 0
    is_long, x0, x1 = len(text_of(inner)) > 1, inner["x0"][0], inner["x1"].max()
    opening = _written("(" * is_long, base, x0, x0)
    if is_long:
        opening["spaces"], chars["spaces"][first] = chars["spaces"][first], 0
    closing = _written(")" * is_long + chr(mark), base, x1, x1)
    return np.concatenate([chars[:first], opening, inner, closing, chars[end:]])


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
    """A radical reaches up to its bar. A letter that hangs from one is a radical too."""
    if abs(sign["y"] - bar.y0) < 0.2 * sign["size"]:
        return chr(sign["code"]) in _RADICALS
    return bool(sign["code"] == ord("√") and abs(sign["top"] - bar.y0) < 0.3 * sign["size"])


def _is_overline(bar: Box, chars: Any, under: tuple[int, int], rules: Sequence[Box]) -> bool:
    """It is thin, fits its symbols closely, is no side of a frame, and underlines no line above."""
    inner = chars[slice(*under)]
    em, ends = inner["size"].max(), (inner["x0"][0] - bar.x0, inner["x1"].max() - bar.x1)
    if bar.y1 - bar.y0 > 0.12 * em or max(map(abs, ends)) > 0.15 * em:
        return False
    is_above = (chars["x1"] > bar.x0) & (chars["x0"] < bar.x1) & (chars["y"] < bar.y1)
    text = text_of(inner)
    is_recurring = text.isdecimal() and _DECIMAL.search(
        text_of(chars[max(under[0] - 6, 0) : under[0]])
    )
    if (
        not (_SYMBOLS.fullmatch(text) or is_recurring)
        or (chars["y"][is_above] > bar.y0 - 0.3 * em).any()
    ):
        return False
    sides = (one for one in rules if one.x1 - one.x0 < 2 and one.y0 - 1 < bar.y0 < one.y1 + 1)
    return all(min(abs(one.x0 - bar.x0), abs(one.x0 - bar.x1)) > 2 for one in sides)


def _is_in_a_line(chars: Any, first: int, end: int, is_level: Any) -> bool:
    """A denominator has no neighbour on its baseline, and a table's cell has no near one."""
    before, after = max(first - 1, 0), min(end, len(chars) - 1)
    gaps = chars["x0"][[first, after]] - chars["x1"][[before, end - 1]]
    is_near = abs(gaps) < 0.5 * chars["size"][first]
    return bool((is_near & is_level[[before, after]] & [first > 0, end < len(chars)]).any())


def _written(text: str, base: Any, x0: float, x1: float) -> Any:
    """Makes characters in the type of `base`, on its baseline."""
    added = np.array([base] * len(text), base.dtype)
    added["code"], added["spaces"], added["x0"], added["x1"] = [*map(ord, text)], 0, x0, x1
    return added
