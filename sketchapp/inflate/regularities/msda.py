"""2.1.9, minimum standard deviation of angles: all angles at junctions are alike. (2.13) is their spread."""

import math

import numpy as np

from sketchapp.inflate.regularities.space import Vector, acute, angle_terms, cosine
from sketchapp.inflate.sketch import Sketch
from sketchapp.inflate.terms import VectorTerms
from sketchapp.kernels import kernel_part


def find(sketch: Sketch) -> VectorTerms:
    return angle_terms(sketch, sketch.topology.angles, np.ones(len(sketch.topology.angles)))


@kernel_part
def measure(first: Vector, second: Vector) -> float:
    between = cosine(first, second)
    return math.pi / 2 - math.copysign(math.pi / 2 - acute(between), between)
