"""Joins spans into lines, and spells their fractions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from netres.extract.documents.pdf.drawing import Box
from netres.extract.documents.pdf.glyphs import LEFT, WIDE_GAP, Span
from netres.extract.documents.pdf.scripts import is_script_of, main_span, spelled, with_limits
from netres.extract.documents.pdf.stacks import with_stacks

UNSPACED = "\u2e80-\u30ff\u3400-\u9fff\uff00-\uffef"  # Chinese and Japanese, with their punctuation
_MOST_LINES = 1500  # on a page with more, such as a map, each stays as it was drawn
_MOST_FRACTIONS = 300
# How far over and under its bar a fraction may reach, in ems. The first may take in the next line.
_REACHES = ((1.2, 1.5), (0.7, 1.1))
_LETTER = re.compile(r"[^\W\d_]")
_COMMENT = re.compile(r"""[ -~]*?(?:(?<!:)//|/\*|#|%|--\s|[(=,<] ?["'])""")
_NUMERATOR = re.compile(r"[\w.]+|\([^()]*\)")  # one that needs no brackets
_DENOMINATOR = re.compile(rf"(?![\d.]+[^\W\d])(?:{_NUMERATOR.pattern})")  # 1/2x would mislead


class Piece(NamedTuple):
    """A part of a line between wide gaps."""

    text: str
    x0: float
    x1: float


@dataclass(slots=True, eq=False)
class Line:
    pieces: list[Piece]
    text: str
    x0: float
    x1: float
    y: float
    size: float  # of most of its characters
    bold: bool  # all of it
    mono: bool  # all of it


def with_fractions(spans: list[Span], rules: Sequence[Box]) -> list[Span]:
    """Makes one span, such as (a+1)/2, of a short rule with text centred over it and under it."""
    bars = [rule for rule in rules if rule.y1 - rule.y0 < 2 < rule.x1 - rule.x0 < 250]
    if not bars or not spans:
        return spans
    x0, x1, y, size = np.array([(s.x0, s.x1, s.y, s.size) for s in spans]).T
    free, spans = np.ones(len(spans), bool), list(spans)
    bars = sorted(bars, key=lambda bar: bar.x1 - bar.x0)[:_MOST_FRACTIONS]
    done: set[Box] = set()
    for bar, (highest, lowest) in product(bars, _REACHES):
        if bar in done:
            continue
        drop = (y - bar.y0) / size
        across = free & (x1 > bar.x0 + 1.5) & (x0 < bar.x1 - 1.5)
        over = np.flatnonzero(across & (drop > -highest) & (drop < 0))
        under = np.flatnonzero(across & (drop > 0.45) & (drop < lowest))
        if not len(over) or not len(under):
            continue
        over = _with_scripts(over, across & (drop < 0), x0, x1, y, size)
        under = _with_scripts(under, across & (drop > 0), x0, x1, y, size)
        em = float(size[over].max())
        margins = [(x0[p].min() - bar.x0, bar.x1 - x1[p].max()) for p in (over, under)]
        is_centred = all(min(m) > -0.25 * em and abs(m[0] - m[1]) < 0.6 * em for m in margins)
        is_near = free & (x0 < bar.x1 + 2 * size) & (x1 > bar.x0 - 2 * size)
        beside = is_near & (abs(y - bar.y0 - 0.27 * size) < 0.15 * size)
        # An underline lies nearer to its baseline than any rule but a small fraction's.
        is_exponent = is_near & (size > 1.6 * em) & (drop > 0.3) & (drop < 1.5)
        is_small = (beside & (size > 1.15 * em)) | (is_exponent & (bar.x1 - bar.x0 < 5 * em))
        is_underline = drop[over].min() > -0.17 and not is_small.any()
        if not is_centred or min(map(max, margins)) > 0.4 * em or is_underline:
            continue
        terms = (
            spelled(sorted((spans[n] for n in p), key=LEFT), True).strip() for p in (over, under)
        )
        forms = zip(terms, (_NUMERATOR, _DENOMINATOR), strict=True)
        text = "/".join(term if bare.fullmatch(term) else f"({term})" for term, bare in forms)
        em = max([em, *size[beside]])
        first = min(*over, *under)
        spans[first] = Span(f" {text} ", bar.x0, bar.x1, bar.y0 + 0.27 * em, em, False, False)
        done.add(bar)
        free[over] = free[under] = False
        free[first], x0[first], x1[first], y[first] = True, bar.x0, bar.x1, spans[first].y
    return [span for span, is_free in zip(spans, free, strict=True) if is_free]


def _with_scripts(term: Any, is_free: Any, x0: Any, x1: Any, y: Any, size: Any) -> Any:
    """Adds a term's exponents and indices, which are further from the bar in their own ems."""
    others, em = np.flatnonzero(is_free), size[term, None]
    is_next = (abs(x0[others] - x1[term, None]) < 0.3 * em) & (size[others] < 0.9 * em)
    rise = (y[term, None] - y[others]) / em
    is_script = is_next & (rise < 0.7) & (rise > -0.35)
    return np.union1d(term, others[is_script.any(axis=0)])


def read_lines(spans: list[Span]) -> list[Line]:
    """The lines, in the order in which each was begun."""
    rows: list[list[Span]] = []
    main = None
    for span in with_limits(spans):
        if main and _continues(main, rows[-1][-1], span):
            rows[-1].append(span)
            main = span if span.size > main.size + 0.3 else main
        else:
            rows.append([main := span])
    lines = (_line(sorted(row, key=LEFT)) for row in _gathered(with_stacks(rows)))
    return [line for line in lines if line.text]


def _continues(main: Span, last: Span, span: Span) -> bool:
    em = max(main.size, span.size)
    is_level = abs(span.y - main.y) < (0.62 if min(span.size, main.size) < 0.9 * em else 0.45) * em
    return (is_level and span.x0 > last.x0 - em) or is_script_of(last, span)


def _gathered(rows: list[list[Span]]) -> list[list[Span]]:
    """Puts what was drawn later, such as a formula or a form's value, into the line it is on."""
    if not 1 < len(rows) <= _MOST_LINES:
        return rows
    mains = [max(row, key=attrgetter("size")) for row in rows]
    y, size = np.array([(main.y, main.size) for main in mains]).T
    x0, x1 = np.array([(min(s.x0 for s in row), max(s.x1 for s in row)) for row in rows]).T
    em, small = np.maximum.outer(size, size), np.minimum.outer(size, size)
    is_level = abs(y[:, None] - y) < np.where(small < 0.85 * em, 0.55, 0.35) * em
    touches = np.maximum.outer(x0, x0) - np.minimum.outer(x1, x1) < 0.8 * small
    home = list(range(len(rows)))
    for pair in np.argwhere(np.triu(is_level & touches & (small > 0.4 * em), 1)).tolist():
        one, other = sorted(home[index] for index in pair)
        if one != other and not _overlap(rows[one], rows[other]):
            rows[one] += rows[other]
            rows[other] = []
            home = [one if at == other else at for at in home]
    return [row for row in rows if row]


def _overlap(row: list[Span], other: list[Span]) -> bool:
    return any(
        min(a.x1, b.x1) - max(a.x0, b.x0) > 1.5 * a.size and "__" not in a.text + b.text
        for a in row
        for b in other
    )


def _line(spans: list[Span]) -> Line:
    main = main_span(spans)
    parts, right = [[spans[0]]], spans[0].x1
    for span in spans[1:]:
        if span.x0 - right > 0.4 * main.size:
            span.text = span.text if span.text.startswith((" ", "_")) else f" {span.text}"
            if span.x0 - right > WIDE_GAP * max(main.size, span.size) and span.text[0] != "_":
                parts.append([])
        parts[-1].append(span)
        right = max(right, span.x1)
    texts = [spelled(part) for part in parts]
    pieces = [Piece(t.strip(), p[0].x0, p[-1].x1) for t, p in zip(texts, parts, strict=True)]
    text = "".join(texts).strip()
    return Line(pieces, text, spans[0].x0, right, main.y, main.size, *_style(spans, text))


def _style(spans: list[Span], text: str) -> tuple[bool, bool]:
    """Whether the line is bold, and whether it is in a fixed-width font."""
    if len(spans) == 1:
        return spans[0].bold, spans[0].mono
    worded = [span for span in spans if _LETTER.search(span.text)] or spans
    bold = all(span.bold or span.mono for span in worded) and any(span.bold for span in worded)
    others = [span.text for span in worded if not span.mono]
    # Code takes another font for the Chinese of its comments and strings.
    is_comment = not re.search("[A-Za-z]", "".join(others)) and _COMMENT.match(text)
    return bold, not others or bool(is_comment and any(span.mono for span in spans))
