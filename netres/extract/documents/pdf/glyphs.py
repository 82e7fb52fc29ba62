"""A page's characters as spans: stretches of one line in one type."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Sequence
from ctypes import c_int, c_void_p
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import PdfMatrix

from netres.extract.documents.pdf import pdfium
from netres.extract.documents.pdf.bars import with_arrows, with_bars
from netres.extract.documents.pdf.drawing import Box
from netres.extract.documents.pdf.large_signs import MAY_BE_LARGE, with_large_signs
from netres.extract.documents.pdf.overlays import among, with_accents, with_slashes
from netres.extract.documents.pdf.tex_fonts import UNKNOWN
from netres.html.fonts import as_drawn, is_fixed_width

LEFT = attrgetter("x0")
WIDE_GAP = 0.9  # in ems. A wider gap may part two cells or two columns
_LINE_END_HYPHENS = (2, 0xFFFE)  # as PDFium gives them
_WATERMARK = 1.3  # times the size of the page's type
_MOST_RULES, _MOST_GAPS = 1000, 5000
_SPACES = (0x20, 0x09, 0x0A, 0x0D, 0xA0, 0x3000)
_SELECTORS = range(0xFE00, 0xFE10)  # of a sign's variant. They draw nothing
# Fonts map a glyph to the radical that looks like it. Unicode has no rule back for these.
_RADICALS = str.maketrans(
    "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻲⻳⼾",
    "母民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙亀龟户",
)
_VARIANTS = re.compile("[\u2f00-\u2fd5\uf900-\ufaff\ufb00-\ufb06\U0001d400-\U0001d7ff\u210e]+")
_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?:ital)?$|(?:cm|sf|ec)\w?bx|simhei|黑体", re.I)
_TYPEWRITER = re.compile(r"mon[ol](?!type)|(?:cm|sf|ec|tx)\w?tt|typewriter|inconsolata|code", re.I)
_SYMBOL_FONT = re.compile(r"symbol(?=$|mt|,)|w[ie](?:ng|b)dings(?: [23])?|mt extra")
_FILLED_AND_STROKED = 2  # how Word makes bold of a font that has none


@dataclass(slots=True)
class Span:
    """Places are in points from the top left of the page, when it is held so that it reads."""

    text: str  # it starts with the spaces before it
    x0: float
    x1: float
    y: float  # of the baseline
    size: float
    bold: bool
    mono: bool
    height: float = 0  # only of a large sign, which is a span of its own


class Glyphs(NamedTuple):
    spans: list[Span]  # in the order in which they are drawn
    turned: list[str]  # the lines that run in another direction, as a column's head may
    stamps: list[str]  # those in large type, such as a watermark
    rules: list[Box]
    width: float
    height: float


class _Font(NamedTuple):
    bold: bool
    mono: bool
    symbols: str  # its name, if it is a font of symbols


# One row a character. A run is what one operator draws, in one font on one baseline.
_CHARACTER = np.dtype(
    {
        "names": ["code", "run", "x0", "x1", "y", "size", "spaces", "ends_line", "top", "bottom"],
        "formats": ["<u4", int, float, float, float, float, int, bool, float, float],
    }
)


def read_glyphs(page: Any, letters: Any, rules: Sequence[Box]) -> Glyphs:
    handle = ctypes.cast(letters.raw, c_void_p).value
    codes = pdfium.with_unmapped(handle, pdfium.codes_of(handle, letters.count_chars()))
    shown = np.flatnonzero(~among(codes, _SPACES) & (codes > 1) & (codes < 0x110000))
    if not len(shown):
        return Glyphs([], [], [], [], *page.get_size())
    indices = shown.tolist()
    objects = np.array(pdfium.ask("FPDFText_GetTextObject", handle, indices), np.uint64)
    is_first = np.r_[True, objects[1:] != objects[:-1]]
    run, firsts = np.cumsum(is_first) - 1, shown[is_first].tolist()
    fonts, sizes, angles, origins = _runs(handle, firsts, objects[is_first].tolist())
    quarters = np.round(angles / (math.pi / 2)).astype(int) % 4
    quarter = int(np.bincount(quarters[run]).argmax())
    matrix, width, height = _upright(page, quarter)
    a, b, c, d, e, f = matrix.get()
    boxes = pdfium.fill("FPDFText_GetLooseCharBox", handle, indices, 4)
    ends = a * boxes[:, ::2] + c * boxes[:, 1::2] + e

    chars = np.zeros(len(shown), _CHARACTER)
    chars["code"], chars["run"], chars["size"] = codes[shown], run, sizes[run]
    chars["x0"], chars["x1"] = ends.min(axis=1), ends.max(axis=1)
    chars["y"] = (b * origins[:, 0] + d * origins[:, 1] + f)[run]
    chars["spaces"] = np.diff(shown, prepend=-1) > 1
    chars["ends_line"] = codes[shown - 1] == 0x0A
    chars["code"][among(chars["code"], _LINE_END_HYPHENS)] = ord("-")
    signs = np.flatnonzero(among(chars["code"], MAY_BE_LARGE))
    outlines = pdfium.outlines_of(handle, shown[signs].tolist())
    edges = b * outlines[:, :2] + d * outlines[:, 2:] + f
    chars["top"][signs], chars["bottom"][signs] = edges.min(axis=1), edges.max(axis=1)
    # In vertical writing the characters of an upright run stand one under another.
    middles = (b * boxes[:, ::2] + d * boxes[:, 1::2]).mean(axis=1)
    stacked = ~is_first & (np.diff(middles, prepend=0) > 0.8 * chars["size"])
    is_vertical = np.bincount(run, stacked) > 0.45 * np.bincount(run)
    is_level = (np.cos(angles - quarter * math.pi / 2) > 0.99) & ~is_vertical
    is_level = is_level[run] & np.isfinite(chars["x0"] + chars["x1"] + chars["y"])
    rules = [rule.moved(matrix) for rule in rules]
    # A slide hides its later steps off a corner. What merely overruns one edge is kept.
    is_hidden = (abs(chars["x0"] - width / 2) > width) & (abs(chars["y"] - height / 2) > height)
    level = chars.compress(is_level & ~is_hidden & ~among(chars["code"], _SELECTORS))
    spans: list[Span] = []
    if len(level):
        level = with_large_signs(_once(level))
    if len(level):
        level, rules = with_bars(with_arrows(with_slashes(with_accents(level))), rules)
        spans = _spans(level, fonts, rules)
    turned = _turned_by_size(chars.compress(~is_level), level["size"])
    return Glyphs(spans, *turned, rules, width, height)


def _runs(
    handle: int | None, firsts: list[int], objects: list[int]
) -> tuple[list[_Font], Any, Any, Any]:
    """Each run's font, size, angle and origin."""
    a, b, c, d = pdfium.fill("FPDFText_GetMatrix", handle, firsts, 6).T[:4]
    # Many programs set every font at size 1, and scale it.
    scales = np.abs(a * d - b * c) / np.maximum(np.hypot(a, b), 1e-6)
    sizes = np.abs(np.array(pdfium.ask("FPDFText_GetFontSize", handle, firsts)) * scales)
    origins = np.zeros((len(firsts), 2))
    start, end = origins.ctypes.data, origins.ctypes.data + origins.nbytes
    origin = pdfium.function("FPDFText_GetCharOrigin", c_int, c_void_p, c_int, c_void_p, c_void_p)
    list(map(origin, repeat(handle), firsts, range(start, end, 16), range(start + 8, end, 16)))
    # A font that draws its letters as pictures may state any size, so the letters are measured.
    for index in np.flatnonzero(~(sizes >= 2)).tolist():
        boxes = pdfium.fill(
            "FPDFText_GetLooseCharBox", handle, range(firsts[index], firsts[index] + 4), 4
        )
        sizes[index] = max(1.0, 1.3 * float(np.abs(boxes[:, 1] - boxes[:, 3]).max()))
    handles = pdfium.fonts_of(objects)
    modes = map(pdfium.function("FPDFTextObj_GetTextRenderMode", c_int, c_void_p), objects)
    known = {one: _named(pdfium.name_of(one)) for one in set(handles)}
    fonts = [
        known[one]._replace(bold=True) if mode == _FILLED_AND_STROKED else known[one]
        for one, mode in zip(handles, modes, strict=True)
    ]
    return fonts, sizes, np.arctan2(b, a), origins


