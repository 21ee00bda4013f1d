"""2.1.11, line collinearity: lines that lie on one line of the page lie on one line in space. (2.15)"""

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.segments import cross
from sketchapp.geometry.triples import inner, span
from sketchapp.hillclimb.regularities.space import ANGLE_DEVIATION, TINY, squared_area
from sketchapp.hillclimb.sketch import DIAGONAL, Sketch, compliance, dot
from sketchapp.hillclimb.terms import PointTerms
from sketchapp.kernels import kernel_part

OFFSET_DEVIATION = 0.005 * DIAGONAL  # how far to one side of each other two such lines may be drawn
TRIPLES = [[0, 1, 2], [1, 2, 3], [2, 3, 0], [3, 0, 1]]  # of the four ends


def find(sketch: Sketch) -> PointTerms:
    parallel = compliance(sketch.line_pair_angles, ANGLE_DEVIATION)
    ends = sketch.topology.edges[sketch.topology.line_pairs[parallel > 0]].reshape(-1, 4)
    parallel, in_line = parallel[parallel > 0], np.ones(len(ends))
    for triple in TRIPLES:  # the first rules out most pairs, so the others cost little
        a, b, c = sketch.points[ends[:, triple].T]
        longest = np.sqrt(np.max([dot(side, side) for side in (a - c, b - a, c - b)], axis=0) + TINY)
        in_line = np.minimum(in_line, compliance(np.abs(cross(a - c, b - a)) / longest, OFFSET_DEVIATION))
        ends, parallel, in_line = ends[in_line > 0], parallel[in_line > 0], in_line[in_line > 0]
    rows = np.repeat(np.arange(len(ends)), len(TRIPLES))
    return PointTerms(ends[:, TRIPLES].reshape(-1, 3), rows, parallel * in_line, ends.reshape(-1, 2))


@kernel_part
def measure(points: Floats, triples: Ints, start: int, stop: int) -> float:
    """The largest squared height, over its longest side, of a triangle of three of the four ends."""
    worst = 0.0
    for k in range(start, stop):
        a, b, c = triples[k, 0], triples[k, 1], triples[k, 2]
        ab, bc, ca = span(points, a, b), span(points, b, c), span(points, c, a)
        worst = max(worst, squared_area(ab, bc) / (max(max(inner(ab, ab), inner(bc, bc)), inner(ca, ca)) + TINY))
    return worst
