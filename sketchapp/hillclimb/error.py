"""Algorithm 2: how far a reconstruction is from the truth."""

import numpy as np

from sketchapp.geometry.arrays import Floats


def depth_error(found: Floats, truth: Floats) -> float:
    """The L1 distance between the true depths and those found, once `aligned`."""
    return float(np.abs(truth - aligned(found, truth)).sum())


def aligned(found: Floats, truth: Floats) -> Floats:
    """The depths after the best shift along z, in the better of the two Necker readings.

    The thesis searches for the shift. The median is the exact answer to that search.
    """
    readings = np.array([found, -found], float)
    readings += np.median(truth - readings, axis=1, keepdims=True)
    return readings[np.abs(truth - readings).sum(axis=1).argmin()]