@lru_cache(maxsize=256)
def _named(name: str) -> _Font:
    symbols = _SYMBOL_FONT.match(name.lower().replace("-", " "))
    mono = is_fixed_width(name) or (_TYPEWRITER.search(name) and "nicode" not in name)
    return _Font(bool(_BOLD.search(name)), bool(mono), symbols[0] if symbols else "")


def _upright(page: Any, quarter: int) -> tuple[Any, float, float]:
    """The matrix that turns the page until its text is level, and the page's size after it."""
    cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[quarter]
    turn = PdfMatrix(cos, sin, sin, -cos)
    box = Box(*page.get_bbox()).moved(turn)
    return turn.translate(-box.x0, -box.y0), box.x1 - box.x0, box.y1 - box.y0


def _once(chars: Any) -> Any:
    """Leaves out what is drawn again on nearly the same spot, for a shadow or to look bold."""
    levels, level = np.unique(chars["y"], return_inverse=True)
    tallest = np.zeros(len(levels))
    np.maximum.at(tallest, level, chars["size"])
    row = np.cumsum(np.diff(levels, prepend=0) > 0.2 * tallest)[level]
    order = np.lexsort((chars["x0"], chars["code"], row))
    ranked = chars.take(order)
    near = np.minimum(0.2 * ranked["size"], 0.6 * (ranked["x1"] - ranked["x0"]))
    again = (np.diff(row[order]) == 0) & (ranked["code"][1:] == ranked["code"][:-1])
    again &= (np.diff(ranked["x0"]) <= near[1:]) & (abs(np.diff(ranked["y"])) < near[1:] + 0.5)
    is_new = np.r_[True, ~again]
    first_run = np.minimum.reduceat(ranked["run"], np.flatnonzero(is_new))[np.cumsum(is_new) - 1]
    # The two letters of a ligature share a spot too, but they are of one run.
    chars = chars.take(np.sort(order[ranked["run"] == first_run]))
    # One glyph may be mapped to both a radical and its character.
    is_han = (chars["code"] >= 0x2E80) & (chars["code"] < 0xFB00) & (chars["code"] >> 11 != 0x1B)
    is_han &= chars["x1"] > chars["x0"]
    doubled = is_han[1:] & is_han[:-1] & (np.diff(chars["x0"]) == 0) & (np.diff(chars["run"]) == 0)
    for index in np.flatnonzero(doubled).tolist():
        one, other = (_ordinary(chr(code)) for code in chars["code"][index : index + 2])
        doubled[index] = one == other
        chars["spaces"][index + 1] = chars["spaces"][index]
    return chars.compress(np.r_[~doubled, True])


