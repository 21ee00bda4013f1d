"""2.1.9, minimum standard deviation of angles: all angles at junctions are alike. (2.13) is their spread."""

import numpy as np

from sketchapp.hillclimb.regularities.space import angle_terms
from sketchapp.hillclimb.sketch import Sketch
from sketchapp.hillclimb.terms import VectorTerms
from sketchapp.kernels import kernel_part


def find(sketch: Sketch) -> VectorTerms:
    return angle_terms(sketch, sketch.topology.angles, np.ones(len(sketch.topology.angles)))


@kernel_part
def measure(angle: float) -> float:
    return angle
