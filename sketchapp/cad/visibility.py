"""Looking at a solid that stands with z up, from a given place."""

import numpy as np

from sketchapp.geometry.arrays import Floats


def from_above(around: float, above: float) -> Floats:
    """Returns right, up and out as rows, for an eye so many degrees right of the front and above the level."""
    (sin, rise), (cos, run) = np.sin(np.radians([around, above])), np.cos(np.radians([around, above]))
    right, out = np.array([cos, sin, 0]), np.array([sin * run, -cos * run, rise])
    return np.array([right, np.cross(out, right), out])
