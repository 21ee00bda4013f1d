"""2.1.4, isometry: all lines are foreshortened alike. (2.7) is the spread of their ratios of length."""

import math

import numpy as np

from sketchapp.hillclimb.sketch import Sketch
from sketchapp.hillclimb.terms import Vectors, VectorTerms
from sketchapp.kernels import kernel_part


def find(sketch: Sketch) -> VectorTerms:
    lines = sketch.spans(*sketch.topology.edges.T)
    return VectorTerms(lines, Vectors.constant(lines.flat), np.ones(len(lines.flat)), sketch.topology.edges)


@kernel_part
def measure(slant: float) -> float:
    """A line's length over its drawn length, from its angle to the page."""
    return 1 / math.cos(slant)
