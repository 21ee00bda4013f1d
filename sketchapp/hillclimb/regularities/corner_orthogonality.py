"""2.1.5, corner orthogonality: three lines that could be the corner of a box are one. (2.8)"""

import numpy as np

from sketchapp.hillclimb.regularities.space import angle_terms, off_square
from sketchapp.hillclimb.sketch import Sketch, compliance, dot
from sketchapp.hillclimb.terms import VectorTerms

# The signs that reversing lines gives to the three dot products. The other four of the eight variants repeat these.
VARIANTS = np.array([[1, 1, 1], [-1, 1, -1], [-1, -1, 1], [1, -1, -1]])


def find(sketch: Sketch) -> VectorTerms:
    angles = sketch.topology.corners[:, [[0, 1, 2], [0, 2, 3], [0, 3, 1]]].reshape(-1, 3)
    cosines = dot(sketch.directions(angles[:, 0], angles[:, 1]), sketch.directions(angles[:, 0], angles[:, 2]))
    beta = (cosines.reshape(-1, 1, 3) * VARIANTS).min(axis=2).max(axis=1)
    return angle_terms(sketch, angles, np.repeat(compliance(np.maximum(beta, 0), 0.1), 3))


measure = off_square
