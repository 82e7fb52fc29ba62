"""Spells exponents, indices and limits, as a web page's text has them: 2^12, x_i, ∑_(i=1)^n."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from netres.extract.documents.pdf.glyphs import LEFT, Span
from netres.extract.documents.pdf.large_signs import AXIS, OPERATORS

_UNSHIFTED = re.compile(r"st|nd|rd|th|[^\w+−∞-]+|\[.*", re.IGNORECASE)
_CHEMICAL_SYMBOL = re.compile(r"(?:[A-Z][a-z]?){2}\)?$|\b[HON]$")
_BASE = re.compile(rf"\s*(?:[^\W_]|[{OPERATORS}])")  # what may have an exponent or an index
_NAMED_OPERATOR = re.compile(r"(?<![a-z])(?:lim ?|arg ?)?(?:lim|max|min|sup|inf)$")
_OPENING = "([{⌊⌈⟨"
_BRACKETS = _OPENING + ")]}⌋⌉⟩|∣∥"
_MOST_SIGNS = 300


def main_span(spans: Sequence[Span]) -> Span:
    """Returns the span that the others are raised or lowered from."""
    if len(spans) == 1:
        return spans[0]
    widths: dict[int, float] = defaultdict(float)
    for span in spans:
        widths[round(span.size)] += span.x1 - span.x0
    widest = max(spans, key=lambda span: (widths[round(span.size)], span.x1 - span.x0))
    base = next((span for span in spans if span.height or _BASE.match(span.text)), widest)
    is_shifted = widest.size < 0.85 * base.size and abs(widest.y - base.y) > 0.1 * base.size
    return base if is_shifted and base.size < 2 * widest.size else widest


def is_script_of(base: Span, span: Span) -> bool:
    """Whether a span follows another at once in smaller type, as its exponent would."""
    is_next = abs(span.x0 - base.x1) < 0.25 * base.size and span.size < 0.9 * base.size
    return is_next and abs(span.y - base.y) < 0.62 * base.size


def spelled(spans: Sequence[Span], is_inner: bool = False) -> str:
    """Takes spans from left to right.

    In an exponent or a fraction (`is_inner`), the type may be too small to get any smaller.
    """
    if len(spans) == 1:
        return spans[0].text
    main = main_span(spans)
    if is_inner and spans[0].size > 0.9 * main.size:
        main = spans[0]
    elif all(span.size >= 0.9 * main.size for span in spans):
        return "".join(span.text for span in spans)
    groups = _by_marks(spans, main, is_inner)
    text = ""
    for index, (mark, group) in enumerate(groups):
        words = spelled(group, is_inner=True) if mark else "".join(span.text for span in group)
        inner = words.strip()
        is_formula = mark == "_" and inner.isdecimal() and _CHEMICAL_SYMBOL.search(text[-5:])
        if not mark or not text or len(inner) > 40 or is_formula or _UNSHIFTED.fullmatch(inner):
            text += words + " " * bool(mark and not text)
            continue
        following = groups[index + 1] if index + 1 < len(groups) else None
        after = following[1][0].text[:1] if following and not following[0] else ""
        # Without its brackets, 2^(10)3 would read as 2^103.
        is_bare = (inner.isdecimal() or len(inner) == 1) and not (
            after.isascii() and after.isalnum()
        )
        text = text.rstrip() + (f"{mark}{inner}" if is_bare else f"{mark}({inner})")
    return text


def _by_marks(spans: Sequence[Span], main: Span, is_inner: bool) -> list[tuple[str, list[Span]]]:
    """Groups the spans by "^", "_" and "". An index comes before the exponent over it."""
    marked: list[tuple[str, Span]] = []
    for span in spans:
        rise = (main.y - span.y) / main.size
        if span.size < 0.9 * main.size:
            mark = "^" if rise > 0.2 else "_" if rise < -0.09 else ""
            # An exponent's own index may well be on the main baseline.
            bases = [pair for pair in marked[-4:] if pair[0] and is_script_of(pair[1], span)]
            mark = min(bases, key=lambda pair: abs(pair[1].y - span.y))[0] if bases else mark
        else:
            mark = "" if not is_inner or abs(rise) < 0.2 else "^" if rise > 0 else "_"
        marked.append((mark, span))
    groups: list[tuple[str, list[Span]]] = []
    runs = [list(found) for _, found in groupby(marked, lambda pair: bool(pair[0]))]
    for run, after in zip(runs, [*runs[1:], []], strict=True):
        lower, upper = ([span for mark, span in run if mark == one] for one in "_^")
        around = (
            groups[-1][1][-1].text[-1:] + after[0][1].text.strip()[:1] if groups and after else ""
        )
        if lower and upper and around == "()" and _is_binomial(lower, upper):
            text = "; ".join(spelled(part, is_inner=True).strip() for part in (upper, lower))
            groups.append(("", [replace(upper[0], text=text)]))
        elif lower and upper and abs(lower[0].x0 - upper[0].x0) < 0.4 * main.size:
            groups += [("_", lower), ("^", upper)]
        else:
            groups += [(m, [span for _, span in g]) for m, g in groupby(run, lambda pair: pair[0])]
    return groups


def _is_binomial(lower: list[Span], upper: list[Span]) -> bool:
    """Its two parts are centred. A tolerance, as in 20(+0.1 over −0.1), has signs."""
    if upper[0].text.strip().startswith("+"):
        return False
    return abs(lower[0].x0 + lower[-1].x1 - upper[0].x0 - upper[-1].x1) < 0.1 * upper[0].size


def with_limits(spans: list[Span]) -> list[Span]:
    """Moves the limits of a large sign, or of a word such as lim, to where scripts would be."""
    signs = [span for span in spans if span.height or _NAMED_OPERATOR.search(span.text[-10:])]
    if not signs:
        return spans
    largest = max(sign.size for sign in signs)
    small = sorted((one for one in spans if one.size < 0.85 * largest and not one.height), key=LEFT)
    bases = _bases(spans, largest)
    limits: dict[int, list[Span]] = defaultdict(list)
    used: set[int] = set()
    # Brackets come last, since the limit of a sum may begin at the corner of one before it.
    for sign in sorted(signs, key=lambda one: one.text.strip() in _BRACKETS)[:_MOST_SIGNS]:
        for is_upper in (False, True):
            free = (one for one in small if id(one) not in used)
            own = [one for one in free if bases.get(id(one), sign) is sign]
            if row := _limit_of(sign, is_upper, own):
                used.update(map(id, row))
                limits[id(sign)].append(as_script(row, sign, is_upper))
                sign.x0 = min(sign.x0, row[0].x0)
    return [one for span in spans if id(span) not in used for one in (span, *limits[id(span)])]


def _bases(spans: list[Span], em: float) -> dict[int, Span]:
    """Finds, by their ids, the scripts of the span that was drawn before them."""
    bases, base, last = {}, spans[0], spans[0]
    for span in spans:
        if span.size >= 0.85 * em or span.height:
            base = span
        elif is_script_of(base, span) or (id(last) in bases and len(_rows([last, span])) == 1):
            bases[id(span)] = base
        last = span
    return bases


def as_script(row: Sequence[Span], base: Span, is_upper: bool) -> Span:
    y, x = base.y + (-0.4 if is_upper else 0.2) * base.size, base.x1 - 0.1
    return Span(spelled(row, True), x, max(x, row[-1].x1), y, 0.7 * base.size, False, False)


def _limit_of(sign: Span, is_upper: bool, small: list[Span]) -> list[Span]:
    """A limit is centred over or under its sign, or stands at the sign's corner."""
    em, axis, half = sign.size, sign.y - AXIS * sign.size, max(sign.height, 0.9 * sign.size) / 2
    word = _NAMED_OPERATOR.search(sign.text[-10:])
    left = max(sign.x0, sign.x1 - 0.52 * em * len(word[0])) if word else sign.x0
    # How far each span's middle is from the axis, on the side in question.
    aways = ((axis - one.y + 0.3 * one.size) * (1 if is_upper else -1) for one in small)
    near = [
        (one, away)
        for one, away in zip(small, aways, strict=True)
        if 0.15 * em < away < half + (0.5 if word else 0.9) * em and one.size < 0.85 * em
    ]
    if sign.text.strip() not in _BRACKETS:
        for row in _rows([one for one, away in near if away > half - 0.05 * em]):
            # The limits of two sums in a row are only a thin space apart.
            for part in (row, *_rows(row, gap=0.16)):
                if abs(part[0].x0 + part[-1].x1 - left - sign.x1) < (1.0 if word else 0.4) * em:
                    return part
    if word or sign.text.strip() in _OPENING:
        return []
    corner = [one for one, away in near if one.x0 > sign.x1 - 0.65 * em and away < half + 0.3 * em]
    return next((row for row in _rows(corner) if row[0].x0 < sign.x1 + 0.55 * em), [])


def _rows(spans: list[Span], gap: float = 0.4) -> list[list[Span]]:
    """Groups spans, which come from left to right, into those that follow each other closely."""
    rows: list[list[Span]] = []
    for span in spans:
        for row in rows:
            is_close = -0.8 * span.size < span.x0 - row[-1].x1 < gap * span.size
            if is_close and abs(span.y - row[0].y) < 0.62 * row[0].size:
                row.append(span)
                break
        else:
            rows.append([span])
    return rows
