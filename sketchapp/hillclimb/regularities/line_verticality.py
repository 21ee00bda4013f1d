"""2.1.3, line verticality: a line that runs up the page has both ends at one depth. (2.6)"""

import numpy as np

from sketchapp.hillclimb.regularities.space import ANGLE_DEVIATION, off_parallel
from sketchapp.hillclimb.sketch import Sketch, acute_angle, compliance
from sketchapp.hillclimb.terms import Vectors, VectorTerms


def find(sketch: Sketch) -> VectorTerms:
    vertical = compliance(acute_angle(sketch.directions(*sketch.topology.edges.T)[:, 1]), ANGLE_DEVIATION)
    lines = sketch.topology.edges[vertical > 0]
    up = Vectors.constant(np.tile([0.0, 1.0, 0.0], (len(lines), 1)))
    return VectorTerms(sketch.spans(*lines.T), up, vertical[vertical > 0], lines)


measure = off_parallel
