"""Asks PDFium about many characters at once.

It tells places only character by character. So its functions are mapped over the indices with no
Python in between, and write into arrays. A `handle` is the address of a text page.
"""

import ctypes
from collections.abc import Sequence
from ctypes import c_int, c_size_t, c_void_p
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from pypdfium2 import raw

from netres.extract.documents.pdf.tex_fonts import signs_of


@cache
def function(name: str, result: Any, *arguments: Any) -> Any:
    """One of PDFium's functions, with plain integers for its pointers."""
    address = ctypes.cast(getattr(raw, name), c_void_p).value
    assert address
    return ctypes.PYFUNCTYPE(result, *arguments)(address)


def codes_of(handle: int | None, count: int) -> Any:
    """The page's text in one call, unless that leaves characters out and so shifts the rest."""
    units = np.zeros(2 * count + 1, np.uint16)
    read = function("FPDFText_GetText", c_int, c_void_p, c_int, c_int, c_void_p)
    if read(handle, 0, count, units.ctypes.data) == count + 1:
        return units[:count].astype(np.uint32)
    return np.array(ask("FPDFText_GetUnicode", handle, range(count)), np.uint32)


def with_unmapped(handle: int | None, codes: Any) -> Any:
    """Puts what they draw in the place of the codes to which their fonts give no Unicode."""
    errors = np.array(ask("FPDFText_HasUnicodeMapError", handle, range(len(codes))))
    indices = np.flatnonzero((errors == 1) & ((codes < 0x100) | (codes == 0xFFFE)) | (codes == 0))
    objects = ask("FPDFText_GetTextObject", handle, indices.tolist())
    fonts = np.array(fonts_of(objects), np.uint64)
    for font in set(fonts.tolist()):
        own = indices[fonts == font]
        raw_codes = "".join(map(chr, ask("FPDFText_GetUnicode", handle, own.tolist())))
        codes[own] = [*map(ord, signs_of(name_of(font), raw_codes))]
    return codes


def ask(name: str, handle: int | None, indices: Sequence[int]) -> list[Any]:
    result = c_size_t if name.endswith("Object") else getattr(raw, name).restype
    return list(map(function(name, result, c_void_p, c_int), repeat(handle), indices))


def fill(name: str, handle: int | None, indices: Sequence[int], floats: int) -> Any:
    out = np.zeros((len(indices), floats), np.float32)
    rows = range(out.ctypes.data, out.ctypes.data + out.nbytes, 4 * floats)
    list(map(function(name, c_int, c_void_p, c_int, c_void_p), repeat(handle), indices, rows))
    return out.astype(float)


def outlines_of(handle: int | None, indices: Sequence[int]) -> Any:
    """The left, right, bottom and top of what each character draws."""
    out = np.zeros((len(indices), 4))
    sides = (range(out.ctypes.data + 8 * n, out.ctypes.data + out.nbytes, 32) for n in range(4))
    box = function("FPDFText_GetCharBox", c_int, c_void_p, c_int, *[c_void_p] * 4)
    list(map(box, repeat(handle), indices, *sides))
    return out


def fonts_of(objects: list[int]) -> list[int]:
    return list(map(function("FPDFTextObj_GetFont", c_size_t, c_void_p), objects))


def name_of(handle: int) -> str:
    font, buffer = ctypes.cast(handle, raw.FPDF_FONT), ctypes.create_string_buffer(200)
    raw.FPDFFont_GetBaseFontName(font, buffer, len(buffer))
    return buffer.value.decode("gbk", "replace").rpartition("+")[2]
