"""Reads the signs that are drawn over other characters: accents and slashes.

Each function takes a page's characters as `glyphs.py` lists them. That is nearly the order of
drawing, but PDFium sorts some of a line's characters from left to right.
"""

import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np

_COMBINING = (0x300, 0x301, 0x302, 0x303, 0x304, 0x306, 0x307, 0x308, 0x30A, 0x30B, 0x30C, 0x327)
_ACCENTS = dict(zip(map(ord, "`´ˆ˜¯˘˙¨˚˝ˇ¸"), _COMBINING, strict=True))
_SLASH, _KATEX_SLASH, VECTOR = 0x338, 0xE020, 0x20D7
_ACCENTS |= {code: code for code in (*_COMBINING, VECTOR)}
_ONE_ON_ANOTHER = {"∈/": "∉", "◯c": "©", "◯R": "®"}
_MOST_ACCENTS = 2000
_NEAR = 150  # characters in the list, between an accent and its letter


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
        arrow = text_of(chars[at + 1 : at + 3])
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


def text_of(chars: Any) -> str:
    units = chars["code"].astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    text = units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    return unicodedata.normalize("NFKC", text)
