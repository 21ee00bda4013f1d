"""2.1.10, face perpendicularity: faces that share a line are perpendicular. (2.14)"""

import numpy as np

from sketchapp.hillclimb.regularities.space import off_square
from sketchapp.hillclimb.sketch import Sketch
from sketchapp.hillclimb.terms import VectorTerms


def find(sketch: Sketch) -> VectorTerms:
    pairs, sides = sketch.topology.adjacent_faces, sketch.topology.sides
    lines = sides[np.isin(sides[:, 0], pairs), 1:]
    return VectorTerms(sketch.normals(pairs[:, 0]), sketch.normals(pairs[:, 1]), np.ones(len(pairs)), lines)


measure = off_square
