"""Starts for ink that is too rough to be cut into pieces: the revolutions that fill its outline."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from sketchapp.curved.outlines import frustum
from sketchapp.curved.readings import Redrawing, redrawn
from sketchapp.curved.tracing import Tracing
from sketchapp.curved.views import ParallelView

TILTS = (0.25, 0.5)  # the sine of the angle by which the axis leans out of the page
END = 0.3  # of the outline's length: how much of it tells the width at one end


def envelopes(tracing: Tracing) -> Iterator[Redrawing]:
    """Upright and lying, each with either end towards the viewer."""
    for way, tilt, side in product(np.eye(2), TILTS, (1.0, -1.0)):
        aside, cosine = np.array([way[1], -way[0]]), np.sqrt(1 - tilt**2)
        along, across = tracing.ink.points @ way, tracing.ink.points @ aside
        shares = (along - along.min()) / np.ptp(along)
        first, last = np.ptp(across[shares < END]) / 2, np.ptp(across[shares > 1 - END]) / 2
        low, high = (along.min() + tilt * first) / cosine, (along.max() - tilt * last) / cosine
        if low < high and min(first, last) > 0:
            matrix = np.column_stack([aside + tilt * way, tilt * way - aside, np.sqrt(2) * cosine * way]) / np.sqrt(2)
            yield redrawn(tracing, ParallelView(matrix, np.zeros(2), side), (frustum(2, (first, low), (last, high)),))
