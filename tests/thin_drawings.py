"""Drawings that are not closed wireframes, each given as paths of points in millimetres, with z up."""

from itertools import pairwise

import numpy as np

from sketchapp import Document
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.drawing import Drawing
from tests.known_solids import Known

SEAT = [(0, 0, 45), (40, 0, 45), (40, 42, 45), (0, 42, 45), (0, 0, 45)]
LEGS = [[corner, (*corner[:2], 0)] for corner in SEAT[:4]]
BACK = [(40, 42, 45), (40, 42, 90), (0, 42, 90), (0, 42, 45)]
CHAIR = [SEAT, BACK, *LEGS]
FOLD = [
    [(0, 0, 0), (60, 0, 0), (60, 40, 0), (0, 40, 0), (0, 0, 0)],
    [(60, 40, 0), (60, 40, 30), (0, 40, 30), (0, 40, 0)],
]

# The rest have only the lines in sight.
FRONT = [(0, 0, 0), (60, 0, 0), (60, 0, 30), (0, 0, 30), (0, 0, 0)]
BOX = [FRONT, [(60, 0, 0), (60, 40, 0), (60, 40, 30), (60, 0, 30)], [(60, 40, 30), (0, 40, 30), (0, 0, 30)]]
STEP = [
    [(0, 0, 0), (60, 0, 0), (60, 0, 15), (25, 0, 15), (25, 0, 45), (0, 0, 45), (0, 0, 0)],
    [(60, 0, 0), (60, 30, 0), (60, 30, 15), (60, 0, 15)],
    [(60, 30, 15), (25, 30, 15), (25, 0, 15)],
    [(25, 30, 15), (25, 30, 45), (25, 0, 45)],
    [(25, 30, 45), (0, 30, 45), (0, 0, 45)],
]


def page_of(points):
    return Known(np.array(points, float), []).seen()[:, :2]


def below(start, end, point):
    """The point of a line that is straight above or below another on the page."""
    a, b, x = page_of([start, end, point])[:, 0]
    return tuple(np.add(start, (x - a) / (b - a) * np.subtract(end, start)))


def lines_of(paths):
    return [list(line) for path in paths for line in pairwise(path)]


def drawn(paths, dashed=(), wobble=0.0):
    """Corners are numbered as they are first met."""
    corners = {}
    edges = [[corners.setdefault(end, len(corners)) for end in line] for line in lines_of([*paths, *dashed])]
    page = page_of(list(corners))
    page += np.random.default_rng(0).normal(size=page.shape) * wobble * diagonal(page)
    return Document.from_drawing(Drawing.checked(page, edges, np.arange(len(edges)) >= len(lines_of(paths))))


MOUTH = [(20, 10, 30), (40, 10, 30), (40, 25, 30), (20, 25, 30)]
_STEM = below(MOUTH[0], MOUTH[1], MOUTH[3])
POCKET = [*BOX, [MOUTH[0], _STEM, *MOUTH[1:], MOUTH[0]], [MOUTH[3], _STEM]]  # its floor is out of sight
