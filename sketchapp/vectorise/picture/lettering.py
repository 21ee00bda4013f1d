"""Setting aside labels before their strokes can be taken for dashes."""

from collections import defaultdict
from dataclasses import replace

import cv2
import numpy as np
import shapely

from sketchapp.geometry.arrays import Flags, Floats, diagonal
from sketchapp.vectorise.picture.mask import InkMask
from sketchapp.vectorise.picture.runs import Runs
from sketchapp.vectorise.stroke import Stroke, ends_of

FIGURE_PENS = 25  # no figure is smaller
EDGE_PENS = 14  # a mark with several lines this long is a small part of the figure


def around_figure(ink: InkMask) -> InkMask | None:
    """Returns the ink without the small marks that are far from any large one, such as a page's text.

    None if all are small.
    """
    labels, boxes, centres, sizes = ink.marks
    if sizes.max() < max(FIGURE_PENS * ink.pen, 0.1 * max(ink.mask.shape)):
        return None
    large = np.flatnonzero(ink.marks.large)
    outlines = shapely.box(*boxes[large, :2].T, *(boxes[large, :2] + boxes[large, 2:4]).T)
    frames = shapely.contains_properly(outlines[:, None], outlines).any(axis=1)
    frames[frames] = [_is_ring(labels == label) and _stands_clear(ink, label) for label in large[frames]]
    figure = shapely.GeometryCollection(list(outlines[~frames])).convex_hull
    kept = shapely.intersects_xy(figure.buffer(0.015 * figure.length), centres) & (sizes > 0)
    kept[large[frames]] = False
    return replace(ink, mask=kept[labels])


def _stands_clear(ink: InkMask, label: int) -> bool:
    """A frame does. A figure's dark outline does not: its faint edges stop just short of it."""
    labels, side = ink.marks.labels, int(8 * ink.pen) | 1
    beside = cv2.dilate((labels == label).astype(np.uint8), np.ones((side, side), np.uint8)) > 0
    return bool(ink.marks.large[np.unique(labels[beside])].sum() == 1)


def _is_ring(mark: Flags) -> bool:
    """Whether it has a hole that nearly fills it, with no line reaching in."""
    outlines, _ = cv2.findContours(mark.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    holes = sorted(outlines, key=cv2.contourArea)[:-1]
    hull = cv2.convexHull(cv2.findNonZero(mark.astype(np.uint8)))
    if not holes or cv2.contourArea(holes[-1]) < 0.85 * cv2.contourArea(hull):
        return False
    return cv2.arcLength(holes[-1], closed=True) < 1.15 * cv2.arcLength(hull, closed=True)


def without_lettering(runs: Runs, ink: InkMask) -> Runs:
    """A small mark is kept only if it is within the figure, and either a detail of it or the meeting of some dashes."""
    (labels, _, centres, sizes), large = ink.marks, ink.marks.large
    marks = defaultdict(list)
    for stroke in runs.strokes:
        columns, rows = np.rint(stroke.at(np.linspace(0, stroke.length, 21))).astype(int).T
        met = labels[rows, columns]
        marks[met[sizes[met].argmax()]].append(stroke)
    long = [stroke for label in marks if large[label] for stroke in marks[label] if not stroke.arrow]
    if len(long) < 3:
        return runs
    points = ends_of(long).reshape(-1, 2)
    figure = shapely.multipoints(points).convex_hull.buffer(ink.pen)
    fringe = figure.buffer(0.05 * diagonal(points))  # for a short line of the outline that touches no other
    letters = [label for label, strokes in marks.items() if label and len(strokes) > 1 and not large[label]]
    words, kept = _words(centres[letters], sizes[letters]), []
    for label, strokes in marks.items():
        within = shapely.intersects_xy(figure if len(strokes) > 1 else fringe, *ends_of(strokes).mean(axis=(0, 1)))
        within &= not shapely.intersects_xy(words, *centres[label])
        detail = sum(stroke.length > EDGE_PENS * ink.pen for stroke in strokes) > 3
        if large[label] or detail or (within and (len(strokes) < 5 or _is_star(strokes, ink.pen))):
            kept += strokes
    return runs._replace(strokes=kept, dots=runs.dots[shapely.intersects_xy(figure.difference(words), runs.dots)])


def _words(centres: Floats, sizes: Floats) -> shapely.Geometry:
    """Where three or more letters stand close together on a level."""
    dx, dy = np.abs(centres.T[:, None] - centres.T[..., None]) / np.minimum.outer(sizes, sizes)
    close = ((dx < 2.2) & (dy < 0.3)).sum(axis=1) > 2
    room = np.outer(sizes[close], [1.5, 0.5])
    return shapely.union_all(shapely.box(*(centres[close] - room).T, *(centres[close] + room).T))


def _is_star(strokes: list[Stroke], pen: float) -> bool:
    """Whether the strokes all point at one place."""
    normals = np.array([stroke.frame[1] for stroke in strokes])
    offsets = (normals * ends_of(strokes)[:, 0]).sum(axis=1)
    return bool(np.median(np.abs(normals @ np.linalg.lstsq(normals, offsets)[0] - offsets)) < 0.6 * pen)
