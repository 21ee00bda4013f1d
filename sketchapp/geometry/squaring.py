"""Taking the wobble out of an outline whose sides were mostly meant to be level or upright."""

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, sides, unit

ASKEW = np.sin(np.radians(12))  # a side this nearly level or upright was meant to be so


def squared(points: Floats, straight: Flags | bool = True) -> Floats:
    """Returns a closed outline of (n, 2) corners, squared up.

    Only the sides that are `straight`, and not arcs, count.
    """
    points, runs = points.copy(), np.array(sides(list(range(len(points)))))
    ways = np.abs(unit(np.diff(points[runs], axis=1)[:, 0]))
    for axis in range(2):
        group = np.arange(len(points))
        for a, b in runs[(ways[:, axis] < ASKEW) & straight]:
            group[group == group[b]] = group[a]
        points[:, axis] = (np.bincount(group, points[:, axis]) / np.maximum(np.bincount(group), 1))[group]
    return points