def _spans(chars: Any, fonts: list[_Font], rules: Sequence[Box]) -> list[Span]:
    x0, x1, y, size, run = (chars[name] for name in ("x0", "x1", "y", "size", "run"))
    kinds = {font: number for number, font in enumerate(set(fonts))}
    kind = np.array([kinds[font] for font in fonts])[run]
    mono = np.array([font.mono for font in fonts])[run]
    gap, is_new_run = x0 - np.r_[x0[0], x1[:-1]], np.diff(run, prepend=-1) != 0
    # PDFium also ends a line after an exponent, and takes the gaps of justified Chinese for spaces.
    spaces = np.where(
        is_new_run, (gap > 0.2 * size) | (chars["spaces"] & (gap > 0.1 * size)), chars["spaces"]
    )
    is_wide = (chars["code"] >= 0x2E80) & (chars["code"] < 0xAC00) | (chars["code"] >> 8 == 0xFF)
    spaces[1:] &= ~(is_wide[1:] & is_wide[:-1] & (gap < 0.4 * size)[1:])
    columns = np.clip(np.round(gap / (0.58 * size)), 1, 80).astype(int)
    spaces = np.where(mono & (spaces > 0), columns, spaces)
    starts = (gap > WIDE_GAP * size) | (is_new_run & (gap < -1.1 * size))
    starts[1:] |= (
        (kind[1:] != kind[:-1]) | (abs(np.diff(size)) > 0.3) | (abs(np.diff(y)) > 0.08 * size[1:])
    )
    starts[1:] |= is_wide[1:] & is_wide[:-1] & (gap >= 0.4 * size)[1:]  # a tick may come in （ ）
    heights = chars["bottom"] - chars["top"]
    starts |= (heights > 0) | np.r_[True, heights[:-1] > 0]
    walls, underscores, blanks = _ruled_gaps(chars, np.flatnonzero(gap > 0.1 * size), rules)
    starts[walls], spaces[underscores], spaces[blanks] = True, 1, 4
    filling = np.full(len(chars), ord(" "))
    filling[underscores] = filling[blanks] = ord("_")
    # A private or unknown character that starts a line, in a font that we do not know, is a bullet.
    is_unknown = np.array([not font.symbols for font in fonts])[run]
    starts_line = abs(np.diff(y, prepend=0)) > size
    is_sign = (chars["code"] >> 8 == 0xF0) | (chars["code"] == ord(UNKNOWN)) & np.roll(
        spaces > 0, -1
    )
    chars["code"][is_sign & is_unknown & starts_line] = ord("•")
    text, offsets = _spaced(chars["code"], spaces, filling)
    first = np.flatnonzero(starts)
    edges = [*offsets[first].tolist(), len(text)]
    places = np.minimum.reduceat(x0, first), np.maximum.reduceat(x1, first), y[first], size[first]
    spans = []
    for n, (index, height, *place) in enumerate(
        np.column_stack((run[first], heights[first], *places)).tolist()
    ):
        words, font = text[edges[n] : edges[n + 1]], fonts[int(index)]
        words = words if words.isascii() else _ordinary(words, font.symbols)
        spans.append(
            Span(words, place[0], place[1], place[2], place[3], font.bold, font.mono, height)
        )
    return spans


