"""2.1.8, line orthogonality: lines that meet are perpendicular, unless one continues the other. (2.12)"""

from sketchapp.hillclimb.regularities.space import ANGLE_DEVIATION, angle_terms, off_square
from sketchapp.hillclimb.sketch import Sketch, acute_angle, compliance, dot
from sketchapp.hillclimb.terms import VectorTerms


def find(sketch: Sketch) -> VectorTerms:
    junctions, first, second = sketch.topology.angles.T
    bend = acute_angle(dot(sketch.directions(junctions, first), sketch.directions(junctions, second)))
    collinear = compliance(bend, ANGLE_DEVIATION).round(9)  # so that a straight pair is left out altogether
    return angle_terms(sketch, sketch.topology.angles, 1 - collinear)


measure = off_square
