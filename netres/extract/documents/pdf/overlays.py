"""Reads the signs that are drawn over other characters: accents, slashes, and bars.

Each function takes a page's characters as `glyphs.py` lists them. That is nearly the order of
drawing, but PDFium sorts some of a line's characters from left to right.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from netres.extract.documents.pdf.drawing import Box
from netres.extract.documents.pdf.large_signs import AXIS

_COMBINING = (0x300, 0x301, 0x302, 0x303, 0x304, 0x306, 0x307, 0x308, 0x30A, 0x30B, 0x30C, 0x327)
_ACCENTS = dict(zip(map(ord, "`´ˆ˜¯˘˙¨˚˝ˇ¸"), _COMBINING, strict=True))
_ACCENTS |= {code: code for code in (*_COMBINING, 0x20D7)}  # the last is a vector's arrow
_SLASH, _KATEX_SLASH, _OVERLINE = 0x338, 0xE020, 0x305
_ONE_ON_ANOTHER = {"∈/": "∉", "◯c": "©", "◯R": "®"}
_RADICALS = "√pqrs"  # the letters are what TeX's fonts of bitmaps give
_SYMBOLS = re.compile(r"(?!.*[a-z]{3})\(?[A-Za-zΑ-ω][A-Za-zΑ-ω\d+·∙⋅∪∩∧∨⊕()\u0305]{0,20}")
_DECIMAL = re.compile(r"\d\.\d*$")
_MOST_BARS, _MOST_ACCENTS = 300, 2000
_NEAR = 150  # characters in the list, between an accent and its letter
_MOST_UNDER = 60  # characters


def among(codes: Any, wanted: Iterable[int]) -> Any:
    """As numpy's `isin`, which takes several times as long on a page's few codes."""
    table = np.zeros(0x10000, bool)
    table[list(wanted)] = True
    return table.take(codes, mode="clip")


def with_accents(chars: Any) -> Any:
    """TeX draws an accent apart from its letter. It becomes a combining one, after the letter."""
    done: set[tuple[int, int]] = set()  # each a letter's place and an accent
    places, is_accent = np.arange(len(chars), dtype=float), among(chars["code"], _ACCENTS)
    for index in np.flatnonzero(is_accent)[:_MOST_ACCENTS].tolist():
        accent, start = chars[index].copy(), max(index - _NEAR, 0)
        near, middle = chars[start : index + _NEAR], (accent["x0"] + accent["x1"]) / 2
        is_under = (near["x0"] < middle) & (middle < near["x1"]) & ~is_accent[start : index + _NEAR]
        is_under &= abs(near["y"] - accent["y"]) < 0.5 * near["size"]
        letters = [
            at for at in np.flatnonzero(is_under) + start if _ends_a_letter(chars["code"][at])
        ]
        if not letters or accent["x1"] - accent["x0"] < 0.1 * accent["size"]:
            continue
        letter = chars[at := min(letters, key=lambda at: abs(at - index))]
        if at == index + 1:
            letter["spaces"] = accent["spaces"]
        letter["code"] = ord("i") if letter["code"] == ord("ı") else letter["code"]
        chars[index], places[index] = letter, at + 0.5
        chars["code"][index], chars["spaces"][index] = _ACCENTS[accent["code"]], 0
        # A long arrow is made of many short ones.
        places[index] = -1 if (at, accent["code"]) in done else places[index]
        done.add((at, accent["code"]))
    return chars.take(places.argsort(kind="stable")[(places < 0).sum() :]) if done else chars


def _ends_a_letter(code: int) -> bool:
    """An italic of mathematics comes as the two halves of a surrogate pair."""
    return chr(code).isalpha() or 0xDC00 <= code <= 0xDFFF


def with_slashes(chars: Any) -> Any:
    """TeX makes ≠ and ↦ of two signs, one on the other. Its fonts may call the first 6 or 7."""
    codes, unwanted = chars["code"], list[int]()
    is_first = among(codes, (_SLASH, _KATEX_SLASH, ord("6"), ord("7")))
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
    middles = (chars["x0"] + chars["x1"]) / 2
    for at in np.flatnonzero(among(codes, map(ord, "∈◯"))).tolist():
        for other in (at - 1, min(at + 1, len(chars) - 1)):
            both = _ONE_ON_ANOTHER.get(chr(codes[at]) + chr(codes[other]))
            if both and chars["x0"][at] < middles[other] < chars["x1"][at]:
                codes[at], chars["spaces"][at] = ord(both), chars["spaces"][min(at, other)]
                unwanted.append(other)
    return np.delete(chars, unwanted) if unwanted else chars


def with_bars(chars: Any, rules: Sequence[Box]) -> tuple[Any, list[Box]]:
    """Writes √(x + 1), A̅ and (A + B)̅. Returns the characters, and the other rules."""
    bars = [rule for rule in rules if rule.y1 - rule.y0 < 1.5 and rule.x1 - rule.x0 < 250]
    used = set()
    for bar in sorted(bars, key=lambda bar: bar.x1 - bar.x0)[:_MOST_BARS]:
        barred = _with_root(chars, bar, [one for one in bars if one not in used])
        barred = _with_overline(chars, bar, rules) if barred is None else barred
        if barred is not None:
            used.add(bar)
            chars = barred
    is_radical = chars["code"] == ord("√")
    chars["top"][is_radical] = chars["bottom"][is_radical] = 0
    return chars, [rule for rule in rules if rule not in used]


def _with_root(chars: Any, bar: Box, bars: Sequence[Box]) -> Any | None:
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
    degree = f"[{_text_of(chars.compress(is_degree))}]" if is_degree.any() else ""
    text = _text_of(inner)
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
    base = inner[inner["size"].argmax()].copy()
    base["top"] = base["bottom"] = 0
    is_level = abs(chars["y"] - base["y"]) < 0.1 * base["size"]
    if not is_level[first:end][inner["size"] == base["size"]].all():  # as a fraction is
        return None
    if not (_is_overline(bar, chars, under, rules) and _is_in_a_line(chars, *under, is_level)):
        return None
    is_long, x0, x1 = len(_text_of(inner)) > 1, inner["x0"][0], inner["x1"].max()
    opening = _written("(" * is_long, base, x0, x0)
    if is_long:
        opening["spaces"], chars["spaces"][first] = chars["spaces"][first], 0
    closing = _written(")" * is_long + chr(_OVERLINE), base, x1, x1)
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
    text = _text_of(inner)
    is_recurring = text.isdecimal() and _DECIMAL.search(
        _text_of(chars[max(under[0] - 6, 0) : under[0]])
    )
    if (
        not (_SYMBOLS.fullmatch(text) or is_recurring)
        or (chars["y"][is_above] > bar.y0 - 0.3 * em).any()
    ):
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


def _written(text: str, base: Any, x0: float, x1: float) -> Any:
    """Makes characters in the type of `base`, on its baseline."""
    added = np.array([base] * len(text), base.dtype)
    added["code"], added["spaces"], added["x0"], added["x1"] = [*map(ord, text)], 0, x0, x1
    return added