def _ruled_gaps(chars: Any, gaps: Any, rules: Sequence[Box]) -> tuple[Any, Any, Any]:
    """Of the characters after gaps: those after a cell's wall, an underscore, and a blank to fill.

    TeX draws an underscore as a rule.
    """
    short = np.array([rule for rule in rules if rule.x1 - rule.x0 < 350][:_MOST_RULES])
    left, top, right, bottom = short.reshape(-1, 4).T
    gaps = gaps[(gaps > 0) & bool(len(short))][:_MOST_GAPS]
    before, after = chars.take(gaps - 1), chars.take(gaps)
    at, rule = np.nonzero((before["x1"][:, None] - 2 < left) & (right < after["x0"][:, None] + 2))
    before, after, gaps = before.take(at), after.take(at), gaps[at]
    width, size, y = after["x0"] - before["x1"], after["size"], after["y"]
    is_wall = (top[rule] < y - 0.3 * size) & (y < bottom[rule] + 1)
    is_low = (top[rule] > y - 1) & (bottom[rule] < y + 0.36 * size) & (abs(before["y"] - y) < 1)
    is_low &= (right - left)[rule] > 0.4 * width
    is_underscore = is_low & (width < size) & (np.maximum(before["code"], after["code"]) < 0x80)
    is_blank = is_low & (width > 1.4 * size) & ((right - left)[rule] > 0.7 * width)
    return gaps[is_wall], gaps[is_underscore], gaps[is_blank]


def _spaced(codes: Any, spaces: Any, space: Any) -> tuple[str, Any]:
    """Returns the text, and where in it the spaces before each character start."""
    ends = np.cumsum(spaces + 1)
    out = np.repeat(np.broadcast_to(space, len(codes)), spaces + 1).astype("<u4")
    out[ends - 1] = codes
    return out.tobytes().decode("utf-32-le", "surrogatepass"), ends - spaces - 1


def _turned_by_size(chars: Any, level_sizes: Any) -> tuple[list[str], list[str]]:
    """Returns the lines in the page's own type, and those in much larger type."""
    if not len(chars):
        return [], []
    is_large = chars["size"] > _WATERMARK * (np.median(level_sizes) if len(level_sizes) else 0)
    return _turned(chars.compress(~is_large)), _turned(chars.compress(is_large))


def _turned(chars: Any) -> list[str]:
    text, _ = _spaced(chars["code"], chars["spaces"], np.where(chars["ends_line"], 0x0A, 0x20))
    # Letters that are placed one by one, as down a binding edge, are one line.
    text = re.sub(r"(?<![^\n]{2})\n(?![^\n]{2})", "", text)
    return [line for line in _ordinary(text).split("\n") if line]


def _ordinary(text: str, symbols: str = "") -> str:
    """Gives the ordinary characters for radicals, ligatures, and the italics of mathematics."""
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    text = as_drawn(text, "", symbols).translate(_RADICALS)
    text = _VARIANTS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", text)
