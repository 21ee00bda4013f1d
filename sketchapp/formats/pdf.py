"""PDF pages, read by PDFium: drawn lines keep their coordinates, and a scan is read as a picture.

PDFium runs scripts only for a viewer that asks for forms, which this does not, and it opens no links.
"""

import ctypes
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import shapely
from pypdfium2 import raw
from scipy.interpolate import BPoly

from sketchapp.document.document import Document
from sketchapp.formats.covering import as_seen
from sketchapp.formats.importing import MAX_VECTOR_BYTES, Budget, Refusal, noted
from sketchapp.formats.painting import (
    Colour,
    Paint,
    Painted,
    Subpath,
    common_region,
    region_of,
    transformed,
    visible_paths,
)
from sketchapp.formats.picture import MAX_BYTES, check_size, read_pixels
from sketchapp.formats.reading import content_of, named
from sketchapp.formats.tracing import document_of_paths
from sketchapp.geometry.arrays import Floats
from sketchapp.vectorise.vectors import CURVE_STEPS

MAX_PAGES = 10  # that are searched for a drawing
MAX_SIDE = 3000  # pixels, of a rendered scan
FEWEST_LINES = 5  # of a solid's drawing; a frame around a picture has four
PROBE_SIDE = 256  # pixels, of a page that is rendered to see whether one thing on it shows
PATTERN = (191 / 255,) * 3  # the colour that PDFium gives for a pattern
STREAM = re.compile(rb"(?<!end)stream\r?\n")
BEZIER = BPoly(np.eye(4)[:, None], [0, 1])(CURVE_STEPS)  # samples from a cubic's control points


def read_pdf(path: Path) -> Document:
    """Returns a PDF's document.

    Raises ValueError, naming the file and the cause, if it is damaged, too large or shows no drawing.
    """
    with named(path):
        return decode_pdf(content_of(path, MAX_BYTES))


def decode_pdf(content: bytes) -> Document:
    """The drawing on the first page that has one."""
    _check_streams(content)
    try:
        with closing(pdfium.PdfDocument(content)) as source, np.errstate(all="ignore"):  # wild numbers are refused
            return _first_drawing(source)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise ValueError("the PDF needs a password: save or print a copy without one") from None
        raise ValueError("not a PDF, or it is cut short or damaged") from None


def _check_streams(content: bytes) -> None:
    """PDFium inflates and parses a page whole, with no limit of its own. Pictures are checked by their size instead."""
    starts = [match.end() for match in STREAM.finditer(content)]
    Budget().spend(len(starts))
    for before, start, end in zip([0, *starts], starts, [*starts[1:], len(content)], strict=False):
        if b"/Image" not in content[max(before, start - 1000) : start].rpartition(b" obj")[2]:
            with suppress(zlib.error):
                if len(zlib.decompressobj().decompress(content[start:end], MAX_VECTOR_BYTES + 1)) > MAX_VECTOR_BYTES:
                    break
    else:
        return
    raise Refusal(f"a part of it unpacks to more than {MAX_VECTOR_BYTES // 2**20} MiB, the limit")


def _first_drawing(source: pdfium.PdfDocument) -> Document:
    problems = []
    for index in range(min(len(source), MAX_PAGES)):
        with closing(source[index]) as page:  # what was drawn with a viewer's own pen becomes part of the page
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        try:
            with closing(source[index]) as page:
                document = _read_page(page)
        except Refusal:
            raise
        except ValueError as problem:
            problems.append(problem)
        else:
            return noted(document, f"Read page {index + 1} of {len(source):,}.") if len(source) > 1 else document
    if len(source) == 1:
        raise problems[0]
    raise ValueError(f"no line drawing was found on the first {len(problems)} of its pages")


