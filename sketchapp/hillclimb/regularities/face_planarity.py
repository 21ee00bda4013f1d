"""2.1.1, face planarity: the corners of a face lie in one plane."""

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.triples import span
from sketchapp.hillclimb.sketch import Sketch
from sketchapp.hillclimb.terms import PointTerms
from sketchapp.kernels import kernel_part

SETTLED = 1e-9  # of the scatter's trace


def find(sketch: Sketch) -> PointTerms:
    """A term for each face but the triangles, with a triple (a, a, a) for each corner."""
    sides = sketch.topology.sides
    sides = sides[np.bincount(sides[:, 0])[sides[:, 0]] > 3]
    faces, rows = np.unique(sides[:, 0], return_inverse=True)
    return PointTerms(sides[:, [1, 1, 1]], rows, np.ones(len(faces)), sides[:, 1:])


@kernel_part
def measure(points: Floats, triples: Ints, start: int, stop: int) -> float:
    """The sum of squared distances from the best plane, which is the least eigenvalue of the corners' scatter.

    (2.4) cannot fit a plane through the origin, as every face is at the flat start.
    """
    sx = sy = sz = xx = yy = zz = xy = xz = yz = 0.0
    for k in range(start + 1, stop):
        x, y, z = span(points, triples[start, 0], triples[k, 0])
        sx, sy, sz = sx + x, sy + y, sz + z
        xx, yy, zz, xy, xz, yz = xx + x * x, yy + y * y, zz + z * z, xy + x * y, xz + x * z, yz + y * z
    x, y, z = sx / (stop - start), sy / (stop - start), sz / (stop - start)
    return _least_eigenvalue(xx - sx * x, yy - sy * y, zz - sz * z, xy - sx * y, xz - sx * z, yz - sy * z)


@kernel_part
def _least_eigenvalue(xx: float, yy: float, zz: float, xy: float, xz: float, yz: float) -> float:
    """The least eigenvalue of a scatter matrix, by Newton's method on its characteristic cubic.

    From 0 that rises to the least root, and never past it.
    """
    trace = xx + yy + zz
    minors = xx * yy + xx * zz + yy * zz - xy * xy - xz * xz - yz * yz
    determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz)
    root, step, slope = 0.0, trace, minors
    while step > SETTLED * trace and slope > SETTLED * trace * trace:
        step = (determinant - root * (minors - root * (trace - root))) / slope
        root += step
        slope = minors - root * (2 * trace - 3 * root)
    return root
