"""Lines that a vector file holds only as the space between outlines.

Outline Stroke leaves each line as a thin filled shape, and an icon may have its faces as polygons with gaps between.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from sketchapp.geometry.arrays import Flags, Floats, diagonal
from sketchapp.geometry.segments import cross
from sketchapp.vectorise.clean import FINEST, Cleaned
from sketchapp.vectorise.curves import CurvedReading
from sketchapp.vectorise.picture.tracer import TracedPicture

SIDE = 1400  # pixels across the picture's diagonal
MARGIN = 20
THIN = 0.03  # of the drawing's size: the widest that a pen is
LONG = 0.2  # of the drawing's size: no letter is so large
WIDEST_SPACE = 0.12  # of the drawing's size, between two faces
SMALLEST_FACE = 0.02  # of the drawing's size
MAX_FACES = 100
MAX_RINGS = 2000
FEWEST_CURVED = 24  # points of a ring that holds a curve


class FilledShape(NamedTuple):
    rings: list[Floats]  # (n, 2) each
    even_odd: bool  # else a ring is a hole only if it runs the other way


def middle_lines(shapes: Sequence[FilledShape]) -> Cleaned | None:
    """The figure that the thin ones among the shapes show, if they do. They are painted, and traced as a picture is."""
    try:
        painted = _painted(shapes, THIN)
        traced = painted and painted[0].lines().mapped(*painted[1:])
    except ValueError:  # too busy to be a drawing
        return None
    return traced if traced and len(traced.drawing.edges) else None


def middle_curves(shapes: Sequence[FilledShape]) -> CurvedReading | None:
    """The same, as lines and arcs. An icon's thick lines count too."""
    if max(len(ring) for shape in shapes for ring in shape.rings) < FEWEST_CURVED:
        return None
    try:
        painted = _painted(shapes, WIDEST_SPACE)
        traced = painted and painted[0].curves()
    except ValueError:
        return None
    return traced.mapped(*painted[1:]) if painted and traced else None


def _painted(shapes: Sequence[FilledShape], widest: float) -> tuple[TracedPicture, Floats, Floats] | None:
    """A picture of the shapes that are narrow enough to be lines, and the scale and shift from it to the page."""
    if not 0 < sum(len(shape.rings) for shape in shapes) <= MAX_RINGS:
        return None
    size = max(diagonal(np.concatenate(shape.rings)) for shape in shapes)
    thin = [shape for shape in shapes if _width(shape) < widest * size]
    points = [np.concatenate(shape.rings) for shape in thin]
    if not thin or max(map(diagonal, points)) <= LONG * diagonal(everything := np.concatenate(points)):
        return None
    scale = SIDE / diagonal(everything)
    corner = everything.min(axis=0) - MARGIN / scale
    paper = np.full((*(np.ptp(everything, axis=0)[::-1] * scale + 2 * MARGIN).astype(int), 3), 255, np.uint8)
    for shape in thin:
        _paint(paper, [np.rint((ring - corner) * scale).astype(np.int32) for ring in shape.rings], shape.even_odd)
    return TracedPicture(np.ascontiguousarray(paper[::-1])), np.full(2, 1 / scale), corner - 0.5 / scale


def abutting_faces(shapes: Sequence[FilledShape]) -> list[Floats]:
    """The outlines of faces that have space between them, grown until they meet. Empty if there are none.

    The faces are the innermost rings: separate polygons, or the holes of a shape that stands for thick lines.
    Where that shape is much thicker than its lines, it is a shaded face.
    """
    rings = [ring for shape in shapes for ring in shape.rings if len(ring) > 3]
    if not 1 < len(rings) <= MAX_FACES:
        return []
    areas, size = (
        shapely.make_valid([shapely.Polygon(ring) for ring in rings], method="structure"),
        diagonal(np.concatenate(rings)),
    )
    areas = areas[shapely.area(areas) > (SMALLEST_FACE * size) ** 2]
    faces = areas[~shapely.contains_properly(areas[:, None], areas).any(axis=1)]
    if len(faces) < 2:
        return []
    space = float(np.median(np.sort(shapely.distance(faces[:, None], faces), axis=1)[:, 1]))
    if not FINEST * size < space < WIDEST_SPACE * size:
        return []
    grown = shapely.get_parts(
        shapely.buffer(shapely.simplify(faces, space / 20), space / 2, join_style="mitre", mitre_limit=3)
    )
    inked = shapely.union_all(areas).buffer(-space / 2, join_style="mitre") - shapely.union_all(grown)
    filled = shapely.get_parts(inked.buffer(-space / 2, join_style="mitre").buffer(space / 2, join_style="mitre"))
    return [shapely.get_coordinates(face.exterior) for face in (*grown, *filled) if not face.is_empty]


def _area(ring: Floats) -> float:
    """Positive if it runs anticlockwise."""
    return float(cross(ring - ring[0], np.roll(ring, -1, axis=0) - ring[0]).sum() / 2)


def _width(shape: FilledShape) -> float:
    """That of a ribbon with its area and perimeter. With the even-odd rule, the largest ring holds the holes."""
    areas = np.array([_area(ring) for ring in shape.rings])
    area = 2 * np.abs(areas).max() - np.abs(areas).sum() if shape.even_odd else areas.sum()
    perimeter = sum(np.linalg.norm(np.diff(ring, axis=0), axis=1).sum() for ring in shape.rings)
    return float(2 * abs(area) / max(perimeter, 1e-300))


def _paint(paper: np.ndarray, rings: list[np.ndarray], even_odd: bool) -> None:
    left, top, width, height = cv2.boundingRect(np.concatenate(rings))
    windings = np.zeros((height, width), np.int16)
    for ring in rings:
        inside = cv2.fillPoly(np.zeros_like(windings), [ring], (1,), offset=(-left, -top))
        windings[inside > 0] += 1 if _area(ring) > 0 else -1
    inked: Flags = (windings % 2 if even_odd else windings) != 0
    paper[top : top + height, left : left + width][inked] = 0
    cv2.polylines(paper, rings, isClosed=True, color=(0, 0, 0))  # a hairline has no pixel wholly inside it
