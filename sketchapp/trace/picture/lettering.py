"""Setting aside labels before their strokes can be taken for dashes."""

from collections import defaultdict

import cv2
import numpy as np
import shapely

from sketchapp.geometry.arrays import diagonal
from sketchapp.trace.picture.ink import Ink
from sketchapp.trace.picture.runs import Runs
from sketchapp.trace.stroke import Stroke, ends_of

LETTER = 0.16  # of the largest mark's size, at most
EDGE_PENS = 14  # a mark with several lines this long is a small part of the figure


def without_lettering(runs: Runs, ink: Ink) -> Runs:
    """A small mark is kept only if it is within the figure, and either a detail of it or the meeting of some dashes."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(ink.mask.astype(np.uint8))
    sizes = np.hypot(boxes[:, 2], boxes[:, 3])
    marks = defaultdict(list)
    for stroke in runs.strokes:
        columns, rows = np.rint(stroke.at(np.array([0.3, 0.5, 0.7]) * stroke.length)).astype(int).T
        marks[labels[rows, columns].max()].append(stroke)
    limit = LETTER * sizes[1:].max()
    long = [stroke for label in marks if sizes[label] > limit for stroke in marks[label] if not stroke.arrow]
    if len(long) < 3:
        return runs
    points = ends_of(long).reshape(-1, 2)
    figure = shapely.multipoints(points).convex_hull.buffer(ink.pen)
    fringe = figure.buffer(0.05 * diagonal(points))  # for a short line of the outline that touches no other
    kept = []
    for label, strokes in marks.items():
        within = shapely.intersects_xy(figure if len(strokes) > 1 else fringe, *ends_of(strokes).mean(axis=(0, 1)))
        detail = sum(stroke.length > EDGE_PENS * ink.pen for stroke in strokes) > 3
        if sizes[label] > limit or detail or (within and (len(strokes) < 5 or _is_star(strokes, ink.pen))):
            kept += strokes
    return runs._replace(strokes=kept, dots=runs.dots[shapely.intersects_xy(figure, runs.dots)])


def _is_star(strokes: list[Stroke], pen: float) -> bool:
    """Whether the strokes all point at one place."""
    normals = np.array([stroke.frame[1] for stroke in strokes])
    offsets = (normals * ends_of(strokes)[:, 0]).sum(axis=1)
    return bool(np.median(np.abs(normals @ np.linalg.lstsq(normals, offsets)[0] - offsets)) < 0.6 * pen)
