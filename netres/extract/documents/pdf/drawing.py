"""What a page draws besides text: pictures, and the rules of tables and fractions."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, raw

_THICKEST_RULE = 3.0  # in points
_MOST_OBJECTS = 20_000
_MOST_CORNERS = 400
_DEEPEST_FORM = 8


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    def moved(self, matrix: Any) -> "Box":
        return Box(*matrix.on_rect(*self))


@dataclass(slots=True)
class Drawing:
    rules: list[Box] = field(default_factory=list)  # level or upright
    picture_area: float = 0
    curves: int = 0  # shapes of many strokes: handwriting, or letters turned into outlines


def read_drawing(page: Any) -> Drawing:
    drawing = Drawing()
    corners = [ctypes.c_float() for _ in range(4)]
    count = raw.FPDFPage_CountObjects(page)
    top = (raw.FPDFPage_GetObject(page.raw, index) for index in range(count))
    for shape, kind, matrix in islice(_shapes(top, None, 0), _MOST_OBJECTS):
        if not raw.FPDFPageObj_GetBounds(shape, *corners):
            continue
        box = Box(*(corner.value for corner in corners))
        box = box.moved(matrix) if matrix else box
        short, long = sorted((box.x1 - box.x0, box.y1 - box.y0))
        if kind == raw.FPDF_PAGEOBJ_IMAGE and short <= _THICKEST_RULE and _is_one_dot(shape):
            drawing.rules += [box] * (long > _THICKEST_RULE)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            drawing.picture_area += short * long
        elif (count := raw.FPDFPath_CountSegments(shape)) > 5 and _is_curved(shape):
            drawing.curves += 1
        elif short <= _THICKEST_RULE:
            drawing.rules += [box] * (long > _THICKEST_RULE)
        elif count <= _MOST_CORNERS:
            drawing.rules += _sides(shape, count, matrix)
    return drawing


def _shapes(objects: Iterator[Any], matrix: Any, depth: int) -> Iterator[tuple[Any, int, Any]]:
    """Yields the paths and pictures, each with the matrix of the forms that it lies in."""
    for one in objects:
        kind = raw.FPDFPageObj_GetType(one)
        if kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            yield one, kind, matrix
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
            count = raw.FPDFFormObj_CountObjects(one)
            inner = (raw.FPDFFormObj_GetObject(one, index) for index in range(count))
            yield from _shapes(inner, _matrix(one, matrix), depth + 1)


def _matrix(shape: Any, outer: Any) -> Any:
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(shape, own)
    return PdfMatrix.from_raw(own).multiply(outer) if outer else PdfMatrix.from_raw(own)


def _is_one_dot(image: Any) -> bool:
    """dvips draws a rule as a picture of one pixel, stretched."""
    width, height = ctypes.c_uint(), ctypes.c_uint()
    raw.FPDFImageObj_GetImagePixelSize(image, width, height)
    return width.value == height.value == 1


def _is_curved(path: Any) -> bool:
    segments = (raw.FPDFPath_GetPathSegment(path, index) for index in (1, 2, 4))
    return any(raw.FPDFPathSegment_GetType(one) == raw.FPDF_SEGMENT_BEZIERTO for one in segments)


def _sides(path: Any, count: int, outer: Any) -> list[Box]:
    """The straight strokes of a frame or a grid. A filled rectangle is a background."""
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    if not stroke.value and count <= 5:
        return []
    matrix, x, y, points = _matrix(path, outer), ctypes.c_float(), ctypes.c_float(), []
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append((*matrix.on_point(x.value, y.value), raw.FPDFPathSegment_GetType(segment)))
    return [
        Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
        for (x0, y0, _), (x1, y1, kind) in pairwise(points)
        if kind == raw.FPDF_SEGMENT_LINETO
        and min(abs(x1 - x0), abs(y1 - y0)) < 1
        and abs(x1 - x0) + abs(y1 - y0) > _THICKEST_RULE
    ]