def _read_page(page: pdfium.PdfPage) -> Document:
    reader = _PageReader(page)
    paths, shapes = visible_paths(as_seen(reader.painted))
    if not reader.pictures:
        return document_of_paths(paths, shapes)
    try:
        if len((document := document_of_paths(paths, shapes)).lines) >= FEWEST_LINES or len(document.arcs) > 1:
            return document
    except ValueError:
        pass  # the drawing may be in the picture
    return read_pixels(_rendered(page, reader.pictures))


def _rendered(page: pdfium.PdfPage, pictures: list[tuple[Floats, float]]) -> Any:
    """The part of the page that its pictures cover, as finely as they are stored. A scan may be in strips or layers."""
    size, corners = np.array(page.get_size()), np.concatenate([corners for corners, _ in pictures])
    low, high = np.clip([corners.min(axis=0), corners.max(axis=0)], 0, size)
    if (high - low).min() < 1:
        raise ValueError("no line drawing was found: its picture is not on the page")
    scale = min(max(scale for _, scale in pictures), MAX_SIDE / (high - low).max())
    return page.render(scale=scale, crop=(*low, *(size - high)), may_draw_forms=False).to_pil().convert("RGB")


class _PageReader:
    """Everything is in points from the bottom left corner of the page as it is shown."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.painted: list[Painted] = []
        self.pictures: list[tuple[Floats, float]] = []  # each one's corners, and its pixels to a point
        self._page, self._budget = page, Budget()
        self._shown_marks: set[tuple[int, ...]] = {()}
        left, bottom, right, top = page.get_bbox()
        turn = np.linalg.matrix_power([[0.0, -1.0], [1.0, 0.0]], page.get_rotation() // 90)
        shown = np.array([(left, bottom), (right, top)]) @ turn
        matrix = np.block([[turn, np.zeros((2, 1))], [-shown.min(axis=0), 1]])
        self._read(None, matrix, shapely.box(0, 0, *np.ptp(shown, axis=0)), 0)

    def _read(self, form: Any, outer: Floats, clip: shapely.Geometry, depth: int, blended: bool = False) -> None:
        for item in self._shown(form, depth):
            matrix = np.column_stack([np.reshape(item.get_matrix().get(), (3, 2)), (0, 0, 1)]) @ outer
            if item.type == raw.FPDF_PAGEOBJ_FORM:
                faint = blended or bool(raw.FPDFPageObj_HasTransparency(item))
                self._read(item, matrix, self._clip_of(item, outer, clip), depth + 1, faint)
            elif item.type == raw.FPDF_PAGEOBJ_PATH:
                self._paint(item, matrix, self._clip_of(item, outer, clip), blended)
            elif area := abs(np.linalg.det(matrix)):
                width, height = item.get_px_size()
                check_size(width, height)
                corners = np.array([(0, 0, 1), (0, 1, 1), (1, 0, 1), (1, 1, 1)]) @ matrix[:, :2]
                self.pictures.append((corners, (width * height / area) ** 0.5))

    def _shown(self, form: Any, depth: int) -> Iterator[Any]:
        """The forms, paths and pictures that are on no hidden layer. Each is the only active one while it is given."""
        items = []
        for item in self._page.get_objects(max_depth=1, form=form):
            self._budget.spend(item.type != raw.FPDF_PAGEOBJ_TEXT, depth)
            raw.FPDFPageObj_SetIsActive(item, False)
            items.append(item)
        for item in items:
            if item.type in (raw.FPDF_PAGEOBJ_FORM, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
                raw.FPDFPageObj_SetIsActive(item, True)
                if self._leaves_ink(item):
                    yield item
                raw.FPDFPageObj_SetIsActive(item, False)
        for item in items:
            raw.FPDFPageObj_SetIsActive(item, True)

    def _leaves_ink(self, item: Any) -> bool:
        """PDFium obeys layers but does not tell their states, so a form or a marked item is rendered to find out."""
        count = raw.FPDFPageObj_CountMarks(item)
        marks = tuple(ctypes.addressof(raw.FPDFPageObj_GetMark(item, k).contents) for k in range(count))
        if item.type == raw.FPDF_PAGEOBJ_FORM or marks not in self._shown_marks:
            scale, clear = PROBE_SIDE / max(self._page.get_size()), (0, 0, 0, 0)
            probe = self._page.render(scale, fill_color=clear, draw_annots=False, may_draw_forms=False)
            if not probe.to_numpy().any():
                return False
            self._shown_marks.add(marks)
        return True

    def _paint(self, path: Any, matrix: Floats, clip: shapely.Geometry, blended: bool) -> None:
        fill_rule, stroked = _values(raw.FPDFPath_GetDrawMode, path, ctypes.c_int, 2)
        stroke = _colour(raw.FPDFPageObj_GetStrokeColor, path) if stroked else None
        fill = _colour(raw.FPDFPageObj_GetFillColor, path) if fill_rule else None
        if stroke is None and fill is None:
            return
        [width] = _values(raw.FPDFPageObj_GetStrokeWidth, path, ctypes.c_float, 1)
        dashes = (ctypes.c_float * max(0, raw.FPDFPageObj_GetDashCount(path)))()
        raw.FPDFPageObj_GetDashArray(path, dashes, len(dashes))
        dashed = any(gap > 0 for gap in (list(dashes) * 2)[1::2])
        pen = Paint(stroke, width * abs(np.linalg.det(matrix)) ** 0.5 if stroke else 0.0, dashed, fill)
        steps = (raw.FPDFPath_GetPathSegment(path, index) for index in range(raw.FPDFPath_CountSegments(path)))
        even_odd = fill_rule == raw.FPDF_FILLMODE_ALTERNATE
        opaque = fill not in (None, PATTERN) and not blended and not raw.FPDFPageObj_HasTransparency(path)
        self.painted.append(Painted(self._subpaths(steps, matrix), pen, even_odd, clip, opaque=opaque))

    def _clip_of(self, item: Any, matrix: Floats, region: shapely.Geometry) -> shapely.Geometry:
        """PDFium does not tell a clip's rule, and even-odd is right for all but shapes that overlap."""
        clip = raw.FPDFPageObj_GetClipPath(item)
        for path in range(raw.FPDFClipPath_CountPaths(clip)):
            count = raw.FPDFClipPath_CountPathSegments(clip, path)
            steps = (raw.FPDFClipPath_GetPathSegment(clip, path, index) for index in range(count))
            region = common_region(region, region_of(self._subpaths(steps, matrix), even_odd=True))
        return region

    def _subpaths(self, steps: Iterator[Any], matrix: Floats) -> list[Subpath]:
        subpaths: list[Subpath] = [[]]
        start, points = [0.0, 0.0], [[0.0, 0.0]]
        for step in steps:
            self._budget.spend(1)
            kind, point = (
                raw.FPDFPathSegment_GetType(step),
                _values(raw.FPDFPathSegment_GetPoint, step, ctypes.c_float, 2),
            )
            points.append(point)
            if kind == raw.FPDF_SEGMENT_MOVETO:
                subpaths.append([])
                start = point
            elif kind == raw.FPDF_SEGMENT_BEZIERTO and len(points) < 4:
                continue
            elif np.ptp(points, axis=0).any():
                subpaths[-1].append(BEZIER @ points if len(points) == 4 else np.array(points))
            if raw.FPDFPathSegment_GetClose(step) and point != start:
                subpaths[-1].append(np.array([point, point := start]))
            points = [point]
        return transformed([subpath for subpath in subpaths if subpath], matrix[:, :2])


def _values(getter: Callable[..., Any], handle: Any, kind: Any, count: int) -> list[Any]:
    """What a C function gives back through its last arguments."""
    values = [kind() for _ in range(count)]
    getter(handle, *values)
    return [each.value for each in values]


def _colour(getter: Callable[..., Any], path: Any) -> Colour | None:
    red, green, blue, alpha = _values(getter, path, ctypes.c_uint, 4)
    return (red / 255, green / 255, blue / 255) if alpha else None
