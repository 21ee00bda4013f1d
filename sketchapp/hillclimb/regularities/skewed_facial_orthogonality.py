"""2.1.6, skewed facial orthogonality: an outline that alternates between two directions has right angles. (2.9)"""

import numpy as np

from sketchapp.geometry.segments import cross
from sketchapp.hillclimb.regularities.space import angle_terms, off_square
from sketchapp.hillclimb.sketch import Sketch, compliance, dot
from sketchapp.hillclimb.terms import VectorTerms


def find(sketch: Sketch) -> VectorTerms:
    angles, factors = [np.empty((0, 3), np.int64)], [np.empty(0)]
    for loops in sketch.topology.loops:
        size = loops.shape[1]
        if size % 2:  # an odd number of sides cannot alternate
            continue
        previous, following = loops[:, np.arange(size) - 1], loops[:, np.arange(size) + 1 - size]
        arriving, leaving = sketch.directions(previous, loops), sketch.directions(loops, following)
        beta = (-1) ** np.arange(size) * dot(arriving, leaving) * cross(arriving, leaving)
        angles.append(np.stack([loops, previous, following], axis=2).reshape(-1, 3))
        factors.append(np.repeat(compliance(beta.std(axis=1), 0.2), size))
    return angle_terms(sketch, np.concatenate(angles), np.concatenate(factors))


measure = off_square
