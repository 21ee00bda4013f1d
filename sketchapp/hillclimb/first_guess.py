"""Depths that a large drawing is lifted to before it climbs, by linear least squares.

From flat, each part of a large drawing starts to rise in its own Necker reading, and no move of one vertex can turn a
part over. So the three prevailing directions are taken to be square in space, and the faces to be flat.
"""

import numpy as np
from scipy.linalg import orth

from sketchapp.geometry.arrays import Floats, norms, unit
from sketchapp.hillclimb.regularities.space import ANGLE_DEVIATION
from sketchapp.hillclimb.sketch import Sketch, acute_angle, compliance

LEVEL = 1e-3  # the weight of keeping a line level, which settles what axes and faces leave free
PLANARITY = 3.0  # the weight of a corner's distance from its face's plane


def first_guess(sketch: Sketch) -> Floats:
    """Returns (n,) depths in the sketch's units, which are all 0 if no corner could be a box's."""
    edges, count = sketch.topology.edges, len(sketch.points)
    runs = np.diff(sketch.points[edges], axis=1)[:, 0]
    if (axes := _prevailing_axes(sketch, runs)) is None:
        return np.zeros(count)
    following = _following(runs, axes[:, :2])
    nearest = axes[following.argmax(axis=1)]
    trust, rises = following.max(axis=1), np.vecdot(runs, nearest[:, :2]) * nearest[:, 2]
    differences = np.diff(np.eye(count)[edges], axis=1)[:, 0]
    system = differences.T * (trust + LEVEL) @ differences + PLANARITY * _warping(sketch)
    return np.linalg.lstsq(system, differences.T @ (trust * rises))[0].round(9)  # an unused vertex stays at 0


def _prevailing_axes(sketch: Sketch, runs: Floats) -> Floats | None:
    """Returns the (3, 3) lines of the corner that most lines follow: a unit step on the page, and its rise."""
    corners = sketch.topology.corners
    ways = sketch.directions(corners[:, :1], corners[:, 1:])
    opposite = np.vecdot(np.roll(ways, 1, axis=1), np.roll(ways, 2, axis=1))  # the cosine between the other two
    if not (square := opposite.prod(axis=1) < -1e-9).any():  # Perkins's test of a cubic corner
        return None
    ways, opposite = ways[square], opposite[square]
    best = (norms(runs) @ _following(runs, ways)).prod(axis=1).argmax()
    return np.column_stack([ways[best], np.sqrt(-opposite[best].prod()) / opposite[best]])


def _following(runs: Floats, ways: Floats) -> Floats:
    """Returns (..., lines, 3): how nearly each line follows each of (..., 3, 2) directions."""
    return compliance(acute_angle(unit(runs) @ ways.swapaxes(-1, -2)), ANGLE_DEVIATION)


def _warping(sketch: Sketch) -> Floats:
    """Returns the (n, n) quadratic form that sums the corners' squared heights above their faces' best planes."""
    form, (owners, starts, _) = np.zeros((len(sketch.points),) * 2), sketch.topology.sides.T
    for face in np.unique(owners):
        corners = np.unique(starts[owners == face])
        planes = orth(np.column_stack([sketch.points[corners], np.ones(len(corners))]))
        form[np.ix_(corners, corners)] += np.eye(len(corners)) - planes @ planes.T
    return form
