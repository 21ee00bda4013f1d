"""The arc that follows some points. This needs no compiled code, so the window can use it as the pen lifts."""

import math

import numpy as np

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, norms

FLATTEST = 1 - 1e-5  # of hypot(p, q), which is 0 for a circle and 1 for a parabola
OPEN = 0.9  # the same, for the ellipse that stands in for a hyperbola
BLUNTING = 0.3  # of the mean squared gradient, added to each, or the sharp end of an ellipse draws the fit to itself
LOOP_GAP = math.radians(25)  # a rough arc that falls no further short of a full turn is a loop


def arc_through(points: Floats, ridge: float = 0.0, *, circular: bool = False) -> Arc | None:
    """The arc that passes closest to (n, 2) points, which are in order along it, and spans them.

    The conic (1 + p)x² + 2qxy + (1 - p)y² + dx + ey + f = 0 is fitted by least squares, reweighted by its gradient.
    `ridge` is a squared length: the more it is, the more the ellipse is drawn towards a circle.
    """
    middle = points.mean(axis=0)
    if not (scale := math.sqrt(((points - middle) ** 2).sum(axis=1).mean())):
        return None
    x, y = (points - middle).T / scale
    terms, squares = np.column_stack([x, y, np.ones(len(x)), x * x - y * y, 2 * x * y]), x * x + y * y
    weights, conic, unknowns = np.ones(len(x)), np.zeros(5), 3 if circular else 5
    for _ in range(1 if circular else 3):
        system = (terms.T * weights) @ terms + np.diag([0, 0, 0, 1, 1]) * ridge / scale**2
        system, targets = system + 1e-14 * np.diag(system.diagonal() + 1), -(terms.T * weights) @ squares
        conic[:unknowns] = np.linalg.solve(system[:unknowns, :unknowns], targets[:unknowns])
        if (flatness := math.hypot(*conic[3:])) > FLATTEST:
            conic[3:] *= OPEN / flatness
            conic[:3] = np.linalg.solve(system[:3, :3], targets[:3] - system[:3, 3:] @ conic[3:])
        d, e, f, p, q = conic.tolist()
        slopes = (2 * ((1 + p) * x + q * y) + d) ** 2 + (2 * ((1 - p) * y + q * x) + e) ** 2
        weights = 1 / (slopes + BLUNTING * slopes.mean() + 1e-12)
    centre = np.array([q * e - (1 - p) * d, q * d - (1 + p) * e]) / (2 * (1 - p * p - q * q))
    level, flatness, tilt = -f - centre @ (d, e) / 2, math.hypot(p, q), math.atan2(-q, -p) / 2
    if not level > 0:
        return None
    axes = np.array([(math.cos(tilt), math.sin(tilt)), (-math.sin(tilt), math.cos(tilt))])
    whole = Arc.of(middle + scale * centre, scale * axes * np.sqrt(level / np.array([[1 - flatness], [1 + flatness]])))
    angles = np.unwrap(angles_on(whole, points))
    first, last = sorted((angles.min(), angles.max()), reverse=bool(angles[-1] < angles[0]))
    return Arc.of(np.array(whole.centre), np.array(whole.radii), first, last - first)


def angles_on(arc: Arc, points: Floats) -> Floats:
    """Of (n, 2) points, as seen from the centre in the frame of the arc's radii."""
    return np.angle((points - arc.centre) @ np.linalg.inv(arc.radii) @ (1, 1j))


def offsets_from(arc: Arc, points: Floats) -> Floats:
    """How far outside the arc's whole ellipse each of (n, 2) points lies, to first order."""
    inverse = np.linalg.inv(arc.radii)
    local = (points - arc.centre) @ inverse
    reach = norms(local)
    return np.asarray((reach - 1) * reach / np.maximum(norms(local @ inverse.T), 1e-300))
