"""2.1.12, whole symmetry: every face is as round as it can be. (2.17), turned over so that less is better."""

import math

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.triples import inner, span
from sketchapp.hillclimb.regularities.space import TINY, squared_area
from sketchapp.hillclimb.sketch import Sketch
from sketchapp.hillclimb.terms import PointTerms
from sketchapp.kernels import kernel_part

THINNEST = 1e-4  # area / perimeter²: keeps the value finite for a face that is drawn edge on


def find(sketch: Sketch) -> PointTerms:
    """A term for each face, with a triple (a, b, b) for each side and (a, b, c) for each triangle."""
    sides, (triangles, owners) = sketch.topology.sides, sketch.topology.triangles
    triples, rows = np.concatenate([sides[:, [1, 2, 2]], triangles]), np.concatenate([sides[:, 0], owners])
    return PointTerms(triples, rows, np.ones(len(sketch.topology.faces)), sides[:, 1:])


@kernel_part
def measure(points: Floats, triples: Ints, start: int, stop: int) -> float:
    """A face's perimeter² / area: the inverse of its isoperimetric quotient, up to a factor."""
    perimeter = area = 0.0
    for k in range(start, stop):
        side = span(points, triples[k, 0], triples[k, 1])
        if triples[k, 1] == triples[k, 2]:
            perimeter += math.sqrt(inner(side, side))
        else:
            area += math.sqrt(squared_area(side, span(points, triples[k, 0], triples[k, 2]))) / 2
    return 1 / max(area / (perimeter**2 + TINY), THINNEST)
