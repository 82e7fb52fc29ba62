"""Puts a formula's large signs, such as ∑ and tall brackets, on the baseline of their formula.

A font may hang such a sign from its top, or build it from pieces. But it is always centred on the
formula's axis, which is where a minus sign would be.
"""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from netres.extract.documents.pdf.overlays import among
from netres.extract.documents.pdf.tex_fonts import BAR_PIECE

AXIS = 0.26  # in ems, above the baseline
OPERATORS = "∑∏∐∫∬∭∮⋃⋂⋀⋁⨀⨁⨂⨄⨆"
# Unicode and Adobe have each numbered the pieces of brackets. The top stands for the whole.
_TOPS = "⎛⎞⎡⎤⎧⎫⌠\uf8eb\uf8f6\uf8ee\uf8f9\uf8f1\uf8fc"
_FURTHER = {*map(chr, [*range(0x239B, 0x23AF), *range(0xF8EB, 0xF8FF)]), "⌡"} - {*_TOPS}
_REPEATED = f"{BAR_PIECE}∣∥{{}}"  # a font may call each piece of these by the whole sign's name
_WHOLES = str.maketrans(_TOPS + BAR_PIECE, "()[]{}∫()[]{}|")
MAY_BE_LARGE = [*map(ord, [*OPERATORS, *"√()[]⌊⌋⌈⌉⟨⟩", *_TOPS, *_FURTHER, *_REPEATED])]
_TALL = 1.06  # in ems. An ordinary bracket has at most 1
_AROUND = 4  # characters on each side
_MOST_SIGNS = 1000


def with_large_signs(chars: Any) -> Any:
    """Takes a page's characters, of which those that may be large have their `top` and `bottom`.

    Only the large ones keep them.
    """
    if not len(chars := _from_pieces(chars)):
        return chars
    is_sign = chars["bottom"] > chars["top"]
    # Some programs stretch a bracket by giving it a larger size than what stands around it.
    sizes = np.pad(np.where(is_sign, 0, chars["size"]), _AROUND)
    around = sliding_window_view(sizes, 2 * _AROUND + 1)[is_sign].max(axis=1)
    ems = chars["size"].copy()
    ems[is_sign] = np.where((around > 0) & (1.5 * around < ems[is_sign]), around, ems[is_sign])
    heights = (chars["bottom"] - chars["top"]) / ems
    is_operator = among(chars["code"], map(ord, OPERATORS))
    is_radical = chars["code"] == ord("√")  # it hangs from its bar, and `bars.py` reads both
    hangs = chars["top"] > chars["y"] - 0.15 * chars["size"]
    is_large = ((heights > _TALL) | ((is_operator | hangs) & (heights > 0.7))) & ~is_radical
    chars["top"][~(is_large | is_radical)] = chars["bottom"][~(is_large | is_radical)] = 0
    if not is_large.any():
        return chars
    others = chars.compress(~is_sign)
    axes = others["y"] - AXIS * others["size"]
    for at in np.flatnonzero(is_large)[:_MOST_SIGNS].tolist():
        sign = chars[at]
        middle, em = (sign["top"] + sign["bottom"]) / 2, sign["size"]
        gaps = np.maximum(others["x0"] - sign["x1"], sign["x0"] - others["x1"])
        beside = np.flatnonzero((abs(axes - middle) < 0.2 * others["size"]) & (gaps < 5 * em))
        # A sign that was merely typed larger is on the baseline already.
        level = np.flatnonzero((abs(others["y"] - sign["y"]) < 0.02 * em) & (gaps < 0.5 * em))
        if (
            len(level)
            and not hangs[at]
            and others["size"][level].max() > others["size"][beside].max(initial=0)
        ):
            beside = level
        if len(beside):
            nearest = beside[np.lexsort((gaps[beside], -others["size"][beside].round()))[0]]
            sign["y"], sign["size"] = others["y"][nearest], others["size"][nearest]
        else:
            sign["y"] = middle + AXIS * em
    return chars


def _from_pieces(chars: Any) -> Any:
    """Makes one character of the pieces that stand one under another."""
    is_further = among(chars["code"], map(ord, _FURTHER))
    places = np.flatnonzero(chars["bottom"] > chars["top"])
    signs, is_kept = chars[places], np.ones(len(places), bool)
    may_join = is_further[places] | among(signs["code"], map(ord, f"{_REPEATED}√"))
    for at in sorted(np.flatnonzero(may_join)[:_MOST_SIGNS], key=lambda at: signs["top"][at]):
        piece, is_filler = signs[at], chr(signs["code"][at]) in _FURTHER
        slack = (0.2 if is_filler else 0.02) * piece["size"]
        is_above = is_kept & (abs(signs["x0"] - piece["x0"]) < 0.2 * piece["size"])
        is_above &= (signs["top"] < piece["top"]) & (piece["top"] < signs["bottom"] + slack)
        if piece["code"] == ord("√"):  # the foot of a tall radical
            is_above &= is_further[places]
        elif not is_filler:
            is_above &= signs["code"] == piece["code"]
        if is_above.any():
            whole, is_kept[at] = signs[is_above.argmax()], False
            whole["bottom"] = max(whole["bottom"], piece["bottom"])
            whole["code"] = whole["code"] if is_filler else piece["code"]
    signs["code"] = [_WHOLES.get(code, code) for code in signs["code"].tolist()]
    chars[places] = signs
    is_unwanted = among(chars["code"], map(ord, _FURTHER))
    is_unwanted[places[~is_kept]] = True
    return chars.compress(~is_unwanted)
