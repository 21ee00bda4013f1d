"""Algorithm 2: how far a reconstruction is from the truth."""

import numpy as np

from sketchapp.geometry.arrays import Floats


def depth_error(found: Floats, truth: Floats) -> float:
    """The sum of differences in depth, after the best shift along z and the better of the two Necker readings.

    The thesis searches for the shift. The median is the exact answer to that search.
    """
    differences = np.array([truth - found, truth + found])
    return float(np.abs(differences - np.median(differences, axis=1, keepdims=True)).sum(axis=1).min())
